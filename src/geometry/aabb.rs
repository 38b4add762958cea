//! Axis-aligned bounding boxes.

use glam::{BVec3A, Mat3A, Vec3A, Vec4};

/// An axis-aligned bounding box. It is empty where `min` exceeds `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::MAX, max: Vec3A::MIN };
    pub const EVERYTHING: Self = Self { min: Vec3A::MIN, max: Vec3A::MAX };

    pub fn from_center(center: Vec3A, half_extent: Vec3A) -> Self {
        Self { min: center - half_extent, max: center + half_extent }
    }

    pub fn from_points(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn center(&self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    pub fn half_extent(&self) -> Vec3A {
        (self.max - self.min) * 0.5
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.intersection(*other).is_empty()
    }

    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
    }

    pub fn expanded(self, margin: Vec3A) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn distance_squared(&self, point: Vec3A) -> f32 {
        point.max(self.min).min(self.max).distance_squared(point)
    }

    /// The AABB of this box in the space that has `origin` as its origin and the rows of `rotation` as its axes.
    pub fn to_space(self, rotation: &Mat3A, origin: Vec3A) -> Self {
        Self::from_center(*rotation * (self.center() - origin), rotation.abs() * self.half_extent())
    }

    /// Corner `i` is at `max` on each axis whose bit is set in `i`.
    pub fn corners(&self) -> [Vec3A; 8] {
        std::array::from_fn(|i| {
            Vec3A::select(BVec3A::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }

    /// The maximum signed distance from `plane` of any point in the box.
    pub fn max_distance(&self, plane: Vec4) -> f32 {
        let normal = Vec3A::from_vec4(plane);
        normal.dot(Vec3A::select(normal.cmpgt(Vec3A::ZERO), self.max, self.min)) + plane.w
    }

    /// The minimum signed distance from `plane` of any point in the box.
    pub fn min_distance(&self, plane: Vec4) -> f32 {
        -self.max_distance(-plane)
    }
}

impl FromIterator<Aabb> for Aabb {
    fn from_iter<I: IntoIterator<Item = Aabb>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
