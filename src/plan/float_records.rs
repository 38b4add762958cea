//! Records for graphics APIs that have no integer textures.

use glam::{Vec4, vec4};

use super::records::LightRecord;

const HEADER_TEXELS: usize = 3;
const SLICE_TEXELS: usize = 6;

impl LightRecord {
    /// The texels in a row of [`float_texels`](Self::float_texels).
    pub const FLOAT_TEXELS: usize = HEADER_TEXELS + 6 * SLICE_TEXELS;

    /// Its row of the RGBA float texture that the GLSL ES 1.00 lookup reads, which `inpass glsl` exports.
    pub fn float_texels(&self) -> [Vec4; Self::FLOAT_TEXELS] {
        let mut texels = [Vec4::ZERO; _];
        let (header, slices) = texels.split_at_mut(HEADER_TEXELS);
        header.copy_from_slice(&[
            self.origin.extend(self.range_squared),
            self.forward.extend(f32::from(self.kind) + 4.0 * f32::from(self.taps_across)),
            self.cascade_ends,
        ]);
        for (texels, slice) in slices.chunks_mut(SLICE_TEXELS).zip(&self.slices) {
            texels.copy_from_slice(&[
                slice.x_row,
                slice.y_row,
                slice.z_row,
                slice.rect.as_vec4(),
                vec4(slice.is_perspective.into(), slice.depth_step, slice.inverse_blend_length, slice.near),
                vec4(slice.penumbra_per_depth, slice.depth_per_texel, 0.0, 0.0),
            ]);
        }
        texels
    }
}
