use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek},
    path::Path,
    sync::{Mutex, PoisonError},
};

use zip::{ZipArchive, result::ZipError};

use super::{AssetError, AssetName, AssetSource, source::read_bounded};

trait Storage: Read + Seek + Send {}
impl<T: Read + Seek + Send> Storage for T {}

/// The files in a jar or zip archive. Only those that are asked for are unpacked.
#[doc(alias = "ZipLocator", alias = "ClasspathLocator")]
pub struct JarSource {
    archive: Mutex<ZipArchive<Box<dyn Storage>>>,
}

impl JarSource {
    /// Opens the archive at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, AssetError> {
        let path = path.as_ref();
        File::open(path)
            .and_then(|file| Self::index(Box::new(BufReader::new(file))))
            .map_err(|cause| AssetError::io(path.display(), cause))
    }

    /// Reads an archive that is already in memory.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self, AssetError> {
        Self::index(Box::new(Cursor::new(bytes))).map_err(|cause| AssetError::io("the archive", cause))
    }

    /// The names of the files in the archive.
    pub fn names(&self) -> Vec<AssetName> {
        let archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let files = archive.file_names().flatten().filter(|name| !name.ends_with('/'));
        files.filter_map(|name| AssetName::new(&name).ok()).collect()
    }

    fn index(storage: Box<dyn Storage>) -> io::Result<Self> {
        Ok(Self { archive: Mutex::new(ZipArchive::new(storage)?) })
    }
}

impl AssetSource for JarSource {
    async fn read(&self, name: &AssetName) -> io::Result<Option<Vec<u8>>> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        match archive.by_name(name.as_str()) {
            Ok(file) => {
                let size = file.size();
                read_bounded(file, size).map(Some)
            }
            Err(ZipError::FileNotFound) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}
