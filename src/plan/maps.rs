//! The planner's state for each shadow map: one for a punctual light, and one for each view of a directional light.

use std::cell::RefCell;

use glam::UVec2;
use slotmap::SlotMap;

use super::atlas::Allocation;
use super::cache::{CacheEntry, CacheUpdater, SliceChanges};
use super::draws::SliceContext;
use super::frame::PlannedSlice;
use super::resolution::{compute_importance, compute_required_size, is_light_in_view};
use super::settings::Settings;
use super::work::Phase;
use crate::fit::coverage::CoverageCache;
use crate::fit::scene::FitScene;
use crate::fit::shadow_map::ShadowMap;
use crate::fit::slice::ShadowMapSlice;
use crate::geometry::aabb::Aabb;
use crate::handle::{LightId, ViewId};
use crate::light::options::ShadowOptions;
use crate::light::source::LightSource;
use crate::objects::SceneObjects;
use crate::objects::tracked_set::Mobility;
use crate::objects::view::View;
use crate::scene::Light;

/// The parts of a scene that planning reads.
pub(super) struct PlanContext<'a> {
    pub lights: &'a SlotMap<LightId, Light>,
    pub views: &'a SlotMap<ViewId, View>,
    pub objects: &'a SceneObjects,
    pub settings: &'a Settings,
    pub have_views_changed: bool,
    /// Whether the executor of plans can draw depth shells, and the settings call for them.
    pub has_depth_shells: bool,
}

pub(super) struct MapState {
    pub light: LightId,
    /// The view of a directional light's cascades.
    pub view: Option<ViewId>,
    pub source: LightSource,
    pub options: ShadowOptions,
    pub importance: f32,
    /// Whether its `LightRecord` may differ from the previous frame's.
    pub has_record_changed: bool,
    pub slices: Vec<SliceState>,
    light_revision: Option<u64>,
    view_revision: u64,
    lists_casters: bool,
    is_fit_stale: bool,
    /// The number of consecutive frames in which the source has changed.
    moving_frame_count: u32,
    /// The views that can see its light.
    visible_views: Vec<ViewId>,
    /// By mobility, what changed in its range since the previous frame.
    changes: [Vec<Aabb>; 2],
    coverage_cache: CoverageCache,
}

#[derive(Default)]
pub(super) struct SliceState {
    pub fit: ShadowMapSlice,
    pub has_depth_shells: bool,
    /// The size that the views require, and the size that the budget allows. `None` if no view samples the slice.
    pub required_size: Option<UVec2>,
    pub budgeted_size: Option<UVec2>,
    /// Whether it was required, and its budgeted size, when its record was last marked as changed.
    pub recorded_sizes: (bool, Option<UVec2>),
    /// It is kept while no view samples the slice, until its memory is needed.
    pub allocation: Option<Allocation>,
    pub cache: CacheEntry,
}

impl SliceState {
    pub fn is_over_budget(&self) -> bool {
        self.required_size.is_some() && self.budgeted_size.is_none()
    }

    /// The allocation, if a view samples it in this frame.
    pub fn get_active_allocation(&self) -> Option<Allocation> {
        self.allocation.filter(|_| self.budgeted_size.is_some())
    }
}

impl MapState {
    pub fn new(light: LightId, view: Option<ViewId>, map: &dyn ShadowMap) -> Self {
        Self {
            light,
            view,
            source: map.source(),
            options: map.options(),
            importance: 0.0,
            has_record_changed: true,
            slices: std::iter::repeat_with(SliceState::default).take(map.slice_count()).collect(),
            light_revision: None,
            view_revision: 0,
            lists_casters: map.lists_casters(),
            is_fit_stale: true,
            moving_frame_count: 0,
            visible_views: Vec::new(),
            changes: Default::default(),
            coverage_cache: CoverageCache::default(),
        }
    }

