//! A picture of the array, for seeing why a shadow looks as it does.

use super::bindings::ShadowBindings;
use super::renderer::PreShadowArrayRenderer;
use super::support::{self, FULLSCREEN_WGSL};
use crate::error::Error;
use crate::handle::ViewId;

/// Draws the array's layers in a grid. Each slice that a view reads is outlined in its light's colour, and is
/// brighter where casters are nearer the light.
pub struct SliceOverlay {
    pipeline: wgpu::RenderPipeline,
    layer_count: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl SliceOverlay {
    /// An overlay for passes with one colour target of `format`, one sample and no depth buffer.
    pub fn new(
        device: &wgpu::Device,
        shadows: &PreShadowArrayRenderer,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Error> {
        const LABEL: &str = "inpass overlay";
        let parts =
            [&ShadowBindings::group(0).wgsl(), FULLSCREEN_WGSL, include_str!("../../shaders/overlay.wgsl")];
        let module = support::wgsl_module(device, LABEL, &parts);
        let own_layout = support::group_layout(
            device,
            LABEL,
            &support::layout_entries(0, &[support::uniform_type(false)]),
        );
        let layout = support::pipeline_layout(device, LABEL, [shadows.bind_group_layout(), &own_layout]);
        let build = || {
            support::fullscreen_pipeline(
                device,
                &layout,
                support::fragment(&module, "overlay", &[Some(format.into())]),
                None,
                1,
            )
        };
        let layer_count = support::buffer(device, LABEL, 16, wgpu::BufferUsages::UNIFORM);
        Ok(Self {
            pipeline: support::checked(device, "the overlay's target format", build)?,
            group: support::bind_group(device, LABEL, &own_layout, [layer_count.as_entire_binding()]),
            layer_count,
        })
    }

    /// Fills the pass's viewport from its top left, and leaves the rest of it as it was.
    pub fn draw(
        &self,
        queue: &wgpu::Queue,
        pass: &mut wgpu::RenderPass<'_>,
        shadows: &PreShadowArrayRenderer,
        view: ViewId,
    ) -> Result<(), Error> {
        pass.set_bind_group(0, shadows.bind_group(view)?, &[]);
        queue.write_buffer(
            &self.layer_count,
            0,
            bytemuck::bytes_of(&[shadows.plan().array.layers as f32; 4]),
        );
        pass.set_bind_group(1, &self.group, &[]);
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
