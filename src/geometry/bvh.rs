//! A bounding volume hierarchy that is refitted in time proportional to what changed.
//!
//! Items are stored in spatial order, in the slots under an implicit 8-ary tree. A removal leaves a vacant slot,
//! which its key reuses. The order is rebuilt once edits have made the leaves much larger than they were.

use std::ops::Range;

use prefetch_index::prefetch_index;
use slotmap::Key;

use super::aabb::Aabb;
use super::convex::{Containment, ConvexVolume};
use super::spatial_sort::sort_spatially;
use crate::handle::get_key_index;

const FAN_OUT: usize = 8;
/// The growth of `Bvh::leaf_cost` that triggers a rebuild.
const REBUILD_COST_RATIO: f64 = 1.4;

pub(crate) struct Bvh<K, T> {
    keys: Vec<K>,
    values: Vec<T>,
    /// Level 0 has the AABB of each slot, empty if it is vacant. A node of each further level has `FAN_OUT` children.
    levels: Vec<Vec<Aabb>>,
    /// The last slot of each key index.
    slots: Vec<u32>,
    item_count: usize,
    /// Slots appended since the last rebuild.
    appended_count: usize,
    dirty_leaves: Vec<usize>,
    is_leaf_dirty: Vec<bool>,
    /// The sum of `get_leaf_cost` over the leaves: now, and after the last rebuild.
    leaf_cost: f64,
    built_leaf_cost: f64,
}

impl<K, T> Default for Bvh<K, T> {
    fn default() -> Self {
        Self {
            keys: Vec::new(),
            values: Vec::new(),
            levels: vec![Vec::new()],
            slots: Vec::new(),
            item_count: 0,
            appended_count: 0,
            dirty_leaves: Vec::new(),
            is_leaf_dirty: Vec::new(),
            leaf_cost: 0.0,
            built_leaf_cost: 0.0,
        }
    }
}

/// Editing.
impl<K: Key, T: Copy> Bvh<K, T> {
    pub fn len(&self) -> usize {
        self.item_count
    }

    /// The slot of a key that is in the tree. It is valid until the next `refit`.
    #[inline]
    pub fn get_slot(&self, key: K) -> usize {
        self.slots[get_key_index(key)] as usize
    }

    /// Starts loading the item that a loop over keys in order edits soon after `key`. Slots are in another order, so
    /// each edit of a large tree would otherwise wait for a cache miss.
    #[inline]
    pub fn prefetch_following(&self, key: K) {
        const KEY_DISTANCE: usize = 4;
        let Some(&slot) = self.slots.get(get_key_index(key) + KEY_DISTANCE) else { return };
        prefetch_index(&self.levels[0], slot as usize);
        // A value may span cache lines, up to the one that the next value starts in.
        prefetch_index(&self.values, slot as usize);
        prefetch_index(&self.values, slot as usize + 1);
    }

    /// Adds a key that is not in the tree. `aabb` must not be empty.
    pub fn insert(&mut self, key: K, aabb: Aabb, value: T) {
        let key_index = get_key_index(key);
        if key_index >= self.slots.len() {
            self.slots.resize(key_index + 1, u32::MAX);
        }
        let mut slot = self.slots[key_index] as usize;
        if self.keys.get(slot).is_none_or(|&previous| get_key_index(previous) != key_index) {
            slot = self.keys.len();
            self.slots[key_index] = slot as u32;
            self.keys.push(key);
            self.values.push(value);
            self.levels[0].push(aabb);
            self.is_leaf_dirty.resize(self.keys.len().div_ceil(FAN_OUT), false);
            self.appended_count += 1;
        }
        self.keys[slot] = key;
        self.item_count += 1;
        self.update(slot, aabb, value);
    }

    /// Replaces the item in `slot`, and returns its previous AABB.
    #[inline]
    pub fn update(&mut self, slot: usize, aabb: Aabb, value: T) -> Aabb {
        self.values[slot] = value;
        if !std::mem::replace(&mut self.is_leaf_dirty[slot / FAN_OUT], true) {
            self.dirty_leaves.push(slot / FAN_OUT);
        }
        std::mem::replace(&mut self.levels[0][slot], aabb)
    }

    /// Removes a key that is in the tree.
    pub fn remove(&mut self, key: K) -> (Aabb, T) {
        let slot = self.get_slot(key);
        self.item_count -= 1;
        (self.update(slot, Aabb::EMPTY, self.values[slot]), self.values[slot])
    }

