//! A shadow has the shape of what is drawn, for every kind of caster.

use glam::{Mat4, Quat, Vec3, Vec4, vec3, vec4};
use image::{Rgba, RgbaImage};
use inpass::forward::{AlphaMode, Attribute, MeshData, MorphTarget, Object, PbrMaterial};

use crate::gpu::{Gpu, gpu};
use crate::shapes::{self, at};
use crate::shot::Shot;
use crate::studio::{self, Studio, each_light, shadow_on_floor};

const ABOVE: Vec3 = vec3(0.0, 3.0, 0.0);

fn checkerboard(gpu: &Gpu, alpha_mode: AlphaMode) -> PbrMaterial {
    let image = RgbaImage::from_fn(2, 2, |x, y| Rgba([255, 255, 255, if x == y { 255 } else { 0 }]));
    PbrMaterial { base_color_texture: Some(gpu.texture(&image)), alpha_mode, ..Default::default() }
}

/// Of the shadow of a plane at `ABOVE`.
fn dark_quarters(shot: &Shot, light: inpass::LightShape) -> [bool; 4] {
    let middles = [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)];
    middles.map(|(x, z)| shot.level(shadow_on_floor(light, ABOVE + vec3(x, 0.0, z))) == 0)
}

#[test]
fn a_checkerboard_s_shadow_is_a_checkerboard() {
    let gpu = gpu();
    for light in each_light() {
        let mut studio = Studio::new(&gpu);
        let material = studio.forward.add_material(PbrMaterial::default());
        studio.forward.add_object(Object::new(studio.plane, material, at(ABOVE, Vec3::ONE))).unwrap();
        studio.add_light(light);
        let clear =
            PbrMaterial { base_color: Vec4::ZERO, alpha_mode: AlphaMode::Blend, ..Default::default() };
        let cases = [
            (checkerboard(&gpu, AlphaMode::Mask(0.5)), [true, false, false, true]),
            (checkerboard(&gpu, AlphaMode::Blend), [true, false, false, true]),
            (
                PbrMaterial { unlit: true, ..checkerboard(&gpu, AlphaMode::Mask(0.5)) },
                [true, false, false, true],
            ),
            (checkerboard(&gpu, AlphaMode::Opaque), [true; 4]),
            (clear, [false; 4]),
        ];
        for (pbr, expected) in cases {
            studio.forward.set_material(material, pbr).unwrap();
            assert_eq!(dark_quarters(&studio.shoot(), light), expected);
        }
    }
}

#[test]
fn vertex_alpha_cuts_a_shadow_where_it_cuts_the_surface() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    let mut fading = shapes::plane();
    let colors = fading.positions.iter().map(|position| Vec4::ONE.with_w(0.5 - 0.5 * position.x)).collect();
    fading.attributes.insert(Attribute::Color, colors);
    let mesh = studio.forward.add_mesh(&fading).unwrap();
    let material = studio.forward.add_material(PbrMaterial::default());
    studio.forward.add_object(Object::new(mesh, material, at(ABOVE, Vec3::ONE))).unwrap();
    studio.add_light(studio::sun());
    for (pbr, expected) in [
        (PbrMaterial::default(), [true; 4]),
        (PbrMaterial { alpha_mode: AlphaMode::Mask(0.5), ..Default::default() }, [true, false, true, false]),
        (checkerboard(&gpu, AlphaMode::Mask(0.5)), [true, false, false, false]),
    ] {
        studio.forward.set_material(material, pbr).unwrap();
        assert_eq!(dark_quarters(&studio.shoot(), studio::sun().into()), expected);
    }
}

#[test]
fn an_open_mesh_casts_from_either_side() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.add(
        studio.plane,
        Mat4::from_rotation_translation(Quat::from_rotation_x(std::f32::consts::PI), ABOVE),
    );
    studio.show_light(studio::sun());
    assert_eq!(studio.shoot().level(shadow_on_floor(studio::sun().into(), ABOVE)), 0);
    assert!(!studio.forward.mesh(studio.plane).unwrap().is_closed());
    assert!([studio.cube, studio.sphere].iter().all(|&mesh| studio.forward.mesh(mesh).unwrap().is_closed()));
}

#[test]
fn mirrored_and_sheared_objects_equal_the_same_shape_baked_into_vertices() {
    let gpu = gpu();
    let shear = Mat4::from_cols(Vec4::X, vec4(0.6, 1.0, 0.0, 0.0), Vec4::Z, Vec4::W);
    for transform in [at(Vec3::Y, vec3(-2.0, 1.0, 0.5)), at(Vec3::Y, vec3(2.0, 1.0, 0.5)) * shear] {
        let mut baked = shapes::sphere();
        baked.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        baked.normals.iter_mut().for_each(|normal| {
            *normal = transform.inverse().transpose().transform_vector3(*normal).normalize()
        });
        if transform.determinant() < 0.0 {
            baked.indices.reverse();
        }
        for light in each_light() {
            let shoot = |mesh: &MeshData, transform| {
                let mut studio = Studio::new(&gpu);
                let mesh = studio.forward.add_mesh(mesh).unwrap();
                studio.add(mesh, transform);
                studio.add_light(light);
                studio.shoot()
            };
            assert_eq!(
                shoot(&shapes::sphere(), transform).outside_neighbourhood(&shoot(&baked, Mat4::IDENTITY), 30),
                0
            );
        }
    }
}

