//! What the renderer keeps for each mesh: the state to bind, and the ranges to draw.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use super::caster::CustomCaster;
use super::mesh::{Indices, VertexStream};
use super::pipelines::RegisteredProgram;
use super::pool::PoolAllocation;

/// The buffers and the bind group that draws of a built-in program share.
#[derive(Hash)]
pub(super) struct MeshBindings {
    /// From slot 1: each buffer, with the offset of vertex 0 and the stride, in bytes.
    pub vertex_buffers: Vec<(wgpu::Buffer, u64, u64)>,
    pub index_buffer: Option<(wgpu::Buffer, wgpu::IndexFormat)>,
    pub cutout: Option<wgpu::BindGroup>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DrawRange {
    pub first_index: u32,
    /// The number of indices, or of vertices if there is no index buffer.
    pub count: u32,
    pub base_vertex: u32,
}

pub(crate) struct MeshGeometry {
    pub(super) bindings: MeshBindings,
    /// Equal for equal `bindings`.
    pub(super) bindings_hash: u64,
    /// One for each LOD, or a single one.
    pub(super) ranges: Vec<DrawRange>,
    _allocations: Vec<PoolAllocation>,
}

impl MeshGeometry {
    pub(super) fn new(
        bindings: MeshBindings,
        ranges: Vec<DrawRange>,
        allocations: Vec<PoolAllocation>,
    ) -> Self {
        let bindings_hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&bindings);
        Self { bindings, bindings_hash, ranges, _allocations: allocations }
    }

    /// Offsets become a base vertex where they can, so that meshes in the same buffers have equal bindings.
    pub(super) fn from_streams(
        streams: &[VertexStream],
        indices: Option<Indices>,
        cutout: Option<wgpu::BindGroup>,
    ) -> Self {
        let base_vertex = streams
            .iter()
            .map(|stream| stream.offset / stream.stride)
            .min()
            .unwrap_or(0)
            .min(i32::MAX as u64);
        let rebase = |stream: &VertexStream| {
            (stream.buffer.clone(), stream.offset - base_vertex * stream.stride, stream.stride)
        };
        let elements = indices.as_ref().map_or(0..streams[0].count, |indices| indices.range.clone());
        let range = DrawRange {
            first_index: elements.start,
            count: elements.len() as u32,
            base_vertex: base_vertex as u32,
        };
        let index_buffer = indices.map(|indices| (indices.buffer, indices.format));
        Self::new(
            MeshBindings { vertex_buffers: streams.iter().map(rebase).collect(), index_buffer, cutout },
            vec![range],
            Vec::new(),
        )
    }
}

pub(super) enum MeshSource {
    Buffers {
        original: Arc<MeshGeometry>,
        /// The geometry of the mesh's `ClusterTree`, with the program for its vertex format.
        lods: Option<(Arc<MeshGeometry>, Arc<RegisteredProgram>)>,
    },
    Custom(Box<dyn CustomCaster>),
}

/// What a renderer keeps for each mesh.
pub struct CasterMesh {
    pub(super) program: Arc<RegisteredProgram>,
    pub(super) source: MeshSource,
}

impl CasterMesh {
    /// The program that it is drawn with, and its geometry unless it is custom.
    #[inline]
    pub(super) fn get_drawn_state(&self) -> (&Arc<RegisteredProgram>, Option<&Arc<MeshGeometry>>) {
        match &self.source {
            MeshSource::Buffers { lods: Some((geometry, program)), .. } => (program, Some(geometry)),
            MeshSource::Buffers { original, lods: None } => (&self.program, Some(original)),
            MeshSource::Custom(_) => (&self.program, None),
        }
    }

    /// See `MeshInfo::state_key`. A collision only costs state changes.
    pub(super) fn get_state_key(&self) -> u16 {
        let (program, geometry) = self.get_drawn_state();
        (program.id as u16) << 10 | geometry.map_or(0, |geometry| geometry.bindings_hash as u16 >> 6)
    }
}
