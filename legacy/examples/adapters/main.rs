//! The two adapter traits, in the host and without it.
//!
//! `cargo run -p inpass-legacy --example adapters` writes `adapters-host.png` and `adapters-own-renderer.png`.
//! `fixed_camera.rs` is a `LegacyShadowRenderer`, and `tint.rs` a `PostPassShadow`.

mod fixed_camera;
mod offscreen;
mod own_renderer;
mod tint;

use glam::{Vec3, vec3};
use inpass_legacy::*;

use fixed_camera::ArenaShadowRenderer;
use offscreen::{Failure, Gpu};
use tint::TintedShadows;

const BLUE: Vec3 = vec3(0.15, 0.25, 0.7);

fn main() -> Result<(), Failure> {
    let gpu = Gpu::new()?;
    let assets = AssetManager::new();
    let mut camera = Camera::new(640, 360);
    camera.set_frustum_perspective(45.0, 640.0 / 360.0, 0.5, 100.0);
    camera.set_location(vec3(0.0, 8.0, 11.0));
    camera.look_at(Vec3::ZERO, Vec3::Y);
    let sun = DirectionalLight::new();
    sun.set_direction(vec3(0.8, -0.8, 0.3));
    sun.set_color([0.5, 0.5, 0.5, 1.0]);

    in_the_host(&gpu, &assets, camera, &sun)?.save("adapters-host.png")?;
    let mut renderer = ArenaShadowRenderer::new(&assets, 1024, &sun, 8.0);
    let picture = own_renderer::draw(&gpu, &camera, &mut renderer, &mut TintedShadows::new(BLUE))?;
    Ok(picture.save("adapters-own-renderer.png")?)
}

/// A subclass shadows the sun in-pass, and an old class shadows a spot light through a tinting pass.
fn in_the_host(
    gpu: &Gpu,
    assets: &AssetManager,
    camera: Camera,
    sun: &DirectionalLight,
) -> Result<image::RgbaImage, Failure> {
    let root = Node::new("root");
    root.set_shadow_mode(ShadowMode::CastAndReceive);
    for (name, mesh, position) in [
        ("floor", Mesh::cuboid(8.0, 0.1, 6.0), vec3(0.0, -0.1, 0.0)),
        ("crate", Mesh::cuboid(1.0, 1.0, 1.0), vec3(-2.5, 1.0, 0.0)),
        ("ghost", Mesh::sphere(24, 32, 1.0), vec3(2.5, 1.5, 0.0)),
    ] {
        let geometry = Geometry::new(name, &mesh);
        geometry.set_local_translation(position);
        root.attach_child(&geometry)?;
    }
    root.set_material(&Material::new(assets, "Common/MatDefs/Light/Lighting.j3md")?);
    let (spot, ambient) = (SpotLight::new(), AmbientLight::new());
    spot.set_position(vec3(0.0, 7.0, 5.0));
    spot.set_direction(-spot.get_position());
    spot.set_spot_inner_angle(0.6)?;
    spot.set_spot_outer_angle(0.8)?;
    spot.set_color([0.5, 0.5, 0.5, 1.0]);
    ambient.set_color([0.1, 0.1, 0.1, 1.0]);
    root.add_light(sun);
    root.add_light(&spot);
    root.add_light(&ambient);

    let mut view_port = ViewPort::new("main", camera);
    view_port.attach_scene(&root);
    view_port.set_background_color([0.1, 0.15, 0.25, 1.0]);
    view_port.add_processor(ArenaShadowRenderer::new(assets, 1024, sun, 8.0));
    let spot_shadows = SpotLightShadowRenderer::new(assets, 1024);
    spot_shadows.set_light(&spot);
    spot_shadows.set_post_shadow(TintedShadows::new(BLUE));
    view_port.add_processor(spot_shadows);

    let target = gpu.target((camera.get_width(), camera.get_height()), wgpu::TextureFormat::Rgba8UnormSrgb);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    RenderManager::new(&gpu.device, &gpu.queue).render_view_port(
        &mut view_port,
        &mut encoder,
        Target::new(&target),
        0.0,
    )?;
    gpu.finish(encoder, &target)
}
