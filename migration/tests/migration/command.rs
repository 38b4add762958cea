//! `inpass render` and `inpass bench`, as scripts call them.

use std::io::Write;
use std::process::Stdio;

use image::RgbaImage;
use inpass_migration::draw::{DrawOptions, Show};
use inpass_migration::scene::Filter;
use serde_json::Value;

use crate::support::{Folder, load, render, scene_path};

/// A grey floor seen from above, 8 pixels to a unit, with a box over it whose shadow falls at (+2, 0).
fn folder_with_scene() -> Folder {
    let folder = Folder::new();
    for name in ["plane.obj", "box.obj"] {
        folder.write(name, std::fs::read(scene_path("meshes").join(name)).unwrap());
    }
    let scene = r#"{
      "size": [64, 64], "srgb": false, "ambient": [0.2, 0.2, 0.2],
      "camera": {"position": [0, 9, 0], "up": [0, 0, -1], "ortho_height": 8, "far": 20},
      "objects": [
        {"mesh": "plane.obj", "scale": [4, 1, 4], "color": [0.5, 0.5, 0.5]},
        {"mesh": "box.obj", "position": [0.5, 2, 0], "scale": [0.5, 0.1, 0.5]},
        {"mesh": "box.obj", "position": [-3, 1, -3], "scale": [0.3, 0.3, 0.3], "motion": [0.5, 0, 0]}
      ],
      "lights": [{"type": "directional", "direction": [0.6, -0.8, 0], "shadow": {"size": 256, "intensity": 0.1}}]
    }"#;
    folder.write("scene.json", scene);
    folder
}

const SHADOWED: (u32, u32) = (48, 32);
const LIT: (u32, u32) = (16, 48);

fn draw(arguments: &[&str]) -> RgbaImage {
    let folder = folder_with_scene();
    folder.succeed(&[&["render", "scene.json", "--out", "new folder/x.png"], arguments].concat());
    folder.picture("new folder/x.png")
}

#[test]
fn a_sun_lights_a_surface_by_its_colour_and_its_shadow_leaves_the_ambient_light() {
    for arguments in
        [&[][..], &["--path", "static"], &["--backend", "gl", "--limits", "webgl2"], &["--msaa", "4"]]
    {
        let picture = draw(arguments);
        // 255 × 0.5 × (0.2 + 0.8), and 255 × 0.5 × 0.2.
        let (lit, shadowed) = (picture[LIT][0], picture[SHADOWED][0]);
        assert!(lit.abs_diff(128) <= 4 && shadowed.abs_diff(26) <= 1, "{arguments:?}: {lit} and {shadowed}");
    }
}

#[test]
fn without_shadows_only_the_shadows_change() {
    let (with, without) = (draw(&[]), draw(&["--no-shadows"]));
    assert_eq!((without[LIT], without[SHADOWED]), (with[LIT], with[LIT]));
}

#[test]
fn visibility_is_linear_grey() {
    let picture = draw(&["--show", "visibility"]);
    assert_eq!((picture[LIT].0, picture[SHADOWED].0), ([255; 4], [0, 0, 0, 255]));
}

#[test]
fn slices_show_the_casters_and_cascades_are_tinted() {
    let slices = draw(&["--show", "slices"]);
    assert!(slices.pixels().any(|pixel| *pixel != slices[(0, 0)]));
    assert_ne!(slices, draw(&[]));
    let tinted = draw(&["--show", "cascades"])[SHADOWED];
    assert!(tinted[0] != tinted[1] || tinted[1] != tinted[2], "{tinted:?}");
}

#[test]
fn a_wider_filter_has_more_penumbra() {
    let folder = folder_with_scene();
    let mut scene = load(&folder.path("scene.json"));
    scene.lights[0].shadow.as_mut().unwrap().size = Some(32);
    let penumbra = |filter| {
        let options = DrawOptions { filter: Some(filter), show: Show::Visibility, ..DrawOptions::default() };
        render(scene.clone(), &options, 0).pixels().filter(|pixel| (10..245).contains(&pixel[0])).count()
    };
    assert!(penumbra(Filter::Pcf7) > penumbra(Filter::Bilinear));
}

#[test]
fn depth_fitting_keeps_the_shadow() {
    let picture = draw(&["--depth-fit", "--frame", "4", "--show", "visibility"]);
    assert_eq!((picture[LIT][0], picture[SHADOWED][0]), (255, 0));
}

#[test]
fn the_report_shows_what_the_cache_keeps() {
    let folder = folder_with_scene();
    let still =
        std::fs::read_to_string(folder.path("scene.json")).unwrap().replace("[0.5, 0, 0]", "[0, 0, 0]");
    folder.write("scene.json", still);
    let report = |more: &[&str]| -> Value {
        let arguments =
            [&["render", "scene.json", "--out", "x.png", "--frame", "1", "--report"], more].concat();
        serde_json::from_str(&folder.succeed(&arguments)).unwrap()
    };
    let (cached, uncached) = (report(&[]), report(&["--no-cache"]));
    assert!(cached["slices_drawn"] == 0 && cached["slices_kept"] != 0, "{cached}");
    assert!(
        uncached["slices_drawn"] == cached["slices_kept"] && uncached["casters_drawn"] != 0,
        "{uncached}"
    );
    assert!(cached["triangles_drawn"] == 0 && uncached["triangles_drawn"].as_u64() > Some(0), "{uncached}");
}

#[test]
fn bench_prints_one_line_of_figures() {
    let output = folder_with_scene().succeed(&["bench", "scene.json", "--frames", "3", "--warmup", "1"]);
    assert_eq!(output.lines().count(), 1);
    let figures: Value = serde_json::from_str(&output).unwrap();
    let number = |key: &str| figures[key].as_f64().unwrap();
    assert!(0.0 < number("cpu_ms") && number("cpu_ms") <= number("median_ms"));
    assert!(number("median_ms") <= number("p95_ms") && number("first_frame_ms") > 0.0);
    assert!(number("pipelines_after_warmup") == 0.0 && number("shadow_bytes") > 0.0);
}

#[test]
fn lockstep_answers_each_count_with_a_time() {
    let folder = folder_with_scene();
    let run = |input: &str| {
        let mut command = folder.inpass(&["bench", "scene.json", "--lockstep"]);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    };
    let output = run("1\r\n2\n");
    let times: Vec<f64> =
        String::from_utf8(output.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    assert!(output.status.success() && times.len() == 2 && times.iter().all(|&time| time > 0.0));
    let output = run("many\n");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("line 1"));
}

#[test]
fn mistakes_are_named_on_standard_error_and_write_nothing() {
    let folder = folder_with_scene();
    let mistakes: [(&[&str], &str); 5] = [
        (&["absent.json", "--out", "x.png"], "can't read absent.json"),
        (&["scene.json", "--out", "x.png", "--size", "99999x9"], "99999×9"),
        (&["scene.json", "--out", "x.png", "--msaa", "3"], "--msaa"),
        (&["scene.json", "--out", "./scene.json"], "it is an input"),
        (&["scene.json", "--out", "scene.json/x.png"], "can't write scene.json/x.png"),
    ];
    for (arguments, expected) in mistakes {
        let message = folder.fail(&[&["render"], arguments].concat());
        assert!(message.contains(expected) && !folder.path("x.png").exists(), "{message}");
    }
}
