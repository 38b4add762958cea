//! The built-in `Lighting.j3md` and `Unshaded.j3md`, against jME3's formulas.

use glam::{Vec2, Vec3, Vec4, vec3};
use inpass::forward::Attribute;
use inpass_legacy::*;

use crate::set::{SHADOWED, Set, WHITE, assert_color, assert_level, texture};

/// A square from −2 to 2 in the plane z = 0, with u along x, seen from 10 away under a light from the camera.
fn wall() -> (Set, Geometry, Material, DirectionalLight) {
    let mut set = Set::new();
    set.floor.remove_from_parent();
    set.look(Vec3::Z * 10.0, Vec3::ZERO);
    let (wall, material) = (set.add(&Mesh::quad(4.0, 4.0), vec3(-2.0, -2.0, 0.0)), set.lighting());
    wall.set_material(&material);
    let sun = set.add_sun(Vec3::NEG_Z);
    (set, wall, material, sun)
}

fn middle(set: &mut Set) -> [u8; 3] {
    set.draw().at(Vec3::ZERO)
}

fn set_colors(material: &Material, [ambient, diffuse, specular]: [Vec3; 3]) {
    material.set_boolean("UseMaterialColors", true).unwrap();
    for (name, color) in [("Ambient", ambient), ("Diffuse", diffuse), ("Specular", specular)] {
        material.set_color(name, color.extend(1.0)).unwrap();
    }
}

#[test]
fn ambient_diffuse_and_specular_terms() {
    let (mut set, _, material, sun) = wall();
    set.add_ambient(0.4);
    sun.set_direction(vec3(-0.6, 0.0, -0.8));
    set_colors(&material, Vec3::AXES);
    assert_color(middle(&mut set), [102, 204, 0]);
    material.set_float("Shininess", 8.0).unwrap();
    // 0.8 × cos(18.4°)⁸
    assert_color(middle(&mut set), [102, 204, 134]);
    material.set_param("SpecularMap", texture(&[[128; 4]])).unwrap();
    assert_color(middle(&mut set), [102, 204, 67]);
    material.set_boolean("VertexLighting", true).unwrap();
    let [red, green, blue] = middle(&mut set);
    assert!((red, green) == (102, 204) && (45..70).contains(&blue), "{red} {green} {blue}");
}

#[test]
fn attenuation_depends_on_gamma_correction() {
    let (mut set, _, _, sun) = wall();
    sun.set_enabled(false);
    set.add_point(Vec3::Z * 2.0).set_radius(8.0).unwrap();
    assert_level(middle(&mut set)[0], 191);
    set.format = wgpu::TextureFormat::Rgba8UnormSrgb;
    // 0.75 / 1.5, encoded.
    assert_level(middle(&mut set)[0], 188);
}

#[test]
fn textures_and_vertex_colours_multiply() {
    let (mut set, wall, lighting, _) = wall();
    wall.get_mesh().update(|data| {
        data.attributes.extend([
            (Attribute::Color, vec![Vec4::new(1.0, 1.0, 0.5, 1.0); 4]),
            (Attribute::Uv(1), vec![Vec4::ONE * 0.9; 4]),
        ]);
    });
    let unshaded = set.unshaded(Vec3::ONE);
    for (material, map, flag) in
        [(lighting, "DiffuseMap", "UseVertexColor"), (unshaded, "ColorMap", "VertexColor")]
    {
        wall.set_material(&material);
        material.set_param(map, texture(&[[128, 255, 255, 255]])).unwrap();
        material.set_param("LightMap", texture(&[[255; 4], [255; 4], [255, 64, 255, 255]])).unwrap();
        assert_color(middle(&mut set), [128, 255, 255]);
        material.set_boolean(flag, true).unwrap();
        material.set_boolean("SeparateTexCoord", true).unwrap();
        assert_color(middle(&mut set), [128, 64, 128]);
    }
    wall.get_material().unwrap().set_float("DesaturationValue", 1.0).unwrap();
    assert_color(middle(&mut set), [82; 3]);
}

#[test]
fn a_normal_map_has_green_down_with_tangents_or_without() {
    let (mut set, wall, material, sun) = wall();
    // The normal (0.6, −0.6, 0.53).
    material.set_param("NormalMap", texture(&[[204, 204, 195, 255]])).unwrap();
    for _ in ["derived", "given"] {
        for (direction, level) in [(Vec3::NEG_X, 153), (Vec3::Y, 153), (Vec3::NEG_Y, 0)] {
            sun.set_direction(direction);
            assert_level(middle(&mut set)[0], level);
        }
        wall.get_mesh()
            .update(|data| drop(data.attributes.insert(Attribute::Tangent, vec![Vec4::X + Vec4::W; 4])));
    }
    material.set_float("NormalType", 1.0).unwrap();
    assert_level(middle(&mut set)[0], 153);
}

