//! Programs, meshes and textures. Every `unsafe` in this example is a GL call in a current context.

use glam::{Mat4, UVec2, Vec3};
use glow::HasContext;
use inpass::forward::MeshData;

use super::Failure;

pub struct Program<'gl> {
    gl: &'gl glow::Context,
    program: glow::Program,
}

impl<'gl> Program<'gl> {
    pub fn new(gl: &'gl glow::Context, vertex: &str, fragment: &str) -> Result<Self, Failure> {
        unsafe {
            let program = gl.create_program()?;
            for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader).into());
                }
                gl.attach_shader(program, shader);
            }
            gl.bind_attrib_location(program, 0, "model_position");
            gl.bind_attrib_location(program, 1, "model_normal");
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program).into());
            }
            Ok(Self { gl, program })
        }
    }

    pub fn activate(&self) {
        unsafe { self.gl.use_program(Some(self.program)) }
    }

    fn location(&self, name: &str) -> Option<glow::UniformLocation> {
        unsafe { self.gl.get_uniform_location(self.program, name) }
    }

    /// Sets a float or a vector.
    pub fn set(&self, name: &str, value: &[f32]) {
        let location = self.location(name);
        unsafe {
            match value.len() {
                1 => self.gl.uniform_1_f32_slice(location.as_ref(), value),
                2 => self.gl.uniform_2_f32_slice(location.as_ref(), value),
                3 => self.gl.uniform_3_f32_slice(location.as_ref(), value),
                _ => self.gl.uniform_4_f32_slice(location.as_ref(), value),
            }
        }
    }

    pub fn set_matrix(&self, name: &str, value: Mat4) {
        unsafe { self.gl.uniform_matrix_4_f32_slice(self.location(name).as_ref(), false, value.as_ref()) }
    }

    pub fn set_texture(&self, name: &str, unit: u32, texture: glow::Texture) {
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            self.gl.uniform_1_i32(self.location(name).as_ref(), unit as i32);
        }
    }
}

/// Positions and normals, with no indices, because ES 2.0 promises only 16-bit ones.
#[derive(Clone, Copy)]
pub struct Mesh {
    buffer: glow::Buffer,
    vertex_count: i32,
}

impl Mesh {
    pub fn new(gl: &glow::Context, data: &MeshData) -> Result<Self, Failure> {
        let vertex = |&index: &u32| [data.positions[index as usize], data.normals[index as usize]];
        let vertices: Vec<[Vec3; 2]> = data.indices.iter().map(vertex).collect();
        unsafe {
            let buffer = gl.create_buffer()?;
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&vertices), glow::STATIC_DRAW);
            Ok(Self { buffer, vertex_count: vertices.len() as i32 })
        }
    }

    pub fn draw(&self, gl: &glow::Context) {
        const VECTOR_BYTES: i32 = size_of::<Vec3>() as i32;
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.buffer));
            for attribute in 0..2 {
                let offset = VECTOR_BYTES * attribute as i32;
                gl.enable_vertex_attrib_array(attribute);
                gl.vertex_attrib_pointer_f32(attribute, 3, glow::FLOAT, false, 2 * VECTOR_BYTES, offset);
            }
            gl.draw_arrays(glow::TRIANGLES, 0, self.vertex_count);
        }
    }
}

/// Gives a texture its size, format and contents, unfiltered and clamped.
pub fn fill(
    gl: &glow::Context,
    texture: glow::Texture,
    size: UVec2,
    format: (u32, u32),
    bytes: Option<&[u8]>,
) {
    let ([width, height], (channels, number)) = (size.as_ivec2().to_array(), format);
    unsafe {
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        let bytes = glow::PixelUnpackData::Slice(bytes);
        gl.tex_image_2d(glow::TEXTURE_2D, 0, channels as i32, width, height, 0, channels, number, bytes);
        for (parameter, value) in [
            (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ] {
            gl.tex_parameter_i32(glow::TEXTURE_2D, parameter, value as i32);
        }
    }
}

/// Binds a framebuffer, with these textures at these attachments.
pub fn draw_into(
    gl: &glow::Context,
    framebuffer: glow::Framebuffer,
    attachments: &[(u32, glow::Texture)],
) -> Result<(), Failure> {
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        for &(attachment, texture) in attachments {
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(texture), 0);
        }
        match gl.check_framebuffer_status(glow::FRAMEBUFFER) {
            glow::FRAMEBUFFER_COMPLETE => Ok(()),
            status => Err(format!("the driver refused a framebuffer with status {status:#x}").into()),
        }
    }
}
