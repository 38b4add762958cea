//! `inpass glsl`.

use std::path::PathBuf;

use super::{CommandError, print_line, write_file};

#[derive(Debug, clap::Args)]
pub struct Glsl {
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Glsl {
    pub(super) fn run(self) -> Result<(), CommandError> {
        let lookup = crate::es2::lookup()?;
        match self.out {
            Some(path) => write_file(&path, lookup.as_bytes()),
            None => print_line(lookup.trim_end()),
        }
    }
}
