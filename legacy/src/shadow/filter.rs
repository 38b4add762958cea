//! The filter form of each renderer.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    DirectionalLightShadowRenderer, PointLightShadowRenderer, PssmShadowRenderer,
    SdsmDirectionalLightShadowRenderer, SpotLightShadowRenderer,
};
use crate::{AssetManager, Filter, Frame, HostError, RenderManager, RenderQueue, SceneProcessor};

/// A shadow renderer as a [`Filter`]. It shadows every surface that writes depth, whatever its shadow mode.
///
/// It dereferences to its renderer, which has the settings. A clone is the same filter.
#[derive(Clone, Debug)]
pub struct AbstractShadowFilter<T> {
    renderer: T,
    switch: Rc<RefCell<Switch>>,
}

#[derive(Clone, Debug)]
struct Switch {
    name: String,
    enabled: bool,
}

/// The filter form of [`DirectionalLightShadowRenderer`].
pub type DirectionalLightShadowFilter = AbstractShadowFilter<DirectionalLightShadowRenderer>;
/// The filter form of [`SpotLightShadowRenderer`].
pub type SpotLightShadowFilter = AbstractShadowFilter<SpotLightShadowRenderer>;
/// The filter form of [`PointLightShadowRenderer`].
pub type PointLightShadowFilter = AbstractShadowFilter<PointLightShadowRenderer>;
/// The filter form of [`PssmShadowRenderer`].
pub type PssmShadowFilter = AbstractShadowFilter<PssmShadowRenderer>;
/// The filter form of [`SdsmDirectionalLightShadowRenderer`].
pub type SdsmDirectionalLightShadowFilter = AbstractShadowFilter<SdsmDirectionalLightShadowRenderer>;

impl DirectionalLightShadowFilter {
    /// A filter with `nb_splits` maps of `shadow_map_size` texels a side.
    ///
    /// # Errors
    /// Unless `nb_splits` is 1 to 4.
    pub fn new(assets: &AssetManager, shadow_map_size: u32, nb_splits: u32) -> Result<Self, HostError> {
        DirectionalLightShadowRenderer::new(assets, shadow_map_size, nb_splits).map(Self::with_renderer)
    }
}

impl SpotLightShadowFilter {
    /// A filter with one map of `shadow_map_size` texels a side.
    pub fn new(assets: &AssetManager, shadow_map_size: u32) -> Self {
        Self::with_renderer(SpotLightShadowRenderer::new(assets, shadow_map_size))
    }
}

impl PointLightShadowFilter {
    /// A filter with six maps of `shadow_map_size` texels a side.
    pub fn new(assets: &AssetManager, shadow_map_size: u32) -> Self {
        Self::with_renderer(PointLightShadowRenderer::new(assets, shadow_map_size))
    }
}

impl PssmShadowFilter {
    /// A filter with maps of `size` texels a side. `nb_splits` is clamped to 1 to 4.
    pub fn new(assets: &AssetManager, size: u32, nb_splits: u32) -> Self {
        Self::with_renderer(PssmShadowRenderer::new(assets, size, nb_splits))
    }
}

impl SdsmDirectionalLightShadowFilter {
    /// A filter with `nb_splits` maps of `shadow_map_size` texels a side.
    ///
    /// # Errors
    /// Unless `nb_splits` is 1 to 4.
    pub fn new(assets: &AssetManager, shadow_map_size: u32, nb_splits: u32) -> Result<Self, HostError> {
        SdsmDirectionalLightShadowRenderer::new(assets, shadow_map_size, nb_splits).map(Self::with_renderer)
    }
}

impl<T> AbstractShadowFilter<T> {
    /// The filter form of any shadow renderer, such as a [`LegacyShadowRenderer`](super::LegacyShadowRenderer).
    pub fn with_renderer(renderer: T) -> Self {
        Self {
            renderer,
            switch: Rc::new(RefCell::new(Switch { name: "Post Shadow".to_owned(), enabled: true })),
        }
    }

    /// Default: "Post Shadow".
    #[doc(alias = "getName")]
    pub fn get_name(&self) -> String {
        self.switch.borrow().name.clone()
    }

    /// See [`Self::get_name`].
    #[doc(alias = "setName")]
    pub fn set_name(&self, name: &str) {
        name.clone_into(&mut self.switch.borrow_mut().name);
    }

    /// Whether it draws. Default: true.
    #[doc(alias = "isEnabled")]
    pub fn is_enabled(&self) -> bool {
        self.switch.borrow().enabled
    }

    /// See [`Self::is_enabled`].
    #[doc(alias = "setEnabled")]
    pub fn set_enabled(&self, enabled: bool) {
        self.switch.borrow_mut().enabled = enabled;
    }

    /// A separate filter with the same settings. It gets shadow maps of its own.
    #[doc(alias = "jmeClone", alias = "cloneFields")]
    #[must_use]
    pub fn jme_clone(&self) -> Self
    where
        T: SeparateClone,
    {
        Self { renderer: self.renderer.separate_clone(), switch: Rc::new(RefCell::clone(&self.switch)) }
    }
}

/// The classes that have a `jme_clone`.
pub trait SeparateClone {
    fn separate_clone(&self) -> Self;
}

impl<T: SceneProcessor> Filter for AbstractShadowFilter<T> {
    fn is_enabled(&self) -> bool {
        self.is_enabled()
    }

    fn has_pass(&self) -> bool {
        false
    }

    fn init_filter(&mut self, manager: &RenderManager, width: u32, height: u32) -> Result<(), HostError> {
        self.renderer.initialize(manager, width, height)
    }

    fn pre_frame(&mut self, tpf: f32) {
        self.renderer.pre_frame(tpf);
    }

    fn post_queue(&mut self, queue: &mut RenderQueue) -> Result<(), HostError> {
        self.renderer.post_queue(queue)
    }

    fn post_frame(&mut self, frame: &mut Frame) -> Result<(), HostError> {
        self.renderer.post_frame(frame)
    }

    fn draw(&mut self, _: &mut Frame, _: &wgpu::TextureView) -> Result<(), HostError> {
        Ok(())
    }

    fn clean_up_filter(&mut self) {
        self.renderer.cleanup();
    }
}

impl<T> Deref for AbstractShadowFilter<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.renderer
    }
}

impl<T> PartialEq for AbstractShadowFilter<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.switch, &other.switch)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Saved<T> {
    name: String,
    enabled: bool,
    shadow_renderer: T,
}

impl<T: Serialize> Serialize for AbstractShadowFilter<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved { name: self.get_name(), enabled: self.is_enabled(), shadow_renderer: &self.renderer }
            .serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for AbstractShadowFilter<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { name, enabled, shadow_renderer } = Saved::deserialize(deserializer)?;
        Ok(Self { renderer: shadow_renderer, switch: Rc::new(RefCell::new(Switch { name, enabled })) })
    }
}
