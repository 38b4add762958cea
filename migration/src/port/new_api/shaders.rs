//! A GLSL material's techniques as WGSL programs of the new API.

use inpass::forward::{Attribute, ProgramSource};
use inpass::{DynamicLightingLogic, TechniqueDefLogic};
use inpass_legacy::{
    ExportInput, InputRole, LightMode, Material, MaterialError, Scalar, TechniqueDef, WgslExport,
};
use serde_json::json;
use wgpu::naga;

use crate::port::finding::one_line;
use crate::port::set_up::SetUp;
use crate::templates::{fill, template};

/// The names that `material.wgsl` uses besides those that start with `jme3_`.
const TAKEN: [&str; 8] =
    ["material", "vertex", "fragment", "varyings", "instance", "light", "Parameters", "Varyings"];

/// Of the 15 that every device has, two carry the surface and three the object's transform.
const AUTHORS_VARYINGS: usize = 10;
/// A program's own attributes go up to this location.
const LAST_ATTRIBUTE: usize = 10;

pub(super) struct Shaders {
    pub scene: String,
    /// From a PreShadow technique of the author's own.
    pub caster: Option<String>,
    pub is_lit: bool,
    pub reads_time: bool,
    /// In the order of the `Parameters` struct, and then the textures in the order of their bindings.
    pub parameters: Vec<ExportInput>,
    /// In the order of their locations.
    pub attributes: Vec<Attribute>,
    /// What differs from the GLSL's behaviour.
    pub notes: Vec<String>,
}

pub(super) enum Failure {
    Material(MaterialError),
    Other(String),
}

impl From<MaterialError> for Failure {
    fn from(error: MaterialError) -> Self {
        Self::Material(error)
    }
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self::Other(reason)
    }
}

pub(super) fn default_technique<'a>(
    material: &'a Material,
    set_up: &SetUp,
) -> Result<&'a TechniqueDef, MaterialError> {
    material.get_material_def().select_technique(TechniqueDef::DEFAULT_TECHNIQUE_NAME, set_up.light_mode())
}

pub(super) fn export(material: &Material, set_up: &SetUp) -> Result<Shaders, Failure> {
    let (technique, options) = (default_technique(material, set_up)?, set_up.translation_options());
    let scene = material.export_wgsl(technique, &options, &TAKEN)?;
    let is_own = |technique: &&TechniqueDef| {
        technique
            .get_shader_names()
            .is_some_and(|names| names.iter().any(|name| !name.starts_with("Common/")))
    };
    let pre_shadow =
        material.get_material_def().select_technique("PreShadow", LightMode::Disable).ok().filter(is_own);
    let caster = pre_shadow.map(|technique| material.export_wgsl(technique, &options, &TAKEN)).transpose()?;

    let inputs = || scene.inputs.iter().chain(caster.iter().flat_map(|caster| &caster.inputs));
    let (mut parameters, mut attributes) =
        (Vec::<ExportInput>::new(), vec![Attribute::Position, Attribute::Normal]);
    for input in inputs() {
        let is_new = parameters.iter().all(|own| own.name != input.name);
        match (input.role, input.attribute) {
            (InputRole::Parameter | InputRole::Texture(_), _) if is_new => parameters.push(input.clone()),
            (InputRole::Attribute, Some(own)) if !attributes.contains(&own) => attributes.push(own),
            (InputRole::Attribute, None) => {
                return Err(format!("the attribute {} has no place in a mesh", input.name).into());
            }
            _ => {}
        }
    }
    if attributes.len() > LAST_ATTRIBUTE + 1 {
        return Err(format!(
            "it reads {} attributes, and a program has {}",
            attributes.len(),
            LAST_ATTRIBUTE + 1
        )
        .into());
    }
    parameters.sort_by_key(|input| input.role != InputRole::Parameter);

    let is_lit = technique.get_light_mode() != LightMode::Disable
        && scene.inputs.iter().any(|input| input.name.starts_with("g_Light"));
    let program = Program { material, parameters: &parameters, attributes: &attributes };
    let scene_text = program.text(technique, &scene, is_lit, false);
    let lighting = if is_lit { DynamicLightingLogic.wgsl(None, 3) } else { String::new() };
    validate(&[&ProgramSource::library(), &lighting, &scene_text])?;
    let caster_text = pre_shadow
        .zip(caster.as_ref())
        .map(|(technique, export)| program.text(technique, export, false, true));
    caster_text.iter().try_for_each(|text| validate(&[inpass::CASTER_WGSL, text]))?;

    let mut notes = Vec::new();
    if !is_lit {
        notes.push("reads no light, so no shadow falls on it".into());
    } else if scene.inputs.iter().all(|input| !matches!(input.name.as_str(), "g_LightColor" | "g_LightData"))
    {
        notes.push("reads no light's colour, so it is lit as if from above and no shadow falls on it".into());
    }
    if caster.is_some() {
        notes.push("has its own PreShadow technique; if that moves vertices out of a mesh's bounds, set `displacement`".into());
    }
    let is_set = |name: &str| {
        [&scene_text]
            .into_iter()
            .chain(&caster_text)
            .any(|text| text.contains(&format!("    {name} =")) || text.contains(&format!("    {name}[0] =")))
    };
    let unset = inputs().filter(|input| {
        input.role == InputRole::Engine && input.name.starts_with("g_") && input.name != "g_LightDirection"
    });
    notes.extend(
        unset
            .filter(|input| !is_set(&input.name))
            .map(|input| format!("reads {}, which stays zero", input.name)),
    );
    let reads_time = inputs().any(|input| input.name == "g_Time");
    Ok(Shaders { scene: scene_text, caster: caster_text, is_lit, reads_time, parameters, attributes, notes })
}

