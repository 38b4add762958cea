//! Evaluates expressions, and finds what names mean.

use super::arithmetic;
use super::machine::{Frame, Machine, common};
use super::program::ClassId;
use super::syntax::{Syntax, simple_name};
use super::value::{Slot, Value};
use super::vectors::{blank_elements, component};

impl<'a> Machine<'a> {
    pub fn evaluate(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        self.nested(node, |m| m.run_expression(frame, node)).unwrap_or(Value::Unknown)
    }

    pub fn evaluate_field(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>, field: &str) -> Value {
        node.field(field).map_or(Value::Unknown, |child| self.evaluate(frame, child))
    }

    pub fn evaluate_all(&mut self, frame: &mut Frame<'a>, nodes: Vec<Syntax<'a>>) -> Vec<Value> {
        nodes.into_iter().map(|node| self.evaluate(frame, node)).collect()
    }

    fn run_expression(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        match node.kind() {
            "identifier" => self.name(frame, node),
            "this" => frame.this.map_or(Value::Unknown, Value::Instance),
            "parenthesized_expression" | "dimensions_expr" | "expression_statement" => {
                self.evaluate_all(frame, node.children()).pop().unwrap_or(Value::Unknown)
            }
            "cast_expression" => self.evaluate_field(frame, node, "value").converted(node.field_text("type")),
            "field_access" => self.member(frame, node),
            "method_invocation" => self.call(frame, node),
            "object_creation_expression" => self.create(frame, node),
            "unary_expression" => {
                arithmetic::unary(node.field_text("operator"), self.evaluate_field(frame, node, "operand"))
            }
            "binary_expression" => self.binary(frame, node),
            "ternary_expression" => self.ternary(frame, node),
            "assignment_expression" | "update_expression" => self.change(frame, node),
            "array_access" => {
                let list = self.evaluate_field(frame, node, "array");
                let index = self.evaluate_field(frame, node, "index");
                self.element(&list, &index)
            }
            "array_initializer" | "array_creation_expression" => self.array(frame, node),
            "switch_expression" => match self.chosen_case(frame, node).as_deref() {
                Some(&[only]) => self.evaluate(frame, only),
                _ => Value::Unknown,
            },
            "instanceof_expression" => self.instance_of(frame, node),
            "class_literal" => {
                let name = node.text().trim_end_matches(".class");
                self.program.resolve(name, node.file).map_or(Value::Unknown, Value::Class)
            }
            kind => arithmetic::literal(kind, node.text()).unwrap_or(Value::Unknown),
        }
    }

    fn instance_of(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        let (value, type_text) = (self.evaluate_field(frame, node, "left"), node.field_text("right"));
        if let Some(name) = node.field("name") {
            frame.locals.push((name.text(), self.allocate(value.clone(), "")));
        }
        let class =
            if let Value::Instance(object) = value { Some(self.instances[object].class) } else { None };
        match (class, self.program.resolve(type_text, node.file)) {
            (Some(class), Some(wanted)) => Value::Bool(self.program.classes[class].lineage.contains(&wanted)),
            (Some(class), None)
                if self.program.engine_bases(class).any(|base| base == simple_name(type_text)) =>
            {
                Value::Bool(true)
            }
            _ if value == Value::Null => Value::Bool(false),
            _ => Value::Unknown,
        }
    }

    fn array(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        let elements = match (node.field("value"), &node.fields("dimensions")[..]) {
            (Some(initializer), _) => return self.evaluate(frame, initializer),
            (None, []) => Some(self.evaluate_all(frame, node.children())),
            (None, &[length]) => blank_elements(&self.evaluate(frame, length), node.field_text("type")),
            _ => None,
        };
        // Elements don't know their type, and an `int` in a `float[]` would divide wrongly.
        let holders = std::iter::successors(node.parent(), |node| node.parent()).take(3);
        let declared = holders.filter_map(|holder| holder.field("type")).next().map_or("", Syntax::text);
        let element_type = declared.trim_end_matches(['[', ']', ' ']);
        self.list(
            elements.map(|all| all.into_iter().map(|element| element.converted(element_type)).collect()),
        )
    }

