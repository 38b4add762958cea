//! The classes' settings, and the scene graph's rules. Nothing here draws.

use glam::{Vec3, vec3};
use inpass_legacy::*;

#[test]
fn defaults_are_those_of_jme3() {
    let assets = AssetManager::new();
    let filter = DirectionalLightShadowFilter::new(&assets, 1024, 3).unwrap();
    assert_eq!((filter.get_name().as_str(), filter.is_enabled()), ("Post Shadow", true));
    assert_eq!((filter.get_shadow_map_size(), filter.get_num_shadow_maps()), (1024, 3));
    assert_eq!(
        (filter.get_shadow_intensity(), filter.get_lambda(), filter.get_edges_thickness()),
        (0.7, 0.65, 10)
    );
    assert_eq!((filter.get_shadow_z_extend(), filter.get_shadow_z_fade_length()), (0.0, 0.0));
    assert_eq!(filter.get_edge_filtering_mode(), EdgeFilteringMode::Bilinear);
    assert_eq!(filter.get_shadow_compare_mode(), CompareMode::Hardware);
    assert!(filter.is_render_back_faces_shadows() && filter.is_enabled_stabilization());
    assert!(filter.get_light().is_none() && !filter.is_flush_queues() && !filter.is_initialized());
    assert_eq!(PointLightShadowRenderer::new(&assets, 512).get_num_shadow_maps(), 6);
    assert!(PssmShadowRenderer::new(&assets, 512, 2).is_flush_queues());
    assert_eq!(BasicShadowRenderer::new(&assets, 512).get_direction(), Vec3::ZERO);
    let sdsm = SdsmDirectionalLightShadowFilter::new(&assets, 512, 4).unwrap();
    assert_eq!((sdsm.get_fit_expansion_factor(), sdsm.get_fit_frame_delay_tolerance()), (1.0, 0.05));

    use EdgeFilteringMode::*;
    let numbers =
        [Nearest, Bilinear, Dither, PCF4, PCFPOISSON, PCF8].map(EdgeFilteringMode::get_material_param_value);
    assert_eq!(numbers, [10, 1, 2, 3, 4, 5]);
}

#[test]
fn what_threw_in_java_is_a_typed_error() {
    let assets = AssetManager::new();
    for count in [0, 5] {
        let error = DirectionalLightShadowRenderer::new(&assets, 512, count).unwrap_err();
        assert!(matches!(error, HostError::ShadowMapCount { count: found, .. } if found == count));
        assert!(SdsmDirectionalLightShadowFilter::new(&assets, 512, count).is_err());
        assert_eq!(PssmShadowFilter::new(&assets, 512, count).get_num_shadow_maps(), count.clamp(1, 4));
    }
    let spot = SpotLight::new();
    let refused =
        [spot.set_spot_outer_angle(1.6), spot.set_spot_inner_angle(-0.1), spot.set_spot_range(f32::NAN)];
    assert!(refused.iter().all(|result| matches!(result, Err(HostError::OutOfRange { .. }))));
    assert!(PointLight::new().set_radius(-1.0).is_err());
    let message = assets.load_model("Models/Oto.J3O").unwrap_err().to_string();
    assert!(message.starts_with("Models/Oto.J3O is a .j3o file") && message.contains("glTF"), "{message}");
}

#[test]
fn the_fade_follows_the_z_extend() {
    let renderer = SpotLightShadowRenderer::new(&AssetManager::new(), 512);
    renderer.set_shadow_z_fade_length(5.0);
    assert_eq!(renderer.get_shadow_z_fade_length(), 0.0);
    renderer.set_shadow_z_extend(30.0);
    assert_eq!(renderer.get_shadow_z_fade_length(), 5.0);
    renderer.set_shadow_z_extend(0.0);
    renderer.set_shadow_z_extend(30.0);
    assert_eq!(renderer.get_shadow_z_fade_length(), 0.0);
}

#[test]
fn the_back_face_flag_sets_the_depth_pass_state() {
    let renderer = PointLightShadowRenderer::new(&AssetManager::new(), 512);
    let state = || {
        let state = renderer.get_pre_shadow_forced_render_state();
        (state.get_face_cull_mode(), state.get_poly_offset())
    };
    assert_eq!(state(), (FaceCullMode::Back, (5.0, 3.0)));
    renderer.set_render_back_faces_shadows(false);
    assert_eq!(state(), (FaceCullMode::Front, (0.0, 0.0)));
}

