//! The built-in demo: a courtyard at dusk, with a low sun through an arcade, a lantern and a spotlight.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, vec3};
use inpass::forward::PbrMaterial;

use super::motion::Item;
use super::{Camera, Filter, Lens, Light, LightKind, Object, Scene, Shadow, shapes};

const PLASTER: Vec3 = vec3(0.78, 0.72, 0.66);
const ROSE: Vec3 = vec3(0.85, 0.55, 0.48);
const TEAL: Vec3 = vec3(0.07, 0.48, 0.50);
const OCHRE: Vec3 = vec3(0.92, 0.62, 0.14);
const CORAL: Vec3 = vec3(0.95, 0.24, 0.13);
const CHALK: Vec3 = vec3(0.90, 0.88, 0.85);
const IRON: Vec3 = vec3(0.05, 0.045, 0.05);

/// In the order of the scene's meshes.
#[derive(Clone, Copy)]
enum Shape {
    Block,
    Sphere,
    Cylinder,
    Ring,
    Arch,
}

/// In the order of the scene's materials.
#[derive(Clone, Copy)]
enum Finish {
    Matte,
    Glazed,
    Glowing,
}

const BAY: Vec2 = Vec2::new(2.6, 14.0);

impl Scene {
    /// The built-in demo, at frame 0.
    pub fn demo() -> Self {
        let arch = shapes::arch(BAY, Vec2::new(1.9, 4.0));
        let meshes = [shapes::block(), shapes::sphere(), shapes::cylinder(), shapes::torus(0.13), arch];
        let glazed = PbrMaterial { roughness: 0.35, ..PbrMaterial::default() };
        let mut scene = Self {
            msaa: 4,
            background: vec3(0.95, 0.62, 0.38),
            ambient: vec3(0.03, 0.035, 0.07),
            camera: Camera {
                position: vec3(7.0, 6.4, 15.5),
                look_at: vec3(-0.3, 1.1, 0.0),
                lens: Lens::Perspective { fov_y: 30f32.to_radians() },
                near: 0.5,
                far: 80.0,
                ..Camera::default()
            },
            meshes: meshes.map(Into::into).into(),
            materials: [
                PbrMaterial::default(),
                glazed,
                PbrMaterial { unlit: true, ..PbrMaterial::default() },
            ]
            .map(Into::into)
            .into(),
            ..Self::default()
        };
        add_courtyard(&mut scene);
        add_sculptures(&mut scene);
        add_sun(&mut scene);
        add_lantern(&mut scene, vec3(4.2, 0.0, 2.0));
        add_spotlight(&mut scene);
        scene.go_to_frame(0.0);
        scene
    }
}

fn place(position: Vec3, size: Vec3, rotation: Quat) -> Mat4 {
    Mat4::from_scale_rotation_translation(size, rotation, position)
}

fn upright(position: Vec3, size: Vec3) -> Mat4 {
    place(position, size, Quat::IDENTITY)
}

fn add(scene: &mut Scene, shape: Shape, finish: Finish, color: Vec3, world_from_mesh: Mat4) -> usize {
    let is_lit = !matches!(finish, Finish::Glowing);
    let (mesh, material) = (shape as usize, finish as usize);
    scene.objects.push(Object { mesh, material, world_from_mesh, color, casts: is_lit, receives: is_lit });
    scene.objects.len() - 1
}

fn add_courtyard(scene: &mut Scene) {
    let floor = add(scene, Shape::Block, Finish::Matte, PLASTER, upright(Vec3::NEG_Y, vec3(90.0, 1.0, 90.0)));
    scene.objects[floor].casts = false;
    for bay in 0..8 {
        let position = vec3(-6.5, 0.0, -3.7 + BAY.x * bay as f32);
        add(
            scene,
            Shape::Arch,
            Finish::Matte,
            CHALK,
            place(position, vec3(1.0, 1.0, 0.6), Quat::from_rotation_y(FRAC_PI_2)),
        );
    }
    add(scene, Shape::Block, Finish::Matte, ROSE, upright(vec3(4.2, 0.0, -5.9), vec3(22.0, BAY.y, 0.6)));
    add(scene, Shape::Block, Finish::Matte, CHALK, upright(vec3(-6.5, 0.0, -5.3), vec3(0.6, BAY.y, 0.6)));
    for step in 0..9 {
        let (position, height) = (vec3(1.6 + 0.55 * step as f32, 0.0, -4.9), 0.3 * (step + 1) as f32);
        let length = if step == 8 { 3.0 } else { 0.55 };
        let position = position + Vec3::X * 0.5 * length;
        add(scene, Shape::Block, Finish::Matte, CHALK, upright(position, vec3(length, height, 1.4)));
    }
}