    /// Updates the nodes, which queries require after any edit. Reports the slots whose values may have changed.
    pub fn refit(&mut self, mut report_changed_slots: impl FnMut(Range<usize>)) {
        if self.dirty_leaves.is_empty() {
            return;
        }
        let vacant_count = self.keys.len() - self.item_count;
        if (self.appended_count + vacant_count) * 4 <= self.keys.len() {
            self.dirty_leaves.sort_unstable();
            for leaves in self.dirty_leaves.chunk_by(|left, right| left + 1 == *right) {
                let first_slot = leaves[0] * FAN_OUT;
                report_changed_slots(first_slot..(first_slot + leaves.len() * FAN_OUT).min(self.keys.len()));
            }
            self.refit_dirty_nodes();
            if self.leaf_cost <= REBUILD_COST_RATIO * self.built_leaf_cost {
                return;
            }
        }
        self.rebuild();
        report_changed_slots(0..self.keys.len());
    }

    /// Requires `dirty_leaves` to be sorted.
    fn refit_dirty_nodes(&mut self) {
        let mut dirty_nodes = std::mem::take(&mut self.dirty_leaves);
        dirty_nodes.iter().for_each(|&leaf| self.is_leaf_dirty[leaf] = false);
        for level in 1.. {
            if level == self.levels.len() {
                dirty_nodes = (0..self.levels[level - 1].len().div_ceil(FAN_OUT)).collect();
                self.levels.push(Vec::new());
            }
            let [children, nodes, ..] = &mut self.levels[level - 1..] else { break };
            nodes.resize(children.len().div_ceil(FAN_OUT), Aabb::EMPTY);
            for &node in &dirty_nodes {
                let aabb = children[get_child_range(node, children.len())].iter().copied().collect();
                if level == 1 {
                    self.leaf_cost += get_leaf_cost(&aabb) - get_leaf_cost(&nodes[node]);
                }
                nodes[node] = aabb;
            }
            if nodes.len() <= FAN_OUT {
                break;
            }
            dirty_nodes.iter_mut().for_each(|node| *node /= FAN_OUT);
            dirty_nodes.dedup();
        }
    }

    fn rebuild(&mut self) {
        let occupied = (0..).zip(&self.levels[0]).filter(|(_, aabb)| !aabb.is_empty());
        let mut order: Vec<_> = occupied.map(|(slot, aabb)| (aabb.center().into(), slot)).collect();
        sort_spatially(&mut order, FAN_OUT);
        let old_slots = || order.iter().map(|&(_, slot)| slot as usize);
        *self = Self {
            keys: old_slots().map(|slot| self.keys[slot]).collect(),
            values: old_slots().map(|slot| self.values[slot]).collect(),
            levels: vec![old_slots().map(|slot| self.levels[0][slot]).collect()],
            item_count: order.len(),
            is_leaf_dirty: vec![false; order.len().div_ceil(FAN_OUT)],
            ..Self::default()
        };
        self.slots = vec![u32::MAX; self.keys.iter().map(|&key| get_key_index(key) + 1).max().unwrap_or(0)];
        (0..).zip(&self.keys).for_each(|(slot, &key)| self.slots[get_key_index(key)] = slot);
        self.refit_dirty_nodes();
        self.built_leaf_cost = self.leaf_cost;
    }

    /// Makes a tree of anonymous items, ready for queries.
    pub fn from_items(items: impl IntoIterator<Item = (Aabb, T)>) -> Self {
        let (aabbs, values): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        let keys = vec![slotmap::KeyData::from_ffi(0).into(); values.len()];
        let mut tree = Self { keys, values, levels: vec![aabbs], ..Self::default() };
        tree.rebuild();
        tree
    }
}

/// The square root keeps one outlier from dominating the sum over all leaves.
fn get_leaf_cost(aabb: &Aabb) -> f64 {
    if aabb.is_empty() { 0.0 } else { aabb.half_extent().element_sum().sqrt().into() }
}

fn get_child_range(node: usize, child_count: usize) -> Range<usize> {
    node * FAN_OUT..((node + 1) * FAN_OUT).min(child_count)
}

/// Queries.
impl<K, T> Bvh<K, T> {
    /// By slot, vacant ones included.
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// By slot, vacant ones included.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// By slot. It is empty for a vacant one.
    pub fn aabbs(&self) -> &[Aabb] {
        &self.levels[0]
    }

    /// The union of all items.
    pub fn get_bounds(&self) -> Aabb {
        self.levels[self.levels.len() - 1].iter().copied().collect()
    }

    /// Calls `visit` with the AABB of each top node, and of the children of each node for which it returns true. Items
    /// come with their slot, and inner nodes with `None`.
    #[inline]
    pub fn traverse(&self, mut visit: impl FnMut(&Aabb, Option<usize>) -> bool) {
        self.traverse_children(self.levels.len() - 1, 0, &mut visit);
    }