#[test]
fn a_clone_is_the_same_object_and_a_jme_clone_is_not() {
    let filter = PssmShadowFilter::new(&AssetManager::new(), 512, 2);
    filter.set_direction(vec3(0.0, -2.0, 0.0));
    let (same, separate) = (filter.clone(), filter.jme_clone());
    filter.set_shadow_intensity(0.2);
    filter.set_direction(Vec3::X);
    filter.set_enabled(false);
    assert_eq!((same.get_shadow_intensity(), same.get_direction(), same.is_enabled()), (0.2, Vec3::X, false));
    assert_eq!(
        (separate.get_shadow_intensity(), separate.get_direction(), separate.is_enabled()),
        (0.7, Vec3::NEG_Y, true)
    );
}

#[test]
fn saving_loses_nothing() {
    let assets = AssetManager::new();
    let (filter, light) = (PointLightShadowFilter::new(&assets, 256), PointLight::new());
    light.set_position(vec3(1.0, 2.0, 3.0));
    filter.set_light(&light);
    filter.set_shadow_z_extend(20.5);
    filter.set_shadow_z_fade_length(2.25);
    filter.set_render_back_faces_shadows(false);
    filter.set_edges_thickness(7);
    filter.set_edge_filtering_mode(EdgeFilteringMode::PCFPOISSON);
    let saved = serde_json::to_value(&filter).unwrap();
    assert_eq!(saved["shadowRenderer"]["zFarOverride"], 20.5);
    let loaded: PointLightShadowFilter = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(serde_json::to_value(&loaded).unwrap(), saved);
    assert_eq!(
        (loaded.get_shadow_z_extend(), loaded.get_shadow_z_fade_length(), loaded.get_edges_thickness()),
        (20.5, 2.25, 7)
    );
    assert_eq!(loaded.get_pre_shadow_forced_render_state().get_face_cull_mode(), FaceCullMode::Front);
    assert_eq!(loaded.get_light().unwrap().get_position(), light.get_position());

    let renderer = DirectionalLightShadowRenderer::new(&assets, 512, 2).unwrap();
    renderer.set_enabled_stabilization(false);
    let loaded: DirectionalLightShadowRenderer =
        serde_json::from_str(&serde_json::to_string(&renderer).unwrap()).unwrap();
    assert!(!loaded.is_enabled_stabilization());
}

#[test]
fn a_saved_class_is_checked_like_a_new_one() {
    let renderer = SpotLightShadowRenderer::new(&AssetManager::new(), 512);
    renderer.set_light(&SpotLight::new());
    let error =
        |text: &str| serde_json::from_str::<DirectionalLightShadowRenderer>(text).unwrap_err().to_string();
    assert!(error(&serde_json::to_string(&renderer).unwrap()).contains("is a Spot light"));
    assert!(error(r#"{"nbShadowMaps": 9}"#).contains("must be 1 to 4"));
    for key in ["radius", "innerAngle", "outerAngle"] {
        let mut saved = serde_json::to_value(&*SpotLight::new()).unwrap();
        saved[key] = (-1).into();
        assert!(serde_json::from_value::<Light>(saved).unwrap_err().to_string().contains("is -1"), "{key}");
    }
    assert!(error(r#"{"lamda": 0.5}"#).contains("unknown field `lamda`"));
}

#[test]
fn shadow_modes_are_inherited_from_the_nearest_ancestor() {
    let (root, branch, leaf) =
        (Node::new("root"), Node::new("branch"), Geometry::new("leaf", &Mesh::quad(1.0, 1.0)));
    root.attach_child(&branch).unwrap();
    branch.attach_child(&leaf).unwrap();
    assert_eq!(
        (leaf.get_local_shadow_mode(), leaf.get_shadow_mode()),
        (ShadowMode::Inherit, ShadowMode::Off)
    );
    root.set_shadow_mode(ShadowMode::CastAndReceive);
    assert_eq!(leaf.get_shadow_mode(), ShadowMode::CastAndReceive);
    branch.set_shadow_mode(ShadowMode::Off);
    assert_eq!(leaf.get_shadow_mode(), ShadowMode::Off);
    leaf.set_shadow_mode(ShadowMode::Cast);
    assert_eq!(leaf.get_shadow_mode(), ShadowMode::Cast);
    assert_eq!(root.get_child("leaf").and_then(|found| found.as_geometry()), Some(leaf));
    assert!(matches!(branch.attach_child(&root), Err(HostError::SceneCycle { .. })));
}
