use std::fmt;

use super::VarType;
use crate::assets::AssetError;

/// Why a material could not be loaded, changed or drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MaterialError {
    /// The material's own file could not be loaded.
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// A material or shader file has a mistake, or names a file that can't be loaded.
    #[error("{0}")]
    Invalid(Box<Diagnostic>),
    /// The material is valid in jME3, but needs something that has no counterpart here.
    #[error("{0}")]
    Unsupported(Box<Diagnostic>),
    /// The definition declares no such parameter.
    #[error(
        "{definition} has no parameter {name:?}: declare it under MaterialParameters, or check its spelling"
    )]
    UnknownParameter {
        /// The definition's asset name.
        definition: String,
        /// The name that was asked for.
        name: String,
    },
    /// The value is not of the parameter's type.
    #[error("the parameter {name} of {definition} is a {declared:?}, and can't be set to a {given:?}")]
    WrongType {
        /// The definition's asset name.
        definition: String,
        /// The parameter's name.
        name: String,
        /// The type in the definition.
        declared: VarType,
        /// The value's type.
        given: VarType,
    },
    /// The definition has no technique of that name with both a vertex and a fragment shader.
    #[error("{definition} has no {name} technique with a vertex and a fragment shader")]
    NoTechnique {
        /// The definition's asset name.
        definition: String,
        /// The technique's name.
        name: String,
    },
}

/// A line of one of the user's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The asset's name.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// What the line says.
    pub text: String,
}

/// A message about a line of a material or shader file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where.
    pub location: Location,
    /// The lines that led to that file, nearest first.
    pub reached_from: Vec<Location>,
}

impl Location {
    /// Long enough for any line that a person wrote.
    const MAX_SHOWN_CHARS: usize = 200;

    pub(crate) fn new(file: &str, line: usize, text: &str) -> Self {
        let shown = text.trim().chars().take(Self::MAX_SHOWN_CHARS);
        Self {
            file: file.to_owned(),
            line,
            text: shown.map(|c| if c.is_control() { ' ' } else { c }).collect(),
        }
    }

    pub(crate) fn says(&self, message: impl ToString) -> Diagnostic {
        Diagnostic { message: message.to_string(), location: self.clone(), reached_from: Vec::new() }
    }
}

impl Diagnostic {
    pub(crate) fn invalid(self) -> MaterialError {
        MaterialError::Invalid(Box::new(self))
    }

    pub(crate) fn unsupported(self) -> MaterialError {
        MaterialError::Unsupported(Box::new(self))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { file, line, text } = &self.location;
        write!(formatter, "{file}:{line}: {}\n{line:>5} | {text}", self.message)?;
        self.reached_from
            .iter()
            .try_for_each(|Location { file, line, .. }| write!(formatter, "\n      = from {file}:{line}"))
    }
}
