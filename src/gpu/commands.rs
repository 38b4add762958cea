//! From a frame's batches to draw calls, sorted so that few of them change any state.

use std::ops::Range;
use std::sync::Arc;

use wgpu::util::DrawIndexedIndirectArgs;

use super::geometry::{CasterMesh, DrawRange, MeshGeometry};
use super::pipelines::{DepthPipelines, PipelineKey};
use crate::error::Error;
use crate::fit::depth_shells::DepthShell;
use crate::handle::MeshId;
use crate::plan::frame::LayerRect;
use crate::plan::work::{Batch, FrameWork, Phase};
use crate::scene::ShadowScene;
use crate::scratch::reuse;

/// Fewer batches than this are cheaper as direct draws than as a multi-draw.
const MIN_MULTI_DRAW_COUNT: usize = 3;

/// Ranges and indices are those of `FrameWork`.
pub(super) enum Command {
    SetPipeline(wgpu::RenderPipeline),
    SetViewport(LayerRect, &'static DepthShell),
    /// `None` is the whole layer.
    SetScissor(Option<LayerRect>),
    /// Binds the geometry with this vertex as vertex 0.
    Bind(Arc<MeshGeometry>, u32),
    Draw {
        vertices: Range<u32>,
        instances: Range<u32>,
    },
    DrawIndexed {
        indices: Range<u32>,
        base_vertex: u32,
        instances: Range<u32>,
    },
    /// For a device that requires the first instance of an indirect draw to be 0.
    DrawIndirect {
        batch_index: usize,
        first_instance: u32,
    },
    MultiDraw {
        batches: Range<usize>,
    },
    DrawCustom {
        mesh: MeshId,
        draw_index: usize,
        batch_index: usize,
        index_for_mesh: usize,
    },
}

/// What the device can do in this frame.
#[derive(Clone, Copy)]
pub(super) struct DrawCapabilities {
    pub has_base_vertex: bool,
    pub has_indirect_draws: bool,
    pub has_indirect_first_instance: bool,
}

/// Consecutive batches of one draw that share all state.
#[derive(Clone)]
struct Run {
    target: (Phase, u32),
    pipeline: PipelineKey,
    bindings_hash: u64,
    draw_index: usize,
    batches: Range<usize>,
    mesh: MeshId,
    is_culled_on_gpu: bool,
}

/// The state that the commands so far leave in a pass.
#[derive(Default)]
struct PassState {
    pipeline: Option<PipelineKey>,
    bindings: Option<(u64, u32)>,
    viewport: Option<(LayerRect, f32)>,
    scissor: Option<LayerRect>,
}

#[derive(Default)]
pub(super) struct CommandList {
    pub commands: Vec<Command>,
    /// The phase and layer of each range of `commands`, in that order.
    pub targets: Vec<((Phase, u32), Range<usize>)>,
    /// One for each batch. Those that the GPU culls start with no instances.
    pub arguments: Vec<DrawIndexedIndirectArgs>,
    pub draw_call_count: usize,
    runs: Vec<Run>,
}

impl CommandList {
    pub fn build(
        &mut self,
        device: &wgpu::Device,
        (work, scene): (&FrameWork, &ShadowScene<CasterMesh>),
        (pipelines, format): (&mut DepthPipelines, wgpu::TextureFormat),
        capabilities: DrawCapabilities,
    ) -> Result<(), Error> {
        reuse(&mut self.commands);
        self.targets.clear();
        self.draw_call_count = 0;
        self.collect_runs(work, scene, capabilities);
        let mut runs = std::mem::take(&mut self.runs);
        runs.sort_by_key(|run| (run.target, run.pipeline, run.bindings_hash));
        for pass_runs in runs.chunk_by(|left, right| left.target == right.target) {
            let (first_command, mut state) = (self.commands.len(), PassState::default());
            for run in pass_runs {
                let (program, geometry) = scene.meshes[run.mesh].geometry.get_drawn_state();
                if state.pipeline.replace(run.pipeline) != Some(run.pipeline) {
                    let pipeline = pipelines.get_caster_pipelines(device, program, run.pipeline)?.get(format);
                    self.commands.push(Command::SetPipeline(pipeline.clone()));
                }
                let draw = &work.draws[run.draw_index];
                let rect = work.slices[draw.slice_index].rect;
                if state.viewport.replace((rect, draw.shell.stored.end))
                    != Some((rect, draw.shell.stored.end))
                {
                    self.commands.push(Command::SetViewport(rect, draw.shell));
                }
                if std::mem::replace(&mut state.scissor, draw.scissor) != draw.scissor {
                    self.commands.push(Command::SetScissor(draw.scissor));
                }
                match geometry {
                    Some(geometry) => self.push_draws(run, work, geometry, &mut state, capabilities),
                    None => {
                        let (mesh, draw_index, batch_index) = (run.mesh, run.draw_index, run.batches.start);
                        self.commands.push(Command::DrawCustom {
                            mesh,
                            draw_index,
                            batch_index,
                            index_for_mesh: 0,
                        });
                        self.draw_call_count += 1;
                        state.bindings = None;
                    }
                }
            }
            self.targets.push((pass_runs[0].target, first_command..self.commands.len()));
        }
        self.runs = runs;
        Ok(())
    }

