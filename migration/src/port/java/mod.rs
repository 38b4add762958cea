//! Reads a game's lights and shadows out of its Java.
//!
//! It runs the game's start-up on paper: `main`, the application's constructor, `simpleInitApp` and the attached
//! app states, with calls into the game's own classes followed and constant loops unrolled. What can't be known
//! without running the game is `Unknown`, and code under an unknown condition is recorded with that condition.
//! Last, a sweep of the source lists each call about lights or shadows that this did not account for.

mod arithmetic;
mod calls;
mod engine;
mod expressions;
mod items;
mod machine;
mod program;
mod start;
mod statements;
mod sweep;
mod syntax;
mod value;
mod vectors;

pub(super) use syntax::SourceFile;

use super::PortError;
use super::finding::Finding;
use super::set_up::SetUp;

/// `main` names the application class, where there are several.
pub(super) fn read(files: &[SourceFile], main: Option<&str>) -> Result<(SetUp, Vec<Finding>), PortError> {
    let program = program::Program::new(files);
    let application = start::choose_application(&program, main)?;
    let game_files = program.files_of(application);
    let mut machine = machine::Machine::new(&program);
    machine.start(application, &game_files);
    sweep::sweep(&mut machine, &game_files);
    Ok(machine.finish())
}
