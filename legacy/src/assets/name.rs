use std::fmt;

use super::AssetError;

/// A path from an asset root, with `/` between its parts. It can't name anything outside the root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetName(String);

impl AssetName {
    /// Resolves `.` and `..`, takes `\` for `/`, and drops a leading `/`.
    ///
    /// Fails if the name is empty, climbs above the root or names a drive.
    pub fn new(name: &str) -> Result<Self, AssetError> {
        let invalid = || AssetError::InvalidName { name: name.to_owned() };
        let mut parts = Vec::new();
        for part in name.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop().ok_or_else(invalid)?),
                _ if part.contains([':', '\0']) => return Err(invalid()),
                _ => parts.push(part),
            }
        }
        if parts.is_empty() { Err(invalid()) } else { Ok(Self(parts.join("/"))) }
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the name ends in a dot and `extension`, in any case.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.0.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }
}

impl fmt::Display for AssetName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
