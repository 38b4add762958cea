//! No acne, no detached shadows and no leaks, with the default bias.

use glam::{Vec3, vec3};
use inpass::{Bias, DirectionalLight, LightShape, Settings, ShadowOptions};

use crate::gpu::gpu;
use crate::shapes::{self, at};
use crate::studio::{self, FILTERS, Studio, each_light};

fn sun_at(degrees: f32, shadow: ShadowOptions) -> DirectionalLight {
    let (sin, cos) = degrees.to_radians().sin_cos();
    DirectionalLight { shadow, ..DirectionalLight::new(vec3(cos, -sin, 0.2 * cos)) }
}

#[test]
fn from_noon_to_dusk_the_floor_is_lit_and_shadows_start_at_the_foot() {
    let gpu = gpu();
    let mut studio =
        Studio::with(&gpu, Some(Settings { texels_per_pixel: f32::INFINITY, ..Default::default() }));
    studio.add_cube(Vec3::Y, vec3(1.0, 1.0, 2.0));
    studio.set_camera(shapes::camera(vec3(3.0, 9.0, 1.0), vec3(0.0, 0.0, 0.0)));
    let light = studio.show_light(studio::sun());
    let sizes = [256, 1024, 512, 2048];
    for (i, degrees) in [90.0_f32, 60.0, 30.0, 10.0, 5.0, 2.0].into_iter().enumerate() {
        for (j, filter) in FILTERS.into_iter().enumerate() {
            let size = if (i, j) == (2, 0) { 4096 } else { sizes[(i + j) % sizes.len()] };
            studio.set_light(light, sun_at(degrees, ShadowOptions { size, filter, ..Default::default() }));
            let shot = studio.shoot();
            let case = format!("{degrees}°, {filter:?}, {size}");
            for step in 0..40 {
                let open_floor = vec3(-3.0 - step as f32 * 0.03, 0.0, step as f32 * 0.1 - 2.0);
                assert!(shot.level(open_floor) >= 251, "acne at {case}: {}", shot.save("acne"));
            }
            assert!(shot.level(vec3(0.0, 2.0, 0.0)) >= 251, "acne on top at {case}");
            // The shadow is dark two texels and the filter's reach from the foot, as they lie on the floor. A pixel
            // is 0.04 wide. The coarsest maps at dusk stretch that past the picture's edge.
            let gap = 0.05
                + (2.0 + [1.0, 2.0, 3.0, 4.0, 1.0][j]) * studio.widest_texel() / degrees.to_radians().sin();
            if degrees < 90.0 && gap < 2.5 {
                assert!(
                    shot.level(vec3(1.0 + gap, 0.0, 0.3)) < 32,
                    "detached at {case}: {}",
                    shot.save("gap")
                );
            }
        }
    }
}

#[test]
fn a_closed_box_with_thin_walls_is_dark_inside() {
    let gpu = gpu();
    for mut shape in each_light() {
        let mut studio = Studio::new(&gpu);
        for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            studio.add_cube(vec3(0.0, 2.1, 0.0) + axis * 2.0, Vec3::splat(2.03) - axis.abs() * 2.0);
        }
        studio.set_camera(shapes::camera(vec3(-1.5, 3.0, 1.5), vec3(1.5, 1.0, -1.0)));
        let light = studio.add_light(shape);
        for filter in FILTERS {
            shape.options_mut().filter = filter;
            studio.set_light(light, shape);
            let shot = studio.shoot();
            assert_eq!(shot.count_below(5), shot.image.len() / 4, "{shape:?}: {}", shot.save("leak"));
        }
    }
}

#[test]
fn one_default_serves_a_tabletop_and_a_landscape() {
    let gpu = gpu();
    let shoot = |light: LightShape, scale: f32| {
        let mut studio = Studio::new(&gpu);
        studio.forward.set_transform(studio.floor, at(Vec3::ZERO, Vec3::splat(20.0 * scale))).unwrap();
        // Turned, because a face that is edge-on to the light may come out either way.
        studio.add(
            studio.cube,
            glam::Mat4::from_rotation_y(1.0) * at(Vec3::Y * 0.5 * scale, Vec3::splat(0.5 * scale)),
        );
        studio.add(studio.sphere, at(vec3(-2.0, 1.0, 2.0) * scale, Vec3::splat(scale)));
        let projection =
            glam::camera::rh::proj::directx::perspective(0.8, 4.0 / 3.0, 0.25 * scale, 100.0 * scale);
        studio.set_camera(shapes::camera_with(vec3(2.0, 10.0, 9.0) * scale, Vec3::ZERO, projection));
        studio.show_light(match light {
            LightShape::Spot(spot) => {
                inpass::SpotLight::new(spot.position * scale, spot.direction, spot.range * scale).into()
            }
            LightShape::Point(point) => {
                inpass::PointLight::new(point.position * scale, point.range * scale).into()
            }
            sun => sun,
        });
        studio.shoot()
    };
    for light in each_light() {
        let ordinary = shoot(light, 1.0);
        for scale in [0.001, 1000.0] {
            shoot(light, scale).assert_like(&ordinary, 128, ordinary.count_below(128) / 20);
        }
    }
}

#[test]
fn a_light_can_override_its_bias() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add_cube(vec3(0.0, 0.2, 0.0), vec3(2.0, 0.01, 2.0));
    let light = studio.show_light(studio::sun());
    let mut dark_pixels = |slope, constant| {
        studio.set_light(
            light,
            sun_at(30.0, ShadowOptions { bias: Bias { slope, constant }, ..Default::default() }),
        );
        studio.shoot().count_below(240)
    };
    let by_default = dark_pixels(Bias::default().slope, Bias::default().constant);
    for (slope, constant) in [(200.0, 0.0), (0.0, 200.0)] {
        assert!(dark_pixels(slope, constant) < by_default / 2, "a huge bias loses the shadow");
    }
}
