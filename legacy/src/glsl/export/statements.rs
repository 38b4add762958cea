//! Statements.

use glsl_lang::ast::{
    self, CaseLabelData, ConditionData, DeclarationData, ForInitStatementData, InitializerData,
    IterationStatementData, JumpStatementData, SelectionRestStatementData, StatementData,
    StorageQualifierData, UnaryOpData,
};

use super::constructors::construct;
use super::declarations::{Local, Printer};
use super::expressions::unary;
use super::typed::{Ty, Typed, vector};
use crate::glsl::fault::Fault;
use crate::glsl::syntax::has_storage;
use crate::glsl::types::with_array;

/// `head`, and `lines` in braces.
pub(super) fn indented(head: String, lines: Vec<String>) -> Vec<String> {
    let opening = format!("{head} {{").trim_start().to_owned();
    [opening]
        .into_iter()
        .chain(lines.into_iter().map(|line| format!("    {line}")))
        .chain(["}".into()])
        .collect()
}

pub(super) fn always_returns(statements: &[ast::Statement]) -> bool {
    statements.iter().any(|statement| match &statement.content {
        StatementData::Jump(jump) => matches!(jump.content, JumpStatementData::Return(_)),
        StatementData::Compound(block) => always_returns(&block.statement_list),
        StatementData::Selection(selection) => match &selection.rest.content {
            SelectionRestStatementData::Else(yes, no) => {
                [yes, no].iter().all(|own| always_returns(std::slice::from_ref(own)))
            }
            SelectionRestStatementData::Statement(_) => false,
        },
        _ => false,
    })
}

impl Printer<'_, '_> {
    pub fn statements(&mut self, statements: &[ast::Statement]) -> Result<(), Fault> {
        for statement in statements {
            self.line = self.globals.lines.of(statement).or(self.line);
            self.statement(statement)?;
        }
        Ok(())
    }

