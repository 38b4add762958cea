//! Random scenes on the GPU: nothing that saves work may change the picture, and nothing may pile up.

use glam::{Mat4, Vec3, vec3};
use inpass::forward::{LightHandle, LightShadow, ObjectHandle, Show};
use inpass::{
    CasterId, FitScene, Light, LightShape, LightSource, Settings, ShadowMap, ShadowMapSlice, ShadowOptions,
};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::gpu::{Gpu, gpu, other_gpus};
use crate::random::{self, Edit, pick, take};
use crate::shapes::at;
use crate::studio::Studio;

const SIZE: (u32, u32) = (96, 72);

struct Edited<'a> {
    studio: Studio<'a>,
    lights: Vec<LightHandle>,
    objects: Vec<ObjectHandle>,
}

impl<'a> Edited<'a> {
    fn new(gpu: &'a Gpu, settings: Settings) -> Self {
        let mut studio = Studio::with(gpu, Some(settings));
        studio.forward.set_transform(studio.floor, at(Vec3::Y * -6.0, Vec3::splat(20.0))).unwrap();
        Self { studio, lights: Vec::new(), objects: Vec::new() }
    }

    fn unlit(gpu: &'a Gpu, edits: &[Edit]) -> Self {
        let mut edited = Self::new(gpu, Settings::default());
        edits.iter().filter(|edit| !matches!(edit, Edit::AddLight(_))).for_each(|edit| edited.apply(edit));
        edited
    }

    fn apply(&mut self, edit: &Edit) {
        let Self { studio, lights, objects } = self;
        match *edit {
            Edit::AddCaster(place) => objects
                .push(studio.add(if objects.len() % 4 == 0 { studio.plane } else { studio.cube }, place)),
            Edit::MoveCaster(i, place) => {
                pick(objects, i).into_iter().for_each(|id| studio.forward.set_transform(id, place).unwrap())
            }
            Edit::RemoveCaster(i) => {
                take(objects, i).into_iter().for_each(|id| studio.forward.remove_object(id).unwrap())
            }
            Edit::AddLight(light) => lights.push(studio.add_light(light)),
            Edit::SetLight(i, light) => {
                pick(lights, i).into_iter().for_each(|id| studio.set_light(id, light))
            }
            Edit::RemoveLight(i) => {
                take(lights, i).into_iter().for_each(|id| studio.forward.remove_light(id).unwrap())
            }
            Edit::SetCamera(camera) => studio.set_camera(camera),
        }
    }
}

fn scene() -> impl Strategy<Value = Vec<Edit>> {
    let casters = prop::collection::vec(random::transform().prop_map(Edit::AddCaster), 10..40);
    let lights = prop::collection::vec(random::light().prop_map(Edit::AddLight), 1..4);
    (casters, lights, random::camera(SIZE))
        .prop_map(|(casters, lights, camera)| [casters, lights, vec![Edit::SetCamera(camera)]].concat())
}

/// A light's own fit, but with every caster in every slice and no thought for the view.
struct Unculled {
    light: LightShape,
    casters: Vec<CasterId>,
}

impl ShadowMap for Unculled {
    fn source(&self) -> LightSource {
        self.light.source()
    }

    fn options(&self) -> ShadowOptions {
        self.light.options()
    }

    fn slice_count(&self) -> usize {
        self.light.slice_count()
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        let mut slices = self.light.fit(scene);
        slices
            .iter_mut()
            .filter(|slice| !slice.casters.is_empty())
            .for_each(|slice| slice.casters.clone_from(&self.casters));
        slices
    }
}

/// Whether the way from a point to a light passes through a box or a square, by the slab method.
fn is_blocked(point: Vec3, to_light: Vec3, length: f32, shapes: &[(Mat4, Vec3)]) -> bool {
    shapes.iter().any(|&(model_from_world, half_size)| {
        let (origin, direction) =
            (model_from_world.transform_point3(point), model_from_world.transform_vector3(to_light));
        let (a, b) = ((-half_size - origin) / direction, (half_size - origin) / direction);
        // A lamp shines out of a closed mesh.
        let (entry, exit) = (a.min(b).max_element(), a.max(b).min_element());
        entry.max(0.0) <= exit && exit < length
    })
}

