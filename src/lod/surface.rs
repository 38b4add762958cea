//! The distance from points to a triangle list.

use glam::{DVec3, Vec3, Vec3A};
use slotmap::DefaultKey;

use super::triangle_list::TriangleList;
use crate::geometry::aabb::Aabb;
use crate::geometry::bvh::Bvh;

/// A distance is overestimated by at most this factor.
const PRECISION: f32 = 1.03;

pub(super) struct Surface(Bvh<DefaultKey, [Vec3; 3]>);

impl Surface {
    pub fn new(list: &TriangleList) -> Self {
        Self(Bvh::from_items(
            list.triangles().map(|triangle| (Aabb::from_points(triangle.map(Vec3A::from)), triangle)),
        ))
    }

    /// The maximum distance of `points` from the surface, or `min_distance` if that is greater.
    pub fn get_max_distance(&self, points: impl Iterator<Item = Vec3>, min_distance: f32) -> f32 {
        let (mut distance, mut last_triangle) = (min_distance.max(1e-18), [Vec3::MAX; 3]);
        for point in points {
            // Consecutive points are close, so the previous point's triangle is usually near enough.
            while distance.is_finite() && !is_within_distance(point, last_triangle, distance) {
                match self.find_triangle(point, distance) {
                    Some(triangle) => last_triangle = triangle,
                    None => distance *= PRECISION,
                }
            }
        }
        distance
    }

    fn find_triangle(&self, point: Vec3, distance: f32) -> Option<[Vec3; 3]> {
        let mut found = None;
        self.0.traverse(|aabb, slot| {
            let is_near = found.is_none() && aabb.distance_squared(point.into()) <= distance * distance;
            if let Some(slot) = slot.filter(|_| is_near) {
                found = Some(self.0.values()[slot])
                    .filter(|&triangle| is_within_distance(point, triangle, distance));
            }
            is_near
        });
        found
    }
}

fn is_within_distance(point: Vec3, triangle: [Vec3; 3], distance: f32) -> bool {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - point.as_dvec3());
    let (normal, limit) = ((b - a).cross(c - a), f64::from(distance).powi(2));
    if a.dot(normal).powi(2) > limit * normal.length_squared() {
        return false;
    }
    let edges = [(a, b), (b, c), (c, a)];
    let get_nearest_point = |from: DVec3, along: DVec3| {
        from - along * (from.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(-1.0, 0.0)
    };
    edges.iter().all(|&(from, to)| from.cross(to).dot(normal) > 0.0)
        || edges.iter().any(|&(from, to)| get_nearest_point(from, to - from).length_squared() <= limit)
}
