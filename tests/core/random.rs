//! Seeded random scenes.

use glam::camera::rh::{proj::directx, view};
use glam::{EulerRot, Mat4, Quat, Vec3};
use inpass::{Camera, DirectionalLight, LightShape, PointLight, SpotLight};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::studio::FILTERS;

pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    }
}

pub fn point(reach: f32) -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from)
}

/// Often exactly along an axis.
pub fn direction() -> impl Strategy<Value = Vec3> + Clone {
    let axis = (0..6_usize).prop_map(|i| Vec3::AXES[i / 2] * if i % 2 == 0 { 1.0 } else { -1.0 });
    prop_oneof![1 => axis, 3 => point(1.0).prop_map(|point| point.normalize_or(Vec3::X))]
}

/// Turned, unevenly scaled and perhaps mirrored.
pub fn transform() -> impl Strategy<Value = Mat4> + Clone {
    (point(8.0), point(3.0), point(1.5)).prop_map(|(position, turn, scale)| {
        Mat4::from_scale_rotation_translation(
            scale,
            Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z),
            position,
        )
    })
}

pub fn light() -> impl Strategy<Value = LightShape> + Clone {
    let range = prop_oneof![4 => 2.0_f32..40.0, 1 => Just(f32::INFINITY)];
    let sun = (direction(), 1..=4_u32, prop::option::of(5.0_f32..60.0)).prop_map(
        |(direction, splits, distance)| {
            DirectionalLight { splits, distance, ..DirectionalLight::new(direction) }.into()
        },
    );
    let spot = (point(10.0), direction(), range.clone(), 0.05_f32..2.0).prop_map(
        |(position, direction, range, outer_angle)| {
            SpotLight { outer_angle, ..SpotLight::new(position, direction, range) }.into()
        },
    );
    let bulb = (point(10.0), range).prop_map(|(position, range)| PointLight::new(position, range).into());
    let size = prop::sample::select(&[16, 64, 100, 128, 256][..]);
    (prop_oneof![sun, spot, bulb], size, prop::sample::select(&FILTERS[..])).prop_map(
        |(mut shape, size, filter): (LightShape, _, _)| {
            (shape.options_mut().size, shape.options_mut().filter) = (size, filter);
            shape
        },
    )
}

/// Looking roughly at the origin.
pub fn camera(size: (u32, u32)) -> impl Strategy<Value = Camera> + Clone {
    let projection = prop_oneof![
        (0.3_f32..1.8).prop_map(|fov| directx::perspective(fov, 1.3, 0.1, 60.0)),
        (0.3_f32..1.8).prop_map(|fov| directx::perspective_infinite_reverse(fov, 1.3, 0.1)),
        (2.0_f32..12.0).prop_map(|half| directx::orthographic(-half, half * 1.3, -half, half, -10.0, 50.0)),
    ];
    (direction(), 1.0_f32..20.0, point(4.0), projection).prop_map(
        move |(direction, distance, target, projection)| {
            let view_from_world = view::look_to_mat4(
                target - direction * distance,
                direction,
                direction.any_orthonormal_vector(),
            );
            Camera::new(view_from_world, projection).with_size(size.0, size.1)
        },
    )
}

/// One change to a scene. Numbers pick among what exists, modulo its count.
#[derive(Clone, Debug)]
pub enum Edit {
    AddCaster(Mat4),
    MoveCaster(usize, Mat4),
    RemoveCaster(usize),
    AddLight(LightShape),
    SetLight(usize, LightShape),
    RemoveLight(usize),
    SetCamera(Camera),
}

pub fn edit(size: (u32, u32)) -> impl Strategy<Value = Edit> {
    let pick = || 0..1000_usize;
    prop_oneof![
        3 => transform().prop_map(Edit::AddCaster),
        4 => (pick(), transform()).prop_map(|(i, transform)| Edit::MoveCaster(i, transform)),
        3 => pick().prop_map(Edit::RemoveCaster),
        1 => light().prop_map(Edit::AddLight),
        1 => (pick(), light()).prop_map(|(i, light)| Edit::SetLight(i, light)),
        1 => pick().prop_map(Edit::RemoveLight),
        2 => camera(size).prop_map(Edit::SetCamera),
    ]
}

pub fn pick<T: Copy>(items: &[T], number: usize) -> Option<T> {
    items.get(number % items.len().max(1)).copied()
}

pub fn take<T>(items: &mut Vec<T>, number: usize) -> Option<T> {
    (!items.is_empty()).then(|| items.remove(number % items.len()))
}
