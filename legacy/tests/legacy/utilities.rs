//! The static helpers return jME3's numbers.

use glam::{Mat4, Vec3, vec3};
use inpass_legacy::*;

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

/// At the origin, looking along −z with a field of 90°.
fn camera() -> Camera {
    let mut camera = Camera::new(200, 100);
    camera.set_frustum_perspective(90.0, 2.0, 1.0, 50.0);
    camera.look_at_direction(Vec3::NEG_Z, Vec3::Y);
    camera
}

fn cube(position: Vec3, mode: ShadowMode) -> Geometry {
    let geometry = Geometry::new("cube", &Mesh::cuboid(1.0, 1.0, 1.0));
    geometry.set_local_translation(position);
    geometry.set_shadow_mode(mode);
    geometry
}

#[test]
fn splits_divide_by_one_more_than_their_number() {
    for inner in [&[123.40][..], &[91.42, 195.73], &[72.87, 150.51, 251.15]] {
        let mut splits = vec![0.0; inner.len() + 2];
        PssmShadowUtil::update_frustum_splits(&mut splits, 1.0, 1000.0, 0.65);
        let expected = [&[1.0], inner, &[1000.0]].concat();
        assert!(
            splits.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 0.01),
            "{splits:?}"
        );
    }
}

#[test]
fn frustum_points_run_from_the_near_bottom_left() {
    let points = ShadowUtil::update_frustum_points(&camera(), 1.0, 50.0, 1.0);
    let near = [vec3(-2.0, -1.0, -1.0), vec3(-2.0, 1.0, -1.0), vec3(2.0, 1.0, -1.0), vec3(2.0, -1.0, -1.0)];
    let expected = [near, near.map(|point| point * 50.0)].concat();
    for (index, unprojected) in ShadowUtil::update_frustum_points2(&camera()).into_iter().enumerate() {
        assert_near(points[index], expected[index]);
        assert_near(unprojected, expected[index]);
    }
    assert_near(ShadowUtil::update_frustum_points(&camera(), 1.0, 3.0, 2.0)[0], vec3(-4.0, -2.0, 0.0));
}

#[test]
fn bounds_include_the_origin_and_the_old_padding() {
    let cubes = [cube(vec3(5.0, 5.0, -20.0), ShadowMode::Off)];
    let union = ShadowUtil::compute_union_bound(&cubes, Transform::IDENTITY);
    assert_eq!((union.get_min(), union.get_max()), (vec3(0.0, 0.0, -21.0), vec3(6.0, 6.0, 0.0)));
    assert_eq!(PssmShadowUtil::compute_z_far(&cubes, &[], &camera()), 21.0);
    assert_eq!(
        PssmShadowUtil::compute_z_far(&[], &[cube(Vec3::Z * -80.0, ShadowMode::Off)], &camera()),
        50.0
    );
    let points = [Vec3::ONE, Vec3::splat(3.0)];
    assert_eq!(ShadowUtil::compute_bound_for_points(&points, &Transform::IDENTITY).extent, Vec3::ONE);
    assert_eq!(
        ShadowUtil::compute_bound_for_projected_points(&points, Mat4::IDENTITY).extent,
        vec3(3.0, 3.0, 3.5)
    );
}

#[test]
fn the_shadow_camera_is_cropped_the_old_way() {
    let mut light = Camera::new(1024, 1024);
    light.look_at_direction(Vec3::NEG_Z, Vec3::Y);
    ShadowUtil::update_shadow_camera(&mut light, &[vec3(0.0, 0.0, -1.0), vec3(4.0, 12.0, -6.0)]);
    assert_near(
        light.get_view_projection_matrix().project_point3(vec3(6.0, -2.0, -8.5)),
        vec3(1.0, -1.0, 1.0),
    );

    let (root, caster, receiver) = (
        Node::new("root"),
        cube(Vec3::Z * -5.0, ShadowMode::Cast),
        cube(Vec3::Z * -9.0, ShadowMode::Receive),
    );
    for child in [&caster, &receiver, &cube(vec3(90.0, 0.0, -5.0), ShadowMode::Cast)] {
        root.attach_child(child).unwrap();
    }
    light.set_frustum_far(50.0);
    let points = ShadowUtil::update_frustum_points(&camera(), 1.0, 12.0, 1.0);
    let scenes = [Spatial::clone(&root)];
    for (size, half_width) in [(0.0, 1.0), (1024.0, 10.0)] {
        let receivers = std::slice::from_ref(&receiver);
        let casters =
            ShadowUtil::update_shadow_camera_for_scenes(&scenes, receivers, &mut light, &points, size);
        assert_eq!(casters, std::slice::from_ref(&caster));
        assert_near(
            light.get_view_projection_matrix().project_point3(vec3(half_width, 0.0, -10.0)),
            vec3(1.0, 0.0, 1.0),
        );
    }
}

#[test]
fn searches_match_modes_and_skip_what_is_hidden() {
    let root = Node::new("root");
    let cubes = [ShadowMode::Cast, ShadowMode::Receive, ShadowMode::Off, ShadowMode::Cast]
        .map(|mode| cube(Vec3::Z * -9.0, mode));
    let behind = cube(Vec3::Z * 9.0, ShadowMode::Cast);
    cubes.iter().chain([&behind]).for_each(|child| root.attach_child(child).unwrap());
    cubes[3].set_cull_hint(CullHint::Always);
    let find =
        |scene: &Spatial, mode| ShadowUtil::get_scene_geometries_in_cam_frustum(scene, &camera(), mode);
    assert_eq!(find(&root, ShadowMode::Cast), cubes[..1]);
    assert_eq!(find(&root, ShadowMode::CastAndReceive), cubes[..2]);
    assert_eq!(find(&cubes[1], ShadowMode::Receive), cubes[1..2], "a bare geometry is a scene too");

    let mut backwards = camera();
    backwards.look_at_direction(Vec3::Z, Vec3::Y);
    let both = [cubes[0].clone(), behind];
    assert_eq!(ShadowUtil::get_geometries_in_cam_frustum(&both, &backwards), both[1..]);
    assert_eq!(ShadowUtil::get_geometries_in_light_radius(&both, &[camera(), backwards]), both);
    assert!(
        ShadowUtil::get_lit_geometries_in_view_port(&root, &camera(), &[backwards], ShadowMode::Cast)
            .is_empty()
    );
}
