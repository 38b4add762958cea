//! The shaders in `tests/assets/Language`, each of which checks its own results and is drawn green.

use std::path::Path;

use glam::{Mat3, Vec2, Vec3, vec2};
use inpass_legacy::{CullHint, Image, Material, Mesh, ParamValue, Texture, TextureType};

use super::material_of;
use crate::set::{Set, texture};

const PARAMETERS: &str =
    "Float Gain : 2; Int Count : 3; Boolean IsOn : true; Vector2 Fog.range : 8 9; Matrix3 Turn
    FloatArray Weights; Vector2Array Offsets; UniformBufferObject Named; UniformBufferObject Bare
    Texture2D Map; TextureCubeMap Sky; TextureArray Layers; Texture3D Volume";

fn material_for(case: &str, has_vertex_shader: bool) -> Material {
    let (version, vertex) = (&case[case.len() - 3..], if has_vertex_shader { case } else { "Plain" });
    let material = material_of(&format!(
        "MaterialParameters {{ {PARAMETERS} }}
        Technique {{
            VertexShader GLSL{version} : Language/{vertex}.vert
            FragmentShader GLSL{version} : Language/{case}.frag
            WorldParameters {{ Resolution }}
        }}"
    ));
    let counting: [f32; 12] = std::array::from_fn(|index| index as f32);
    let white = |shape| Texture::new(Image::solid(shape, [255; 4])).into();
    let values: [(_, ParamValue); 9] = [
        ("Turn", Mat3::from_cols_slice(&counting).into()),
        ("Weights", vec![1.0, 2.0, 3.0, 4.0].into()),
        ("Offsets", vec![Vec2::ZERO, vec2(3.0, 4.0)].into()),
        ("Named", ParamValue::UniformBufferObject(bytemuck::cast_slice(&counting).into())),
        ("Bare", ParamValue::UniformBufferObject(bytemuck::cast_slice(&counting).into())),
        ("Map", texture(&[[255, 0, 0, 255], [0, 0, 255, 255]]).into()),
        ("Sky", white(TextureType::CubeMap)),
        ("Layers", white(TextureType::TwoDimensionalArray)),
        ("Volume", white(TextureType::ThreeDimensional)),
    ];
    values.into_iter().for_each(|(name, value)| material.set_param(name, value).unwrap());
    material
}

#[test]
fn every_case_computes_what_opengl_would() {
    let mut set = Set::new();
    set.floor.set_cull_hint(CullHint::Always);
    let quad = set.add(&Mesh::quad(1.0, 1.0), Vec3::ZERO);
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assets/Language").read_dir().unwrap();
    let cases: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "frag").collect();
    assert!(cases.len() > 10);

    let mut failures = Vec::new();
    for path in cases {
        let case = path.file_stem().unwrap().to_str().unwrap();
        quad.set_material(&material_for(case, path.with_extension("vert").exists()));
        match set.try_draw() {
            Ok(picture) if picture.image.pixels().all(|pixel| pixel.0[..3] == [0, 255, 0]) => {}
            Ok(picture) => failures.push(format!("{case} is {:?}", picture.image[(0, 0)])),
            Err(error) => failures.push(error.to_string()),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
