//! The planner keeps what is cached while memory lasts, and releases what is no longer used.

use glam::{Mat4, Vec3, vec3};
use inpass::*;

use crate::heap::bytes_held_by_this_thread;
use crate::shapes::{self, at};

struct Fixture {
    scene: ShadowScene<()>,
    planner: Planner,
    mesh: MeshId,
    view: ViewId,
}

impl Fixture {
    /// A floor with a grid of boxes, 3 units apart.
    fn new(side_count: i32) -> Self {
        let mut scene = ShadowScene::new(ArrayLimits::from(&wgpu::Limits::default()));
        let bounds = Bounds::new(Vec3::NEG_ONE, Vec3::ONE);
        let mesh = scene.insert_mesh((), bounds).unwrap();
        scene.add_receiver(bounds, at(Vec3::ZERO, vec3(200.0, 1.0, 200.0))).unwrap();
        for index in 0..side_count * side_count {
            let position = vec3(
                (index % side_count - side_count / 2) as f32,
                0.2,
                (index / side_count - side_count / 2) as f32,
            );
            scene.add_caster(mesh, at(position * 3.0, Vec3::splat(0.5))).unwrap();
        }
        let view =
            scene.add_view(shapes::camera(vec3(0.0, 8.0, 20.0), Vec3::ZERO).with_size(1920, 1440)).unwrap();
        Self { scene, planner: Planner::new(Settings::default()).unwrap(), mesh, view }
    }

    /// Point lights on a spiral of this radius.
    fn add_lights(&mut self, count: usize, radius: f32, size: u32) -> Vec<LightId> {
        let add_light = |index: usize| {
            let (sin, cos) = (index as f32 * 2.4).sin_cos();
            let position =
                vec3(sin, 0.0, cos) * radius * (index as f32 / count as f32).sqrt() + Vec3::Y * 3.0;
            let shadow = ShadowOptions { size, ..Default::default() };
            self.scene.add_light(PointLight { shadow, ..PointLight::new(position, 12.0) }).unwrap()
        };
        (0..count).map(add_light).collect()
    }

    fn plan(&mut self) -> &FrameReport {
        self.planner.plan(&mut self.scene);
        self.planner.report()
    }
}

#[test]
fn a_static_scene_keeps_every_slice_over_budget() {
    for light_count in (130..600).step_by(47) {
        let mut fixture = Fixture::new(14);
        fixture.add_lights(light_count, 18.0, 1024);
        assert!(!fixture.plan().reduced_lights.is_empty());
        let report = fixture.plan();
        assert!(report.slices_kept > 0 && report.unshadowed_lights.is_empty());
        assert_eq!((report.slices_drawn, report.casters_drawn), (0, 0), "{light_count} lights");
    }
}

#[test]
fn slices_out_of_view_stay_cached_while_the_camera_turns() {
    let mut fixture = Fixture::new(40);
    fixture.add_lights(80, 55.0, 256);
    // A planner with no renderer discards its contents when the array grows, which it does in the first turn.
    let drawn_counts = [0, 1, 2].map(|_| {
        let count_drawn = |step: u32| {
            let (sin, cos) = (step as f32 / 100.0 * std::f32::consts::TAU).sin_cos();
            let camera = shapes::camera(Vec3::Y * 2.0, vec3(sin, 1.9, cos)).with_size(1280, 960);
            fixture.scene.set_camera(fixture.view, camera).unwrap();
            fixture.plan().slices_drawn
        };
        (0..100).map(count_drawn).sum::<usize>()
    });
    assert!(drawn_counts[0] > 200 && drawn_counts[2] == 0, "{drawn_counts:?}");
}

#[test]
fn the_array_shrinks_some_time_after_lights_or_views_are_removed() {
    let mut fixture = Fixture::new(14);
    let mut lights = fixture.add_lights(150, 18.0, 512);
    let peak = fixture.plan().bytes;
    lights.drain(20..).for_each(|light| fixture.scene.remove_light(light).unwrap());
    assert_eq!(fixture.plan().bytes, peak);
    let remaining = (0..150).map(|_| fixture.plan().bytes).last().unwrap();
    assert!(remaining * 4 < peak, "{remaining} of {peak}");

    let mut fixture = Fixture::new(14);
    fixture.scene.add_light(DirectionalLight::new(vec3(1.0, -1.0, 0.3))).unwrap();
    let (before, camera) = (fixture.plan().bytes, fixture.scene.camera(fixture.view).unwrap());
    let views = [(); 6].map(|()| fixture.scene.add_view(camera).unwrap());
    assert!(fixture.plan().bytes > 4 * before);
    views.into_iter().for_each(|view| fixture.scene.remove_view(view).unwrap());
    assert_eq!((0..150).map(|_| fixture.plan().bytes).last(), Some(before));
}

#[test]
fn the_heap_shrinks_after_casters_are_removed() {
    let mut fixture = Fixture::new(4);
    fixture.scene.add_light(DirectionalLight::new(vec3(1.0, -1.0, 0.3))).unwrap();
    fixture.plan();
    let before = bytes_held_by_this_thread();
    let add_caster = |index: u32| {
        let position = vec3((index % 300) as f32 - 150.0, 5.0, (index / 300) as f32 - 150.0) * 0.1;
        fixture.scene.add_caster(fixture.mesh, Mat4::from_translation(position)).unwrap()
    };
    let casters: Vec<_> = (0..90_000).map(add_caster).collect();
    fixture.plan();
    let peak = bytes_held_by_this_thread() - before;
    casters.into_iter().for_each(|caster| fixture.scene.remove_caster(caster).unwrap());
    (0..20).for_each(|_| _ = fixture.plan());
    let remaining = bytes_held_by_this_thread() - before;
    assert!(remaining * 6 < peak, "{remaining} of {peak}");
}
