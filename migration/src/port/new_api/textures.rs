//! Textures, written out as the PNG files that `texture.rs` loads.

use std::sync::Arc;

use inpass_legacy::{ColorSpace, Image, ImageFormat, MagFilter, MinFilter, Texture, WrapAxis, WrapMode};

use crate::draw::encode_png;
use crate::port::Work;
use crate::port::rust::Names;

pub(super) struct Textures {
    names: Names,
    written: Vec<(Arc<Image>, String)>,
}

impl Textures {
    pub fn new() -> Self {
        Self { names: Names::new(&[]), written: Vec::new() }
    }

    /// An expression that loads the texture, or why there is none. Rows are written as the GPU gets them, so what
    /// jME3 flips is flipped in the file.
    pub fn expression(&mut self, work: &mut Work, name: &str, texture: &Texture) -> Result<String, String> {
        let image = texture.get_image();
        let [width, height, layers] = image.size();
        if image.format() != ImageFormat::Rgba8 {
            return Err(format!("the texture of {name} has floating-point texels, which a PNG can't hold"));
        }
        let file = match self.written.iter().find(|(own, _)| Arc::ptr_eq(own, image)) {
            Some((_, file)) => file.clone(),
            None => {
                let file = format!("textures/{}.png", self.names.snake(name));
                let stacked = image::RgbaImage::from_raw(width, height * layers, image.texels().into());
                work.files
                    .add(&file, encode_png(&stacked.ok_or("a texture's size does not match its texels")?));
                self.written.push((image.clone(), file.clone()));
                file
            }
        };
        let wrap = [WrapAxis::S, WrapAxis::T].map(|axis| match texture.get_wrap(axis) {
            WrapMode::Repeat => "AddressMode::Repeat",
            WrapMode::MirroredRepeat => "AddressMode::MirrorRepeat",
            WrapMode::EdgeClamp => "AddressMode::ClampToEdge",
        });
        let fields = [
            format!(
                "dimension: TextureViewDimension::{:?}",
                wgpu::TextureViewDimension::from(texture.get_type())
            ),
            format!("layers: {layers}"),
            format!("is_srgb: {}", work.set_up.is_srgb() && texture.get_color_space() == ColorSpace::Srgb),
            format!(
                "has_mipmaps: {}",
                !matches!(
                    texture.get_min_filter(),
                    MinFilter::NearestNoMipMaps | MinFilter::BilinearNoMipMaps
                )
            ),
            format!("is_smooth: {}", texture.get_mag_filter() == MagFilter::Bilinear),
            format!("wrap: [{}]", wrap.join(", ")),
        ];
        let fields: String = fields.iter().map(|field| format!("            {field},\n")).collect();
        Ok(format!(
            "PngTexture {{\n            png: include_bytes!(\"../../{file}\"),\n{fields}        }}\n        .upload(screen)?"
        ))
    }
}
