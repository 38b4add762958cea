//! Draws a ported PreShadow technique into the shadow slices.

use inpass::forward::GpuMesh;
use inpass::glam::{Mat4, Vec4};
use inpass::{Camera, CasterBatch, CasterProgram, CustomCaster, Error, Faces, Indices, VertexLayout, VertexStream, util};

use super::wgsl_material::{JME3_WGSL, Parameters, texture_group, uniforms};

pub struct WgslCaster<P> {
    parameters: P,
    program: CasterProgram,
    streams: Vec<VertexStream>,
    indices: Option<Indices>,
    textures: wgpu::BindGroup,
    /// A uniform block for each batch, since each has its own light camera.
    blocks: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl<P: Parameters> WgslCaster<P> {
    pub fn new(device: &wgpu::Device, source: &str, parameters: P, mesh: &GpuMesh) -> Result<Self, Error> {
        let label = P::SHADERS.label;
        let missing = || {
            let buffer = util::filled_buffer(device, label, &[Vec4::W], wgpu::BufferUsages::VERTEX);
            VertexStream { buffer, offset: 0, stride: 0, format: wgpu::VertexFormat::Float32x4, count: 1 }
        };
        let streams: Vec<_> = P::SHADERS.attributes.iter().map(|&own| mesh.stream(own).unwrap_or_else(missing)).collect();
        let module = util::checked(device, label, || util::wgsl_module(device, label, &[inpass::CASTER_WGSL, JME3_WGSL, source]))?;
        let (texture_layout, textures) = texture_group(device, &parameters)?;
        let program = CasterProgram {
            vertex: (module.clone(), "vertex".into()),
            fragment: source.contains("@fragment").then(|| (module, "fragment".into())),
            bind_groups: vec![util::group_layout(device, label, &util::layout_entries(0, &[util::uniform_type(false)])), texture_layout],
            vertex_buffers: streams.iter().zip(0..).map(|(own, at)| VertexLayout::single(own.stride, own.format, at)).collect(),
            faces: Faces::Both,
        };
        Ok(Self { parameters, program, streams, indices: mesh.indices().cloned(), textures, blocks: Vec::new() })
    }
}

impl<P: Parameters> CustomCaster for WgslCaster<P> {
    fn program(&self) -> CasterProgram {
        self.program.clone()
    }

    fn has_changed(&self) -> bool {
        P::SHADERS.reads_time
    }

    fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, batches: &[CasterBatch]) -> Result<(), Error> {
        for batch in batches {
            let block = uniforms(&Camera::new(Mat4::IDENTITY, batch.clip_from_world()), &self.parameters);
            if batch.index == self.blocks.len() {
                let buffer = util::buffer(device, P::SHADERS.label, block.len() as u64, wgpu::BufferUsages::UNIFORM);
                let group = util::bind_group(device, P::SHADERS.label, &self.program.bind_groups[0], [buffer.as_entire_binding()]);
                self.blocks.push((buffer, group));
            }
            queue.write_buffer(&self.blocks[batch.index].0, 0, &block);
        }
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, batch: &CasterBatch) {
        pass.set_bind_group(0, &self.blocks[batch.index].1, &[]);
        pass.set_bind_group(1, &self.textures, &[]);
        for (stream, slot) in self.streams.iter().zip(1..) {
            pass.set_vertex_buffer(slot, stream.buffer.slice(stream.offset..));
        }
        Indices::draw(self.indices.as_ref(), pass, self.streams[0].count, batch.instances.clone());
    }
}
