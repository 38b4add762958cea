//! A slice's projection in single precision, relative to a nearby origin so that distant scenes keep their texels.

use std::f64::consts::SQRT_2;

use glam::{DMat4, DVec3, DVec4, Mat4, UVec2, Vec2, Vec3A, Vec4};

use super::dirty_region::TexelRect;
use crate::fit::ROUNDING;
use crate::fit::depth_shells::DepthShell;
use crate::fit::slice::ShadowMapSlice;
use crate::geometry::aabb::Aabb;
use crate::geometry::camera::extract_planes;
use crate::geometry::convex::ConvexVolume;
use crate::geometry::obb::Transform;

/// What it takes to compute an instance's matrix. `shaders/instances.wgsl` does the same on the GPU.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct InstanceProjection {
    pub clip_from_relative: Mat4,
    /// The world position that `clip_from_relative` is relative to.
    pub origin: Vec3A,
    /// A LOD is moved away from the light by its error, or it would shadow the surface that it approximates. For an
    /// error that equals the tolerance, clip-space z loses the fraction x of itself, and then y.
    pub lod_bias: Vec2,
}

impl InstanceProjection {
    pub(super) fn for_shell(self, shell: &DepthShell) -> Self {
        Self { clip_from_relative: shell.get_shell_from_slice().as_mat4() * self.clip_from_relative, ..self }
    }

    #[inline]
    pub fn get_clip_from_model(&self, transform: Transform, error_fraction: f32) -> Mat4 {
        let mut relative_from_model = Mat4::from(transform);
        relative_from_model.w_axis -= self.origin.extend(0.0);
        let bias = self.lod_bias * error_fraction;
        let mut clip_from_model = Mat4::from_diagonal(Vec4::ONE.with_z(1.0 - bias.x))
            * self.clip_from_relative
            * relative_from_model;
        clip_from_model.w_axis.z -= bias.y;
        clip_from_model
    }
}

#[derive(Default)]
pub(super) struct SliceProjection {
    pub instance: InstanceProjection,
    /// In world space.
    pub frustum: ConvexVolume,
    /// Its signed distance at a world position is the LOD error that is allowed there.
    pub tolerance_plane: Vec4,
    pub is_mirrored: bool,
    size: UVec2,
}

impl SliceProjection {
    /// `light` is the position and range of a punctual light.
    pub fn update(
        &mut self,
        slice: &ShadowMapSlice,
        size: UVec2,
        light: Option<(Vec3A, f32)>,
        tolerance_texels: f32,
    ) {
        let clip_from_world = slice.clip_from_world;
        let get_center = || clip_from_world.inverse().project_point3(DVec3::Z * 0.5).as_vec3a();
        let origin = light.map_or_else(get_center, |(position, _)| position);
        // An oblong texel counts as a square one with the same diagonal.
        let tolerance = slice.texel_size_at(size).length() / SQRT_2 * f64::from(tolerance_texels);
        let lod_bias = match slice.is_perspective() {
            true => Vec2::X * (tolerance / (1.0 + tolerance)) as f32,
            false => Vec2::Y * (tolerance * clip_from_world.row(2).truncate().length()) as f32,
        };
        let translation = clip_from_world * origin.as_dvec3().extend(1.0);
        let clip_from_relative = DMat4 { w_axis: translation, ..clip_from_world }.as_mat4();
        self.instance = InstanceProjection { clip_from_relative, origin, lod_bias };
        let range_plane = light.filter(|_| slice.is_perspective()).map(|(_, range)| {
            (DVec4::W * (translation.w + f64::from(range)) - clip_from_world.row(3)).as_vec4()
        });
        let margin = Vec4::W * ROUNDING * origin.abs().max_element();
        self.frustum.clear();
        self.frustum.extend(extract_planes(clip_from_world).chain(range_plane).map(|plane| plane + margin));
        self.tolerance_plane = (clip_from_world.row(3) * tolerance).as_vec4();
        (self.is_mirrored, self.size) = (slice.is_mirrored(), size);
    }

    /// The world-space plane behind which an inner shell of a perspective slice draws nothing.
    pub fn get_far_plane(&self, slice: &ShadowMapSlice, shell: &DepthShell) -> Vec4 {
        let distance = 1.01 * slice.clip_from_world.w_axis.z / shell.projected.start;
        let margin = ROUNDING * self.instance.origin.abs().max_element();
        (DVec4::W * (distance + f64::from(margin)) - slice.clip_from_world.row(3)).as_vec4()
    }

    /// The texels that geometry inside a world-space box can cover.
    #[inline]
    pub fn get_footprint(&self, aabb: &Aabb) -> TexelRect {
        let InstanceProjection { clip_from_relative: matrix, origin, .. } = &self.instance;
        let half_extent = aabb.half_extent() + ROUNDING * aabb.min.abs().max(aabb.max.abs()).max_element();
        let center = matrix * (aabb.center() - origin).extend(1.0);
        let [x, y, z] =
            [matrix.x_axis * half_extent.x, matrix.y_axis * half_extent.y, matrix.z_axis * half_extent.z];
        let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        if center.w <= x.w.abs() + y.w.abs() + z.w.abs() {
            return TexelRect { min: UVec2::ZERO, max: self.size };
        }
        for side in [x + y, x - y, y - x, -x - y] {
            let (front, back) = (center + side + z, center + side - z);
            let corners =
                Vec4::new(front.x, front.y, back.x, back.y) / Vec4::new(front.w, front.w, back.w, back.w);
            (min, max) = (min.min(corners), max.max(corners));
        }
        let half_size = self.size.as_vec2() * 0.5;
        let top_left = (Vec2::new(min.x.min(min.z), -max.y.max(max.w)) + 1.0) * half_size;
        let bottom_right = (Vec2::new(max.x.max(max.z), -min.y.min(min.w)) + 1.0) * half_size;
        TexelRect {
            min: (top_left - 0.5).as_uvec2().min(self.size),
            max: (bottom_right + 1.5).as_uvec2().min(self.size),
        }
    }
}
