//! Every kind of camera, several at once, and cameras that move.

use glam::camera::rh::proj::directx;
use glam::{Mat4, Vec3, vec3};
use inpass::forward::{Attachments, Show, TargetFormat, View};
use inpass::{DepthRangeReader, DirectionalLight, Error, LightShape, SliceUpdate};

use crate::gpu::{FORMAT, gpu};
use crate::shapes::{self, SIZE, at, camera_with};
use crate::studio::{self, Studio, each_light, shadow_on_floor};

const EYE: Vec3 = vec3(2.0, 10.0, 9.0);

fn add_pillars(studio: &mut Studio, center: Vec3, count: i32) {
    for (x, z) in (-count..=count).flat_map(|x| (-count..=count).map(move |z| (x, z))) {
        studio.add_cube(center + vec3(x as f32 * 3.0, 0.8, z as f32 * 3.0), vec3(0.3, 0.8, 0.3));
    }
}

#[test]
fn reversed_infinite_and_off_centre_projections_see_the_same_shadows() {
    let gpu = gpu();
    let aspect = SIZE.0 as f32 / SIZE.1 as f32;
    let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    let same_view = [
        reverse * shapes::perspective(100.0),
        directx::perspective_infinite(0.8, aspect, 0.25),
        directx::perspective_infinite_reverse(0.8, aspect, 0.25),
    ];
    for light in each_light() {
        let mut studio = Studio::new(&gpu);
        add_pillars(&mut studio, Vec3::ZERO, 1);
        studio.add_light(light);
        let ordinary = studio.shoot();
        for projection in same_view {
            studio.set_camera(camera_with(EYE, Vec3::ZERO, projection));
            studio.shoot().assert_like(&ordinary, 16, 30);
        }
        for projection in [
            directx::frustum(-0.03, 0.2, -0.12, 0.05, 0.25, 100.0),
            reverse * directx::orthographic(-2.0, 8.0, -5.0, 3.0, 0.0, 50.0),
        ] {
            studio.set_camera(camera_with(EYE, Vec3::ZERO, projection));
            let (shot, shadow) = (studio.shoot(), shadow_on_floor(light, vec3(3.2, 1.3, 0.0)));
            assert_eq!(shot.level(shadow), 0);
            assert!(shot.level(shadow + Vec3::Z) > 10);
        }
    }
}

#[test]
fn an_orthographic_camera_s_planes_do_not_change_its_shadows() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    add_pillars(&mut studio, Vec3::ZERO, 4);
    studio.show_light(DirectionalLight { distance: Some(60.0), ..studio::sun() });
    let mut shots = Vec::new();
    for (near, far) in [(0.5, 100.0), (0.0, 100.0), (-50.0, 100.0), (0.5, 4000.0), (-2000.0, 4000.0)] {
        studio.set_camera(camera_with(
            EYE,
            Vec3::ZERO,
            directx::orthographic(-8.0, 8.0, -6.0, 6.0, near, far),
        ));
        shots.push(studio.shoot());
        shots[shots.len() - 1].assert_like(&shots[0], 16, 30);
    }
    for pillar in [vec3(-6.0, 0.0, 6.0), vec3(6.0, 0.0, -6.0), vec3(-9.0, 0.0, -3.0), vec3(6.0, 0.0, 3.0)] {
        assert_eq!(shots[0].level(pillar + Vec3::X * 0.8), 0, "at {pillar}");
    }
}

#[test]
fn shadows_fade_out_at_the_shadow_distance() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add_cube(vec3(0.0, 9.0, 0.0), vec3(30.0, 0.1, 30.0));
    let camera = shapes::camera(vec3(0.0, 6.0, 18.0), vec3(0.0, 0.0, 4.0));
    studio.set_camera(camera);
    studio.show_light(DirectionalLight {
        distance: Some(20.0),
        fade_length: Some(8.0),
        ..DirectionalLight::new(Vec3::NEG_Y)
    });
    let shot = studio.shoot();
    // Also dark through every blend from one cascade to the next.
    for point in (0..60).map(|step| vec3(0.0, 0.0, 11.0 - step as f32 * 0.3)) {
        let expected = ((camera.forward().dot(point - camera.eye()) - 12.0) / 8.0).clamp(0.0, 1.0) * 255.0;
        assert!((f32::from(shot.level(point)) - expected).abs() < 8.0, "at {point}");
    }
}

