//! A glTF model as a scene.

use std::f32::consts::PI;
use std::path::Path;

use glam::Vec3;
use inpass_legacy::gltf::{LightShape, Model, ModelCamera, PunctualLight, Rig};

use super::framing::{self, Extent};
use super::{Camera, Light, LightKind, Material, Object, Scene, SceneError, beside, read};

/// Lux. With no tone mapping, more than this at a model's centre would wash it out.
const BRIGHTEST: f32 = 1.5 * PI;

/// Which node carries each part of the scene.
#[derive(Clone, Debug)]
pub(super) struct Rigging {
    pub rig: Rig,
    object_nodes: Vec<usize>,
    light_nodes: Vec<usize>,
    /// The camera's node, and how far ahead of it `look_at` is.
    camera: Option<(usize, f32)>,
}

pub(super) fn load(path: &Path) -> Result<Scene, SceneError> {
    let mut read_linked = |name: &str| read(&beside(path, name)).map_err(|error| error.to_string());
    let model = Model::read(&read(path)?, &mut read_linked)
        .map_err(|source| SceneError::Gltf { path: path.into(), source })?;
    let Model { meshes, materials, parts, lights, camera, rig, notes } = model;

    let object = |part: &inpass_legacy::gltf::Part| Object {
        mesh: part.mesh,
        material: part.material,
        world_from_mesh: glam::Mat4::IDENTITY,
        color: Vec3::ONE,
        casts: true,
        receives: true,
    };
    let mut scene = Scene {
        meshes,
        materials: materials.into_iter().map(Material::from).collect(),
        objects: parts.iter().map(object).collect(),
        lights: lights.iter().map(light).collect(),
        notes,
        ..Scene::default()
    };
    scene.moving.objects = (0..parts.len()).filter(|&i| rig.moves(parts[i].node)).collect();
    scene.moving.lights = (0..lights.len()).filter(|&i| rig.moves(lights[i].node)).collect();
    if rig.is_animated() {
        scene.moving.meshes = (0..scene.meshes.len()).filter(|&i| scene.meshes[i].pose.is_some()).collect();
    }
    let rest = rig.at(0.0);
    scene.rigging = Some(Rigging {
        rig,
        object_nodes: parts.iter().map(|part| part.node).collect(),
        light_nodes: lights.iter().map(|light| light.node).collect(),
        camera: None,
    });
    scene.follow_rig(0.0);

    let extent = scene.extent();
    match camera {
        Some(camera) => {
            adopt_camera(&mut scene, camera, rest.world_from_node[camera.node].w_axis.truncate(), extent)
        }
        None => scene.camera = extent.camera(),
    }
    expose(&mut scene, extent);
    if scene.lights.is_empty() {
        scene.lights.push(framing::sun(&scene.camera));
    }
    Ok(scene)
}

fn light(source: &PunctualLight) -> Light {
    let light = match source.shape {
        LightShape::Directional => Light::new(LightKind::Directional),
        LightShape::Point => Light::new(LightKind::Point),
        LightShape::Spot { inner_angle, outer_angle } => {
            Light { inner_angle, outer_angle, ..Light::new(LightKind::Spot) }
        }
    };
    let range = source.range.unwrap_or(0.0);
    Light {
        color: source.color,
        intensity: source.intensity,
        range,
        shadow: framing::model_shadow(),
        ..light
    }
}

fn adopt_camera(scene: &mut Scene, camera: ModelCamera, position: Vec3, extent: Extent) {
    let distance = position.distance(extent.center).max(0.1 * extent.radius);
    let far = camera.far.unwrap_or(2.0 * camera.near + 4.0 * (distance + extent.radius));
    scene.camera = Camera { lens: camera.lens, near: camera.near, far, ..scene.camera };
    if let Some(aspect) = camera.aspect {
        scene.size.x = (scene.size.y as f32 * aspect.clamp(0.25, 2.8)).round() as u32;
    }
    if let Some(rigging) = &mut scene.rigging {
        rigging.camera = Some((camera.node, distance));
    }
    scene.follow_rig(0.0);
}

/// Dims lights in real units to what a picture can hold, and gives them colours that suit the old API.
fn expose(scene: &mut Scene, extent: Extent) {
    let lux_at_center = |light: &Light| {
        let distance = light.position.distance(extent.center).max(0.5 * extent.radius);
        let falloff = if light.kind == LightKind::Directional { 1.0 } else { distance.powi(-2) };
        light.color.max_element() * light.intensity * falloff
    };
    let exposure = (BRIGHTEST / scene.lights.iter().map(lux_at_center).fold(0.0, f32::max)).min(1.0);
    if exposure < 1.0 {
        scene
            .notes
            .push(format!("the lights are scaled by {exposure:.2e} to keep the picture from washing out"));
    }
    for light in &mut scene.lights {
        let matching = light.matching_intensity(extent.center);
        light.color *= exposure * light.intensity / matching;
        light.intensity = matching;
    }
}

impl Scene {
    /// Whether it came from a glTF, whose frames are sixtieths of a second.
    pub(crate) fn is_model(&self) -> bool {
        self.rigging.is_some()
    }

    pub(super) fn follow_rig(&mut self, seconds: f64) {
        let Some(rigging) = &self.rigging else { return };
        let posture = rigging.rig.at(seconds);
        let world_from = |node: usize| posture.world_from_node[node];
        let ahead_of = |node| (-world_from(node).z_axis.truncate()).normalize_or(Vec3::NEG_Z);
        for (object, &node) in self.objects.iter_mut().zip(&rigging.object_nodes) {
            object.world_from_mesh = world_from(node);
        }
        for (light, &node) in self.lights.iter_mut().zip(&rigging.light_nodes) {
            (light.position, light.direction) = (world_from(node).w_axis.truncate(), ahead_of(node));
        }
        if let Some((node, distance)) = rigging.camera {
            self.camera.position = world_from(node).w_axis.truncate();
            self.camera.look_at = self.camera.position + distance * ahead_of(node);
            self.camera.up = world_from(node).y_axis.truncate();
        }
        for (mesh, pose) in posture.poses {
            self.meshes[mesh].pose = Some(pose);
        }
    }
}
