//! The cache draws only what changed, and never shows anything stale.

use glam::{Mat4, Vec3, vec3};
use inpass::forward::{Attachments, MeshData, ObjectHandle};
use inpass::{DirectionalLight, PointLight, Settings, SliceUpdate};

use crate::gpu::{FORMAT, Gpu, gpu};
use crate::shapes::{self, SIZE, at};
use crate::shot::Shot;
use crate::studio::{self, Studio, each_light, shadow_on_floor};

const CUBE_TRIANGLE_COUNT: u64 = 12;

/// A cached and an uncached scene with the same contents.
fn create_pair<'a, T>(gpu: &'a Gpu, populate: impl Fn(&mut Studio<'a>) -> T) -> [(Studio<'a>, T); 2] {
    [true, false].map(|cache| {
        let mut studio =
            Studio::with(gpu, Some(Settings { cache, mesh_error_texels: 0.0, ..Default::default() }));
        let contents = populate(&mut studio);
        (studio, contents)
    })
}

fn add_terrain(studio: &mut Studio, cell_count: u32, half_size: f32) {
    let mesh = studio.forward.add_mesh(&shapes::terrain(cell_count)).unwrap();
    studio.forward.remove_object(studio.floor).unwrap();
    studio.floor = studio.add(mesh, Mat4::from_scale(vec3(half_size, 1.0, half_size)));
}

fn get_walker_transform(frame: u32) -> Mat4 {
    at(vec3(0.05 * frame as f32, 1.5, 0.5), Vec3::splat(0.4))
}

#[test]
fn a_caster_that_moves_over_a_large_static_mesh_is_all_that_is_drawn() {
    let gpu = gpu();
    for mut light in each_light() {
        light.options_mut().size = 256;
        let mut pair = create_pair(&gpu, |studio| {
            add_terrain(studio, 96, 9.0);
            studio.show_light(light);
            studio.add(studio.cube, get_walker_transform(0))
        });
        for frame in 0..12 {
            let [cached, uncached] = pair.each_mut().map(|(studio, walker)| {
                studio.forward.set_transform(*walker, get_walker_transform(frame)).unwrap();
                studio.shoot()
            });
            cached.assert_like(&uncached, 0, 0);
        }
        let report = &pair[0].0.report;
        assert!(report.slices_patched > 0 && report.slices_drawn == 0, "{report:?}");
        assert!(report.triangles_drawn <= CUBE_TRIANGLE_COUNT * report.slices_patched as u64, "{report:?}");
    }
}

#[test]
fn a_caster_that_comes_to_rest_and_moves_again_leaves_no_trace() {
    let gpu = gpu();
    let mut pair = create_pair(&gpu, |studio| {
        add_terrain(studio, 48, 9.0);
        let mut light = studio::spot();
        light.shadow.size = 128;
        studio.show_light(light);
        studio.edit_view(|view| view.camera.size = (64, 48).into());
        [0, 1].map(|_| studio.add(studio.cube, get_walker_transform(0)))
    });
    for frame in 0..130 {
        let [cached, uncached] = pair.each_mut().map(|(studio, [restless, resting])| {
            studio.forward.set_transform(*restless, get_walker_transform(frame % 40)).unwrap();
            if !(10..120).contains(&frame) {
                studio.forward.set_transform(*resting, get_walker_transform(frame % 7)).unwrap();
            }
            studio.shoot()
        });
        cached.assert_like(&uncached, 0, 0);
    }
}

#[test]
fn a_cascade_scrolls_as_the_camera_moves() {
    let gpu = gpu();
    let mut pair = create_pair(&gpu, |studio| {
        add_terrain(studio, 192, 60.0);
        let mut light = DirectionalLight {
            splits: 1,
            distance: Some(14.0),
            ..DirectionalLight::new(vec3(0.6, -0.4, 0.3))
        };
        light.shadow.size = 128;
        studio.show_light(light);
        studio.add_cube(vec3(8.0, 1.0, -2.0), Vec3::splat(0.7));
    });
    let (mut scroll_count, mut shadowed_count, mut previous_projection) = (0, 0, None);
    for frame in 0..40 {
        let target = vec3(0.4, 0.0, -0.1) * frame as f32;
        let [cached, uncached] = pair.each_mut().map(|(studio, ())| {
            studio.set_camera(shapes::camera(target + vec3(0.0, 7.0, 5.0), target));
            studio.shoot()
        });
        cached.assert_same(&uncached);
        shadowed_count += usize::from(cached.count_below(128) > 100);
        let slice = &pair[0].0.forward.shadows().plan().slices[0];
        let has_moved = previous_projection.replace(slice.clip_from_world) != Some(slice.clip_from_world);
        scroll_count += usize::from(has_moved && slice.update == SliceUpdate::Patched);
    }
    assert!(scroll_count >= 3 && shadowed_count >= 20, "{scroll_count}, {shadowed_count}");
}

#[test]
fn only_the_clusters_in_a_slice_are_drawn() {
    let gpu = gpu();
    let [_, (mut studio, ())] = create_pair(&gpu, |studio| add_terrain(studio, 128, 60.0));
    studio.add_light(PointLight::new(Vec3::Y * 2.0, 4.0));
    let triangle_count = studio.forward.prepare().unwrap().triangles_drawn;
    assert!((1..2 * 128 * 128).contains(&triangle_count), "{triangle_count} in six faces");
}

