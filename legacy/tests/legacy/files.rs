//! Asset roots for tests.

use inpass_legacy::{AssetManager, MemorySource};

/// A manager whose only root holds `files`.
pub fn assets_with<B: AsRef<[u8]>>(files: &[(&str, B)]) -> AssetManager {
    let assets = AssetManager::new();
    assets.register_locator(
        MemorySource::new(files.iter().map(|(name, bytes)| (name, bytes.as_ref()))).unwrap(),
    );
    assets
}

/// An image one texel wide: red above blue.
pub fn red_over_blue(format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_raw(1, 2, vec![255, 0, 0, 0, 0, 255])
        .unwrap()
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}
