//! The old classes as the core's [`ShadowMap`]s.

use glam::{Mat4, Vec3, Vec4};
use inpass::{CasterId, FitScene, LampFitter, LightSource, ShadowMap, ShadowMapSlice, ShadowOptions};

use crate::Camera;
use crate::host::LightValues;

/// Where jME3's six point-light maps lie in the core's order of faces.
pub(crate) const OLD_FACE_ORDER: [usize; 6] = [3, 2, 5, 4, 1, 0];

/// The direction and up vector of jME3's cube faces, in the core's order.
const CUBE_FACES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::Z),
    (Vec3::NEG_Y, Vec3::NEG_Z),
    (Vec3::Z, Vec3::Y),
    (Vec3::NEG_Z, Vec3::Y),
];

/// Turns a projection with reversed depth into one for OpenGL's clip space.
pub(crate) fn opengl_from_reversed(projection: Mat4) -> Mat4 {
    Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * -2.0, Vec4::Z + Vec4::W) * projection
}

pub(super) fn source_of(light: &LightValues) -> LightSource {
    let LightValues { position, direction, .. } = *light;
    match light.kind {
        crate::LightType::Spot => LightSource::Spot { position, range: light.range() },
        crate::LightType::Point => LightSource::Cube { position, range: light.range() },
        crate::LightType::Directional | crate::LightType::Ambient => LightSource::Directional { direction },
    }
}

/// A lamp with jME3's projection, roll and size, on whose texel grid users' soft edges depend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WholeLamp {
    pub light: LightValues,
    pub options: ShadowOptions,
}

impl ShadowMap for WholeLamp {
    fn source(&self) -> LightSource {
        source_of(&self.light)
    }

    fn options(&self) -> ShadowOptions {
        self.options
    }

    fn slice_count(&self) -> usize {
        if self.light.kind == crate::LightType::Spot { 1 } else { CUBE_FACES.len() }
    }

    fn lists_casters(&self) -> bool {
        false
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        let lamp = LampFitter::new(scene, self.light.position, self.light.range());
        if self.light.kind == crate::LightType::Spot {
            return vec![lamp.whole(self.light.direction, Vec3::Y, self.light.outer_angle.tan())];
        }
        CUBE_FACES.iter().map(|&(direction, up)| lamp.whole(direction, up, 1.0)).collect()
    }
}

/// The light cameras of a [`LegacyShadowRenderer`](super::LegacyShadowRenderer) at one moment, as a light for
/// [`inpass::ShadowScene::add_light`] and [`set_light`](inpass::ShadowScene::set_light).
#[derive(Clone, Debug, PartialEq)]
pub struct CameraShadowMap {
    pub(super) source: LightSource,
    pub(super) options: ShadowOptions,
    pub(super) maps: Vec<CameraMap>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CameraMap {
    pub camera: Camera,
    pub view_depth_end: f32,
    /// Sorted.
    pub casters: Option<Vec<CasterId>>,
}

impl CameraShadowMap {
    /// Lets only `casters` into map `index`. Otherwise it draws all that its camera sees.
    pub fn set_casters(&mut self, index: usize, mut casters: Vec<CasterId>) {
        casters.sort_unstable();
        if let Some(map) = self.maps.get_mut(index) {
            map.casters = Some(casters);
        }
    }
}

impl ShadowMap for CameraShadowMap {
    fn source(&self) -> LightSource {
        self.source
    }

    fn options(&self) -> ShadowOptions {
        self.options
    }

    fn slice_count(&self) -> usize {
        self.maps.len()
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        let mut slices = vec![ShadowMapSlice::default(); self.maps.len()];
        for (index, CameraMap { camera, view_depth_end, casters }) in self.maps.iter().enumerate() {
            let to_unit_depth =
                Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * 0.5, Vec4::new(0.0, 0.0, 0.5, 1.0));
            let projection = to_unit_depth * camera.get_projection_matrix();
            let mut slice = ShadowMapSlice::from_camera(scene, camera.get_view_matrix(), projection);
            slice.view_depth_end = *view_depth_end;
            if let Some(chosen) = casters {
                slice.casters.retain(|caster| chosen.binary_search(caster).is_ok());
            }
            slices[if matches!(self.source, LightSource::Cube { .. }) {
                OLD_FACE_ORDER[index]
            } else {
                index
            }] = slice;
        }
        slices
    }
}
