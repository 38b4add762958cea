//! jME3's faults that are not reproduced, as `docs/legacy-api.md` lists them. See also `cascades.rs`.

use glam::{Mat4, Vec3, vec3};
use inpass_legacy::*;

use crate::set::{SHADOWED, Set, WHITE, assert_level, bind_to_bone, texture};

/// A coarse spot filter over one slab, whose shadow spans −2 to 2 on the floor.
fn spot_filter() -> (Set, SpotLightShadowFilter) {
    let mut set = Set::new();
    set.add_caster(vec3(0.0, 4.0, 0.0), 1.0, 1.0);
    let filter = SpotLightShadowFilter::new(&set.assets, 96);
    filter.set_light(&set.add_spot(vec3(0.0, 8.0, 0.0)));
    set.add_filter(filter.clone());
    (set, filter)
}

#[test]
fn thickness_is_in_tenths_and_clamped_whenever_it_is_set() {
    let (mut set, filter) = spot_filter();
    filter.set_edge_filtering_mode(EdgeFilteringMode::PCF4);
    let default = set.draw();
    for (given, clamped) in [(0, 1), (4, 4), (99, 10)] {
        filter.set_edges_thickness(given);
        assert_eq!(filter.get_edges_thickness(), clamped);
        assert_eq!(set.draw().penumbra() < default.penumbra(), clamped < 10);
    }
    assert_eq!(set.draw().differences(&default, 0), 0);
}

#[test]
fn every_thickness_leaves_lit_ground_fully_lit() {
    let (mut set, filter) = spot_filter();
    for mode in [EdgeFilteringMode::PCF4, EdgeFilteringMode::PCF8] {
        filter.set_edge_filtering_mode(mode);
        filter.set_edges_thickness(9);
        let picture = set.draw();
        assert_eq!(picture.floor(4.0, 0.0), WHITE);
        assert_level(picture.floor(0.0, 0.0), SHADOWED);
    }
}

#[test]
fn the_fade_neither_hardens_near_edges_nor_brightens_far_ground() {
    let (mut set, filter) = spot_filter();
    set.floor.set_material(&set.unshaded(Vec3::splat(0.5)));
    filter.set_edge_filtering_mode(EdgeFilteringMode::PCF8);
    let unfaded = set.draw();
    filter.set_shadow_z_extend(60.0);
    filter.set_shadow_z_fade_length(5.0);
    assert_eq!(set.draw().differences(&unfaded, 0), 0);
    filter.set_shadow_z_extend(11.0);
    let past_the_end = set.draw();
    assert_level(past_the_end.floor(0.0, 0.0), 128);
    assert_eq!(past_the_end.count(130..), 0);
}

#[test]
fn software_bilinear_equals_hardware() {
    let (mut set, filter) = spot_filter();
    let hardware = set.draw();
    filter.set_shadow_compare_mode(CompareMode::Software);
    assert!(hardware.penumbra() > 100);
    assert_eq!(set.draw().differences(&hardware, 0), 0);
}

#[test]
fn things_near_a_lamp_cast_and_a_range_of_0_is_unlimited() {
    let mut set = Set::new();
    set.add_caster(vec3(0.0, 5.7, 0.0), 0.05, 0.05);
    let spot = set.add_spot(vec3(0.0, 6.0, 0.0));
    spot.set_spot_range(0.0).unwrap();
    set.shadow_spot(&spot, 512);
    let by_spot = set.draw();
    set.view_port.clear_processors();
    set.shadow_point(&set.add_point(spot.get_position()), 512);
    for picture in [by_spot, set.draw()] {
        assert_level(picture.floor(0.0, 0.0), SHADOWED);
        assert_level(picture.floor(2.0, 0.0), WHITE);
    }
}

