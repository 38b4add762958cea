//! Scene files: the JSON of `docs/scene-files.md`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Mat4, Vec3, Vec4};
use inpass::forward::PbrMaterial;
use inpass_legacy::ShadowMode;
use serde::Deserialize;

use super::error::{Place, bad_json};
use super::motion::Item;
use super::{
    Camera, Lens, Light, LightKind, LightMode, Material, Object, Scene, SceneError, Shadow, beside, obj,
    read_text,
};

/// Beyond this, products of coordinates leave the range of `f32`.
const LARGEST_NUMBER: f32 = 1e9;

/// `N` numbers of a usable size.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f32>")]
struct Numbers<const N: usize>([f32; N]);

impl<const N: usize> TryFrom<Vec<f32>> for Numbers<N> {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        if numbers.iter().any(|number| number.abs() > LARGEST_NUMBER) {
            return Err(format!("a number is too large; keep each within ±{LARGEST_NUMBER:e}"));
        }
        let count = numbers.len();
        numbers.try_into().map(Self).map_err(|_| format!("expected {N} numbers, found {count}"))
    }
}

/// A count, which scripts may write as `512.0`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Whole(u32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_whole = f64::from(number as u32) == number;
        is_whole
            .then_some(Self(number as u32))
            .ok_or_else(|| format!("{number} is not a whole number of 0 or more"))
    }
}

pub(super) fn whole<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Option<u32>, D::Error> {
    Ok(Option::<Whole>::deserialize(json)?.map(|whole| whole.0))
}

fn vector(numbers: Option<Numbers<3>>, default: Vec3) -> Vec3 {
    numbers.map_or(default, |numbers| numbers.0.into())
}

fn color(numbers: Option<Numbers<3>>, default: Vec3, place: &Place) -> Result<Vec3, SceneError> {
    let color = vector(numbers, default);
    place.require(color.min_element() >= 0.0, "a channel is negative; use 0 or more")?;
    Ok(color)
}

/// Checks the value of `key`, if it is there.
fn within<T: PartialOrd + std::fmt::Display + Copy>(
    value: Option<T>,
    (min, max): (T, T),
    place: &Place,
    key: &str,
) -> Result<Option<T>, SceneError> {
    match value {
        Some(value) if !(min..=max).contains(&value) => {
            Err(place.at(key).invalid(format!("{value} is out of range; use {min} to {max}")))
        }
        _ => Ok(value),
    }
}

