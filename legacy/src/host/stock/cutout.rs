//! The shadow of a stock material that discards by alpha.

use inpass::forward::{Attribute, GpuMesh};
use inpass::{CASTER_WGSL, CasterBatch, CasterProgram, CustomCaster, Faces, Indices, VertexStream, util};

use super::parameters::Parameters;
use crate::GpuTexture;

const LABEL: &str = "stock cut-out";

pub(super) fn module(device: &wgpu::Device) -> wgpu::ShaderModule {
    util::wgsl_module(device, LABEL, &[CASTER_WGSL, include_str!("../../../shaders/cutout.wgsl")])
}

pub(super) struct CutoutCaster {
    program: CasterProgram,
    group: wgpu::BindGroup,
    vertices: Vec<VertexStream>,
    indices: Option<Indices>,
    vertex_count: u32,
}

impl CutoutCaster {
    /// `textures` are the diffuse map and the alpha map.
    pub fn new(
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        mesh: &GpuMesh,
        parameters: &Parameters,
        textures: [&GpuTexture; 2],
    ) -> Self {
        // The positions stand in for what the mesh lacks, and the shader ignores them there.
        let attributes = [Attribute::Position, Attribute::Uv(0), Attribute::Color]
            .map(|attribute| if mesh.has(attribute) { attribute } else { Attribute::Position });
        let values = [
            parameters.alpha,
            parameters.alpha_threshold.unwrap_or_default(),
            mesh.has(Attribute::Uv(0)).into(),
            parameters.has_vertex_color.into(),
        ];
        let uniform = util::filled_buffer(device, LABEL, &values, wgpu::BufferUsages::UNIFORM);
        let types =
            [util::uniform_type(false)].into_iter().chain([super::SAMPLED_2D; 2].into_iter().flatten());
        let layout = util::group_layout(device, LABEL, &util::layout_entries(0, &types.collect::<Vec<_>>()));
        let resources =
            [uniform.as_entire_binding()].into_iter().chain(textures.into_iter().flat_map(super::bindings));
        Self {
            group: util::bind_group(device, LABEL, &layout, resources),
            program: CasterProgram {
                vertex: (module.clone(), "vertex".into()),
                fragment: Some((module.clone(), "fragment".into())),
                bind_groups: vec![layout],
                vertex_buffers: (0..).zip(attributes).map(|(location, name)| name.layout(location)).collect(),
                faces: Faces::Both,
            },
            vertices: attributes.into_iter().filter_map(|name| mesh.stream(name)).collect(),
            indices: mesh.indices().cloned(),
            vertex_count: mesh.vertex_count(),
        }
    }
}

impl CustomCaster for CutoutCaster {
    fn program(&self) -> CasterProgram {
        self.program.clone()
    }

    fn has_changed(&self) -> bool {
        false
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, batch: &CasterBatch) {
        pass.set_bind_group(0, &self.group, &[]);
        (1..)
            .zip(&self.vertices)
            .for_each(|(slot, stream)| pass.set_vertex_buffer(slot, stream.buffer.slice(stream.offset..)));
        Indices::draw(self.indices.as_ref(), pass, self.vertex_count, batch.instances.clone());
    }
}
