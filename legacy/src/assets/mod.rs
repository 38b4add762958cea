//! Finding a game's files, and decoding its images.

mod decode;
mod error;
mod folder;
mod image;
mod jar;
mod manager;
mod mipmaps;
mod name;
mod source;
mod stock;
mod texture;
mod upload;

pub use error::AssetError;
pub use folder::FolderSource;
pub use image::{ColorSpace, Image, ImageFormat, TextureType};
pub use jar::JarSource;
pub use manager::AssetManager;
pub(crate) use manager::wait_for;
pub use name::AssetName;
pub use source::{AssetSource, MemorySource};
pub use texture::{MagFilter, MinFilter, Texture, TextureKey, WrapAxis, WrapMode};
pub use upload::{GpuTexture, TextureCache};
