use std::f32::consts::PI;

use glam::Vec3;
use inpass_legacy::{CompareMode, EdgeFilteringMode};
use serde::Deserialize;

/// A light, in terms that both the old and the new API can take.
#[derive(Clone, Debug)]
pub struct Light {
    /// Which of the other fields count.
    pub kind: LightKind,
    /// The colour that the old API is given.
    pub color: Vec3,
    /// Times `color`, the light's strength in glTF's units: lux for a sun, candela for a lamp.
    pub intensity: f32,
    /// A lamp's place in the world.
    pub position: Vec3,
    /// The unit direction in which a sun's or a spot's light travels.
    pub direction: Vec3,
    /// How far a lamp reaches; 0 is unlimited.
    pub range: f32,
    /// The half-angle, in radians, at which a spot starts to dim.
    pub inner_angle: f32,
    /// The half-angle, in radians, at which a spot ends.
    pub outer_angle: f32,
    /// Its shadow, if it casts one.
    pub shadow: Option<Shadow>,
}

/// The three kinds of light.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum LightKind {
    /// A sun.
    Directional,
    /// A cone.
    Spot,
    /// A bulb.
    Point,
}

impl Light {
    /// A white light with no shadow, and the old API's defaults.
    pub fn new(kind: LightKind) -> Self {
        Self {
            kind,
            color: Vec3::ONE,
            intensity: PI,
            position: Vec3::ZERO,
            direction: Vec3::NEG_Y,
            range: if kind == LightKind::Spot { 100.0 } else { 0.0 },
            inner_angle: PI / 32.0,
            outer_angle: PI / 24.0,
            shadow: None,
        }
    }

    /// The intensity at which glTF's lighting is as bright as the old API's. A lamp's falloff differs, so
    /// they agree at one distance: a quarter of its range or, if that is unlimited, its distance to `focus`.
    pub fn matching_intensity(&self, focus: Vec3) -> f32 {
        if self.kind == LightKind::Directional {
            return PI;
        }
        if self.range == 0.0 {
            let squared = self.position.distance_squared(focus);
            return PI * if squared > 0.0 { squared } else { 1.0 };
        }
        let distance = self.range / 4.0;
        let old_falloff = 0.75 / (1.0 + distance / 4.0);
        PI * distance * (distance * old_falloff)
    }
}

/// A light's `shadow`, as a scene file spells it. What is `None` leaves the API's default.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shadow {
    /// The old class that draws it. The core ignores it.
    pub class: Option<ShadowClass>,
    /// Texels along a slice's side.
    #[serde(default, deserialize_with = "super::file::whole")]
    pub size: Option<u32>,
    /// A sun's cascades, 1 to 4.
    #[serde(default, deserialize_with = "super::file::whole")]
    pub splits: Option<u32>,
    /// How dark the legacy look is, 0 to 1.
    pub intensity: Option<f32>,
    /// The distance from the camera at which shadows end; 0 is its far plane.
    pub z_extend: Option<f32>,
    /// The distance over which shadows fade before they end.
    pub fade_length: Option<f32>,
    /// From evenly spaced (0) to logarithmic (1) cascades.
    pub lambda: Option<f32>,
    /// The old directional classes' stabilisation.
    pub stabilize: Option<bool>,
    /// The old edge filter. Absent is one bilinear tap.
    pub edge_filtering: Option<EdgeFilteringMode>,
    /// The old filters' tap spacing, in tenths of a texel.
    pub edges_thickness: Option<i32>,
    /// The old compare mode.
    pub compare: Option<CompareMode>,
    /// Whether the old classes darken faces that look away from the light.
    pub back_faces: Option<bool>,
    /// The core's filter. Absent is the one nearest to `edge_filtering`.
    pub filter: Option<Filter>,
    /// For contact hardening: a sun's diameter in degrees, or a lamp's in world units.
    pub light_size: Option<f32>,
}

/// The old classes, by their Java names.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is the name of its class")]
pub enum ShadowClass {
    DirectionalLightShadowRenderer,
    DirectionalLightShadowFilter,
    SpotLightShadowRenderer,
    SpotLightShadowFilter,
    PointLightShadowRenderer,
    PointLightShadowFilter,
    BasicShadowRenderer,
    PssmShadowRenderer,
    PssmShadowFilter,
    SdsmDirectionalLightShadowRenderer,
    SdsmDirectionalLightShadowFilter,
}

impl ShadowClass {
    /// The kind of light that the class shadows.
    pub(crate) fn light_kind(self) -> LightKind {
        match self {
            Self::SpotLightShadowRenderer | Self::SpotLightShadowFilter => LightKind::Spot,
            Self::PointLightShadowRenderer | Self::PointLightShadowFilter => LightKind::Point,
            _ => LightKind::Directional,
        }
    }
}

/// The core's filters, as scene files and `--filter` name them.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Filter {
    /// One bilinear tap
    Bilinear,
    /// 3×3 texels
    Pcf3,
    /// 5×5 texels
    Pcf5,
    /// 7×7 texels
    Pcf7,
    /// Sharp at contact and softer with distance
    ContactHardening,
}

impl Shadow {
    /// The core's filter: the one named, else the one nearest in width to the old filter.
    pub fn core_filter(&self) -> Filter {
        if let Some(filter) = self.filter {
            return filter;
        }
        if self.light_size.is_some() {
            return Filter::ContactHardening;
        }
        let spacing = self.edges_thickness.unwrap_or(10).clamp(1, 10) as f32 / 10.0;
        let width_in_texels = match self.edge_filtering {
            None | Some(EdgeFilteringMode::Nearest | EdgeFilteringMode::Bilinear) => 1.0,
            Some(EdgeFilteringMode::Dither) => 3.0,
            Some(EdgeFilteringMode::PCF4) => 1.0 + 3.0 * spacing,
            Some(EdgeFilteringMode::PCFPOISSON | EdgeFilteringMode::PCF8) => 1.0 + 7.0 * spacing,
        };
        match width_in_texels {
            ..2.0 => Filter::Bilinear,
            ..4.0 => Filter::Pcf3,
            ..6.0 => Filter::Pcf5,
            _ => Filter::Pcf7,
        }
    }
}
