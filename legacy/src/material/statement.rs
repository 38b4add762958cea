//! The block syntax that `.j3md` and `.j3m` files share.

use std::str::FromStr;

use super::{Location, MaterialError};

/// Real files nest five deep at most.
const MAX_DEPTH: usize = 32;

/// Text up to a line break, semicolon or brace, and the block that follows it.
pub(super) struct Statement<'a> {
    pub text: &'a str,
    pub children: Vec<Statement<'a>>,
    file: &'a str,
    line: usize,
    line_text: &'a str,
}

impl<'a> Statement<'a> {
    /// The file's one outermost statement. Blocks still open at the end are closed, as jME3 does.
    pub fn parse_root(file: &'a str, source: &'a str) -> Result<Self, MaterialError> {
        let mut open = vec![Self { text: "", children: Vec::new(), file, line: 1, line_text: "" }];
        for (index, line_text) in source.lines().enumerate() {
            let code = line_text.split_once("//").map_or(line_text, |(code, _comment)| code);
            for piece in code.split_inclusive([';', '{', '}']) {
                let text = piece.trim_end_matches([';', '{', '}']).trim();
                let here = || Self { text, children: Vec::new(), file, line: index + 1, line_text };
                let depth = open.len();
                let siblings = &mut open[depth - 1].children;
                if !text.is_empty() {
                    siblings.push(here());
                }
                if piece.ends_with('{') {
                    let owner =
                        siblings.pop().ok_or_else(|| here().error("this block has no name before it"))?;
                    if depth > MAX_DEPTH {
                        return Err(here().error(format!("blocks nest more than {MAX_DEPTH} deep")));
                    }
                    open.push(owner);
                } else if piece.ends_with('}') && !Self::close_block(&mut open) {
                    return Err(here().error("this `}` closes no block"));
                }
            }
        }
        while Self::close_block(&mut open) {}

        let mut roots = std::mem::take(&mut open[0].children).into_iter();
        match (roots.next(), roots.next()) {
            // How jME3 retires a definition.
            (Some(first), _) if first.keyword().0 == "Exception" => Err(first.error(first.keyword().1)),
            (Some(root), None) => Ok(root),
            (Some(_), Some(second)) => {
                Err(second.error("a file has one outermost block, and this stands outside it"))
            }
            (None, _) => Err(open[0].error("the file is empty")),
        }
    }

    fn close_block(open: &mut Vec<Self>) -> bool {
        let depth = open.len();
        let Some(block) = open.pop_if(|_| depth > 1) else { return false };
        open[depth - 2].children.push(block);
        true
    }

    /// The first word, and the rest.
    pub fn keyword(&self) -> (&'a str, &'a str) {
        let end = self.text.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(self.text.len());
        (&self.text[..end], self.text[end..].trim())
    }

    /// What stands before the first colon, and what stands after it.
    pub fn split_at_colon(&self) -> (&'a str, Option<&'a str>) {
        match self.text.split_once(':') {
            Some((before, after)) => (before.trim(), Some(after.trim())),
            None => (self.text, None),
        }
    }

    /// Reads `word` as one of the names of an enumeration.
    pub fn choice<T: FromStr + strum::VariantNames>(&self, word: &str) -> Result<T, MaterialError> {
        word.parse().map_err(|_| self.error(format!("{word:?} is not one of {}", T::VARIANTS.join(", "))))
    }

    /// Reads exactly `N` numbers, written as Java allows.
    pub fn floats<const N: usize>(&self, text: &str) -> Result<[f32; N], MaterialError> {
        let float = |word: &str| word.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(word).parse().ok();
        let floats: Option<Vec<f32>> = text.split_whitespace().map(float).collect();
        floats.and_then(|floats| floats.try_into().ok()).ok_or_else(|| match N {
            1 => self.error(format!("expected a number, found {text:?}")),
            _ => self.error(format!("expected {N} numbers with spaces between them, found {text:?}")),
        })
    }

    pub fn location(&self) -> Location {
        Location::new(self.file, self.line, self.line_text)
    }

    pub fn error(&self, message: impl ToString) -> MaterialError {
        self.location().says(message).invalid()
    }
}
