//! jME3's static helpers, which return the old numbers. The shadow classes themselves use the core's fit.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::{BoundingBox, Camera, CullHint, Geometry, ShadowMode, Spatial, Transform};

/// Helpers for splitting a view.
#[derive(Debug)]
pub enum PssmShadowUtil {}

impl PssmShadowUtil {
    /// Fills `splits` with the distances at which cascades meet, from `near` to `far`.
    #[doc(alias = "updateFrustumSplits")]
    pub fn update_frustum_splits(splits: &mut [f32], near: f32, far: f32, lambda: f32) {
        let count = splits.len();
        for (index, split) in splits.iter_mut().enumerate() {
            let share = index as f32 / count as f32;
            let inner =
                lambda * near * (far / near).powf(share) + (1.0 - lambda) * (near + (far - near) * share);
            *split = if index + 1 == count {
                far
            } else if index == 0 {
                near
            } else {
                inner
            };
        }
    }

    /// The greatest view depth of the casters and receivers, up to the far plane.
    #[doc(alias = "computeZFar")]
    pub fn compute_z_far(occluders: &[Geometry], receivers: &[Geometry], camera: &Camera) -> f32 {
        let depth = |list| -ShadowUtil::compute_union_bound(list, camera.get_view_matrix()).get_min().z;
        depth(occluders).max(depth(receivers)).min(camera.get_frustum_far())
    }
}

/// Helpers for light cameras and for culling.
#[derive(Debug)]
pub enum ShadowUtil {}

/// The corners of a rectangle: bottom left, top left, top right, bottom right.
pub(crate) const CORNERS: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(-1.0, 1.0), Vec2::ONE, Vec2::new(1.0, -1.0)];

impl ShadowUtil {
    /// The corners of a symmetric frustum between two distances, in world space, scaled about their mean. The near
    /// ones come first, each four in the order bottom left, top left, top right, bottom right.
    #[doc(alias = "updateFrustumPoints")]
    pub fn update_frustum_points(camera: &Camera, near: f32, far: f32, scale: f32) -> [Vec3; 8] {
        let half_size = Vec2::new(camera.get_frustum_right(), camera.get_frustum_top());
        let points: [Vec3; 8] = std::array::from_fn(|index| {
            let distance = if index < 4 { near } else { far };
            let spread =
                if camera.is_parallel_projection() { 1.0 } else { distance / camera.get_frustum_near() };
            let corner = CORNERS[index % 4] * half_size * spread;
            camera.get_location() + camera.get_direction() * distance - camera.get_left() * corner.x
                + camera.get_up() * corner.y
        });
        let mean = points.iter().sum::<Vec3>() / 8.0;
        points.map(|point| point + (point - mean) * (scale - 1.0))
    }

    /// The corners of any frustum, in the order of [`Self::update_frustum_points`].
    #[doc(alias = "updateFrustumPoints2")]
    pub fn update_frustum_points2(camera: &Camera) -> [Vec3; 8] {
        let size = Vec2::new(camera.get_width() as f32, camera.get_height() as f32);
        std::array::from_fn(|index| {
            camera.get_world_coordinates((CORNERS[index % 4] * 0.5 + 0.5) * size, (index / 4) as f32)
        })
    }

    /// The box around the origin and the geometries' world bounds after a [`Transform`] or a matrix.
    #[doc(alias = "computeUnionBound")]
    pub fn compute_union_bound(geometries: &[Geometry], transform: impl Into<Mat4>) -> BoundingBox {
        let matrix = transform.into();
        let boxes = geometries.iter().map(|geometry| geometry.get_world_bound().transform(matrix));
        Self::compute_union_bound_of_volumes(boxes.filter(|bound| bound.center.x.is_finite()))
    }

    /// The box around the origin and `volumes`.
    #[doc(alias = "computeUnionBound")]
    pub fn compute_union_bound_of_volumes(volumes: impl IntoIterator<Item = BoundingBox>) -> BoundingBox {
        volumes.into_iter().fold(BoundingBox::default(), |union, volume| union.merge(&volume))
    }

    /// The tight box around the transformed points.
    #[doc(alias = "computeBoundForPoints")]
    pub fn compute_bound_for_points(points: &[Vec3], transform: &Transform) -> BoundingBox {
        BoundingBox::from_points(points.iter().map(|point| transform.transform_vector(*point)))
    }

    /// The box around the projected points, with (2, 2, 2.5) added to its extent.
    #[doc(alias = "computeBoundForPoints")]
    pub fn compute_bound_for_projected_points(points: &[Vec3], matrix: Mat4) -> BoundingBox {
        let tight = BoundingBox::from_points(points.iter().map(|point| matrix.project_point3(*point)));
        BoundingBox { extent: tight.extent + Vec3::new(2.0, 2.0, 2.5), ..tight }
    }

    /// Resets the camera's projection, and crops it to the padded box of `points`.
    #[doc(alias = "updateShadowCamera")]
    pub fn update_shadow_camera(shadow_camera: &mut Camera, points: &[Vec3]) {
        shadow_camera.set_projection_matrix(None);
        if shadow_camera.is_parallel_projection() {
            shadow_camera.set_frustum(-1.0, 1.0, -1.0, 1.0, 1.0, -1.0);
        } else {
            shadow_camera.set_frustum_perspective(45.0, 1.0, 1.0, 150.0);
        }
        let bound =
            Self::compute_bound_for_projected_points(points, shadow_camera.get_view_projection_matrix());
        crop(shadow_camera, bound.get_min(), bound.get_max(), 0.0);
    }

