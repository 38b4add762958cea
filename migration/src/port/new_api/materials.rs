//! `src/materials/`: a module for each shader, and a function for each material.

use inpass_legacy::{ExportInput, Image, InputRole, Material, Numeric, ParamValue, Scalar, Texture};
use serde_json::{Value, json};

use super::shaders::{self, Failure, Shaders};
use super::stock;
use super::textures::Textures;
use crate::port::finding::one_line;
use crate::port::rust::{self, Names};
use crate::port::samples::{STOCK, Sample};
use crate::port::{Topic, Work};
use crate::templates::{fill, template};

/// One definition under one set of defines.
struct Module {
    name: String,
    type_name: String,
    /// The Rust field of each of the shaders' parameters.
    fields: Vec<String>,
    shaders: Shaders,
}

struct Writer<'a> {
    work: &'a mut Work,
    modules: Vec<Module>,
    module_names: Names,
    type_names: Names,
    textures: Textures,
}

/// Gives the functions of the materials that the starting scene can show.
pub(super) fn write(work: &mut Work, samples: &[Sample]) -> Vec<String> {
    let taken_types = [
        "AddressMode",
        "AlphaMode",
        "Attribute",
        "BlendComponent",
        "BlendFactor",
        "BlendOperation",
        "BlendState",
        "Block",
        "Box",
        "ColorWrites",
        "CompareFunction",
        "Default",
        "Face",
        "Mat3",
        "Mat4",
        "None",
        "Ok",
        "Option",
        "Parameters",
        "PbrMaterial",
        "PngTexture",
        "RenderState",
        "Result",
        "Screen",
        "Shaders",
        "Some",
        "Texture",
        "TextureViewDimension",
        "Vec",
        "Vec2",
        "Vec3",
        "Vec4",
        "WgslMaterial",
    ];
    let (module_names, type_names) =
        (Names::new(&["inpass", "std", "core", "con", "aux", "nul"]), Names::new(&taken_types));
    let mut writer =
        Writer { work, modules: Vec::new(), module_names, type_names, textures: Textures::new() };
    let (mut function_names, mut functions, mut shown) =
        (Names::new(&["vec2", "vec3", "vec4"]), Vec::new(), Vec::new());
    for sample in samples {
        let made = if STOCK.contains(&sample.definition()) {
            stock::fields(writer.work, &mut writer.textures, sample)
                .map(|fields| json!({"type": null, "fields": fields}))
                .map_err(Into::into)
        } else {
            writer.custom(sample)
        };
        match made {
            Ok(mut function) => {
                let name = function_names.snake(&sample.name);
                (function["name"], function["place"]) = (json!(name), json!(sample.place.to_string()));
                functions.push(function);
                shown.extend(sample.is_shown.then_some(name));
            }
            Err(Failure::Material(error)) => writer.work.report_material(&sample.place, &error),
            Err(Failure::Other(reason)) => {
                writer.work.report(Topic::Material, &sample.place, format!("is left out: {reason}"))
            }
        }
    }
    let modules: Vec<_> = writer.modules.iter().map(|module| [&module.name, &module.type_name]).collect();
    writer.work.files.add(
        "src/materials/mod.rs",
        fill(template!("new_api/materials.rs.jinja"), json!({"modules": modules, "functions": functions})),
    );
    shown
}