    /// The lines of something that has a scope of its own.
    fn scoped(&mut self, print: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<Vec<String>, Fault> {
        let scope = self.body.locals.len();
        let ((), lines) = self.apart(print)?;
        self.body.locals.truncate(scope);
        Ok(lines)
    }

    fn block(&mut self, statement: &ast::Statement) -> Result<Vec<String>, Fault> {
        self.scoped(|printer| match &statement.content {
            StatementData::Compound(block) => printer.statements(&block.statement_list),
            _ => printer.statements(std::slice::from_ref(statement)),
        })
    }

    fn statement(&mut self, statement: &ast::Statement) -> Result<(), Fault> {
        let lines = match &statement.content {
            StatementData::Declaration(declaration) => return self.declaration(declaration),
            StatementData::Expression(expression) => {
                return expression.0.iter().try_for_each(|own| self.effect(own));
            }
            StatementData::Compound(_) => indented(String::new(), self.block(statement)?),
            StatementData::Selection(selection) => {
                let condition = self.expression(&selection.cond)?;
                let (yes, no) = match &selection.rest.content {
                    SelectionRestStatementData::Statement(yes) => (self.block(yes)?, Vec::new()),
                    SelectionRestStatementData::Else(yes, no) => (self.block(yes)?, self.block(no)?),
                };
                self.if_else(&condition, yes, no);
                return Ok(());
            }
            StatementData::Switch(switch) => self.switch(switch)?,
            StatementData::CaseLabel(_) => return Err(self.unsupported("a case inside a block")),
            StatementData::Iteration(iteration) => self.scoped(|printer| printer.iteration(iteration))?,
            StatementData::Jump(jump) => vec![self.jump(jump)?],
        };
        self.body.lines.extend(lines);
        Ok(())
    }

    fn jump(&mut self, jump: &ast::JumpStatement) -> Result<String, Fault> {
        Ok(match &jump.content {
            JumpStatementData::Continue => "continue;".into(),
            JumpStatementData::Break => "break;".into(),
            JumpStatementData::Return(None) => "return;".into(),
            JumpStatementData::Return(Some(value)) => {
                format!(
                    "return {};",
                    self.expression(value)?.converted(&self.body.result.clone().unwrap_or(Ty::Void)).text
                )
            }
            JumpStatementData::Discard => {
                self.module.export.discards = true;
                "discard;".into()
            }
        })
    }

    pub fn if_else(&mut self, condition: &Typed, yes: Vec<String>, no: Vec<String>) {
        let mut lines = indented(format!("if {}", condition.text), yes);
        if let Some(first) = no.first() {
            let is_one_if =
                first.starts_with("if ") && no[1..].iter().all(|line| line.starts_with([' ', '}']));
            let mut otherwise = if is_one_if { no } else { indented(String::new(), no) };
            otherwise[0].insert_str(0, "} else ");
            lines.pop();
            lines.extend(otherwise);
        }
        self.body.lines.extend(lines);
    }

    pub fn initial_value(&mut self, initializer: &ast::Initializer, ty: &Ty) -> Result<Typed, Fault> {
        let parts = match &initializer.content {
            InitializerData::Simple(value) => return Ok(self.expression(value)?.converted(ty)),
            InitializerData::List(parts) => parts,
        };
        let part_type = |index: usize| match ty {
            Ty::Struct(definition) => definition.fields.get(index).map_or(Ty::Void, |(_, ty)| ty.clone()),
            _ => Typed::atom("", ty.clone()).indexed(index).ty,
        };
        let parts = parts.iter().enumerate().map(|(index, part)| self.initial_value(part, &part_type(index)));
        Ok(construct(ty.clone(), parts.collect::<Result<_, _>>()?))
    }

    fn declaration(&mut self, declaration: &ast::Declaration) -> Result<(), Fault> {
        let DeclarationData::InitDeclaratorList(list) = &declaration.content else { return Ok(()) };
        let head = &list.head;
        self.resolve(&head.ty.ty)?;
        let first = head.name.iter().map(|name| (name, &head.array_specifier, &head.initializer));
        for (name, array, initializer) in first
            .chain(list.tail.iter().map(|own| (&own.ident.ident, &own.ident.array_spec, &own.initializer)))
        {
            let mut ty = self.resolve(&with_array(&head.ty.ty, array.as_ref()))?;
            let (own, mut constant) = (self.module.local_name(&name.0), None);
            let line = match initializer {
                None => format!("var {own}: {ty};"),
                Some(initializer) => {
                    if let (InitializerData::Simple(value), true) = (
                        &initializer.content,
                        has_storage(head.ty.qualifier.as_ref(), &StorageQualifierData::Const),
                    ) {
                        constant = self.constant(value);
                    }
                    let value = self.initial_value(initializer, &ty)?;
                    ty = if matches!(ty, Ty::Array(_, 0)) { value.ty } else { ty };
                    format!(
                        "{} {own} = {};",
                        if self.body.changed.contains(&name.0) { "var" } else { "let" },
                        value.text
                    )
                }
            };
            self.body.lines.push(line);
            self.body
                .locals
                .push((name.0.clone(), Local { value: Typed::atom(own, ty), pointer: None, constant }));
        }
        Ok(())
    }

    fn iteration(&mut self, iteration: &ast::IterationStatement) -> Result<(), Fault> {
        let (start, condition, step, body) = match &iteration.content {
            IterationStatementData::While(condition, body) => (None, Some(condition), None, body),
            IterationStatementData::For(start, rest, body) => {
                (Some(start), rest.condition.as_ref(), rest.post_expr.as_deref(), body)
            }
            IterationStatementData::DoWhile(body, condition) => {
                let mut lines = self.block(body)?;
                let (goes_on, mut last) = self.apart(|printer| printer.expression(condition))?;
                last.push(format!("break if {};", unary(&UnaryOpData::Not, goes_on).text));
                lines.extend(indented("continuing".into(), last));
                self.body.lines.extend(indented("loop".into(), lines));
                return Ok(());
            }
        };
        let ((), mut start) = self.apart(|printer| match start.map(|start| &start.content) {
            Some(ForInitStatementData::Declaration(declaration)) => printer.declaration(declaration),
            Some(ForInitStatementData::Expression(Some(expression))) => printer.effect(expression),
            _ => Ok(()),
        })?;
        let (goes_on, mut test) =
            self.apart(|printer| match condition.map(|condition| &condition.content) {
                Some(ConditionData::Expr(condition)) => printer.expression(condition),
                Some(ConditionData::Assignment(..)) => {
                    Err(printer.unsupported("a declaration as a loop's condition"))
                }
                None => Ok(Typed::atom("true", vector(crate::glsl::Scalar::Bool, 1))),
            })?;
        let ((), step) = self.apart(|printer| step.into_iter().try_for_each(|step| printer.effect(step)))?;
        let body = self.block(body)?;

        let lines = if !test.is_empty() || step.len() > 1 {
            test.extend(indented(
                format!("if {}", unary(&UnaryOpData::Not, goes_on).text),
                vec!["break;".into()],
            ));
            indented(
                "loop".into(),
                [test, indented(String::new(), body), indented("continuing".into(), step)].concat(),
            )
        } else if start.is_empty() && step.is_empty() {
            indented(format!("while {}", goes_on.text), body)
        } else {
            let first = if start.len() == 1 { start.remove(0) } else { ";".into() };
            indented(format!("for ({first} {}; {})", goes_on.text, step.concat().trim_end_matches(';')), body)
        };
        self.body.lines.extend(if start.is_empty() {
            lines
        } else {
            indented(String::new(), [start, lines].concat())
        });
        Ok(())
    }

    /// WGSL's cases don't fall through, so each gets its own copy of what it would fall into.
    fn switch(&mut self, switch: &ast::SwitchStatement) -> Result<Vec<String>, Fault> {
        let selector = self.expression(&switch.head)?;
        let (mut cases, mut labels, mut has_default) = (Vec::new(), Vec::new(), false);
        let is_label = |statement: &ast::Statement| matches!(statement.content, StatementData::CaseLabel(_));
        for (index, statement) in switch.body.iter().enumerate() {
            let StatementData::CaseLabel(label) = &statement.content else { continue };
            has_default |= label.content == CaseLabelData::Def;
            labels.push(match &label.content {
                CaseLabelData::Case(value) => {
                    self.constant(value).ok_or_else(|| self.unsupported("this case label"))?.to_string()
                }
                CaseLabelData::Def => "default".into(),
            });
            if switch.body.get(index + 1).is_some_and(is_label) {
                continue;
            }
            let following = &switch.body[index..];
            let end = following
                .iter()
                .position(|own| matches!(own.content, StatementData::Jump(_)))
                .map_or(following.len(), |jump| jump + 1);
            let run = following[..end].iter().filter(|own| !is_label(own));
            let mut lines = self.scoped(|printer| {
                run.map(std::slice::from_ref).try_for_each(|own| printer.statements(own))
            })?;
            lines.pop_if(|last| last == "break;");
            cases.extend(indented(format!("case {}:", std::mem::take(&mut labels).join(", ")), lines));
            if cases.len() > super::declarations::MAX_EXPRESSION_BYTES / 16 {
                return Err(self.unsupported("a switch with this much falling through"));
            }
        }
        cases.extend((!has_default).then(|| "default: {}".into()));
        Ok(indented(format!("switch {}", selector.text), cases))
    }
}
