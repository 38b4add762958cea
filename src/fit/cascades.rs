//! Fitting a directional light's cascades to the shadows that a view can see.
//!
//! 1. Bound the casters whose shadows can reach the view.
//! 2. Intersect the view, the receivers and the space behind those casters.
//! 3. Split that volume by view depth.
//! 4. Choose each part's texel size from lengths that are invariant as the camera turns.
//! 5. Crop each cascade to its own casters, and snap it to whole texels from the world's origin.

use glam::{Mat3A, Vec3, Vec3A, Vec4};

use super::scene::FitScene;
use super::slice::ShadowMapSlice;
use super::snapping::{TexelGrid, quantize_range};
use super::splits::{Split, compute_splits};
use super::{ROUNDING, compute_light_from_world};
use crate::geometry::aabb::Aabb;
use crate::geometry::camera::{Frustum, extract_planes};
use crate::geometry::convex::ConvexVolume;
use crate::geometry::hull::Hull;
use crate::light::types::DirectionalLight;
use crate::objects::casters::Caster;
use crate::objects::tracked_set::Mobility;

/// With no receivers listed and no far plane, a shadow is followed for this many times the scene's size.
const MAX_SHADOW_LENGTH: f32 = 64.0;
/// The roll of the texel grid, in radians. An edge along a column of texels has the same error over its whole length,
/// and vertical edges are the most common.
const ROLL: f32 = 0.35;
/// A camera that looks across the light needs far less width than one that looks along it. Its texels are finer by
/// this factor, so a full turn changes their size four times at most.
const ACROSS_LIGHT_GAIN: f32 = 1.45;

struct Fitter<'a> {
    scene: &'a FitScene<'a>,
    frustum: &'a Frustum,
    light_from_world: Mat3A,
    grid: TexelGrid,
    /// How much a penumbra widens for each unit of distance from the caster.
    penumbra_tangent: f32,
    rounding: f32,
    /// Where visible receivers can be.
    visible: Hull,
    /// The maximum view depth in `visible`.
    max_depth: f32,
}

pub(super) fn fit_cascades(light: &DirectionalLight, scene: &FitScene) -> Vec<ShadowMapSlice> {
    try_fit_cascades(light, scene).unwrap_or_else(|| vec![ShadowMapSlice::default(); light.splits as usize])
}

fn try_fit_cascades(light: &DirectionalLight, scene: &FitScene) -> Option<Vec<ShadowMapSlice>> {
    let view = scene.view?;
    let frustum = &view.frustum;
    let fitter = Fitter::new(light, scene, frustum)?;

    let margin = fitter.get_max_filter_margin();
    let casters =
        fitter.bound_casters(&fitter.get_caster_volume(&fitter.visible, margin), Aabb::EVERYTHING)?;
    let shadowed = fitter.visible.clone().clipped(&fitter.get_planes_behind(&casters, margin));
    let depths = shadowed.distance_range(frustum.depth_plane)?;
    let nearby_casters = fitter.bound_casters_for_any_heading(light.distance);
    let fit_split = |split: Split| {
        // A floor that faces the camera has no extent in depth.
        let slack = fitter.rounding + ROUNDING * depths.1.abs();
        let slab = frustum.slab(split.start - slack, split.end.min(fitter.max_depth) + slack);
        let texel_sizes = fitter.get_texel_sizes(&slab, &nearby_casters);
        let slice = fitter.fit_cascade(&shadowed.clone().clipped(&slab), texel_sizes).unwrap_or_default();
        ShadowMapSlice { view_depth_end: split.end, blend_length: split.blend_length, ..slice }
    };
    Some(compute_splits(light, view, depths).into_iter().map(fit_split).collect())
}