    fn traverse_children(
        &self,
        level: usize,
        parent: usize,
        visit: &mut impl FnMut(&Aabb, Option<usize>) -> bool,
    ) {
        let children = get_child_range(parent, self.levels[level].len());
        let nodes = children.clone().zip(&self.levels[level][children]).filter(|(_, aabb)| !aabb.is_empty());
        if level == 0 {
            return nodes.for_each(|(slot, aabb)| _ = visit(aabb, Some(slot)));
        }
        for (node, aabb) in nodes {
            if visit(aabb, None) {
                self.traverse_children(level - 1, node, visit);
            }
        }
    }

    /// Visits the slot and AABB of each item that passes `test`. A box that contains a passing box must pass too.
    #[inline]
    pub fn query(&self, test: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(usize, &Aabb)) {
        self.traverse(|aabb, slot| {
            let is_match = test(aabb);
            if let Some(slot) = slot.filter(|_| is_match) {
                visit(slot, aabb);
            }
            is_match
        });
    }

    /// `query` for the items that intersect `volume`, with no tests below a node that is inside it.
    #[inline]
    pub fn cull(&self, volume: &ConvexVolume, mut visit: impl FnMut(usize, &Aabb)) {
        self.cull_children(self.levels.len() - 1, 0, volume, &mut visit);
    }

    fn cull_children(
        &self,
        level: usize,
        parent: usize,
        volume: &ConvexVolume,
        visit: &mut impl FnMut(usize, &Aabb),
    ) {
        let children = get_child_range(parent, self.levels[level].len());
        for (node, aabb) in children.clone().zip(&self.levels[level][children]) {
            let containment = if aabb.is_empty() { Containment::Outside } else { volume.classify(aabb) };
            match containment {
                Containment::Outside => {}
                Containment::Partial if level > 0 => self.cull_children(level - 1, node, volume, visit),
                Containment::Partial | Containment::Inside => {
                    let slot_count = FAN_OUT.pow(level as u32);
                    let slots = node * slot_count..((node + 1) * slot_count).min(self.keys.len());
                    for (slot, aabb) in slots.clone().zip(&self.levels[0][slots]) {
                        if !aabb.is_empty() {
                            visit(slot, aabb);
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use glam::{Vec3A, Vec4};
    use proptest::prelude::*;
    use slotmap::{DefaultKey, SlotMap};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(40) })]

        #[test]
        fn queries_match_a_linear_scan_after_any_edits(
            edits in prop::collection::vec((0..8, any::<usize>(), prop::array::uniform3(-50.0_f32..50.0)), 1..900),
        ) {
            let (mut tree, mut expected) = (Bvh::<DefaultKey, ()>::default(), SlotMap::new());
            let volume: ConvexVolume = [Vec4::X, Vec4::new(0.0, -1.0, 0.0, 20.0)].into_iter().collect();
            for (operation, choice, center) in edits {
                let aabb = Aabb::from_center(center.into(), Vec3A::ONE);
                match (operation, expected.keys().nth(choice % expected.len().max(1))) {
                    (0, Some(key)) => prop_assert_eq!(Some(tree.remove(key).0), expected.remove(key)),
                    (1, Some(key)) => _ = (tree.update(tree.get_slot(key), aabb, ()), expected[key] = aabb),
                    _ => tree.insert(expected.insert(aabb), aabb, ()),
                }
                if choice % 3 == 0 {
                    tree.refit(drop);
                    let (mut culled, mut queried) = (BTreeSet::new(), BTreeSet::new());
                    tree.cull(&volume, |slot, _| _ = culled.insert(tree.keys()[slot]));
                    tree.query(|aabb| volume.intersects(aabb), |slot, _| _ = queried.insert(tree.keys()[slot]));
                    let inside = expected.iter().filter(|(_, aabb)| volume.intersects(aabb)).map(|(key, _)| key);
                    prop_assert_eq!(&culled, &inside.collect());
                    prop_assert_eq!(culled, queried);
                }
            }
        }
    }

    #[test]
    fn a_distant_outlier_does_not_degrade_queries() {
        let count_tests = |outlier_position: f32| {
            let grid =
                (0..10_000).map(|i| Vec3A::new((i * 37 % 100) as f32, 0.0, (i * 7919 / 100 % 100) as f32));
            let centers = grid.chain([Vec3A::splat(outlier_position)]);
            let tree = Bvh::<DefaultKey, ()>::from_items(
                centers.map(|center| (Aabb::from_center(center, Vec3A::ONE), ())),
            );
            let mut test_count = 0;
            tree.traverse(|aabb, _| {
                test_count += 1;
                aabb.distance_squared(Vec3A::new(50.0, 0.0, 50.0)) < 4.0
            });
            test_count
        };
        assert!(count_tests(1e6) < 2 * count_tests(0.0) && count_tests(1e6) < 500);
    }
}
