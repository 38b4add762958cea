//! The pipelines of the passes after the scene.

use inpass::util;

use super::{binding::Binding, block_buffer::BlockBuffer, shape::vertex_layouts};
use crate::{HostError, RenderState, Target};

/// What a pipeline of a pass after the scene depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    modules: [wgpu::ShaderModule; 2],
    texture_entries: Vec<wgpu::BindGroupLayoutEntry>,
    color: wgpu::ColorTargetState,
    sample_count: u32,
    primitive: wgpu::PrimitiveState,
    depth: Option<wgpu::DepthStencilState>,
}

impl PipelineKey {
    /// `depth` is the format of the scene's reversed depth, if the pass tests against it.
    pub fn new(
        binding: &Binding,
        state: &RenderState,
        primitive: wgpu::PrimitiveState,
        target: Target,
        depth: Option<wgpu::TextureFormat>,
    ) -> Self {
        let state = inpass::forward::RenderState::from(state);
        let depth = depth.map(|format| {
            // The two vertex shaders may round differently.
            let slack = 8;
            let wgpu::DepthBiasState { constant, slope_scale, .. } = state.depth_bias;
            let bias =
                wgpu::DepthBiasState { constant: slack - constant, slope_scale: -slope_scale, clamp: 0.0 };
            wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(if state.depth_compare == wgpu::CompareFunction::Always {
                    state.depth_compare
                } else {
                    wgpu::CompareFunction::GreaterEqual
                }),
                stencil: Default::default(),
                bias: if primitive.topology == wgpu::PrimitiveTopology::TriangleList {
                    bias
                } else {
                    Default::default()
                },
            }
        });
        Self {
            modules: [binding.modules.vertex.clone(), binding.modules.fragment.clone()],
            texture_entries: binding.texture_entries.clone(),
            color: wgpu::ColorTargetState {
                format: target.format,
                blend: state.blend,
                write_mask: state.color_writes,
            },
            sample_count: target.sample_count(),
            primitive,
            depth,
        }
    }

    pub fn build(
        &self,
        device: &wgpu::Device,
        binding: &Binding,
        blocks: &BlockBuffer,
    ) -> Result<wgpu::RenderPipeline, HostError> {
        let (label, [vertex, fragment]) = (&binding.modules.label, &self.modules);
        let layouts = vertex_layouts(binding);
        let buffers: Vec<_> = layouts.iter().map(inpass::VertexLayout::borrowed).collect();
        Ok(util::checked(device, label, || {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(label),
                layout: Some(&util::pipeline_layout(
                    device,
                    label,
                    [&blocks.layout, &binding.texture_layout],
                )),
                vertex: wgpu::VertexState {
                    module: vertex,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                primitive: self.primitive,
                depth_stencil: self.depth.clone(),
                multisample: wgpu::MultisampleState { count: self.sample_count, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: fragment,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(self.color.clone())],
                }),
                multiview_mask: None,
                cache: None,
            })
        })?)
    }
}
