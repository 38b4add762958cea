use std::{
    fs::File,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use super::{AssetError, AssetName, AssetSource, source::read_bounded};

/// The files under a folder. A link that leads out of the folder is refused.
#[doc(alias = "FileLocator")]
#[derive(Clone, Debug)]
pub struct FolderSource {
    root: PathBuf,
}

impl FolderSource {
    /// Fails if `root` is not a folder that can be read.
    pub fn new(root: impl AsRef<Path>) -> Result<Self, AssetError> {
        let root = root.as_ref();
        let canonical = root.read_dir().and_then(|_| root.canonicalize());
        Ok(Self { root: canonical.map_err(|cause| AssetError::io(root.display(), cause))? })
    }
}

impl AssetSource for FolderSource {
    async fn read(&self, name: &AssetName) -> io::Result<Option<Vec<u8>>> {
        let path = match self.root.join(name.as_str()).canonicalize() {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            path => path?,
        };
        if !path.starts_with(&self.root) {
            let message = "it is a link that leads out of its root; add the link's target as a root";
            return Err(io::Error::new(ErrorKind::PermissionDenied, message));
        }
        let metadata = path.metadata()?;
        metadata.is_file().then(|| read_bounded(File::open(path)?, metadata.len())).transpose()
    }
}
