//! What is cached, what is let go, and what is never made twice.

use glam::{Vec3, vec3};
use inpass::forward::{
    Attachments, Batch, Draw, Frame, LightShadow, LightingShader, Program, ProgramDescriptor, ProgramSource,
    Show, TargetFormat,
};
use inpass::{DirectionalLight, Error, Light, LightShape, PointLight, Settings, SpotLight};

use crate::gpu::{FORMAT, gpu};
use crate::shapes::{self, at};
use crate::studio::{self, FILTERS, Studio, each_light, shadow_on_floor};

const CASTER: Vec3 = vec3(0.0, 3.0, 0.0);

fn lamp(i: usize) -> LightShape {
    let position = vec3((i % 8) as f32 - 3.5, 6.0, (i / 8) as f32 - 3.5);
    if i.is_multiple_of(2) {
        SpotLight::new(position, Vec3::NEG_Y, 12.0).into()
    } else {
        PointLight::new(position, 12.0).into()
    }
}

#[test]
fn cached_frames_equal_uncached_ones_while_things_move() {
    let gpu = gpu();
    let mut studios =
        [true, false].map(|cache| Studio::with(&gpu, Some(Settings { cache, ..Default::default() })));
    let movers = studios.each_mut().map(|studio| {
        for light in each_light() {
            studio.add_light(light);
        }
        let mut cube = |i: i32| {
            studio.add_cube(vec3((i % 7 - 3) as f32 * 1.5, 0.6, (i / 7 - 3) as f32 * 1.5), Vec3::splat(0.5))
        };
        (0..49).map(&mut cube).collect::<Vec<_>>()[24]
    });
    let (mut patched, mut kept) = (0, 0);
    for frame in 0..20 {
        let time = frame as f32 * 0.3;
        let [cached, uncached] = [0, 1].map(|i| {
            studios[i]
                .forward
                .set_transform(movers[i], at(vec3(2.0 * time.sin(), 1.5, time.cos()), Vec3::splat(0.5)))
                .unwrap();
            studios[i].set_camera(shapes::camera(vec3(2.0 + time * 0.2, 7.0, 7.0), Vec3::X * time * 0.3));
            studios[i].shoot()
        });
        cached.assert_like(&uncached, 0, 0);
        assert_eq!(studios[1].report.slices_kept + studios[1].report.slices_patched, 0);
        (patched, kept) = (patched + studios[0].report.slices_patched, kept + studios[0].report.slices_kept);
    }
    assert!(patched > 20 && kept > 20, "{patched} patched, {kept} kept");
}

#[test]
fn a_steady_frame_draws_no_caster_and_makes_nothing() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    let cube = studio.add_cube(CASTER, Vec3::ONE);
    let lights = each_light().map(|shape| (studio.add_light(shape), shape));
    let first = studio.shoot();
    // Saying again what is already so is no change.
    lights.into_iter().for_each(|(light, shape)| studio.set_light(light, shape));
    studio.edit(cube, |cube| cube.tint = glam::Vec4::ONE.with_w(0.5));
    studio.shoot().assert_like(&first, 0, 0);
    let report = &studio.report;
    assert_eq!((report.casters_drawn, report.pipelines_created, report.resources_created), (0, 0, 0));
    assert!(report.slices_kept >= 3 && report.slices_skipped > 0);
}

#[test]
fn a_hundred_frames_of_changing_lights_create_no_pipeline() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.set_camera(shapes::camera(vec3(2.0, 10.0, 9.0), Vec3::ZERO).with_size(32, 24));
    studio.add_cube(CASTER, Vec3::ONE);
    studio.shoot();
    let mut lights = Vec::new();
    for frame in 0..100 {
        lights.drain(..).for_each(|light| studio.forward.remove_light(light).unwrap());
        for i in frame..frame + frame * 7 % 12 {
            let mut shape = if i % 5 == 0 { studio::sun().into() } else { lamp(i % 64) };
            (shape.options_mut().size, shape.options_mut().filter) = (64 << (i % 3), FILTERS[frame % 9 % 5]);
            lights.push(studio.add_light(shape));
        }
        studio.shoot();
        assert_eq!(studio.report.pipelines_created, 0, "frame {frame}");
    }
}

#[test]
fn a_caster_removed_while_the_camera_looks_away_leaves_no_shadow() {
    let gpu = gpu();
    for light in each_light() {
        let mut studio = Studio::new(&gpu);
        let cube = studio.add_cube(CASTER, Vec3::splat(0.6));
        studio.show_light(light);
        let before = studio.shoot();
        assert_eq!(before.level(shadow_on_floor(light, CASTER)), 0);
        studio.set_camera(shapes::camera(Vec3::Y * 90.0, vec3(1.0, 200.0, 50.0)));
        studio.shoot();
        assert_eq!(studio.report.slices_drawn + studio.report.slices_kept, 0);
        studio.forward.remove_object(cube).unwrap();
        studio.shoot();
        studio.set_camera(before.camera);
        assert_eq!(studio.shoot().count_below(250), 0);
    }
}

