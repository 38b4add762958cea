//! The mask of what post passes may darken: red for renderers, and green for filters. It starts white.

use inpass::forward::{Attribute, Program, ProgramDescriptor, ProgramSource, RenderState};
use wgpu::{ColorWrites, CompareFunction};

use super::frame_state::{FrameState, GeometryFlags, bucket};

/// Whether a material with this state has to mark its geometries of `bucket` in this frame.
pub(crate) fn is_marked(frame: &FrameState, bucket: u8, own: &RenderState) -> bool {
    // Something blended that leaves no depth doesn't hide the surface behind it, which keeps its shadow.
    let hides_the_surface = own.depth_write || (own.blend.is_none() && !own.color_writes.is_empty());
    frame.needs_receiver_mask && hides_the_surface && !matches!(bucket, bucket::SKY | bucket::TRANSLUCENT)
}

/// The channels that a geometry clears, if any. `mask.wgsl` has the same rule.
pub(crate) fn cleared_channels(flags: GeometryFlags, own: &RenderState) -> Option<ColorWrites> {
    let mut channels = ColorWrites::empty();
    // What writes no depth would get the shadow of whatever lies behind it.
    channels.set(ColorWrites::RED, !(flags.receives && own.depth_write));
    channels.set(ColorWrites::GREEN, !(flags.is_filtered && own.depth_write));
    (!channels.is_empty()).then_some(channels)
}

/// The state of a further draw over a material's own, which lands on exactly the same depths.
pub(crate) fn redrawing(own: RenderState) -> RenderState {
    let depth_compare = match own.depth_compare {
        CompareFunction::Less => CompareFunction::LessEqual,
        CompareFunction::Greater => CompareFunction::GreaterEqual,
        inclusive => inclusive,
    };
    RenderState { depth_write: false, depth_compare, ..own }
}

/// The state with which a material's own shaders clear `channels`. Only they know its holes and its pose.
pub(crate) fn clearing(channels: ColorWrites, own: RenderState) -> RenderState {
    let (src_factor, dst_factor) = (wgpu::BlendFactor::Zero, wgpu::BlendFactor::Zero);
    let zero = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    let blend = Some(wgpu::BlendState { color: zero, alpha: zero });
    RenderState { blend, color_writes: channels, ..redrawing(own) }
}

/// Marks a whole batch without shading it. It places a vertex exactly as the stock shaders do.
pub(super) fn program(own: RenderState, is_cutout: bool) -> Program {
    let source = ProgramSource::Unlit(include_str!("../../shaders/mask.wgsl").into());
    let mut state = RenderState { blend: None, color_writes: ColorWrites::ALL, ..redrawing(own) };
    if is_cutout {
        // The depth buffer holds its depth only where it didn't discard.
        state.depth_compare = CompareFunction::Equal;
    }
    Program::new(ProgramDescriptor {
        attributes: vec![(Attribute::Position, 0)],
        constants: vec![("WRITES_DEPTH", own.depth_write.into())],
        state,
        ..ProgramDescriptor::new("receiver mask", source)
    })
}
