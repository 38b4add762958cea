//! Morphing and skinning, as glTF defines them: the bounds of a pose, and its vertices on the CPU.
//!
//! A mesh is deformed once for each pose. The scene pass and every slice then draw the same vertices with any material.

use std::collections::BTreeMap;

use glam::{Mat3A, Mat4, Vec3, Vec3A, Vec4};

use super::mesh::{Attribute, MeshData};
use crate::error::{Error, is_in_world, require};
use crate::geometry::aabb::Aabb;
use crate::geometry::bounds::Bounds;

/// The vertices that one joint influences.
#[derive(Clone)]
struct JointBounds {
    rest_positions: Aabb,
    /// For each morph target.
    morph_deltas: Vec<Aabb>,
}

/// A mesh that can be posed.
pub(super) struct Skin {
    pub rest: MeshData,
    /// By joint index. `None` stands for the vertices that have no weights.
    joint_bounds: BTreeMap<Option<u32>, JointBounds>,
}

/// The joint indices and the weights of a vertex. The weights sum to 1, or are all 0.
pub(super) fn get_influences(mesh: &MeshData, vertex: usize) -> ([u32; 4], Vec4) {
    let get = |attribute| mesh.attributes.get(&attribute).map(|values| values[vertex]);
    let (joints, weights) = get(Attribute::Joints).zip(get(Attribute::Weights)).unwrap_or_default();
    // glTF forbids negative weights, which would take a vertex outside the bounds of its joints.
    let weights = Vec4::select(weights.cmpgt(Vec4::ZERO), weights, Vec4::ZERO);
    let weights =
        Some(weights / weights.element_sum()).filter(|weights| weights.is_finite()).unwrap_or_default();
    (Vec4::select(weights.cmpgt(Vec4::ZERO), joints, Vec4::ZERO).as_uvec4().to_array(), weights)
}

impl Skin {
    pub fn new(rest: MeshData) -> Self {
        let empty = JointBounds {
            rest_positions: Aabb::EMPTY,
            morph_deltas: vec![Aabb::EMPTY; rest.morph_targets.len()],
        };
        let mut joint_bounds = BTreeMap::new();
        let add_point = |aabb: &mut Aabb, point: Vec3| *aabb = aabb.union(Aabb::from_points([point.into()]));
        for (vertex, &position) in rest.positions.iter().enumerate() {
            let (joints, weights) = get_influences(&rest, vertex);
            let influences = (0..4).filter(|&index| weights[index] > 0.0).map(|index| Some(joints[index]));
            for joint in influences.chain((weights == Vec4::ZERO).then_some(None)) {
                let bounds = joint_bounds.entry(joint).or_insert_with(|| empty.clone());
                add_point(&mut bounds.rest_positions, position);
                for (deltas, target) in bounds.morph_deltas.iter_mut().zip(&rest.morph_targets) {
                    add_point(deltas, target.positions.get(vertex).copied().unwrap_or_default());
                }
            }
        }
        Self { rest, joint_bounds }
    }

    /// Validates a pose, and returns bounds that contain it. A skinned vertex is a convex combination of its positions
    /// under each of its joints, so it is inside the hull of their boxes.
    pub fn compute_bounds(&self, joints: &[Mat4], morph_weights: &[f32]) -> Result<Bounds, Error> {
        let expected = "no more than the mesh's morph targets";
        require(
            morph_weights.len() <= self.rest.morph_targets.len(),
            "the number of morph weights",
            morph_weights.len(),
            expected,
        )?;
        let mut corners = Vec::with_capacity(8 * self.joint_bounds.len());
        for (joint, JointBounds { rest_positions, morph_deltas }) in &self.joint_bounds {
            let mut matrix = Mat4::IDENTITY;
            if let Some(joint) = joint.filter(|_| !joints.is_empty()) {
                require(
                    (joint as usize) < joints.len(),
                    "a vertex's joint",
                    joint,
                    "less than the number of joints",
                )?;
                matrix = joints[joint as usize];
            }
            let (mut center, mut half_extent) = (rest_positions.center(), rest_positions.half_extent());
            for (deltas, &weight) in
                morph_deltas.iter().zip(morph_weights).filter(|&(_, &weight)| weight != 0.0)
            {
                (center, half_extent) =
                    (center + deltas.center() * weight, half_extent + deltas.half_extent() * weight.abs());
            }
            let transform = |corner: Vec3A| Vec3::from(matrix.transform_point3a(corner));
            corners.extend(Aabb::from_center(center, half_extent).corners().map(transform));
        }
        let invalid = corners.iter().find(|&&corner| !is_in_world(corner));
        require(invalid.is_none(), "a posed position", invalid, "finite: check the joints and weights")?;
        Ok(Bounds::from_points(corners.iter().copied()))
    }

    /// The positions and normals of a valid pose. `shaders/forward/skinning.wgsl` does the same on the GPU.
    pub fn compute_vertices(&self, joints: &[Mat4], morph_weights: &[f32]) -> [Vec<Vec3>; 2] {
        let (mut positions, mut normals) = (self.rest.positions.clone(), self.rest.normals.clone());
        for (target, &weight) in
            self.rest.morph_targets.iter().zip(morph_weights).filter(|&(_, &weight)| weight != 0.0)
        {
            for (values, deltas) in [(&mut positions, &target.positions), (&mut normals, &target.normals)] {
                values.iter_mut().zip(deltas).for_each(|(value, delta)| *value += *delta * weight);
            }
        }
        for (vertex, (position, normal)) in
            positions.iter_mut().zip(&mut normals).enumerate().filter(|_| !joints.is_empty())
        {
            let (indices, weights) = get_influences(&self.rest, vertex);
            let influences = (0..4).filter(|&index| weights[index] > 0.0);
            if let Some(matrix) = influences
                .map(|index| joints[indices[index] as usize] * weights[index])
                .reduce(|sum, term| sum + term)
            {
                let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_mat4(matrix);
                *position = (matrix * position.extend(1.0)).truncate();
                *normal =
                    (Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * *normal).normalize_or(*normal);
            }
        }
        [positions, normals]
    }
}
