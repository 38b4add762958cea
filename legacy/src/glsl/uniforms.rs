//! Gathers both stages' loose uniforms into one block, and gives each sampler its bindings.

use std::collections::HashMap;

use glsl_lang::ast::SmolStr;

use super::{
    TranslationOptions,
    assemble::Parts,
    fault::Fault,
    globals::Variable,
    types::{MAX_INPUT_BYTES, Member, Numeric, SamplerType, Scalar, Type, TypeScope},
};

/// The block's instance name.
const BLOCK: &str = "uniforms";

/// Where one uniform lies in the block. Each element and matrix column starts 16 bytes after the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    /// Its name in GLSL, such as `m_Tint`, `g_WorldMatrix` or `m_Fog.color`.
    pub name: String,
    /// In bytes from the start of the block.
    pub offset: usize,
    /// The type of the uniform, or of its elements. A `bool` is stored as an integer.
    pub numeric: Numeric,
    /// The number of elements, if it is an array.
    pub array_length: Option<usize>,
    /// If the shader gives it an initial value: the offset of an integer to make 1 when it is set.
    pub is_set_offset: Option<usize>,
    /// If it is a field of one of the shader's own blocks: that block's name, and its std140 offset there.
    pub source_block: Option<(String, usize)>,
}

#[derive(Default)]
pub(super) struct UniformBlock {
    pub uniforms: Vec<Uniform>,
    pub size: usize,
    /// The names of the samplers, in the order of their bindings.
    samplers: Vec<SmolStr>,
    /// Each field's type and name.
    fields: Vec<(String, String)>,
    /// For a uniform's name, its index and its field's name.
    placed: HashMap<String, (usize, String)>,
}

impl UniformBlock {
    pub fn sampler_at(&self, texture_binding: u32) -> &str {
        &self.samplers[texture_binding as usize / 2]
    }

    pub fn add_sampler(
        &mut self,
        variable: &Variable,
        sampler: &SamplerType,
        group: u32,
        parts: &mut Parts,
    ) -> Result<(), Fault> {
        let Variable { name, line, .. } = variable;
        let shape = sampler.texture();
        if variable.specifier.array_specifier.is_some() {
            return Err(Fault::unsupported(*line, "an array of samplers; use a TextureArray"));
        }
        if !["texture2D", "texture2DArray", "texture3D", "textureCube"].contains(&shape.as_str()) {
            return Err(Fault::unsupported(
                *line,
                format!("{}; samplers may be 2D, 2DArray, 3D or Cube", sampler.0),
            ));
        }
        let index = self.samplers.iter().position(|own| own == name).unwrap_or_else(|| {
            self.samplers.push(name.clone());
            self.samplers.len() - 1
        });
        let halves = [(shape.as_str(), name.to_string()), (sampler.sampler(), sampler.sampler_name(name))];
        for (binding, (type_name, name)) in (1 + 2 * index..).zip(halves) {
            parts.interface.push(
                *line,
                format!("layout(set = {group}, binding = {binding}) uniform {type_name} {name};"),
            );
        }
        Ok(())
    }

    /// Returns whether the stage can read the block's field in place. Otherwise it gets a private copy.
    pub fn add(
        &mut self,
        variable: &Variable,
        types: &TypeScope,
        needs_copy: bool,
        parts: &mut Parts,
    ) -> Result<bool, Fault> {
        let members = types.resolve(&variable.specifier, variable.line)?.members();
        let is_in_place = !needs_copy
            && variable.initializer.is_none()
            && matches!(&members[..], [only] if only.path.is_empty() && is_storable(only));
        for member in &members {
            let (index, field) = self.place(variable, member)?;
            if is_in_place {
                continue;
            }
            let guard = match (&variable.initializer, self.uniforms[index].is_set_offset) {
                (Some(_), Some(_)) => format!("if ({BLOCK}.{field}_is_set != 0) "),
                _ => String::new(),
            };
            let name = &variable.name;
            if is_storable(member) {
                parts
                    .on_entry
                    .push(variable.line, format!("{guard}{name}{} = {BLOCK}.{field};", member.path));
                continue;
            }
            let Member { numeric, .. } = member;
            for (element, path) in member.elements().iter().enumerate() {
                let column = |index| {
                    format!("{BLOCK}.{field}[{}].{}", element * numeric.columns + index, numeric.swizzle(0))
                };
                let columns = (0..numeric.columns).map(column).collect::<Vec<_>>().join(", ");
                parts.on_entry.push(variable.line, format!("{guard}{name}{path} = {numeric}({columns});"));
            }
        }
        Ok(is_in_place)
    }

