use crate::{AssetError, LightType, MaterialError};

/// Why the host or a shadow class refused a call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    /// A class was given a number of maps that it can't have.
    #[error("the number of shadow maps is {count}, but for this class it must be {expected}")]
    ShadowMapCount {
        /// What was given.
        count: u32,
        /// What is accepted.
        expected: &'static str,
    },
    /// A class was drawn before it had a light or a direction.
    #[error(
        "this {class} has nothing to shadow: call `set_light`, or `set_direction` if it takes a direction"
    )]
    NoLight {
        /// The class's name.
        class: &'static str,
    },
    /// A saved class holds another class's light.
    #[error("the saved light is a {found:?} light, but this class shadows a {expected:?} light")]
    WrongLightType {
        /// What was saved.
        found: LightType,
        /// What the class takes.
        expected: LightType,
    },
    /// A number is outside what its setter accepts.
    #[error("{what} is {value}, but it must be {expected}")]
    OutOfRange {
        /// The setting.
        what: &'static str,
        /// What was given.
        value: f32,
        /// What is accepted.
        expected: &'static str,
    },
    /// A node was to become its own descendant.
    #[error("{child:?} can't be attached to {parent:?}, which is itself or lies below it: detach that first")]
    SceneCycle {
        /// The name of the node.
        parent: String,
        /// The name of what was to be attached.
        child: String,
    },
    /// A geometry was drawn without a material.
    #[error("it has no material: call `set_material`")]
    NoMaterial,
    /// Something about one geometry is wrong. The others are unharmed.
    #[error("geometry {name:?} can't be drawn: {source}")]
    Geometry {
        /// The geometry's name.
        name: String,
        /// What is wrong.
        source: Box<HostError>,
    },
    /// A material needs what this build lacks.
    #[error("{definition} has GLSL shaders, which need the `glsl` feature of inpass-legacy")]
    GlslIsOff {
        /// The asset name of the material's definition.
        definition: String,
    },
    /// A model is in jME3's binary format.
    #[error(
        "{name} is a .j3o file, which only jME3 can read: export the model as glTF from the program that made it, \
         or from its source file with Blender, and load the .gltf or .glb"
    )]
    J3o {
        /// The asset's name.
        name: String,
    },
    /// A glTF model is at fault.
    #[error("{name}: {source}")]
    Gltf {
        /// The asset's name.
        name: String,
        /// What is wrong.
        source: crate::gltf::GltfError,
    },
    /// The core refused something.
    #[error(transparent)]
    Core(#[from] inpass::Error),
    /// A material is at fault.
    #[error(transparent)]
    Material(#[from] MaterialError),
    /// An asset is at fault.
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// A processor, filter or post pass of your own failed.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}
