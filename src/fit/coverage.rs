//! The region of a perspective slice that casters cover, and its cache for static casters.
//!
//! A region is an [`Aabb`] with tangents in x and y, and the distance along the slice's axis in z.

use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles};

use super::slice::ShadowMapSlice;
use crate::geometry::aabb::Aabb;
use crate::geometry::obb::Obb;

/// A box around the light itself does not tell how near its caster is. That is drawn from a small fraction of the
/// light's range onwards, which depth shells can resolve, but within these fractions of the box's far side.
const MIN_NEAR_FRACTION: f32 = 1.0 / 16384.0;
const MAX_NEAR_FRACTION: f32 = 1.0 / 256.0;

/// A square pyramid with its apex at a light. In its *face space*, z is the distance along its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pyramid {
    pub face_from_world: Mat3A,
    pub position: Vec3A,
    pub half_tangent: f32,
    pub range: f32,
}

impl Pyramid {
    /// A world-space box in face space, clipped to the range.
    #[inline]
    pub fn to_face_space(self, aabb: &Aabb) -> Aabb {
        self.clip_to_range(aabb.to_space(&self.face_from_world, self.position))
    }

    #[inline]
    fn clip_to_range(&self, in_face: Aabb) -> Aabb {
        Aabb { max: in_face.max.min(Vec3A::new(f32::MAX, f32::MAX, self.range)), ..in_face }
    }

    /// The region that a face-space box covers.
    #[inline]
    pub fn project(&self, in_face: &Aabb) -> Option<Aabb> {
        let off_axis = in_face.min.max(-in_face.max).xy().max_element();
        let far = in_face.max.z;
        if far <= 0.0 || off_axis > far * self.half_tangent {
            return None;
        }
        let mut near = in_face.min.z.max(off_axis / self.half_tangent);
        if near < far * MIN_NEAR_FRACTION {
            near = (self.range * MIN_NEAR_FRACTION / 2.0)
                .clamp(far * MIN_NEAR_FRACTION, far * MAX_NEAR_FRACTION);
        }
        let limit = Vec3A::splat(self.half_tangent);
        (near > 0.0 && near <= far).then(|| Aabb {
            min: (in_face.min / near).min(in_face.min / far).clamp(-limit, limit).with_z(near),
            max: (in_face.max / near).max(in_face.max / far).clamp(-limit, limit).with_z(far),
        })
    }

    /// Extends `coverage` by a caster. The result does not depend on the order of casters.
    #[inline]
    pub fn add_caster(&self, coverage: &mut Aabb, aabb: &Aabb, get_obb: impl FnOnce() -> Obb) {
        if let Some(loose) = self.project(&self.to_face_space(aabb)).filter(|loose| !coverage.contains(loose))
            && let Some(tight) = self.project_obb(get_obb(), aabb).map(|tight| tight.intersection(loose))
            && !tight.is_empty()
        {
            *coverage = coverage.union(tight);
        }
    }

    fn project_obb(&self, obb: Obb, aabb: &Aabb) -> Option<Aabb> {
        let obb = obb.to_space(&self.face_from_world, self.position);
        let mut in_face = self.clip_to_range(obb.to_aabb());
        // The face-space box of a tilted floor contains the light, although the floor is far from it.
        let corner_cosine_squared = (1.0 + 2.0 * self.half_tangent * self.half_tangent).recip();
        in_face.min.z =
            in_face.min.z.max((aabb.distance_squared(self.position) * corner_cosine_squared).sqrt());
        let mut region = self.project(&in_face)?;
        let mut clamp_tangents = |min: Vec2, max: Vec2| {
            let (low, high) = (region.min.xy(), region.max.xy());
            region.min = min.clamp(low, high).extend(region.min.z).into();
            region.max = max.clamp(region.min.xy(), high).extend(region.max.z).into();
        };
        let corners = obb.corners();
        if corners.iter().all(|corner| corner.z > 0.0) {
            let tangents = Aabb::from_points(corners.map(|corner| corner / corner.z));
            clamp_tangents(tangents.min.xy(), tangents.max.xy());
        }
        let Obb { center, radius, .. } = obb;
        if center.z > 1.01 * radius {
            let clearance = center.z * center.z - radius * radius;
            let spread = radius * (center.xy() * center.xy() + clearance).map(f32::sqrt);
            let middle = center.xy() * center.z;
            clamp_tangents((middle - spread) / clearance, (middle + spread) / clearance);
        }
        Some(region)
    }
}

/// What one light's previous fit computed. Clear it when the light changes, or a static caster or receiver in its range does.
#[derive(Default)]
pub(crate) struct CoverageCache {
    /// The position and range of the light, and the union of the static receivers in that range.
    pub(super) static_receivers: Option<((Vec3A, f32), Aabb)>,
    pub(super) faces: Vec<CachedFace>,
}

pub(super) struct CachedFace {
    pub pyramid: Pyramid,
    pub static_coverage: Aabb,
    /// The last slice, with the coverage of all casters and the bounds of the receivers that it was made from.
    pub last_fit: Option<([Aabb; 2], ShadowMapSlice)>,
}

impl CoverageCache {
    pub fn clear(&mut self) {
        self.static_receivers = None;
        self.faces.clear();
    }
}
