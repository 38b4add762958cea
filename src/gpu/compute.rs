//! Compute pipelines and their dispatches.

use super::support;

/// The `WORKGROUP_SIZE` of every compute shader.
pub(super) const WORKGROUP_SIZE: u32 = 64;

/// A compute pipeline whose bindings are those that `entry_point` uses. It can call `get_invocation_index`.
pub(crate) fn create_compute_pipeline(
    device: &wgpu::Device,
    entry_point: &str,
    parts: &[&str],
) -> wgpu::ComputePipeline {
    let prelude =
        format!("const WORKGROUP_SIZE = {WORKGROUP_SIZE}u;\n{}", include_str!("../../shaders/compute.wgsl"));
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry_point),
        layout: None,
        module: &support::wgsl_module(device, entry_point, &[&prelude, &parts.join("\n")]),
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache: None,
    })
}

/// One dispatch of a pipeline from `create_compute_pipeline`.
#[derive(Clone)]
pub(crate) struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub group: wgpu::BindGroup,
    pub invocation_count: u32,
}

impl Dispatch {
    pub fn record(&self, pass: &mut wgpu::ComputePass) {
        const MAX_WORKGROUPS_PER_DIMENSION: u32 = 1 << 15;
        let workgroup_count = self.invocation_count.div_ceil(WORKGROUP_SIZE);
        let row_count = workgroup_count.div_ceil(MAX_WORKGROUPS_PER_DIMENSION).max(1);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(workgroup_count.div_ceil(row_count), row_count, 1);
    }
}

/// A bind group that is made again only when one of its resources is replaced.
#[derive(Default)]
pub(crate) struct CachedBindGroup(Option<(Vec<wgpu::Buffer>, Option<wgpu::TextureView>, wgpu::BindGroup)>);

impl CachedBindGroup {
    /// Group 0 of `pipeline`: `buffers`, then `texture`.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        pipeline: &wgpu::ComputePipeline,
        buffers: &[&wgpu::Buffer],
        texture: Option<&wgpu::TextureView>,
    ) -> wgpu::BindGroup {
        self.0.take_if(|(bound, bound_texture, _)| {
            !bound.iter().eq(buffers.iter().copied()) || bound_texture.as_ref() != texture
        });
        let create_entry = || {
            let resources = buffers.iter().map(|buffer| buffer.as_entire_binding());
            let resources = resources.chain(texture.map(wgpu::BindingResource::TextureView));
            let group =
                support::bind_group(device, "inpass compute", &pipeline.get_bind_group_layout(0), resources);
            (buffers.iter().copied().cloned().collect(), texture.cloned(), group)
        };
        self.0.get_or_insert_with(create_entry).2.clone()
    }
}
