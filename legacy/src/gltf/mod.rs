//! Reads glTF 2.0 and GLB into meshes, materials, lights, cameras and animation, with no GPU.
//!
//! It works on the `gltf` crate's plain JSON types and checks each index and range as it follows it, since
//! that crate's own validation and accessor readers panic on damaged files.

mod accessor;
mod animation;
mod document;
mod material;
mod mesh;
mod nodes;
mod rig;

use glam::{Mat4, Vec3};
use inpass::forward::MeshData;

pub use material::{MappedTexture, Pbr};
pub use rig::{Posture, Rig};

/// The default scene of a glTF file.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// One for each primitive. One that deforms is repeated for each node that shows it.
    pub meshes: Vec<Mesh>,
    /// The materials that parts use.
    pub materials: Vec<Pbr>,
    /// The things to draw.
    pub parts: Vec<Part>,
    /// The lights of `KHR_lights_punctual`.
    pub lights: Vec<PunctualLight>,
    /// The first camera, if there is one.
    pub camera: Option<ModelCamera>,
    /// Where the nodes are at any time.
    pub rig: Rig,
    /// What the file holds that was left out, a sentence each.
    pub notes: Vec<String>,
}

/// Gives the bytes of a file that a glTF names, from its path relative to the glTF, or says why it can't.
pub type ReadLinked<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

impl Model {
    /// Reads a `.gltf` or `.glb` file's bytes.
    pub fn read(bytes: &[u8], read_linked: &mut ReadLinked) -> Result<Self, GltfError> {
        nodes::read(&document::Document::parse(bytes, read_linked)?)
    }
}

/// Triangles, and the pose that they are in.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// The vertices at rest.
    pub data: MeshData,
    /// `None` for a mesh with no skin and no morph targets.
    pub pose: Option<Pose>,
}

impl From<MeshData> for Mesh {
    fn from(data: MeshData) -> Self {
        Self { data, pose: None }
    }
}

/// How a mesh is deformed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// Each joint's transform from the rest pose.
    pub joints: Vec<Mat4>,
    /// Each morph target's weight.
    pub morph_weights: Vec<f32>,
}

/// A mesh with a material, on a node.
#[derive(Clone, Debug)]
pub struct Part {
    /// The node's name, or empty.
    pub name: String,
    /// An index into [`Posture::world_from_node`].
    pub node: usize,
    /// An index into [`Model::meshes`].
    pub mesh: usize,
    /// An index into [`Model::materials`].
    pub material: usize,
}

/// A light, at its node's origin and shining along the node's −Z.
#[derive(Clone, Copy, Debug)]
pub struct PunctualLight {
    /// An index into [`Posture::world_from_node`].
    pub node: usize,
    /// Its kind.
    pub shape: LightShape,
    /// Its linear colour.
    pub color: Vec3,
    /// Lux for a directional light, otherwise candela.
    pub intensity: f32,
    /// How far a lamp reaches; `None` is unlimited.
    pub range: Option<f32>,
}

/// The kinds of [`PunctualLight`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightShape {
    /// A sun.
    Directional,
    /// A bulb.
    Point,
    /// A cone.
    Spot {
        /// The half-angle at which it starts to dim, in radians.
        inner_angle: f32,
        /// The half-angle at which it ends, in radians.
        outer_angle: f32,
    },
}

/// A camera, at its node's origin and looking along the node's −Z.
#[derive(Clone, Copy, Debug)]
pub struct ModelCamera {
    /// An index into [`Posture::world_from_node`].
    pub node: usize,
    /// Its kind.
    pub lens: Lens,
    /// The width over the height that the author meant.
    pub aspect: Option<f32>,
    /// The distance to the near plane.
    pub near: f32,
    /// The distance to the far plane; `None` is unlimited.
    pub far: Option<f32>,
}

/// The shape of a camera's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// A pinhole.
    Perspective {
        /// The whole vertical field of view, in radians.
        fov_y: f32,
    },
    /// Parallel rays.
    Orthographic {
        /// The whole height of the view, in world units.
        height: f32,
    },
}

/// Why a glTF could not be read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GltfError {
    /// The file breaks the format's rules, or is past a limit.
    #[error("{place}: {problem}; export the model again")]
    Invalid {
        /// The JSON key, such as `accessors[3]`.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// A buffer or an image in a file of its own could not be had.
    #[error("{place}: {problem}")]
    Linked {
        /// The JSON key that names the file.
        place: String,
        /// Why, and what to do.
        problem: String,
    },
    /// The file can't be drawn without an extension that has no support here.
    #[error("needs the glTF extension {name}, which inpass lacks; export the model without it")]
    RequiredExtension {
        /// The extension.
        name: String,
    },
}

fn invalid(place: &str, problem: impl ToString) -> GltfError {
    GltfError::Invalid { place: place.into(), problem: problem.to_string() }
}

fn require(holds: bool, place: &str, problem: &str) -> Result<(), GltfError> {
    if holds { Ok(()) } else { Err(invalid(place, problem)) }
}