#[test]
fn kernels_cross_the_faces_of_a_cube() {
    let mut set = Set::new();
    set.look(vec3(4.0, 5.0, 0.1), vec3(4.0, 0.0, 0.0));
    // The shadow's edge lies where the −Y face meets the +X face, at x = 4 on the floor.
    set.add_caster(vec3(0.0, 2.0, 0.0), 2.0, 2.0);
    set.shadow_point(&set.add_point(vec3(0.0, 4.0, 0.0)), 64)
        .set_edge_filtering_mode(EdgeFilteringMode::PCF4);
    let picture = set.draw();
    for x in [3.93, 4.07] {
        assert!(
            (SHADOWED + 20..WHITE - 20).contains(&picture.floor(x, 0.0)),
            "{} at {x}",
            picture.floor(x, 0.0)
        );
    }
}

#[test]
fn changes_of_z_extend_and_projection_take_effect() {
    let (mut set, filter) = spot_filter();
    filter.get_light().unwrap().set_spot_range(12.0).unwrap();
    set.look(vec3(0.0, 30.0, 40.0), Vec3::ZERO);
    filter.set_shadow_z_extend(20.0);
    assert_level(set.draw().floor(0.0, 0.0), WHITE);
    filter.set_shadow_z_extend(80.0);
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);

    set.look(vec3(0.0, 30.0, 40.0), vec3(60.0, 0.0, 0.0));
    set.draw();
    assert!(set.slices().is_empty());
    set.view_port.get_camera_mut().set_frustum_perspective(110.0, 4.0 / 3.0, 0.5, 100.0);
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);

    filter.set_shadow_z_fade_length(79.0);
    assert!(set.draw().floor(0.0, 0.0) > SHADOWED + 30);
    filter.set_shadow_z_extend(0.0);
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
}

#[test]
fn a_culled_light_leaves_no_stale_shadow() {
    let (mut set, filter) = spot_filter();
    filter.set_shadow_z_extend(40.0);
    filter.set_post_shadow(DarkeningPass::new());
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
    filter.get_light().unwrap().set_position(vec3(0.0, 8.0, 900.0));
    assert_eq!(set.draw().count(1..WHITE), 0);
    assert_eq!(set.statistics.post_passes, 0);
}

#[test]
fn nothing_is_written_into_materials() {
    let (mut set, _) = spot_filter();
    let material = set.floor.get_material().unwrap();
    let values = || {
        let declared = material.get_material_def().get_material_params().iter();
        declared.map(|parameter| material.get_param(&parameter.name)).collect::<Vec<_>>()
    };
    let before = values();
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
    assert_eq!(values(), before);
}

/// A square of Lighting that lies 2 above the floor from x = −2 to 2, under a sun that throws its shadow 3 nearer.
fn floating_square() -> (Set, Geometry, Material) {
    let mut set = Set::new();
    let (square, material) = (set.add(&Mesh::quad(4.0, 2.0), vec3(-2.0, 2.0, 0.0)), set.lighting());
    square.rotate(-std::f32::consts::FRAC_PI_2, 0.0, 0.0);
    square.set_material(&material);
    let sun = set.add_sun(vec3(0.0, -2.0, 3.0));
    set.shadow_sun(&sun, 512, 1);
    (set, square, material)
}

#[test]
fn the_shadow_discards_exactly_what_the_lit_pass_does() {
    let (mut set, _, material) = floating_square();
    material.set_float("AlphaDiscardThreshold", 0.5).unwrap();
    let [opaque, clear] = [[255; 4], [255, 255, 255, 0]];
    material.set_param("DiffuseMap", texture(&[opaque, clear, opaque, opaque])).unwrap();
    material.set_param("AlphaMap", texture(&[opaque, opaque, [0; 4], opaque])).unwrap();
    material.set_boolean("UseMaterialColors", true).unwrap();
    // At exactly the threshold the lit pass keeps a pixel, and jME3's shadow pass did not.
    for (alpha, expected) in [(0.5, [true, false, false, true]), (0.49, [false; 4])] {
        material.set_color("Diffuse", [0.0, 0.0, 0.0, alpha]).unwrap();
        let picture = set.draw();
        let columns = [-1.5, -0.5, 0.5, 1.5];
        assert_eq!(columns.map(|x| picture.at(vec3(x, 2.0, -1.0)) == [0; 3]), expected);
        assert_eq!(columns.map(|x| picture.floor(x, 2.0) < 100), expected);
    }
}

