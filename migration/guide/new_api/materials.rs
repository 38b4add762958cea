//! The game's two materials.

use inpass::forward::{
    Batch, Draw, Frame, LightingShader, PbrMaterial, Program, ProgramDescriptor, ProgramSource,
};
use inpass::glam::{Vec3, vec3, vec4};

use super::screen::{Result, Screen};

pub struct Toon {
    program: Program,
    tint: Vec3,
    bands: f32,
}

impl LightingShader for Toon {
    fn draw(&mut self, frame: &mut Frame<'_>, batch: &Batch<'_>) -> std::result::Result<(), inpass::Error> {
        let parameters = self.tint.extend(self.bands);
        frame.draw(batch, Draw { uniforms: bytemuck::bytes_of(&parameters), ..Draw::new(&self.program) })
    }
}

pub fn toon(_screen: &Screen) -> Result<Toon> {
    let source = ProgramSource::Lit(include_str!("toon.wgsl").into());
    Ok(Toon {
        program: Program::new(ProgramDescriptor::new("toon", source)),
        tint: vec3(0.9, 0.45, 0.25),
        bands: 3.0,
    })
}

pub fn plaster(_screen: &Screen) -> Result<PbrMaterial> {
    Ok(PbrMaterial { base_color: vec4(0.7, 0.7, 0.7, 1.0), ..Default::default() })
}
