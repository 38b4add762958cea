//! Lights with their colours.

use glam::{Vec3, Vec4};

use crate::error::{Error, is_in_world, require};
use crate::fit::scene::FitScene;
use crate::fit::shadow_map::{ShadowMap, validate_light};
use crate::fit::slice::ShadowMapSlice;
use crate::light::options::ShadowOptions;
use crate::light::source::LightSource;
use crate::light::types::{DirectionalLight, PointLight, SpotLight};

/// Any of the built-in lights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightShape {
    /// A directional light.
    Directional(DirectionalLight),
    /// A spot light.
    Spot(SpotLight),
    /// A point light.
    Point(PointLight),
}

impl LightShape {
    fn map(&self) -> &dyn ShadowMap {
        match self {
            Self::Directional(light) => light,
            Self::Spot(light) => light,
            Self::Point(light) => light,
        }
    }

    /// The shadow's options, whatever the type.
    pub fn options_mut(&mut self) -> &mut ShadowOptions {
        match self {
            Self::Directional(light) => &mut light.shadow,
            Self::Spot(light) => &mut light.shadow,
            Self::Point(light) => &mut light.shadow,
        }
    }
}

impl ShadowMap for LightShape {
    fn source(&self) -> LightSource {
        self.map().source()
    }

    fn options(&self) -> ShadowOptions {
        self.map().options()
    }

    fn slice_count(&self) -> usize {
        self.map().slice_count()
    }

    fn validate(&self) -> Result<(), Error> {
        self.map().validate()
    }

    fn lists_casters(&self) -> bool {
        false
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        self.map().fit(scene)
    }
}

impl From<DirectionalLight> for LightShape {
    fn from(light: DirectionalLight) -> Self {
        Self::Directional(light)
    }
}

impl From<SpotLight> for LightShape {
    fn from(light: SpotLight) -> Self {
        Self::Spot(light)
    }
}

impl From<PointLight> for LightShape {
    fn from(light: PointLight) -> Self {
        Self::Point(light)
    }
}

/// A light that shades.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its type and position. It lights the views that share a bit with its shadow options' `layers`.
    pub shape: LightShape,
    /// Linear colour times intensity, in glTF's units: lux for a directional light, and candela for a punctual one.
    pub color: Vec3,
    /// Anything that your own shaders want to know of it. They read it with `inpass_light_extra`.
    pub extras: [Vec4; 2],
}

impl Light {
    /// A light with no extras.
    pub fn new(shape: impl Into<LightShape>, color: Vec3) -> Self {
        Self { shape: shape.into(), color, extras: [Vec4::ZERO; 2] }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        require(is_in_world(self.color), "the light's colour", self.color, "finite")?;
        validate_light(&self.shape)
    }
}

/// How many lights of each type a view has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LightCounts {
    /// Directional lights.
    pub directional: u32,
    /// Spot lights.
    pub spot: u32,
    /// Point lights.
    pub point: u32,
}

impl LightCounts {
    /// Counts some lights.
    pub(crate) fn of<'a>(shapes: impl IntoIterator<Item = &'a LightShape>) -> Self {
        let mut counts = Self::default();
        for shape in shapes {
            *match shape {
                LightShape::Directional(_) => &mut counts.directional,
                LightShape::Spot(_) => &mut counts.spot,
                LightShape::Point(_) => &mut counts.point,
            } += 1;
        }
        counts
    }
}
