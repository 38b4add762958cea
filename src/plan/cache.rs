//! What a slice holds, and the least work that brings it up to date.
//!
//! A slice's contents are a function of its [`CacheKey`] and the casters, so only the footprints of changes are
//! stale. Drawing a caster twice leaves the same depths, so a patch may draw beyond the region that it cleared.
//!
//! Where patches keep drawing static casters, the slice gets a *static layer*: a copy with only those. A patch then
//! restores from it and draws only dynamic casters, and a cascade that moves by whole texels scrolls.

use glam::{DMat4, DVec2, IVec2, UVec2, Vec4Swizzles};

use super::atlas::Allocation;
use super::dirty_region::{DirtyRegion, TexelRect};
use super::draws::{DrawBuilder, DrawRequest, SliceContext};
use super::frame::{LayerRect, SliceUpdate};
use super::projection::SliceProjection;
use super::work::{DepthCopy, FrameWork, Phase};
use crate::geometry::aabb::Aabb;
use crate::objects::tracked_set::Mobility;

/// Drawing a triangle costs about as much as copying this many texels.
const TRIANGLE_COST: u64 = 32;
/// The same for culling the static casters of a patch.
const CULLING_COST: u64 = 1024;
/// The number of frames without use after which a static layer is released.
const STATIC_LAYER_TIMEOUT: u32 = 600;

#[derive(Clone, Copy, PartialEq)]
struct CacheKey {
    clip_from_world: DMat4,
    rect: LayerRect,
    slope_bias: f32,
    has_depth_shells: bool,
}

impl CacheKey {
    /// The texels by which contents move from `previous` to this, if nothing else differs and some stay inside.
    fn get_scroll_offset(&self, previous: &Self) -> Option<IVec2> {
        let (matrix, size) = (previous.clip_from_world, self.rect.size.as_dvec2());
        let translation = self.clip_from_world.w_axis.xy();
        let translated = DMat4 { w_axis: matrix.w_axis.with_xy(translation), ..matrix };
        let offset = (translation - matrix.w_axis.xy()) * size * DVec2::new(0.5, -0.5);
        let is_scroll = *self == Self { clip_from_world: translated, ..*previous }
            && matrix.row(3) == glam::DVec4::W
            && offset.abs_diff_eq(offset.round(), 1e-3)
            && offset.abs().cmplt(size).all();
        is_scroll.then(|| offset.round().as_ivec2())
    }
}

/// What changed near a light since the previous frame.
pub(super) struct SliceChanges<'a> {
    /// By mobility, in world space.
    pub aabbs: &'a [Vec<Aabb>; 2],
    /// Whether the slice is expected to be drawn whole in the next frame too.
    pub is_transient: bool,
}

/// The scratch memory of updates, and their output.
#[derive(Default)]
pub(super) struct CacheUpdater {
    static_region: DirtyRegion,
    dynamic_region: DirtyRegion,
    draws: DrawBuilder,
    pub work: FrameWork,
}

#[derive(Default)]
pub(super) struct CacheEntry {
    key: Option<CacheKey>,
    projection: SliceProjection,
    /// Whether the slice holds every caster under `key`.
    is_valid: bool,
    pub static_layer: Option<Allocation>,
    pub is_static_layer_valid: bool,
    /// The cost that a static layer would have saved under `key`, in copied texels.
    potential_saving: u64,
    idle_frame_count: u32,
}

impl CacheEntry {
    pub fn invalidate(&mut self) {
        (self.key, self.is_valid, self.is_static_layer_valid, self.potential_saving) =
            (None, false, false, 0);
    }

    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    /// Whether a static layer would have saved more than it costs to fill.
    pub fn needs_static_layer(&self) -> bool {
        self.key.is_some_and(|key| self.potential_saving >= key.rect.area())
            && self.idle_frame_count < STATIC_LAYER_TIMEOUT
    }

    /// Called instead of `update` in a frame in which no view samples the slice.
    pub fn skip_update(&mut self, changes: &SliceChanges) {
        self.idle_frame_count = self.idle_frame_count.saturating_add(1);
        if self.is_valid
            && changes.aabbs.iter().flatten().any(|aabb| self.projection.frustum.intersects(aabb))
        {
            self.invalidate();
        }
    }

    /// Adds the work that brings the slice up to date to `updater.work`.
    pub fn update(
        &mut self,
        context: &SliceContext,
        changes: &SliceChanges,
        tolerance_texels: f32,
        updater: &mut CacheUpdater,
    ) -> SliceUpdate {
        let SliceContext { fit, rect, has_depth_shells, .. } = *context;
        let key = CacheKey {
            clip_from_world: fit.clip_from_world,
            rect,
            slope_bias: context.options.bias.slope,
            has_depth_shells,
        };
        let scroll_offset = match self.key {
            Some(previous) if previous == key => Some(IVec2::ZERO),
            previous => {
                self.projection.update(fit, rect.size, context.light, tolerance_texels);
                previous.and_then(|previous| key.get_scroll_offset(&previous))
            }
        };
        if scroll_offset.is_none() {
            self.invalidate();
        }
        self.key = Some(key);
        self.idle_frame_count = self.idle_frame_count.saturating_add(1);

        let offset = scroll_offset.unwrap_or_default();
        let CacheUpdater { static_region, dynamic_region, .. } = updater;
        static_region.reset(rect.size);
        dynamic_region.reset(rect.size);
        if !self.is_valid || (offset != IVec2::ZERO && !self.is_static_layer_valid) {
            static_region.fill();
        }
        for (region, aabbs) in
            [static_region, dynamic_region].into_iter().zip(changes.aabbs).filter(|_| scroll_offset.is_some())
        {
            let visible = aabbs.iter().filter(|aabb| self.projection.frustum.intersects(aabb));
            visible.for_each(|aabb| region.add(self.projection.get_footprint(aabb)));
        }
        let is_dirty =
            offset != IVec2::ZERO || !updater.static_region.is_empty() || !updater.dynamic_region.is_empty();
        if !is_dirty {
            return SliceUpdate::Kept;
        }
        self.idle_frame_count = 0;
        match self.static_layer.filter(|_| scroll_offset.is_some()) {
            Some(layer) => self.update_with_static_layer(context, layer.rect, offset, updater),
            None => self.update_directly(context, changes, scroll_offset, updater),
        }
        if updater.static_region.is_full() { SliceUpdate::Drawn } else { SliceUpdate::Patched }
    }

