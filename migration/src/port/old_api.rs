//! Writes the project on the old classes: the Java's calls, one for one.

use std::collections::BTreeMap;
use std::path::Path;

use heck::ToSnakeCase;
use serde_json::json;

use super::Work;
use super::api::{Parameter, Role};
use super::finding::one_line;
use super::rust::{self, Names};
use super::samples::{Sample, Setting};
use super::set_up::{Action, Argument, Item, SetUp};
use crate::templates::{fill, template};

/// The assets that the old API can load. The rest, such as sounds, stay behind.
const COPIED: [&str; 19] = [
    "j3md", "j3m", "vert", "frag", "glsl", "glsllib", "vs", "fs", "vsh", "fsh", "png", "jpg", "jpeg", "tga",
    "dds", "gltf", "glb", "bin", "j3sn",
];

pub(super) fn write(work: &mut Work, samples: &[Sample]) {
    for asset in work.project.assets.iter().filter(|asset| asset.is(&COPIED) || asset.name.contains("Shader"))
    {
        work.files.add_copy(Path::new("assets").join(&asset.name), &asset.path);
    }
    work.files.add("assets/.keep", "");
    let shown = samples.iter().filter(|sample| sample.is_shown).map(material).collect();
    let mut values = work.set_up.scene_values(shown);
    values["roots"] =
        work.project.further_roots.iter().map(|root| rust::string(&root.to_string_lossy())).collect();
    work.files.add("src/main.rs", fill(template!("old_api/main.rs.jinja"), &values));
    work.files.add("src/scene.rs", fill(template!("old_api/scene.rs.jinja"), &values));
    work.files.add("src/application.rs", template!("old_api/application.rs").1);

    let writer = Writer::new(&work.set_up);
    work.files.add("src/lighting.rs", fill(template!("old_api/lighting.rs.jinja"), writer.lighting()));
    work.files.add("src/subclasses.rs", fill(template!("old_api/subclasses.rs.jinja"), writer.subclasses()));
}

/// An expression that makes a sample's material.
fn material(sample: &Sample) -> String {
    if let Some(asset) = &sample.asset {
        return format!("assets.load_material({})?", rust::string(asset));
    }
    let set = |(name, setting): &(String, Setting)| {
        let value = match setting {
            Setting::Value(value) => rust::parameter(value).unwrap_or_default(),
            Setting::Texture(asset) => format!("assets.load_texture({})?", rust::string(asset)),
        };
        format!("            material.set_param({}, {value})?;\n", rust::string(name))
    };
    let new = format!("Material::new(assets, {})?", rust::string(sample.definition()));
    if sample.settings.is_empty() {
        return new;
    }
    let settings: String = sample.settings.iter().map(set).collect();
    format!(
        "{{\n            // {}\n            let material = {new};\n{settings}            material\n        }}",
        sample.place
    )
}

struct Writer<'a> {
    set_up: &'a SetUp,
    /// Each item's variable.
    names: Vec<String>,
    /// By the name of each subclass of a shadow class: its function, and an item of it.
    stand_ins: BTreeMap<&'a str, (String, &'a Item)>,
}

impl<'a> Writer<'a> {
    fn new(set_up: &'a SetUp) -> Self {
        let mut variables = Names::new(&["app", "vec3", "vec4"]);
        let names = set_up.items.iter().map(|item| variables.snake(&item.name)).collect();
        Self { set_up, names, stand_ins: set_up.stand_ins() }
    }

    fn lighting(&self) -> serde_json::Value {
        let mut lines = Vec::new();
        for step in &self.set_up.steps {
            let statement = self.statement(&step.action);
            match (&step.only_if, &step.action) {
                (Some(condition), _) => lines.extend([
                    format!("// {} runs only {}:", step.place, one_line(condition)),
                    format!("// {statement}"),
                ]),
                (None, Action::Create(item)) => {
                    lines.extend([String::new(), format!("// {}", self.set_up.items[*item].place), statement])
                }
                (None, _) => lines.push(statement),
            }
        }
        lines.drain(..usize::from(lines.first().is_some_and(String::is_empty)));
        let fields: Vec<_> =
            self.names.iter().zip(&self.set_up.items).map(|(name, item)| [name, item.class.name]).collect();
        json!({"lines": lines, "fields": fields})
    }

    fn subclasses(&self) -> serde_json::Value {
        let each = self.stand_ins.iter().map(|(subclass, (function, item))| {
            let role = if item.class.role == Role::Filter { "Filter" } else { "SceneProcessor" };
            json!({"subclass": one_line(subclass), "function": function, "base": item.class.name, "role": role})
        });
        json!({"stand_ins": each.collect::<Vec<_>>()})
    }

    fn statement(&self, action: &Action) -> String {
        let attached = |item: usize| match self.set_up.items[item]
            .subclass
            .as_deref()
            .and_then(|name| self.stand_ins.get(name))
        {
            Some((function, _)) => format!("super::subclasses::{function}({}.clone())", self.names[item]),
            None => format!("{}.clone()", self.names[item]),
        };
        match action {
            Action::Create(item) => {
                format!("let {} = {};", self.names[*item], constructor(&self.set_up.items[*item]))
            }
            Action::Set(item, setter, argument) => {
                let argument = match argument {
                    Argument::Float(radians) if setter.name.ends_with("Angle") => rust::angle(*radians),
                    other => self.argument(other),
                };
                let check = if setter.parameter == Parameter::CheckedFloat { "?" } else { "" };
                format!("{}.{}({argument}){check};", self.names[*item], setter.name.to_snake_case())
            }
            Action::AddLight(item) => format!("app.root_node.add_light(&{});", self.names[*item]),
            Action::AddProcessor(item) => format!("app.view_port.add_processor({});", attached(*item)),
            Action::AddFilter { processor, filter } => {
                format!("{}.add_filter({});", self.names[*processor], attached(*filter))
            }
            Action::Background(color) => {
                format!("app.view_port.set_background_color({});", rust::vec4(*color))
            }
            Action::RootShadowMode(mode) => {
                format!("app.root_node.set_shadow_mode({});", self.argument(mode))
            }
            Action::LightMode(mode) => {
                format!("app.render_manager.set_preferred_light_mode({});", self.argument(mode))
            }
            Action::LightBatchSize(size) => {
                format!("app.render_manager.set_single_pass_light_batch_size({size});")
            }
        }
    }

    fn argument(&self, argument: &Argument) -> String {
        match argument {
            Argument::None => String::new(),
            Argument::Bool(is_on) => is_on.to_string(),
            Argument::Int(number) => number.to_string(),
            Argument::Float(number) => rust::float(*number),
            Argument::Vector(vector) => rust::vec3(*vector),
            Argument::Color(color) => rust::vec4(*color),
            Argument::Item(item) => format!("&{}", self.names[*item]),
            Argument::Choice(type_name, constant) => format!("{type_name}::{constant}"),
        }
    }
}

fn constructor(Item { class, size, splits, .. }: &Item) -> String {
    let arguments = match class.role {
        Role::Light => "()".into(),
        Role::PostProcessor => "(&app.asset_manager)".into(),
        _ if !class.has_splits() => format!("(&app.asset_manager, {size})"),
        _ => format!(
            "(&app.asset_manager, {size}, {splits}){}",
            if class.has_own_direction() { "" } else { "?" }
        ),
    };
    format!("{}::new{arguments}", class.name)
}
