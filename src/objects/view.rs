//! A camera that shadows are fitted to.

use std::ops::Range;

use crate::geometry::camera::Frustum;

pub(crate) struct View {
    pub frustum: Frustum,
    /// The measured range of view depths, for SDSM.
    pub visible_depth: Option<Range<f32>>,
    /// Whether the GPU culls casters against a depth prepass of this view.
    pub has_depth_prepass: bool,
    pub revision: u64,
}