#[test]
fn views_in_one_frame_equal_each_view_alone_and_share_their_lamps() {
    let gpu = gpu();
    let cameras = [1, 2].map(|layers| inpass::Camera {
        layers,
        ..shapes::camera(EYE * vec3(3.0 - 2.0 * layers as f32, 1.0, 1.0), Vec3::ZERO)
    });
    let stage = |order: &[usize]| {
        let mut studio = Studio::new(&gpu);
        studio.forward.remove_view(studio.view).unwrap();
        add_pillars(&mut studio, Vec3::ZERO, 1);
        for (layers, direction) in [(1, vec3(1.0, -1.0, 0.0)), (2, vec3(0.0, -1.0, 1.0))] {
            let mut sun = DirectionalLight::new(direction);
            sun.shadow.layers = layers;
            studio.add_light(sun);
        }
        studio.add_light(studio::spot());
        let views: Vec<_> =
            order.iter().map(|&i| studio.forward.add_view(View::new(cameras[i], FORMAT)).unwrap()).collect();
        (studio, views)
    };
    let alone = [0, 1].map(|i| stage(&[i])).map(|(mut studio, views)| studio.shoot_views(&views).remove(0));
    for order in [[0, 1], [1, 0]] {
        let (mut studio, views) = stage(&order);
        for (shot, i) in studio.shoot_views(&views).iter().zip(order) {
            shot.assert_same(&alone[i]);
        }
        assert_eq!(
            studio.forward.shadows().plan().slices.iter().filter(|slice| slice.view.is_none()).count(),
            1
        );
        studio.forward.remove_view(views[0]).unwrap();
        studio.shoot_views(&views[1..])[0].assert_same(&alone[order[1]]);
    }
}

/// The size of each cascade's texels.
fn texel_sizes(studio: &Studio) -> [Option<[f32; 2]>; 4] {
    let slices = &studio.forward.shadows().plan().slices;
    std::array::from_fn(|index| slices.iter().find(|slice| slice.index == index).map(studio::texel_size))
}

/// A field of pillars under a coarse sun.
struct Field<'a> {
    studio: Studio<'a>,
    center: Vec3,
}

impl<'a> Field<'a> {
    fn new(gpu: &'a crate::gpu::Gpu, center: Vec3) -> Self {
        let mut studio = Studio::new(gpu);
        studio.forward.set_transform(studio.floor, at(center, Vec3::splat(60.0))).unwrap();
        add_pillars(&mut studio, center + vec3(1.5, 0.0, 1.5), 14);
        let mut sun =
            DirectionalLight { distance: Some(40.0), ..DirectionalLight::new(vec3(0.6, -0.7, 0.3)) };
        sun.shadow.size = 256;
        studio.show_light(sun);
        Self { studio, center }
    }

    fn look(&mut self, slide: f32, turn: f32, fov: f32) -> [Option<[f32; 2]>; 4] {
        let eye = self.center + vec3(slide, 5.0, slide * 0.6);
        let view_from_world = glam::camera::rh::view::look_to_mat4(
            eye,
            vec3(turn.sin(), -0.5, -turn.cos()).normalize(),
            Vec3::Y,
        );
        let projection = directx::perspective(fov, 4.0 / 3.0, 0.25, 100.0);
        self.studio.set_camera(inpass::Camera::new(view_from_world, projection).with_size(SIZE.0, SIZE.1));
        self.studio.report = self.studio.forward.prepare().unwrap();
        self.studio.gpu.submit(|encoder| self.studio.forward.shadows().render(encoder));

        texel_sizes(&self.studio)
    }
}

