//! glTF's metallic-roughness material.

use std::any::Any;

use glam::{Vec3, Vec4};

use super::frame::{Batch, Draw, Frame};
use super::gpu_mesh::GpuMesh;
use super::mesh::Attribute;
use super::program::{Program, ProgramDescriptor, ProgramSource, RenderState};
use super::shader::{CasterShape, LightingShader};
use crate::error::{Error, require};
use crate::gpu::caster::Faces;
use crate::gpu::mesh::{Cutout, MeshOptions};
use crate::gpu::support::{self, FILTERED};

const LABEL: &str = "inpass material";
const UV_CONSTANTS: [&str; 5] =
    ["BASE_COLOR_UV", "METALLIC_ROUGHNESS_UV", "NORMAL_UV", "OCCLUSION_UV", "EMISSIVE_UV"];
/// A blended surface casts where it is at least this opaque.
const BLENDED_CUTOFF: f32 = 0.5;

/// A filterable 2D texture, and how a material reads it.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Give colour textures an sRGB format.
    pub view: wgpu::TextureView,
    /// Its sampler.
    pub sampler: wgpu::Sampler,
    /// Which of the mesh's [`Attribute::Uv`] sets: 0 or 1.
    pub uv_set: u8,
}

/// What the base colour's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface and its shadow have holes where alpha is below this.
    Mask(f32),
    /// The surface is blended, and casts where alpha is at least a half.
    Blend,
}

/// glTF's metallic-roughness material. Each texture multiplies its factor.
#[derive(Clone, Debug, PartialEq)]
pub struct PbrMaterial {
    /// Linear. Default: white.
    pub base_color: Vec4,
    /// Default: 0.
    pub metallic: f32,
    /// Default: 1.
    pub roughness: f32,
    /// Linear. Default: black.
    pub emissive: Vec3,
    /// Scales the normal map's slopes. Default: 1.
    pub normal_scale: f32,
    /// How much of the occlusion map applies to ambient light. Default: 1.
    pub occlusion_strength: f32,
    /// Colour and alpha.
    pub base_color_texture: Option<Texture>,
    /// Roughness in green, and metallic in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Tangent-space normals. The tangents follow from the texture coordinates.
    pub normal_texture: Option<Texture>,
    /// Occlusion in red.
    pub occlusion_texture: Option<Texture>,
    /// Emission.
    pub emissive_texture: Option<Texture>,
    /// Default: opaque.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn. Default: false.
    pub double_sided: bool,
    /// Whether it shows its base colour whatever the light. Default: false.
    pub unlit: bool,
}

impl Default for PbrMaterial {
    fn default() -> Self {
        Self {
            base_color: Vec4::ONE,
            metallic: 0.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            base_color_texture: None,
            metallic_roughness_texture: None,
            normal_texture: None,
            occlusion_texture: None,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
        }
    }
}

impl From<PbrMaterial> for Box<dyn LightingShader> {
    fn from(material: PbrMaterial) -> Self {
        Box::new(PbrShader { material, programs: [None, None], textures: None, blank: None })
    }
}

impl PbrMaterial {
    fn textures(&self) -> [Option<&Texture>; 5] {
        [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ]
        .map(Option::as_ref)
    }

    fn program(&self, is_textured: bool) -> Program {
        let is_blended = self.alpha_mode == AlphaMode::Blend;
        let uv_sets = self.textures().map(|texture| texture.map_or(-1, |texture| texture.uv_set.into()));
        let switches = [
            ("IS_MASKED", matches!(self.alpha_mode, AlphaMode::Mask(_)).into()),
            ("IS_BLENDED", is_blended.into()),
            ("IS_UNLIT", self.unlit.into()),
        ];
        let source = ProgramSource::Lit(include_str!("../../shaders/forward/pbr.wgsl").into());
        let mut descriptor = ProgramDescriptor {
            vertex_entry: if is_textured { "textured_vertex" } else { "plain_vertex" }.into(),
            fragment_entry: if is_textured { "textured_fragment" } else { "plain_fragment" }.into(),
            constants: UV_CONSTANTS.into_iter().zip(uv_sets).chain(switches).collect(),
            state: RenderState {
                cull: (!self.double_sided).then_some(wgpu::Face::Back),
                blend: is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
                depth_write: !is_blended,
                ..Default::default()
            },
            ..ProgramDescriptor::new(LABEL, source)
        };
        if is_textured {
            descriptor.attributes.extend([
                (Attribute::Uv(0), 2),
                (Attribute::Uv(1), 3),
                (Attribute::Color, 4),
            ]);
            descriptor.material_entries = texture_entries();
        }
        Program::new(descriptor)
    }

    fn texture_group(&self, device: &wgpu::Device, blank: &Texture) -> Result<wgpu::BindGroup, Error> {
        for texture in self.textures().into_iter().flatten() {
            require(texture.uv_set <= 1, "a texture's uv_set", texture.uv_set, "0 or 1")?;
        }
        let resources = self.textures().map(|texture| texture.unwrap_or(blank)).map(|texture| {
            [
                wgpu::BindingResource::TextureView(&texture.view),
                wgpu::BindingResource::Sampler(&texture.sampler),
            ]
        });
        let layout = support::group_layout(device, LABEL, &texture_entries());
        support::checked(device, "a material's textures", || {
            support::bind_group(device, LABEL, &layout, resources.into_iter().flatten())
        })
    }

