//! The renderer's views and its frame.

use std::ops::RangeBounds;

use slotmap::{SecondaryMap, SlotMap};

use super::buffers::FrameBuffers;
use super::commands::CommandList;
use super::frame::Frame;
use super::handles::LightHandle;
use super::lights::LightEntry;
use super::mesh::Topology;
use super::mesh_pool::MeshPool;
use super::pipelines::{LIGHT_GROUP, Lookup, PipelineCache, Pipelines, Variant};
use super::prepass::{Prepass, is_prepass_worthwhile};
use super::skinning::Skinning;
use super::storage::Storage;
use super::target::Attachments;
use super::view::{Show, View, ViewUniforms};
use super::visibility::VisibleSet;
use crate::error::Error;
use crate::fit::shadow_map::ShadowMap;
use crate::geometry::camera::Camera;
use crate::gpu::occlusion::DepthPrepass;
use crate::gpu::renderer::{PreShadowArrayRenderer, RenderOptions};
use crate::gpu::support;
use crate::gpu::tier::DeviceTier;
use crate::gpu::upload::Uploader;
use crate::handle::{Handle, LightId, ViewId};
use crate::lighting::lists::{LightLists, ListedLight};
use crate::lighting::logic::TechniqueDefLogic;
use crate::plan::frame::FrameReport;
use crate::plan::settings::Settings;

/// The timestamp queries that a frame's passes write. A frame writes every index that is given.
#[derive(Clone, Debug, Default)]
pub struct FrameTimestamps<'a> {
    /// Around the depth prepass.
    pub prepass: Option<wgpu::RenderPassTimestampWrites<'a>>,
    /// Around all passes of the shadows. They are written with the first view that is recorded.
    pub shadows: Option<wgpu::RenderPassTimestampWrites<'a>>,
    /// Around the scene pass.
    pub scene: Option<wgpu::RenderPassTimestampWrites<'a>>,
}

impl<'a> FrameTimestamps<'a> {
    /// The number of queries that [`from_query_set`](Self::from_query_set) uses.
    pub const QUERY_COUNT: u32 = 6;

    /// Writes the beginning and the end of the prepass, the shadows and the scene pass to consecutive queries.
    pub fn from_query_set(query_set: &'a wgpu::QuerySet, first_index: u32) -> Self {
        let [prepass, shadows, scene] = [0, 2, 4].map(|offset| {
            Some(wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first_index + offset),
                end_of_pass_write_index: Some(first_index + offset + 1),
            })
        });
        Self { prepass, shadows, scene }
    }
}

struct ViewState {
    view: View,
    lights: LightLists,
    /// `None` until it is prepared.
    commands: Option<(CommandList, Option<Prepass>)>,
}

/// Draws retained objects under any number of lights, each with its shadow read in the same pass.
pub struct ForwardRenderer {
    pub(super) device: wgpu::Device,
    queue: wgpu::Queue,
    pub(super) shadows: PreShadowArrayRenderer,
    pub(super) has_shadows: bool,
    pub(super) storage: Storage,
    pub(super) mesh_pool: MeshPool,
    pub(super) skinning: Skinning,
    pub(super) lights: SlotMap<LightHandle, LightEntry>,
    views: SecondaryMap<ViewId, ViewState>,
    visible: VisibleSet,
    pipelines: Pipelines,
    buffers: FrameBuffers,
}

