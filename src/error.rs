//! What can go wrong. Every error leaves the renderer as it was before the call.

use glam::{Mat4, Vec3};

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number, vector or matrix is outside what its field accepts.
    #[error("{field} is {value}, but it must be {expected}")]
    InvalidValue {
        /// The field or argument.
        field: &'static str,
        /// What was given.
        value: String,
        /// What is accepted.
        expected: &'static str,
    },
    /// A handle outlived what it named.
    #[error("this {kind} was removed, or belongs to another renderer: add it again and use the new handle")]
    StaleHandle {
        /// What the handle named, such as "light".
        kind: &'static str,
    },
    /// Something was to be removed while other things depend on it.
    #[error("this {kind} is still used {users} time(s): remove what uses it first")]
    InUse {
        /// What was to be removed.
        kind: &'static str,
        /// How many things use it.
        users: usize,
    },
    /// A size or count is more than the device, or the library, can hold.
    #[error("{what} is {asked}, but the limit is {limit}: ask for less, or raise the device's limits")]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// What was asked for.
        asked: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// A view has no GPU resources yet.
    #[error("this view has not been prepared: call `prepare` after `add_view`")]
    NotPrepared,
    /// wgpu refused a shader, pipeline or binding that the caller supplied.
    #[error("wgpu refused {label}: {message}")]
    Refused {
        /// The label of what was being built.
        label: String,
        /// wgpu's explanation.
        message: String,
    },
    /// The device has no way to do what was asked.
    #[error("{feature} is not available on this device: {way_out}")]
    Unsupported {
        /// What was asked for.
        feature: &'static str,
        /// What to do instead.
        way_out: &'static str,
    },
}

#[inline]
pub(crate) fn require(
    holds: bool,
    field: &'static str,
    value: impl std::fmt::Debug,
    expected: &'static str,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(create_invalid_value_error(field, &value, expected)) }
}

#[cold]
fn create_invalid_value_error(
    field: &'static str,
    value: &dyn std::fmt::Debug,
    expected: &'static str,
) -> Error {
    Error::InvalidValue { field, value: format!("{value:?}"), expected }
}

pub(crate) fn require_within(what: &'static str, asked: u64, limit: u64) -> Result<(), Error> {
    if asked <= limit { Ok(()) } else { Err(Error::TooLarge { what, asked, limit }) }
}

/// Coordinates stay below this, so that their squares and products fit an `f32`.
pub(crate) const MAX_COORDINATE: f32 = 1e12;

#[inline]
pub(crate) fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

pub(crate) fn require_position(field: &'static str, position: Vec3) -> Result<(), Error> {
    require(is_in_world(position), field, position, "finite, and within 1e12 of the origin")
}

pub(crate) fn require_triangles(positions: &[Vec3], indices: &[u32]) -> Result<(), Error> {
    positions.iter().try_for_each(|&position| require_position("a vertex position", position))?;
    let stray = indices.iter().find(|&&index| index as usize >= positions.len());
    require(stray.is_none(), "an index", stray, "less than the number of vertices")
}

pub(crate) fn require_direction(field: &'static str, direction: Vec3) -> Result<(), Error> {
    require(direction.try_normalize().is_some(), field, direction, "finite and not zero")
}

pub(crate) fn require_non_negative(field: &'static str, value: f32) -> Result<(), Error> {
    require((0.0..=MAX_COORDINATE).contains(&value), field, value, "finite and not negative")
}

#[inline]
pub(crate) fn require_affine(field: &'static str, matrix: Mat4) -> Result<(), Error> {
    let is_affine = matrix.is_finite() && matrix.row(3).abs_diff_eq(glam::Vec4::W, 1e-4);
    require(is_affine, field, matrix, "finite, with a last row of 0, 0, 0, 1")
}
