//! A subclass of `AbstractShadowRenderer`, ported: one light camera that always covers the same arena.

use glam::Vec3;
use inpass_legacy::{
    AbstractShadowRenderer, AssetManager, BoundingBox, Camera, DirectionalLight, FrustumIntersect, Geometry,
    LegacyShadowRenderer, Light, ShadowMode, ShadowUtil, Spatial,
};

pub struct ArenaShadowRenderer {
    base: AbstractShadowRenderer,
    light: DirectionalLight,
    radius: f32,
    shadow_cam: Camera,
}

impl ArenaShadowRenderer {
    pub fn new(assets: &AssetManager, size: u32, light: &DirectionalLight, radius: f32) -> Self {
        let mut shadow_cam = Camera::new(size, size);
        shadow_cam.set_frustum(0.0, 4.0 * radius, -radius, radius, radius, -radius);
        Self { base: AbstractShadowRenderer::new(assets, size, 1), light: light.clone(), radius, shadow_cam }
    }
}

impl LegacyShadowRenderer for ArenaShadowRenderer {
    fn base(&self) -> &AbstractShadowRenderer {
        &self.base
    }

    fn get_light(&self) -> &Light {
        &self.light
    }

    fn check_culling(&mut self, view_camera: &Camera) -> bool {
        let arena = BoundingBox { center: Vec3::ZERO, extent: Vec3::splat(self.radius) };
        view_camera.contains(&arena) != FrustumIntersect::Outside
    }

    fn update_shadow_cams(&mut self, _view_camera: &Camera) {
        self.shadow_cam.set_location(self.light.get_direction() * -2.0 * self.radius);
        self.shadow_cam.look_at_direction(self.light.get_direction(), Vec3::Y);
    }

    /// Ghosts throw no shadow in the arena.
    fn get_occluders_to_render(&mut self, _index: usize, scenes: &[Spatial]) -> Option<Vec<Geometry>> {
        let in_view = |scene| {
            ShadowUtil::get_scene_geometries_in_cam_frustum(scene, &self.shadow_cam, ShadowMode::Cast)
        };
        Some(scenes.iter().flat_map(in_view).filter(|geometry| geometry.get_name() != "ghost").collect())
    }

    fn get_shadow_cam(&self, _index: usize) -> &Camera {
        &self.shadow_cam
    }
}
