//! Turns the scene's lights, the old classes' shadows and the new API's lights into `forward`'s lights.

use glam::{Vec3, Vec4};
use inpass::forward::{ForwardRenderer, LightHandle, LightShadow};
use inpass::{LightShape, ShadowMap};
use rustc_hash::FxHashMap;

use super::SCENE_LAYER;
use super::maps::Shadow;
use super::scopes::Scopes;
use crate::host::frame_state::{SCOPE_COUNT, SceneLight};
use crate::host::{HostError, Light, LightType, LightValues};
use crate::shadow::LegacyMap;
use crate::{Look, PointLight};

const ALL_SCOPES: (u32, u32) = (0, SCOPE_COUNT - 1);

/// A light that the frame lists.
pub(super) struct Listed<'a> {
    pub values: LightValues,
    scopes: (u32, u32),
    source: Source<'a>,
    /// The old class's shadow that it carries, and whether that darkens the whole colour.
    pub shadow: Option<(&'a Shadow, bool)>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Scene(&'a Light),
    New(&'a inpass::Light),
    /// It gives no light, and is there for its shadow.
    ShadowOnly,
}

impl Listed<'_> {
    pub fn is_lamp(&self) -> bool {
        self.values.kind != LightType::Directional
    }

    pub fn is_new(&self) -> bool {
        matches!(self.source, Source::New(_))
    }
}

/// Pairs each in-pass shadow with its light where it can, so that a pixel visits the two together.
pub(super) fn list<'a>(
    scopes: &'a Scopes,
    shadows: &'a [Shadow],
    new_lights: impl Iterator<Item = &'a inpass::Light>,
    look: Look,
) -> Vec<Listed<'a>> {
    let old = scopes.lights.iter().map(|(light, scopes)| (light.values(), *scopes, Source::Scene(light)));
    let new = new_lights.map(|light| (values_of(light), ALL_SCOPES, Source::New(light)));
    let mut listed: Vec<_> = old
        .filter(|(values, ..)| values.kind == LightType::Point || values.direction != Vec3::ZERO)
        .chain(new)
        .map(|(values, scopes, source)| Listed { values, scopes, source, shadow: None })
        .collect();

    // `None` stands for any directional light, which a class with a private light pairs with.
    let mut indices_by_light = FxHashMap::<Option<usize>, Vec<usize>>::default();
    for (index, entry) in listed.iter().enumerate() {
        if let Source::Scene(light) = entry.source {
            let keys = [Some(light.id())].into_iter().chain((!entry.is_lamp()).then_some(None));
            keys.for_each(|key| indices_by_light.entry(key).or_default().push(index));
        }
    }
    for shadow in shadows.iter().filter(|shadow| !shadow.request.has_post_pass()) {
        let (request, darkens_all) = (&shadow.request, look == Look::Legacy);
        let mut values = request.light.values();
        // A light camera of the user's own may see more than the light's cone.
        let outgrows_light =
            darkens_all && values.kind == LightType::Spot && matches!(request.map, LegacyMap::Cameras(_));
        let own_lights = indices_by_light.get(&(!request.has_private_light).then(|| request.light.id()));
        let is_in_scene = own_lights.is_some();
        let mut unpaired_indices: Vec<_> = own_lights
            .into_iter()
            .flatten()
            .copied()
            .filter(|&index| listed[index].shadow.is_none())
            .collect();
        let get_alignment = |index: usize| listed[index].values.direction.dot(values.direction);
        unpaired_indices.sort_by(|&left, &right| get_alignment(right).total_cmp(&get_alignment(left)));
        // A light that is on several nodes is listed for each, but the picture is darkened only once.
        let max_count = if outgrows_light {
            0
        } else if darkens_all || request.has_private_light {
            1
        } else {
            usize::MAX
        };
        unpaired_indices.truncate(max_count);
        let is_paired = !unpaired_indices.is_empty();
        unpaired_indices.into_iter().for_each(|index| listed[index].shadow = Some((shadow, darkens_all)));
        if !is_paired && (darkens_all || is_in_scene) {
            values.color = Vec4::ZERO;
            values.outer_angle = if outgrows_light { std::f32::consts::PI } else { values.outer_angle };
            listed.push(Listed {
                values,
                scopes: ALL_SCOPES,
                source: Source::ShadowOnly,
                shadow: Some((shadow, true)),
            });
        }
    }
    listed
}