#[test]
fn a_new_light_inherits_nothing_from_the_one_whose_place_it_takes() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.edit_view(|view| view.ambient = Vec3::splat(0.2));
    let cube = studio.add_cube(CASTER, Vec3::splat(0.6));
    studio.edit(cube, |cube| (cube.shadow_layers, cube.layers) = (1, 0));
    let (mut spot, shadow) = (studio::spot(), shadow_on_floor(studio::spot().into(), CASTER));
    let first = studio.add_light(spot);
    assert_eq!(studio.shoot().level(shadow), 51);
    studio.forward.remove_light(first).unwrap();
    assert_eq!(studio.shoot().count_below(51), 0);
    spot.shadow.layers = 2;
    studio.show_light(spot);
    assert_eq!(studio.shoot().count_below(250), 0);
}

#[test]
fn a_caster_that_a_light_no_longer_takes_leaves_no_shadow() {
    let gpu = gpu();
    for mut shape in each_light() {
        let mut studio = Studio::new(&gpu);
        let cube = studio.add_cube(CASTER, Vec3::splat(0.3));
        studio.edit(cube, |cube| cube.shadow_layers = 1);
        // These hold the fit still, so that the slices are patched and not drawn afresh.
        for corner in [vec3(-1.5, 4.0, -1.5), vec3(1.5, 2.0, 1.5)] {
            let corner = studio.add_cube(corner, Vec3::splat(0.3));
            studio.edit(corner, |corner| corner.layers = 0);
        }
        let light = studio.show_light(shape);
        assert_eq!(studio.shoot().level(shadow_on_floor(shape, CASTER)), 0);
        shape.options_mut().layers = 2;
        studio.set_light(light, shape);
        assert_eq!(studio.shoot().level(shadow_on_floor(shape, CASTER)), 255);
        assert!(studio.report.slices_patched > 0);
    }
}

#[test]
fn after_any_change_of_size_a_frame_equals_a_fresh_renderer_s() {
    let gpu = gpu();
    let mut old = Studio::new(&gpu);
    old.add_cube(CASTER, Vec3::splat(0.6));
    let mut lights = Vec::new();
    for (size, count, width) in
        [(512, 1, 256), (2048, 1, 256), (256, 1, 256), (256, 30, 256), (256, 30, 100), (300, 2, 256)]
    {
        let mut fresh = Studio::new(&gpu);
        fresh.add_cube(CASTER, Vec3::splat(0.6));
        lights.drain(count.min(lights.len())..).for_each(|light| old.forward.remove_light(light).unwrap());
        for i in 0..count {
            let mut shape = if i == 0 { studio::sun().into() } else { lamp(i) };
            shape.options_mut().size = size;
            let light = Light::new(shape, Vec3::splat(1.5));
            fresh.forward.add_light(light, LightShadow::Own).unwrap();
            match lights.get(i) {
                Some(&handle) => old.forward.set_light(handle, light, LightShadow::Own).unwrap(),
                None => lights.push(old.forward.add_light(light, LightShadow::Own).unwrap()),
            }
        }
        let camera = shapes::camera(vec3(2.0, 10.0, 9.0), Vec3::ZERO).with_size(width, 192);
        [&mut old, &mut fresh].into_iter().for_each(|studio| studio.set_camera(camera));
        old.shoot().assert_same(&fresh.shoot());
    }
}

#[test]
fn shadows_change_nothing_about_which_surface_is_seen() {
    let gpu = gpu();
    let [with, without] = [Some(Settings::default()), None].map(|settings| {
        let mut studio = Studio::with(&gpu, settings);
        for (position, tint) in [(Vec3::Y, Vec3::X), (vec3(0.7, 1.5, 0.7), Vec3::Y)] {
            let cube = studio.add_cube(position, Vec3::ONE);
            studio.edit(cube, |cube| cube.tint = tint.extend(1.0));
        }
        studio.edit_view(|view| view.ambient = Vec3::splat(0.5));
        // A black light leaves each pixel the colour of its object, and still has its shadow drawn.
        studio.forward.add_light(Light::new(studio::sun(), Vec3::ZERO), LightShadow::Own).unwrap();
        (studio.shoot(), studio.report.casters_drawn)
    });
    with.0.assert_like(&without.0, 0, 0);
    assert!(with.1 > 0 && without.1 == 0);
}

