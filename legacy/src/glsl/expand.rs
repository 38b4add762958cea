//! Macro expansion, as in C.
//!
//! `glsl-lang`'s own expander has no bound on its work, and forty short lines can ask for 2⁴⁰ tokens.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use glsl_lang::ast::SmolStr;

use super::{
    fault::Fault,
    token::{Kind, Token, tokenize},
};

/// The most tokens that macros may produce in one stage, counting each step.
const MAX_STEPS: usize = 1_000_000;
/// The deepest nesting of macro calls inside arguments.
const MAX_DEPTH: usize = 64;
/// The longest token that `##` may make.
const MAX_PASTED_BYTES: usize = 1024;

struct Macro {
    /// The position of each parameter, if the macro is called like a function.
    parameters: Option<HashMap<SmolStr, usize>>,
    body: Vec<Token>,
}

enum Pending {
    Token(Token),
    EndOfMacro(SmolStr),
}

#[derive(Default)]
pub(super) struct Macros {
    defined: HashMap<SmolStr, Rc<Macro>>,
    expanding: HashSet<SmolStr>,
    steps: usize,
    /// Every macro that has been expanded, and not only tested for.
    pub expanded: HashSet<SmolStr>,
}

impl Macros {
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `rest` is what follows the name on a `#define` line.
    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Result<(), Fault> {
        let (parameters, body) = match rest {
            [open, rest @ ..] if open.kind == Kind::LPAREN && !open.follows_space => {
                let malformed =
                    || Fault::invalid(name.line, "a macro's parameters are distinct names between brackets");
                let close = rest.iter().position(|token| token.kind == Kind::RPAREN).ok_or_else(malformed)?;
                let mut parameters = HashMap::new();
                for parameter in rest[..close].split(|token| token.kind == Kind::COMMA).filter(|_| close > 0)
                {
                    match parameter {
                        [own]
                            if own.is_word()
                                && parameters.insert(own.text.clone(), parameters.len()).is_none() => {}
                        _ => return Err(malformed()),
                    }
                }
                (Some(parameters), &rest[close + 1..])
            }
            _ => (None, rest),
        };
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>, Fault> {
        self.expand_nested(tokens, 0)
    }

    fn expand_nested(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>, Fault> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::new();
        while let Some(mut token) = self.next(&mut pending) {
            token.is_spent |= self.expanding.contains(&token.text);
            let Some(definition) = self.defined.get(&token.text).filter(|_| !token.is_spent).cloned() else {
                output.push(token);
                continue;
            };
            if depth > MAX_DEPTH {
                return Err(Fault::invalid(
                    token.line,
                    format!("macro calls nest more than {MAX_DEPTH} deep"),
                ));
            }
            let mut arguments = Vec::new();
            if let Some(parameters) = &definition.parameters {
                let following = self.next(&mut pending);
                if following.as_ref().is_none_or(|following| following.kind != Kind::LPAREN) {
                    pending.extend(following.map(Pending::Token));
                    output.push(token);
                    continue;
                }
                arguments = self.take_arguments(&token, parameters.len(), &mut pending)?;
            }
            let replacement = self.substitute(&token, &definition, &arguments, depth)?;
            self.expanding.insert(token.text.clone());
            self.expanded.insert(token.text.clone());
            pending.push(Pending::EndOfMacro(token.text));
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOfMacro(name) => self.expanding.remove(&name),
            };
        }
    }

    fn spend(&mut self, call: &Token, steps: usize) -> Result<(), Fault> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return Err(Fault::invalid(call.line, format!("macros produce more than {MAX_STEPS} tokens")));
        }
        Ok(())
    }

    fn take_arguments(
        &mut self,
        call: &Token,
        count: usize,
        pending: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>, Fault> {
        let name = &call.text;
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            self.spend(call, 1)?;
            let token = self
                .next(pending)
                .ok_or_else(|| Fault::invalid(call.line, format!("the call of {name} has no `)`")))?;
            match token.kind {
                Kind::RPAREN if depth == 0 => break,
                Kind::COMMA if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                kind => {
                    depth += i32::from(kind == Kind::LPAREN) - i32::from(kind == Kind::RPAREN);
                    argument.push(token);
                }
            }
        }
        if count > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != count {
            return Err(Fault::invalid(
                call.line,
                format!("{name} takes {count} arguments, not {}", arguments.len()),
            ));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        call: &Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>, Fault> {
        let body = &definition.body;
        let is_paste = |index: usize| body.get(index).is_some_and(|token| token.kind == Kind::PP_CONCAT);
        let mut output: Vec<Token> = Vec::new();
        let mut has_left_operand = false;
        self.spend(call, 1 + body.len())?;
        for (index, token) in body.iter().enumerate().filter(|&(index, _)| !is_paste(index)) {
            let is_right_operand = is_paste(index.wrapping_sub(1));
            let mut piece = match definition.parameters.as_ref().and_then(|all| all.get(&token.text)) {
                None => vec![Token { line: call.line, ..token.clone() }],
                Some(&position) => {
                    let mut argument = arguments[position].clone();
                    self.spend(call, argument.len())?;
                    if !is_right_operand && !is_paste(index + 1) {
                        argument = self.expand_nested(argument, depth + 1)?;
                        self.spend(call, argument.len())?;
                    }
                    argument
                }
            };
            has_left_operand &= is_right_operand;
            if let Some(right) = piece.first_mut() {
                if let Some(left) = output.pop_if(|_| has_left_operand) {
                    *right = paste(&left, right)?;
                }
                has_left_operand = true;
            }
            output.extend(piece);
        }
        Ok(output)
    }
}

fn paste(left: &Token, right: &Token) -> Result<Token, Fault> {
    let text = format!("{}{}", left.text, right.text);
    match &tokenize([(left.line, text.as_str())]).concat()[..] {
        [token] if text.len() <= MAX_PASTED_BYTES => Ok(token.clone()),
        _ => Err(Fault::invalid(
            left.line,
            format!("## doesn't make one token of at most {MAX_PASTED_BYTES} bytes here"),
        )),
    }
}