#[test]
fn visibility_at_fixed_points_holds_while_the_camera_slides_and_turns() {
    let gpu = gpu();
    for distance in [0.0, 500.0, 10_000.0] {
        let mut field = Field::new(&gpu, vec3(distance, 0.0, -distance));
        // A strip of floor across several shadow edges, in the middle of the second cascade.
        let points: Vec<_> = (0..256)
            .map(|i| field.center + vec3(i as f32 / 64.0 - 2.0, 0.0, -7.0 - i as f32 / 512.0))
            .collect();
        let probe = crate::probe::Probe::new(&gpu, &points);
        let (mut last, mut compared, mut windows_moved) = (None, 0, 0);
        for step in 0..40 {
            let sizes = field.look(step as f32 * 0.013, step as f32 * 0.004, 0.8);
            let shadows = field.studio.forward.shadows();
            let light = shadows.plan().slices[0].light;
            let samples = probe.read(shadows, field.studio.view, light);
            if let Some((last_sizes, last_samples)) = last.replace((sizes, samples.clone())) {
                windows_moved +=
                    shadows.plan().slices.iter().filter(|slice| slice.update == SliceUpdate::Drawn).count();
                for (now, before) in samples.iter().zip(&last_samples) {
                    let cascade = usize::from(now.cascade);
                    if now.is_alone
                        && before.is_alone
                        && now.cascade == before.cascade
                        && sizes[cascade] == last_sizes[cascade]
                    {
                        assert!(
                            now.visibility.abs_diff(before.visibility) <= 2,
                            "{distance} out, step {step}"
                        );
                        compared += usize::from((20..235).contains(&now.visibility));
                    }
                }
            }
        }
        assert!(compared > 200 && windows_moved > 0, "{compared} soft samples, {windows_moved} moves");
    }
}

fn count_changes(sizes: &[[Option<[f32; 2]>; 4]]) -> [usize; 4] {
    std::array::from_fn(|cascade| {
        sizes.windows(2).filter(|pair| pair[0][cascade] != pair[1][cascade]).count()
    })
}

#[test]
fn texel_sizes_change_only_a_few_times_in_a_full_turn_or_a_zoom() {
    let gpu = gpu();
    for distance in [0.0, 10_000.0] {
        let mut field = Field::new(&gpu, vec3(distance, 0.0, -distance));
        let turn: Vec<_> =
            (0..=180).map(|step| field.look(0.0, (step as f32 * 2.0).to_radians(), 0.8)).collect();
        assert!(count_changes(&turn).iter().all(|&changes| changes <= 4), "{:?}", count_changes(&turn));
        // From 57° to 29°, which halves what is in view. At most one frame in five changes a size.
        let zoom: Vec<_> = (0..=100).map(|step| field.look(0.0, 0.0, 1.0 - step as f32 * 0.005)).collect();
        assert!(count_changes(&zoom).iter().all(|&changes| changes <= 20), "{:?}", count_changes(&zoom));
    }
}

#[test]
fn depth_fitting_and_multisampling_leave_the_picture_alone() {
    let gpu = gpu();
    let mut reference = None;
    for samples in [1, 4] {
        let mut studio = Studio::new(&gpu);
        studio.add_cube(Vec3::Y, Vec3::ONE);
        studio.add_light(studio::sun());
        let format = TargetFormat { samples, ..FORMAT.into() };
        studio.edit_view(|view| view.target = format);
        let camera = studio.forward.view(studio.view).unwrap().camera;
        let plain = studio.shoot();
        let reference = reference.get_or_insert_with(|| studio.shoot());
        // Multisampling changes silhouettes, and a halo would be outside the range of its neighbours. A corner
        // that is finer than a pixel may be too.
        assert!(plain.outside_neighbourhood(reference, 3) <= 4);

        let (target, attachments) = (gpu.target(SIZE), Attachments::new(&gpu.device, SIZE, format).unwrap());
        let mut reader = match DepthRangeReader::new(&gpu.device, attachments.depth()) {
            Err(Error::Unsupported { .. }) if gpu.is_gl() && samples > 1 => continue,
            reader => reader.unwrap(),
        };
        gpu.submit(|encoder| {
            studio.forward.render(encoder, studio.view, (&target, &attachments), wgpu::Color::WHITE).unwrap();
            reader.measure(encoder, camera);
            assert_eq!(reader.latest(), None);
        });
        gpu.wait();
        let depth = reader.latest().unwrap();
        assert!((9.0..10.5).contains(&depth.start) && (20.0..23.0).contains(&depth.end), "{depth:?}");
        // A range that is right, and ranges that miss the shadow on either side.
        for depth in [depth, 1.0..2.0, 30.0..31.0] {
            studio.forward.shadows_mut().set_visible_depth(studio.view, Some(depth)).unwrap();
            assert!(studio.shoot().outside_neighbourhood(reference, 3) <= 4);
        }
    }
}

