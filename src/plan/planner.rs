//! The steps of planning a frame.

use std::collections::BTreeMap;

use super::cache::CacheUpdater;
use super::frame::{ArrayShape, CasterInstance, FramePlan, FrameReport, SliceUpdate};
use super::layout::Layout;
use super::maps::{MapState, PlanContext, SliceState, iter_slices};
use super::parallel::for_each_in_chunks;
use super::records::{LightRecord, create_light_record};
use super::settings::{DepthPrecision, Settings};
use super::work::{FrameWork, Phase};
use crate::error::Error;
use crate::handle::{Handle, LightId, ViewId};
use crate::objects::SceneObjects;
use crate::scene::ShadowScene;
use crate::scratch::reuse;

/// Turns a [`ShadowScene`] into a [`FramePlan`], frame after frame. It needs no GPU.
///
/// It assumes that each plan is carried out, and that it always gets the same scene.
pub struct Planner {
    settings: Settings,
    /// Whether plans may use what only the renderer can execute: depth shells, and the copies of depth that static
    /// layers, scrolling and growth of the array require.
    is_for_renderer: bool,
    /// Sorted by light and view.
    maps: Vec<MapState>,
    layout: Layout,
    /// The scene's revisions at the last plan.
    maps_revision: Option<u64>,
    views_revision: u64,
    updaters: Vec<CacheUpdater>,
    plan: FramePlan,
    pub(crate) work: FrameWork,
    pub(crate) report: FrameReport,
    /// Whether the last plan changed the set of maps.
    pub(crate) have_maps_changed: bool,
    /// Whether any slice still had valid contents when the last plan was made.
    pub(crate) keeps_contents: bool,
}

