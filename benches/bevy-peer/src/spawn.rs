//! A scene file's contents as Bevy's entities.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::path::Path;

use bevy::asset::RenderAssetUsages;
use bevy::camera::{Exposure, RenderTarget};
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::{
    CascadeShadowConfigBuilder, DirectionalLightShadowMap, GlobalAmbientLight, NotShadowCaster,
    NotShadowReceiver, PointLightShadowMap, ShadowFilteringMethod,
};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use crate::scene::{self, Shape, Vector};

/// Which of an entity's vectors swings.
enum Moved {
    Position,
    Direction,
    EyeLookingAt(Vec3),
}

pub struct Mover {
    entity: Entity,
    moved: Moved,
    rest: Vec3,
    motion: Vec3,
    phase: usize,
}

impl Mover {
    fn new(entity: Entity, moved: Moved, rest: Vector, motion: Option<Vector>, phase: usize) -> Option<Self> {
        Some(Self { entity, moved, rest: rest.into(), motion: motion?.into(), phase })
    }

    pub fn go_to(&self, world: &mut World, frame: usize) {
        let now = self.rest + self.motion * (0.1 * frame as f32 + self.phase as f32).sin();
        let Some(mut transform) = world.get_mut::<Transform>(self.entity) else { return };
        match self.moved {
            Moved::Position => transform.translation = now,
            Moved::Direction => *transform = aim(Vec3::ZERO, now),
            Moved::EyeLookingAt(target) => *transform = aim(now, target - now),
        }
    }
}

fn aim(position: impl Into<Vec3>, direction: impl Into<Vec3>) -> Transform {
    let direction = direction.into();
    let up = if direction.normalize().y.abs() > 0.9999 { Vec3::Z } else { Vec3::Y };
    Transform::from_translation(position.into()).looking_to(direction, up)
}

fn color([red, green, blue]: Vector) -> Color {
    Color::linear_rgb(red, green, blue)
}

pub fn scene(world: &mut World, scene: &scene::Scene, path: &Path, has_shadows: bool) -> Result<Vec<Mover>> {
    world.insert_resource(GlobalAmbientLight { color: color(scene.ambient), brightness: 1.0, ..default() });
    let map_size = |is_point| if has_shadows { scene.map_size(is_point) } else { 1 };
    world.insert_resource(DirectionalLightShadowMap { size: map_size(false) });
    world.insert_resource(PointLightShadowMap { size: map_size(true) });
    let mut movers = objects(world, &scene.objects, path)?;
    movers.extend(camera(world, scene));
    for (index, each) in scene.lights.iter().enumerate() {
        let (entity, moved, rest) = light(world, each, &scene.camera, has_shadows);
        movers.extend(Mover::new(entity, moved, rest, each.motion, index));
    }
    Ok(movers)
}

fn camera(world: &mut World, scene: &scene::Scene) -> Option<Mover> {
    let scene::Camera { position, look_at, fov_y, near, far, motion } = scene.camera;
    let image = Image::new_target_texture(scene.size[0], scene.size[1], TextureFormat::Rgba8UnormSrgb, None);
    let target = world.resource_mut::<Assets<Image>>().add(image);
    let near_clip_plane = Vec4::new(0.0, 0.0, -1.0, -near);
    let camera = world.spawn((
        Camera3d::default(),
        Camera { clear_color: ClearColorConfig::Custom(color(scene.background)), ..default() },
        RenderTarget::from(target),
        Projection::Perspective(PerspectiveProjection {
            fov: fov_y.to_radians(),
            near,
            far,
            near_clip_plane,
            ..default()
        }),
        aim(position, Vec3::from(look_at) - Vec3::from(position)),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled, DepthPrepass),
        // An exposure factor of 1.
        Exposure { ev100: -1.2_f32.log2() },
        ShadowFilteringMethod::Hardware2x2,
    ));
    Mover::new(camera.id(), Moved::EyeLookingAt(look_at.into()), position, motion, 0)
}

