//! The trait that turns a light into slices.

use std::any::Any;

use super::scene::FitScene;
use super::slice::ShadowMapSlice;
use crate::error::{Error, require, require_direction, require_position, require_within};
use crate::light::options::ShadowOptions;
use crate::light::source::LightSource;

/// A light's slices. The built-in lights implement it; so can you, for light cameras or culling of your own.
pub trait ShadowMap: Any + wgpu::WasmNotSendSync {
    /// Where the light comes from, which decides how a point finds its slice.
    fn source(&self) -> LightSource;

    /// Size, filter, bias and layers.
    fn options(&self) -> ShadowOptions;

    /// How many slices [`ShadowMap::fit`] returns.
    fn slice_count(&self) -> usize;

    /// Checks what only this type knows. The source and the options are checked for it.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Whether each slice draws only its [`casters`](ShadowMapSlice::casters). With false, that list is neither filled
    /// nor read, and a slice draws every caster in its frustum, which is much faster. Default: true.
    fn lists_casters(&self) -> bool {
        true
    }

    /// Fits the slices. It is called again when the light is set, when something in its range changes and, for
    /// a directional light, when the view does. A slice that comes out the same stays cached.
    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice>;
}

pub(crate) fn validate_light(map: &dyn ShadowMap) -> Result<(), Error> {
    match map.source() {
        LightSource::Directional { direction } => require_direction("the light's direction", direction)?,
        LightSource::Spot { position, range } | LightSource::Cube { position, range } => {
            require_position("the light's position", position)?;
            require(range > 0.0, "the light's range", range, "above 0 (infinity is unlimited)")?;
        }
    }
    map.validate()
}

pub(crate) fn validate_map(map: &dyn ShadowMap, max_size: u32) -> Result<(), Error> {
    validate_light(map)?;
    let (counts, expected) = match map.source() {
        LightSource::Directional { .. } => (1..=4, "1 to 4 for a directional light"),
        LightSource::Spot { .. } => (1..=1, "1 for a spot source"),
        LightSource::Cube { .. } => (6..=6, "6 for a cube source"),
    };
    require(counts.contains(&map.slice_count()), "the number of slices", map.slice_count(), expected)?;
    map.options().validate()?;
    require_within("the shadow's size", map.options().size.into(), max_size.into())
}
