//! What the lookup knows of each light. The structs of `shaders/lookup.wgsl` have the same fields.

use glam::{DVec3, DVec4, UVec4, Vec3, Vec4};

use super::maps::{MapState, SliceState};
use crate::light::options::Filter;
use crate::light::source::LightSource;

/// Stands for infinity, which not every shader language has.
const FAR: f32 = 1e30;

/// One light, as a view's shaders read it. The default has no shadow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LightRecord {
    /// 0 for no shadow, 1 for cascades, 2 for a spot's single slice and 3 for a cube.
    pub kind: u8,
    /// The taps across its kernel, from 1 to 4. 0 stands for contact hardening.
    pub taps_across: u8,
    /// What its slices' rows are relative to: a punctual light's position, or the eye.
    pub origin: Vec3,
    /// The square of a punctual light's range. 0 for cascades.
    pub range_squared: f32,
    /// The view's unit direction.
    pub forward: Vec3,
    /// The view depth at which each cascade ends. Unused ones repeat the last end.
    pub cascade_ends: Vec4,
    /// Its slices. Unused ones are empty.
    pub slices: [SliceRecord; 6],
}

/// One slice, as shaders read it. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SliceRecord {
    /// Gives a point's x in the layer's texels, times w, from its position relative to the light's origin.
    pub x_row: Vec4,
    /// The same for y.
    pub y_row: Vec4,
    /// Gives its depth, biased, where w is 1. Under perspective it gives w, and the depth is 1 / w.
    pub z_row: Vec4,
    /// The first texel, and the one past the last.
    pub rect: UVec4,
    /// The array's layer.
    pub layer: u32,
    /// See `z_row`.
    pub is_perspective: bool,
    /// See [`PlannedSlice::has_depth_shells`](crate::PlannedSlice::has_depth_shells).
    pub has_depth_shells: bool,
    /// One step of the array's format, to add to the depth.
    pub depth_step: f32,
    /// 1 over the view depth in which a cascade gives way to the next.
    pub inverse_blend_length: f32,
    /// The depth of a step towards the light that is as long as a texel is wide, where w is 1.
    pub depth_per_texel: f32,
    /// The distance along its axis at which w is 1. It is 1 without perspective.
    pub near: f32,
    /// A contact-hardening penumbra's radius for each unit of depth between blocker and receiver.
    pub penumbra_per_depth: f32,
}

/// `eye` is the position of the camera that a directional light's cascades were fitted to.
pub(super) fn create_light_record(map: &MapState, eye: Vec3, depth_step: f32) -> LightRecord {
    let mut record = LightRecord::default();
    if map.slices.iter().any(SliceState::is_over_budget) {
        return record;
    }
    record.taps_across = match map.options.filter {
        Filter::ContactHardening { .. } => 0,
        tent => tent.kernel_radius() as u8,
    };
    (record.kind, record.origin, record.range_squared) = match map.source {
        LightSource::Directional { .. } => (1, eye, 0.0),
        LightSource::Spot { position, range } => (2, position, (range * range).min(FAR)),
        LightSource::Cube { position, range } => (3, position, (range * range).min(FAR)),
    };
    let end =
        |i: usize| map.slices.get(i).or(map.slices.last()).map_or(0.0, |slice| slice.fit.view_depth_end);
    record.cascade_ends = Vec4::from_array(std::array::from_fn(end)).min(Vec4::splat(FAR));
    for (packed, slice) in record.slices.iter_mut().zip(&map.slices) {
        *packed = SliceRecord { depth_step, ..create_slice_record(map, slice, record.origin) };
    }
    record
}

fn create_slice_record(map: &MapState, slice: &SliceState, origin: Vec3) -> SliceRecord {
    let fit = &slice.fit;
    let empty = SliceRecord { inverse_blend_length: 1.0 / fit.blend_length.max(1e-6), ..Default::default() };
    let Some(rect) = slice.get_active_allocation().map(|allocation| allocation.rect) else {
        // The lookup learns from the depth row which way a directional light is.
        let LightSource::Directional { direction } = map.source else { return empty };
        return SliceRecord { z_row: -direction.normalize().extend(0.0), ..empty };
    };
    // Shaders subtract the origin first, which keeps their sums small wherever the scene lies.
    let [x, y, z, w] = std::array::from_fn(|i| {
        let row = fit.clip_from_world.row(i);
        row.with_w(row.dot(DVec3::from(origin).extend(1.0)))
    });
    let (half_size, first) = (rect.size.as_dvec2() / 2.0, rect.origin.as_dvec2());
    let center = first + half_size;
    let texel_size = fit.texel_size_at(rect.size).max_element();
    let bias = f64::from(map.options.bias.constant) * texel_size;
    let light_radius = f64::from(map.options.filter.light_radius());
    let (depth_row, near, penumbra_per_depth) = if fit.is_perspective() {
        (w, z.w * (1.0 + bias), light_radius / z.w)
    } else {
        let depth_per_unit = z.truncate().length();
        (
            z + DVec4::W * bias * depth_per_unit,
            1.0,
            f64::from(map.options.filter.directional_penumbra_tangent()) / depth_per_unit,
        )
    };
    SliceRecord {
        x_row: ((x * half_size.x + w * center.x) / near).as_vec4(),
        y_row: ((-y * half_size.y + w * center.y) / near).as_vec4(),
        z_row: (depth_row / near).as_vec4(),
        rect: (rect.origin, rect.origin + rect.size).into(),
        layer: rect.layer,
        is_perspective: fit.is_perspective(),
        has_depth_shells: slice.has_depth_shells,
        depth_per_texel: (texel_size * if fit.is_perspective() { 1.0 } else { z.truncate().length() }) as f32,
        near: near as f32,
        penumbra_per_depth: penumbra_per_depth as f32,
        ..empty
    }
}