    fn collect_runs(
        &mut self,
        work: &FrameWork,
        scene: &ShadowScene<CasterMesh>,
        capabilities: DrawCapabilities,
    ) {
        reuse(&mut self.runs);
        reuse(&mut self.arguments);
        for (draw_index, draw) in work.draws.iter().enumerate() {
            let slice = &work.slices[draw.slice_index];
            for (batch_index, batch) in draw.batches.clone().zip(&work.batches[draw.batches.clone()]) {
                let Batch { mesh_index, lod_index, is_mirrored, instances } = batch;
                let mesh = scene.objects.meshes[*mesh_index].id;
                let (program, geometry) = scene.meshes[mesh].geometry.get_drawn_state();
                let is_indexed = geometry.is_some_and(|geometry| geometry.bindings.index_buffer.is_some());
                let is_culled_on_gpu =
                    is_indexed && capabilities.has_indirect_draws && draw.occlusion_test.is_some();
                let range = geometry.map(|geometry| geometry.ranges[*lod_index as usize]);
                let DrawRange { first_index, count, base_vertex } = range.unwrap_or_default();
                self.arguments.push(DrawIndexedIndirectArgs {
                    index_count: count,
                    instance_count: if is_culled_on_gpu { 0 } else { instances.len() as u32 },
                    first_index,
                    base_vertex: base_vertex as i32,
                    first_instance: if capabilities.has_indirect_first_instance {
                        instances.start
                    } else {
                        0
                    },
                });
                let pipeline = PipelineKey::new(program, *is_mirrored, slice.bias.slope);
                let bindings_hash = geometry.map_or(0, |geometry| geometry.bindings_hash);
                let can_extend = |run: &&mut Run| {
                    geometry.is_some()
                        && (run.draw_index, run.pipeline, run.bindings_hash)
                            == (draw_index, pipeline, bindings_hash)
                };
                match self.runs.last_mut().filter(can_extend) {
                    Some(run) => run.batches.end += 1,
                    None => self.runs.push(Run {
                        target: (draw.phase, slice.rect.layer),
                        pipeline,
                        bindings_hash,
                        draw_index,
                        batches: batch_index..batch_index + 1,
                        mesh,
                        is_culled_on_gpu,
                    }),
                }
            }
        }
    }

    fn push_draws(
        &mut self,
        run: &Run,
        work: &FrameWork,
        geometry: &Arc<MeshGeometry>,
        state: &mut PassState,
        capabilities: DrawCapabilities,
    ) {
        let is_indexed = geometry.bindings.index_buffer.is_some();
        let mut bind = |commands: &mut Vec<_>, first_vertex: u32| {
            if state.bindings.replace((run.bindings_hash, first_vertex))
                != Some((run.bindings_hash, first_vertex))
            {
                commands.push(Command::Bind(geometry.clone(), first_vertex));
            }
        };
        let has_multi_draw =
            is_indexed && capabilities.has_indirect_draws && capabilities.has_indirect_first_instance;
        if has_multi_draw && (run.is_culled_on_gpu || run.batches.len() >= MIN_MULTI_DRAW_COUNT) {
            bind(&mut self.commands, 0);
            self.commands.push(Command::MultiDraw { batches: run.batches.clone() });
            self.draw_call_count += 1;
            return;
        }
        for batch_index in run.batches.clone() {
            let DrawIndexedIndirectArgs { index_count, first_index, base_vertex, .. } =
                self.arguments[batch_index];
            let (base_vertex, instances) = (base_vertex as u32, work.batches[batch_index].instances.clone());
            let (first_vertex, base_vertex) =
                if capabilities.has_base_vertex { (0, base_vertex) } else { (base_vertex, 0) };
            bind(&mut self.commands, first_vertex);
            self.commands.push(match (is_indexed, run.is_culled_on_gpu) {
                (false, _) => Command::Draw { vertices: base_vertex..base_vertex + index_count, instances },
                (true, false) => Command::DrawIndexed {
                    indices: first_index..first_index + index_count,
                    base_vertex,
                    instances,
                },
                (true, true) => Command::DrawIndirect { batch_index, first_instance: instances.start },
            });
        }
        self.draw_call_count += run.batches.len();
    }
}
