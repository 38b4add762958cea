//! A view's draw calls, with only the state changes that they need.

use std::collections::BTreeMap;
use std::ops::{Range, RangeBounds};
use std::sync::Arc;

use super::buffers::FrameBuffers;
use super::gpu_mesh::GpuMesh;
use super::mesh::Attribute;

/// Everything that a draw binds, besides its mesh.
pub(super) struct DrawState<'a> {
    pub pipeline: &'a wgpu::RenderPipeline,
    pub material: Option<&'a wgpu::BindGroup>,
    pub uniform_offset: u32,
    pub attributes: &'a [(Attribute, u32)],
}

enum Command {
    SetPipeline(wgpu::RenderPipeline),
    SetUniforms(u32),
    SetMaterial(Option<wgpu::BindGroup>),
    SetVertexBuffer { slot: u32, buffer: wgpu::Buffer, offset: u64 },
    SetIndexBuffer(wgpu::Buffer, wgpu::IndexFormat),
    Draw { vertices: Range<u32>, instances: Range<u32> },
    DrawIndexed { indices: Range<u32>, base_vertex: u32, instances: Range<u32> },
}

/// One bucket's commands, and the state that they leave.
#[derive(Default)]
struct Bucket {
    commands: Vec<Command>,
    pipeline: Option<wgpu::RenderPipeline>,
    uniform_offset: Option<u32>,
    material: Option<Option<wgpu::BindGroup>>,
    /// The address of the page of vertices, and the vertex that is bound as vertex 0.
    vertices: Option<(usize, u32)>,
    index_buffer: Option<(wgpu::Buffer, wgpu::IndexFormat)>,
}

pub(super) struct CommandList {
    view_uniform_offset: u32,
    has_base_vertex: bool,
    buckets: BTreeMap<u8, Bucket>,
}

impl CommandList {
    pub fn new(view_uniform_offset: u32, has_base_vertex: bool) -> Self {
        Self { view_uniform_offset, has_base_vertex, buckets: BTreeMap::new() }
    }

    pub fn push(
        &mut self,
        buffers: &mut FrameBuffers,
        bucket: u8,
        state: DrawState,
        mesh: &GpuMesh,
        instances: Range<u32>,
    ) {
        let bucket = self.buckets.entry(bucket).or_default();
        if bucket.pipeline.as_ref() != Some(state.pipeline) {
            bucket.commands.push(Command::SetPipeline(state.pipeline.clone()));
            // Another program may read other attributes.
            (bucket.pipeline, bucket.vertices) = (Some(state.pipeline.clone()), None);
        }
        if bucket.uniform_offset.replace(state.uniform_offset) != Some(state.uniform_offset) {
            bucket.commands.push(Command::SetUniforms(state.uniform_offset));
        }
        if bucket.material.as_ref().map(Option::as_ref) != Some(state.material) {
            bucket.commands.push(Command::SetMaterial(state.material.cloned()));
            bucket.material = Some(state.material.cloned());
        }
        let (page, start) = (&mesh.vertices.page, mesh.vertices.range.start);
        let (first_vertex, base_vertex) = if self.has_base_vertex { (0, start) } else { (start, 0) };
        let vertices = (Arc::as_ptr(page).addr(), first_vertex);
        if bucket.vertices.replace(vertices) != Some(vertices) {
            bucket.commands.extend((1..).zip(state.attributes).map(|(slot, &(attribute, _))| {
                Command::SetVertexBuffer {
                    slot,
                    buffer: mesh
                        .get_buffer(attribute)
                        .cloned()
                        .unwrap_or_else(|| buffers.get_fallback(attribute, page.capacity)),
                    offset: u64::from(first_vertex) * attribute.format().size(),
                }
            }));
        }
        let Some(indices) = mesh.indices() else {
            return bucket
                .commands
                .push(Command::Draw { vertices: base_vertex..base_vertex + mesh.vertex_count(), instances });
        };
        if bucket
            .index_buffer
            .as_ref()
            .is_none_or(|(buffer, format)| (buffer, *format) != (&indices.buffer, indices.format))
        {
            bucket.commands.push(Command::SetIndexBuffer(indices.buffer.clone(), indices.format));
            bucket.index_buffer = Some((indices.buffer.clone(), indices.format));
        }
        bucket.commands.push(Command::DrawIndexed { indices: indices.range.clone(), base_vertex, instances });
    }

    /// Sets bind groups 0 and 2, and the vertex buffers.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        buckets: impl RangeBounds<u8>,
        buffers: &FrameBuffers,
    ) {
        pass.set_vertex_buffer(0, buffers.instance_buffer.buffer.slice(..));
        let buckets = self.buckets.iter().filter(|(index, _)| buckets.contains(index));
        for command in buckets.flat_map(|(_, bucket)| &bucket.commands) {
            match command {
                Command::SetPipeline(pipeline) => pass.set_pipeline(pipeline),
                Command::SetUniforms(offset) => {
                    pass.set_bind_group(0, &buffers.group, &[self.view_uniform_offset, *offset])
                }
                Command::SetMaterial(group) => {
                    pass.set_bind_group(2, group.as_ref().unwrap_or(&buffers.empty_group), &[])
                }
                Command::SetVertexBuffer { slot, buffer, offset } => {
                    pass.set_vertex_buffer(*slot, buffer.slice(offset..))
                }
                Command::SetIndexBuffer(buffer, format) => pass.set_index_buffer(buffer.slice(..), *format),
                Command::Draw { vertices, instances } => pass.draw(vertices.clone(), instances.clone()),
                Command::DrawIndexed { indices, base_vertex, instances } => {
                    pass.draw_indexed(indices.clone(), *base_vertex as i32, instances.clone());
                }
            }
        }
    }
}
