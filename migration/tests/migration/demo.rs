//! The scenes that ship: the demo, and the benchmarks'.

use glam::UVec2;
use inpass_migration::draw::{DrawOptions, PathKind, Player};
use inpass_migration::scene::Scene;

use crate::score::differing_pixels;
use crate::support::{benchmark_scenes, gpu, load, render};

fn small_demo() -> Scene {
    let mut scene = Scene::demo();
    scene.size = UVec2::new(320, 180);
    scene
}

#[test]
fn static_and_uncached_frames_equal_the_default_ones_while_things_move() {
    let expected = render(small_demo(), &DrawOptions::default(), 3);
    assert_ne!(expected, render(small_demo(), &DrawOptions::default(), 0));
    assert!(expected == render(small_demo(), &DrawOptions { no_cache: true, ..DrawOptions::default() }, 3));
    let compiled_in =
        render(small_demo(), &DrawOptions { path: PathKind::Static, ..DrawOptions::default() }, 3);
    assert_eq!(differing_pixels(&expected, &compiled_in), 0);
}

#[test]
fn the_demo_is_the_picture_in_the_docs() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/images/demo.png");
    let (committed, drawn) =
        (image::open(path).unwrap().into_rgba8(), render(Scene::demo(), &DrawOptions::default(), 0));
    let differing = differing_pixels(&committed, &drawn);
    assert!(
        differing < 2000,
        "{differing} pixels differ; if that is meant, copy scripts/demo's picture to {path}"
    );
}

#[test]
fn every_light_of_the_benchmark_scenes_has_its_shadow_within_default_limits() {
    for entry in benchmark_scenes().read_dir().unwrap() {
        let path = entry.unwrap().path();
        let mut player = Player::new(gpu(), load(&path), &DrawOptions::default()).unwrap();
        player.step().unwrap();
        let report = player.statistics();
        assert!(report.slices_drawn > 0, "{}", path.display());
        assert!(
            report.lights_reduced.is_empty() && report.lights_unshadowed.is_empty(),
            "{}: {report:?}",
            path.display()
        );
    }
}
