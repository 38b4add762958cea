use std::fmt;

use super::AssetError;

/// The longest side of an image, in texels.
pub(super) const MAX_SIDE: u32 = 16384;

/// The shape of a texture.
#[doc(alias = "Type")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureType {
    /// One flat image.
    #[default]
    TwoDimensional,
    /// Flat images of one size, picked by index.
    TwoDimensionalArray,
    /// A volume.
    ThreeDimensional,
    /// Six square faces, in the order +X, −X, +Y, −Y, +Z, −Z.
    CubeMap,
}

/// How a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageFormat {
    /// Four bytes.
    Rgba8,
    /// Four half-precision floats, always linear.
    Rgba16Float,
}

impl ImageFormat {
    pub(super) fn texel_bytes(self) -> usize {
        match self {
            Self::Rgba8 => 4,
            Self::Rgba16Float => 8,
        }
    }
}

/// What the numbers in an image mean. It matters only when gamma correction is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Sampled as they are.
    Linear,
    /// Decoded to linear when sampled.
    #[doc(alias = "sRGB")]
    Srgb,
}

/// Texels on the CPU. The first row lies at texture coordinate 0.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(super) texture_type: TextureType,
    pub(super) format: ImageFormat,
    pub(super) color_space: ColorSpace,
    /// Width, height, and depth or number of layers.
    pub(super) size: [u32; 3],
    /// Each mipmap level, with its layers one after another.
    pub(super) levels: Vec<Vec<u8>>,
}

impl Image {
    /// An image of `size`: width, height, and depth or number of layers.
    ///
    /// Fails if the size doesn't suit the type, or `texels` doesn't fill it exactly.
    pub fn new(
        texture_type: TextureType,
        size: [u32; 3],
        format: ImageFormat,
        color_space: ColorSpace,
        texels: Vec<u8>,
    ) -> Result<Self, AssetError> {
        let image = Self { texture_type, format, color_space, size, levels: vec![texels] };
        image.validated().map_err(|reason| AssetError::image("in memory", reason))
    }

    /// An image of one linear texel, or one for each face.
    pub fn solid(texture_type: TextureType, rgba: [u8; 4]) -> Self {
        let layers = if texture_type == TextureType::CubeMap { 6 } else { 1 };
        Self {
            texture_type,
            format: ImageFormat::Rgba8,
            color_space: ColorSpace::Linear,
            size: [1, 1, layers],
            levels: vec![rgba.repeat(layers as usize)],
        }
    }

    /// The shape.
    pub fn texture_type(&self) -> TextureType {
        self.texture_type
    }

    /// How texels are stored.
    pub fn format(&self) -> ImageFormat {
        self.format
    }

    /// Width, height, and depth or number of layers.
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// The texels at full size, by layer and then by row.
    pub fn texels(&self) -> &[u8] {
        &self.levels[0]
    }

    pub(super) fn level_count(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn validated(self) -> Result<Self, String> {
        let [width, height, depth] = self.size;
        if self.size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(format!("it is {width}×{height}×{depth}, and each side must be 1 to {MAX_SIDE}"));
        }
        let bytes =
            self.size.iter().map(|&side| u64::from(side)).product::<u64>() * self.format.texel_bytes() as u64;
        match self.texture_type {
            TextureType::TwoDimensional if depth != 1 => Err(format!("a 2D image has 1 layer, not {depth}")),
            TextureType::CubeMap if depth != 6 || width != height => {
                Err(format!("a cube map has 6 square faces, not {depth} of {width}×{height}"))
            }
            _ if self.texels().len() as u64 != bytes => {
                Err(format!("it needs {bytes} bytes of texels, and has {}", self.texels().len()))
            }
            _ => Ok(self),
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Image({:?}, {:?}, {:?})", self.texture_type, self.size, self.format)
    }
}