impl Writer<'_> {
    fn custom(&mut self, sample: &Sample) -> Result<Value, Failure> {
        // The renderer instances and skins meshes before any material sees them.
        let material = sample.material.deep_clone();
        for name in ["UseInstancing", "NumberOfBones"]
            .into_iter()
            .filter(|name| sample.material.get_param(name).is_some())
        {
            material.clear_param(name)?;
        }
        let module = self.module(sample, shaders::export(&material, &self.work.set_up)?);
        let Module { type_name, fields: names, shaders, .. } = &self.modules[module];
        let (mut fields, mut cutout_field) = (Vec::new(), None);
        for (name, input) in names.iter().zip(&shaders.parameters) {
            let parameter = input.name.trim_start_matches("m_");
            let value = match (input.role, material.get_param(parameter)) {
                (InputRole::Texture(kind), value) => {
                    cutout_field =
                        cutout_field.or(matches!(parameter, "DiffuseMap" | "ColorMap").then_some(name));
                    let texture = match value {
                        Some(ParamValue::Texture(texture)) if texture.get_type() == kind => texture,
                        _ => Texture::new(Image::solid(kind, [0, 0, 0, 255])),
                    };
                    self.textures.expression(self.work, &format!("{} {parameter}", sample.name), &texture)?
                }
                (_, value) => field_value(input, value),
            };
            fields.push((name, value));
        }
        let threshold = material
            .get_param("AlphaDiscardThreshold")
            .filter(|_| material.get_material_def().has_technique("PreShadow"));
        let cutout = cutout_field
            .zip(threshold.as_ref().and_then(rust::parameter))
            .filter(|_| shaders.caster.is_none());
        Ok(
            json!({"type": type_name, "fields": fields, "cutout": cutout, "state": state(&material, self.work)?}),
        )
    }

    /// Finds or writes the module that has these shaders.
    fn module(&mut self, sample: &Sample, shaders: Shaders) -> usize {
        let is_same =
            |own: &Module| (&own.shaders.scene, &own.shaders.caster) == (&shaders.scene, &shaders.caster);
        if let Some(known) = self.modules.iter().position(is_same) {
            return known;
        }
        let place = self.work.project.place_of(sample.definition(), None);
        shaders.notes.iter().for_each(|note| self.work.report(Topic::Material, &place, note));
        let stem =
            std::path::Path::new(sample.definition()).file_stem().unwrap_or_default().to_string_lossy();
        let (name, type_name) = (self.module_names.snake(&stem), self.type_names.camel(&stem));
        let mut field_names = Names::new(&[]);
        let fields: Vec<_> = shaders
            .parameters
            .iter()
            .map(|input| field_names.snake(input.name.trim_start_matches("m_")))
            .collect();

        let field = |(name, input): (&String, &ExportInput)| {
            let dimension = if let InputRole::Texture(kind) = input.role {
                Some(format!("{:?}", wgpu::TextureViewDimension::from(kind)))
            } else {
                None
            };
            json!({"name": name, "uniform": input.name, "type": field_type(input), "dimension": dimension})
        };
        let values = json!({
            "name": name, "type": type_name, "definition": one_line(sample.definition()), "is_lit": shaders.is_lit,
            "has_caster": shaders.caster.is_some(), "reads_time": shaders.reads_time,
            "attributes": shaders.attributes.iter().map(|own| format!("Attribute::{own:?}")).collect::<Vec<_>>(),
            "fields": fields.iter().zip(&shaders.parameters).map(field).collect::<Vec<_>>(),
        });
        let files = &mut self.work.files;
        files.add(format!("src/materials/{name}.rs"), fill(template!("new_api/parameters.rs.jinja"), values));
        files.add(format!("src/materials/{name}.wgsl"), &shaders.scene);
        shaders
            .caster
            .iter()
            .for_each(|caster| files.add(format!("src/materials/{name}.caster.wgsl"), caster));
        self.modules.push(Module { name, type_name, fields, shaders });
        self.modules.len() - 1
    }
}

fn element_type(numeric: Numeric) -> String {
    let (single, prefix) = match numeric.scalar {
        Scalar::Float => ("f32", ""),
        Scalar::Int => ("i32", "I"),
        Scalar::Uint => ("u32", "U"),
        Scalar::Bool => ("bool", "B"),
    };
    match (numeric.columns, numeric.rows) {
        (1, 1) => single.into(),
        (1, rows) => format!("{prefix}Vec{rows}"),
        (columns, rows) if columns == rows => format!("Mat{rows}"),
        (columns, rows) => format!("[Vec{rows}; {columns}]"),
    }
}

