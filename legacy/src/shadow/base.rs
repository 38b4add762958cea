use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

use glam::Mat4;

use super::settings::Settings;
use super::{CompareMode, EdgeFilteringMode, PostPassShadow};
use crate::{AssetManager, Camera, RenderState};

#[derive(Default)]
pub(crate) struct Shared {
    settings: RefCell<Settings>,
    forced_render_state: RefCell<RenderState>,
    pub post_pass: RefCell<Option<Box<dyn PostPassShadow>>>,
    pub initialized: Cell<bool>,
    pub displays_maps: Cell<bool>,
    pub displays_frustum: Cell<bool>,
    pub warned_of_no_light: Cell<bool>,
    pub last_fit: Cell<Option<LastFit>>,
}

/// The cameras of the last frame that was drawn.
#[derive(Clone, Copy)]
pub(crate) struct LastFit {
    pub view_camera: Camera,
    /// The first slice's, with reversed depth.
    pub clip_from_world: Option<Mat4>,
}

/// The settings that all shadow classes share. Every renderer and filter dereferences to it.
///
/// Like a Java reference, a clone is the same object, so settings can change after it has been attached.
#[derive(Clone)]
pub struct AbstractShadowRenderer(pub(crate) Rc<Shared>);

impl AbstractShadowRenderer {
    /// The base for a [`LegacyShadowRenderer`](super::LegacyShadowRenderer) of your own.
    pub fn new(_assets: &AssetManager, shadow_map_size: u32, nb_shadow_maps: u32) -> Self {
        Self::from_settings(Settings { shadow_map_size, nb_shadow_maps, ..Default::default() })
    }

    pub(super) fn from_settings(settings: Settings) -> Self {
        let mut state = RenderState::default();
        state.set_color_write(false);
        settings.apply_back_faces(&mut state);
        Self(Rc::new(Shared {
            settings: settings.into(),
            forced_render_state: state.into(),
            ..Default::default()
        }))
    }

    /// A separate object with the same settings and the same light. It gets shadow maps of its own.
    #[doc(alias = "jmeClone", alias = "cloneFields")]
    #[must_use]
    pub fn jme_clone(&self) -> Self {
        let clone = Self::from_settings(self.settings().clone());
        clone.0.forced_render_state.replace(*self.0.forced_render_state.borrow());
        clone
    }

    /// The number of shadow maps.
    #[doc(alias = "getNumShadowMaps")]
    pub fn get_num_shadow_maps(&self) -> u32 {
        self.settings().nb_shadow_maps
    }

    /// The texels along each side of a map.
    #[doc(alias = "getShadowMapSize")]
    pub fn get_shadow_map_size(&self) -> u32 {
        self.settings().shadow_map_size
    }

    /// How much a shadow takes away, from 0 to 1. Default: 0.7.
    #[doc(alias = "getShadowIntensity")]
    pub fn get_shadow_intensity(&self) -> f32 {
        self.settings().shadow_intensity
    }

    /// See [`Self::get_shadow_intensity`]. Values outside 0 to 1 extrapolate.
    #[doc(alias = "setShadowIntensity")]
    pub fn set_shadow_intensity(&self, intensity: f32) {
        self.settings_mut().shadow_intensity = intensity;
    }

    /// How edges are softened. Default: `Bilinear`.
    #[doc(alias = "getEdgeFilteringMode")]
    pub fn get_edge_filtering_mode(&self) -> EdgeFilteringMode {
        self.settings().edge_filtering_mode
    }

    /// See [`Self::get_edge_filtering_mode`].
    #[doc(alias = "setEdgeFilteringMode")]
    pub fn set_edge_filtering_mode(&self, mode: EdgeFilteringMode) {
        self.settings_mut().edge_filtering_mode = mode;
    }

    /// Who compares depths. Default: `Hardware`.
    #[doc(alias = "getShadowCompareMode")]
    pub fn get_shadow_compare_mode(&self) -> CompareMode {
        self.settings().shadow_compare_mode
    }

    /// See [`Self::get_shadow_compare_mode`].
    #[doc(alias = "setShadowCompareMode")]
    pub fn set_shadow_compare_mode(&self, mode: CompareMode) {
        self.settings_mut().shadow_compare_mode = mode;
    }

    /// The spacing of the taps of `PCF4`, `PCF8` and `PCFPOISSON`, in tenths of a texel. Default: 10.
    #[doc(alias = "getEdgesThickness")]
    pub fn get_edges_thickness(&self) -> i32 {
        (self.settings().thickness() * 10.0).round() as i32
    }

