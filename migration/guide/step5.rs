//! Step 5 of the guide: the new API alone, with the material as WGSL.

#[path = "../templates/new_api/application.rs"]
mod application;
#[path = "new_api/lighting.rs"]
mod lighting;
#[path = "new_api/materials.rs"]
mod materials;
#[path = "new_api/scene.rs"]
mod scene;
#[path = "../templates/project/screen.rs"]
mod screen;
#[path = "../templates/new_api/shapes.rs"]
mod shapes;
#[path = "new_api/subclasses.rs"]
mod subclasses;

pub(crate) fn draw() -> screen::Result<image::RgbImage> {
    let mut app = application::Application::new((640, 360), true)?;
    lighting::set_up(&mut app)?;
    scene::build_scene(&mut app)?;
    app.draw(0.0)
}

fn main() -> std::process::ExitCode {
    screen::save(draw())
}
