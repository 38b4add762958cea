//! The regions of the world in which objects were added, moved or removed.

use slotmap::DefaultKey;

use crate::geometry::aabb::Aabb;
use crate::geometry::bvh::Bvh;

/// More changes than this in a frame are merged into one, because querying each would cost more than it saves.
const MAX_CHANGE_COUNT: usize = 4096;

#[derive(Default)]
pub(crate) struct ChangeLog {
    pending: Vec<Aabb>,
    /// The union of the changes that did not fit in `pending`.
    overflow: Aabb,
    /// The changes since the previous frame.
    current: Bvh<DefaultKey, ()>,
}

impl ChangeLog {
    #[inline]
    pub fn record(&mut self, aabb: Aabb) {
        if self.pending.len() < MAX_CHANGE_COUNT {
            self.pending.push(aabb);
        } else {
            self.overflow = self.overflow.union(aabb);
        }
    }

    #[inline]
    pub fn record_move(&mut self, from: Aabb, to: Aabb) {
        if from.overlaps(&to) {
            self.record(from.union(to));
        } else {
            self.record(from);
            self.record(to);
        }
    }

    /// Makes the recorded changes the current ones.
    pub fn begin_frame(&mut self) {
        if !self.overflow.is_empty() {
            let union = self.pending.drain(..).fold(std::mem::take(&mut self.overflow), Aabb::union);
            self.pending.push(union);
        }
        if !self.pending.is_empty() || self.current.len() > 0 {
            self.current = Bvh::from_items(self.pending.drain(..).map(|aabb| (aabb, ())));
        }
    }

    /// Appends the current changes that pass `test` to `changes`.
    pub fn collect(&self, test: impl Fn(&Aabb) -> bool, changes: &mut Vec<Aabb>) {
        self.current.query(test, |_, aabb| changes.push(*aabb));
    }

    /// Whether any current change passes `test`.
    pub fn has_any(&self, test: impl Fn(&Aabb) -> bool) -> bool {
        let mut is_found = false;
        self.current.traverse(|aabb, slot| {
            let is_match = !is_found && test(aabb);
            is_found |= is_match && slot.is_some();
            is_match
        });
        is_found
    }
}
