//! The two adapter traits, through their examples.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec3, vec3};
use inpass::util;
use inpass_legacy::*;

use crate::fixed_camera::ArenaShadowRenderer;
use crate::own_renderer;
use crate::set::{Picture, SHADOWED, Set, WHITE, assert_color, assert_level, texture};
use crate::tint::TintedShadows;

#[test]
fn a_subclass_chooses_its_camera_its_casters_and_when_to_draw() {
    let mut set = Set::new();
    set.add_caster(vec3(-3.0, 2.0, 0.0), 4.0, 1.0);
    let ghost = Geometry::new("ghost", &Mesh::cuboid(1.0, 0.1, 1.0));
    ghost.set_material(&set.unshaded(Vec3::ONE));
    ghost.set_shadow_mode(ShadowMode::Cast);
    ghost.set_local_translation(vec3(3.0, 3.0, 0.0));
    set.root.attach_child(&ghost).unwrap();
    set.view_port.add_processor(ArenaShadowRenderer::new(&set.assets, 256, &set.add_sun(Vec3::NEG_Y), 5.0));
    let picture = set.draw();
    assert_level(picture.floor(-3.0, 0.0), SHADOWED);
    assert_level(picture.floor(-6.0, 0.0), WHITE);
    assert_level(picture.floor(3.0, 0.0), WHITE);

    set.view_port.get_processor::<ArenaShadowRenderer>().unwrap().base().set_shadow_intensity(1.0);
    assert_level(set.draw().floor(-3.0, 0.0), 0);
    set.look(vec3(0.0, 9.0, 50.0), vec3(0.0, 0.0, 70.0));
    set.draw();
    assert!(set.slices().is_empty());
}

/// A point light with jME3's six cameras.
struct SixCameras(AbstractShadowRenderer, PointLight, [Camera; 6]);

impl LegacyShadowRenderer for SixCameras {
    fn base(&self) -> &AbstractShadowRenderer {
        &self.0
    }

    fn get_light(&self) -> &Light {
        &self.1
    }

    fn update_shadow_cams(&mut self, _: &Camera) {
        let directions = [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z, Vec3::NEG_X, Vec3::X];
        for (camera, direction) in self.2.iter_mut().zip(directions) {
            camera.set_frustum_perspective(90.0, 1.0, 0.1, 50.0);
            camera.set_location(self.1.get_position());
            camera.look_at_direction(direction, Vec3::Y);
        }
    }

    fn get_shadow_cam(&self, index: usize) -> &Camera {
        &self.2[index]
    }
}

#[test]
fn a_subclass_with_six_cameras_draws_what_the_point_class_does() {
    let mut set = Set::new();
    for (x, z) in [(0.0, 0.0), (2.0, 0.0), (-2.0, 0.5), (0.0, 2.0), (0.5, -2.0)] {
        set.add_caster(vec3(x, 1.0, z), 0.4, 0.4);
    }
    let point = set.add_point(vec3(0.0, 2.0, 0.0));
    set.shadow_point(&point, 256);
    let stock = set.draw();
    set.view_port.clear_processors();
    set.view_port.add_processor(SixCameras(
        AbstractShadowRenderer::new(&set.assets, 256, 6),
        point,
        [Camera::new(256, 256); 6],
    ));
    assert!(stock.count(1..=SHADOWED) > 1000);
    assert_eq!(set.draw().differences(&stock, 6), 0);
}

#[test]
fn an_old_class_a_subclass_a_post_pass_and_a_new_light_share_one_array() {
    let mut set = Set::new();
    set.floor.set_material(&set.lighting());
    set.add_ambient(0.4);
    set.add_caster(vec3(0.0, 3.0, 0.0), 0.6, 0.6);
    let black_sun = |x: f32, z: f32| {
        let sun = set.add_sun(vec3(x, -1.0, z));
        sun.set_color([0.0; 4]);
        sun
    };
    let suns = [black_sun(1.0, 0.0), black_sun(-1.0, 0.0), black_sun(0.0, 1.0)];
    set.shadow_sun(&suns[0], 256, 1);
    set.view_port.add_processor(ArenaShadowRenderer::new(&set.assets, 256, &suns[1], 5.0));
    set.shadow_sun(&suns[2], 256, 1).set_post_shadow(TintedShadows::new(Vec3::Z));
    let new =
        inpass::Light::new(inpass::PointLight::new(vec3(0.0, 600.0, 0.0), f32::INFINITY), Vec3::splat(0.6));
    set.view_port.add_light(new);

    let picture = set.draw();
    assert_color(picture.at(vec3(3.0, 0.0, 0.0)), [SHADOWED; 3]);
    assert_color(picture.at(vec3(-3.0, 0.0, 0.0)), [SHADOWED; 3]);
    assert_color(picture.at(vec3(0.0, 0.0, 3.0)), [0, 0, WHITE]);
    assert!((102..160).contains(&picture.floor(0.0, 0.0)), "{}", picture.floor(0.0, 0.0));
    assert_color(picture.at(vec3(3.0, 0.0, 3.0)), [WHITE; 3]);
    let lights: std::collections::HashSet<_> = set.slices().iter().map(|slice| slice.light).collect();
    assert_eq!(lights.len(), 4);
}

