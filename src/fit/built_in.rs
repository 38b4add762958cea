//! The built-in lights as [`ShadowMap`]s.

use std::f32::consts::PI;

use super::cascades::fit_cascades;
use super::punctual::LampFitter;
use super::scene::FitScene;
use super::shadow_map::ShadowMap;
use super::slice::ShadowMapSlice;
use crate::error::{Error, require, require_direction, require_non_negative};
use crate::light::options::ShadowOptions;
use crate::light::source::LightSource;
use crate::light::types::{DirectionalLight, PointLight, SpotLight};

impl ShadowMap for DirectionalLight {
    fn source(&self) -> LightSource {
        LightSource::Directional { direction: self.direction }
    }

    fn options(&self) -> ShadowOptions {
        self.shadow
    }

    fn slice_count(&self) -> usize {
        self.splits as usize
    }

    fn validate(&self) -> Result<(), Error> {
        require((0.0..=1.0).contains(&self.lambda), "lambda", self.lambda, "from 0 to 1")?;
        let distance = self.distance.unwrap_or(1.0);
        require(
            distance > 0.0 && distance.is_finite(),
            "the shadow distance",
            distance,
            "finite and above 0",
        )?;
        require_non_negative("fade_length", self.fade_length.unwrap_or(0.0))
    }

    fn lists_casters(&self) -> bool {
        false
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        fit_cascades(self, scene)
    }
}

impl ShadowMap for SpotLight {
    fn source(&self) -> LightSource {
        let Self { position, range, .. } = *self;
        if self.needs_cube() {
            LightSource::Cube { position, range }
        } else {
            LightSource::Spot { position, range }
        }
    }

    fn options(&self) -> ShadowOptions {
        let size = self.shadow.size;
        let face_size = (size / 8 * 3).max(ShadowOptions::MIN_SIZE.min(size));
        ShadowOptions { size: if self.needs_cube() { face_size } else { size }, ..self.shadow }
    }

    fn slice_count(&self) -> usize {
        if self.needs_cube() { 6 } else { 1 }
    }

    fn validate(&self) -> Result<(), Error> {
        let (inner, outer) = (self.inner_angle, self.outer_angle);
        require_direction("the light's direction", self.direction)?;
        require((1e-4..=PI).contains(&outer), "outer_angle", outer, "above 0 and at most π radians")?;
        require((0.0..=outer).contains(&inner), "inner_angle", inner, "from 0 to outer_angle")
    }

    fn lists_casters(&self) -> bool {
        false
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        let fitter = LampFitter::new(scene, self.position, self.range);
        if self.needs_cube() {
            fitter.cropped_cube()
        } else {
            vec![fitter.cropped(self.direction, self.outer_angle.tan())]
        }
    }
}

impl ShadowMap for PointLight {
    fn source(&self) -> LightSource {
        LightSource::Cube { position: self.position, range: self.range }
    }

    fn options(&self) -> ShadowOptions {
        self.shadow
    }

    fn slice_count(&self) -> usize {
        6
    }

    fn lists_casters(&self) -> bool {
        false
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        LampFitter::new(scene, self.position, self.range).cropped_cube()
    }
}
