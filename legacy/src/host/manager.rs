use inpass::forward::PipelineCache;

use super::{FrameStatistics, HostError, Target, ViewPort};
use crate::LightMode;

/// Draws viewports with your device. It records into your encoder, and never submits.
#[derive(Clone, Debug)]
pub struct RenderManager {
    device: wgpu::Device,
    queue: wgpu::Queue,
    light_mode: LightMode,
    batch_size: usize,
    /// Shared by all its viewports.
    pub(super) pipelines: PipelineCache,
}

impl RenderManager {
    /// It needs no optional feature, and works within WebGL2's limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            light_mode: LightMode::MultiPass,
            batch_size: 1,
            pipelines: PipelineCache::default(),
        }
    }

    /// The device that it was made with.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The queue that it was made with.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Which technique a GLSL material uses where it has several. Default: `MultiPass`.
    #[doc(alias = "getPreferredLightMode")]
    pub fn get_preferred_light_mode(&self) -> LightMode {
        self.light_mode
    }

    /// See [`Self::get_preferred_light_mode`]. The built-in materials draw once in any mode.
    #[doc(alias = "setPreferredLightMode")]
    pub fn set_preferred_light_mode(&mut self, mode: LightMode) {
        self.light_mode = mode;
    }

    /// How many lights a single-pass GLSL technique takes in each draw. Default: 1.
    #[doc(alias = "getSinglePassLightBatchSize")]
    pub fn get_single_pass_light_batch_size(&self) -> usize {
        self.batch_size
    }

    /// See [`Self::get_single_pass_light_batch_size`]. 0 becomes 1.
    #[doc(alias = "setSinglePassLightBatchSize")]
    pub fn set_single_pass_light_batch_size(&mut self, size: usize) {
        self.batch_size = size.max(1);
    }

    /// Records a frame in which nothing is culled and no time passes. That translates every GLSL material in the
    /// viewport's scenes and builds its pipelines, for any number of lights, so that no later frame has to. Two
    /// kinds wait: a `PreShadow` technique's until it casts into a map, and a `StaticPass` one's for other counts of lights.
    ///
    /// # Errors
    /// As [`Self::render_view_port`].
    #[doc(alias = "preloadScene")]
    pub fn preload_scene(
        &self,
        view_port: &mut ViewPort,
        encoder: &mut wgpu::CommandEncoder,
        target: Target,
    ) -> Result<FrameStatistics, HostError> {
        view_port.set_preloading(true);
        let statistics = self.render_view_port(view_port, encoder, target, 0.0);
        view_port.set_preloading(false);
        statistics
    }

    /// Records one frame of `view_port` into `target`. `tpf` is the seconds since its last frame.
    ///
    /// Submit `encoder` before the same viewport's next frame. If the target's size isn't the camera's, the camera is
    /// resized to it.
    ///
    /// # Errors
    /// If a geometry, light, material, processor or the target is at fault. Once that is mended, the next frame is
    /// whole again.
    #[doc(alias = "renderViewPort")]
    pub fn render_view_port(
        &self,
        view_port: &mut ViewPort,
        encoder: &mut wgpu::CommandEncoder,
        target: Target,
        tpf: f32,
    ) -> Result<FrameStatistics, HostError> {
        if !target.view.texture().usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            let (field, value) = ("the target's usage", format!("{:?}", target.view.texture().usage()));
            return Err(inpass::Error::InvalidValue {
                field,
                value,
                expected: "RENDER_ATTACHMENT, among others",
            }
            .into());
        }
        if view_port.is_enabled() {
            view_port.render(self, encoder, target, tpf)
        } else {
            Ok(FrameStatistics::default())
        }
    }
}
