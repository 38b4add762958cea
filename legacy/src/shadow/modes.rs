use serde::{Deserialize, Serialize};

/// How a shadow's edge is softened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[doc(alias = "FilterMode")]
pub enum EdgeFilteringMode {
    /// One tap: a hard, stepped edge.
    Nearest,
    /// Four texels, blended.
    #[default]
    Bilinear,
    /// Four taps, in a pattern that alternates from pixel to pixel.
    Dither,
    /// A 4×4 grid of taps, spaced by the edge thickness.
    PCF4,
    /// Twelve scattered taps, spread by the edge thickness.
    PCFPOISSON,
    /// An 8×8 grid of taps, spaced by the edge thickness.
    PCF8,
}

impl EdgeFilteringMode {
    /// The number that old shaders know as `FILTER_MODE`.
    #[doc(alias = "getMaterialParamValue")]
    pub fn get_material_param_value(self) -> i32 {
        if self == Self::Nearest { 10 } else { self as i32 }
    }

    /// How many texels from a point its taps read.
    pub(crate) fn reach_texels(self, thickness: f32) -> f32 {
        1.0 + match self {
            Self::Nearest | Self::Bilinear => 0.0,
            Self::Dither => 2.5,
            Self::PCF4 => 1.5 * thickness,
            Self::PCFPOISSON => 4.0 * thickness,
            Self::PCF8 => 3.5 * thickness,
        }
    }
}

/// Who compares depths. Both give the same picture, so it matters only to a `PostShadow` shader of your own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CompareMode {
    /// The shader reads the depth and compares it.
    Software,
    /// A comparison sampler does.
    #[default]
    Hardware,
}

/// What a shadow of the old classes takes away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Look {
    /// It darkens the finished colour, as jME3's post pass did: ambient light, emission and other lights too.
    #[default]
    Legacy,
    /// It removes only its own light.
    PerLight,
}
