use std::path::{Path, PathBuf};

/// Why a scene could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum SceneError {
    /// The file is missing or can't be opened.
    #[error("can't read {}: {source}; check the path", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// The file's extension is none that has a loader.
    #[error("{}: unknown kind of scene; give a .json, .gltf, .glb or .obj file", path.display())]
    UnknownKind {
        /// The file.
        path: PathBuf,
    },
    /// The file has bad syntax, an unknown key or a bad value.
    #[error("{}: {place}: {problem}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The key or line, such as `lights[2].range`.
        place: String,
        /// What is wrong, and what would be right.
        problem: String,
    },
    /// A file that the scene names could not be loaded.
    #[error("{}: {place}: {source}", path.display())]
    Linked {
        /// The file that holds the name.
        path: PathBuf,
        /// The key that holds the name.
        place: String,
        /// What is wrong with the named file.
        source: Box<SceneError>,
    },
    /// A glTF is damaged, lacks a file, or needs an extension.
    #[error("{}: {source}", path.display())]
    Gltf {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        source: inpass_legacy::gltf::GltfError,
    },
}

/// A key in a file, which makes the errors about its value.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub path: &'a Path,
    key: String,
}

impl<'a> Place<'a> {
    pub fn new(path: &'a Path, key: impl Into<String>) -> Self {
        Self { path, key: key.into() }
    }

    pub fn at(&self, key: &str) -> Self {
        Self::new(self.path, format!("{}.{key}", self.key))
    }

    pub fn invalid(&self, problem: impl ToString) -> SceneError {
        SceneError::Invalid { path: self.path.into(), place: self.key.clone(), problem: problem.to_string() }
    }

    pub fn linked(&self, source: SceneError) -> SceneError {
        SceneError::Linked { path: self.path.into(), place: self.key.clone(), source: source.into() }
    }

    pub fn require(&self, holds: bool, problem: &str) -> Result<(), SceneError> {
        if holds { Ok(()) } else { Err(self.invalid(problem)) }
    }
}

/// Names the key at which JSON failed to parse.
pub(super) fn bad_json(path: &Path, error: serde_path_to_error::Error<serde_json::Error>) -> SceneError {
    let key = error.path().to_string();
    let place = if matches!(key.as_str(), "." | "?") { "top level".into() } else { key };
    Place::new(path, place).invalid(error.inner())
}
