//! Buffers and textures that are written in every frame, and are resized as needed.

use bytemuck::Pod;

use super::support::{buffer, texture_descriptor};
use crate::error::{Error, require_within};

/// The number of consecutive frames in which a buffer must be mostly unused before it shrinks.
const SHRINK_DELAY: u32 = 120;
const MIN_BUFFER_SIZE: u64 = 16 << 10;

/// One frame's uploads, and their statistics.
pub(crate) struct Uploader<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    /// Whether an earlier frame that is not submitted yet reads the resources. They are then replaced, not written.
    pub must_replace: bool,
    pub byte_count: u64,
    pub resource_count: usize,
}

impl<'a> Uploader<'a> {
    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue, must_replace: bool) -> Self {
        Self { device, queue, must_replace, byte_count: 0, resource_count: 0 }
    }

    pub fn write<T: Pod>(&mut self, buffer: &wgpu::Buffer, offset: u64, items: &[T]) {
        if !items.is_empty() {
            self.queue.write_buffer(buffer, offset, bytemuck::cast_slice(items));
            self.byte_count += size_of_val(items) as u64;
        }
    }
}

pub(crate) struct StreamBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
    underused_frame_count: u32,
}

impl StreamBuffer {
    pub fn new(device: &wgpu::Device, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: buffer(device, label, MIN_BUFFER_SIZE, usage), label, underused_frame_count: 0 }
    }

    /// Ensures a capacity of `size` bytes. Call it once in each frame. Returns whether the buffer was replaced.
    pub fn reserve(&mut self, uploader: &mut Uploader, size: u64) -> Result<bool, Error> {
        let is_underused = self.buffer.size() > (8 * size).max(64 * MIN_BUFFER_SIZE);
        self.underused_frame_count = if is_underused { self.underused_frame_count + 1 } else { 0 };
        let must_replace =
            size > self.buffer.size() || self.underused_frame_count >= SHRINK_DELAY || uploader.must_replace;
        if must_replace {
            let (limits, usage) = (uploader.device.limits(), self.buffer.usage());
            let is_storage = usage.contains(wgpu::BufferUsages::STORAGE);
            let limit = limits.max_buffer_size.min(if is_storage {
                limits.max_storage_buffer_binding_size
            } else {
                u64::MAX
            });
            require_within("the size of a frame's instance data", size, limit)?;
            let capacity = (size * 3 / 2).next_power_of_two().max(MIN_BUFFER_SIZE).min(limit & !3);
            (self.buffer, self.underused_frame_count) =
                (buffer(uploader.device, self.label, capacity, usage), 0);
            uploader.resource_count += 1;
        }
        Ok(must_replace)
    }

    /// Replaces the contents. Returns whether the buffer was replaced.
    pub fn write<T: Pod>(&mut self, uploader: &mut Uploader, items: &[T]) -> Result<bool, Error> {
        let was_replaced = self.reserve(uploader, size_of_val(items) as u64)?;
        uploader.write(&self.buffer, 0, items);
        Ok(was_replaced)
    }
}

/// A table in a texture, since WebGL2 has no storage buffers and only small uniform buffers.
pub(crate) struct DataTexture {
    pub view: wgpu::TextureView,
    label: &'static str,
    /// A copy of the first rows of the texture.
    uploaded: Vec<u8>,
}

impl DataTexture {
    pub fn new(
        device: &wgpu::Device,
        label: &'static str,
        size: (u32, u32),
        format: wgpu::TextureFormat,
    ) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = device.create_texture(&texture_descriptor(label, size, format, usage));
        Self { view: texture.create_view(&Default::default()), label, uploaded: Vec::new() }
    }

    /// Uploads from the first to the last row that differs from the texture. Returns whether the texture was replaced.
    pub fn write<Row: Pod>(&mut self, uploader: &mut Uploader, rows: &[Row]) -> bool {
        let (width, format) = (self.view.texture().width(), self.view.texture().format());
        let must_replace = rows.len() as u32 > self.view.texture().height() || uploader.must_replace;
        if must_replace {
            let height = (rows.len() as u32)
                .next_power_of_two()
                .min(uploader.device.limits().max_texture_dimension_2d);
            *self = Self::new(uploader.device, self.label, (width, height), format);
            uploader.resource_count += 1;
        }
        let bytes: &[u8] = bytemuck::cast_slice(rows);
        let get_range =
            |first_row: usize, end_row: usize| first_row * size_of::<Row>()..end_row * size_of::<Row>();
        let differs =
            |&row: &usize| self.uploaded.get(get_range(row, row + 1)) != bytes.get(get_range(row, row + 1));
        let Some(first_row) = (0..rows.len()).find(differs) else { return must_replace };
        let end_row = (first_row..rows.len()).rfind(differs).unwrap_or(first_row) + 1;
        let changed = get_range(first_row, end_row);
        self.uploaded.resize(self.uploaded.len().max(changed.end), 0);
        self.uploaded[changed.clone()].copy_from_slice(&bytes[changed.clone()]);
        uploader.byte_count += changed.len() as u64;
        uploader.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: first_row as u32, z: 0 },
                ..self.view.texture().as_image_copy()
            },
            &bytes[changed],
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(size_of::<Row>() as u32),
                ..Default::default()
            },
            wgpu::Extent3d { width, height: (end_row - first_row) as u32, depth_or_array_layers: 1 },
        );
        must_replace
    }
}
