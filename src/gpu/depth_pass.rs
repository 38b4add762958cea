//! The passes that execute a frame's work: one for each layer that changes in each phase.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Mat4, UVec2, Vec2, Vec4};
use wgpu::util::DrawIndexedIndirectArgs;

use super::array::{DepthArray, DepthArrays};
use super::caster::CasterBatch;
use super::commands::{Command, CommandList, DrawCapabilities};
use super::geometry::{CasterMesh, MeshGeometry, MeshSource};
use super::instances::InstanceBuffers;
use super::occlusion::ReceiverMasks;
use super::pipelines::DepthPipelines;
use super::support::begin_depth_pass;
use super::tier::DeviceTier;
use super::upload::{StreamBuffer, Uploader};
use crate::error::Error;
use crate::handle::{MeshId, ViewId};
use crate::plan::frame::{LayerRect, SliceUpdate};
use crate::plan::planner::Planner;
use crate::plan::work::{DepthCopy, FrameWork, Phase};
use crate::scene::ShadowScene;

/// The kinds of pass, in the order in which they are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// Copies the previous array into a larger one.
    Grow,
    DrawStatic,
    /// Copies from the array to static layers.
    Save,
    DrawFinal,
}

impl From<Phase> for Step {
    fn from(phase: Phase) -> Self {
        if phase == Phase::Static { Self::DrawStatic } else { Self::DrawFinal }
    }
}

/// An instance of `shaders/depth_rect.wgsl`.
type RectInstance = [Vec4; 2];

#[derive(Default)]
struct LayerPass {
    clears_layer: bool,
    /// Ranges of the rectangle buffer.
    copies: Range<u32>,
    clears: Range<u32>,
    commands: Range<usize>,
}

/// What recording reads besides the passes themselves.
pub(super) struct RecordContext<'a> {
    pub arrays: &'a DepthArrays,
    pub pipelines: &'a DepthPipelines,
    pub work: &'a FrameWork,
    pub scene: &'a ShadowScene<CasterMesh>,
}

pub(super) struct DepthPasses {
    tier: DeviceTier,
    pub instances: InstanceBuffers,
    pub masks: Option<ReceiverMasks>,
    rects: StreamBuffer,
    list: CommandList,
    /// By step and layer.
    passes: BTreeMap<(Step, u32), LayerPass>,
}

impl DepthPasses {
    pub fn new(device: &wgpu::Device, tier: DeviceTier) -> Self {
        Self {
            tier,
            instances: InstanceBuffers::new(device, tier),
            masks: (tier == DeviceTier::Compute).then(|| ReceiverMasks::new(device)),
            rects: StreamBuffer::new(device, "inpass rectangles", wgpu::BufferUsages::VERTEX),
            list: CommandList::default(),
            passes: BTreeMap::new(),
        }
    }

    pub fn draw_call_count(&self) -> usize {
        let count_rect_draws =
            |pass: &LayerPass| usize::from(!pass.copies.is_empty()) + usize::from(!pass.clears.is_empty());
        self.list.draw_call_count + self.passes.values().map(count_rect_draws).sum::<usize>()
    }

