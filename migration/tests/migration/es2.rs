//! The GLSL ES 1.00 export, and the example that draws with it.
#![cfg(target_os = "linux")]

#[path = "../../examples/es2/main.rs"]
#[expect(dead_code, reason = "its `main` is for the example")]
mod example;

use std::process::Command;

use inpass_migration::draw::DrawOptions;
use inpass_migration::scene::{Filter, Scene};

use crate::score::differing_pixels;
use crate::support::{Folder, render};

/// With these Mesa gives ES 2.0 and no more, and refuses ES 3 shaders.
const STRICT: [(&str, &str); 2] = [
    ("MESA_GLES_VERSION_OVERRIDE", "2.0"),
    (
        "MESA_EXTENSION_OVERRIDE",
        "-GL_ARB_ES3_compatibility -GL_ARB_ES3_1_compatibility -GL_ARB_ES3_2_compatibility",
    ),
];
const LAST_FRAME: u32 = 2;

/// The demo with its own filters, and with two more.
fn scenes() -> [Scene; 3] {
    [None, Some(Filter::Bilinear), Some(Filter::Pcf7)].map(|filter| {
        let mut scene = Scene::demo();
        (scene.size, scene.msaa) = ((640, 360).into(), 1);
        for shadow in scene.lights.iter_mut().filter_map(|light| light.shadow.as_mut()) {
            shadow.filter = filter.or(shadow.filter);
        }
        scene
    })
}

/// Mesa reads its settings once, so this runs in a process of its own.
#[test]
#[ignore = "the next test runs it"]
fn draw_in_a_strict_context() {
    let context = example::Context::new().unwrap();
    assert!(context.version().starts_with("OpenGL ES 2.0"), "{}", context.version());
    for (index, mut scene) in scenes().into_iter().enumerate() {
        let mut renderer = example::Renderer::new(&context.gl, &scene).unwrap();
        for frame in 0..=LAST_FRAME {
            scene.go_to_frame(frame.into());
            renderer.draw(&scene).unwrap().save(format!("{index}.png")).unwrap();
        }
    }
}

#[test]
fn the_example_draws_the_same_picture_as_wgpu() {
    let folder = Folder::new();
    let mut strict = Command::new(std::env::current_exe().unwrap());
    strict.args(["--ignored", "es2::draw_in_a_strict_context"]).envs(STRICT).current_dir(folder.path(""));
    let output = strict.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));

    for (index, scene) in scenes().into_iter().enumerate() {
        let picture = folder.picture(&format!("{index}.png"));
        let wrong = differing_pixels(&picture, &render(scene.clone(), &DrawOptions::default(), LAST_FRAME));
        // The faintest of the shadows must outweigh all that differs, many times over.
        for light in (0..scene.lights.len()).filter(|&light| scene.lights[light].shadow.is_some()) {
            let mut lacking = scene.clone();
            lacking.lights[light].shadow = None;
            let shadowed = differing_pixels(&picture, &render(lacking, &DrawOptions::default(), LAST_FRAME));
            println!("scene {index}: {wrong} pixels differ, and {shadowed} without light {light}'s shadow");
            assert!(100 * wrong < shadowed);
        }
    }
}

/// Mesa accepts more than Appendix A of the ES 1.00 specification, so the text is checked as well.
#[test]
fn the_export_has_only_loops_of_fixed_length_and_no_indexing() {
    let folder = Folder::new();
    let text = folder.succeed(&["glsl"]);
    folder.succeed(&["glsl", "--out", "shaders/lookup.glsl"]);
    assert_eq!(std::fs::read_to_string(folder.path("shaders/lookup.glsl")).unwrap(), text);

    let code: Vec<_> = text.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    assert!(!code.iter().any(|line| line.contains("while") || line.contains('[')));
    let loops: Vec<_> = code.iter().filter_map(|line| line.strip_prefix("for (")).collect();
    assert!(!loops.is_empty());
    for header in loops {
        let ["int", index, "=", "0;", _, "<", bound, _, "{"] = header.split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{header}")
        };
        assert!(text.contains(&format!("const int {} = ", bound.trim_end_matches(';'))), "{header}");
        assert!(!code.iter().any(|line| line.starts_with(&format!("{index} "))), "{index} is assigned");
    }
}
