//! Each type of light, alone and together, and lights at the edge of what is possible.

use glam::{Vec3, vec3};
use inpass::forward::{LightShadow, PbrMaterial};
use inpass::{
    DirectionalLight, Error, Light, LightShape, PointLight, ShadowStaticPassLightingLogic, SpotLight,
};

use crate::gpu::gpu;
use crate::shapes::{self, at};
use crate::studio::{self, LIGHT_POSITION, Studio, each_light, shadow_on_floor};

const CASTER: Vec3 = vec3(0.0, 3.0, 0.0);

#[test]
fn each_light_throws_a_shadow_of_the_right_place_and_size() {
    let gpu = gpu();
    for light in each_light() {
        let mut studio = Studio::new(&gpu);
        studio.add_cube(CASTER, vec3(0.6, 0.01, 0.6));
        studio.add_light(light);
        let shot = studio.shoot();
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            assert_eq!(shot.level(shadow_on_floor(light, CASTER + side * 0.5)), 0, "{light:?}");
            assert!(shot.level(shadow_on_floor(light, CASTER + side * 0.7)) > 20, "{light:?}");
        }
    }
}

#[test]
fn each_shadow_removes_only_its_own_light_in_any_order() {
    let gpu = gpu();
    let lights: [(LightShape, Vec3); 3] = [
        (studio::sun().into(), Vec3::X),
        (SpotLight::new(vec3(4.0, 8.0, 0.0), vec3(-4.0, -8.0, 0.0), 30.0).into(), Vec3::Y),
        (PointLight::new(vec3(0.0, 8.0, -4.0), 30.0).into(), Vec3::Z),
    ];
    let shoot = |order: [usize; 3], shadow| {
        let mut studio = Studio::new(&gpu);
        studio.edit_view(|view| view.ambient = Vec3::splat(0.1));
        let glowing = PbrMaterial { emissive: Vec3::splat(0.1), ..Default::default() };
        studio.forward.set_material(studio.white, glowing).unwrap();
        studio.add_cube(CASTER, Vec3::splat(0.4));
        for (shape, color) in order.map(|i| lights[i]) {
            studio.forward.add_light(studio::light(shape, color), shadow).unwrap();
        }
        studio.shoot()
    };
    let (shadowed, plain) = (shoot([0, 1, 2], LightShadow::Own), shoot([0, 1, 2], LightShadow::Off));
    for (channel, (shape, _)) in lights.into_iter().enumerate() {
        let point = shadow_on_floor(shape, CASTER);
        let mut expected = plain.color(point);
        assert!(expected[channel] > 70);
        expected[channel] = 51;
        assert_eq!(shadowed.color(point), expected);
    }
    shadowed.assert_same(&shoot([2, 0, 1], LightShadow::Own));
}

#[test]
fn static_and_dynamic_logic_draw_the_same_picture() {
    let gpu = gpu();
    let lamp = |i: usize| -> LightShape {
        let position = vec3(i as f32 * 1.5 - 5.0, 4.0, (i % 3) as f32 * 3.0 - 3.0);
        if i.is_multiple_of(2) {
            PointLight::new(position, 7.0).into()
        } else {
            SpotLight::new(position, Vec3::NEG_Y, 9.0).into()
        }
    };
    for lamps in [0, 1, 2, 7] {
        let mut studio = Studio::new(&gpu);
        studio.add(studio.sphere, at(Vec3::Y, Vec3::ONE));
        studio.add_cube(vec3(-3.0, 1.0, 0.0), Vec3::splat(0.7));
        studio.add_light(studio::sun());
        for i in 0..lamps {
            studio.forward.add_light(Light::new(lamp(i), Vec3::splat(8.0)), LightShadow::Own).unwrap();
        }
        let dynamic = studio.shoot();
        assert!(dynamic.count_below(20) > 300);
        studio.forward.set_logic(ShadowStaticPassLightingLogic::new());
        studio.shoot().assert_like(&dynamic, 1, 0);

        studio.forward.set_logic(ShadowStaticPassLightingLogic::sun_only());
        if lamps == 0 {
            studio.shoot().assert_like(&dynamic, 1, 0);
        } else {
            assert!(studio.forward.prepare().unwrap_err().to_string().contains("sun-only"));
        }
    }
}

