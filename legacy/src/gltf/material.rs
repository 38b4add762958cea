//! Materials, and the images and samplers of their textures.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec3};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::{self, Index};
use inpass::forward::{AlphaMode, PbrMaterial};

use super::document::{Document, known};
use super::{GltfError, invalid};
use crate::{ColorSpace, Image, ImageFormat, MagFilter, MinFilter, Texture, TextureType, WrapAxis, WrapMode};

/// The sets of texture coordinates that a material can read.
const UV_SETS: usize = 2;

/// glTF's metallic-roughness material, with its textures still on the CPU. The default is white and matte.
#[derive(Clone, Debug, Default)]
pub struct Pbr {
    /// Everything but the textures.
    pub factors: PbrMaterial,
    /// sRGB colour and linear alpha.
    pub base_color_texture: Option<MappedTexture>,
    /// Roughness in green and metal in blue.
    pub metallic_roughness_texture: Option<MappedTexture>,
    /// Tangent-space normals.
    pub normal_texture: Option<MappedTexture>,
    /// Ambient occlusion in red.
    pub occlusion_texture: Option<MappedTexture>,
    /// sRGB emission.
    pub emissive_texture: Option<MappedTexture>,
}

impl From<PbrMaterial> for Pbr {
    fn from(factors: PbrMaterial) -> Self {
        Self { factors, ..Self::default() }
    }
}

/// A texture, and where it lies on a mesh.
#[derive(Clone, Debug)]
pub struct MappedTexture {
    /// The image, with its colour space and sampling.
    pub texture: Texture,
    /// The mesh's set of texture coordinates. The base colour's is always 0.
    pub uv_set: u8,
}

/// How one of a mesh's sets of coordinates is made from the file's. Texture transforms are baked in so.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct UvSource {
    pub set: u32,
    pub transform: Affine2,
}

/// Reads each material and image once, when a primitive first needs it.
#[derive(Default)]
pub(super) struct Materials {
    pub list: Vec<Pbr>,
    /// For each of `list`.
    pub uv_sources: Vec<Vec<UvSource>>,
    /// Textures that would have needed a further set of coordinates.
    pub dropped_textures: usize,
    material_slots: HashMap<Option<usize>, usize>,
    images: HashMap<usize, Arc<Image>>,
}

struct TextureUse {
    index: Index<json::Texture>,
    set: u32,
    transform: Option<TextureTransform>,
}

impl TextureUse {
    fn of(info: &json::texture::Info) -> Self {
        let transform = info.extensions.as_ref().and_then(|e| e.texture_transform.clone());
        Self { index: info.index, set: info.tex_coord, transform }
    }

    /// For the two kinds of texture whose JSON types have no field for the transform.
    fn untyped(
        index: Index<json::Texture>,
        set: u32,
        others: Option<&serde_json::Map<String, json::Value>>,
    ) -> Self {
        let transform = others.and_then(|others| others.get("KHR_texture_transform"));
        Self { index, set, transform: transform.and_then(|value| serde_json::from_value(value.clone()).ok()) }
    }

    fn uv_source(&self) -> UvSource {
        let Some(t) = &self.transform else {
            return UvSource { set: self.set, transform: Affine2::IDENTITY };
        };
        // v points down, so the extension's anticlockwise turn is negative here.
        let transform =
            Affine2::from_scale_angle_translation(t.scale.0.into(), -t.rotation.0, t.offset.0.into());
        UvSource { set: t.tex_coord.unwrap_or(self.set), transform }
    }
}

impl Materials {
    /// The place in `list` of a primitive's material.
    pub fn slot(
        &mut self,
        document: &Document,
        index: Option<Index<json::Material>>,
        place: &str,
    ) -> Result<usize, GltfError> {
        let key = index.map(|index| index.value());
        if let Some(&slot) = self.material_slots.get(&key) {
            return Ok(slot);
        }
        let mut uv_sources = Vec::new();
        let material = match index {
            Some(index) => self.read(
                document,
                document.get(index, place)?,
                &mut uv_sources,
                &format!("materials[{index}]"),
            )?,
            // The format's default is a rough metal, which shows nearly nothing without an environment.
            None => PbrMaterial { base_color: Vec3::splat(0.8).extend(1.0), ..PbrMaterial::default() }.into(),
        };
        self.material_slots.insert(key, self.list.len());
        self.list.push(material);
        self.uv_sources.push(uv_sources);
        Ok(self.list.len() - 1)
    }

