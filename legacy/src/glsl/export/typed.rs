//! WGSL expressions as text, with their types.

use std::fmt;
use std::rc::Rc;

use crate::TextureType;
use crate::glsl::{Numeric, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ty {
    Void,
    Numeric(Numeric),
    Array(Rc<Ty>, usize),
    Struct(Rc<Struct>),
    Texture(TextureType),
}

#[derive(Debug, PartialEq)]
pub(super) struct Struct {
    pub name: String,
    pub fields: Vec<(String, Ty)>,
}

pub(super) fn vector(scalar: Scalar, rows: usize) -> Ty {
    Ty::Numeric(Numeric::vector(scalar, rows))
}

impl Ty {
    pub fn numeric(&self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(*numeric) } else { None }
    }

    /// Whether GLSL turns a value of this type into `other` by itself.
    pub fn widens_to(&self, other: &Self) -> bool {
        match (self.numeric(), other.numeric()) {
            (Some(from), Some(to)) if (from.rows, from.columns) == (to.rows, to.columns) => {
                from.scalar == to.scalar
                    || (from.scalar != Scalar::Bool && common_scalar([from, to]) == to.scalar)
            }
            _ => self == other,
        }
    }
}

/// The scalar type in which GLSL combines these.
pub(super) fn common_scalar(types: impl IntoIterator<Item = Numeric>) -> Scalar {
    let rank = |scalar: &Scalar| {
        [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float].iter().position(|own| own == scalar)
    };
    types.into_iter().map(|numeric| numeric.scalar).max_by_key(rank).unwrap_or(Scalar::Float)
}

impl Numeric {
    /// Its name in WGSL.
    pub fn wgsl(self) -> String {
        let (single, suffix) = match self.scalar {
            Scalar::Float => ("f32", "f"),
            Scalar::Int => ("i32", "i"),
            Scalar::Uint => ("u32", "u"),
            Scalar::Bool => ("bool", "<bool>"),
        };
        match (self.columns, self.rows) {
            (1, 1) => single.into(),
            (1, rows) => format!("vec{rows}{suffix}"),
            (columns, rows) => format!("mat{columns}x{rows}f"),
        }
    }
}

impl TextureType {
    /// Its name in WGSL.
    pub fn wgsl(self) -> &'static str {
        match self {
            Self::TwoDimensional => "texture_2d<f32>",
            Self::TwoDimensionalArray => "texture_2d_array<f32>",
            Self::ThreeDimensional => "texture_3d<f32>",
            Self::CubeMap => "texture_cube<f32>",
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => formatter.write_str("void"),
            Self::Numeric(numeric) => formatter.write_str(&numeric.wgsl()),
            Self::Array(element, length) => write!(formatter, "array<{element}, {length}>"),
            Self::Struct(definition) => formatter.write_str(&definition.name),
            Self::Texture(kind) => formatter.write_str(kind.wgsl()),
        }
    }
}

/// How loosely an expression's outermost operator binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Atom,
    Unary,
    Product,
    Sum,
    Comparison,
    And,
    Or,
    /// WGSL gives these no precedence.
    Bits,
}

#[derive(Clone, Debug)]
pub(super) struct Typed {
    pub text: String,
    pub ty: Ty,
    pub binding: Binding,
}

impl Typed {
    pub fn atom(text: impl Into<String>, ty: Ty) -> Self {
        Self { text: text.into(), ty, binding: Binding::Atom }
    }

    pub fn float(value: f32) -> Self {
        let binding = if value.is_sign_negative() { Binding::Unary } else { Binding::Atom };
        Self { text: format!("{:?}", value.clamp(f32::MIN, f32::MAX)), ty: vector(Scalar::Float, 1), binding }
    }

    pub fn call(function: impl fmt::Display, arguments: &[Self], ty: Ty) -> Self {
        // `f(a < b, c > d)` would read as a template.
        let loosest = |index: usize| if index + 1 < arguments.len() { Binding::Sum } else { Binding::Bits };
        let texts: Vec<_> =
            arguments.iter().enumerate().map(|(index, argument)| argument.within(loosest(index))).collect();
        Self::atom(format!("{function}({})", texts.join(", ")), ty)
    }

    pub fn construct(ty: Ty, arguments: &[Self]) -> Self {
        Self::call(ty.to_string(), arguments, ty)
    }

    /// Its text, in parentheses if it binds more loosely than `loosest`.
    pub fn within(&self, loosest: Binding) -> String {
        if self.binding > loosest { format!("({})", self.text) } else { self.text.clone() }
    }

    /// Its type, taken as a scalar if it is not numeric. Validation catches what that hides.
    pub fn shape(&self) -> Numeric {
        self.ty.numeric().unwrap_or(Numeric::vector(Scalar::Float, 1))
    }

    pub fn with_scalar(self, scalar: Scalar) -> Self {
        let Some(own) = self.ty.numeric().filter(|own| own.scalar != scalar) else { return self };
        match (self.text.parse::<i32>(), scalar) {
            (Ok(literal), Scalar::Float) => Self::float(literal as f32),
            (Ok(literal @ 0..), Scalar::Uint) => Self::atom(format!("{literal}u"), vector(scalar, 1)),
            _ => Self::construct(vector(scalar, own.rows), &[self]),
        }
    }

    pub fn converted(self, to: &Ty) -> Self {
        to.numeric().map_or(self.clone(), |to| self.with_scalar(to.scalar))
    }

    /// A scalar, spread over `rows` components.
    pub fn splat(self, rows: usize) -> Self {
        let own = self.shape();
        if own.rows == 1 && rows > 1 { Self::construct(vector(own.scalar, rows), &[self]) } else { self }
    }

    /// Picks components by letters of `xyzw` or `rgba`.
    pub fn swizzle(&self, letters: &str) -> Self {
        match self.shape() {
            Numeric { rows: 1, .. } => self.clone().splat(letters.len()),
            own => Self::atom(
                format!("{}.{letters}", self.within(Binding::Atom)),
                vector(own.scalar, letters.len()),
            ),
        }
    }

    pub fn components(&self, range: std::ops::Range<usize>) -> Self {
        if range == (0..self.shape().rows) {
            self.clone()
        } else {
            self.swizzle("xyzw".get(range).unwrap_or("x"))
        }
    }

    pub fn indexed(&self, index: impl fmt::Display) -> Self {
        let ty = match (&self.ty, self.shape()) {
            (Ty::Array(element, _), _) => Ty::clone(element),
            (_, own) => vector(own.scalar, if own.columns > 1 { own.rows } else { 1 }),
        };
        Self::atom(format!("{}[{index}]", self.within(Binding::Atom)), ty)
    }
}