fn add_sculptures(scene: &mut Scene) {
    add(scene, Shape::Sphere, Finish::Glazed, TEAL, upright(vec3(-3.0, 0.8, 3.9), Vec3::splat(0.8)));
    add(scene, Shape::Sphere, Finish::Glazed, OCHRE, upright(vec3(-1.2, 0.4, 6.1), Vec3::splat(0.4)));

    let plinth = vec3(-2.9, 0.0, -1.4);
    add(scene, Shape::Cylinder, Finish::Matte, CHALK, upright(plinth, vec3(1.0, 0.35, 1.0)));
    let standing = Quat::from_rotation_y(0.35) * Quat::from_rotation_x(FRAC_PI_2);
    let center = plinth + Vec3::Y * 1.7;
    add(scene, Shape::Ring, Finish::Glazed, CORAL, place(center, Vec3::splat(1.2), standing));
    let pearl = add(scene, Shape::Sphere, Finish::Glazed, CHALK, upright(center, Vec3::splat(0.36)));
    scene.add_sway(Item::Object(pearl), center, Vec3::Y * 0.3);
}

fn soft(light_size: f32, size: u32) -> Option<Shadow> {
    Some(Shadow { size: Some(size), light_size: Some(light_size), ..Shadow::default() })
}

fn add_light(scene: &mut Scene, mut light: Light, sway: Vec3) {
    light.intensity = light.matching_intensity(scene.camera.look_at);
    let rest = if light.kind == LightKind::Directional { light.direction } else { light.position };
    scene.add_sway(Item::Light(scene.lights.len()), rest, sway);
    scene.lights.push(light);
}

fn add_sun(scene: &mut Scene) {
    let sun = Light {
        color: vec3(2.3, 1.45, 0.72),
        direction: vec3(0.88, -0.42, -0.06).normalize(),
        shadow: soft(1.2, 2048),
        ..Light::new(LightKind::Directional)
    };
    add_light(scene, sun, Vec3::ZERO);
    // The blue of the sky and the glow of the floor give shape to what lies in shade.
    let sky = Light {
        color: vec3(0.05, 0.075, 0.17),
        direction: vec3(-0.1, -0.8, -0.55).normalize(),
        ..Light::new(LightKind::Directional)
    };
    add_light(scene, sky, Vec3::ZERO);
    let bounce = Light {
        color: vec3(0.13, 0.06, 0.035),
        direction: vec3(-0.8, 0.55, -0.1).normalize(),
        ..Light::new(LightKind::Directional)
    };
    add_light(scene, bounce, Vec3::ZERO);
}

/// A flame in a cage, whose bars fan shadows out over the floor.
fn add_lantern(scene: &mut Scene, foot: Vec3) {
    const BARS: u32 = 16;
    let (radius, height) = (0.5, 1.5);
    for bar in 0..BARS {
        let around = Quat::from_rotation_y(TAU * bar as f32 / BARS as f32);
        let bar = place(foot + around * Vec3::X * radius, vec3(0.03, height, 0.06), around);
        add(scene, Shape::Block, Finish::Matte, IRON, bar);
    }
    add(scene, Shape::Ring, Finish::Matte, IRON, upright(foot + Vec3::Y * height, vec3(radius, 0.3, radius)));
    add(scene, Shape::Cylinder, Finish::Matte, IRON, upright(foot, vec3(radius + 0.06, 0.12, radius + 0.06)));
    let flame = foot + Vec3::Y * 1.1;
    add(scene, Shape::Sphere, Finish::Glowing, vec3(1.0, 0.9, 0.65), upright(flame, Vec3::splat(0.15)));
    let lantern = Light {
        color: vec3(1.45, 0.62, 0.22),
        position: flame,
        range: 12.0,
        shadow: soft(0.03, 1024),
        ..Light::new(LightKind::Point)
    };
    add_light(scene, lantern, vec3(0.015, 0.0, 0.01));
}

fn add_spotlight(scene: &mut Scene) {
    let position = vec3(-5.6, 1.2, 4.2);
    let spotlight = Light {
        color: vec3(2.6, 6.2, 8.0),
        position,
        direction: (vec3(-2.9, 1.85, -1.4) - position).normalize(),
        range: 30.0,
        inner_angle: 12f32.to_radians(),
        outer_angle: 15.5f32.to_radians(),
        shadow: Some(Shadow { size: Some(1024), filter: Some(Filter::Pcf5), ..Shadow::default() }),
        ..Light::new(LightKind::Spot)
    };
    add_light(scene, spotlight, vec3(0.1, 0.0, 0.0));
}