    /// `prepass_view` is the view that the plan's occlusion tests are for.
    pub fn prepare(
        &mut self,
        uploader: &mut Uploader,
        (planner, scene): (&Planner, &mut ShadowScene<CasterMesh>),
        (arrays, pipelines): (&DepthArrays, &mut DepthPipelines),
        prepass_view: Option<ViewId>,
    ) -> Result<(), Error> {
        let (device, work) = (uploader.device, &planner.work);
        let capabilities = DrawCapabilities {
            has_base_vertex: self.tier == DeviceTier::Compute,
            has_indirect_draws: self.instances.choose_processor(device, work, &scene.objects),
            has_indirect_first_instance: device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE),
        };
        self.list.build(device, (work, scene), (pipelines, arrays.main.shape.format), capabilities)?;
        if let Some(masks) = &mut self.masks {
            masks.upload(uploader, work, prepass_view.map(|id| (id, &scene.views[id].frustum)))?;
        }
        self.instances.upload(uploader, work, &scene.objects, &self.list.arguments, self.masks.as_ref())?;
        let rects = self.plan_passes(planner, arrays);
        self.rects.write(uploader, &rects)?;
        self.prepare_custom_casters(uploader, work, scene)
    }

    fn plan_passes(&mut self, planner: &Planner, arrays: &DepthArrays) -> Vec<RectInstance> {
        let (work, mut rects) = (&planner.work, Vec::new());
        self.passes.clear();
        for &((phase, layer), ref commands) in &self.list.targets {
            self.passes.entry((phase.into(), layer)).or_default().commands = commands.clone();
        }
        let main_size = arrays.main.shape.size;
        let mut add_copies = |step: Step, copies: &[DepthCopy], layer_size: u32| {
            let mut copies = copies.to_vec();
            copies.sort_by_key(|copy| copy.destination.layer);
            for copies in copies.chunk_by(|left, right| left.destination.layer == right.destination.layer) {
                let first = rects.len() as u32;
                rects.extend(copies.iter().map(|DepthCopy { source, destination }| {
                    let offset = source.origin.as_vec2() - destination.origin.as_vec2();
                    [get_clip_rect(destination, layer_size), Vec4::from((offset, source.layer as f32, 0.0))]
                }));
                self.passes.entry((step, copies[0].destination.layer)).or_default().copies =
                    first..rects.len() as u32;
            }
        };
        add_copies(Step::Grow, &arrays.get_growth_copies(), main_size);
        add_copies(
            Step::Save,
            &work.saves,
            arrays.static_layers.as_ref().map_or(1, |array| array.shape.size),
        );
        for phase in [Phase::Static, Phase::Final] {
            add_copies(phase.into(), &work.restores[phase as usize], main_size);
        }
        for phase in [Phase::Static, Phase::Final] {
            let mut clears = work.clears[phase as usize].clone();
            clears.sort_by_key(|rect| rect.layer);
            for clears in clears.chunk_by(|left, right| left.layer == right.layer) {
                let pass = self.passes.entry((phase.into(), clears[0].layer)).or_default();
                // Clearing a whole layer is several times faster for each texel, and lets a tiling GPU skip the load.
                let area: u64 = clears.iter().map(LayerRect::area).sum();
                pass.clears_layer =
                    area * 4 >= u64::from(main_size).pow(2) && is_layer_redrawn(planner, clears);
                if !pass.clears_layer {
                    let first = rects.len() as u32;
                    rects.extend(clears.iter().map(|rect| [get_clip_rect(rect, main_size), Vec4::ZERO]));
                    pass.clears = first..rects.len() as u32;
                }
            }
        }
        rects
    }

    fn prepare_custom_casters(
        &mut self,
        uploader: &Uploader,
        work: &FrameWork,
        scene: &mut ShadowScene<CasterMesh>,
    ) -> Result<(), Error> {
        let mut batches_by_mesh = BTreeMap::<MeshId, Vec<CasterBatch>>::new();
        for command in &mut self.list.commands {
            if let Command::DrawCustom { mesh, draw_index, batch_index, index_for_mesh } = command {
                let batches = batches_by_mesh.entry(*mesh).or_default();
                *index_for_mesh = batches.len();
                batches.push(CasterBatch::new(
                    work,
                    &scene.objects.casters,
                    (*draw_index, *batch_index),
                    batches.len(),
                ));
            }
        }
        for (mesh, batches) in batches_by_mesh {
            if let MeshSource::Custom(caster) = &mut scene.meshes[mesh].geometry.source {
                caster.prepare(uploader.device, uploader.queue, &batches)?;
            }
        }
        Ok(())
    }

    /// The first pass writes the beginning timestamp, and the last one the end.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        context: &RecordContext,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) {
        let DepthArrays { main, previous, static_layers, .. } = context.arrays;
        let empty_pass = LayerPass::default();
        let needs_empty_pass = self.passes.is_empty() && timestamp_writes.is_some();
        let passes =
            self.passes.iter().chain(needs_empty_pass.then_some((&(Step::DrawFinal, 0), &empty_pass)));
        for (index, (&(step, layer), layer_pass)) in passes.enumerate() {
            let (label, target, source) = match step {
                Step::Grow => ("inpass grow array", Some(main), previous.as_ref()),
                Step::DrawStatic => ("inpass static casters", Some(main), static_layers.as_ref()),
                Step::Save => ("inpass save static layers", static_layers.as_ref(), Some(main)),
                Step::DrawFinal => ("inpass casters", Some(main), static_layers.as_ref()),
            };
            let Some(target) = target else { continue };
            let timestamp_writes = timestamp_writes.clone().map(|writes| wgpu::RenderPassTimestampWrites {
                beginning_of_pass_write_index: writes.beginning_of_pass_write_index.filter(|_| index == 0),
                end_of_pass_write_index: writes
                    .end_of_pass_write_index
                    .filter(|_| index + 1 >= self.passes.len()),
                ..writes
            });
            let load = if layer_pass.clears_layer { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
            let mut pass =
                begin_depth_pass(encoder, label, (&target.layers[layer as usize], load), timestamp_writes);
            self.record_rects(&mut pass, layer_pass, context.pipelines, (source, target));
            self.record_commands(&mut pass, &self.list.commands[layer_pass.commands.clone()], context);
        }
    }

    fn record_rects(
        &self,
        pass: &mut wgpu::RenderPass,
        LayerPass { copies, clears, .. }: &LayerPass,
        pipelines: &DepthPipelines,
        (source, target): (Option<&DepthArray>, &DepthArray),
    ) {
        pass.set_vertex_buffer(0, self.rects.buffer.slice(..));
        if let Some(source) = source.filter(|_| !copies.is_empty()) {
            pass.set_pipeline(pipelines.copy.get(target.shape.format));
            pass.set_bind_group(0, &source.copy_group, &[]);
            pass.draw(0..4, copies.clone());
        }
        if !clears.is_empty() {
            pass.set_pipeline(pipelines.clear.get(target.shape.format));
            pass.draw(0..4, clears.clone());
        }
    }

    fn record_commands(&self, pass: &mut wgpu::RenderPass, commands: &[Command], context: &RecordContext) {
        const ARGUMENT_SIZE: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;
        let (matrices, arguments) = (self.instances.matrix_buffer(), self.instances.argument_buffer());
        let mut are_matrices_bound = false;
        for command in commands {
            let is_draw = matches!(
                command,
                Command::Draw { .. }
                    | Command::DrawIndexed { .. }
                    | Command::MultiDraw { .. }
                    | Command::DrawCustom { .. }
            );
            if is_draw && !std::mem::replace(&mut are_matrices_bound, true) {
                pass.set_vertex_buffer(0, matrices.slice(..));
            }
            match (command, arguments) {
                (Command::SetPipeline(pipeline), _) => pass.set_pipeline(pipeline),
                (Command::SetViewport(rect, shell), _) => {
                    let (origin, size) = (rect.origin.as_vec2(), rect.size.as_vec2());
                    pass.set_viewport(
                        origin.x,
                        origin.y,
                        size.x,
                        size.y,
                        shell.stored.start,
                        shell.stored.end,
                    );
                }
                (Command::SetScissor(rect), _) => {
                    let whole_layer = (UVec2::ZERO, UVec2::splat(context.arrays.main.shape.size));
                    let (origin, size) = rect.map_or(whole_layer, |rect| (rect.origin, rect.size));
                    pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
                }
                (Command::Bind(geometry, first_vertex), _) => bind_geometry(pass, geometry, *first_vertex),
                (Command::Draw { vertices, instances }, _) => pass.draw(vertices.clone(), instances.clone()),
                (Command::DrawIndexed { indices, base_vertex, instances }, _) => {
                    pass.draw_indexed(indices.clone(), *base_vertex as i32, instances.clone());
                }
                (Command::DrawIndirect { batch_index, first_instance }, Some(arguments)) => {
                    pass.set_vertex_buffer(
                        0,
                        matrices.slice(u64::from(*first_instance) * size_of::<Mat4>() as u64..),
                    );
                    pass.draw_indexed_indirect(arguments, *batch_index as u64 * ARGUMENT_SIZE);
                    are_matrices_bound = false;
                }
                (Command::MultiDraw { batches }, Some(arguments)) => {
                    pass.multi_draw_indexed_indirect(
                        arguments,
                        batches.start as u64 * ARGUMENT_SIZE,
                        batches.len() as u32,
                    );
                }
                (Command::DrawIndirect { .. } | Command::MultiDraw { .. }, None) => {}
                (&Command::DrawCustom { mesh, draw_index, batch_index, index_for_mesh }, _) => {
                    // A mesh that was removed since `prepare` has no casters left, so the next plan erases them anyway.
                    if let Ok(CasterMesh { source: MeshSource::Custom(caster), .. }) =
                        context.scene.mesh(mesh)
                    {
                        let casters = &context.scene.objects.casters;
                        caster.draw(
                            pass,
                            &CasterBatch::new(
                                context.work,
                                casters,
                                (draw_index, batch_index),
                                index_for_mesh,
                            ),
                        );
                        are_matrices_bound = false;
                    }
                }
            }
        }
    }
}

