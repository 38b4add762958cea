//! Where along a view each cascade ends (Zhang et al., "Parallel-Split Shadow Maps").

use super::snapping::{LogScale, quantize_range};
use crate::light::types::DirectionalLight;
use crate::objects::view::View;

/// The fraction of a cascade over which it gives way to the next.
const BLEND_FRACTION: f32 = 0.07;
/// The fraction of the shadow distance that fades, by default.
const FADE_FRACTION: f32 = 0.1;
/// Upper bound on `far / near` for logarithmic splits.
const MAX_DEPTH_RATIO: f64 = 512.0;
const DEPTH_SCALE: LogScale = LogScale { steps_per_octave: 2.0 };

/// The view depths that one cascade serves.
pub(super) struct Split {
    pub start: f32,
    pub end: f32,
    pub blend_length: f32,
}

/// Divides `shadowed`, the view depths at which shadows can land.
pub(super) fn compute_splits(light: &DirectionalLight, view: &View, shadowed: (f32, f32)) -> Vec<Split> {
    let is_orthographic = view.frustum.camera.is_orthographic();
    let distance = light.distance.unwrap_or(f32::INFINITY);
    let round_outwards = |(near, far): (f32, f32)| {
        let (near, far) = if is_orthographic {
            quantize_range(near.into(), far.into(), 0.0)
        } else {
            let far = DEPTH_SCALE.round_up(far.into());
            (DEPTH_SCALE.round_down(f64::from(near).max(far / MAX_DEPTH_RATIO)), far)
        };
        ((near as f32).min(distance), (far as f32).min(distance))
    };
    let whole = round_outwards(shadowed);
    let clamp = |depth: f32| depth.clamp(shadowed.0, shadowed.1);
    let measured =
        view.visible_depth.as_ref().map(|depth| round_outwards((clamp(depth.start), clamp(depth.end))));
    // If a measured range ends much earlier than it might, the last cascade is held back for what it missed.
    let (near, far, split_count) = match measured {
        Some((near, far)) if light.splits > 1 && far - whole.0 < (whole.1 - whole.0) / 2.0 => {
            (near, far, light.splits - 1)
        }
        Some((near, _)) => (near, whole.1, light.splits),
        None => (whole.0, whole.1, light.splits),
    };

    let fade_length = light.distance.map_or(0.0, |all| light.fade_length.unwrap_or(all * FADE_FRACTION));
    let boundary = |index: u32| {
        let fraction = index as f32 / split_count as f32;
        let even = near + (far - near) * fraction;
        let depth = if is_orthographic {
            even
        } else {
            even + (near * (far / near).powf(fraction) - even) * light.lambda
        };
        // Only the last cascade fades.
        depth.min(distance - fade_length)
    };
    let mut start = shadowed.0;
    (1..=light.splits)
        .map(|number| {
            let (end, blend_length) = if number == light.splits {
                (distance, fade_length)
            } else {
                (boundary(number), (boundary(number) - boundary(number - 1)) * BLEND_FRACTION)
            };
            Split { start: std::mem::replace(&mut start, end - blend_length), end, blend_length }
        })
        .collect()
}
