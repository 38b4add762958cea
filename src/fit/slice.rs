//! One projection from a light.

use glam::{DMat3, DMat4, DVec2, DVec4, Mat3A, Mat4, UVec2, Vec3A, Vec4};

use super::depth_shells::{STEPS_IN_16_BITS, can_shells_resolve};
use super::scene::FitScene;
use super::snapping::AxisBounds;
use crate::geometry::aabb::Aabb;
use crate::geometry::camera::extract_planes;
use crate::geometry::convex::ConvexVolume;
use crate::handle::CasterId;

/// Two hulls that each contain all that a punctual light's slice can shadow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShadowedVolume {
    /// Each matrix has four corners as its rows: a world position, and its distance along the slice's axis in w.
    pub hulls: [[Mat4; 2]; 2],
    /// The centroid of the corners of the second hull, with the maximum distance of either in w.
    pub center: Vec4,
    /// How far to the side of a point's ray a caster can still darken it, as a tangent.
    pub blur_tangent: f32,
    pub may_shrink: bool,
}

impl ShadowedVolume {
    pub(super) fn new(hulls: [[Vec4; 8]; 2], blur_tangent: f32, may_shrink: bool) -> Self {
        let far = hulls[0].iter().map(|corner| corner.w).fold(0.0, f32::max);
        let center = (hulls[1].iter().sum::<Vec4>() / 8.0).with_w(far);
        let hulls = hulls.map(|[a, b, c, d, e, f, g, h]| {
            [Mat4::from_cols(a, b, c, d).transpose(), Mat4::from_cols(e, f, g, h).transpose()]
        });
        Self { hulls, center, blur_tangent, may_shrink }
    }
}

/// One depth image of a light: a projection, a size, and the casters in it. The planner allocates it in the
/// array, which [`PlannedSlice`](crate::PlannedSlice) tells.
///
/// Depth is reversed: 1 is nearest the light and 0 is empty. A perspective slice has no far plane, and stores
/// its near distance divided by the distance along its axis.
#[derive(Clone, Debug)]
pub struct ShadowMapSlice {
    /// What it draws, if its map [lists casters](crate::ShadowMap::lists_casters). A slice without casters takes no
    /// memory, and shadows nothing.
    pub casters: Vec<CasterId>,
    /// For a cascade, the view depth at which it ends. Default: infinity.
    pub view_depth_end: f32,
    /// For a cascade, the length before its end over which it gives way to the next, or fades out if it is
    /// the last. Default: 0.
    pub blend_length: f32,
    pub(crate) clip_from_world: DMat4,
    pub(crate) size: UVec2,
    /// How many evenly spaced depth values it takes for a step to stay under a texel's width.
    pub(crate) depth_steps: f64,
    /// The width and height of a texel at full size: in world units, or at unit distance under perspective.
    pub(crate) texel_size: DVec2,
    /// The size that a texel would have without cropping. Depth need not be more precise than that.
    pub(super) uncropped_texel_size: f64,
    /// Whether any caster is in its frustum, whether or not `casters` is filled.
    pub(crate) has_casters: bool,
    /// For a punctual light, where it can shadow anything. Without it the slice is always drawn, at full size.
    pub(crate) volume: Option<ShadowedVolume>,
    /// For a cascade, the space from which a caster's shadow can reach its part of the view.
    pub(crate) caster_volume: Option<Box<ConvexVolume>>,
}

impl Default for ShadowMapSlice {
    /// A slice that shadows nothing.
    fn default() -> Self {
        Self::EMPTY
    }
}

impl ShadowMapSlice {
    const EMPTY: Self = Self {
        casters: Vec::new(),
        view_depth_end: f32::INFINITY,
        blend_length: 0.0,
        clip_from_world: DMat4::IDENTITY,
        size: UVec2::ONE,
        depth_steps: 0.0,
        texel_size: DVec2::splat(2.0),
        uncropped_texel_size: 2.0,
        has_casters: false,
        volume: None,
        caster_volume: None,
    };

    fn new(clip_from_world: DMat4, size: UVec2, depth_span: f64) -> Self {
        let axis = clip_from_world.row(3).truncate();
        let get_clip_per_unit = |index| {
            let row = clip_from_world.row(index).truncate();
            (row - axis * axis.dot(row)).length()
        };
        let texel_size = 2.0 / (DVec2::new(get_clip_per_unit(0), get_clip_per_unit(1)) * size.as_dvec2());
        let depth_steps = depth_span / texel_size.max_element();
        Self {
            clip_from_world,
            size,
            depth_steps,
            texel_size,
            uncropped_texel_size: texel_size.max_element(),
            has_casters: true,
            ..Self::EMPTY
        }
    }

