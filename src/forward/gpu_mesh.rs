//! Meshes on the GPU.

use std::collections::BTreeMap;

use super::mesh::{Attribute, MeshData, Topology};
use super::mesh_pool::MeshPool;
use crate::error::Error;
use crate::geometry::bounds::Bounds;
use crate::gpu::mesh::{Indices, VertexStream};
use crate::gpu::pool::PoolAllocation;

/// A mesh's range of the pooled buffers, of which there is one for each attribute.
pub struct GpuMesh {
    /// In the order of the buffers of `vertices`.
    attributes: Vec<Attribute>,
    pub(super) vertices: PoolAllocation,
    indices: Option<(Indices, PoolAllocation)>,
    vertex_count: u32,
    topology: Topology,
    pub(super) bounds: Bounds,
    is_closed: bool,
    pub(super) has_vertex_alpha: bool,
}

impl GpuMesh {
    /// `data` must be valid, and have normals.
    pub(super) fn new(pool: &mut MeshPool, data: &MeshData) -> Result<Self, Error> {
        let mut streams: BTreeMap<_, &[u8]> =
            data.attributes.iter().map(|(&name, values)| (name, bytemuck::cast_slice(values))).collect();
        streams.insert(Attribute::Position, bytemuck::cast_slice(&data.positions));
        streams.insert(Attribute::Normal, bytemuck::cast_slice(&data.normals));
        let vertex_count = data.positions.len();
        Ok(Self {
            attributes: streams.keys().copied().collect(),
            vertices: pool.upload_vertices(&streams, vertex_count)?,
            indices: (!data.indices.is_empty())
                .then(|| pool.upload_indices(&data.indices, vertex_count))
                .transpose()?,
            vertex_count: vertex_count as u32,
            topology: data.topology,
            bounds: Bounds::from_points(data.positions.iter().copied()),
            // A pose may open a mesh, or turn it inside out.
            is_closed: !data.can_be_posed() && data.is_closed(),
            has_vertex_alpha: data
                .attributes
                .get(&Attribute::Color)
                .is_some_and(|colors| colors.iter().any(|color| color.w != 1.0)),
        })
    }

    /// The pooled buffer that has an attribute. The mesh starts at vertex `vertices.range.start`.
    pub(super) fn get_buffer(&self, attribute: Attribute) -> Option<&wgpu::Buffer> {
        Some(&self.vertices.page.buffers[self.attributes.iter().position(|&name| name == attribute)?])
    }

    /// An attribute, if the mesh has it. Other meshes share the buffer, so bind it from the stream's `offset`.
    pub fn stream(&self, attribute: Attribute) -> Option<VertexStream> {
        let (format, stride) = (attribute.format(), attribute.format().size());
        let offset = u64::from(self.vertices.range.start) * stride;
        Some(VertexStream {
            buffer: self.get_buffer(attribute)?.clone(),
            offset,
            stride,
            format,
            count: self.vertex_count,
        })
    }

    /// Whether the mesh has an attribute.
    pub fn has(&self, attribute: Attribute) -> bool {
        self.attributes.contains(&attribute)
    }

    /// Its indices, if it has any.
    pub fn indices(&self) -> Option<&Indices> {
        self.indices.as_ref().map(|(indices, _)| indices)
    }

    /// The number of indices, or of vertices if it has none.
    pub(super) fn element_count(&self) -> u32 {
        self.indices().map_or(self.vertex_count, |indices| indices.range.len() as u32)
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> u32 {
        self.vertex_count
    }

    /// What its vertices make.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Its bounds, in its present pose.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether it encloses a volume and faces outwards. Then its front faces alone cast its whole shadow.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}
