//! What a planner hands over: the array's shape, what to draw into it, and a report.

use std::ops::Range;

use glam::{DMat4, Mat4, UVec2};

use super::dirty_region::{TexelRect, get_area};
use crate::handle::{CasterId, LightId, MeshId, ViewId};
use crate::light::options::Bias;

/// The depth array that a plan needs. When it changes, the plan draws everything again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayShape {
    /// Texels along each side of a layer.
    pub size: u32,
    /// The number of layers, at least 1.
    pub layers: u32,
    /// `Depth16Unorm` or `Depth32Float`.
    pub format: wgpu::TextureFormat,
}

impl ArrayShape {
    /// The array's size in memory.
    pub fn bytes(&self) -> u64 {
        u64::from(self.size).pow(2) * u64::from(self.layers) * get_bytes_per_texel(self.format)
    }
}

pub(super) fn get_bytes_per_texel(format: wgpu::TextureFormat) -> u64 {
    if format == wgpu::TextureFormat::Depth16Unorm { 2 } else { 4 }
}

/// A rectangle of texels in one layer. The origin is the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayerRect {
    /// The layer.
    pub layer: u32,
    /// The first texel.
    pub origin: UVec2,
    /// Width and height.
    pub size: UVec2,
}

impl LayerRect {
    pub(crate) fn area(&self) -> u64 {
        get_area(self.size)
    }

    pub(super) fn get_subrect(self, rect: TexelRect) -> Self {
        Self { origin: self.origin + rect.min, size: rect.max - rect.min, ..self }
    }
}

/// How much of a slice a frame draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SliceUpdate {
    /// Nothing: it is as the last frame left it.
    Kept,
    /// Only what changed.
    Patched,
    /// All of it.
    Drawn,
}

/// A [`ShadowMapSlice`](crate::ShadowMapSlice) with its allocation in the array, and this frame's work on it.
#[derive(Clone, Debug)]
pub struct PlannedSlice {
    /// The light that it belongs to.
    pub light: LightId,
    /// The view that a cascade belongs to. The slices of punctual lights belong to all.
    pub view: Option<ViewId>,
    /// Its index among the light's slices.
    pub index: usize,
    /// Its rectangle in the array.
    pub rect: LayerRect,
    /// Its projection. Depth is reversed: clear to 0, and keep the greater.
    pub clip_from_world: DMat4,
    /// Whether its depths are stored in a piecewise encoding, which the lookup's `inpass_decode_depth` undoes. It is
    /// false in the plans of a [`Planner`](crate::Planner) of your own.
    pub has_depth_shells: bool,
    /// The light's bias. Apply `slope` as a negative polygon offset factor.
    pub bias: Bias,
    /// How much of it is drawn.
    pub update: SliceUpdate,
    /// What to clear first, as a range of [`FramePlan::clears`].
    pub clears: Range<usize>,
    /// What to draw then, as a range of [`FramePlan::instances`], sorted by mesh and winding.
    pub instances: Range<usize>,
}

/// One caster in one slice.
#[derive(Clone, Copy, Debug)]
pub struct CasterInstance {
    /// From the mesh's space to the slice's clip space.
    pub clip_from_model: Mat4,
    /// The caster.
    pub caster: CasterId,
    /// Its mesh.
    pub mesh: MeshId,
    /// Whether front faces come out clockwise.
    pub mirrored: bool,
}

/// One frame's work.
#[derive(Clone, Debug)]
pub struct FramePlan {
    /// The array to draw into.
    pub array: ArrayShape,
    /// Every slice that a view samples, in order of layer.
    pub slices: Vec<PlannedSlice>,
    /// Rectangles to clear.
    pub clears: Vec<LayerRect>,
    /// Casters to draw. It is empty in a [renderer's plan](crate::PreShadowArrayRenderer::plan), which draws them itself.
    pub instances: Vec<CasterInstance>,
}

/// What a frame cost, and which lights the budget reduced.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameReport {
    /// Slices drawn whole.
    pub slices_drawn: usize,
    /// Slices of which only the changed part was drawn.
    pub slices_patched: usize,
    /// Slices kept as they were.
    pub slices_kept: usize,
    /// Slices left out, because no visible point could be shadowed in them, or memory ran short.
    pub slices_skipped: usize,
    /// Caster instances drawn, over all slices, before any culling on the GPU.
    pub casters_drawn: usize,
    /// Their triangles, apart from those of [`CustomCaster`](crate::CustomCaster)s.
    pub triangles_drawn: u64,
    /// Draw calls recorded for the shadows. A multi-draw counts as one, and so does a batch of a
    /// [`CustomCaster`](crate::CustomCaster).
    pub draw_calls: usize,
    /// Bytes written to the shadows' buffers and textures.
    pub bytes_uploaded: u64,
    /// The size in memory of the depth array and the static layers.
    pub bytes: u64,
    /// Lights that have fewer texels than they need, because memory ran short.
    pub reduced_lights: Vec<LightId>,
    /// Lights that have no shadow, because memory ran short. They still give light.
    pub unshadowed_lights: Vec<LightId>,
    /// Pipelines that this frame had to build.
    pub pipelines_created: usize,
    /// Buffers, textures and bind groups that this frame had to make.
    pub resources_created: usize,
}
