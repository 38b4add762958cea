use std::cell::Cell;
use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Deref;
use std::rc::Rc;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{BoundingBox, HostError};

/// The kind of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(alias = "Light.Type")]
pub enum LightType {
    /// A [`DirectionalLight`].
    Directional,
    /// A [`PointLight`].
    Point,
    /// A [`SpotLight`].
    Spot,
    /// An [`AmbientLight`].
    Ambient,
}

/// A light as it is at one moment. Vectors are in world space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LightValues {
    #[serde(rename = "type")]
    pub kind: LightType,
    pub enabled: bool,
    #[serde(with = "as_array")]
    pub color: Vec4,
    #[serde(with = "as_array")]
    pub position: Vec3,
    /// A unit vector, the way the light travels.
    #[serde(with = "as_array")]
    pub direction: Vec3,
    /// A point light's radius or a spot light's range. 0 is unlimited.
    pub radius: f32,
    pub inner_angle: f32,
    pub outer_angle: f32,
}

impl LightValues {
    pub fn is_unlimited(&self) -> bool {
        self.kind == LightType::Directional || self.radius <= 0.0
    }

    /// How far it reaches, with infinity for unlimited.
    pub fn range(&self) -> f32 {
        if self.radius > 0.0 { self.radius } else { f32::INFINITY }
    }

    /// A spot's inner cosine in whole thousandths, and its outer cosine, kept apart. jME3 packs them as their sum.
    pub fn packed_cosines(&self) -> (f32, f32) {
        let (inner, outer) = ((self.inner_angle.cos() * 1000.0).trunc(), self.outer_angle.cos());
        (inner, if inner == (outer * 1000.0).trunc() { outer - 0.001 } else { outer })
    }

    /// The box around what a lamp of limited range lights.
    pub fn volume(&self) -> BoundingBox {
        let sphere = BoundingBox { center: self.position, extent: Vec3::splat(self.radius) };
        if self.kind != LightType::Spot {
            return sphere;
        }
        let (base, spread) =
            (self.position + self.direction * self.radius, self.outer_angle.tan() * self.radius);
        let rim = (Vec3::ONE - self.direction * self.direction).max(Vec3::ZERO).sqrt() * spread;
        let (min, max) = (self.position.min(base - rim), self.position.max(base + rim));
        BoundingBox::from_min_max(min.max(sphere.get_min()), max.min(sphere.get_max()))
    }
}

mod as_array {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer, const N: usize>(
        vector: &impl AsRef<[f32; N]>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        vector.as_ref().as_slice().serialize(to)
    }

    pub fn deserialize<'de, D, T, const N: usize>(from: D) -> Result<T, D::Error>
    where
        D: Deserializer<'de>,
        T: AsRef<[f32; N]> + From<[f32; N]>,
    {
        let wrong_length =
            |given: Vec<f32>| serde::de::Error::invalid_length(given.len(), &N.to_string().as_str());
        <[f32; N]>::try_from(Vec::deserialize(from)?).map(T::from).map_err(wrong_length)
    }
}

/// What all lights have in common. Like a Java reference, a clone is the same light.
#[derive(Clone, Debug)]
pub struct Light(Rc<Cell<LightValues>>);

impl Light {
    fn new(kind: LightType, radius: f32) -> Self {
        Self(Rc::new(Cell::new(LightValues {
            kind,
            enabled: true,
            color: Vec4::ONE,
            position: Vec3::ZERO,
            direction: Vec3::NEG_Y,
            radius,
            inner_angle: PI / 32.0,
            outer_angle: PI / 24.0,
        })))
    }

    /// Which of the four kinds it is.
    #[doc(alias = "getType")]
    pub fn get_type(&self) -> LightType {
        self.values().kind
    }

    /// The linear colour. Default: white.
    #[doc(alias = "getColor")]
    pub fn get_color(&self) -> Vec4 {
        self.values().color
    }

    /// Sets the linear colour, which may be brighter than white.
    #[doc(alias = "setColor")]
    pub fn set_color(&self, rgba: impl Into<Vec4>) {
        self.edit(|light| light.color = rgba.into());
    }

    /// Whether it gives light. Default: true.
    #[doc(alias = "isEnabled")]
    pub fn is_enabled(&self) -> bool {
        self.values().enabled
    }

    /// Switches it on or off. In the legacy look its shadow stays, as it did in jME3.
    #[doc(alias = "setEnabled")]
    pub fn set_enabled(&self, enabled: bool) {
        self.edit(|light| light.enabled = enabled);
    }

