//! Folds each light, and the old class that shadowed it, into one light of the new API.

use std::collections::{HashMap, HashSet};

use glam::{Vec3, Vec4};
use inpass::LightShape;
use inpass_legacy::EdgeFilteringMode;
use serde_json::json;

use crate::draw::core_light;
use crate::port::api::Role;
use crate::port::finding::one_line;
use crate::port::rust::{self, Names};
use crate::port::set_up::{Action, Argument, SetUp};
use crate::port::{Topic, Work};
use crate::scene::{LightKind, Shadow};
use crate::templates::{fill, template};

/// The cosine within which a class's own direction is taken to be a sun's.
const SAME_DIRECTION: f32 = 0.999;

pub(super) fn write(work: &mut Work) {
    let mut names = Names::new(&["app", "vec3", "shape", "shadow", "light"]);
    let (mut ambient, mut lights, mut shadows_used) = (Vec3::ZERO, Vec::new(), HashSet::new());
    let mut notes = Vec::new();
    let set_up = &work.set_up;
    let (stand_ins, shadows, center) = (set_up.stand_ins(), shadows_by_light(set_up), set_up.stage_center());
    for item in set_up.active_lights() {
        let (own, mut light) = (&set_up.items[item], set_up.light(item));
        if own.class.light.is_none() {
            ambient += light.color;
            continue;
        }
        let shadow = shadows.get(&item).copied();
        shadows_used.extend(shadow);
        light.shadow = shadow.map(|shadow| settings(set_up, shadow));
        light.outer_angle = light.outer_angle.max(1e-3);
        light.inner_angle = light.inner_angle.min(light.outer_angle);
        light.intensity = light.matching_intensity(center);
        if light.kind != LightKind::Directional {
            // Without gamma correction the old falloff is a straight line.
            light.intensity *= if set_up.is_srgb() { 1.0 } else { 1.0 + light.range / 16.0 };
            let distance =
                if light.range > 0.0 { light.range / 4.0 } else { light.position.distance(center) };
            notes.push((&own.place, format!("`{}` now falls off with the square of distance, and is as bright as before {distance:.1} units away", own.name)));
        }
        let subclass = shadow.and_then(|shadow| set_up.items[shadow].subclass.as_deref());
        lights.push(json!({
            "name": names.snake(&own.name),
            "places": ([Some(item), shadow].into_iter().flatten().map(|item| set_up.items[item].place.to_string()).collect::<Vec<_>>().join(", ")),
            "shape": shape(&core_light(&light, None).0.shape),
            "color": rust::vec3(light.color),
            "intensity": if light.kind == LightKind::Directional { "std::f32::consts::PI".into() } else { rust::float((light.intensity * 1e3).round() / 1e3) },
            "has_shadow": shadow.is_some(),
            "stand_in": subclass.and_then(|name| stand_ins.get(name)).map(|(function, _)| function),
        }));
    }

    for (index, item) in
        set_up.items.iter().enumerate().filter(|(_, item)| item.class.role != Role::PostProcessor)
    {
        let reason = match item.class.role {
            _ if !set_up.is_active(index) => "is left out, since it is not in force at start-up",
            Role::Light => continue,
            _ if !shadows_used.contains(&index) => {
                "is left out: a light has one shadow, and its light has another or is not in the scene"
            }
            _ if item.class.is_depth_fitted() => {
                "gets ordinary cascades; fit them to depth with `DepthRangeReader`"
            }
            _ => continue,
        };
        notes.push((&item.place, format!("`{}` {reason}", item.name)));
    }
    let mut background = Vec4::ZERO;
    for (action, place) in set_up.actions() {
        if let Action::Background(color) = action {
            background = *color;
        }
        notes.extend(difference(set_up, action).map(|text| (place, text)));
    }

    let stand_ins = stand_ins.iter().map(|(subclass, (function, item))| {
        json!({"subclass": one_line(subclass), "function": function, "light": format!("{:?}Light", item.class.light.unwrap_or(LightKind::Point))})
    });
    let subclasses =
        fill(template!("new_api/subclasses.rs.jinja"), json!({"stand_ins": stand_ins.collect::<Vec<_>>()}));
    let values = json!({"ambient": rust::vec3(ambient), "background": rust::vec3(background.truncate()), "lights": lights});
    work.findings.extend(
        notes
            .into_iter()
            .map(|(place, text)| crate::port::Finding::new(Topic::Difference, place.clone(), text)),
    );
    work.files.add("src/lighting.rs", fill(template!("new_api/lighting.rs.jinja"), values));
    work.files.add("src/subclasses.rs", subclasses);
}

