//! Calls and `new`, and running the project's own methods and constructors.

use std::collections::HashMap;

use super::machine::{Frame, Instance, Machine};
use super::program::ClassId;
use super::statements::Flow;
use super::syntax::{Syntax, simple_name};
use super::value::{Value, VectorType};

/// A method, and the class that declares it.
pub(super) type Method<'a> = (ClassId, Syntax<'a>);

pub(super) fn parameters(method: Syntax<'_>) -> Vec<(&str, &str)> {
    let each = method.list("parameters").into_iter().map(|parameter| match parameter.field("name") {
        Some(name) => (name.text(), simple_name(parameter.field_text("type"))),
        None => (parameter.children().last().map_or("", |declarator| declarator.field_text("name")), "..."),
    });
    each.collect()
}

impl<'a> Machine<'a> {
    pub fn call(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        let (name, program) = (node.field_text("name"), self.program);
        let is_super = node.field_text("object") == "super";
        let receiver = node.field("object").filter(|_| !is_super).map(|object| self.evaluate(frame, object));
        let arguments = self.evaluate_all(frame, node.list("arguments"));
        self.reached.insert(node.id());

        let receivers = match receiver {
            Some(receiver) => vec![receiver],
            None => {
                let objects = self.enclosing_objects(frame).into_iter().map(Value::Instance);
                let classes = self.enclosing_classes(frame).into_iter().map(Value::Class);
                let imported =
                    program.static_imports(name, node.file).map(|owner| self.class_value(owner, node));
                objects.chain(classes).chain(imported).take(if is_super { 1 } else { usize::MAX }).collect()
            }
        };
        for receiver in &receivers {
            let (lineage, this) = match *receiver {
                Value::Instance(object) if is_super => {
                    (&program.classes[frame.class].lineage[1..], Some(object))
                }
                Value::Instance(object) => {
                    (&program.classes[self.instances[object].class].lineage[..], Some(object))
                }
                Value::Class(class) => (&program.classes[class].lineage[..], None),
                _ => continue,
            };
            if let Some(method) = self.choose(lineage, name, &arguments) {
                self.accounted.insert(node.id());
                return self.invoke(method, this, arguments);
            }
        }
        let known = receivers.iter().find_map(|receiver| self.call_outside(receiver, &arguments, node));
        known.unwrap_or_else(|| self.call_unknown(&arguments, node))
    }

