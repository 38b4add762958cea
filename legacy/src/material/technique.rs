use super::{Diagnostic, ParamValue, RenderState};
use crate::assets::AssetName;

/// How lights reach a technique's shaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::VariantNames)]
pub enum LightMode {
    /// They don't.
    #[default]
    Disable,
    /// In batches, through `g_LightData`, in view space.
    SinglePass,
    /// One a draw, through `g_LightColor`, `g_LightPosition` and `g_LightDirection`.
    MultiPass,
    /// In batches, through `g_LightData`, in world space, with light probes.
    SinglePassAndImageBased,
    /// All at once, through `g_LightData`, with the count of each type as a define.
    StaticPass,
}

/// One way to draw a material: a pair of shaders, and what they are given.
#[derive(Clone, Debug)]
pub struct TechniqueDef {
    pub(crate) name: String,
    pub(crate) light_mode: LightMode,
    /// The vertex and the fragment shader, unless the technique needs what wgpu lacks.
    pub(crate) shaders: Result<[ShaderFile; 2], Diagnostic>,
    pub(crate) world_parameters: Vec<String>,
    pub(crate) defines: Vec<Define>,
    pub(crate) render_state: RenderState,
    pub(crate) forced_render_state: Option<RenderState>,
    pub(crate) no_render: bool,
    #[cfg(feature = "glsl")]
    pub(crate) translations: std::sync::Arc<crate::glsl::Translations>,
}

#[derive(Clone, Debug)]
pub(crate) struct ShaderFile {
    pub name: AssetName,
    pub language: Language,
    /// Read with the definition, so that no frame waits for a file. An error counts only if the technique is drawn.
    #[cfg(feature = "glsl")]
    pub source: Result<std::sync::Arc<crate::glsl::Source>, super::MaterialError>,
}

#[derive(Clone, Debug)]
pub(crate) struct Define {
    pub name: String,
    /// The index of the parameter that it follows. Without one it is always 1.
    pub parameter: Option<usize>,
}

/// A GLSL version as a definition names it: 150 for `GLSL150`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language(pub u32);

impl Language {
    /// From least to most wanted. Desktop jME3 never picks the ES forms, so they serve only when nothing else does.
    const BY_RANK: [u32; 16] =
        [300, 310, 320, 100, 110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450];

    pub fn parse(word: &str) -> Option<Self> {
        word.strip_prefix("GLSL")?.parse().ok().filter(|number| Self::BY_RANK.contains(number)).map(Self)
    }

    pub fn rank(self) -> usize {
        Self::BY_RANK.iter().position(|&number| number == self.0).unwrap_or(0)
    }

    pub fn is_es(self) -> bool {
        (300..330).contains(&self.0)
    }
}

impl TechniqueDef {
    /// The name of a technique that is given none.
    pub const DEFAULT_TECHNIQUE_NAME: &str = "Default";

    /// The technique's name.
    #[doc(alias = "getName")]
    pub fn get_name(&self) -> &str {
        &self.name
    }

    /// How lights reach it.
    #[doc(alias = "getLightMode")]
    pub fn get_light_mode(&self) -> LightMode {
        self.light_mode
    }

    /// The state that it is drawn with, before the material's own is laid over it.
    #[doc(alias = "getRenderState")]
    pub fn get_render_state(&self) -> &RenderState {
        &self.render_state
    }

    /// The whole state when a renderer asks for this technique by name, as the shadow passes do.
    #[doc(alias = "getForcedRenderState")]
    pub fn get_forced_render_state(&self) -> Option<&RenderState> {
        self.forced_render_state.as_ref()
    }

    /// The asset names of the vertex and the fragment shader, unless the technique is unsupported.
    #[doc(alias = "getVertexShaderName", alias = "getFragmentShaderName")]
    pub fn get_shader_names(&self) -> Option<[&str; 2]> {
        Some(self.shaders.as_ref().ok()?.each_ref().map(|shader| shader.name.as_str()))
    }

    /// Whether it draws nothing.
    #[doc(alias = "isNoRender")]
    pub fn is_no_render(&self) -> bool {
        self.no_render
    }

    /// Orders techniques of one name as jME3 3.9 does on a desktop.
    pub(super) fn score(&self, preferred: LightMode) -> Option<(bool, usize)> {
        let language =
            self.shaders.as_ref().ok()?.iter().map(|shader| shader.language).max_by_key(|own| own.rank())?;
        Some((!language.is_es(), language.rank() + if self.light_mode == preferred { 10 } else { 0 }))
    }

    /// Each define that is set, with its text, for a material's values.
    pub(crate) fn define_values(&self, values: &[Option<ParamValue>]) -> Vec<(String, String)> {
        let text = |define: &Define| match define.parameter.map(|index| values.get(index)?.as_ref()) {
            Some(None | Some(ParamValue::Boolean(false))) => None,
            Some(Some(ParamValue::Int(value))) => Some(value.to_string()),
            Some(Some(ParamValue::Float(value))) => Some(format!("{value:?}")),
            _ => Some("1".to_owned()),
        };
        self.defines.iter().filter_map(|define| Some((define.name.clone(), text(define)?))).collect()
    }
}
