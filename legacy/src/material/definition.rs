use std::{collections::HashMap, sync::Arc};

use super::{Diagnostic, LightMode, MaterialError, ParamValue, TechniqueDef, VarType};
use crate::assets::{AssetName, ColorSpace};

/// A stock definition that no root holds, and that is drawn by a built-in WGSL shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIn {
    /// `Common/MatDefs/Light/Lighting.j3md`.
    Lighting,
    /// `Common/MatDefs/Misc/Unshaded.j3md`.
    Unshaded,
}

impl BuiltIn {
    /// The asset name that it stands in for.
    pub const fn asset_name(self) -> &'static str {
        match self {
            Self::Lighting => "Common/MatDefs/Light/Lighting.j3md",
            Self::Unshaded => "Common/MatDefs/Misc/Unshaded.j3md",
        }
    }
}

/// A parameter that a definition declares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatParam {
    /// Its name. The shader's uniform is this with `m_` in front.
    pub name: String,
    /// Its type.
    pub var_type: VarType,
    /// The value that new materials start with.
    pub default: Option<ParamValue>,
    /// Whether it is marked `-LINEAR`, so that its texture is never decoded from sRGB.
    pub is_linear: bool,
}

impl MatParam {
    /// Gives a texture the colour space that the parameter asks for.
    pub(super) fn adapt(&self, mut value: ParamValue) -> ParamValue {
        if let (ParamValue::Texture(texture), true) = (&mut value, self.is_linear) {
            texture.set_color_space(ColorSpace::Linear);
        }
        value
    }
}

/// A loaded `.j3md` file. Clones share it, and are equal.
#[derive(Clone, Debug)]
pub struct MaterialDef(pub(super) Arc<Definition>);

#[derive(Debug)]
pub(super) struct Definition {
    pub name: String,
    pub asset_name: AssetName,
    pub built_in: Option<BuiltIn>,
    pub parameters: Vec<MatParam>,
    pub index_of_parameter: HashMap<String, usize>,
    pub techniques: Vec<TechniqueDef>,
    pub warnings: Vec<Diagnostic>,
}

impl MaterialDef {
    /// The name after `MaterialDef` in the file.
    #[doc(alias = "getName")]
    pub fn get_name(&self) -> &str {
        &self.0.name
    }

    /// The file's asset name.
    #[doc(alias = "getAssetName")]
    pub fn get_asset_name(&self) -> &str {
        self.0.asset_name.as_str()
    }

    /// Which built-in shader draws it, if one does. Such a definition has no techniques.
    pub fn built_in(&self) -> Option<BuiltIn> {
        self.0.built_in
    }

    /// Every parameter, in the file's order.
    #[doc(alias = "getMaterialParams")]
    pub fn get_material_params(&self) -> &[MatParam] {
        &self.0.parameters
    }

    /// The parameter called `name`.
    #[doc(alias = "getMaterialParam")]
    pub fn get_material_param(&self, name: &str) -> Option<&MatParam> {
        Some(&self.0.parameters[self.index_of(name)?])
    }

    /// Every technique, in the file's order.
    #[doc(alias = "getTechniqueDefs")]
    pub fn get_technique_defs(&self) -> &[TechniqueDef] {
        &self.0.techniques
    }

    /// Whether there is a technique called `name`.
    pub fn has_technique(&self, name: &str) -> bool {
        self.0.techniques.iter().any(|technique| technique.name == name)
    }

    /// The technique called `name` that jME3 would pick: the `preferred` light mode first, then the newest GLSL.
    ///
    /// One that wgpu can't run is passed over, and is the error if there is no other.
    #[doc(alias = "selectTechnique")]
    pub fn select_technique(&self, name: &str, preferred: LightMode) -> Result<&TechniqueDef, MaterialError> {
        // In reverse, because the first of equals wins and `max_by_key` returns the last.
        let named = self.0.techniques.iter().rev().filter(|technique| technique.name == name);
        let best = named.max_by_key(|technique| technique.score(preferred)).ok_or_else(|| {
            MaterialError::NoTechnique { definition: self.get_asset_name().to_owned(), name: name.to_owned() }
        })?;
        match &best.shaders {
            Err(reason) if !best.no_render => Err(reason.clone().unsupported()),
            _ => Ok(best),
        }
    }

    /// What jME3 would have warned of while loading the file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    pub(crate) fn index_of(&self, parameter: &str) -> Option<usize> {
        self.0.index_of_parameter.get(parameter).copied()
    }
}

impl PartialEq for MaterialDef {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for MaterialDef {}

impl std::hash::Hash for MaterialDef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}
