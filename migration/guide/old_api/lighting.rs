//! `Stage.addLights`, line for line.

use inpass::glam::{Vec4, vec3, vec4};
use inpass_legacy::{
    AmbientLight, DirectionalLight, DirectionalLightShadowRenderer, EdgeFilteringMode, LightMode, PointLight,
    PointLightShadowRenderer, SpotLight, SpotLightShadowRenderer,
};

use super::application::Application;
use super::screen::Result;
use super::subclasses::gel_shadow_renderer;

const MAP_SIZE: u32 = 1024;

pub struct Lighting {
    pub ambient: AmbientLight,
    pub sun: DirectionalLight,
    pub sun_shadow: DirectionalLightShadowRenderer,
    pub spot_shadow: SpotLightShadowRenderer,
    pub lamp: PointLight,
    pub lamp_shadow: PointLightShadowRenderer,
}

pub fn set_up(app: &mut Application) -> Result<Lighting> {
    let Application { asset_manager, render_manager, view_port, root_node, .. } = app;
    render_manager.set_preferred_light_mode(LightMode::SinglePass);
    render_manager.set_single_pass_light_batch_size(3);
    view_port.set_background_color(vec4(0.02, 0.03, 0.06, 1.0));
    let ambient = AmbientLight::new();
    ambient.set_color(Vec4::splat(0.1));
    root_node.add_light(&ambient);

    let sun = DirectionalLight::new();
    sun.set_direction(vec3(-0.6, -0.7, 0.4));
    sun.set_color(vec4(0.5, 0.46, 0.4, 1.0));
    root_node.add_light(&sun);
    let sun_shadow = DirectionalLightShadowRenderer::new(asset_manager, MAP_SIZE, 3)?;
    sun_shadow.set_light(&sun);
    sun_shadow.set_shadow_intensity(0.5);
    sun_shadow.set_shadow_z_extend(30.0);
    sun_shadow.set_edge_filtering_mode(EdgeFilteringMode::PCF4);
    view_port.add_processor(sun_shadow.clone());

    let spot = SpotLight::new();
    spot.set_position(vec3(-5.0, 6.0, 3.0));
    spot.set_direction(vec3(4.0, -6.0, -3.0));
    spot.set_spot_range(30.0)?;
    spot.set_spot_inner_angle(20_f32.to_radians())?;
    spot.set_spot_outer_angle(28_f32.to_radians())?;
    spot.set_color(vec4(0.4, 1.2, 2.8, 1.0));
    root_node.add_light(&spot);
    let spot_shadow = SpotLightShadowRenderer::new(asset_manager, MAP_SIZE);
    spot_shadow.set_light(&spot);
    spot_shadow.set_shadow_intensity(0.4);
    view_port.add_processor(gel_shadow_renderer(spot_shadow.clone()));

    let lamp = PointLight::new();
    lamp.set_position(vec3(2.0, 3.0, 2.5));
    lamp.set_color(vec4(1.2, 0.5, 0.15, 1.0));
    lamp.set_radius(14.0)?;
    root_node.add_light(&lamp);
    let lamp_shadow = PointLightShadowRenderer::new(asset_manager, MAP_SIZE / 2);
    lamp_shadow.set_light(&lamp);
    lamp_shadow.set_shadow_intensity(0.3);
    view_port.add_processor(lamp_shadow.clone());

    Ok(Lighting { ambient, sun, sun_shadow, spot_shadow, lamp, lamp_shadow })
}
