//! The light uniforms of each light mode, laid out as in jME3.

use glam::{Mat4, Vec3, Vec4};

use super::{block::Block, context::Probe, plan::Pass};
use crate::{LightMode, LightType, ShadowMethod, host::LightValues};

/// The order of the types in a static pass, and their numbers in the other modes.
pub(super) const LIGHT_TYPES: [LightType; 3] = [LightType::Directional, LightType::Point, LightType::Spot];

/// What follows the name of each probe's uniforms.
pub(super) const PROBE_SUFFIXES: [&str; 3] = ["", "2", "3"];

pub(super) fn type_number(light: &LightValues) -> usize {
    LIGHT_TYPES.iter().position(|&kind| kind == light.kind).unwrap_or(0)
}

/// `entry_count` is the length of `g_LightData`, which is padded with zeros.
pub(super) fn set_lights(block: &mut Block, mode: LightMode, pass: &Pass, view: Mat4, entry_count: usize) {
    let is_static = mode == LightMode::StaticPass;
    let space =
        if matches!(mode, LightMode::SinglePass | LightMode::StaticPass) { view } else { Mat4::IDENTITY };
    let cone_space = if mode == LightMode::MultiPass { view } else { space };
    let shadow_index = |index: usize| {
        Some(pass.lights[index]).filter(|light| light.has_own_shadow).map_or(-1, |light| light.row as i32)
    };

    let (mut entries, mut shadow_indices) = (Vec::new(), vec![-1; entry_count.max(1)]);
    for (index, light) in pass.lights.iter().map(|light| &light.values).enumerate() {
        let is_lit = pass.only_lit.is_none_or(|lit| lit == Some(index));
        if let Some(slot) = shadow_indices.get_mut(entries.len()).filter(|_| is_lit) {
            *slot = shadow_index(index);
        }
        let color = if is_lit { light.color.truncate() } else { Vec3::ZERO };
        entries.push(color.extend(if is_static { 1.0 } else { type_number(light) as f32 }));
        entries.push(match light.kind {
            LightType::Directional => {
                space.transform_vector3(light.direction).extend(if is_static { 1.0 } else { -1.0 })
            }
            _ => space.transform_point3(light.position).extend(light.range().recip()),
        });
        match light.kind {
            LightType::Spot => {
                entries.push(cone_space.transform_vector3(light.direction).extend(packed_angles(light)))
            }
            _ if is_static => {}
            _ => entries.push(Vec4::ZERO),
        }
    }
    if block.layout.translated.shadow_method == ShadowMethod::ScaleDraw {
        shadow_indices[0] = pass.scaled_by.map_or(-1, shadow_index);
    }
    block.set_indices("inpass_light_indices", &shadow_indices);

    if mode == LightMode::MultiPass {
        let no_light = [Vec4::ZERO, Vec4::new(0.0, -1.0, 0.0, -1.0), Vec4::ZERO];
        let entries = if entries.is_empty() { &no_light[..] } else { &entries };
        for (name, &entry) in ["g_LightColor", "g_LightPosition", "g_LightDirection"].into_iter().zip(entries)
        {
            block.set(name, || entry);
        }
    } else {
        entries.resize(entry_count, Vec4::ZERO);
        block.set("g_LightData", || entries);
    }
}

/// Thousandths of the inner cosine before the point, and the outer cosine after it.
fn packed_angles(light: &LightValues) -> f32 {
    let (inner, outer) = light.packed_cosines();
    inner + outer
}

/// Only the first pass gets the probes' light.
pub(super) fn set_probes(block: &mut Block, probes: &[Probe], is_first_pass: bool) {
    // `g_LightProbeData` was a vector before jME3 3.2, and is a matrix since. Only the right one is taken.
    block.set("g_LightProbeData", || Vec4::new(0.0, 0.0, 0.0, -1.0));
    for (Probe { values, .. }, suffix) in probes.iter().zip(PROBE_SUFFIXES) {
        let (name, inverse_radius) = (format!("g_LightProbeData{suffix}"), values.radius.recip());
        let area = values.position.extend(values.level_count as f32 + inverse_radius);
        block.set(&name, || Mat4 { w_axis: area, ..Mat4::IDENTITY });
        block.set(&format!("g_ShCoeffs{suffix}"), || &values.sh_coefficients[..]);
        if is_first_pass {
            block.set(&name, || area.with_w(inverse_radius));
        } else {
            block.set(&name, || Mat4::from_cols_array(&[-1.0; 16]));
            block.set(&format!("g_ShCoeffs{suffix}"), || vec![Vec3::ZERO; 9]);
        }
    }
}
