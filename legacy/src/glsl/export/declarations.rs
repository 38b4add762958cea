//! The module's globals, each printed when a stage first uses it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glsl_lang::ast::{self, ArraySpecifierDimensionData, SmolStr, TypeSpecifierNonArrayData};

use super::typed::{Binding, Struct, Ty, Typed, vector};
use super::{ExportInput, InputRole, WgslExport};
use crate::TextureType;
use crate::glsl::draw::attribute_named;
use crate::glsl::fault::{Fault, Line};
use crate::glsl::globals::{Global, Globals, Storage, Variable};
use crate::glsl::types::{type_name, with_array};
use crate::glsl::words::MATERIAL_MAIN;
use crate::glsl::{Numeric, Scalar, Stage, parse::parse, preprocess::preprocess};

const LIBRARY: &str = include_str!("../../../shaders/glsl/export.glsl");

/// Expressions can be repeated, as when a matrix is taken apart, so text can outgrow its source.
pub(super) const MAX_EXPRESSION_BYTES: usize = 1 << 20;

/// What both stages add to.
pub(super) struct Module<'a> {
    taken: &'a [&'a str],
    /// Each global's name, and its text before and after that.
    items: Vec<(String, String, String)>,
    pub export: WgslExport,
}

/// What a name in a function stands for.
#[derive(Clone)]
pub(super) struct Local {
    pub value: Typed,
    /// For an output, the pointer that `value` goes through.
    pub pointer: Option<String>,
    pub constant: Option<i64>,
}

/// The function that is being printed.
#[derive(Default)]
pub(super) struct Body {
    pub lines: Vec<String>,
    pub locals: Vec<(SmolStr, Local)>,
    /// The names that it assigns to. They are known after it has been printed once.
    pub changed: HashSet<SmolStr>,
    pub result: Option<Ty>,
    pub temporaries: usize,
    /// Calls of the author's functions so far, any of which may have an effect.
    pub calls: usize,
    pub needs_derivatives: bool,
}

/// Prints one stage.
pub(super) struct Printer<'a, 'm> {
    pub module: &'a mut Module<'m>,
    pub globals: &'a Globals,
    /// The author's functions, and then the library's.
    pub functions: HashMap<&'a str, Vec<&'a ast::FunctionDefinition>>,
    /// The WGSL name of each function that has been printed, by its address. `None` while it is.
    pub printed: HashMap<*const ast::FunctionDefinition, Option<String>>,
    variables: HashMap<SmolStr, Typed>,
    structs: HashMap<SmolStr, Ty>,
    /// Statements that give the private variables their first values.
    pub prologue: Vec<String>,
    pub body: Body,
    pub line: Line,
}