#[test]
fn any_mix_of_skin_morph_instances_and_cut_out_equals_the_pose_baked_into_vertices() {
    let gpu = gpu();
    // Both take the mesh well outside its rest bounds.
    let (joint, morph) = (
        Mat4::from_rotation_translation(Quat::from_rotation_z(0.3), vec3(2.0, 0.5, 0.0)),
        vec3(0.0, 0.0, 3.0),
    );
    for mix in 1..16 {
        let [is_skinned, is_morphed, is_instanced, is_cut_out] = [1, 2, 4, 8].map(|bit| mix & bit != 0);
        let moves = [0.0, 1.0, 1.0, 0.0];
        let (mut rigged, mut baked) = (shapes::plane(), shapes::plane());
        rigged.morph_targets =
            vec![MorphTarget { positions: moves.map(|share| morph * share).into(), normals: vec![] }];
        rigged.attributes.insert(Attribute::Joints, moves.map(|share| Vec4::X * share).into());
        rigged.attributes.insert(Attribute::Weights, vec![Vec4::X; 4]);
        for i in [1, 2] {
            baked.positions[i] += morph * if is_morphed { 0.5 } else { 0.0 };
            if is_skinned {
                baked.positions[i] = joint.transform_point3(baked.positions[i]);
                baked.normals[i] = joint.transform_vector3(baked.normals[i]);
            }
        }
        let shoot = |data: &MeshData| {
            let mut studio = Studio::new(&gpu);
            let alpha_mode = if is_cut_out { AlphaMode::Mask(0.5) } else { AlphaMode::Opaque };
            let material = studio.forward.add_material(checkerboard(&gpu, alpha_mode));
            let mesh = studio.forward.add_mesh(data).unwrap();
            for offset in [Vec3::ZERO, vec3(-3.0, 0.0, -3.0)].into_iter().take(1 + usize::from(is_instanced))
            {
                studio
                    .forward
                    .add_object(Object::new(mesh, material, at(ABOVE + offset, Vec3::ONE)))
                    .unwrap();
            }
            studio.add_light(each_light()[mix % 3]);
            if !data.morph_targets.is_empty() {
                studio.shoot();
                let joints = [Mat4::IDENTITY, joint];
                let weights = [if is_morphed { 0.5 } else { 0.0 }];
                studio.forward.set_pose(mesh, if is_skinned { &joints } else { &[] }, &weights).unwrap();
            }
            studio.shoot()
        };
        shoot(&rigged).assert_same(&shoot(&baked));
    }
}

#[test]
fn a_batch_of_three_then_none_then_two_casts_as_many_shadows() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    studio.show_light(studio::sun());
    let places = [-3.0, 0.0, 3.0].map(|z| ABOVE + Vec3::Z * z);
    for count in [3, 0, 2] {
        let cubes: Vec<_> =
            places[..count].iter().map(|&place| studio.add_cube(place, Vec3::splat(0.4))).collect();
        let shot = studio.shoot();
        let levels = places.map(|place| shot.level(shadow_on_floor(studio::sun().into(), place)));
        assert_eq!(levels, std::array::from_fn(|i| if i < count { 0 } else { 255 }));
        cubes.into_iter().for_each(|cube| studio.forward.remove_object(cube).unwrap());
    }
}

#[test]
fn an_instance_behind_the_camera_casts_into_view() {
    let gpu = gpu();
    for light in each_light() {
        let shoot = |is_instanced: bool| {
            let mut studio = Studio::new(&gpu);
            studio.set_camera(shapes::camera(vec3(-0.5, 2.0, 0.0), vec3(1.0, 0.0, 0.0)));
            studio.add_cube(vec3(1.5, 0.1, 1.0), Vec3::splat(0.1));
            let mesh =
                if is_instanced { studio.cube } else { studio.forward.add_mesh(&shapes::cube()).unwrap() };
            studio.add(mesh, at(vec3(-1.5, 2.5, 0.0), vec3(0.2, 2.5, 0.2)));
            studio.show_light(light);
            studio.shoot()
        };
        let shot = shoot(true);
        assert_eq!((shot.level(vec3(0.7, 0.0, 0.0)), shot.level(vec3(0.7, 0.0, -0.8))), (0, 255));
        shot.assert_same(&shoot(false));
    }
}

#[test]
fn an_object_casts_with_its_shadow_mesh_for_its_layers_and_receives_if_it_says_so() {
    let gpu = gpu();
    let mut studio = Studio::new(&gpu);
    let mut sun = inpass::DirectionalLight::new(Vec3::NEG_Y);
    sun.shadow.layers = 0b01;
    studio.show_light(sun);
    let ball = studio.add(studio.sphere, at(ABOVE * 1.5, Vec3::ONE));
    let levels =
        |studio: &mut Studio| [Vec3::ZERO, vec3(0.9, 0.0, 0.9)].map(|point| studio.shoot().level(point));
    assert_eq!(levels(&mut studio), [0, 255]);
    let square = studio.plane;
    studio.edit(ball, |ball| ball.shadow_mesh = Some(square));
    assert_eq!(levels(&mut studio), [0, 0]);
    studio.edit(ball, |ball| ball.shadow_layers = 0b10);
    assert_eq!(levels(&mut studio), [255, 255]);
    studio.edit(ball, |ball| ball.shadow_layers = 0b11);
    studio.edit(studio.floor, |floor| floor.receives = false);
    assert_eq!(levels(&mut studio), [255, 255]);
}
