//! `bevy-peer SCENE.json [--no-shadows]` draws a scene file with Bevy, without a window.
//!
//! It reads a frame count from each line of its input, draws that many frames, and prints their mean time and
//! their mean time until submission in milliseconds, as `inpass bench --lockstep --cpu-time` does.

mod app;
mod scene;
mod spawn;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::{RenderDevice, RenderGraph, RenderGraphSystems};

/// Bevy takes a few frames to upload assets and specialise pipelines.
const SETTLING_FRAMES: usize = 6;

/// When the frame's passes were submitted. Bevy then submits again, which blocks on lavapipe until they are drawn.
#[derive(Resource)]
struct SubmissionTime(Instant);

fn record_submission_time(mut time: ResMut<SubmissionTime>) {
    time.0 = Instant::now();
}

fn main() -> Result {
    let mut arguments = pico_args::Arguments::from_env();
    let has_shadows = !arguments.contains("--no-shadows");
    let path: PathBuf = arguments.free_from_str()?;
    let scene = serde_json::from_slice(&std::fs::read(&path)?)?;

    let mut app = app::headless();
    app.sub_app_mut(RenderApp)
        .insert_resource(SubmissionTime(Instant::now()))
        .add_systems(RenderGraph, record_submission_time.in_set(RenderGraphSystems::Finish));
    let movers = spawn::scene(app.world_mut(), &scene, &path, has_shadows)?;
    let mut draw = |frame: usize| -> Result<Duration> {
        let start = Instant::now();
        movers.iter().for_each(|mover| mover.go_to(app.world_mut(), frame));
        app.update();
        let cpu_time = app.sub_app(RenderApp).world().resource::<SubmissionTime>().0 - start;
        app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        app.should_exit().map_or(Ok(cpu_time), |_| Err("Bevy stopped on a render error".into()))
    };
    (0..SETTLING_FRAMES).try_for_each(|_| draw(0).map(drop))?;

    let mut frames = 0..;
    for line in std::io::stdin().lines() {
        let (count, start): (usize, _) = (line?.trim().parse()?, Instant::now());
        let cpu_time: Duration = frames.by_ref().take(count).map(&mut draw).sum::<Result<_>>()?;
        let [total_ms, cpu_ms] =
            [start.elapsed(), cpu_time].map(|time| time.as_secs_f64() * 1e3 / count as f64);
        println!("{total_ms} {cpu_ms}");
    }
    Ok(())
}
