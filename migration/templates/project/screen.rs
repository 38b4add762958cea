//! A device, and a texture that stands in for a window. Replace it with your own surface.

use inpass::util;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub view: wgpu::TextureView,
}

impl Screen {
    /// `srgb` is jME3's gamma correction.
    pub fn new(size: (u32, u32), srgb: bool) -> Result<Self> {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        options.flags = wgpu::InstanceFlags::empty().with_env();
        let adapter = pollster::block_on(wgpu::Instance::new(options).request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let format = if srgb { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = device.create_texture(&util::texture_descriptor("screen", size, format, usage));
        Ok(Self { view: texture.create_view(&Default::default()), device, queue })
    }

    /// Submits a frame, and reads it back.
    pub fn capture(&self, frame: wgpu::CommandEncoder) -> Result<image::RgbImage> {
        let texture = self.view.texture();
        let bytes = util::read_pixels(&self.device, &self.queue, frame, texture)?;
        let pixel = |x, y| {
            image::Rgb([0, 1, 2].map(|channel| bytes[(4 * (y * texture.width() + x) + channel) as usize]))
        };
        Ok(image::RgbImage::from_fn(texture.width(), texture.height(), pixel))
    }
}

/// Saves a picture under the name on the command line, or as `picture.png`.
pub fn save(picture: Result<image::RgbImage>) -> std::process::ExitCode {
    let name = std::env::args_os().nth(1).unwrap_or("picture.png".into());
    match picture.and_then(|picture| Ok(picture.save(name)?)) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            std::process::ExitCode::FAILURE
        }
    }
}
