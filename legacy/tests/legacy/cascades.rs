//! The directional classes.

use glam::{Quat, Vec3, vec3};
use inpass_legacy::*;

use crate::set::{SHADOWED, Set, WHITE, assert_level};

/// A view along a row of slabs that runs 90 units deep, under a sun that shines straight down.
fn deep_scene() -> (Set, DirectionalLight) {
    let mut set = Set::new();
    set.look(vec3(0.0, 2.0, 4.0), vec3(0.0, 0.0, -2.0));
    for (row, x) in (0..45).flat_map(|row| [-30.0, 0.0, 30.0].map(|x| (row, x))) {
        set.add_caster(vec3(x, 3.0, -2.0 * row as f32), 0.6, 0.6)
            .set_local_rotation(Quat::from_rotation_y(0.4));
    }
    let sun = set.add_sun(Vec3::NEG_Y);
    (set, sun)
}

#[test]
fn each_count_of_splits_gives_that_many_slices_and_more_are_sharper() {
    let (mut set, sun) = deep_scene();
    let blurred_pixels = [1, 2, 3, 4].map(|splits| {
        set.view_port.clear_processors();
        set.shadow_sun(&sun, 256, splits);
        let picture = set.draw();
        assert_eq!(set.slices().len(), splits as usize);
        assert_level(picture.floor(0.0, 0.0), SHADOWED);
        picture.penumbra()
    });
    assert!(blurred_pixels.is_sorted_by(|fewer, more| more <= fewer), "{blurred_pixels:?}");
    assert!(blurred_pixels[3] * 2 < blurred_pixels[0], "{blurred_pixels:?}");
}

#[test]
fn lambda_moves_the_splits() {
    let (mut set, sun) = deep_scene();
    let renderer = set.shadow_sun(&sun, 256, 3);
    let first_ends = [0.0, 0.65, 1.0].map(|lambda| {
        renderer.set_lambda(lambda);
        set.draw();
        let (shadows, view) = set.view_port.shadows().unwrap();
        shadows.cascade_ends(set.slices()[0].light, view)[0]
    });
    assert!(first_ends.is_sorted_by(|even, later| later < even), "{first_ends:?}");
}

#[test]
fn edge_filters_work_on_cascades() {
    use EdgeFilteringMode::*;

    let (mut set, sun) = deep_scene();
    let renderer = set.shadow_sun(&sun, 512, 3);
    let [nearest, bilinear, dither, pcf4, poisson, pcf8] =
        [Nearest, Bilinear, Dither, PCF4, PCFPOISSON, PCF8].map(|mode| {
            renderer.set_edge_filtering_mode(mode);
            let picture = set.draw();
            assert_level(picture.floor(0.0, 0.0), SHADOWED);
            assert_level(picture.floor(1.6, 0.0), WHITE);
            picture.penumbra()
        });
    assert!(nearest == 0 && 0 < bilinear && bilinear < dither, "{nearest} {bilinear} {dither}");
    assert!(bilinear < pcf4 && pcf4 < poisson && pcf4 < pcf8, "{bilinear} {pcf4} {poisson} {pcf8}");
}

#[test]
fn a_kernel_keeps_the_old_width_in_the_world() {
    let mut set = Set::new();
    set.look(vec3(0.0, 5.0, 0.1), Vec3::ZERO);
    set.add_caster(vec3(-2.0, 1.0, 0.0), 2.0, 2.0);
    let sun = set.add_sun(Vec3::NEG_Y);
    set.shadow_sun(&sun, 256, 1).set_edge_filtering_mode(EdgeFilteringMode::PCF8);
    let picture = set.draw();
    // jME3's map was 20 units wide here, so its seven steps spanned 0.55 units.
    let is_soft = |step: &i32| (SHADOWED + 3..WHITE - 2).contains(&picture.floor(*step as f32 * 0.01, 0.0));
    let width = (-100..100).filter(is_soft).count();
    assert!((45..65).contains(&width), "{width}");
}

#[test]
fn a_shadow_is_unbroken_across_cascades_and_ends_at_the_z_extend() {
    let mut set = Set::new();
    set.view_port.get_camera_mut().set_frustum_perspective(45.0, 4.0 / 3.0, 5.0, 100.0);
    set.look(vec3(0.0, 2.0, 0.0), vec3(0.0, 2.0, -1.0));
    set.add_caster(vec3(0.0, 9.0, -50.0), 4.0, 50.0);
    let sun = set.add_sun(vec3(0.0, -1.0, -0.01));
    set.shadow_sun(&sun, 512, 4).set_shadow_z_extend(20.0);
    let picture = set.draw();
    (60..190).for_each(|tenths| assert_level(picture.floor(0.0, tenths as f32 * -0.1), SHADOWED));
    assert_level(picture.floor(0.0, -22.0), WHITE);
}