    fn binary(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        let (operator, left) = (node.field_text("operator"), self.evaluate_field(frame, node, "left"));
        if !matches!(operator, "&&" | "||") {
            return arithmetic::binary(operator, &left, &self.evaluate_field(frame, node, "right"));
        }
        let deciding = Value::Bool(operator == "||");
        match left {
            _ if left == deciding => deciding,
            Value::Bool(_) => self.evaluate_field(frame, node, "right"),
            _ => {
                let condition = format!("if `{}` gets that far", node.excerpt());
                let right = self.perhaps(condition, |m| m.evaluate_field(frame, node, "right"));
                if right == deciding { deciding } else { Value::Unknown }
            }
        }
    }

    fn ternary(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        if let Value::Bool(holds) = self.evaluate_field(frame, node, "condition") {
            return self.evaluate_field(frame, node, if holds { "consequence" } else { "alternative" });
        }
        let test = node.field("condition").map(Syntax::excerpt).unwrap_or_default();
        let ways = [("if", "consequence"), ("unless", "alternative")];
        let [(first, first_writes), (second, second_writes)] = ways.map(|(word, field)| {
            self.tentatively(format!("{word} `{test}`"), |m| m.evaluate_field(frame, node, field))
        });
        self.merge(&[first_writes, second_writes]);
        common([first, second].into_iter())
    }

    /// An assignment, `++` or `--`.
    fn change(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        let Some(&target) = node.children().first() else { return Value::Unknown };
        let is_update = node.kind() == "update_expression";
        let (operator, operand) = match node.field_text("operator") {
            _ if is_update => (
                if node.text().starts_with("--") || node.text().ends_with("--") { "-" } else { "+" },
                Value::Int(1),
            ),
            operator => (operator.trim_end_matches('='), self.evaluate_field(frame, node, "right")),
        };
        let before = if operator.is_empty() { Value::Unknown } else { self.evaluate(frame, target) };
        let after =
            if operator.is_empty() { operand } else { arithmetic::binary(operator, &before, &operand) };
        self.assign(frame, target, after.clone());
        if is_update && node.text().ends_with(['+', '-']) { before } else { after }
    }

    fn assign(&mut self, frame: &mut Frame<'a>, target: Syntax<'a>, value: Value) {
        let name = target.field_text("field");
        let slot = match (
            target.kind(),
            self.evaluate_field(frame, target, if name.is_empty() { "array" } else { "object" }),
        ) {
            ("identifier", _) => self.variable(frame, target.text()),
            ("array_access", Value::List(slot)) => {
                let index = self.evaluate_field(frame, target, "index");
                return self.set_element(slot, &index, value);
            }
            (_, Value::Vector(slot, kind)) => {
                return component(name)
                    .into_iter()
                    .for_each(|index| self.set_component(slot, kind, index, &value));
            }
            (_, Value::Instance(instance)) => self.field_of(instance, name),
            (_, Value::Class(class)) => self.static_field(class, name),
            // It may be any object's field of that name.
            _ => {
                let slots: Vec<_> =
                    self.instances.iter().filter_map(|instance| instance.fields.get(name).copied()).collect();
                self.work += self.instances.len() / 64;
                return slots.into_iter().for_each(|slot| self.store(slot, Value::Unknown));
            }
        };
        if let Some(slot) = slot {
            self.store(slot, value);
        }
    }

    fn field_of(&mut self, instance: usize, name: &str) -> Option<Slot> {
        let own = self.instances[instance].fields.get(name).copied();
        own.or_else(|| self.static_field(self.instances[instance].class, name))
    }

    fn static_field(&mut self, class: ClassId, name: &str) -> Option<Slot> {
        self.program.classes[class].lineage.iter().find_map(|&class| {
            self.initialize_class(class);
            self.statics.get(&class)?.get(name).copied()
        })
    }

