//! Plays a scene's frames on a path, with no window, and times them.

use std::time::Instant;

use image::RgbaImage;

use super::timestamps::{GpuTime, TimestampReader};
use super::{DrawError, DrawOptions, Gpu, ScenePath, Statistics, Target, open_path};
use crate::scene::Scene;

/// A scene, a path and an offscreen target.
pub struct Player {
    gpu: Gpu,
    scene: Scene,
    path: Box<dyn ScenePath>,
    target: Target,
    next_frame: u64,
    timestamps: Option<TimestampReader>,
}

/// How long a frame took from the moment that the scene began to move.
#[derive(Clone, Copy, Debug)]
pub struct FrameTime {
    /// Until its commands were submitted, in milliseconds.
    pub cpu_ms: f64,
    /// Until the device was idle, in milliseconds.
    pub total_ms: f64,
    /// After [`Player::measure_gpu_time`], on a device that has timestamp queries.
    pub gpu: Option<GpuTime>,
}

impl Player {
    /// Uploads the scene. The first frame to be drawn is 0.
    pub fn new(gpu: &Gpu, scene: Scene, options: &DrawOptions) -> Result<Self, DrawError> {
        let target = Target::offscreen(gpu, scene.size, options.is_srgb(&scene))?;
        let path = open_path(gpu, &scene, options, target.format)?;
        Ok(Self { gpu: gpu.clone(), scene, path, target, next_frame: 0, timestamps: None })
    }

    /// Has further frames measure their passes on the GPU, if the device can.
    pub fn measure_gpu_time(&mut self) {
        self.timestamps = TimestampReader::new(&self.gpu.device);
        self.timestamps.iter().for_each(|reader| self.path.set_timestamp_queries(reader.query_set.clone()));
    }

    /// Draws the next frame, and waits for the device.
    pub fn step(&mut self) -> Result<FrameTime, DrawError> {
        let start = Instant::now();
        self.scene.go_to_frame(self.next_frame as f64);
        self.next_frame += 1;
        self.path.draw(&self.gpu, &self.scene, &self.target)?;
        let cpu_ms = start.elapsed().as_secs_f64() * 1e3;
        self.gpu.wait()?;
        let total_ms = start.elapsed().as_secs_f64() * 1e3;
        let gpu = self.timestamps.as_ref().map(|reader| reader.read(&self.gpu)).transpose()?;
        Ok(FrameTime { cpu_ms, total_ms, gpu })
    }

    /// Draws the next `count` frames.
    pub(crate) fn play(&mut self, count: u32) -> Result<Vec<FrameTime>, DrawError> {
        (0..count).map(|_| self.step()).collect()
    }

    /// The last frame's picture.
    pub fn picture(&self) -> Result<RgbaImage, DrawError> {
        self.target.read(&self.gpu)
    }

    /// What the last frame took.
    pub fn statistics(&self) -> Statistics {
        self.path.statistics()
    }
}

/// Draws frames 0 to `frame`, and gives the last.
pub fn render(gpu: &Gpu, scene: Scene, options: &DrawOptions, frame: u32) -> Result<RgbaImage, DrawError> {
    let mut player = Player::new(gpu, scene, options)?;
    for _ in 0..=frame {
        player.step()?;
    }
    player.picture()
}

/// The value that `fraction` of the way through the sorted values lies at, to a thousandth; 0 if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f64>, fraction: f64) -> f64 {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else { return 0.0 };
    let at = fraction * last as f64;
    let (below, above) = (sorted[at.floor() as usize], sorted[at.ceil() as usize]);
    ((below + (above - below) * at.fract()) * 1e3).round() / 1e3
}