#[test]
fn both_adapters_work_without_the_host() {
    let set = Set::new();
    let (camera, sun) = (*set.view_port.get_camera(), set.add_sun(vec3(2.0, -1.0, 0.0)));
    let mut renderer = ArenaShadowRenderer::new(&set.assets, 512, &sun, 8.0);
    let tinted =
        own_renderer::draw(&set.gpu, &camera, &mut renderer, &mut TintedShadows::new(Vec3::Z)).unwrap();
    let grey = own_renderer::draw(&set.gpu, &camera, &mut renderer, &mut DarkeningPass::new()).unwrap();
    for (image, shadow) in [(tinted, [0, 0, 231]), (grey, [134; 3])] {
        let picture = Picture { image, camera };
        assert_color(picture.at(vec3(4.0, 0.0, 1.0)), shadow);
        assert_color(picture.at(vec3(-4.0, 0.0, 1.0)), [231; 3]);
    }
}

/// Keeps the copies for the test to read.
struct Copier(ShadowMapCopies, Rc<RefCell<Vec<ShadowMapCopy>>>);

impl PostPassShadow for Copier {
    fn darken(&mut self, pass: &mut PostPass) -> Result<(), HostError> {
        self.1.replace(self.0.update(pass)?.to_vec());
        Ok(())
    }
}

/// Whether an old shader would find `point` lit in a copy.
fn is_lit(set: &Set, copy: &ShadowMapCopy, point: Vec3) -> bool {
    let (device, size) = (&set.gpu.device, copy.texture.texture().width());
    let target = set.gpu.target((size, size), set.format);
    let module =
        &util::wgsl_module(device, "read", &[util::FULLSCREEN_WGSL, include_str!("read_depth.wgsl")]);
    let view_dimension = wgpu::TextureViewDimension::D2;
    let depth =
        wgpu::BindingType::Texture { sample_type: util::UNFILTERED, view_dimension, multisampled: false };
    let layout = util::group_layout(device, "read", &util::layout_entries(0, &[depth]));
    let group =
        util::bind_group(device, "read", &layout, [wgpu::BindingResource::TextureView(&copy.texture)]);
    let (layout, targets) = (util::pipeline_layout(device, "read", [&layout]), [Some(set.format.into())]);
    let pipeline =
        util::fullscreen_pipeline(device, &layout, util::fragment(module, "read_depth", &targets), None, 1);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = util::begin_pass(&mut encoder, "read", Some((&target, Default::default())), None);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    let place = copy.light_view_projection.project_point3(point) * 0.5 + 0.5;
    let texel = (place.truncate() * size as f32).as_uvec2();
    place.z <= f32::from_le_bytes(set.gpu.finish(encoder, &target).unwrap()[(texel.x, texel.y)].0)
}