impl Planner {
    /// A planner with nothing cached.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.validate()?;
        let layout = Layout::new();
        Ok(Self {
            settings,
            is_for_renderer: false,
            maps: Vec::new(),
            maps_revision: None,
            views_revision: 0,
            updaters: Vec::new(),
            plan: FramePlan {
                array: layout.shape(),
                slices: Vec::new(),
                clears: Vec::new(),
                instances: Vec::new(),
            },
            layout,
            work: FrameWork::default(),
            report: FrameReport::default(),
            have_maps_changed: true,
            keeps_contents: false,
        })
    }

    pub(crate) fn for_renderer(self) -> Self {
        Self { is_for_renderer: true, ..self }
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings from the next plan on.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        if settings != self.settings {
            settings.validate()?;
            (self.settings, self.layout, self.maps, self.maps_revision) =
                (settings, Layout::new(), Vec::new(), None);
        }
        Ok(())
    }

    /// Has the next plan draw everything, as after a plan that was not carried out.
    pub fn forget_contents(&mut self) {
        iter_slices(&mut self.maps).for_each(|slice| slice.cache.invalidate());
    }

    /// Plans the next frame.
    pub fn plan<M>(&mut self, scene: &mut ShadowScene<M>) -> &FramePlan {
        self.plan_work(scene);
        self.expand_instances(&scene.objects);
        self.publish_slices();
        &self.plan
    }

    /// Fills `work`, and all of the plan but its slices.
    pub(crate) fn plan_work<M>(&mut self, scene: &mut ShadowScene<M>) {
        scene.objects.begin_frame();
        scene.updated_meshes.clear();
        self.have_maps_changed = self.maps_revision.replace(scene.maps_revision) != Some(scene.maps_revision);
        if self.have_maps_changed {
            self.list_maps(scene);
        }
        let settings = self.settings;
        let context = PlanContext {
            lights: &scene.lights,
            views: &scene.views,
            objects: &scene.objects,
            settings: &settings,
            has_depth_shells: self.is_for_renderer && settings.depth_precision != DepthPrecision::Bits32,
            have_views_changed: std::mem::replace(&mut self.views_revision, scene.views_revision)
                != scene.views_revision,
        };
        for_each_in_chunks(&mut self.maps, &mut Vec::new(), |map, ()| map.refit(&context));

        self.layout.allocate(&mut self.maps, &settings, scene.limits, self.is_for_renderer && settings.cache);
        let has_shape_changed =
            std::mem::replace(&mut self.plan.array, self.layout.shape()) != self.layout.shape();
        if (has_shape_changed && !self.is_for_renderer) || !settings.cache {
            self.forget_contents();
        }
        self.keeps_contents = iter_slices(&mut self.maps).any(|slice| slice.cache.is_valid());

        for_each_in_chunks(&mut self.maps, &mut self.updaters, |map, updater| {
            map.update_slices(&context, updater)
        });
        self.work.clear();
        self.updaters.iter_mut().for_each(|updater| self.work.append(&mut updater.work));
        self.report = self.create_report();
    }

    fn expand_instances(&mut self, objects: &SceneObjects) {
        let instances = &mut self.plan.instances;
        reuse(instances);
        for draw in &self.work.draws {
            let first_instance = instances.len();
            for batch in &self.work.batches[draw.batches.clone()] {
                instances.extend(self.work.get_instances(batch).iter().map(|instance| {
                    let (id, caster) = instance.get_caster(&objects.casters);
                    CasterInstance {
                        clip_from_model: draw
                            .projection
                            .get_clip_from_model(caster.transform, instance.error_fraction()),
                        caster: id,
                        mesh: objects.meshes[batch.mesh_index].id,
                        mirrored: batch.is_mirrored,
                    }
                }));
            }
            self.work.slices[draw.slice_index].instances = first_instance..instances.len();
        }
    }

    /// Copies the slices and clears of `work` to the plan.
    pub(crate) fn publish_slices(&mut self) {
        let slices = &self.work.slices;
        let mut order: Vec<_> =
            (0..slices.len()).map(|index| (slices[index].rect.layer, index as u32)).collect();
        order.sort_by_key(|&(layer, _)| layer);
        reuse(&mut self.plan.slices);
        self.plan.slices.extend(order.iter().map(|&(_, index)| slices[index as usize].clone()));
        self.plan.clears.clone_from(&self.work.clears[Phase::Final as usize]);
    }

    /// The last plan.
    pub fn last_plan(&self) -> &FramePlan {
        &self.plan
    }

    /// What the last plan costs.
    pub fn report(&self) -> &FrameReport {
        &self.report
    }

    pub(crate) fn static_shape(&self) -> Option<ArrayShape> {
        self.layout.static_shape()
    }

    /// The allocated texels in each layer of the array.
    pub(crate) fn layer_usage(&self) -> &[u64] {
        self.layout.atlas.layer_usage()
    }

    /// The table that the lookup reads for a view under the last plan. Row `i` is for the light whose
    /// [`index`](LightId::index) is `i`. `depth_step` is the smallest difference that the depth texture keeps.
    pub fn records<M>(
        &self,
        scene: &ShadowScene<M>,
        view: ViewId,
        depth_step: f32,
    ) -> Result<Vec<LightRecord>, Error> {
        let frustum = &view.find(&scene.views)?.frustum;
        let mut records = vec![LightRecord::default(); self.get_record_count()];
        for map in self.maps.iter().filter(|map| map.view.is_none_or(|id| id == view)) {
            if map.options.layers & frustum.camera.layers != 0 {
                let record = create_light_record(map, frustum.eye, depth_step);
                records[map.light.index() as usize] =
                    LightRecord { forward: frustum.depth_plane.truncate(), ..record };
            }
        }
        Ok(records)
    }

    pub(crate) fn get_record_count(&self) -> usize {
        self.maps.last().map_or(0, |map| map.light.index() as usize) + 1
    }

    /// Visits the record of each map that changed in the last plan, or of every map, with its light, its layers and the
    /// view that it belongs to. Its `forward` is not set.
    pub(crate) fn visit_records<M>(
        &self,
        scene: &ShadowScene<M>,
        depth_step: f32,
        only_changed: bool,
        mut visit: impl FnMut(&LightRecord, LightId, u32, Option<ViewId>),
    ) {
        for map in self.maps.iter().filter(|map| map.has_record_changed || !only_changed) {
            let eye = map.view.map(|view| scene.views[view].frustum.eye).unwrap_or_default();
            visit(&create_light_record(map, eye, depth_step), map.light, map.options.layers, map.view);
        }
    }

    /// The view depth at which each of a light's cascades ends under the last plan. Empty for a punctual light.
    pub fn cascade_ends(&self, light: LightId, view: ViewId) -> Vec<f32> {
        let map = self.maps.iter().find(|map| (map.light, map.view) == (light, Some(view)));
        map.into_iter().flat_map(|map| &map.slices).map(|slice| slice.fit.view_depth_end).collect()
    }

    /// Makes the set of maps match the scene's lights and views.
    fn list_maps<M>(&mut self, scene: &ShadowScene<M>) {
        let get_key = |map: MapState| ((map.light, map.view, map.slices.len()), map);
        let mut previous: BTreeMap<_, _> = std::mem::take(&mut self.maps).into_iter().map(get_key).collect();
        for (id, light) in &scene.lights {
            let map = light.map.as_ref();
            let mut add_map = |view| {
                let state = previous.remove(&(id, view, map.slice_count()));
                self.maps.push(state.unwrap_or_else(|| MapState::new(id, view, map)));
            };
            if map.source().punctual().is_some() {
                add_map(None);
            } else {
                let layers = map.options().layers;
                let views = scene.views.iter().filter(|(_, view)| view.frustum.camera.layers & layers != 0);
                views.for_each(|(view, _)| add_map(Some(view)));
            }
        }
        previous.values_mut().flat_map(|map| &mut map.slices).for_each(|slice| self.layout.free(slice));
    }

    fn create_report(&self) -> FrameReport {
        let mut report = FrameReport {
            casters_drawn: self.work.caster_count,
            triangles_drawn: self.work.triangle_count,
            bytes: self.plan.array.bytes() + self.static_shape().map_or(0, |shape| shape.bytes()),
            ..Default::default()
        };
        for slice in &self.work.slices {
            *match slice.update {
                SliceUpdate::Drawn => &mut report.slices_drawn,
                SliceUpdate::Patched => &mut report.slices_patched,
                SliceUpdate::Kept => &mut report.slices_kept,
            } += 1;
        }
        let is_reduced =
            |slice: &SliceState| slice.budgeted_size.is_some() && slice.budgeted_size != slice.required_size;
        for map in &self.maps {
            report.slices_skipped += map.slices.len();
            report.reduced_lights.extend(map.slices.iter().any(is_reduced).then_some(map.light));
            report
                .unshadowed_lights
                .extend(map.slices.iter().any(SliceState::is_over_budget).then_some(map.light));
        }
        report.slices_skipped -= self.work.slices.len();
        report.reduced_lights.dedup();
        report.unshadowed_lights.dedup();
        report
    }
}
