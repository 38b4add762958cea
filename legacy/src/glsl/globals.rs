//! A stage as a flat list of what it declares, one name at a time.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use glsl_lang::{
    ast::{
        self, DeclarationData, ExternalDeclarationData, InitializerData, InterpolationQualifierData, SmolStr,
        StorageQualifierData, TypeQualifierSpecData, TypeSpecifierNonArrayData,
    },
    visitor::{Host, Visit, Visitor},
};

use super::{
    Stage,
    fault::{Fault, Line},
    parse::Lines,
    syntax::{has_storage, mentioned_names, parameter_type, qualifiers, variable},
    types::{TypeScope, type_name, with_array},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Constant,
    Private,
    Uniform,
    Attribute,
    Varying,
    /// A fragment output, with its location.
    Output(i64),
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: SmolStr,
    /// The name of the interface block that it stands for.
    pub block: Option<SmolStr>,
    pub storage: Storage,
    /// The qualifiers of a varying, each with a space after it.
    pub interpolation: String,
    /// The same for each field of an interface block.
    pub field_interpolations: Rc<HashMap<SmolStr, String>>,
    pub specifier: ast::TypeSpecifier,
    pub initializer: Option<ast::Initializer>,
    pub line: Line,
}

#[derive(Clone, Debug)]
pub(super) enum Global {
    Struct(ast::StructSpecifier),
    Variable(Variable),
    Prototype(ast::FunctionPrototype),
    Function(ast::FunctionDefinition),
}

impl Global {
    /// The name by which code reaches it. Structs are always kept.
    fn name(&self) -> Option<&SmolStr> {
        match self {
            Self::Struct(_) => None,
            Self::Variable(variable) => Some(&variable.name),
            Self::Prototype(prototype) => Some(&prototype.name.0),
            Self::Function(function) => Some(&function.prototype.name.0),
        }
    }

    fn mentioned_names(&self) -> Vec<SmolStr> {
        match self {
            Self::Struct(definition) => mentioned_names(definition),
            Self::Variable(own) => {
                [mentioned_names(&own.specifier), mentioned_names(&own.initializer)].concat()
            }
            Self::Prototype(prototype) => mentioned_names(prototype),
            Self::Function(function) => mentioned_names(function),
        }
    }
}

pub(super) struct Globals {
    pub stage: Stage,
    pub list: Vec<Global>,
    pub types: TypeScope,
    pub lines: Lines,
    variable_names: HashSet<SmolStr>,
}

impl Globals {
    pub fn new(stage: Stage, unit: ast::TranslationUnit, lines: Lines) -> Result<Self, Fault> {
        let mut globals = Self {
            stage,
            list: Vec::new(),
            types: TypeScope::default(),
            lines,
            variable_names: HashSet::new(),
        };
        for external in unit.0 {
            let line = globals.lines.of(&external);
            match external.content {
                ExternalDeclarationData::FunctionDefinition(function) => {
                    globals.list.push(Global::Function(function))
                }
                ExternalDeclarationData::Declaration(declaration) => match declaration.content {
                    DeclarationData::FunctionPrototype(prototype) => {
                        globals.list.push(Global::Prototype(prototype))
                    }
                    DeclarationData::InitDeclaratorList(list) => globals.add_variables(list.content, line)?,
                    DeclarationData::Block(block) => globals.add_block(block.content, line)?,
                    DeclarationData::Precision(..)
                    | DeclarationData::Invariant(_)
                    | DeclarationData::TypeOnly(_) => {}
                },
                ExternalDeclarationData::Preprocessor(_) => {}
            }
        }
        globals.drop_overridden_prelude_functions();
        let variables = globals.list.iter().filter(|global| matches!(global, Global::Variable(_)));
        globals.variable_names = variables.filter_map(Global::name).cloned().collect();
        Ok(globals)
    }

    pub fn declares_variable(&self, name: &str) -> bool {
        self.variable_names.contains(name)
    }

    /// Older materials bring their own versions of functions that the prelude has.
    fn drop_overridden_prelude_functions(&mut self) {
        let signature = |function: &ast::FunctionDefinition| {
            let types =
                function.prototype.parameters.iter().map(|parameter| type_name(parameter_type(parameter)));
            (function.prototype.name.0.clone(), types.collect::<Vec<_>>())
        };
        let everything: Vec<_> = self.list.iter().collect();
        let is_authors = |function: &ast::FunctionDefinition| self.lines.of(function).is_some();
        let authors: HashSet<_> =
            functions(&everything).filter(|own| is_authors(own)).map(signature).collect();
        self.list.retain(|global| !matches!(global, Global::Function(own) if !is_authors(own) && authors.contains(&signature(own))));
    }

