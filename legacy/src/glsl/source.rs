//! One stage's text with its imports in place, and where each line came from.

use std::{collections::HashSet, sync::Arc, vec};

use super::{
    fault::{Fault, Line},
    unroll::{NumberedLine, unroll},
};
use crate::{
    assets::{AssetManager, AssetName},
    material::{Diagnostic, Location, MaterialError},
};

/// The longest chain of imports.
const MAX_IMPORT_DEPTH: usize = 64;

#[derive(Debug)]
pub(crate) struct Source {
    files: Vec<File>,
    /// Each line, after the index of its file.
    lines: Vec<(usize, NumberedLine)>,
    /// Where the definition names the first file.
    named_at: Location,
}

#[derive(Debug)]
struct File {
    name: AssetName,
    text: Arc<str>,
    /// The file and line of the `#import`. The first file has none.
    imported_at: Option<(usize, usize)>,
}

impl Source {
    /// As in jME3, each file goes in once, at its first mention, even inside a false conditional.
    ///
    /// The text is taken out of `budget`, which starts at [`MAX_SOURCE_BYTES`](super::MAX_SOURCE_BYTES).
    pub async fn load(
        assets: &AssetManager,
        name: &AssetName,
        named_at: &Location,
        budget: &mut usize,
    ) -> Result<Self, MaterialError> {
        let text = assets.load_text(name).await.map_err(|error| named_at.says(error).invalid())?.content;
        let first = File { name: name.clone(), text, imported_at: None };
        let mut source = Self { files: vec![first], lines: Vec::new(), named_at: named_at.clone() };
        let mut seen = HashSet::from([name.clone()]);
        let mut open = vec![source.unroll_last_file(budget)?];

        while let Some((file, rest)) = open.last_mut() {
            let file = *file;
            let Some(line) = rest.next() else {
                open.pop();
                continue;
            };
            let Some(argument) = line.text.trim_start().strip_prefix("#import") else {
                source.lines.push((file, line));
                continue;
            };
            let fail = |message: String| source.diagnostic(file, line.number, message).invalid();
            let quoted = argument
                .split('"')
                .nth(1)
                .ok_or_else(|| fail("#import takes a name in double quotes".into()))?;
            let name = AssetName::new(quoted).map_err(|error| fail(error.to_string()))?;
            if open.iter().any(|(file, _)| source.files[*file].name == name) {
                return Err(fail(format!("{name} imports itself: move what both files need into a third")));
            }
            if open.len() > MAX_IMPORT_DEPTH {
                return Err(fail(format!("imports nest more than {MAX_IMPORT_DEPTH} deep")));
            }
            if seen.insert(name.clone()) {
                let text = assets.load_text(&name).await.map_err(|error| fail(error.to_string()))?.content;
                source.files.push(File { name, text, imported_at: Some((file, line.number)) });
                open.push(source.unroll_last_file(budget)?);
            }
        }
        Ok(source)
    }

    fn unroll_last_file(
        &self,
        budget: &mut usize,
    ) -> Result<(usize, vec::IntoIter<NumberedLine>), MaterialError> {
        let file = self.files.len() - 1;
        let lines = unroll(&self.files[file].text, budget);
        Ok((
            file,
            lines.map_err(|(number, message)| self.diagnostic(file, number, message).invalid())?.into_iter(),
        ))
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (Line, &str)> {
        self.lines.iter().enumerate().map(|(index, (_, line))| (Some(index), line.text.as_str()))
    }

    /// A fault that has no line of its own is shown where the definition names the shader.
    pub(super) fn error(&self, fault: Fault) -> MaterialError {
        let diagnostic = match fault.line.map(|index| &self.lines[index]) {
            Some((file, line)) => self.diagnostic(*file, line.number, fault.message),
            None => self.named_at.says(fault.message),
        };
        if fault.is_unsupported { diagnostic.unsupported() } else { diagnostic.invalid() }
    }

    fn diagnostic(&self, file: usize, number: usize, message: String) -> Diagnostic {
        let locate = |(file, number): (usize, usize)| {
            let File { name, text, .. } = &self.files[file];
            Location::new(name.as_str(), number, text.lines().nth(number - 1).unwrap_or(""))
        };
        let imports =
            std::iter::successors(self.files[file].imported_at, |&(file, _)| self.files[file].imported_at);
        let reached_from = imports.map(locate).chain([self.named_at.clone()]).collect();
        Diagnostic { message, location: locate((file, number)), reached_from }
    }
}
