//! The renderer that users hold.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec3;

use super::array::DepthArrays;
use super::bindings::LookupBindings;
use super::caster::CustomCaster;
use super::compute::Dispatch;
use super::depth_pass::{DepthPasses, RecordContext};
use super::geometry::{CasterMesh, MeshSource};
use super::lods::{LodPool, MeshLods};
use super::mesh::{Indices, MeshOptions, MeshPrograms, VertexStream};
use super::occlusion::DepthPrepass;
use super::packing::MAX_LAYER_SIZE;
use super::pipelines::DepthPipelines;
use super::submission::{SubmissionStatus, SubmissionTracker};
use super::support;
use super::tier::DeviceTier;
use super::upload::Uploader;
use crate::error::{Error, require, require_triangles};
use crate::geometry::bounds::Bounds;
use crate::handle::{Handle, LightId, MeshId, ViewId};
use crate::lod::builder::ClusterTreeBuilder;
use crate::plan::frame::{FramePlan, FrameReport};
use crate::plan::planner::Planner;
use crate::plan::settings::Settings;
use crate::scene::{ArrayLimits, ShadowScene};

/// The optional inputs of [`PreShadowArrayRenderer::render_with`].
#[derive(Clone, Debug, Default)]
pub struct RenderOptions<'a> {
    /// Pass it in every frame: culling starts with the second. [`DeviceTier::Baseline`] ignores it. Default: none.
    pub depth_prepass: Option<DepthPrepass<'a>>,
    /// The queries to write before the first and after the last of the shadows' passes. Default: none.
    pub timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'a>>,
}

/// Draws every light's shadow slices into one depth array, as a guest in your renderer.
///
/// It dereferences to its [`ShadowScene`], which has the methods for lights, views, casters and receivers. Each
/// frame, change the scene, [`prepare`](Self::prepare), [`render`](Self::render), then shade with a view's
/// [`bind_group`](Self::bind_group). It never submits.
pub struct PreShadowArrayRenderer {
    device: wgpu::Device,
    /// The queue of the last `prepare`, if that succeeded.
    prepared_queue: Option<wgpu::Queue>,
    tier: DeviceTier,
    scene: ShadowScene<CasterMesh>,
    custom_meshes: BTreeSet<MeshId>,
    planner: Planner,
    programs: MeshPrograms,
    pub(crate) lod_pool: LodPool,
    pipelines: DepthPipelines,
    arrays: DepthArrays,
    passes: DepthPasses,
    bindings: LookupBindings,
    submissions: SubmissionTracker,
    /// The status of the frames before the last `prepare`.
    submission_status: SubmissionStatus,
    /// The view whose depth prepass the last `render_with` had.
    prepass_view: Mutex<Option<ViewId>>,
    /// Dispatches that write vertices, to be recorded before anything that draws them.
    deformations: Mutex<Vec<Dispatch>>,
}

/// Creation, meshes and settings.
impl PreShadowArrayRenderer {
    /// A renderer with an empty scene. It needs no optional feature, and works within WebGL2's limits.
    pub fn new(device: &wgpu::Device, settings: Settings) -> Result<Self, Error> {
        let planner = Planner::new(settings)?.for_renderer();
        let (tier, limits, pipelines) = (
            DeviceTier::from_device(device),
            ArrayLimits::from(&device.limits()),
            DepthPipelines::new(device),
        );
        Ok(Self {
            device: device.clone(),
            prepared_queue: None,
            tier,
            scene: ShadowScene::new(ArrayLimits { max_size: limits.max_size.min(MAX_LAYER_SIZE), ..limits }),
            custom_meshes: BTreeSet::new(),
            programs: MeshPrograms::new(device),
            lod_pool: LodPool::new(),
            arrays: DepthArrays::new(device, planner.last_plan().array, &pipelines.copy_layout),
            pipelines,
            planner,
            passes: DepthPasses::new(device, tier),
            bindings: LookupBindings::new(device),
            submissions: SubmissionTracker::new(device),
            submission_status: SubmissionStatus::Submitted,
            prepass_view: Mutex::default(),
            deformations: Mutex::default(),
        })
    }

