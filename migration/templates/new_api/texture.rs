//! Textures, from the files under `textures/`.
#![allow(dead_code)]

use image::buffer::ConvertBuffer;
use image::imageops::{FilterType, crop_imm, resize};
use image::{Pixel, Rgba32FImage, RgbaImage};
use inpass::forward::Texture;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{AddressMode, FilterMode, TextureFormat, TextureViewDimension};

use super::screen::{Result, Screen};

pub struct PngTexture {
    /// Its first row is at v = 0, and its layers or faces lie one below the other.
    pub png: &'static [u8],
    pub dimension: TextureViewDimension,
    pub layers: u32,
    pub is_srgb: bool,
    pub has_mipmaps: bool,
    pub is_smooth: bool,
    pub wrap: [AddressMode; 2],
}

impl PngTexture {
    pub fn upload(&self, screen: &Screen) -> Result<Texture> {
        let stacked = image::load_from_memory(self.png)?.into_rgba8();
        let (width, height) = (stacked.width(), stacked.height() / self.layers);
        let has_mipmaps = self.has_mipmaps && self.dimension != TextureViewDimension::D3;
        let mip_level_count = if has_mipmaps { width.max(height).ilog2() + 1 } else { 1 };
        let mut texels = Vec::new();
        // Averaged as they are stored, sRGB colours would darken with distance.
        let gamma = if self.is_srgb { 2.2 } else { 1.0 };
        for layer in 0..self.layers {
            let whole = crop_imm(&stacked, 0, layer * height, width, height).to_image();
            texels.extend_from_slice(&whole);
            let mut light = raised(whole.convert(), gamma);
            for _ in 1..mip_level_count {
                light = resize(&light, (light.width() / 2).max(1), (light.height() / 2).max(1), FilterType::Triangle);
                let level: RgbaImage = raised(light.clone(), 1.0 / gamma).convert();
                texels.extend_from_slice(&level);
            }
        }

        let format = if self.is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let descriptor = wgpu::TextureDescriptor {
            size: wgpu::Extent3d { width, height, depth_or_array_layers: self.layers },
            mip_level_count,
            dimension: self.dimension.compatible_texture_dimension(),
            texture_binding_view_dimension: Some(self.dimension),
            ..inpass::util::texture_descriptor("material", (width, height), format, wgpu::TextureUsages::TEXTURE_BINDING)
        };
        let texture = inpass::util::checked(&screen.device, "a material's texture", || {
            screen.device.create_texture_with_data(&screen.queue, &descriptor, TextureDataOrder::LayerMajor, &texels)
        })?;
        let sampler = screen.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: self.wrap[0],
            address_mode_v: self.wrap[1],
            mag_filter: if self.is_smooth { FilterMode::Linear } else { FilterMode::Nearest },
            min_filter: FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(self.dimension), ..Default::default() });
        Ok(Texture { view, sampler, uv_set: 0 })
    }
}

fn raised(mut image: Rgba32FImage, power: f32) -> Rgba32FImage {
    image.pixels_mut().for_each(|texel| texel.apply_without_alpha(|channel| channel.powf(power)));
    image
}