    /// The alpha below which it casts nothing.
    fn cutoff(&self) -> f32 {
        match self.alpha_mode {
            AlphaMode::Opaque => f32::NEG_INFINITY,
            AlphaMode::Mask(cutoff) => cutoff,
            AlphaMode::Blend => BLENDED_CUTOFF,
        }
    }
}

/// For slots without a texture. It has no alpha channel, so that reads as 1.
fn blank(device: &wgpu::Device) -> Texture {
    let (format, usage) = (wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::TEXTURE_BINDING);
    let texture = device.create_texture(&support::texture_descriptor(LABEL, (1, 1), format, usage));
    Texture {
        view: texture.create_view(&Default::default()),
        sampler: device.create_sampler(&Default::default()),
        uv_set: 0,
    }
}

fn texture_entries() -> Vec<wgpu::BindGroupLayoutEntry> {
    let pair =
        [support::texture_type(FILTERED), wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
    support::layout_entries(0, [pair; 5].as_flattened())
}

struct PbrShader {
    material: PbrMaterial,
    /// Plain and textured.
    programs: [Option<Program>; 2],
    textures: Option<wgpu::BindGroup>,
    blank: Option<Texture>,
}

/// If both are built-in materials, moves what `previous` has on the GPU to `replacement` where that would equal it.
pub(super) fn reuse_resources(replacement: &mut dyn Any, previous: &mut dyn Any) {
    let (Some(replacement), Some(previous)) =
        (replacement.downcast_mut::<PbrShader>(), previous.downcast_mut::<PbrShader>())
    else {
        return;
    };
    replacement.blank = previous.blank.take();
    let get_features = |material: &PbrMaterial| {
        (std::mem::discriminant(&material.alpha_mode), material.double_sided, material.unlit)
    };
    if replacement.material.textures() == previous.material.textures() {
        replacement.textures = previous.textures.take();
        if get_features(&replacement.material) == get_features(&previous.material) {
            replacement.programs = std::mem::take(&mut previous.programs);
        }
    }
}

impl LightingShader for PbrShader {
    fn draw(&mut self, frame: &mut Frame<'_>, batch: &Batch<'_>) -> Result<(), Error> {
        let material = &self.material;
        let is_textured =
            material.textures().iter().any(Option::is_some) || batch.mesh().has(Attribute::Color);
        if is_textured && self.textures.is_none() {
            self.textures = Some(
                material
                    .texture_group(frame.device, self.blank.get_or_insert_with(|| blank(frame.device)))?,
            );
        }
        let program =
            self.programs[usize::from(is_textured)].get_or_insert_with(|| material.program(is_textured));
        let uniforms = [
            material.base_color,
            material.emissive.extend(material.cutoff().max(0.0)),
            Vec4::new(
                material.metallic,
                material.roughness,
                material.normal_scale,
                material.occlusion_strength,
            ),
        ];
        let textures = self.textures.as_ref().filter(|_| is_textured);
        frame.draw(
            batch,
            Draw { material: textures, uniforms: bytemuck::cast_slice(&uniforms), ..Draw::new(program) },
        )
    }

    fn caster(&mut self, device: &wgpu::Device, mesh: &GpuMesh) -> Result<CasterShape, Error> {
        let material = &self.material;
        if material.base_color.w < material.cutoff() {
            return Ok(CasterShape::None);
        }
        let colors = mesh.stream(Attribute::Color).filter(|_| mesh.has_vertex_alpha);
        let textured = material
            .base_color_texture
            .as_ref()
            .and_then(|texture| Some((texture, mesh.stream(Attribute::Uv(texture.uv_set))?)));
        let cutout = textured
            .or_else(|| {
                colors.clone().map(|colors| (&*self.blank.get_or_insert_with(|| blank(device)), colors))
            })
            .filter(|_| material.cutoff() > 0.0)
            .map(|(texture, uvs)| Cutout {
                uvs,
                texture: texture.view.clone(),
                sampler: texture.sampler.clone(),
                colors,
                threshold: material.cutoff() / material.base_color.w,
            });
        // Light that enters through a hole is stopped by the far side, and a light inside two-sided walls by them.
        let casts_with_both_sides = cutout.is_some() || material.double_sided;
        Ok(if casts_with_both_sides {
            CasterShape::Mesh(MeshOptions { faces: Faces::Both, cutout })
        } else {
            CasterShape::solid(mesh)
        })
    }

    fn occluder_faces(&self) -> Option<Faces> {
        let faces = if self.material.double_sided { Faces::Both } else { Faces::Front };
        (self.material.alpha_mode == AlphaMode::Opaque).then_some(faces)
    }

    fn is_blended(&self) -> bool {
        self.material.alpha_mode == AlphaMode::Blend
    }
}
