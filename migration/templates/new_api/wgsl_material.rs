//! Draws a ported material: its WGSL, and a struct of its parameters.
#![allow(dead_code)]

use inpass::forward::{
    Attribute, Batch, CasterShape, Draw, Frame, GpuMesh, LightingShader, Program, ProgramDescriptor, ProgramSource,
    RenderState, Texture,
};
use inpass::glam::*;
use inpass::{Camera, Cutout, Error, Faces, MeshOptions, util};

use super::application::CLOCK;
use super::wgsl_caster::WgslCaster;

pub const JME3_WGSL: &str = include_str!("jme3.wgsl");

pub struct Shaders {
    pub label: &'static str,
    pub scene: &'static str,
    /// A depth-only program, for a material that shapes its own shadow.
    pub caster: Option<&'static str>,
    /// Whether `scene` defines `inpass_shade`.
    pub is_lit: bool,
    pub reads_time: bool,
    /// By location.
    pub attributes: &'static [Attribute],
    /// By binding. Each is followed by its sampler.
    pub textures: &'static [wgpu::TextureViewDimension],
}

pub trait Parameters: Clone + wgpu::WasmNotSendSync + 'static {
    const SHADERS: Shaders;

    /// In the order of the WGSL's `Parameters`, after the camera.
    fn fields(&self) -> Vec<&dyn Field>;

    fn textures(&self) -> Vec<&Texture>;
}

/// Once it has been added, change it through `ForwardRenderer::material_mut`.
pub struct WgslMaterial<P> {
    pub parameters: P,
    pub state: RenderState,
    /// How far the vertex stage can move a vertex out of its mesh's bounds.
    pub displacement: f32,
    /// Its shadow has holes where this texture's alpha is below this threshold.
    pub cutout: Option<(Texture, f32)>,
    program: Option<Program>,
    group: Option<(Vec<Texture>, wgpu::BindGroup)>,
}

impl<P: Parameters> WgslMaterial<P> {
    pub fn new(parameters: P) -> Self {
        Self { parameters, state: RenderState::default(), displacement: 0.0, cutout: None, program: None, group: None }
    }
}

impl<P: Parameters> LightingShader for WgslMaterial<P> {
    fn draw(&mut self, frame: &mut Frame<'_>, batch: &Batch<'_>) -> Result<(), Error> {
        self.program.take_if(|program| program.descriptor().state != self.state);
        let program = self.program.get_or_insert_with(|| {
            let source = [JME3_WGSL, P::SHADERS.scene].concat().into();
            let source = if P::SHADERS.is_lit { ProgramSource::Lit(source) } else { ProgramSource::Unlit(source) };
            Program::new(ProgramDescriptor {
                attributes: P::SHADERS.attributes.iter().copied().zip(0..).collect(),
                material_entries: texture_entries::<P>(),
                state: self.state,
                ..ProgramDescriptor::new(P::SHADERS.label, source)
            })
        });
        let textures = self.parameters.textures();
        self.group.take_if(|(bound, _)| !bound.iter().eq(textures.iter().copied()));
        if self.group.is_none() && !textures.is_empty() {
            self.group = Some((textures.into_iter().cloned().collect(), texture_group(frame.device, &self.parameters)?.1));
        }
        let uniforms = uniforms(&frame.view.camera, &self.parameters);
        let material = self.group.as_ref().map(|(_, group)| group);
        frame.draw(batch, Draw { material, uniforms: &uniforms, ..Draw::new(program) })
    }

    fn caster(&mut self, device: &wgpu::Device, mesh: &GpuMesh) -> Result<CasterShape, Error> {
        if let Some(source) = P::SHADERS.caster {
            return Ok(CasterShape::Custom(Box::new(WgslCaster::new(device, source, self.parameters.clone(), mesh)?)));
        }
        let (Some((Texture { view, sampler, .. }, threshold)), Some(uvs)) = (self.cutout.clone(), mesh.stream(Attribute::Uv(0))) else {
            return Ok(CasterShape::solid(mesh));
        };
        let cutout = Some(Cutout { uvs, texture: view, sampler, colors: None, threshold });
        Ok(CasterShape::Mesh(MeshOptions { faces: Faces::Both, cutout }))
    }