#[test]
fn a_parallel_camera_has_shadows_in_every_cascade() {
    let (mut set, sun) = deep_scene();
    let camera = set.view_port.get_camera_mut();
    camera.set_parallel_projection(true);
    camera.set_frustum(1.0, 200.0, -8.0, 8.0, 6.0, -6.0);
    set.look(vec3(0.0, 20.0, 30.0), vec3(0.0, 0.0, -8.0));
    set.shadow_sun(&sun, 512, 3);
    let picture = set.draw();
    for row in 0..9 {
        assert_level(picture.floor(0.0, -2.0 * row as f32), SHADOWED);
        assert_level(picture.floor(2.0, -2.0 * row as f32), WHITE);
    }
}

#[test]
fn quality_does_not_depend_on_where_the_scene_lies() {
    let (mut set, sun) = deep_scene();
    set.shadow_sun(&sun, 512, 3);
    let at_origin = set.draw();
    let offset = vec3(3000.0, 500.0, -2000.0);
    set.root.set_local_translation(offset);
    set.view_port.get_camera_mut().set_location(at_origin.camera.get_location() + offset);
    let far_away = set.draw();
    assert!(far_away.penumbra() < at_origin.penumbra() * 3 / 2);
    assert!(far_away.differences(&at_origin, 120) * 20 < at_origin.count(..=SHADOWED));
}

#[test]
fn a_frame_does_not_depend_on_where_the_light_has_been() {
    let (mut set, sun) = deep_scene();
    set.shadow_sun(&sun, 256, 2);
    let first = set.draw();
    assert_level(first.floor(0.0, 0.0), SHADOWED);
    for direction in [vec3(1.0, -1.0, 0.0), vec3(0.0, -1.0, 1.0), Vec3::NEG_Y] {
        sun.set_direction(direction);
        set.draw();
    }
    assert_eq!(set.draw().differences(&first, 0), 0);
}

#[test]
fn shadows_reach_the_far_plane_by_default() {
    let mut set = Set::new();
    set.look(vec3(0.0, 30.0, 0.0), vec3(0.0, 0.0, -85.0));
    set.add_caster(vec3(0.0, 3.0, -88.0), 4.0, 4.0);
    let sun = set.add_sun(Vec3::NEG_Y);
    set.shadow_sun(&sun, 256, 2);
    assert_level(set.draw().floor(0.0, -88.0), SHADOWED);
}

#[test]
fn pssm_has_a_nearest_kernel_and_basic_uses_its_own_size() {
    let mut set = Set::new();
    set.add_caster(vec3(0.0, 2.0, 0.0), 3.0, 3.0);
    let pssm = PssmShadowFilter::new(&set.assets, 256, 2);
    pssm.set_direction(Vec3::NEG_Y);
    pssm.set_filter_mode(EdgeFilteringMode::Nearest);
    set.add_filter(pssm);
    let picture = set.draw();
    assert_eq!(picture.penumbra(), 0);
    assert_level(picture.floor(0.0, 0.0), SHADOWED);

    let [coarse, fine] = [128, 1024].map(|size| {
        set.view_port.clear_processors();
        let basic = BasicShadowRenderer::new(&set.assets, size);
        basic.set_direction(Vec3::NEG_Y);
        set.view_port.add_processor(basic.clone());
        let penumbra = set.draw().penumbra();
        assert_eq!(
            basic.get_points(),
            ShadowUtil::update_frustum_points(set.view_port.get_camera(), 0.5, 100.0, 1.0)
        );
        let caster =
            basic.get_shadow_camera().get_view_projection_matrix().project_point3(vec3(2.0, 2.0, 2.0));
        assert!(caster.abs().max_element() < 1.0, "{caster}");
        penumbra
    });
    assert!(coarse > 4 * fine, "{coarse} {fine}");
}

#[test]
fn sdsm_spends_its_maps_on_the_depths_that_are_seen() {
    let (mut set, sun) = deep_scene();
    // A wall hides all but the first few units.
    set.add(&Mesh::cuboid(50.0, 20.0, 0.1), vec3(0.0, 0.0, -3.0)).set_shadow_mode(ShadowMode::Off);
    let filter = SdsmDirectionalLightShadowFilter::new(&set.assets, 128, 2).unwrap();
    filter.set_light(&sun);
    set.add_filter(filter);
    let [unfitted, fitted] = [(); 2].map(|()| set.draw());
    assert_level(fitted.floor(0.0, 0.0), SHADOWED);
    assert!(fitted.penumbra() * 2 < unfitted.penumbra(), "{} {}", fitted.penumbra(), unfitted.penumbra());

    set.view_port.set_samples(4);
    match [(); 2].map(|()| set.try_draw()) {
        [_, Ok(multisampled)] => assert!(multisampled.differences(&fitted, 60) < 200),
        [_, Err(error)] => {
            assert!(set.is_gl() && matches!(error, HostError::Core(inpass::Error::Unsupported { .. })))
        }
    }
}