#[test]
fn depth_fitting_sharpens_what_is_in_front_of_a_wall() {
    let gpu = gpu();
    let mut field = Field::new(&gpu, Vec3::ZERO);
    let widest = |sizes: [Option<[f32; 2]>; 4]| sizes[2].unwrap()[0];
    let conservative = widest(field.look(0.0, 0.0, 0.8));
    field.studio.forward.shadows_mut().set_visible_depth(field.studio.view, Some(6.0..11.0)).unwrap();
    assert!(widest(field.look(0.0, 0.0, 0.8)) < 0.75 * conservative);
}

#[test]
fn the_cascade_tint_and_the_overlay_show_the_slices() {
    let gpu = gpu();
    let mut field = Field::new(&gpu, Vec3::ZERO);
    field.look(0.0, 0.0, 0.8);
    let studio = &mut field.studio;
    studio.edit_view(|view| {
        let Show::Visibility(light) = view.show else { unreachable!() };
        view.show = Show::Cascades(light);
    });
    let hue =
        |pixel: &image::Rgba<u8>| (pixel[0].cmp(&pixel[1]), pixel[1].cmp(&pixel[2]), pixel[0].cmp(&pixel[2]));
    let hues: std::collections::BTreeSet<_> = studio.shoot().image.pixels().map(hue).collect();
    assert!(hues.len() >= 5, "four cascades and grey: {hues:?}");

    let (target, shadows) = (gpu.target((128, 128)), studio.forward.shadows());
    let overlay = inpass::SliceOverlay::new(&gpu.device, shadows, FORMAT).unwrap();
    gpu.submit(|encoder| {
        overlay.draw(&gpu.queue, &mut crate::gpu::color_pass(encoder, &target), shadows, studio.view).unwrap()
    });
    let image = gpu.read(&target);
    for quarter in [(0, 0), (64, 0), (0, 64), (64, 64)] {
        let levels: std::collections::BTreeSet<_> =
            (0..64 * 64).map(|i| image[(quarter.0 + i % 64, quarter.1 + i / 64)][1]).collect();
        assert!(levels.len() > 10, "a layer's depths: {levels:?}");
    }
}

#[test]
fn a_scene_far_from_the_origin_looks_as_it_does_at_the_origin() {
    let gpu = gpu();
    let shoot = |mut light: LightShape, offset: Vec3| {
        let mut studio = Studio::new(&gpu);
        studio.forward.set_transform(studio.floor, at(offset, Vec3::splat(20.0))).unwrap();
        add_pillars(&mut studio, offset, 1);
        studio.set_camera(shapes::camera(EYE + offset, offset));
        if let LightShape::Spot(inpass::SpotLight { position, .. })
        | LightShape::Point(inpass::PointLight { position, .. }) = &mut light
        {
            *position += offset;
        }
        studio.add_light(light);
        studio.shoot()
    };
    for light in each_light() {
        assert_eq!(
            shoot(light, vec3(10_000.0, 3000.0, -8000.0))
                .outside_neighbourhood(&shoot(light, Vec3::ZERO), 60),
            0,
            "{light:?}"
        );
    }
}
