//! Culling of boxes against an intersection of half-spaces.

use glam::{Mat4, Vec4};

use super::aabb::Aabb;

const MAX_PLANE_COUNT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Containment {
    Outside,
    Partial,
    Inside,
}

/// The points in front of a set of planes. Planes past the first 16 are ignored, which only enlarges it.
#[derive(Clone, Debug, Default)]
pub(crate) struct ConvexVolume {
    /// Each matrix has four planes as its rows, so that SIMD tests them together. The second has absolute values.
    plane_groups: Vec<[Mat4; 2]>,
    plane_count: usize,
}

impl ConvexVolume {
    pub fn clear(&mut self) {
        self.plane_groups.clear();
        self.plane_count = 0;
    }

    pub fn planes(&self) -> impl Iterator<Item = Vec4> {
        (0..self.plane_count).map(|index| self.plane_groups[index / 4][0].row(index % 4))
    }

    /// `Outside` only if the box is behind one plane, so a box near an edge may be `Partial` although it is outside.
    #[inline]
    pub fn classify(&self, aabb: &Aabb) -> Containment {
        let (center, half_extent) = (aabb.center(), aabb.half_extent());
        let mut is_inside = true;
        for [planes, absolute] in &self.plane_groups {
            let distances = planes.x_axis * center.x
                + planes.y_axis * center.y
                + planes.z_axis * center.z
                + planes.w_axis;
            let radii = absolute.x_axis * half_extent.x
                + absolute.y_axis * half_extent.y
                + absolute.z_axis * half_extent.z;
            if distances.cmplt(-radii).any() {
                return Containment::Outside;
            }
            is_inside &= distances.cmpge(radii).all();
        }
        if is_inside { Containment::Inside } else { Containment::Partial }
    }

    #[inline]
    pub fn intersects(&self, aabb: &Aabb) -> bool {
        self.classify(aabb) != Containment::Outside
    }
}

impl Extend<Vec4> for ConvexVolume {
    fn extend<I: IntoIterator<Item = Vec4>>(&mut self, planes: I) {
        for plane in planes.into_iter().take(MAX_PLANE_COUNT - self.plane_count) {
            let lane = self.plane_count % 4;
            if lane == 0 {
                // Every point is on the zero plane, so unused lanes cull nothing.
                self.plane_groups.push([Mat4::ZERO; 2]);
            }
            let [group, absolute] = &mut self.plane_groups[self.plane_count / 4];
            (0..4).for_each(|column| group.col_mut(column)[lane] = plane[column]);
            *absolute = group.abs();
            self.plane_count += 1;
        }
    }
}

impl FromIterator<Vec4> for ConvexVolume {
    fn from_iter<I: IntoIterator<Item = Vec4>>(planes: I) -> Self {
        let mut volume = Self::default();
        volume.extend(planes);
        volume
    }
}