    /// Equal for equal lights.
    pub(crate) fn id(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(crate) fn values(&self) -> LightValues {
        self.0.get()
    }

    fn edit(&self, change: impl FnOnce(&mut LightValues)) {
        let mut values = self.values();
        change(&mut values);
        self.0.set(values);
    }

    fn set_range(&self, what: &'static str, value: f32) -> Result<(), HostError> {
        if value.is_nan() || value < 0.0 {
            return Err(HostError::OutOfRange { what, value, expected: "0 (unlimited) or more" });
        }
        self.edit(|light| light.radius = if value.is_finite() { value } else { 0.0 });
        Ok(())
    }
}

impl PartialEq for Light {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Serialize for Light {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.values().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Light {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut values = LightValues::deserialize(deserializer)?;
        if !values.direction.is_normalized() {
            values.direction = values.direction.normalize_or_zero();
        }
        let light = Self(Rc::new(Cell::new(values)));
        light
            .set_range("the light's radius", values.radius)
            .and(half_angle("the light's inner angle", values.inner_angle))
            .and(half_angle("the light's outer angle", values.outer_angle))
            .map_err(serde::de::Error::custom)?;
        Ok(light)
    }
}

macro_rules! light_types {
    ($($(#[doc = $doc:literal])* $name:ident: $kind:ident, radius $radius:literal, has [$($part:ident),*];)*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name(pub(crate) Light);

        impl $name {
            /// A white light, with jME3's defaults.
            pub fn new() -> Self {
                Self(Light::new(LightType::$kind, $radius))
            }

            $(light_types!(@$part);)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new()
            }
        }

        impl Deref for $name {
            type Target = Light;

            fn deref(&self) -> &Light {
                &self.0
            }
        }
    )*};
    (@position) => {
        /// Where it is, in world space. Default: the origin.
        #[doc(alias = "getPosition")]
        pub fn get_position(&self) -> Vec3 {
            self.values().position
        }

        /// Moves it, in world space.
        #[doc(alias = "setPosition")]
        pub fn set_position(&self, position: Vec3) {
            self.edit(|light| light.position = position);
        }
    };
    (@direction) => {
        /// The unit vector along which the light travels. Default: straight down.
        #[doc(alias = "getDirection")]
        pub fn get_direction(&self) -> Vec3 {
            self.values().direction
        }

        /// Sets the way the light travels, in world space. It is normalised.
        #[doc(alias = "setDirection")]
        pub fn set_direction(&self, direction: Vec3) {
            self.edit(|light| light.direction = direction.normalize_or_zero());
        }
    };
}

light_types! {
    /// Light that reaches every surface alike.
    AmbientLight: Ambient, radius 0.0, has [];
    /// A light as far away as the sun.
    DirectionalLight: Directional, radius 0.0, has [direction];
    /// A lamp that shines in all directions.
    PointLight: Point, radius 0.0, has [position];
    /// A lamp that shines in a cone.
    SpotLight: Spot, radius 100.0, has [position, direction];
}

impl PointLight {
    /// How far it reaches. Default: 0, which is unlimited.
    #[doc(alias = "getRadius")]
    pub fn get_radius(&self) -> f32 {
        self.values().radius
    }

    /// Sets how far it reaches. Infinity is stored as 0, which is unlimited.
    ///
    /// # Errors
    /// If `radius` is negative or not a number.
    #[doc(alias = "setRadius")]
    pub fn set_radius(&self, radius: f32) -> Result<(), HostError> {
        self.set_range("the light's radius", radius)
    }
}

impl SpotLight {
    /// How far it reaches. Default: 100.
    #[doc(alias = "getSpotRange")]
    pub fn get_spot_range(&self) -> f32 {
        self.values().radius
    }

    /// Sets how far it reaches. 0 is unlimited.
    ///
    /// # Errors
    /// If `range` is negative or not a number.
    #[doc(alias = "setSpotRange")]
    pub fn set_spot_range(&self, range: f32) -> Result<(), HostError> {
        self.set_range("the spot range", range)
    }

    /// The angle from the axis at which the light starts to fall off, in radians. Default: π/32.
    #[doc(alias = "getSpotInnerAngle")]
    pub fn get_spot_inner_angle(&self) -> f32 {
        self.values().inner_angle
    }

    /// See [`Self::get_spot_inner_angle`].
    ///
    /// # Errors
    /// Unless `radians` is at least 0 and under π/2.
    #[doc(alias = "setSpotInnerAngle")]
    pub fn set_spot_inner_angle(&self, radians: f32) -> Result<(), HostError> {
        half_angle("the spot's inner angle", radians)
            .map(|angle| self.edit(|light| light.inner_angle = angle))
    }

    /// The angle from the axis at which the light ends, in radians. Default: π/24.
    #[doc(alias = "getSpotOuterAngle")]
    pub fn get_spot_outer_angle(&self) -> f32 {
        self.values().outer_angle
    }

    /// See [`Self::get_spot_outer_angle`].
    ///
    /// # Errors
    /// Unless `radians` is at least 0 and under π/2.
    #[doc(alias = "setSpotOuterAngle")]
    pub fn set_spot_outer_angle(&self, radians: f32) -> Result<(), HostError> {
        half_angle("the spot's outer angle", radians)
            .map(|angle| self.edit(|light| light.outer_angle = angle))
    }
}

fn half_angle(what: &'static str, value: f32) -> Result<f32, HostError> {
    let expected = "at least 0 and under π/2 radians";
    if (0.0..FRAC_PI_2).contains(&value) {
        Ok(value)
    } else {
        Err(HostError::OutOfRange { what, value, expected })
    }
}
