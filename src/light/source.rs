//! The geometry of a light, as the lookup sees it.

use glam::{Vec3, Vec3A};

use crate::error::MAX_COORDINATE;
use crate::geometry::aabb::Aabb;

/// Where a light comes from. All vectors are in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightSource {
    /// One to four slices, fitted to each view. A point takes the first whose
    /// [`view_depth_end`](crate::ShadowMapSlice::view_depth_end) lies beyond it.
    Directional {
        /// The way the light travels.
        direction: Vec3,
    },
    /// One slice, shared by all views.
    Spot {
        /// The position of the light.
        position: Vec3,
        /// Nothing further away is shadowed.
        range: f32,
    },
    /// Six slices, shared by all views, that look along +X, −X, +Y, −Y, +Z and −Z.
    Cube {
        /// The position of the light.
        position: Vec3,
        /// Nothing further away is shadowed.
        range: f32,
    },
}

impl LightSource {
    /// The position and finite range of a punctual light.
    pub(crate) fn punctual(self) -> Option<(Vec3A, f32)> {
        match self {
            Self::Directional { .. } => None,
            Self::Spot { position, range } | Self::Cube { position, range } => {
                Some((position.into(), range.min(4.0 * MAX_COORDINATE)))
            }
        }
    }

    /// The box outside which no change can matter.
    pub(crate) fn bounds(self) -> Aabb {
        let (center, range) = self.punctual().unwrap_or((Vec3A::ZERO, f32::MAX));
        Aabb::from_center(center, Vec3A::splat(range))
    }
}
