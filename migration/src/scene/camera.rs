use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};

use super::Lens;

/// Where the scene is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The eye, in world space.
    pub position: Vec3,
    /// The point at the picture's centre, which `view` orbits.
    pub look_at: Vec3,
    /// The wanted up direction. If the camera looks along it, another axis takes its place.
    pub up: Vec3,
    /// The kind of projection.
    pub lens: Lens,
    /// The distance to the near plane.
    pub near: f32,
    /// The distance to the far plane.
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: Vec3::new(0.0, 0.0, 10.0),
            look_at: Vec3::ZERO,
            up: Vec3::Y,
            lens: Lens::Perspective { fov_y: 45f32.to_radians() },
            near: 0.1,
            far: 1000.0,
        }
    }
}

impl Camera {
    /// The unit direction of view.
    pub fn direction(&self) -> Vec3 {
        (self.look_at - self.position).normalize_or(Vec3::NEG_Z)
    }

    /// `up`, or another axis where the camera looks straight along it.
    pub(crate) fn usable_up(&self) -> Vec3 {
        let is_across = |up: &Vec3| up.dot(self.direction()).abs() <= 0.9999;
        [self.up.normalize_or(Vec3::Y), Vec3::Z].into_iter().find(is_across).unwrap_or(Vec3::Y)
    }

    /// The view matrix.
    pub fn view_from_world(&self) -> Mat4 {
        view::look_to_mat4(self.position, self.direction(), self.usable_up())
    }

    /// The projection matrix, reversed for precision: depth is 1 at the near plane and 0 at the far one.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        match self.lens {
            Lens::Perspective { fov_y } => directx::perspective(fov_y, aspect, self.far, self.near),
            Lens::Orthographic { height } => {
                let (right, top) = (0.5 * height * aspect, 0.5 * height);
                directx::orthographic(-right, right, -top, top, self.far, self.near)
            }
        }
    }
}
