//! A game's lights and shadows, as the calls that its Java makes at start-up.

use std::collections::BTreeMap;

use glam::{UVec2, Vec3, Vec4};
use inpass_legacy::{LightMode, TranslationOptions};

use super::api::{Class, Role, Setter};
use super::finding::Place;
use super::rust;
use crate::scene::{Light, LightKind};

#[derive(Debug, Default)]
pub(super) struct SetUp {
    /// The application's class, if the project has one.
    pub application: Option<String>,
    pub items: Vec<Item>,
    pub steps: Vec<Step>,
    pub materials: Vec<JavaMaterial>,
    pub size: Option<UVec2>,
    pub gamma_correction: Option<bool>,
}

/// A light, a shadow renderer or filter, or a post-processor.
#[derive(Debug)]
pub(super) struct Item {
    /// The Java variable that it was first put in.
    pub name: String,
    pub class: &'static Class,
    /// The game's own class, if that extends `class`.
    pub subclass: Option<String>,
    /// A shadow's size and splits.
    pub size: u32,
    pub splits: u32,
    pub place: Place,
    /// The places in [`SetUp::steps`] of those that act on it.
    pub steps: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Step {
    pub action: Action,
    pub place: Place,
    /// The condition that it depends on, if that can't be known. Such a step is not in force.
    pub only_if: Option<String>,
}

/// Numbers are indices into [`SetUp::items`].
#[derive(Debug)]
pub(super) enum Action {
    Create(usize),
    Set(usize, &'static Setter, Argument),
    AddLight(usize),
    AddProcessor(usize),
    AddFilter { processor: usize, filter: usize },
    Background(Vec4),
    RootShadowMode(Argument),
    LightMode(Argument),
    LightBatchSize(i32),
}

impl Action {
    /// The item that is made, set up or attached.
    pub fn item(&self) -> Option<usize> {
        match *self {
            Self::Create(item) | Self::Set(item, ..) => Some(item),
            _ => self.attached(),
        }
    }

