//! Writes the project on the new API, with no trace of `inpass-legacy`.

mod lights;
mod materials;
mod shaders;
mod stock;
mod textures;

use super::Work;
use super::samples::Sample;
use crate::templates::{fill, template};

pub(super) fn write(work: &mut Work, samples: &[Sample]) {
    lights::write(work);
    let shown = materials::write(work, samples);
    let values = work.set_up.scene_values(shown);
    work.files.add("src/main.rs", fill(template!("new_api/main.rs.jinja"), &values));
    work.files.add("src/scene.rs", fill(template!("new_api/scene.rs.jinja"), &values));
    let fixed = [
        template!("new_api/application.rs"),
        template!("new_api/shapes.rs"),
        template!("new_api/texture.rs"),
        template!("new_api/wgsl_material.rs"),
        template!("new_api/wgsl_caster.rs"),
        template!("new_api/jme3.wgsl"),
    ];
    for (name, text) in fixed {
        work.files.add(name.replace("new_api/", "src/"), text);
    }
}