proptest! {
    #![proptest_config(random::config(24))]

    #[test]
    fn caching_never_changes_the_picture(scene in scene(), edits in prop::collection::vec(random::edit(SIZE), 12)) {
        let gpu = gpu();
        let mut both = [true, false].map(|cache| Edited::new(&gpu, Settings { cache, ..Default::default() }));
        both.iter_mut().for_each(|edited| scene.iter().for_each(|edit| edited.apply(edit)));
        for edit in &edits {
            let [cached, uncached] = both.each_mut().map(|edited| {
                edited.apply(edit);
                edited.studio.shoot()
            });
            prop_assert_eq!(cached.differences(&uncached, 0), 0);
        }
    }

    #[test]
    fn neither_the_cache_nor_the_tier_changes_the_image_under_lost_frames_and_memory_pressure(
        scene in scene(),
        steps in prop::collection::vec((prop::option::weighted(0.3, random::edit(SIZE)), prop::bool::weighted(0.15)), 14),
        memory_budget in prop::sample::select(&[256 << 20, 1 << 20, 96 << 10][..]),
    ) {
        let gpu = gpu();
        let variants = [(&*gpu, true), (&*gpu, false)].into_iter().chain(other_gpus(&gpu).iter().map(|gpu| (gpu, true)));
        let create_scene = |(gpu, cache)| {
            let mut edited = Edited::new(gpu, Settings { cache, memory_budget, ..Default::default() });
            scene.iter().for_each(|edit| edited.apply(edit));
            // It has enough triangles for slices to get static layers.
            let terrain = edited.studio.forward.add_mesh(&crate::shapes::terrain(20)).unwrap();
            edited.studio.add(terrain, at(Vec3::Y * -5.0, vec3(9.0, 2.0, 9.0)));
            let mover = edited.studio.add_cube(Vec3::ZERO, Vec3::ONE);
            (edited, mover)
        };
        let mut scenes: Vec<_> = variants.map(create_scene).collect();
        for (frame, (edit, is_dropped)) in steps.iter().enumerate() {
            let draw_frame = |(edited, mover): &mut (Edited, ObjectHandle)| {
                edit.iter().for_each(|edit| edited.apply(edit));
                let studio = &mut edited.studio;
                studio.forward.set_transform(*mover, at(vec3(0.03 * frame as f32, -3.0, 0.0), Vec3::splat(0.7))).unwrap();
                if *is_dropped {
                    studio.forward.prepare().unwrap();
                    studio.forward.shadows().render(&mut studio.gpu.device.create_command_encoder(&Default::default()));
                }
                studio.shoot()
            };
            let shots: Vec<_> = scenes.iter_mut().map(draw_frame).collect();
            prop_assert!(scenes[0].0.studio.report.bytes <= memory_budget);
            shots[1..].iter().for_each(|shot| shot.assert_same(&shots[0]));
        }
    }

    #[test]
    fn culling_casters_never_changes_the_picture(scene in scene(), light in random::light()) {
        let gpu = gpu();
        let mut edited = Edited::unlit(&gpu, &scene);
        let studio = &mut edited.studio;
        let handle = studio.show_light(light);
        let culled = studio.shoot();
        let objects = edited.objects.iter().chain([&studio.floor]);
        let casters = objects.filter_map(|&object| studio.forward.caster(object).unwrap()).collect();
        let map = studio.forward.shadows_mut().add_light(Unculled { light, casters }).unwrap();
        studio.forward.set_light(handle, Light::new(light, Vec3::ONE), LightShadow::Map(map)).unwrap();
        studio.shoot().assert_same(&culled);
    }
}

