//! A device with no window, and pictures from it.

use inpass::util;
use wgpu::TextureUsages;

pub type Failure = Box<dyn std::error::Error>;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device within WebGL2's limits, on the backend that `WGPU_BACKEND` names.
    pub fn new() -> Result<Self, Failure> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).map_err(|error| {
            format!("{error}: install Mesa's software drivers (Debian: mesa-vulkan-drivers libegl1 libgl1-mesa-dri)")
        })?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { device, queue })
    }

    pub fn target(&self, size: (u32, u32), format: wgpu::TextureFormat) -> wgpu::TextureView {
        let to_read =
            if format.has_depth_aspect() { TextureUsages::TEXTURE_BINDING } else { TextureUsages::COPY_SRC };
        let descriptor =
            util::texture_descriptor("target", size, format, TextureUsages::RENDER_ATTACHMENT | to_read);
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// Submits `encoder`, and reads back a target that has four bytes a pixel.
    pub fn finish(
        &self,
        encoder: wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<image::RgbaImage, Failure> {
        let texture = target.texture();
        let pixels = util::read_pixels(&self.device, &self.queue, encoder, texture)?;
        Ok(image::RgbaImage::from_vec(texture.width(), texture.height(), pixels).ok_or("a short picture")?)
    }
}
