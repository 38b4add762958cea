//! Scene files and OBJ meshes.

use glam::{Vec3, vec3};
use inpass::forward::MeshData;
use inpass_migration::scene::{Filter, Lens, Scene, SceneError};
use proptest::prelude::*;

use crate::support::{Folder, load, scenes_in, seeded};

const QUAD: &str = "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nvn 0 1 0\nf 1//1 2//1 3//1 4//1\n";

const SCENE: &str = r#"{
  "camera": {"position": [0, 5, 5], "look_at": [0, 0, 0], "motion": [1, 0, 0]},
  "objects": [
    {"mesh": "quad.obj", "color": [1, 0, 0], "shadow_mode": "Receive"},
    {"mesh": "quad.obj", "position": [0, 1, 0], "motion": [0, 0, 2], "color": [0, 1, 0]}
  ],
  "lights": [
    {"type": "point", "position": [0, 3, 0], "range": 8, "shadow": {"edge_filtering": "PCF4"}},
    {"type": "directional", "direction": [0, -2, 0], "motion": [2, 0, 0]}
  ]
}"#;

fn try_scene(text: impl AsRef<[u8]>, mesh: impl AsRef<[u8]>) -> Result<Scene, String> {
    let folder = Folder::new();
    folder.write("quad.obj", mesh);
    Scene::load(&folder.write("scene.json", text)).map_err(|error| folder.relative(error))
}

fn mesh(text: &str) -> MeshData {
    try_scene(SCENE, text).unwrap().meshes.remove(0).data
}

#[test]
fn every_reference_scene_loads() {
    for path in scenes_in("legacy").into_iter().chain(scenes_in("quality")) {
        let scene = load(&path);
        assert!(!scene.objects.is_empty() && scene.lights[0].shadow.is_some(), "{}", path.display());
    }
}

#[test]
fn objects_share_their_mesh_and_material() {
    let scene = try_scene(SCENE, QUAD).unwrap();
    assert_eq!((scene.meshes.len(), scene.materials.len()), (1, 1));
    let objects: Vec<_> = scene.objects.iter().map(|o| (o.color, o.casts, o.receives)).collect();
    assert_eq!(objects, [(Vec3::X, false, true), (Vec3::Y, true, true)]);
    assert_eq!(scene.lights[0].shadow.as_ref().unwrap().core_filter(), Filter::Pcf5);
}

#[test]
fn motion_follows_the_frame_and_the_place_in_the_list() {
    let mut scene = try_scene(SCENE, QUAD).unwrap();
    scene.go_to_frame(7.0);
    assert!(scene.camera.position.abs_diff_eq(vec3(0.7f32.sin(), 5.0, 5.0), 1e-6));
    assert_eq!(scene.camera.look_at, Vec3::ZERO);
    let swing = 2.0 * 1.7f32.sin();
    assert!(scene.objects[1].world_from_mesh.w_axis.truncate().abs_diff_eq(vec3(0.0, 1.0, swing), 1e-6));
    assert!(scene.lights[1].direction.abs_diff_eq(vec3(swing, -2.0, 0.0).normalize(), 1e-6));
    assert_eq!((scene.moving.objects, scene.moving.lights), (vec![1], vec![1]));
}

#[test]
fn a_camera_can_be_orthographic_and_look_straight_down() {
    let text = r#"{"camera": {"position": [0, 5, 0], "ortho_height": 4, "near": -1}}"#;
    let camera = try_scene(text, QUAD).unwrap().camera;
    assert_eq!(camera.lens, Lens::Orthographic { height: 4.0 });
    assert!(camera.view_from_world().is_finite());
}

