//! Scene files that name jME3 materials.

use inpass_migration::draw::{DrawOptions, PathKind};

use crate::support::{Folder, load, render, scene_path};

#[test]
fn in_the_per_light_look_each_shadow_removes_only_its_own_channel() {
    for (material, light_mode) in [("ToonFloor", "MultiPass"), ("RimFloor", "SinglePass")] {
        let shadow = |class: &str| serde_json::json!({"class": format!("{class}LightShadowRenderer"), "size": 512, "intensity": 1});
        let mesh = |name: &str| scene_path(&format!("meshes/{name}.obj"));
        // Seen from above, the sun's shadow lies to the right, the spot's to the left and the point light's below.
        let scene = serde_json::json!({
            "size": [100, 100], "srgb": false, "ambient": [0.1, 0.1, 0.1], "light_mode": light_mode,
            "assets": [scene_path("assets")],
            "camera": {"position": [0, 12, 1], "look_at": [0, 0, 0], "fov_y": 45, "near": 1, "far": 50},
            "lights": [
                {"type": "directional", "direction": [3, -2, 0], "color": [0.8, 0, 0], "shadow": shadow("Directional")},
                {"type": "spot", "position": [6, 6, 0], "direction": [-1, -1, 0], "range": 100, "inner_angle": 60, "outer_angle": 70, "color": [0, 1, 0], "shadow": shadow("Spot")},
                {"type": "point", "position": [0, 6, -6], "range": 100, "color": [0, 0, 1], "shadow": shadow("Point")},
            ],
            "objects": [
                {"mesh": mesh("plane"), "scale": [8, 1, 8], "shadow_mode": "Receive", "material": format!("Materials/{material}.j3m")},
                {"mesh": mesh("box"), "position": [0, 2, 0], "scale": [0.6, 0.1, 0.6], "shadow_mode": "Cast"},
            ],
        });
        let folder = Folder::new();
        let file = folder.write("scene.json", scene.to_string());
        let options = DrawOptions { path: PathKind::LegacyPerLight, ..Default::default() };
        let shadowed = render(load(&file), &options, 0);
        let plain = render(load(&file), &DrawOptions { no_shadows: true, ..options }, 0);

        let ambient = if material == "ToonFloor" { 26 } else { 20 };
        for (removed, pixel) in [(80, 50), (20, 50), (50, 80)].into_iter().enumerate() {
            for channel in 0..3 {
                let (found, lit) = (shadowed[pixel][channel], plain[pixel][channel]);
                assert!(lit > ambient + 20, "{material}: channel {channel} is unlit at {pixel:?}");
                let expected = if channel == removed { ambient } else { lit };
                assert!(
                    found.abs_diff(expected) <= 2,
                    "{material}: channel {channel} at {pixel:?} is {found}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn a_missing_texture_is_named_in_a_warning() {
    let folder = Folder::new();
    folder.write(
        "assets/Bare.j3m",
        "Material A : Common/MatDefs/Light/Lighting.j3md { MaterialParameters { DiffuseMap : gone.png } }",
    );
    let object = serde_json::json!({"mesh": scene_path("meshes/box.obj"), "material": "Bare.j3m"});
    folder.write(
        "scene.json",
        serde_json::json!({"size": [16, 16], "assets": ["assets"], "objects": [object]}).to_string(),
    );
    let output =
        folder.inpass(&["render", "scene.json", "--path", "legacy", "--out", "x.png"]).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && messages.contains("warning: Bare.j3m") && messages.contains("gone.png"),
        "{messages}"
    );
}
