//! jME3's shadow classes, as settings over the core.

mod adapter;
mod base;
mod class;
mod copies;
mod deprecated;
mod display;
mod filter;
mod frustum;
mod maps;
mod modes;
mod parameters;
mod post_pass;
mod renderers;
mod request;
mod settings;
mod util;

pub use adapter::LegacyShadowRenderer;
pub use base::AbstractShadowRenderer;
use class::Class;
pub use copies::{ShadowMapCopies, ShadowMapCopy};
pub use deprecated::{BasicShadowRenderer, PssmShadowRenderer};
pub(crate) use display::MapDisplay;
pub use filter::{
    AbstractShadowFilter, DirectionalLightShadowFilter, PointLightShadowFilter, PssmShadowFilter,
    SdsmDirectionalLightShadowFilter, SpotLightShadowFilter,
};
pub use maps::CameraShadowMap;
pub(crate) use maps::opengl_from_reversed;
pub use modes::{CompareMode, EdgeFilteringMode, Look};
pub use parameters::ShadowParameters;
pub use post_pass::{DarkeningPass, PostPass, PostPassShadow};
pub use renderers::{
    DirectionalLightShadowRenderer, PointLightShadowRenderer, SdsmDirectionalLightShadowRenderer,
    SpotLightShadowRenderer,
};
pub(crate) use request::{LegacyMap, ShadowRequest};
pub use util::{PssmShadowUtil, ShadowUtil};
