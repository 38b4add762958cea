//! `GelShadowRenderer`, ported by hand.

use inpass::glam::Vec3;
use inpass_legacy::{
    AbstractShadowRenderer, Camera, Geometry, LegacyShadowRenderer, Light, SceneProcessor, Spatial,
    SpotLight, SpotLightShadowRenderer,
};

pub fn gel_shadow_renderer(base: SpotLightShadowRenderer) -> impl SceneProcessor {
    let size = base.get_shadow_map_size();
    GelShadowRenderer { light: base.get_light().unwrap_or_default(), camera: Camera::new(size, size), base }
}

struct GelShadowRenderer {
    base: SpotLightShadowRenderer,
    light: SpotLight,
    camera: Camera,
}

impl LegacyShadowRenderer for GelShadowRenderer {
    fn base(&self) -> &AbstractShadowRenderer {
        &self.base
    }

    fn get_light(&self) -> &Light {
        &self.light
    }

    fn update_shadow_cams(&mut self, _view_camera: &Camera) {
        let field_of_view = 2.0 * self.light.get_spot_outer_angle().to_degrees();
        self.camera.set_frustum_perspective(field_of_view, 1.0, 1.0, self.light.get_spot_range());
        self.camera.set_location(self.light.get_position());
        self.camera.look_at_direction(self.light.get_direction(), Vec3::Y);
    }

    fn get_shadow_cam(&self, _index: usize) -> &Camera {
        &self.camera
    }

    fn get_occluders_to_render(&mut self, _index: usize, scenes: &[Spatial]) -> Option<Vec<Geometry>> {
        let mut kept = Vec::new();
        for scene in scenes {
            scene.depth_first_traversal(&mut |spatial| kept.extend(spatial.as_geometry()));
        }
        kept.retain(|geometry| geometry.get_name() != "Gel");
        Some(kept)
    }
}