#[test]
fn files_as_windows_saves_them_load_like_clean_ones() {
    let clean = format!("{:?}", try_scene(SCENE, QUAD).unwrap());
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n").replace(' ', " \t"));
    assert_eq!(format!("{:?}", try_scene(windows(SCENE), windows(QUAD)).unwrap()), clean);

    let utf16 = |text: &str| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(format!("{:?}", try_scene(utf16(SCENE), utf16(QUAD)).unwrap()), clean);

    assert_eq!(format!("{:?}", try_scene(SCENE, QUAD.replace('\n', "\r")).unwrap()), clean);
    let size_with_points = SCENE.replacen('{', r#"{"size": [1280.0, 720.0],"#, 1);
    assert_eq!(format!("{:?}", try_scene(size_with_points, QUAD).unwrap()), clean);

    let latin1_comment = [b"# caf\xe9\n", QUAD.as_bytes()].concat();
    assert_eq!(format!("{:?}", try_scene(SCENE, latin1_comment).unwrap()), clean);
}

#[test]
fn paths_may_hold_spaces_accents_and_backslashes() {
    let folder = Folder::new();
    folder.write("mes modèles/été 100%.obj", QUAD);
    let text = SCENE.replace("quad.obj", r"..\\mes modèles\\été 100%.obj");
    assert_eq!(load(&folder.write("la scène/Cour.JSON", text)).meshes[0].data.indices.len(), 6);
}

#[test]
fn faces_without_normals_are_flat_and_face_their_winding() {
    let data = mesh("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf -4 -2 -1\n");
    assert_eq!(data.normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());
}

#[test]
fn a_concave_polygon_keeps_its_shape() {
    let data = mesh(
        "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0 1 0 0\nusemtl\nf 1 2 3 \\\n4 5 6 # an L\n",
    );
    let area = |t: &[Vec3]| (t[1] - t[0]).cross(t[2] - t[0]).length() / 2.0;
    assert_eq!(data.positions.chunks(3).map(area).sum::<f32>(), 3.0);
    assert_eq!(data.normals, [Vec3::Z; 12]);
}

#[test]
fn groups_join_into_one_mesh_whether_or_not_each_has_normals() {
    let data = mesh(&format!("mtllib missing.mtl\n{QUAD}o second\nusemtl red\nf 3 2 1\nl 1 2\n"));
    let normals: Vec<_> = data.indices.iter().map(|&index| data.normals[index as usize].y).collect();
    assert_eq!(normals, [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0]);
}

#[test]
fn a_lone_mesh_is_framed_and_lit() {
    let folder = Folder::new();
    let scene = load(&folder.write("quad.obj", QUAD));
    let clip_from_world = scene.camera.clip_from_view(scene.aspect()) * scene.camera.view_from_world();
    let mut corners =
        scene.meshes[0].data.positions.iter().map(|&corner| clip_from_world.project_point3(corner));
    assert!(corners.all(|corner| corner.abs().max_element() < 1.0));
    assert!(scene.lights[0].shadow.is_some() && scene.lights[0].direction.y < 0.0);
}

#[test]
fn errors_name_the_file_the_place_and_the_way_out() {
    let edits = [
        ("\"color\": [1, 0, 0]", "\"colour\": [1, 0, 0]"),
        ("\"Receive\"", "\"receive\""),
        ("[0, 1, 0], \"motion\"", "[0, 1], \"motion\""),
        ("[0, 1, 0], \"motion\"", "[0, 1e99, 0], \"motion\""),
        ("quad.obj", "absent.obj"),
        ("\"range\": 8", "\"range\": -8"),
        ("\"range\": 8", "\"range\": \"8\""),
        ("\"range\": 8", "\"inner_angle\": 50, \"outer_angle\": 40"),
        ("[0, -2, 0]", "[0, 0, 0]"),
        ("\"edge_filtering\": \"PCF4\"", "\"class\": \"SpotLightShadowFilter\""),
        ("\"motion\": [2, 0, 0]", "\"shadow\": {\"splits\": 5}"),
        ("\"motion\": [1, 0, 0]", "\"near\": 5, \"far\": 2"),
        ("\"camera\"", "\"assets\": [\"nowhere\"], \"camera\""),
        ("]\n}", "],\n}"),
        (SCENE, ""),
    ];
    let scenes = edits.map(|(from, to)| try_scene(SCENE.replace(from, to), QUAD));
    let meshes = ["v 0 0 0\n\nv 1,5 0 0\n", "v 0 0 0\nf 1 2 3\n", "v 0 0 0\nf a b c\n", "v 0 0 0\n"];
    let results = scenes.into_iter().chain(meshes.map(|mesh| try_scene(SCENE, mesh)));
    insta::assert_snapshot!(results.map(Result::unwrap_err).collect::<Vec<_>>().join("\n"));
    assert!(matches!(Scene::load("level.j3o".as_ref()), Err(SceneError::UnknownKind { .. })));
}

#[test]
fn every_truncation_of_a_scene_is_an_error() {
    for length in 0..SCENE.len() {
        assert!(try_scene(&SCENE[..length], QUAD).is_err(), "{length}");
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn any_obj_gives_an_error_or_a_whole_mesh(
        lines in prop::collection::vec(
            prop_oneof![
                4 => "v( -?[0-9]){3}",
                2 => "vn( -?[0-9]){3}|vt( [0-9]){2}",
                4 => "f( -?[0-3](/[1-2]?(/[1-2])?)?){0,5}",
                1 => "(v|vn|f|g|o|l|usemtl|mtllib|#)( (nan|1e50|1|x))*",
            ],
            0..12,
        )
    ) {
        if let Ok(scene) = try_scene(SCENE, format!("{QUAD}vt 0 0\n{}", lines.join("\n"))) {
            let data = &scene.meshes[0].data;
            prop_assert!(data.indices.iter().all(|&index| (index as usize) < data.positions.len()));
            prop_assert_eq!(data.normals.len(), data.positions.len());
            prop_assert!(data.attributes.values().all(|values| values.len() == data.positions.len()));
        }
    }
}