    /// The frame's object, and those that it is an inner object of.
    pub fn enclosing_objects(&self, frame: &Frame) -> Vec<usize> {
        std::iter::successors(frame.this, |&instance| self.instances[instance].outer).collect()
    }

    /// The frame's class, and those that it is nested in.
    pub fn enclosing_classes(&self, frame: &Frame) -> Vec<ClassId> {
        std::iter::successors(Some(frame.class), |&class| self.program.classes[class].outer).collect()
    }

    /// A local variable, or a field that is in scope.
    pub fn variable(&mut self, frame: &Frame<'a>, name: &str) -> Option<Slot> {
        let local = frame.locals.iter().rev().find(|(own, _)| *own == name).map(|&(_, slot)| slot);
        local
            .or_else(|| {
                self.enclosing_objects(frame)
                    .iter()
                    .find_map(|&o| self.instances[o].fields.get(name).copied())
            })
            .or_else(|| {
                self.enclosing_classes(frame).into_iter().find_map(|class| self.static_field(class, name))
            })
    }

    pub fn class_value(&self, type_text: &str, at: Syntax) -> Value {
        self.program
            .resolve(type_text, at.file)
            .map_or_else(|| Value::OuterClass(simple_name(type_text).into()), Value::Class)
    }

    fn name(&mut self, frame: &Frame<'a>, node: Syntax<'a>) -> Value {
        let (name, program) = (node.text(), self.program);
        if let Some(slot) = self.variable(frame, name) {
            return self.load(slot);
        }
        let mut owners: Vec<_> = self.enclosing_objects(frame).into_iter().map(Value::Instance).collect();
        let class = self.class_value(name, node);
        if matches!(class, Value::Class(_)) {
            return class;
        }
        owners.extend(program.static_imports(name, node.file).map(|owner| self.class_value(owner, node)));
        let found = owners
            .iter()
            .map(|owner| self.field_value(owner, name, node))
            .find(|value| *value != Value::Unknown);
        let is_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        found.unwrap_or(if is_type { class } else { Value::Unknown })
    }

    fn member(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Value {
        let (object, name) = (node.field_text("object"), node.field_text("field"));
        let owner = match object {
            "super" => frame.this.map_or(Value::Unknown, Value::Instance),
            _ => self.evaluate_field(frame, node, "object"),
        };
        match owner {
            Value::Class(class) if name == "this" => {
                let is_of_class = |&object: &usize| {
                    self.program.classes[self.instances[object].class].lineage.contains(&class)
                };
                self.enclosing_objects(frame)
                    .into_iter()
                    .find(is_of_class)
                    .map_or(Value::Unknown, Value::Instance)
            }
            // A class, by its package.
            Value::Unknown
                if object.contains('.')
                    && !object.contains(char::is_uppercase)
                    && name.starts_with(char::is_uppercase) =>
            {
                self.class_value(node.text(), node)
            }
            _ => self.field_value(&owner, name, node),
        }
    }

    fn field_value(&mut self, owner: &Value, name: &str, at: Syntax) -> Value {
        let slot = match *owner {
            Value::Instance(instance) => self.field_of(instance, name),
            Value::Class(class) => self.static_field(class, name),
            _ => None,
        };
        match (slot, owner) {
            (Some(slot), _) => self.load(slot),
            (None, Value::Class(_)) => {
                self.program.resolve(name, at.file).map_or(Value::Unknown, Value::Class)
            }
            (None, Value::List(_)) => Value::int(self.elements(owner).map(|elements| elements.len() as i64)),
            (None, Value::Vector(..)) => {
                let number = self.numbers(owner).zip(component(name)).map(|(numbers, index)| numbers[index]);
                number.map_or(Value::Unknown, |number| Value::Float(number.into()))
            }
            (None, _) => self.engine_field(owner, name),
        }
    }
}
