//! Custom GLSL materials.

mod diagnostics;
mod drawing;
mod language;
mod lighting;
mod properties;
mod shadow_techniques;
mod translation;

use inpass_legacy::{
    AssetManager, LightMode, Material, MaterialError, MemorySource, TranslatedShader, TranslationOptions,
};

use crate::files::assets_with;

const PLAIN_VERTEX_SHADER: &str = "\
uniform mat4 g_WorldViewProjectionMatrix;
attribute vec3 inPosition;
void main() { gl_Position = g_WorldViewProjectionMatrix * vec4(inPosition, 1.0); }
";

const PLAIN_FRAGMENT_SHADER: &str = "void main() { gl_FragColor = vec4(1.0); }";

/// A definition with the given parameters and language, whose shaders are `a.vert` and `a.frag`.
fn definition(parameters: &str, language: &str) -> String {
    format!(
        "MaterialDef Test {{
    MaterialParameters {{ {parameters} }}
    Technique {{
        VertexShader {language} : a.vert
        FragmentShader {language} : a.frag
        WorldParameters {{ WorldViewProjectionMatrix }}
    }}
}}"
    )
}

/// A root with `files`, and plain ones for those of `a.j3m`, `a.j3md`, `a.vert` and `a.frag` that it lacks.
fn assets_around<B: AsRef<[u8]>>(files: &[(&str, B)]) -> AssetManager {
    let definition = definition("", "GLSL150");
    let plain = [
        ("a.j3m", "Material Test : a.j3md"),
        ("a.j3md", &definition),
        ("a.vert", PLAIN_VERTEX_SHADER),
        ("a.frag", PLAIN_FRAGMENT_SHADER),
    ];
    let own = files.iter().map(|(name, bytes)| (*name, bytes.as_ref()));
    assets_with(&plain.map(|(name, text)| (name, text.as_bytes())).into_iter().chain(own).collect::<Vec<_>>())
}

fn translate<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Result<TranslatedShader, MaterialError> {
    let material = assets_around(files).load_material("a.j3m")?;
    let technique = material.get_material_def().select_technique("Default", LightMode::Disable)?;
    material.translate(technique, &TranslationOptions::default()).map(std::sync::Arc::unwrap_or_clone)
}

/// The materials in `tests/assets`.
fn test_assets() -> AssetManager {
    let assets = AssetManager::new();
    assets.register_path(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assets")).unwrap();
    assets
}

/// A material whose definition has `body`, and whose shaders are in `tests/assets`.
fn material_of(body: &str) -> Material {
    let assets = test_assets();
    assets.register_locator(
        MemorySource::new([("a.j3md", format!("MaterialDef Test {{\n{body}\n}}"))]).unwrap(),
    );
    Material::new(&assets, "a.j3md").unwrap()
}

fn lit_material(is_per_vertex: bool) -> Material {
    let material = Material::new(&test_assets(), "Lit/Lit.j3md").unwrap();
    material.set_boolean("PerVertex", is_per_vertex).unwrap();
    material
}

const LIT_MODES: [LightMode; 4] =
    [LightMode::MultiPass, LightMode::SinglePass, LightMode::SinglePassAndImageBased, LightMode::StaticPass];

/// White, with a hole where x is under `Hole`.
pub fn flag() -> Material {
    Material::new(&test_assets(), "Shadows/Flag.j3md").unwrap()
}
