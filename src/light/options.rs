//! The options of one light's shadow.

use crate::error::{Error, require, require_non_negative};

/// How a shadow's edge is softened. Changing it compiles nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Filter {
    /// One bilinear tap.
    #[default]
    Bilinear,
    /// A 3×3 tent, in 4 taps.
    Pcf3,
    /// A 5×5 tent, in 9 taps.
    Pcf5,
    /// A 7×7 tent, in 16 taps.
    Pcf7,
    /// Percentage-closer soft shadows: sharp at contact, and softer with distance from the caster.
    ContactHardening {
        /// A punctual light's diameter in world units, or the angle that a directional light spans in radians
        /// (the sun's is 0.0093).
        light_size: f32,
    },
}

impl Filter {
    /// How far from a point its taps read, in texels, apart from a contact-hardening penumbra.
    pub(crate) fn kernel_radius(self) -> f32 {
        match self {
            Self::Bilinear | Self::ContactHardening { .. } => 1.0,
            Self::Pcf3 => 2.0,
            Self::Pcf5 => 3.0,
            Self::Pcf7 => 4.0,
        }
    }

    /// How much a directional light's penumbra widens, to each side, for each unit that it travels.
    pub(crate) fn directional_penumbra_tangent(self) -> f32 {
        self.light_radius().min(0.5).tan()
    }

    pub(crate) fn light_radius(self) -> f32 {
        if let Self::ContactHardening { light_size } = self { light_size / 2.0 } else { 0.0 }
    }
}

/// Keeps surfaces from shadowing themselves. Both parts are in texels, so they suit a scene of any scale.
/// The lookup adds to it by itself, for the receiver's slope and the filter's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bias {
    /// Each caster triangle is pushed away from the light by the depth that it gains over this many texels
    /// (the polygon offset factor). Each distinct value needs pipelines of its own. Default: 1.
    pub slope: f32,
    /// Each receiver is pulled towards the light by this many texel widths. Default: 0.5.
    pub constant: f32,
}

impl Default for Bias {
    fn default() -> Self {
        Self { slope: 1.0, constant: 0.5 }
    }
}

/// Choices for one light's shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowOptions {
    /// The most texels along each side of a slice, from 16 to the device's texture size. Default: 1024 for
    /// directional and spot lights, 512 for point lights.
    pub size: u32,
    /// Default: [`Filter::Bilinear`].
    pub filter: Filter,
    /// The default needs no tuning.
    pub bias: Bias,
    /// The light takes the casters, and serves the views, that share a bit with this mask. Default: all bits.
    pub layers: u32,
    /// Scales the light's importance when memory runs short. Default: 1.
    pub priority: f32,
    /// How far a kernel of your own reads, in texels, where that is further than `filter` does. Default: 0.
    pub custom_reach: f32,
}

impl Default for ShadowOptions {
    fn default() -> Self {
        Self {
            size: 1024,
            filter: Filter::default(),
            bias: Bias::default(),
            layers: u32::MAX,
            priority: 1.0,
            custom_reach: 0.0,
        }
    }
}

impl ShadowOptions {
    pub(crate) const MIN_SIZE: u32 = 16;

    pub(crate) fn kernel_radius(&self) -> f32 {
        self.filter.kernel_radius().max(self.custom_reach)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        require(self.size >= Self::MIN_SIZE, "the shadow's size", self.size, "at least 16")?;
        require_non_negative("light_size", self.filter.light_radius() * 2.0)?;
        require_non_negative("the slope bias", self.bias.slope)?;
        require_non_negative("the constant bias", self.bias.constant)?;
        require_non_negative("priority", self.priority)?;
        require_non_negative("custom_reach", self.custom_reach)
    }
}
