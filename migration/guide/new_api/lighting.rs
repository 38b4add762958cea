//! The game's lights on the new API, in lux and candela.

use std::f32::consts::PI;

use inpass::forward::LightShadow;
use inpass::glam::{Vec3, vec3};
use inpass::{DirectionalLight, Filter, Light, PointLight, SpotLight};

use super::application::Application;
use super::screen::Result;
use super::subclasses::gel_shadow_renderer;

pub fn set_up(app: &mut Application) -> Result<()> {
    app.background = vec3(0.02, 0.03, 0.06);
    app.view.ambient = Vec3::splat(0.1);
    let renderer = &mut app.renderer;

    let mut sun = DirectionalLight::new(vec3(-0.6, -0.7, 0.4));
    (sun.splits, sun.distance, sun.shadow.filter) = (3, Some(30.0), Filter::Pcf5);
    renderer.add_light(Light::new(sun, vec3(0.5, 0.46, 0.4) * PI), LightShadow::Own)?;

    let lamp = PointLight::new(vec3(2.0, 3.0, 2.5), 14.0);
    renderer.add_light(Light::new(lamp, vec3(1.2, 0.5, 0.15) * 15.4), LightShadow::Own)?;

    let mut spot = SpotLight::new(vec3(-5.0, 6.0, 3.0), vec3(4.0, -6.0, -3.0), 30.0);
    (spot.inner_angle, spot.outer_angle) = (20_f32.to_radians(), 28_f32.to_radians());
    let shadow = renderer.shadows_mut().add_light(gel_shadow_renderer(spot))?;
    renderer.add_light(Light::new(spot, vec3(0.4, 1.2, 2.8) * 46.1), LightShadow::Map(shadow))?;
    Ok(())
}
