//! Runs a shadow filter's own material over the whole picture.

use std::time::Instant;

use glam::{Mat4, Vec3, Vec4};
use inpass::{forward::Attribute, util};

use super::{
    binding::{Binder, Binding, Inputs},
    eye::{Clock, Eye},
    is_stock,
    post_inputs::PostResources,
    post_pipeline::PipelineKey,
    shape::Shape,
};
use crate::{
    AbstractShadowRenderer, GpuTexture, HostError, LightMode, Material, MaterialError, PostPass,
    PostPassShadow, Target, TechniqueDef, TextureCache,
    glsl::Stage,
    host::{ScreenDraw, ScreenPass},
};

const LABEL: &str = "shadow filter material";

impl AbstractShadowRenderer {
    /// Applies the shadow with a filter material in the style of `PostShadowFilter.j3md`, as a [`PostShadowMaterial`].
    /// If its fragment shader is jME3's own, the in-pass lookup is used instead.
    #[doc(alias = "setPostShadowMaterial")]
    pub fn set_post_shadow_material(&self, material: &Material) -> Result<(), MaterialError> {
        match is_stock(technique_of(material)?, Stage::Fragment, "PostShadowFilter") {
            true => self.clear_post_shadow(),
            false => self.set_post_shadow(PostShadowMaterial::new(material)),
        }
        Ok(())
    }
}

fn technique_of(material: &Material) -> Result<&TechniqueDef, MaterialError> {
    material.get_material_def().select_technique(TechniqueDef::DEFAULT_TECHNIQUE_NAME, LightMode::Disable)
}

/// A post pass that draws a GLSL filter material over the whole picture. Each light needs its own.
///
/// The material gets what jME3 gave it: the shadow parameters, `Texture`, `DepthTexture`,
/// `ViewProjectionMatrixInverse` and `ViewProjectionMatrixRow2`. The textures have one sample a pixel, so
/// `NumSamples` stays unset, and `g_Time` counts from when the pass was made. In a renderer of your own, the target
/// needs `TEXTURE_BINDING`.
pub struct PostShadowMaterial {
    material: Material,
    on_device: Option<OnDevice>,
    created: Instant,
    last_time: f32,
}

struct OnDevice {
    binder: Binder,
    textures: TextureCache,
    resources: PostResources,
    quad: Shape,
    /// For the scene's colour, and its depth.
    upturns: [(ScreenPass, Option<wgpu::TextureView>); 2],
    sampler: wgpu::Sampler,
    binding: Option<Binding>,
}

impl PostShadowMaterial {
    /// Changes to `material` show in the next frame.
    pub fn new(material: &Material) -> Self {
        Self { material: material.clone(), on_device: None, created: Instant::now(), last_time: 0.0 }
    }
}

impl OnDevice {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Y, Vec3::X, Vec3::X + Vec3::Y];
        let usage = wgpu::BufferUsages::VERTEX;
        let buffers = [
            ("inPosition", Attribute::Position, util::filled_buffer(device, LABEL, &corners, usage)),
            (
                "inTexCoord",
                Attribute::Uv(0),
                util::filled_buffer(device, LABEL, &corners.map(|own| own.extend(1.0)), usage),
            ),
        ];
        let create_stream = |(name, attribute, buffer): (_, Attribute, _)| {
            (
                name,
                attribute,
                inpass::VertexStream::new(&buffer, 0, attribute.format().size(), attribute.format()),
            )
        };
        let source = &[include_str!("../../../shaders/glsl/upturn.wgsl")];
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        Self {
            binder: Binder::new(device, queue),
            textures: TextureCache::default(),
            resources: PostResources::new(device),
            quad: Shape {
                vertices: buffers.map(create_stream).into(),
                indices: None,
                vertex_count: corners.len() as u32,
            },
            upturns: ["upturn_color", "upturn_depth"]
                .map(|entry| (ScreenPass::new(entry, source, None), None)),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                ..Default::default()
            }),
            binding: None,
        }
    }

    /// Records copies of the scene's colour and depth that have the bottom row first.
    fn upturn(
        &mut self,
        pass: &mut PostPass,
        is_reversed: bool,
    ) -> Result<[wgpu::TextureView; 2], HostError> {
        let size = (pass.target.width(), pass.target.height());
        let uniform = [Vec4::new(pass.target.sample_count() as f32, is_reversed.into(), 0.0, 0.0)];
        let mut copy = |index: usize, source: &wgpu::TextureView, format| -> Result<_, HostError> {
            let (screen_pass, copy) = &mut self.upturns[index];
            copy.take_if(|own| (own.texture().width(), own.texture().height()) != size);
            let copy = copy.get_or_insert_with(|| util::attachment(pass.device, LABEL, size, format, 1));
            let draw =
                ScreenDraw { uniform: &uniform, textures: &[source], ..ScreenDraw::onto(Target::new(copy)) };
            screen_pass.draw(pass.device, pass.queue, pass.encoder, &draw)?;
            Ok(copy.clone())
        };
        Ok([
            copy(0, pass.target.view, wgpu::TextureFormat::Rgba16Float)?,
            copy(1, pass.depth, wgpu::TextureFormat::Depth32Float)?,
        ])
    }
}

