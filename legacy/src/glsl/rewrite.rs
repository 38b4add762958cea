//! Rewrites the code inside functions and initialisers as Vulkan's GLSL 4.50.

use std::collections::{HashMap, HashSet};

use glsl_lang::{
    ast::{
        self, ExprData, FunctionParameterDeclarationData as Parameter, IterationStatementData, SmolStr,
        StorageQualifierData, TypeQualifierSpecData, TypeSpecifierNonArrayData, UnaryOpData,
    },
    visitor::{HostMut, Visit, VisitorMut},
};

use super::{
    globals::{Global, functions},
    syntax::{assigned_variable, call, callee_name, each_expression, is_output, parameter_type, variable},
    types::SamplerType,
    uniforms::UniformBlock,
    words::{LATER_FUNCTIONS, modern_name},
};

/// What a name stands for, where that changes how it is written.
#[derive(Clone)]
pub(super) enum Meaning {
    Sampler(SamplerType),
    FieldOfUniformBlock,
}

pub(super) struct Rewriter {
    meanings: HashMap<SmolStr, Meaning>,
    /// What declarations in the open scopes have changed in `meanings`, to be put back.
    hidden: Vec<(SmolStr, Option<Meaning>)>,
    /// The numbers of parameters that each of the author's functions comes with.
    own_functions: HashMap<SmolStr, HashSet<usize>>,
    prototyped_functions: HashSet<SmolStr>,
    functions_that_write_arguments: HashSet<SmolStr>,
}

