//! Writes a technique as WGSL for people to keep.
//!
//! Drawing goes through glslang and naga, whose output is exact and unreadable. This prints the author's syntax tree
//! instead, statement by statement, and adds only what WGSL asks for: conversions, pointers and temporaries. Each
//! global is printed when it is first used, so unused library code stays out.

mod builtins;
mod calls;
mod constructors;
mod declarations;
mod expressions;
mod statements;
mod typed;

use super::translate::with_job;
use super::{Numeric, Stage, TranslationOptions};
use crate::{Material, MaterialError, TechniqueDef, TextureType};

/// A technique's two stages, as the functions `vertex_main` and `fragment_main` of one piece of WGSL.
///
/// They work on private variables with the author's names, in OpenGL's conventions, and may be called again and
/// again. Entry points are left to you: see [`inputs`](Self::inputs).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WgslExport {
    /// The author's structs, constants, variables and functions.
    pub code: String,
    /// What the code reads or passes on, in order of first use.
    pub inputs: Vec<ExportInput>,
    /// The variable that `fragment_main` leaves its colour in, if it writes one.
    pub color: Option<String>,
    /// Whether `fragment_main` may discard.
    pub discards: bool,
}

/// A value that enters an exported stage, or leaves the vertex stage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportInput {
    /// Its name in the code.
    pub name: String,
    /// Where it comes from.
    pub role: InputRole,
    /// For an attribute, the one of a mesh that fills it.
    pub attribute: Option<inpass::forward::Attribute>,
    /// Its type, or that of its elements. A texture's is `vec4`.
    pub numeric: Numeric,
    /// Its length, if it is an array.
    pub array_length: Option<usize>,
    /// Whether the vertex stage uses it.
    pub in_vertex: bool,
    /// Whether the fragment stage uses it.
    pub in_fragment: bool,
}

/// Where an [`ExportInput`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputRole {
    /// An `m_` uniform, read as a field of a variable `material` that you declare. There a `bool` is a `u32`, and an
    /// array's scalars and vectors are widened to four components.
    Parameter,
    /// A texture that you declare, with a sampler under the same name and `_sampler`.
    Texture(TextureType),
    /// Any other uniform, or a `gl_` variable. The code declares it, as it does the rest.
    Engine,
    /// A vertex attribute.
    Attribute,
    /// A varying.
    Varying {
        /// Whether it is not interpolated.
        is_flat: bool,
    },
}

impl Material {
    /// Writes `technique` as readable WGSL, with the defines that the material has now. Names in `taken`, and those
    /// that WGSL reserves, get an underscore added.
    ///
    /// It does not check the GLSL as [`translate`](Self::translate) does: validate what it gives.
    pub fn export_wgsl(
        &self,
        technique: &TechniqueDef,
        options: &TranslationOptions,
        taken: &[&str],
    ) -> Result<WgslExport, MaterialError> {
        with_job(technique, &self.defines(technique), options, |job| {
            let mut module = declarations::Module::new(taken);
            job.each_stage(|stage: Stage| module.add_stage(&job.read(stage)?))?;
            Ok(module.finish())
        })
    }
}
