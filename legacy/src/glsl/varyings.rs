//! Matches the stages' varyings by name, and gives them locations.

use std::collections::HashMap;

use super::{
    Stage,
    assemble::Parts,
    fault::{Fault, Line},
    globals::Variable,
    types::{Numeric, Scalar, TypeScope},
};

/// A scalar, vector or matrix column of a varying.
#[derive(Clone)]
pub(super) struct Leaf {
    /// What it is matched by.
    link: String,
    /// How its stage reaches it.
    access: String,
    numeric: Numeric,
    interpolation: String,
    line: Line,
}

/// The leaves that share a location, each as the vertex stage and the fragment stage see it.
struct Slot<'a> {
    leaves: Vec<[&'a Leaf; 2]>,
    numeric: Numeric,
    interpolation: &'a str,
}

pub(super) fn leaves(variable: &Variable, types: &TypeScope) -> Result<Vec<Leaf>, Fault> {
    let mut leaves = Vec::new();
    for member in types.resolve(&variable.specifier, variable.line)?.members() {
        let numeric = Numeric { columns: 1, ..member.numeric };
        if numeric.scalar == Scalar::Bool {
            return Err(Fault::invalid(variable.line, "a varying can't be a bool"));
        }
        let field = member.path.split(['.', '[']).nth(1).unwrap_or("");
        let interpolation = variable.field_interpolations.get(field).unwrap_or(&variable.interpolation);
        leaves.extend(member.columns().into_iter().map(|path| Leaf {
            link: format!("{}{path}", variable.block.as_ref().unwrap_or(&variable.name)),
            access: format!("{}{path}", variable.name),
            numeric,
            interpolation: if numeric.scalar == Scalar::Float {
                interpolation.clone()
            } else {
                "flat ".to_owned()
            },
            line: variable.line,
        }));
    }
    Ok(leaves)
}

/// Carries what the fragment stage reads. What the vertex stage never writes stays zero.
///
/// A fault's line is the fragment stage's.
pub(super) fn connect(
    [written, read]: &[Vec<Leaf>; 2],
    max_locations: usize,
    parts: &mut [Parts; 2],
) -> Result<(), Fault> {
    let written: HashMap<_, _> = written.iter().map(|leaf| (&leaf.link, leaf)).collect();
    let mut pairs: Vec<_> = read.iter().filter_map(|read| Some([*written.get(&read.link)?, read])).collect();
    if let Some([written, read]) = pairs.iter().find(|[written, read]| written.numeric != read.numeric) {
        let message = format!(
            "{} is a {} here, and a {} in the vertex shader",
            read.link, read.numeric, written.numeric
        );
        return Err(Fault::invalid(read.line, message));
    }

    // OpenGL drivers pack small varyings together. That costs their names, so it is done only at need.
    let is_crowded = pairs.len() > max_locations;
    pairs.sort_by_key(|[_, read]| std::cmp::Reverse(if is_crowded { read.numeric.rows } else { 0 }));
    let mut slots: Vec<Slot> = Vec::new();
    for pair @ [_, read] in pairs {
        let fits = |slot: &&mut Slot| {
            (slot.numeric.scalar, slot.interpolation) == (read.numeric.scalar, &read.interpolation)
                && slot.numeric.rows + read.numeric.rows <= 4
        };
        if let Some(slot) = slots.iter_mut().filter(|_| is_crowded).find(fits) {
            slot.leaves.push(pair);
            slot.numeric.rows += read.numeric.rows;
        } else if slots.len() < max_locations {
            slots.push(Slot {
                leaves: vec![pair],
                numeric: read.numeric,
                interpolation: &read.interpolation,
            });
        } else {
            let what = format!(
                "more varyings than fit this device's {max_locations} four-vectors, one of which shadows need"
            );
            return Err(Fault::unsupported(read.line, what));
        }
    }

    for (location, Slot { leaves, numeric, interpolation }) in slots.iter().enumerate() {
        let name = match &leaves[..] {
            [[_, only]] if !only.link.contains(['.', '[']) => format!("varying_{}", only.link),
            _ => format!("varying_{location}"),
        };
        for (stage, direction) in [(Stage::Vertex, "out"), (Stage::Fragment, "in")] {
            let declaration =
                format!("layout(location = {location}) {interpolation}{direction} {numeric} {name};");
            parts[stage as usize].interface.push(leaves[0][stage as usize].line, declaration);
        }
        let mut first = 0;
        for [written, read] in leaves {
            let carried = if leaves.len() == 1 {
                name.clone()
            } else {
                format!("{name}.{}", read.numeric.swizzle(first))
            };
            parts[Stage::Vertex as usize]
                .on_exit
                .push(written.line, format!("{carried} = {};", written.access));
            parts[Stage::Fragment as usize].on_entry.push(read.line, format!("{} = {carried};", read.access));
            first += read.numeric.rows;
        }
    }
    Ok(())
}