    fn place(&mut self, variable: &Variable, member: &Member) -> Result<(usize, String), Fault> {
        let &Member { numeric, array_length, .. } = member;
        let name = format!("{}{}", variable.block.as_ref().unwrap_or(&variable.name), member.path);
        if let Some((index, field)) = self.placed.get(&name) {
            let earlier = &self.uniforms[*index];
            if (earlier.numeric, earlier.array_length) != (numeric, array_length) {
                return Err(Fault::invalid(
                    variable.line,
                    format!("{name} has another type or size in the vertex shader"),
                ));
            }
            return Ok((*index, field.clone()));
        }

        let index = self.uniforms.len();
        let field = if member.path.is_empty() {
            variable.name.to_string()
        } else {
            format!("{}_part{index}", variable.name)
        };
        let offset = if is_storable(member) {
            self.add_field(&field, numeric, array_length)
        } else {
            let scalar = if numeric.scalar == Scalar::Bool { Scalar::Int } else { numeric.scalar };
            self.add_field(
                &field,
                Numeric::vector(scalar, 4),
                Some(array_length.unwrap_or(1) * numeric.columns),
            )
        };
        let is_set_offset = variable
            .initializer
            .is_some()
            .then(|| self.add_field(&format!("{field}_is_set"), Numeric::vector(Scalar::Int, 1), None));
        if self.size > MAX_INPUT_BYTES {
            return Err(Fault::unsupported(
                variable.line,
                format!("more than {} KiB of uniforms", MAX_INPUT_BYTES >> 10),
            ));
        }
        let source_block = variable.block.as_ref().map(|block| (block.to_string(), member.offset));
        self.uniforms.push(Uniform {
            name: name.clone(),
            offset,
            numeric,
            array_length,
            is_set_offset,
            source_block,
        });
        self.placed.insert(name, (index, field.clone()));
        Ok((index, field))
    }

    fn add_field(&mut self, name: &str, numeric: Numeric, array_length: Option<usize>) -> usize {
        let element = Type::Numeric(numeric);
        let (layout, type_name) = match array_length {
            Some(length) => (Type::Array(element.into(), length), format!("{numeric}[{length}]")),
            None => (element, numeric.to_string()),
        };
        let offset = self.size.next_multiple_of(layout.alignment());
        self.size = offset + layout.size();
        self.fields.push((type_name, name.to_owned()));
        offset
    }

    /// Ends the block, and returns its declaration for both stages.
    pub fn finish(&mut self, options: &TranslationOptions) -> String {
        // Every device binds 16 KiB, and a hidden block takes twice its size.
        let is_hidden = options.hides_uniforms && self.size < 8 << 10;
        if is_hidden {
            // A four-vector gives the struct the alignment that WGSL wants of an array's elements.
            self.add_field("inpass_zero", Numeric::vector(Scalar::Uint, 4), None);
        }
        self.size = self.size.next_multiple_of(16) << usize::from(is_hidden);
        let fields: String =
            self.fields.iter().map(|(type_name, name)| format!("{type_name} {name};\n")).collect();
        let (group, binding) = options.uniform_binding;
        let head = format!("layout(std140, set = {group}, binding = {binding}) uniform");
        match is_hidden {
            false => format!("{head} Uniforms {{\n{fields}}} {BLOCK};"),
            // The index is always 0, but only at run time.
            true => format!(
                "struct Uniforms {{\n{fields}}};\n{head} inpass_Blocks {{ Uniforms both[2]; }} inpass_blocks;\n\
                 #define {BLOCK} inpass_blocks.both[inpass_blocks.both[0].inpass_zero.x]"
            ),
        }
    }

    /// How code reads a uniform that is used in place.
    pub fn access(name: &str) -> String {
        format!("{BLOCK}.{name}")
    }
}

/// Whether WGSL lays the member out as std140 does. The rest is stored as four-vectors.
fn is_storable(member: &Member) -> bool {
    let Numeric { scalar, rows, columns } = member.numeric;
    scalar != Scalar::Bool && (rows > 2 || columns == 1 && member.array_length.is_none())
}
