//! The two looks, and what went wrong with post passes.

use glam::{Vec3, vec3};
use inpass::forward::{MeshData, Topology};
use inpass_legacy::*;

use crate::set::{SHADOWED, Set, WHITE, assert_color, assert_level};

/// A red sun, a green spot and a blue point light over one slab. They throw its shadow to x = 4, −4 and 0.
fn three_lights() -> (Set, DirectionalLight, SpotLight, PointLight) {
    let set = Set::new();
    set.floor.set_material(&set.lighting());
    set.add_ambient(0.2);
    set.add_caster(vec3(0.0, 4.0, 0.0), 0.6, 0.6);
    let lights = (
        set.add_sun(vec3(1.0, -1.0, 0.0)),
        set.add_spot(vec3(4.0, 8.0, 0.0)),
        set.add_point(vec3(0.0, 8.0, 0.0)),
    );
    lights.0.set_color([0.6, 0.0, 0.0, 1.0]);
    lights.1.set_color([0.0, 0.6, 0.0, 1.0]);
    lights.1.set_direction(vec3(-1.0, -2.0, 0.0));
    lights.2.set_color([0.0, 0.0, 0.6, 1.0]);
    (set, lights.0, lights.1, lights.2)
}

const SHADOW_PLACES: [Vec3; 3] = [vec3(4.0, 0.0, 0.0), vec3(-4.0, 0.0, 0.0), Vec3::ZERO];

#[test]
fn in_the_per_light_look_each_shadow_removes_only_its_own_light_in_any_order() {
    let (mut set, sun, spot, point) = three_lights();
    let plain = set.draw();
    set.view_port.set_look(Look::PerLight);
    for first in 0..3 {
        set.view_port.clear_processors();
        for which in (first..first + 3).map(|index| index % 3) {
            match which {
                0 => set.shadow_sun(&sun, 512, 2).set_shadow_intensity(1.0),
                1 => set.shadow_spot(&spot, 512).set_shadow_intensity(1.0),
                _ => set.shadow_point(&point, 512).set_shadow_intensity(1.0),
            }
        }
        let picture = set.draw();
        for (channel, place) in SHADOW_PLACES.into_iter().enumerate() {
            let mut expected = plain.at(place);
            assert!(expected[channel] > 100);
            expected[channel] = 51;
            assert_color(picture.at(place), expected);
        }
    }
}

#[test]
fn the_legacy_look_darkens_the_clamped_colour_even_for_a_light_that_is_off() {
    let (mut set, sun, ..) = three_lights();
    set.add_ambient(3.0);
    set.shadow_sun(&sun, 512, 2);
    sun.set_enabled(false);
    assert_color(set.draw().at(SHADOW_PLACES[0]), [SHADOWED; 3]);
    set.view_port.set_look(Look::PerLight);
    assert_color(set.draw().at(SHADOW_PLACES[0]), [WHITE; 3]);
}

#[test]
fn an_unlit_receiver_is_darkened_in_the_per_light_look_too() {
    let (mut set, sun, ..) = three_lights();
    set.floor.set_material(&set.unshaded(Vec3::ONE));
    set.view_port.set_look(Look::PerLight);
    let pssm = PssmShadowRenderer::new(&set.assets, 256, 1);
    pssm.set_direction(sun.get_direction());
    set.view_port.add_processor(pssm);
    assert_color(set.draw().at(SHADOW_PLACES[0]), [SHADOWED; 3]);
}

#[test]
fn three_old_renderers_add_no_scene_pass_and_no_depth_texture() {
    let (mut set, sun, spot, point) = three_lights();
    // The allocator's count of live textures and buffers, once what was dropped has been freed. GL keeps none.
    let draw_and_count = |set: &mut Set| {
        let pictures = [(); 2].map(|()| set.draw());
        let report = set.gpu.device.generate_allocator_report();
        assert!(report.is_some() || set.is_gl());
        (
            pictures,
            report
                .map(|report| report.allocations.iter().filter(|one| !one.name.starts_with("(wgpu")).count()),
        )
    };
    let new_lights: [inpass::LightShape; 3] = [
        inpass::DirectionalLight::new(sun.get_direction()).into(),
        inpass::SpotLight::new(spot.get_position(), spot.get_direction(), 100.0).into(),
        inpass::PointLight::new(point.get_position(), 100.0).into(),
    ];
    let new_lights = new_lights.map(|shape| set.view_port.add_light(inpass::Light::new(shape, Vec3::ZERO)));
    let ([plain, _], textures_of_core) = draw_and_count(&mut set);
    assert_eq!((set.statistics.scene_passes, set.statistics.post_passes), (1, 0));

    new_lights.into_iter().for_each(|light| assert!(set.view_port.remove_light(light).is_some()));
    let renderer = set.shadow_sun(&sun, 1024, 4);
    set.shadow_spot(&spot, 1024);
    set.shadow_point(&point, 512);
    let ([picture, _], textures) = draw_and_count(&mut set);
    assert!(SHADOW_PLACES.iter().all(|&place| picture.at(place)[1] < plain.at(place)[1] / 2));
    assert_eq!((set.statistics.scene_passes, set.statistics.post_passes, textures), (1, 0, textures_of_core));

    // The counts do notice a pass and a texture.
    renderer.set_post_shadow(DarkeningPass::new());
    let (_, textures) = draw_and_count(&mut set);
    assert_eq!((set.statistics.scene_passes, set.statistics.post_passes), (2, 1));
    assert!(set.is_gl() || textures > textures_of_core);
}