impl Rewriter {
    pub fn new(globals: &[&Global]) -> Self {
        let writes_arguments = |function: &&ast::FunctionDefinition| {
            function.prototype.parameters.iter().any(|parameter| is_output(qualifier_of(parameter)))
        };
        let name = |function: &ast::FunctionDefinition| function.prototype.name.0.clone();
        let prototypes = globals
            .iter()
            .filter_map(|global| if let Global::Prototype(own) = global { Some(own) } else { None });
        let built_in_writers =
            ["modf", "frexp", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended"].map(SmolStr::from);
        let mut own_functions: HashMap<_, HashSet<_>> = HashMap::new();
        for function in functions(globals) {
            // `f(void)` has none.
            let parameters = function
                .prototype
                .parameters
                .iter()
                .filter(|own| parameter_type(own).ty.content != TypeSpecifierNonArrayData::Void);
            own_functions.entry(name(function)).or_default().insert(parameters.count());
        }
        Self {
            meanings: HashMap::new(),
            hidden: Vec::new(),
            own_functions,
            prototyped_functions: prototypes.map(|prototype| prototype.name.0.clone()).collect(),
            functions_that_write_arguments: functions(globals)
                .filter(writes_arguments)
                .map(name)
                .chain(built_in_writers)
                .collect(),
        }
    }

    pub fn is_own_function(&self, name: &str) -> bool {
        self.own_functions.contains_key(name)
    }

    pub fn rewritten<T: HostMut + Clone>(&mut self, node: &T) -> T {
        let mut node = node.clone();
        self.in_scope(|rewriter| node.visit_mut(rewriter));
        node
    }

    fn in_scope(&mut self, visit: impl FnOnce(&mut Self)) -> Visit {
        let outer = self.hidden.len();
        visit(self);
        for (name, meaning) in self.hidden.split_off(outer).into_iter().rev() {
            self.set_meaning(name, meaning);
        }
        Visit::Parent
    }

    /// Returns the meaning that the name had.
    pub fn set_meaning(&mut self, name: SmolStr, meaning: Option<Meaning>) -> Option<Meaning> {
        match meaning {
            Some(meaning) => self.meanings.insert(name, meaning),
            None => self.meanings.remove(&name),
        }
    }

    fn declare(&mut self, name: &ast::Identifier, sampler: Option<SamplerType>) {
        let before = self.set_meaning(name.0.clone(), sampler.map(Meaning::Sampler));
        self.hidden.push((name.0.clone(), before));
    }

    /// A sampler goes to the author's function as two arguments, and to a built-in one joined up again.
    fn rewrite_call(&mut self, name: &str, arguments: Vec<ast::Expr>) -> ast::Expr {
        let is_own = self.own_functions.get(name).is_some_and(|counts| counts.contains(&arguments.len()));
        let mut rewritten = Vec::new();
        for mut argument in arguments {
            let sampler = match &argument.content {
                ExprData::Variable(texture) => match self.meanings.get(&texture.0) {
                    Some(Meaning::Sampler(own)) => Some((own, own.sampler_name(&texture.0))),
                    _ => None,
                },
                _ => None,
            };
            match sampler {
                Some((_, sampler)) if is_own => rewritten.extend([argument, variable(&sampler)]),
                Some((SamplerType(joined), sampler)) => {
                    rewritten.push(call(joined, vec![argument, variable(&sampler)]))
                }
                None => {
                    argument.visit_mut(self);
                    rewritten.push(argument);
                }
            }
        }
        match modern_name(name) {
            // A comparison used to come back as a grey colour.
            Some(modern) if !is_own && name.starts_with("shadow") => call(
                "vec4",
                vec![call("vec3", vec![call(&modern, rewritten)]), ExprData::FloatConst(1.0).into()],
            ),
            Some(modern) if !is_own => call(&modern, rewritten),
            // The window's y runs the other way.
            _ if name.starts_with("dFdy") && !is_own => {
                ExprData::Unary(UnaryOpData::Minus.into(), call(name, rewritten).into()).into()
            }
            _ if is_own => call(&own_name(name), rewritten),
            _ => call(name, rewritten),
        }
    }

    /// glslang passes a `const` parameter by value and any other by pointer, which makes for worse WGSL.
    fn mark_constant_parameters(&self, function: &mut ast::FunctionDefinition) {
        let mut written = HashSet::new();
        each_expression(&function.statement, |expression| {
            let targets = match &expression.content {
                ExprData::Assignment(target, ..) | ExprData::PostInc(target) | ExprData::PostDec(target) => {
                    std::slice::from_ref(&**target)
                }
                ExprData::Unary(operator, target)
                    if matches!(operator.content, UnaryOpData::Inc | UnaryOpData::Dec) =>
                {
                    std::slice::from_ref(&**target)
                }
                ExprData::FunCall(callee, arguments)
                    if callee_name(callee)
                        .is_some_and(|name| self.functions_that_write_arguments.contains(name)) =>
                {
                    arguments
                }
                _ => &[],
            };
            written.extend(targets.iter().filter_map(assigned_variable).cloned());
            Visit::Children
        });
        for parameter in &mut function.prototype.parameters {
            if let Parameter::Named(qualifier, declarator) = &mut parameter.content
                && !is_output(qualifier.as_ref())
                && !written.contains(&declarator.ident.ident.0)
            {
                let constant = TypeQualifierSpecData::Storage(StorageQualifierData::Const.into());
                *qualifier = Some(ast::TypeQualifierData { qualifiers: vec![constant.into()] }.into());
            }
        }
    }
}

impl VisitorMut for Rewriter {
    fn visit_function_definition(&mut self, function: &mut ast::FunctionDefinition) -> Visit {
        if !self.prototyped_functions.contains(&function.prototype.name.0) {
            self.mark_constant_parameters(function);
        }
        Visit::Children
    }

    fn visit_function_prototype(&mut self, prototype: &mut ast::FunctionPrototype) -> Visit {
        prototype.name.0 = own_name(&prototype.name.0).into();
        for parameter in std::mem::take(&mut prototype.parameters) {
            let name = if let Parameter::Named(_, declarator) = &parameter.content {
                Some(&declarator.ident.ident)
            } else {
                None
            };
            let sampler = SamplerType::of(parameter_type(&parameter));
            if let Some(name) = name {
                self.declare(name, sampler.clone());
            }
            match sampler {
                Some(sampler) => prototype.parameters.extend([
                    plain_parameter(&sampler.texture(), name.map(|name| name.0.to_string())),
                    plain_parameter(sampler.sampler(), name.map(|name| sampler.sampler_name(&name.0))),
                ]),
                None => prototype.parameters.push(parameter),
            }
        }
        Visit::Parent
    }