    fn read(
        &mut self,
        document: &Document,
        material: &json::Material,
        uv_sources: &mut Vec<UvSource>,
        place: &str,
    ) -> Result<Pbr, GltfError> {
        let mut texture = |color_space, used: Option<TextureUse>| match used {
            Some(used) => self.texture(document, &used, color_space, uv_sources, place),
            None => Ok(None),
        };
        let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
        let (normal, occlusion) = (material.normal_texture.as_ref(), material.occlusion_texture.as_ref());
        let glow =
            extensions.and_then(|e| e.emissive_strength.as_ref()).map_or(1.0, |e| e.emissive_strength.0);
        let factors = PbrMaterial {
            base_color: pbr.base_color_factor.0.into(),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            emissive: Vec3::from(material.emissive_factor.0) * glow,
            normal_scale: normal.map_or(1.0, |normal| normal.scale),
            occlusion_strength: occlusion.map_or(1.0, |occlusion| occlusion.strength.0),
            alpha_mode: match known(material.alpha_mode, place, "alphaMode")? {
                json::material::AlphaMode::Opaque => AlphaMode::Opaque,
                json::material::AlphaMode::Mask => {
                    AlphaMode::Mask(material.alpha_cutoff.map_or(0.5, |c| c.0))
                }
                json::material::AlphaMode::Blend => AlphaMode::Blend,
            },
            double_sided: material.double_sided,
            unlit: extensions.is_some_and(|e| e.unlit.is_some()),
            ..PbrMaterial::default()
        };
        Ok(Pbr {
            factors,
            base_color_texture: texture(
                ColorSpace::Srgb,
                pbr.base_color_texture.as_ref().map(TextureUse::of),
            )?,
            metallic_roughness_texture: texture(
                ColorSpace::Linear,
                pbr.metallic_roughness_texture.as_ref().map(TextureUse::of),
            )?,
            normal_texture: texture(
                ColorSpace::Linear,
                normal.map(|t| {
                    TextureUse::untyped(t.index, t.tex_coord, t.extensions.as_ref().map(|e| &e.others))
                }),
            )?,
            occlusion_texture: texture(
                ColorSpace::Linear,
                occlusion.map(|t| {
                    TextureUse::untyped(t.index, t.tex_coord, t.extensions.as_ref().map(|e| &e.others))
                }),
            )?,
            emissive_texture: texture(
                ColorSpace::Srgb,
                material.emissive_texture.as_ref().map(TextureUse::of),
            )?,
        })
    }

    /// `None` for a texture whose only image is in an extension, or that has no set of coordinates left.
    fn texture(
        &mut self,
        document: &Document,
        used: &TextureUse,
        color_space: ColorSpace,
        uv_sources: &mut Vec<UvSource>,
        place: &str,
    ) -> Result<Option<MappedTexture>, GltfError> {
        let texture = document.get(used.index, place)?;
        let place = &format!("textures[{}]", used.index);
        if texture.source.value() == u32::MAX as usize {
            return Ok(None);
        }
        let source = used.uv_source();
        let uv_set = uv_sources.iter().position(|known| *known == source).unwrap_or(uv_sources.len());
        if uv_set >= UV_SETS {
            self.dropped_textures += 1;
            return Ok(None);
        }
        if uv_set == uv_sources.len() {
            uv_sources.push(source);
        }
        let settings = texture.sampler.map(|index| document.get(index, place)).transpose()?;
        let mut texture = Texture::new(self.image(document, texture.source, place)?);
        texture.set_color_space(color_space);
        set_sampling(&mut texture, &settings.cloned().unwrap_or_default(), place)?;
        Ok(Some(MappedTexture { texture, uv_set: uv_set as u8 }))
    }

    fn image(
        &mut self,
        document: &Document,
        index: Index<json::Image>,
        place: &str,
    ) -> Result<Arc<Image>, GltfError> {
        if let Some(image) = self.images.get(&index.value()) {
            return Ok(image.clone());
        }
        let image = document.get(index, place)?;
        let place = &format!("images[{index}]");
        let decoded = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => image::load_from_memory(document.view(view, place)?.0),
            (Some(uri), None) => image::load_from_memory(&document.fetch(uri, place)?),
            (None, None) => return Err(invalid(place, "has no `uri` and no `bufferView`")),
        };
        let decoded =
            decoded.map_err(|error| invalid(place, format!("not a whole PNG or JPEG ({error})")))?;
        let size = [decoded.width(), decoded.height(), 1];
        document.reserve(4 * u64::from(size[0]) * u64::from(size[1]), place)?;
        let texels = decoded.into_rgba8().into_raw();
        let image =
            Image::new(TextureType::TwoDimensional, size, ImageFormat::Rgba8, ColorSpace::Srgb, texels);
        let image = Arc::new(image.map_err(|error| invalid(place, error))?);
        self.images.insert(index.value(), image.clone());
        Ok(image)
    }
}

fn set_sampling(
    texture: &mut Texture,
    sampler: &json::texture::Sampler,
    place: &str,
) -> Result<(), GltfError> {
    use json::texture::{MagFilter as Mag, MinFilter as Min, WrappingMode};
    for (axis, mode, key) in [(WrapAxis::S, sampler.wrap_s, "wrapS"), (WrapAxis::T, sampler.wrap_t, "wrapT")]
    {
        let mode = match known(mode, place, key)? {
            WrappingMode::ClampToEdge => WrapMode::EdgeClamp,
            WrappingMode::MirroredRepeat => WrapMode::MirroredRepeat,
            WrappingMode::Repeat => WrapMode::Repeat,
        };
        texture.set_wrap_axis(axis, mode);
    }
    if sampler.mag_filter.map(|filter| known(filter, place, "magFilter")).transpose()? == Some(Mag::Nearest) {
        texture.set_mag_filter(MagFilter::Nearest);
    }
    texture.set_min_filter(
        match sampler.min_filter.map(|filter| known(filter, place, "minFilter")).transpose()? {
            Some(Min::Nearest) => MinFilter::NearestNoMipMaps,
            Some(Min::Linear) => MinFilter::BilinearNoMipMaps,
            Some(Min::NearestMipmapNearest) => MinFilter::NearestNearestMipMap,
            Some(Min::LinearMipmapNearest) => MinFilter::BilinearNearestMipMap,
            Some(Min::NearestMipmapLinear) => MinFilter::NearestLinearMipMap,
            Some(Min::LinearMipmapLinear) | None => MinFilter::Trilinear,
        },
    );
    Ok(())
}
