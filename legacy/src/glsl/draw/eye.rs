//! A camera as jME3's shaders see it, and the world parameters that come from it.

use glam::{DMat3, DMat4, DVec4, Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::block::Block;
use crate::{ParamValue, host::frame_state::FrameState, shadow::opengl_from_reversed};

/// A name under `WorldParameters`. Its uniform has `g_` in front.
#[derive(Clone, Copy, Debug, strum::EnumString)]
pub(super) enum WorldParameter {
    WorldMatrix,
    WorldMatrixInverse,
    ViewMatrix,
    ViewMatrixInverse,
    ProjectionMatrix,
    ProjectionMatrixInverse,
    WorldViewMatrix,
    WorldViewMatrixInverse,
    ViewProjectionMatrix,
    ViewProjectionMatrixInverse,
    WorldViewProjectionMatrix,
    WorldViewProjectionMatrixInverse,
    NormalMatrix,
    NormalMatrixInverse,
    #[strum(serialize = "WorldNormalMatrix", serialize = "WorldMatrixInverseTranspose")]
    WorldNormalMatrix,
    ViewPort,
    Resolution,
    ResolutionInverse,
    Aspect,
    FrustumNearFar,
    CameraPosition,
    CameraDirection,
    CameraLeft,
    CameraUp,
    Time,
    Tpf,
    FrameRate,
}

impl WorldParameter {
    pub fn changes_with_time(self) -> bool {
        matches!(self, Self::Time | Self::Tpf | Self::FrameRate)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    /// Seconds since the first frame, and since the last.
    pub time: f32,
    pub tpf: f32,
}

impl Clock {
    pub fn of(frame: &FrameState) -> Self {
        Self { time: frame.time, tpf: frame.tpf }
    }
}

pub(super) struct Eye {
    pub view: Mat4,
    /// To OpenGL's clip space.
    pub projection: Mat4,
    /// To the reversed clip space of the pass.
    reversed_projection: Mat4,
    location: Vec3,
    offset_from_clip: Mat4,
    size: Vec2,
    clock: Clock,
}

impl Eye {
    pub fn new(camera: &inpass::Camera, clock: Clock) -> Self {
        let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
        let projection =
            if camera.is_reversed() { camera.clip_from_view } else { reverse * camera.clip_from_view };
        Self::from_matrices(camera.view_from_world, projection, camera.size.as_vec2(), clock)
    }

    /// The light's camera for a shadow slice, which the core keeps as one matrix.
    pub fn of_slice(clip_from_world: Mat4, clock: Clock) -> Self {
        let whole = clip_from_world.as_dmat4();
        let [x, y, z, w] = std::array::from_fn(|index| whole.row(index));
        let is_parallel = w.xyz() == glam::DVec3::ZERO;
        let back = if is_parallel { z.xyz() } else { -w.xyz() }.normalize();
        let right = x.xyz().reject_from_normalized(back).normalize();
        // As in jME3, a sun's camera is at the origin. A lamp's is where x, y and w are all zero.
        let location = match is_parallel {
            true => glam::DVec3::ZERO,
            false => {
                DMat3::from_cols(x.xyz(), y.xyz(), w.xyz()).transpose().inverse()
                    * -glam::dvec3(x.w, y.w, w.w)
            }
        };
        let world_from_view =
            DMat4::from_mat3_translation(DMat3::from_cols(right, back.cross(right), back), location);
        Self::from_matrices(
            world_from_view.inverse().as_mat4(),
            (whole * world_from_view).as_mat4(),
            Vec2::ONE,
            clock,
        )
    }

    fn from_matrices(view: Mat4, reversed_projection: Mat4, size: Vec2, clock: Clock) -> Self {
        let projection = opengl_from_reversed(reversed_projection);
        let mut clip_from_offset = projection.as_dmat4() * DMat4 { w_axis: DVec4::W, ..view.as_dmat4() };
        let mut pick = DMat4::IDENTITY;
        // Under perspective w gives the distance far more exactly than z does, so z is left out.
        if projection.z_axis.w != 0.0 {
            let [x, y, _, w] = std::array::from_fn(|index| clip_from_offset.row(index).xyz().extend(0.0));
            clip_from_offset = DMat4::from_cols(x, y, w, DVec4::W).transpose();
            pick = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::ZERO, DVec4::Z);
        }
        let offset_from_clip = (clip_from_offset.inverse() * pick).as_mat4();
        Self {
            view,
            projection,
            reversed_projection,
            location: view.inverse().w_axis.xyz(),
            offset_from_clip,
            size,
            clock,
        }
    }

    /// Writes the world parameters and the wrapper's uniforms, for an object at `world`.
    pub fn place(&self, block: &mut Block, world: Mat4) {
        block.set_world_parameters(|parameter| self.value(parameter, world));
        let Mat4 { z_axis, w_axis, .. } = self.reversed_projection;
        block.set("inpass_depth_from_w", || {
            if z_axis.w == 0.0 { Vec2::ZERO } else { Vec2::new(z_axis.z / z_axis.w, w_axis.z) }
        });
        block.set("inpass_offset_from_clip", || self.offset_from_clip);
        block.set("inpass_origin", || self.location);
        block.set("inpass_target_height", || self.size.y);
        block.set("inpass_instance_data", || {
            let turn = world.to_scale_rotation_translation().1.inverse().to_array();
            Mat4::from_cols_array_2d(&std::array::from_fn(|index| {
                world.col(index).with_w(turn[index]).to_array()
            }))
        });
    }

    fn value(&self, parameter: WorldParameter, world: Mat4) -> ParamValue {
        use WorldParameter::*;

        let Self { view, projection, size, clock, .. } = *self;
        let for_normals = |matrix| Mat3::from_mat4(matrix).inverse().transpose();
        let plane_distance = |z: f32| -projection.inverse().project_point3(Vec3::Z * z).z;
        match parameter {
            WorldMatrix => world.into(),
            WorldMatrixInverse => world.inverse().into(),
            ViewMatrix => view.into(),
            ViewMatrixInverse => view.inverse().into(),
            ProjectionMatrix => projection.into(),
            ProjectionMatrixInverse => projection.inverse().into(),
            WorldViewMatrix => (view * world).into(),
            WorldViewMatrixInverse => (view * world).inverse().into(),
            ViewProjectionMatrix => (projection * view).into(),
            ViewProjectionMatrixInverse => (view.inverse() * projection.inverse()).into(),
            WorldViewProjectionMatrix => (projection * (view * world)).into(),
            WorldViewProjectionMatrixInverse => ((view * world).inverse() * projection.inverse()).into(),
            NormalMatrix => for_normals(view * world).into(),
            NormalMatrixInverse => Mat3::from_mat4(view * world).transpose().into(),
            WorldNormalMatrix => for_normals(world).into(),
            ViewPort => Vec4::new(0.0, 0.0, size.x, size.y).into(),
            Resolution => size.into(),
            ResolutionInverse => size.recip().into(),
            Aspect => (size.x / size.y).into(),
            // A lamp's slice has no far plane.
            FrustumNearFar => Vec2::new(plane_distance(-1.0), plane_distance(1.0).abs().min(1e12)).into(),
            CameraPosition => self.location.into(),
            CameraDirection => (-view.row(2).xyz()).into(),
            CameraLeft => (-view.row(0).xyz()).into(),
            CameraUp => view.row(1).xyz().into(),
            Time => clock.time.into(),
            Tpf => clock.tpf.into(),
            FrameRate => (if clock.tpf > 0.0 { clock.tpf.recip() } else { 0.0 }).into(),
        }
    }
}