#[test]
fn a_map_that_is_not_its_light_s_own_shadows_from_its_own_place_and_changes_no_other_shadow() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add_cube(CASTER, Vec3::splat(0.5));
    for shape in each_light() {
        studio.forward.add_light(studio::light(shape, Vec3::X * 0.3), LightShadow::Own).unwrap();
    }
    let own_only = studio.shoot();

    let [lamp, stand_in] = [-2.0, 2.0].map(|x| PointLight::new(vec3(x, 7.0, 0.0), 30.0));
    let map = studio.forward.shadows_mut().add_light(stand_in).unwrap();
    let green = studio.forward.add_light(studio::light(lamp, Vec3::Y), LightShadow::Map(map)).unwrap();
    let shot = studio.shoot();
    let green_behind = |light: PointLight| shot.color(shadow_on_floor(light.into(), CASTER))[1];
    assert!(green_behind(stand_in) < 5 && green_behind(lamp) > 100);

    studio.forward.set_light(green, studio::light(lamp, Vec3::ZERO), LightShadow::Map(map)).unwrap();
    studio.shoot().assert_like(&own_only, 1, 4);
}

#[test]
fn beyond_its_range_a_lamp_changes_nothing() {
    let gpu = gpu();
    let position = vec3(-2.0, 1.5, 0.0);
    let lamps: [LightShape; 2] =
        [PointLight::new(position, 4.0).into(), SpotLight::new(position, Vec3::X, 4.0).into()];
    for lamp in lamps {
        let mut studio = Studio::new(&gpu);
        studio.add_cube(vec3(-0.5, 0.7, 0.0), vec3(0.2, 0.7, 0.5));
        studio.show_light(lamp);
        for angle in [0.0_f32, 1.0, 2.0] {
            studio.set_camera(shapes::camera(vec3(9.0 * angle.sin(), 12.0, 9.0 * angle.cos()), Vec3::ZERO));
            let shot = studio.shoot();
            assert_eq!((shot.level(vec3(1.2, 0.0, 0.0)), shot.level(vec3(2.2, 0.0, 0.0))), (0, 255));
        }
    }
}

#[test]
fn lights_along_every_axis_and_a_hair_off_it_cast_straight_behind() {
    let gpu = gpu();
    for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (side, other_side) = axis.any_orthonormal_pair();
        let mut studio = Studio::new(&gpu);
        let wall = glam::Mat4::from_quat(glam::Quat::from_rotation_arc(Vec3::Y, -axis))
            * at(Vec3::ZERO, Vec3::splat(9.0));
        studio.forward.set_transform(studio.floor, wall).unwrap();
        studio.add_cube(-axis * 3.0, Vec3::splat(0.5));
        studio.set_camera(shapes::camera(-axis * 8.0 + (side + other_side) * 5.0, Vec3::ZERO));
        let light = studio.show_light(studio::sun());
        for direction in [axis, axis + side * 1e-6, axis + other_side * 1e-6] {
            let shapes: [LightShape; 2] = [
                DirectionalLight::new(direction).into(),
                SpotLight::new(-axis * 9.0, direction, 20.0).into(),
            ];
            for shape in shapes {
                studio.set_light(light, shape);
                let shot = studio.shoot();
                assert_eq!((shot.level(Vec3::ZERO), shot.level(side * 1.2)), (0, 255), "{shape:?}");
                assert!(
                    studio
                        .forward
                        .shadows()
                        .plan()
                        .slices
                        .iter()
                        .all(|slice| slice.clip_from_world.is_finite())
                );
            }
        }
    }
}

