//! Chooses how shadows get into a shader that has never heard of them.

use glsl_lang::{ast::ExprData, visitor::Visit};

use super::{
    Shadowing,
    globals::{Global, Storage, functions, variables},
    syntax::each_expression,
};
use crate::material::LightMode;

/// How a translated shader applies shadows. The uniforms that steer each are in `shaders/glsl/wrapper.frag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShadowMethod {
    /// It doesn't.
    None,
    /// It passes the finished colour through `inpass_darken`. The methods below end with that too.
    Darken,
    /// The author's code gets a copy of the lights whose colours are scaled by `inpass_light_visibility`.
    ScaleLights,
    /// The vertex stage uses the light's colour, so each draw has one light, and is scaled by its visibility.
    ScaleDraw,
}

impl ShadowMethod {
    /// `stages` is what the author's `main` reaches in each.
    pub(super) fn choose(shadowing: Shadowing, mode: LightMode, stages: &[Vec<&Global>; 2]) -> Self {
        let reads_colors = |stage| color_uniform(mode).is_some_and(|uniform| reads_color(stage, uniform));
        match (shadowing, stages.each_ref().map(|stage| reads_colors(stage))) {
            (Shadowing::Off, _) => Self::None,
            (Shadowing::Legacy, _) | (Shadowing::PerLight, [false, false]) => Self::Darken,
            (Shadowing::PerLight, [false, true]) => Self::ScaleLights,
            (Shadowing::PerLight, [true, _]) => Self::ScaleDraw,
        }
    }

    /// The wrapper's functions that take the place of `main` in the two stages.
    pub(super) fn entry_points(self, mode: LightMode) -> [&'static str; 2] {
        let fragment = match self {
            Self::None => return ["inpass_project", "inpass_material_color"],
            Self::Darken => "inpass_darkened_color",
            Self::ScaleLights if mode == LightMode::MultiPass => "inpass_color_under_scaled_light",
            Self::ScaleLights => "inpass_color_under_scaled_lights",
            Self::ScaleDraw => "inpass_scaled_color",
        };
        ["inpass_project_and_locate", fragment]
    }
}

/// The uniform that holds the lights' colours.
pub(super) fn color_uniform(mode: LightMode) -> Option<&'static str> {
    match mode {
        LightMode::Disable => None,
        LightMode::MultiPass => Some("g_LightColor"),
        _ => Some("g_LightData"),
    }
}

/// A shader that takes only the fourth component is asking for the light's type.
fn reads_color(globals: &[&Global], uniform: &str) -> bool {
    let is_uniform =
        |expression: &ExprData| matches!(expression, ExprData::Variable(name) if name.as_str() == uniform);
    let mut reads = false;
    let mut inspect = |expression: &glsl_lang::ast::Expr| {
        reads |= is_uniform(expression);
        match &expression.content {
            ExprData::Dot(whole, part) if is_uniform(whole) && matches!(part.as_str(), "w" | "a") => {
                Visit::Parent
            }
            _ => Visit::Children,
        }
    };
    functions(globals).for_each(|function| each_expression(function, &mut inspect));
    variables(globals, Storage::Private)
        .for_each(|variable| each_expression(&variable.initializer, &mut inspect));
    reads && variables(globals, Storage::Uniform).any(|variable| variable.name == uniform)
}
