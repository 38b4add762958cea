//! Indexed triangle lists with positions only.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::geometry::aabb::Aabb;

#[derive(Clone, Debug, Default)]
pub(crate) struct TriangleList {
    pub positions: Vec<Vec3>,
    pub indices: Vec<u32>,
    /// The Hausdorff distance from the surface that it approximates, in model units.
    pub error: f32,
}

impl TriangleList {
    /// Merges equal positions, since seams of normals and textures would prevent edge collapses, and drops
    /// degenerate triangles.
    pub fn from_triangles(triangles: impl Iterator<Item = [Vec3; 3]>, error: f32) -> Self {
        let mut list = Self { error, ..Self::default() };
        let mut vertex_indices =
            FxHashMap::with_capacity_and_hasher(triangles.size_hint().0, Default::default());
        for triangle in triangles.filter(|[a, b, c]| a != b && b != c && c != a) {
            for position in triangle {
                // Adding zero turns -0 into 0.
                let key = (position + 0.0).to_array().map(f32::to_bits);
                list.indices.push(*vertex_indices.entry(key).or_insert_with(|| {
                    list.positions.push(position);
                    list.positions.len() as u32 - 1
                }));
            }
        }
        list
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let get_corners = |triangle: &[u32; 3]| triangle.map(|index| self.positions[index as usize]);
        self.indices.as_chunks().0.iter().map(get_corners)
    }

    pub fn compute_aabb(&self) -> Aabb {
        Aabb::from_points(self.positions.iter().map(|&position| position.into()))
    }

    pub fn compute_area(&self) -> f64 {
        self.triangles().map(|[a, b, c]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length()).sum::<f64>()
            / 2.0
    }
}