#[test]
fn copies_are_whole_maps_in_the_old_order_and_conventions() {
    let mut set = Set::new();
    set.add_caster(vec3(0.5, 2.0, 0.5), 0.4, 0.4);
    set.add_caster(vec3(-1.0, 2.0, -1.0), 0.1, 0.1);
    let copies = Rc::new(RefCell::new(Vec::new()));
    let copier = || Copier(ShadowMapCopies::new(), copies.clone());
    set.shadow_point(&set.add_point(vec3(0.0, 4.0, 0.0)), 128).set_post_shadow(copier());
    set.draw();
    let cube = copies.take();
    assert_eq!(cube.len(), 6);
    assert!(!is_lit(&set, &cube[0], vec3(1.0, 0.0, 1.0)) && is_lit(&set, &cube[0], vec3(1.0, 0.0, -1.0)));
    assert!(is_lit(&set, &cube[0], vec3(0.5, 2.02, 0.5)) && is_lit(&set, &cube[1], Vec3::Y * 9.0));

    set.view_port.clear_processors();
    set.shadow_sun(&set.add_sun(Vec3::NEG_Y), 128, 1).set_post_shadow(copier());
    set.draw();
    let cascade = &copies.borrow()[0];
    assert!(!is_lit(&set, cascade, vec3(0.5, 0.0, 0.5)) && is_lit(&set, cascade, vec3(0.5, -9.0, -0.5)));
}

/// A white fence that casts but does not receive, in front of shadowed ground. Its mesh runs from x = −2 to 2.
fn fence_under_a_post_pass(set: &mut Set, material: &Material) -> Geometry {
    set.add_caster(vec3(0.0, 5.0, 0.0), 6.0, 6.0);
    let fence = set.add(&Mesh::quad(4.0, 3.0), vec3(-2.0, 0.5, 2.0));
    fence.set_material(material);
    fence.set_shadow_mode(ShadowMode::Cast);
    fence.set_queue_bucket(Bucket::Transparent);
    set.shadow_sun(&set.add_sun(Vec3::NEG_Y), 256, 1).set_post_shadow(DarkeningPass::new());
    fence
}

/// Checks the whole of the fence's left and right halves.
#[track_caller]
fn assert_fence(set: &mut Set, levels: [u8; 2]) {
    let picture = set.draw();
    for (left, level) in [-1.8, 0.2].into_iter().zip(levels) {
        for step in 0..20 {
            assert_color(
                picture.at(vec3(left + 0.08 * step as f32, 0.7 + 0.1 * step as f32, 2.0)),
                [level; 3],
            );
        }
    }
}

#[test]
fn a_post_pass_darkens_the_ground_behind_the_holes_of_a_cut_out() {
    let mut set = Set::new();
    let material = set.unshaded(Vec3::ONE);
    material.set_param("ColorMap", texture(&[[255; 4], [255, 255, 255, 0]])).unwrap();
    material.set_float("AlphaDiscardThreshold", 0.5).unwrap();
    fence_under_a_post_pass(&mut set, &material);
    assert_fence(&mut set, [WHITE, SHADOWED]);
    material.get_additional_render_state().set_depth_write(false);
    assert_fence(&mut set, [WHITE, SHADOWED]);
}

#[test]
#[cfg(feature = "glsl")]
fn a_post_pass_follows_the_holes_and_the_displacement_of_a_glsl_material() {
    let (mut set, material) = (Set::new(), crate::glsl::flag());
    material.set_float("Hole", 2.0).unwrap();
    let fence = fence_under_a_post_pass(&mut set, &material);
    assert_fence(&mut set, [SHADOWED, WHITE]);
    material.get_additional_render_state().set_depth_write(false);
    assert_fence(&mut set, [SHADOWED, WHITE]);
    material.get_additional_render_state().set_depth_write(true);

    material.set_int("NumberOfBones", 1).unwrap();
    material.set_param("BoneMatrices", vec![glam::Mat4::from_translation(Vec3::X * -2.0)]).unwrap();
    material.set_displacement(2.0);
    crate::set::bind_to_bone(&fence, 0);
    assert_fence(&mut set, [WHITE, SHADOWED]);
    fence.set_shadow_mode(ShadowMode::CastAndReceive);
    assert_fence(&mut set, [SHADOWED; 2]);
}

#[test]
fn a_culled_subclass_keeps_the_array() {
    let mut set = Set::new();
    set.add_caster(vec3(0.0, 2.0, 0.0), 1.0, 1.0);
    set.view_port.add_processor(ArenaShadowRenderer::new(&set.assets, 256, &set.add_sun(Vec3::NEG_Y), 5.0));
    let budget = |set: &Set| set.view_port.shadows().unwrap().0.settings().memory_budget;
    set.draw();
    let in_view = budget(&set);
    set.look(vec3(0.0, 9.0, 50.0), vec3(0.0, 0.0, 70.0));
    set.draw();
    assert!(set.slices().is_empty());
    assert_eq!(budget(&set), in_view);
}