fn mesh(path: &Path) -> Result<Mesh> {
    let obj = tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS)?.0.pop().ok_or("an OBJ file has no mesh")?.mesh;
    Ok(Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, obj.positions.as_chunks::<3>().0.to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, obj.normals.as_chunks::<3>().0.to_vec())
        .with_inserted_indices(match obj.indices.iter().map(|&index| u16::try_from(index)).collect() {
            Ok(indices) => Indices::U16(indices),
            Err(_) => Indices::U32(obj.indices),
        }))
}

fn objects(world: &mut World, objects: &[scene::Object], scene_path: &Path) -> Result<Vec<Mover>> {
    let (mut meshes, mut materials, mut movers) = (HashMap::new(), HashMap::new(), Vec::new());
    for (index, object) in objects.iter().enumerate() {
        if !meshes.contains_key(&object.mesh) {
            let mesh = mesh(&scene_path.with_file_name(&object.mesh))?;
            meshes.insert(&object.mesh, world.resource_mut::<Assets<Mesh>>().add(mesh));
        }
        let material = materials.entry(object.color.map(f32::to_bits)).or_insert_with(|| {
            let matte = StandardMaterial {
                base_color: color(object.color),
                perceptual_roughness: 1.0,
                reflectance: 0.0,
                ..default()
            };
            world.resource_mut::<Assets<StandardMaterial>>().add(matte)
        });
        let transform = Transform {
            translation: object.position.into(),
            rotation: object
                .rotation
                .map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation).normalize()),
            scale: object.scale.into(),
        };
        let mut entity =
            world.spawn((Mesh3d(meshes[&object.mesh].clone()), MeshMaterial3d(material.clone()), transform));
        if !object.shadow_mode.contains("Cast") {
            entity.insert(NotShadowCaster);
        }
        if !object.shadow_mode.contains("Receive") {
            entity.insert(NotShadowReceiver);
        }
        movers.extend(Mover::new(entity.id(), Moved::Position, object.position, object.motion, index));
    }
    Ok(movers)
}

fn light(
    world: &mut World,
    light: &scene::Light,
    camera: &scene::Camera,
    shadow_maps_enabled: bool,
) -> (Entity, Moved, Vector) {
    let rgb = Vec3::from(light.color);
    let color = color((rgb / rgb.max_element().max(1.0)).into());
    // A white surface that faces a lamp reads about 1 at a quarter of its range.
    let lumens = |range: f32| 4.0 * PI * PI * (0.25 * range).powi(2);
    match light.shape {
        Shape::Directional { direction } => {
            let (num_cascades, maximum_distance) =
                (light.shadow.splits.unwrap_or(4), light.shadow.z_extend.unwrap_or(camera.far));
            let cascades = CascadeShadowConfigBuilder {
                num_cascades,
                minimum_distance: camera.near,
                maximum_distance,
                first_cascade_far_bound: (maximum_distance / num_cascades as f32).min(10.0),
                ..default()
            };
            let sun = DirectionalLight { color, illuminance: PI, shadow_maps_enabled, ..default() };
            (
                world.spawn((sun, cascades.build(), aim(Vec3::ZERO, direction))).id(),
                Moved::Direction,
                direction,
            )
        }
        Shape::Spot { position, direction, range, inner_angle, outer_angle } => {
            let (inner_angle, outer_angle) = (inner_angle.to_radians(), outer_angle.to_radians());
            let spot = SpotLight {
                color,
                intensity: lumens(range),
                range,
                shadow_maps_enabled,
                inner_angle,
                outer_angle,
                ..default()
            };
            (world.spawn((spot, aim(position, direction))).id(), Moved::Position, position)
        }
        Shape::Point { position, range } => {
            let point =
                PointLight { color, intensity: lumens(range), range, shadow_maps_enabled, ..default() };
            (
                world.spawn((point, Transform::from_translation(position.into()))).id(),
                Moved::Position,
                position,
            )
        }
    }
}
