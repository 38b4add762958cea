use std::{
    collections::HashMap,
    io,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use super::{
    AssetError, AssetName, AssetSource, FolderSource, Image, JarSource, MinFilter, Texture, TextureKey,
    decode::decode, source::BoxedSource, stock,
};
use crate::material::MaterialDef;

/// The most bytes in a material or shader file.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// Loads materials and textures from a list of roots. Clones share the roots and the caches.
///
/// Roots are searched in the order in which they were added. After them come built-in stand-ins for
/// `Lighting.j3md`, `Unshaded.j3md` and the usual shader libraries.
///
/// Each `load_` method blocks, as in Java, and all but `load_model` have an `_async` form. In a browser the
/// blocking form works for sources that answer at once, and otherwise fails with [`AssetError::WouldBlock`].
#[derive(Clone, Default)]
pub struct AssetManager {
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    roots: Vec<Arc<dyn BoxedSource>>,
    texts: HashMap<AssetName, Text>,
    /// As in jME3, an image is shared only while something uses it.
    images: HashMap<TextureKey, Weak<Image>>,
    definitions: HashMap<AssetName, MaterialDef>,
}

/// A text asset, without a byte order mark and with `\n` ending each line.
#[derive(Clone)]
pub(crate) struct Text {
    pub content: Arc<str>,
    pub is_stand_in: bool,
}

impl AssetManager {
    /// A manager with no roots.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a root, to be searched after the others.
    #[doc(alias = "registerLocator")]
    pub fn register_locator(&self, source: impl AssetSource) {
        let mut state = self.state();
        state.roots.push(Arc::new(source));
        // The new root may hold what was missing, or what a stand-in was used for.
        state.texts.retain(|_, text| !text.is_stand_in);
        state.definitions.clear();
    }

    /// Adds the folder or jar at `path` as a root.
    pub fn register_path(&self, path: impl AsRef<Path>) -> Result<(), AssetError> {
        if path.as_ref().is_dir() {
            self.register_locator(FolderSource::new(path)?);
        } else {
            self.register_locator(JarSource::open(path)?);
        }
        Ok(())
    }

    /// Forgets what has been loaded, so that edited files are read again.
    #[doc(alias = "clearCache")]
    pub fn clear_cache(&self) {
        let mut state = self.state();
        *state = State { roots: std::mem::take(&mut state.roots), ..State::default() };
    }

    /// The bytes of an asset in one of the roots.
    #[doc(alias = "locateAsset")]
    pub fn load_bytes(&self, name: &str) -> Result<Vec<u8>, AssetError> {
        wait_for(self.load_bytes_async(name))
    }

    /// [`load_bytes`](Self::load_bytes), without blocking.
    pub async fn load_bytes_async(&self, name: &str) -> Result<Vec<u8>, AssetError> {
        let name = AssetName::new(name)?;
        let roots = self.state().roots.clone();
        for root in roots {
            if let Some(bytes) = root.read_boxed(&name).await.map_err(|cause| AssetError::io(&name, cause))? {
                return Ok(bytes);
            }
        }
        Err(AssetError::NotFound { name: name.to_string() })
    }

    /// Loads a PNG, JPEG, TGA or DDS image. Given only a name it flips the image and uses mipmaps, as in Java.
    #[doc(alias = "loadTexture")]
    pub fn load_texture(&self, key: impl Into<TextureKey>) -> Result<Texture, AssetError> {
        wait_for(self.load_texture_async(key.into()))
    }

    /// [`load_texture`](Self::load_texture), without blocking.
    pub async fn load_texture_async(&self, key: TextureKey) -> Result<Texture, AssetError> {
        let cached = self.state().images.get(&key).and_then(Weak::upgrade);
        let image = match cached {
            Some(image) => image,
            None => {
                let image = Arc::new(decode(&key, &self.load_bytes_async(&key.name).await?)?);
                self.state().images.insert(key.clone(), Arc::downgrade(&image));
                image
            }
        };
        let has_mipmaps = key.generate_mips || image.level_count() > 1;
        let mut texture = Texture::new(image);
        if has_mipmaps {
            texture.set_min_filter(MinFilter::Trilinear);
        }
        Ok(texture)
    }

    pub(crate) async fn load_text(&self, name: &AssetName) -> Result<Text, AssetError> {
        if let Some(text) = self.state().texts.get(name) {
            return Ok(text.clone());
        }
        let (bytes, is_stand_in) =
            match (self.load_bytes_async(name.as_str()).await, stock::stand_in(name.as_str())) {
                (Err(AssetError::NotFound { .. }), Some(text)) => (text.into(), true),
                (bytes, _) => (bytes?, false),
            };
        if bytes.len() > MAX_TEXT_BYTES {
            let message = format!("a material or shader file may have at most {} MiB", MAX_TEXT_BYTES >> 20);
            return Err(AssetError::io(name, io::Error::new(io::ErrorKind::FileTooLarge, message)));
        }
        let content = encoding_rs::UTF_8.decode(&bytes).0;
        let content = content.replace("\r\n", "\n").replace('\r', "\n");
        let text = Text { content: content.into(), is_stand_in };
        self.state().texts.insert(name.clone(), text.clone());
        Ok(text)
    }

    pub(crate) fn cached_definition(&self, name: &AssetName) -> Option<MaterialDef> {
        self.state().definitions.get(name).cloned()
    }

    pub(crate) fn cache_definition(&self, name: AssetName, definition: MaterialDef) {
        self.state().definitions.insert(name, definition);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn wait_for<T, E: From<AssetError>>(loading: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    pollster::block_on(loading)
}

#[cfg(target_family = "wasm")]
pub(crate) fn wait_for<T, E: From<AssetError>>(loading: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    use std::task::{Context, Poll, Waker};
    match std::pin::pin!(loading).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(loaded) => loaded,
        Poll::Pending => Err(AssetError::WouldBlock.into()),
    }
}
