//! The instances and uniforms that a frame uploads.

use glam::Vec4;
use wgpu::BufferUsages;

use super::mesh::Attribute;
use crate::error::{Error, require_within};
use crate::gpu::support;
use crate::gpu::upload::{StreamBuffer, Uploader};
use crate::scratch::reuse;

const LABEL: &str = "inpass frame";

/// `InpassInstance` of `shaders/forward/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Instance {
    pub rows: [Vec4; 3],
    pub tint: Vec4,
    pub flags: Vec4,
}

/// The layout of bind group 0: the view's uniforms, and the draw's.
pub(super) fn create_frame_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    support::group_layout(device, LABEL, &support::layout_entries(0, &[support::uniform_type(true); 2]))
}

/// The buffers that all views' draws read.
pub(super) struct FrameBuffers {
    device: wgpu::Device,
    pub instances: Vec<Instance>,
    uniforms: Vec<u8>,
    /// The bytes of `uniforms` that the last block has.
    last_block: std::ops::Range<usize>,
    pub instance_buffer: StreamBuffer,
    uniform_buffer: StreamBuffer,
    block_size: u64,
    alignment: usize,
    pub group: wgpu::BindGroup,
    pub empty_group: wgpu::BindGroup,
    /// For attributes that a mesh lacks: 0, 0, 0, 1, and white.
    fallbacks: [Option<wgpu::Buffer>; 2],
}

impl FrameBuffers {
    pub fn new(device: &wgpu::Device) -> Self {
        let (limits, empty_group) = (
            device.limits(),
            support::bind_group(device, LABEL, &support::group_layout(device, LABEL, &[]), []),
        );
        Self {
            device: device.clone(),
            instances: Vec::new(),
            uniforms: Vec::new(),
            last_block: 0..0,
            instance_buffer: StreamBuffer::new(device, LABEL, BufferUsages::VERTEX),
            uniform_buffer: StreamBuffer::new(device, LABEL, BufferUsages::UNIFORM),
            block_size: limits.max_uniform_buffer_binding_size.min(64 << 10),
            alignment: limits.min_uniform_buffer_offset_alignment as usize,
            group: empty_group.clone(),
            empty_group,
            fallbacks: [None, None],
        }
    }

    pub fn clear(&mut self) {
        reuse(&mut self.instances);
        reuse(&mut self.uniforms);
        self.last_block = 0..0;
    }

    /// Returns the block's offset. Consecutive equal blocks share one.
    pub fn push_uniforms(&mut self, block: &[u8]) -> Result<u32, Error> {
        require_within("a draw's uniform block", block.len() as u64, self.block_size)?;
        if self.uniforms[self.last_block.clone()] != *block {
            self.uniforms.resize(self.uniforms.len().next_multiple_of(self.alignment), 0);
            self.last_block = self.uniforms.len()..self.uniforms.len() + block.len();
            self.uniforms.extend_from_slice(block);
        }
        Ok(self.last_block.start as u32)
    }

    pub fn get_fallback(&mut self, attribute: Attribute, vertex_count: u32) -> wgpu::Buffer {
        let (index, value) = if attribute == Attribute::Color { (1, Vec4::ONE) } else { (0, Vec4::W) };
        self.fallbacks[index]
            .take_if(|buffer| buffer.size() < u64::from(vertex_count) * size_of::<Vec4>() as u64);
        let create = || {
            support::filled_buffer(
                &self.device,
                LABEL,
                &vec![value; vertex_count as usize],
                BufferUsages::VERTEX,
            )
        };
        self.fallbacks[index].get_or_insert_with(create).clone()
    }

    pub fn upload(&mut self, uploader: &mut Uploader) -> Result<(), Error> {
        self.uniforms.resize(self.uniforms.len().next_multiple_of(self.alignment), 0);
        // Each draw binds a whole block from its offset.
        if self.uniform_buffer.reserve(uploader, self.uniforms.len() as u64 + self.block_size)?
            || self.group == self.empty_group
        {
            let (buffer, size) = (&self.uniform_buffer.buffer, self.block_size.try_into().ok());
            let block = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
            self.group = support::bind_group(
                &self.device,
                LABEL,
                &create_frame_layout(&self.device),
                [block.clone(), block],
            );
        }
        uploader.write(&self.uniform_buffer.buffer, 0, &self.uniforms);
        self.instance_buffer.write(uploader, &self.instances).map(drop)
    }
}
