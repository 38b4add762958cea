//! A scene's light, in the new API's terms.

use inpass::forward::LightShadow;
use inpass::{DirectionalLight, LightShape, PointLight, SpotLight};

use crate::scene::{Filter, Light, LightKind, Shadow};

/// Degrees. Twice the real sun, so that the softening can be seen.
const SUN_SIZE: f32 = 1.0;
/// A lamp's diameter, as a share of the distance at which its intensity gives 1 on white.
const LAMP_SIZE: f32 = 0.03;

/// A scene's light as the core paths draw it. `filter` overrides the light's own.
pub fn core_light(light: &Light, filter: Option<Filter>) -> (inpass::Light, LightShadow) {
    let shadow = light.shadow.clone().unwrap_or_default();
    let range = if light.range > 0.0 { light.range } else { f32::INFINITY };
    let mut shape = match light.kind {
        LightKind::Directional => LightShape::Directional(sun(light, &shadow)),
        LightKind::Point => LightShape::Point(PointLight::new(light.position, range)),
        LightKind::Spot => LightShape::Spot(SpotLight {
            inner_angle: light.inner_angle,
            outer_angle: light.outer_angle,
            ..SpotLight::new(light.position, light.direction, range)
        }),
    };
    let options = shape.options_mut();
    options.size = shadow.size.unwrap_or(options.size);
    options.filter = match filter.unwrap_or(shadow.core_filter()) {
        Filter::Bilinear => inpass::Filter::Bilinear,
        Filter::Pcf3 => inpass::Filter::Pcf3,
        Filter::Pcf5 => inpass::Filter::Pcf5,
        Filter::Pcf7 => inpass::Filter::Pcf7,
        Filter::ContactHardening => {
            inpass::Filter::ContactHardening { light_size: light_size(light, &shadow) }
        }
    };
    let source = if light.shadow.is_some() { LightShadow::Own } else { LightShadow::Off };
    (inpass::Light::new(shape, light.color * light.intensity), source)
}

fn sun(light: &Light, shadow: &Shadow) -> DirectionalLight {
    let defaults = DirectionalLight::new(light.direction);
    DirectionalLight {
        splits: shadow.splits.map_or(defaults.splits, |splits| splits.clamp(1, 4)),
        lambda: shadow.lambda.unwrap_or(defaults.lambda),
        distance: shadow.z_extend.filter(|&distance| distance > 0.0),
        fade_length: shadow.fade_length,
        ..defaults
    }
}

fn light_size(light: &Light, shadow: &Shadow) -> f32 {
    match light.kind {
        LightKind::Directional => shadow.light_size.unwrap_or(SUN_SIZE).to_radians(),
        _ => shadow.light_size.unwrap_or(LAMP_SIZE * (light.intensity / std::f32::consts::PI).sqrt()),
    }
}