    /// The tier that was chosen for the device.
    pub fn tier(&self) -> DeviceTier {
        self.tier
    }

    /// Adds a solid, two-sided triangle list, which is drawn from your own buffers.
    pub fn add_mesh(
        &mut self,
        positions: VertexStream,
        indices: impl Into<Option<Indices>>,
        bounds: Bounds,
    ) -> Result<MeshId, Error> {
        self.add_mesh_with(positions, indices, bounds, MeshOptions::default())
    }

    /// Adds a triangle list with an alpha cut-out, or that casts with one side only.
    pub fn add_mesh_with(
        &mut self,
        positions: VertexStream,
        indices: impl Into<Option<Indices>>,
        bounds: Bounds,
        options: MeshOptions,
    ) -> Result<MeshId, Error> {
        let (program, geometry) =
            self.programs.create_mesh(&self.device, positions, indices.into(), options)?;
        let (program, triangle_count) =
            (self.pipelines.register(&self.device, program)?, geometry.ranges[0].count / 3);
        let source = MeshSource::Buffers { original: Arc::new(geometry), lods: None };
        let id = self.scene.insert_mesh(CasterMesh { program, source }, bounds)?;
        self.scene.objects.meshes[id].triangle_count = triangle_count;
        self.update_state_key(id);
        Ok(id)
    }

    /// Adds a mesh that draws itself. It must stay within `bounds`, which
    /// [`update_mesh`](ShadowScene::update_mesh) can change.
    pub fn add_custom_mesh(
        &mut self,
        caster: Box<dyn CustomCaster>,
        bounds: Bounds,
    ) -> Result<MeshId, Error> {
        let program = self.pipelines.register(&self.device, caster.program())?;
        let id =
            self.scene.insert_mesh(CasterMesh { program, source: MeshSource::Custom(caster) }, bounds)?;
        self.custom_meshes.insert(id);
        self.update_state_key(id);
        Ok(id)
    }

    /// Splits a copy of a solid mesh's triangles into clusters, and makes LODs of them. Each slice then draws only the
    /// clusters in it, at the coarsest LODs within [`Settings::mesh_error_texels`]. It takes some microseconds for each
    /// triangle, so call it while loading. [`update_mesh`](ShadowScene::update_mesh) undoes it.
    pub fn simplify_mesh(&mut self, id: MeshId, positions: &[Vec3], indices: &[u32]) -> Result<(), Error> {
        let is_solid = self.programs.is_solid(&self.scene.mesh(id)?.program.program);
        require(is_solid, "the mesh to simplify", "cut out or custom", "a solid triangle list")?;
        require_triangles(positions, indices)?;
        let lods = self.lod_pool.add(&self.device, ClusterTreeBuilder::new(positions, indices))?;
        self.set_lods(id, lods)
    }

    /// Requires a solid mesh.
    pub(crate) fn set_lods(&mut self, id: MeshId, lods: MeshLods) -> Result<(), Error> {
        let mesh = &mut id.find_mut(&mut self.scene.meshes)?.geometry;
        let program = self
            .pipelines
            .register(&self.device, self.programs.create_lod_program(mesh.program.program.faces))?;
        if let MeshSource::Buffers { lods: current, .. } = &mut mesh.source {
            *current = Some((lods.geometry, program));
            self.scene.set_clusters(id, lods.tree);
            self.update_state_key(id);
        }
        Ok(())
    }

    fn update_state_key(&mut self, id: MeshId) {
        self.scene.objects.meshes[id].state_key = self.scene.meshes[id].geometry.get_state_key();
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.planner.settings()
    }

    /// Changes the settings from the next frame on.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        self.planner.set_settings(settings)
    }
}

