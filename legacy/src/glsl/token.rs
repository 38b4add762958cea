//! Preprocessor tokens that remember their line.

use glsl_lang::ast::SmolStr;
use glsl_lang_pp::lexer::Lexer;
pub(super) use glsl_lang_pp::lexer::Token as Kind;

use super::fault::Line;

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub text: SmolStr,
    pub line: Line,
    pub follows_space: bool,
    /// Met inside its own macro's expansion, and so never expanded.
    pub is_spent: bool,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.kind == Kind::IDENT_KW
    }

    pub fn with_text(&self, kind: Kind, text: impl Into<SmolStr>) -> Self {
        Self { kind, text: text.into(), ..*self }
    }
}

/// Text, and the line that each part of it came from.
#[derive(Default)]
pub(super) struct MappedText {
    pub text: String,
    starts: Vec<(usize, Line)>,
}

impl MappedText {
    pub fn push(&mut self, line: Line, text: &str) {
        if self.starts.last().is_none_or(|&(_, last)| last != line) {
            self.starts.push((self.text.len(), line));
        }
        self.text.push_str(text);
    }

    pub fn line_at(&self, offset: usize) -> Line {
        self.starts[..self.starts.partition_point(|&(start, _)| start <= offset)].last()?.1
    }
}

/// The tokens of each logical line. Comments and empty lines are dropped.
pub(super) fn tokenize<'a>(lines: impl IntoIterator<Item = (Line, &'a str)>) -> Vec<Vec<Token>> {
    let mut joined = MappedText::default();
    for (line, text) in lines {
        match text.trim_end().strip_suffix('\\') {
            Some(continued) => joined.push(line, continued.trim_end_matches('\\')),
            None => joined.push(line, &format!("{text}\n")),
        }
    }
    // GLSL has no strings, but the lexer would read one up to the next quote, past the end of a line.
    joined.text = joined.text.replace('"', "'");

    let (mut logical_lines, mut tokens, mut follows_space) = (Vec::new(), Vec::new(), false);
    for lexed in Lexer::new(&joined.text) {
        match lexed.token {
            Kind::NEWLINE if !tokens.is_empty() => logical_lines.push(std::mem::take(&mut tokens)),
            Kind::NEWLINE | Kind::WS | Kind::COMMENT | Kind::LINECONT => follows_space = true,
            kind => tokens.push(Token {
                kind: if kind == Kind::DEFINED { Kind::IDENT_KW } else { kind },
                text: lexed.raw(&joined.text).into(),
                line: joined.line_at(lexed.range.start().into()),
                follows_space: std::mem::take(&mut follows_space),
                is_spent: false,
            }),
        }
    }
    logical_lines.extend((!tokens.is_empty()).then_some(tokens));
    logical_lines
}
