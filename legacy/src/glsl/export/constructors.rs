//! Constructors. GLSL's take any mix of numbers and drop what is left over; WGSL's must add up exactly.

use super::typed::{Ty, Typed, vector};
use crate::glsl::{Numeric, Scalar};

pub(super) fn construct(ty: Ty, arguments: Vec<Typed>) -> Typed {
    let (ty, parts) = match ty {
        Ty::Numeric(numeric) if numeric.columns > 1 => (ty, matrix_parts(numeric, arguments)),
        Ty::Numeric(numeric) => {
            let mut parts = leading(numeric.rows, numeric.scalar, arguments);
            if let [only] = &parts[..]
                && only.ty == ty
            {
                return parts.remove(0);
            }
            (ty, parts)
        }
        Ty::Array(element, _) => {
            let parts: Vec<_> = arguments.into_iter().map(|argument| argument.converted(&element)).collect();
            (Ty::Array(element, parts.len()), parts)
        }
        Ty::Struct(ref definition) => {
            let parts = arguments
                .into_iter()
                .zip(&definition.fields)
                .map(|(argument, (_, ty))| argument.converted(ty))
                .collect();
            (ty, parts)
        }
        Ty::Void | Ty::Texture(_) => (ty, arguments),
    };
    Typed::construct(ty, &parts)
}

/// Scalars and vectors that hold the arguments' first `count` components.
fn leading(mut count: usize, scalar: Scalar, arguments: Vec<Typed>) -> Vec<Typed> {
    let columns = |argument: Typed| match argument.shape().columns {
        1 => vec![argument],
        columns => (0..columns).map(|column| argument.indexed(column)).collect(),
    };
    let take = |part: Typed| {
        let taken = part.shape().rows.min(count);
        count -= taken;
        (taken > 0).then(|| part.components(0..taken).with_scalar(scalar))
    };
    arguments.into_iter().flat_map(columns).map_while(take).collect()
}

fn matrix_parts(matrix: Numeric, arguments: Vec<Typed>) -> Vec<Typed> {
    let Numeric { rows, columns, .. } = matrix;
    // A column that starts with `given`, and goes on as the matrix with `diagonal` would.
    let column = |index: usize, given: Option<Typed>, diagonal: &Typed| {
        let filled = given.as_ref().map_or(0, |given| given.shape().rows);
        let rest = (filled..rows).map(|row| if row == index { diagonal.clone() } else { Typed::float(0.0) });
        construct(vector(Scalar::Float, rows), given.into_iter().chain(rest).collect())
    };
    match &arguments[..] {
        [scalar] if scalar.shape().rows == 1 => {
            (0..columns).map(|index| column(index, None, scalar)).collect()
        }
        [other] if other.shape().columns > 1 => {
            let given = |index| (index < other.shape().columns).then(|| other.indexed(index));
            (0..columns).map(|index| column(index, given(index), &Typed::float(1.0))).collect()
        }
        _ => {
            let parts = leading(rows * columns, Scalar::Float, arguments);
            if parts.iter().all(|part| part.shape().rows == rows) {
                return parts;
            }
            parts
                .iter()
                .flat_map(|part| (0..part.shape().rows).map(|row| part.components(row..row + 1)))
                .collect()
        }
    }
}
