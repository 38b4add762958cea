//! A small forward renderer: instanced meshes, clustered lights, and materials that enter through
//! [`LightingShader`].
//!
//! Like the core it records into your encoder and never submits. Each frame, change the scene, call
//! [`ForwardRenderer::prepare`], and then [`ForwardRenderer::render`], or [`ForwardRenderer::draw`] in a render pass
//! of your own.

mod buffers;
mod casters;
mod commands;
mod frame;
mod gpu_mesh;
mod handles;
mod lights;
mod materials;
mod mesh;
mod mesh_pool;
mod meshes;
mod object;
mod objects;
mod pbr;
mod pipelines;
mod prepass;
mod program;
mod renderer;
mod shader;
mod skin;
mod skinning;
mod storage;
mod target;
mod view;
mod visibility;

pub use self::frame::{Batch, Draw, Frame};
pub use self::gpu_mesh::GpuMesh;
pub use self::handles::{LightHandle, MaterialHandle, MeshHandle, ObjectHandle};
pub use self::lights::LightShadow;
pub use self::mesh::{Attribute, MeshData, MorphTarget, Topology};
pub use self::object::Object;
pub use self::pbr::{AlphaMode, PbrMaterial, Texture};
pub use self::pipelines::PipelineCache;
pub use self::program::{Program, ProgramDescriptor, ProgramSource, RenderState};
pub use self::renderer::{ForwardRenderer, FrameTimestamps};
pub use self::shader::{CasterShape, LightingShader};
pub use self::target::{Attachments, TargetFormat};
pub use self::view::{Show, View};
