//! `inpass bench`.

use std::time::Instant;

use super::{CommandError, Subject, print_line};
use crate::draw::{FrameTime, GpuTime, Player, name_of, quantile};

#[derive(Debug, clap::Args)]
pub struct Bench {
    /// The frames to time
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// The frames to draw first
    #[arg(long, value_name = "N", default_value_t = 5)]
    warmup: u32,
    /// For each count on standard input, draw that many frames and print their mean time in milliseconds
    #[arg(long)]
    lockstep: bool,
    /// With --lockstep, also print their mean time until submission
    #[arg(long, requires = "lockstep")]
    cpu_time: bool,
    #[command(flatten)]
    subject: Subject,
}

impl Bench {
    pub fn run(self) -> Result<(), CommandError> {
        let start = Instant::now();
        let (gpu, mut player) = self.subject.player()?;
        if self.lockstep {
            return run_lockstep(&mut player, self.cpu_time);
        }
        let set_up_ms = start.elapsed().as_secs_f64() * 1e3;
        player.measure_gpu_time();
        let warmup = player.play(self.warmup)?;
        let pipelines_before = player.statistics().pipelines;
        let times = player.play(self.frames)?;
        let first_frame_ms = set_up_ms + warmup.first().unwrap_or(&times[0]).total_ms;
        let statistics = player.statistics();
        let totals = || times.iter().map(|time| time.total_ms);
        let get_gpu_median = |get_ms: fn(GpuTime) -> f64| {
            times[0].gpu.map(|_| quantile(times.iter().filter_map(|time| time.gpu).map(get_ms), 0.5))
        };
        print_line(serde_json::json!({
            "path": name_of(self.subject.draw.path),
            "adapter": gpu.description(),
            "frames": self.frames,
            "median_ms": quantile(totals(), 0.5),
            "p95_ms": quantile(totals(), 0.95),
            "first_frame_ms": (first_frame_ms * 1e3).round() / 1e3,
            "cpu_ms": quantile(times.iter().map(|time| time.cpu_ms), 0.5),
            "gpu_shadows_ms": get_gpu_median(|time| time.shadows_ms),
            "gpu_scene_ms": get_gpu_median(|time| time.scene_ms),
            "pipelines_after_warmup": statistics.pipelines.saturating_sub(pipelines_before),
            "shadow_bytes": statistics.shadow_bytes,
        }))
    }
}

fn run_lockstep(player: &mut Player, prints_cpu_time: bool) -> Result<(), CommandError> {
    for (index, line) in std::io::stdin().lines().enumerate() {
        let found = line.unwrap_or_else(|error| error.to_string());
        let count = found.trim().parse().ok().filter(|&count: &u32| count > 0);
        let count = count.ok_or(CommandError::Lockstep { line: index + 1, found })?;
        let times = player.play(count)?;
        let get_mean =
            |get_ms: fn(&FrameTime) -> f64| times.iter().map(get_ms).sum::<f64>() / f64::from(count);
        let (total_ms, cpu_ms) = (get_mean(|time| time.total_ms), get_mean(|time| time.cpu_ms));
        print_line(if prints_cpu_time { format!("{total_ms} {cpu_ms}") } else { total_ms.to_string() })?;
    }
    Ok(())
}
