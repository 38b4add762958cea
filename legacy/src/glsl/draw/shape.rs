//! A mesh in the draws that don't go through `forward`: casters, and the passes after the scene.

use std::ops::Range;

use inpass::{
    Indices, VertexLayout, VertexStream,
    forward::{Attribute, GpuMesh},
};

use super::{attributes::attributes_of, binding::Binding};
use crate::TranslationOptions;

/// A mesh's buffers, which outlive the borrow of the mesh.
#[derive(Clone)]
pub(super) struct Shape {
    /// Each with its name in GLSL.
    pub vertices: Vec<(&'static str, Attribute, VertexStream)>,
    pub indices: Option<Indices>,
    pub vertex_count: u32,
}

impl Shape {
    pub fn of(mesh: &GpuMesh) -> Self {
        let vertices = attributes_of(mesh)
            .filter_map(|(name, attribute)| Some((name, attribute, mesh.stream(attribute)?)));
        Self {
            vertices: vertices.collect(),
            indices: mesh.indices().cloned(),
            vertex_count: mesh.vertex_count(),
        }
    }

    /// The uniform block is alone in group 0, and the textures are in group 1.
    pub fn options(&self) -> TranslationOptions {
        TranslationOptions {
            attributes: self.vertices.iter().map(|(name, ..)| *name).collect(),
            texture_group: 1,
            ..Default::default()
        }
    }

    /// Sets group 1 and the vertex buffers, from `first_slot` on, and draws.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        binding: &Binding,
        first_slot: u32,
        instances: Range<u32>,
    ) {
        pass.set_bind_group(1, &binding.texture_group, &[]);
        let streams = binding
            .modules
            .attributes
            .iter()
            .filter_map(|wanted| self.vertices.iter().find(|(_, own, _)| own == wanted));
        (first_slot..).zip(streams).for_each(|(slot, (.., stream))| {
            pass.set_vertex_buffer(slot, stream.buffer.slice(stream.offset..))
        });
        Indices::draw(self.indices.as_ref(), pass, self.vertex_count, instances);
    }
}

pub(super) fn vertex_layouts(binding: &Binding) -> Vec<VertexLayout> {
    (0..).zip(&binding.modules.attributes).map(|(location, attribute)| attribute.layout(location)).collect()
}
