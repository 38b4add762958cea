//! GLSL's built-in functions.

use glsl_lang::ast::{BinaryOpData, UnaryOpData};

use super::declarations::Printer;
use super::expressions::{combine, combine_each, unary};
use super::typed::{Ty, Typed, common_scalar, vector};
use crate::TextureType;
use crate::glsl::fault::Fault;
use crate::glsl::words::modern_name;
use crate::glsl::{Numeric, Scalar};

/// Functions of floats that have the same name in WGSL, and give the type that they take.
const SAME: [&str; 30] = [
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "ceil",
    "cos",
    "cosh",
    "cross",
    "degrees",
    "exp",
    "exp2",
    "floor",
    "fma",
    "fract",
    "fwidth",
    "log",
    "log2",
    "mix",
    "normalize",
    "pow",
    "radians",
    "reflect",
    "round",
    "sin",
    "sinh",
    "smoothstep",
    "sqrt",
    "step",
];

impl Printer<'_, '_> {
    pub fn built_in(&mut self, name: &str, arguments: Vec<Typed>) -> Result<Typed, Fault> {
        let Some(first) = arguments.first().cloned() else {
            return Err(self.unsupported(format!("`{name}()`")));
        };
        if let Ty::Texture(kind) = first.ty {
            return self
                .texture(name, kind, &arguments)
                .ok_or_else(|| self.unsupported(format!("this form of `{name}`")));
        }
        let rows = arguments.iter().map(|argument| argument.shape().rows).max().unwrap_or(1);
        let alike = |scalar| {
            arguments
                .iter()
                .map(|argument| argument.clone().with_scalar(scalar).splat(rows))
                .collect::<Vec<_>>()
        };
        let of_floats = |name: &str| Typed::call(name, &alike(Scalar::Float), vector(Scalar::Float, rows));
        let compared =
            |operator| combine_each(&operator, first.clone(), arguments[arguments.len() - 1].clone());
        let bits = |scalar| {
            Typed::call(format!("bitcast<{}>", vector(scalar, rows)), &arguments, vector(scalar, rows))
        };
        self.body.needs_derivatives |= matches!(name, "dFdx" | "dFdy" | "fwidth");
        Ok(match (name, &arguments[..]) {
            ("atan", [_, _]) => of_floats("atan2"),
            ("mix", [no, yes, which]) if which.shape().scalar == Scalar::Bool => {
                Typed::call("select", &[no, yes, which].map(Clone::clone), first.ty)
            }
            ("normalize", _) if rows == 1 => of_floats("sign"),
            ("dot", [a, b]) if rows == 1 => {
                combine(&BinaryOpData::Mult, a.clone().with_scalar(Scalar::Float), b.clone())
            }
            ("tan" | "tanh" | "trunc", _) => of_floats(name),
            _ if SAME.contains(&name) => of_floats(name),
            ("roundEven", _) => of_floats("round"),
            ("inversesqrt", _) => of_floats("inverseSqrt"),
            ("faceforward", _) => of_floats("faceForward"),
            ("dFdx", _) => of_floats("dpdx"),
            // OpenGL's y runs up the screen.
            ("dFdy", _) => unary(&UnaryOpData::Minus, of_floats("dpdy")),
            ("abs" | "sign" | "min" | "max" | "clamp", _) => {
                let scalar = common_scalar(arguments.iter().map(Typed::shape));
                Typed::call(name, &alike(scalar), vector(scalar, rows))
            }
            ("length" | "distance" | "dot", _) => Typed { ty: vector(Scalar::Float, 1), ..of_floats(name) },
            ("refract", [incident, normal, ratio]) => Typed::call(
                name,
                &[incident, normal, ratio].map(|argument| argument.clone().with_scalar(Scalar::Float)),
                first.ty,
            ),
            ("determinant", _) => Typed::call(name, &arguments, vector(Scalar::Float, 1)),
            ("transpose", _) => {
                let own = first.shape();
                Typed::call(
                    name,
                    &arguments,
                    Ty::Numeric(Numeric { rows: own.columns, columns: own.rows, ..own }),
                )
            }
            ("matrixCompMult", [a, b]) => {
                let columns: Vec<_> = (0..a.shape().columns)
                    .map(|i| combine(&BinaryOpData::Mult, a.indexed(i), b.indexed(i)))
                    .collect();
                Typed::construct(first.ty, &columns)
            }
            ("any" | "all", _) => Typed::call(name, &arguments, vector(Scalar::Bool, 1)),
            ("not", _) => unary(&UnaryOpData::Not, first),
            ("lessThan", _) => compared(BinaryOpData::Lt),
            ("lessThanEqual", _) => compared(BinaryOpData::Lte),
            ("greaterThan", _) => compared(BinaryOpData::Gt),
            ("greaterThanEqual", _) => compared(BinaryOpData::Gte),
            ("equal", _) => compared(BinaryOpData::Equal),
            ("notEqual", _) => compared(BinaryOpData::NonEqual),
            ("floatBitsToInt", _) => bits(Scalar::Int),
            ("floatBitsToUint", _) => bits(Scalar::Uint),
            ("intBitsToFloat" | "uintBitsToFloat", _) => bits(Scalar::Float),
            _ => return Err(self.unsupported(format!("the function `{name}` with these arguments"))),
        })
    }

