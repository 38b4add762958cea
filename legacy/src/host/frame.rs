//! A frame, as processors and filters see it after the scene has been drawn.

use super::stage::Stage;
use super::{Camera, HostError, Target};
use crate::{AbstractShadowRenderer, PostPass, PostPassShadow};

/// What a viewport's last frame cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStatistics {
    /// The core's report on the shadow maps.
    pub shadows: inpass::FrameReport,
    /// Render passes that drew geometries, apart from those into the maps.
    pub scene_passes: usize,
    /// Shadows that were applied by a pass of their own.
    pub post_passes: usize,
}

/// The frame that is being recorded.
pub struct Frame<'a> {
    /// The device.
    pub device: &'a wgpu::Device,
    /// For uploads.
    pub queue: &'a wgpu::Queue,
    /// Has the scene recorded already.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The viewport's camera.
    pub camera: &'a Camera,
    pub(crate) stage: &'a mut Stage,
    pub(crate) output: Target<'a>,
}

impl Frame<'_> {
    /// The view and the format of the picture so far. Its texture tells the size and the sample count.
    pub fn target(&self) -> (wgpu::TextureView, wgpu::TextureFormat) {
        let target = self.stage.buffers.target(self.output);
        (target.view.clone(), target.format)
    }

    /// The scene's `Depth32Float` buffer, for [`Camera::reversed_projection`]: 1 is nearest, and 0 is empty.
    pub fn depth(&self) -> wgpu::TextureView {
        self.stage.buffers.depth.clone()
    }

    pub(super) fn take_picture(&mut self) -> Option<wgpu::TextureView> {
        self.stage.buffers.take_picture(self.encoder)
    }

    /// Records what a shadow class has after the scene: its post pass if it has one, and its debug display.
    pub(crate) fn finish_shadow(&mut self, renderer: &AbstractShadowRenderer) -> Result<(), HostError> {
        #[cfg(feature = "glsl")]
        let glsl = self.stage.glsl();
        let Stage { shadows, buffers, forward, view, statistics, .. } = self.stage;
        let Some(shadow) = shadows.iter_mut().find(|shadow| shadow.request.renderer == *renderer) else {
            return Ok(());
        };
        let mut pass = PostPass {
            device: self.device,
            queue: self.queue,
            encoder: self.encoder,
            target: buffers.target(self.output),
            depth: &buffers.depth,
            receiver_mask: buffers.mask.as_ref(),
            shadows: forward.shadows(),
            view: *view,
            light: shadow.map,
            parameters: shadow.request.parameters,
        };
        if shadow.request.has_post_pass() {
            statistics.post_passes += 1;
            match renderer.0.post_pass.borrow_mut().as_mut() {
                Some(own) => own.darken(&mut pass)?,
                None => shadow.darkening.darken(&mut pass)?,
            }
        }
        #[cfg(feature = "glsl")]
        if !shadow.request.has_post_pass() && !pass.parameters.is_filter && glsl.has_post_shadow_receivers() {
            statistics.post_passes += 1;
            shadow
                .techniques
                .get_or_insert_with(|| crate::glsl::draw::PostShadowTechniques::new(&glsl))
                .darken(&mut pass)?;
        }
        if renderer.0.displays_maps.get() { shadow.display.draw(&mut pass) } else { Ok(()) }
    }
}
