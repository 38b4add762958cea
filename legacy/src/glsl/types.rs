//! The types of a shader's inputs, and their std140 layout.

use std::{collections::HashMap, fmt, rc::Rc};

use glsl_lang::{
    ast::{self, ArraySpecifierDimensionData, SmolStr, TypeSpecifierNonArrayData},
    transpiler::glsl::show_type_specifier_non_array,
};

use super::{
    constant::evaluate,
    fault::{Fault, Line},
    syntax::text_of,
};

/// The most bytes in one uniform or varying, and in all the uniforms together.
pub(super) const MAX_INPUT_BYTES: usize = 64 << 10;

/// The deepest nesting of structs and arrays in one input.
const MAX_TYPE_DEPTH: usize = 16;

/// What a uniform's components are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the GLSL type of that name")]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

/// A scalar, vector or matrix type. It is displayed as in GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    /// The type of each component.
    pub scalar: Scalar,
    /// The components in a vector, or in a matrix's column.
    pub rows: usize,
    /// 1 unless it is a matrix.
    pub columns: usize,
}

const SCALAR_NAMES: [(Scalar, &str, &str); 4] = [
    (Scalar::Float, "float", "vec"),
    (Scalar::Int, "int", "ivec"),
    (Scalar::Uint, "uint", "uvec"),
    (Scalar::Bool, "bool", "bvec"),
];

impl Numeric {
    pub(crate) const fn vector(scalar: Scalar, rows: usize) -> Self {
        Self { scalar, rows, columns: 1 }
    }

    pub(super) fn parse(name: &str) -> Option<Self> {
        if let Some(size) = name.strip_prefix("mat") {
            let (columns, rows) = size.split_once('x').unwrap_or((size, size));
            return Some(Self {
                scalar: Scalar::Float,
                rows: rows.parse().ok()?,
                columns: columns.parse().ok()?,
            });
        }
        SCALAR_NAMES.iter().find_map(|&(scalar, single, vector)| {
            Some(Self::vector(
                scalar,
                if name == single { 1 } else { name.strip_prefix(vector)?.parse().ok()? },
            ))
        })
    }

