//! Passes that cover their target with one triangle.

use std::collections::HashMap;

use glam::Vec4;
use inpass::util::{self, begin_pass};
use inpass::{PreShadowArrayRenderer, ShadowBindings, ViewId};

use super::{HostError, Target};

/// One fragment shader. Its group 0 has a uniform block and then the input textures, and group 1 the shadows.
pub(crate) struct ScreenPass {
    entry: &'static str,
    source: &'static [&'static str],
    blend: Option<wgpu::BlendState>,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
    slots: HashMap<usize, Slot>,
}

#[derive(PartialEq, Eq, Hash)]
struct Variant {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    sample_count: u32,
    inputs_are_multisampled: bool,
    features: Vec<(&'static str, bool)>,
}

struct Slot {
    pipeline: wgpu::RenderPipeline,
    textures: Vec<wgpu::TextureView>,
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
}

pub(crate) struct ScreenDraw<'a> {
    /// A depth target is cleared first, and a colour target is kept.
    pub target: Target<'a>,
    /// Draws in one submission that differ in their uniforms need different slots.
    pub slot: usize,
    pub uniform: &'a [Vec4],
    pub textures: &'a [&'a wgpu::TextureView],
    pub shadows: Option<(&'a PreShadowArrayRenderer, ViewId)>,
    pub features: &'a [(&'static str, bool)],
    /// x, y, width and height in pixels.
    pub rectangle: Option<[u32; 4]>,
}

impl<'a> ScreenDraw<'a> {
    pub fn onto(target: Target<'a>) -> Self {
        Self {
            target,
            slot: 0,
            uniform: &[Vec4::ZERO],
            textures: &[],
            shadows: None,
            features: &[],
            rectangle: None,
        }
    }
}

impl ScreenPass {
    pub fn new(
        entry: &'static str,
        source: &'static [&'static str],
        blend: Option<wgpu::BlendState>,
    ) -> Self {
        Self { entry, source, blend, pipelines: HashMap::new(), slots: HashMap::new() }
    }

    pub fn draw(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        draw: &ScreenDraw,
    ) -> Result<(), HostError> {
        let shadow_group = draw.shadows.map(|(shadows, view)| shadows.bind_group(view)).transpose()?;
        let (label, slot) = (self.entry, self.slot(device, draw)?);
        queue.write_buffer(&slot.uniform, 0, bytemuck::cast_slice(draw.uniform));
        let mut pass = match draw.target.format.has_depth_aspect() {
            true => begin_pass(encoder, label, None, Some((draw.target.view, wgpu::LoadOp::Clear(1.0)))),
            false => begin_pass(encoder, label, Some((draw.target.view, wgpu::LoadOp::Load)), None),
        };
        if let Some([x, y, width, height]) = draw.rectangle {
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        }
        pass.set_pipeline(&slot.pipeline);
        pass.set_bind_group(0, &slot.group, &[]);
        if shadow_group.is_some() {
            pass.set_bind_group(1, shadow_group, &[]);
        }
        pass.draw(0..3, 0..1);
        Ok(())
    }

    fn slot(&mut self, device: &wgpu::Device, draw: &ScreenDraw) -> Result<&Slot, HostError> {
        let variant = Variant {
            device: device.clone(),
            format: draw.target.format,
            sample_count: draw.target.sample_count(),
            inputs_are_multisampled: draw.textures.iter().any(|view| view.texture().sample_count() > 1),
            features: draw.features.to_vec(),
        };
        if variant.inputs_are_multisampled && device.adapter_info().backend == wgpu::Backend::Gl {
            let way_out =
                "GL cannot read a multisampled depth buffer, so draw the shadow in-pass or use one sample";
            return Err(
                inpass::Error::Unsupported { feature: "a post pass with multisampling", way_out }.into()
            );
        }
        let pipeline = match self.pipelines.get(&variant) {
            Some(pipeline) => pipeline.clone(),
            None => {
                let built = util::checked(device, self.entry, || self.build(&variant, draw))?;
                self.pipelines.entry(variant).or_insert(built).clone()
            }
        };
        let is_current =
            |slot: &Slot| slot.pipeline == pipeline && slot.textures.iter().eq(draw.textures.iter().copied());
        if !self.slots.get(&draw.slot).is_some_and(is_current) {
            let uniform = util::buffer(
                device,
                self.entry,
                size_of_val(draw.uniform) as u64,
                wgpu::BufferUsages::UNIFORM,
            );
            let textures = draw.textures.iter().map(|view| wgpu::BindingResource::TextureView(view));
            let nearest = device.create_sampler(&Default::default());
            let resources = [uniform.as_entire_binding()]
                .into_iter()
                .chain(textures)
                .chain([wgpu::BindingResource::Sampler(&nearest)]);
            let group =
                || util::bind_group(device, self.entry, &pipeline.get_bind_group_layout(0), resources);
            let group = util::checked(device, "the textures given to a post pass", group)?;
            let textures = draw.textures.iter().copied().cloned().collect();
            self.slots.insert(draw.slot, Slot { pipeline, textures, uniform, group });
        }
        Ok(&self.slots[&draw.slot])
    }

    fn build(&self, variant: &Variant, draw: &ScreenDraw) -> wgpu::RenderPipeline {
        let Variant { ref device, format, sample_count, inputs_are_multisampled: multisampled, .. } =
            *variant;
        let lookup = draw.shadows.map(|_| ShadowBindings::group(1).wgsl()).unwrap_or_default();
        let parts = [&[util::texel_wgsl(multisampled), &lookup, util::FULLSCREEN_WGSL], self.source].concat();
        let module = &util::wgsl_module(device, self.entry, &parts);

        let view_dimension = wgpu::TextureViewDimension::D2;
        let texture =
            wgpu::BindingType::Texture { sample_type: util::UNFILTERED, view_dimension, multisampled };
        let types =
            [vec![util::uniform_type(false)], vec![texture; draw.textures.len()], vec![util::NEAREST]]
                .concat();
        let own = util::group_layout(device, self.entry, &util::layout_entries(0, &types));
        let groups = [Some(&own), draw.shadows.map(|(shadows, _)| shadows.bind_group_layout())];
        let constants: Vec<_> = variant.features.iter().map(|&(name, on)| (name, f64::from(on))).collect();
        let color = [Some(wgpu::ColorTargetState { blend: self.blend, ..format.into() })];
        let depth = format.has_depth_aspect().then_some(format);
        let mut fragment = util::fragment(module, self.entry, if depth.is_some() { &[] } else { &color });
        fragment.compilation_options.constants = &constants;
        let layout = util::pipeline_layout(device, self.entry, groups.into_iter().flatten());
        util::fullscreen_pipeline(device, &layout, fragment, depth, sample_count)
    }
}
