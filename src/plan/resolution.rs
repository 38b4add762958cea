//! The resolution that views require of a light's slices.

use glam::{Mat4, UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::fit::punctual::MIN_SIZE_FRACTION;
use crate::fit::slice::{ShadowMapSlice, ShadowedVolume};
use crate::geometry::camera::Frustum;
use crate::light::options::ShadowOptions;
use crate::light::source::LightSource;

/// A slice shrinks in steps of one part in this many. Finer steps waste fewer texels, but a moving camera crosses more
/// of them, and each redraws the slice.
const SIZE_STEP_COUNT: f32 = 8.0;

/// Whether any of a light's range is in a view.
pub(super) fn is_light_in_view(source: LightSource, view: &Frustum) -> bool {
    source.punctual().is_none_or(|(position, range)| {
        view.planes.iter().all(|plane| plane.dot(position.extend(1.0)) >= -range)
    })
}

/// A light's priority under the memory budget: roughly, the fraction of a view that it spans.
pub(super) fn compute_importance(source: LightSource, view: &Frustum) -> f32 {
    source.punctual().map_or(2.0, |(position, range)| range / (range + position.distance(view.eye.into())))
}

/// The size at which a slice serves a view, unless the view can see none of its shadows.
pub(super) fn compute_required_size(
    slice: &ShadowMapSlice,
    view: &Frustum,
    texels_per_pixel: f32,
) -> Option<UVec2> {
    if !slice.has_casters {
        return None;
    }
    let Some(volume) = &slice.volume else { return Some(slice.size) };
    let is_in_view = |hull: &[Mat4; 2]| {
        let is_in_front = |plane: &Vec4| {
            get_distances(&hull[0], *plane).max(get_distances(&hull[1], *plane)).cmpge(Vec4::ZERO).any()
        };
        view.planes.iter().all(is_in_front)
    };
    if !volume.hulls.iter().all(is_in_view) {
        return None;
    }
    if !volume.may_shrink {
        return Some(slice.size);
    }
    let steps = (slice.texel_size.as_vec2()
        * get_max_pixels_per_tangent(volume, view)
        * texels_per_pixel
        * SIZE_STEP_COUNT)
        .ceil();
    // An infinite `texels_per_pixel` can give NaN, which must become the full size.
    let clamp_fraction = |fraction: f32| if fraction < 1.0 { fraction.max(MIN_SIZE_FRACTION) } else { 1.0 };
    Some(scale_size(slice.size, (steps / SIZE_STEP_COUNT).map(clamp_fraction)))
}

fn get_distances(corners: &Mat4, plane: Vec4) -> Vec4 {
    corners.x_axis * plane.x + corners.y_axis * plane.y + corners.z_axis * plane.z + plane.w
}

/// Texels and pixels both grow linearly with distance, so over a convex hull their ratio peaks at a corner.
fn get_max_pixels_per_tangent(volume: &ShadowedVolume, view: &Frustum) -> f32 {
    // Depth is measured toward the volume and not along the camera's axis, so that turning resizes no slice.
    let direction = (volume.center.xyz() - view.eye).normalize_or_zero();
    let depth_plane =
        if view.camera.is_orthographic() { Vec4::W } else { direction.extend(-direction.dot(view.eye)) };
    let get_ratios =
        |corners: &Mat4| corners.w_axis / get_distances(corners, depth_plane).max(Vec4::splat(1e-20));
    let [first, second] =
        volume.hulls.each_ref().map(|hull| get_ratios(&hull[0]).max(get_ratios(&hull[1])).max_element());
    first.min(second).max(0.0) / view.pixel_size_at_unit_depth
}

/// A fraction of `size` on each axis, but no less than the minimum size of a slice.
pub(super) fn scale_size(size: UVec2, fraction: Vec2) -> UVec2 {
    (size.as_vec2() * fraction).ceil().as_uvec2().max(UVec2::splat(ShadowOptions::MIN_SIZE).min(size))
}
