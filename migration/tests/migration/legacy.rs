//! The old classes against jMonkeyEngine's own pictures.

use inpass_migration::draw::{DrawOptions, PathKind, Show};

use crate::score::{against_jme3, differing_pixels, reference};
use crate::support::{Folder, benchmark_scenes, load, render, scene_path, scenes_in};

fn options(path: PathKind) -> DrawOptions {
    DrawOptions { path, ..Default::default() }
}

fn assert_all_match(path: PathKind) {
    let scenes = scenes_in("legacy");
    assert_eq!(scenes.len(), 34);
    let scores =
        scenes.iter().map(|scene| (scene, against_jme3(scene, &render(load(scene), &options(path), 0))));
    let failures: Vec<_> = scores.filter(|&(_, score)| score > 3.0).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_legacy_look_matches_jme3() {
    assert_all_match(PathKind::Legacy);
}

#[test]
fn real_post_passes_match_jme3() {
    assert_all_match(PathKind::PostPass);
}

#[test]
fn meshes_with_many_copies_match_jme3_in_coarse_maps_too() {
    for name in ["legacy/edge-pcf4-thin.json", "legacy/three-renderers.json"] {
        let file = scene_path(name);
        let mut scene = load(&file);
        let score = |scene| against_jme3(&file, &render(scene, &options(PathKind::Legacy), 0));
        let alone = score(scene.clone());
        scene.objects = scene.objects.iter().flat_map(|object| vec![object.clone(); 16]).collect();
        let simplified = score(scene);
        assert!(simplified <= alone + 0.3, "{name} scores {simplified}, and {alone} with one copy");
    }
}

#[test]
fn without_shadows_the_picture_is_jme3s_plain_one() {
    let scene = scene_path("legacy/three-renderers.json");
    let picture = render(load(&scene), &DrawOptions { no_shadows: true, ..options(PathKind::Legacy) }, 0);
    assert!(differing_pixels(&picture, &reference(&scene, "plain.png")) < 10);
}

#[test]
fn the_per_light_look_keeps_ambient_light_in_shadows() {
    let scene = scene_path("legacy/directional-defaults.json");
    let [legacy, per_light] =
        [PathKind::Legacy, PathKind::LegacyPerLight].map(|path| render(load(&scene), &options(path), 0));
    let visibility =
        render(load(&scene), &DrawOptions { show: Show::Visibility, ..options(PathKind::Legacy) }, 0);
    let plain = reference(&scene, "plain.png");
    let (in_shadow, in_light) = ((270, 295), (500, 295));
    assert_eq!((visibility[in_shadow][0], visibility[in_light][0]), (0, 255));
    assert!(
        legacy[in_shadow][0] + 10 < per_light[in_shadow][0]
            && per_light[in_shadow][0] + 10 < plain[in_shadow][0]
    );
    assert_eq!(legacy[in_light], per_light[in_light]);
}

#[test]
fn a_moving_scene_is_the_same_with_the_cache_as_without() {
    let mut scene = load(&benchmark_scenes().join("three-lights-moving.json"));
    scene.size /= 4;
    let [cached, fresh] = [false, true]
        .map(|no_cache| render(scene.clone(), &DrawOptions { no_cache, ..options(PathKind::Legacy) }, 3));
    assert!(cached == fresh);
    assert!(differing_pixels(&cached, &render(scene, &options(PathKind::Legacy), 0)) > 100);
}

#[test]
fn options_of_the_new_api_are_refused_by_name() {
    let scene = scene_path("legacy/fade.json");
    let message = Folder::new().fail(&[
        "render",
        scene.to_str().unwrap(),
        "--path",
        "legacy",
        "--depth-fit",
        "--out",
        "x.png",
    ]);
    assert!(message.contains("--depth-fit is not for the old classes"), "{message}");
}
