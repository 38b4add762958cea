//! The LODs of all meshes, in pooled buffers.

use std::sync::Arc;

use glam::Vec3;
use wgpu::BufferUsages;

use super::geometry::{DrawRange, MeshBindings, MeshGeometry};
use super::pool::BufferPool;
use super::upload::Uploader;
use crate::error::Error;
use crate::lod::builder::ClusterTreeBuilder;
use crate::lod::cluster_tree::ClusterTree;

pub(super) const LOD_VERTEX_STRIDE: u64 = size_of::<Vec3>() as u64;
/// Indices have 16 bits, and are allocated in pairs because writes are multiples of 4 bytes.
const INDEX_PAIR_SIZE: u64 = 4;

#[derive(Clone)]
pub(crate) struct MeshLods {
    pub(super) tree: ClusterTree,
    pub(super) geometry: Arc<MeshGeometry>,
}

pub(crate) struct LodPool {
    vertices: BufferPool,
    indices: BufferPool,
    /// The buffer, offset and bytes of each write that waits for a queue.
    pending_writes: Vec<(wgpu::Buffer, u64, Vec<u8>)>,
}

impl LodPool {
    pub(super) fn new() -> Self {
        Self {
            vertices: BufferPool::new(vec![LOD_VERTEX_STRIDE], BufferUsages::VERTEX),
            indices: BufferPool::new(vec![INDEX_PAIR_SIZE], BufferUsages::INDEX),
            pending_writes: Vec::new(),
        }
    }

    /// Finishes `builder`, and allocates its LODs. They are written by the next `upload`.
    pub fn add(&mut self, device: &wgpu::Device, mut builder: ClusterTreeBuilder) -> Result<MeshLods, Error> {
        while !builder.is_finished() {
            builder.build_next_cluster();
        }
        let (mut positions, mut indices, mut ranges) = (Vec::<Vec3>::new(), Vec::<u16>::new(), Vec::new());
        for lod in &builder.lod_geometry {
            let (first_index, base_vertex) = (indices.len() as u32, positions.len() as u32);
            ranges.push(DrawRange { first_index, count: lod.indices.len() as u32, base_vertex });
            positions.extend(&lod.positions);
            indices.extend(lod.indices.iter().map(|&index| index as u16));
        }
        indices.resize(indices.len().next_multiple_of(2), 0);
        let vertex_allocation = self.vertices.allocate(device, positions.len())?;
        let index_allocation = self.indices.allocate(device, indices.len() / 2)?;
        let (first_vertex, first_pair) = (vertex_allocation.range.start, index_allocation.range.start);
        for range in &mut ranges {
            range.first_index += 2 * first_pair;
            range.base_vertex += first_vertex;
        }
        let [vertex_buffer, index_buffer] =
            [&vertex_allocation, &index_allocation].map(|allocation| allocation.page.buffers[0].clone());
        self.pending_writes.extend([
            (
                vertex_buffer.clone(),
                u64::from(first_vertex) * LOD_VERTEX_STRIDE,
                bytemuck::cast_slice(&positions).to_vec(),
            ),
            (
                index_buffer.clone(),
                u64::from(first_pair) * INDEX_PAIR_SIZE,
                bytemuck::cast_slice(&indices).to_vec(),
            ),
        ]);
        let bindings = MeshBindings {
            vertex_buffers: vec![(vertex_buffer, 0, LOD_VERTEX_STRIDE)],
            index_buffer: Some((index_buffer, wgpu::IndexFormat::Uint16)),
            cutout: None,
        };
        let geometry =
            Arc::new(MeshGeometry::new(bindings, ranges, vec![vertex_allocation, index_allocation]));
        Ok(MeshLods { tree: builder.tree, geometry })
    }

    pub(super) fn upload(&mut self, uploader: &mut Uploader) {
        for (buffer, offset, bytes) in std::mem::take(&mut self.pending_writes) {
            uploader.write(&buffer, offset, &bytes);
        }
        if !uploader.must_replace {
            self.vertices.recycle();
            self.indices.recycle();
        }
    }
}