    /// What the functions called `roots` can reach. It goes by name, so it may keep more than they use.
    pub fn reachable_from(&self, roots: &[&str]) -> Vec<&Global> {
        let mut by_name: HashMap<Option<&str>, Vec<&Global>> = HashMap::new();
        for global in &self.list {
            by_name.entry(global.name().map(SmolStr::as_str)).or_default().push(global);
        }
        let mut reached = HashSet::new();
        let mut waiting: Vec<_> = roots.iter().map(|root| Some(SmolStr::from(*root))).chain([None]).collect();
        while let Some(name) = waiting.pop() {
            if reached.insert(name.clone()) {
                let named = by_name.get(&name.as_deref()).into_iter().flatten();
                waiting.extend(named.flat_map(|global| global.mentioned_names()).map(Some));
            }
        }
        // Libraries and the shaders that import them often declare the same input, and drivers let them.
        let mut inputs = HashSet::new();
        let is_repeated = |global: &Global, inputs: &mut HashSet<_>| match global {
            Global::Variable(own) if !matches!(own.storage, Storage::Constant | Storage::Private) => {
                !inputs.insert(own.name.clone())
            }
            _ => false,
        };
        self.list
            .iter()
            .filter(|global| reached.contains(&global.name().cloned()) && !is_repeated(global, &mut inputs))
            .collect()
    }

    fn add_variables(&mut self, list: ast::InitDeclaratorListData, line: Line) -> Result<(), Fault> {
        let ast::SingleDeclarationData { ty, name, array_specifier, initializer } = list.head.content;
        let ast::FullySpecifiedTypeData { qualifier, ty: mut specifier } = ty.content;
        if let TypeSpecifierNonArrayData::Struct(definition) = &specifier.ty.content {
            specifier.ty = self.add_struct(definition.clone()).ty.clone();
        }
        let head = name.map(|name| (name, array_specifier, initializer));
        let tail = list
            .tail
            .into_iter()
            .map(|own| own.content)
            .map(|own| (own.ident.ident.clone(), own.ident.content.array_spec, own.initializer));
        for (name, array, initializer) in head.into_iter().chain(tail) {
            let specifier = with_array(&specifier, array.as_ref());
            let variable =
                Variable { initializer, ..self.declare(&name.0, qualifier.as_ref(), specifier, line)? };
            if let (Storage::Constant, Some(InitializerData::Simple(value))) =
                (variable.storage, variable.initializer.as_deref())
            {
                self.types.add_constant(&variable.name, value);
            }
            self.list.push(Global::Variable(variable));
        }
        Ok(())
    }

    /// Declares the struct on its own, and returns its type.
    fn add_struct(&mut self, mut definition: ast::StructSpecifier) -> ast::TypeSpecifier {
        let unique = ast::TypeNameData(format!("Unnamed{}", self.list.len()).into());
        let name = definition.name.get_or_insert(unique.into()).clone();
        self.types.add_struct(&name.0, &definition.fields);
        self.list.push(Global::Struct(definition));
        ast::TypeSpecifierData::from(TypeSpecifierNonArrayData::TypeName(name)).into()
    }

    /// A block becomes a struct and a variable. Without an instance name, each field becomes a variable too.
    fn add_block(&mut self, block: ast::BlockData, line: Line) -> Result<(), Fault> {
        let mut fields = block.fields.clone();
        fields.iter_mut().for_each(|field| field.qualifier = None);
        let mut qualifiers =
            block.fields.iter().map(|field| field.qualifier.as_ref()).chain([Some(&block.qualifier)]);
        if qualifiers.any(|own| layout_words(own).any(|(word, _)| word == "row_major")) {
            return Err(Fault::unsupported(line, "a row_major block; store the matrices by columns"));
        }
        let specifier = self.add_struct(ast::StructSpecifierData { name: None, fields }.into());
        let instance = block.identifier.as_ref();
        let name =
            instance.map_or_else(|| format!("{}_fields", block.name.0).into(), |own| own.ident.0.clone());
        let specifier = with_array(&specifier, instance.and_then(|own| own.array_spec.as_ref()));
        let of_each_name = |field: &ast::StructFieldSpecifier| {
            let own = interpolation(field.qualifier.as_ref());
            field.identifiers.iter().map(|name| (name.ident.0.clone(), own.clone())).collect::<Vec<_>>()
        };
        let declared = Variable {
            block: Some(block.name.0.clone()),
            field_interpolations: Rc::new(block.fields.iter().flat_map(of_each_name).collect()),
            ..self.declare(&name, Some(&block.qualifier), specifier, line)?
        };
        self.list.push(Global::Variable(declared.clone()));

        for field in block.fields.iter().filter(|_| instance.is_none()) {
            for own in &field.identifiers {
                let specifier = with_array(&field.ty, own.array_spec.as_ref());
                let mut own_variable =
                    Variable { name: own.ident.0.clone(), block: None, specifier, ..declared.clone() };
                if declared.storage == Storage::Uniform {
                    let value = ast::ExprData::Dot(variable(&name).into(), own.ident.clone());
                    (own_variable.storage, own_variable.initializer) =
                        (Storage::Private, Some(InitializerData::from(value).into()));
                } else {
                    own_variable.interpolation = interpolation(field.qualifier.as_ref());
                }
                self.list.push(Global::Variable(own_variable));
            }
        }
        Ok(())
    }

