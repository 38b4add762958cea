//! The game on the old classes, which steps 2 to 4 share.
#![allow(dead_code, reason = "each step uses a part of it")]

#[path = "../../templates/old_api/application.rs"]
pub mod application;
pub mod lighting;
mod scene;
#[path = "../../templates/project/screen.rs"]
pub mod screen;
mod subclasses;

use application::Application;
use inpass::glam::vec4;
use inpass_legacy::Look;
use lighting::Lighting;

/// `simpleInitApp`.
pub fn start() -> screen::Result<(Application, Lighting)> {
    let mut app = Application::new((640, 360), true)?;
    app.asset_manager.register_path(concat!(env!("CARGO_MANIFEST_DIR"), "/guide/game/assets"))?;
    let lighting = lighting::set_up(&mut app)?;
    scene::build_scene(&mut app)?;
    Ok((app, lighting))
}

/// Step 3.
pub fn switch_look(app: &mut Application, lighting: &Lighting) {
    app.view_port.set_look(Look::PerLight);
    lighting.sun_shadow.set_shadow_intensity(1.0);
    lighting.spot_shadow.set_shadow_intensity(1.0);
    lighting.lamp_shadow.set_shadow_intensity(1.0);
    lighting.ambient.set_color(vec4(0.22, 0.21, 0.19, 1.0));
    lighting.sun.set_color(vec4(0.32, 0.3, 0.27, 1.0));
}