impl PostPassShadow for PostShadowMaterial {
    fn reads_picture(&self) -> bool {
        true
    }

    fn darken(&mut self, pass: &mut PostPass) -> Result<(), HostError> {
        let (device, queue, technique) = (pass.device, pass.queue, technique_of(&self.material)?);
        self.on_device.take_if(|own| own.binder.device != *device);
        let own = self.on_device.get_or_insert_with(|| OnDevice::new(device, queue));
        let camera = pass.shadows.camera(pass.view)?;
        let scene_eye = Eye::new(&camera, Clock::default());
        let view_projection = scene_eye.projection.as_dmat4() * scene_eye.view.as_dmat4();

        let [color, depth] = own.upturn(pass, camera.is_reversed())?;
        let mut shadow = own.resources.shadow_inputs(pass, &scene_eye)?;
        shadow.depths.push(("DepthTexture".into(), depth));
        shadow.values.extend([
            ("ViewProjectionMatrixInverse".into(), Some(view_projection.inverse().as_mat4().into())),
            ("ViewProjectionMatrixRow2".into(), Some(view_projection.row(2).as_vec4().into())),
        ]);
        let gamma_correction = pass.target.is_gamma_corrected();
        let mut inputs = Inputs::read(&self.material, (device, queue), &mut own.textures, gamma_correction)?;
        inputs.textures.insert("m_Texture".into(), GpuTexture { view: color, sampler: own.sampler.clone() });
        let binding = own.resources.bind(
            &mut own.binder,
            (technique, own.quad.options()),
            (&inputs, &shadow),
            own.binding.as_ref(),
        )?;
        let binding = own.binding.insert(binding);

        let time = self.created.elapsed().as_secs_f32();
        let clock = Clock { time, tpf: time - std::mem::replace(&mut self.last_time, time) };
        // The quad runs from 0 to 1, halfway between the depth planes.
        let clip_from_view =
            Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.5)) * Mat4::from_scale(Vec3::new(2.0, 2.0, 0.5));
        let quad_camera = inpass::Camera { view_from_world: Mat4::IDENTITY, clip_from_view, ..camera };
        Eye::new(&quad_camera.with_size(pass.target.width(), pass.target.height()), clock)
            .place(&mut binding.block, Mat4::IDENTITY);
        let offset = own.resources.blocks.push(&binding.block.bytes);
        own.resources.blocks.upload(device, queue)?;

        let key = PipelineKey::new(
            binding,
            &self.material.render_state(technique),
            Default::default(),
            pass.target,
            None,
        );
        let pipeline = own.resources.pipeline(device, binding, key)?;
        let mut render_pass =
            util::begin_pass(pass.encoder, LABEL, Some((pass.target.view, wgpu::LoadOp::Load)), None);
        render_pass.set_pipeline(&pipeline);
        own.resources.blocks.bind(&mut render_pass, offset);
        own.quad.draw(&mut render_pass, binding, 0, 0..1);
        Ok(())
    }
}
