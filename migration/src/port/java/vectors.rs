//! `Vector3f`, `ColorRGBA` and their kin, and Java's arrays and lists.

use glam::{Vec4, vec4};

use super::machine::Machine;
use super::value::{Slot, Value, VectorType};

/// Each change of a list copies it, and lists of lights are short.
const LONGEST_LIST: usize = 1024;

pub(super) fn constant(kind: VectorType, name: &str) -> Option<Vec4> {
    let rgb = |r, g, b| vec4(r, g, b, 1.0);
    Some(match (kind, name) {
        (_, "ZERO" | "BlackNoAlpha") => Vec4::ZERO,
        (_, "UNIT_X") => Vec4::X,
        (_, "UNIT_Y") => Vec4::Y,
        (_, "UNIT_Z") => Vec4::Z,
        (_, "UNIT_XY" | "UNIT_XYZ" | "UNIT_XYZW" | "White") => Vec4::ONE,
        (_, "Black") => rgb(0.0, 0.0, 0.0),
        (_, "DarkGray") => rgb(0.2, 0.2, 0.2),
        (_, "Gray") => rgb(0.5, 0.5, 0.5),
        (_, "LightGray") => rgb(0.8, 0.8, 0.8),
        (_, "Red") => rgb(1.0, 0.0, 0.0),
        (_, "Green") => rgb(0.0, 1.0, 0.0),
        (_, "Blue") => rgb(0.0, 0.0, 1.0),
        (_, "Yellow") => rgb(1.0, 1.0, 0.0),
        (_, "Magenta") => rgb(1.0, 0.0, 1.0),
        (_, "Cyan") => rgb(0.0, 1.0, 1.0),
        (_, "Orange") => rgb(251.0 / 255.0, 130.0 / 255.0, 0.0),
        (_, "Brown") => rgb(65.0 / 255.0, 40.0 / 255.0, 25.0 / 255.0),
        (_, "Pink") => rgb(1.0, 0.68, 0.68),
        _ => return None,
    })
}

/// The place in a vector of a field such as `y`, or of what `getGreen` or `setY` names.
pub(super) fn component(name: &str) -> Option<usize> {
    let names = [["x", "r", "red"], ["y", "g", "green"], ["z", "b", "blue"], ["w", "a", "alpha"]];
    names.iter().position(|spellings| spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(name)))
}

fn finite(numbers: Option<Vec4>, kind: VectorType) -> Value {
    let trimmed = |numbers: Vec4| {
        Vec4::from_array(std::array::from_fn(|i| if i < kind.width() { numbers[i] } else { 0.0 }))
    };
    numbers.map(trimmed).filter(|numbers| numbers.is_finite()).map_or(Value::Unknown, Value::Numbers)
}

