//! The one description of a scene that every path draws from, and the loaders that fill it.

mod camera;
mod demo;
mod error;
mod file;
mod framing;
mod light;
mod model;
mod motion;
mod obj;
mod shapes;

use std::path::{Path, PathBuf};

use glam::{Mat4, UVec2, Vec3};
use serde::Deserialize;

pub use camera::Camera;
pub use error::SceneError;
pub use inpass_legacy::gltf::{Lens, Mesh, Pbr, Pose};
pub use light::{Filter, Light, LightKind, Shadow, ShadowClass};
pub use motion::Moving;

/// Everything that a frame shows, on the CPU. Right-handed, Y up, with linear colours.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The picture's width and height in pixels.
    pub size: UVec2,
    /// Samples a pixel.
    pub msaa: u32,
    /// The colour where nothing is drawn.
    pub background: Vec3,
    /// The light that reaches every surface.
    pub ambient: Vec3,
    /// Whether the picture is sRGB-encoded.
    pub srgb: bool,
    /// Asset roots for [`Material::Asset`], in search order.
    pub assets: Vec<PathBuf>,
    /// The old API's preferred light mode.
    pub light_mode: LightMode,
    /// The camera.
    pub camera: Camera,
    /// The meshes that objects name by index.
    pub meshes: Vec<Mesh>,
    /// The materials that objects name by index.
    pub materials: Vec<Material>,
    /// The things to draw.
    pub objects: Vec<Object>,
    /// The lights.
    pub lights: Vec<Light>,
    /// What [`Scene::go_to_frame`] changes, besides the camera.
    pub moving: Moving,
    /// What the file holds that is not drawn, a sentence each.
    pub notes: Vec<String>,
    /// The time that materials see.
    pub(crate) seconds: f64,
    sways: Vec<motion::Sway>,
    rigging: Option<model::Rigging>,
}

/// A mesh, placed in the world.
#[derive(Clone, Debug)]
pub struct Object {
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// An index into [`Scene::materials`].
    pub material: usize,
    /// The placement. One that mirrors also flips the winding.
    pub world_from_mesh: Mat4,
    /// Multiplies the base colour of a [`Material::Pbr`].
    pub color: Vec3,
    /// Whether it casts shadows.
    pub casts: bool,
    /// Whether shadows fall on it.
    pub receives: bool,
}

/// What an object's surface is.
#[derive(Clone, Debug)]
pub enum Material {
    /// glTF's metallic-roughness material.
    Pbr(Box<Pbr>),
    /// The asset name of a `.j3m`, under [`Scene::assets`].
    Asset(String),
}

impl<T: Into<Pbr>> From<T> for Material {
    fn from(pbr: T) -> Self {
        Self::Pbr(Box::new(pbr.into()))
    }
}

/// How the old API prefers to hand lights to a material.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
pub enum LightMode {
    /// Batches of up to four lights.
    #[default]
    SinglePass,
    /// One light a pass.
    MultiPass,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            size: UVec2::new(1280, 720),
            msaa: 1,
            background: Vec3::new(0.1, 0.15, 0.25),
            ambient: Vec3::splat(0.2),
            srgb: true,
            assets: Vec::new(),
            light_mode: LightMode::default(),
            camera: Camera::default(),
            meshes: Vec::new(),
            materials: Vec::new(),
            objects: Vec::new(),
            lights: Vec::new(),
            moving: Moving::default(),
            notes: Vec::new(),
            seconds: 0.0,
            sways: Vec::new(),
            rigging: None,
        }
    }
}

impl Scene {
    /// Reads a scene file (`.json`), a glTF (`.gltf`, `.glb`) or a lone `.obj`, as it is at frame 0.
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let mut scene = match extension.to_str() {
            Some("json") => file::load(path)?,
            Some("gltf" | "glb") => model::load(path)?,
            Some("obj") => obj::load_alone(path)?,
            _ => return Err(SceneError::UnknownKind { path: path.into() }),
        };
        scene.go_to_frame(0.0);
        Ok(scene)
    }

    /// The picture's width over its height.
    pub fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }
}

fn read(path: &Path) -> Result<Vec<u8>, SceneError> {
    std::fs::read(path).map_err(|source| SceneError::Unreadable { path: path.into(), source })
}

/// Reads UTF-8, or the UTF-16 that a byte-order mark announces.
fn read_text(path: &Path) -> Result<String, SceneError> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.into_owned())
}

/// Finds a file that `document` names. Backslashes count as separators, as on Windows.
fn beside(document: &Path, name: &str) -> PathBuf {
    document.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}