    /// The overload that suits the arguments best. `None` also if that is unclear.
    pub fn choose(&self, lineage: &[ClassId], name: &str, arguments: &[Value]) -> Option<Method<'a>> {
        let declared = |&class: &ClassId| {
            self.program.classes[class].methods.get(name).into_iter().flatten().map(move |&m| (class, m))
        };
        let mut suitable: Vec<(usize, Vec<&str>, Method)> = Vec::new();
        for (class, method) in
            lineage.iter().flat_map(declared).filter(|(_, method)| method.field("body").is_some())
        {
            let types: Vec<_> = parameters(method).into_iter().map(|(_, type_name)| type_name).collect();
            let takes_all = if types.last() == Some(&"...") {
                arguments.len() + 1 >= types.len()
            } else {
                arguments.len() == types.len()
            };
            let is_overridden = suitable.iter().any(|(_, own, _)| *own == types);
            let score = types
                .iter()
                .zip(arguments)
                .map(|(type_name, value)| self.fit(value, type_name))
                .sum::<Option<usize>>();
            if let Some(score) = score.filter(|_| takes_all && !is_overridden) {
                suitable.push((score, types, (class, method)));
            }
        }
        suitable.sort_by_key(|(score, ..)| *score);
        let (best, _, method) = suitable.pop()?;
        suitable.last().is_none_or(|(second, ..)| *second < best).then_some(method)
    }

    /// 1 if a value is of the type, 0 if it may be, and `None` if it is not.
    fn fit(&self, value: &Value, type_name: &str) -> Option<usize> {
        let is_exact = match value {
            _ if type_name == "..." => return Some(0),
            Value::Unknown => return Some(0),
            Value::Bool(_) => type_name == "boolean",
            Value::Int(_) if matches!(type_name, "float" | "double" | "long" | "short" | "byte" | "char") => {
                return Some(0);
            }
            Value::Int(_) => type_name == "int",
            Value::Float(_) => matches!(type_name, "float" | "double"),
            Value::Text(_) => type_name == "String",
            Value::Vector(_, kind) => VectorType::named(type_name) == Some(*kind),
            Value::Item(item) => self.set_up.items[*item].class.name == type_name,
            Value::Instance(object) => self.program.classes[self.instances[*object].class].name == type_name,
            _ => false,
        };
        let is_primitive = Value::initial(type_name) != Value::Null;
        (is_exact || !is_primitive).then_some(is_exact.into())
    }

    pub fn invoke(
        &mut self,
        (class, method): Method<'a>,
        this: Option<usize>,
        arguments: Vec<Value>,
    ) -> Value {
        // A method may be entered twice, as when two objects of a class nest. More is recursion.
        if self.running.iter().filter(|&&id| id == method.id()).count() >= 2 {
            return Value::Unknown;
        }
        let mut frame = Frame { class, this: this.filter(|_| !method.is_static()), locals: Vec::new() };
        let mut arguments = arguments.into_iter();
        for (name, type_name) in parameters(method) {
            let value = match (type_name, arguments.as_slice()) {
                ("...", [Value::List(_) | Value::Unknown]) => arguments.next(),
                ("...", rest) => Some(self.list(Some(rest.to_vec()))),
                _ => arguments.next(),
            };
            frame.locals.push((name, self.allocate(value.unwrap_or(Value::Unknown), type_name)));
        }
        self.reached.insert(method.id());
        self.running.push(method.id());
        let body = method.list("body");
        if method.kind() == "constructor_declaration" {
            self.begin_constructor(&mut frame, body.first().copied());
        }
        let flow = self.block(&mut frame, &body);
        self.running.pop();
        if let Flow::Return(value) = flow {
            value.converted(method.field_text("type"))
        } else {
            Value::Unknown
        }
    }

    pub fn create(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        let arguments = self.evaluate_all(frame, node.list("arguments"));
        self.reached.insert(node.id());
        match self.program.resolve(node.field_text("type"), node.file) {
            Some(class) => self.instantiate(class, frame.this, arguments, Some(node)),
            None => self.create_outside(&arguments, node),
        }
    }

    /// `site` is the `new`, which names the item if the object is one.
    pub fn instantiate(
        &mut self,
        class: ClassId,
        maker: Option<usize>,
        arguments: Vec<Value>,
        site: Option<Syntax>,
    ) -> Value {
        let program = self.program;
        let is_inner = program.classes[class].outer.is_some() && !program.classes[class].syntax.is_static();
        let mut fields = HashMap::new();
        for &own in program.classes[class].lineage.iter().rev() {
            for (declarator, type_name) in self.declared_fields(own, false) {
                fields.insert(
                    declarator.field_text("name"),
                    self.allocate(Value::initial(type_name), type_name),
                );
            }
        }
        self.work += fields.len() / 4;
        let object = self.instances.len();
        self.instances.push(Instance {
            class,
            fields,
            outer: maker.filter(|_| is_inner),
            item: None,
            constant: None,
        });
        if program.is_application(class) && matches!(self.application, Value::Engine(_)) {
            (self.application, self.application_condition) = (Value::Instance(object), self.condition);
        }
        self.construct(class, object, arguments);
        if let (Some(item), Some(site)) = (self.instances[object].item, site) {
            self.accounted.insert(site.id());
            self.name_item(item, site);
        }
        Value::Instance(object)
    }

    fn construct(&mut self, class: ClassId, object: usize, arguments: Vec<Value>) {
        let syntax = self.program.classes[class].syntax;
        if let Some(constructor) = self.choose(&[class], "", &arguments) {
            self.invoke(constructor, Some(object), arguments);
        } else if syntax.kind() == "record_declaration" {
            for ((name, type_name), value) in parameters(syntax).into_iter().zip(arguments) {
                let slot = self.allocate(value, type_name);
                self.instances[object].fields.insert(name, slot);
            }
        } else if self.program.classes[class].methods.contains_key("") {
            for slot in self.instances[object].fields.values().copied().collect::<Vec<_>>() {
                self.store(slot, Value::Unknown);
            }
        } else {
            self.nested(syntax, |m| {
                m.begin_constructor(&mut Frame { class, this: Some(object), locals: Vec::new() }, None)
            });
        }
    }

    /// Runs `this(…)`, or else `super(…)` and the fields' initialisers.
    fn begin_constructor(&mut self, frame: &mut Frame<'a>, first: Option<Syntax<'a>>) {
        let Some(object) = frame.this else { return };
        let call = first.filter(|first| first.kind() == "explicit_constructor_invocation");
        let arguments = self.evaluate_all(frame, call.map(|call| call.list("arguments")).unwrap_or_default());
        if call.is_some_and(|call| call.field_text("constructor") == "this") {
            return self.construct(frame.class, object, arguments);
        }
        let syntax = self.program.classes[frame.class].syntax;
        if let Some(base) = syntax.list("superclass").first() {
            match self.program.resolve(base.text(), syntax.file) {
                Some(class) => drop(self.nested(syntax, |m| m.construct(class, object, arguments))),
                None => self.extend_outside(object, base.text(), &arguments, call.unwrap_or(syntax)),
            }
        }
        self.run_initializers(&mut Frame { locals: Vec::new(), ..*frame });
    }

    fn declared_fields(&self, class: ClassId, are_static: bool) -> Vec<(Syntax<'a>, &'a str)> {
        let members = self.program.classes[class].members.iter();
        let fields = members.filter(|m| {
            matches!(m.kind(), "field_declaration" | "constant_declaration") && m.is_static() == are_static
        });
        let each = |field: &Syntax<'a>| {
            let type_name = simple_name(field.field_text("type"));
            field.fields("declarator").into_iter().map(move |declarator| (declarator, type_name))
        };
        fields.flat_map(each).collect()
    }

    /// Gives a class its static fields, the first time that it is used.
    pub fn initialize_class(&mut self, class: ClassId) {
        if self.statics.contains_key(&class) {
            return;
        }
        let members = &self.program.classes[class].members;
        let constants =
            members.iter().filter(|member| member.kind() == "enum_constant").map(|&constant| (constant, ""));
        let mut slots = HashMap::new();
        for (declarator, type_name) in constants.chain(self.declared_fields(class, true)) {
            slots.insert(declarator.field_text("name"), self.allocate(Value::initial(type_name), type_name));
        }
        self.statics.insert(class, slots);
        self.unconditionally(|m| m.run_initializers(&mut Frame { class, this: None, locals: Vec::new() }));
    }

    /// The static initialisers of the frame's class if it has no object, and otherwise the others.
    fn run_initializers(&mut self, frame: &mut Frame<'a>) {
        let is_static = frame.this.is_none();
        for (number, &member) in self.program.classes[frame.class].members.iter().enumerate() {
            let mut values = Vec::new();
            match member.kind() {
                "field_declaration" | "constant_declaration" if member.is_static() == is_static => {
                    values.extend(
                        member.fields("declarator").into_iter().filter(|d| d.field("value").is_some()),
                    );
                }
                "enum_constant" if is_static => values.push(member),
                "static_initializer" if is_static => drop(self.block(frame, &member.children())),
                "block" if !is_static => drop(self.block(frame, &[member])),
                _ => {}
            }
            for declarator in values {
                let name = declarator.field_text("name");
                let value = if member.kind() == "enum_constant" {
                    let arguments = self.evaluate_all(frame, member.list("arguments"));
                    let object = self.instances.len();
                    self.instantiate(frame.class, None, arguments, None);
                    self.instances[object].constant = Some((name, number));
                    Value::Instance(object)
                } else {
                    self.evaluate_field(frame, declarator, "value")
                };
                if let Some(slot) = self.variable(frame, name) {
                    self.store(slot, value);
                }
            }
        }
    }
}
