//! The part of jMonkeyEngine's API that a port carries over.

use crate::scene::LightKind::{self, Directional, Point, Spot};

/// A class of lights, shadows or post-processing.
#[derive(Debug, PartialEq)]
pub(super) struct Class {
    pub name: &'static str,
    pub role: Role,
    /// The kind of light that it is, or that it shadows.
    pub light: Option<LightKind>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Light,
    Renderer,
    Filter,
    PostProcessor,
}

const fn class(name: &'static str, role: Role, light: Option<LightKind>) -> Class {
    Class { name, role, light }
}

static CLASSES: [Class; 16] = [
    class("AmbientLight", Role::Light, None),
    class("DirectionalLight", Role::Light, Some(Directional)),
    class("SpotLight", Role::Light, Some(Spot)),
    class("PointLight", Role::Light, Some(Point)),
    class("DirectionalLightShadowRenderer", Role::Renderer, Some(Directional)),
    class("SpotLightShadowRenderer", Role::Renderer, Some(Spot)),
    class("PointLightShadowRenderer", Role::Renderer, Some(Point)),
    class("PssmShadowRenderer", Role::Renderer, Some(Directional)),
    class("BasicShadowRenderer", Role::Renderer, Some(Directional)),
    class("SdsmDirectionalLightShadowRenderer", Role::Renderer, Some(Directional)),
    class("DirectionalLightShadowFilter", Role::Filter, Some(Directional)),
    class("SpotLightShadowFilter", Role::Filter, Some(Spot)),
    class("PointLightShadowFilter", Role::Filter, Some(Point)),
    class("PssmShadowFilter", Role::Filter, Some(Directional)),
    class("SdsmDirectionalLightShadowFilter", Role::Filter, Some(Directional)),
    class("FilterPostProcessor", Role::PostProcessor, None),
];

impl Class {
    pub fn named(name: &str) -> Option<&'static Self> {
        CLASSES.iter().find(|class| class.name == name)
    }

    pub fn is_shadow(&self) -> bool {
        matches!(self.role, Role::Renderer | Role::Filter)
    }

    /// The oldest classes have a direction in place of a light.
    pub fn has_own_direction(&self) -> bool {
        self.name.starts_with("Pssm") || self.is_basic()
    }

    pub fn is_basic(&self) -> bool {
        self.name.starts_with("Basic")
    }

    pub fn is_depth_fitted(&self) -> bool {
        self.name.starts_with("Sdsm")
    }

    pub fn has_splits(&self) -> bool {
        self.is_shadow() && self.light == Some(Directional) && !self.is_basic()
    }

    fn is_light(&self, kind: LightKind) -> bool {
        self.role == Role::Light && self.light == Some(kind)
    }

    fn has_settings(&self) -> bool {
        self.is_shadow() && !self.is_basic()
    }

    pub fn setter(&self, name: &str) -> Option<&'static Setter> {
        SETTERS.iter().find(|setter| setter.name == name && (setter.belongs_to)(self))
    }
}

