//! glTF files, made here from JSON and numbers.

use base64::Engine;
use glam::{Mat4, Vec3, Vec4, vec3};
use inpass::forward::Attribute;
use inpass_migration::draw::{DrawOptions, PathKind};
use inpass_migration::scene::{LightKind, Scene};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::score::differing_pixels;
use crate::support::{Folder, load, render, seeded};

/// A document and its one buffer.
#[derive(Clone)]
struct Gltf {
    json: Value,
    buffer: Vec<u8>,
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

impl Gltf {
    /// One node with a unit square in the XY plane, as a strip with no indices and no normals.
    fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "accessors": [], "bufferViews": [],
            "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.floats(&[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]]);
        gltf
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        push(&mut self.json["bufferViews"], view)
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let accessor =
            json!({"bufferView": self.view(bytes), "componentType": component, "type": kind, "count": count});
        push(&mut self.json["accessors"], accessor)
    }

    fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        self.accessor(bytemuck::cast_slice(elements.as_flattened()), 5126, N, elements.len())
    }

    /// Adds a clip of two seconds.
    fn animate<const N: usize>(&mut self, node: usize, path: &str, interpolation: &str, values: &[[f32; N]]) {
        let sampler = json!({"input": self.floats(&[[0.], [2.]]), "output": self.floats(values), "interpolation": interpolation});
        let clip = json!({"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]});
        let clips = self.json.as_object_mut().unwrap().entry("animations").or_insert(json!([]));
        push(clips, clip);
    }

    fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    fn load(&self) -> Result<Scene, String> {
        try_bytes(&self.glb())
    }

    /// Has a texture, a skin, a morph target, animation, a light and a camera.
    fn with_everything() -> Self {
        let mut gltf = Self::square();
        let mut png = std::io::Cursor::new(Vec::new());
        let texels = image::RgbaImage::from_fn(2, 2, |_, y| {
            if y == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }.into()
        });
        texels.write_to(&mut png, image::ImageFormat::Png).unwrap();
        gltf.json["images"] = json!([{"bufferView": gltf.view(png.get_ref()), "mimeType": "image/png"}]);
        gltf.json["textures"] = json!([{"source": 0, "sampler": 0}]);
        gltf.json["samplers"] = json!([{"magFilter": 9728}]);
        gltf.json["materials"] =
            json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}]);
        gltf.primitive()["material"] = json!(0);
        gltf.primitive()["attributes"] = json!({
            "POSITION": 0,
            "TEXCOORD_0": gltf.floats(&[[0., 1.], [1., 1.], [0., 0.], [1., 0.]]),
            "JOINTS_0": gltf.accessor(&[0; 16], 5121, 4, 4),
            "WEIGHTS_0": gltf.floats(&[[1., 0., 0., 0.]; 4]),
        });
        gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats(&[[0., 0.5, 0.]; 4])}]);
        let inverse_bind = gltf.floats(&[Mat4::from_translation(Vec3::NEG_X).to_cols_array()]);
        gltf.json["skins"] = json!([{"joints": [1], "inverseBindMatrices": inverse_bind}]);
        gltf.json["cameras"] =
            json!([{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 9}}]);
        gltf.json["extensions"] =
            json!({"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 3}]}});
        gltf.json["nodes"] = json!([
            {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
            {"translation": [1, 0, 0]},
            {"camera": 0, "translation": [0, 0, 5], "children": [3]},
            {"extensions": {"KHR_lights_punctual": {"light": 0}}},
        ]);
        gltf.json["scenes"] = json!([{"nodes": [0, 1, 2]}]);
        gltf.animate(1, "translation", "LINEAR", &[[1., 0., 0.], [-59., 0., 0.]]);
        gltf.animate(0, "weights", "LINEAR", &[[0.], [-60.]]);
        gltf
    }
}

fn try_bytes(bytes: &[u8]) -> Result<Scene, String> {
    let folder = Folder::new();
    Scene::load(&folder.write("model.glb", bytes)).map_err(|error| folder.relative(error))
}

#[test]
fn binary_embedded_and_external_buffers_load_alike() {
    let (gltf, folder) = (Gltf::with_everything(), Folder::new());
    let expected = format!("{:?}", gltf.load().unwrap());
    let data = base64::engine::general_purpose::STANDARD.encode(&gltf.buffer);
    folder.write("données/le cube.bin", &gltf.buffer);
    let uris = [
        &format!("data:application/gltf-buffer;base64,{data}"),
        "donn%C3%A9es/le%20cube.bin",
        "données\\le cube.bin",
    ];
    for uri in uris {
        let windows_text = format!("\u{feff}{}", gltf.text(Some(uri)).replace('\n', "\r\n"));
        assert_eq!(format!("{:?}", load(&folder.write("modèle.gltf", windows_text))), expected);
    }
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut gltf = Gltf::square();
    assert_eq!(gltf.load().unwrap().meshes[0].data.indices, [0, 1, 2, 1, 3, 2]);
    gltf.primitive()["indices"] = json!(gltf.accessor(&[0, 1, 3, 2], 5121, 1, 4));
    gltf.primitive()["mode"] = json!(6);
    assert_eq!(gltf.load().unwrap().meshes[0].data.indices, [1, 3, 0, 3, 2, 0]);
    gltf.primitive()["mode"] = json!(1);
    let lines = gltf.load().unwrap();
    assert!(lines.objects.is_empty() && lines.notes[0].contains("no triangles"));
}

#[test]
fn a_zero_normal_follows_its_faces_and_the_others_are_kept() {
    let mut gltf = Gltf::square();
    gltf.primitive()["attributes"]["NORMAL"] = json!(gltf.floats(&[[0.; 3], [0.; 3], [1., 0., 0.], [0.; 3]]));
    assert_eq!(gltf.load().unwrap().meshes[0].data.normals, [Vec3::Z, Vec3::Z, Vec3::X, Vec3::Z]);
}

#[test]
fn an_empty_picture_is_explained() {
    let mut gltf = Gltf::square();
    gltf.json["scenes"] = json!([{}]);
    assert!(gltf.load().unwrap().notes[0].contains("has no mesh"));
}

#[test]
fn the_widest_spot_is_drawn_by_the_old_api_too() {
    let mut gltf = Gltf::with_everything();
    let cone = json!({"outerConeAngle": std::f64::consts::FRAC_PI_2});
    gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0] =
        json!({"type": "spot", "intensity": 80, "spot": cone});
    let mut scene = gltf.load().unwrap();
    scene.size = glam::UVec2::splat(64);
    let picture = render(scene, &DrawOptions { path: PathKind::Legacy, ..Default::default() }, 0);
    assert!(picture[(40, 19)][0] > 200, "{:?}", picture[(40, 19)]);
}

