//! The light modes, in both looks.

use glam::{Vec3, Vec4, vec3, vec4};
use inpass_legacy::{
    BlendMode, Image, LightMode, LightProbe, Look, Material, ShadowMode, Texture, TextureType,
};

use super::{LIT_MODES, lit_material, material_of};
use crate::set::{SHADOWED, Set, assert_color, assert_level};

fn bytes(color: Vec3) -> [u8; 3] {
    color.to_array().map(|channel| (channel * 255.0).round() as u8)
}

/// A red sun, a green spot and a blue point light of strength 0.4, and the middles of their shadows.
fn add_three_lights(set: &mut Set) -> [Vec3; 3] {
    let (sun, spot, point) = (
        set.add_sun(vec3(3.0, -2.0, 0.0)),
        set.add_spot(vec3(4.5, 5.0, 0.0)),
        set.add_point(vec3(0.0, 6.0, -6.0)),
    );
    spot.set_direction(vec3(-1.0, -1.0, 0.0));
    for (light, color) in [&*sun, &*spot, &*point].into_iter().zip(Vec3::AXES) {
        light.set_color((0.4 * color).extend(1.0));
    }
    set.shadow_sun(&sun, 256, 2).set_shadow_intensity(1.0);
    set.shadow_spot(&spot, 256).set_shadow_intensity(1.0);
    set.shadow_point(&point, 256).set_shadow_intensity(1.0);
    set.add_caster(vec3(0.0, 2.0, 0.0), 0.6, 0.6);
    [vec3(3.0, 0.0, 0.0), vec3(-3.0, 0.0, 0.0), vec3(0.0, 0.0, 3.0)]
}

#[test]
fn a_shadow_removes_its_own_light_and_leaves_ambient_light_glow_and_fog_once() {
    let mut set = Set::new();
    let shadows = add_three_lights(&mut set);
    set.add_ambient(0.1);
    set.view_port.set_look(Look::PerLight);
    set.manager.set_single_pass_light_batch_size(2);
    let expected = |light: Vec3| bytes((light + 0.1 + 0.2).lerp(Vec3::splat(0.6), 0.25));
    for (mode, is_per_vertex) in LIT_MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        println!("{mode:?}, per vertex: {is_per_vertex}");
        let material = lit_material(is_per_vertex);
        material.set_color("Glow", Vec4::splat(0.2)).unwrap();
        material.set_color("Fog", vec4(0.6, 0.6, 0.6, 0.25)).unwrap();
        set.floor.set_material(&material);
        set.manager.set_preferred_light_mode(mode);
        let picture = set.draw();
        assert_color(picture.at(vec3(-3.0, 0.0, 3.0)), expected(Vec3::splat(0.4)));
        for (shadow, removed) in shadows.into_iter().zip(Vec3::AXES) {
            assert_color(picture.at(shadow), expected(0.4 * (Vec3::ONE - removed)));
        }
    }
}

#[test]
fn in_the_per_light_look_alpha_weighs_light_only_if_the_material_blends() {
    let (mut set, material) = (Set::new(), lit_material(true));
    set.add_sun(Vec3::NEG_Y).set_color(Vec4::splat(0.8));
    set.view_port.set_look(Look::PerLight);
    set.floor.set_material(&material);
    material.set_float("Alpha", 0.5).unwrap();
    assert_level(set.draw().floor(0.0, 0.0), 204);
    material.get_additional_render_state().set_blend_mode(BlendMode::Alpha);
    assert_level(set.draw().floor(0.0, 0.0), 102);
}

#[test]
fn in_the_legacy_look_lights_that_sum_past_white_are_darkened_from_white() {
    let mut set = Set::new();
    let suns = [(); 3].map(|()| set.add_sun(Vec3::NEG_Y));
    suns.iter().for_each(|sun| sun.set_color(Vec4::splat(0.7)));
    set.shadow_sun(&suns[1], 256, 1);
    set.add_caster(vec3(0.0, 2.0, 0.0), 1.0, 1.0);
    set.floor.set_material(&lit_material(true));
    set.manager.set_single_pass_light_batch_size(4);
    for mode in [LightMode::MultiPass, LightMode::SinglePass] {
        set.manager.set_preferred_light_mode(mode);
        let picture = set.draw();
        assert_level(picture.floor(3.0, 0.0), 255);
        assert_level(picture.floor(0.0, 0.0), SHADOWED);
        assert_eq!((set.statistics.scene_passes, set.statistics.post_passes), (1, 0));
    }
}

#[test]
fn in_the_legacy_look_each_pass_repeats_the_glow_as_in_jme3() {
    let mut set = Set::new();
    [(); 2].map(|()| set.add_sun(Vec3::NEG_Y)).iter().for_each(|sun| sun.set_color(Vec4::splat(0.2)));
    set.add_ambient(0.1);
    let material = lit_material(false);
    material.set_color("Glow", Vec4::splat(0.15)).unwrap();
    set.floor.set_material(&material);
    assert_color(set.draw().at(Vec3::ZERO), bytes(Vec3::splat(0.1 + 2.0 * (0.2 + 0.15))));
}

