//! The Sdsm classes' settings, on the core's depth fitting.

use std::ops::Range;

use glam::Mat4;
use inpass::DepthRangeReader;

use crate::{AbstractShadowRenderer, HostError};

pub(super) struct DepthFit {
    reader: DepthRangeReader,
    depth: wgpu::TextureView,
}

impl DepthFit {
    /// Reuses `previous` if it reads the same depth buffer.
    pub fn new(
        previous: Option<Self>,
        device: &wgpu::Device,
        depth: &wgpu::TextureView,
    ) -> Result<Self, HostError> {
        match previous.filter(|fit| fit.depth == *depth) {
            Some(fit) => Ok(fit),
            None => {
                Ok(Self { reader: DepthRangeReader::new(device, depth.texture())?, depth: depth.clone() })
            }
        }
    }

    /// The view depths to concentrate the cascades on, if the camera has stayed near where they were measured.
    pub fn range(&mut self, renderer: &AbstractShadowRenderer, view_from_world: Mat4) -> Option<Range<f32>> {
        let settings = renderer.settings();
        let Range { start, end } = self.reader.latest()?;
        let measured_view = self.reader.latest_camera()?.view_from_world;
        let is_recent = measured_view.abs_diff_eq(view_from_world, settings.fit_frame_delay_tolerance);
        let growth = (end - start) * (settings.fit_expansion_factor.clamp(0.0, 1e6) - 1.0) / 2.0;
        (is_recent && growth.is_finite()).then(|| start - growth..(end + growth).max(start - growth))
    }

    pub fn measure(&mut self, encoder: &mut wgpu::CommandEncoder, camera: inpass::Camera) {
        self.reader.measure(encoder, camera);
    }
}