#[test]
fn sparse_accessors_replace_elements_with_or_without_a_view() {
    let mut gltf = Gltf::square();
    let (indices, values) = (gltf.view(&[3]), gltf.view(bytemuck::cast_slice(&[7f32, 8., 9.])));
    gltf.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    assert_eq!(gltf.load().unwrap().meshes[0].data.positions[2..], [Vec3::Y, vec3(7.0, 8.0, 9.0)]);
    gltf.json["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(gltf.load().unwrap().meshes[0].data.positions[2..], [Vec3::ZERO, vec3(7.0, 8.0, 9.0)]);
}

#[test]
fn interleaved_and_normalised_numbers_are_unpacked() {
    let mut gltf = Gltf::square();
    let colors = gltf.accessor(&[255, 0, 51, 99].repeat(4), 5121, 3, 4);
    gltf.json["accessors"][colors]["normalized"] = json!(true);
    gltf.json["bufferViews"][colors]["byteStride"] = json!(4);
    gltf.primitive()["attributes"]["COLOR_0"] = json!(colors);
    assert_eq!(
        gltf.load().unwrap().meshes[0].data.attributes[&Attribute::Color],
        [Vec4::new(1.0, 0.0, 0.2, 1.0); 4]
    );
}

#[test]
fn a_texture_transform_is_baked_into_the_coordinates() {
    let mut gltf = Gltf::with_everything();
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.5]}});
    let uv = gltf.load().unwrap().meshes[0].data.attributes[&Attribute::Uv(0)][3];
    assert!(uv.abs_diff_eq(Vec4::new(0.0, 0.5, 0.0, 0.0), 1e-6), "{uv}");
}

#[test]
fn each_interpolation_plays_and_loops_and_a_rival_clip_does_not() {
    let x_at_half_a_second = |interpolation, values: &[[f32; 3]]| {
        let mut gltf = Gltf::square();
        gltf.animate(0, "translation", interpolation, values);
        gltf.animate(0, "translation", "STEP", &[[99.; 3]; 2]);
        let mut scene = gltf.load().unwrap();
        assert_eq!(scene.moving.objects, [0]);
        scene.go_to_frame(120.0 + 30.0);
        scene.objects[0].world_from_mesh.w_axis.x
    };
    let x = |x| [x, 0., 0.];
    assert_eq!(x_at_half_a_second("STEP", &[x(1.), x(9.)]), 1.0);
    assert_eq!(x_at_half_a_second("LINEAR", &[x(1.), x(9.)]), 3.0);
    // The cubic t³, which has slope 12 at t = 2.
    assert_eq!(x_at_half_a_second("CUBICSPLINE", &[0., 0., 0., 12., 8., 0.].map(x)), 0.125);
}

