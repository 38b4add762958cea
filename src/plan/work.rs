//! A frame's drawing, in the compact form that the renderer uploads.
//!
//! It is executed in three steps: [`Phase::Static`], the copies in `saves`, and [`Phase::Final`]. Within a phase,
//! restores come first, then clears, then draws.

use std::ops::Range;

use super::frame::{LayerRect, PlannedSlice};
use super::projection::InstanceProjection;
use crate::fit::depth_shells::DepthShell;
use crate::handle::CasterId;
use crate::objects::casters::{Caster, Casters};
use crate::objects::tracked_set::Mobility;
use crate::scratch::reuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// Draws the static casters of slices that have a static layer.
    Static,
    /// Draws everything else.
    Final,
}

/// One caster in one slice, in 4 bytes: its BVH slot, its mobility and its LOD error.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Instance(u32);

impl Instance {
    pub const SLOT_BITS: u32 = 26;
    /// The value of the error bits for an error that equals the tolerance.
    pub const MAX_ERROR: u32 = u32::MAX >> (Self::SLOT_BITS + 1);

    /// `error_fraction` is the LOD's error as a fraction of the slice's tolerance.
    #[inline]
    pub(super) fn new(mobility: Mobility, slot: usize, error_fraction: f32) -> Self {
        let error = ((error_fraction * Self::MAX_ERROR as f32 + 0.99) as u32).min(Self::MAX_ERROR);
        Self((error << 1 | mobility as u32) << Self::SLOT_BITS | slot as u32)
    }

    pub fn error_fraction(self) -> f32 {
        (self.0 >> (Self::SLOT_BITS + 1)) as f32 / Self::MAX_ERROR as f32
    }

    #[inline]
    pub fn get_caster(self, casters: &Casters) -> (CasterId, &Caster) {
        let tree = &casters[Mobility::ALL[(self.0 >> Self::SLOT_BITS & 1) as usize]].tree;
        let slot = (self.0 % (1 << Self::SLOT_BITS)) as usize;
        (tree.keys()[slot], &tree.values()[slot])
    }
}

/// Instances that one draw call can draw.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub mesh_index: u32,
    /// An index of the mesh's `ClusterTree::lods`, if it has clusters.
    pub lod_index: u32,
    /// Whether front faces come out clockwise.
    pub is_mirrored: bool,
    pub instances: Range<u32>,
}

/// The receivers that the GPU may cull a draw's instances against: those in the depth prepass.
#[derive(Clone, Debug)]
pub(crate) struct OcclusionTest {
    /// The view depths at which the slice is sampled.
    pub view_depths: Range<f32>,
    /// The range of a punctual light, or infinity.
    pub light_range: f32,
    /// The kernel radius in texels.
    pub kernel_radius: f32,
}

/// The batches that one phase draws into one slice, sorted by state key.
#[derive(Clone, Debug)]
pub(crate) struct SliceDraw {
    pub slice_index: usize,
    pub phase: Phase,
    /// Nothing outside it needs to be drawn.
    pub scissor: Option<LayerRect>,
    pub shell: &'static DepthShell,
    /// Into the clip space of `shell`.
    pub projection: InstanceProjection,
    pub occlusion_test: Option<OcclusionTest>,
    pub batches: Range<usize>,
}

/// A copy between rectangles of equal size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DepthCopy {
    pub source: LayerRect,
    pub destination: LayerRect,
}

#[derive(Default)]
pub(crate) struct FrameWork {
    /// Every slice that a view samples. Its `clears` index those of the final phase.
    pub slices: Vec<PlannedSlice>,
    /// By phase: copies from static layers to the array.
    pub restores: [Vec<DepthCopy>; 2],
    /// By phase.
    pub clears: [Vec<LayerRect>; 2],
    /// Copies from the array to static layers.
    pub saves: Vec<DepthCopy>,
    pub draws: Vec<SliceDraw>,
    pub batches: Vec<Batch>,
    pub instances: Vec<Instance>,
    pub caster_count: usize,
    pub triangle_count: u64,
    /// The part of `triangle_count` that has an occlusion test if the view has a depth prepass.
    pub cullable_triangle_count: u64,
}

impl FrameWork {
    pub(super) fn clear(&mut self) {
        reuse(&mut self.slices);
        self.restores.iter_mut().for_each(reuse);
        self.clears.iter_mut().for_each(reuse);
        reuse(&mut self.saves);
        reuse(&mut self.draws);
        reuse(&mut self.batches);
        reuse(&mut self.instances);
        (self.caster_count, self.triangle_count, self.cullable_triangle_count) = (0, 0, 0);
    }

    /// Moves all of `other` to the end of this.
    pub(super) fn append(&mut self, other: &mut Self) {
        let shift =
            |range: &mut Range<usize>, offset: usize| *range = range.start + offset..range.end + offset;
        if self.slices.is_empty() {
            std::mem::swap(self, other);
            return other.clear();
        }
        other
            .slices
            .iter_mut()
            .for_each(|slice| shift(&mut slice.clears, self.clears[Phase::Final as usize].len()));
        for draw in &mut other.draws {
            draw.slice_index += self.slices.len();
            shift(&mut draw.batches, self.batches.len());
        }
        let instance_offset = self.instances.len() as u32;
        for Batch { instances, .. } in &mut other.batches {
            *instances = instances.start + instance_offset..instances.end + instance_offset;
        }
        self.slices.extend_from_slice(&other.slices);
        for phase in 0..2 {
            self.restores[phase].extend_from_slice(&other.restores[phase]);
            self.clears[phase].extend_from_slice(&other.clears[phase]);
        }
        self.saves.extend_from_slice(&other.saves);
        self.draws.extend_from_slice(&other.draws);
        self.batches.extend_from_slice(&other.batches);
        self.instances.extend_from_slice(&other.instances);
        self.caster_count += other.caster_count;
        self.triangle_count += other.triangle_count;
        self.cullable_triangle_count += other.cullable_triangle_count;
        other.clear();
    }

    /// The first draw of each slice that has an occlusion test. Its index is that of the slice's receiver mask.
    pub fn get_tested_draws(&self) -> impl Iterator<Item = (&SliceDraw, &OcclusionTest)> {
        let first_draws =
            self.draws.chunk_by(|left, right| left.slice_index == right.slice_index).map(|draws| &draws[0]);
        first_draws.filter_map(|draw| Some((draw, draw.occlusion_test.as_ref()?)))
    }

    pub fn get_instances(&self, batch: &Batch) -> &[Instance] {
        &self.instances[batch.instances.start as usize..batch.instances.end as usize]
    }
}
