//! The grammar of `.j3md` and `.j3m` files, and materials as handles.

use glam::{Vec2, Vec4};
use inpass_legacy::{
    AssetManager, BlendMode, BuiltIn, ColorSpace, FaceCullMode, LightMode, MagFilter, Material,
    MaterialError, MinFilter, ParamValue, WrapAxis, WrapMode,
};

use crate::files::{assets_with, red_over_blue};

const DEFINITION: &str = "\
// A comment
MaterialDef Two Words
{
    MaterialParameters {
        Color Tint (Color) : 1 .5 0.25f 1e0 // beside code
        Float Edge : 0; Int Bands; Boolean Lit : false
        Vector2 Scroll
        Texture2D Bumps -LINEAR
        Texture2D Paint
    }
    Technique {
        LightMode SinglePass
        VertexShader GLSL310 GLSL300 GLSL150 GLSL100 : a.vert
        FragmentShader GLSL310 GLSL300 GLSL150 GLSL100: a.frag
        Defines { ALWAYS; EDGE : Edge; BANDS:Bands; LIT : Lit; PAINT : Paint; LOST : Nothing }
        RenderState { FaceCull Off; Blend Additive; AlphaTestFalloff 0.5 }
    }
    Technique {
        LightMode MultiPass
        VertexShader GLSL100 : b.vert
        FragmentShader GLSL100 : b.frag
    }
    Technique { LightMode FixedPipeline }
    Technique Fur {
        VertexShader GLSL150 : a.vert
        GeometryShader GLSL150 : a.geom
        FragmentShader GLSL150 : a.frag
    }
}
";

fn material(values: &str) -> Result<Material, MaterialError> {
    let j3m = format!("Material Mine : a.j3md {{\n{values}\n}}");
    let png = red_over_blue(image::ImageFormat::Png);
    assets_with(&[("a.j3md", DEFINITION.as_bytes()), ("a.j3m", j3m.as_bytes()), ("My Art/a b.png", &png)])
        .load_material("a.j3m")
}

#[test]
fn a_material_starts_with_the_defaults_and_takes_its_files_values() {
    let material = material("MaterialParameters { Scroll : -1 2\n Bands : 4 }\nTransparent On").unwrap();
    assert_eq!(material.get_material_def().get_name(), "Two Words");
    assert_eq!(material.get_name(), "Mine");
    assert_eq!(material.get_param("Tint"), Some(Vec4::new(1.0, 0.5, 0.25, 1.0).into()));
    assert_eq!(material.get_param("Scroll"), Some(Vec2::new(-1.0, 2.0).into()));
    assert_eq!(material.get_param("Paint"), None);
    assert!(material.is_transparent());
}

#[test]
fn texture_options_are_applied() {
    let material = material(
        "MaterialParameters {
            Paint : Flip Repeat My Art/a b.png
            Bumps : MinNearestNoMipMaps MagNearest WrapMirroredRepeat_T \"My Art/a b.png\"
        }",
    );
    let [Some(ParamValue::Texture(paint)), Some(ParamValue::Texture(bumps))] =
        ["Paint", "Bumps"].map(|name| material.as_ref().unwrap().get_param(name))
    else {
        panic!("both are set");
    };
    assert_eq!((paint.get_image().texels()[2], bumps.get_image().texels()[2]), (255, 0));
    assert_eq!((paint.get_color_space(), bumps.get_color_space()), (ColorSpace::Srgb, ColorSpace::Linear));
    assert_eq!(
        (paint.get_min_filter(), bumps.get_min_filter()),
        (MinFilter::Trilinear, MinFilter::NearestNoMipMaps)
    );
    assert_eq!(bumps.get_mag_filter(), MagFilter::Nearest);
    assert_eq!(paint.get_wrap(WrapAxis::S), WrapMode::Repeat);
    assert_eq!(
        [WrapAxis::S, WrapAxis::T].map(|axis| bumps.get_wrap(axis)),
        [WrapMode::EdgeClamp, WrapMode::MirroredRepeat]
    );
}

#[test]
fn a_missing_image_is_a_warning_and_a_placeholder() {
    let material = material("MaterialParameters { Paint : gone.png }").unwrap();
    assert!(material.get_param("Paint").is_some());
    assert!(material.warnings()[0].message.contains("gone.png"));
}

#[test]
fn the_preferred_light_mode_wins_and_then_the_newest_language() {
    let definition = material("").unwrap().get_material_def().clone();
    let selected = |mode| definition.select_technique("Default", mode).unwrap().get_light_mode();
    assert_eq!(selected(LightMode::MultiPass), LightMode::MultiPass);
    assert_eq!(selected(LightMode::SinglePass), LightMode::SinglePass);
    assert_eq!(selected(LightMode::StaticPass), LightMode::SinglePass);
    assert!(matches!(
        definition.select_technique("Fur", LightMode::Disable),
        Err(MaterialError::Unsupported(_))
    ));
    assert!(matches!(
        definition.select_technique("Glow", LightMode::Disable),
        Err(MaterialError::NoTechnique { .. })
    ));
}

#[test]
fn defines_follow_their_parameters() {
    let material = material("").unwrap();
    let technique = material.get_material_def().select_technique("Default", LightMode::SinglePass).unwrap();
    let defines = || {
        material.defines(technique).iter().map(|(name, text)| format!("{name}={text} ")).collect::<String>()
    };
    assert_eq!(defines(), "ALWAYS=1 EDGE=0.0 ");
    material.set_int("Bands", 0).unwrap();
    material.set_boolean("Lit", true).unwrap();
    material.clear_param("Edge").unwrap();
    assert_eq!(defines(), "ALWAYS=1 BANDS=0 LIT=1 ");
}

#[test]
fn the_materials_state_overlays_the_techniques() {
    let material = material("AdditionalRenderState { Blend Alpha }").unwrap();
    material.get_additional_render_state().set_depth_write(false);
    let technique = material.get_material_def().select_technique("Default", LightMode::SinglePass).unwrap();
    let state = material.render_state(technique);
    assert_eq!(
        (state.get_face_cull_mode(), state.get_blend_mode(), state.is_depth_write(), state.is_depth_test()),
        (FaceCullMode::Off, BlendMode::Alpha, false, true)
    );
}

#[test]
fn clones_share_changes_and_deep_clones_do_not() {
    let material = material("").unwrap();
    let (shared, copy) = (material.clone(), material.deep_clone());
    material.set_float("Edge", 2.0).unwrap();
    assert_eq!((shared.get_param("Edge"), copy.get_param("Edge")), (Some(2.0.into()), Some(0.0.into())));
}

#[test]
fn a_wrong_name_or_type_is_an_error() {
    let material = material("").unwrap();
    assert!(matches!(material.set_float("Edgy", 1.0), Err(MaterialError::UnknownParameter { .. })));
    assert!(matches!(material.clear_param("Edgy"), Err(MaterialError::UnknownParameter { .. })));
    assert!(matches!(material.set_int("Edge", 1), Err(MaterialError::WrongType { .. })));
}

#[test]
fn stock_definitions_are_built_in_until_a_root_has_them() {
    let assets = AssetManager::new();
    for built_in in [BuiltIn::Lighting, BuiltIn::Unshaded] {
        assert_eq!(assets.load_material_def(built_in.asset_name()).unwrap().built_in(), Some(built_in));
    }
    let name = BuiltIn::Lighting.asset_name();
    assets.register_locator(inpass_legacy::MemorySource::new([(name, DEFINITION)]).unwrap());
    assert_eq!(assets.load_material_def(name).unwrap().built_in(), None);
}
