//! Chooses how lights reach the built-in shaders.

use inpass::forward::ForwardRenderer;
use inpass::{DynamicLightingLogic, LightCounts, ShadowStaticPassLightingLogic};

use super::lights::Listed;
use crate::LightType;

/// Whether the counts of lights are compiled into the built-in shaders.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Logic {
    #[default]
    Undecided,
    /// A few lights are cheaper to try one by one than to look up in clusters.
    Static(LightCounts),
    /// Kept once the counts have changed, so that lights which come and go compile shaders only once.
    Dynamic,
}

impl Logic {
    const MOST_STATIC_LAMPS: u32 = 2;

    pub fn follow(&mut self, listed: &[Listed], is_preloading: bool, forward: &mut ForwardRenderer) {
        let count = |kind| listed.iter().filter(|light| light.values.kind == kind).count() as u32;
        let [directional, spot, point] =
            [LightType::Directional, LightType::Spot, LightType::Point].map(count);
        let counts = LightCounts { directional, spot, point };
        match *self {
            // Preloading promises that a change of lights compiles nothing.
            Self::Undecided if is_preloading => *self = Self::Dynamic,
            Self::Undecided if listed.is_empty() => {}
            Self::Undecided if spot + point <= Self::MOST_STATIC_LAMPS => {
                forward.set_logic(ShadowStaticPassLightingLogic::new());
                *self = Self::Static(counts);
            }
            Self::Static(fixed) if fixed == counts && !is_preloading => {}
            Self::Static(_) => {
                forward.set_logic(DynamicLightingLogic);
                *self = Self::Dynamic;
            }
            Self::Undecided | Self::Dynamic => *self = Self::Dynamic,
        }
    }
}