    fn update_directly(
        &mut self,
        context: &SliceContext,
        changes: &SliceChanges,
        scroll_offset: Option<IVec2>,
        CacheUpdater { static_region: region, dynamic_region, draws, work }: &mut CacheUpdater,
    ) {
        dynamic_region.finish();
        region.add_region(dynamic_region);
        region.finish();
        work.clears[Phase::Final as usize]
            .extend(region.rects().iter().map(|&rect| context.rect.get_subrect(rect)));
        let culls_by_view = region.is_full() && (changes.is_transient || dynamic_region.is_full());
        let request = DrawRequest { phase: Phase::Final, mobilities: &Mobility::ALL, region, culls_by_view };
        let result = draws.add_draw(context, &self.projection, &request, work);
        (self.is_valid, self.is_static_layer_valid) = (!result.is_view_dependent, false);

        let copied_area = match scroll_offset {
            Some(IVec2::ZERO) if !dynamic_region.is_empty() => dynamic_region.area(),
            None | Some(IVec2::ZERO) => return,
            Some(_) => 2 * context.rect.area(),
        };
        let cost = result.static_triangle_count * TRIANGLE_COST + CULLING_COST;
        self.potential_saving +=
            if result.static_triangle_count > 0 { cost.saturating_sub(copied_area) } else { 0 };
    }

    fn update_with_static_layer(
        &mut self,
        context: &SliceContext,
        layer: LayerRect,
        offset: IVec2,
        updater: &mut CacheUpdater,
    ) {
        let CacheUpdater { static_region, dynamic_region, draws, work } = updater;
        let (rect, whole) = (context.rect, TexelRect { min: UVec2::ZERO, max: context.rect.size });
        let saves_whole_layer =
            offset != IVec2::ZERO || !self.is_static_layer_valid || static_region.is_full();
        if offset != IVec2::ZERO && !static_region.is_full() {
            let get_overlap = |offset: IVec2| TexelRect {
                min: offset.max(IVec2::ZERO).as_uvec2(),
                max: rect.size.saturating_add_signed(offset.min(IVec2::ZERO)),
            };
            let kept = get_overlap(offset);
            let copy = DepthCopy {
                source: layer.get_subrect(get_overlap(-offset)),
                destination: rect.get_subrect(kept),
            };
            work.restores[Phase::Static as usize].push(copy);
            static_region.add(TexelRect { max: whole.max.with_x(kept.min.x), ..whole });
            static_region.add(TexelRect { max: whole.max.with_y(kept.min.y), ..whole });
            static_region.add(TexelRect { min: whole.min.with_x(kept.max.x), ..whole });
            static_region.add(TexelRect { min: whole.min.with_y(kept.max.y), ..whole });
        } else if !self.is_static_layer_valid {
            // The layer is filled from the slice, once the dynamic casters are erased from that.
            static_region.add_region(dynamic_region);
            let tree = &context.objects.casters[Mobility::Dynamic].tree;
            tree.cull(&self.projection.frustum, |_, aabb| {
                static_region.add(self.projection.get_footprint(aabb))
            });
        }
        static_region.finish();
        if !static_region.is_empty() {
            work.clears[Phase::Static as usize]
                .extend(static_region.rects().iter().map(|&dirty| rect.get_subrect(dirty)));
            let request = DrawRequest {
                phase: Phase::Static,
                mobilities: &[Mobility::Static],
                region: static_region,
                culls_by_view: false,
            };
            draws.add_draw(context, &self.projection, &request, work);
        }

        let create_copy = |source: LayerRect, destination: LayerRect, dirty: TexelRect| DepthCopy {
            source: source.get_subrect(dirty),
            destination: destination.get_subrect(dirty),
        };
        if saves_whole_layer || static_region.is_full() {
            work.saves.push(create_copy(rect, layer, whole));
            dynamic_region.fill();
        } else {
            work.saves.extend(static_region.rects().iter().map(|&dirty| create_copy(rect, layer, dirty)));
            dynamic_region.add_region(static_region);
            dynamic_region.finish();
            let restores = dynamic_region.rects().iter().map(|&dirty| create_copy(layer, rect, dirty));
            work.restores[Phase::Final as usize].extend(restores);
        }
        let request = DrawRequest {
            phase: Phase::Final,
            mobilities: &[Mobility::Dynamic],
            region: dynamic_region,
            culls_by_view: false,
        };
        draws.add_draw(context, &self.projection, &request, work);
        (self.is_valid, self.is_static_layer_valid) = (true, true);
    }
}
