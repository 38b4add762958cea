//! Affine transforms, and the oriented bounding boxes that they make of a mesh's bounds.

use glam::{Mat3A, Mat4, Vec3A, Vec4};

use super::aabb::Aabb;
use super::bounds::Bounds;
use crate::error::{Error, is_in_world, require, require_affine};

/// An affine `world_from_model` matrix, as its first three rows. It has the layout of WGSL's `mat3x4f`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Transform {
    pub rows: [Vec4; 3],
}

impl From<Mat4> for Transform {
    fn from(matrix: Mat4) -> Self {
        let rows = matrix.transpose();
        Self { rows: [rows.x_axis, rows.y_axis, rows.z_axis] }
    }
}

impl From<Transform> for Mat4 {
    fn from(Transform { rows: [x, y, z] }: Transform) -> Self {
        Self::from_cols(x, y, z, Vec4::W).transpose()
    }
}

/// An oriented bounding box, intersected with a sphere about its center.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Obb {
    pub center: Vec3A,
    pub half_axes: Mat3A,
    pub radius: f32,
}

impl Obb {
    /// `max_scale` is an upper bound on the factor by which `world_from_model` scales a length.
    pub fn new(bounds: &Bounds, world_from_model: &Mat4, max_scale: f32) -> Self {
        Self {
            center: world_from_model.transform_point3a(bounds.center.into()),
            half_axes: Mat3A::from_mat4(*world_from_model).mul_diagonal_scale(bounds.half_extent),
            radius: bounds.radius * max_scale,
        }
    }

    pub fn to_aabb(self) -> Aabb {
        let half_axes = self.half_axes.abs();
        let half_extent = half_axes.x_axis + half_axes.y_axis + half_axes.z_axis;
        Aabb::from_center(self.center, half_extent.min(Vec3A::splat(self.radius)))
    }

    /// This box in the space that has `origin` as its origin and the rows of `rotation` as its axes.
    pub fn to_space(self, rotation: &Mat3A, origin: Vec3A) -> Self {
        Self { center: *rotation * (self.center - origin), half_axes: *rotation * self.half_axes, ..self }
    }

    pub fn corners(&self) -> [Vec3A; 8] {
        Aabb::from_center(Vec3A::ZERO, Vec3A::ONE).corners().map(|signs| self.center + self.half_axes * signs)
    }
}

/// A validated transform of a mesh, with what culling derives from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TransformedBounds {
    pub transform: Transform,
    pub aabb: Aabb,
    /// An upper bound on the factor by which lengths are scaled. It is negative if the transform mirrors.
    pub signed_scale: f32,
}

impl TransformedBounds {
    #[inline]
    pub fn new(bounds: &Bounds, world_from_model: Mat4) -> Result<Self, Error> {
        require_affine("transform", world_from_model)?;
        let linear = Mat3A::from_mat4(world_from_model);
        // Gershgorin's bound on the largest singular value. It is exact unless there is shear.
        let max_scale = ((linear.transpose() * linear).abs() * Vec3A::ONE).max_element().sqrt();
        let aabb = Obb::new(bounds, &world_from_model, max_scale).to_aabb();
        let expected = "one that keeps the mesh within 1e12 of the origin";
        let is_valid = is_in_world(aabb.min.into()) && is_in_world(aabb.max.into());
        require(is_valid, "transform", world_from_model, expected)?;
        let signed_scale = if linear.determinant() < 0.0 { -max_scale } else { max_scale };
        Ok(Self { transform: world_from_model.into(), aabb, signed_scale })
    }
}
