//! The texture that a path draws into, and reading it back.

use glam::UVec2;
use image::RgbaImage;
use inpass::util;

use super::{DrawError, Gpu};

/// A colour texture with one sample a pixel. Depth and multisampled textures are each path's own.
#[derive(Clone, Debug)]
pub struct Target {
    /// The view to draw or resolve into.
    pub view: wgpu::TextureView,
    /// The view's format, which is sRGB if the picture is to be.
    pub format: wgpu::TextureFormat,
    /// Width and height in pixels.
    pub size: UVec2,
}

impl Target {
    /// A target with no window, which can be read back.
    pub fn offscreen(gpu: &Gpu, size: UVec2, srgb: bool) -> Result<Self, DrawError> {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        if size.min_element() == 0 || size.max_element() > largest {
            return Err(DrawError::PictureSize { size, largest });
        }
        let format = if srgb { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture =
            gpu.device.create_texture(&util::texture_descriptor("inpass target", size.into(), format, usage));
        Ok(Self { view: texture.create_view(&Default::default()), format, size })
    }

    /// Begins a pass for the slice overlay: in a corner of what is there, or else over the whole cleared target.
    pub(super) fn begin_overlay<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        as_inset: bool,
    ) -> wgpu::RenderPass<'a> {
        let load = if as_inset { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::BLACK) };
        let mut pass = util::begin_pass(encoder, "inpass overlay", Some((&self.view, load)), None);
        let size = self.size.as_vec2() * if as_inset { 0.5 } else { 1.0 };
        pass.set_viewport(0.0, 0.0, size.x, size.y, 0.0, 1.0);
        pass
    }

    /// Reads an [offscreen](Self::offscreen) target, as an opaque picture.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbaImage, DrawError> {
        let encoder = gpu.device.create_command_encoder(&Default::default());
        let bytes = util::read_pixels(&gpu.device, &gpu.queue, encoder, self.view.texture())?;
        gpu.wait()?;
        let mut picture = RgbaImage::new(self.size.x, self.size.y);
        picture.copy_from_slice(&bytes);
        picture.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        Ok(picture)
    }
}

/// A picture as the bytes of a PNG file.
pub(crate) fn encode_png(picture: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).expect("a picture with pixels encodes into memory");
    bytes.into_inner()
}