#[test]
fn a_mesh_that_is_added_later_gets_its_lods_over_several_frames() {
    let gpu = gpu();
    let mut studio = Studio::with(&gpu, Some(Settings { cache: false, ..Default::default() }));
    studio.edit(studio.floor, |floor| floor.casts = false);
    let cube = studio.add_cube(Vec3::Y, Vec3::ONE);
    studio.add_light(studio::spot());
    studio.forward.prepare().unwrap();
    studio.forward.remove_object(cube).unwrap();
    let data: MeshData = shapes::sphere_of(64);
    let mesh = studio.forward.add_mesh(&data).unwrap();
    studio.add(mesh, at(Vec3::Y, Vec3::splat(0.2)));
    let counts: Vec<_> = (0..20).map(|_| studio.forward.prepare().unwrap().triangles_drawn).collect();
    assert_eq!(counts[..3], [data.indices.len() as u64 / 3; 3]);
    assert!(counts[19] * 4 < counts[0], "{counts:?}");
}

const POSITIONS: [Vec3; 3] = [vec3(0.0, 3.0, -2.0), vec3(0.0, 3.0, 0.0), vec3(0.0, 3.0, 2.0)];

/// Moves `cube` to one of `POSITIONS`, and records a frame without submitting it.
fn record_frame(
    studio: &mut Studio,
    cube: ObjectHandle,
    index: usize,
) -> (wgpu::CommandBuffer, wgpu::TextureView) {
    studio.forward.set_transform(cube, at(POSITIONS[index], Vec3::splat(0.4))).unwrap();
    studio.forward.prepare().unwrap();
    let (target, attachments) =
        (studio.gpu.target(SIZE), Attachments::new(&studio.gpu.device, SIZE, FORMAT.into()).unwrap());
    let mut encoder = studio.gpu.device.create_command_encoder(&Default::default());
    studio.forward.render(&mut encoder, studio.view, (&target, &attachments), wgpu::Color::WHITE).unwrap();
    (encoder.finish(), target)
}

#[test]
fn every_submitted_frame_is_right_whatever_became_of_the_others() {
    let gpu = gpu();
    // The order in which two recorded frames are submitted. One that is missing is dropped or never submitted.
    let orders: [&[usize]; 4] = [&[1], &[0, 1], &[1, 0], &[]];
    for (light, order) in each_light().into_iter().flat_map(|light| orders.map(|order| (light, order))) {
        let mut studio = Studio::new(&gpu);
        let cube = studio.add_cube(POSITIONS[2], Vec3::splat(0.4));
        // These keep the projections constant, so that slices are patched.
        for corner in [vec3(-1.5, 4.0, -3.0), vec3(1.5, 2.0, 3.0)] {
            let corner = studio.add_cube(corner, Vec3::splat(0.1));
            studio.edit(corner, |corner| corner.layers = 0);
        }
        studio.show_light(light);
        let camera = studio.shoot().camera;
        let assert_shadow_at = |image, index: usize| {
            let shot = Shot { image, camera };
            let levels = POSITIONS.map(|position| shot.level(shadow_on_floor(light, position)));
            assert_eq!(
                levels,
                std::array::from_fn(|other| if other == index { 0 } else { 255 }),
                "{order:?}"
            );
        };
        let mut frames = [0, 1].map(|index| Some(record_frame(&mut studio, cube, index)));
        for &index in order {
            let (commands, target) = frames[index].take().unwrap();
            gpu.queue.submit([commands]);
            // A frame that is submitted after a later one patches the wrong contents, but only its own image.
            if (order, index) != (&[1, 0], 0) {
                assert_shadow_at(gpu.read(&target), index);
            }
        }
        frames[1] = None;
        assert_shadow_at(studio.shoot().image, 1);
        studio.shoot();
        assert_eq!(studio.report.casters_drawn, 0);
    }
}

#[test]
fn a_light_next_to_a_caster_leaves_the_other_lights_cached() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add_cube(POSITIONS[1], Vec3::splat(0.5));
    each_light().into_iter().for_each(|light| _ = studio.add_light(light));
    let before = studio.shoot();
    let (kept_count, format) = (studio.report.slices_drawn, studio.forward.shadows().plan().array.format);
    let light = studio.add_light(PointLight::new(POSITIONS[1] + Vec3::Y * 0.52, 30.0));
    studio.shoot();
    assert_eq!(
        (studio.report.slices_kept, studio.forward.shadows().plan().array.format),
        (kept_count, format)
    );
    studio.forward.remove_light(light).unwrap();
    studio.shoot().assert_like(&before, 0, 0);
    assert_eq!(studio.report.casters_drawn, 0);
}

#[test]
fn the_array_keeps_its_contents_when_it_grows() {
    let gpu = gpu();
    let mut pair = create_pair(&gpu, |studio| {
        studio.add_cube(POSITIONS[1], Vec3::splat(0.5));
        studio.show_light(studio::spot());
    });
    let mut byte_counts = Vec::new();
    for _ in 0..20 {
        let [cached, uncached] = pair.each_mut().map(|(studio, ())| {
            studio.add_light(studio::spot());
            studio.shoot()
        });
        cached.assert_like(&uncached, 0, 0);
        byte_counts.push((pair[0].0.report.bytes, pair[0].0.report.slices_drawn));
    }
    assert!(byte_counts[19].0 > 4 * byte_counts[0].0);
    // The layers are repacked when their size doubles.
    assert!(
        byte_counts[1..].iter().filter(|(_, drawn_count)| *drawn_count > 1).count() <= 1,
        "{byte_counts:?}"
    );
}
