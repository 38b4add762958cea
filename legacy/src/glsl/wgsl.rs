//! From SPIR-V to WGSL, by naga, with the shadow lookup linked in.

use std::{collections::HashSet, error::Error};

use naga::{Expression, Literal, MathFunction, Module, Statement, TypeInner};

use super::{fault::Fault, types::SamplerType, uniforms::UniformBlock};
use crate::assets::TextureType;

/// The wrapper's placeholders, which the lookup replaces.
const LINKED_FUNCTIONS: [&str; 2] = ["inpass_darken", "inpass_light_visibility"];

/// The most bytes in one variable.
const MAX_VARIABLE_BYTES: u32 = 256 << 10;

/// The most expressions once every call is inlined, as drivers do.
const MAX_INLINED_EXPRESSIONS: usize = 2_000_000;

/// A sampler of the shader's. The texture is at `binding`, and its sampler at the binding after.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureSlot {
    /// Its name in GLSL, such as `m_DiffuseMap`.
    pub name: String,
    /// The texture's binding.
    pub binding: u32,
    /// The shape that it needs.
    pub texture_type: TextureType,
    /// Whether it needs a depth texture and a comparison sampler.
    pub compares_depth: bool,
    /// The stages that read it.
    pub visibility: wgpu::ShaderStages,
}

pub(super) fn read_spirv(spirv: &[u8]) -> Result<Module, Fault> {
    let options = naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let mut module = naga::front::spv::parse_u8_slice(spirv, &options).map_err(untranslatable)?;
    mark_depth_textures(&mut module);
    // naga starts each function with an expression for every global and constant, so this comes before any walk.
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    check_size(&module)?;
    make_literals_finite(&mut module);
    replace_scalar_normalize(&mut module);
    Ok(module)
}

/// Adds the textures that `module` reads to `slots`.
pub(super) fn reflect_textures(
    module: &Module,
    stage: wgpu::ShaderStages,
    block: &UniformBlock,
    slots: &mut Vec<TextureSlot>,
) {
    for (_, global) in module.global_variables.iter() {
        let (TypeInner::Image { dim, arrayed, class }, Some(binding)) =
            (&module.types[global.ty].inner, &global.binding)
        else {
            continue;
        };
        if let Some(slot) = slots.iter_mut().find(|slot| slot.binding == binding.binding) {
            slot.visibility |= stage;
            continue;
        }
        slots.push(TextureSlot {
            name: block.sampler_at(binding.binding).to_owned(),
            binding: binding.binding,
            texture_type: match dim {
                naga::ImageDimension::Cube => TextureType::CubeMap,
                naga::ImageDimension::D3 => TextureType::ThreeDimensional,
                _ if *arrayed => TextureType::TwoDimensionalArray,
                _ => TextureType::TwoDimensional,
            },
            compares_depth: class.is_depth(),
            visibility: stage,
        });
    }
}

pub(super) fn write_wgsl(mut module: Module, lookup: &str) -> Result<String, Fault> {
    let linked = naga::front::wgsl::parse_str(lookup)
        .map_err(|error| Fault::invalid(None, format!("the shadow lookup is not valid WGSL: {error}")))?;
    tidy_names(&mut module, &top_level_names(&linked));
    let flags = naga::back::wgsl::WriterFlags::empty();
    let mut text =
        naga::back::wgsl::write_string(&module, &validate(&module)?, flags).map_err(untranslatable)?;
    if !lookup.is_empty() {
        for name in LINKED_FUNCTIONS {
            // naga starts and ends each function in the first column.
            if let Some(start) = text.find(&format!("\nfn {name}("))
                && let Some(length) = text[start..].find("\n}\n")
            {
                text.replace_range(start..start + length + 3, "");
            }
        }
    }
    Ok([include_str!("../../shaders/glsl/directives.wgsl"), &text, lookup].join("\n"))
}

fn validate(module: &Module) -> Result<naga::valid::ModuleInfo, Fault> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(module)
        .map_err(|error| untranslatable(error.into_inner()))
}

fn untranslatable(error: impl Error + 'static) -> Fault {
    let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    let causes: Vec<_> = causes.map(ToString::to_string).collect();
    Fault::unsupported(None, format!("this shader has no WGSL form: {}", causes.join(": ")))
}

/// Refuses what would exhaust a driver's compiler.
fn check_size(module: &Module) -> Result<(), Fault> {
    if module
        .types
        .iter()
        .any(|(_, own)| own.inner.try_size(module.to_ctx()).is_none_or(|size| size > MAX_VARIABLE_BYTES))
    {
        return Err(Fault::unsupported(
            None,
            format!("a variable of more than {} KiB", MAX_VARIABLE_BYTES >> 10),
        ));
    }
    // A function comes after those that it calls.
    let mut sizes = Vec::new();
    for (_, function) in module.functions.iter() {
        sizes.push(inlined_calls(&function.body, &sizes) + function.expressions.len() + 1);
        if sizes.last() > Some(&MAX_INLINED_EXPRESSIONS) {
            return Err(Fault::unsupported(
                None,
                format!("more than {MAX_INLINED_EXPRESSIONS} operations once calls are inlined"),
            ));
        }
    }
    Ok(())
}

