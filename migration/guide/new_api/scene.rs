//! `Stage.buildScene`, on `inpass::forward`.

use inpass::forward::Object;
use inpass::glam::{Mat4, Vec3, vec3};

use super::application::Application;
use super::screen::Result;
use super::subclasses::SPOTLIGHT_LAYER;
use super::{materials, shapes};

pub fn build_scene(app: &mut Application) -> Result<()> {
    let plaster = app.renderer.add_material(materials::plaster(&app.screen)?);
    let toon = app.renderer.add_material(materials::toon(&app.screen)?);
    let things = [
        (shapes::cuboid(vec3(9.0, 0.1, 9.0)), plaster, vec3(0.0, -0.1, 0.0), u32::MAX),
        (shapes::sphere(1.0), toon, vec3(-0.8, 1.0, 0.0), u32::MAX),
        (shapes::cuboid(vec3(0.4, 1.2, 0.4)), plaster, vec3(2.6, 1.2, -0.5), u32::MAX),
        (shapes::cuboid(Vec3::splat(0.4)), toon, vec3(0.9, 0.4, 2.2), u32::MAX),
        (shapes::cuboid(vec3(0.5, 0.02, 0.5)), plaster, vec3(-2.6, 3.0, 0.6), !SPOTLIGHT_LAYER),
    ];
    for (mesh, material, position, shadow_layers) in things {
        let object = Object::new(app.renderer.add_mesh(&mesh)?, material, Mat4::from_translation(position));
        app.renderer.add_object(Object { shadow_layers, ..object })?;
    }
    app.look(vec3(0.0, 6.5, 7.5), vec3(0.0, 0.5, 0.0));
    Ok(())
}