impl<'a> Fitter<'a> {
    fn new(light: &DirectionalLight, scene: &'a FitScene<'a>, frustum: &'a Frustum) -> Option<Self> {
        let mut planes = frustum.planes.clone();
        planes.extend(light.distance.map(|distance| frustum.slab(0.0, distance)[1]));
        let volume: ConvexVolume = planes.iter().copied().collect();
        let extend = |union, mobility| {
            scene
                .objects
                .receivers
                .extend_bounds(mobility, union, Aabb::EVERYTHING, |aabb| volume.intersects(aabb))
        };
        let receivers = if scene.objects.receivers.is_empty() {
            let world = scene.objects.casters.get_bounds().union(Aabb::from_points([frustum.eye.into()]));
            world.expanded(Vec3A::splat(MAX_SHADOW_LENGTH * world.half_extent().length()))
        } else {
            Mobility::ALL.into_iter().fold(Aabb::EMPTY, extend)
        };
        if receivers.is_empty() {
            return None;
        }
        let rounding = ROUNDING * frustum.eye.abs().max_element();
        let visible =
            Hull::from_corners(receivers.expanded(Vec3A::splat(rounding)).corners()).clipped(&planes);
        Some(Self {
            scene,
            frustum,
            light_from_world: Mat3A::from_rotation_z(ROLL)
                * compute_light_from_world(light.direction, Vec3::Y),
            grid: TexelGrid::new(scene.options.size, scene.options.kernel_radius()),
            penumbra_tangent: scene.options.filter.directional_penumbra_tangent(),
            rounding,
            max_depth: visible.distance_range(frustum.depth_plane)?.1,
            visible,
        })
    }

    fn get_light_space_bounds(&self, hull: &Hull) -> Aabb {
        Aabb::from_points(hull.points().map(|point| self.light_from_world * point))
    }

    /// The light-space bounds of a world AABB, and of the caster in it if there is one.
    #[inline]
    fn project(&self, aabb: &Aabb, caster: Option<&Caster>) -> Aabb {
        let loose = aabb.to_space(&self.light_from_world, Vec3A::ZERO);
        let Some(caster) = caster else { return loose };
        let tight = caster
            .get_obb(&self.scene.objects.meshes)
            .to_space(&self.light_from_world, Vec3A::ZERO)
            .to_aabb();
        Aabb { min: tight.min.clamp(loose.min, loose.max), max: tight.max.clamp(loose.min, loose.max) }
    }

    fn get_all_caster_bounds(&self) -> Aabb {
        self.project(&self.scene.objects.casters.get_bounds(), None)
    }

    /// The kernel radius in world units, along the diagonal of a square kernel.
    fn get_filter_margin(&self, texel_sizes: [f64; 2]) -> f32 {
        (texel_sizes[0].hypot(texel_sizes[1]) * self.grid.guard) as f32 + self.rounding
    }

    /// The filter margin of the coarsest cascade that there could be, given the casters.
    fn get_max_filter_margin(&self) -> f32 {
        let visible = self.get_light_space_bounds(&self.visible);
        let width = 2.0
            * visible.half_extent().length().min(self.get_all_caster_bounds().half_extent().max_element());
        self.get_filter_margin(
            [self.grid.get_texel_size(width.into()).max(self.get_min_texel_size(self.max_depth)); 2],
        )
    }

    /// Smaller texels would not be visible, or would be lost in the rounding of world positions.
    fn get_min_texel_size(&self, view_depth: f32) -> f64 {
        let texels_per_pixel = 2.0 * self.scene.texels_per_pixel.min(32.0);
        (self.frustum.pixel_size(view_depth) / texels_per_pixel).max(self.rounding / 8.0).into()
    }

    /// The space from which a shadow comes within `margin` of `receivers`.
    fn get_caster_volume(&self, receivers: &Hull, margin: f32) -> ConvexVolume {
        receivers.extrude(self.light_from_world.row(2), margin, self.penumbra_tangent)
    }

    /// The light-space bounds of the casters in `volume`, clamped to `limit`.
    fn bound_casters(&self, volume: &ConvexVolume, limit: Aabb) -> Option<Aabb> {
        let bounds = self.scene.unite_casters(|aabb, caster| {
            volume.intersects(aabb).then(|| {
                let Aabb { min, max } = self.project(aabb, caster);
                Aabb { min: min.clamp(limit.min, limit.max), max: max.clamp(limit.min, limit.max) }
            })
        });
        (!bounds.is_empty()).then_some(bounds)
    }

    /// The light-space bounds of the casters that the camera could come to need by turning.
    fn bound_casters_for_any_heading(&self, distance: Option<f32>) -> Aabb {
        let eye = self.light_from_world * Vec3A::from(self.frustum.eye);
        // A wide lens sees about twice as far along its corners as along its axis.
        let radius = distance
            .filter(|_| !self.frustum.camera.is_orthographic())
            .map_or(f32::MAX, |distance| 2.0 * distance);
        let limit = Aabb::from_center(eye, Vec3A::splat(radius).with_z(f32::MAX));
        self.scene.unite_casters(|aabb, caster| {
            let bounds = self.project(aabb, caster).intersection(limit);
            (!bounds.is_empty()).then(|| Aabb { min: bounds.min.with_z(0.0), max: bounds.max.with_z(0.0) })
        })
    }

