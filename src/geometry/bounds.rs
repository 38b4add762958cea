//! The bounds of a mesh.

use glam::Vec3;

use crate::error::{Error, is_in_world, require};

/// What a mesh fits in, in its own space: a box, and a sphere about the box's centre.
///
/// Shadows are cropped to bounds, so what sticks out of them may cast nothing, or leave its shadow behind when
/// it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub(crate) center: Vec3,
    pub(crate) half_extent: Vec3,
    pub(crate) radius: f32,
}

impl Bounds {
    /// The box between two corners.
    pub fn new(min: Vec3, max: Vec3) -> Self {
        let half_extent = (max - min) / 2.0;
        Self { center: min + half_extent, half_extent, radius: half_extent.length() }
    }

    /// The bounds of some points. For round meshes they are tighter than [`Bounds::new`]'s.
    pub fn from_points(points: impl IntoIterator<Item = Vec3, IntoIter: Clone>) -> Self {
        let points = points.into_iter();
        let Some((min, max)) = points.clone().map(|p| (p, p)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            return Self::default();
        };
        let boxed = Self::new(min, max);
        let radius_squared = points.map(|point| point.distance_squared(boxed.center)).fold(0.0, f32::max);
        Self { radius: radius_squared.sqrt(), ..boxed }
    }

    /// The box's lowest corner.
    pub fn min(&self) -> Vec3 {
        self.center - self.half_extent
    }

    /// The box's highest corner.
    pub fn max(&self) -> Vec3 {
        self.center + self.half_extent
    }

    /// These bounds with room for vertices that move by up to `distance`.
    pub fn grown(self, distance: f32) -> Self {
        Self { half_extent: self.half_extent + distance, radius: self.radius + distance, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let is_valid =
            is_in_world(self.min()) && is_in_world(self.max()) && self.half_extent.min_element() >= 0.0;
        require(is_valid, "bounds", (self.min(), self.max()), "finite, with min no greater than max")
    }
}
