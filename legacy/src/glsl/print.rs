//! Writes functions a statement to a line, so that glslang's line numbers lead back to the author's.

use glsl_lang::{
    ast::{
        self, CaseLabelData, IterationStatementData, SelectionRestStatementData, StatementData,
        TypeSpecifierNonArrayData,
    },
    transpiler::glsl::{
        show_condition, show_expr, show_for_init_statement, show_for_rest_statement, show_function_prototype,
        show_statement, show_type_specifier,
    },
};

use super::{fault::Line, parse::Lines, syntax::text_of};

/// GLSL 4.50, with the source of each of its lines.
#[derive(Default)]
pub(super) struct Listing {
    pub text: String,
    pub lines: Vec<Line>,
}

impl Listing {
    pub fn push(&mut self, line: Line, text: impl AsRef<str>) {
        for own in text.as_ref().lines() {
            self.text.extend([own, "\n"]);
            self.lines.push(line);
        }
    }

    pub fn append(&mut self, other: Self) {
        self.text.push_str(&other.text);
        self.lines.extend(other.lines);
    }
}

pub(super) struct Printer<'a> {
    pub listing: &'a mut Listing,
    pub lines: &'a Lines,
}

impl Printer<'_> {
    pub fn function(&mut self, function: &ast::FunctionDefinition) {
        let line = self.lines.of(function);
        let statements = &function.statement.statement_list;
        self.listing.push(line, text_of(&function.prototype, show_function_prototype) + " {");
        self.statements(statements);
        // Old drivers let a function run off its end. Here it then returns zero.
        let result = &function.prototype.ty.ty;
        if result.ty.content != TypeSpecifierNonArrayData::Void && !ends_in_jump(statements) {
            self.listing
                .push(line, format!("{} no_result; return no_result;", text_of(result, show_type_specifier)));
        }
        self.listing.push(line, "}");
    }

    fn statements(&mut self, statements: &[ast::Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn block(&mut self, line: Line, head: String, body: &ast::Statement) {
        self.listing.push(line, head + " {");
        match &body.content {
            StatementData::Compound(block) => self.statements(&block.statement_list),
            _ => self.statement(body),
        }
        self.listing.push(line, "}");
    }

    fn statement(&mut self, statement: &ast::Statement) {
        let line = self.lines.of(statement);
        match &statement.content {
            StatementData::Compound(_) => self.block(line, String::new(), statement),
            StatementData::Selection(selection) => {
                let head = format!("if ({})", text_of(&*selection.cond, show_expr));
                match &selection.rest.content {
                    SelectionRestStatementData::Statement(yes) => self.block(line, head, yes),
                    SelectionRestStatementData::Else(yes, no) => {
                        self.block(line, head, yes);
                        self.block(line, "else".into(), no);
                    }
                }
            }
            StatementData::Iteration(iteration) => match &iteration.content {
                IterationStatementData::While(condition, body) => {
                    self.block(line, format!("while ({})", text_of(condition, show_condition)), body);
                }
                IterationStatementData::DoWhile(body, condition) => {
                    self.block(line, "do".into(), body);
                    self.listing.push(
                        self.lines.of(condition),
                        format!("while ({});", text_of(&**condition, show_expr)),
                    );
                }
                IterationStatementData::For(start, rest, body) => {
                    let start = text_of(start, show_for_init_statement);
                    let start = start.trim_end().trim_end_matches(';');
                    // The body's own braces are kept, as old GLSL lets it declare the counter's name again.
                    self.listing
                        .push(line, format!("for ({start}; {}) {{", text_of(rest, show_for_rest_statement)));
                    self.statement(body);
                    self.listing.push(line, "}");
                }
            },
            StatementData::Switch(switch) => self.switch(line, switch),
            _ => self.listing.push(line, text_of(statement, show_statement)),
        }
    }

    fn switch(&mut self, line: Line, switch: &ast::SwitchStatement) {
        let selector = text_of(&*switch.head, show_expr);
        let cases: Vec<_> = switch.body.chunk_by(|_, next| label_of(next).is_none()).collect();
        let falls_through = |case: &&[ast::Statement]| case.len() > 1 && !ends_in_jump(case);
        if !cases.iter().rev().skip(1).any(falls_through) {
            self.listing.push(line, format!("switch ({selector}) {{"));
            self.statements(&switch.body);
            self.listing.push(line, "break; }");
            return;
        }

        // WGSL can't fall through. Each case becomes an `if`, inside a switch that only gives `break` its meaning.
        let matches = |value: &ast::Expr| format!("selector_ == int({})", text_of(value, show_expr));
        let any_case = switch.body.iter().filter_map(|statement| label_of(statement)?).map(matches);
        let any_case = any_case.chain(["false".to_owned()]).collect::<Vec<_>>().join(" || ");
        self.listing.push(
            line,
            format!("{{ int selector_ = int({selector}); bool is_listed_ = {any_case}, is_entered_ = false;"),
        );
        self.listing.push(line, "switch (0) { default:");
        for case in cases {
            let Some(label) = label_of(&case[0]) else { continue };
            let test = label.map_or_else(|| "!is_listed_".to_owned(), matches);
            self.listing
                .push(self.lines.of(&case[0]), format!("if (is_entered_ || {test}) {{ is_entered_ = true;"));
            self.statements(&case[1..]);
            self.listing.push(line, "}");
        }
        self.listing.push(line, "} }");
    }
}

/// For a label, its value, which `default` lacks.
fn label_of(statement: &ast::Statement) -> Option<Option<&ast::Expr>> {
    let StatementData::CaseLabel(label) = &statement.content else { return None };
    Some(if let CaseLabelData::Case(value) = &label.content { Some(value) } else { None })
}

fn ends_in_jump(statements: &[ast::Statement]) -> bool {
    match statements.last().map(|last| &last.content) {
        Some(StatementData::Compound(block)) => ends_in_jump(&block.statement_list),
        last => matches!(last, Some(StatementData::Jump(_))),
    }
}