#[test]
fn a_skinned_morphed_and_textured_square_is_drawn_where_its_frame_puts_it() {
    let mut scene = Gltf::with_everything().load().unwrap();
    assert_eq!(scene.size, glam::UVec2::splat(720));
    scene.size = glam::UVec2::splat(64);
    let draw = |frame| render(scene.clone(), &DrawOptions::default(), frame);
    // A unit is 16 pixels. By frame 2 the joint has moved 1 left, and the morph half a unit down.
    for (picture, left, top) in [(draw(0), 32, 16), (draw(2), 16, 24)] {
        let (upper, lower) = (picture[(left + 8, top + 3)], picture[(left + 8, top + 13)]);
        assert!(upper[0] > 200 && upper[2] < 90 && lower[2] > 200 && lower[0] < 90, "{upper:?} {lower:?}");
        assert_eq!(picture.pixels().filter(|&&pixel| pixel != picture[(0, 0)]).count(), 16 * 16);
    }
    assert!(differing_pixels(&draw(0), &draw(2)) > 0);
}

#[test]
fn a_bare_model_is_framed_and_given_a_sun() {
    let mut scene = Gltf::square().load().unwrap();
    assert!(scene.lights[0].kind == LightKind::Directional && scene.lights[0].shadow.is_some());
    scene.size = glam::UVec2::splat(32);
    let picture = render(scene, &DrawOptions::default(), 0);
    assert!(picture[(16, 16)][0] > 150 && picture[(0, 0)][0] < 100, "{:?}", picture[(16, 16)]);
}

#[test]
fn daylight_in_real_units_is_dimmed_and_dim_light_is_kept() {
    let lux = |intensity: f32| {
        let mut gltf = Gltf::with_everything();
        gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = json!(intensity);
        let light = gltf.load().unwrap().lights.remove(0);
        light.color.x * light.intensity
    };
    assert!((lux(2.0) - 2.0).abs() < 1e-5);
    assert!((3.0..6.0).contains(&lux(100_000.0)));
}

#[test]
fn what_the_format_allows_and_the_picture_does_not_need_is_passed_over() {
    let mut gltf = Gltf::with_everything();
    gltf.json["extensionsUsed"] = json!(["KHR_animation_pointer"]);
    gltf.json["nodes"][0]["extras"] = json!("any value");
    push(&mut gltf.json["scenes"], json!({}));
    push(&mut gltf.json["images"], json!({"uri": "unused.ktx2"}));
    push(&mut gltf.json["animations"][0]["channels"], json!({"sampler": 0, "target": {"path": "pointer"}}));
    assert_eq!(gltf.load().unwrap().notes, ["the extension KHR_animation_pointer is ignored"]);
}

#[test]
fn errors_name_the_place() {
    let edits = [
        ("/asset/version", json!("1.0")),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"])),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99)),
        ("/accessors/0/count", json!(5)),
        ("/accessors/0/count", json!(1u64 << 40)),
        ("/accessors/0/type", json!("VEC2")),
        ("/bufferViews/0/byteLength", json!(9999)),
        ("/nodes/3", json!({"children": [2]})),
        ("/nodes/1/translation", json!("far")),
        ("/skins/0/joints", json!([])),
        ("/images/0", json!({"uri": "lost%20file.png"})),
        ("/images/0", json!({"uri": "file:///C:/wood.png"})),
        ("/images/0/bufferView", json!(0)),
    ];
    let messages = edits.map(|(pointer, value)| {
        let mut gltf = Gltf::with_everything();
        gltf.json["extensionsRequired"] = json!([]);
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        gltf.load().unwrap_err()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn every_truncation_is_an_error() {
    let bytes = Gltf::square().glb();
    for length in 0..bytes.len() {
        assert!(try_bytes(&bytes[..length]).is_err(), "{length}");
    }
}

fn pointers(value: &Value, at: String) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(i, item)| (i.to_string(), item)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), member)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, child)| pointers(child, format!("{at}/{key}")));
    below.chain((!at.is_empty()).then(|| at.clone())).collect()
}

#[test]
fn no_single_wrong_value_causes_a_panic() {
    let whole = Gltf::with_everything();
    let mut errors = 0;
    for pointer in pointers(&whole.json, String::new()) {
        for value in
            [json!(0), json!(1), json!(3), json!(u32::MAX), json!(-1e39), json!(null), json!([]), json!({})]
        {
            let mut gltf = whole.clone();
            *gltf.json.pointer_mut(&pointer).unwrap() = value;
            errors += usize::from(gltf.load().map(|mut scene| scene.go_to_frame(33.0)).is_err());
        }
    }
    assert!(errors > 500, "{errors}");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn damaged_bytes_give_an_error_or_a_whole_scene(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4), in_header: bool) {
        let gltf = Gltf::with_everything();
        let mut bytes = gltf.glb();
        let region = if in_header { 0..20 } else { bytes.len() - gltf.buffer.len() - 8..bytes.len() };
        for (at, byte) in damage {
            *at.get_mut(&mut bytes[region.clone()]) = byte;
        }
        if let Ok(mut scene) = try_bytes(&bytes) {
            scene.go_to_frame(33.0);
            prop_assert!(scene.meshes[0].data.positions.iter().all(|position| position.is_finite()));
        }
    }
}
