//! Types and expressions. ES 1.00 has no unsigned integers, so those become signed.

use std::collections::HashMap;

use wgpu::naga::valid::FunctionInfo;
use wgpu::naga::{
    Arena, BinaryOperator, Expression, Function, Handle, Literal, MathFunction, Module, RelationalFunction,
    ScalarKind, Type, TypeInner, UnaryOperator, VectorSize,
};

use super::{Text, name, untranslatable};

const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

/// What a function's expressions, or the module's, can refer to.
pub(super) struct Scope<'a> {
    pub module: &'a Module,
    expressions: &'a Arena<Expression>,
    info: Option<&'a FunctionInfo>,
    pub arguments: Vec<String>,
    pub variables: Vec<String>,
    pub kept: HashMap<Handle<Expression>, String>,
}

fn numeric_name(size: Option<VectorSize>, kind: ScalarKind) -> String {
    let (scalar, prefix) = match kind {
        ScalarKind::Bool => ("bool", "b"),
        ScalarKind::Float | ScalarKind::AbstractFloat => ("float", ""),
        ScalarKind::Sint | ScalarKind::Uint | ScalarKind::AbstractInt => ("int", "i"),
    };
    size.map_or(scalar.into(), |size| format!("{prefix}vec{}", size as u8))
}

impl<'a> Scope<'a> {
    pub fn global(module: &'a Module) -> Self {
        let expressions = &module.global_expressions;
        Self { module, expressions, info: None, arguments: vec![], variables: vec![], kept: HashMap::new() }
    }

    pub fn local(module: &'a Module, function: &'a Function, info: &'a FunctionInfo) -> Self {
        Self { expressions: &function.expressions, info: Some(info), ..Self::global(module) }
    }

    pub fn type_name(&self, ty: Handle<Type>) -> Text {
        match &self.module.types[ty] {
            Type { name: Some(name), inner: TypeInner::Struct { .. } } => Ok(name.clone()),
            Type { inner, .. } => {
                let (size, scalar) = inner.vector_size_and_scalar().ok_or_else(|| untranslatable(inner))?;
                Ok(numeric_name(size, scalar.kind))
            }
        }
    }

    pub fn type_of(&self, expression: Handle<Expression>) -> Text {
        match self.info.and_then(|info| info[expression].ty.handle()) {
            Some(ty) => self.type_name(ty),
            None => self.numeric(expression).map(|(size, kind)| numeric_name(size, kind)),
        }
    }

    /// An expression's type, or the type that it points to.
    fn inner(&self, expression: Handle<Expression>) -> Option<&TypeInner> {
        Some(match self.info?[expression].ty.inner_with(&self.module.types) {
            TypeInner::Pointer { base, .. } => &self.module.types[*base].inner,
            inner => inner,
        })
    }

    fn numeric(
        &self,
        of: Handle<Expression>,
    ) -> Result<(Option<VectorSize>, ScalarKind), super::Untranslatable> {
        let numeric = self.inner(of).and_then(TypeInner::vector_size_and_scalar);
        numeric.map(|(size, scalar)| (size, scalar.kind)).ok_or_else(|| untranslatable(&self.expressions[of]))
    }

    pub fn zero(&self, ty: Handle<Type>) -> Text {
        let parts = match &self.module.types[ty].inner {
            TypeInner::Struct { members, .. } => {
                members.iter().map(|member| self.zero(member.ty)).collect::<Result<_, _>>()?
            }
            _ => vec!["0".to_owned()],
        };
        Ok(format!("{}({})", self.type_name(ty)?, parts.join(", ")))
    }

    pub fn call(&self, function: &str, arguments: &[Handle<Expression>]) -> Text {
        let arguments = arguments.iter().map(|&it| self.expression(it)).collect::<Result<Vec<_>, _>>()?;
        Ok(format!("{function}({})", arguments.join(", ")))
    }

    /// An expression, in brackets if it holds an operator.
    fn operand(&self, handle: Handle<Expression>) -> Text {
        use Expression::{Binary, Select, Unary};
        let text = self.expression(handle)?;
        let has_operator = matches!(self.expressions[handle], Unary { .. } | Binary { .. } | Select { .. });
        let needs_brackets = text.starts_with('-') || (has_operator && !self.kept.contains_key(&handle));
        Ok(if needs_brackets { format!("({text})") } else { text })
    }

