use glsl_lang::ast::{
    BinaryOpData, Expr, ExprData, FunIdentifierData, TypeSpecifierNonArrayData, UnaryOpData,
};

use super::syntax::callee_name;

/// The value of an integer expression, in a condition or an array's size. Truth is 1, as in C.
pub(super) fn evaluate(expression: &Expr, constant: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let value = |expression: &Expr| evaluate(expression, constant);
    Some(match &expression.content {
        ExprData::IntConst(value) => (*value).into(),
        ExprData::UIntConst(value) => (*value).into(),
        ExprData::BoolConst(value) => (*value).into(),
        ExprData::Variable(name) => constant(name.as_str())?,
        ExprData::Ternary(condition, yes, no) => value(if value(condition)? != 0 { yes } else { no })?,
        ExprData::Unary(operator, operand) => match operator.content {
            UnaryOpData::Add => value(operand)?,
            UnaryOpData::Minus => value(operand)?.checked_neg()?,
            UnaryOpData::Not => (value(operand)? == 0).into(),
            UnaryOpData::Complement => !value(operand)?,
            UnaryOpData::Inc | UnaryOpData::Dec => return None,
        },
        ExprData::Binary(operator, left, right) => binary(&operator.content, value(left)?, || value(right))?,
        ExprData::FunCall(callee, arguments) => {
            match (&callee.content, callee_name(callee), &arguments[..]) {
                (FunIdentifierData::TypeSpecifier(to), _, [from])
                    if matches!(
                        to.ty.content,
                        TypeSpecifierNonArrayData::Int | TypeSpecifierNonArrayData::UInt
                    ) =>
                {
                    match from.content {
                        ExprData::FloatConst(float) => float as i64,
                        _ => value(from)?,
                    }
                }
                (_, Some("min"), [a, b]) => value(a)?.min(value(b)?),
                (_, Some("max"), [a, b]) => value(a)?.max(value(b)?),
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn binary(operator: &BinaryOpData, left: i64, right: impl Fn() -> Option<i64>) -> Option<i64> {
    use BinaryOpData::*;

    Some(match operator {
        Or => (left != 0 || right()? != 0).into(),
        And => (left != 0 && right()? != 0).into(),
        Xor => ((left != 0) != (right()? != 0)).into(),
        BitOr => left | right()?,
        BitXor => left ^ right()?,
        BitAnd => left & right()?,
        Equal => (left == right()?).into(),
        NonEqual => (left != right()?).into(),
        Lt => (left < right()?).into(),
        Gt => (left > right()?).into(),
        Lte => (left <= right()?).into(),
        Gte => (left >= right()?).into(),
        LShift => left.checked_shl(right()?.try_into().ok()?)?,
        RShift => left.checked_shr(right()?.try_into().ok()?)?,
        Add => left.checked_add(right()?)?,
        Sub => left.checked_sub(right()?)?,
        Mult => left.checked_mul(right()?)?,
        Div => left.checked_div(right()?)?,
        Mod => left.checked_rem(right()?)?,
    })
}
