//! `Lighting.j3md` and `Unshaded.j3md`, in WGSL.

mod cutout;
mod parameters;

use inpass::forward::{
    self, Attribute, Batch, CasterShape, Draw, GpuMesh, LightingShader, Program, ProgramDescriptor,
    ProgramSource,
};
use inpass::{Faces, MeshOptions, util};

use self::cutout::CutoutCaster;
use self::parameters::{ALPHA_SLOT, CUBE_SLOT, DIFFUSE_SLOT, Parameters, TEXTURE_SWITCHES};
use super::frame_state::{FrameState, LOOK_WGSL, SharedFrameState, bucket};
use super::materials::{MaterialContext, MaterialShader, bucket_of};
use super::{HostError, mask};
use crate::{BuiltIn, FaceCullMode, GpuTexture, Image, Material, RenderState, Texture, TextureType};

const LABEL: &str = "stock material";

static SOURCE: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    [
        include_str!("../../../shaders/stock.wgsl"),
        include_str!("../../../shaders/stock_textures.wgsl"),
        LOOK_WGSL,
    ]
    .concat()
});

const fn sampled(view_dimension: wgpu::TextureViewDimension) -> [wgpu::BindingType; 2] {
    [
        wgpu::BindingType::Texture { sample_type: util::FILTERED, view_dimension, multisampled: false },
        wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    ]
}

const SAMPLED_2D: [wgpu::BindingType; 2] = sampled(wgpu::TextureViewDimension::D2);

fn bindings(texture: &GpuTexture) -> [wgpu::BindingResource<'_>; 2] {
    [wgpu::BindingResource::TextureView(&texture.view), wgpu::BindingResource::Sampler(&texture.sampler)]
}

fn texture_entries() -> Vec<wgpu::BindGroupLayoutEntry> {
    let mut types = [SAMPLED_2D; TEXTURE_SWITCHES.len()];
    types[CUBE_SLOT] = sampled(wgpu::TextureViewDimension::Cube);
    util::layout_entries(0, types.as_flattened())
}

/// What a viewport's stock materials share.
pub(crate) struct StockResources {
    /// For the slots that a material leaves empty: a flat one and a cube.
    white: [Texture; 2],
    /// The bind group of every material that has no texture, so that their draws do not rebind it.
    untextured_group: Option<wgpu::BindGroup>,
    cutout_module: Option<wgpu::ShaderModule>,
}

impl Default for StockResources {
    fn default() -> Self {
        let white = [TextureType::TwoDimensional, TextureType::CubeMap]
            .map(|kind| Texture::new(Image::solid(kind, [255; 4])));
        Self { white, untextured_group: None, cutout_module: None }
    }
}

/// What a program depends on, besides the material and the frame's constants.
#[derive(Clone, Copy, PartialEq)]
struct Variant {
    is_sky: bool,
    has_tangents: bool,
    is_vertex_lit: bool,
    is_gamma_corrected: bool,
    clears_mask: bool,
}

pub(super) struct StockShader {
    kind: BuiltIn,
    frame: SharedFrameState,
    parameters: Parameters,
    state: RenderState,
    textures: Vec<GpuTexture>,
    group: Option<wgpu::BindGroup>,
    cutout_module: Option<wgpu::ShaderModule>,
    /// The frame's constants that the programs were made for.
    look_constants: Vec<(&'static str, i32)>,
    programs: Vec<(Variant, Program)>,
    mask: Option<Program>,
}

impl StockShader {
    pub fn new(kind: BuiltIn, frame: SharedFrameState) -> Self {
        Self {
            kind,
            frame,
            parameters: Parameters::default(),
            state: RenderState::default(),
            textures: Vec::new(),
            group: None,
            cutout_module: None,
            look_constants: Vec::new(),
            programs: Vec::new(),
            mask: None,
        }
    }

