//! The oldest classes, which have a direction in place of a light.

use glam::Vec3;

use super::class::{Class, extends_abstract_renderer, lambda_accessors, shadow_class};
use super::settings::Settings;
use super::{CompareMode, EdgeFilteringMode, ShadowUtil, opengl_from_reversed};
use crate::{AbstractShadowRenderer, AssetManager, Camera, DirectionalLight};

shadow_class! {
    /// Shadows along a direction, in one to four cascades. It draws nothing until the direction is set.
    PssmShadowRenderer: Class::Pssm
}

shadow_class! {
    /// Dithered shadows along a direction, in one map. It draws nothing until the direction is set.
    BasicShadowRenderer: Class::Pssm
}

extends_abstract_renderer!(PssmShadowRenderer);

pub(super) fn direction(renderer: &AbstractShadowRenderer) -> Vec3 {
    renderer.settings().light.as_ref().map_or(Vec3::ZERO, |light| light.values().direction)
}

/// Gives the renderer a private light that travels along `direction`.
pub(super) fn point(renderer: &AbstractShadowRenderer, direction: Vec3) {
    let light = DirectionalLight::new();
    light.set_direction(direction);
    renderer.settings_mut().light = Some(light.0);
}

macro_rules! direction_accessors {
    () => {
        /// The unit vector along which the light travels, or zero until it is set.
        #[doc(alias = "getDirection")]
        pub fn get_direction(&self) -> Vec3 {
            direction(&self.0)
        }

        /// Sets the way the light travels. It is normalised.
        #[doc(alias = "setDirection")]
        pub fn set_direction(&self, direction: Vec3) {
            point(&self.0, direction);
        }
    };
}

impl PssmShadowRenderer {
    /// A renderer with maps of `size` texels a side. `nb_splits` is clamped to 1 to 4.
    pub fn new(_assets: &AssetManager, size: u32, nb_splits: u32) -> Self {
        Self(AbstractShadowRenderer::from_settings(Settings {
            shadow_map_size: size,
            nb_shadow_maps: nb_splits.clamp(1, 4),
            flush_queues: true,
            ..Default::default()
        }))
    }

    direction_accessors!();
    lambda_accessors!();

    /// The same as [`AbstractShadowRenderer::set_edge_filtering_mode`].
    #[doc(alias = "setFilterMode")]
    pub fn set_filter_mode(&self, mode: EdgeFilteringMode) {
        self.set_edge_filtering_mode(mode);
    }

    /// The same as [`AbstractShadowRenderer::set_shadow_compare_mode`].
    #[doc(alias = "setCompareMode")]
    pub fn set_compare_mode(&self, mode: CompareMode) {
        self.set_shadow_compare_mode(mode);
    }

    /// Stores what [`AbstractShadowRenderer::is_flush_queues`] returns.
    #[doc(alias = "setFlushQueues")]
    pub fn set_flush_queues(&self, flush: bool) {
        self.settings_mut().flush_queues = flush;
    }
}

impl BasicShadowRenderer {
    /// A renderer with one map of `size` texels a side.
    pub fn new(_assets: &AssetManager, size: u32) -> Self {
        Self(AbstractShadowRenderer::from_settings(Settings {
            shadow_map_size: size,
            edge_filtering_mode: EdgeFilteringMode::Dither,
            shadow_compare_mode: CompareMode::Software,
            ..Default::default()
        }))
    }

    direction_accessors!();

    /// The corners of the last frame's view, in the order of [`ShadowUtil::update_frustum_points`].
    #[doc(alias = "getPoints")]
    pub fn get_points(&self) -> [Vec3; 8] {
        self.0.0.last_fit.get().map_or([Vec3::ZERO; 8], |fit| {
            let camera = &fit.view_camera;
            ShadowUtil::update_frustum_points(
                camera,
                camera.get_frustum_near(),
                camera.get_frustum_far(),
                1.0,
            )
        })
    }

    /// The camera through which the map was last drawn.
    #[doc(alias = "getShadowCamera")]
    pub fn get_shadow_camera(&self) -> Camera {
        let size = self.0.get_shadow_map_size();
        let mut camera = Camera::new(size, size);
        camera.set_location(self.get_points().iter().sum::<Vec3>() / 8.0);
        camera.look_at_direction(self.get_direction(), Vec3::Y);
        if let Some(clip_from_world) = self.0.0.last_fit.get().and_then(|fit| fit.clip_from_world) {
            camera.set_projection_matrix(Some(
                opengl_from_reversed(clip_from_world) * camera.get_view_matrix().inverse(),
            ));
        }
        camera
    }

    /// Whether a viewport has drawn with it since it was attached.
    #[doc(alias = "isInitialized")]
    pub fn is_initialized(&self) -> bool {
        self.0.is_initialized()
    }

    /// From now on, shows the map at the bottom of the viewport.
    #[doc(alias = "getDisplayPicture")]
    pub fn display_debug(&self) {
        self.0.display_debug();
    }

    /// See [`AbstractShadowRenderer::set_post_shadow`].
    pub fn set_post_shadow(&self, pass: impl super::PostPassShadow) {
        self.0.set_post_shadow(pass);
    }
}
