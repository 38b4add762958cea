//! Fitting a punctual light's slices to its casters and receivers. No camera is involved, so they stay cached while
//! it moves.

use std::cell::{Cell, OnceCell};

use glam::{Mat3A, Vec3, Vec3A};

use super::coverage::{CachedFace, Pyramid};
use super::depth_shells::MAX_DEPTH_RATIO;
use super::scene::FitScene;
use super::slice::{ShadowMapSlice, ShadowedVolume};
use super::snapping::{AxisBounds, LogScale, TexelGrid};
use super::{ROUNDING, compute_light_from_world};
use crate::geometry::aabb::Aabb;
use crate::light::source::LightSource;
use crate::objects::casters::Caster;
use crate::objects::tracked_set::Mobility;

/// A view may draw a cropped slice at no less than this fraction of its width and height.
pub(crate) const MIN_SIZE_FRACTION: f32 = 0.25;
/// The widest contact-hardening penumbra, as a tangent. It bounds how far cube faces overlap.
pub(crate) const MAX_PENUMBRA_TANGENT: f32 = 0.2;
/// A crop magnifies by no more than this, since screens could not show it.
const MAX_ZOOM: f64 = 16.0;

/// Fits perspective slices around one punctual light. Near planes follow from the casters.
pub struct LampFitter<'a> {
    scene: &'a FitScene<'a>,
    position: Vec3A,
    range: f32,
    /// The casters in range, by mobility. Static ones are needed only where the coverage cache misses.
    casters: [OnceCell<Vec<(&'a Caster, Aabb)>>; 2],
    receivers: Aabb,
    next_face_index: Cell<usize>,
}

/// The square that a slice spans before it is cropped.
struct Face {
    light_from_world: Mat3A,
    half_tangent: f32,
    /// The kernel radius, as a tangent.
    filter_tangent: f32,
    may_shrink: bool,
}

impl<'a> LampFitter<'a> {
    /// A fitter for the casters and receivers within `range` of `position`.
    pub fn new(scene: &'a FitScene<'a>, position: Vec3, range: f32) -> Self {
        let source = LightSource::Cube { position, range };
        let (position, range) = source.punctual().unwrap_or_default();
        let is_in_range = |aabb: &Aabb| aabb.distance_squared(position) <= range * range;
        let extend = |mobility, union| {
            scene.objects.receivers.extend_bounds(mobility, union, source.bounds(), is_in_range)
        };
        let cached = &mut scene.coverage_cache.borrow_mut().static_receivers;
        cached.take_if(|(light, _)| *light != (position, range));
        let (_, static_receivers) =
            cached.get_or_insert_with(|| ((position, range), extend(Mobility::Static, Aabb::EMPTY)));
        let receivers = if scene.objects.receivers.is_empty() {
            source.bounds()
        } else {
            extend(Mobility::Dynamic, *static_receivers)
        };
        Self { scene, position, range, casters: Default::default(), receivers, next_face_index: Cell::new(0) }
    }

    /// A square slice along `direction`, `half_tangent` wide to each side, with its texels spent only where a
    /// caster lies in front of a receiver. Views may shrink it.
    pub fn cropped(&self, direction: Vec3, half_tangent: f32) -> ShadowMapSlice {
        let options = &self.scene.options;
        // A filter reads half a texel less than its radius beyond the last texel's edge. That must hold at every size.
        let grid = TexelGrid::new(options.size, (options.kernel_radius() - 0.5) / MIN_SIZE_FRACTION);
        let face = Face {
            light_from_world: compute_light_from_world(direction, Vec3::Y),
            half_tangent,
            filter_tangent: (grid.centered(half_tangent.into()).texel * grid.guard) as f32,
            may_shrink: true,
        };
        self.fit_face(&face, |coverage| {
            let penumbra = self.get_penumbra_tangent(coverage.min.z);
            let (limit, crop) = (half_tangent + penumbra, coverage.expanded(Vec3A::splat(penumbra)));
            let uncropped = grid.centered(limit.into());
            [0, 1].map(|axis| {
                let (min, max) = (crop.min[axis].max(-limit), crop.max[axis].min(limit));
                let bounds = grid.cover(min.into(), max.max(min).into(), uncropped.texel / MAX_ZOOM);
                if bounds.length() < uncropped.length() { bounds } else { uncropped }
            })
        })
    }

    /// The six faces of a [`LightSource::Cube`], each [`cropped`](LampFitter::cropped).
    pub fn cropped_cube(&self) -> Vec<ShadowMapSlice> {
        let directions = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
        directions.into_iter().map(|direction| self.cropped(direction, 1.0)).collect()
    }

    /// A square slice along `direction`, rolled so that `up` is up and exactly `half_tangent` wide to each
    /// side, always at the light's full size.
    pub fn whole(&self, direction: Vec3, up: Vec3, half_tangent: f32) -> ShadowMapSlice {
        let bounds = TexelGrid::new(self.scene.options.size, 0.0).centered(half_tangent.into());
        let face = Face {
            light_from_world: compute_light_from_world(direction, up),
            half_tangent,
            filter_tangent: bounds.texel as f32 * self.scene.options.kernel_radius(),
            may_shrink: false,
        };
        self.fit_face(&face, |_| [bounds; 2])
    }

    fn get_penumbra_tangent(&self, caster_distance: f32) -> f32 {
        let light_radius = self.scene.options.filter.light_radius();
        if light_radius > 0.0 {
            (light_radius / get_near_plane(caster_distance)).min(MAX_PENUMBRA_TANGENT)
        } else {
            0.0
        }
    }

    fn is_in_range(&self, aabb: &Aabb) -> bool {
        aabb.distance_squared(self.position) <= self.range * self.range
    }

    fn add_casters(&self, mobility: Mobility, pyramid: &Pyramid, mut coverage: Aabb) -> Aabb {
        let casters = self.casters[mobility as usize].get_or_init(|| {
            let mut casters = Vec::new();
            self.scene.query_casters(
                mobility,
                |aabb| self.is_in_range(aabb),
                |_, caster, aabb| casters.push((caster, *aabb)),
            );
            casters
        });
        for (caster, aabb) in casters {
            pyramid.add_caster(&mut coverage, aabb, || caster.get_obb(&self.scene.objects.meshes));
        }
        coverage
    }

    /// `get_bounds` chooses the projection bounds for the region in which casters are in front of receivers.
    fn fit_face(&self, face: &Face, get_bounds: impl FnOnce(&Aabb) -> [AxisBounds; 2]) -> ShadowMapSlice {
        let max_blur_tangent = face.filter_tangent + self.get_penumbra_tangent(0.0);
        let pyramid = Pyramid {
            face_from_world: Mat3A::from_diagonal(Vec3::new(1.0, 1.0, -1.0)) * face.light_from_world,
            position: self.position,
            half_tangent: face.half_tangent + max_blur_tangent,
            range: self.range,
        };
        let faces = &mut self.scene.coverage_cache.borrow_mut().faces;
        let face_index = self.next_face_index.replace(self.next_face_index.get() + 1);
        if faces.get(face_index).is_none_or(|cached| cached.pyramid != pyramid) {
            let static_coverage = self.add_casters(Mobility::Static, &pyramid, Aabb::EMPTY);
            faces.truncate(face_index);
            faces.push(CachedFace { pyramid, static_coverage, last_fit: None });
        }
        let cached = &mut faces[face_index];
        let coverage = self.add_casters(Mobility::Dynamic, &pyramid, cached.static_coverage);
        if coverage.is_empty() || self.receivers.is_empty() {
            return ShadowMapSlice::default();
        }
        let inputs = [coverage, self.receivers];
        cached.last_fit.take_if(|(last_inputs, _)| *last_inputs != inputs);
        let create_slice = || self.create_slice(face, &pyramid, coverage, get_bounds).unwrap_or_default();
        let slice = &cached.last_fit.get_or_insert_with(|| (inputs, create_slice())).1;
        let is_in_slice = |aabb: &Aabb| {
            slice.has_casters
                && self.is_in_range(aabb)
                && pyramid.project(&pyramid.to_face_space(aabb)).is_some()
        };
        ShadowMapSlice { casters: self.scene.list_casters(is_in_slice), ..slice.clone() }
    }

    fn create_slice(
        &self,
        face: &Face,
        pyramid: &Pyramid,
        coverage: Aabb,
        get_bounds: impl FnOnce(&Aabb) -> [AxisBounds; 2],
    ) -> Option<ShadowMapSlice> {
        // Receivers are often flat, and so are the casters that lie on them.
        let rounding = Vec3A::splat(ROUNDING * self.position.abs().max_element());
        let receivers = pyramid.to_face_space(&self.receivers).expanded(rounding);
        let max_blur = Vec3A::splat(pyramid.half_tangent - face.half_tangent).with_z(0.0);
        let mut lit =
            Pyramid { half_tangent: face.half_tangent, ..*pyramid }.project(&receivers)?.expanded(max_blur);
        lit.min.z = 0.0;
        let coverage = Some(coverage.intersection(lit)).filter(|coverage| !coverage.is_empty())?;

        let blur_tangent = face.filter_tangent + self.get_penumbra_tangent(coverage.min.z);
        let mut shadowed = coverage.expanded(Vec3A::splat(blur_tangent).with_z(0.0));
        shadowed.max.z = receivers.max.z;
        let frustum_corners = shadowed.corners().map(|corner| (corner * corner.z).with_z(corner.z));
        // A flat box, such as a floor, may be inverted by rounding. Its corners are still valid.
        let box_corners = Aabb::from_points(frustum_corners).intersection(receivers).corners();
        let world_from_face = pyramid.face_from_world.transpose();
        let to_world = |corner: Vec3A| (world_from_face * corner + self.position).extend(corner.z);
        let hulls = [frustum_corners, box_corners].map(|corners| corners.map(to_world));
        let (bounds, far) = (get_bounds(&coverage), f64::from(coverage.max.z));
        let create_slice = |near| ShadowMapSlice {
            uncropped_texel_size: 2.0 * f64::from(pyramid.half_tangent) / f64::from(self.scene.options.size),
            ..ShadowMapSlice::perspective(&face.light_from_world, self.position, bounds, (near, far))
        };
        let mut slice = create_slice(get_near_plane(coverage.min.z).into());
        if self.scene.has_depth_shells && slice.needs_depth_shells() {
            // The nearer the inner shells are, the fewer casters are drawn into more than one.
            slice = create_slice(LogScale::OCTAVES.round_up(far) / MAX_DEPTH_RATIO);
        }
        Some(ShadowMapSlice {
            volume: Some(ShadowedVolume::new(hulls, blur_tangent, face.may_shrink)),
            ..slice
        })
    }
}

/// A power of two strictly before the nearest caster, so that a face at exactly that distance is not clipped.
fn get_near_plane(caster_distance: f32) -> f32 {
    LogScale::OCTAVES.round_down(f64::from(caster_distance) * 0.99) as f32
}
