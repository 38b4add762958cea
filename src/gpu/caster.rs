//! Casters that draw themselves.

use std::ops::Range;

use glam::Mat4;

use crate::error::Error;
use crate::handle::{CasterId, LightId};
use crate::objects::casters::Casters;
use crate::plan::frame::PlannedSlice;
use crate::plan::work::{FrameWork, Instance, SliceDraw};

/// WGSL to put before a [`CasterProgram`]'s own. It defines the vertex input `InpassCaster`, at locations 12 to
/// 15, and `fn inpass_caster_position(caster: InpassCaster, model_position: vec3f) -> vec4f`.
pub const CASTER_WGSL: &str = include_str!("../../shaders/caster.wgsl");

/// A mesh that you draw into the slices yourself: skinned, morphed, displaced, procedural or cut out by a shader.
///
/// The renderer builds the pipelines, sets them, and binds each instance's matrix as vertex buffer 0.
pub trait CustomCaster: wgpu::WasmNotSendSync {
    /// The shaders and their inputs. It is asked for once.
    fn program(&self) -> CasterProgram;

    /// Whether its shape may differ from the last frame's. If so, its casters are drawn again.
    fn has_changed(&self) -> bool {
        true
    }

    /// Uploads what this frame's batches need. It is not called when there are none.
    fn prepare(
        &mut self,
        _device: &wgpu::Device,
        _queue: &wgpu::Queue,
        _batches: &[CasterBatch],
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Sets its bind groups and vertex buffers (from slot 1), and draws [`CasterBatch::instances`].
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, batch: &CasterBatch);
}

/// Which sides of its triangles a mesh casts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Faces {
    /// Both, which is right for any mesh.
    #[default]
    Both,
    /// Only counter-clockwise ones that face the light. For a closed mesh it gives the same shadow for less work,
    /// and lets a light shine out of it.
    Front,
    /// Only those that face away from the light.
    Back,
}

impl Faces {
    pub(crate) fn to_cull_mode(self) -> Option<wgpu::Face> {
        match self {
            Self::Both => None,
            Self::Front => Some(wgpu::Face::Back),
            Self::Back => Some(wgpu::Face::Front),
        }
    }
}

/// An owned [`wgpu::VertexBufferLayout`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexLayout {
    /// Bytes from one element to the next.
    pub stride: u64,
    /// Whether elements are for vertices or instances.
    pub step_mode: wgpu::VertexStepMode,
    /// What each element holds.
    pub attributes: Vec<wgpu::VertexAttribute>,
}

impl VertexLayout {
    /// A buffer with one attribute for each vertex.
    pub fn single(stride: u64, format: wgpu::VertexFormat, shader_location: u32) -> Self {
        let attributes = vec![wgpu::VertexAttribute { format, offset: 0, shader_location }];
        Self { stride, step_mode: wgpu::VertexStepMode::Vertex, attributes }
    }

    /// A buffer with `count` four-vectors for each instance, at consecutive locations.
    pub(crate) fn instance_vectors(first_location: u32, count: u32) -> Self {
        let format = wgpu::VertexFormat::Float32x4;
        let attribute = |i: u32| wgpu::VertexAttribute {
            format,
            offset: u64::from(i) * format.size(),
            shader_location: first_location + i,
        };
        let (stride, attributes) = (u64::from(count) * format.size(), (0..count).map(attribute).collect());
        Self { stride, step_mode: wgpu::VertexStepMode::Instance, attributes }
    }

    /// As an element of [`wgpu::VertexState::buffers`].
    pub fn borrowed(&self) -> Option<wgpu::VertexBufferLayout<'_>> {
        Some(wgpu::VertexBufferLayout {
            array_stride: self.stride,
            step_mode: self.step_mode,
            attributes: &self.attributes,
        })
    }
}

/// A depth-only program. Equal programs share their pipelines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CasterProgram {
    /// The vertex stage's module and entry point.
    pub vertex: (wgpu::ShaderModule, String),
    /// A fragment stage, for a program that discards. It has no colour outputs.
    pub fragment: Option<(wgpu::ShaderModule, String)>,
    /// The layouts of its bind groups, from 0.
    pub bind_groups: Vec<wgpu::BindGroupLayout>,
    /// The layouts of its vertex buffers, from slot 1, at locations below 12.
    pub vertex_buffers: Vec<VertexLayout>,
    /// Which sides cast.
    pub faces: Faces,
}

/// Casters of one mesh in one slice, with the same winding.
#[derive(Clone)]
pub struct CasterBatch<'a> {
    /// Its position among the batches given to [`CustomCaster::prepare`].
    pub index: usize,
    /// The instance range to draw.
    pub instances: Range<u32>,
    slice: &'a PlannedSlice,
    draw: &'a SliceDraw,
    items: &'a [Instance],
    casters: &'a Casters,
}

impl std::fmt::Debug for CasterBatch<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { index, instances, slice, .. } = self;
        formatter
            .debug_struct("CasterBatch")
            .field("index", index)
            .field("instances", instances)
            .field("slice", slice)
            .finish()
    }
}

impl<'a> CasterBatch<'a> {
    pub(super) fn new(
        work: &'a FrameWork,
        casters: &'a Casters,
        (draw_index, batch_index): (usize, usize),
        index: usize,
    ) -> Self {
        let (draw, batch) = (&work.draws[draw_index], &work.batches[batch_index]);
        let (slice, items) = (&work.slices[draw.slice_index], work.get_instances(batch));
        Self { index, instances: batch.instances.clone(), slice, draw, items, casters }
    }

    /// The light that it is drawn for.
    pub fn light(&self) -> LightId {
        self.slice.light
    }

    /// The projection, with reversed depth. A slice may be drawn as several batches, with different depth ranges.
    pub fn clip_from_world(&self) -> Mat4 {
        (self.draw.shell.get_shell_from_slice() * self.slice.clip_from_world).as_mat4()
    }

    /// Each instance's caster, and the matrix from its mesh's space to clip space.
    pub fn casters(&self) -> impl Iterator<Item = (CasterId, Mat4)> {
        self.items.iter().map(|instance| {
            let (id, caster) = instance.get_caster(self.casters);
            (id, self.draw.projection.get_clip_from_model(caster.transform, 0.0))
        })
    }
}
