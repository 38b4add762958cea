//! What `PreShadowArrayRenderer` does, in ES 2.0: it carries out a `Planner`'s plans in one depth texture.

use glam::UVec2;
use glow::HasContext;
use inpass::wgpu::TextureFormat::Depth16Unorm;
use inpass::{ArrayLimits, ArrayShape, LayerRect, LightRecord, Planner, Settings, ShadowScene, ViewId};

use super::Failure;
use super::gl::{Mesh, Program, draw_into, fill};

pub struct Shadows<'gl> {
    gl: &'gl glow::Context,
    pub scene: ShadowScene<Mesh>,
    planner: Planner,
    program: Program<'gl>,
    framebuffer: glow::Framebuffer,
    atlas: glow::Texture,
    atlas_shape: Option<ArrayShape>,
    records: glow::Texture,
}

fn corner_and_size(rect: LayerRect) -> [i32; 4] {
    [rect.origin.x, rect.origin.y, rect.size.x, rect.size.y].map(|texels| texels as i32)
}

impl<'gl> Shadows<'gl> {
    pub fn new(gl: &'gl glow::Context) -> Result<Self, Failure> {
        unsafe {
            let max_size = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32;
            Ok(Self {
                gl,
                scene: ShadowScene::new(ArrayLimits { max_size, max_layers: 1 }),
                planner: Planner::new(Settings::default())?,
                program: Program::new(gl, include_str!("depth.vert"), include_str!("depth.frag"))?,
                framebuffer: gl.create_framebuffer()?,
                atlas: gl.create_texture()?,
                atlas_shape: None,
                records: gl.create_texture()?,
            })
        }
    }

    /// Draws whatever is stale.
    pub fn render(&mut self) -> Result<(), Failure> {
        let (gl, plan) = (self.gl, self.planner.plan(&mut self.scene));
        if self.atlas_shape.replace(plan.array) != Some(plan.array) {
            let number =
                if plan.array.format == Depth16Unorm { glow::UNSIGNED_SHORT } else { glow::UNSIGNED_INT };
            fill(gl, self.atlas, UVec2::splat(plan.array.size), (glow::DEPTH_COMPONENT, number), None);
        }
        draw_into(gl, self.framebuffer, &[(glow::DEPTH_ATTACHMENT, self.atlas)])?;
        self.program.activate();
        unsafe {
            // Depth is reversed: 0 is empty, and the greater is nearer the light.
            gl.clear_depth_f32(0.0);
            gl.depth_func(glow::GREATER);
            gl.disable(glow::CULL_FACE);
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::SCISSOR_TEST);
            gl.enable(glow::POLYGON_OFFSET_FILL);
            for slice in &plan.slices {
                for [x, y, width, height] in
                    plan.clears[slice.clears.clone()].iter().copied().map(corner_and_size)
                {
                    gl.scissor(x, y, width, height);
                    gl.clear(glow::DEPTH_BUFFER_BIT);
                }
                let [x, y, width, height] = corner_and_size(slice.rect);
                gl.scissor(x, y, width, height);
                gl.viewport(x, y, width, height);
                gl.polygon_offset(-slice.bias.slope, 0.0);
                for instance in &plan.instances[slice.instances.clone()] {
                    self.program.set_matrix("clip_from_model", instance.clip_from_model);
                    self.scene.mesh(instance.mesh)?.draw(gl);
                }
            }
            gl.disable(glow::SCISSOR_TEST);
            gl.disable(glow::POLYGON_OFFSET_FILL);
        }
        Ok(())
    }

    /// Sets the lookup's uniforms in the active program. They take texture units 0 and 1.
    pub fn bind(&self, program: &Program, view: ViewId) -> Result<(), Failure> {
        let shape = self.planner.last_plan().array;
        // Drivers give 24 bits or more to a texture that asks for more than 16.
        let depth_step = if shape.format == Depth16Unorm { 1.0 / f32::from(u16::MAX) } else { f32::EPSILON };
        let records = self.planner.records(&self.scene, view, depth_step)?;
        let records: Vec<_> = records.iter().map(LightRecord::float_texels).collect();
        let size = UVec2::new(LightRecord::FLOAT_TEXELS as u32, records.len() as u32);
        program.set_texture("inpass_records", 0, self.records);
        fill(
            self.gl,
            self.records,
            size,
            (glow::RGBA, glow::FLOAT),
            Some(bytemuck::cast_slice(records.as_flattened())),
        );
        program.set("inpass_records_size", size.as_vec2().as_ref());
        program.set_texture("inpass_atlas", 1, self.atlas);
        program.set("inpass_atlas_size", &[shape.size as f32]);
        Ok(())
    }
}