proptest! {
    #![proptest_config(random::config(100))]

    /// Whatever fitting, culling or the light lists leave out would show here.
    #[test]
    fn the_floor_is_lit_where_rays_reach_it(scene in scene(), mut light in random::light()) {
        let gpu = gpu();
        let mut edited = Edited::unlit(&gpu, &scene);
        let studio = &mut edited.studio;
        *light.options_mut() = ShadowOptions::default();
        let mut shapes = Vec::new();
        for &object in &edited.objects {
            studio.edit(object, |object| object.layers = 0);
            let object = studio.forward.object(object).unwrap();
            shapes.push((object.transform.inverse(), Vec3::ONE.with_y(f32::from(object.mesh == studio.cube))));
        }
        studio.forward.add_light(Light::new(light, Vec3::splat(1e9)), LightShadow::Own).unwrap();
        let shot = studio.shoot();

        let camera = shot.camera;
        let world_from_clip = (camera.clip_from_view * camera.view_from_world).inverse();
        let truth = |x: f32, y: f32| {
            let clip = glam::vec2(x / SIZE.0 as f32 * 2.0 - 1.0, 1.0 - y / SIZE.1 as f32 * 2.0);
            let [start, further] = [f32::from(camera.is_reversed()), 0.5].map(|depth| world_from_clip.project_point3(clip.extend(depth)));
            let point = start.lerp(further, (-6.0 - start.y) / (further.y - start.y));
            let depth = camera.forward().dot(point - camera.eye());
            let (to_light, length, is_reached) = match light {
                LightShape::Directional(sun) if sun.distance.is_some_and(|distance| depth > 0.9 * distance) => return None,
                LightShape::Directional(sun) => (-sun.direction, f32::MAX, true),
                LightShape::Point(bulb) => (bulb.position - point, 1.0, bulb.position.distance(point) < bulb.range),
                LightShape::Spot(spot) => {
                    let is_in_cone = spot.direction.angle_between(point - spot.position) < spot.outer_angle;
                    (spot.position - point, 1.0, is_in_cone && spot.position.distance(point) < spot.range)
                }
            };
            let is_seen = start.y > -6.0 && further.y < start.y && point.abs().max_element() < 20.0 && depth < 49.0;
            is_seen.then(|| is_reached && to_light.y > 0.0 && !is_blocked(point, to_light, length, &shapes))
        };
        let (mut judged, mut wrong) = (0, 0);
        for (x, y, pixel) in shot.image.enumerate_pixels().step_by(3) {
            // Only pixels whose surroundings agree, since an edge may fall a texel either way.
            let around = [(0.5, 0.5), (-1.0, -1.0), (2.0, -1.0), (-1.0, 2.0), (2.0, 2.0)].map(|(dx, dy)| truth(x as f32 + dx, y as f32 + dy));
            if let Some(is_lit) = around[0].filter(|_| around.iter().all(|other| *other == around[0])) {
                judged += 1;
                wrong += usize::from((pixel[0] > 128) != is_lit);
            }
        }
        prop_assert!(wrong <= 2 + judged / 200, "{wrong} of {judged} are wrong: {}", shot.save("rays"));
    }
}

#[test]
fn ten_thousand_frames_of_random_changes_leave_nothing_behind() {
    let gpu = gpu();
    let mut edited = Edited::new(&gpu, Settings::default());
    let (mut runner, edits) = (TestRunner::new(random::config(1)), random::edit((8, 8)));
    edited.studio.edit_view(|view| (view.camera.size, view.show) = ((8, 8).into(), Show::Shaded));
    let target = gpu.target((8, 8));
    let attachments =
        inpass::forward::Attachments::new(&gpu.device, (8, 8), crate::gpu::FORMAT.into()).unwrap();
    // The same 2,000 frames five times, each time from an empty scene, so that any growth is a leak.
    let script: Vec<_> = (0..2000).map(|_| edits.new_tree(&mut runner).unwrap().current()).collect();
    let mut usage = Vec::with_capacity(5);
    for _ in 0..5 {
        let mut made = 0;
        for edit in &script {
            let is_full = matches!(edit, Edit::AddLight(_) if edited.lights.len() == 6);
            edited.apply(if is_full { &Edit::RemoveLight(0) } else { edit });
            let forward = &mut edited.studio.forward;
            made += forward.prepare().unwrap().pipelines_created;
            gpu.submit(|encoder| {
                forward
                    .render(encoder, edited.studio.view, (&target, &attachments), wgpu::Color::BLACK)
                    .unwrap()
            });
            gpu.wait();
        }
        let array_bytes = edited.studio.forward.shadows().report().bytes;
        (0..edited.lights.len()).for_each(|_| edited.apply(&Edit::RemoveLight(0)));
        (0..edited.objects.len()).for_each(|_| edited.apply(&Edit::RemoveCaster(0)));
        edited.studio.shoot();
        gpu.wait();
        usage.push((made, array_bytes, crate::heap::bytes_held_by_this_thread()));
    }
    let (second, last) = (usage[1], usage[4]);
    assert!(last.0 == 0 && last.1 <= second.1 && last.2 <= second.2 + (16 << 10), "{usage:?}");
}
