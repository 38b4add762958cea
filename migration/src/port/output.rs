//! The new project's files.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::PortError;

#[derive(Default)]
pub(super) struct Files(BTreeMap<PathBuf, Content>);

enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl Files {
    pub fn add(&mut self, name: impl Into<PathBuf>, bytes: impl AsRef<[u8]>) {
        self.0.insert(name.into(), Content::Bytes(bytes.as_ref().into()));
    }

    /// The first file to be given a name keeps it.
    pub fn add_copy(&mut self, name: PathBuf, original: &Path) {
        self.0.entry(name).or_insert_with(|| Content::CopyOf(original.into()));
    }

    pub fn write(&self, folder: &Path) -> Result<(), PortError> {
        for (name, content) in &self.0 {
            let path = resolved(folder)?.join(name);
            let written = std::fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| {
                let mut file = std::fs::File::create_new(&path)?;
                match content {
                    Content::Bytes(bytes) => file.write_all(bytes),
                    Content::CopyOf(original) => {
                        std::io::copy(&mut std::fs::File::open(original)?, &mut file).map(drop)
                    }
                }
            });
            written.map_err(|source| PortError::Unwritable { path, source })?;
        }
        Ok(())
    }
}

/// `project` must be canonical.
pub(super) fn check_destination(folder: &Path, project: &Path) -> Result<(), PortError> {
    let place = resolved(folder)?;
    if place.starts_with(project) {
        return Err(PortError::InsideProject(folder.into()));
    }
    let is_empty = place.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if is_empty || place.symlink_metadata().is_err() {
        Ok(())
    } else {
        Err(PortError::Occupied(folder.into()))
    }
}

/// Where a path that may not exist yet leads, through links and `..`.
fn resolved(path: &Path) -> Result<PathBuf, PortError> {
    let absolute =
        std::path::absolute(path).map_err(|source| PortError::Unwritable { path: path.into(), source })?;
    let mut place = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            place.pop();
        } else {
            place.push(component);
            place = place.canonicalize().unwrap_or(place);
        }
    }
    Ok(place)
}
