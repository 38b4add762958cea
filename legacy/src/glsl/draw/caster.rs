//! A GLSL material's shadow, shaped by its `PreShadow` technique.

use inpass::{
    CasterBatch, CasterProgram, CustomCaster, Faces, MeshOptions,
    forward::{CasterShape, GpuMesh},
};

use super::{
    binding::{Binder, Binding, Inputs},
    block_buffer::BlockBuffer,
    eye::{Clock, Eye},
    is_stock,
    shape::{Shape, vertex_layouts},
};
use crate::{
    FaceCullMode, HostError, LightMode, TechniqueDef, TranslationOptions, glsl::Stage,
    host::frame_state::SharedFrameState,
};

const PRE_SHADOW: &str = "PreShadow";

/// Whether the material's shaders are likely to move vertices out of the mesh's bounds.
pub(super) fn may_displace(inputs: &Inputs) -> bool {
    let technique = inputs.definition.select_technique(PRE_SHADOW, LightMode::Disable);
    is_deformed(inputs) || technique.is_ok_and(|technique| !is_stock(technique, Stage::Vertex, PRE_SHADOW))
}

fn is_deformed(inputs: &Inputs) -> bool {
    ["NumberOfBones", "NumberOfMorphTargets"].iter().any(|name| inputs.value(name).is_some())
}

pub(super) fn caster_shape(
    binder: &mut Binder,
    scene_technique: &TechniqueDef,
    inputs: &Inputs,
    mesh: &GpuMesh,
    frame: &SharedFrameState,
) -> Result<CasterShape, HostError> {
    // jME3 gave a material without the technique a plain shadow. Its own shaders know of its holes and its pose.
    let has_technique = inputs.definition.has_technique(PRE_SHADOW);
    let technique = if has_technique {
        inputs.definition.select_technique(PRE_SHADOW, LightMode::Disable)?
    } else {
        scene_technique
    };
    let faces = match technique.forced_render_state.map(|state| state.get_face_cull_mode()) {
        None | Some(FaceCullMode::Off) => Faces::Both,
        Some(FaceCullMode::Back) => Faces::Front,
        Some(FaceCullMode::Front) => Faces::Back,
        Some(FaceCullMode::FrontAndBack) => return Ok(CasterShape::None),
    };
    let plain = || CasterShape::Mesh(MeshOptions { faces, cutout: None });
    if technique.no_render {
        return Ok(if has_technique { CasterShape::None } else { plain() });
    }
    let shape = Shape::of(mesh);
    // A static pass with no lights would declare an empty array.
    let options = TranslationOptions { static_light_counts: [1; 3], ..shape.options() };
    let binding = binder.bind(technique, inputs, options, None)?;
    let shapes_depth = binding.block.layout.translated.shapes_depth;
    if !shapes_depth && !may_displace(inputs) {
        return Ok(plain());
    }

    let blocks = BlockBuffer::new(&binder.device);
    let program = CasterProgram {
        vertex: (binding.modules.vertex.clone(), "main".into()),
        fragment: shapes_depth.then(|| (binding.modules.fragment.clone(), "main".into())),
        bind_groups: vec![blocks.layout.clone(), binding.texture_layout.clone()],
        vertex_buffers: vertex_layouts(&binding),
        faces,
    };
    Ok(CasterShape::Custom(Box::new(GlslCaster {
        program,
        binding,
        shape,
        blocks,
        offsets: Vec::new(),
        frame: frame.clone(),
    })))
}

struct GlslCaster {
    program: CasterProgram,
    binding: Binding,
    shape: Shape,
    blocks: BlockBuffer,
    /// For each of this frame's batches, each caster's uniforms.
    offsets: Vec<Vec<u32>>,
    frame: SharedFrameState,
}

impl CustomCaster for GlslCaster {
    fn program(&self) -> CasterProgram {
        self.program.clone()
    }

    /// A change to the material makes a new caster, so only the clock can change this one.
    fn has_changed(&self) -> bool {
        self.binding.block.layout.changes_with_time()
    }

    fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        batches: &[CasterBatch],
    ) -> Result<(), inpass::Error> {
        let clock = Clock::of(&self.frame.read());
        let mut block = self.binding.block.clone();
        self.offsets.clear();
        for batch in batches {
            let eye = Eye::of_slice(batch.clip_from_world(), clock);
            let world_from_clip = batch.clip_from_world().as_dmat4().inverse();
            let offsets = batch.casters().map(|(_, clip_from_model)| {
                eye.place(&mut block, (world_from_clip * clip_from_model.as_dmat4()).as_mat4());
                self.blocks.push(&block.bytes)
            });
            self.offsets.push(offsets.collect());
        }
        self.blocks.upload(device, queue)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, batch: &CasterBatch) {
        for (instance, &offset) in batch.instances.clone().zip(&self.offsets[batch.index]) {
            self.blocks.bind(pass, offset);
            self.shape.draw(pass, &self.binding, 1, instance..instance + 1);
        }
    }
}
