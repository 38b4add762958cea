//! The settings of a whole renderer.

use crate::error::{Error, require};

/// Choices for a whole renderer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The maximum size in bytes of the depth array and the static layers. Past it the least important lights lose resolution, and
    /// then their shadow; the [`FrameReport`](crate::FrameReport) names them. Default: 256 MiB.
    pub memory_budget: u64,
    /// Whether slices are kept from frame to frame. Turning it off changes no pixel. Default: true.
    pub cache: bool,
    /// A slice is drawn smaller than asked only while this many of its texels still fit across each screen
    /// pixel that they land on. Cascades, which span the whole viewport, keep twice as many. At least 1;
    /// with infinity, the slices of punctual lights never shrink. Default: 1.
    pub texels_per_pixel: f32,
    /// How far a [simplified](crate::PreShadowArrayRenderer::simplify_mesh) caster's surface may deviate, in the texels
    /// of the slice that it is drawn into. With 0, meshes are always drawn whole. Default: 0.7, which is as far as a
    /// point can lie from the middle of its own texel.
    pub mesh_error_texels: f32,
    /// The array's format. Default: [`DepthPrecision::Auto`].
    pub depth_precision: DepthPrecision,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            memory_budget: 256 << 20,
            cache: true,
            texels_per_pixel: 1.0,
            mesh_error_texels: 0.7,
            depth_precision: DepthPrecision::Auto,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        require(self.memory_budget >= 4096, "memory_budget", self.memory_budget, "at least 4096 bytes")?;
        require(
            (0.0..=1.0).contains(&self.mesh_error_texels),
            "mesh_error_texels",
            self.mesh_error_texels,
            "from 0 to 1",
        )?;
        require(self.texels_per_pixel >= 1.0, "texels_per_pixel", self.texels_per_pixel, "at least 1")
    }
}

/// How many bits a texel of the array has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DepthPrecision {
    /// 16 bits, but 32 while a depth step would exceed a texel's width, as when a caster is very close to a light
    /// whose `size` is above 1024.
    #[default]
    Auto,
    /// Always `Depth16Unorm`.
    Bits16,
    /// Always `Depth32Float`.
    Bits32,
}
