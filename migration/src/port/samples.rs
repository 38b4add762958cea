//! The project's materials, for the starting scene to show.

use std::collections::HashSet;

use inpass_legacy::{LightMode, Material, MaterialError, ParamValue, TechniqueDef, VarType};

use super::set_up::{JavaMaterial, ParameterValue};
use super::{Place, Topic, Work};

pub(super) struct Sample {
    /// The stem of its file's name.
    pub name: String,
    pub place: Place,
    pub material: Material,
    /// The `.j3m`, if it has one.
    pub asset: Option<String>,
    /// Otherwise, what the Java sets.
    pub settings: Vec<(String, Setting)>,
    /// False for one that does not place its mesh in the world, such as a filter's or a sky's.
    pub is_shown: bool,
}

#[derive(PartialEq)]
pub(super) enum Setting {
    Value(ParamValue),
    Texture(String),
}

/// The stock definitions that the new API has a built-in material for.
pub(super) const STOCK: [&str; 3] = [
    "Common/MatDefs/Light/Lighting.j3md",
    "Common/MatDefs/Misc/Unshaded.j3md",
    "Common/MatDefs/Light/PBRLighting.j3md",
];

fn stem(asset_name: &str) -> String {
    std::path::Path::new(asset_name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Sample {
    fn new(asset_name: &str, place: Place, material: Material) -> Self {
        Self { name: stem(asset_name), place, material, asset: None, settings: Vec::new(), is_shown: true }
    }

    pub fn definition(&self) -> &str {
        self.material.get_material_def().get_asset_name()
    }
}

/// Each `.j3m`, each material that the Java makes from one of the project's definitions, and each definition left over.
pub(super) fn load(work: &mut Work) -> Vec<Sample> {
    let names = |extension| {
        work.project
            .assets
            .iter()
            .filter(|asset| asset.is(&[extension]))
            .map(|asset| asset.name.clone())
            .collect::<Vec<_>>()
    };
    let (materials, definitions) = (names("j3m"), names("j3md"));
    let mut samples = Vec::<Sample>::new();
    for name in &materials {
        let place = work.project.place_of(name, None);
        match work.project.manager.load_material(name) {
            Ok(material) => {
                samples.push(Sample { asset: Some(name.clone()), ..Sample::new(name, place, material) })
            }
            Err(error) => work.report_material(&place, &error),
        }
    }
    for java in std::mem::take(&mut work.set_up.materials)
        .iter()
        .filter(|java| definitions.contains(&java.definition))
    {
        let is_same = |a: &Sample, b: &Sample| {
            a.asset.is_none() && a.definition() == b.definition() && a.settings == b.settings
        };
        match from_java(work, java) {
            Ok(sample) if samples.iter().any(|other| is_same(other, &sample)) => {}
            Ok(sample) => samples.push(sample),
            Err(error) => work.report_material(&java.place, &error),
        }
    }
    let used: HashSet<_> = samples.iter().map(|sample| sample.definition().to_owned()).collect();
    for name in definitions.iter().filter(|name| !used.contains(*name)) {
        let place = work.project.place_of(name, None);
        match Material::new(&work.project.manager, name) {
            Ok(material) => samples.push(Sample::new(name, place, material)),
            Err(error) => work.report_material(&place, &error),
        }
    }
    samples.retain_mut(|sample| {
        check(work, sample).map_err(|error| work.report_material(&sample.place, &error)).is_ok()
    });
    samples
}

fn from_java(work: &mut Work, java: &JavaMaterial) -> Result<Sample, MaterialError> {
    let material = Material::new(&work.project.manager, &java.definition)?;
    let mut sample = Sample::new(&java.definition, java.place.clone(), material.clone());
    for parameter in &java.parameters {
        let (name, place) = (&parameter.name, &parameter.place);
        let declared = material.get_material_def().get_material_param(name).map(|own| own.var_type);
        let setting = match (parameter.value.clone(), declared) {
            (None, _) => {
                work.report(
                    Topic::Computed,
                    place,
                    format!("the parameter {name} is known only when the game runs"),
                );
                continue;
            }
            (Some(ParameterValue::Texture(asset)), _) => Setting::Texture(asset),
            (Some(ParameterValue::Bool(is_on)), _) => Setting::Value(is_on.into()),
            (Some(ParameterValue::Number(number)), Some(VarType::Int)) => {
                Setting::Value((number as i32).into())
            }
            (Some(ParameterValue::Number(number)), _) => Setting::Value(number.into()),
            (Some(ParameterValue::Vector(vector)), Some(VarType::Vector2)) => {
                Setting::Value(vector.truncate().truncate().into())
            }
            (Some(ParameterValue::Vector(vector)), Some(VarType::Vector3)) => {
                Setting::Value(vector.truncate().into())
            }
            (Some(ParameterValue::Vector(vector)), _) => Setting::Value(vector.into()),
        };
        let value = match &setting {
            Setting::Value(value) => Ok(value.clone()),
            Setting::Texture(asset) => work.project.manager.load_texture(asset.as_str()).map(Into::into),
        };
        match value.map_err(Into::into).and_then(|value| material.set_param(name, value)) {
            Ok(()) => sample.settings.push((name.clone(), setting)),
            Err(error) => work.report_material(place, &error),
        }
    }
    Ok(sample)
}

/// Translates its shaders, since one that fails would fail the whole frame.
fn check(work: &mut Work, sample: &mut Sample) -> Result<(), MaterialError> {
    for warning in sample.material.warnings() {
        let place = work.project.place_of(&warning.location.file, Some(warning.location.line));
        work.report(Topic::Material, &place, warning.message);
    }
    let definition = sample.material.get_material_def();
    if definition.built_in().is_some() {
        return Ok(());
    }
    let options = work.set_up.translation_options();
    let technique =
        definition.select_technique(TechniqueDef::DEFAULT_TECHNIQUE_NAME, work.set_up.light_mode())?;
    let uniforms = &sample.material.translate(technique, &options)?.uniforms;
    if let Ok(technique) = definition.select_technique("PreShadow", LightMode::Disable) {
        sample.material.translate(technique, &options)?;
    }
    sample.is_shown = uniforms
        .iter()
        .any(|uniform| uniform.name.starts_with("g_World") && uniform.name.ends_with("Matrix"))
        && uniforms.iter().any(|uniform| uniform.name.ends_with("ProjectionMatrix"));
    if !sample.is_shown {
        work.report(
            Topic::Material,
            &sample.place,
            "has no sample in the starting scene, since it does not place a mesh in the world",
        );
    }
    Ok(())
}

impl Work {
    pub fn report_material(&mut self, place: &Place, error: &MaterialError) {
        let text = match error {
            MaterialError::Invalid(cause) | MaterialError::Unsupported(cause) => {
                format!(
                    "{}: {}",
                    self.project.place_of(&cause.location.file, Some(cause.location.line)),
                    cause.message
                )
            }
            other => other.to_string(),
        };
        self.report(Topic::Material, place, format!("is left out: {text}"));
    }
}
