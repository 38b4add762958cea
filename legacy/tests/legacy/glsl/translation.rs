//! What the translator writes.

use std::sync::Arc;

use inpass_legacy::{LightMode, ShadowMethod, Shadowing, TranslatedShader, TranslationOptions};

use super::{LIT_MODES, assets_around, definition, lit_material, translate};

fn translate_lit(mode: LightMode, shadowing: Shadowing, is_per_vertex: bool) -> TranslatedShader {
    let material = lit_material(is_per_vertex);
    let technique = material.get_material_def().select_technique("Default", mode).unwrap();
    let options = TranslationOptions { shadowing, static_light_counts: [1, 0, 1], ..Default::default() };
    Arc::unwrap_or_clone(material.translate(technique, &options).unwrap())
}

#[test]
fn each_light_mode_and_look_is_translated_as_before() {
    for mode in LIT_MODES.into_iter().chain([LightMode::Disable]) {
        for look in [Shadowing::Legacy, Shadowing::PerLight] {
            let shader = translate_lit(mode, look, false);
            insta::assert_snapshot!(format!("{mode:?}_{look:?}"), shader.vertex_wgsl + &shader.fragment_wgsl);
        }
    }
    let shader = translate_lit(LightMode::MultiPass, Shadowing::PerLight, true);
    insta::assert_snapshot!("MultiPass_PerLight_per_vertex", shader.vertex_wgsl + &shader.fragment_wgsl);
}

#[test]
fn the_shadow_method_follows_where_the_lights_colour_is_read() {
    let method = |mode, look, is_per_vertex| translate_lit(mode, look, is_per_vertex).shadow_method;
    assert_eq!(method(LightMode::SinglePass, Shadowing::Off, false), ShadowMethod::None);
    assert_eq!(method(LightMode::SinglePass, Shadowing::Legacy, true), ShadowMethod::Darken);
    assert_eq!(method(LightMode::SinglePass, Shadowing::PerLight, false), ShadowMethod::ScaleLights);
    assert_eq!(method(LightMode::SinglePass, Shadowing::PerLight, true), ShadowMethod::ScaleDraw);
    assert_eq!(method(LightMode::Disable, Shadowing::PerLight, false), ShadowMethod::Darken);
}

#[test]
fn only_what_is_used_is_bound() {
    let fragment = "
        uniform sampler2D m_Used, m_Unused;
        uniform samplerCube m_Sky;
        uniform float m_Gain, m_Idle;
        vec4 neverCalled() { return texture2D(m_Unused, vec2(m_Idle)); }
        void main() { gl_FragColor = m_Gain * texture2D(m_Used, vec2(0.0)) + textureCube(m_Sky, vec3(1.0)); }";
    let shader = translate(&[("a.frag", fragment)]).unwrap();
    let textures: Vec<_> = shader.textures.iter().map(|slot| slot.name.as_str()).collect();
    let uniforms: Vec<_> =
        shader.uniforms.iter().map(|uniform| (uniform.name.as_str(), uniform.offset)).collect();
    assert_eq!(textures, ["m_Used", "m_Sky"]);
    assert_eq!(
        uniforms,
        [
            ("g_WorldViewProjectionMatrix", 0),
            ("inpass_depth_from_w", 64),
            ("inpass_is_sky", 72),
            ("m_Gain", 76)
        ]
    );
    assert_eq!((shader.uniform_bytes, &shader.attributes[..]), (80, &["inPosition"][..]));
}

#[test]
fn a_comparison_sampler_keeps_its_type_through_calls() {
    let fragment = "
        uniform sampler2DShadow m_Map;
        float inner(sampler2DShadow map) { return shadow2DProj(map, vec4(0.5)).r; }
        float outer(sampler2DShadow map) { return inner(map) * float(textureSize(map, 0).x); }
        void main() { gl_FragColor = vec4(outer(m_Map)); }";
    assert!(translate(&[("a.frag", fragment)]).unwrap().textures[0].compares_depth);
}