impl<'m> Module<'m> {
    pub fn new(taken: &'m [&'m str]) -> Self {
        let export = WgslExport { code: String::new(), inputs: Vec::new(), color: None, discards: false };
        Self { taken, items: Vec::new(), export }
    }

    pub fn add_stage(&mut self, globals: &Globals) -> Result<(), Fault> {
        let (unit, lines) =
            parse(&preprocess(&mut Default::default(), &[], LIBRARY.lines().map(|line| (None, line)))?)?;
        let library = Globals::new(globals.stage, unit, lines)?;
        let mut functions = HashMap::<_, Vec<_>>::new();
        for global in globals.list.iter().chain(&library.list) {
            if let Global::Function(function) = global {
                functions.entry(function.prototype.name.as_str()).or_default().push(function);
            }
        }
        let main = functions.get(MATERIAL_MAIN).map(|all| all[0]);
        let mut printer = Printer {
            module: self,
            globals,
            functions,
            printed: HashMap::new(),
            variables: HashMap::new(),
            structs: HashMap::new(),
            prologue: Vec::new(),
            body: Body::default(),
            line: None,
        };
        main.map_or(Ok(()), |main| printer.function_name(main).map(drop))
    }

    /// An author's name that is safe inside a function or a struct.
    pub fn local_name(&self, name: &str) -> String {
        let name = name.strip_prefix("inpass_").map_or(name.into(), |built_in| format!("gl_{built_in}"));
        let name = if name.starts_with("__") || name == "_" { format!("x{name}") } else { name };
        let is_type = ["vec", "mat"]
            .iter()
            .any(|start| name.strip_prefix(start).is_some_and(|rest| rest.starts_with(['2', '3', '4'])));
        let is_written = matches!(
            &*name,
            "select" | "all" | "any" | "array" | "f32" | "i32" | "u32" | "ptr" | "function" | "atan2"
        );
        let is_reserved = naga::keywords::wgsl::RESERVED.contains(&&*name);
        if is_type || is_written || is_reserved || self.taken.contains(&&*name) { name + "_" } else { name }
    }

    /// Adds a global, unless the other stage has added the same. If its name has gone to another, it gets `suffix`.
    pub fn add(&mut self, name: &str, suffix: &str, before: String, after: String) -> String {
        // At this level a name would hide a built-in from the shadow lookup too.
        let name = self.local_name(name) + if is_built_in(name) { "_" } else { "" };
        let mut candidates = [name.clone(), format!("{name}_{suffix}")]
            .into_iter()
            .chain((2..).map(|n| format!("{name}_{n}")));
        loop {
            let name = candidates.next().unwrap_or_default();
            match self.items.iter().find(|(own, ..)| *own == name) {
                Some((_, own_before, own_after)) if (own_before, own_after) != (&before, &after) => continue,
                Some(_) => {}
                None => self.items.push((name.clone(), before, after)),
            }
            return name;
        }
    }

    pub fn finish(mut self) -> WgslExport {
        let rank = |before: &str| {
            ["struct", "const", "var"].iter().position(|word| before.starts_with(word)).unwrap_or(3)
        };
        self.items.sort_by_key(|(_, before, _)| rank(before));
        let mut last_rank = None;
        for (name, before, after) in &self.items {
            if last_rank
                .replace(rank(before))
                .is_some_and(|last| last != rank(before) || after.contains('\n'))
            {
                self.export.code.push('\n');
            }
            self.export.code.extend([before, name, after, "\n"]);
        }
        self.export
    }
}

fn is_built_in(name: &str) -> bool {
    naga::keywords::wgsl::BUILTIN_IDENTIFIERS.contains(&name)
}

impl Printer<'_, '_> {
    pub fn unsupported(&self, what: impl std::fmt::Display) -> Fault {
        Fault::unsupported(self.line, format!("{what}, in a port to WGSL"))
    }

    pub fn is_vertex(&self) -> bool {
        self.globals.stage == Stage::Vertex
    }

