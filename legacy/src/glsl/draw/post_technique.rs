//! Runs materials' own `PostShadow` techniques after the scene, as a jME3 shadow renderer did.

use std::sync::Arc;

use glam::Mat4;
use inpass::{forward::GpuMesh, util::begin_pass};

use super::{
    binding::{Binding, Inputs},
    context::GlslContext,
    eye::{Clock, Eye},
    is_stock,
    post_inputs::PostResources,
    post_pipeline::PipelineKey,
    shape::Shape,
};
use crate::{
    BlendMode, HostError, LightMode, MaterialDef, PostPass, PostPassShadow, RenderState, TechniqueDef,
    glsl::Stage,
};

/// The technique that darkens a material, unless that is jME3's own, which the in-pass lookup replaces.
pub(super) fn custom_post_shadow(definition: &MaterialDef) -> Option<&TechniqueDef> {
    // jME3 3.0 has a second one for GLSL 1.50.
    let name = ["PostShadow15", "PostShadow"].into_iter().find(|name| definition.has_technique(name))?;
    definition
        .select_technique(name, LightMode::Disable)
        .ok()
        .filter(|own| !is_stock(own, Stage::Fragment, "PostShadow"))
}

pub(super) struct Receiver {
    inputs: Arc<Inputs>,
    shape: Shape,
    transform: Mat4,
    primitive: wgpu::PrimitiveState,
    clock: Clock,
}

impl Receiver {
    /// It keeps the material's culling, so that a two-sided one is shadowed on both sides.
    pub fn new(
        inputs: &Arc<Inputs>,
        mesh: &GpuMesh,
        transform: Mat4,
        cull_mode: Option<wgpu::Face>,
        clock: Clock,
    ) -> Self {
        let primitive = wgpu::PrimitiveState {
            topology: mesh.topology().into(),
            front_face: if transform.determinant() < 0.0 {
                wgpu::FrontFace::Cw
            } else {
                wgpu::FrontFace::Ccw
            },
            cull_mode,
            ..Default::default()
        };
        Self { inputs: inputs.clone(), shape: Shape::of(mesh), transform, primitive, clock }
    }
}

/// One light's pass over the frame's [`Receiver`]s. It records nothing if there are none.
pub(crate) struct PostShadowTechniques {
    context: GlslContext,
    resources: Option<PostResources>,
    /// The last frame's, whose bind groups can be kept.
    bindings: Vec<Binding>,
}

impl PostShadowTechniques {
    pub fn new(context: &GlslContext) -> Self {
        Self { context: context.clone(), resources: None, bindings: Vec::new() }
    }
}

impl PostPassShadow for PostShadowTechniques {
    fn darken(&mut self, pass: &mut PostPass) -> Result<(), HostError> {
        let shared = &mut *self.context.lock();
        let Some(first) = shared.receivers.first() else { return Ok(()) };
        let resources = self.resources.get_or_insert_with(|| PostResources::new(pass.device));
        let eye = Eye::new(&pass.shadows.camera(pass.view)?, first.clock);
        let shadow = resources.shadow_inputs(pass, &eye)?;
        let mut multiplying = RenderState::default();
        multiplying.set_blend_mode(BlendMode::Modulate);

        let (previous, mut draws) = (std::mem::take(&mut self.bindings), Vec::new());
        let is_alike = |a: &Receiver, b: &Receiver| {
            Arc::ptr_eq(&a.inputs, &b.inputs) && a.shape.vertices == b.shape.vertices
        };
        for batch in shared.receivers.chunk_by(is_alike) {
            let Receiver { inputs, shape, .. } = &batch[0];
            let Some(technique) = custom_post_shadow(&inputs.definition).filter(|own| !own.no_render) else {
                continue;
            };
            let index = self.bindings.len();
            let mut binding = resources.bind(
                &mut shared.binder,
                (technique, shape.options()),
                (inputs, &shadow),
                previous.get(index),
            )?;
            let state =
                technique.forced_render_state.unwrap_or(multiplying.overlaid_with(&technique.render_state));
            for receiver in batch {
                let key = PipelineKey::new(
                    &binding,
                    &state,
                    receiver.primitive,
                    pass.target,
                    Some(pass.depth.texture().format()),
                );
                eye.place(&mut binding.block, receiver.transform);
                draws.push((
                    resources.pipeline(pass.device, &binding, key)?,
                    resources.blocks.push(&binding.block.bytes),
                    index,
                    shape,
                ));
            }
            self.bindings.push(binding);
        }
        resources.blocks.upload(pass.device, pass.queue)?;

        let (color, depth) = ((pass.target.view, wgpu::LoadOp::Load), (pass.depth, wgpu::LoadOp::Load));
        let mut render_pass = begin_pass(pass.encoder, "PostShadow", Some(color), Some(depth));
        for (pipeline, offset, index, shape) in draws {
            render_pass.set_pipeline(&pipeline);
            resources.blocks.bind(&mut render_pass, offset);
            shape.draw(&mut render_pass, &self.bindings[index], 0, 0..1);
        }
        Ok(())
    }
}
