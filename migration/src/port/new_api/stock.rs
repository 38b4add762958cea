//! jME3's stock materials, as the built-in `PbrMaterial`.

use inpass_legacy::{BlendMode, ParamValue};

use super::textures::Textures;
use crate::port::samples::Sample;
use crate::port::{Topic, Work, rust};

/// The parameters that are a field of `PbrMaterial` as they stand.
const FIELDS: [(&str, &str); 11] = [
    ("Diffuse", "base_color"),
    ("Color", "base_color"),
    ("BaseColor", "base_color"),
    ("Metallic", "metallic"),
    ("Roughness", "roughness"),
    ("DiffuseMap", "base_color_texture"),
    ("ColorMap", "base_color_texture"),
    ("BaseColorMap", "base_color_texture"),
    ("NormalMap", "normal_texture"),
    ("MetallicRoughnessMap", "metallic_roughness_texture"),
    ("EmissiveMap", "emissive_texture"),
];

/// The fields of a `PbrMaterial`, each with its value.
pub(super) fn fields(
    work: &mut Work,
    textures: &mut Textures,
    sample: &Sample,
) -> Result<Vec<(String, String)>, String> {
    let material = &sample.material;
    let (mut fields, mut left_out) = (Vec::new(), Vec::new());
    let uses_colors = material.get_param("UseMaterialColors") == Some(true.into());
    let state = *material.get_additional_render_state();
    let cull = inpass::forward::RenderState::from(&state).cull;
    let mut alpha_mode = (state.get_blend_mode() == BlendMode::Alpha).then(|| "AlphaMode::Blend".to_owned());
    for declared in material.get_material_def().get_material_params() {
        let (name, Some(value)) = (declared.name.as_str(), material.get_param(&declared.name)) else {
            continue;
        };
        let field =
            FIELDS.iter().find(|(parameter, _)| *parameter == name).map(|(_, field)| field.to_string());
        match (name, &value, field) {
            ("Diffuse" | "Ambient" | "Specular", ..) if !uses_colors => {}
            ("Specular" | "GlowColor", ParamValue::Vector4(color), _)
                if color.truncate() == glam::Vec3::ZERO => {}
            // It shapes only the highlight, which is listed as Specular.
            ("Shininess", ..) => {}
            ("Ambient", ..) if Some(&value) == material.get_param("Diffuse").as_ref() => {}
            ("UseMaterialColors" | "UseInstancing" | "UseVertexColor" | "VertexColor", ..) => {}
            ("AlphaDiscardThreshold", ParamValue::Float(threshold), _) => {
                // A `PbrMaterial` does one or the other, and only this one shapes the shadow.
                let replaced = alpha_mode.replace(format!("AlphaMode::Mask({})", rust::float(*threshold)));
                left_out.extend(replaced.map(|_| "its blend mode"));
            }
            ("Emissive", ParamValue::Vector4(color), _) => {
                fields.push(("emissive".into(), rust::vec3(color.truncate())))
            }
            (_, ParamValue::Texture(texture), Some(field)) => {
                fields.push((
                    field,
                    format!(
                        "Some({})",
                        textures.expression(work, &format!("{} {name}", sample.name), texture)?
                    ),
                ));
            }
            (_, _, Some(field)) => fields.extend(rust::parameter(&value).map(|value| (field, value))),
            _ if declared.default.as_ref() == Some(&value) || value == false.into() => {}
            _ => left_out.push(name),
        }
    }
    if fields.iter().any(|(field, _)| field == "emissive_texture")
        && fields.iter().all(|(field, _)| field != "emissive")
    {
        fields.push(("emissive".into(), rust::vec3(glam::Vec3::ONE)));
    }
    fields.extend(alpha_mode.map(|mode| ("alpha_mode".into(), mode)));
    let switches =
        [("double_sided", cull.is_none()), ("unlit", sample.definition().ends_with("Unshaded.j3md"))];
    fields.extend(
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(field, _)| (field.into(), "true".into())),
    );
    let other_states = [
        ("its blend mode", !matches!(state.get_blend_mode(), BlendMode::Off | BlendMode::Alpha)),
        ("its culling", cull == Some(wgpu::Face::Front)),
    ];
    left_out.extend(other_states.into_iter().filter(|(_, is_set)| *is_set).map(|(what, _)| what));
    if !left_out.is_empty() {
        work.report(
            Topic::Material,
            &sample.place,
            format!("becomes a `PbrMaterial`, without {}", left_out.join(", ")),
        );
    }
    Ok(fields)
}