    /// The maximum penumbra radius between the top of `casters` and the bottom of `receivers`, both in light space.
    fn get_penumbra_radius(&self, casters: &Aabb, receivers: &Aabb) -> f32 {
        self.penumbra_tangent * (casters.max.z - receivers.min.z).max(0.0)
    }

    /// The planes around the space that `casters`, in light space, can shadow.
    fn get_planes_behind(&self, casters: &Aabb, margin: f32) -> [Vec4; 5] {
        let margin = margin + self.get_penumbra_radius(casters, &self.get_light_space_bounds(&self.visible));
        let Aabb { min, max } = casters.expanded(Vec3A::splat(margin));
        let [x, y, z] = [0, 1, 2].map(|index| self.light_from_world.row(index));
        [x.extend(-min.x), (-x).extend(max.x), y.extend(-min.y), (-y).extend(max.y), (-z).extend(max.z)]
    }

    /// The texel sizes that cover the view within `slab`, or else all `nearby_casters`, for any heading of the camera.
    fn get_texel_sizes(&self, slab: &[Vec4; 2], nearby_casters: &Aabb) -> [f64; 2] {
        let part = self.visible.clone().clipped(slab);
        let bounds = self.get_light_space_bounds(&part);
        let min_depth = part.distance_range(self.frustum.depth_plane).unwrap_or_default().0;
        [0, 1].map(|axis| {
            let max_extent = part.max_extent_under_yaw(self.light_from_world.row(axis));
            let is_across_light =
                axis == 0 && (bounds.max.x - bounds.min.x) * ACROSS_LIGHT_GAIN <= max_extent;
            let length = if is_across_light { max_extent / ACROSS_LIGHT_GAIN } else { max_extent };
            let length = length.min(nearby_casters.max[axis] - nearby_casters.min[axis]).max(0.0);
            self.grid.get_texel_size(length.into()).max(self.get_min_texel_size(min_depth))
        })
    }

    fn fit_cascade(&self, receivers: &Hull, texel_sizes: [f64; 2]) -> Option<ShadowMapSlice> {
        let region = Some(self.get_light_space_bounds(receivers)).filter(|region| !region.is_empty())?;
        let max_blur = self.get_penumbra_radius(&self.get_all_caster_bounds(), &region) + self.rounding;
        let mut limit = region.expanded(Vec3A::splat(max_blur));
        limit.max.z = f32::MAX;
        let caster_volume = self.get_caster_volume(receivers, self.get_filter_margin(texel_sizes));
        let casters = self.bound_casters(&caster_volume, limit)?;

        let blur = Vec3A::splat(self.get_penumbra_radius(&casters, &region) + self.rounding);
        let crop = casters.expanded(blur).intersection(region.expanded(blur));
        let bounds = [0, 1].map(|axis| {
            let (min, max) = (crop.min[axis].min(crop.max[axis]), crop.max[axis].max(crop.min[axis]));
            self.grid.cover(min.into(), max.into(), texel_sizes[axis])
        });
        // The range ends behind the last caster, since all receivers past it compare alike. Bias needs a margin.
        let texel_size = texel_sizes[0].max(texel_sizes[1]).max(bounds[0].texel).max(bounds[1].texel);
        let width = texel_size * f64::from(self.grid.texels);
        let margin = width / 64.0 + f64::from(self.rounding);
        let (bottom, top) = (casters.min.z.max(region.min.z).min(casters.max.z), casters.max.z);
        let depths = quantize_range(f64::from(bottom) - margin, f64::from(top) + margin, width);
        let slice = ShadowMapSlice::orthographic(&self.light_from_world, bounds, depths);
        let frustum: ConvexVolume = extract_planes(slice.clip_from_world).collect();
        Some(ShadowMapSlice {
            casters: self
                .scene
                .list_casters(|aabb| frustum.intersects(&aabb.expanded(Vec3A::splat(self.rounding)))),
            caster_volume: Some(Box::new(caster_volume)),
            ..slice
        })
    }
}
