//! What the compute tier adds: few draw calls and uploads, and culling against a depth prepass.

use glam::{Vec3, vec3};
use inpass::forward::{AlphaMode, Attachments, FrameTimestamps, LightShadow, Object, PbrMaterial};
use inpass::{DeviceTier, Light, PointLight, util};

use crate::gpu::{FORMAT, Gpu, gpu, other_gpus};
use crate::probe::Probe;
use crate::shapes::{self, SIZE, at};
use crate::studio::{self, Studio};

#[test]
fn many_distinct_meshes_share_their_bindings_and_a_move_uploads_little() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    let objects: Vec<_> = (0..900)
        .map(|index| {
            let mesh = studio.forward.add_mesh(&shapes::cube()).unwrap();
            studio.add(
                mesh,
                at(vec3((index % 30) as f32 - 15.0, 1.0, (index / 30) as f32 - 15.0) * 0.3, Vec3::splat(0.1)),
            )
        })
        .collect();
    studio.add_light(studio::spot());
    studio.shoot();
    let first = studio.report.clone();
    assert!(first.casters_drawn > 900);
    if gpu.device.features().contains(DeviceTier::OPTIONAL_FEATURES) && !gpu.is_gl() {
        assert!(first.draw_calls < 8, "{first:?}");
    }
    for frame in 0..3 {
        studio
            .forward
            .set_transform(objects[435], at(vec3(0.01 * frame as f32, 0.3, 0.0), Vec3::splat(0.1)))
            .unwrap();
        studio.shoot();
    }
    assert!(
        studio.report.bytes_uploaded > 0 && studio.report.bytes_uploaded * 20 < first.bytes_uploaded,
        "{:?}",
        studio.report
    );
    studio.shoot();
    assert_eq!((studio.report.draw_calls, studio.report.bytes_uploaded), (0, 0));
}

/// A point in the shadow of a cube that is behind a wall.
const HIDDEN_POINT: Vec3 = vec3(0.0, 0.0, -12.0);

/// Draws frames in which overlapping lights move on both sides of a wall. Returns them, and the visibility of
/// `HIDDEN_POINT` from the first light.
fn draw_rooms(gpu: &Gpu, sample_count: u32) -> (Vec<crate::shot::Shot>, u8) {
    let mut studio = Studio::new(gpu);
    studio.edit_view(|view| view.target.samples = sample_count);
    studio.set_camera(shapes::camera(vec3(0.0, 3.0, 7.0), vec3(0.0, 1.0, 0.0)));
    studio.add_cube(vec3(0.0, 4.0, -4.0), vec3(20.0, 4.0, 0.2));
    studio.add_cube(HIDDEN_POINT + Vec3::Y * 1.5, Vec3::splat(0.5));
    for x in [-2.0, 0.0, 2.0] {
        studio.add(studio.sphere, at(vec3(x, 0.6, x * 0.5), Vec3::splat(0.5)));
    }
    let glass =
        studio.forward.add_material(PbrMaterial { alpha_mode: AlphaMode::Blend, ..Default::default() });
    studio
        .forward
        .add_object(Object {
            casts: false,
            ..Object::new(studio.plane, glass, at(vec3(1.0, 2.0, 4.0), Vec3::splat(0.6)))
        })
        .unwrap();
    studio.add_cube(vec3(0.5, 3.5, 2.5), Vec3::splat(0.15));

    let get_light = |index: usize, frame: u32| {
        let origin = if index == 0 {
            HIDDEN_POINT + Vec3::Y * 4.0
        } else {
            vec3(index as f32 * 0.3 - 3.0, 5.0, (index % 3) as f32)
        };
        let mut light =
            PointLight::new(origin + Vec3::X * 0.02 * frame as f32, if index == 0 { 7.0 } else { 30.0 });
        light.shadow.size = 64;
        Light::new(light, Vec3::splat(4.0))
    };
    let lights: Vec<_> = (0..20)
        .map(|index| studio.forward.add_light(get_light(index, 0), LightShadow::Own).unwrap())
        .collect();
    let draw_frame = |frame: u32| {
        for (index, &light) in lights.iter().enumerate() {
            // The lights rest in the last frames.
            studio.forward.set_light(light, get_light(index, frame.min(4)), LightShadow::Own).unwrap();
        }
        let shot = studio.shoot();
        let hidden_light = studio.forward.shadow_of(lights[0]).unwrap().unwrap();
        (
            shot,
            Probe::new(gpu, &[HIDDEN_POINT]).visibilities(
                studio.forward.shadows(),
                studio.view,
                hidden_light,
            )[0],
        )
    };
    let (shots, visibilities): (Vec<_>, Vec<_>) = (0..6).map(draw_frame).unzip();
    assert_eq!(visibilities[5], 0, "a light that rests has all its casters");
    (shots, visibilities[4])
}

#[test]
fn casters_behind_a_wall_are_culled_and_the_image_stays_the_same() {
    let gpu = gpu();
    let others = other_gpus(&gpu);
    for sample_count in [1, 4] {
        let devices = [&*gpu].into_iter().chain(others);
        let results: Vec<_> = devices
            .map(|gpu| (DeviceTier::from_device(&gpu.device), draw_rooms(gpu, sample_count)))
            .collect();
        for (tier, (shots, hidden_visibility)) in &results {
            assert_eq!(*hidden_visibility, if *tier == DeviceTier::Compute { 255 } else { 0 });
            shots.iter().zip(&results[0].1.0).for_each(|(shot, expected)| shot.assert_same(expected));
        }
    }
}

#[test]
fn every_timestamp_is_written_in_order_also_when_nothing_is_drawn() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add_cube(Vec3::Y, Vec3::ONE);
    studio.add_light(studio::sun());
    let (target, attachments) =
        (gpu.target(SIZE), Attachments::new(&gpu.device, SIZE, FORMAT.into()).unwrap());
    let count = FrameTimestamps::QUERY_COUNT;
    let query_set = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
        label: None,
        ty: wgpu::QueryType::Timestamp,
        count,
    });
    let [resolved, readback] =
        [wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC, wgpu::BufferUsages::MAP_READ]
            .map(|usage| util::buffer(&gpu.device, "timestamps", (count * wgpu::QUERY_SIZE).into(), usage));
    let mut previous_end = 0;
    for has_draws in [true, false] {
        assert_eq!(studio.forward.prepare().unwrap().draw_calls > 0, has_draws);
        gpu.submit(|encoder| {
            let timestamps = FrameTimestamps::from_query_set(&query_set, 0);
            studio
                .forward
                .render_with(encoder, studio.view, (&target, &attachments), wgpu::Color::BLACK, &timestamps)
                .unwrap();
        });
        gpu.wait();
        gpu.submit(|encoder| {
            encoder.resolve_query_set(&query_set, 0..count, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &readback, 0, None);
            encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
        });
        gpu.wait();
        let ticks: [[u64; 2]; 3] = bytemuck::pod_read_unaligned(&readback.get_mapped_range(..).unwrap());
        readback.unmap();
        assert!(ticks.iter().all(|&[start, end]| previous_end < start && start <= end), "{ticks:?}");
        previous_end = ticks[2][1];
    }
}