fn bind_geometry(
    pass: &mut wgpu::RenderPass,
    MeshGeometry { bindings, .. }: &MeshGeometry,
    first_vertex: u32,
) {
    for (slot, (buffer, offset, stride)) in (1..).zip(&bindings.vertex_buffers) {
        pass.set_vertex_buffer(slot, buffer.slice(offset + u64::from(first_vertex) * stride..));
    }
    if let Some((buffer, format)) = &bindings.index_buffer {
        pass.set_index_buffer(buffer.slice(..), *format);
    }
    if let Some(cutout) = &bindings.cutout {
        pass.set_bind_group(0, cutout, &[]);
    }
}

/// Whether `clears`, which are in one layer, cover every allocation in it.
fn is_layer_redrawn(planner: &Planner, clears: &[LayerRect]) -> bool {
    let layer = clears[0].layer;
    let redrawn = planner
        .work
        .slices
        .iter()
        .filter(|slice| slice.rect.layer == layer && slice.update == SliceUpdate::Drawn);
    let usage = planner.layer_usage()[layer as usize];
    clears.iter().map(LayerRect::area).sum::<u64>() == usage
        && redrawn.map(|slice| slice.rect.area()).sum::<u64>() == usage
}

fn get_clip_rect(rect: &LayerRect, layer_size: u32) -> Vec4 {
    let to_clip = |texel: UVec2| (texel.as_vec2() / layer_size as f32 - 0.5) * Vec2::new(2.0, -2.0);
    Vec4::from((to_clip(rect.origin), to_clip(rect.origin + rect.size)))
}
