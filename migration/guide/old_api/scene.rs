//! `Stage.buildScene`.

use inpass::glam::{Vec3, vec3};
use inpass_legacy::{Geometry, Mesh, ShadowMode};

use super::application::Application;
use super::screen::Result;

pub fn build_scene(app: &mut Application) -> Result<()> {
    let plaster = app.asset_manager.load_material("Materials/Plaster.j3m")?;
    let toon = app.asset_manager.load_material("Materials/Toon.j3m")?;
    let things = [
        ("Floor", Mesh::cuboid(9.0, 0.1, 9.0), &plaster, vec3(0.0, -0.1, 0.0)),
        ("Ball", Mesh::sphere(49, 48, 1.0), &toon, vec3(-0.8, 1.0, 0.0)),
        ("Pillar", Mesh::cuboid(0.4, 1.2, 0.4), &plaster, vec3(2.6, 1.2, -0.5)),
        ("Crate", Mesh::cuboid(0.4, 0.4, 0.4), &toon, vec3(0.9, 0.4, 2.2)),
        ("Gel", Mesh::cuboid(0.5, 0.02, 0.5), &plaster, vec3(-2.6, 3.0, 0.6)),
    ];
    for (name, mesh, material, position) in things {
        let geometry = Geometry::new(name, &mesh);
        geometry.set_material(material);
        geometry.set_local_translation(position);
        geometry.set_shadow_mode(ShadowMode::CastAndReceive);
        app.root_node.attach_child(&geometry)?;
    }
    let camera = app.view_port.get_camera_mut();
    camera.set_location(vec3(0.0, 6.5, 7.5));
    camera.look_at(vec3(0.0, 0.5, 0.0), Vec3::Y);
    Ok(())
}
