use serde::{Deserialize, Serialize};

use super::{CompareMode, EdgeFilteringMode};
use crate::{FaceCullMode, Light, RenderState};

/// All that a shadow class saves, under jME3's keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub nb_shadow_maps: u32,
    pub shadow_map_size: u32,
    pub shadow_intensity: f32,
    pub edge_filtering_mode: EdgeFilteringMode,
    pub shadow_compare_mode: CompareMode,
    /// In texels, from 0.1 to 1.
    pub edges_thickness: f32,
    pub z_far_override: f32,
    pub fade_length: f32,
    pub render_back_faces_shadows: bool,
    pub lambda: f32,
    pub stabilize: bool,
    pub flush_queues: bool,
    pub fit_expansion_factor: f32,
    pub fit_frame_delay_tolerance: f32,
    pub light: Option<Light>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            nb_shadow_maps: 1,
            shadow_map_size: 0,
            shadow_intensity: 0.7,
            edge_filtering_mode: EdgeFilteringMode::default(),
            shadow_compare_mode: CompareMode::default(),
            edges_thickness: 1.0,
            z_far_override: 0.0,
            fade_length: 0.0,
            render_back_faces_shadows: true,
            lambda: 0.65,
            stabilize: true,
            flush_queues: false,
            fit_expansion_factor: 1.0,
            fit_frame_delay_tolerance: 0.05,
            light: None,
        }
    }
}

impl Settings {
    /// The polygon offset of the stock materials' depth pass: slope factor and units.
    pub const POLY_OFFSET: (f32, f32) = (5.0, 3.0);

    /// In texels. jME3's three units of depth are next to nothing, and this only has to cover rounding.
    const CONSTANT_BIAS: f32 = 0.125;

    /// The view depth at which shadows end, if one is set.
    pub fn z_extend(&self) -> Option<f32> {
        Some(self.z_far_override).filter(|z| z.is_finite() && *z > 0.0)
    }

    /// The view depth at which the fade starts, and its length.
    pub fn fade(&self) -> Option<(f32, f32)> {
        self.z_extend()
            .filter(|_| self.fade_length > 0.0)
            .map(|end| (end - self.fade_length, self.fade_length))
    }

    /// The spacing of a kernel's taps in texels. A saved file may hold any number.
    pub fn thickness(&self) -> f32 {
        self.edges_thickness.clamp(0.1, 1.0)
    }

    /// The lambda that the splits use. The getter gives back any number that was set.
    pub fn clamped_lambda(&self) -> f32 {
        self.lambda.clamp(0.0, 1.0)
    }

    /// Makes the depth pass's culling and offset follow the back-face flag.
    pub fn apply_back_faces(&self, state: &mut RenderState) {
        let (cull, (factor, units)) = match self.render_back_faces_shadows {
            true => (FaceCullMode::Back, Self::POLY_OFFSET),
            false => (FaceCullMode::Front, (0.0, 0.0)),
        };
        state.set_face_cull_mode(cull);
        state.set_poly_offset(factor, units);
    }

    /// The core's options for this light.
    pub fn options(&self) -> inpass::ShadowOptions {
        // Without stabilisation jME3's texels were about half as wide as the core's, and its offset with them.
        let is_fine = !self.stabilize && self.edge_filtering_mode.reach_texels(1.0) <= 1.0;
        let slope = Self::POLY_OFFSET.0 * if is_fine { 0.5 } else { 1.0 };
        inpass::ShadowOptions {
            size: self.shadow_map_size.max(16),
            bias: inpass::Bias { slope, constant: Self::CONSTANT_BIAS },
            custom_reach: self.edge_filtering_mode.reach_texels(self.thickness()),
            ..Default::default()
        }
    }
}
