use std::{collections::BTreeSet, sync::Arc};

use crate::material::LightMode;

/// Which shadows a translated shader receives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shadowing {
    /// None.
    #[default]
    Off,
    /// The finished colour is darkened.
    Legacy,
    /// Each shadow removes its own light. A shader that reads no light's colour is darkened instead.
    PerLight,
}

/// What a translation depends on, besides the material.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TranslationOptions {
    /// Defines `SRGB`, as jME3 does under gamma correction. The default is on.
    pub gamma_correction: bool,
    /// The lights in one draw of the two single-pass modes. The default is 1.
    pub batch_size: usize,
    /// The numbers of directional, point and spot lights, for [`LightMode::StaticPass`].
    pub static_light_counts: [usize; 3],
    /// The number of light probes, at most 3, for [`LightMode::SinglePassAndImageBased`].
    pub probe_count: usize,
    /// Whether there is an ambient light, for [`LightMode::SinglePassAndImageBased`].
    pub has_ambient_light: bool,
    /// The attributes that the mesh has, by their names in GLSL. The others read (0, 0, 0, 1), except that
    /// `inInstanceData` comes from the uniform `inpass_instance_data`. The default is `inPosition`, `inNormal` and
    /// `inTexCoord`.
    pub attributes: BTreeSet<&'static str>,
    /// The group and binding of the uniform block. The default is (0, 0).
    pub uniform_binding: (u32, u32),
    /// The group of the textures, whose bindings start at 1. The default is 0.
    pub texture_group: u32,
    /// The most four-vectors that may pass between the stages. The default is 15, for wgpu's default limits. WebGL2's
    /// allow 14.
    pub max_varyings: usize,
    /// Reads the uniforms at an offset that is known only at run time. Mesa's lavapipe otherwise compiles a shader
    /// that branches on a uniform again for every draw. The default is off.
    pub hides_uniforms: bool,
    /// Which shadows to add.
    pub shadowing: Shadowing,
    /// WGSL to link into the fragment stage when it receives shadows. It must define:
    ///
    /// ```wgsl
    /// fn inpass_darken(color: vec4f, frag_coord: vec4f, world_position: vec3f, world_normal: vec3f, flags: f32) -> vec4f
    /// fn inpass_light_visibility(light: u32, frag_coord: vec4f, world_position: vec3f, world_normal: vec3f, flags: f32) -> f32
    /// ```
    ///
    /// If it is empty, nothing is shadowed.
    pub shadow_lookup: Arc<str>,
}

impl Default for TranslationOptions {
    fn default() -> Self {
        Self {
            gamma_correction: true,
            batch_size: 1,
            static_light_counts: [0; 3],
            probe_count: 0,
            has_ambient_light: false,
            attributes: ["inPosition", "inNormal", "inTexCoord"].into(),
            uniform_binding: (0, 0),
            texture_group: 0,
            max_varyings: 15,
            hides_uniforms: false,
            shadowing: Shadowing::Off,
            shadow_lookup: "".into(),
        }
    }
}

impl TranslationOptions {
    /// The number of four-vectors of `g_LightData` that are filled.
    pub(crate) fn light_data_length(&self, mode: LightMode) -> usize {
        let [directional, point, spot] = self.static_light_counts;
        match mode {
            LightMode::StaticPass => 2 * directional + 2 * point + 3 * spot,
            _ => 3 * self.batch_size.max(1),
        }
    }

    /// The defines that jME3 adds to the technique's own.
    pub(super) fn defines(&self, mode: LightMode) -> Vec<(&'static str, usize)> {
        let mut defines = Vec::from_iter(self.gamma_correction.then_some(("SRGB", 1)));
        if matches!(mode, LightMode::SinglePass | LightMode::SinglePassAndImageBased) {
            defines.extend([("SINGLE_PASS_LIGHTING", 1), ("NB_LIGHTS", self.light_data_length(mode))]);
        }
        if mode == LightMode::SinglePassAndImageBased {
            defines.push(("NB_PROBES", self.probe_count));
            defines.extend((self.probe_count > 0).then_some(("INDIRECT_LIGHTING", 1)));
            defines.extend(self.has_ambient_light.then_some(("USE_AMBIENT_LIGHT", 1)));
        }
        if mode == LightMode::StaticPass {
            defines.extend(
                ["NUM_DIR_LIGHTS", "NUM_POINT_LIGHTS", "NUM_SPOT_LIGHTS"]
                    .into_iter()
                    .zip(self.static_light_counts),
            );
        }
        defines
    }
}
