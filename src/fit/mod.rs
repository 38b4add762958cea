//! Fitting: from a light and the scene to the projections of its slices.
//!
//! A fit is a quantized function of the current scene. So a frame equals the one that a new renderer draws, and small
//! changes leave the projections as they were.

mod built_in;
mod cascades;
pub mod coverage;
pub mod depth_shells;
pub mod punctual;
pub mod scene;
pub mod shadow_map;
pub mod slice;
mod snapping;
mod splits;

use glam::{Mat3A, Vec3, Vec3A};

/// The relative error of a world position after a few `f32` operations.
pub(crate) const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A right-handed rotation into a space whose +Z points back at the light.
fn compute_light_from_world(direction: Vec3, up: Vec3) -> Mat3A {
    let back = -Vec3A::from(direction.normalize());
    let right = Vec3A::from(up).cross(back);
    // Any roll will do along the up axis, as long as it is the same every frame.
    let right = if right.length_squared() > 1e-8 { right.normalize() } else { back.any_orthonormal_vector() };
    let up = back.cross(right).normalize();
    Mat3A::from_cols(up.cross(back), up, back).transpose()
}
