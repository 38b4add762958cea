//! Keyframe channels, and their interpolation.

use std::collections::HashSet;

use glam::{Quat, Vec4};
use gltf::json::animation::{Interpolation, Property};

use super::document::{Document, known};
use super::{GltfError, invalid, require};

/// One animated property of one node.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    interpolation: Interpolation,
    /// The length of its clip, after which it starts again.
    period: f32,
    times: Vec<f32>,
    values: Vec<f32>,
    width: usize,
}

/// Reads the clips that can play together: each that moves no node which an earlier one moves.
pub(super) fn read(document: &Document) -> Result<Vec<Channel>, GltfError> {
    let (mut channels, mut taken) = (Vec::<Channel>::new(), HashSet::new());
    for (clip_index, clip) in document.root.animations.iter().enumerate() {
        let nodes = || clip.channels.iter().map(|channel| channel.target.node.value());
        if nodes().any(|node| taken.contains(&node)) {
            continue;
        }
        taken.extend(nodes());
        let first = channels.len();
        for (index, channel) in clip.channels.iter().enumerate() {
            let place = &format!("animations[{clip_index}].channels[{index}]");
            document.get(channel.target.node, place)?;
            let sampler = clip.samplers.get(channel.sampler.value());
            let sampler =
                sampler.ok_or_else(|| invalid(place, format!("there is no sampler {}", channel.sampler)))?;
            let property = known(channel.target.path, place, "path")?;
            let interpolation = known(sampler.interpolation, place, "interpolation")?;
            let times = document.floats(sampler.input, &[1], place)?.numbers;
            require(!times.is_empty() && times.is_sorted(), place, "its times are missing or out of order")?;
            let element = match property {
                Property::Translation | Property::Scale => 3,
                Property::Rotation => 4,
                Property::MorphTargetWeights => 1,
            };
            let values = document.floats(sampler.output, &[element], place)?.numbers;
            let keys = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
            let width = if element == 1 { values.len() / keys } else { element };
            require(
                width > 0 && values.len() == keys * width,
                place,
                "its times and values differ in count",
            )?;
            let node = channel.target.node.value();
            channels.push(Channel { node, property, interpolation, period: 0.0, times, values, width });
        }
        let period =
            channels[first..].iter().flat_map(|channel| channel.times.last()).fold(0.0, |a, b| b.max(a));
        channels[first..].iter_mut().for_each(|channel| channel.period = period);
    }
    Ok(channels)
}

impl Channel {
    /// The property's numbers at a time.
    pub fn sample(&self, seconds: f64) -> Vec<f32> {
        let time = if self.period > 0.0 { seconds.rem_euclid(self.period.into()) as f32 } else { 0.0 };
        let passed = self.times.partition_point(|&key| key <= time);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let t = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        let entry = |index: usize| &self.values[index * self.width..][..self.width];
        match self.interpolation {
            Interpolation::Step => entry(before).to_vec(),
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(entry(before)).slerp(rotation(entry(after)), t).to_array().to_vec()
            }
            Interpolation::Linear => {
                entry(before).iter().zip(entry(after)).map(|(a, b)| a + (b - a) * t).collect()
            }
            // Each key is an in-tangent, a value and an out-tangent.
            Interpolation::CubicSpline => {
                let ease = t * t * (3.0 - 2.0 * t);
                let hermite = [
                    (3 * before + 1, 1.0 - ease),
                    (3 * before + 2, span * t * (1.0 - t) * (1.0 - t)),
                    (3 * after, span * t * t * (t - 1.0)),
                    (3 * after + 1, ease),
                ];
                (0..self.width)
                    .map(|i| hermite.iter().map(|&(at, weight)| entry(at)[i] * weight).sum())
                    .collect()
            }
        }
    }
}

/// Four numbers as a unit quaternion.
pub(super) fn rotation(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}