    fn program(&mut self, frame: &FrameState, variant: Variant) -> Program {
        if self.look_constants != frame.constants {
            self.look_constants.clone_from(&frame.constants);
            self.programs.clear();
        }
        if let Some((_, program)) = self.programs.iter().find(|(own, _)| *own == variant) {
            return program.clone();
        }
        let state = forward::RenderState::from(&self.state);
        let switches = [
            ("IS_SKY", variant.is_sky),
            ("HAS_TANGENTS", variant.has_tangents),
            ("IS_VERTEX_LIT", variant.is_vertex_lit),
            ("IS_GAMMA_CORRECTED", variant.is_gamma_corrected),
            ("IS_DARKENED", !self.state.get_blend_mode().multiplies()),
            ("LEGACY_WRITES_DEPTH", state.depth_write),
        ];
        let textures = TEXTURE_SWITCHES.into_iter().zip(self.parameters.textures.iter().map(Option::is_some));
        let switches = switches.into_iter().chain(textures).map(|(name, on)| (name, on.into()));
        let mut descriptor = ProgramDescriptor {
            vertex_entry: "plain_vertex".into(),
            fragment_entry: "plain_fragment".into(),
            constants: switches
                .chain(self.parameters.constants.iter().chain(&frame.constants).copied())
                .collect(),
            // Even the plain entry points name the colour ramp, in code that is compiled out.
            material_entries: texture_entries(),
            state: if variant.clears_mask { mask::clearing(wgpu::ColorWrites::COLOR, state) } else { state },
            ..ProgramDescriptor::new(LABEL, ProgramSource::Lit(SOURCE.as_str().into()))
        };
        let parameters = &self.parameters;
        if variant.is_vertex_lit
            || parameters.has_vertex_color
            || parameters.textures.iter().any(Option::is_some)
        {
            (descriptor.vertex_entry, descriptor.fragment_entry) =
                ("textured_vertex".into(), "textured_fragment".into());
            let more = [Attribute::Uv(0), Attribute::Uv(1), Attribute::Color, Attribute::Tangent];
            descriptor.attributes.extend(more.into_iter().zip(2..));
        }
        self.programs.push_mut((variant, Program::new(descriptor))).1.clone()
    }
}

impl MaterialShader for StockShader {
    fn update(&mut self, material: &Material, context: &mut MaterialContext) -> Result<(), HostError> {
        let MaterialContext { device, queue, textures: cache, stock, .. } = context;
        let (parameters, state) =
            (Parameters::read(material, self.kind), *material.get_additional_render_state());
        let is_gamma_corrected = self.frame.read().is_gamma_corrected;
        let upload = |(slot, texture): (usize, &Option<Texture>)| {
            let texture = texture.as_ref().unwrap_or(&stock.white[usize::from(slot == CUBE_SLOT)]);
            cache.get(device, queue, texture, is_gamma_corrected)
        };
        let textures = parameters.textures.iter().enumerate().map(upload).collect::<Result<Vec<_>, _>>()?;
        if textures != self.textures
            || state != self.state
            || parameters.constants != self.parameters.constants
        {
            self.programs.clear();
        }
        if textures != self.textures {
            let layout = util::group_layout(device, LABEL, &texture_entries());
            let group = || util::bind_group(device, LABEL, &layout, textures.iter().flat_map(bindings));
            let is_untextured = parameters.textures.iter().all(Option::is_none);
            self.group = match stock.untextured_group.clone().filter(|_| is_untextured) {
                None => Some(util::checked(device, "a material's textures", group)?),
                shared => shared,
            };
            if is_untextured {
                stock.untextured_group.clone_from(&self.group);
            }
        }
        let module = |_| stock.cutout_module.get_or_insert_with(|| cutout::module(device)).clone();
        self.cutout_module = parameters.alpha_threshold.map(module);
        self.mask = None;
        (self.parameters, self.state, self.textures) = (parameters, state, textures);
        Ok(())
    }

    fn render_state(&self) -> RenderState {
        self.state
    }

    fn wants_posed_mesh(&self) -> bool {
        true
    }
}

impl LightingShader for StockShader {
    fn draw(&mut self, frame: &mut forward::Frame<'_>, batch: &Batch<'_>) -> Result<(), inpass::Error> {
        let shared = self.frame.clone();
        let (state, mesh) = (shared.read(), batch.mesh());
        let variant = Variant {
            is_sky: bucket_of(batch) == bucket::SKY,
            // A pose turns the normals, but not the tangents.
            has_tangents: mesh.has(Attribute::Tangent) && !mesh.has(Attribute::Joints),
            // A shadow can take its own light from a pixel only if the pixel was lit by itself.
            is_vertex_lit: self.parameters.is_vertex_lit && !state.has_own_shadows,
            is_gamma_corrected: state.is_gamma_corrected,
            clears_mask: false,
        };
        let program = self.program(&state, variant);
        let mut uniforms = self.parameters.uniforms;
        uniforms[5].w = if bucket_of(batch) == bucket::GUI { 0.0 } else { state.listed_light_count as f32 };
        let uniforms = bytemuck::cast_slice(&uniforms);
        frame.draw(batch, Draw { material: self.group.as_ref(), uniforms, ..Draw::new(&program) })?;

        let (own, is_cutout) =
            (forward::RenderState::from(&self.state), self.parameters.alpha_threshold.is_some());
        if !mask::is_marked(&state, bucket_of(batch), &own) {
            return Ok(());
        }
        let bucket = Some(bucket::RECEIVER_MASK);
        // With no depth to tell where its holes are, it has to be shaded again.
        if is_cutout && !own.depth_write {
            let program = self.program(&state, Variant { clears_mask: true, ..variant });
            return frame.draw(
                batch,
                Draw { material: self.group.as_ref(), uniforms, bucket, ..Draw::new(&program) },
            );
        }
        let program = self.mask.get_or_insert_with(|| mask::program(own, is_cutout));
        frame.draw(batch, Draw { bucket, ..Draw::new(program) })
    }

    fn occluder_faces(&self) -> Option<Faces> {
        let state = forward::RenderState::from(&self.state);
        let is_opaque = state == forward::RenderState { cull: state.cull, ..Default::default() };
        let faces = match self.state.get_face_cull_mode() {
            FaceCullMode::Off => Faces::Both,
            FaceCullMode::Back => Faces::Front,
            FaceCullMode::Front => Faces::Back,
            FaceCullMode::FrontAndBack => return None,
        };
        (is_opaque && self.parameters.alpha_threshold.is_none()).then_some(faces)
    }

    fn caster(&mut self, device: &wgpu::Device, mesh: &GpuMesh) -> Result<CasterShape, inpass::Error> {
        Ok(match &self.cutout_module {
            Some(module) => {
                let textures = [DIFFUSE_SLOT, ALPHA_SLOT].map(|slot| &self.textures[slot]);
                CasterShape::Custom(Box::new(CutoutCaster::new(
                    device,
                    module,
                    mesh,
                    &self.parameters,
                    textures,
                )))
            }
            None if self.state.get_face_cull_mode() == FaceCullMode::Back
                && !self.frame.read().casts_back_faces =>
            {
                CasterShape::solid(mesh)
            }
            None => CasterShape::Mesh(MeshOptions::default()),
        })
    }
}
