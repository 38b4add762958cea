//! What is left of `GelShadowRenderer`.

use inpass::{ShadowMap, SpotLight};

/// The layer of the things that shadow the spotlight. The gel is in all the others.
pub const SPOTLIGHT_LAYER: u32 = 1;

pub fn gel_shadow_renderer(mut light: SpotLight) -> impl ShadowMap {
    light.shadow.layers = SPOTLIGHT_LAYER;
    light
}
