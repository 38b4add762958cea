//! What materials are told of the frame that is being prepared.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use glam::{Vec3, Vec4};

use super::{Camera, LightValues};
use crate::{LightMode, Look};

/// `kernels.wgsl` and `look.wgsl`. They follow the core's library and light lists, and need a `legacy_shade`.
pub(crate) const LOOK_WGSL: &str =
    concat!(include_str!("../../shaders/kernels.wgsl"), include_str!("../../shaders/look.wgsl"));

/// The number of light scopes that a light's extras can tell apart. `look.wgsl` has the same.
pub(super) const SCOPE_COUNT: u32 = 4096;

/// The buckets of `forward`.
pub(crate) mod bucket {
    pub const OPAQUE: u8 = 0;
    pub const SKY: u8 = 1;
    pub const TRANSPARENT: u8 = 2;
    pub const GUI: u8 = 3;
    pub const TRANSLUCENT: u8 = 4;
    pub const RECEIVER_MASK: u8 = 5;
}

/// What the host keeps in an object's tint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GeometryFlags {
    /// The sum of its ambient lights.
    pub ambient: Vec3,
    /// Whether renderers shadow it.
    pub receives: bool,
    /// Whether filters do, if its material writes depth.
    pub is_filtered: bool,
    /// The depth-first number of its nearest ancestor that has lights, from 1.
    pub scope: u32,
}

impl From<GeometryFlags> for Vec4 {
    fn from(flags: GeometryFlags) -> Self {
        flags
            .ambient
            .extend((u32::from(flags.receives) | u32::from(flags.is_filtered) << 1 | flags.scope << 2) as f32)
    }
}

impl From<Vec4> for GeometryFlags {
    fn from(tint: Vec4) -> Self {
        let bits = tint.w as u32;
        Self {
            ambient: tint.truncate(),
            receives: bits & 1 != 0,
            is_filtered: bits & 2 != 0,
            scope: bits >> 2,
        }
    }
}

/// One of the frame's enabled lights, ambient ones apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SceneLight {
    pub values: LightValues,
    /// For `legacy_light_visibility`.
    pub row: u32,
    /// Whether that function can return anything but 1.
    pub has_own_shadow: bool,
    /// The first and last scope that it lights.
    pub scopes: (u32, u32),
    /// Whether the viewport's camera sees any of its range.
    pub is_in_view: bool,
}

pub(crate) struct FrameState {
    pub look: Look,
    pub light_mode: LightMode,
    pub batch_size: usize,
    pub is_gamma_corrected: bool,
    /// Seconds since the viewport's first frame, and since its last.
    pub time: f32,
    pub tpf: f32,
    /// The viewport's. The Gui bucket is drawn through a view of its own.
    pub camera: Camera,
    pub lights: Vec<SceneLight>,
    /// Changes whenever the values or scopes of `lights` do.
    pub lights_revision: u64,
    /// Whether any of `lights` has its own shadow.
    pub has_own_shadows: bool,
    /// The length of the core's list of all lights, which also has those that only carry a shadow.
    pub listed_light_count: usize,
    /// The overrides of [`LOOK_WGSL`], but for `LEGACY_WRITES_DEPTH`.
    pub constants: Vec<(&'static str, i32)>,
    /// Whether any shadow darkens the whole of a lit colour.
    pub has_darkening: bool,
    pub needs_receiver_mask: bool,
    /// Whether closed meshes cast with their back faces too.
    pub casts_back_faces: bool,
}

impl Default for FrameState {
    fn default() -> Self {
        Self {
            look: Look::default(),
            light_mode: LightMode::MultiPass,
            batch_size: 1,
            is_gamma_corrected: true,
            time: 0.0,
            tpf: 0.0,
            camera: Camera::new(1, 1),
            lights: Vec::new(),
            lights_revision: 0,
            has_own_shadows: false,
            listed_light_count: 0,
            constants: Vec::new(),
            has_darkening: false,
            needs_receiver_mask: false,
            casts_back_faces: false,
        }
    }
}

impl FrameState {
    pub(super) fn set_lights(&mut self, lights: Vec<SceneLight>) {
        let get_inputs = |light: &SceneLight| (light.values, light.scopes);
        self.lights_revision +=
            u64::from(!lights.iter().map(get_inputs).eq(self.lights.iter().map(get_inputs)));
        self.has_own_shadows = lights.iter().any(|light| light.has_own_shadow);
        self.lights = lights;
        for light in &mut self.lights {
            light.is_in_view = light.values.is_unlimited() || self.camera.sees(&light.values.volume());
        }
    }
}

/// The host writes it before each `prepare`, and materials read it during that.
#[derive(Clone, Default)]
pub(crate) struct SharedFrameState(Arc<RwLock<FrameState>>);

impl SharedFrameState {
    pub fn read(&self) -> RwLockReadGuard<'_, FrameState> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn write(&self) -> RwLockWriteGuard<'_, FrameState> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}