#[test]
fn a_skinned_mesh_casts_its_pose() {
    let (mut set, square, material) = floating_square();
    bind_to_bone(&square, 0);
    for shift in [4.0, -4.0] {
        material.set_param("BoneMatrices", vec![Mat4::from_translation(Vec3::X * shift)]).unwrap();
        let picture = set.draw();
        assert_level(picture.floor(shift, 2.0), SHADOWED);
        assert_level(picture.floor(0.0, 2.0), WHITE);
    }
}

#[test]
fn each_instance_of_a_mesh_casts_where_it_is() {
    let mut set = Set::new();
    set.shadow_sun(&set.add_sun(Vec3::NEG_Y), 512, 1);
    let first = set.add_caster(vec3(-3.0, 2.0, 0.0), 0.5, 0.5);
    let material = first.get_material().unwrap();
    material.set_boolean("UseInstancing", true).unwrap();
    let second = set.add(&first.get_mesh(), vec3(3.0, 2.0, 0.0));
    second.set_material(&material);
    second.set_local_scale(Vec3::splat(3.0));
    let picture = set.draw();
    assert_eq!(
        [-4.0, -3.0, 0.0, 3.0, 4.0].map(|x| picture.floor(x, 0.0) < 128),
        [false, true, false, true, true]
    );
}

#[test]
fn a_back_face_takes_every_light_and_shadow() {
    let mut set = Set::new();
    set.floor.set_mesh(&Mesh::quad(40.0, 40.0));
    set.floor.set_local_translation(vec3(-20.0, 0.0, -20.0));
    set.floor.rotate(std::f32::consts::FRAC_PI_2, 0.0, 0.0);
    let material = set.lighting();
    material.get_additional_render_state().set_face_cull_mode(FaceCullMode::Off);
    set.floor.set_material(&material);
    set.add_caster(vec3(0.0, 2.0, 0.0), 1.0, 1.0);
    let suns = [(); 2].map(|()| set.add_sun(Vec3::NEG_Y));
    suns.iter().for_each(|sun| sun.set_color([0.5, 0.5, 0.5, 1.0]));
    let renderer = set.shadow_sun(&suns[1], 256, 1);
    for _ in ["in-pass", "post pass"] {
        let picture = set.draw();
        assert_level(picture.floor(3.0, 0.0), WHITE);
        assert_level(picture.floor(0.0, 0.0), SHADOWED);
        renderer.set_post_shadow(DarkeningPass::new());
    }
}

#[test]
fn bare_geometries_are_scenes_resting_maps_are_kept_and_removal_frees_them() {
    let mut set = Set::new();
    let caster = set.add_caster(vec3(0.0, 2.0, 0.0), 1.0, 1.0);
    set.view_port.detach_scene(&set.root);
    set.root.detach_all_children();
    set.view_port.attach_scene(&set.floor);
    set.view_port.attach_scene(&caster);
    let renderer = set.shadow_point(&set.add_point(vec3(0.0, 4.0, 0.0)), 1024);
    assert_level(set.draw().floor(0.0, 0.0), SHADOWED);
    set.draw();
    let report = set.statistics.shadows.clone();
    assert_eq!((report.casters_drawn, report.pipelines_created, report.resources_created), (0, 0, 0));

    set.view_port.remove_processor(&renderer);
    assert!(!renderer.is_initialized());
    assert_level(set.draw().floor(0.0, 0.0), WHITE);
    assert!(set.statistics.shadows.bytes * 16 < report.bytes, "{:?}", set.statistics);
}