    pub fn expression(&self, handle: Handle<Expression>) -> Text {
        if let Some(kept) = self.kept.get(&handle) {
            return Ok(kept.clone());
        }
        Ok(match self.expressions[handle] {
            Expression::Literal(Literal::F32(value)) => format!("{value:?}"),
            Expression::Literal(Literal::I32(value)) => value.to_string(),
            Expression::Literal(Literal::U32(value)) => value.to_string(),
            Expression::Literal(Literal::Bool(value)) => value.to_string(),
            Expression::Constant(it) => name(&self.module.constants[it].name).into(),
            Expression::Override(it) => name(&self.module.overrides[it].name).into(),
            Expression::FunctionArgument(index) => self.arguments[index as usize].clone(),
            Expression::LocalVariable(it) => self.variables[it.index()].clone(),
            Expression::Load { pointer } => self.expression(pointer)?,
            Expression::ZeroValue(ty) => self.zero(ty)?,
            Expression::Compose { ty, ref components } => self.call(&self.type_name(ty)?, components)?,
            Expression::Splat { value, .. } | Expression::As { expr: value, .. } => {
                self.call(&self.type_of(handle)?, &[value])?
            }
            Expression::AccessIndex { base, index } => match self.inner(base) {
                Some(TypeInner::Struct { members, .. }) => {
                    format!("{}.{}", self.operand(base)?, name(&members[index as usize].name))
                }
                Some(TypeInner::Vector { .. }) => {
                    format!("{}.{}", self.operand(base)?, COMPONENTS[index as usize])
                }
                other => return Err(untranslatable(other)),
            },
            Expression::Swizzle { size, vector, pattern } => {
                let letters: String =
                    pattern[..size as usize].iter().map(|&it| COMPONENTS[it as usize]).collect();
                format!("{}.{letters}", self.operand(vector)?)
            }
            Expression::Unary { op: UnaryOperator::Negate, expr } => format!("-{}", self.operand(expr)?),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => match self.numeric(expr)? {
                (None, _) => format!("!{}", self.operand(expr)?),
                _ => self.call("not", &[expr])?,
            },
            Expression::Binary { op, left, right } => self.binary(op, left, right)?,
            Expression::Select { condition, accept, reject } => match self.numeric(condition)? {
                (None, _) => {
                    format!(
                        "{} ? {} : {}",
                        self.operand(condition)?,
                        self.operand(accept)?,
                        self.operand(reject)?
                    )
                }
                _ => self.call("inpass_select", &[reject, accept, condition])?,
            },
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                self.call("all", &[argument])?
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                self.call("any", &[argument])?
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                self.math(fun, &[Some(arg), arg1, arg2].into_iter().flatten().collect::<Vec<_>>())?
            }
            ref other => return Err(untranslatable(other)),
        })
    }

    fn binary(&self, operator: BinaryOperator, left: Handle<Expression>, right: Handle<Expression>) -> Text {
        use BinaryOperator::*;
        let (size, kind) = self.numeric(left)?;
        let is_one_bool = size.is_none() && kind == ScalarKind::Bool;
        let (sign, for_vectors) = match operator {
            Add => ("+", None),
            Subtract => ("-", None),
            Multiply => ("*", None),
            Divide => ("/", None),
            Equal => ("==", Some("equal")),
            NotEqual => ("!=", Some("notEqual")),
            Less => ("<", Some("lessThan")),
            LessEqual => ("<=", Some("lessThanEqual")),
            Greater => (">", Some("greaterThan")),
            GreaterEqual => (">=", Some("greaterThanEqual")),
            And | LogicalAnd if is_one_bool => ("&&", None),
            InclusiveOr | LogicalOr if is_one_bool => ("||", None),
            _ => return Err(untranslatable(operator)),
        };
        match for_vectors.filter(|_| size.is_some()) {
            Some(function) => self.call(function, &[left, right]),
            None => Ok(format!("{} {sign} {}", self.operand(left)?, self.operand(right)?)),
        }
    }

    fn math(&self, function: MathFunction, arguments: &[Handle<Expression>]) -> Text {
        use MathFunction::*;
        let function = match function {
            Saturate => return Ok(format!("clamp({}, 0.0, 1.0)", self.expression(arguments[0])?)),
            Abs | Min | Max | Clamp | Sign | Floor | Ceil | Fract | Mix | Step | SmoothStep | Sin | Cos
            | Tan | Exp | Exp2 | Log | Log2 | Pow | Sqrt | InverseSqrt | Dot | Cross | Length | Distance
            | Normalize => format!("{function:?}").to_lowercase(),
            _ => return Err(untranslatable(function)),
        };
        // ES 1.00 has these for floats alone.
        match self.numeric(arguments[0])? {
            (_, ScalarKind::Float) => self.call(&function, arguments),
            (size, kind) => {
                let float = numeric_name(size, ScalarKind::Float);
                let floats =
                    arguments.iter().map(|&it| self.call(&float, &[it])).collect::<Result<Vec<_>, _>>()?;
                Ok(format!("{}({function}({}))", numeric_name(size, kind), floats.join(", ")))
            }
        }
    }
}