    /// Fits the slices again if they are in view and their inputs have changed, and chooses their sizes.
    pub fn refit(&mut self, context: &PlanContext) {
        let previous_layers = self.options.layers;
        let has_light_changed = self.update_light(&context.lights[self.light]);
        self.has_record_changed = has_light_changed || self.view.is_some();
        self.collect_changes(context, previous_layers);
        if has_light_changed || context.have_views_changed {
            self.update_visible_views(context);
        }
        let must_fit = self.is_fit_stale && !self.visible_views.is_empty();
        if must_fit {
            self.fit_slices(context);
        }
        if must_fit || has_light_changed || context.have_views_changed {
            for slice in &mut self.slices {
                let views = self.visible_views.iter().map(|&id| &context.views[id].frustum);
                let sizes = views.filter_map(|view| {
                    compute_required_size(&slice.fit, view, context.settings.texels_per_pixel)
                });
                slice.required_size = sizes.reduce(UVec2::max);
            }
        }
    }

    /// Returns whether the light was set since the previous frame.
    fn update_light(&mut self, light: &Light) -> bool {
        let moving_frame_count = std::mem::take(&mut self.moving_frame_count);
        if self.light_revision.replace(light.revision) == Some(light.revision) {
            return false;
        }
        let (source, options, lists_casters) =
            (light.map.source(), light.map.options(), light.map.lists_casters());
        if source != self.source {
            self.moving_frame_count = moving_frame_count.saturating_add(1);
        }
        if source != self.source || lists_casters != self.lists_casters {
            self.slices.iter_mut().for_each(|slice| slice.cache.invalidate());
        }
        if (source, options) != (self.source, self.options) || lists_casters {
            self.coverage_cache.clear();
        }
        (self.source, self.options, self.lists_casters, self.is_fit_stale) =
            (source, options, lists_casters, true);
        true
    }

    fn collect_changes(&mut self, PlanContext { objects, views, .. }: &PlanContext, previous_layers: u32) {
        let light = self.source.punctual();
        let is_in_range = |aabb: &Aabb| {
            light.is_none_or(|(position, range)| aabb.distance_squared(position) <= range * range)
        };
        for (mobility, changes) in Mobility::ALL.into_iter().zip(&mut self.changes) {
            changes.clear();
            objects.casters[mobility].changes.collect(is_in_range, changes);
            if previous_layers != self.options.layers {
                let tree = &objects.casters[mobility].tree;
                tree.query(is_in_range, |slot, aabb| {
                    let layers = tree.values()[slot].layers;
                    changes.extend(
                        ((layers & previous_layers == 0) != (layers & self.options.layers == 0))
                            .then_some(*aabb),
                    );
                });
            }
        }
        if !self.changes[Mobility::Static as usize].is_empty()
            || objects.receivers[Mobility::Static].changes.has_any(is_in_range)
        {
            self.coverage_cache.clear();
            self.is_fit_stale = true;
        }
        let view_revision = self.view.map_or(0, |id| views[id].revision);
        self.is_fit_stale = std::mem::replace(&mut self.view_revision, view_revision) != view_revision
            || self.is_fit_stale
            || self.changes.iter().any(|changes| !changes.is_empty())
            || objects.receivers[Mobility::Dynamic].changes.has_any(is_in_range);
    }

    fn update_visible_views(&mut self, context: &PlanContext) {
        self.visible_views.clear();
        match self.view {
            Some(id) => self.visible_views.push(id),
            None => {
                let is_visible = |view: &View| {
                    view.frustum.camera.layers & self.options.layers != 0
                        && is_light_in_view(self.source, &view.frustum)
                };
                self.visible_views
                    .extend(context.views.iter().filter(|(_, view)| is_visible(view)).map(|(id, _)| id));
            }
        }
        let importances =
            self.visible_views.iter().map(|&id| compute_importance(self.source, &context.views[id].frustum));
        self.importance = importances.fold(0.0, f32::max) * self.options.priority;
    }

