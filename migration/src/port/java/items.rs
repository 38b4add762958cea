//! Records what the game does with its lights, shadows and post-processors.

use std::f32::consts::FRAC_PI_2;

use super::machine::Machine;
use super::syntax::{Syntax, simple_name};
use super::value::{Value, VectorType};
use crate::port::api::{Class, Parameter, Role};
use crate::port::finding::Topic;
use crate::port::set_up::{Action, Argument, Item};

/// For a size and a count of splits that can't be known. A constructor can't do without them.
const STAND_INS: [(&str, u32); 2] = [("size", 1024), ("count of splits", 3)];

impl Machine<'_> {
    pub fn item_of(&self, value: &Value) -> Option<usize> {
        match *value {
            Value::Item(item) => Some(item),
            Value::Instance(object) => self.instances[object].item,
            _ => None,
        }
    }

    pub fn new_item(
        &mut self,
        class: &'static Class,
        subclass: Option<&str>,
        arguments: &[Value],
        node: Syntax,
    ) -> usize {
        let item = self.set_up.items.len();
        let [size, splits] = [0, 1].map(|index| {
            let (what, stand_in) = STAND_INS[index];
            let is_needed = if index == 0 { class.is_shadow() } else { class.has_splits() };
            match arguments.get(index + 1) {
                Some(&Value::Int(number)) if index == 1 && class.has_own_direction() => {
                    number.clamp(1, 4) as u32
                }
                Some(&Value::Int(number @ 1..)) if index == 0 || number <= 4 => number as u32,
                _ if !is_needed => stand_in,
                _ => {
                    let text = format!(
                        "`{}`: the {what} is computed or out of range, and {stand_in} stands in for it",
                        node.excerpt()
                    );
                    self.report(Topic::Computed, node, text);
                    stand_in
                }
            }
        });
        let name = subclass.unwrap_or(class.name).into();
        self.set_up.items.push(Item {
            name,
            class,
            subclass: subclass.map(Into::into),
            size,
            splits,
            place: node.place(),
            steps: Vec::new(),
        });
        self.item_conditions.push(self.condition);
        self.name_item(item, node);
        self.record(Action::Create(item), node);
        if class.role == Role::Light {
            for (setter, argument) in constructor_setters(class, arguments).iter().zip(arguments) {
                self.set(item, setter, std::slice::from_ref(argument), node);
            }
        }
        item
    }

    /// Names an item after the variable that a `new` is assigned to.
    pub fn name_item(&mut self, item: usize, site: Syntax) {
        let variable = site.parent().and_then(|parent| match parent.kind() {
            "variable_declarator" => parent.field("name"),
            "assignment_expression" => parent.field("left"),
            _ => None,
        });
        if let Some(name) = variable.and_then(|variable| variable.text().split('[').next()) {
            self.set_up.items[item].name = simple_name(name).into();
            self.set_up.items[item].place = site.place();
        }
    }

    pub fn call_item(&mut self, item: usize, arguments: &[Value], node: Syntax) -> Value {
        let name = node.field_text("name");
        match (name, arguments.first().and_then(|first| self.item_of(first))) {
            ("addFilter" | "removeFilter", Some(filter)) => self.attach(Some(item), filter, node),
            ("addFilter", None) => {
                let text = format!("`{}`: only shadow filters are carried over", node.excerpt());
                self.report(Topic::Scene, node, text);
            }
            // Neither changes the picture.
            ("setName" | "setFlushQueues", _) => drop(self.accounted.insert(node.id())),
            _ if name.starts_with("get") || name.starts_with("is") => return self.read_back(item, name),
            _ => self.set(item, name, arguments, node),
        }
        Value::Unknown
    }

    /// A copy of what a getter's setter was last given. The sweep finds changes that are made through it.
    fn read_back(&mut self, item: usize, getter: &str) -> Value {
        let setter = getter.replacen("get", "set", 1);
        let last = self.recorded.iter().rev().find_map(|step| match &step.action {
            Action::Set(own, own_setter, argument) if *own == item && own_setter.name == setter => {
                Some((argument, step.condition))
            }
            _ => None,
        });
        let is_certain = |condition| condition == self.condition || condition == self.item_conditions[item];
        match last.filter(|&(_, condition)| is_certain(condition)).map(|(argument, _)| argument.clone()) {
            Some(Argument::Float(number)) => Value::Float(number.into()),
            Some(Argument::Item(light)) => Value::Item(light),
            Some(Argument::Color(color)) => self.vector(Some(color), VectorType::Color),
            Some(Argument::Vector(vector)) => {
                let vector = if getter == "getDirection" { vector.normalize_or_zero() } else { vector };
                self.vector(Some(vector.extend(0.0)), VectorType::Vector3)
            }
            _ => Value::Unknown,
        }
    }

    fn set(&mut self, item: usize, name: &str, arguments: &[Value], node: Syntax) {
        let class = self.set_up.items[item].class;
        let Some(setter) = class.setter(name) else {
            return self.report(
                Topic::Difference,
                node,
                format!("`{}` has no Rust form on {}", node.excerpt(), class.name),
            );
        };
        let Some(argument) = self.argument(setter.parameter, Some(class), arguments, node) else { return };
        let argument = match (setter.parameter, argument) {
            (Parameter::CheckedFloat, Argument::Float(number))
                if number < 0.0 || (name.ends_with("Angle") && number >= FRAC_PI_2) =>
            {
                return self.report(
                    Topic::Difference,
                    node,
                    format!("`{}`: jME3 3.9 refuses {number}", node.excerpt()),
                );
            }
            // As a range, each of these is no limit.
            (Parameter::CheckedFloat, Argument::Float(f32::MAX..)) => Argument::Float(0.0),
            (_, Argument::Vector(glam::Vec3::ZERO)) if name == "setDirection" => {
                return self.report(
                    Topic::Computed,
                    node,
                    format!("`{}`: the direction is zero at start-up", node.excerpt()),
                );
            }
            (_, argument) => argument,
        };
        self.record(Action::Set(item, setter, argument), node);
    }

    /// A call's one argument. If it is not known, the call is listed.
    pub fn argument(
        &mut self,
        parameter: Parameter,
        owner: Option<&Class>,
        arguments: &[Value],
        node: Syntax,
    ) -> Option<Argument> {
        let argument = match (parameter, arguments) {
            (Parameter::None, []) => Some(Argument::None),
            (Parameter::Bool, &[Value::Bool(is_on)]) => Some(Argument::Bool(is_on)),
            (Parameter::Int, &[Value::Int(number)]) => Some(Argument::Int(number.max(0) as i32)),
            (Parameter::Float, [value]) => {
                value.number().filter(|n| n.is_finite()).map(|n| Argument::Float(n as f32))
            }
            (Parameter::CheckedFloat, [value]) => value.number().map(|number| Argument::Float(number as f32)),
            (Parameter::Vector, [value]) => {
                self.numbers(value).map(|numbers| Argument::Vector(numbers.truncate()))
            }
            (Parameter::Color, [value]) => self.numbers(value).map(Argument::Color),
            (Parameter::Light, [value]) => {
                let suits = |class: &Class| {
                    class.role == Role::Light && owner.is_some_and(|owner| owner.light == class.light)
                };
                self.item_of(value).filter(|&light| suits(self.set_up.items[light].class)).map(Argument::Item)
            }
            (Parameter::Choice(type_name, names), [Value::Constant(name)]) => {
                names.iter().find(|own| **own == &**name).map(|name| Argument::Choice(type_name, name))
            }
            _ => None,
        };
        if argument.is_none() {
            self.report(
                Topic::Computed,
                node,
                format!("`{}`: an argument is known only when the game runs", node.excerpt()),
            );
        }
        argument
    }

    /// An `add…` or `remove…` of a light, a processor, or a filter of `processor`.
    pub fn attach(&mut self, processor: Option<usize>, item: usize, node: Syntax) {
        let name = node.field_text("name");
        let action = match (self.set_up.items[item].class.role, processor) {
            (Role::Light, None) if name.ends_with("Light") => Action::AddLight(item),
            (Role::Renderer | Role::PostProcessor, None) if name.ends_with("Processor") => {
                Action::AddProcessor(item)
            }
            (Role::Filter, Some(processor))
                if self.set_up.items[processor].class.role == Role::PostProcessor =>
            {
                Action::AddFilter { processor, filter: item }
            }
            _ => return,
        };
        if name.starts_with("add") {
            return self.record(action, node);
        }
        if self.condition.is_some() && self.condition != self.item_conditions[item] {
            return self.report(
                Topic::Later,
                node,
                format!("`{}` is not in force: it depends on a condition", node.excerpt()),
            );
        }
        self.accounted.insert(node.id());
        self.recorded.retain(|step| step.action.attached() != Some(item));
    }
}

/// The setters that the arguments of a light's constructor stand for.
fn constructor_setters(class: &Class, arguments: &[Value]) -> &'static [&'static str] {
    let is_number = |index: usize| arguments.get(index).is_some_and(|value| value.number().is_some());
    match (class.name, arguments.len()) {
        ("AmbientLight", _) => &["setColor"],
        ("DirectionalLight", _) => &["setDirection", "setColor"],
        ("PointLight", 2) if is_number(1) => &["setPosition", "setRadius"],
        ("PointLight", _) => &["setPosition", "setColor", "setRadius"],
        (_, 3) if !is_number(2) => &["setPosition", "setDirection", "setColor"],
        _ => &[
            "setPosition",
            "setDirection",
            "setSpotRange",
            "setColor",
            "setSpotInnerAngle",
            "setSpotOuterAngle",
        ],
    }
}