fn validate(parts: &[&str]) -> Result<(), String> {
    let source = [parts, &[template!("new_api/jme3.wgsl").1]].concat().join("\n");
    let fault = |message: String, location: Option<naga::SourceLocation>| {
        let line = location
            .and_then(|location| source.lines().nth(location.line_number as usize - 1))
            .unwrap_or_default();
        format!("its WGSL would not be valid at `{}`: {message}", line.trim())
    };
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| fault(error.message().into(), error.location(&source)))?;
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
    validator.validate(&module).map(drop).map_err(|error| {
        let cause =
            std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source()).last();
        fault(
            cause.map(ToString::to_string).unwrap_or_default(),
            error.spans().last().map(|(span, _)| span.location(&source)),
        )
    })
}

/// What the scene's program and the caster's share.
struct Program<'a> {
    material: &'a Material,
    parameters: &'a [ExportInput],
    attributes: &'a [Attribute],
}

impl Program<'_> {
    fn text(&self, technique: &TechniqueDef, export: &WgslExport, is_lit: bool, is_caster: bool) -> String {
        let with_role = |role| export.inputs.iter().filter(move |input| input.role == role);
        let is_light =
            |input: &&ExportInput| input.name.starts_with("g_Light") || input.name == "g_AmbientLightColor";
        let mut passed: Vec<_> = export
            .inputs
            .iter()
            .filter(|input| matches!(input.role, InputRole::Varying { .. }) && input.in_fragment)
            .flat_map(columns)
            .collect();
        // A vertex stage that reads a light has to run again for each, which only a fragment can do in one pass.
        let reruns_vertex = passed.len() > AUTHORS_VARYINGS
            || is_lit && with_role(InputRole::Engine).filter(is_light).any(|input| input.in_vertex);
        if reruns_vertex {
            passed = with_role(InputRole::Attribute).flat_map(columns).collect();
        }
        let attributes = with_role(InputRole::Attribute).map(|input| {
            let location = self.attributes.iter().position(|own| Some(*own) == input.attribute);
            json!({"name": input.name, "location": location, "type": input.numeric.wgsl(), "rows": input.numeric.rows, "is_float": input.numeric.scalar == Scalar::Float})
        });
        let reads_object = |input: &ExportInput| {
            input.name.starts_with("g_")
                && input.name.contains("Matrix")
                && (input.in_fragment || reruns_vertex)
        };
        let defines = self
            .material
            .defines(technique)
            .into_iter()
            .map(|(name, value)| one_line(&format!("{name}={value}")));
        let values = json!({
            "definition": one_line(self.material.get_material_def().get_asset_name()),
            "technique": one_line(technique.get_name()),
            "defines": defines.collect::<Vec<_>>(),
            "mode": format!("{:?}", technique.get_light_mode()),
            "code": export.code.trim_end(),
            "color": export.color,
            "has_fragment": !is_caster || export.discards,
            "is_lit": is_lit,
            "is_caster": is_caster,
            "reruns_vertex": reruns_vertex,
            "passes_object": with_role(InputRole::Engine).any(reads_object),
            "engine": with_role(InputRole::Engine).map(|input| &input.name).collect::<Vec<_>>(),
            "attributes": attributes.collect::<Vec<_>>(),
            "passed": passed,
            "parameters": self.parameters.iter().filter(|input| input.role == InputRole::Parameter).map(|input| [input.name.clone(), field_type(input)]).collect::<Vec<_>>(),
            "textures": self.parameters.iter().filter_map(|input| if let InputRole::Texture(kind) = input.role { Some([&input.name, kind.wgsl()]) } else { None }).collect::<Vec<_>>(),
        });
        fill(template!("new_api/material.wgsl.jinja"), values)
    }
}

/// A parameter's type in a uniform block, as [`InputRole::Parameter`] lays down.
fn field_type(input: &ExportInput) -> String {
    let mut numeric = input.numeric;
    if numeric.scalar == Scalar::Bool {
        numeric.scalar = Scalar::Uint;
    }
    let Some(length) = input.array_length else { return numeric.wgsl() };
    if numeric.columns == 1 {
        numeric.rows = 4;
    }
    format!("array<{}, {length}>", numeric.wgsl())
}

/// The scalars and vectors in an input, since only those can pass between stages.
fn columns(input: &ExportInput) -> Vec<serde_json::Value> {
    let mut paths = vec![input.name.clone()];
    for count in
        input.array_length.into_iter().chain((input.numeric.columns > 1).then_some(input.numeric.columns))
    {
        paths =
            paths.iter().flat_map(|path| (0..count).map(move |index| format!("{path}[{index}]"))).collect();
    }
    let ty = inpass_legacy::Numeric { columns: 1, ..input.numeric }.wgsl();
    let is_flat = input.role == InputRole::Varying { is_flat: true } || input.numeric.scalar != Scalar::Float;
    paths.iter().map(|path| json!({"path": path, "field": path.replace('[', "_").replace(']', ""), "type": ty, "is_flat": is_flat})).collect()
}