#[test]
fn parallax_shifts_low_ground_away_from_the_eye() {
    let (mut set, _, material, _) = wall();
    set.look(vec3(7.0, 0.0, 7.0), Vec3::ZERO);
    material.set_param("DiffuseMap", texture(&[[0, 0, 0, 255], [255; 4]])).unwrap();
    material.set_float("ParallaxHeight", 0.5).unwrap();
    let just_right_of_middle = |set: &mut Set| set.draw().at(Vec3::X * 0.3)[0];
    assert_level(just_right_of_middle(&mut set), WHITE);
    for (is_packed, is_steep) in [(false, false), (false, true), (true, false), (true, true)] {
        material.set_boolean("PackedNormalParallax", is_packed).unwrap();
        material.set_boolean("SteepParallax", is_steep).unwrap();
        for (height, level) in [(0, 0), (255, WHITE)] {
            material
                .set_param("ParallaxMap", texture(&[[if is_packed { 255 - height } else { height }; 4]]))
                .unwrap();
            material.set_param("NormalMap", texture(&[[128, 128, 255, height]])).unwrap();
            assert_level(just_right_of_middle(&mut set), level);
        }
    }
}

#[test]
fn a_ramp_replaces_the_diffuse_factor() {
    let (mut set, _, material, sun) = wall();
    material.set_param("ColorRamp", texture(&[[255, 0, 0, 255], [0, 255, 0, 255]])).unwrap();
    assert_color(middle(&mut set), [0, 255, 0]);
    sun.set_direction(vec3(1.0, 0.0, -0.3));
    assert_color(middle(&mut set), [255, 0, 0]);
}

#[test]
fn an_environment_map_is_blended_in_by_the_fresnel_term() {
    let (mut set, _, material, _) = wall();
    set_colors(&material, [Vec3::ZERO; 3]);
    material.set_param("FresnelParams", vec3(0.1, 0.1, 2.0)).unwrap();
    material.set_param("EnvMap", Texture::new(Image::solid(TextureType::CubeMap, [255, 0, 0, 255]))).unwrap();
    assert_color(middle(&mut set), [128, 0, 0]);
    material.set_boolean("EnvMapAsSphereMap", true).unwrap();
    material.set_param("EnvMap", texture(&[[0, 255, 0, 255]])).unwrap();
    assert_color(middle(&mut set), [0, 128, 0]);
}

#[test]
fn fog_has_three_forms() {
    let (mut set, _, material, _) = wall();
    material.set_boolean("UseFog", true).unwrap();
    material.set_color("FogColor", [0.0, 0.0, 1.0, 1.0]).unwrap();
    let forms: [(_, ParamValue, _); 3] = [
        ("ExpSqFog", 0.05.into(), 199),
        ("ExpFog", 0.05.into(), 155),
        ("LinearFog", Vec2::new(2.0, 12.0).into(), 51),
    ];
    for (name, value, clear) in forms {
        material.set_param(name, value).unwrap();
        assert_color(middle(&mut set), [clear, clear, 255]);
        material.clear_param(name).unwrap();
    }
}

#[test]
fn blended_and_wireframe_materials_cast_whole_shadows() {
    let mut set = Set::new();
    let (slab, material) =
        (set.add(&Mesh::cuboid(2.0, 0.01, 1.0), vec3(0.0, 4.0, 0.0)), set.unshaded(Vec3::ZERO));
    material.set_color("Color", [0.0, 0.0, 0.0, 0.2]).unwrap();
    material.get_additional_render_state().set_blend_mode(BlendMode::Alpha);
    slab.set_material(&material);
    slab.set_queue_bucket(Bucket::Transparent);
    set.shadow_sun(&set.add_sun(Vec3::NEG_Y), 256, 1);
    for (is_wireframe, level) in [(false, 204), (true, WHITE)] {
        material.get_additional_render_state().set_wireframe(is_wireframe);
        let picture = set.draw();
        assert_level(picture.at(vec3(1.2, 4.0, 0.0))[0], level);
        assert_level(picture.floor(1.2, 0.0), SHADOWED);
    }
}
