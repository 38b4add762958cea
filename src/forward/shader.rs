//! What a material gives the renderer.

use std::any::Any;

use super::frame::{Batch, Frame};
use super::gpu_mesh::GpuMesh;
use crate::error::Error;
use crate::gpu::caster::{CustomCaster, Faces};
use crate::gpu::mesh::MeshOptions;

/// A material. The built-in one, your own WGSL and translated GLSL all enter here.
pub trait LightingShader: Any + wgpu::WasmNotSendSync {
    /// Emits the draws for a batch of visible objects, with [`Frame::draw`]. It is called each frame, for each view.
    fn draw(&mut self, frame: &mut Frame<'_>, batch: &Batch<'_>) -> Result<(), Error>;

    /// How a mesh casts with this material. It is asked again after the material or the mesh is changed.
    fn caster(&mut self, _device: &wgpu::Device, mesh: &GpuMesh) -> Result<CasterShape, Error> {
        Ok(CasterShape::solid(mesh))
    }

    /// Whether its objects are drawn after the others in their bucket, from back to front.
    fn is_blended(&self) -> bool {
        false
    }

    /// The faces that it covers completely and writes the depth of, if a depth prepass may draw them. Only objects in
    /// bucket 0 are drawn in one.
    ///
    /// Its depth test must be the default one, and its vertex stage must output the `@invariant` position
    /// `inpass_frame.clip_from_relative * vec4f(inpass_relative_position(instance, position), 1.0)`. Default: `None`.
    fn occluder_faces(&self) -> Option<Faces> {
        None
    }

    /// How far its vertex stage can move a vertex, in the mesh's units. Bounds grow by this much.
    fn displacement(&self) -> f32 {
        0.0
    }
}

/// What a mesh casts.
pub enum CasterShape {
    /// Nothing.
    None,
    /// Its own triangles. Objects with equal options share their draws, whatever their materials.
    Mesh(MeshOptions),
    /// Whatever this draws.
    Custom(Box<dyn CustomCaster>),
}

impl CasterShape {
    /// The whole mesh from any side, with back faces left out where that changes nothing.
    pub fn solid(mesh: &GpuMesh) -> Self {
        Self::Mesh(MeshOptions {
            faces: if mesh.is_closed() { Faces::Front } else { Faces::Both },
            cutout: None,
        })
    }
}

impl<T: LightingShader> From<T> for Box<dyn LightingShader> {
    fn from(shader: T) -> Self {
        Box::new(shader)
    }
}
