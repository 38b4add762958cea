use glam::{Mat4, Quat, Vec3};

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// Applied after the scale.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl Transform {
    /// Moves nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Takes a matrix apart. Any shear in it is lost.
    #[doc(alias = "fromTransformMatrix")]
    pub fn from_transform_matrix(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        // A scale of 0 leaves no rotation to find.
        Self {
            translation,
            rotation: if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY },
            scale,
        }
    }

    /// This transform as seen from outside `parent`. Scales multiply axis by axis, so it never shears.
    #[doc(alias = "combineWithParent")]
    pub fn combine_with_parent(&self, parent: &Self) -> Self {
        Self {
            translation: parent.transform_vector(self.translation),
            rotation: parent.rotation * self.rotation,
            scale: parent.scale * self.scale,
        }
    }

    /// Transforms a point.
    #[doc(alias = "transformVector")]
    pub fn transform_vector(&self, point: Vec3) -> Vec3 {
        self.rotation * (point * self.scale) + self.translation
    }

    /// The same transform as a matrix.
    #[doc(alias = "toTransformMatrix")]
    pub fn to_transform_matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation.normalize(), self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Transform> for Mat4 {
    fn from(transform: Transform) -> Self {
        transform.to_transform_matrix()
    }
}
