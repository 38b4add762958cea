use glam::{Mat3, Mat4, Vec3};

/// A box along the axes. The default is a point at the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "BoundingVolume")]
pub struct BoundingBox {
    /// The middle of the box.
    pub center: Vec3,
    /// Half of the size along each axis.
    pub extent: Vec3,
}

impl BoundingBox {
    /// The box between two corners.
    pub fn from_min_max(min: Vec3, max: Vec3) -> Self {
        Self { center: (min + max) * 0.5, extent: (max - min) * 0.5 }
    }

    /// The tightest box around `points`, or the default one when there are none.
    #[doc(alias = "computeFromPoints")]
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        let corners = points.into_iter().map(|point| (point, point));
        let corners = corners.reduce(|(min, max), (point, _)| (min.min(point), max.max(point)));
        corners.map_or_else(Self::default, |(min, max)| Self::from_min_max(min, max))
    }

    /// The lowest corner.
    #[doc(alias = "getMin")]
    pub fn get_min(&self) -> Vec3 {
        self.center - self.extent
    }

    /// The highest corner.
    #[doc(alias = "getMax")]
    pub fn get_max(&self) -> Vec3 {
        self.center + self.extent
    }

    /// The box around both.
    pub fn merge(&self, other: &Self) -> Self {
        Self::from_min_max(self.get_min().min(other.get_min()), self.get_max().max(other.get_max()))
    }

    /// Whether the boxes touch.
    pub fn intersects(&self, other: &Self) -> bool {
        (self.center - other.center).abs().cmple(self.extent + other.extent).all()
    }

    /// The distance from `point` to the box, which is 0 inside it.
    #[doc(alias = "distanceToEdge")]
    pub fn distance_to_edge(&self, point: Vec3) -> f32 {
        ((point - self.center).abs() - self.extent).max(Vec3::ZERO).length()
    }

    /// The box around this one after `matrix`. As in jME3, only the centre is divided by w.
    pub fn transform(&self, matrix: impl Into<Mat4>) -> Self {
        let matrix = matrix.into();
        Self {
            center: matrix.project_point3(self.center),
            extent: Mat3::from_mat4(matrix).abs() * self.extent,
        }
    }
}
