/// An index into the lines of a [`Source`](super::Source), or `None` for a line that the translator wrote.
pub(super) type Line = Option<usize>;

/// A failure in one stage, before it is tied to the user's file.
#[derive(Debug)]
pub(super) struct Fault {
    pub line: Line,
    pub message: String,
    pub is_unsupported: bool,
}

impl Fault {
    pub fn invalid(line: Line, message: impl ToString) -> Self {
        Self { line, message: message.to_string(), is_unsupported: false }
    }

    pub fn unsupported(line: Line, what: impl std::fmt::Display) -> Self {
        Self { line, message: format!("unsupported: {what}"), is_unsupported: true }
    }
}
