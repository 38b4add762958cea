//! Culling a slice's casters and their clusters, choosing LODs, and batching the instances.

use std::cell::Cell;

use glam::{Mat3A, Mat4, Vec3A, Vec4};

use super::dirty_region::{DirtyRegion, TexelRect};
use super::frame::LayerRect;
use super::projection::SliceProjection;
use super::work::{Batch, FrameWork, Instance, OcclusionTest, Phase, SliceDraw};
use crate::fit::depth_shells::DepthShell;
use crate::fit::slice::ShadowMapSlice;
use crate::geometry::aabb::Aabb;
use crate::geometry::convex::ConvexVolume;
use crate::light::options::{Filter, ShadowOptions};
use crate::objects::SceneObjects;
use crate::objects::tracked_set::Mobility;
use crate::objects::view::View;
use crate::scratch::reuse;

const LOD_BITS: u32 = 23;
const MESH_BITS: u32 = 24;

/// One slice of one light, in the current frame.
pub(super) struct SliceContext<'a> {
    pub objects: &'a SceneObjects,
    pub fit: &'a ShadowMapSlice,
    pub has_depth_shells: bool,
    pub rect: LayerRect,
    pub options: &'a ShadowOptions,
    /// The position and range of a punctual light.
    pub light: Option<(Vec3A, f32)>,
    pub lists_casters: bool,
    /// The view that samples the slice, if only one does.
    pub only_view: Option<&'a View>,
    /// The view depth from which a cascade is sampled.
    pub view_depth_start: f32,
}

/// The casters to draw into a slice.
pub(super) struct DrawRequest<'a> {
    pub phase: Phase,
    pub mobilities: &'a [Mobility],
    pub region: &'a DirtyRegion,
    /// Whether casters may be left out because the view does not see their shadows in this frame.
    pub culls_by_view: bool,
}

#[derive(Default)]
pub(super) struct DrawResult {
    pub static_triangle_count: u64,
    /// Whether casters were, or may be, culled by the view.
    pub is_view_dependent: bool,
}

#[derive(Default)]
pub(super) struct DrawBuilder {
    /// Each instance with its sort key: state key, winding, mesh and LOD.
    items: Vec<(u64, Instance)>,
    /// The slice's frustum, with the far plane of a depth shell or the planes that cull a cascade by the view.
    volume: ConvexVolume,
    /// For a punctual light, the planes of the view that cull shadows.
    view_planes: Vec<Vec4>,
}

impl DrawBuilder {
    /// Adds a `SliceDraw` for each depth shell of the slice that will be pushed to `work.slices` next.
    pub fn add_draw(
        &mut self,
        context: &SliceContext,
        projection: &SliceProjection,
        request: &DrawRequest,
        work: &mut FrameWork,
    ) -> DrawResult {
        let view = context.only_view.filter(|_| request.culls_by_view);
        let caster_volume = context.fit.caster_volume.as_deref().filter(|_| view.is_some());
        self.view_planes.clear();
        self.view_planes.extend(view.into_iter().flat_map(|view| get_culling_planes(context.fit, view)));
        let occlusion_test = view.and_then(|view| create_occlusion_test(context, view));
        let mut result = DrawResult {
            is_view_dependent: caster_volume.is_some() || occlusion_test.is_some(),
            ..Default::default()
        };
        let shells = if context.has_depth_shells { &DepthShell::ALL[..] } else { &[DepthShell::WHOLE] };
        for shell in shells {
            let far_plane =
                (shell.projected.start > 0.0).then(|| projection.get_far_plane(context.fit, shell));
            let has_more_planes = caster_volume.is_some() || far_plane.is_some();
            if has_more_planes {
                self.volume.clear();
                self.volume.extend(far_plane.into_iter().chain(projection.frustum.planes()));
                self.volume.extend(caster_volume.into_iter().flat_map(ConvexVolume::planes));
            }
            let culler = Culler {
                context,
                projection,
                volume: if has_more_planes { &self.volume } else { &projection.frustum },
                view_planes: &self.view_planes,
                region: Some(request.region).filter(|region| !region.is_full()),
                has_culled_by_view: Cell::new(false),
            };
            reuse(&mut self.items);
            for &mobility in request.mobilities {
                let triangle_count =
                    culler.collect_instances(mobility, &mut self.items, &mut work.caster_count);
                work.triangle_count += triangle_count;
                work.cullable_triangle_count += if view.is_some() { triangle_count } else { 0 };
                result.static_triangle_count += if mobility == Mobility::Static { triangle_count } else { 0 };
            }
            result.is_view_dependent |= culler.has_culled_by_view.get();
            if self.items.is_empty() {
                continue;
            }
            let is_scissored = result.static_triangle_count > 0 && !request.region.is_full();
            let bounds = request.region.rects().iter().copied().reduce(TexelRect::union);
            let draw = SliceDraw {
                slice_index: work.slices.len(),
                phase: request.phase,
                scissor: bounds.filter(|_| is_scissored).map(|bounds| context.rect.get_subrect(bounds)),
                shell,
                projection: if context.has_depth_shells {
                    projection.instance.for_shell(shell)
                } else {
                    projection.instance
                },
                occlusion_test: occlusion_test.clone(),
                batches: self.add_batches(work),
            };
            work.draws.push(draw);
        }
        result
    }

