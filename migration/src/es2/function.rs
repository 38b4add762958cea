//! Functions and their statements.

use wgpu::naga::proc::Namer;
use wgpu::naga::valid::FunctionInfo;
use wgpu::naga::{Block, Expression, Function, Handle, Module, Statement};

use super::expression::Scope;
use super::{Text, Untranslatable, name, untranslatable};

struct Writer<'a> {
    scope: Scope<'a>,
    function: &'a Function,
    namer: Namer,
    text: String,
    depth: usize,
}

pub(super) fn write(module: &Module, function: &Function, info: &FunctionInfo) -> Text {
    let scope = Scope::local(module, function, info);
    let mut writer = Writer { scope, function, namer: Namer::default(), text: String::new(), depth: 0 };
    writer.definition()?;
    Ok(writer.text)
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        self.depth -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    fn definition(&mut self) -> Result<(), Untranslatable> {
        let function = self.function;
        let result = function.result.as_ref().map_or(Ok("void".into()), |it| self.scope.type_name(it.ty))?;
        let mut parameters = Vec::new();
        for argument in &function.arguments {
            let argument_name = self.namer.call(name(&argument.name));
            parameters.push(format!("{} {argument_name}", self.scope.type_name(argument.ty)?));
            self.scope.arguments.push(argument_name);
        }
        self.line(&format!("{result} {}({}) {{", name(&function.name), parameters.join(", ")));
        for (_, variable) in function.local_variables.iter() {
            let variable_name = self.namer.call_or(&variable.name, "condition");
            let value =
                variable.init.map_or_else(|| self.scope.zero(variable.ty), |it| self.scope.expression(it))?;
            self.line(&format!("{} {variable_name} = {value};", self.scope.type_name(variable.ty)?));
            self.scope.variables.push(variable_name);
        }
        self.block(&function.body)?;
        self.line("}");
        Ok(())
    }

    /// Stores a value, so that later uses of `expression` don't work it out again.
    fn keep(&mut self, expression: Handle<Expression>, value: &str) -> Result<(), Untranslatable> {
        let given = self.function.named_expressions.get(&expression);
        let kept = self.namer.call(given.map_or("result", String::as_str));
        self.line(&format!("{} {kept} = {value};", self.scope.type_of(expression)?));
        self.scope.kept.insert(expression, kept);
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Result<(), Untranslatable> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Untranslatable> {
        match *statement {
            // Only a `let` outlives its WGSL statement. All else can be written where it is used.
            Statement::Emit(ref range) => {
                for expression in range.clone().filter(|it| self.function.named_expressions.contains_key(it))
                {
                    self.keep(expression, &self.scope.expression(expression)?)?;
                }
            }
            Statement::Block(ref block) => self.block(block)?,
            Statement::If { condition, ref accept, ref reject } => {
                self.line(&format!("if ({}) {{", self.scope.expression(condition)?));
                self.block(accept)?;
                if !reject.is_empty() {
                    self.line("} else {");
                    self.block(reject)?;
                }
                self.line("}");
            }
            // The loop still leaves by its own `break`. `rounds.wgsl` says how late that can be.
            Statement::Loop { ref body, ref continuing, break_if: None } if continuing.is_empty() => {
                let (turn, function) = (self.namer.call("turn"), name(&self.function.name));
                self.line(&format!("for (int {turn} = 0; {turn} < {function}_rounds; {turn}++) {{"));
                self.block(body)?;
                self.line("}");
            }
            Statement::Break => self.line("break;"),
            Statement::Continue => self.line("continue;"),
            Statement::Return { value: None } => self.line("return;"),
            Statement::Return { value: Some(value) } => {
                self.line(&format!("return {};", self.scope.expression(value)?));
            }
            Statement::Store { pointer, value } => {
                self.line(&format!(
                    "{} = {};",
                    self.scope.expression(pointer)?,
                    self.scope.expression(value)?
                ));
            }
            Statement::Call { function, ref arguments, result: Some(result) } => {
                let call = self.scope.call(name(&self.scope.module.functions[function].name), arguments)?;
                self.keep(result, &call)?;
            }
            _ => return Err(untranslatable(statement)),
        }
        Ok(())
    }
}
