//! The vertex buffer of instance matrices, computed by the CPU or by a compute shader.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3};
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use super::compute::{CachedBindGroup, Dispatch, create_compute_pipeline};
use super::occlusion::{ReceiverMasks, get_mask_wgsl};
use super::tier::DeviceTier;
use super::upload::{StreamBuffer, Uploader};
use crate::error::Error;
use crate::handle::CasterId;
use crate::objects::SceneObjects;
use crate::objects::casters::Caster;
use crate::objects::tracked_set::{Mobility, Partition};
use crate::plan::work::{Batch, FrameWork, Instance};
use crate::scratch::reuse;

/// Each write to a buffer costs about as much as copying this many more casters.
const CASTERS_PER_WRITE: usize = 1024;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct GpuBatch {
    /// The model-space box that instances are culled by. The extent is negative if they are not.
    center: Vec3,
    first_instance: u32,
    half_extent: Vec3,
    draw_index: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct GpuDraw {
    clip_from_relative: Mat4,
    origin: Vec3,
    /// The index of its receiver mask, if it has one.
    mask_index: u32,
    lod_bias: Vec2,
    padding: Vec2,
}

pub(super) struct InstanceBuffers {
    pub matrices: StreamBuffer,
    cpu_matrices: Vec<Mat4>,
    expander: Option<Expander>,
    /// Whether `expander` computes this frame's matrices.
    is_expanding: bool,
}

impl InstanceBuffers {
    pub fn new(device: &wgpu::Device, tier: DeviceTier) -> Self {
        Self {
            matrices: StreamBuffer::new(device, "inpass matrices", BufferUsages::VERTEX),
            cpu_matrices: Vec::new(),
            expander: (tier == DeviceTier::Compute).then(|| Expander::new(device)),
            is_expanding: false,
        }
    }

    /// Chooses where this frame's matrices are computed. Returns true for the GPU, which can cull them too.
    pub fn choose_processor(
        &mut self,
        device: &wgpu::Device,
        work: &FrameWork,
        objects: &SceneObjects,
    ) -> bool {
        let slot_counts = Mobility::ALL.map(|mobility| objects.casters[mobility].tree.values().len());
        let max_size = (work.instances.len() * size_of::<Mat4>())
            .max(slot_counts[0].max(slot_counts[1]) * size_of::<Caster>());
        self.is_expanding =
            self.expander.is_some() && max_size as u64 <= device.limits().max_storage_buffer_binding_size;
        self.is_expanding
    }

    /// `arguments` has an element for each batch. Those with no instances yet are culled on the GPU.
    pub fn upload(
        &mut self,
        uploader: &mut Uploader,
        work: &FrameWork,
        objects: &SceneObjects,
        arguments: &[DrawIndexedIndirectArgs],
        masks: Option<&ReceiverMasks>,
    ) -> Result<(), Error> {
        reuse(&mut self.cpu_matrices);
        match (&mut self.expander, masks.filter(|_| self.is_expanding)) {
            (Some(expander), Some(masks)) => expander.upload(uploader, work, objects, arguments, masks)?,
            (expander, _) => {
                expander.iter_mut().for_each(Expander::invalidate);
                for draw in &work.draws {
                    let instances =
                        work.batches[draw.batches.clone()].iter().flat_map(|batch| work.get_instances(batch));
                    self.cpu_matrices.extend(instances.map(|instance| {
                        draw.projection.get_clip_from_model(
                            instance.get_caster(&objects.casters).1.transform,
                            instance.error_fraction(),
                        )
                    }));
                }
            }
        }
        self.matrices.write(uploader, &self.cpu_matrices).map(drop)
    }

    /// Has the next frame upload every transform, because this one's changes were not.
    pub fn invalidate(&mut self) {
        self.expander.iter_mut().for_each(Expander::invalidate);
    }

    /// The dispatch that fills the matrix buffer, if the GPU computes it.
    pub fn dispatch(&self) -> Option<&Dispatch> {
        self.expander.as_ref()?.dispatch.as_ref()
    }

    pub fn matrix_buffer(&self) -> &wgpu::Buffer {
        &self
            .expander
            .as_ref()
            .filter(|_| self.is_expanding)
            .map_or(&self.matrices, |expander| &expander.matrices)
            .buffer
    }

    pub fn argument_buffer(&self) -> Option<&wgpu::Buffer> {
        self.expander.as_ref().map(|expander| &expander.arguments.buffer)
    }
}

/// The resources of `shaders/instances.wgsl`.
struct Expander {
    pipeline: wgpu::ComputePipeline,
    /// By mobility. They persist, and only changed slots are written.
    casters: [StreamBuffer; 2],
    are_casters_current: bool,
    instances: StreamBuffer,
    batches: StreamBuffer,
    draws: StreamBuffer,
    arguments: StreamBuffer,
    matrices: StreamBuffer,
    group: CachedBindGroup,
    dispatch: Option<Dispatch>,
    cpu_instances: Vec<u32>,
    cpu_batches: Vec<GpuBatch>,
    cpu_draws: Vec<GpuDraw>,
}

impl Expander {
    fn new(device: &wgpu::Device) -> Self {
        let constants = format!(
            "const SLOT_BITS = {}u;\nconst MAX_ERROR = {}.0;",
            Instance::SLOT_BITS,
            Instance::MAX_ERROR
        );
        let parts = [&constants, &get_mask_wgsl(), include_str!("../../shaders/instances.wgsl")];
        let create_buffer = |label, usage| StreamBuffer::new(device, label, BufferUsages::STORAGE | usage);
        Self {
            pipeline: create_compute_pipeline(device, "expand_instances", &parts),
            casters: Mobility::ALL.map(|_| create_buffer("inpass casters", BufferUsages::empty())),
            are_casters_current: false,
            instances: create_buffer("inpass instances", BufferUsages::empty()),
            batches: create_buffer("inpass batches", BufferUsages::empty()),
            draws: create_buffer("inpass draws", BufferUsages::empty()),
            arguments: create_buffer("inpass indirect arguments", BufferUsages::INDIRECT),
            matrices: create_buffer("inpass matrices", BufferUsages::VERTEX),
            group: CachedBindGroup::default(),
            dispatch: None,
            cpu_instances: Vec::new(),
            cpu_batches: Vec::new(),
            cpu_draws: Vec::new(),
        }
    }

    fn invalidate(&mut self) {
        (self.are_casters_current, self.dispatch) = (false, None);
    }

    fn upload(
        &mut self,
        uploader: &mut Uploader,
        work: &FrameWork,
        objects: &SceneObjects,
        arguments: &[DrawIndexedIndirectArgs],
        masks: &ReceiverMasks,
    ) -> Result<(), Error> {
        let are_casters_current = std::mem::replace(&mut self.are_casters_current, true);
        for (mobility, buffer) in Mobility::ALL.into_iter().zip(&mut self.casters) {
            upload_casters(uploader, buffer, &objects.casters[mobility], are_casters_current)?;
        }
        reuse(&mut self.cpu_instances);
        reuse(&mut self.cpu_batches);
        reuse(&mut self.cpu_draws);
        if !work.instances.is_empty() {
            self.cpu_instances.extend([work.instances.len() as u32, work.batches.len() as u32]);
            self.cpu_instances.extend_from_slice(bytemuck::cast_slice(&work.instances));
        }
        let mut tested_slices =
            (0..).zip(work.get_tested_draws().map(|(draw, _)| draw.slice_index)).peekable();
        for (draw_index, draw) in (0..).zip(&work.draws) {
            tested_slices.next_if(|&(_, slice_index)| slice_index < draw.slice_index);
            let mask_index = tested_slices.peek().map_or(0, |&(index, _)| index);
            let projection = &draw.projection;
            self.cpu_draws.push(GpuDraw {
                clip_from_relative: projection.clip_from_relative,
                origin: projection.origin.into(),
                mask_index,
                lod_bias: projection.lod_bias,
                padding: Vec2::ZERO,
            });
            for (batch, arguments) in
                work.batches[draw.batches.clone()].iter().zip(&arguments[draw.batches.clone()])
            {
                let (center, half_extent) = match arguments.instance_count {
                    0 => get_model_bounds(batch, objects),
                    _ => (Vec3::ZERO, Vec3::NEG_ONE),
                };
                self.cpu_batches.push(GpuBatch {
                    center,
                    first_instance: batch.instances.start,
                    half_extent,
                    draw_index,
                });
            }
        }
        self.instances.write(uploader, &self.cpu_instances)?;
        self.batches.write(uploader, &self.cpu_batches)?;
        self.draws.write(uploader, &self.cpu_draws)?;
        self.arguments.write(uploader, arguments)?;
        self.matrices.reserve(uploader, (work.instances.len() * size_of::<Mat4>()) as u64)?;

        let Self { casters, instances, batches, draws, arguments, matrices, .. } = self;
        let buffers =
            [&casters[0], &casters[1], &*instances, batches, draws, &masks.cells, arguments, matrices];
        let group =
            self.group.get(uploader.device, &self.pipeline, &buffers.map(|stream| &stream.buffer), None);
        let dispatch = Dispatch {
            pipeline: self.pipeline.clone(),
            group,
            invocation_count: work.instances.len() as u32,
        };
        self.dispatch = (!work.instances.is_empty()).then_some(dispatch);
        Ok(())
    }
}

/// The center and half extent of what a batch draws.
fn get_model_bounds(batch: &Batch, objects: &SceneObjects) -> (Vec3, Vec3) {
    let mesh = &objects.meshes[batch.mesh_index];
    let Some(tree) = &mesh.clusters else { return (mesh.bounds.center, mesh.bounds.half_extent) };
    let aabb = tree.clusters[tree.lods[batch.lod_index as usize].cluster_index as usize].aabb;
    (aabb.center().into(), aabb.half_extent().max(glam::Vec3A::ZERO).into())
}

fn upload_casters(
    uploader: &mut Uploader,
    buffer: &mut StreamBuffer,
    set: &Partition<CasterId, Caster>,
    is_current: bool,
) -> Result<(), Error> {
    let casters = set.tree.values();
    let was_replaced = buffer.reserve(uploader, size_of_val(casters) as u64)?;
    let mut write_slots = |slots: Range<usize>| {
        let slots = slots.start.min(casters.len())..slots.end.min(casters.len());
        uploader.write(&buffer.buffer, (slots.start * size_of::<Caster>()) as u64, &casters[slots]);
    };
    if was_replaced || !is_current {
        write_slots(0..casters.len());
    } else {
        let is_near = |left: &Range<usize>, right: &Range<usize>| {
            (left.end..left.end + CASTERS_PER_WRITE).contains(&right.start)
        };
        set.changed_slots
            .chunk_by(is_near)
            .for_each(|ranges| write_slots(ranges[0].start..ranges[ranges.len() - 1].end));
    }
    Ok(())
}