/// Each light's first shadow that is in force.
fn shadows_by_light(set_up: &SetUp) -> HashMap<usize, usize> {
    let suns: Vec<_> = set_up
        .active_lights()
        .filter(|&item| set_up.items[item].class.light == Some(LightKind::Directional))
        .collect();
    let mut shadows = HashMap::new();
    for shadow in
        (0..set_up.items.len()).filter(|&item| set_up.items[item].class.is_shadow() && set_up.is_active(item))
    {
        let light = match set_up.last(shadow, &["setLight", "setDirection"]) {
            Some(Argument::Item(light)) => Some(*light),
            Some(Argument::Vector(direction)) => {
                let is_parallel = |&sun: &usize| {
                    direction.normalize_or_zero().dot(set_up.light(sun).direction) > SAME_DIRECTION
                };
                suns.iter().copied().find(is_parallel)
            }
            _ => None,
        };
        if let Some(light) = light {
            shadows.entry(light).or_insert(shadow);
        }
    }
    shadows
}

fn settings(set_up: &SetUp, shadow: usize) -> Shadow {
    let item = &set_up.items[shadow];
    let float = |setter| {
        if let Some(Argument::Float(number)) = set_up.last(shadow, &[setter]) {
            Some(number.max(0.0))
        } else {
            None
        }
    };
    let edge_filtering = match set_up.last(shadow, &["setEdgeFilteringMode", "setFilterMode"]) {
        Some(Argument::Choice(_, name)) => serde_json::from_value(json!(name)).ok(),
        _ => item.class.is_basic().then_some(EdgeFilteringMode::Dither),
    };
    let z_extend = float("setShadowZExtend").filter(|&distance| distance > 0.0);
    Shadow {
        size: Some(item.size.clamp(16, 8192)),
        splits: Some(if item.class.has_splits() { item.splits } else { 1 }),
        lambda: float("setLambda").map(|lambda| lambda.min(1.0)),
        fade_length: float("setShadowZFadeLength").filter(|_| z_extend.is_some()),
        z_extend,
        edge_filtering,
        edges_thickness: if let Some(Argument::Int(tenths)) = set_up.last(shadow, &["setEdgesThickness"]) {
            Some(*tenths)
        } else {
            None
        },
        ..Shadow::default()
    }
}

/// What becomes of a call that the new API has no form of.
fn difference(set_up: &SetUp, action: &Action) -> Option<String> {
    let (item, setter) = match action {
        Action::Set(item, setter, _) => (&set_up.items[*item], setter.name),
        Action::RootShadowMode(_) => {
            return Some(
                "`setShadowMode` on the root: each `Object` casts and receives unless it says otherwise"
                    .into(),
            );
        }
        Action::LightBatchSize(_) => {
            return Some("`setSinglePassLightBatchSize`: one pass takes any number of lights".into());
        }
        _ => return None,
    };
    let outcome = match setter {
        "setShadowIntensity" => "a shadow removes all of its own light, and no other",
        "setShadowZExtend" | "setShadowZFadeLength" if item.class.light != Some(LightKind::Directional) => {
            "a lamp's shadow reaches as far as its light"
        }
        "setShadowCompareMode" | "setCompareMode" => "the sampler always compares",
        "setEnabledStabilization" => "cascades are always stable",
        "setRenderBackFacesShadows" => "a face that looks away from a light gets none of it",
        "setFitExpansionFactor" | "setFitFrameDelayTolerance" => "depth fitting needs no margins",
        "displayDebug" | "displayFrustum" => "use `SliceOverlay` or `Show::Cascades`",
        "setNumSamples" => "set `samples` in the view's `TargetFormat`",
        _ => return None,
    };
    Some(format!("`{setter}` on `{}` is left out: {outcome}", item.name))
}

/// The light's type, its constructor's arguments, and the fields that differ from that constructor's.
fn shape(shape: &LightShape) -> serde_json::Value {
    let (mut fields, optional) =
        (Vec::new(), |number: Option<f32>| number.map(|number| format!("Some({})", rust::float(number))));
    let direction = |unit: Vec3| rust::vec3((unit * 1e4).round() / 1e4);
    let (kind, arguments) = match *shape {
        LightShape::Directional(sun) => {
            let default = inpass::DirectionalLight::new(sun.direction);
            fields.push(("splits", (sun.splits != default.splits).then(|| sun.splits.to_string())));
            fields.push(("lambda", (sun.lambda != default.lambda).then(|| rust::float(sun.lambda))));
            fields.extend([("distance", optional(sun.distance)), ("fade_length", optional(sun.fade_length))]);
            ("DirectionalLight", vec![direction(sun.direction)])
        }
        LightShape::Spot(spot) => {
            fields.extend([
                ("inner_angle", Some(rust::angle(spot.inner_angle))),
                ("outer_angle", Some(rust::angle(spot.outer_angle))),
            ]);
            ("SpotLight", vec![rust::vec3(spot.position), direction(spot.direction), rust::float(spot.range)])
        }
        LightShape::Point(point) => {
            ("PointLight", vec![rust::vec3(point.position), rust::float(point.range)])
        }
    };
    fields.retain(|(_, value)| value.is_some());
    // Not `options()`, which for a wide spot gives the size of a cube's face.
    let options = *{ *shape }.options_mut();
    json!({"kind": kind, "arguments": arguments.join(", "), "fields": fields, "size": options.size, "filter": format!("{:?}", options.filter)})
}
