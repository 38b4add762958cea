//! The Java setters and getters that no other test needs.

use glam::{Quat, Vec3, vec3};
use inpass_legacy::*;

use crate::files::assets_with;
use crate::set::{Set, WHITE, assert_color, assert_level, texture};

#[test]
fn the_scene_graph_returns_what_was_set() {
    let (parent, child) = (Node::new("parent"), Node::new("child"));
    parent.attach_child(&child).unwrap();
    parent.set_queue_bucket(Bucket::Sky);
    parent.set_cull_hint(CullHint::Never);
    parent.set_local_translation(Vec3::X);
    child.set_local_translation(Vec3::Y);
    assert_eq!((child.get_queue_bucket(), child.get_cull_hint()), (Bucket::Sky, CullHint::Never));
    assert_eq!((child.get_local_translation(), child.get_local_transform().translation), (Vec3::Y, Vec3::Y));

    let mut camera = Camera::new(4, 4);
    let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    camera.set_rotation(turn);
    assert!(
        camera.get_rotation().abs_diff_eq(turn, 1e-6) && camera.get_direction().abs_diff_eq(Vec3::X, 1e-6)
    );
    let mut view_port = ViewPort::new("main", camera);
    view_port.attach_scene(&parent);
    view_port.set_look(Look::PerLight);
    assert_eq!((view_port.get_scenes().len(), view_port.get_look()), (1, Look::PerLight));

    let (point, spot) = (PointLight::new(), SpotLight::new());
    point.set_radius(f32::INFINITY).unwrap();
    spot.set_spot_inner_angle(0.25).unwrap();
    assert_eq!((point.get_radius(), spot.get_spot_inner_angle()), (0.0, 0.25));
}

#[test]
fn the_pssm_and_sdsm_classes_return_what_was_set() {
    let assets = AssetManager::new();
    let pssm = PssmShadowRenderer::new(&assets, 64, 2);
    pssm.set_compare_mode(CompareMode::Software);
    pssm.set_flush_queues(false);
    assert_eq!((pssm.get_shadow_compare_mode(), pssm.is_flush_queues()), (CompareMode::Software, false));
    let sdsm = SdsmDirectionalLightShadowFilter::new(&assets, 64, 2).unwrap();
    sdsm.set_fit_expansion_factor(1.5);
    sdsm.set_fit_frame_delay_tolerance(0.25);
    assert_eq!((sdsm.get_fit_expansion_factor(), sdsm.get_fit_frame_delay_tolerance()), (1.5, 0.25));
}

#[test]
fn a_technique_returns_what_its_definition_says() {
    let text = "MaterialDef A { Technique { NoRender; RenderState { FaceCull Off }; ForcedRenderState { FaceCull Front } } }";
    let definition = assets_with(&[("a.j3md", text)]).load_material_def("a.j3md").unwrap();
    let technique = &definition.get_technique_defs()[0];
    assert!(technique.is_no_render());
    assert_eq!(technique.get_render_state().get_face_cull_mode(), FaceCullMode::Off);
    assert_eq!(technique.get_forced_render_state().unwrap().get_face_cull_mode(), FaceCullMode::Front);
}

#[test]
fn custom_blend_factors_and_anisotropy_are_drawn() {
    let mut set = Set::new();
    set.view_port.set_background_color([1.0, 0.4, 0.0, 1.0]);
    let (material, mut grey) = (set.floor.get_material().unwrap(), texture(&[[128, 128, 128, 255]]));
    // wgpu refuses anisotropy with this texture's filters.
    grey.set_anisotropic_filter(8);
    material.set_texture("ColorMap", grey).unwrap();
    material.get_additional_render_state().set_blend_mode(BlendMode::Custom);
    material.get_additional_render_state().set_custom_blend_factors(
        BlendFunc::Zero,
        BlendFunc::Src,
        BlendFunc::One,
        BlendFunc::Zero,
    );
    assert_color(set.draw().at(Vec3::ZERO), [128, 51, 0]);
}

#[test]
fn a_viewport_that_does_not_clear_keeps_the_target() {
    let mut set = Set::new();
    set.floor.remove_from_parent();
    set.view_port.set_background_color([1.0; 4]);
    assert_level(set.draw().floor(0.0, 0.0), WHITE);
    set.view_port.set_clear_color(false);
    assert_level(set.draw().floor(0.0, 0.0), 0);
}

#[test]
fn a_light_of_the_new_api_can_be_changed() {
    let mut set = Set::new();
    set.floor.set_material(&set.lighting());
    let sun = inpass::Light::new(inpass::DirectionalLight::new(Vec3::NEG_Y), Vec3::ONE);
    let id = set.view_port.add_light(sun);
    set.view_port.get_light_mut(id).unwrap().color = vec3(0.0, 0.4, 0.0);
    assert_color(set.draw().at(Vec3::ZERO), [0, 102, 0]);
}
