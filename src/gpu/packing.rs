//! A light's record as a row of texels, which `shaders/bindings.wgsl` unpacks.
//!
//! The texture holds floats, and GPUs may alter subnormals and NaNs, so every word is packed to be neither.

use glam::{UVec4, Vec3, Vec4};

use crate::plan::records::{LightRecord, SliceRecord};

/// The largest layer whose coordinates fit.
pub(super) const MAX_LAYER_SIZE: u32 = 1 << 14;
const HEADER_TEXELS: usize = 2;
const SLICE_TEXELS: usize = 5;

pub(super) type PackedRecord = [UVec4; HEADER_TEXELS + 6 * SLICE_TEXELS];

/// Row 0, which stands for no shadow. It has the view's direction, so that no other row changes when the camera turns.
pub(super) fn pack_view(forward: Vec3) -> PackedRecord {
    let mut texels = [UVec4::ZERO; _];
    texels[1] = bits(forward.extend(0.0));
    texels
}

/// A bilinear tap of a punctual light fetches only five of these texels.
pub(super) fn pack_record(light: &LightRecord) -> PackedRecord {
    // Small integers take the last bits of floats that don't need them.
    let range_and_kind =
        normal_bits(light.range_squared) & !31 | u32::from(light.taps_across << 2 | light.kind);
    let mut texels = [UVec4::ZERO; _];
    let (header, slices) = texels.split_at_mut(HEADER_TEXELS);
    header
        .copy_from_slice(&[bits(light.origin.extend(0.0)).with_w(range_and_kind), bits(light.cascade_ends)]);
    slices.copy_from_slice(light.slices.each_ref().map(pack_slice).as_flattened());
    texels
}

fn pack_slice(slice: &SliceRecord) -> [UVec4; SLICE_TEXELS] {
    let span = |first: u32, end: u32| 1 << 30 | end << 15 | first;
    // A float's upper half, rounded up.
    let short = |value: f32| normal_bits(value).div_ceil(1 << 16);
    let allocation = UVec4::new(
        span(slice.rect.x, slice.rect.z),
        span(slice.rect.y, slice.rect.w),
        short(slice.depth_step) << 16
            | u32::from(slice.is_perspective) << 15
            | u32::from(slice.has_depth_shells) << 14
            | slice.layer,
        short(slice.inverse_blend_length) << 16 | short(slice.depth_per_texel),
    );
    let for_soft_filters = Vec4::new(slice.near, slice.penumbra_per_depth, 0.0, 0.0);
    [bits(slice.x_row), bits(slice.y_row), bits(slice.z_row), allocation, bits(for_soft_filters)]
}

fn bits(floats: Vec4) -> UVec4 {
    UVec4::from_array(floats.to_array().map(f32::to_bits))
}

fn normal_bits(value: f32) -> u32 {
    f32::MIN_POSITIVE.max(value).min(f32::MAX / 2.0).to_bits()
}
