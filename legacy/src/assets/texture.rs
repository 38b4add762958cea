use std::sync::Arc;

use super::{ColorSpace, Image, TextureType};

/// Which image to load, and how.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextureKey {
    /// The asset's name.
    pub name: String,
    /// Puts the image's bottom row at texture coordinate 0. DDS images are never flipped.
    #[doc(alias = "setFlipY")]
    pub flip_y: bool,
    /// Gives the texture a filter that uses mipmaps.
    #[doc(alias = "setGenerateMips")]
    pub generate_mips: bool,
    /// The shape to give an image whose file doesn't say.
    #[doc(alias = "setTextureTypeHint")]
    pub texture_type_hint: TextureType,
}

impl TextureKey {
    /// A key for a flat image without mipmaps.
    pub fn new(name: &str, flip_y: bool) -> Self {
        Self {
            name: name.to_owned(),
            flip_y,
            generate_mips: false,
            texture_type_hint: TextureType::default(),
        }
    }
}

impl From<&str> for TextureKey {
    fn from(name: &str) -> Self {
        Self { generate_mips: true, ..Self::new(name, true) }
    }
}

/// What lies outside texture coordinates 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
pub enum WrapMode {
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    MirroredRepeat,
    /// The texels at the edge. jME3 draws `Clamp` the same way.
    #[strum(serialize = "EdgeClamp", serialize = "Clamp")]
    EdgeClamp,
}

/// A texture coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
pub enum WrapAxis {
    /// The first.
    S,
    /// The second.
    T,
    /// The third.
    R,
}

/// The filter for a texture that is drawn smaller than it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
pub enum MinFilter {
    /// One texel of the full image.
    NearestNoMipMaps,
    /// Four texels of the full image.
    BilinearNoMipMaps,
    /// One texel of the nearest level.
    NearestNearestMipMap,
    /// Four texels of the nearest level.
    BilinearNearestMipMap,
    /// One texel of each of two levels.
    NearestLinearMipMap,
    /// Four texels of each of two levels.
    Trilinear,
}

/// The filter for a texture that is drawn larger than it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
pub enum MagFilter {
    /// One texel.
    Nearest,
    /// Four texels.
    Bilinear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sampling {
    pub wrap: [WrapMode; 3],
    pub min_filter: MinFilter,
    pub mag_filter: MagFilter,
    pub anisotropy: u16,
}

/// A shared image and the way to sample it.
///
/// Unlike Java's it is a value: set its options first, then give it to a material.
#[doc(alias = "Texture2D", alias = "Texture3D", alias = "TextureArray", alias = "TextureCubeMap")]
#[derive(Clone, Debug)]
pub struct Texture {
    pub(super) image: Arc<Image>,
    pub(super) color_space: ColorSpace,
    pub(super) sampling: Sampling,
}

impl Texture {
    /// A texture with bilinear filters and clamped edges.
    pub fn new(image: impl Into<Arc<Image>>) -> Self {
        let image = image.into();
        let sampling = Sampling {
            wrap: [WrapMode::EdgeClamp; 3],
            min_filter: MinFilter::BilinearNoMipMaps,
            mag_filter: MagFilter::Bilinear,
            anisotropy: 1,
        };
        Self { color_space: image.color_space, image, sampling }
    }

    /// The texels.
    #[doc(alias = "getImage")]
    pub fn get_image(&self) -> &Arc<Image> {
        &self.image
    }

    /// The shape.
    #[doc(alias = "getType")]
    pub fn get_type(&self) -> TextureType {
        self.image.texture_type
    }

    /// What the texels mean.
    #[doc(alias = "getColorSpace")]
    pub fn get_color_space(&self) -> ColorSpace {
        self.color_space
    }

    /// Overrides the image's colour space. A parameter marked `-LINEAR` does this for you.
    #[doc(alias = "setColorSpace")]
    pub fn set_color_space(&mut self, color_space: ColorSpace) {
        self.color_space = color_space;
    }

    /// The wrap mode of one axis.
    #[doc(alias = "getWrap")]
    pub fn get_wrap(&self, axis: WrapAxis) -> WrapMode {
        self.sampling.wrap[axis as usize]
    }

    /// Sets the wrap mode of every axis.
    #[doc(alias = "setWrap")]
    pub fn set_wrap(&mut self, mode: WrapMode) {
        self.sampling.wrap = [mode; 3];
    }

    /// Sets the wrap mode of one axis.
    pub fn set_wrap_axis(&mut self, axis: WrapAxis, mode: WrapMode) {
        self.sampling.wrap[axis as usize] = mode;
    }

    /// The minification filter.
    #[doc(alias = "getMinFilter")]
    pub fn get_min_filter(&self) -> MinFilter {
        self.sampling.min_filter
    }

    /// Sets the minification filter. Mipmaps are made if it needs them and the image is 8-bit and has none.
    #[doc(alias = "setMinFilter")]
    pub fn set_min_filter(&mut self, filter: MinFilter) {
        self.sampling.min_filter = filter;
    }

    /// The magnification filter.
    #[doc(alias = "getMagFilter")]
    pub fn get_mag_filter(&self) -> MagFilter {
        self.sampling.mag_filter
    }

    /// Sets the magnification filter.
    #[doc(alias = "setMagFilter")]
    pub fn set_mag_filter(&mut self, filter: MagFilter) {
        self.sampling.mag_filter = filter;
    }

    /// Sets the most anisotropic samples, clamped to 1 to 16. It applies only to trilinear and bilinear filters.
    #[doc(alias = "setAnisotropicFilter")]
    pub fn set_anisotropic_filter(&mut self, level: u16) {
        self.sampling.anisotropy = level.clamp(1, 16);
    }
}

/// Textures are equal when they share one image and sample it alike.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image)
            && (self.color_space, self.sampling) == (other.color_space, other.sampling)
    }
}