#[test]
fn a_material_that_takes_no_light_is_darkened_in_both_looks() {
    let mut set = Set::new();
    let sun = set.add_sun(Vec3::NEG_Y);
    set.shadow_sun(&sun, 256, 1);
    set.add_caster(vec3(0.0, 2.0, 0.0), 1.0, 1.0);
    set.floor.set_material(&Material::new(&super::test_assets(), "Shadows/Flag.j3md").unwrap());
    for look in [Look::Legacy, Look::PerLight] {
        set.view_port.set_look(look);
        let picture = set.draw();
        assert_level(picture.floor(3.0, 0.0), 255);
        assert_level(picture.floor(0.0, 0.0), SHADOWED);
    }
}

#[test]
fn a_light_of_the_new_api_shadows_only_itself_in_the_legacy_look() {
    let mut set = Set::new();
    set.view_port.add_light(inpass::Light::new(inpass::DirectionalLight::new(Vec3::NEG_Y), Vec3::splat(0.4)));
    set.add_ambient(0.2);
    set.add_caster(vec3(0.0, 2.0, 0.0), 1.0, 1.0);
    set.floor.set_material(&lit_material(false));
    let picture = set.draw();
    assert_level(picture.floor(3.0, 0.0), 153);
    assert_level(picture.floor(0.0, 0.0), 51);
}

fn material_in(mode: LightMode, fragment_shader: &str) -> Material {
    let define = if mode == LightMode::MultiPass { "MULTI_PASS" } else { "" };
    material_of(&format!(
        "MaterialParameters {{ Vector4Array Expected }}
        Technique {{
            LightMode {mode:?}
            VertexShader GLSL120 : Shadows/Flag.vert
            FragmentShader GLSL120 : {fragment_shader}
            WorldParameters {{ WorldViewProjectionMatrix }}
            Defines {{ {define} }}
        }}"
    ))
}

#[test]
fn each_light_mode_has_the_old_uniform_layout() {
    let mut set = Set::new();
    set.add_ambient(0.25);
    set.floor.set_shadow_mode(ShadowMode::CastAndReceive);
    set.manager.set_single_pass_light_batch_size(3);
    let spot = set.add_spot(vec3(1.0, 2.0, 3.0));
    spot.set_color([0.1, 0.2, 0.3, 0.9]);
    let view = set.view_port.get_camera().get_view_matrix();
    let (down, place) = (view.transform_vector3(Vec3::NEG_Y), view.transform_point3(spot.get_position()));
    // The cosines of 0.8 and 0.9 are 0.6967 and 0.6216.
    let (color, angles) = (vec3(0.1, 0.2, 0.3), 696.6216);
    let expect = |set: &mut Set, mode, entries: &[Vec4]| {
        let material = material_in(mode, "Lit/Layout.frag");
        material.set_param("Expected", entries).unwrap();
        set.floor.set_material(&material);
        assert_eq!(set.draw().floor(0.0, 0.0), 255, "{mode:?}");
    };
    expect(
        &mut set,
        LightMode::MultiPass,
        &[color.extend(2.0), vec4(1.0, 2.0, 3.0, 0.01), down.extend(angles)],
    );

    set.add_sun(Vec3::NEG_Y);
    let (white, zero) = (Vec3::ONE, Vec4::ZERO);
    let in_view = [
        white.extend(0.0),
        down.extend(-1.0),
        zero,
        color.extend(2.0),
        place.extend(0.01),
        down.extend(angles),
    ];
    expect(&mut set, LightMode::SinglePass, &in_view);
    let in_world = [
        in_view[0],
        vec4(0.0, -1.0, 0.0, -1.0),
        zero,
        in_view[3],
        vec4(1.0, 2.0, 3.0, 0.01),
        vec4(0.0, -1.0, 0.0, angles),
    ];
    expect(&mut set, LightMode::SinglePassAndImageBased, &in_world);

    // The point light is farther than the spot, but a static pass goes by type.
    let far = view.transform_point3(set.add_point(Vec3::Y * 9.0).get_position());
    let by_type =
        [Vec4::ONE, down.extend(1.0), Vec4::ONE, far.extend(0.0), color.extend(1.0), in_view[4], in_view[5]];
    expect(&mut set, LightMode::StaticPass, &by_type);
}

#[test]
fn an_image_based_technique_gets_the_probe_if_there_is_one() {
    let mut set = Set::new();
    set.floor.set_material(&material_in(LightMode::SinglePassAndImageBased, "Lit/Probe.frag"));
    assert_color(set.draw().at(Vec3::ZERO), [0; 3]);
    set.view_port.set_light_probes(vec![LightProbe {
        position: vec3(1.0, 2.0, 3.0),
        radius: 4.0,
        sh_coefficients: [Vec3::splat(0.4); 9],
        prefiltered_env_map: Texture::new(Image::solid(TextureType::CubeMap, [0, 0, 200, 255])),
        level_count: 5,
        irradiance_map: None,
    }]);
    assert_color(set.draw().at(Vec3::ZERO), [255, 102, 200]);
}
