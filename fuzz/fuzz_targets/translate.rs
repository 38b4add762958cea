//! The preprocessor, the rewrite, glslang and naga. The input is a vertex shader, a `~` and a fragment shader.
#![no_main]

use inpass_legacy::{AssetManager, LightMode, Material, MemorySource, Shadowing, TranslationOptions};

const DEFINITION: &[u8] = include_bytes!("translate.j3md");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let assets = AssetManager::new();
    let shaders = ["a.vert", "a.frag"].into_iter().zip(input.splitn(2, |&byte| byte == b'~'));
    assets.register_locator(
        MemorySource::new(shaders.chain([("a.j3md", DEFINITION)])).expect("the names are valid"),
    );
    let material =
        Material::new(&assets, "a.j3md").expect("faults in shaders wait until they are translated");

    let mode = [LightMode::SinglePass, LightMode::MultiPass][input.len() % 2];
    let shadowing = [Shadowing::Off, Shadowing::Legacy, Shadowing::PerLight][input.len() % 3];
    let technique =
        material.get_material_def().select_technique("Default", mode).expect("both modes are there");
    // A panic on the translator's own thread stops the fuzzer too.
    if let Err(error) = material.translate(technique, &TranslationOptions { shadowing, ..Default::default() })
    {
        assert!(!error.to_string().is_empty());
    }
});
