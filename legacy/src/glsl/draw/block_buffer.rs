//! The uniforms of the draws that don't go through `forward`.

use inpass::util;

const LABEL: &str = "GLSL material";

/// One frame's uniform blocks, in one buffer. It is group 0.
pub(super) struct BlockBuffer {
    pub layout: wgpu::BindGroupLayout,
    bytes: Vec<u8>,
    alignment: usize,
    largest: usize,
    /// With the size of the block that the group binds.
    uploaded: Option<(wgpu::Buffer, wgpu::BindGroup, usize)>,
}

impl BlockBuffer {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            layout: util::group_layout(device, LABEL, &util::layout_entries(0, &[util::uniform_type(true)])),
            bytes: Vec::new(),
            alignment: device.limits().min_uniform_buffer_offset_alignment as usize,
            largest: 16,
            uploaded: None,
        }
    }

    /// Returns the block's offset.
    pub fn push(&mut self, block: &[u8]) -> u32 {
        let offset = self.bytes.len();
        self.bytes.extend(block);
        self.bytes.resize(self.bytes.len().next_multiple_of(self.alignment), 0);
        self.largest = self.largest.max(block.len());
        offset as u32
    }

    /// Sends the blocks that were pushed, and starts again.
    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), inpass::Error> {
        let (bytes, largest) = (std::mem::take(&mut self.bytes), self.largest);
        // Each draw binds the largest block's length from its own offset.
        let needed = (bytes.len() + largest) as u64;
        let kept =
            self.uploaded.take().filter(|(buffer, _, bound)| buffer.size() >= needed && *bound == largest);
        let create = || {
            let buffer = util::buffer(device, LABEL, needed.next_power_of_two(), wgpu::BufferUsages::UNIFORM);
            let block = wgpu::BufferBinding {
                buffer: &buffer,
                offset: 0,
                size: wgpu::BufferSize::new(largest as u64),
            };
            let group = util::bind_group(device, LABEL, &self.layout, [wgpu::BindingResource::Buffer(block)]);
            (buffer, group, largest)
        };
        let uploaded =
            kept.map_or_else(|| util::checked(device, "a GLSL material's uniforms", create), Ok)?;
        queue.write_buffer(&self.uploaded.insert(uploaded).0, 0, &bytes);
        Ok(())
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass, offset: u32) {
        pass.set_bind_group(0, self.uploaded.as_ref().map(|(_, group, _)| group), &[offset]);
    }
}
