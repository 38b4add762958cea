//! What makes a newtype around [`AbstractShadowRenderer`] one of the old classes.

use super::settings::Settings;
use super::{AbstractShadowRenderer, ShadowRequest};
use crate::{HostError, LightType, RenderQueue};

/// How a class lays its maps over the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Directional,
    /// Has a direction in place of one of the scene's lights.
    Pssm,
    Sdsm,
    Spot,
    Point,
}

impl Class {
    /// A renderer of this class, if the settings suit it.
    pub(super) fn check(self, settings: Settings) -> Result<AbstractShadowRenderer, HostError> {
        let (kind, counts, expected) = match self {
            Self::Directional | Self::Pssm | Self::Sdsm => (LightType::Directional, 1..=4, "1 to 4"),
            Self::Spot => (LightType::Spot, 1..=1, "1"),
            Self::Point => (LightType::Point, 6..=6, "6"),
        };
        if !counts.contains(&settings.nb_shadow_maps) {
            return Err(HostError::ShadowMapCount { count: settings.nb_shadow_maps, expected });
        }
        match settings.light.as_ref().map(|light| light.get_type()) {
            Some(found) if found != kind => Err(HostError::WrongLightType { found, expected: kind }),
            _ => Ok(AbstractShadowRenderer::from_settings(settings)),
        }
    }

    pub(super) fn post_queue(
        self,
        name: &'static str,
        renderer: &AbstractShadowRenderer,
        queue: &mut RenderQueue,
    ) -> Result<(), HostError> {
        let light = renderer.settings().light.clone();
        match light {
            Some(light) => queue.request_shadow(
                renderer.get_shadow_map_size(),
                ShadowRequest::of_class(self, renderer, light, queue.camera()),
            ),
            // Of the three light classes in jME3 3.9, only this one throws.
            None if self == Self::Spot => return Err(HostError::NoLight { class: name }),
            None if renderer.0.warned_of_no_light.replace(true) => {}
            None => log::warn!("{}", HostError::NoLight { class: name }),
        }
        Ok(())
    }
}

/// Declares a class: its life cycle, its cloning and its saved form.
macro_rules! shadow_class {
    ($(#[$meta:meta])* $name:ident: $class:expr) => {
        $(#[$meta])*
        ///
        /// A clone is the same object. With `serde` it saves its settings and its light.
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name($crate::AbstractShadowRenderer);

        impl $name {
            /// A separate object with the same settings. It gets shadow maps of its own.
            #[doc(alias = "jmeClone", alias = "cloneFields")]
            #[must_use]
            pub fn jme_clone(&self) -> Self {
                let clone = self.0.jme_clone();
                if $class == $crate::shadow::Class::Pssm {
                    $crate::shadow::deprecated::point(&clone, $crate::shadow::deprecated::direction(&self.0));
                }
                Self(clone)
            }
        }

        impl $crate::shadow::filter::SeparateClone for $name {
            fn separate_clone(&self) -> Self {
                self.jme_clone()
            }
        }

        impl $crate::SceneProcessor for $name {
            fn initialize(&mut self, _: &$crate::RenderManager, _: u32, _: u32) -> Result<(), $crate::HostError> {
                self.0.0.initialized.set(true);
                Ok(())
            }

            fn post_queue(&mut self, queue: &mut $crate::RenderQueue) -> Result<(), $crate::HostError> {
                $class.post_queue(stringify!($name), &self.0, queue)
            }

            fn post_frame(&mut self, frame: &mut $crate::Frame) -> Result<(), $crate::HostError> {
                frame.finish_shadow(&self.0)
            }

            fn cleanup(&mut self) {
                self.0.0.initialized.set(false);
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.settings().serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $class.check(serde::Deserialize::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Gives classes the shared settings.
macro_rules! extends_abstract_renderer {
    ($($name:ident),*) => {$(
        impl std::ops::Deref for $name {
            type Target = $crate::AbstractShadowRenderer;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    )*};
}

/// The accessors of a class's light.
macro_rules! light_accessors {
    ($light:ident) => {
        /// The light that casts the shadows.
        #[doc(alias = "getLight")]
        pub fn get_light(&self) -> Option<$light> {
            self.0.settings().light.clone().map($light)
        }

        /// Sets the light that casts the shadows. It is read again on every frame.
        #[doc(alias = "setLight")]
        pub fn set_light(&self, light: &$light) {
            self.0.settings_mut().light = Some(light.0.clone());
        }
    };
}

/// The accessors of the split weight.
macro_rules! lambda_accessors {
    () => {
        /// How the view's depth is shared between the maps: 0 evenly, 1 by equal ratios. Default: 0.65.
        #[doc(alias = "getLambda")]
        pub fn get_lambda(&self) -> f32 {
            self.0.settings().lambda
        }

        /// See [`Self::get_lambda`]. A value outside 0 to 1 draws like the nearer end.
        #[doc(alias = "setLambda")]
        pub fn set_lambda(&self, lambda: f32) {
            self.0.settings_mut().lambda = lambda;
        }
    };
}

pub(super) use {extends_abstract_renderer, lambda_accessors, light_accessors, shadow_class};
