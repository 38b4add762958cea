//! Step 4 of the guide: lights move to the new API, one at a time.

#[path = "old_api/mod.rs"]
mod old_api;

use inpass::glam::vec3;
use inpass::{DirectionalLight, Filter, Light, PointLight};
use old_api::screen::{Result, save};

pub(crate) fn draw() -> Result<image::RgbImage> {
    let (mut app, lighting) = old_api::start()?;
    old_api::switch_look(&mut app, &lighting);

    app.view_port.remove_processor(&lighting.sun_shadow);
    app.root_node.remove_light(&lighting.sun);
    let mut sun = DirectionalLight::new(vec3(-0.6, -0.7, 0.4));
    sun.distance = Some(30.0);
    sun.shadow.filter = Filter::ContactHardening { light_size: 0.04 };
    app.view_port.add_light(Light::new(sun, vec3(0.32, 0.3, 0.27)));
    app.draw(0.0)?;

    app.view_port.remove_processor(&lighting.lamp_shadow);
    app.root_node.remove_light(&lighting.lamp);
    let mut lamp = PointLight::new(vec3(2.0, 3.0, 2.5), 14.0);
    lamp.shadow.filter = Filter::Pcf3;
    app.view_port.add_light(Light::new(lamp, vec3(1.2, 0.5, 0.15)));
    app.draw(0.0)
}

fn main() -> std::process::ExitCode {
    save(draw())
}
