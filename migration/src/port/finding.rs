//! What a port could not carry over.

use std::fmt;

/// A line of one of the project's files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The path from the project's root, with forward slashes.
    pub file: String,
    /// From 1. `None` for a whole file.
    pub line: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&one_line(&self.file))?;
        self.line.map_or(Ok(()), |line| write!(formatter, ":{line}"))
    }
}

/// The kinds of work that are left to the user. Each has a section in the guide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// An argument that is known only when the game runs.
    Computed,
    /// A call that depends on a condition, or that is made after start-up.
    Later,
    /// The body of a subclass.
    Subclass,
    /// A material or a shader.
    Material,
    /// A setting that the chosen API lacks, or treats differently.
    Difference,
    /// A `.j3o` file.
    Model,
    /// A part of the game's own scene.
    Scene,
}

impl Topic {
    /// The heading of its section in `GUIDE.md`.
    pub fn section(self) -> &'static str {
        match self {
            Self::Computed => "Computed arguments",
            Self::Later => "Conditional and later calls",
            Self::Subclass => "Subclasses",
            Self::Material => "Materials",
            Self::Difference => "Settings that differ",
            Self::Model => "Models",
            Self::Scene => "The scene",
        }
    }
}

/// One thing that is left to the user.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// Its kind.
    pub topic: Topic,
    /// Where it is.
    pub place: Place,
    /// What was not carried over, and why, on one line.
    pub text: String,
}

impl Finding {
    pub(super) fn new(topic: Topic, place: Place, text: impl AsRef<str>) -> Self {
        Self { topic, place, text: one_line(text.as_ref()) }
    }
}

/// Makes users' text safe in a line comment or on a terminal: no line breaks, controls or direction marks.
pub(super) fn one_line(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
