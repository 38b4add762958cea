//! The types of light and their options.

pub mod options;
pub mod source;
pub mod types;
