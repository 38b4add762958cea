use glam::camera::rh::proj::{directx, opengl};
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

use super::BoundingBox;

/// Where a box lies in relation to a camera's frustum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrustumIntersect {
    /// Wholly beyond one of the planes.
    Outside,
    /// Wholly within.
    Inside,
    /// Neither.
    Intersects,
}

/// jME3's camera. Its matrices follow OpenGL: the view looks along −z, and clip depth runs from −1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    width: u32,
    height: u32,
    location: Vec3,
    /// The columns are left, up and forward.
    axes: Mat3,
    near: f32,
    far: f32,
    /// Left, right, top and bottom, on the near plane.
    sides: [f32; 4],
    parallel: bool,
    projection_override: Option<Mat4>,
    /// Left, right, bottom and top, as fractions of the size.
    view_port: [f32; 4],
}

impl Camera {
    /// A camera at the origin that looks along +z, with a parallel projection from 1 to 2.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            location: Vec3::ZERO,
            axes: Mat3::IDENTITY,
            near: 1.0,
            far: 2.0,
            sides: [-0.5, 0.5, 0.5, -0.5],
            parallel: true,
            projection_override: None,
            view_port: [0.0, 1.0, 0.0, 1.0],
        }
    }

    /// The width of the whole target, in pixels.
    #[doc(alias = "getWidth")]
    pub fn get_width(&self) -> u32 {
        self.width
    }

    /// The height of the whole target, in pixels.
    #[doc(alias = "getHeight")]
    pub fn get_height(&self) -> u32 {
        self.height
    }

    /// Sets the size in pixels. With `fix_aspect` the frustum widens or narrows to keep pixels square.
    pub fn resize(&mut self, width: u32, height: u32, fix_aspect: bool) {
        (self.width, self.height) = (width, height);
        if fix_aspect {
            let [_, _, width, height] = self.pixel_rectangle();
            let right = self.sides[2] * width as f32 / height as f32;
            (self.sides[0], self.sides[1]) = (-right, right);
        }
    }

    /// Draws into part of the target. The sides are fractions of its size, from the bottom left.
    #[doc(alias = "setViewPort")]
    pub fn set_view_port(&mut self, left: f32, right: f32, bottom: f32, top: f32) {
        self.view_port = [left, right, bottom, top].map(|side| side.clamp(0.0, 1.0));
    }

    /// The part of the target that is drawn: x, y, width and height from the top left. Never empty.
    pub(crate) fn pixel_rectangle(&self) -> [u32; 4] {
        let span = |from: f32, to: f32, size: u32| {
            let start = ((from * size as f32) as u32).min(size.saturating_sub(1));
            (start, ((to * size as f32) as u32).saturating_sub(start).max(1))
        };
        let [left, right, bottom, top] = self.view_port;
        let ((x, width), (y, height)) =
            (span(left, right, self.width), span(1.0 - top, 1.0 - bottom, self.height));
        [x, y, width, height]
    }

    /// The position in the world.
    #[doc(alias = "getLocation")]
    pub fn get_location(&self) -> Vec3 {
        self.location
    }

    /// Moves the camera without turning it.
    #[doc(alias = "setLocation")]
    pub fn set_location(&mut self, location: Vec3) {
        self.location = location;
    }

    /// The rotation that takes +x to the camera's left, +y to its up and +z to its direction.
    #[doc(alias = "getRotation")]
    pub fn get_rotation(&self) -> Quat {
        Quat::from_mat3(&self.axes)
    }

    /// See [`Self::get_rotation`].
    #[doc(alias = "setRotation")]
    pub fn set_rotation(&mut self, rotation: Quat) {
        self.axes = Mat3::from_quat(rotation.normalize());
    }

    /// Sets all three unit axes.
    #[doc(alias = "setAxes")]
    pub fn set_axes(&mut self, left: Vec3, up: Vec3, direction: Vec3) {
        self.axes = Mat3::from_cols(left, up, direction);
    }

    /// The unit vector to the left of the picture.
    #[doc(alias = "getLeft")]
    pub fn get_left(&self) -> Vec3 {
        self.axes.x_axis
    }

    /// The unit vector to the top of the picture.
    #[doc(alias = "getUp")]
    pub fn get_up(&self) -> Vec3 {
        self.axes.y_axis
    }

    /// The unit vector into the picture.
    #[doc(alias = "getDirection")]
    pub fn get_direction(&self) -> Vec3 {
        self.axes.z_axis
    }

    /// Turns towards a point in the world.
    #[doc(alias = "lookAt")]
    pub fn look_at(&mut self, position: Vec3, up: Vec3) {
        self.look_at_direction(position - self.location, up);
    }

    /// Turns to look along `direction`. Where that is parallel to `up`, a fixed roll is chosen.
    #[doc(alias = "lookAtDirection")]
    pub fn look_at_direction(&mut self, direction: Vec3, up: Vec3) {
        let direction = direction.normalize_or(self.get_direction());
        let left = [up.normalize_or_zero(), Vec3::Z, Vec3::Y]
            .map(|up| up.cross(direction))
            .into_iter()
            .find(|left| left.length_squared() > 1e-10)
            .map_or(Vec3::X, Vec3::normalize);
        self.set_axes(left, direction.cross(left), direction);
    }

    /// Sets the six planes. The sides are measured on the near plane.
    #[doc(alias = "setFrustum")]
    pub fn set_frustum(&mut self, near: f32, far: f32, left: f32, right: f32, top: f32, bottom: f32) {
        (self.near, self.far, self.sides) = (near, far, [left, right, top, bottom]);
    }

    /// Makes the projection a perspective one. `fov_y` is in degrees.
    #[doc(alias = "setFrustumPerspective")]
    pub fn set_frustum_perspective(&mut self, fov_y: f32, aspect: f32, near: f32, far: f32) {
        let top = (fov_y.to_radians() * 0.5).tan() * near;
        self.set_frustum(near, far, -top * aspect, top * aspect, top, -top);
        self.parallel = false;
    }

    /// The distance to the near plane.
    #[doc(alias = "getFrustumNear")]
    pub fn get_frustum_near(&self) -> f32 {
        self.near
    }

    /// The distance to the far plane.
    #[doc(alias = "getFrustumFar")]
    pub fn get_frustum_far(&self) -> f32 {
        self.far
    }

    /// Moves the far plane.
    #[doc(alias = "setFrustumFar")]
    pub fn set_frustum_far(&mut self, far: f32) {
        self.far = far;
    }

    /// The right side, on the near plane.
    #[doc(alias = "getFrustumRight")]
    pub fn get_frustum_right(&self) -> f32 {
        self.sides[1]
    }

    /// The top side, on the near plane.
    #[doc(alias = "getFrustumTop")]
    pub fn get_frustum_top(&self) -> f32 {
        self.sides[2]
    }

    /// Whether the projection is orthographic.
    #[doc(alias = "isParallelProjection")]
    pub fn is_parallel_projection(&self) -> bool {
        self.parallel
    }

    /// Chooses between an orthographic and a perspective projection.
    #[doc(alias = "setParallelProjection")]
    pub fn set_parallel_projection(&mut self, parallel: bool) {
        self.parallel = parallel;
    }

    /// Uses `projection` in place of the frustum's own, until it is set to `None`.
    #[doc(alias = "setProjectionMatrix")]
    pub fn set_projection_matrix(&mut self, projection: Option<Mat4>) {
        self.projection_override = projection;
    }

    /// From world space to view space.
    #[doc(alias = "getViewMatrix")]
    pub fn get_view_matrix(&self) -> Mat4 {
        look_to_mat4(self.location, self.get_direction().normalize(), self.get_up().normalize())
    }

    /// From view space to OpenGL's clip space.
    #[doc(alias = "getProjectionMatrix")]
    pub fn get_projection_matrix(&self) -> Mat4 {
        let [left, right, top, bottom] = self.sides;
        let project = if self.parallel { opengl::orthographic } else { opengl::frustum };
        self.projection_override.unwrap_or_else(|| project(left, right, bottom, top, self.near, self.far))
    }

    /// From world space to OpenGL's clip space.
    #[doc(alias = "getViewProjectionMatrix")]
    pub fn get_view_projection_matrix(&self) -> Mat4 {
        self.get_projection_matrix() * self.get_view_matrix()
    }

    /// From view space to wgpu's clip space, with depth 1 on the near plane and 0 on the far one.
    /// The host's depth buffer holds this depth.
    pub fn reversed_projection(&self) -> Mat4 {
        if let Some(projection) = self.projection_override {
            return Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * -0.5, Vec4::new(0.0, 0.0, 0.5, 1.0))
                * projection;
        }
        let [left, right, top, bottom] = self.sides;
        if self.parallel {
            return directx::orthographic(left, right, bottom, top, self.far, self.near);
        }
        // Remapping OpenGL's depth would round away the precision that reversing it gains.
        let mut projection = self.get_projection_matrix();
        projection.z_axis.z = self.near / (self.far - self.near);
        projection.w_axis.z = self.near + self.near * projection.z_axis.z;
        projection
    }

    /// The point in the world behind a pixel (from the bottom left), at a window depth from 0 to 1.
    #[doc(alias = "getWorldCoordinates")]
    pub fn get_world_coordinates(&self, screen: Vec2, depth: f32) -> Vec3 {
        let [left, right, bottom, top] = self.view_port;
        let fraction = screen / Vec2::new(self.width as f32, self.height as f32);
        let window =
            ((fraction - Vec2::new(left, bottom)) / Vec2::new(right - left, top - bottom)).extend(depth);
        let world_from_clip = self.get_view_projection_matrix().as_dmat4().inverse();
        world_from_clip.project_point3((window * 2.0 - 1.0).as_dvec3()).as_vec3()
    }

    /// The pixel (from the bottom left) and window depth of a point in the world.
    #[doc(alias = "getScreenCoordinates")]
    pub fn get_screen_coordinates(&self, world: Vec3) -> Vec3 {
        let [left, right, bottom, top] = self.view_port;
        let window = self.get_view_projection_matrix().project_point3(world) * 0.5 + 0.5;
        let fraction = Vec2::new(left, bottom) + window.truncate() * Vec2::new(right - left, top - bottom);
        (fraction * Vec2::new(self.width as f32, self.height as f32)).extend(window.z)
    }

    /// Tests a box in world space against the six planes.
    pub fn contains(&self, bound: &BoundingBox) -> FrustumIntersect {
        let rows = self.get_view_projection_matrix().transpose();
        let mut result = FrustumIntersect::Inside;
        for plane in [rows.x_axis, rows.y_axis, rows.z_axis].into_iter().flat_map(|row| [row, -row]) {
            let plane = rows.w_axis + plane;
            let (distance, reach) =
                (plane.dot(bound.center.extend(1.0)), plane.truncate().abs().dot(bound.extent));
            if distance < -reach {
                return FrustumIntersect::Outside;
            } else if distance < reach {
                result = FrustumIntersect::Intersects;
            }
        }
        result
    }

    /// Whether any part of the box may be seen.
    pub(crate) fn sees(&self, bound: &BoundingBox) -> bool {
        self.contains(bound) != FrustumIntersect::Outside
    }
}
