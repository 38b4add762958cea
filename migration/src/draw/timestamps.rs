//! The GPU time of a frame's passes.

use inpass::forward::FrameTimestamps;
use inpass::util;

use super::{DrawError, Gpu};

const LABEL: &str = "inpass timestamps";
const QUERY_COUNT: u32 = FrameTimestamps::QUERY_COUNT;

/// The duration of each of a frame's steps on the GPU, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct GpuTime {
    /// All passes of the shadows.
    pub shadows_ms: f64,
    /// The depth prepass and the scene pass.
    pub scene_ms: f64,
}

/// The queries of a [`FrameTimestamps`], and the buffers that read them back.
pub(super) struct TimestampReader {
    pub query_set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl TimestampReader {
    /// `None` if the device has no timestamp queries.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some(LABEL),
            ty: wgpu::QueryType::Timestamp,
            count: QUERY_COUNT,
        };
        let create_buffer =
            |usage| util::buffer(device, LABEL, (QUERY_COUNT * wgpu::QUERY_SIZE).into(), usage);
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            query_set: device.create_query_set(&descriptor),
            resolved: create_buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC),
            readback: create_buffer(wgpu::BufferUsages::MAP_READ),
        })
    }

    /// Waits for the timestamps of the last frame.
    pub fn read(&self, gpu: &Gpu) -> Result<GpuTime, DrawError> {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.query_set, 0..QUERY_COUNT, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, None);
        encoder.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., drop);
        gpu.queue.submit([encoder.finish()]);
        gpu.wait()?;
        let read_ticks = |bytes: wgpu::BufferView| bytemuck::pod_read_unaligned::<[[u64; 2]; 3]>(&bytes);
        let ticks = self
            .readback
            .get_mapped_range(..)
            .map(read_ticks)
            .map_err(|error| DrawError::Device(error.to_string()))?;
        self.readback.unmap();
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-6;
        let [prepass_ms, shadows_ms, scene_ms] =
            ticks.map(|[start, end]| end.saturating_sub(start) as f64 * ms_per_tick);
        Ok(GpuTime { shadows_ms, scene_ms: prepass_ms + scene_ms })
    }
}
