//! What an expression is known to be.

use std::rc::Rc;

use glam::Vec4;

use super::program::ClassId;

/// A variable, a field, or the contents of a vector or a list: an index into the machine's memory.
pub(super) type Slot = usize;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Unknown,
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    /// A constant of an enumeration outside the project.
    Constant(Rc<str>),
    /// Its slot holds `Numbers`, or `Unknown`.
    Vector(Slot, VectorType),
    Numbers(Vec4),
    /// An array or a list. Its slot holds `Elements`, or `Unknown`.
    List(Slot),
    Elements(Rc<[Value]>),
    /// An object of one of the project's classes.
    Instance(usize),
    /// An index into the set-up's items.
    Item(usize),
    /// An index into the set-up's materials.
    Material(usize),
    /// A texture's asset name.
    Texture(Rc<str>),
    Engine(Engine),
    Class(ClassId),
    /// A class outside the project, by its simple name.
    OuterClass(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum VectorType {
    Vector2,
    Vector3,
    Vector4,
    Color,
}

/// The parts of the application of which there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Engine {
    /// The application itself, in a project that has no class for it.
    Application,
    Assets,
    RootNode,
    ViewPort,
    RenderManager,
    Settings,
    StateManager,
    /// One of which it is only known that it is there.
    Other,
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// A float, if it is finite as one.
    pub fn float(number: f64) -> Self {
        if (number as f32).is_finite() { Self::Float(number) } else { Self::Unknown }
    }

    /// Java's `int` would wrap beyond this range and its `long` would not, and types are not tracked.
    pub fn int(number: Option<i64>) -> Self {
        number.filter(|&number| i32::try_from(number).is_ok()).map_or(Self::Unknown, Self::Int)
    }

    /// What a field of this type holds before it is assigned.
    pub fn initial(type_name: &str) -> Self {
        match type_name {
            "boolean" => Self::Bool(false),
            "int" | "long" | "short" | "byte" | "char" => Self::Int(0),
            "float" | "double" => Self::Float(0.0),
            _ => Self::Null,
        }
    }

    /// The value after a cast to a type, or an assignment to a variable of it.
    pub fn converted(self, type_name: &str) -> Self {
        match (type_name, self.number()) {
            ("float" | "double", Some(number)) => Self::Float(number),
            ("int" | "long", Some(number)) => Self::int(Some(number as i64)),
            ("short" | "byte" | "char", Some(number)) if (0.0..128.0).contains(&number) => {
                Self::Int(number as i64)
            }
            ("short" | "byte" | "char", _) => Self::Unknown,
            _ => self,
        }
    }
}

impl VectorType {
    pub fn named(type_name: &str) -> Option<Self> {
        Some(match type_name {
            "Vector2f" => Self::Vector2,
            "Vector3f" => Self::Vector3,
            "Vector4f" => Self::Vector4,
            "ColorRGBA" => Self::Color,
            _ => return None,
        })
    }

    pub fn width(self) -> usize {
        match self {
            Self::Vector2 => 2,
            Self::Vector3 => 3,
            Self::Vector4 | Self::Color => 4,
        }
    }
}
