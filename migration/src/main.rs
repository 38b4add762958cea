//! The `inpass` command.

use std::process::ExitCode;

use clap::Parser;
use inpass_migration::command::Command;

fn main() -> ExitCode {
    Command::parse().run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}
