//! Which draws an object takes, for its lights and the way that shadows reach its shader.
//!
//! Write f(lights, ambient) for the author's colour. jME3 draws f(first, ambient) and adds f(next, 0) for each further
//! batch, which repeats whatever doesn't come from a light, such as glow and fog. Where shadows remove single lights,
//! each further batch adds only f(next, 0) − f(black, 0), so that those parts are neither repeated nor shadowed.

use inpass::forward::RenderState;

use crate::{
    LightMode, ShadowMethod,
    host::{frame_state::SceneLight, mask},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// The only draw, darkened in the shader.
    Only,
    /// The first, with ambient light and the material's own state.
    First,
    Add,
    /// Takes away what the next `Add` gives with black lights. It comes before it, since the target may clamp.
    Subtract,
    /// Multiplies the sum, because that is what jME3 clamped and darkened.
    Darken,
    /// Repeats the first in the mask of post passes, and clears these channels.
    Mask(wgpu::ColorWrites),
}

impl Step {
    pub const SHADING: [Self; 5] = [Self::Only, Self::First, Self::Add, Self::Subtract, Self::Darken];

    pub fn has_ambient_light(self) -> bool {
        matches!(self, Self::Only | Self::First | Self::Darken | Self::Mask(_))
    }

    /// Further passes keep the material's culling, so that a two-sided one is lit on both sides.
    pub fn state(self, own: RenderState, method: ShadowMethod) -> RenderState {
        use wgpu::{BlendComponent, BlendFactor::*, BlendOperation};

        // jME3 weighs further lights by alpha, but not an opaque material's first, which may be added here too.
        let weight = if own.blend.is_none() && method != ShadowMethod::Darken { One } else { SrcAlpha };
        let (src_factor, dst_factor, operation) = match self {
            Self::Only | Self::First => return own,
            Self::Mask(channels) => return mask::clearing(channels, own),
            Self::Add => (weight, One, BlendOperation::Add),
            Self::Subtract => (weight, One, BlendOperation::ReverseSubtract),
            Self::Darken => (Dst, Zero, BlendOperation::Add),
        };
        let keep = BlendComponent { src_factor: Zero, dst_factor: One, operation: BlendOperation::Add };
        RenderState {
            blend: Some(wgpu::BlendState {
                color: BlendComponent { src_factor, dst_factor, operation },
                alpha: keep,
            }),
            ..mask::redrawing(own)
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub step: Step,
    pub lights: &'a [&'a SceneLight],
    /// The one light that keeps its colour. `Some(None)` makes them all black.
    pub only_lit: Option<Option<usize>>,
    /// The light whose visibility scales the whole draw.
    pub scaled_by: Option<usize>,
}

pub(super) struct Plan {
    pub mode: LightMode,
    pub batch_size: usize,
    pub method: ShadowMethod,
    /// Whether a shadow darkens the whole colour.
    pub darkens: bool,
    pub shows_only_shadows: bool,
    /// The channels that the object clears in the mask.
    pub mask: Option<wgpu::ColorWrites>,
}

impl Plan {
    pub fn passes<'a>(&self, lights: &'a [&'a SceneLight]) -> Vec<Pass<'a>> {
        let is_scaled = self.method == ShadowMethod::ScaleDraw;
        let batch_size = match self.mode {
            LightMode::Disable | LightMode::StaticPass => usize::MAX,
            LightMode::MultiPass => 1,
            _ if is_scaled => 1,
            _ => self.batch_size,
        };
        let plain = |step, lights| Pass { step, lights, only_lit: None, scaled_by: None };
        let black = |step, lights| Pass { only_lit: Some(None), ..plain(step, lights) };
        let first = &lights[..lights.len().min(batch_size)];

        let mut passes = vec![if is_scaled { black(Step::First, first) } else { plain(Step::First, first) }];
        for batch in lights.chunks(batch_size).skip(usize::from(!is_scaled)) {
            match self.method {
                ShadowMethod::None | ShadowMethod::Darken => passes.push(plain(Step::Add, batch)),
                ShadowMethod::ScaleLights => {
                    passes.extend([black(Step::Subtract, batch), plain(Step::Add, batch)])
                }
                ShadowMethod::ScaleDraw => passes.extend((0..batch.len()).map(Some).flat_map(|light| {
                    let add =
                        Pass { step: Step::Add, lights: batch, only_lit: Some(light), scaled_by: light };
                    [Pass { scaled_by: light, ..black(Step::Subtract, batch) }, add]
                })),
            }
        }
        match &mut passes[..] {
            _ if self.shows_only_shadows => passes = vec![Pass { step: Step::Only, ..passes[0] }],
            _ if !self.darkens => {}
            [only] => only.step = Step::Only,
            _ => passes.push(Pass { step: Step::Darken, ..passes[0] }),
        }
        passes.extend(self.mask.map(|channels| Pass { step: Step::Mask(channels), ..passes[0] }));
        passes
    }
}