    fn declare(
        &self,
        name: &SmolStr,
        qualifier: Option<&ast::TypeQualifier>,
        specifier: ast::TypeSpecifier,
        line: Line,
    ) -> Result<Variable, Fault> {
        use StorageQualifierData::{Attribute, Buffer, Const, In, Out, Uniform, Varying};

        let has = |storage| has_storage(qualifier, &storage);
        let storage = match self.stage {
            _ if has(Buffer) => {
                return Err(Fault::unsupported(
                    line,
                    "shader storage blocks; use a uniform block or a texture",
                ));
            }
            _ if has(Const) => Storage::Constant,
            _ if has(Uniform) => Storage::Uniform,
            _ if has(Varying) => Storage::Varying,
            Stage::Vertex if has(Attribute) || has(In) => Storage::Attribute,
            Stage::Vertex if has(Out) => Storage::Varying,
            Stage::Fragment if has(Attribute) => {
                return Err(Fault::invalid(line, "only a vertex shader has attributes"));
            }
            Stage::Fragment if has(In) => Storage::Varying,
            Stage::Fragment if has(Out) => {
                let location = layout_words(qualifier).find(|(word, _)| *word == "location");
                Storage::Output(location.and_then(|(_, value)| self.types.evaluate(value?)).unwrap_or(0))
            }
            _ => Storage::Private,
        };
        let interpolation = interpolation(qualifier);
        Ok(Variable {
            name: name.clone(),
            block: None,
            storage,
            interpolation,
            field_interpolations: Rc::default(),
            specifier,
            initializer: None,
            line,
        })
    }
}

pub(super) fn variables<'a>(globals: &[&'a Global], storage: Storage) -> impl Iterator<Item = &'a Variable> {
    globals.iter().filter_map(move |global| match global {
        Global::Variable(variable) if variable.storage == storage => Some(variable),
        _ => None,
    })
}

pub(super) fn functions<'a>(globals: &[&'a Global]) -> impl Iterator<Item = &'a ast::FunctionDefinition> {
    globals
        .iter()
        .filter_map(|global| if let Global::Function(function) = global { Some(function) } else { None })
}

pub(super) fn discards(globals: &[&Global]) -> bool {
    struct Discards(bool);
    impl Visitor for Discards {
        fn visit_jump_statement(&mut self, jump: &ast::JumpStatement) -> Visit {
            self.0 |= jump.content == ast::JumpStatementData::Discard;
            Visit::Parent
        }
    }
    let mut found = Discards(false);
    functions(globals).for_each(|function| function.visit(&mut found));
    found.0
}

fn layout_words(qualifier: Option<&ast::TypeQualifier>) -> impl Iterator<Item = (&str, Option<&ast::Expr>)> {
    let layouts = qualifiers(qualifier)
        .filter_map(|own| if let TypeQualifierSpecData::Layout(layout) = own { Some(layout) } else { None });
    layouts.flat_map(|layout| &layout.ids).filter_map(|id| match &id.content {
        ast::LayoutQualifierSpecData::Identifier(word, value) => Some((word.as_str(), value.as_deref())),
        ast::LayoutQualifierSpecData::Shared => None,
    })
}

fn interpolation(qualifier: Option<&ast::TypeQualifier>) -> String {
    let kind = qualifiers(qualifier).find_map(|own| match own {
        TypeQualifierSpecData::Interpolation(kind) if kind.content == InterpolationQualifierData::Flat => {
            Some("flat ")
        }
        TypeQualifierSpecData::Interpolation(kind)
            if kind.content == InterpolationQualifierData::NoPerspective =>
        {
            Some("noperspective ")
        }
        _ => None,
    });
    let is_centroid = kind != Some("flat ") && has_storage(qualifier, &StorageQualifierData::Centroid);
    format!("{}{}", kind.unwrap_or(""), if is_centroid { "centroid " } else { "" })
}