    /// The swizzle that picks as many components as a column has, from `first` on.
    pub(super) fn swizzle(self, first: usize) -> &'static str {
        &"xyzw"[first..first + self.rows]
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, single, vector) = SCALAR_NAMES[self.scalar as usize];
        match (self.columns, self.rows) {
            (1, 1) => write!(formatter, "{single}"),
            (1, rows) => write!(formatter, "{vector}{rows}"),
            (columns, rows) if columns == rows => write!(formatter, "mat{rows}"),
            (columns, rows) => write!(formatter, "mat{columns}x{rows}"),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Type {
    Numeric(Numeric),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

#[derive(Debug)]
pub(super) struct Struct {
    /// Each with its offset.
    fields: Vec<(SmolStr, Type, usize)>,
    size: usize,
    depth: usize,
}

/// A part of an input that holds no struct.
#[derive(Clone, Debug)]
pub(super) struct Member {
    /// What follows the variable's name to reach it, such as `[2].color`.
    pub path: String,
    pub offset: usize,
    pub numeric: Numeric,
    pub array_length: Option<usize>,
}

impl Member {
    /// The path of each element, or its own.
    pub fn elements(&self) -> Vec<String> {
        match self.array_length {
            Some(length) => (0..length).map(|index| format!("{}[{index}]", self.path)).collect(),
            None => vec![self.path.clone()],
        }
    }

    /// The path of each scalar, vector or matrix column in it.
    pub fn columns(&self) -> Vec<String> {
        let columns = |element: String| match self.numeric.columns {
            1 => vec![element],
            count => (0..count).map(|index| format!("{element}[{index}]")).collect(),
        };
        self.elements().into_iter().flat_map(columns).collect()
    }
}

impl Type {
    pub fn alignment(&self) -> usize {
        match self {
            Self::Numeric(Numeric { rows: rows @ (1 | 2), columns: 1, .. }) => 4 * rows,
            _ => 16,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Numeric(Numeric { rows, columns: 1, .. }) => 4 * rows,
            Self::Numeric(Numeric { columns, .. }) => 16 * columns,
            Self::Array(element, length) => element.size().next_multiple_of(16) * length,
            Self::Struct(layout) => layout.size,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Numeric(_) => 0,
            Self::Array(element, _) => 1 + element.depth(),
            Self::Struct(layout) => layout.depth,
        }
    }

    pub fn members(&self) -> Vec<Member> {
        let whole =
            |numeric, array_length| vec![Member { path: String::new(), offset: 0, numeric, array_length }];
        let within = |step: String, offset: usize, part: &Self| {
            let members = part.members().into_iter();
            members.map(move |own| Member {
                path: format!("{step}{}", own.path),
                offset: offset + own.offset,
                ..own
            })
        };
        match self {
            Self::Numeric(numeric) => whole(*numeric, None),
            Self::Array(element, length) => match **element {
                Self::Numeric(numeric) => whole(numeric, Some(*length)),
                _ => (0..*length)
                    .flat_map(|index| within(format!("[{index}]"), index * element.size(), element))
                    .collect(),
            },
            Self::Struct(layout) => layout
                .fields
                .iter()
                .flat_map(|(name, part, offset)| within(format!(".{name}"), *offset, part))
                .collect(),
        }
    }
}

/// The structs and integer constants that a stage has declared so far.
#[derive(Default)]
pub(super) struct TypeScope {
    /// A struct that can't be an input is kept with the reason.
    structs: HashMap<SmolStr, Result<Type, String>>,
    constants: HashMap<SmolStr, i64>,
}

impl TypeScope {
    pub fn add_constant(&mut self, name: &SmolStr, value: &ast::Expr) {
        if let Some(value) = self.evaluate(value) {
            self.constants.insert(name.clone(), value);
        }
    }

    pub fn add_struct(&mut self, name: &SmolStr, fields: &[ast::StructFieldSpecifier]) {
        self.structs.insert(name.clone(), self.lay_out(fields));
    }

    pub fn evaluate(&self, expression: &ast::Expr) -> Option<i64> {
        evaluate(expression, &|name| self.constants.get(name).copied())
    }

    pub fn resolve(&self, specifier: &ast::TypeSpecifier, line: Line) -> Result<Type, Fault> {
        self.try_resolve(specifier).map_err(|what| Fault::unsupported(line, what))
    }

    fn try_resolve(&self, specifier: &ast::TypeSpecifier) -> Result<Type, String> {
        let name = type_name(specifier);
        let mut resolved = match &specifier.ty.content {
            TypeSpecifierNonArrayData::Struct(definition) => self.lay_out(&definition.fields)?,
            TypeSpecifierNonArrayData::TypeName(_) if self.structs.contains_key(name.as_str()) => {
                self.structs[name.as_str()].clone()?
            }
            _ => Type::Numeric(
                Numeric::parse(&name).ok_or_else(|| format!("an input that is or holds a {name}"))?,
            ),
        };
        for dimension in specifier.array_specifier.iter().flat_map(|array| &array.dimensions).rev() {
            let length = match &dimension.content {
                ArraySpecifierDimensionData::ExplicitlySized(size) => self.evaluate(size),
                ArraySpecifierDimensionData::Unsized => None,
            };
            let length = length
                .filter(|length| *length > 0)
                .ok_or("an array whose size is not a positive whole number")?;
            resolved = bounded(Type::Array(resolved.into(), length.min(MAX_INPUT_BYTES as i64) as usize))?;
        }
        Ok(resolved)
    }

    fn lay_out(&self, declared: &[ast::StructFieldSpecifier]) -> Result<Type, String> {
        let (mut fields, mut end) = (Vec::new(), 0usize);
        for field in declared {
            for name in &field.identifiers {
                let part = self.try_resolve(&with_array(&field.ty, name.array_spec.as_ref()))?;
                let offset = end.next_multiple_of(part.alignment());
                end = offset + part.size();
                fields.push((name.ident.0.clone(), part, offset));
            }
        }
        let depth = 1 + fields.iter().map(|(_, part, _)| part.depth()).max().unwrap_or(0);
        bounded(Type::Struct(Struct { fields, size: end.max(1).next_multiple_of(16), depth }.into()))
    }
}

fn bounded(resolved: Type) -> Result<Type, String> {
    if resolved.size() > MAX_INPUT_BYTES || resolved.depth() > MAX_TYPE_DEPTH {
        return Err(format!(
            "an input of more than {} KiB, or nested more than {MAX_TYPE_DEPTH} deep",
            MAX_INPUT_BYTES >> 10
        ));
    }
    Ok(resolved)
}

/// Without any array size.
pub(super) fn type_name(specifier: &ast::TypeSpecifier) -> String {
    text_of(&specifier.ty, show_type_specifier_non_array)
}

/// The whole type of a name that has sizes of its own, as `b` has in `float[2] a, b[3]`.
pub(super) fn with_array(
    specifier: &ast::TypeSpecifier,
    own: Option<&ast::ArraySpecifier>,
) -> ast::TypeSpecifier {
    let dimensions: Vec<_> = own
        .into_iter()
        .chain(&specifier.array_specifier)
        .flat_map(|array| array.dimensions.clone())
        .collect();
    let array_specifier = (!dimensions.is_empty()).then(|| ast::ArraySpecifierData { dimensions }.into());
    ast::TypeSpecifierData { ty: specifier.ty.clone(), array_specifier }.into()
}

/// A combined sampler type, such as `sampler2DShadow`, and the two types that Vulkan splits it into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SamplerType(pub String);

impl SamplerType {
    /// Ends the name of a comparison sampler. SPIR-V has no other way to tell one.
    pub const COMPARISON_SUFFIX: &str = "_comparison_sampler";

    pub fn of(specifier: &ast::TypeSpecifier) -> Option<Self> {
        let is_authors = matches!(
            specifier.ty.content,
            TypeSpecifierNonArrayData::TypeName(_) | TypeSpecifierNonArrayData::Struct(_)
        );
        Some(type_name(specifier)).filter(|name| !is_authors && name.contains("sampler")).map(Self)
    }

    pub fn texture(&self) -> String {
        self.0.trim_end_matches("Shadow").replace("sampler", "texture")
    }

    pub fn sampler(&self) -> &'static str {
        if self.0.ends_with("Shadow") { "samplerShadow" } else { "sampler" }
    }

    /// The name of the sampler that goes with the texture `name`.
    pub fn sampler_name(&self, name: &str) -> String {
        format!("{name}{}", if self.0.ends_with("Shadow") { Self::COMPARISON_SUFFIX } else { "_sampler" })
    }
}