    pub fn attached(&self) -> Option<usize> {
        match *self {
            Self::AddLight(item) | Self::AddProcessor(item) | Self::AddFilter { filter: item, .. } => {
                Some(item)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Argument {
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    Vector(Vec3),
    Color(Vec4),
    Item(usize),
    /// A type and one of its constants.
    Choice(&'static str, &'static str),
}

/// A material that the Java builds from a definition.
#[derive(Debug)]
pub(super) struct JavaMaterial {
    pub definition: String,
    pub parameters: Vec<JavaParameter>,
    pub place: Place,
}

#[derive(Debug)]
pub(super) struct JavaParameter {
    pub name: String,
    /// `None` if it is computed or conditional.
    pub value: Option<ParameterValue>,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ParameterValue {
    Bool(bool),
    Number(f32),
    Vector(Vec4),
    Texture(String),
}

impl SetUp {
    /// The steps that are in force.
    pub fn actions(&self) -> impl DoubleEndedIterator<Item = (&Action, &Place)> {
        self.steps.iter().filter(|step| step.only_if.is_none()).map(|step| (&step.action, &step.place))
    }

    pub fn push(&mut self, step: Step) {
        if let Some(item) = step.action.item() {
            self.items[item].steps.push(self.steps.len());
        }
        self.steps.push(step);
    }

    fn actions_on(&self, item: usize) -> impl DoubleEndedIterator<Item = &Action> {
        let steps = self.items[item].steps.iter().map(|&index| &self.steps[index]);
        steps.filter(|step| step.only_if.is_none()).map(|step| &step.action)
    }

    /// What an item's last call of any of these setters gave it.
    pub fn last(&self, item: usize, setters: &[&str]) -> Option<&Argument> {
        self.actions_on(item).rev().find_map(|action| match action {
            Action::Set(_, setter, argument) if setters.contains(&setter.name) => Some(argument),
            _ => None,
        })
    }

    /// Whether an item has an effect on the picture.
    pub fn is_active(&self, item: usize) -> bool {
        let is_attached = self.actions_on(item).any(|action| match *action {
            Action::AddLight(_) | Action::AddProcessor(_) => true,
            Action::AddFilter { processor, .. } => self.is_active(processor),
            _ => false,
        });
        is_attached && self.last(item, &["setEnabled"]) != Some(&Argument::Bool(false))
    }

    /// The lights that have an effect on the picture, ambient ones included.
    pub fn active_lights(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len())
            .filter(|&item| self.items[item].class.role == Role::Light && self.is_active(item))
    }

    /// By the name of each subclass of a shadow class: the function that stands in for it, and an item of it.
    pub fn stand_ins(&self) -> BTreeMap<&str, (String, &Item)> {
        let (mut names, mut stand_ins) = (rust::Names::new(&[]), BTreeMap::new());
        for item in self.items.iter().filter(|item| item.class.is_shadow()) {
            if let Some(subclass) = item.subclass.as_deref() {
                stand_ins.entry(subclass).or_insert_with(|| (names.snake(subclass), item));
            }
        }
        stand_ins
    }

    /// jME3 3.9's default is on.
    pub fn is_srgb(&self) -> bool {
        self.gamma_correction.unwrap_or(true)
    }

    pub fn light_mode(&self) -> LightMode {
        match self
            .actions()
            .rev()
            .find_map(|(action, _)| if let Action::LightMode(mode) = action { Some(mode) } else { None })
        {
            Some(Argument::Choice(_, "SinglePass")) => LightMode::SinglePass,
            Some(Argument::Choice(_, "SinglePassAndImageBased")) => LightMode::SinglePassAndImageBased,
            Some(Argument::Choice(_, "StaticPass")) => LightMode::StaticPass,
            _ => LightMode::MultiPass,
        }
    }

    /// For one light at a time.
    pub fn translation_options(&self) -> TranslationOptions {
        let (gamma_correction, static_light_counts) = (self.is_srgb(), [1, 0, 0]);
        TranslationOptions {
            gamma_correction,
            static_light_counts,
            has_ambient_light: true,
            ..TranslationOptions::default()
        }
    }

    /// Where the starting scene stands: at the origin, unless only a lamp would light it.
    pub fn stage_center(&self) -> Vec3 {
        let kind = |item: usize| self.items[item].class.light;
        let has_sun = self.active_lights().any(|item| kind(item) == Some(LightKind::Directional));
        let Some(lamp) = self.active_lights().find(|&item| kind(item).is_some() && !has_sun) else {
            return Vec3::ZERO;
        };
        let light = self.light(lamp);
        light.position + light.direction * if light.range > 0.0 { (0.4 * light.range).min(6.0) } else { 6.0 }
    }

    /// The values that the templates of `main.rs` and `scene.rs` take.
    pub fn scene_values(&self, samples: Vec<String>) -> serde_json::Value {
        let size = self.size.unwrap_or(glam::UVec2::new(1280, 720));
        serde_json::json!({"size": size.to_array(), "srgb": self.is_srgb(), "center": rust::vec3(self.stage_center()), "samples": samples})
    }

    /// A light as its setters leave it.
    pub fn light(&self, item: usize) -> Light {
        let mut light = Light::new(self.items[item].class.light.unwrap_or(LightKind::Point));
        for action in self.actions_on(item) {
            let Action::Set(_, setter, argument) = action else { continue };
            match (setter.name, argument.clone()) {
                (_, Argument::Color(color)) => light.color = color.truncate(),
                ("setPosition", Argument::Vector(position)) => light.position = position,
                ("setDirection", Argument::Vector(direction)) => {
                    light.direction = direction.normalize_or(light.direction)
                }
                ("setSpotInnerAngle", Argument::Float(angle)) => light.inner_angle = angle,
                ("setSpotOuterAngle", Argument::Float(angle)) => light.outer_angle = angle,
                ("setRadius" | "setSpotRange", Argument::Float(range)) => light.range = range,
                _ => {}
            }
        }
        light
    }
}
