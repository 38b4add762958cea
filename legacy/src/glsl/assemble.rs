//! Writes one stage as Vulkan's GLSL 4.50.
//!
//! Every input and output of the author's becomes a private variable of the same name, so their code needs no
//! change. A new `main` fills those variables, calls the wrapper's entry point, and copies the results out.

use std::collections::HashSet;

use glsl_lang::{
    ast::SmolStr,
    transpiler::glsl::{
        show_function_prototype, show_initializer, show_struct_non_declaration, show_type_specifier,
    },
};

use super::{
    Stage, TranslationOptions,
    fault::Fault,
    globals::{Global, Globals, Storage, Variable},
    print::{Listing, Printer},
    rewrite::{Meaning, Rewriter},
    syntax::{mentioned_names, text_of},
    types::{Numeric, SamplerType, Scalar},
    uniforms::UniformBlock,
    varyings::{self, Leaf},
    words::MATERIAL_MAIN,
};

/// The attribute that jME3's instancing library reads, and the uniform that stands in for it.
pub(super) const INSTANCE_DATA: [&str; 2] = ["inInstanceData", "inpass_instance_data"];

/// The sections of a stage, in the order in which they are written.
#[derive(Default)]
pub(super) struct Parts {
    pub interface: Listing,
    declarations: Listing,
    pub on_entry: Listing,
    initializers: Listing,
    pub on_exit: Listing,
}

impl Parts {
    /// `calls` is the statements that run the wrapper.
    pub fn finish(self, uniform_block: &str, calls: &str) -> Listing {
        let mut whole = Listing::default();
        whole.push(None, "#version 450");
        whole.push(None, uniform_block);
        whole.append(self.interface);
        whole.append(self.declarations);
        whole.push(None, "void main() {");
        whole.append(self.on_entry);
        whole.append(self.initializers);
        whole.push(None, calls);
        whole.append(self.on_exit);
        whole.push(None, "}");
        whole
    }
}

pub(super) struct Assembler<'a> {
    globals: &'a Globals,
    options: &'a TranslationOptions,
    block: &'a mut UniformBlock,
    /// The uniform that the wrapper changes, and that so needs a private copy.
    changed_uniform: Option<&'a str>,
    rewriter: Rewriter,
    constants: HashSet<SmolStr>,
    assembled: Assembled,
}

#[derive(Default)]
pub(super) struct Assembled {
    pub parts: Parts,
    pub varyings: Vec<Leaf>,
    /// The mesh's attributes that the stage reads, by location.
    pub attributes: Vec<&'static str>,
}

impl<'a> Assembler<'a> {
    pub fn assemble(
        globals: &'a Globals,
        reachable: &[&Global],
        options: &'a TranslationOptions,
        block: &'a mut UniformBlock,
        changed_uniform: Option<&'a str>,
    ) -> Result<Assembled, Fault> {
        let rewriter = Rewriter::new(reachable);
        let mut this = Self {
            globals,
            options,
            block,
            changed_uniform,
            rewriter,
            constants: HashSet::new(),
            assembled: Assembled::default(),
        };
        for global in reachable {
            let listing = &mut this.assembled.parts.declarations;
            match global {
                Global::Struct(definition) => listing.push(
                    globals.lines.of(definition),
                    text_of(definition, show_struct_non_declaration) + ";",
                ),
                Global::Prototype(prototype) => {
                    listing.push(
                        globals.lines.of(prototype),
                        text_of(&this.rewriter.rewritten(prototype), show_function_prototype) + ";",
                    );
                }
                Global::Function(function) => {
                    Printer { listing, lines: &globals.lines }.function(&this.rewriter.rewritten(function))
                }
                Global::Variable(variable) => this.add_variable(variable)?,
            }
        }
        match globals.stage {
            // Further passes must land on exactly the depths of the first.
            Stage::Vertex => this.assembled.parts.interface.push(None, "invariant gl_Position;"),
            Stage::Fragment => this.add_color_output(reachable)?,
        }
        Ok(this.assembled)
    }

