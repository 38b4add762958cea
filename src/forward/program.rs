//! Shaders, and the state that they draw with.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Weak};

use super::mesh::Attribute;
use crate::gpu::bindings::ShadowBindings;

/// A program's shaders. Their bind groups are:
///
/// | Group | Holds |
/// |---|---|
/// | 0 | The frame at binding 0, and the draw's own uniform block at binding 1 |
/// | 1 | The shadows, as [`ShadowBindings::group(1)`](crate::ShadowBindings::group) |
/// | 2 | The material's group, if it has one |
/// | 3 | The light lists, for [`ProgramSource::Lit`] and for modules that have the library |
///
/// Keep uniforms in the draw's block rather than in group 2: lavapipe 22.3 can crash on a stage with more than
/// three uniform blocks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ProgramSource {
    /// WGSL that defines `inpass_shade` and calls `inpass_lights`. It is followed by
    /// [`ProgramSource::library`] and the renderer's [`TechniqueDefLogic`](crate::TechniqueDefLogic).
    Lit(Cow<'static, str>),
    /// WGSL that finds its own lights, or has none. It is followed by [`ProgramSource::library`].
    Unlit(Cow<'static, str>),
    /// Finished modules.
    Modules {
        /// For the vertex stage.
        vertex: wgpu::ShaderModule,
        /// For the fragment stage.
        fragment: wgpu::ShaderModule,
        /// Whether the fragment module has [`ProgramSource::library`]'s pipeline constants, which are then set.
        has_library: bool,
    },
}

impl ProgramSource {
    /// The shadow lookup, and `shaders/forward/frame.wgsl`: the frame's uniforms and the instance's inputs.
    pub fn library() -> String {
        ShadowBindings::group(1).wgsl() + include_str!("../../shaders/forward/frame.wgsl")
    }

    pub(super) fn is_lit(&self) -> bool {
        matches!(self, Self::Lit(_))
    }

    pub(super) fn has_light_lists(&self) -> bool {
        matches!(self, Self::Lit(_) | Self::Modules { has_library: true, .. })
    }
}

/// How fragments reach the target. Winding and depth are stated for an unmirrored object and a camera with
/// ordinary depth; the renderer turns them round for others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RenderState {
    /// Default: back faces.
    pub cull: Option<wgpu::Face>,
    /// Default: none.
    pub blend: Option<wgpu::BlendState>,
    /// Default: all.
    pub color_writes: wgpu::ColorWrites,
    /// Default: true.
    pub depth_write: bool,
    /// Default: less or equal.
    pub depth_compare: wgpu::CompareFunction,
    /// Default: none. It applies to triangles only.
    pub depth_bias: wgpu::DepthBiasState,
}

impl Default for RenderState {
    fn default() -> Self {
        Self {
            cull: Some(wgpu::Face::Back),
            blend: None,
            color_writes: wgpu::ColorWrites::ALL,
            depth_write: true,
            depth_compare: wgpu::CompareFunction::LessEqual,
            depth_bias: Default::default(),
        }
    }
}

/// What a [`Program`] is made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProgramDescriptor {
    /// Its name in errors.
    pub label: Cow<'static, str>,
    /// Its shaders.
    pub source: ProgramSource,
    /// The vertex stage's entry point.
    pub vertex_entry: Cow<'static, str>,
    /// The fragment stage's entry point.
    pub fragment_entry: Cow<'static, str>,
    /// Values for the fragment stage's pipeline constants. A single WGSL source gets them in both stages.
    /// Setting one of the lookup's, such as `INPASS_SOFT_FILTERS`, saves the pipelines for its other value.
    pub constants: Vec<(&'static str, i32)>,
    /// The mesh attributes that it reads, and their locations, from 0 to 10. The instance has 11 to 15.
    pub attributes: Vec<(Attribute, u32)>,
    /// The layout of group 2.
    pub material_entries: Vec<wgpu::BindGroupLayoutEntry>,
    /// Culling, blending and depth.
    pub state: RenderState,
}

impl ProgramDescriptor {
    /// An opaque program whose entry points are `vertex` and `fragment`, and that reads the position at location 0
    /// and the normal at 1.
    pub fn new(label: impl Into<Cow<'static, str>>, source: ProgramSource) -> Self {
        Self {
            label: label.into(),
            source,
            vertex_entry: "vertex".into(),
            fragment_entry: "fragment".into(),
            constants: Vec::new(),
            attributes: vec![(Attribute::Position, 0), (Attribute::Normal, 1)],
            material_entries: Vec::new(),
            state: RenderState::default(),
        }
    }
}

/// A program that is cheap to clone and to look up. Equal programs share their pipelines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    hash: u64,
    descriptor: Arc<ProgramDescriptor>,
}

impl Program {
    /// Nothing is compiled until it is first drawn.
    pub fn new(descriptor: ProgramDescriptor) -> Self {
        Self {
            hash: BuildHasherDefault::<DefaultHasher>::default().hash_one(&descriptor),
            descriptor: descriptor.into(),
        }
    }

    /// What it was made from.
    pub fn descriptor(&self) -> &ProgramDescriptor {
        &self.descriptor
    }

    /// Its clones, for telling when all are gone.
    pub(super) fn clones(&self) -> Weak<ProgramDescriptor> {
        Arc::downgrade(&self.descriptor)
    }
}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