#[test]
fn beyond_a_lamps_range_pixels_are_as_without_shadows_however_the_camera_turns() {
    let mut set = Set::new();
    set.floor.set_material(&set.lighting());
    set.add_ambient(0.6);
    set.add(&Mesh::cuboid(0.3, 2.0, 1.0), vec3(-3.0, 2.0, 0.0));
    let point = set.add_point(vec3(-5.0, 1.0, 0.0));
    point.set_radius(5.0).unwrap();
    let renderer = set.shadow_point(&point, 256);
    for (look, has_post_pass) in [(Look::Legacy, false), (Look::PerLight, false), (Look::Legacy, true)] {
        set.view_port.set_look(look);
        if has_post_pass {
            renderer.set_post_shadow(DarkeningPass::new());
        }
        for aim in [-1.0, 2.0, 5.0] {
            set.look(vec3(2.0, 9.0, 11.0), vec3(aim, 0.0, 0.0));
            renderer.set_shadow_intensity(0.0);
            let plain = set.draw();
            renderer.set_shadow_intensity(1.0);
            let picture = set.draw();
            assert!(picture.floor(-2.0, 0.0) + 10 < plain.floor(-2.0, 0.0));
            [0.2, 2.0, 4.0].into_iter().for_each(|x| assert_eq!(picture.floor(x, 0.0), plain.floor(x, 0.0)));
        }
    }
}

#[test]
fn a_line_without_shadows_or_depth_test_keeps_its_colour() {
    let mut set = Set::new();
    set.add_caster(vec3(0.0, 3.0, 0.0), 4.0, 4.0);
    let ends = MeshData {
        positions: vec![Vec3::X * -2.0, Vec3::X * 2.0],
        topology: Topology::Lines,
        ..Default::default()
    };
    let (line, material) = (set.add(&Mesh::new(ends), vec3(0.0, 0.5, 0.0)), set.unshaded(Vec3::X));
    material.get_additional_render_state().set_depth_test(false);
    line.set_material(&material);
    line.set_shadow_mode(ShadowMode::Off);
    line.set_queue_bucket(Bucket::Transparent);
    let filter = DirectionalLightShadowFilter::new(&set.assets, 256, 1).unwrap();
    filter.set_light(&set.add_sun(Vec3::NEG_Y));
    for (is_filter, has_post_pass) in [(false, false), (true, false), (false, true), (true, true)] {
        set.view_port.clear_processors();
        match is_filter {
            true => drop(set.add_filter(filter.clone())),
            false => set.view_port.add_processor(DirectionalLightShadowRenderer::clone(&filter)),
        }
        if has_post_pass {
            filter.set_post_shadow(DarkeningPass::new());
        }
        let picture = set.draw();
        let reds: Vec<_> = picture
            .image
            .pixels()
            .filter(|pixel| pixel[1] == 0 && pixel[0] > 0)
            .map(|pixel| pixel[0])
            .collect();
        assert!(
            reds.len() > 30 && reds.iter().all(|&red| red == 255),
            "{is_filter} {has_post_pass}: {reds:?}"
        );
        assert_level(picture.floor(0.0, 2.0), SHADOWED);
    }
}

#[test]
fn a_filter_shadows_every_opaque_surface_and_a_renderer_only_receivers() {
    let mut set = Set::new();
    set.floor.set_shadow_mode(ShadowMode::Off);
    set.add(&Mesh::cuboid(0.5, 0.1, 0.5), Vec3::ZERO);
    set.add_caster(vec3(0.0, 3.0, 0.0), 4.0, 4.0);
    let sun = set.add_sun(Vec3::NEG_Y);
    let renderer = set.shadow_sun(&sun, 256, 1);
    let levels = |set: &mut Set| [0.0, 3.5].map(|x| set.draw().floor(x, 0.0) < 100);
    assert_eq!(levels(&mut set), [true, false]);
    set.view_port.clear_processors();
    let filter = AbstractShadowFilter::with_renderer(renderer);
    set.add_filter(filter.clone());
    assert_eq!(levels(&mut set), [true, true]);
    filter.set_enabled(false);
    assert_eq!(levels(&mut set), [false, false]);
}