/// A method that has a Rust form under the same name, in snake case.
#[derive(Debug)]
pub(super) struct Setter {
    pub name: &'static str,
    pub parameter: Parameter,
    belongs_to: fn(&Class) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Parameter {
    None,
    Bool,
    Int,
    Float,
    /// A float that the method checks, so that its Rust form returns a `Result`.
    CheckedFloat,
    Vector,
    Color,
    Light,
    /// A constant of an enumeration: the Rust type's name, and its constants.
    Choice(&'static str, &'static [&'static str]),
}

const EDGE_FILTERING: Parameter =
    Parameter::Choice("EdgeFilteringMode", &["Nearest", "Bilinear", "Dither", "PCF4", "PCFPOISSON", "PCF8"]);
const COMPARE_MODE: Parameter = Parameter::Choice("CompareMode", &["Software", "Hardware"]);
pub(super) const SHADOW_MODE: Parameter =
    Parameter::Choice("ShadowMode", &["Off", "Cast", "Receive", "CastAndReceive", "Inherit"]);
pub(super) const LIGHT_MODE: Parameter =
    Parameter::Choice("LightMode", &["SinglePass", "MultiPass", "SinglePassAndImageBased", "StaticPass"]);

const fn setter(name: &'static str, parameter: Parameter, belongs_to: fn(&Class) -> bool) -> Setter {
    Setter { name, parameter, belongs_to }
}

static SETTERS: [Setter; 25] = [
    setter("setColor", Parameter::Color, |c| c.role == Role::Light),
    setter("setEnabled", Parameter::Bool, |c| matches!(c.role, Role::Light | Role::Filter)),
    setter("setDirection", Parameter::Vector, |c| {
        c.is_light(Directional) || c.is_light(Spot) || c.has_own_direction()
    }),
    setter("setPosition", Parameter::Vector, |c| c.is_light(Spot) || c.is_light(Point)),
    setter("setRadius", Parameter::CheckedFloat, |c| c.is_light(Point)),
    setter("setSpotRange", Parameter::CheckedFloat, |c| c.is_light(Spot)),
    setter("setSpotInnerAngle", Parameter::CheckedFloat, |c| c.is_light(Spot)),
    setter("setSpotOuterAngle", Parameter::CheckedFloat, |c| c.is_light(Spot)),
    setter("setLight", Parameter::Light, |c| c.is_shadow() && !c.has_own_direction()),
    setter("setShadowIntensity", Parameter::Float, Class::has_settings),
    setter("setEdgeFilteringMode", EDGE_FILTERING, Class::has_settings),
    setter("setFilterMode", EDGE_FILTERING, |c| c.has_own_direction() && c.has_settings()),
    setter("setShadowCompareMode", COMPARE_MODE, Class::has_settings),
    setter("setCompareMode", COMPARE_MODE, |c| c.has_own_direction() && c.has_settings()),
    setter("setEdgesThickness", Parameter::Int, Class::has_settings),
    setter("setShadowZExtend", Parameter::Float, Class::has_settings),
    setter("setShadowZFadeLength", Parameter::Float, Class::has_settings),
    setter("setRenderBackFacesShadows", Parameter::Bool, Class::has_settings),
    setter("setLambda", Parameter::Float, |c| c.has_splits() && !c.is_depth_fitted()),
    setter("setEnabledStabilization", Parameter::Bool, |c| c.name.starts_with("DirectionalLightShadow")),
    setter("setFitExpansionFactor", Parameter::Float, Class::is_depth_fitted),
    setter("setFitFrameDelayTolerance", Parameter::Float, Class::is_depth_fitted),
    setter("displayDebug", Parameter::None, Class::is_shadow),
    setter("displayFrustum", Parameter::None, Class::has_settings),
    setter("setNumSamples", Parameter::Int, |c| c.role == Role::PostProcessor),
];

/// Whether any of the enumerations has this constant.
pub(super) fn is_constant(name: &str) -> bool {
    let has_it = |choice| matches!(choice, Parameter::Choice(_, names) if names.contains(&name));
    [EDGE_FILTERING, COMPARE_MODE, SHADOW_MODE, LIGHT_MODE].into_iter().any(has_it)
}

/// Whether any of the classes has this setter.
pub(super) fn is_setter(method: &str) -> bool {
    SETTERS.iter().any(|setter| setter.name == method)
}

/// Whether a call of this name, on whatever receiver, is about lights or shadows.
pub(super) fn is_telling(method: &str) -> bool {
    ["setShadow", "setSpot", "setEdge", "setRenderBackFaces"].iter().any(|start| method.starts_with(start))
        || matches!(
            method,
            "addLight" | "removeLight" | "addProcessor" | "removeProcessor" | "addFilter" | "removeFilter"
        )
}

/// Whether a class that extends this one takes part in shadowing.
pub(super) fn is_shadow_base(name: &str) -> bool {
    matches!(name, "AbstractShadowRenderer" | "AbstractShadowFilter") || Class::named(name).is_some()
}