    fn texture(&mut self, name: &str, kind: TextureType, arguments: &[Typed]) -> Option<Typed> {
        let [texture, place, rest @ ..] = arguments else { return None };
        let is_array = kind == TextureType::TwoDimensionalArray;
        let texel = vector(Scalar::Float, 4);
        if name == "textureSize" && !is_array {
            let rows = if kind == TextureType::ThreeDimensional { 3 } else { 2 };
            return Some(
                Typed::call("textureDimensions", arguments, vector(Scalar::Uint, rows))
                    .with_scalar(Scalar::Int),
            );
        }
        if name == "texelFetch" {
            let place = if is_array {
                vec![place.components(0..2), place.components(2..3)]
            } else {
                vec![place.clone()]
            };
            return Some(Typed::call("textureLoad", &[&arguments[..1], &place, rest].concat(), texel));
        }

        let modern = modern_name(name).filter(|_| name.starts_with("texture"));
        let form = modern.as_deref().unwrap_or(name).strip_prefix("texture")?;
        let (form, has_offset) = form.strip_suffix("Offset").map_or((form, false), |form| (form, true));
        let mut place = place.clone().with_scalar(Scalar::Float);
        if form.starts_with("Proj") {
            let (last, wanted) =
                (place.shape().rows - 1, if kind == TextureType::ThreeDimensional { 3 } else { 2 });
            place =
                combine(&BinaryOpData::Div, place.components(0..wanted), place.components(last..last + 1));
        }
        let (rest, offset) = rest.split_at_checked(rest.len().checked_sub(has_offset.into())?)?;
        let mut rest: Vec<_> =
            rest.iter().map(|argument| argument.clone().with_scalar(Scalar::Float)).collect();
        let function = match (form.trim_start_matches("Proj"), rest.len()) {
            ("", 0) if self.is_vertex() => {
                rest.push(Typed::float(0.0));
                "textureSampleLevel"
            }
            ("", 0) => "textureSample",
            ("", 1) => "textureSampleBias",
            ("Lod", 1) => "textureSampleLevel",
            ("Grad", 2) => "textureSampleGrad",
            _ => return None,
        };
        self.body.needs_derivatives |= matches!(function, "textureSample" | "textureSampleBias");
        let place = if is_array {
            let layer = Typed::call("round", &[place.components(2..3)], vector(Scalar::Float, 1));
            vec![place.components(0..2), layer.with_scalar(Scalar::Int)]
        } else {
            vec![place]
        };
        Some(Typed::call(
            function,
            &[&[texture.clone(), sampler_of(texture)], &place[..], &rest, offset].concat(),
            texel,
        ))
    }
}

pub(super) fn sampler_of(texture: &Typed) -> Typed {
    Typed::atom(format!("{}_sampler", texture.text), Ty::Void)
}
