//! The passes that draw the scene's buckets.

use std::ops::RangeBounds;

use inpass::forward::FrameTimestamps;
use inpass::util::begin_pass;
use wgpu::LoadOp;

use super::Stage;
use crate::host::frame_state::bucket;
use crate::host::{HostError, Target};

impl Stage {
    /// Records the shadow maps, and every bucket up to the Gui one.
    pub(in crate::host) fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        output: Target,
        background: LoadOp<wgpu::Color>,
        timestamps: FrameTimestamps,
    ) -> Result<(), HostError> {
        let (view, depth, store) =
            (self.buffers.target(output).view, &self.buffers.depth, wgpu::StoreOp::Store);
        let load = self.forward.render_depth(encoder, self.view, depth, &timestamps)?;
        let ops = wgpu::Operations { load: background, store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load, store }),
                stencil_ops: None,
            }),
            timestamp_writes: timestamps.scene,
            ..Default::default()
        });
        self.forward.draw(self.view, ..=bucket::TRANSPARENT, &mut pass)?;
        drop(pass);
        self.statistics.scene_passes += 1;
        if let Some(fit) = &mut self.depth_fit {
            fit.measure(encoder, self.forward.view(self.view)?.camera);
        }
        if self.gui_view.is_some() {
            self.draw_buckets(encoder, output, bucket::GUI..=bucket::GUI)?;
        }
        if let Some(mask) = &self.buffers.mask {
            let (mask, depth) =
                ((mask, LoadOp::Clear(wgpu::Color::WHITE)), (&self.buffers.depth, LoadOp::Load));
            let mut pass = begin_pass(encoder, "receiver mask", Some(mask), Some(depth));
            self.draw_views(bucket::RECEIVER_MASK..=bucket::RECEIVER_MASK, &mut pass)?;
            self.statistics.scene_passes += 1;
        }
        Ok(())
    }

    pub(in crate::host) fn draw_translucent(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        output: Target,
    ) -> Result<(), HostError> {
        match self.contents.has_translucent {
            true => self.draw_buckets(encoder, output, bucket::TRANSLUCENT..=bucket::TRANSLUCENT),
            false => Ok(()),
        }
    }

    /// Draws over the picture so far, against the scene's depth.
    pub(crate) fn draw_buckets(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        output: Target,
        buckets: impl RangeBounds<u8> + Clone,
    ) -> Result<(), HostError> {
        self.statistics.scene_passes += 1;
        let (color, depth) =
            ((self.buffers.target(output).view, LoadOp::Load), (&self.buffers.depth, LoadOp::Load));
        self.draw_views(buckets, &mut begin_pass(encoder, "scene", Some(color), Some(depth)))
    }

    fn draw_views(
        &self,
        buckets: impl RangeBounds<u8> + Clone,
        pass: &mut wgpu::RenderPass,
    ) -> Result<(), HostError> {
        Ok([self.view]
            .into_iter()
            .chain(self.gui_view)
            .try_for_each(|view| self.forward.draw(view, buckets.clone(), pass))?)
    }
}