    /// See [`Self::get_edges_thickness`]. It is clamped to 1 to 10.
    #[doc(alias = "setEdgesThickness")]
    pub fn set_edges_thickness(&self, tenths: i32) {
        self.settings_mut().edges_thickness = tenths.clamp(1, 10) as f32 / 10.0;
    }

    /// The distance from the camera at which shadows end. Default: 0, which is the camera's far plane.
    #[doc(alias = "getShadowZExtend")]
    pub fn get_shadow_z_extend(&self) -> f32 {
        self.settings().z_far_override
    }

    /// See [`Self::get_shadow_z_extend`]. Setting 0 also cancels the fade.
    #[doc(alias = "setShadowZExtend")]
    pub fn set_shadow_z_extend(&self, distance: f32) {
        let mut settings = self.settings_mut();
        settings.z_far_override = distance;
        if distance == 0.0 {
            settings.fade_length = 0.0;
        }
    }

    /// The length over which shadows fade before the z-extend. It reads 0 while the z-extend is 0.
    #[doc(alias = "getShadowZFadeLength")]
    pub fn get_shadow_z_fade_length(&self) -> f32 {
        if self.get_shadow_z_extend() == 0.0 { 0.0 } else { self.settings().fade_length }
    }

    /// See [`Self::get_shadow_z_fade_length`]. 0, the default, is no fade.
    #[doc(alias = "setShadowZFadeLength")]
    pub fn set_shadow_z_fade_length(&self, length: f32) {
        self.settings_mut().fade_length = length;
    }

    /// Whether surfaces that face away from the light are darkened. Default: true.
    #[doc(alias = "isRenderBackFacesShadows")]
    pub fn is_render_back_faces_shadows(&self) -> bool {
        self.settings().render_back_faces_shadows
    }

    /// See [`Self::is_render_back_faces_shadows`]. It also resets the culling and offset of
    /// [`Self::get_pre_shadow_forced_render_state`].
    #[doc(alias = "setRenderBackFacesShadows")]
    pub fn set_render_back_faces_shadows(&self, enabled: bool) {
        self.settings_mut().render_back_faces_shadows = enabled;
        self.settings().apply_back_faces(&mut self.get_pre_shadow_forced_render_state());
    }

    /// Keeps what is set, but has no effect on drawing. The material decides which faces cast, and the offset is
    /// that of jME3's stock materials. Drop the guard before the next call on this class.
    #[doc(alias = "getPreShadowForcedRenderState", alias = "initForcedRenderState")]
    pub fn get_pre_shadow_forced_render_state(&self) -> RefMut<'_, RenderState> {
        self.0.forced_render_state.borrow_mut()
    }

    /// Has no effect on drawing, as in jME3. True for the `Pssm` classes until it is set, and otherwise false.
    #[doc(alias = "isFlushQueues")]
    pub fn is_flush_queues(&self) -> bool {
        self.settings().flush_queues
    }

    /// Whether a viewport has drawn with it since it was attached.
    #[doc(alias = "isInitialized")]
    pub fn is_initialized(&self) -> bool {
        self.0.initialized.get()
    }

    /// From now on, shows each map as a square of 128 pixels along the bottom of the viewport.
    #[doc(alias = "displayDebug", alias = "displayShadowMap")]
    pub fn display_debug(&self) {
        self.0.displays_maps.set(true);
    }

    /// On the next frame, attaches a wire frustum for each map to the viewport's first scene, and leaves it there.
    #[doc(alias = "displayFrustum", alias = "doDisplayFrustumDebug", alias = "createFrustum")]
    pub fn display_frustum(&self) {
        self.0.displays_frustum.set(true);
    }

    /// Darkens with `pass` after the scene has been drawn, in place of the in-pass lookup.
    #[doc(alias = "setPostShadowMaterial", alias = "getShadowMaterial")]
    pub fn set_post_shadow(&self, pass: impl PostPassShadow) {
        self.0.post_pass.replace(Some(Box::new(pass)));
    }

    /// Goes back to the in-pass lookup.
    pub fn clear_post_shadow(&self) {
        self.0.post_pass.take();
    }

    pub(crate) fn settings(&self) -> Ref<'_, Settings> {
        self.0.settings.borrow()
    }

    pub(super) fn settings_mut(&self) -> RefMut<'_, Settings> {
        self.0.settings.borrow_mut()
    }
}

impl PartialEq for AbstractShadowRenderer {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for AbstractShadowRenderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.settings().fmt(formatter)
    }
}
