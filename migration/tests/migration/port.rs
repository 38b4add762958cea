//! The projects that `inpass port` writes.

use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbaImage;
use inpass_migration::port::{Api, Port};

use crate::guide::{assert_is_picture, in_guide};
use crate::support::{Folder, scene_path};

fn port(project: PathBuf, api: Api) -> Folder {
    let folder = Folder::new();
    Port { project, out: folder.path(""), api, ..Port::default() }.run().unwrap();
    folder
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().strip_prefix(folder).unwrap().into(), std::fs::read(file.path()).unwrap()))
        .collect()
}

fn copy(from: &Path, to: &Folder, under: &str) {
    for (name, bytes) in files_in(from) {
        to.write(&format!("{under}/{}", name.display()), bytes);
    }
}

/// Builds and runs a ported project, with no warnings of its own. All share a target folder, so that their
/// dependencies are built once.
fn draw(project: &Folder) -> RgbaImage {
    project.write("Cargo.lock", include_str!("../../../Cargo.lock"));
    let output = Command::new(env!("CARGO"))
        .args(["run", "--offline", "--message-format=short"])
        .current_dir(project.path(""))
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("ported"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !messages.contains("-port\") generated"), "{messages}");
    project.picture("picture.png")
}

fn texts(project: &Folder, names: &[&str]) -> String {
    let text = |name: &&str| format!("==== {name}\n{}", std::fs::read_to_string(project.path(name)).unwrap());
    names.iter().map(text).collect()
}

/// The pixels in which one channel is well above the other two.
fn count_of(picture: &RgbaImage, channel: usize) -> usize {
    let is_strong = |pixel: &&image::Rgba<u8>| {
        (0..3).all(|other| other == channel || i32::from(pixel[channel]) > i32::from(pixel[other]) + 25)
    };
    picture.pixels().filter(is_strong).count()
}

#[test]
fn the_guides_game_gives_these_files() {
    let shared = ["REPORT.txt", "src/main.rs", "src/lighting.rs", "src/scene.rs", "src/subclasses.rs"];
    insta::assert_snapshot!("legacy", texts(&port(in_guide("game"), Api::Legacy), &shared));
    let core = port(in_guide("game"), Api::Core);
    let materials = ["src/materials/mod.rs", "src/materials/toon.rs", "src/materials/toon.wgsl"];
    insta::assert_snapshot!("core", texts(&core, &[&shared[..], &materials].concat()));
    assert!(!texts(&core, &["Cargo.toml"]).contains("legacy"));
}

/// Ports a game whose materials light in either stage, shape their own shadows, and strain the translation.
fn awkward(api: Api) -> Folder {
    let (source, name) = (Folder::new(), "2 'odd' gämes");
    copy(&scene_path("assets"), &source, &format!("{name}/assets"));
    copy(&scene_path("port"), &source, name);
    port(source.path(name), api)
}

#[test]
fn awkward_materials_give_these_files() {
    let names = [
        "REPORT.txt",
        "src/materials/mod.rs",
        "src/materials/awkward.wgsl",
        "src/materials/sway.caster.wgsl",
    ];
    insta::assert_snapshot!("awkward", texts(&awkward(Api::Core), &names));
}

/// One test, since the builds would only wait for each other.
#[test]
fn ported_projects_build_and_draw() {
    for (api, hand_ported, step) in
        [(Api::Legacy, "old_api", "step2.png"), (Api::Core, "new_api", "step5.png")]
    {
        let project = port(in_guide("game"), api);
        assert!(count_of(&draw(&project), 0) > 1000, "{api:?}: the orange sample is missing");
        for name in ["scene.rs", "subclasses.rs"] {
            project.write(&format!("src/{name}"), std::fs::read(in_guide(hand_ported).join(name)).unwrap());
        }
        assert_is_picture(&draw(&project), step);
    }

    // Under a sun alone, in the per-light look, the GLSL and the WGSL made from it must agree.
    let (glsl, wgsl) = (awkward(Api::Legacy), awkward(Api::Core));
    let main = std::fs::read_to_string(glsl.path("src/main.rs")).unwrap();
    glsl.write(
        "src/main.rs",
        main.replace("app.draw", "app.view_port.set_look(inpass_legacy::Look::PerLight);\napp.draw"),
    );
    let (mut before, after) = (draw(&glsl), draw(&wgsl));
    // The old classes turn the shadows on `Sway` black. As the report says, none falls on it in the port.
    before
        .pixels_mut()
        .zip(after.pixels())
        .filter(|(old, _)| old.0[..3] == [0; 3])
        .for_each(|(old, new)| *old = *new);
    let differing = crate::score::differing_pixels(&before, &after);
    assert!(count_of(&after, 1) > 500 && differing < 400, "{differing} pixels differ");
}