    fn is_blended(&self) -> bool {
        self.state.blend.is_some()
    }

    fn displacement(&self) -> f32 {
        self.displacement
    }
}

fn texture_entries<P: Parameters>() -> Vec<wgpu::BindGroupLayoutEntry> {
    let pair = |&view_dimension| {
        let texture = wgpu::BindingType::Texture { sample_type: util::FILTERED, view_dimension, multisampled: false };
        [texture, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]
    };
    util::layout_entries(0, &P::SHADERS.textures.iter().flat_map(pair).collect::<Vec<_>>())
}

pub fn texture_group<P: Parameters>(device: &wgpu::Device, parameters: &P) -> Result<(wgpu::BindGroupLayout, wgpu::BindGroup), Error> {
    let resources = parameters.textures().into_iter().flat_map(|texture| {
        [wgpu::BindingResource::TextureView(&texture.view), wgpu::BindingResource::Sampler(&texture.sampler)]
    });
    util::checked(device, P::SHADERS.label, || {
        let layout = util::group_layout(device, P::SHADERS.label, &texture_entries::<P>());
        (layout.clone(), util::bind_group(device, P::SHADERS.label, &layout, resources))
    })
}

/// The WGSL's `Parameters`: a `Jme3Camera`, and then the material's own.
pub fn uniforms(camera: &Camera, parameters: &impl Parameters) -> Vec<u8> {
    // The ported code works in OpenGL's clip space. wgpu's depth is this mix of OpenGL's z and w.
    let depth_mix = vec2(if camera.is_reversed() { -0.5 } else { 0.5 }, 0.5);
    let wgpu_from_gl = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * depth_mix.x, Vec4::Z * depth_mix.y + Vec4::W);
    let projection = wgpu_from_gl.as_dmat4().inverse() * camera.clip_from_view.as_dmat4();
    let view = camera.view_from_world.as_dmat4();
    let ends = vec2(camera.view_depth(0.0), camera.view_depth(1.0)).abs().min(Vec2::splat(1e30));

    let mut block = Vec::new();
    [view, projection, view.inverse(), projection.inverse()].map(|matrix| matrix.as_mat4()).write(&mut block);
    Vec4::from((camera.size.as_vec2(), depth_mix)).write(&mut block);
    Vec4::from((vec2(ends.min_element(), ends.max_element()), *CLOCK.lock().unwrap())).write(&mut block);
    parameters.fields().iter().for_each(|field| field.write(&mut block));
    align(&mut block, 16);
    block
}

fn align(block: &mut Vec<u8>, bytes: usize) {
    block.resize(block.len().next_multiple_of(bytes), 0);
}

/// A value in a uniform block, at its type's own alignment. GL and WebGL2 ignore an `@align` in the WGSL.
pub trait Field {
    fn write(&self, block: &mut Vec<u8>);
}

macro_rules! fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn write(&self, block: &mut Vec<u8>) {
                align(block, size_of::<Self>().next_power_of_two().min(16));
                block.extend_from_slice(bytemuck::bytes_of(self));
            }
        }
    )*};
}

fields!(f32, i32, u32, Vec2, Vec3, Vec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Mat4);

impl Field for bool {
    fn write(&self, block: &mut Vec<u8>) {
        u32::from(*self).write(block);
    }
}

impl Field for Mat3 {
    fn write(&self, block: &mut Vec<u8>) {
        [self.x_axis, self.y_axis, self.z_axis].write(block);
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn write(&self, block: &mut Vec<u8>) {
        align(block, 16);
        for element in self {
            element.write(block);
            align(block, 16);
        }
    }
}
