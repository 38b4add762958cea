//! The classes that shadow one of the scene's lights.

use super::class::{Class, extends_abstract_renderer, lambda_accessors, light_accessors, shadow_class};
use super::settings::Settings;
use crate::{AbstractShadowRenderer, AssetManager, DirectionalLight, HostError, PointLight, SpotLight};

shadow_class! {
    /// Shadows of a directional light, in one to four cascades.
    DirectionalLightShadowRenderer: Class::Directional
}

shadow_class! {
    /// Shadows of a spot light.
    SpotLightShadowRenderer: Class::Spot
}

shadow_class! {
    /// Shadows of a point light.
    PointLightShadowRenderer: Class::Point
}

shadow_class! {
    /// Shadows of a directional light, with cascades fitted to the depths that the camera really sees.
    SdsmDirectionalLightShadowRenderer: Class::Sdsm
}

extends_abstract_renderer!(
    DirectionalLightShadowRenderer,
    SpotLightShadowRenderer,
    PointLightShadowRenderer,
    SdsmDirectionalLightShadowRenderer
);

impl DirectionalLightShadowRenderer {
    /// A renderer with `nb_splits` maps of `shadow_map_size` texels a side.
    ///
    /// # Errors
    /// Unless `nb_splits` is 1 to 4.
    pub fn new(_assets: &AssetManager, shadow_map_size: u32, nb_splits: u32) -> Result<Self, HostError> {
        Class::Directional
            .check(Settings { shadow_map_size, nb_shadow_maps: nb_splits, ..Default::default() })
            .map(Self)
    }

    light_accessors!(DirectionalLight);
    lambda_accessors!();

    /// What was last set. Default: true. Shadow edges hold still either way.
    #[doc(alias = "isEnabledStabilization")]
    pub fn is_enabled_stabilization(&self) -> bool {
        self.settings().stabilize
    }

    /// See [`Self::is_enabled_stabilization`].
    #[doc(alias = "setEnabledStabilization")]
    pub fn set_enabled_stabilization(&self, stabilize: bool) {
        self.settings_mut().stabilize = stabilize;
    }
}

impl SpotLightShadowRenderer {
    /// A renderer with one map of `shadow_map_size` texels a side.
    pub fn new(assets: &AssetManager, shadow_map_size: u32) -> Self {
        Self(AbstractShadowRenderer::new(assets, shadow_map_size, 1))
    }

    light_accessors!(SpotLight);
}

impl PointLightShadowRenderer {
    /// The number of maps: one for each face of a cube.
    pub const CAM_NUMBER: u32 = 6;

    /// A renderer with six maps of `shadow_map_size` texels a side.
    pub fn new(assets: &AssetManager, shadow_map_size: u32) -> Self {
        Self(AbstractShadowRenderer::new(assets, shadow_map_size, Self::CAM_NUMBER))
    }

    light_accessors!(PointLight);
}

impl SdsmDirectionalLightShadowRenderer {
    /// A renderer with `nb_splits` maps of `shadow_map_size` texels a side.
    ///
    /// # Errors
    /// Unless `nb_splits` is 1 to 4.
    pub fn new(_assets: &AssetManager, shadow_map_size: u32, nb_splits: u32) -> Result<Self, HostError> {
        Class::Sdsm
            .check(Settings { shadow_map_size, nb_shadow_maps: nb_splits, ..Default::default() })
            .map(Self)
    }

    light_accessors!(DirectionalLight);

    /// How much the measured range of depths is widened about its middle. Default: 1.
    #[doc(alias = "getFitExpansionFactor")]
    pub fn get_fit_expansion_factor(&self) -> f32 {
        self.settings().fit_expansion_factor
    }

    /// See [`Self::get_fit_expansion_factor`].
    #[doc(alias = "setFitExpansionFactor")]
    pub fn set_fit_expansion_factor(&self, factor: f32) {
        self.settings_mut().fit_expansion_factor = factor;
    }

    /// How far any element of the view matrix may have moved since the depths were measured, for them still to be
    /// used. Past it the cascades cover the whole view until a newer measurement arrives. Default: 0.05.
    #[doc(alias = "getFitFrameDelayTolerance")]
    pub fn get_fit_frame_delay_tolerance(&self) -> f32 {
        self.settings().fit_frame_delay_tolerance
    }

    /// See [`Self::get_fit_frame_delay_tolerance`].
    #[doc(alias = "setFitFrameDelayTolerance")]
    pub fn set_fit_frame_delay_tolerance(&self, tolerance: f32) {
        self.settings_mut().fit_frame_delay_tolerance = tolerance;
    }

    /// The same as [`AbstractShadowRenderer::display_frustum`].
    #[doc(alias = "displayAllFrustums", alias = "displayAllDebugFrustums")]
    pub fn display_all_frustums(&self) {
        self.display_frustum();
    }
}