fn inlined_calls(block: &naga::Block, sizes: &[usize]) -> usize {
    let within = |block| inlined_calls(block, sizes);
    let size = |statement| match statement {
        &Statement::Call { function, .. } => sizes.get(function.index()).copied().unwrap_or(0),
        Statement::Block(block) => within(block),
        Statement::If { accept: first, reject: second, .. }
        | Statement::Loop { body: first, continuing: second, .. } => within(first) + within(second),
        Statement::Switch { cases, .. } => cases.iter().map(|case| within(&case.body)).sum(),
        _ => 0,
    };
    block.iter().map(size).sum()
}

/// WGSL can't write what `1.0 / 0.0` folds to. Shaders use it as "farther than anything".
fn make_literals_finite(module: &mut Module) {
    let functions = module.functions.iter_mut().map(|(_, function)| &mut function.expressions);
    for (_, expression) in
        functions.chain([&mut module.global_expressions]).flat_map(|arena| arena.iter_mut())
    {
        if let Expression::Literal(Literal::F32(value)) = expression {
            *value = if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) };
        }
    }
}

/// WGSL normalises only vectors. For a scalar that is its sign.
fn replace_scalar_normalize(module: &mut Module) {
    let mut found = Vec::new();
    for (function_handle, function) in module.functions.iter() {
        let context =
            naga::proc::ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        let mut types: Vec<naga::proc::TypeResolution> = Vec::new();
        for (handle, expression) in function.expressions.iter() {
            let resolved = match *expression {
                Expression::Math { fun: MathFunction::Normalize, arg, .. }
                    if matches!(types[arg.index()].inner_with(&module.types), TypeInner::Scalar(_)) =>
                {
                    found.push((function_handle, handle));
                    Ok(types[arg.index()].clone())
                }
                _ => context.resolve(expression, |operand| Ok(&types[operand.index()])),
            };
            // Validation reports whatever else is wrong.
            let Ok(resolved) = resolved else { break };
            types.push(resolved);
        }
    }
    for (function, expression) in found {
        if let Expression::Math { fun, .. } = &mut module.functions[function].expressions[expression] {
            *fun = MathFunction::Sign;
        }
    }
}

/// naga tells a depth texture by its use, and loses track of one that is passed from function to function.
fn mark_depth_textures(module: &mut Module) {
    let Module { types, functions, global_variables, .. } = module;
    let mut mark = |scope: Vec<(&Option<String>, &mut naga::Handle<naga::Type>)>| {
        let names = scope.iter().filter_map(|(name, _)| name.as_deref());
        let compared: HashSet<_> =
            names.filter_map(|name| name.strip_suffix(SamplerType::COMPARISON_SUFFIX)).collect();
        for (name, handle) in scope {
            let name = name.as_deref().unwrap_or("");
            let inner = match types[*handle].inner {
                TypeInner::Sampler { .. } if name.ends_with(SamplerType::COMPARISON_SUFFIX) => {
                    TypeInner::Sampler { comparison: true }
                }
                TypeInner::Image { dim, arrayed, .. } if compared.contains(name) => {
                    TypeInner::Image { dim, arrayed, class: naga::ImageClass::Depth { multi: false } }
                }
                _ => continue,
            };
            *handle = types.insert(naga::Type { name: None, inner }, naga::Span::UNDEFINED);
        }
    };
    mark(global_variables.iter_mut().map(|(_, own)| (&own.name, &mut own.ty)).collect());
    for (_, function) in functions.iter_mut() {
        mark(function.arguments.iter_mut().map(|own| (&own.name, &mut own.ty)).collect());
    }
}

fn top_level_names(module: &Module) -> HashSet<&str> {
    let names = (module.functions.iter().map(|(_, own)| &own.name))
        .chain(module.global_variables.iter().map(|(_, own)| &own.name))
        .chain(module.constants.iter().map(|(_, own)| &own.name))
        .chain(module.overrides.iter().map(|(_, own)| &own.name))
        .chain(module.types.iter().map(|(_, own)| &own.name));
    names.filter_map(Option::as_deref).filter(|name| !LINKED_FUNCTIONS.contains(name)).collect()
}

/// Takes glslang's parameter lists off the names of functions, and moves names out of the lookup's way.
fn tidy_names(module: &mut Module, taken: &HashSet<&str>) {
    let tidy = |name: &mut Option<String>| {
        if let Some(name) = name {
            name.truncate(name.find('(').unwrap_or(name.len()));
            if taken.contains(name.as_str()) {
                name.push_str("_of_material");
            }
        }
    };
    module.functions.iter_mut().for_each(|(_, own)| tidy(&mut own.name));
    module.global_variables.iter_mut().for_each(|(_, own)| tidy(&mut own.name));
    let clashing =
        module.types.iter().filter(|(_, own)| own.name.as_deref().is_some_and(|name| taken.contains(name)));
    for (handle, mut own) in clashing.map(|(handle, own)| (handle, own.clone())).collect::<Vec<_>>() {
        tidy(&mut own.name);
        module.types.replace(handle, own);
    }
}