    fn visit_compound_statement(&mut self, block: &mut ast::CompoundStatement) -> Visit {
        self.in_scope(|rewriter| {
            block.statement_list.iter_mut().for_each(|statement| statement.visit_mut(rewriter))
        })
    }

    fn visit_iteration_statement(&mut self, statement: &mut ast::IterationStatement) -> Visit {
        let IterationStatementData::For(start, rest, body) = &mut statement.content else {
            return Visit::Children;
        };
        self.in_scope(|rewriter| {
            start.visit_mut(rewriter);
            rest.visit_mut(rewriter);
            body.visit_mut(rewriter);
        })
    }

    // A name comes into scope after its initialiser: `vec4 map = texture2D(map, uv)` reads the sampler.
    fn visit_single_declaration(&mut self, declaration: &mut ast::SingleDeclaration) -> Visit {
        declaration.array_specifier.visit_mut(self);
        declaration.initializer.visit_mut(self);
        declaration.name.iter().for_each(|name| self.declare(name, None));
        Visit::Parent
    }

    fn visit_single_declaration_no_type(&mut self, declaration: &mut ast::SingleDeclarationNoType) -> Visit {
        declaration.initializer.visit_mut(self);
        self.declare(&declaration.ident.ident, None);
        Visit::Parent
    }

    fn visit_expr(&mut self, expression: &mut ast::Expr) -> Visit {
        match &mut expression.content {
            ExprData::Variable(name)
                if matches!(self.meanings.get(&name.0), Some(Meaning::FieldOfUniformBlock)) =>
            {
                name.0 = UniformBlock::access(&name.0).into();
            }
            ExprData::FloatConst(value) => *value = value.min(f32::MAX),
            ExprData::DoubleConst(value) => {
                expression.content = ExprData::FloatConst((*value as f32).min(f32::MAX))
            }
            // The printer leaves out the brackets that a sequence needs as an argument. A call of nothing has them.
            ExprData::Comma(first, second) => {
                let operands = [first, second].map(|operand| std::mem::replace(&mut **operand, variable("")));
                expression.content = call("", operands.into()).content;
            }
            ExprData::FunCall(callee, arguments) => {
                if let Some(name) = callee_name(callee) {
                    expression.content = self.rewrite_call(name, std::mem::take(arguments)).content;
                    return Visit::Parent;
                }
            }
            _ => {}
        }
        Visit::Children
    }
}

/// A function of the author's can't keep a name that has since become a type's or a built-in function's.
fn own_name(name: &str) -> String {
    if modern_name(name).is_some() || LATER_FUNCTIONS.contains(&name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

fn qualifier_of(parameter: &ast::FunctionParameterDeclaration) -> Option<&ast::TypeQualifier> {
    let (Parameter::Named(qualifier, _) | Parameter::Unnamed(qualifier, _)) = &parameter.content;
    qualifier.as_ref()
}

fn plain_parameter(type_name: &str, name: Option<String>) -> ast::FunctionParameterDeclaration {
    let ty = ast::TypeSpecifierData::from(TypeSpecifierNonArrayData::TypeName(
        ast::TypeNameData::from(type_name).into(),
    ))
    .into();
    match name {
        Some(name) => {
            let ident = ast::ArrayedIdentifierData::from(name.as_str()).into();
            Parameter::Named(None, ast::FunctionParameterDeclaratorData { ty, ident }.into()).into()
        }
        None => Parameter::Unnamed(None, ty).into(),
    }
}