fn field_type(input: &ExportInput) -> String {
    match (input.role, input.array_length) {
        (InputRole::Texture(_), _) => "Texture".into(),
        (_, Some(length)) => format!("[{}; {length}]", element_type(input.numeric)),
        (_, None) => element_type(input.numeric),
    }
}

/// A parameter's value in the type that the shader declares. One that is not set is zero, as in jME3.
fn field_value(input: &ExportInput, value: Option<ParamValue>) -> String {
    let numbers = match value {
        Some(ParamValue::Boolean(is_on)) => glam::Vec4::splat(is_on.into()),
        Some(ParamValue::Int(number))
            if input.numeric.rows == 1
                && input.numeric.scalar == Scalar::Int
                && input.array_length.is_none() =>
        {
            return number.to_string();
        }
        Some(ParamValue::Int(number)) => glam::Vec4::splat(number as f32),
        Some(ParamValue::Float(number)) => glam::Vec4::splat(number),
        Some(ParamValue::Vector2(vector)) => vector.extend(0.0).extend(0.0),
        Some(ParamValue::Vector3(vector)) => vector.extend(0.0),
        Some(ParamValue::Vector4(vector)) => vector,
        _ => glam::Vec4::ZERO,
    };
    let Numeric { scalar, rows, columns } = input.numeric;
    let component = |index: usize| match scalar {
        Scalar::Float => rust::float(numbers[index]),
        Scalar::Int => (numbers[index] as i32).to_string(),
        Scalar::Uint => (numbers[index] as u32).to_string(),
        Scalar::Bool => (numbers[index] != 0.0).to_string(),
    };
    let element = match (columns, rows) {
        (1, 1) => component(0),
        (1, _) => format!(
            "{}({})",
            element_type(input.numeric).to_lowercase(),
            (0..rows).map(component).collect::<Vec<_>>().join(", ")
        ),
        _ if columns == rows => format!("Mat{rows}::ZERO"),
        _ => "Default::default()".into(),
    };
    input.array_length.map_or(element.clone(), |length| format!("[{element}; {length}]"))
}

/// The fields of the material's `RenderState` that are not the default.
fn state(material: &Material, work: &Work) -> Result<Vec<(&'static str, String)>, Failure> {
    let own = inpass::forward::RenderState::from(
        &material.render_state(shaders::default_technique(material, &work.set_up)?),
    );
    let default = inpass::forward::RenderState::default();
    let component = |own: wgpu::BlendComponent| {
        let (source, destination, operation) = (own.src_factor, own.dst_factor, own.operation);
        format!(
            "BlendComponent {{ src_factor: BlendFactor::{source:?}, dst_factor: BlendFactor::{destination:?}, operation: BlendOperation::{operation:?} }}"
        )
    };
    let blend = own.blend.map(|blend| {
        format!(
            "Some(BlendState {{\n        color: {},\n        alpha: {},\n    }})",
            component(blend.color),
            component(blend.alpha)
        )
    });
    let fields = [
        (
            "cull",
            (own.cull != default.cull)
                .then(|| own.cull.map_or("None".into(), |face| format!("Some(Face::{face:?})"))),
        ),
        ("blend", blend),
        ("color_writes", own.color_writes.is_empty().then(|| "ColorWrites::empty()".into())),
        ("depth_write", (!own.depth_write).then(|| "false".into())),
        (
            "depth_compare",
            (own.depth_compare != default.depth_compare)
                .then(|| format!("CompareFunction::{:?}", own.depth_compare)),
        ),
        ("depth_bias.constant", (own.depth_bias.constant != 0).then(|| own.depth_bias.constant.to_string())),
        (
            "depth_bias.slope_scale",
            (own.depth_bias.slope_scale != 0.0).then(|| rust::float(own.depth_bias.slope_scale)),
        ),
    ];
    Ok(fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
}
