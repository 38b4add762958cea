//! From a [`Material`] to what `forward` draws with.

use inpass::forward::{self, Batch, CasterShape, GpuMesh, LightingShader};

use super::HostError;
use super::frame_state::{SharedFrameState, bucket};
use super::stock::{StockResources, StockShader};
use crate::{Material, RenderState, TextureCache};

/// What a viewport's materials share.
pub(crate) struct MaterialContext {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub frame: SharedFrameState,
    pub textures: TextureCache,
    pub stock: StockResources,
    #[cfg(feature = "glsl")]
    pub glsl: crate::glsl::draw::GlslContext,
}

/// A [`Material`] on the GPU. Its draws include those into the [mask](super::mask).
pub(crate) trait MaterialShader: LightingShader {
    /// Reads the material. It is called before the first draw, and after each change to the material, the light
    /// mode, the batch size or the gamma correction.
    fn update(&mut self, material: &Material, context: &mut MaterialContext) -> Result<(), HostError>;

    /// The state of its first pass.
    fn render_state(&self) -> RenderState;

    /// Whether the host is to apply `BoneMatrices` and `MorphWeights` to the mesh.
    fn wants_posed_mesh(&self) -> bool;
}

fn shader_for(
    material: &Material,
    context: &mut MaterialContext,
) -> Result<Box<dyn MaterialShader>, HostError> {
    let definition = material.get_material_def();
    match definition.built_in() {
        Some(kind) => Ok(Box::new(StockShader::new(kind, context.frame.clone()))),
        #[cfg(feature = "glsl")]
        None => Ok(Box::new(crate::glsl::draw::GlslShader::new(material, context)?)),
        #[cfg(not(feature = "glsl"))]
        None => Err(HostError::GlslIsOff { definition: definition.get_asset_name().to_owned() }),
    }
}

/// Any material, under one type that `forward` can hand back.
pub(super) struct HostedShader {
    pub shader: Box<dyn MaterialShader>,
}

impl HostedShader {
    pub fn new(material: &Material, context: &mut MaterialContext) -> Result<Self, HostError> {
        let mut shader = shader_for(material, context)?;
        shader.update(material, context)?;
        Ok(Self { shader })
    }
}

impl LightingShader for HostedShader {
    fn draw(&mut self, frame: &mut forward::Frame<'_>, batch: &Batch<'_>) -> Result<(), inpass::Error> {
        if self.shader.render_state().get_face_cull_mode() == crate::FaceCullMode::FrontAndBack {
            return Ok(());
        }
        self.shader.draw(frame, batch)
    }

    fn caster(&mut self, device: &wgpu::Device, mesh: &GpuMesh) -> Result<CasterShape, inpass::Error> {
        self.shader.caster(device, mesh)
    }

    fn occluder_faces(&self) -> Option<inpass::Faces> {
        self.shader.occluder_faces()
    }

    fn displacement(&self) -> f32 {
        self.shader.displacement()
    }
}

/// The bucket that all of a batch's objects are in.
pub(crate) fn bucket_of(batch: &Batch) -> u8 {
    batch.objects().next().map_or(bucket::OPAQUE, |(_, object, _)| object.bucket)
}