#[test]
fn a_spot_of_any_width_matches_a_point_light_inside_its_cone() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add_cube(LIGHT_POSITION * 0.3, Vec3::splat(0.5));
    studio.add(studio.sphere, at(vec3(2.0, 1.0, 2.0), Vec3::ONE));
    let light = studio.show_light(studio::point());
    let point = studio.shoot();
    let spot = |degrees: f32| SpotLight { outer_angle: degrees.to_radians(), ..studio::spot() };
    for degrees in [45.0, 85.0, 89.0, 90.0, 120.0] {
        studio.set_light(light, spot(degrees));
        // Only the pixels on a shadow's edge may differ.
        studio.shoot().assert_like(&point, 128, point.count_below(128) / 20);
    }
    studio.set_light(light, spot(1.0));
    assert_eq!(studio.shoot().level(Vec3::ZERO), 0);
    let refusal = studio.forward.set_light(light, studio::light(spot(0.0), Vec3::ONE), LightShadow::Own);
    assert!(matches!(refusal, Err(Error::InvalidValue { field: "outer_angle", .. })));
}

#[test]
fn an_extreme_range_works_or_is_refused_and_leaves_other_lights_alone() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add_cube(CASTER, Vec3::splat(0.6));
    studio.forward.add_light(studio::light(studio::sun(), Vec3::X), LightShadow::Own).unwrap();
    let alone = studio.shoot();
    for range in [0.0, 0.05, f32::MAX, f32::INFINITY, f32::NAN] {
        let lamp = PointLight { range, ..studio::point() };
        let Ok(handle) = studio.forward.add_light(studio::light(lamp, Vec3::Y), LightShadow::Own) else {
            assert!(range == 0.0 || range.is_nan());
            continue;
        };
        let shot = studio.shoot();
        assert!(shot.image.pixels().zip(alone.image.pixels()).all(|(a, b)| a[0].abs_diff(b[0]) <= 3));
        assert_eq!(shot.color(shadow_on_floor(lamp.into(), CASTER))[1], 0);
        assert_eq!(shot.color(vec3(-2.0, 0.0, 2.0))[1] > 50, range > 1.0);
        studio.forward.remove_light(handle).unwrap();
    }
}

#[test]
fn a_caster_beside_a_far_reaching_lamp_casts() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    let lamp = PointLight::new(vec3(0.0, 4.0, 0.0), 500.0);
    studio.add_cube(lamp.position + vec3(0.0, -0.004, 0.0), vec3(0.001, 0.0001, 0.001));
    studio.show_light(lamp);
    let shot = studio.shoot();
    assert_eq!((shot.level(vec3(0.8, 0.0, 0.8)), shot.level(vec3(1.4, 0.0, 0.0))), (0, 255));
    // The floor casts too, and one range of 16 bits could not tell its texels apart from so near a plane.
    assert!(studio.forward.shadows().plan().slices.iter().any(|slice| slice.has_depth_shells));
    assert!(shot.count_below(250) < 2 * shot.count_below(5));
}

#[test]
fn sixteen_lamps_and_a_sun_all_have_shadows_within_webgl2_limits() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.set_camera(shapes::camera(vec3(0.0, 24.0, 8.0), Vec3::ZERO));
    studio.forward.add_light(studio::light(studio::sun(), Vec3::X), LightShadow::Own).unwrap();
    let spots: Vec<_> =
        (0..16).map(|i| vec3((i % 4) as f32, 0.0, (i / 4) as f32) * 4.5 - vec3(6.75, 0.0, 6.75)).collect();
    for (i, &spot) in spots.iter().enumerate() {
        let position = spot + Vec3::Y * 2.0;
        let lamp: LightShape = if i % 2 == 0 {
            PointLight::new(position, 3.0).into()
        } else {
            SpotLight::new(position, Vec3::NEG_Y, 3.0).into()
        };
        studio.forward.add_light(Light::new(lamp, Vec3::Y * 10.0), LightShadow::Own).unwrap();
        let plate = studio.add_cube(spot + Vec3::Y, vec3(0.35, 0.02, 0.35));
        studio.edit(plate, |plate| plate.layers = 0);
    }
    let shot = studio.shoot();
    for spot in spots {
        assert_eq!(shot.color(spot + vec3(0.45, 0.0, 0.2))[..2], [0, 0], "at {spot}");
        assert!(shot.color(spot + vec3(-1.0, 0.0, 0.0))[1] > 10, "at {spot}");
    }
}
