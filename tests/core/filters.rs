//! The kernels.

use glam::{Vec3, vec3};
use inpass::forward::LightShadow;
use inpass::{DirectionalLight, Filter, LightShape, PointLight, Settings};

use crate::gpu::gpu;
use crate::shapes;
use crate::shot::Shot;
use crate::studio::{self, FILTERS, Studio, each_light, shadow_on_floor};

fn soft_pixels(shot: &Shot) -> usize {
    shot.count_below(250) - shot.count_below(6)
}

/// The length of the part of a segment that is neither lit nor dark.
fn penumbra_width(shot: &Shot, from: Vec3, to: Vec3) -> f32 {
    let soft = (0..400).filter(|&i| (6..250).contains(&shot.level(from.lerp(to, i as f32 / 400.0)))).count();
    soft as f32 / 400.0 * from.distance(to)
}

#[test]
fn wider_kernels_give_wider_edges_and_compile_nothing() {
    let gpu = gpu();
    for mut shape in each_light() {
        let mut studio = Studio::new(&gpu);
        studio.edit(studio.floor, |floor| floor.casts = false);
        studio.add_cube(vec3(0.0, 2.0, 0.0), vec3(1.5, 0.01, 1.5));
        shape.options_mut().size = 128;
        let light = studio.show_light(shape);
        studio.shoot();
        let mut widths = Vec::new();
        for filter in FILTERS {
            shape.options_mut().filter = filter;
            studio.set_light(light, shape);
            widths.push(soft_pixels(&studio.shoot()));
            assert_eq!(studio.report.pipelines_created, 0);
        }
        assert!(widths[..4].is_sorted_by(|a, b| a < b), "{widths:?}");
    }
}

#[test]
fn contact_hardening_widens_with_the_caster_s_height_as_geometry_says() {
    let gpu = gpu();
    let lights: [(LightShape, f32); 2] = [
        (DirectionalLight::new(Vec3::NEG_Y).into(), 0.2),
        (PointLight::new(Vec3::Y * 10.0, 30.0).into(), 1.5),
    ];
    for (mut shape, light_size) in lights {
        shape.options_mut().filter = Filter::ContactHardening { light_size };
        let mut studio = Studio::new(&gpu);
        studio.set_camera(shapes::camera(vec3(3.0, 3.0, 4.0), Vec3::ZERO));
        let roof = studio.add_cube(Vec3::ZERO, Vec3::ONE);
        studio.show_light(shape);
        for height in [0.1, 2.0, 4.0] {
            studio
                .forward
                .set_transform(roof, shapes::at(vec3(-2.0, height, 0.0), vec3(2.0, 0.01, 2.0)))
                .unwrap();
            let width = penumbra_width(&studio.shoot(), vec3(-1.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0));
            let expected = light_size
                * if matches!(shape, LightShape::Point(_)) { height / (10.0 - height) } else { height };
            assert!(
                (width - expected).abs() < 0.06 + 0.25 * expected,
                "{width} for {expected} under {shape:?}"
            );
        }
    }
}

#[test]
fn a_thin_pole_far_up_sun_keeps_its_soft_shadow_as_it_moves() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.set_camera(shapes::camera(vec3(0.0, 4.0, 3.0), Vec3::ZERO));
    let pole = studio.add_cube(Vec3::ZERO, Vec3::ONE);
    let mut sun = DirectionalLight::new(Vec3::NEG_Y);
    sun.shadow.filter = Filter::ContactHardening { light_size: 0.5_f32.to_radians() };
    studio.show_light(sun);
    // The slice's near plane steps at least once over these heights.
    for height in [80.0, 94.0, 100.0, 126.0, 130.0] {
        studio.forward.set_transform(pole, shapes::at(Vec3::Y * height, vec3(0.1, 0.1, 10.0))).unwrap();
        let shot = studio.shoot();
        let (width, expected) =
            (penumbra_width(&shot, vec3(-1.2, 0.0, 0.0), vec3(1.2, 0.0, 0.0)), height * 0.00873 + 0.2);
        assert!((width / expected - 1.0).abs() < 0.2, "{width} for {expected}: {}", shot.save("pole"));
    }
}

#[test]
fn no_filter_shows_a_cube_seam() {
    let gpu = gpu();
    let mut lamp = PointLight::new(Vec3::Y * 3.0, 30.0);
    lamp.shadow.size = 128;
    let mut studio = Studio::new(&gpu);
    studio.set_camera(shapes::camera(vec3(2.0, 1.9, 2.0), vec3(3.0, 0.0, 3.0)));
    let roof = studio.add_cube(Vec3::Y * 2.0, vec3(8.0, 0.01, 8.0));
    let light = studio.show_light(lamp);
    for filter in FILTERS {
        lamp.shadow.filter = filter;
        studio.set_light(light, lamp);
        // The view holds the corner where three faces meet: all dark under the roof, and all lit without it.
        studio.edit(roof, |roof| roof.casts = true);
        let shot = studio.shoot();
        assert_eq!(soft_pixels(&shot), 0, "{filter:?}: {}", shot.save("dark"));
        assert_eq!(shot.level(vec3(3.0, 0.0, 3.0)), 0);
        studio.edit(roof, |roof| roof.casts = false);
        assert_eq!(studio.shoot().count_below(250), 0, "{filter:?}");
    }
}

#[test]
fn no_filter_reads_the_slice_next_door() {
    let gpu = gpu();
    for filter in FILTERS {
        let mut lamp = studio::spot();
        (lamp.shadow.filter, lamp.shadow.size) = (filter, 64);
        let shoot = |neighbours: usize| {
            let mut studio =
                Studio::with(&gpu, Some(Settings { texels_per_pixel: f32::INFINITY, ..Default::default() }));
            studio.edit(studio.floor, |floor| floor.casts = false);
            let cube = studio.add_cube(Vec3::Y * 2.0, Vec3::ONE);
            studio.edit(cube, |cube| cube.shadow_layers = 1);
            // The neighbours' slices are full of a lid that lies just before their lamp.
            let lid = studio.add_cube(lamp.position - Vec3::Y, vec3(9.0, 0.01, 9.0));
            studio.edit(lid, |lid| (lid.shadow_layers, lid.layers) = (2, 0));
            let mut lamp = lamp;
            for i in 0..=neighbours {
                lamp.shadow.layers = if i == neighbours / 2 { 1 } else { 2 };
                match lamp.shadow.layers {
                    1 => drop(studio.show_light(lamp)),
                    _ => drop(studio.forward.add_light(studio::light(lamp, Vec3::ONE), LightShadow::Own)),
                }
            }
            studio.shoot()
        };
        let alone = shoot(0);
        assert_eq!(alone.level(shadow_on_floor(lamp.into(), Vec3::Y * 2.0)), 0);
        shoot(150).assert_same(&alone);
    }
}