    pub fn stage_name(&self) -> &'static str {
        if self.is_vertex() { "vertex" } else { "fragment" }
    }

    pub fn constant(&self, expression: &ast::Expr) -> Option<i64> {
        crate::glsl::constant::evaluate(expression, &|name| match self
            .body
            .locals
            .iter()
            .rev()
            .find(|(own, _)| own == name)
        {
            Some((_, local)) => local.constant,
            None => self.globals.types.evaluate(&crate::glsl::syntax::variable(name)),
        })
    }

    /// An array with no size has length 0, until its initialiser gives it one.
    pub fn resolve(&mut self, specifier: &ast::TypeSpecifier) -> Result<Ty, Fault> {
        let name = type_name(specifier);
        let mut ty = match (&specifier.ty.content, name.as_str()) {
            (TypeSpecifierNonArrayData::Struct(definition), _) => self.add_struct(definition)?,
            (TypeSpecifierNonArrayData::TypeName(_), _) => {
                self.struct_named(&name)?.ok_or_else(|| self.unsupported(&name))?
            }
            (_, "void") => Ty::Void,
            (_, "sampler2D") => Ty::Texture(TextureType::TwoDimensional),
            (_, "sampler2DArray") => Ty::Texture(TextureType::TwoDimensionalArray),
            (_, "sampler3D") => Ty::Texture(TextureType::ThreeDimensional),
            (_, "samplerCube") => Ty::Texture(TextureType::CubeMap),
            _ => Ty::Numeric(
                Numeric::parse(&name).ok_or_else(|| self.unsupported(format!("the type {name}")))?,
            ),
        };
        for dimension in specifier.array_specifier.iter().flat_map(|array| &array.dimensions).rev() {
            let length = match &dimension.content {
                ArraySpecifierDimensionData::Unsized => Some(0),
                ArraySpecifierDimensionData::ExplicitlySized(size) => {
                    self.constant(size).filter(|n| (1..=1 << 16).contains(n))
                }
            };
            ty = Ty::Array(ty.into(), length.ok_or_else(|| self.unsupported("this size of array"))? as usize);
        }
        Ok(ty)
    }

    pub fn struct_named(&mut self, name: &str) -> Result<Option<Ty>, Fault> {
        if let Some(known) = self.structs.get(name) {
            return Ok(Some(known.clone()));
        }
        let definition = self.globals.list.iter().find_map(|global| match global {
            Global::Struct(definition) if definition.name.as_ref().is_some_and(|own| own.0 == name) => {
                Some(definition)
            }
            _ => None,
        });
        definition.map(|definition| self.add_struct(definition)).transpose()
    }

    fn add_struct(&mut self, definition: &ast::StructSpecifier) -> Result<Ty, Fault> {
        let name = definition.name.as_ref().map_or("Unnamed".into(), |name| name.0.clone());
        // A struct that holds itself finds this, and fails validation.
        self.structs.insert(name.clone(), Ty::Void);
        let mut fields = Vec::new();
        for field in &definition.fields {
            for own in &field.identifiers {
                let ty = self.resolve(&with_array(&field.ty, own.array_spec.as_ref()))?;
                fields.push((self.module.local_name(&own.ident.0), ty));
            }
        }
        let text: String = fields.iter().map(|(name, ty)| format!("    {name}: {ty},\n")).collect();
        let own_name = self.module.add(&name, self.stage_name(), "struct ".into(), format!(" {{\n{text}}}"));
        let ty = Ty::Struct(Rc::new(Struct { name: own_name, fields }));
        self.structs.insert(name, ty.clone());
        Ok(ty)
    }

    pub fn global_variable(&mut self, name: &SmolStr) -> Result<Typed, Fault> {
        if let Some(known) = self.variables.get(name) {
            return Ok(known.clone());
        }
        let declared = self.globals.list.iter().find_map(|global| match global {
            Global::Variable(variable) if variable.name == *name => Some(variable),
            _ => None,
        });
        // One that is defined by itself finds this, and fails validation.
        self.variables.insert(name.clone(), Typed::atom(name.as_str(), Ty::Void));
        let outer = std::mem::take(&mut self.body);
        let value = match (name.as_str(), declared) {
            ("gl_Position" | "inpass_FragCoord", _) => {
                self.add_input(name, vector(Scalar::Float, 4), InputRole::Engine)
            }
            ("gl_FrontFacing", _) => self.add_input(name, vector(Scalar::Bool, 1), InputRole::Engine),
            ("inpass_FragDepth", _) => Err(self.unsupported("gl_FragDepth")),
            (_, Some(variable)) => self.add_variable(variable),
            (_, None) if name.starts_with("gl_") => Err(self.unsupported(name)),
            (_, None) => Err(Fault::invalid(self.line, format!("`{name}` is not declared"))),
        }?;
        self.body = outer;
        self.variables.insert(name.clone(), value.clone());
        Ok(value)
    }

    fn add_private(&mut self, name: &str, ty: Ty) -> Typed {
        Typed::atom(self.module.add(name, self.stage_name(), "var<private> ".into(), format!(": {ty};")), ty)
    }

    fn add_variable(&mut self, variable: &Variable) -> Result<Typed, Fault> {
        let (name, ty) = (variable.name.as_str(), self.resolve(&variable.specifier)?);
        let role = match (variable.storage, &ty) {
            (Storage::Uniform, Ty::Texture(kind)) => InputRole::Texture(*kind),
            (Storage::Uniform, _) if name.starts_with("m_") => InputRole::Parameter,
            // Nothing sets it, so it keeps its first value.
            (Storage::Uniform, _) if !name.starts_with("g_") => return self.add_value(variable, ty),
            (Storage::Uniform, _) => InputRole::Engine,
            (Storage::Attribute, _) => InputRole::Attribute,
            (Storage::Varying, _) => InputRole::Varying { is_flat: variable.interpolation.contains("flat") },
            (Storage::Constant | Storage::Private | Storage::Output(_), _) => {
                return self.add_value(variable, ty);
            }
        };
        self.add_input(name, ty, role)
    }

    fn add_value(&mut self, variable: &Variable, ty: Ty) -> Result<Typed, Fault> {
        let first = variable
            .initializer
            .as_ref()
            .map(|initializer| self.initial_value(initializer, &ty))
            .transpose()?;
        let is_plain = self.body.calls == 0 && self.body.lines.is_empty();
        let private = match first {
            Some(first)
                if variable.storage == Storage::Constant
                    && is_plain
                    && self.reads_only_constants(variable) =>
            {
                let after = format!(": {} = {};", first.ty, first.text);
                return Ok(Typed::atom(
                    self.module.add(&variable.name, self.stage_name(), "const ".into(), after),
                    first.ty,
                ));
            }
            _ => self.add_private(&variable.name, first.as_ref().map_or(ty, |first| first.ty.clone())),
        };
        if variable.storage == Storage::Output(0) {
            let color =
                if matches!(private.ty, Ty::Array(..)) { private.indexed(0) } else { private.clone() };
            let rest = vec![Typed::float(1.0); 4usize.saturating_sub(color.shape().rows)];
            let color = if rest.is_empty() {
                color
            } else {
                Typed::construct(vector(Scalar::Float, 4), &[vec![color], rest].concat())
            };
            self.module.export.color = Some(color.text);
        }
        let first = first.unwrap_or_else(|| Typed::construct(private.ty.clone(), &[]));
        self.prologue.append(&mut self.body.lines);
        self.prologue.push(format!("{} = {};", private.text, first.text));
        Ok(private)
    }

    fn reads_only_constants(&self, variable: &Variable) -> bool {
        let values = crate::glsl::syntax::mentioned_names(&variable.initializer)
            .into_iter()
            .filter_map(|name| self.variables.get(&name));
        values.into_iter().all(|value| {
            self.module.items.iter().any(|(name, before, _)| *name == value.text && before == "const ")
        })
    }

    fn add_input(&mut self, name: &str, ty: Ty, role: InputRole) -> Result<Typed, Fault> {
        let (numeric, array_length) = match &ty {
            Ty::Texture(_) => (Some(Numeric::vector(Scalar::Float, 4)), None),
            Ty::Array(element, length) => (element.numeric(), Some(*length)),
            other => (other.numeric(), None),
        };
        let numeric = numeric.ok_or_else(|| self.unsupported(format!("`{name}`, an input of type {ty}")))?;
        let value = match role {
            InputRole::Texture(_) => Typed::atom(self.module.local_name(name), ty),
            InputRole::Parameter
                if numeric.scalar == Scalar::Bool && ty != vector(Scalar::Bool, 1)
                    || numeric.columns > 1 && numeric.rows == 2 =>
            {
                return Err(self.unsupported(format!("`{name}`, a parameter of type {ty}")));
            }
            InputRole::Parameter if numeric.scalar == Scalar::Bool => {
                Typed { text: format!("material.{name} != 0u"), ty, binding: Binding::Comparison }
            }
            InputRole::Parameter => Typed::atom(format!("material.{name}"), ty),
            _ => self.add_private(name, ty),
        };
        let name = if role == InputRole::Parameter { name.into() } else { value.text.clone() };
        let (in_vertex, inputs) = (self.is_vertex(), &mut self.module.export.inputs);
        match inputs.iter_mut().find(|input| input.name == name) {
            Some(input) => input.in_fragment = !in_vertex,
            None => inputs.push(ExportInput {
                attribute: attribute_named(&name).filter(|_| role == InputRole::Attribute),
                name,
                role,
                numeric,
                array_length,
                in_vertex,
                in_fragment: !in_vertex,
            }),
        }
        Ok(value)
    }
}
