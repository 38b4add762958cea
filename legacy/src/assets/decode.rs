//! From the bytes of an image file to an [`Image`].

use std::error::Error;

use image_dds::{Surface, ddsfile};

use super::{
    AssetError, AssetName, ColorSpace, Image, ImageFormat, TextureKey, TextureType, image::MAX_SIDE,
};

/// The most texels in a DDS file's first level, over all layers.
const MAX_DDS_TEXELS: u64 = 1 << 28;

pub(super) fn decode(key: &TextureKey, bytes: &[u8]) -> Result<Image, AssetError> {
    let name = AssetName::new(&key.name)?;
    let image =
        if name.has_extension("dds") { decode_dds(key, bytes) } else { decode_flat(&name, key, bytes) };
    image.and_then(|image| Ok(image.validated()?)).map_err(|reason| AssetError::image(name, reason))
}

fn decode_flat(name: &AssetName, key: &TextureKey, bytes: &[u8]) -> Result<Image, Box<dyn Error>> {
    // TGA has no signature to go by.
    let format =
        if name.has_extension("tga") { image::ImageFormat::Tga } else { image::guess_format(bytes)? };
    let mut decoded = image::load_from_memory_with_format(bytes, format)?;
    if key.flip_y {
        decoded.apply_orientation(image::metadata::Orientation::FlipVertical);
    }
    let size = [decoded.width(), decoded.height(), 1];
    let mut image = Image {
        texture_type: key.texture_type_hint,
        format: ImageFormat::Rgba8,
        color_space: ColorSpace::Srgb,
        size,
        levels: vec![decoded.into_rgba8().into_raw()],
    };
    if image.texture_type == TextureType::CubeMap {
        image.size[2] = 6;
        image.levels[0] = image.levels[0].repeat(6);
    }
    Ok(image)
}

/// jME3 never flips a DDS image, whatever the key says.
fn decode_dds(key: &TextureKey, bytes: &[u8]) -> Result<Image, Box<dyn Error>> {
    use image_dds::ImageFormat::*;

    let file = ddsfile::Dds::read(bytes)?;
    let layers = file.get_num_array_layers();
    let sides = [file.get_width(), file.get_height(), file.get_depth().max(1), layers.max(1)];
    if sides.iter().any(|&side| side > MAX_SIDE)
        || sides.iter().map(|&side| u64::from(side)).product::<u64>() > MAX_DDS_TEXELS
    {
        return Err(format!("it is larger than {MAX_SIDE} a side or {MAX_DDS_TEXELS} texels").into());
    }
    let mut surface = Surface::from_dds(&file)?;
    surface.depth = surface.depth.max(1);
    let longest = surface.width.max(surface.height).max(surface.depth).max(1);
    if surface.mipmaps > longest.ilog2() + 1 {
        return Err("it has more mipmap levels than its size allows".into());
    }
    surface.mipmaps = surface.mipmaps.max(1);

    let is_float = matches!(
        surface.image_format,
        R16Float
            | Rg16Float
            | Rgba16Float
            | R32Float
            | Rg32Float
            | Rgb32Float
            | Rgba32Float
            | BC6hRgbUfloat
            | BC6hRgbSfloat
    );
    let is_data = is_float || matches!(surface.image_format, BC4RUnorm | BC4RSnorm | BC5RgUnorm | BC5RgSnorm);
    let level = |index: u32| -> Result<Vec<u8>, image_dds::error::SurfaceError> {
        let (layers, levels) = (0..surface.layers, index..index + 1);
        Ok(if is_float {
            let floats = surface.decode_layers_mipmaps_rgbaf32(layers, levels)?.data;
            floats.into_iter().flat_map(|float| half::f16::from_f32(float).to_le_bytes()).collect()
        } else {
            surface.decode_layers_mipmaps_rgba8(layers, levels)?.data
        })
    };
    let texture_type = if file.header.caps2.contains(ddsfile::Caps2::CUBEMAP) {
        TextureType::CubeMap
    } else if surface.depth > 1 {
        TextureType::ThreeDimensional
    } else if surface.layers > 1 && key.texture_type_hint == TextureType::TwoDimensional {
        TextureType::TwoDimensionalArray
    } else {
        key.texture_type_hint
    };
    Ok(Image {
        texture_type,
        format: if is_float { ImageFormat::Rgba16Float } else { ImageFormat::Rgba8 },
        color_space: if is_data { ColorSpace::Linear } else { ColorSpace::Srgb },
        size: [surface.width, surface.height, surface.depth * surface.layers],
        levels: (0..surface.mipmaps).map(level).collect::<Result<_, _>>()?,
    })
}