#[test]
fn on_the_new_api_a_sun_takes_the_first_shadow_that_points_its_way() {
    let source = Folder::new();
    let java = "class A extends SimpleApplication { void simpleInitApp() {
        rootNode.addLight(new DirectionalLight(new Vector3f(1, -1, 0)));
        add(256, new Vector3f(0, -1, 0)); add(512, new Vector3f(2, -2, 0)); add(2048, new Vector3f(1, -1, 0)); }
        void add(int size, Vector3f way) { var pssm = new PssmShadowRenderer(assetManager, size, 2);
        pssm.setDirection(way); viewPort.addProcessor(pssm); } }";
    source.write("A.java", java);
    let text = texts(&port(source.path(""), Api::Core), &["src/lighting.rs", "REPORT.txt"]);
    assert!(
        text.contains("shape.shadow.size = 512;") && text.contains("A.java:4: `pssm` is left out"),
        "{text}"
    );
}

#[test]
fn blended_foliage_keeps_its_holes_and_the_report_says_what_it_loses() {
    let source = Folder::new();
    let leaf = "Material Leaf : Common/MatDefs/Light/Lighting.j3md {
        MaterialParameters { AlphaDiscardThreshold : 0.5 }; AdditionalRenderState { Blend Alpha } }";
    source.write("assets/Leaf.j3m", leaf);
    let text = texts(&port(source.path(""), Api::Core), &["src/materials/mod.rs", "REPORT.txt"]);
    assert!(text.contains("AlphaMode::Mask(0.5)") && text.contains("without its blend mode"), "{text}");
}

#[test]
fn the_project_is_left_alone_and_a_folder_in_use_is_refused() {
    let folder = Folder::new();
    copy(&in_guide("game"), &folder, "game");
    folder.write("used/notes.txt", "mine");
    let before = files_in(&folder.path(""));
    let refusals = [
        ("game", "used", "not an empty folder"),
        ("game", "used/notes.txt", "not an empty folder"),
        ("game", "game/rust", "inside the project"),
        ("game", "new/../game/rust", "inside the project"),
        ("used", "new", "has no .java"),
        ("absent", "new", "can't read absent"),
    ];
    for (project, out, expected) in refusals {
        let message = folder.fail(&["port", project, "--out", out]);
        assert!(message.contains(expected), "{message}");
    }
    assert!(files_in(&folder.path("")) == before && !folder.path("new").exists());

    let report = folder.succeed(&["port", "game", "--out", "new/rust"]);
    assert_eq!(report, std::fs::read_to_string(folder.path("new/rust/REPORT.txt")).unwrap());
    assert!(files_in(&folder.path("game")) == files_in(&in_guide("game")));
}

#[test]
#[cfg(unix)]
fn a_link_is_no_way_into_the_project() {
    let folder = Folder::new();
    copy(&in_guide("game"), &folder, "game");
    std::os::unix::fs::symlink(folder.path("game/assets"), folder.path("link")).unwrap();
    assert!(folder.fail(&["port", "game", "--out", "link/rust"]).contains("inside the project"));
}

#[test]
#[cfg(unix)]
fn names_stay_text() {
    let source = Folder::new();
    let name = "a\"); evil() <b> `\nevil() {{ 1 }} \u{202e}";
    source.write(&format!("{name}.java"), "class A extends SimpleApplication { void simpleInitApp() { PointLight fn = new PointLight(); if (x(\"\\n\")) rootNode.addLight(fn); } }");
    source.write(
        &format!("assets/{}.j3m", name.replace('\n', " ")),
        "Material A : Common/MatDefs/Misc/Unshaded.j3md {}",
    );
    for api in [Api::Legacy, Api::Core] {
        let project = port(source.path(""), api);
        for (file, bytes) in files_in(&project.path("src")) {
            let text = String::from_utf8(bytes).unwrap();
            let is_inert =
                |line: &str| line.trim_start().starts_with("//") || line.contains("(\"a\\\"); evil()");
            assert!(
                text.lines().filter(|line| line.contains("evil()")).all(is_inert),
                "{}: {text}",
                file.display()
            );
            assert!(!text.contains('\u{202e}') && !text.contains("let fn"));
        }
    }
}

#[test]
fn a_material_that_cannot_be_ported_is_listed_with_its_line_and_the_rest_are_ported() {
    let source = Folder::new();
    copy(&scene_path("assets"), &source, "src/main/resources");
    source.write("src/main/resources/MatDefs/Toon.frag", "void main() {\n    gl_FragColor = nonsense;\n}");
    source.write("src/main/resources/Models/Town.j3o", "");
    let project = port(source.path(""), Api::Core);
    let report = texts(&project, &["REPORT.txt"]);
    assert!(
        report.contains("Materials/Toon.j3m: is left out: src/main/resources/MatDefs/Toon.frag:2"),
        "{report}"
    );
    assert!(report.contains("src/main/resources/Models/Town.j3o: can't be read"));
    assert!(
        project.path("src/materials/rim.wgsl").exists() && !project.path("src/materials/toon.wgsl").exists()
    );
}