#[test]
fn files_as_people_save_them_translate_like_clean_ones() {
    let clean = [
        (
            "a.j3m",
            "// Notes\nMaterial Test : a.j3md {\n    MaterialParameters {\n        Gain : 2\n    }\n}\n"
                .to_owned(),
        ),
        ("a.j3md", format!("// Notes\n{}", definition("Float Gain", "GLSL100"))),
        (
            "a.frag",
            "#import \"a.glsllib\"\n// Notes\nvoid main() {\n    gl_FragColor = SHADE;\n}\n".to_owned(),
        ),
        ("a.glsllib", "/* Notes */\nuniform float m_Gain;\n#define SHADE \\\n    vec4(m_Gain)\n".to_owned()),
    ];
    let expected = translate(&clean).unwrap().fragment_wgsl;
    let habits: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace(' ', "\t").into(),
        |text| text.replace('\n', "  \n").trim_end().into(),
        |text| {
            text.split("Notes").map(str::as_bytes).collect::<Vec<_>>().join(&b"Caf\xe9 \xd6\xd0 \"it's"[..])
        },
    ];
    for (index, habit) in habits.into_iter().enumerate() {
        let files = clean.each_ref().map(|(name, text)| (*name, habit(text)));
        assert_eq!(translate(&files).unwrap().fragment_wgsl, expected, "habit {index}");
    }
}

#[test]
fn a_translation_is_reused_unless_a_define_that_it_read_has_changed() {
    let definition = definition("Float Cutoff : 0; Int Bands : 1", "GLSL100")
        .replace("WorldParameters", "Defines { CUT : Cutoff; BANDS : Bands }; WorldParameters");
    let fragment = "void main() {\n#ifdef CUT\ngl_FragColor = vec4(BANDS);\n#endif\n}";
    let material = assets_around(&[("a.j3md", definition.as_str()), ("a.frag", fragment)])
        .load_material("a.j3m")
        .unwrap();
    let technique = material.get_material_def().select_technique("Default", LightMode::Disable).unwrap();
    let translated = || material.translate(technique, &TranslationOptions::default()).unwrap();

    let first = translated();
    material.set_float("Cutoff", 0.5).unwrap();
    assert!(Arc::ptr_eq(&first, &translated()), "the shader only asks whether CUT is defined");
    material.set_int("Bands", 2).unwrap();
    assert_ne!(first.fragment_wgsl, translated().fragment_wgsl);
    material.set_int("Bands", 1).unwrap();
    assert!(Arc::ptr_eq(&first, &translated()));
}

#[test]
fn translations_for_past_values_of_a_define_are_dropped() {
    let definition = definition("Int Bands : 0", "GLSL100")
        .replace("WorldParameters", "Defines { BANDS : Bands }; WorldParameters");
    let files = [("a.j3md", definition.as_str()), ("a.frag", "void main() { gl_FragColor = vec4(BANDS); }")];
    let material = assets_around(&files).load_material("a.j3m").unwrap();
    let technique = material.get_material_def().select_technique("Default", LightMode::Disable).unwrap();
    let translated = |bands| {
        material.set_int("Bands", bands).unwrap();
        material.translate(technique, &TranslationOptions::default()).unwrap()
    };
    let (held, let_go) = (translated(0), Arc::downgrade(&translated(1)));
    (2..20).for_each(|bands| drop(translated(bands)));
    assert!(Arc::ptr_eq(&held, &translated(0)) && let_go.upgrade().is_none());
}

#[test]
fn the_limit_on_operations_counts_only_the_constants_that_a_function_uses() {
    let each = |text: fn(usize) -> String| (0..1500).map(text).collect::<String>();
    let fragment = each(|index| format!("float f{index}() {{ return {index}.5; }}\n"))
        + &format!(
            "void main() {{ float sum = 0.0; {} gl_FragColor = vec4(sum); }}",
            each(|index| format!("sum += f{index}();\n"))
        );
    assert!(translate(&[("a.frag", fragment)]).unwrap().fragment_wgsl.contains("1499.5"));
}