/// The frame.
impl PreShadowArrayRenderer {
    /// Plans the frame for all views, and uploads what it needs.
    ///
    /// If the previous frame was not submitted, this one draws every slice again.
    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<&FrameReport, Error> {
        self.submission_status = self.submissions.begin_frame(device);
        let was_prepared = self.prepared_queue.take().is_some();
        if !was_prepared {
            self.passes.instances.invalidate();
        }
        if !was_prepared || self.submission_status != SubmissionStatus::Submitted {
            self.planner.forget_contents();
        }
        self.pipelines.set_slope_biases(
            device,
            self.scene.lights.values().map(|light| light.map.options().bias.slope),
        )?;
        self.update_meshes()?;
        let prepass_view = self.prepass_view.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        let prepass_view =
            prepass_view.filter(|&id| self.tier == DeviceTier::Compute && self.scene.views.contains_key(id));
        self.scene.views.iter_mut().for_each(|(id, view)| view.has_depth_prepass = prepass_view == Some(id));
        self.planner.plan_work(&mut self.scene);
        self.planner.publish_slices();

        let mut uploader = Uploader::new(device, queue, self.is_previous_frame_pending());
        self.lod_pool.upload(&mut uploader);
        let (shape, static_shape) = (self.plan().array, self.planner.static_shape());
        self.arrays.resize(&mut uploader, shape, static_shape, self.planner.keeps_contents);
        self.bindings.update(&mut uploader, &self.planner, &self.scene, &self.arrays.main);
        self.passes.prepare(
            &mut uploader,
            (&self.planner, &mut self.scene),
            (&self.arrays, &mut self.pipelines),
            prepass_view,
        )?;

        let report = &mut self.planner.report;
        (report.draw_calls, report.bytes_uploaded) = (self.passes.draw_call_count(), uploader.byte_count);
        report.resources_created = uploader.resource_count;
        report.pipelines_created = std::mem::take(&mut self.pipelines.created_count);
        self.prepared_queue = Some(queue.clone());
        Ok(self.report())
    }

    /// Marks custom meshes that animate as changed, and releases the LODs that `update_mesh` has undone.
    fn update_meshes(&mut self) -> Result<(), Error> {
        self.custom_meshes.retain(|&id| self.scene.meshes.contains_key(id));
        for &id in &self.custom_meshes {
            if matches!(&self.scene.meshes[id].geometry.source, MeshSource::Custom(caster) if caster.has_changed())
            {
                self.scene.update_mesh(id, self.scene.objects.meshes[id].bounds)?;
            }
        }
        for id in std::mem::take(&mut self.scene.updated_meshes) {
            if let Some(MeshSource::Buffers { lods, .. }) =
                self.scene.meshes.get_mut(id).map(|mesh| &mut mesh.geometry.source)
                && lods.take_if(|_| self.scene.objects.meshes[id].clusters.is_none()).is_some()
            {
                self.update_state_key(id);
            }
        }
        Ok(())
    }

    /// Whether the frame before the last `prepare` was recorded, and may still be submitted.
    pub(crate) fn is_previous_frame_pending(&self) -> bool {
        self.submission_status == SubmissionStatus::Pending
    }

    /// The triangles of the last `prepare` that a depth prepass could cull.
    #[cfg(feature = "forward")]
    pub(crate) fn cullable_triangle_count(&self) -> u64 {
        self.planner.work.cullable_triangle_count
    }

    /// Whether the frame before the last `prepare` was submitted.
    #[cfg(feature = "forward")]
    pub(crate) fn was_previous_frame_submitted(&self) -> bool {
        self.submission_status == SubmissionStatus::Submitted
    }

    #[cfg(feature = "forward")]
    pub(crate) fn set_deformations(&mut self, dispatches: Vec<Dispatch>) {
        self.deformations = Mutex::new(dispatches);
    }

