//! Runs statements.

use super::machine::{Frame, Machine, Writes, common};
use super::syntax::{Syntax, simple_name};
use super::value::Value;

/// The work that one loop may take, with those inside it. Its remaining rounds count as a condition.
const MOST_LOOP_WORK: usize = 20_000;

/// How a statement ends.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
    Throw,
    /// It may have jumped, so what follows runs only under a condition.
    Perhaps {
        condition: String,
        may_return: bool,
        may_continue: bool,
    },
}

impl Flow {
    fn may_return(&self) -> bool {
        matches!(self, Self::Return(_) | Self::Perhaps { may_return: true, .. })
    }

    fn may_continue(&self) -> bool {
        matches!(self, Self::Continue | Self::Perhaps { may_continue: true, .. })
    }

    /// How a switch ends, if its case ends so.
    fn outside_switch(self) -> Self {
        if self.may_continue() { self } else { self.outside_loop() }
    }

    /// How a loop ends, if its body ends so.
    fn outside_loop(self) -> Self {
        if self.may_return() || self == Self::Throw { self } else { Self::Next }
    }
}

/// One of the ways through a branch: its condition and its statements.
type Way<'a> = (String, Vec<Syntax<'a>>);

impl<'a> Machine<'a> {
    /// Runs statements in a scope of their own.
    pub fn block(&mut self, frame: &mut Frame<'a>, statements: &[Syntax<'a>]) -> Flow {
        let scope = frame.locals.len();
        let mut flow = Flow::Next;
        for (index, &statement) in statements.iter().enumerate() {
            flow = self.statement(frame, statement);
            if let Flow::Perhaps { condition, may_return, may_continue } = &mut flow {
                let rest =
                    |m: &mut Self| m.perhaps(condition.clone(), |m| m.block(frame, &statements[index + 1..]));
                let rest = self.nested(statement, rest);
                *may_return |= rest.as_ref().is_none_or(Flow::may_return);
                *may_continue |= rest.as_ref().is_some_and(Flow::may_continue);
            }
            if flow != Flow::Next {
                break;
            }
        }
        frame.locals.truncate(scope);
        flow
    }

    fn statement(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Flow {
        self.nested(node, |m| m.run_statement(frame, node)).unwrap_or(Flow::Return(Value::Unknown))
    }

    fn run_statement(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Flow {
        match node.kind() {
            "block" | "labeled_statement" | "finally_clause" => self.block(frame, &node.children()),
            "local_variable_declaration" => {
                for declarator in node.fields("declarator") {
                    let value = self.evaluate_field(frame, declarator, "value");
                    let slot = self.allocate(value, simple_name(node.field_text("type")));
                    frame.locals.push((declarator.field_text("name"), slot));
                }
                Flow::Next
            }
            "expression_statement" => match node.children().first() {
                Some(&switch) if switch.kind() == "switch_expression" => self.switch(frame, switch),
                first => {
                    first.map(|&expression| self.evaluate(frame, expression));
                    Flow::Next
                }
            },
            "if_statement" => self.branch(frame, node),
            "switch_expression" => self.switch(frame, node),
            "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => {
                let (scope, outer_start) = (frame.locals.len(), self.loop_start);
                self.loop_start.get_or_insert(self.work);
                let flow = self.repeat(frame, node).outside_loop();
                self.loop_start = outer_start;
                frame.locals.truncate(scope);
                flow
            }
            // Start-up is taken to succeed, so `catch` clauses are not run.
            "try_statement" | "try_with_resources_statement" | "synchronized_statement" => {
                let last = node.children().pop().filter(|last| last.kind() == "finally_clause");
                let flow = self.block(frame, node.field("body").as_slice());
                self.block(frame, last.as_slice());
                flow
            }
            "return_statement" => Flow::Return(
                node.children().first().map_or(Value::Unknown, |&value| self.evaluate(frame, value)),
            ),
            "throw_statement" => Flow::Throw,
            // A jump to a label leaves more than the innermost loop, and nothing after it can be relied on.
            "break_statement" | "continue_statement" if !node.children().is_empty() => Flow::Perhaps {
                condition: format!("after `{}`", node.excerpt()),
                may_return: true,
                may_continue: false,
            },
            "break_statement" | "yield_statement" => Flow::Break,
            "continue_statement" => Flow::Continue,
            _ => Flow::Next,
        }
    }

    fn branch(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Flow {
        let [then, otherwise] = ["consequence", "alternative"].map(|name| Vec::from_iter(node.field(name)));
        match self.evaluate_field(frame, node, "condition") {
            Value::Bool(true) => self.block(frame, &then),
            Value::Bool(false) => self.block(frame, &otherwise),
            _ => {
                let test = node.list("condition").first().map(|test| test.excerpt()).unwrap_or_default();
                self.either(
                    frame,
                    vec![(format!("if `{test}`"), then), (format!("unless `{test}`"), otherwise)],
                    std::convert::identity,
                )
            }
        }
    }

    /// Runs every way, since it is unknown which one the game takes. `outside` says what a way's end means.
    fn either(&mut self, frame: &mut Frame<'a>, ways: Vec<Way<'a>>, outside: fn(Flow) -> Flow) -> Flow {
        let (mut flows, mut writes) = (Vec::new(), Vec::<Writes>::new());
        for (condition, statements) in ways {
            let (flow, written) = self.tentatively(condition.clone(), |m| m.block(frame, &statements));
            if flow != Flow::Throw {
                flows.push((outside(flow), condition));
                writes.push(written);
            }
        }
        self.merge(&writes);
        let returned = |(flow, _): &(Flow, String)| {
            if let Flow::Return(value) = flow { Some(value.clone()) } else { None }
        };
        match &flows[..] {
            [] => Flow::Throw,
            _ if flows.iter().all(|way| returned(way).is_some()) => {
                Flow::Return(common(flows.iter().filter_map(returned)))
            }
            [(first, _), rest @ ..] if rest.iter().all(|(flow, _)| flow == first) => first.clone(),
            _ => {
                let onward = flows.iter().filter_map(|(flow, condition)| match flow {
                    Flow::Next => Some(condition.as_str()),
                    Flow::Perhaps { condition, .. } => Some(condition.as_str()),
                    _ => None,
                });
                let condition = onward.take(3).collect::<Vec<_>>().join(" or ");
                let any = |may: fn(&Flow) -> bool| flows.iter().any(|(flow, _)| may(flow));
                Flow::Perhaps {
                    condition,
                    may_return: any(Flow::may_return),
                    may_continue: any(Flow::may_continue),
                }
            }
        }
    }

    /// The statements that each of a switch's cases runs, with its labels. `default` has none.
    pub fn cases(node: Syntax<'a>) -> Vec<(Vec<Syntax<'a>>, Vec<Syntax<'a>>)> {
        let is_label = |node: &Syntax| node.kind() == "switch_label";
        let groups = node.list("body");
        let parts: Vec<_> = groups.iter().flat_map(|group| group.children()).collect();
        let falls_through = groups.iter().all(|group| group.kind() != "switch_rule");
        let case = |(index, label): (usize, &Syntax<'a>)| {
            let following = parts[index..].iter().copied().filter(|part| !is_label(part));
            let mut has_ended = false;
            let is_run = |part: &Syntax| {
                let ends = !falls_through || matches!(part.kind(), "break_statement" | "return_statement");
                !std::mem::replace(&mut has_ended, ends)
            };
            (label.children(), following.take_while(is_run).collect())
        };
        parts.iter().enumerate().filter(|(_, part)| is_label(part)).map(case).collect()
    }

    /// The statements of the case that a switch takes, if that is known.
    pub fn chosen_case(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Option<Vec<Syntax<'a>>> {
        let selector = self.evaluate_field(frame, node, "condition");
        let constant = match &selector {
            Value::Unknown => return None,
            Value::Instance(instance) => self.instances[*instance].constant.map(|(name, _)| name),
            Value::Constant(name) => Some(&**name),
            _ => None,
        };
        let mut default = Vec::new();
        for (labels, statements) in Self::cases(node) {
            for &label in &labels {
                let is_match = match constant {
                    Some(name) => simple_name(label.text()) == name,
                    None => {
                        Some(self.evaluate(frame, label)).filter(|value| *value != Value::Unknown)?
                            == selector
                    }
                };
                if is_match {
                    return Some(statements);
                }
            }
            if labels.is_empty() {
                default = statements;
            }
        }
        Some(default)
    }

    fn switch(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Flow {
        match self.chosen_case(frame, node) {
            Some(statements) => self.block(frame, &statements).outside_switch(),
            None => {
                let selector = node.list("condition").first().map(|test| test.excerpt()).unwrap_or_default();
                let mut cases = Self::cases(node);
                if cases.iter().all(|(labels, _)| !labels.is_empty()) {
                    cases.push(Default::default());
                }
                let way = |(labels, statements): (Vec<Syntax>, _)| match labels.first() {
                    Some(label) => (format!("if `{selector}` is `{}`", label.excerpt()), statements),
                    None => (format!("if `{selector}` has no case"), statements),
                };
                self.either(frame, cases.into_iter().map(way).collect(), Flow::outside_switch)
            }
        }
    }

    /// Unrolls a loop while its course is known. One more round, under a condition, stands for any that are left.
    fn repeat(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) -> Flow {
        for start in node.fields("init") {
            self.statement(frame, start);
            self.evaluate(frame, start);
        }
        let is_for_each = node.kind() == "enhanced_for_statement";
        let list = self.evaluate_field(frame, node, "value");
        let mut elements = self.elements(&list).map(Vec::into_iter);
        let element = self.allocate(Value::Unknown, simple_name(node.field_text("type")));
        frame.locals.push((node.field_text("name"), element));
        let round = |m: &mut Self, frame: &mut Frame<'a>| {
            let flow = m.block(frame, node.field("body").as_slice());
            if flow != Flow::Break {
                node.fields("update").into_iter().for_each(|update| drop(m.evaluate(frame, update)));
            }
            flow
        };

        let mut skips_test = node.kind() == "do_statement";
        let mut last_flow = Flow::Next;
        while self.nested(node, |_| ()).is_some() && self.work < self.loop_start.unwrap_or(0) + MOST_LOOP_WORK
        {
            let goes_on = match &mut elements {
                Some(elements) => {
                    Value::Bool(elements.next().map(|value| self.store(element, value)).is_some())
                }
                None if is_for_each => Value::Unknown,
                None if std::mem::take(&mut skips_test) || node.field("condition").is_none() => {
                    Value::Bool(true)
                }
                None => self.evaluate_field(frame, node, "condition"),
            };
            match goes_on {
                Value::Bool(true) => last_flow = round(self, frame),
                Value::Bool(false) => return Flow::Next,
                _ => break,
            }
            match last_flow {
                Flow::Next | Flow::Continue => {}
                Flow::Perhaps { .. } => break,
                _ => return last_flow,
            }
        }

        let condition = format!("in rounds of the loop at {} that can't be counted", node.place());
        let may_return = self.perhaps(condition, |m| {
            m.store(element, Value::Unknown);
            m.forget_assigned(frame, node);
            round(m, frame).may_return()
        });
        let condition = format!("if the loop at {} ends", node.place());
        if may_return || last_flow.may_return() {
            Flow::Perhaps { condition, may_return: true, may_continue: false }
        } else {
            Flow::Next
        }
    }

    /// Makes the variables that a loop assigns unknown, as they are in an unknown round.
    fn forget_assigned(&mut self, frame: &mut Frame<'a>, node: Syntax<'a>) {
        for change in
            node.descendants().filter(|n| matches!(n.kind(), "assignment_expression" | "update_expression"))
        {
            let name = change.children().first().map_or("", |target| target.text());
            if let Some(slot) = self.variable(frame, name) {
                self.store(slot, Value::Unknown);
            }
        }
    }
}
