//! The two ways of walking the lights. Both specialise `shaders/lighting.wgsl`.

use super::light::LightCounts;
use super::lists::{FIRST_CLUSTER, LIST_WIDTH};
use crate::error::{Error, require};

/// How lights reach a shader.
pub trait TechniqueDefLogic: wgpu::WasmNotSendSync {
    /// The counts to compile into shaders for these lights, or `None` to leave them as data. A shader must be
    /// built again whenever the answer changes.
    fn fixed_counts(&self, counts: LightCounts) -> Result<Option<LightCounts>, Error>;

    /// WGSL that reads a [`LightLists`](crate::LightLists) at bind group `group`. It defines the first of these,
    /// which sums the second, yours, over the lights that can reach a point:
    ///
    /// ```wgsl
    /// fn inpass_lights(world_position: vec3f) -> vec3f
    /// fn inpass_shade(light: InpassLight) -> vec3f
    /// ```
    ///
    /// In `inpass_shade`, `inpass_visibility_of(light, world_position, world_normal)` gives what
    /// `inpass_visibility` does, for less: it has only the code for that light's type.
    fn wgsl(&self, fixed_counts: Option<LightCounts>, group: u32) -> String {
        let LightCounts { directional, spot, point } = fixed_counts.unwrap_or_default();
        [
            &format!("const INPASS_STATIC = {};", fixed_counts.is_some()),
            &format!("const INPASS_DIRECTIONAL_COUNT = {directional}u;"),
            &format!("const INPASS_SPOT_COUNT = {spot}u;"),
            &format!("const INPASS_POINT_COUNT = {point}u;"),
            &format!("const INPASS_LIGHT_GROUP = {group};"),
            &format!("const INPASS_LIST_WIDTH = {LIST_WIDTH}u;"),
            &format!("const INPASS_FIRST_CLUSTER = {FIRST_CLUSTER}u;\n"),
            include_str!("../../shaders/lighting.wgsl"),
        ]
        .join("\n")
    }
}

/// The default: types and counts are data, so no change of lights compiles a shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct DynamicLightingLogic;

impl TechniqueDefLogic for DynamicLightingLogic {
    fn fixed_counts(&self, _counts: LightCounts) -> Result<Option<LightCounts>, Error> {
        Ok(None)
    }
}

/// Lights sorted by type, with one loop for each and the counts compiled in. Each new mix of lights compiles
/// shaders, and in return they hold no code for types that are absent.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShadowStaticPassLightingLogic {
    is_sun_only: bool,
}

impl ShadowStaticPassLightingLogic {
    /// The form for any mix of lights.
    pub fn new() -> Self {
        Self::default()
    }

    /// The form for one directional light and nothing else. It refuses other lights rather than compile again.
    pub fn sun_only() -> Self {
        Self { is_sun_only: true }
    }
}

impl TechniqueDefLogic for ShadowStaticPassLightingLogic {
    fn fixed_counts(&self, counts: LightCounts) -> Result<Option<LightCounts>, Error> {
        let is_allowed = !self.is_sun_only || (counts.directional <= 1 && counts.spot + counts.point == 0);
        let expected = "one directional light at most; for others use `ShadowStaticPassLightingLogic::new`";
        require(is_allowed, "the mix of lights under the sun-only logic", counts, expected)?;
        Ok(Some(counts))
    }
}