#[test]
fn over_budget_the_least_important_lose_texels_then_shadows_and_still_give_light() {
    let gpu = gpu();
    let mut studio =
        Studio::with(&gpu, Some(Settings { texels_per_pixel: f32::INFINITY, ..Default::default() }));
    studio.add_cube(CASTER, Vec3::splat(0.6));
    let sun = studio
        .forward
        .add_light(Light::new(DirectionalLight { splits: 1, ..studio::sun() }, Vec3::X), LightShadow::Own)
        .unwrap();
    let add_lamp = |i: usize| {
        let mut shape = lamp(i);
        (shape.options_mut().size, shape.options_mut().priority) = (128, 1.0 / (1.0 + i as f32));
        studio.forward.add_light(Light::new(shape, Vec3::Y), LightShadow::Own).unwrap()
    };
    let lamps: Vec<_> = (0..63).map(add_lamp).collect();
    let [sun_map, first, last] =
        [sun, lamps[0], lamps[62]].map(|light| studio.forward.shadow_of(light).unwrap().unwrap());
    let full = studio.shoot();
    let (full_bytes, report) = (studio.report.bytes, &studio.report);
    assert!(report.reduced_lights.is_empty() && report.unshadowed_lights.is_empty());

    let shoot_within = |studio: &mut Studio, memory_budget: u64| {
        let shadows = studio.forward.shadows_mut();
        shadows.set_settings(Settings { memory_budget, ..shadows.settings() }).unwrap();
        let shot = studio.shoot();
        assert!(studio.report.bytes <= memory_budget);
        shot
    };
    shoot_within(&mut studio, full_bytes * 3 / 4);
    let report = &studio.report;
    assert!(report.reduced_lights.contains(&last) && !report.reduced_lights.contains(&sun_map), "{report:?}");
    assert!(report.unshadowed_lights.is_empty());

    let starved = shoot_within(&mut studio, 32 << 10);
    let report = &studio.report;
    assert!(
        report.unshadowed_lights.contains(&last) && !report.unshadowed_lights.contains(&first),
        "{report:?}"
    );
    assert!(starved.color(vec3(4.0, 0.0, -4.0))[1].abs_diff(full.color(vec3(4.0, 0.0, -4.0))[1]) < 40);
    studio.edit_view(|view| view.show = Show::Visibility(lamps[62]));
    assert_eq!(studio.shoot().count_below(255), 0);
}

struct Flat(Program);

impl LightingShader for Flat {
    fn draw(&mut self, frame: &mut Frame<'_>, batch: &Batch<'_>) -> Result<(), Error> {
        frame.draw(batch, Draw::new(&self.0))
    }
}

#[test]
fn pipelines_outlast_their_material_until_many_others_have_gone() {
    let gpu = gpu();
    let mut studio = Studio::with(&gpu, None);
    studio.forward.set_pipeline_cache(Default::default());
    let module = inpass::util::wgsl_module(&gpu.device, "flat", &[include_str!("flat.wgsl")]);
    let program = |number: usize| {
        let source =
            ProgramSource::Modules { vertex: module.clone(), fragment: module.clone(), has_library: false };
        Program::new(ProgramDescriptor::new(number.to_string(), source))
    };
    let mut pipelines_for = |program: Program| {
        studio.forward.set_material(studio.white, Flat(program)).unwrap();
        studio.forward.prepare().unwrap().pipelines_created
    };
    let held = program(0);
    assert!(pipelines_for(held.clone()) > 0);
    assert_eq!([1, 2, 1].map(|number| pipelines_for(program(number))), [1, 1, 0]);
    (3..70).for_each(|number| _ = pipelines_for(program(number)));
    assert_eq!([held, program(1)].map(pipelines_for), [0, 1]);
}

#[test]
fn attachments_that_no_longer_match_are_refused() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.forward.prepare().unwrap();
    let multisampled = TargetFormat { samples: 4, ..FORMAT.into() };
    for (size, format, cause) in [((16, 8), FORMAT.into(), "resize"), ((8, 8), multisampled, "format")] {
        let attachments = Attachments::new(&gpu.device, size, format).unwrap();
        gpu.submit(|encoder| {
            let target = (&gpu.target((8, 8)), &attachments);
            let error = studio.forward.render(encoder, studio.view, target, wgpu::Color::BLACK).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        });
    }
}

#[test]
fn a_light_too_many_is_refused_when_it_is_added() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    let light = Light::new(PointLight::new(Vec3::Y * 0.1, 0.2), Vec3::ONE);
    let handles: Vec<_> =
        (0..5000).map_while(|_| studio.forward.add_light(light, LightShadow::Off).ok()).collect();
    assert_eq!(handles.len(), 4094);
    assert_eq!(studio.forward.light(handles[4093]), Ok((light, LightShadow::Off)));
    assert_eq!(studio.shoot().level(Vec3::ZERO), 255);
}
