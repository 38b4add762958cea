//! Objects with bounds, classified as static or dynamic by how recently they changed.

use std::ops::{Index, Range};

use slotmap::SlotMap;

use super::changes::ChangeLog;
use crate::error::Error;
use crate::geometry::aabb::Aabb;
use crate::geometry::bvh::Bvh;
use crate::handle::Handle;

/// The number of frames without a change after which a dynamic object becomes static.
const STATIC_FRAME_COUNT: u32 = 64;
/// The interval in frames at which dynamic objects are checked for that.
const CLASSIFICATION_INTERVAL: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mobility {
    Static,
    Dynamic,
}

impl Mobility {
    pub const ALL: [Self; 2] = [Self::Static, Self::Dynamic];
}

/// The objects of one mobility.
pub(crate) struct Partition<K, T> {
    pub tree: Bvh<K, T>,
    pub changes: ChangeLog,
    /// The slots of `tree` that changed since the previous frame.
    pub changed_slots: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
struct Status {
    mobility: Mobility,
    /// The frame before which the object was added or last moved.
    changed_frame: u32,
}

pub(crate) struct TrackedSet<K: Handle, T> {
    statuses: SlotMap<K, Status>,
    partitions: [Partition<K, T>; 2],
    frame: u32,
}

impl<K: Handle, T> Default for TrackedSet<K, T> {
    fn default() -> Self {
        let create_partition =
            |_| Partition { tree: Bvh::default(), changes: ChangeLog::default(), changed_slots: Vec::new() };
        Self { statuses: SlotMap::default(), partitions: Mobility::ALL.map(create_partition), frame: 0 }
    }
}

impl<K: Handle, T> Index<Mobility> for TrackedSet<K, T> {
    type Output = Partition<K, T>;

    fn index(&self, mobility: Mobility) -> &Partition<K, T> {
        &self.partitions[mobility as usize]
    }
}

impl<K: Handle, T: Copy> TrackedSet<K, T> {
    pub fn is_empty(&self) -> bool {
        self.statuses.is_empty()
    }

    pub fn add(&mut self, aabb: Aabb, value: T) -> K {
        let key = self.statuses.insert(Status { mobility: Mobility::Static, changed_frame: self.frame });
        self.insert(key, Mobility::Static, aabb, value);
        key
    }

    #[inline]
    pub fn get(&self, key: K) -> Result<(&T, &Aabb), Error> {
        let tree = &self[key.find(&self.statuses)?.mobility].tree;
        let slot = tree.get_slot(key);
        Ok((&tree.values()[slot], &tree.aabbs()[slot]))
    }

    /// Records a change of an object's transform or shape, which makes it dynamic unless it has never been planned.
    #[inline]
    pub fn move_to(&mut self, key: K, aabb: Aabb, update: impl FnOnce(T) -> T) -> Result<(), Error> {
        let status = key.find_mut(&mut self.statuses)?;
        let is_new = std::mem::replace(&mut status.changed_frame, self.frame) == self.frame;
        let Partition { tree, changes, .. } = &mut self.partitions[status.mobility as usize];
        if is_new || status.mobility == Mobility::Dynamic {
            let slot = tree.get_slot(key);
            tree.prefetch_following(key);
            changes.record_move(tree.update(slot, aabb, update(tree.values()[slot])), aabb);
        } else {
            let (_, value) = self.extract(key, Mobility::Static);
            self.insert(key, Mobility::Dynamic, aabb, update(value));
        }
        Ok(())
    }

    /// Records a change that is not expected to recur. Requires a valid key.
    pub fn edit(&mut self, key: K, update: impl FnOnce(T) -> T) {
        let Partition { tree, changes, .. } = &mut self.partitions[self.statuses[key].mobility as usize];
        let slot = tree.get_slot(key);
        changes.record(tree.update(slot, tree.aabbs()[slot], update(tree.values()[slot])));
    }

    pub fn remove(&mut self, key: K) -> Result<T, Error> {
        let status = key.take(&mut self.statuses)?;
        Ok(self.extract(key, status.mobility).1)
    }

    /// Records a change to the whole world.
    pub fn invalidate_all(&mut self) {
        self.partitions[Mobility::Static as usize].changes.record(Aabb::EVERYTHING);
    }

    fn insert(&mut self, key: K, mobility: Mobility, aabb: Aabb, value: T) {
        self.statuses[key].mobility = mobility;
        self.partitions[mobility as usize].tree.insert(key, aabb, value);
        self.partitions[mobility as usize].changes.record(aabb);
    }

    fn extract(&mut self, key: K, mobility: Mobility) -> (Aabb, T) {
        let (aabb, value) = self.partitions[mobility as usize].tree.remove(key);
        self.partitions[mobility as usize].changes.record(aabb);
        (aabb, value)
    }

    /// Makes the edits since the previous frame visible to queries.
    pub fn begin_frame(&mut self) {
        self.frame = self.frame.wrapping_add(1);
        if self.frame.is_multiple_of(CLASSIFICATION_INTERVAL) {
            self.reclassify_resting_objects();
        }
        for Partition { tree, changes, changed_slots } in &mut self.partitions {
            changed_slots.clear();
            tree.refit(|slots| changed_slots.push(slots));
            changes.begin_frame();
        }
    }

    fn reclassify_resting_objects(&mut self) {
        for slot in 0..self[Mobility::Dynamic].tree.keys().len() {
            let key = self[Mobility::Dynamic].tree.keys()[slot];
            let is_resting = |status: &Status| {
                status.mobility == Mobility::Dynamic
                    && self.frame.wrapping_sub(status.changed_frame) > STATIC_FRAME_COUNT
            };
            if self.statuses.get(key).is_some_and(is_resting) {
                let (aabb, value) = self.extract(key, Mobility::Dynamic);
                self.insert(key, Mobility::Static, aabb, value);
            }
        }
    }

    /// The union of all objects.
    pub fn get_bounds(&self) -> Aabb {
        self.partitions.iter().map(|partition| partition.tree.get_bounds()).collect()
    }
}
