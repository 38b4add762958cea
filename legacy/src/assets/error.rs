use std::{io, sync::Arc};

/// Why an asset could not be loaded.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AssetError {
    /// The name is empty, or leads out of its root.
    #[error("{name:?} is not an asset name: give a path from the asset root that stays inside it")]
    InvalidName {
        /// The name as it was given.
        name: String,
    },
    /// No root holds the asset.
    #[doc(alias = "AssetNotFoundException")]
    #[error("{name} is in none of the asset roots: {}", advice_for_missing(name))]
    NotFound {
        /// The asset's name.
        name: String,
    },
    /// A root or a file in it could not be read.
    #[error("can't read {name}: {cause}")]
    Io {
        /// The asset's name, or the root's path.
        name: String,
        /// What the source reported.
        cause: Arc<io::Error>,
    },
    /// The bytes are no image that can be used.
    #[error("can't use the image {name}: {reason}")]
    Image {
        /// The image's name.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A blocking call met a source that has to wait, in a browser.
    #[error("the asset source has to wait, and a browser can't block: use the `_async` form of this call")]
    WouldBlock,
}

impl AssetError {
    pub(super) fn io(name: impl ToString, cause: impl Into<io::Error>) -> Self {
        Self::Io { name: name.to_string(), cause: Arc::new(cause.into()) }
    }

    pub(super) fn image(name: impl ToString, reason: impl ToString) -> Self {
        Self::Image { name: name.to_string(), reason: reason.to_string() }
    }
}

fn advice_for_missing(name: &str) -> &'static str {
    if name.starts_with("Common/") {
        "add the jME3 jar that has it (jme3-core, jme3-effects or jme3-terrain) as a root"
    } else {
        "check its spelling and case, or add the folder or jar that has it"
    }
}
