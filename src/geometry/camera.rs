//! Cameras, and what fitting needs to know of them.

use glam::{DMat4, DVec3, DVec4, Mat4, UVec2, Vec3, Vec4};

use crate::error::{Error, require, require_affine, require_position};

/// A camera: perspective or orthographic, centred or not, with ordinary, reversed or infinite depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The view matrix, without scale. An orthographic camera must look along its own −Z.
    pub view_from_world: Mat4,
    /// The projection, to wgpu's clip space (depth 0 to 1).
    pub clip_from_view: Mat4,
    /// The viewport's size in pixels. Slices shrink where their texels would be much finer than its pixels.
    /// Default: 4096 × 4096, which shrinks little.
    pub size: UVec2,
    /// The view is lit and shadowed by the lights that share a bit with this mask. Default: all bits.
    pub layers: u32,
}

impl Camera {
    /// A camera from its two matrices.
    pub fn new(view_from_world: Mat4, clip_from_view: Mat4) -> Self {
        Self { view_from_world, clip_from_view, size: UVec2::splat(4096), layers: u32::MAX }
    }

    /// The same camera with a viewport of this many pixels.
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// Whether things keep their size at any distance.
    pub(crate) fn is_orthographic(&self) -> bool {
        self.clip_from_view.row(3).truncate() == Vec3::ZERO
    }

    /// Whether depth falls with distance, so that a depth buffer is cleared to 0.
    pub fn is_reversed(&self) -> bool {
        if self.is_orthographic() {
            self.clip_from_view.z_axis.z > 0.0
        } else {
            self.clip_from_view.w_axis.z > 0.0
        }
    }

    /// Where the camera is, in world space.
    pub fn eye(&self) -> Vec3 {
        self.view_from_world.as_dmat4().inverse().w_axis.truncate().as_vec3()
    }

    /// The unit direction in which it looks, in world space.
    pub fn forward(&self) -> Vec3 {
        self.view_from_world.row(2).truncate().normalize_or_zero() * self.forward_sign()
    }

    /// The distance along [`Camera::forward`] that a value in the depth buffer stands for.
    pub fn view_depth(&self, buffer_depth: f32) -> f32 {
        let point = self.clip_from_view.as_dmat4().inverse() * DVec4::new(0.0, 0.0, buffer_depth.into(), 1.0);
        (point.z / point.w) as f32 * self.forward_sign()
    }

    /// Whether the camera looks along +Z or −Z of view space.
    pub(crate) fn forward_sign(&self) -> f32 {
        if self.clip_from_view.z_axis.w > 0.0 { 1.0 } else { -1.0 }
    }
}

/// A validated camera, with its planes in world space.
#[derive(Clone, Debug)]
pub(crate) struct Frustum {
    pub camera: Camera,
    pub eye: Vec3,
    /// Its signed distance is the view depth.
    pub depth_plane: Vec4,
    /// Unit normals point inwards. An infinite far plane is left out.
    pub planes: Vec<Vec4>,
    /// The width of a pixel in world units: at unit view depth under perspective.
    pub pixel_size_at_unit_depth: f32,
}

impl Frustum {
    pub fn new(camera: Camera) -> Result<Self, Error> {
        let Camera { view_from_world, clip_from_view, size, .. } = camera;
        let invertible =
            |matrix: Mat4| matrix.is_finite() && matrix.as_dmat4().inverse().as_mat4().is_finite();
        require_affine("the camera's view matrix", view_from_world)?;
        let rotation = glam::Mat3::from_mat4(view_from_world);
        let is_rigid = (rotation * rotation.transpose()).abs_diff_eq(glam::Mat3::IDENTITY, 1e-2);
        require(is_rigid, "the camera's view matrix", view_from_world, "free of scale and shear")?;
        require(
            invertible(clip_from_view),
            "the camera's projection",
            clip_from_view,
            "finite and invertible",
        )?;
        require(size.min_element() > 0, "the camera's size", size, "at least one pixel each way")?;
        let (eye, forward) = (camera.eye(), camera.forward());
        require_position("the camera's position", eye)?;

        let ndc_per_unit = glam::Vec2::new(clip_from_view.x_axis.x, clip_from_view.y_axis.y).abs();
        let planes: Vec<_> = extract_planes(clip_from_view.as_dmat4() * view_from_world.as_dmat4()).collect();
        Ok(Self {
            camera,
            eye,
            depth_plane: forward.extend(-forward.as_dvec3().dot(eye.as_dvec3()) as f32),
            planes,
            pixel_size_at_unit_depth: 2.0 / (ndc_per_unit * size.as_vec2()).max_element().max(1.0e-12),
        })
    }

    /// The projection of positions that are relative to `eye`.
    pub fn get_clip_from_relative(&self) -> DMat4 {
        let Camera { view_from_world, clip_from_view, .. } = self.camera;
        clip_from_view.as_dmat4() * view_from_world.as_dmat4() * DMat4::from_translation(self.eye.into())
    }

    /// A pixel's width in world units, at a view depth.
    pub fn pixel_size(&self, view_depth: f32) -> f32 {
        self.pixel_size_at_unit_depth * if self.camera.is_orthographic() { 1.0 } else { view_depth.max(0.0) }
    }

    /// The two planes that keep what lies between two view depths.
    pub fn slab(&self, near: f32, far: f32) -> [Vec4; 2] {
        [self.depth_plane - Vec4::W * near, Vec4::W * far - self.depth_plane]
    }
}

/// The planes of a clip volume (Gribb and Hartmann), with unit normals that point inwards.
pub(crate) fn extract_planes(clip_from_world: DMat4) -> impl Iterator<Item = Vec4> {
    let [x, y, z, w] = std::array::from_fn(|i| clip_from_world.row(i));
    [w + x, w - x, w + y, w - y, z, w - z]
        .into_iter()
        .filter(|plane| plane.truncate() != DVec3::ZERO)
        .map(|plane| (plane / plane.truncate().length()).as_vec4())
        .filter(|plane| plane.is_finite())
}