    /// The slice that a light camera of your own sees, at the light's full size, with the casters in its frustum.
    ///
    /// The matrices are orthographic or perspective, with depth from 0 at the near plane to 1 at the far plane.
    /// If they are not finite and invertible, the slice is empty.
    pub fn from_camera(scene: &FitScene, view_from_world: Mat4, clip_from_view: Mat4) -> Self {
        let given = clip_from_view.as_dmat4() * view_from_world.as_dmat4();
        if !given.inverse().is_finite() {
            return Self::default();
        }
        let [x, y, z, w] = std::array::from_fn(|i| given.row(i));
        let frustum: ConvexVolume = extract_planes(given).collect();
        let size = UVec2::splat(scene.options.size);
        let w_per_unit = w.truncate().length();
        let axis = (w / w_per_unit).as_vec4();
        let distances = scene.unite_casters(|aabb, _| {
            let distance = if w_per_unit == 0.0 { 0.0 } else { aabb.max_distance(axis).max(0.0) };
            frustum.intersects(aabb).then_some(Aabb { min: Vec3A::ZERO, max: Vec3A::splat(distance) })
        });
        let farthest = distances.max.z.max(0.0);
        let slice = if w_per_unit == 0.0 {
            Self::new(from_rows([x, y, w - z, w]) / w.w, size, w.w / z.truncate().length())
        } else {
            let near = (1.0 / (given.inverse() * DVec4::W).w / w_per_unit).abs();
            let rows = [x / w_per_unit, y / w_per_unit, DVec4::W * near, w / w_per_unit];
            Self::new(from_rows(rows), size, f64::from(farthest) / near)
        };
        let casters = scene.list_casters(|aabb| frustum.intersects(aabb));
        Self { casters, has_casters: !distances.is_empty(), ..slice }
    }

    /// An orthographic slice over `bounds` and a range of light-space z.
    pub(super) fn orthographic(
        light_from_world: &Mat3A,
        bounds: [AxisBounds; 2],
        (far, near): (f64, f64),
    ) -> Self {
        let [x, y, z] = get_light_rows(light_from_world, Vec3A::ZERO);
        let [x, y] = [(x, bounds[0]), (y, bounds[1])].map(|(row, axis)| to_clip(row, DVec4::W, axis));
        let depth = (z - DVec4::W * far) / (near - far);
        Self::new(from_rows([x, y, depth, DVec4::W]), get_size(bounds), near - far)
    }

    /// A perspective slice over `bounds` of tangents, whose casters lie from `near` to `far` along its axis.
    pub(super) fn perspective(
        light_from_world: &Mat3A,
        position: Vec3A,
        bounds: [AxisBounds; 2],
        (near, far): (f64, f64),
    ) -> Self {
        let [x, y, z] = get_light_rows(light_from_world, position);
        let [x, y] = [(x, bounds[0]), (y, bounds[1])].map(|(row, axis)| to_clip(row, -z, axis));
        Self::new(from_rows([x, y, DVec4::W * near, -z]), get_size(bounds), far / near)
    }

    pub(crate) fn needs_depth_shells(&self) -> bool {
        self.depth_steps > STEPS_IN_16_BITS
            && self.is_perspective()
            && can_shells_resolve(self.depth_steps * self.texel_size.max_element(), self.uncropped_texel_size)
    }

    pub(crate) fn is_perspective(&self) -> bool {
        self.clip_from_world.row(3) != DVec4::W
    }

    /// Whether the projection turns counter-clockwise triangles clockwise.
    pub(crate) fn is_mirrored(&self) -> bool {
        let row = |i| self.clip_from_world.row(i).truncate();
        let to_light = if self.is_perspective() { -row(3) } else { row(2) };
        DMat3::from_cols(row(0), row(1), to_light).determinant() < 0.0
    }

    /// `texel_size` when it is drawn at `size`.
    pub(crate) fn texel_size_at(&self, size: UVec2) -> DVec2 {
        self.texel_size * self.size.as_dvec2() / size.as_dvec2()
    }
}

fn from_rows(rows: [DVec4; 4]) -> DMat4 {
    DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose()
}

fn get_size(bounds: [AxisBounds; 2]) -> UVec2 {
    UVec2::from(bounds.map(|axis| axis.texels))
}

/// The rows of light space, in double precision so that texels keep their position far from the origin.
fn get_light_rows(light_from_world: &Mat3A, origin: Vec3A) -> [DVec4; 3] {
    std::array::from_fn(|i| {
        let axis = light_from_world.row(i).as_dvec3();
        axis.extend(-axis.dot(origin.as_dvec3()))
    })
}

/// The clip-space row that maps `axis` of `row / w` to −1…1.
fn to_clip(row: DVec4, w: DVec4, axis: AxisBounds) -> DVec4 {
    (row - w * axis.start) * (2.0 / axis.length()) - w
}