    fn add_variable(&mut self, variable: &Variable) -> Result<(), Fault> {
        let Self { globals, options, block, rewriter, assembled, .. } = self;
        match variable.storage {
            Storage::Uniform => {
                if let Some(sampler) = SamplerType::of(&variable.specifier) {
                    block.add_sampler(variable, &sampler, options.texture_group, &mut assembled.parts)?;
                    rewriter.set_meaning(variable.name.clone(), Some(Meaning::Sampler(sampler)));
                    return Ok(());
                }
                if block.add(
                    variable,
                    &globals.types,
                    self.changed_uniform == Some(&variable.name),
                    &mut assembled.parts,
                )? {
                    rewriter.set_meaning(variable.name.clone(), Some(Meaning::FieldOfUniformBlock));
                    return Ok(());
                }
            }
            Storage::Attribute => self.add_attribute(variable)?,
            Storage::Varying => assembled.varyings.extend(varyings::leaves(variable, &globals.types)?),
            Storage::Constant | Storage::Private | Storage::Output(_) => {}
        }
        self.declare_private(variable);
        Ok(())
    }

    /// An initialiser that reads an input has to wait until `main` has copied the inputs.
    fn declare_private(&mut self, variable: &Variable) {
        let Variable { name, line, .. } = variable;
        let globals = self.globals;
        let is_variable = |name: &SmolStr| globals.declares_variable(name) && !self.constants.contains(name);
        let is_known = !mentioned_names(&variable.initializer)
            .iter()
            .any(|name| is_variable(name) || self.rewriter.is_own_function(name));
        let type_name = text_of(&variable.specifier, show_type_specifier);
        let value = variable
            .initializer
            .as_ref()
            .map(|value| text_of(&self.rewriter.rewritten(value), show_initializer));
        let Parts { declarations, initializers, .. } = &mut self.assembled.parts;
        match value {
            Some(value) if is_known && variable.storage == Storage::Constant => {
                declarations.push(*line, format!("const {type_name} {name} = {value};"));
                self.constants.insert(name.clone());
            }
            Some(value) if is_known => declarations.push(*line, format!("{type_name} {name} = {value};")),
            _ => {
                declarations.push(*line, format!("{type_name} {name};"));
                initializers.push(*line, value.map(|value| format!("{name} = {value};")).unwrap_or_default());
            }
        }
    }

    fn add_attribute(&mut self, variable: &Variable) -> Result<(), Fault> {
        let Variable { name, line, .. } = variable;
        let Assembled { parts, attributes, .. } = &mut self.assembled;
        let members = self.globals.types.resolve(&variable.specifier, *line)?.members();
        let in_mesh = self.options.attributes.get(name.as_str());
        let columns =
            members.iter().flat_map(|member| member.columns().into_iter().map(|path| (path, member.numeric)));
        for (index, (path, numeric)) in columns.enumerate() {
            let value = match in_mesh.filter(|_| index == 0) {
                Some(name) => {
                    parts.interface.push(
                        *line,
                        format!("layout(location = {}) in vec4 attribute_{name};", attributes.len()),
                    );
                    attributes.push(name);
                    format!("attribute_{name}")
                }
                None if name == INSTANCE_DATA[0] => {
                    format!("{}[{index}]", UniformBlock::access(INSTANCE_DATA[1]))
                }
                None => "vec4(0, 0, 0, 1)".to_owned(),
            };
            parts
                .on_entry
                .push(*line, format!("{name}{path} = {}({value});", Numeric { columns: 1, ..numeric }));
        }
        Ok(())
    }

    /// Only the first colour output has a target. The wrapper gets it from the function written here.
    fn add_color_output(&mut self, reachable: &[&Global]) -> Result<(), Fault> {
        let outputs = reachable.iter().filter_map(|global| match global {
            Global::Variable(own @ Variable { storage: Storage::Output(location), .. }) => {
                Some((location, own))
            }
            _ => None,
        });
        let mut color = "vec4(0)".to_owned();
        if let Some((_, output)) = outputs.min_by_key(|(location, _)| *location) {
            let members = self.globals.types.resolve(&output.specifier, output.line)?.members();
            let Some(first) = members.first().filter(|first| first.numeric.scalar == Scalar::Float) else {
                return Err(Fault::unsupported(output.line, "a colour output that is not of floats"));
            };
            let padding = [", 0, 0, 1", ", 0, 1", ", 1", ""][first.numeric.rows - 1];
            color = format!("vec4({}{}{padding})", output.name, first.columns()[0]);
        }
        let parts = &mut self.assembled.parts;
        parts.interface.push(None, "layout(location = 0) out vec4 inpass_output;");
        parts
            .declarations
            .push(None, format!("vec4 inpass_material_color() {{ {MATERIAL_MAIN}(); return {color}; }}"));
        Ok(())
    }
}
