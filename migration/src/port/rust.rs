//! Rust's names and literals.

use std::collections::HashSet;

use glam::{Vec3, Vec4};
use heck::{ToSnakeCase, ToUpperCamelCase};
use inpass_legacy::ParamValue;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";

/// Hands out identifiers that differ from each other and from Rust's keywords.
pub(super) struct Names(HashSet<String>);

impl Names {
    pub fn new(taken: &[&str]) -> Self {
        Self(taken.iter().map(|&name| name.into()).collect())
    }

    pub fn snake(&mut self, words: &str) -> String {
        self.unique(ascii(words).to_snake_case(), "item", "_")
    }

    pub fn camel(&mut self, words: &str) -> String {
        self.unique(ascii(words).to_upper_camel_case(), "Item", "")
    }

    fn unique(&mut self, name: String, filler: &str, joint: &str) -> String {
        let name = match name.chars().next() {
            None => filler.into(),
            Some(first) if first.is_ascii_digit() || KEYWORDS.split(' ').any(|keyword| keyword == name) => {
                format!("{filler}{joint}{name}")
            }
            Some(_) => name,
        };
        // Numbers start past the names so far when there is a crowd, so that each search stays short.
        let numbers = (2..10).chain(self.0.len()..);
        let mut candidates =
            std::iter::once(name.clone()).chain(numbers.map(|number| format!("{name}{joint}{number}")));
        candidates.find(|candidate| self.0.insert(candidate.clone())).unwrap_or(name)
    }
}

fn ascii(words: &str) -> String {
    words.replace(|letter: char| !letter.is_ascii_alphanumeric(), " ")
}

pub(super) fn string(text: &str) -> String {
    format!("{text:?}")
}

pub(super) fn float(number: f32) -> String {
    if number.is_finite() {
        format!("{:?}", number + 0.0)
    } else {
        format!("{}f32::INFINITY", if number < 0.0 { "-" } else { "" })
    }
}

/// In degrees, where that is a round number.
pub(super) fn angle(radians: f32) -> String {
    let degrees = (radians.to_degrees() * 8.0).round() / 8.0;
    if (degrees.to_radians() - radians).abs() < 1e-6 {
        format!("{degrees}_f32.to_radians()")
    } else {
        float(radians)
    }
}

fn floats(numbers: &[f32]) -> String {
    numbers.iter().map(|&number| float(number)).collect::<Vec<_>>().join(", ")
}

pub(super) fn vec3(vector: Vec3) -> String {
    format!("vec3({})", floats(&vector.to_array()))
}

pub(super) fn vec4(vector: Vec4) -> String {
    format!("vec4({})", floats(&vector.to_array()))
}

/// A material parameter's value, if it is of a type that a `.j3m` can spell.
pub(super) fn parameter(value: &ParamValue) -> Option<String> {
    Some(match value {
        ParamValue::Boolean(is_on) => is_on.to_string(),
        ParamValue::Int(number) => number.to_string(),
        ParamValue::Float(number) => float(*number),
        ParamValue::Vector2(vector) => format!("vec2({})", floats(&vector.to_array())),
        ParamValue::Vector3(vector) => vec3(*vector),
        ParamValue::Vector4(vector) => vec4(*vector),
        _ => return None,
    })
}