    fn fit_slices(&mut self, context: &PlanContext) {
        let scene = FitScene {
            objects: context.objects,
            view: self.view.map(|id| &context.views[id]),
            options: self.options,
            texels_per_pixel: context.settings.texels_per_pixel,
            lists_casters: self.lists_casters,
            has_depth_shells: context.has_depth_shells,
            coverage_cache: RefCell::new(std::mem::take(&mut self.coverage_cache)),
        };
        let mut fits = context.lights[self.light].map.fit(&scene);
        (self.coverage_cache, self.is_fit_stale) = (scene.coverage_cache.into_inner(), false);
        fits.resize_with(self.slices.len(), ShadowMapSlice::default);
        for (slice, fit) in self.slices.iter_mut().zip(&mut fits) {
            if fit.clip_from_world != slice.fit.clip_from_world {
                self.has_record_changed = true;
                if !fit.clip_from_world.is_finite() {
                    *fit = ShadowMapSlice::default();
                }
            }
            if self.lists_casters {
                // A user's map may list casters in any order, twice, or after their removal.
                fit.casters.sort_unstable();
                fit.has_casters = !fit.casters.is_empty();
                for (list, other) in [(&fit.casters, &slice.fit.casters), (&slice.fit.casters, &fit.casters)]
                {
                    let difference = list.iter().filter(|id| other.binary_search(id).is_err());
                    let aabbs = difference.filter_map(|&id| Some(*context.objects.casters.get(id).ok()?.1));
                    self.changes[Mobility::Static as usize].extend(aabbs);
                }
            }
            let has_depth_shells = context.has_depth_shells && fit.needs_depth_shells();
            self.has_record_changed |=
                std::mem::replace(&mut slice.has_depth_shells, has_depth_shells) != has_depth_shells;
            std::mem::swap(&mut slice.fit, fit);
        }
    }

    /// Adds the slices that a view samples, and the work that updates them, to `updater.work`.
    pub fn update_slices(&mut self, context: &PlanContext, updater: &mut CacheUpdater) {
        // After a single move the light may rest, and a slice that was culled by the view would be drawn twice.
        let is_transient = self.moving_frame_count > 1 || !context.settings.cache;
        let changes = SliceChanges { aabbs: &self.changes, is_transient };
        let only_view = if let [id] = self.visible_views[..] { Some(&context.views[id]) } else { None };
        let mut next_view_depth_start = f32::NEG_INFINITY;
        for (index, slice) in self.slices.iter_mut().enumerate() {
            let view_depth_start = next_view_depth_start;
            if self.view.is_some() {
                next_view_depth_start = slice.fit.view_depth_end - slice.fit.blend_length;
            }
            let Some(Allocation { rect, .. }) = slice.get_active_allocation() else {
                slice.cache.skip_update(&changes);
                continue;
            };
            let slice_context = SliceContext {
                objects: context.objects,
                fit: &slice.fit,
                has_depth_shells: slice.has_depth_shells,
                rect,
                options: &self.options,
                light: self.source.punctual(),
                lists_casters: self.lists_casters,
                only_view,
                view_depth_start,
            };
            let first_clear = updater.work.clears[Phase::Final as usize].len();
            let update =
                slice.cache.update(&slice_context, &changes, context.settings.mesh_error_texels, updater);
            updater.work.slices.push(PlannedSlice {
                light: self.light,
                view: self.view,
                index,
                rect,
                clip_from_world: slice.fit.clip_from_world,
                has_depth_shells: slice.has_depth_shells,
                bias: self.options.bias,
                update,
                clears: first_clear..updater.work.clears[Phase::Final as usize].len(),
                instances: 0..0,
            });
        }
    }
}

pub(super) fn iter_slices(maps: &mut [MapState]) -> impl Iterator<Item = &mut SliceState> {
    maps.iter_mut().flat_map(|map| &mut map.slices)
}