/// Makes `handles` hold `listed`, and returns the lights as materials see them.
pub(super) fn update(
    handles: &mut Vec<LightHandle>,
    listed: &[Listed],
    forward: &mut ForwardRenderer,
    camera: &inpass::Camera,
) -> Result<Vec<SceneLight>, HostError> {
    handles.drain(listed.len().min(handles.len())..).try_for_each(|handle| forward.remove_light(handle))?;
    let mut scene_lights = Vec::new();
    for (index, Listed { values, scopes, source, shadow }) in listed.iter().enumerate() {
        let (mut light, map) = match (source, shadow) {
            (Source::New(light), _) => (inpass::Light::new(light.shape, light.color), LightShadow::Own),
            (_, None) => (inpass::Light::new(shape_of(values), values.color.truncate()), LightShadow::Off),
            (_, Some((shadow, darkens_all))) => {
                let extras = shadow.request.parameters.pack(camera, *darkens_all);
                (
                    inpass::Light { shape: shape_of(values), color: values.color.truncate(), extras },
                    LightShadow::Map(shadow.map),
                )
            }
        };
        light.shape.options_mut().layers = light.shape.options().layers.min(SCENE_LAYER);
        light.extras[1].w = (scopes.0 * SCOPE_COUNT + scopes.1) as f32;
        match handles.get(index) {
            Some(&handle) => forward.set_light(handle, light, map)?,
            None => handles.push(forward.add_light(light, map)?),
        }
        if !matches!(source, Source::ShadowOnly) {
            let has_own_shadow = map == LightShadow::Own || matches!(shadow, Some((_, false)));
            scene_lights.push(SceneLight {
                values: *values,
                row: handles[index].row(),
                has_own_shadow,
                scopes: *scopes,
                is_in_view: true,
            });
        }
    }
    Ok(scene_lights)
}

fn shape_of(light: &LightValues) -> LightShape {
    match light.kind {
        LightType::Directional | LightType::Ambient => inpass::DirectionalLight::new(light.direction).into(),
        LightType::Point => inpass::PointLight::new(light.position, light.range()).into(),
        LightType::Spot => {
            let (inner, outer) = light.packed_cosines();
            let outer_angle = outer.acos().max(1e-4);
            let inner_angle = (inner / 1000.0).acos().min(outer_angle);
            let spot = inpass::SpotLight::new(light.position, light.direction, light.range());
            inpass::SpotLight { inner_angle, outer_angle, ..spot }.into()
        }
    }
}

/// A light of the new API, as old materials see it.
fn values_of(light: &inpass::Light) -> LightValues {
    let plain = LightValues { color: light.color.extend(1.0), ..PointLight::new().values() };
    let radius = |range: f32| if range.is_finite() { range } else { 0.0 };
    match light.shape {
        LightShape::Directional(sun) => LightValues {
            kind: LightType::Directional,
            direction: sun.direction.normalize_or_zero(),
            ..plain
        },
        LightShape::Point(point) => {
            LightValues { position: point.position, radius: radius(point.range), ..plain }
        }
        LightShape::Spot(spot) => {
            let [inner_angle, outer_angle] =
                [spot.inner_angle, spot.outer_angle].map(|angle| angle.min(1.57));
            let (position, direction) = (spot.position, spot.direction.normalize_or_zero());
            LightValues {
                kind: LightType::Spot,
                position,
                direction,
                radius: radius(spot.range),
                inner_angle,
                outer_angle,
                ..plain
            }
        }
    }
}
