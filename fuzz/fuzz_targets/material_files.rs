//! The material parser and the import expander. The input is five files with a `~` between each two.
#![no_main]

use inpass_legacy::{AssetManager, LightMode, MemorySource};

const NAMES: [&str; 5] = ["a.j3m", "a.j3md", "a.vert", "a.frag", "a.glsllib"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let assets = AssetManager::new();
    let files = NAMES.into_iter().zip(input.split(|&byte| byte == b'~'));
    assets.register_locator(MemorySource::new(files).expect("the names are valid"));
    let selected = assets.load_material(NAMES[0]).and_then(|material| {
        let technique = material.get_material_def().select_technique("Default", LightMode::SinglePass)?;
        Ok(material.defines(technique))
    });
    if let Err(error) = selected {
        assert!(!error.to_string().is_empty());
    }
});
