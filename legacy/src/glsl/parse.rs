//! From tokens to a syntax tree whose size and depth are bounded.

use glsl_lang::{
    ast::{self, Node, NodeContent},
    parse::DefaultParse,
    visitor::{Host, Visit, Visitor},
};

use super::{
    fault::{Fault, Line},
    token::{Kind, MappedText, Token, tokenize},
};

/// The most tokens in one stage, after preprocessing. The largest stock shader has a tenth of this.
const MAX_TOKENS: usize = 250_000;

/// The deepest nesting of statements and expressions. A chain such as `a + b + c` nests by one for each term.
const MAX_DEPTH: usize = 256;

/// Tells the line of a node of the tree that it came with.
pub(super) struct Lines(MappedText);

impl Lines {
    pub fn of<T: NodeContent>(&self, node: &Node<T>) -> Line {
        self.0.line_at(node.span?.range().start().into())
    }
}

pub(super) fn parse(tokens: &[Token]) -> Result<(ast::TranslationUnit, Lines), Fault> {
    if let Some(excess) = tokens.get(MAX_TOKENS) {
        return Err(Fault::invalid(excess.line, format!("the shader has more than {MAX_TOKENS} tokens")));
    }
    let mut text = MappedText::default();
    for token in tokens {
        match token.kind {
            Kind::ERROR | Kind::HASH | Kind::BACKSLASH | Kind::PP_CONCAT => {
                let start: String = token.text.chars().take(2).collect();
                return Err(Fault::invalid(
                    token.line,
                    format!("{start:?} can't stand here, or is never closed"),
                ));
            }
            // The parser refuses a bit pattern such as 0x80000000, which GLSL allows.
            Kind::DIGITS if is_negative_bit_pattern(&token.text) => {
                text.push(token.line, &format!("int({}u)", token.text))
            }
            _ => text.push(token.line, &token.text),
        }
        text.push(token.line, " ");
    }

    let unit = ast::TranslationUnit::parse(&text.text).map_err(|error| {
        let offset = error.pos().start().into();
        let found = text.text.get(offset..).and_then(|rest| rest.split_whitespace().next());
        match (text.line_at(offset), found) {
            (Some(line), Some(found)) => {
                Fault::invalid(Some(line), format!("syntax error at `{found}`, or just before it"))
            }
            _ => Fault::invalid(
                tokens.iter().rev().find_map(|token| token.line),
                "the shader ends too soon: a `}` or `;` is missing",
            ),
        }
    })?;
    let mut depth = Depth::default();
    unit.visit(&mut depth);
    match depth.first_too_deep {
        Some(offset) => {
            Err(Fault::invalid(text.line_at(offset), format!("the code nests more than {MAX_DEPTH} deep")))
        }
        None => Ok((unit, Lines(text))),
    }
}

/// `None` unless the tokens are one expression.
pub(super) fn parse_expression(tokens: Vec<Token>) -> Option<ast::Expr> {
    // The library parses only whole shaders, so the expression becomes an initialiser.
    let around = |text| tokenize([(None, text)]).concat();
    let (unit, _) = parse(&[around("int value ="), tokens, around(";")].concat()).ok()?;
    let [external] = <[_; 1]>::try_from(unit.0).ok()?;
    let ast::ExternalDeclarationData::Declaration(declaration) = external.content else { return None };
    let ast::DeclarationData::InitDeclaratorList(list) = declaration.content else { return None };
    let ast::InitializerData::Simple(value) = list.content.head.content.initializer?.content else {
        return None;
    };
    Some(*value)
}

fn is_negative_bit_pattern(literal: &str) -> bool {
    let digits = literal.strip_prefix("0x").or_else(|| literal.strip_prefix("0X"));
    digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).is_some_and(|bits| bits.cast_signed() < 0)
}

/// Finds depth from the nodes' extents, since a visitor isn't told when it leaves a node.
#[derive(Default)]
struct Depth {
    open_ends: Vec<usize>,
    first_too_deep: Option<usize>,
}

impl Depth {
    fn enter<T: NodeContent>(&mut self, node: &Node<T>) -> Visit {
        let Some(range) = node.span.map(|span| std::ops::Range::<usize>::from(span.range())) else {
            return Visit::Children;
        };
        while self.open_ends.pop_if(|end| *end <= range.start).is_some() {}
        self.open_ends.push(range.end);
        if self.open_ends.len() > MAX_DEPTH {
            self.first_too_deep.get_or_insert(range.start);
        }
        if self.first_too_deep.is_some() { Visit::Parent } else { Visit::Children }
    }
}

impl Visitor for Depth {
    fn visit_expr(&mut self, node: &ast::Expr) -> Visit {
        self.enter(node)
    }

    fn visit_statement(&mut self, node: &ast::Statement) -> Visit {
        self.enter(node)
    }

    fn visit_initializer(&mut self, node: &ast::Initializer) -> Visit {
        self.enter(node)
    }

    fn visit_struct_specifier(&mut self, node: &ast::StructSpecifier) -> Visit {
        self.enter(node)
    }
}