impl ForwardRenderer {
    /// An empty renderer. With `None` for `shadows` it draws the same scene pass with no shadows, and none of
    /// their cost.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, shadows: Option<Settings>) -> Result<Self, Error> {
        let has_shadows = shadows.is_some();
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            shadows: PreShadowArrayRenderer::new(device, shadows.unwrap_or_default())?,
            has_shadows,
            storage: Storage::default(),
            mesh_pool: MeshPool::new(device, queue),
            skinning: Skinning::new(device, queue),
            lights: SlotMap::default(),
            views: SecondaryMap::new(),
            visible: VisibleSet::default(),
            pipelines: Pipelines::new(has_shadows),
            buffers: FrameBuffers::new(device),
        })
    }

    /// Shares pipelines with the other renderers that have `cache`, which must all use the same device.
    pub fn set_pipeline_cache(&mut self, cache: PipelineCache) {
        self.pipelines.cache = cache;
    }

    /// Chooses how lights reach shaders. It starts as [`DynamicLightingLogic`](crate::DynamicLightingLogic).
    pub fn set_logic(&mut self, logic: impl TechniqueDefLogic + 'static) {
        self.pipelines.set_logic(Box::new(logic));
    }

    /// The shadow renderer within.
    pub fn shadows(&self) -> &PreShadowArrayRenderer {
        &self.shadows
    }

    /// The shadow renderer within, for its settings, depth fitting, and maps or casters of your own. Leave alone
    /// what this renderer put there.
    pub fn shadows_mut(&mut self) -> &mut PreShadowArrayRenderer {
        &mut self.shadows
    }

    /// Adds a view.
    pub fn add_view(&mut self, view: View) -> Result<ViewId, Error> {
        let id = self.shadows.add_view(view.camera)?;
        self.views.insert(id, ViewState { view, lights: LightLists::new(&self.device), commands: None });
        Ok(id)
    }

    /// A view.
    pub fn view(&self, id: ViewId) -> Result<View, Error> {
        Ok(self.views.get(id).ok_or_else(ViewId::stale)?.view)
    }

    /// Changes anything about a view.
    pub fn set_view(&mut self, id: ViewId, view: View) -> Result<(), Error> {
        let state = self.views.get_mut(id).ok_or_else(ViewId::stale)?;
        self.shadows.set_camera(id, view.camera)?;
        state.view = view;
        Ok(())
    }

    /// Moves a view's camera.
    pub fn set_camera(&mut self, id: ViewId, camera: Camera) -> Result<(), Error> {
        self.set_view(id, View { camera, ..self.view(id)? })
    }

    /// Removes a view.
    pub fn remove_view(&mut self, id: ViewId) -> Result<(), Error> {
        self.views.remove(id).ok_or_else(ViewId::stale)?;
        self.shadows.remove_view(id)
    }

    /// Prepares the shadows and all views. The report counts this renderer's pipelines and resources too.
    pub fn prepare(&mut self) -> Result<FrameReport, Error> {
        self.views.values_mut().for_each(|state| state.commands = None);
        self.refresh_materials()?;
        self.build_lods()?;
        let prepared_shadows = self.shadows.prepare(&self.device, &self.queue).cloned();
        let deformations = self.skinning.begin_frame(self.shadows.was_previous_frame_submitted());
        self.shadows.set_deformations(deformations);
        let mut report = prepared_shadows?;

        let (device, queue) = (self.device.clone(), self.queue.clone());
        let mut uploader = Uploader::new(&device, &queue, self.shadows.is_previous_frame_pending());
        if !uploader.must_replace {
            self.mesh_pool.recycle();
        }
        self.storage.objects.tree.refit(drop);
        self.buffers.clear();
        let mut prepared_views = Vec::new();
        for id in self.views.keys().collect::<Vec<_>>() {
            self.list_lights(id, &mut uploader)?;
            prepared_views.push((id, self.collect_draws(id)?));
        }
        self.buffers.upload(&mut uploader)?;
        report.resources_created += uploader.resource_count;
        report.pipelines_created += std::mem::take(&mut self.pipelines.created_count);
        for (id, commands) in prepared_views {
            self.views[id].commands = Some(commands);
        }
        Ok(report)
    }

    fn list_lights(&mut self, id: ViewId, uploader: &mut Uploader) -> Result<bool, Error> {
        let ViewState { view, lights, .. } = &mut self.views[id];
        let entries = self
            .lights
            .iter()
            .filter(|(_, entry)| entry.light.shape.options().layers & view.camera.layers != 0);
        let listed = entries.map(|(handle, entry)| ListedLight {
            row: handle.row(),
            light: &entry.light,
            shadow: entry.map().filter(|&map| self.shadows.lights.contains_key(map)),
        });
        lights.update_validated(uploader, &id.find(&self.shadows.views)?.frustum, listed.collect())
    }

    fn collect_draws(&mut self, id: ViewId) -> Result<(CommandList, Option<Prepass>), Error> {
        let ViewState { view, lights, .. } = &self.views[id];
        let frustum = &id.find(&self.shadows.views)?.frustum;
        let (show, shown_shadow) = match view.show {
            Show::Shaded => (0, None),
            Show::Visibility(light) => (1, self.shadow_of(light)?),
            Show::Cascades(light) => (2, self.shadow_of(light)?),
        };
        let uniforms = ViewUniforms::new(view, frustum, shown_shadow.map_or(0, LightId::index));
        let uniform_offset = self.buffers.push_uniforms(bytemuck::bytes_of(&uniforms))?;
        let has_compute = self.shadows.tier() == DeviceTier::Compute;
        let create_commands = || CommandList::new(uniform_offset, has_compute);
        self.visible.update(&self.storage, frustum, &mut self.buffers.instances);

        let mut commands = create_commands();
        let mut frame = Frame {
            device: &self.device,
            queue: &self.queue,
            view_id: id,
            view,
            shadows: &self.shadows,
            variant: Variant {
                target: view.target,
                is_reversed: view.camera.is_reversed(),
                is_mirrored: view.is_mirrored(),
                topology: Topology::Triangles,
                fixed_counts: self.pipelines.logic.fixed_counts(lights.counts())?,
                show,
            },
            lookup: Lookup::choose(lights.counts(), self.have_lights_own_shadows(), &self.shadows),
            pipelines: &mut self.pipelines,
            buffers: &mut self.buffers,
            commands: &mut commands,
        };
        let Storage { objects, meshes, materials, .. } = &mut self.storage;
        for visible_batch in &self.visible.batches {
            let batch = self.visible.get_batch(visible_batch, objects, meshes);
            if batch.mesh.vertex_count() > 0 {
                materials[visible_batch.material].shader.draw(&mut frame, &batch)?;
            }
        }
        let lights_per_pixel = lights.lights_per_cluster + lights.counts().directional as f32;
        let has_prepass =
            has_compute && is_prepass_worthwhile(&self.storage, &self.visible, &mut frame, lights_per_pixel)?;
        let prepass = has_prepass
            .then(|| Prepass::new(&self.storage, &self.visible, &mut frame, create_commands()))
            .transpose()?;
        Ok((commands, prepass))
    }

    fn get_prepared_view(&self, id: ViewId) -> Result<(&ViewState, &(CommandList, Option<Prepass>)), Error> {
        let state = self.views.get(id).ok_or_else(ViewId::stale)?;
        Ok((state, state.commands.as_ref().ok_or(Error::NotPrepared)?))
    }

    /// Records what comes before a view's scene pass: a depth prepass into `depth` if the view gains from one, and the
    /// shadows if they are not recorded yet. Returns how the scene pass must load `depth`.
    ///
    /// `depth` must have the view's depth format, sample count and size. `timestamps.scene` is not written.
    pub fn render_depth(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        id: ViewId,
        depth: &wgpu::TextureView,
        timestamps: &FrameTimestamps,
    ) -> Result<wgpu::LoadOp<f32>, Error> {
        let (ViewState { view, .. }, (_, prepass)) = self.get_prepared_view(id)?;
        let clear = wgpu::LoadOp::Clear(if view.camera.is_reversed() { 0.0 } else { 1.0 });
        self.shadows.record_deformations(encoder);
        if prepass.is_some() || timestamps.prepass.is_some() {
            let load = if prepass.is_some() { clear } else { wgpu::LoadOp::Load };
            let mut pass = support::begin_depth_pass(
                encoder,
                "inpass depth prepass",
                (depth, load),
                timestamps.prepass.clone(),
            );
            prepass.iter().for_each(|prepass| prepass.commands.record(&mut pass, .., &self.buffers));
        }
        let texture = depth.texture();
        let is_readable = texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
            && !texture.format().has_stencil_aspect();
        let depth_prepass = prepass
            .as_ref()
            .filter(|_| is_readable && self.has_shadows)
            .map(|prepass| DepthPrepass { view: id, depth, other_receivers: &prepass.other_receivers });
        self.shadows.render_with(
            encoder,
            RenderOptions { depth_prepass, timestamp_writes: timestamps.shadows.clone() },
        )?;
        Ok(if prepass.is_some() { wgpu::LoadOp::Load } else { clear })
    }

    /// Draws some of a view's buckets (`..` for all) in a pass of its [`TargetFormat`](super::TargetFormat). Before any
    /// view, record [`render_depth`](Self::render_depth), or the [`shadows`](Self::shadows)' `render`.
    pub fn draw(
        &self,
        id: ViewId,
        buckets: impl RangeBounds<u8>,
        pass: &mut wgpu::RenderPass<'_>,
    ) -> Result<(), Error> {
        let (state, (commands, _)) = self.get_prepared_view(id)?;
        pass.set_bind_group(1, self.shadows.bind_group(id)?, &[]);
        pass.set_bind_group(LIGHT_GROUP, state.lights.bind_group(), &[]);
        commands.record(pass, buckets, &self.buffers);
        Ok(())
    }

    /// Records a whole view into `output`, after the shadows if they have not been recorded yet.
    pub fn render(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        id: ViewId,
        target: (&wgpu::TextureView, &Attachments),
        background: wgpu::Color,
    ) -> Result<(), Error> {
        self.render_with(encoder, id, target, background, &FrameTimestamps::default())
    }

    /// [`render`](Self::render), with timestamp queries.
    pub fn render_with(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        id: ViewId,
        (output, attachments): (&wgpu::TextureView, &Attachments),
        background: wgpu::Color,
        timestamps: &FrameTimestamps,
    ) -> Result<(), Error> {
        attachments.require_match(output, self.view(id)?.target)?;
        let depth_load = self.render_depth(encoder, id, &attachments.depth, timestamps)?;
        self.draw(
            id,
            ..,
            &mut attachments.begin_pass(encoder, (output, background), depth_load, timestamps.scene.clone()),
        )
    }
}
