//! GLSL materials in a viewport: state, errors and warming up.

use glam::{Vec3, Vec4, vec3};
use inpass_legacy::{
    BlendMode, Bucket, ColorSpace, HostError, Image, ImageFormat, Look, MaterialError, Mesh, MinFilter,
    ShadowMode, Target, Texture, TextureType,
};

use super::{assets_around, definition, lit_material};
use crate::set::{Set, WHITE, assert_color, assert_level};

#[test]
fn parameters_and_state_change_between_frames() {
    let (mut set, material) = (Set::new(), lit_material(false));
    set.view_port.set_background_color([0.2, 0.2, 0.2, 1.0]);
    set.floor.set_material(&material);
    for level in [0.2, 0.4] {
        material.set_color("Glow", Vec4::splat(level)).unwrap();
        assert_level(set.draw().floor(0.0, 0.0), (level * 255.0) as u8);
    }
    assert_eq!(set.statistics.shadows.pipelines_created, 0);
    material.get_additional_render_state().set_blend_mode(BlendMode::Additive);
    assert_level(set.draw().floor(0.0, 0.0), 153);
}

#[test]
fn glsl_and_built_in_materials_share_one_depth_buffer_and_a_sky_stays_behind() {
    let (mut set, red) = (Set::new(), lit_material(false));
    red.set_color("Glow", Vec4::X).unwrap();
    for (position, bucket) in [
        (vec3(-3.0, 0.1, 0.0), Bucket::Opaque),
        (vec3(0.0, -0.1, 0.0), Bucket::Opaque),
        (vec3(3.0, 0.1, 0.0), Bucket::Sky),
    ] {
        let tile = set.add(&Mesh::cuboid(1.0, 0.01, 1.0), position);
        tile.set_material(&red);
        tile.set_queue_bucket(bucket);
    }
    let picture = set.draw();
    assert_color(picture.at(vec3(-3.0, 0.1, 0.0)), [WHITE, 0, 0]);
    assert_color(picture.at(Vec3::ZERO), [WHITE; 3]);
    assert_color(picture.at(vec3(3.0, 0.1, 0.0)), [WHITE; 3]);
}

#[test]
fn a_faulty_shader_is_a_typed_error_and_the_next_frame_is_whole() {
    let mut set = Set::new();
    let faulty = assets_around(&[("a.frag", "void main() {\n oops();\n}")]).load_material("a.j3m").unwrap();
    set.floor.set_material(&faulty);
    for mode in [ShadowMode::Receive, ShadowMode::CastAndReceive] {
        set.floor.set_shadow_mode(mode);
        let Err(HostError::Material(MaterialError::Invalid(diagnostic))) = set.try_draw() else {
            panic!("{mode:?}")
        };
        assert_eq!((diagnostic.location.file.as_str(), diagnostic.location.line), ("a.frag", 2));
    }
    set.floor.set_material(&set.unshaded(Vec3::ONE));
    assert_level(set.draw().floor(0.0, 0.0), WHITE);
}

#[test]
fn after_preloading_nothing_is_compiled() {
    let mut set = Set::new();
    let sun = set.add_sun(Vec3::NEG_Y);
    set.shadow_sun(&sun, 256, 1);
    set.view_port.set_look(Look::PerLight);
    set.add_caster(Vec3::Y, 1.0, 1.0);
    let behind_the_camera = vec3(0.0, 1.0, 60.0);
    set.add(&Mesh::cuboid(1.0, 1.0, 1.0), behind_the_camera).set_material(&lit_material(false));

    let target = set.gpu.target((192, 144), set.format);
    let mut encoder = set.gpu.device.create_command_encoder(&Default::default());
    set.manager.preload_scene(&mut set.view_port, &mut encoder, Target::new(&target)).unwrap();
    set.gpu.queue.submit([encoder.finish()]);

    set.look(behind_the_camera + vec3(0.0, 9.0, 11.0), behind_the_camera);
    set.add_sun(Vec3::NEG_Y);
    assert_level(set.draw().at(behind_the_camera + Vec3::Y)[0], WHITE);
    assert_eq!(set.statistics.shadows.pipelines_created, 0);
}

#[test]
fn mipmaps_average_light_and_only_gamma_correction_decodes_srgb() {
    let mut set = Set::new();
    let definition = definition("Texture2D Map", "GLSL130");
    let fragment =
        "uniform sampler2D m_Map; void main() { gl_FragColor = textureLod(m_Map, vec2(0.5), 1.0); }";
    let material = assets_around(&[("a.j3md", definition.as_str()), ("a.frag", fragment)])
        .load_material("a.j3m")
        .unwrap();
    set.floor.set_material(&material);
    let stripes = [[0, 0, 0, 255], [255; 4]].repeat(2).concat();
    let image =
        Image::new(TextureType::TwoDimensional, [2, 2, 1], ImageFormat::Rgba8, ColorSpace::Srgb, stripes);
    let mut texture = Texture::new(image.unwrap());
    texture.set_min_filter(MinFilter::Trilinear);
    material.set_texture("Map", texture).unwrap();

    assert_level(set.draw().floor(0.0, 0.0), 128);
    set.format = wgpu::TextureFormat::Rgba8UnormSrgb;
    // Half of white's light, encoded again.
    assert_level(set.draw().floor(0.0, 0.0), 188);
}

#[test]
fn more_textures_than_the_device_has_are_refused_by_number() {
    let mut set = Set::new();
    let fragment = "#for i=0..12 ( uniform sampler2D m_Map$i; )\n#endfor\nvoid main() {\n\
        #for i=0..12 ( gl_FragColor += texture2D(m_Map$i, vec2(0.0)); )\n#endfor\n}";
    set.floor.set_material(&assets_around(&[("a.frag", fragment)]).load_material("a.j3m").unwrap());
    assert!(matches!(
        set.try_draw(),
        Err(HostError::Core(inpass::Error::TooLarge { asked: 17, limit: 16, .. }))
    ));
}
