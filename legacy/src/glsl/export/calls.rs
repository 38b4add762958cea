//! The author's functions, and calls.

use glsl_lang::ast::{self, ExprData, FunIdentifierData, FunctionParameterDeclarationData, SmolStr};

use super::builtins::sampler_of;
use super::constructors::construct;
use super::declarations::{Body, Local, Printer};
use super::statements::indented;
use super::typed::{Binding, Ty, Typed, vector};
use crate::glsl::Scalar;
use crate::glsl::fault::Fault;
use crate::glsl::syntax::{callee_name, is_output};
use crate::glsl::types::with_array;
use crate::glsl::words::MATERIAL_MAIN;

/// No shader needs calls to nest deeper.
const MAX_CALL_DEPTH: usize = 64;

struct Parameter {
    name: SmolStr,
    ty: Ty,
    is_output: bool,
}

impl<'a> Printer<'a, '_> {
    fn parameters(&mut self, function: &ast::FunctionDefinition) -> Result<Vec<Parameter>, Fault> {
        let mut parameters = Vec::new();
        for (index, parameter) in function.prototype.parameters.iter().enumerate() {
            let (qualifier, name, specifier) = match &parameter.content {
                FunctionParameterDeclarationData::Named(qualifier, own) => {
                    (qualifier, own.ident.ident.0.clone(), with_array(&own.ty, own.ident.array_spec.as_ref()))
                }
                FunctionParameterDeclarationData::Unnamed(qualifier, ty) => {
                    (qualifier, format!("unused_{index}").into(), ty.clone())
                }
            };
            let is_output = is_output(qualifier.as_ref());
            parameters.push(Parameter { name, ty: self.resolve(&specifier)?, is_output });
        }
        parameters.retain(|parameter| parameter.ty != Ty::Void);
        Ok(parameters)
    }

    /// Prints a function if it has not been, and gives its name in WGSL.
    pub fn function_name(&mut self, function: &'a ast::FunctionDefinition) -> Result<String, Fault> {
        let is_too_deep = self.printed.values().filter(|name| name.is_none()).count() > MAX_CALL_DEPTH;
        match self.printed.get(&std::ptr::from_ref(function)) {
            Some(Some(name)) => return Ok(name.clone()),
            None if !is_too_deep => self.printed.insert(function, None),
            _ => {
                return Err(Fault::invalid(
                    self.line,
                    format!("calls go round in a circle, or nest over {MAX_CALL_DEPTH} deep"),
                ));
            }
        };
        let (outer, outer_line) = (std::mem::take(&mut self.body), self.line);
        let (parameters, result) = (self.parameters(function)?, self.resolve(&function.prototype.ty.ty)?);
        // The first printing finds which variables change.
        self.function_body(function, &parameters, &result)?;
        self.body = Body { changed: std::mem::take(&mut self.body.changed), ..Body::default() };
        let declared = self.function_body(function, &parameters, &result)?;
        let mut body = std::mem::replace(&mut self.body, outer);
        self.line = outer_line;

        let mut name = function.prototype.name.as_str().to_owned();
        if name == MATERIAL_MAIN {
            name = format!("{}_main", self.stage_name());
            body.lines.splice(0..0, std::mem::take(&mut self.prologue));
        }
        let arrow = if result == Ty::Void { String::new() } else { format!(" -> {result}") };
        // It is called once for each light, where WGSL can't prove that neighbouring pixels keep in step.
        let before =
            if body.needs_derivatives { "@diagnostic(off, derivative_uniformity)\nfn " } else { "fn " };
        let after = indented(format!("({}){arrow}", declared.join(", ")), body.lines).join("\n");
        let types = parameters
            .iter()
            .map(|parameter| parameter.ty.to_string().replace(|c: char| !c.is_alphanumeric(), ""));
        let is_overloaded =
            self.functions.get(name.as_str()).is_some_and(|all| all.len() > 1) && !parameters.is_empty();
        let suffix =
            if is_overloaded { types.collect::<Vec<_>>().join("_") } else { self.stage_name().into() };
        let name = self.module.add(&name, &suffix, before.into(), after);
        self.printed.insert(function, Some(name.clone()));
        Ok(name)
    }

    /// Prints the statements, and gives the parameters' declarations.
    fn function_body(
        &mut self,
        function: &ast::FunctionDefinition,
        parameters: &[Parameter],
        result: &Ty,
    ) -> Result<Vec<String>, Fault> {
        let mut declared = Vec::new();
        for Parameter { name, ty, is_output } in parameters {
            let own = self.module.local_name(name);
            let mut local = Local { value: Typed::atom(&own, ty.clone()), pointer: None, constant: None };
            declared.push(match ty {
                Ty::Texture(_) => format!("{own}: {ty}, {}: sampler", sampler_of(&local.value).text),
                _ if *is_output => {
                    local.value = Typed { text: format!("*{own}"), binding: Binding::Unary, ..local.value };
                    format!("{}: ptr<function, {ty}>", local.pointer.insert(own))
                }
                _ if self.body.changed.contains(name) => {
                    self.body.lines.push(format!("var {own} = {own}_in;"));
                    format!("{own}_in: {ty}")
                }
                _ => format!("{own}: {ty}"),
            });
            self.body.locals.push((name.clone(), local));
        }
        self.body.result = Some(result.clone());
        self.statements(&function.statement.statement_list)?;
        // GLSL lets a function run off its end.
        if *result != Ty::Void && !super::statements::always_returns(&function.statement.statement_list) {
            self.body.lines.push(format!("return {result}();"));
        }
        Ok(declared)
    }

    pub fn call(&mut self, callee: &ast::FunIdentifier, arguments: &[ast::Expr]) -> Result<Typed, Fault> {
        let values =
            arguments.iter().map(|argument| self.expression(argument)).collect::<Result<Vec<_>, _>>()?;
        let name = match (&callee.content, callee_name(callee)) {
            (FunIdentifierData::TypeSpecifier(specifier), _) => {
                return Ok(construct(self.resolve(specifier)?, values));
            }
            (_, Some(name)) => name,
            (FunIdentifierData::Expr(method), None) => {
                let ExprData::Dot(whole, _) = &method.content else {
                    return Err(self.unsupported("this kind of call"));
                };
                let whole = self.expression(whole)?;
                let length = match (&whole.ty, whole.shape()) {
                    (Ty::Array(_, length), _) => *length,
                    (_, own) => {
                        if own.columns > 1 {
                            own.columns
                        } else {
                            own.rows
                        }
                    }
                };
                return Ok(Typed::atom(length.to_string(), vector(Scalar::Int, 1)));
            }
        };
        if let Some(ty) = self.struct_named(name)? {
            return Ok(construct(ty, values));
        }
        let mut suitable = Vec::new();
        for function in self.functions.get(name).cloned().unwrap_or_default() {
            // An overload with a type that has no port is no fault unless it is the one called.
            let Ok(parameters) = self.parameters(function) else { continue };
            let pairs = || values.iter().zip(&parameters);
            if parameters.len() == values.len()
                && pairs().all(|(value, parameter)| value.ty.widens_to(&parameter.ty))
            {
                suitable.push((
                    pairs().filter(|(value, parameter)| value.ty != parameter.ty).count(),
                    function,
                    parameters,
                ));
            }
        }
        match suitable.into_iter().min_by_key(|(conversions, ..)| *conversions) {
            Some((0, function, parameters)) => self.call_own(function, &parameters, arguments, values),
            Some((_, function, parameters)) => self
                .built_in(name, values.clone())
                .or_else(|_| self.call_own(function, &parameters, arguments, values)),
            None => self.built_in(name, values),
        }
    }

    fn call_own(
        &mut self,
        function: &'a ast::FunctionDefinition,
        parameters: &[Parameter],
        arguments: &[ast::Expr],
        values: Vec<Typed>,
    ) -> Result<Typed, Fault> {
        let (name, result) = (self.function_name(function)?, self.resolve(&function.prototype.ty.ty)?);
        self.body.calls += 1;
        let (mut passed, mut copied) = (Vec::<Typed>::new(), Vec::new());
        for ((parameter, argument), value) in parameters.iter().zip(arguments).zip(values) {
            if !parameter.is_output {
                let sampler = matches!(value.ty, Ty::Texture(_)).then(|| sampler_of(&value));
                passed.extend([value.converted(&parameter.ty)].into_iter().chain(sampler));
                continue;
            }
            // Only a whole variable of the function's own can be pointed at. Anything else goes through a copy.
            let variable =
                if let ExprData::Variable(name) = &argument.content { Some(&name.0) } else { None };
            let local = self.body.locals.iter().rev().find(|(name, _)| Some(name) == variable);
            let pointer = local.map(|(_, local)| local.pointer.clone().unwrap_or(format!("&{}", value.text)));
            self.body.changed.extend(variable.cloned());
            let pointer = pointer
                .filter(|pointer| passed.iter().all(|other| other.text != *pointer))
                .unwrap_or_else(|| {
                    let copy = self.temporary("var", &parameter.name, &value);
                    copied.push((argument, copy.clone()));
                    format!("&{}", copy.text)
                });
            passed.push(Typed::atom(pointer, Ty::Void));
        }
        let mut value = Typed::call(name, &passed, result);
        if !copied.is_empty() && value.ty == Ty::Void {
            self.body.lines.push(std::mem::take(&mut value.text) + ";");
        } else if !copied.is_empty() {
            value = self.temporary("let", "result", &value);
        }
        copied.into_iter().try_for_each(|(argument, copy)| self.assign(argument, None, copy))?;
        Ok(value)
    }
}
