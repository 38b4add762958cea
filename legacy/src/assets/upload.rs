//! Textures on the GPU.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use wgpu::util::DeviceExt;

use super::{
    AssetError, ColorSpace, Image, ImageFormat, MagFilter, MinFilter, Texture, TextureType, WrapMode,
    mipmaps::mipmaps, texture::Sampling,
};

/// A [`Texture`] as a bind group takes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GpuTexture {
    /// A filterable float view, of the texture's shape.
    pub view: wgpu::TextureView,
    /// A filtering sampler.
    pub sampler: wgpu::Sampler,
}

/// Uploads each image once to one device, and lets it go after its last [`Texture`] has been dropped.
#[derive(Default)]
pub struct TextureCache {
    views: HashMap<ViewKey, (Weak<Image>, wgpu::TextureView)>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ViewKey {
    /// The `Weak` beside it keeps the address from being used again.
    image_address: usize,
    decodes_srgb: bool,
    has_mipmaps: bool,
}

impl TextureCache {
    /// The texture on the GPU. sRGB texels are decoded only under `gamma_correction`, as in jME3.
    ///
    /// Fails if the image is larger than the device allows.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        texture: &Texture,
        gamma_correction: bool,
    ) -> Result<GpuTexture, AssetError> {
        let Texture { image, color_space, sampling } = texture;
        let key = ViewKey {
            image_address: Arc::as_ptr(image).addr(),
            decodes_srgb: gamma_correction && *color_space == ColorSpace::Srgb,
            has_mipmaps: !matches!(
                sampling.min_filter,
                MinFilter::NearestNoMipMaps | MinFilter::BilinearNoMipMaps
            ),
        };
        if !self.views.contains_key(&key) {
            self.trim();
            self.views.insert(key, (Arc::downgrade(image), upload(device, queue, image, key)?));
        }
        let sampler = self.samplers.entry(*sampling).or_insert_with(|| create_sampler(device, *sampling));
        Ok(GpuTexture { view: self.views[&key].1.clone(), sampler: sampler.clone() })
    }

    /// Frees the copies of images that no longer exist. Each upload does this too.
    pub fn trim(&mut self) {
        self.views.retain(|_, (image, _)| image.strong_count() > 0);
    }
}

impl From<TextureType> for wgpu::TextureViewDimension {
    fn from(texture_type: TextureType) -> Self {
        match texture_type {
            TextureType::TwoDimensional => Self::D2,
            TextureType::TwoDimensionalArray => Self::D2Array,
            TextureType::ThreeDimensional => Self::D3,
            TextureType::CubeMap => Self::Cube,
        }
    }
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: &Image,
    key: ViewKey,
) -> Result<wgpu::TextureView, AssetError> {
    let [width, height, depth_or_array_layers] = image.size;
    let limits = device.limits();
    let (max_side, max_depth) = match image.texture_type {
        TextureType::ThreeDimensional => (limits.max_texture_dimension_3d, limits.max_texture_dimension_3d),
        _ => (limits.max_texture_dimension_2d, limits.max_texture_array_layers),
    };
    if width.max(height) > max_side || depth_or_array_layers > max_depth {
        let reason =
            format!("this device allows {max_side}×{max_side}×{max_depth}; shrink it or raise the limits");
        return Err(AssetError::image(format!("of {width}×{height}×{depth_or_array_layers}"), reason));
    }

    let view_dimension = wgpu::TextureViewDimension::from(image.texture_type);
    let levels = match (key.has_mipmaps, image.format) {
        (false, _) => image.levels[..1].to_vec(),
        (true, ImageFormat::Rgba8) if image.levels.len() == 1 => mipmaps(image, key.decodes_srgb),
        (true, _) => image.levels.clone(),
    };
    let descriptor = wgpu::TextureDescriptor {
        label: Some("inpass material texture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: view_dimension.compatible_texture_dimension(),
        format: match image.format {
            ImageFormat::Rgba8 if key.decodes_srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
            ImageFormat::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
            ImageFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: Some(view_dimension),
    };
    let order = wgpu::util::TextureDataOrder::MipMajor;
    let texture = device.create_texture_with_data(queue, &descriptor, order, &levels.concat());
    Ok(texture
        .create_view(&wgpu::TextureViewDescriptor { dimension: Some(view_dimension), ..Default::default() }))
}

fn create_sampler(device: &wgpu::Device, sampling: Sampling) -> wgpu::Sampler {
    use wgpu::{AddressMode, FilterMode, MipmapFilterMode};

    let [address_mode_u, address_mode_v, address_mode_w] = sampling.wrap.map(|mode| match mode {
        WrapMode::Repeat => AddressMode::Repeat,
        WrapMode::MirroredRepeat => AddressMode::MirrorRepeat,
        WrapMode::EdgeClamp => AddressMode::ClampToEdge,
    });
    let (min_filter, mipmap_filter) = match sampling.min_filter {
        MinFilter::NearestNoMipMaps | MinFilter::NearestNearestMipMap => {
            (FilterMode::Nearest, MipmapFilterMode::Nearest)
        }
        MinFilter::BilinearNoMipMaps | MinFilter::BilinearNearestMipMap => {
            (FilterMode::Linear, MipmapFilterMode::Nearest)
        }
        MinFilter::NearestLinearMipMap => (FilterMode::Nearest, MipmapFilterMode::Linear),
        MinFilter::Trilinear => (FilterMode::Linear, MipmapFilterMode::Linear),
    };
    let is_smooth = (sampling.min_filter, sampling.mag_filter) == (MinFilter::Trilinear, MagFilter::Bilinear);
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("inpass material sampler"),
        address_mode_u,
        address_mode_v,
        address_mode_w,
        mag_filter: if sampling.mag_filter == MagFilter::Nearest {
            FilterMode::Nearest
        } else {
            FilterMode::Linear
        },
        min_filter,
        mipmap_filter,
        anisotropy_clamp: if is_smooth { sampling.anisotropy } else { 1 },
        ..Default::default()
    })
}
