//! Translates a technique's GLSL to WGSL, with shadows added.
//!
//! 1. [`source`] expands `#import`, and [`unroll`] `#for` and `#struct`, when the definition is loaded.
//! 2. [`preprocess`] applies the defines, and [`words`] renames what has since become reserved.
//! 3. [`parse`] reads the author's code between a prelude and a wrapper (see `shaders/glsl/`), and [`globals`]
//!    lists what it declares.
//! 4. [`shadows`] picks the wrapper's entry point from how the author's code reads the lights.
//! 5. [`assemble`] writes Vulkan's GLSL 4.50. [`uniforms`] and [`varyings`] bind the inputs, [`rewrite`] changes
//!    the code, and [`print`] writes it.
//! 6. [`compile`] has glslang turn that into SPIR-V, and [`wgsl`] has naga turn the SPIR-V into WGSL.

mod assemble;
mod cache;
mod compile;
mod constant;
pub(crate) mod draw;
mod expand;
mod export;
mod fault;
mod globals;
mod isolate;
mod options;
mod parse;
mod preprocess;
mod print;
mod rewrite;
mod shadows;
mod source;
mod syntax;
mod token;
mod translate;
mod types;
mod uniforms;
mod unroll;
mod varyings;
mod wgsl;
mod words;

pub(crate) use cache::Translations;
pub use draw::PostShadowMaterial;
pub use export::{ExportInput, InputRole, WgslExport};
pub use options::{Shadowing, TranslationOptions};
pub use shadows::ShadowMethod;
pub(crate) use source::Source;
pub use translate::TranslatedShader;
pub use types::{Numeric, Scalar};
pub use uniforms::Uniform;
pub(crate) use unroll::MAX_SOURCE_BYTES;
pub use wgsl::TextureSlot;

/// Also an index, in everything that comes in pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Vertex,
    Fragment,
}
