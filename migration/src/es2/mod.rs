//! The shadow lookup as GLSL ES 1.00, for OpenGL ES 2.0 and WebGL 1, which wgpu does not reach.
//!
//! naga parses the core's own WGSL, and this module prints the result. naga's GLSL writer starts at ES 3.00, and
//! neither it nor SPIRV-Cross gives loops the fixed length that Appendix A of the ES 1.00 specification asks for.
//! The functions that touch a texture are taken from `shaders/es2/bindings.glsl` instead.

mod expression;
mod function;

use std::collections::BTreeSet;

use inpass::ShadowBindings;
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{self, Expression, Function, Handle, Module, Statement, TypeInner};

use self::expression::Scope;

const PRELUDE: &str = include_str!("../../shaders/es2/prelude.glsl");
const BINDINGS: &str = include_str!("../../shaders/es2/bindings.glsl");
const ROUNDS: &str = include_str!("../../shaders/es2/rounds.wgsl");
const EXPORTED: [&str; 2] = ["inpass_visibility", "inpass_cascade_tint"];

/// The core's WGSL uses something that ES 1.00 lacks.
#[derive(Debug, thiserror::Error)]
#[error(
    "the lookup can't be written as GLSL ES 1.00 because of {0}; use the same version of inpass and its command"
)]
pub struct Untranslatable(String);

type Text = Result<String, Untranslatable>;

fn untranslatable(what: impl std::fmt::Debug) -> Untranslatable {
    Untranslatable(format!("{what:?}"))
}

/// GLSL to put before a fragment shader. Its first lines say what to bind and what to call.
pub fn lookup() -> Result<String, Untranslatable> {
    let module =
        naga::front::wgsl::parse_str(&(ShadowBindings::group(0).wgsl() + ROUNDS)).map_err(untranslatable)?;
    let mut validator = Validator::new(ValidationFlags::empty(), Capabilities::all());
    let info = validator.validate(&module).map_err(untranslatable)?;

    let mut needed = BTreeSet::new();
    for (handle, _) in
        module.functions.iter().filter(|(_, function)| EXPORTED.contains(&name(&function.name)))
    {
        add_with_callees(&module, handle, &mut needed);
    }
    let mut parts = vec![PRELUDE.to_owned(), declarations(&module)?, BINDINGS.to_owned()];
    // naga keeps each function after those that it calls, as GLSL needs.
    for handle in needed {
        parts.push(function::write(&module, &module.functions[handle], &info[handle])?);
    }
    Ok(parts.join("\n"))
}

fn name(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or_default()
}

fn add_with_callees(module: &Module, handle: Handle<Function>, needed: &mut BTreeSet<Handle<Function>>) {
    let function = &module.functions[handle];
    if BINDINGS.contains(&format!(" {}(", name(&function.name))) || !needed.insert(handle) {
        return;
    }
    let mut statements: Vec<_> = function.body.iter().collect();
    while let Some(statement) = statements.pop() {
        match statement {
            Statement::Call { function, .. } => add_with_callees(module, *function, needed),
            Statement::Block(body) | Statement::Loop { body, .. } => statements.extend(body),
            Statement::If { accept, reject, .. } => statements.extend(accept.iter().chain(reject)),
            _ => {}
        }
    }
}

/// Overrides become macros, which the user can define first.
fn declarations(module: &Module) -> Text {
    let scope = Scope::global(module);
    let mut text = String::new();
    for (_, item) in module.overrides.iter() {
        let value = scope.expression(item.init.ok_or_else(|| untranslatable(item))?)?;
        text += &format!("#ifndef {0}\n#define {0} {value}\n#endif\n", name(&item.name));
    }
    for (_, item) in module.constants.iter() {
        if let Expression::Literal(_) = module.global_expressions[item.init] {
            let (ty, value) = (scope.type_name(item.ty)?, scope.expression(item.init)?);
            text += &format!("const {ty} {} = {value};\n", name(&item.name));
        }
    }
    for (_, ty) in module.types.iter() {
        if let TypeInner::Struct { members, .. } = &ty.inner {
            text += &format!("\nstruct {} {{\n", name(&ty.name));
            for member in members {
                text += &format!("    {} {};\n", scope.type_name(member.ty)?, name(&member.name));
            }
            text += "};\n";
        }
    }
    Ok(text)
}
