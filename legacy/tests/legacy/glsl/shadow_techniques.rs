//! `PreShadow` and `PostShadow` techniques, and filter materials.

use glam::{Mat4, Vec3, vec3};
use inpass_legacy::{
    AbstractShadowRenderer, CompareMode, DirectionalLightShadowFilter, FaceCullMode, Geometry, Look,
    Material, Mesh, ShadowMode,
};

use super::{flag, material_of, test_assets};
use crate::set::{SHADOWED, Set, WHITE, assert_color, assert_level, bind_to_bone};

const BLUE_SHADOW: [u8; 3] = [SHADOWED, SHADOWED, WHITE];

/// An unseen slab from x = −1 to 1 that casts with `material`, under a sun that is overhead.
fn cast_with(set: &mut Set, material: &Material) -> Geometry {
    let sun = set.add_sun(Vec3::NEG_Y);
    set.shadow_sun(&sun, 512, 1);
    let slab = set.add_caster(vec3(0.0, 2.0, 0.0), 1.0, 1.0);
    material.get_additional_render_state().set_face_cull_mode(FaceCullMode::FrontAndBack);
    slab.set_material(material);
    slab
}

/// Whether the floor is shadowed at x = −0.5, 0.5 and 1.5.
fn shadowed(set: &mut Set) -> [bool; 3] {
    let picture = set.draw();
    [-0.5, 0.5, 1.5].map(|x| picture.floor(x, 0.0) < 128)
}

#[test]
fn a_pre_shadow_technique_follows_parameters_without_compiling_again() {
    let (mut set, material) = (Set::new(), flag());
    cast_with(&mut set, &material);
    assert_eq!(shadowed(&mut set), [true, true, false]);
    material.set_float("Hole", 0.0).unwrap();
    assert_eq!(shadowed(&mut set), [false, true, false]);
    material.set_float("Hole", 0.9).unwrap();
    assert_eq!(shadowed(&mut set), [false, false, false]);
    assert_eq!(set.statistics.shadows.pipelines_created, 0);
}

#[test]
fn a_shadow_that_depends_on_time_keeps_moving() {
    let (mut set, material) = (Set::new(), flag());
    // Each frame takes 0.02 seconds.
    material.set_float("Speed", 20.0).unwrap();
    cast_with(&mut set, &material);
    assert_eq!(shadowed(&mut set), [true, true, false]);
    assert_eq!(shadowed(&mut set), [false, true, true]);
}

#[test]
fn skinned_and_instanced_materials_cast_where_they_are() {
    let (mut set, material) = (Set::new(), flag());
    let slab = cast_with(&mut set, &material);
    bind_to_bone(&slab, 1);
    material.set_int("NumberOfBones", 2).unwrap();
    material.set_param("BoneMatrices", vec![Mat4::IDENTITY, Mat4::from_translation(Vec3::X)]).unwrap();
    assert_eq!(shadowed(&mut set), [false, true, true]);
    material.set_boolean("UseInstancing", true).unwrap();
    slab.set_local_translation(vec3(-2.0, 2.0, 0.0));
    assert_eq!(shadowed(&mut set), [true, false, false]);
}

#[test]
fn without_a_pre_shadow_technique_a_cut_out_still_casts_its_holes() {
    let mut set = Set::new();
    let material = material_of(
        "Technique {
            VertexShader GLSL100 : Shadows/Flag.vert
            FragmentShader GLSL100 : Shadows/Flag.frag
            WorldParameters { WorldViewProjectionMatrix }
            Defines { HOLE }
        }",
    );
    cast_with(&mut set, &material);
    assert_eq!(shadowed(&mut set), [false, true, false]);
}

#[test]
fn a_pre_shadow_technique_that_draws_nothing_casts_nothing() {
    let mut set = Set::new();
    let shaders = "VertexShader GLSL100 : Shadows/Flag.vert; FragmentShader GLSL100 : Shadows/Flag.frag";
    cast_with(
        &mut set,
        &material_of(&format!("Technique {{ {shaders} }}\nTechnique PreShadow {{ NoRender }}")),
    );
    assert_eq!(shadowed(&mut set), [false; 3]);
}

/// A shadowed light of each type that is over the origin, one at a time.
fn for_each_light_type(set: &mut Set, mut check: impl FnMut(&mut Set, &AbstractShadowRenderer)) {
    let (sun, spot, point) =
        (set.add_sun(Vec3::NEG_Y), set.add_spot(Vec3::Y * 6.0), set.add_point(Vec3::Y * 6.0));
    for light_type in 0..3 {
        println!("light type {light_type}");
        set.view_port.clear_processors();
        let renderer: AbstractShadowRenderer = match light_type {
            0 => (*set.shadow_sun(&sun, 512, 2)).clone(),
            1 => (*set.shadow_spot(&spot, 512)).clone(),
            _ => (*set.shadow_point(&point, 512)).clone(),
        };
        check(set, &renderer);
    }
}