    fn add_batches(&mut self, work: &mut FrameWork) -> std::ops::Range<usize> {
        let first_batch = work.batches.len();
        self.items.sort_unstable_by_key(|&(key, _)| key);
        for items in self.items.chunk_by(|left, right| left.0 == right.0) {
            let (key, first_instance) = (items[0].0, work.instances.len() as u32);
            work.instances.extend(items.iter().map(|&(_, instance)| instance));
            work.batches.push(Batch {
                mesh_index: (key >> LOD_BITS) as u32 % (1 << MESH_BITS),
                lod_index: key as u32 % (1 << LOD_BITS),
                is_mirrored: key >> (LOD_BITS + MESH_BITS) & 1 != 0,
                instances: first_instance..work.instances.len() as u32,
            });
        }
        first_batch..work.batches.len()
    }
}

/// The planes of a view that part of a punctual light's slice is behind.
fn get_culling_planes(slice: &ShadowMapSlice, view: &View) -> impl Iterator<Item = Vec4> {
    let corners = slice.volume.iter().flat_map(|volume| &volume.hulls[0]);
    let is_culling = move |plane: &Vec4| {
        corners.clone().any(|corners| (corners * plane.with_w(0.0) + plane.w).cmplt(Vec4::ZERO).any())
    };
    view.frustum.planes.iter().copied().filter(is_culling)
}

fn create_occlusion_test(context: &SliceContext, view: &View) -> Option<OcclusionTest> {
    // A contact-hardening kernel has no fixed radius.
    let has_bounded_kernel = !matches!(context.options.filter, Filter::ContactHardening { .. });
    (view.has_depth_prepass && has_bounded_kernel).then(|| OcclusionTest {
        view_depths: context.view_depth_start..context.fit.view_depth_end,
        light_range: context.light.map_or(f32::INFINITY, |(_, range)| range),
        kernel_radius: context.options.kernel_radius(),
    })
}

struct Culler<'a> {
    context: &'a SliceContext<'a>,
    projection: &'a SliceProjection,
    volume: &'a ConvexVolume,
    view_planes: &'a [Vec4],
    region: Option<&'a DirtyRegion>,
    has_culled_by_view: Cell<bool>,
}

impl Culler<'_> {
    /// Returns the number of triangles.
    fn collect_instances(
        &self,
        mobility: Mobility,
        items: &mut Vec<(u64, Instance)>,
        caster_count: &mut usize,
    ) -> u64 {
        let SliceContext { objects, fit, options, lists_casters, .. } = *self.context;
        let (tree, mut triangle_count) = (&objects.casters[mobility].tree, 0);
        tree.cull(self.volume, |slot, aabb| {
            let caster = &tree.values()[slot];
            let is_included = match lists_casters {
                true => fit.casters.binary_search(&tree.keys()[slot]).is_ok(),
                false => caster.layers & options.layers != 0,
            };
            if !is_included || !self.is_needed(aabb) {
                return;
            }
            *caster_count += 1;
            let mesh = &objects.meshes[caster.mesh_index];
            let is_mirrored = (caster.signed_scale < 0.0) != self.projection.is_mirrored;
            let state = u64::from(mesh.state_key) << 1 | u64::from(is_mirrored);
            let key = (state << MESH_BITS | u64::from(caster.mesh_index)) << LOD_BITS;
            let Some(clusters) = &mesh.clusters else {
                triangle_count += u64::from(mesh.triangle_count);
                return items.push((key, Instance::new(mobility, slot, 0.0)));
            };
            let get_tolerance =
                |aabb: &Aabb| aabb.min_distance(self.projection.tolerance_plane) / caster.signed_scale.abs();
            let cull_cluster = |in_model: &Aabb| {
                let matrix = Mat4::from(caster.transform);
                let in_world = in_model.to_space(&Mat3A::from_mat4(matrix), Vec3A::ZERO);
                let translation = Vec3A::from_vec4(matrix.w_axis);
                let in_world = Aabb { min: in_world.min + translation, max: in_world.max + translation };
                (!in_model.is_empty() && self.volume.intersects(&in_world) && self.is_needed(&in_world))
                    .then(|| get_tolerance(&in_world))
            };
            clusters.select_lods(get_tolerance(aabb), &cull_cluster, &mut |lod_index, error_fraction| {
                triangle_count += u64::from(clusters.lods[lod_index].triangle_count);
                items.push((key | lod_index as u64, Instance::new(mobility, slot, error_fraction)));
            });
        });
        triangle_count
    }

    /// The tests for a box that intersects `volume`.
    #[inline]
    fn is_needed(&self, aabb: &Aabb) -> bool {
        self.context.light.is_none_or(|(position, range)| aabb.distance_squared(position) <= range * range)
            && self.region.is_none_or(|region| region.overlaps(&self.projection.get_footprint(aabb)))
            && (self.view_planes.is_empty() || self.is_shadow_in_view(aabb))
    }

    /// The shadow of a box lies between it and a copy that is scaled about the light.
    fn is_shadow_in_view(&self, aabb: &Aabb) -> bool {
        let (Some(volume), Some((position, _))) = (&self.context.fit.volume, self.context.light) else {
            return true;
        };
        let (axis, far) = (self.context.fit.clip_from_world.row(3).as_vec4(), volume.center.w);
        let scale = far / aabb.min_distance(axis).max(far * 1e-6);
        // The radius of the filter and the penumbra, along the diagonal of the kernel.
        let margin = volume.blur_tangent * aabb.max_distance(axis).min(far) * std::f32::consts::SQRT_2;
        let is_in_view = self.view_planes.iter().all(|&plane| {
            let (at_light, at_caster) = (plane.dot(position.extend(1.0)), aabb.max_distance(plane) + margin);
            at_caster.max(at_light + scale * (at_caster - at_light)) >= 0.0
        });
        self.has_culled_by_view.update(|has_culled| has_culled || !is_in_view);
        is_in_view
    }
}
