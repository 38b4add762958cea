//! Draws translated materials: in the scene ([`shader`]), into shadow maps ([`caster`]), and in the passes that run
//! a custom `PostShadow` technique ([`post_technique`]) or filter material ([`post_filter`]).

mod attributes;
mod binding;
mod block;
mod block_buffer;
mod caster;
mod context;
mod eye;
mod light_uniforms;
mod object_lights;
mod plan;
mod post_filter;
mod post_inputs;
mod post_pipeline;
mod post_technique;
mod shader;
mod shape;

pub(super) use attributes::attribute_named;
pub(crate) use context::GlslContext;
pub use post_filter::PostShadowMaterial;
pub(crate) use post_technique::PostShadowTechniques;
pub(crate) use shader::GlslShader;

use crate::TechniqueDef;

/// Whether a stage of `technique` is one of jME3's own shadow shaders, whose names start with `stem`.
fn is_stock(technique: &TechniqueDef, stage: super::Stage, stem: &str) -> bool {
    let name = technique.get_shader_names().map(|names| names[stage as usize]);
    name.and_then(|name| name.strip_prefix("Common/MatDefs/Shadow/"))
        .is_some_and(|file| file.starts_with(stem))
}
