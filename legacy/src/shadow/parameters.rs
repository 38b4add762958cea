use glam::Vec4;

use super::{AbstractShadowRenderer, CompareMode, EdgeFilteringMode, PssmShadowUtil};
use crate::{Camera, LightType};

/// How one light's shadow is filtered and applied. The default has a new directional renderer's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowParameters {
    /// Whether the maps are cascades, a spot's single map or a cube. A spot's shadow fades towards its rim.
    pub light_type: LightType,
    /// How much the shadow takes away.
    pub shadow_intensity: f32,
    /// The kernel.
    pub edge_filtering_mode: EdgeFilteringMode,
    /// Who compares depths in an old `PostShadow` shader.
    pub compare_mode: CompareMode,
    /// The spacing of the kernel's taps in texels, from 0.1 to 1.
    pub pcf_edge: f32,
    /// The texels along each side of a map.
    pub shadow_map_size: u32,
    /// The view depth at which the shadow starts to fade, and the length of the fade.
    pub fade: Option<(f32, f32)>,
    /// Whether surfaces that face away from the light are darkened.
    pub backface_shadows: bool,
    /// Whether it falls on every opaque surface, as a filter's does, or only on receivers.
    pub is_filter: bool,
    /// The view depths at which jME3's own cascades met. The kernel is halved past each.
    pub kernel_splits: [f32; 3],
    /// Whether the core fitted the cascades, so that a kernel is stretched to its old width in the world. It is
    /// false for maps that were drawn through a subclass's own cameras.
    pub stretches_kernel: bool,
}

impl Default for ShadowParameters {
    fn default() -> Self {
        let settings = super::settings::Settings { shadow_map_size: 1024, ..Default::default() };
        AbstractShadowRenderer::from_settings(settings).parameters(LightType::Directional, &Camera::new(1, 1))
    }
}

impl AbstractShadowRenderer {
    /// The present settings, for a light of `light_type` that is seen through `view_camera`.
    #[doc(alias = "setPostShadowParams", alias = "setMaterialParameters")]
    pub fn parameters(&self, light_type: LightType, view_camera: &Camera) -> ShadowParameters {
        let settings = self.settings();
        let (mut splits, count) = ([0.0; 5], settings.nb_shadow_maps.clamp(1, 4) as usize);
        let far = settings.z_extend().unwrap_or(view_camera.get_frustum_far());
        let near = view_camera.get_frustum_near().max(0.001);
        PssmShadowUtil::update_frustum_splits(&mut splits[..=count], near, far, settings.clamped_lambda());
        ShadowParameters {
            light_type,
            shadow_intensity: settings.shadow_intensity,
            edge_filtering_mode: settings.edge_filtering_mode,
            compare_mode: settings.shadow_compare_mode,
            pcf_edge: settings.thickness(),
            shadow_map_size: settings.options().size,
            fade: settings.fade(),
            backface_shadows: settings.render_back_faces_shadows,
            is_filter: false,
            kernel_splits: [1, 2, 3].map(|index| if index < count { splits[index] } else { f32::MAX }),
            stretches_kernel: false,
        }
    }
}

impl ShadowParameters {
    /// The old kernels, to put after the core's [`wgsl`](inpass::ShadowBindings::wgsl). It defines:
    ///
    /// ```wgsl
    /// // `light` is the core's index, and the vectors are those of `to_vectors`.
    /// fn legacy_shadow(light: u32, first: vec4f, second: vec4f) -> LegacyShadow
    /// struct LegacySurface { frag_coord: vec4f, position: vec3f, normal: vec3f, flags: f32 }
    /// fn legacy_darkness(shadow: LegacyShadow, surface: LegacySurface) -> f32 // 0 is lit
    /// fn legacy_factor(shadow: LegacyShadow, surface: LegacySurface) -> f32   // 1 − intensity × darkness
    /// ```
    pub const WGSL: &str = include_str!("../../shaders/kernels.wgsl");

    /// What [`WGSL`](Self::WGSL) takes, for darkening the finished picture of `camera`.
    pub fn to_vectors(&self, camera: &inpass::Camera) -> [Vec4; 2] {
        self.pack(camera, true)
    }

    /// Without `darkens_all`, the shadow scales only its own light, and needs no fade at the light's range.
    pub(crate) fn pack(&self, camera: &inpass::Camera, darkens_all: bool) -> [Vec4; 2] {
        let flags = [
            self.is_filter,
            !self.backface_shadows,
            self.light_type == LightType::Spot,
            camera.size.y % 2 == 1,
            darkens_all,
            self.stretches_kernel,
        ];
        let bits = self.edge_filtering_mode as u32
            | ((self.pcf_edge.clamp(0.1, 1.0) * 10.0).round() as u32) << 3
            | u32::from(((self.shadow_map_size as f32).log2() * 16.0).round() as u8) << 7
            | flags.iter().zip(15..).map(|(&flag, place)| u32::from(flag) << place).sum::<u32>();
        let (start, inverse_length) = self.fade.map_or((0.0, 0.0), |(start, length)| {
            (start + camera.eye().dot(camera.forward()), length.recip())
        });
        let [first, second, third] = self.kernel_splits;
        [
            Vec4::new(self.shadow_intensity, bits as f32, start, inverse_length),
            Vec4::new(first, second, third, 0.0),
        ]
    }

    /// The overrides of [`WGSL`](Self::WGSL), and whether this shadow needs each.
    pub(crate) fn features(&self) -> [(&'static str, bool); 7] {
        let is_bilinear = self.edge_filtering_mode == EdgeFilteringMode::Bilinear;
        [
            ("LEGACY_BILINEAR", is_bilinear),
            ("LEGACY_KERNELS", !is_bilinear),
            ("LEGACY_SUNS", self.light_type == LightType::Directional),
            ("LEGACY_SPOTS", self.light_type == LightType::Spot),
            ("LEGACY_POINTS", self.light_type == LightType::Point),
            ("LEGACY_FADES", self.fade.is_some()),
            ("LEGACY_SPARES_BACK_FACES", !self.backface_shadows),
        ]
    }
}
