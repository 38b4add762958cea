//! A darkening pass of one's own, in plain wgpu: shadows take a colour in place of grey.

use glam::{Vec3, Vec4};
use inpass::{ShadowBindings, util};
use inpass_legacy::{HostError, PostPass, PostPassShadow};
use wgpu::BindingResource::TextureView;

const LABEL: &str = "tinted shadows";

/// It expects one sample a pixel, and a target whose format stays the same.
pub struct TintedShadows {
    color: Vec3,
    built: Option<(wgpu::RenderPipeline, wgpu::Buffer)>,
}

impl TintedShadows {
    pub fn new(color: Vec3) -> Self {
        Self { color, built: None }
    }
}

impl PostPassShadow for TintedShadows {
    fn darken(&mut self, pass: &mut PostPass) -> Result<(), HostError> {
        let (pipeline, uniform) = self.built.get_or_insert_with(|| build(pass));
        let camera = pass.shadows.camera(pass.view)?;
        let world_from_clip = (camera.clip_from_view * camera.view_from_world).inverse();
        let rest = [
            self.color.extend(pass.light.index() as f32),
            Vec4::new((!camera.is_reversed()).into(), pass.receiver_mask.is_some().into(), 0.0, 0.0),
        ];
        pass.queue.write_buffer(
            uniform,
            0,
            &[bytemuck::bytes_of(&world_from_clip), bytemuck::bytes_of(&rest)].concat(),
        );
        let mask = pass.receiver_mask.unwrap_or(pass.depth);
        let nearest = pass.device.create_sampler(&Default::default());
        let resources = [
            uniform.as_entire_binding(),
            TextureView(pass.depth),
            TextureView(mask),
            wgpu::BindingResource::Sampler(&nearest),
        ];
        let bind = || util::bind_group(pass.device, LABEL, &pipeline.get_bind_group_layout(0), resources);
        let group = util::checked(pass.device, LABEL, bind)?;

        let mut draw =
            util::begin_pass(pass.encoder, LABEL, Some((pass.target.view, wgpu::LoadOp::Load)), None);
        draw.set_pipeline(pipeline);
        draw.set_bind_group(0, &group, &[]);
        draw.set_bind_group(1, pass.shadows.bind_group(pass.view)?, &[]);
        draw.draw(0..3, 0..1);
        Ok(())
    }
}

fn build(PostPass { device, target, shadows, .. }: &PostPass) -> (wgpu::RenderPipeline, wgpu::Buffer) {
    let source = [&ShadowBindings::group(1).wgsl(), util::FULLSCREEN_WGSL, include_str!("tint.wgsl")];
    let module = &util::wgsl_module(device, LABEL, &source);
    let view_dimension = wgpu::TextureViewDimension::D2;
    let texture =
        wgpu::BindingType::Texture { sample_type: util::UNFILTERED, view_dimension, multisampled: false };
    let own_group = util::group_layout(
        device,
        LABEL,
        &util::layout_entries(0, &[util::uniform_type(false), texture, texture, util::NEAREST]),
    );
    let multiply =
        wgpu::BlendComponent { src_factor: wgpu::BlendFactor::Dst, ..wgpu::BlendComponent::REPLACE };
    let blend = Some(wgpu::BlendState { color: multiply, alpha: multiply });
    let targets = [Some(wgpu::ColorTargetState { blend, ..target.format.into() })];
    let layout = util::pipeline_layout(device, LABEL, [&own_group, shadows.bind_group_layout()]);
    let pipeline =
        util::fullscreen_pipeline(device, &layout, util::fragment(module, "tint_shadows", &targets), None, 1);
    (pipeline, util::buffer(device, LABEL, 96, wgpu::BufferUsages::UNIFORM))
}
