use std::{
    collections::BTreeMap,
    io::{self, Read},
    pin::Pin,
};

use super::{AssetError, AssetName};

/// The most bytes in one file of a folder or jar.
const MAX_ASSET_BYTES: u64 = 256 << 20;

/// A root that assets are read from. Its futures are `Send`, except in a browser.
///
/// ```
/// use inpass_legacy::{AssetManager, AssetName, AssetSource};
///
/// struct Generated;
///
/// impl AssetSource for Generated {
///     async fn read(&self, name: &AssetName) -> std::io::Result<Option<Vec<u8>>> {
///         Ok((name.as_str() == "Empty.j3md").then(|| b"MaterialDef Empty {}".to_vec()))
///     }
/// }
///
/// let assets = AssetManager::new();
/// assets.register_locator(Generated);
/// assert_eq!(assets.load_material_def("Empty.j3md")?.get_name(), "Empty");
/// # Ok::<(), inpass_legacy::MaterialError>(())
/// ```
#[doc(alias = "AssetLocator")]
#[cfg_attr(not(target_family = "wasm"), trait_variant::make(Send + Sync))]
#[allow(async_fn_in_trait, reason = "a browser's futures are never `Send`")]
pub trait AssetSource: 'static {
    /// The asset's bytes, or `None` if this root doesn't have it and the next should be asked.
    async fn read(&self, name: &AssetName) -> io::Result<Option<Vec<u8>>>;
}

#[cfg(not(target_family = "wasm"))]
type Reading<'a> = Pin<Box<dyn Future<Output = io::Result<Option<Vec<u8>>>> + Send + 'a>>;
#[cfg(target_family = "wasm")]
type Reading<'a> = Pin<Box<dyn Future<Output = io::Result<Option<Vec<u8>>>> + 'a>>;

/// [`AssetSource`] in a form that can stand behind `dyn`.
pub(super) trait BoxedSource: wgpu::WasmNotSendSync {
    fn read_boxed<'a>(&'a self, name: &'a AssetName) -> Reading<'a>;
}

impl<S: AssetSource> BoxedSource for S {
    fn read_boxed<'a>(&'a self, name: &'a AssetName) -> Reading<'a> {
        Box::pin(self.read(name))
    }
}

/// Reads a file that claims to hold `size` bytes. An archive may lie, so no more than that is read.
pub(super) fn read_bounded(file: impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size > MAX_ASSET_BYTES {
        let message = format!("it has {size} bytes, and the limit is {} MiB", MAX_ASSET_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    let mut bytes = Vec::new();
    file.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > size {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "it is longer than its stated size"));
    }
    Ok(bytes)
}

/// Assets held in memory, such as those from `include_bytes!`.
#[derive(Clone, Debug, Default)]
pub struct MemorySource {
    files: BTreeMap<AssetName, Vec<u8>>,
}

impl MemorySource {
    /// A root that holds `files`, given as names and contents.
    pub fn new<N: AsRef<str>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (N, B)>,
    ) -> Result<Self, AssetError> {
        let files = files.into_iter().map(|(name, bytes)| Ok((AssetName::new(name.as_ref())?, bytes.into())));
        Ok(Self { files: files.collect::<Result<_, AssetError>>()? })
    }
}

impl AssetSource for MemorySource {
    async fn read(&self, name: &AssetName) -> io::Result<Option<Vec<u8>>> {
        Ok(self.files.get(name).cloned())
    }
}