#[test]
fn in_a_pre_shadow_technique_the_camera_is_the_lights() {
    let mut set = Set::new();
    let shaders = "VertexShader GLSL100 : Shadows/Billboard.vert
        FragmentShader GLSL100 : Shadows/Flag.frag
        WorldParameters { WorldMatrix; ViewMatrix; ProjectionMatrix; CameraLeft; CameraUp }";
    // Unturned, the quad is edge on to the lights.
    let billboard = set.add(&Mesh::quad(1.0, 1.0), vec3(0.0, 3.0, 0.0));
    billboard.set_material(&material_of(&format!(
        "Technique {{ {shaders} }}\nTechnique PreShadow {{ {shaders} }}"
    )));
    for_each_light_type(&mut set, |set, _| {
        let picture = set.draw();
        assert_level(picture.floor(-0.3, 0.3), SHADOWED);
        assert_level(picture.floor(1.5, 0.0), WHITE);
    });
}

#[test]
fn a_custom_post_shadow_technique_darkens_its_own_receivers() {
    let mut set = Set::new();
    set.floor.set_material(&Material::new(&test_assets(), "Shadows/Blue.j3md").unwrap());
    set.add_caster(vec3(0.0, 2.0, 1.0), 2.0, 0.7);
    set.add(&Mesh::cuboid(0.4, 0.01, 0.4), vec3(1.0, 0.05, 1.2)).set_shadow_mode(ShadowMode::Receive);
    for_each_light_type(&mut set, |set, renderer| {
        for mode in [CompareMode::Hardware, CompareMode::Software] {
            renderer.set_shadow_compare_mode(mode);
            let picture = set.draw();
            assert_color(picture.at(vec3(-1.0, 0.0, 1.2)), BLUE_SHADOW);
            assert_color(picture.at(vec3(1.0, 0.06, 1.2)), [SHADOWED; 3]);
            assert_color(picture.at(vec3(-1.0, 0.0, -1.2)), [WHITE; 3]);
            assert_eq!(set.statistics.post_passes, 1);
        }
    });
    set.view_port.set_look(Look::PerLight);
    assert_color(set.draw().at(vec3(-1.0, 0.0, 1.2)), [SHADOWED; 3]);
}

#[test]
fn a_post_shadow_technique_gets_the_parameters_that_its_definition_leaves_out() {
    let mut set = Set::new();
    let technique = "Technique PostShadow {
        VertexShader GLSL100 : a.vert; FragmentShader GLSL100 : dim.frag; WorldParameters { WorldViewProjectionMatrix }
    }\n    Technique {";
    let files = [
        ("a.j3md", super::definition("", "GLSL100").replace("Technique {", technique)),
        (
            "dim.frag",
            "uniform float m_ShadowIntensity; void main() { gl_FragColor = vec4(m_ShadowIntensity); }".into(),
        ),
    ];
    set.floor.set_material(&super::assets_around(&files).load_material("a.j3m").unwrap());
    set.add_caster(Vec3::Y, 1.0, 1.0);
    for_each_light_type(&mut set, |set, renderer| {
        renderer.set_shadow_intensity(0.4);
        assert_level(set.draw().floor(0.0, 0.0), 102);
    });
}

#[test]
fn a_stock_post_shadow_technique_is_replaced_by_the_lookup() {
    let mut set = Set::new();
    cast_with(&mut set, &flag());
    set.floor.set_material(&material_of(
        "Technique {
            VertexShader GLSL100 : Shadows/Flag.vert
            FragmentShader GLSL100 : Shadows/Flag.frag
            WorldParameters { WorldViewProjectionMatrix }
        }
        Technique PostShadow {
            VertexShader GLSL150 : Common/MatDefs/Shadow/PostShadow.vert
            FragmentShader GLSL150 : Common/MatDefs/Shadow/PostShadow.frag
        }",
    ));
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
    assert_eq!(set.statistics.post_passes, 0);
}

#[test]
fn a_filter_material_gets_the_picture_its_depth_and_the_maps() {
    let mut set = Set::new();
    let material = Material::new(&test_assets(), "Shadows/BlueFilter.j3md").unwrap();
    set.add_caster(vec3(0.0, 2.0, 1.0), 2.0, 0.7);
    set.add(&Mesh::cuboid(0.4, 0.01, 0.4), vec3(1.0, 0.05, -3.0)).set_material(&set.unshaded(Vec3::X));
    let check = |set: &mut Set| {
        let picture = set.draw();
        assert_color(picture.at(vec3(-1.0, 0.0, 1.2)), BLUE_SHADOW);
        assert_color(picture.at(vec3(-1.0, 0.0, -1.2)), [WHITE; 3]);
        assert_color(picture.at(vec3(1.0, 0.06, -3.0)), [WHITE, 0, 0]);
    };
    for_each_light_type(&mut set, |set, renderer| {
        renderer.set_post_shadow_material(&material).unwrap();
        check(set);
    });

    set.view_port.clear_processors();
    let filter = DirectionalLightShadowFilter::new(&set.assets, 512, 2).unwrap();
    filter.set_light(&set.add_sun(Vec3::NEG_Y));
    filter.set_post_shadow_material(&material).unwrap();
    set.add_filter(filter);
    check(&mut set);
}