    /// Records the dispatches of `set_deformations`, unless they are recorded already.
    pub(crate) fn record_deformations(&self, encoder: &mut wgpu::CommandEncoder) {
        let dispatches =
            std::mem::take(&mut *self.deformations.lock().unwrap_or_else(PoisonError::into_inner));
        if !dispatches.is_empty() {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("inpass skinning"),
                timestamp_writes: None,
            });
            dispatches.iter().for_each(|dispatch| dispatch.record(&mut pass));
        }
    }

    /// Records the drawing of whatever is stale. Further calls in the same frame record nothing.
    pub fn render(&self, encoder: &mut wgpu::CommandEncoder) {
        self.record_frame(encoder, None, None);
    }

    /// [`render`](Self::render), with a depth prepass or timestamp queries. On an error it records nothing.
    pub fn render_with(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        options: RenderOptions,
    ) -> Result<(), Error> {
        let mut marking = None;
        if let Some(prepass) = &options.depth_prepass {
            prepass.view.find(&self.scene.views)?;
            prepass.validate()?;
            if let (Some(masks), Some(queue), false) =
                (&self.passes.masks, &self.prepared_queue, self.submissions.is_recorded())
            {
                marking = masks.create_dispatch(&self.device, queue, prepass)?;
                *self.prepass_view.lock().unwrap_or_else(PoisonError::into_inner) = Some(prepass.view);
            }
        }
        self.record_frame(encoder, marking, options.timestamp_writes);
        Ok(())
    }

    fn record_frame(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        marking: Option<Dispatch>,
        mut timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) {
        if self.prepared_queue.is_none() || !self.submissions.track(encoder) {
            return;
        }
        self.record_deformations(encoder);
        encoder.push_debug_group("inpass shadows");
        if let Some(expansion) = self.passes.instances.dispatch() {
            self.passes.masks.iter().for_each(|masks| masks.clear(encoder));
            let timestamp_writes = timestamp_writes.as_mut().and_then(|writes| {
                Some(wgpu::ComputePassTimestampWrites {
                    query_set: writes.query_set,
                    beginning_of_pass_write_index: Some(writes.beginning_of_pass_write_index.take()?),
                    end_of_pass_write_index: None,
                })
            });
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("inpass culling"),
                timestamp_writes,
            });
            marking.iter().chain([expansion]).for_each(|dispatch| dispatch.record(&mut pass));
        }
        let context = RecordContext {
            arrays: &self.arrays,
            pipelines: &self.pipelines,
            work: &self.planner.work,
            scene: &self.scene,
        };
        self.passes.record(encoder, &context, timestamp_writes);
        encoder.pop_debug_group();
    }
}

/// The results.
impl PreShadowArrayRenderer {
    /// The layout of every view's [`bind_group`](Self::bind_group).
    pub fn bind_group_layout(&self) -> &wgpu::BindGroupLayout {
        &self.bindings.layout
    }

    /// What a view's shaders bind. Fetch it after each [`prepare`](Self::prepare), which may replace it.
    pub fn bind_group(&self, view: ViewId) -> Result<&wgpu::BindGroup, Error> {
        view.find(&self.scene.views)?;
        self.bindings.get_group(view)
    }

    /// A view's resources, to merge into a bind group of your own. Make that group again whenever
    /// [`bind_group`](Self::bind_group) returns a different one than before.
    pub fn bind_group_entries(
        &self,
        view: ViewId,
        first_binding: u32,
    ) -> Result<Vec<wgpu::BindGroupEntry<'_>>, Error> {
        view.find(&self.scene.views)?;
        Ok(support::group_entries(first_binding, self.bindings.get_resources(view, &self.arrays.main)?))
    }

    /// The whole depth array. [`plan`](Self::plan) tells what is where.
    pub fn array(&self) -> &wgpu::TextureView {
        &self.arrays.main.view
    }

    /// The last frame's plan.
    pub fn plan(&self) -> &FramePlan {
        self.planner.last_plan()
    }

    /// The view depth at which each of a light's cascades ended in the last frame. Empty for a punctual light.
    pub fn cascade_ends(&self, light: LightId, view: ViewId) -> Vec<f32> {
        self.planner.cascade_ends(light, view)
    }

    /// What the last frame cost, and which lights the memory budget reduced.
    pub fn report(&self) -> &FrameReport {
        self.planner.report()
    }
}

impl Deref for PreShadowArrayRenderer {
    type Target = ShadowScene<CasterMesh>;

    fn deref(&self) -> &Self::Target {
        &self.scene
    }
}

impl DerefMut for PreShadowArrayRenderer {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.scene
    }
}
