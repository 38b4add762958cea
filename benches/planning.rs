//! Planning time and memory, with no GPU: `cargo bench --bench planning`.

use criterion::{BenchmarkId, Criterion};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, vec3};
use inpass::*;

#[path = "../tests/core/heap.rs"]
mod heap;

const LAMPS_ACROSS: usize = 16;

/// A square field of boxes, three units apart, under a sun and 255 lamps, seen from high above one edge.
struct Field {
    scene: ShadowScene<()>,
    planner: Planner,
    view: ViewId,
    casters: Vec<(CasterId, Vec3)>,
    width: f32,
    frame: u32,
}

impl Field {
    fn new(count: usize) -> Self {
        let mut scene = ShadowScene::new(ArrayLimits::from(&wgpu::Limits::default()));
        let across = (count as f32).sqrt().ceil() as usize;
        let width = across as f32 * 3.0;
        let place = |i: usize, across: usize| {
            (vec3((i % across) as f32, 0.0, (i / across) as f32) + 0.5) * width / across as f32
        };
        let mesh = scene.insert_mesh((), Bounds::new(Vec3::splat(-0.5), Vec3::splat(0.5))).unwrap();
        let places = (0..count).map(|i| place(i, across).with_y(0.5));
        let casters = places
            .map(|place| (scene.add_caster(mesh, Mat4::from_translation(place)).unwrap(), place))
            .collect();
        scene.add_receiver(Bounds::new(Vec3::ZERO, vec3(width, 1.0, width)), Mat4::IDENTITY).unwrap();

        scene
            .add_light(DirectionalLight {
                distance: Some(150.0),
                ..DirectionalLight::new(vec3(-0.7, -0.6, 0.2))
            })
            .unwrap();
        // Lamps grow with the field, so that each caster stays in the range of about the same number.
        let (range, shadow) =
            (0.8 * width / LAMPS_ACROSS as f32, ShadowOptions { size: 256, ..Default::default() });
        for i in 1..LAMPS_ACROSS * LAMPS_ACROSS {
            let position = place(i, LAMPS_ACROSS).with_y(0.4 * range);
            let added = match i % 2 {
                0 => scene.add_light(PointLight { shadow, ..PointLight::new(position, range) }),
                _ => scene.add_light(SpotLight { shadow, ..SpotLight::new(position, Vec3::NEG_Y, range) }),
            };
            added.unwrap();
        }
        let view = scene.add_view(camera(width, 0.0)).unwrap();
        let mut field = Self {
            scene,
            planner: Planner::new(Settings::default()).unwrap(),
            view,
            casters,
            width,
            frame: 0,
        };
        field.plan(0);
        field
    }

    /// Moves the camera and the first `movers` casters, and plans a frame.
    fn plan(&mut self, movers: usize) -> usize {
        self.frame += 1;
        let sway = (self.frame as f32 * 0.1).sin();
        self.scene.set_camera(self.view, camera(self.width, sway)).unwrap();
        for &(caster, place) in &self.casters[..movers] {
            self.scene.set_transform(caster, Mat4::from_translation(place + Vec3::X * 0.4 * sway)).unwrap();
        }
        self.planner.plan(&mut self.scene).instances.len()
    }
}

fn camera(width: f32, sway: f32) -> Camera {
    let eye = vec3(width / 2.0 + 2.0 * sway, width / 12.0, width);
    let view_from_world = view::look_at_mat4(eye, vec3(width / 2.0, 0.0, width * 0.75), Vec3::Y);
    Camera::new(view_from_world, directx::perspective(0.9, 16.0 / 9.0, 0.5, 2.0 * width))
        .with_size(1920, 1080)
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("planning");
    for count in [10_000, 100_000] {
        let held_before = heap::bytes_held_by_this_thread();
        let mut field = Field::new(count);
        for (name, movers) in [("casters rest", 0), ("all move", count)] {
            group
                .bench_function(BenchmarkId::new(name, count), |bencher| bencher.iter(|| field.plan(movers)));
        }
        println!("memory/{count}: {} KiB", (heap::bytes_held_by_this_thread() - held_before) >> 10);
    }
}
