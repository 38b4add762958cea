//! Lights, and the shadow maps that go with them.

use super::handles::LightHandle;
use super::renderer::ForwardRenderer;
use crate::error::{Error, require};
use crate::fit::shadow_map::ShadowMap;
use crate::handle::{Handle, LightId};
use crate::lighting::light::Light;
use crate::lighting::lists::LightLists;

/// Where a light's shadow comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightShadow {
    /// It has none.
    Off,
    /// From its own shape and options.
    Own,
    /// From a map that you added to [`ForwardRenderer::shadows_mut`], and keep up to date. Tell the light before
    /// you remove the map.
    Map(LightId),
}

pub(super) struct LightEntry {
    pub light: Light,
    shadow: LightShadow,
    own_map: Option<LightId>,
}

impl LightEntry {
    pub fn map(&self) -> Option<LightId> {
        if let LightShadow::Map(map) = self.shadow { Some(map) } else { self.own_map }
    }
}

/// Lights.
impl ForwardRenderer {
    /// Adds a light.
    pub fn add_light(&mut self, light: Light, shadow: LightShadow) -> Result<LightHandle, Error> {
        // The first row is never used.
        LightLists::require_capacity(&self.device, self.lights.len() as u64 + 2)?;
        let handle = self.lights.insert(LightEntry { light, shadow: LightShadow::Off, own_map: None });
        self.set_light(handle, light, shadow).inspect_err(|_| _ = self.lights.remove(handle))?;
        Ok(handle)
    }

    /// A light, and where its shadow comes from.
    pub fn light(&self, handle: LightHandle) -> Result<(Light, LightShadow), Error> {
        handle.find(&self.lights).map(|entry| (entry.light, entry.shadow))
    }

    /// Changes anything about a light.
    pub fn set_light(&mut self, handle: LightHandle, light: Light, shadow: LightShadow) -> Result<(), Error> {
        light.validate()?;
        if let LightShadow::Map(map) = shadow {
            let source = self.shadows.shadow_map(map)?.source();
            let is_same_kind = source.punctual().is_some() == light.shape.source().punctual().is_some();
            require(
                is_same_kind,
                "the source of a light's map",
                source,
                "directional if and only if the light is",
            )?;
        }
        let entry = handle.find_mut(&mut self.lights)?;
        let own_map = match (entry.own_map, shadow == LightShadow::Own && self.has_shadows) {
            (None, false) => None,
            (None, true) => Some(self.shadows.add_light(light.shape)?),
            (Some(map), true) if entry.light.shape == light.shape => Some(map),
            (Some(map), true) => self.shadows.set_light(map, light.shape).map(|()| Some(map))?,
            (Some(map), false) => self.shadows.remove_light(map).map(|()| None)?,
        };
        *entry = LightEntry { light, shadow, own_map };
        Ok(())
    }

    /// A light's map in [`shadows`](Self::shadows), which is how a [`FrameReport`](crate::FrameReport) names it.
    pub fn shadow_of(&self, handle: LightHandle) -> Result<Option<LightId>, Error> {
        handle.find(&self.lights).map(LightEntry::map)
    }

    /// The condition of the lookup's `INPASS_OWN_SHADOWS`.
    pub(super) fn have_lights_own_shadows(&self) -> bool {
        let is_own = |entry: &LightEntry| {
            if entry.shadow == LightShadow::Own {
                return true;
            }
            let own = entry.light.shape.source();
            let map = entry.map().and_then(|map| self.shadows.shadow_map(map).ok());
            let serves = |map: &dyn ShadowMap| {
                map.source() == own && map.options().layers == entry.light.shape.options().layers
            };
            own.punctual().is_none() || map.is_none_or(serves)
        };
        self.shadows.report().unshadowed_lights.is_empty() && self.lights.values().all(is_own)
    }

    /// Removes a light, and its own shadow.
    pub fn remove_light(&mut self, handle: LightHandle) -> Result<(), Error> {
        handle.take(&mut self.lights)?.own_map.map_or(Ok(()), |map| self.shadows.remove_light(map))
    }
}