impl Machine<'_> {
    pub fn vector(&mut self, numbers: Option<Vec4>, kind: VectorType) -> Value {
        Value::Vector(self.allocate(finite(numbers, kind), ""), kind)
    }

    pub fn numbers(&self, vector: &Value) -> Option<Vec4> {
        let Value::Vector(slot, _) = vector else { return None };
        if let Value::Numbers(numbers) = self.load(*slot) { Some(numbers) } else { None }
    }

    /// One vector, or as many numbers as `kind` has.
    pub fn gathered(&self, arguments: &[Value], kind: VectorType) -> Option<Vec4> {
        match arguments {
            [Value::Vector(_, own)] if *own == kind => self.numbers(&arguments[0]),
            _ if arguments.len() == kind.width() => {
                let mut numbers = Vec4::ZERO;
                for (index, argument) in arguments.iter().enumerate() {
                    numbers[index] = argument.number()? as f32;
                }
                Some(numbers)
            }
            _ => None,
        }
    }

    pub fn new_vector(&mut self, kind: VectorType, arguments: &[Value]) -> Value {
        let default = if kind == VectorType::Color { Vec4::ONE } else { Vec4::ZERO };
        self.vector(if arguments.is_empty() { Some(default) } else { self.gathered(arguments, kind) }, kind)
    }

    pub fn set_component(&mut self, slot: Slot, kind: VectorType, index: usize, value: &Value) {
        let changed =
            self.numbers(&Value::Vector(slot, kind)).zip(value.number()).map(|(mut numbers, number)| {
                numbers[index] = number as f32;
                numbers
            });
        self.store(slot, finite(changed, kind));
    }

    pub fn call_vector(&mut self, slot: Slot, kind: VectorType, method: &str, arguments: &[Value]) -> Value {
        let this = Value::Vector(slot, kind);
        let own = self.numbers(&this);
        let scalar =
            |number: Option<f32>| number.map_or(Value::Unknown, |number| Value::float(number.into()));
        if let Some(index) = method.strip_prefix("get").and_then(component) {
            return scalar(own.map(|own| own[index]));
        }
        if let (Some(index), [value]) = (method.strip_prefix("set").and_then(component), arguments) {
            self.set_component(slot, kind, index, value);
            return this;
        }
        let other = match arguments {
            [single] if single.number().is_some() => single.number().map(|number| Vec4::splat(number as f32)),
            _ => self.gathered(arguments, kind),
        };
        let both =
            |operation: fn(Vec4, Vec4) -> Vec4| own.zip(other).map(|(own, other)| operation(own, other));
        let result = match method.trim_end_matches("Local") {
            "length" => return scalar(own.map(Vec4::length)),
            "distance" => return scalar(own.zip(other).map(|(own, other)| own.distance(other))),
            "dot" => return scalar(own.zip(other).map(|(own, other)| own.dot(other))),
            "clone" => own,
            "set" => other,
            // jMonkeyEngine's gamma is a plain 2.2.
            "setAsSrgb" => other.map(|srgb| srgb.powf(2.2).with_w(srgb.w)),
            "negate" => own.map(|own| -own),
            "normalize" => own.map(Vec4::normalize_or_zero),
            "add" => both(|a, b| a + b),
            "subtract" => both(|a, b| a - b),
            "mult" => both(|a, b| a * b),
            "divide" => both(|a, b| a / b),
            "cross" => both(|a, b| a.truncate().cross(b.truncate()).extend(0.0)),
            _ if ["get", "to", "as", "is", "equals", "hash", "length", "distance", "angle"]
                .iter()
                .any(|s| method.starts_with(s)) =>
            {
                return Value::Unknown;
            }
            _ => {
                self.store(slot, Value::Unknown);
                return Value::Unknown;
            }
        };
        // A second vector is where the result is to be stored.
        if let [_, Value::Vector(store, _)] = arguments {
            self.store(*store, Value::Unknown);
        }
        if method.ends_with("Local") || method.starts_with("set") {
            self.store(slot, finite(result, kind));
            return this;
        }
        self.vector(result, kind)
    }

    pub fn list(&mut self, elements: Option<Vec<Value>>) -> Value {
        Value::List(self.allocate(contents(elements), ""))
    }

    pub fn elements(&self, list: &Value) -> Option<Vec<Value>> {
        let Value::List(slot) = list else { return None };
        if let Value::Elements(elements) = self.load(*slot) { Some(elements.to_vec()) } else { None }
    }

    pub fn element(&self, list: &Value, index: &Value) -> Value {
        let found =
            self.elements(list).zip(index.number()).and_then(|(all, index)| all.get(index as usize).cloned());
        found.unwrap_or(Value::Unknown)
    }

    pub fn set_element(&mut self, slot: Slot, index: &Value, value: Value) {
        let changed =
            self.elements(&Value::List(slot)).zip(index.number()).and_then(|(mut elements, index)| {
                *elements.get_mut(index as usize)? = value;
                Some(elements)
            });
        self.store(slot, contents(changed));
    }

    pub fn call_list(&mut self, slot: Slot, method: &str, arguments: &[Value]) -> Value {
        let list = Value::List(slot);
        let elements = self.elements(&list);
        match (method, arguments) {
            ("get", [index]) => return self.element(&list, index),
            ("size", []) => return Value::int(elements.map(|elements| elements.len() as i64)),
            ("isEmpty", []) => {
                return elements.map_or(Value::Unknown, |elements| Value::Bool(elements.is_empty()));
            }
            ("add", [_]) => {
                self.store(slot, contents(elements.map(|elements| [&elements, arguments].concat())))
            }
            ("clear", []) => self.store(slot, contents(Some(Vec::new()))),
            ("contains" | "indexOf" | "forEach" | "stream", _) => {}
            _ => self.store(slot, Value::Unknown),
        }
        Value::Unknown
    }
}

fn contents(elements: Option<Vec<Value>>) -> Value {
    elements.filter(|all| all.len() <= LONGEST_LIST).map_or(Value::Unknown, |all| Value::Elements(all.into()))
}

/// An array's elements before they are assigned.
pub(super) fn blank_elements(length: &Value, type_name: &str) -> Option<Vec<Value>> {
    let length = length.number().map(|length| length as usize).filter(|&length| length <= LONGEST_LIST)?;
    Some(vec![Value::initial(type_name); length])
}
