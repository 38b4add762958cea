//! `race INPASS BEVY_PEER [--heats N] [--rounds N] [--frames N] SCENE...` prints the table of `docs/performance.md`.
//!
//! All programs stay open and take turns, so that a machine whose speed drifts treats them alike. Each heat
//! starts them afresh, because a process can be a fifth slower than its twin for as long as it lives.

use std::io::{BufRead, BufReader, Lines, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

#[expect(dead_code, reason = "only the lights matter here")]
#[path = "../scene.rs"]
mod scene;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const WARM_UP_ROUNDS: usize = 5;

struct Runner {
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Runner {
    fn start(program: &Path, before: &[&str], scene: &Path, after: &[&str]) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(before).arg(scene).args(["--lockstep", "--cpu-time"]).args(after);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(process.stdout.take().ok_or("no output")?).lines();
        Ok(Self { process, replies })
    }

    fn take_turn(&mut self, frames: usize) -> Result<FrameTime> {
        writeln!(self.process.stdin.as_ref().ok_or("no input")?, "{frames}")?;
        let reply = self.replies.next().ok_or("a program ended early")??;
        let (total, cpu) = reply.split_once(' ').ok_or("a program printed no CPU time")?;
        Ok(FrameTime { total: total.parse()?, cpu: cpu.parse()? })
    }
}

/// In milliseconds: until the device is idle, and until the frame is submitted.
struct FrameTime {
    total: f64,
    cpu: f64,
}

/// Each program's frame.
struct Round {
    bevy: FrameTime,
    bevy_plain: FrameTime,
    core: FrameTime,
    core_plain: FrameTime,
    legacy: FrameTime,
}

struct Race {
    inpass: PathBuf,
    peer: PathBuf,
    heats: usize,
    rounds: usize,
    frames: usize,
}

impl Race {
    fn heat(&self, scene: &Path) -> Result<Vec<Round>> {
        let mut runners = [
            Runner::start(&self.peer, &[], scene, &[])?,
            Runner::start(&self.peer, &[], scene, &["--no-shadows"])?,
            Runner::start(&self.inpass, &["bench"], scene, &[])?,
            Runner::start(&self.inpass, &["bench"], scene, &["--no-shadows"])?,
            Runner::start(&self.inpass, &["bench"], scene, &["--path", "legacy"])?,
        ];
        let mut rounds = Vec::new();
        for _ in 0..WARM_UP_ROUNDS + self.rounds {
            let [bevy, bevy_plain, core, core_plain, legacy] =
                runners.each_mut().map(|runner| runner.take_turn(self.frames));
            rounds.push(Round {
                bevy: bevy?,
                bevy_plain: bevy_plain?,
                core: core?,
                core_plain: core_plain?,
                legacy: legacy?,
            });
        }
        runners.iter_mut().try_for_each(|runner| runner.process.wait().map(drop))?;
        Ok(rounds.split_off(WARM_UP_ROUNDS))
    }

    fn row(&self, scene: &Path) -> Result<String> {
        let heats = (0..self.heats).map(|_| self.heat(scene)).collect::<Result<Vec<_>>>()?;
        let median = |of_round: fn(&Round) -> f64| {
            let mut times: Vec<_> = heats.iter().flatten().map(of_round).collect();
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        };
        let bevy_cost = median(|round| round.bevy.total - round.bevy_plain.total);
        let core_cost = median(|round| round.core.total - round.core_plain.total);
        let bevy_cpu_cost = median(|round| round.bevy.cpu - round.bevy_plain.cpu);
        let core_cpu_cost = median(|round| round.core.cpu - round.core_plain.cpu);
        let (bevy_frame, core_frame) = (median(|round| round.bevy.total), median(|round| round.core.total));
        let summary =
            Command::new(&self.inpass).arg("bench").arg(scene).args(["--frames", "20"]).output()?.stdout;
        let bytes = serde_json::from_slice::<serde_json::Value>(&summary)?["shadow_bytes"]
            .as_f64()
            .ok_or("no shadow_bytes")?;
        Ok(format!(
            "| `{}` | {core_cost:.1} / {bevy_cost:.1} | {:.2} | {core_cpu_cost:.2} / {bevy_cpu_cost:.2} | {:.2} | {:.2} | {:.2} | {:.2} |",
            scene.file_stem().unwrap_or_default().display(),
            core_cost / bevy_cost,
            core_cpu_cost / bevy_cpu_cost,
            core_frame / bevy_frame,
            median(|round| round.legacy.total) / bevy_frame,
            bytes / bevy_bytes(&serde_json::from_slice(&std::fs::read(scene)?)?),
        ))
    }
}

/// Bevy keeps every map at full size, in 32 bits.
fn bevy_bytes(scene: &scene::Scene) -> f64 {
    let texels = |light: &scene::Light| match light.shape {
        scene::Shape::Directional { .. } => light.shadow.splits.unwrap_or(4) * scene.map_size(false).pow(2),
        scene::Shape::Spot { .. } => scene.map_size(false).pow(2),
        scene::Shape::Point { .. } => 6 * scene.map_size(true).pow(2),
    };
    4.0 * scene.lights.iter().map(texels).sum::<usize>() as f64
}

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    let mut count = |name, default| -> Result<usize> {
        Ok(arguments.opt_value_from_str(name)?.map_or(default, NonZeroUsize::get))
    };
    let race = Race {
        heats: count("--heats", 5)?,
        rounds: count("--rounds", 11)?,
        frames: count("--frames", 1)?,
        inpass: arguments.free_from_str()?,
        peer: arguments.free_from_str()?,
    };
    println!(
        "| Scene | Shadows, ms: ours / Bevy's | Ratio | Their CPU time, ms | Ratio | Frame ratio | Legacy frame ratio | Memory ratio |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for scene in arguments.finish() {
        println!("{}", race.row(scene.as_ref())?);
    }
    Ok(())
}
