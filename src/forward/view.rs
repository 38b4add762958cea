//! A view, and the uniforms that its draws share.

use glam::{Mat2, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::handles::LightHandle;
use super::target::TargetFormat;
use crate::geometry::camera::{Camera, Frustum};

/// What a view shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// The scene.
    #[default]
    Shaded,
    /// One light's visibility, in grey.
    Visibility(LightHandle),
    /// The scene, tinted by one light's cascades or cube faces.
    Cascades(LightHandle),
}

/// A camera, and how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The camera. Give it the viewport's size.
    pub camera: Camera,
    /// The formats of the pass.
    pub target: TargetFormat,
    /// Light that comes from everywhere, as the colour that it gives a white surface. Default: black.
    pub ambient: Vec3,
    /// Default: the scene.
    pub show: Show,
}

impl View {
    /// A view of the scene, with no ambient light.
    pub fn new(camera: Camera, target: impl Into<TargetFormat>) -> Self {
        Self { camera, target: target.into(), ambient: Vec3::ZERO, show: Show::Shaded }
    }

    /// Whether the view matrix reflects, or the projection flips an axis, which reverses every triangle's winding.
    pub(super) fn is_mirrored(&self) -> bool {
        let Camera { view_from_world, clip_from_view, .. } = self.camera;
        let screen_from_view = Mat2::from_cols(clip_from_view.x_axis.xy(), clip_from_view.y_axis.xy());
        view_from_world.determinant() * screen_from_view.determinant() * self.camera.forward_sign() > 0.0
    }
}

/// `InpassFrame` of `shaders/forward/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct ViewUniforms {
    clip_from_relative: Mat4,
    eye: Vec3,
    shown_shadow: u32,
    ambient: Vec3,
    is_orthographic: u32,
    forward: Vec4,
}

impl ViewUniforms {
    pub fn new(view: &View, frustum: &Frustum, shown_shadow: u32) -> Self {
        Self {
            clip_from_relative: frustum.get_clip_from_relative().as_mat4(),
            eye: frustum.eye,
            shown_shadow,
            ambient: view.ambient,
            is_orthographic: view.camera.is_orthographic().into(),
            forward: frustum.depth_plane,
        }
    }
}
