//! Java's literals and operators, and the functions of `Math` and `FastMath`.

use std::f64::consts::PI;

use super::value::Value;

pub(super) fn literal(kind: &str, text: &str) -> Option<Value> {
    let digits = || text.replace('_', "").to_lowercase();
    let int = |skip: usize, radix| {
        Value::int(i64::from_str_radix(digits()[skip..].trim_end_matches('l'), radix).ok())
    };
    Some(match kind {
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        "null_literal" => Value::Null,
        _ if text.is_empty() => return None,
        "decimal_integer_literal" => int(0, 10),
        "octal_integer_literal" => int(0, 8),
        "hex_integer_literal" => int(2, 16),
        "binary_integer_literal" => int(2, 2),
        "decimal_floating_point_literal" => {
            digits().trim_end_matches(['f', 'd']).parse().map_or(Value::Unknown, Value::float)
        }
        // JSON has all of Java's escapes that asset names use.
        "string_literal" => {
            serde_json::from_str::<String>(text).map_or(Value::Unknown, |text| Value::Text(text.into()))
        }
        _ => return None,
    })
}

pub(super) fn unary(operator: &str, operand: Value) -> Value {
    match (operator, operand) {
        ("!", Value::Bool(value)) => Value::Bool(!value),
        ("-", Value::Int(value)) => Value::int(value.checked_neg()),
        ("-", Value::Float(value)) => Value::Float(-value),
        ("~", Value::Int(value)) => Value::Int(!value),
        ("+", operand) => operand,
        _ => Value::Unknown,
    }
}

/// Longer text is no asset name, and a loop could double it without end.
const LONGEST_TEXT: usize = 4096;

pub(super) fn binary(operator: &str, left: &Value, right: &Value) -> Value {
    use Value::{Bool, Int, Text, Unknown};
    let joined = |text: String| if text.len() <= LONGEST_TEXT { Text(text.into()) } else { Unknown };
    if let (Some(a), Some(b)) = (left.number(), right.number()) {
        return match (operator, left, right) {
            ("==", ..) => Bool(a == b),
            ("!=", ..) => Bool(a != b),
            ("<", ..) => Bool(a < b),
            ("<=", ..) => Bool(a <= b),
            (">", ..) => Bool(a > b),
            (">=", ..) => Bool(a >= b),
            (_, &Int(a), &Int(b)) => Value::int(integer(operator, a, b)),
            ("+", ..) => Value::float(a + b),
            ("-", ..) => Value::float(a - b),
            ("*", ..) => Value::float(a * b),
            ("/", ..) => Value::float(a / b),
            ("%", ..) => Value::float(a % b),
            _ => Unknown,
        };
    }
    match (operator, left, right) {
        (_, Unknown, _) | (_, _, Unknown) => Unknown,
        ("==", ..) => Bool(left == right),
        ("!=" | "^", ..) => Bool(left != right),
        ("&", Bool(a), Bool(b)) => Bool(a & b),
        ("|", Bool(a), Bool(b)) => Bool(a | b),
        ("+", Text(a), Text(b)) => joined(format!("{a}{b}")),
        ("+", Text(a), Int(b)) => joined(format!("{a}{b}")),
        ("+", Int(a), Text(b)) => joined(format!("{a}{b}")),
        _ => Unknown,
    }
}

fn integer(operator: &str, a: i64, b: i64) -> Option<i64> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "<<" if (0..32).contains(&b) => Some(a << b),
        ">>" if (0..32).contains(&b) => Some(a >> b),
        _ => None,
    }
}

pub(super) fn math_constant(name: &str) -> Option<Value> {
    Some(Value::Float(match name {
        "PI" => PI,
        "TWO_PI" => 2.0 * PI,
        "HALF_PI" => PI / 2.0,
        "QUARTER_PI" => PI / 4.0,
        "INV_PI" => 1.0 / PI,
        "DEG_TO_RAD" => PI / 180.0,
        "RAD_TO_DEG" => 180.0 / PI,
        "ONE_THIRD" => 1.0 / 3.0,
        _ => return None,
    }))
}

pub(super) fn math_function(name: &str, arguments: &[Value]) -> Option<Value> {
    let numbers: Vec<f64> = arguments.iter().map(Value::number).collect::<Option<_>>()?;
    let result = match (name, &numbers[..]) {
        ("sin", [x]) => x.sin(),
        ("cos", [x]) => x.cos(),
        ("tan", [x]) => x.tan(),
        ("asin", [x]) => x.asin(),
        ("acos", [x]) => x.acos(),
        ("atan", [x]) => x.atan(),
        ("atan2", [y, x]) => y.atan2(*x),
        ("sqrt", [x]) => x.sqrt(),
        ("sqr", [x]) => x * x,
        ("pow", [x, y]) => x.powf(*y),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("toRadians", [x]) => x.to_radians(),
        ("toDegrees", [x]) => x.to_degrees(),
        ("abs", [x]) => x.abs(),
        ("min", [x, y]) => x.min(*y),
        ("max", [x, y]) => x.max(*y),
        ("clamp", [x, low, high]) => x.max(*low).min(*high),
        ("round", [x]) => return Some(Value::int(Some((x + 0.5).floor() as i64))),
        _ => return None,
    };
    let keeps_integers =
        matches!(name, "abs" | "min" | "max") && arguments.iter().all(|a| matches!(a, Value::Int(_)));
    Some(if keeps_integers { Value::int(Some(result as i64)) } else { Value::float(result) })
}
