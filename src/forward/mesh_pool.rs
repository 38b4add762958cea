//! The pooled buffers of all meshes.

use std::collections::BTreeMap;

use wgpu::{BufferUsages, IndexFormat};

use super::mesh::Attribute;
use crate::error::Error;
use crate::gpu::mesh::Indices;
use crate::gpu::pool::{BufferPool, PoolAllocation};
use crate::gpu::tier::DeviceTier;

/// Indices are allocated in words of this many bytes.
const WORD_SIZE: u64 = 4;

pub(super) struct MeshPool {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// By set of attributes, so that one base vertex serves all of a mesh's buffers.
    vertices: BTreeMap<Vec<Attribute>, BufferPool>,
    indices: BufferPool,
}

impl MeshPool {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let indices = BufferPool::new(vec![WORD_SIZE], BufferUsages::INDEX);
        Self { device: device.clone(), queue: queue.clone(), vertices: BTreeMap::new(), indices }
    }

    /// The allocation has a buffer for each of `streams`, in order.
    pub fn upload_vertices(
        &mut self,
        streams: &BTreeMap<Attribute, &[u8]>,
        vertex_count: usize,
    ) -> Result<PoolAllocation, Error> {
        let pool = self.vertices.entry(streams.keys().copied().collect()).or_insert_with(|| {
            let mut usage = BufferUsages::VERTEX;
            usage.set(BufferUsages::STORAGE, DeviceTier::from_device(&self.device) == DeviceTier::Compute);
            BufferPool::new(streams.keys().map(|attribute| attribute.format().size()).collect(), usage)
        });
        let allocation = pool.allocate(&self.device, vertex_count)?;
        for ((attribute, bytes), buffer) in streams.iter().zip(&allocation.page.buffers) {
            self.queue.write_buffer(
                buffer,
                u64::from(allocation.range.start) * attribute.format().size(),
                bytes,
            );
        }
        Ok(allocation)
    }

    /// Stores `indices` in 16 bits if `vertex_count` allows.
    pub fn upload_indices(
        &mut self,
        indices: &[u32],
        vertex_count: usize,
    ) -> Result<(Indices, PoolAllocation), Error> {
        let mut short_indices = Vec::new();
        // The greatest 16-bit index restarts a primitive on WebGL2.
        let (bytes, format): (&[u8], _) = if vertex_count < usize::from(u16::MAX) {
            short_indices.extend(indices.iter().map(|&index| index as u16));
            short_indices.resize(indices.len().next_multiple_of(2), 0);
            (bytemuck::cast_slice(&short_indices), IndexFormat::Uint16)
        } else {
            (bytemuck::cast_slice(indices), IndexFormat::Uint32)
        };
        let allocation = self.indices.allocate(&self.device, bytes.len() / WORD_SIZE as usize)?;
        let (buffer, offset) =
            (allocation.page.buffers[0].clone(), u64::from(allocation.range.start) * WORD_SIZE);
        self.queue.write_buffer(&buffer, offset, bytes);
        let first_index = (offset / format.byte_size() as u64) as u32;
        Ok((Indices { buffer, format, range: first_index..first_index + indices.len() as u32 }, allocation))
    }

    /// See [`BufferPool::recycle`].
    pub fn recycle(&mut self) {
        self.vertices.values_mut().chain([&mut self.indices]).for_each(BufferPool::recycle);
    }
}