    /// Crops the camera to where `points`, the `receivers` and the casters of `scenes` overlap, and returns those
    /// casters. The crop snaps to the texels of `shadow_map_size`, unless that is 0.
    #[doc(alias = "updateShadowCamera", alias = "OccludersExtractor", alias = "addOccluders")]
    pub fn update_shadow_camera_for_scenes(
        scenes: &[Spatial],
        receivers: &[Geometry],
        shadow_camera: &mut Camera,
        points: &[Vec3],
        shadow_map_size: f32,
    ) -> Vec<Geometry> {
        shadow_camera.set_projection_matrix(None);
        if shadow_camera.is_parallel_projection() {
            let far = shadow_camera.get_frustum_far();
            shadow_camera.set_frustum(-far, far, -1.0, 1.0, 1.0, -1.0);
        }
        let light_from_world = shadow_camera.get_view_projection_matrix();
        let split = Self::compute_bound_for_projected_points(points, light_from_world);
        let in_split = |bound: &BoundingBox| bound.transform(light_from_world).intersects(&split);
        let receivers: Vec<_> =
            receivers.iter().filter(|one| in_split(&one.get_world_bound())).cloned().collect();
        let shadows_split = |bound: &BoundingBox| {
            let BoundingBox { center, extent } = bound.transform(light_from_world);
            BoundingBox { center: center + Vec3::Z * 25.0, extent: extent + Vec3::Z * 50.0 }
                .intersects(&split)
        };
        let casters: Vec<_> =
            scenes.iter().flat_map(|scene| search(scene, ShadowMode::Cast, shadows_split)).collect();
        if casters.is_empty() {
            return casters;
        }

        let receiving = Self::compute_union_bound(&receivers, light_from_world);
        let mut casting = Self::compute_union_bound(&casters, light_from_world);
        if casters.len() != receivers.len() {
            casting.extent += 2.0;
        }
        let lit_max = receiving.get_max().min(split.get_max());
        let min = casting.get_min().max(receiving.get_min()).max(split.get_min());
        let max = casting.get_max().min(lit_max);
        crop(shadow_camera, min.with_z(casting.get_min().z.min(0.0)), max.with_z(lit_max.z), shadow_map_size);
        casters
    }

    /// Those of `geometries` that are not wholly outside the camera's frustum.
    #[doc(alias = "getGeometriesInCamFrustum")]
    pub fn get_geometries_in_cam_frustum(geometries: &[Geometry], camera: &Camera) -> Vec<Geometry> {
        Self::get_geometries_in_light_radius(geometries, std::slice::from_ref(camera))
    }

    /// The geometries of `scene` in the camera's frustum that have `mode`. `CastAndReceive` matches all but `Off`.
    #[doc(alias = "getGeometriesInCamFrustum")]
    pub fn get_scene_geometries_in_cam_frustum(
        scene: &Spatial,
        camera: &Camera,
        mode: ShadowMode,
    ) -> Vec<Geometry> {
        search(scene, mode, |bound| camera.sees(bound))
    }

    /// Those of `geometries` that touch any of the cameras' frusta.
    #[doc(alias = "getGeometriesInLightRadius")]
    pub fn get_geometries_in_light_radius(geometries: &[Geometry], cameras: &[Camera]) -> Vec<Geometry> {
        geometries.iter().filter(|geometry| any_sees(cameras, &geometry.get_world_bound())).cloned().collect()
    }

    /// The geometries of `scene` that have `mode`, are in view and touch any of the cameras' frusta.
    #[doc(alias = "getLitGeometriesInViewPort")]
    pub fn get_lit_geometries_in_view_port(
        scene: &Spatial,
        view_camera: &Camera,
        cameras: &[Camera],
        mode: ShadowMode,
    ) -> Vec<Geometry> {
        search(scene, mode, |bound| view_camera.sees(bound) && any_sees(cameras, bound))
    }
}

fn any_sees(cameras: &[Camera], bound: &BoundingBox) -> bool {
    cameras.iter().any(|camera| camera.sees(bound))
}

/// The geometries under `scene` that aren't hidden, match `wanted`, and whose world bound passes `test`.
fn search(scene: &Spatial, wanted: ShadowMode, test: impl Fn(&BoundingBox) -> bool) -> Vec<Geometry> {
    let (mut found, mut pending) = (Vec::new(), vec![(scene.clone(), scene.resolved())]);
    while let Some((spatial, resolved)) = pending.pop() {
        if resolved.cull_hint == CullHint::Always {
            continue;
        }
        pending.extend(
            spatial.children().iter().rev().map(|child| (child.clone(), child.local().under(&resolved))),
        );
        let mode = resolved.shadow_mode;
        if wanted.casts() && mode.casts() || wanted.receives() && mode.receives() {
            found.extend(
                spatial
                    .as_geometry()
                    .filter(|one| test(&one.get_model_bound().transform(resolved.transform))),
            );
        }
    }
    found
}

/// Stretches a box of the camera's clip space over the map, with depth from 0 to 1.
fn crop(camera: &mut Camera, min: Vec3, max: Vec3, snap_to_size: f32) {
    let size = max - min;
    let inverse_size = Vec3::select(size.cmpeq(Vec3::ZERO), Vec3::ZERO, size.recip());
    let (center, half_texels) = ((min + max).xy() * 0.5, snap_to_size * 0.5);
    let mut scale = 2.0 * inverse_size.xy();
    let mut offset = -center * scale;
    if half_texels != 0.0 && scale.min_element() > 0.0 {
        scale = (10.0 * (size.xy() / 20.0).ceil()).recip();
        offset = (-center * scale * half_texels).ceil() / half_texels;
    }
    let crop = Mat4::from_translation(offset.extend(-min.z * inverse_size.z))
        * Mat4::from_scale(scale.extend(inverse_size.z));
    camera.set_projection_matrix(Some(crop * camera.get_projection_matrix()));
}
