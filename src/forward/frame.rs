//! What a material sees of a frame, and the draws that it emits.

use std::ops::Range;

use super::buffers::FrameBuffers;
use super::commands::{CommandList, DrawState};
use super::gpu_mesh::GpuMesh;
use super::handles::ObjectHandle;
use super::object::{Object, Objects};
use super::pipelines::{Lookup, Pipelines, Variant};
use super::program::Program;
use super::view::View;
use crate::error::{Error, require};
use crate::geometry::bounds::Bounds;
use crate::gpu::renderer::PreShadowArrayRenderer;
use crate::handle::ViewId;

/// Visible objects with the same mesh, material, bucket and winding, in the order to draw them.
pub struct Batch<'a> {
    pub(super) mesh: &'a GpuMesh,
    pub(super) objects: &'a Objects,
    /// Their slots in the BVH of `objects`.
    pub(super) slots: &'a [u32],
    pub(super) first_instance: u32,
    pub(super) bucket: u8,
    pub(super) is_mirrored: bool,
}

impl<'a> Batch<'a> {
    /// Their mesh.
    pub fn mesh(&self) -> &'a GpuMesh {
        self.mesh
    }

    /// Each object, with its bounds in world space.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = (ObjectHandle, &'a Object, Bounds)> + use<'a> {
        let tree = &self.objects.tree;
        self.slots.iter().map(move |&slot| {
            let (slot, aabb) = (slot as usize, tree.aabbs()[slot as usize]);
            (tree.keys()[slot], &tree.values()[slot].object, Bounds::new(aabb.min.into(), aabb.max.into()))
        })
    }
}

/// One instanced draw of a batch's mesh.
#[derive(Clone)]
pub struct Draw<'a> {
    /// Its shaders and state.
    pub program: &'a Program,
    /// Group 2, if the program has one.
    pub material: Option<&'a wgpu::BindGroup>,
    /// The block at group 0, binding 1: up to 16 KiB, or 64 KiB where the device allows.
    pub uniforms: &'a [u8],
    /// Which of the batch's objects. Default: all.
    pub objects: Option<Range<u32>>,
    /// The bucket to draw it in, after that bucket's earlier draws. Default: the objects' own.
    pub bucket: Option<u8>,
}

impl<'a> Draw<'a> {
    /// A draw of the whole batch, with no material group and no uniforms.
    pub fn new(program: &'a Program) -> Self {
        Self { program, material: None, uniforms: &[], objects: None, bucket: None }
    }
}

/// One view's frame, as materials see it.
pub struct Frame<'a> {
    /// The renderer's device.
    pub device: &'a wgpu::Device,
    /// Its queue.
    pub queue: &'a wgpu::Queue,
    /// The view's handle.
    pub view_id: ViewId,
    /// The view.
    pub view: &'a View,
    /// The shadows, already prepared for this frame.
    pub shadows: &'a PreShadowArrayRenderer,
    pub(super) variant: Variant,
    pub(super) lookup: Lookup,
    pub(super) pipelines: &'a mut Pipelines,
    pub(super) buffers: &'a mut FrameBuffers,
    pub(super) commands: &'a mut CommandList,
}

impl Frame<'_> {
    /// Adds a draw. Its pipeline is built now if it is new.
    pub fn draw(&mut self, batch: &Batch<'_>, draw: Draw<'_>) -> Result<(), Error> {
        let (mesh, program) = (batch.mesh, draw.program.descriptor());
        let objects = draw.objects.unwrap_or(0..batch.slots.len() as u32);
        let is_within_batch = objects.start <= objects.end && objects.end as usize <= batch.slots.len();
        require(is_within_batch, "a draw's objects", &objects, "within its batch")?;
        let has_material = draw.material.is_some() || program.material_entries.is_empty();
        require(has_material, "a draw's material", draw.material, "a bind group")?;

        let is_mirrored = self.variant.is_mirrored != batch.is_mirrored;
        let variant = Variant { is_mirrored, topology: mesh.topology(), ..self.variant };
        let state = DrawState {
            pipeline: self.pipelines.get(self.device, draw.program, variant, self.lookup)?,
            material: draw.material,
            uniform_offset: self.buffers.push_uniforms(draw.uniforms)?,
            attributes: &program.attributes,
        };
        let instances = batch.first_instance + objects.start..batch.first_instance + objects.end;
        self.commands.push(self.buffers, draw.bucket.unwrap_or(batch.bucket), state, mesh, instances);
        Ok(())
    }
}
