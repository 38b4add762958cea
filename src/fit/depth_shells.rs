//! A piecewise depth encoding, for perspective slices whose depth range is too long for 16 bits.
//!
//! Reversed perspective depth spends nearly all its values next to the near plane. So the range is cut into three
//! *shells*, each drawn with its own near and far plane into its own part of the viewport's depth range. The stored
//! depth still decreases with distance, so one depth test and one comparison serve all three.

use std::ops::Range;

use glam::{DMat4, DVec4};

/// The number of distinct values of `Depth16Unorm`, less one.
pub(crate) const STEPS_IN_16_BITS: f64 = 65535.0;
/// The ratio of the far distance to the near one that the shells are laid out for.
pub(crate) const MAX_DEPTH_RATIO: f64 = 65536.0;
/// How many steps each shell takes for a step to stay under a texel's width, times that width at unit distance.
const STEPS_PER_INVERSE_TEXEL: f64 = 128.0;
/// Each inner shell reaches this fraction past its far plane, so that rounding leaves no crack.
const OVERLAP: f64 = 2e-4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DepthShell {
    /// The depths of the slice's projection that it draws.
    pub projected: Range<f64>,
    /// The depths that it stores for them.
    pub stored: Range<f32>,
}

impl DepthShell {
    /// The whole range, for a slice without shells.
    pub const WHOLE: Self = Self { projected: 0.0..1.0, stored: 0.0..1.0 };
    /// From the farthest to the nearest.
    pub const ALL: [Self; 3] = [
        Self { projected: 0.0..1.0 / 1024.0, stored: 0.0..0.5 },
        Self { projected: 1.0 / 1024.0..1.0 / 32.0, stored: 0.5..0.75 },
        Self { projected: 1.0 / 32.0..1.0, stored: 0.75..1.0 },
    ];

    /// From the slice's clip space to this shell's.
    pub fn get_shell_from_slice(&self) -> DMat4 {
        let (start, end) = (self.projected.start * (1.0 - OVERLAP), self.projected.end);
        DMat4::from_cols(
            DVec4::X,
            DVec4::Y,
            DVec4::Z / (end - start),
            DVec4::W - DVec4::Z * start / (end - start),
        )
    }

    /// The scale and offset from a projected depth to the stored one.
    fn get_encoding(&self) -> (f64, f64) {
        let scale =
            f64::from(self.stored.end - self.stored.start) / (self.projected.end - self.projected.start);
        (scale, f64::from(self.stored.start) - scale * self.projected.start)
    }
}

/// Whether shells keep each step of depth under `texel_size`, for this ratio of the far distance to the near one.
pub(crate) fn can_shells_resolve(depth_ratio: f64, texel_size: f64) -> bool {
    STEPS_PER_INVERSE_TEXEL * (depth_ratio / MAX_DEPTH_RATIO).max(1.0) <= STEPS_IN_16_BITS * texel_size
}

/// Declarations of the scale and the offset of each shell, for `shaders/lookup.wgsl`.
pub(crate) fn get_shell_wgsl() -> String {
    let declare = |(index, shell): (usize, &DepthShell)| {
        let (scale, offset) = shell.get_encoding();
        format!(
            "const INPASS_SHELL_SCALE_{index} = {scale:?};\nconst INPASS_SHELL_OFFSET_{index} = {offset:?};\n"
        )
    };
    DepthShell::ALL.iter().enumerate().map(declare).collect()
}