const NOT_NEGATIVE: (f32, f32) = (0.0, LARGEST_NUMBER);
const FRACTION: (f32, f32) = (0.0, 1.0);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scene, such as {\"objects\": […]}")]
struct SceneFile {
    size: Option<[Whole; 2]>,
    background: Option<Numbers<3>>,
    ambient: Option<Numbers<3>>,
    srgb: Option<bool>,
    #[serde(default)]
    assets: Vec<String>,
    #[serde(default)]
    light_mode: LightMode,
    camera: Option<CameraEntry>,
    #[serde(default)]
    objects: Vec<ObjectEntry>,
    #[serde(default)]
    lights: Vec<LightEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CameraEntry {
    position: Numbers<3>,
    look_at: Option<Numbers<3>>,
    up: Option<Numbers<3>>,
    fov_y: Option<f32>,
    ortho_height: Option<f32>,
    near: Option<f32>,
    far: Option<f32>,
    motion: Option<Numbers<3>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectEntry {
    mesh: String,
    position: Option<Numbers<3>>,
    scale: Option<Numbers<3>>,
    rotation: Option<Numbers<4>>,
    color: Option<Numbers<3>>,
    metallic: Option<f32>,
    roughness: Option<f32>,
    shadow_mode: Option<ShadowMode>,
    material: Option<String>,
    motion: Option<Numbers<3>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LightEntry {
    #[serde(rename = "type")]
    kind: LightKind,
    color: Option<Numbers<3>>,
    intensity: Option<f32>,
    direction: Option<Numbers<3>>,
    position: Option<Numbers<3>>,
    range: Option<f32>,
    inner_angle: Option<f32>,
    outer_angle: Option<f32>,
    shadow: Option<Shadow>,
    motion: Option<Numbers<3>>,
}

pub(super) fn load(path: &Path) -> Result<Scene, SceneError> {
    let text = read_text(path)?;
    let mut json = serde_json::Deserializer::from_str(&text);
    let file: SceneFile =
        serde_path_to_error::deserialize(&mut json).map_err(|error| bad_json(path, error))?;
    json.end().map_err(|error| Place::new(path, "after the scene").invalid(error))?;

    let defaults = Scene::default();
    let mut scene = Scene {
        size: file.size.map_or(defaults.size, |sides| sides.map(|side| side.0).into()),
        background: color(file.background, defaults.background, &Place::new(path, "background"))?,
        ambient: color(file.ambient, Vec3::ZERO, &Place::new(path, "ambient"))?,
        srgb: file.srgb.unwrap_or(true),
        light_mode: file.light_mode,
        ..defaults
    };
    Place::new(path, "size").require(scene.size.min_element() > 0, "width and height must be 1 or more")?;
    for (index, name) in file.assets.iter().enumerate() {
        let root = beside(path, name);
        if let Err(source) = root.metadata() {
            let missing = SceneError::Unreadable { path: root, source };
            return Err(Place::new(path, format!("assets[{index}]")).linked(missing));
        }
        scene.assets.push(root);
    }
    let mut shared = Shared::default();
    for (index, entry) in file.objects.into_iter().enumerate() {
        add_object(&mut scene, &mut shared, entry, &Place::new(path, format!("objects[{index}]")))?;
    }
    match file.camera {
        Some(entry) => set_camera(&mut scene, entry, &Place::new(path, "camera"))?,
        None => scene.camera = scene.extent().camera(),
    }
    for (index, entry) in file.lights.into_iter().enumerate() {
        add_light(&mut scene, entry, &Place::new(path, format!("lights[{index}]")))?;
    }
    Ok(scene)
}

fn set_camera(scene: &mut Scene, entry: CameraEntry, place: &Place) -> Result<(), SceneError> {
    let defaults = Camera::default();
    let fov_y = within(entry.fov_y, (0.01, 179.0), place, "fov_y")?;
    let height = within(entry.ortho_height, (1e-6, LARGEST_NUMBER), place, "ortho_height")?;
    let (lens, nearest) = match (fov_y, height) {
        (Some(_), Some(_)) => return Err(place.invalid("has both `fov_y` and `ortho_height`; keep one")),
        (None, Some(height)) => (Lens::Orthographic { height }, -LARGEST_NUMBER),
        (Some(degrees), None) => (Lens::Perspective { fov_y: degrees.to_radians() }, 1e-6),
        (None, None) => (defaults.lens, 1e-6),
    };
    let camera = Camera {
        position: entry.position.0.into(),
        look_at: vector(entry.look_at, defaults.look_at),
        up: vector(entry.up, defaults.up),
        lens,
        near: within(entry.near, (nearest, LARGEST_NUMBER), place, "near")?.unwrap_or(defaults.near),
        far: within(entry.far, (nearest, LARGEST_NUMBER), place, "far")?.unwrap_or(defaults.far),
    };
    place.at("far").require(camera.far > camera.near, "must be greater than `near`")?;
    place.at("look_at").require(camera.look_at != camera.position, "must differ from `position`")?;
    place.at("up").require(camera.up != Vec3::ZERO, "is zero; give a direction such as [0, 1, 0]")?;
    scene.camera = camera;
    scene.add_sway(Item::Camera, camera.position, vector(entry.motion, Vec3::ZERO));
    Ok(())
}

/// Objects with the same mesh file or surface share them, so that they can be drawn as instances.
#[derive(Default)]
struct Shared {
    meshes: HashMap<PathBuf, usize>,
    materials: HashMap<(Option<String>, [u32; 2]), usize>,
}

fn add_object(
    scene: &mut Scene,
    shared: &mut Shared,
    entry: ObjectEntry,
    place: &Place,
) -> Result<(), SceneError> {
    let mesh_path = beside(place.path, &entry.mesh);
    if !shared.meshes.contains_key(&mesh_path) {
        let data = obj::load(&mesh_path).map_err(|error| place.at("mesh").linked(error))?;
        shared.meshes.insert(mesh_path.clone(), scene.meshes.len());
        scene.meshes.push(data.into());
    }
    let metallic = within(entry.metallic, FRACTION, place, "metallic")?.unwrap_or(0.0);
    let roughness = within(entry.roughness, FRACTION, place, "roughness")?.unwrap_or(1.0);
    let surface = (entry.material.clone(), [metallic, roughness].map(f32::to_bits));
    let material = *shared.materials.entry(surface).or_insert_with(|| {
        scene.materials.push(match entry.material {
            Some(name) => Material::Asset(name.replace('\\', "/")),
            None => PbrMaterial { metallic, roughness, ..PbrMaterial::default() }.into(),
        });
        scene.materials.len() - 1
    });

    let rotation = entry.rotation.map_or(Vec4::W, |numbers| numbers.0.into()).try_normalize();
    let rotation =
        rotation.ok_or_else(|| place.at("rotation").invalid("is zero; no rotation is [0, 0, 0, 1]"))?;
    let (scale, position) = (vector(entry.scale, Vec3::ONE), vector(entry.position, Vec3::ZERO));
    // Objects have no parents, so `Inherit` is the old API's `Off`.
    let mode = entry.shadow_mode.unwrap_or(ShadowMode::CastAndReceive);
    scene.add_sway(Item::Object(scene.objects.len()), position, vector(entry.motion, Vec3::ZERO));
    scene.objects.push(Object {
        mesh: shared.meshes[&mesh_path],
        material,
        world_from_mesh: Mat4::from_scale_rotation_translation(
            scale,
            glam::Quat::from_vec4(rotation),
            position,
        ),
        color: color(entry.color, Vec3::ONE, &place.at("color"))?,
        casts: matches!(mode, ShadowMode::Cast | ShadowMode::CastAndReceive),
        receives: matches!(mode, ShadowMode::Receive | ShadowMode::CastAndReceive),
    });
    Ok(())
}

fn add_light(scene: &mut Scene, entry: LightEntry, place: &Place) -> Result<(), SceneError> {
    let defaults = Light::new(entry.kind);
    let direction = vector(entry.direction, defaults.direction);
    let angle = |degrees, key| Ok(within(degrees, (0.0, 180.0), place, key)?.map(f32::to_radians));
    let outer_angle = angle(entry.outer_angle, "outer_angle")?.unwrap_or(defaults.outer_angle);
    let mut light = Light {
        color: color(entry.color, defaults.color, &place.at("color"))?,
        position: vector(entry.position, defaults.position),
        direction: direction
            .try_normalize()
            .ok_or_else(|| place.at("direction").invalid("is zero; give the way that the light travels"))?,
        range: within(entry.range, NOT_NEGATIVE, place, "range")?.unwrap_or(defaults.range),
        inner_angle: angle(entry.inner_angle, "inner_angle")?.unwrap_or(0.75 * outer_angle),
        outer_angle,
        shadow: entry.shadow,
        ..defaults
    };
    place.at("inner_angle").require(light.inner_angle <= outer_angle, "must be `outer_angle` or less")?;
    light.intensity = within(entry.intensity, NOT_NEGATIVE, place, "intensity")?
        .unwrap_or(light.matching_intensity(scene.camera.look_at));
    if let Some(shadow) = &light.shadow {
        check_shadow(shadow, light.kind, &place.at("shadow"))?;
    }
    let rest = if light.kind == LightKind::Directional { direction } else { light.position };
    scene.add_sway(Item::Light(scene.lights.len()), rest, vector(entry.motion, Vec3::ZERO));
    scene.lights.push(light);
    Ok(())
}

fn check_shadow(shadow: &Shadow, kind: LightKind, place: &Place) -> Result<(), SceneError> {
    if let Some(class) = shadow.class.filter(|class| class.light_kind() != kind) {
        let problem = format!("{class:?} can't shadow this light; use {kind:?}LightShadowRenderer");
        return Err(place.at("class").invalid(problem));
    }
    within(shadow.size, (1, 1 << 16), place, "size")?;
    // The Pssm classes clamp their count of splits, and lamps have none.
    let is_clamped = matches!(
        shadow.class,
        Some(super::ShadowClass::PssmShadowRenderer | super::ShadowClass::PssmShadowFilter)
    );
    if kind == LightKind::Directional && !is_clamped {
        within(shadow.splits, (1, 4), place, "splits")?;
    }
    within(shadow.intensity, (-LARGEST_NUMBER, LARGEST_NUMBER), place, "intensity")?;
    within(shadow.z_extend, NOT_NEGATIVE, place, "z_extend")?;
    within(shadow.fade_length, NOT_NEGATIVE, place, "fade_length")?;
    within(shadow.lambda, FRACTION, place, "lambda")?;
    within(shadow.light_size, NOT_NEGATIVE, place, "light_size")?;
    Ok(())
}
