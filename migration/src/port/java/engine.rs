//! What classes outside the project do: the application's parts, and a little of Java's library.

use super::arithmetic;
use super::machine::Machine;
use super::syntax::{Syntax, simple_name};
use super::value::{Engine, Value, VectorType};
use super::vectors;
use crate::port::api::{self, Parameter};
use crate::port::finding::Topic;
use crate::port::set_up::{Action, Argument, JavaMaterial, JavaParameter, ParameterValue};

/// The application's field, or what follows `get` in its getter.
fn application_part(name: &str) -> Option<Engine> {
    Some(match name.to_lowercase().as_str() {
        "assetmanager" => Engine::Assets,
        "rootnode" => Engine::RootNode,
        "viewport" => Engine::ViewPort,
        "rendermanager" => Engine::RenderManager,
        "settings" => Engine::Settings,
        "statemanager" => Engine::StateManager,
        "cam" | "camera" | "flycam" | "flybycamera" | "guinode" | "guiviewport" | "inputmanager"
        | "renderer" => Engine::Other,
        _ => return None,
    })
}

impl Machine<'_> {
    pub fn engine_field(&mut self, owner: &Value, name: &str) -> Value {
        let Value::OuterClass(class) = owner else {
            return application_part(name)
                .filter(|_| *owner == self.application)
                .map_or(Value::Unknown, Value::Engine);
        };
        if let Some(kind) = VectorType::named(class) {
            return vectors::constant(kind, name)
                .map_or(Value::Unknown, |numbers| self.vector(Some(numbers), kind));
        }
        match &**class {
            "Math" | "FastMath" => arithmetic::math_constant(name).unwrap_or(Value::Unknown),
            "Float" if name == "POSITIVE_INFINITY" => Value::Float(f64::INFINITY),
            "Float" if name == "MAX_VALUE" => Value::Float(f32::MAX.into()),
            _ if name.ends_with("Mode") => Value::OuterClass(name.into()),
            _ if class.ends_with("Mode") && api::is_constant(name) => Value::Constant(name.into()),
            _ => Value::Unknown,
        }
    }

    pub fn create_outside(&mut self, arguments: &[Value], node: Syntax) -> Value {
        let type_text = node.field_text("type");
        if matches!(simple_name(type_text), "ArrayList" | "LinkedList") {
            let elements = match arguments {
                [] | [Value::Int(_)] => Some(Vec::new()),
                [other, ..] => self.elements(other),
            };
            return self.list(elements);
        }
        let Some(name) = self.program.engine_name(type_text, node.file) else { return Value::Unknown };
        if let Some(kind) = VectorType::named(name) {
            return self.new_vector(kind, arguments);
        }
        match (name, arguments, api::Class::named(name)) {
            (_, _, Some(class)) => Value::Item(self.new_item(class, None, arguments, node)),
            ("AppSettings", ..) => Value::Engine(Engine::Settings),
            ("TextureKey", [Value::Text(name)], _) => Value::Text(name.clone()),
            ("Material", [_, Value::Text(definition)], _) => {
                let material = JavaMaterial {
                    definition: definition.to_string(),
                    parameters: Vec::new(),
                    place: node.place(),
                };
                self.set_up.materials.push(material);
                Value::Material(self.set_up.materials.len() - 1)
            }
            _ => Value::Unknown,
        }
    }

    /// `super(…)`, where the superclass is not the project's.
    pub fn extend_outside(&mut self, object: usize, base: &str, arguments: &[Value], node: Syntax) {
        let subclass = self.program.classes[self.instances[object].class].name;
        if Value::Instance(object) == self.application {
            self.attach_states(arguments);
        } else if let Some(class) = self.program.engine_name(base, node.file).and_then(api::Class::named) {
            self.instances[object].item = Some(self.new_item(class, Some(subclass), arguments, node));
        }
    }

    fn attach_states(&mut self, states: &[Value]) {
        for state in states
            .iter()
            .flat_map(|state| self.elements(state).unwrap_or(vec![state.clone()]))
            .collect::<Vec<_>>()
        {
            if let Value::Instance(object) = state
                && self.states.iter().all(|&(own, _)| own != object)
            {
                self.states.push((object, self.condition));
            }
        }
    }

    /// A method that the project does not declare. `None` if nothing is known of it.
    pub fn call_outside(&mut self, receiver: &Value, arguments: &[Value], node: Syntax) -> Option<Value> {
        let name = node.field_text("name");
        if let Some(item) = self.item_of(receiver) {
            return Some(self.call_item(item, arguments, node));
        }
        Some(match (receiver, name, arguments) {
            (Value::Vector(slot, kind), ..) => self.call_vector(*slot, *kind, name, arguments),
            (Value::List(slot), ..) => self.call_list(*slot, name, arguments),
            (Value::Material(material), _, [Value::Text(parameter), value]) if name.starts_with("set") => {
                self.set_parameter(*material, parameter, value, node)
            }
            (Value::Text(_) | Value::Constant(_), "equals", [other]) => {
                arithmetic::binary("==", receiver, other)
            }
            (Value::OuterClass(class), ..) => self.call_static(class, name, arguments)?,
            (_, "getApplication", []) => self.application.clone(),
            (_, "getContext", []) if *receiver == self.application => receiver.clone(),
            (_, "getState", [Value::Class(class), ..]) => {
                self.only_instance(*class).map_or(Value::Unknown, Value::Instance)
            }
            (Value::Engine(part), ..) if *part != Engine::Application => {
                self.call_part(*part, arguments, node)?
            }
            (Value::Instance(object), "ordinal", []) => {
                Value::Int(self.instances[*object].constant?.1 as i64)
            }
            (Value::Instance(object), _, []) if self.instances[*object].fields.contains_key(name) => {
                self.load(self.instances[*object].fields[name])
            }
            (_, "getStateManager", []) => Value::Engine(Engine::StateManager),
            _ if *receiver == self.application => Value::Engine(application_part(name.strip_prefix("get")?)?),
            _ => return None,
        })
    }

    fn call_static(&mut self, class: &str, name: &str, arguments: &[Value]) -> Option<Value> {
        match (class, name) {
            ("Math" | "FastMath", _) => arithmetic::math_function(name, arguments),
            ("List", "of") | ("Arrays", "asList") => match arguments {
                [list @ (Value::List(_) | Value::Unknown)] => Some(list.clone()),
                _ => Some(self.list(Some(arguments.to_vec()))),
            },
            ("Objects", "requireNonNull") => arguments.first().cloned(),
            ("ColorRGBA", "fromRGBA255") => Some(self.vector(
                self.gathered(arguments, VectorType::Color).map(|bytes| bytes / 255.0),
                VectorType::Color,
            )),
            _ => None,
        }
    }

    fn call_part(&mut self, part: Engine, arguments: &[Value], node: Syntax) -> Option<Value> {
        let name = node.field_text("name");
        let mut argument = |parameter| self.argument(parameter, None, arguments, node);
        let action = match (part, name, arguments) {
            (Engine::Assets, "loadTexture", [Value::Text(name)]) => {
                return Some(Value::Texture(name.clone()));
            }
            (Engine::RootNode, "setShadowMode", _) => argument(api::SHADOW_MODE).map(Action::RootShadowMode),
            (Engine::RenderManager, "setPreferredLightMode", _) => {
                argument(api::LIGHT_MODE).map(Action::LightMode)
            }
            (Engine::RenderManager, "setSinglePassLightBatchSize", _) => match argument(Parameter::Int) {
                Some(Argument::Int(size)) => Some(Action::LightBatchSize(size.max(1))),
                _ => None,
            },
            (Engine::ViewPort, "setBackgroundColor", _) => match argument(Parameter::Color) {
                Some(Argument::Color(color)) => Some(Action::Background(color)),
                _ => None,
            },
            (Engine::Settings, "setGammaCorrection", _) => {
                match argument(Parameter::Bool) {
                    Some(Argument::Bool(is_on)) if self.condition.is_none() => {
                        self.set_up.gamma_correction = Some(is_on)
                    }
                    Some(_) => self.report(
                        Topic::Later,
                        node,
                        format!("`{}` depends on a condition", node.excerpt()),
                    ),
                    None => {}
                }
                None
            }
            (
                Engine::Settings,
                "setResolution",
                &[Value::Int(width @ 1..=8192), Value::Int(height @ 1..=8192)],
            ) => {
                self.set_up.size = Some(glam::UVec2::new(width as u32, height as u32));
                None
            }
            (Engine::StateManager, "attach" | "attachAll", _) => {
                self.attach_states(arguments);
                None
            }
            (Engine::RootNode, "addLight" | "removeLight", [item])
            | (Engine::ViewPort, "addProcessor" | "removeProcessor", [item]) => {
                self.attach(None, self.item_of(item)?, node);
                None
            }
            _ => return None,
        };
        action.into_iter().for_each(|action| self.record(action, node));
        Some(Value::Unknown)
    }

    /// A call of which only the name and the arguments are known.
    pub fn call_unknown(&mut self, arguments: &[Value], node: Syntax) -> Value {
        let (name, receiver) =
            (node.field_text("name"), node.field("object").map_or("this".into(), Syntax::excerpt));
        let item = arguments.first().and_then(|first| self.item_of(first));
        if let (Some(item), "addLight" | "addProcessor") = (item, name) {
            self.attach(None, item, node);
            let (topic, whole) =
                (Topic::Scene, if name == "addLight" { "root node" } else { "main viewport" });
            let own = &self.set_up.items[item].name;
            self.report(
                topic,
                node,
                format!("the Java adds `{own}` to `{receiver}`; the port has only the {whole} to add it to"),
            );
        }
        // The engine copies the vectors that it is given, except those that are to receive a result.
        let gives_result = name.ends_with("Local")
            || ["get", "mult", "to", "transform", "apply"].iter().any(|s| name.starts_with(s));
        for argument in arguments {
            match *argument {
                Value::Vector(slot, _) if gives_result => self.store(slot, Value::Unknown),
                Value::List(slot) => self.store(slot, Value::Unknown),
                _ => {}
            }
        }
        Value::Unknown
    }

    fn set_parameter(&mut self, material: usize, name: &str, value: &Value, node: Syntax) -> Value {
        let value = match value {
            Value::Bool(is_on) => Some(ParameterValue::Bool(*is_on)),
            Value::Texture(name) => Some(ParameterValue::Texture(name.to_string())),
            Value::Vector(..) => self.numbers(value).map(ParameterValue::Vector),
            _ => value
                .number()
                .map(|number| number as f32)
                .filter(|n| n.is_finite())
                .map(ParameterValue::Number),
        };
        let parameters = &mut self.set_up.materials[material].parameters;
        // Two values for one parameter may be alternatives.
        let is_contested =
            self.condition.is_some() && parameters.iter().any(|own| own.name == name && own.value != value);
        parameters.retain(|own| own.name != name);
        parameters.push(JavaParameter {
            name: name.into(),
            value: value.filter(|_| !is_contested),
            place: node.place(),
        });
        Value::Unknown
    }
}
