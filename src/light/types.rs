//! The three types of light.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::options::ShadowOptions;

/// A light as far away as the sun. Its shadow is split into cascades along each view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DirectionalLight {
    /// The way the light travels, in world space. Any length but zero.
    pub direction: Vec3,
    /// The number of cascades, 1 to 4. Default: 4.
    pub splits: u32,
    /// The distribution of the splits: 0 is uniform, and 1 logarithmic. Orthographic views ignore it.
    /// Default: 0.8.
    pub lambda: f32,
    /// The view depth at which shadows end. Default: `None`, as far as the camera sees.
    pub distance: Option<f32>,
    /// The length over which shadows fade out before `distance`. Default: `None`, a tenth of it.
    pub fade_length: Option<f32>,
    /// Size, filter, bias and layers.
    pub shadow: ShadowOptions,
}

impl DirectionalLight {
    /// A light that travels along `direction`, with default options.
    pub fn new(direction: Vec3) -> Self {
        Self {
            direction,
            splits: 4,
            lambda: 0.8,
            distance: None,
            fade_length: None,
            shadow: Default::default(),
        }
    }
}

/// A punctual light that shines in a cone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpotLight {
    /// Where it is, in world space.
    pub position: Vec3,
    /// The cone's axis, in world space. Any length but zero.
    pub direction: Vec3,
    /// How far it reaches, above 0. Infinity is allowed.
    pub range: f32,
    /// The angle from the axis, in radians, at which the light starts to fall off. Shadows ignore it. Default: 0.
    pub inner_angle: f32,
    /// The angle from the axis, in radians, at which the light ends: above 0, up to π. One slice serves up to
    /// 80°, and wider cones spread the same number of texels over a cube. Default: π/4.
    pub outer_angle: f32,
    /// Size, filter, bias and layers.
    pub shadow: ShadowOptions,
}

impl SpotLight {
    /// A spot light with default angles and options.
    pub fn new(position: Vec3, direction: Vec3, range: f32) -> Self {
        Self {
            position,
            direction,
            range,
            inner_angle: 0.0,
            outer_angle: FRAC_PI_4,
            shadow: Default::default(),
        }
    }

    /// A flat slice would spend nearly all its texels on the rim of such a cone.
    pub(crate) fn needs_cube(&self) -> bool {
        self.outer_angle > 80.001_f32.to_radians()
    }
}

/// A punctual light that shines in all directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// Where it is, in world space.
    pub position: Vec3,
    /// How far it reaches, above 0. Infinity is allowed.
    pub range: f32,
    /// Size, filter, bias and layers.
    pub shadow: ShadowOptions,
}

impl PointLight {
    /// A point light with default options.
    pub fn new(position: Vec3, range: f32) -> Self {
        Self { position, range, shadow: ShadowOptions { size: 512, ..Default::default() } }
    }
}
