//! Culling, sorting and batching a view's objects.

use std::ops::Range;

use glam::Vec4;
use slotmap::SlotMap;

use super::buffers::Instance;
use super::frame::Batch;
use super::handles::{MaterialHandle, MeshHandle};
use super::object::{ObjectEntry, Objects};
use super::storage::{Mesh, Storage};
use crate::geometry::aabb::Aabb;
use crate::geometry::camera::Frustum;
use crate::geometry::convex::ConvexVolume;
use crate::geometry::obb::Transform;
use crate::handle::get_key_index;
use crate::scratch::reuse;

/// The width of an index in a `SortKey`.
const INDEX_BITS: u32 = 24;
const DEPTH_BITS: u32 = 22;

/// From the highest bits: the bucket, whether the order is back to front, the batch, the depth, the handle's index and
/// the slot. Back to front, the depth takes the place of the batch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey(u128);

impl SortKey {
    const BATCH_SHIFT: u32 = 2 * INDEX_BITS + DEPTH_BITS;
    const PASS_SHIFT: u32 = Self::BATCH_SHIFT + 2 * INDEX_BITS + 1;

    fn new(
        entry: &ObjectEntry,
        is_back_to_front: bool,
        depth: f32,
        handle_index: usize,
        slot: usize,
    ) -> Self {
        // These bits have the order of the floats.
        let depth = depth.to_bits() ^ if depth < 0.0 { u32::MAX } else { 1 << 31 };
        let ObjectEntry { object, is_mirrored, .. } = entry;
        let (batch, depth) = match is_back_to_front {
            true => (u128::from(!depth), 0),
            false => {
                let indices = (get_key_index(object.material) as u128) << INDEX_BITS
                    | get_key_index(object.mesh) as u128;
                (indices << 1 | u128::from(*is_mirrored), u128::from(depth >> (u32::BITS - DEPTH_BITS)))
            }
        };
        let pass = u128::from(object.bucket) << 1 | u128::from(is_back_to_front);
        Self(
            pass << Self::PASS_SHIFT
                | batch << Self::BATCH_SHIFT
                | (depth << INDEX_BITS | handle_index as u128) << INDEX_BITS
                | slot as u128,
        )
    }

    fn pass(self) -> u16 {
        (self.0 >> Self::PASS_SHIFT) as u16
    }

    fn is_back_to_front(self) -> bool {
        self.pass() & 1 != 0
    }

    fn slot(self) -> u32 {
        self.0 as u32 % (1 << INDEX_BITS)
    }
}

/// A range of `VisibleSet::slots`.
pub(super) struct VisibleBatch {
    range: Range<usize>,
    pub material: MaterialHandle,
    /// Whether it is sorted front to back in bucket 0.
    pub is_in_first_pass: bool,
}

/// The objects in one view. It keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct VisibleSet {
    volume: ConvexVolume,
    keys: Vec<SortKey>,
    slots: Vec<u32>,
    first_instance: u32,
    /// In the order to draw them.
    pub batches: Vec<VisibleBatch>,
}

impl VisibleSet {
    /// Finds the batches of a view, and appends their objects to `instances`.
    pub fn update(&mut self, storage: &Storage, view: &Frustum, instances: &mut Vec<Instance>) {
        self.cull(storage, view);
        self.keys.sort_unstable();
        reuse(&mut self.slots);
        self.slots.extend(self.keys.iter().map(|key| key.slot()));
        let entries = storage.objects.tree.values();
        self.first_instance = instances.len() as u32;
        instances.extend(self.slots.iter().map(|&slot| create_instance(&entries[slot as usize], view)));
        self.find_batches(&storage.objects, view);
    }

    fn cull(&mut self, Storage { objects, materials, .. }: &Storage, view: &Frustum) {
        reuse(&mut self.keys);
        let tree = &objects.tree;
        let mut add_object = |slot: usize, aabb: &Aabb, is_never_culled: bool| {
            let entry @ ObjectEntry { object, .. } = &tree.values()[slot];
            if object.layers & view.camera.layers != 0 && object.never_cull == is_never_culled {
                let is_back_to_front = object.back_to_front || materials[object.material].is_blended;
                let depth = view.depth_plane.dot(aabb.center().extend(1.0));
                self.keys.push(SortKey::new(
                    entry,
                    is_back_to_front,
                    depth,
                    get_key_index(tree.keys()[slot]),
                    slot,
                ));
            }
        };
        self.volume.clear();
        self.volume.extend(view.planes.iter().copied());
        tree.cull(&self.volume, |slot, aabb| add_object(slot, aabb, false));
        for slot in objects.never_culled.iter().map(|&handle| tree.get_slot(handle)) {
            add_object(slot, &tree.aabbs()[slot], true);
        }
    }

    fn find_batches(&mut self, Objects { tree, .. }: &Objects, view: &Frustum) {
        let get_identity = |key: &SortKey| {
            let ObjectEntry { object, is_mirrored, .. } = &tree.values()[key.slot() as usize];
            (key.pass(), object.material, object.mesh, *is_mirrored)
        };
        let is_same_batch = |left: &SortKey, right: &SortKey| match left.is_back_to_front() {
            true => get_identity(left) == get_identity(right),
            false => left.0 >> SortKey::BATCH_SHIFT == right.0 >> SortKey::BATCH_SHIFT,
        };
        reuse(&mut self.batches);
        for keys in self.keys.chunk_by(is_same_batch) {
            let start = self.batches.last().map_or(0, |batch| batch.range.end);
            let is_in_first_pass = keys[0].pass() == 0;
            self.batches.push(VisibleBatch {
                range: start..start + keys.len(),
                material: get_identity(&keys[0]).1,
                is_in_first_pass,
            });
        }
        // Near batches go first, so that the depth test rejects what they hide. A floor extends far, and goes last.
        self.batches.sort_by_cached_key(|batch| {
            let key = self.keys[batch.range.start];
            let max_depth = tree.aabbs()[key.slot() as usize].max_distance(view.depth_plane);
            (key.pass(), if key.is_back_to_front() { 0 } else { max_depth.max(0.0).to_bits() })
        });
    }

    pub fn get_batch<'a>(
        &'a self,
        batch: &VisibleBatch,
        objects: &'a Objects,
        meshes: &'a SlotMap<MeshHandle, Mesh>,
    ) -> Batch<'a> {
        let slots = &self.slots[batch.range.clone()];
        let ObjectEntry { object, is_mirrored, .. } = &objects.tree.values()[slots[0] as usize];
        let first_instance = self.first_instance + batch.range.start as u32;
        Batch {
            mesh: &meshes[object.mesh].gpu,
            objects,
            slots,
            first_instance,
            bucket: object.bucket,
            is_mirrored: *is_mirrored,
        }
    }
}

fn create_instance(ObjectEntry { object, is_mirrored, .. }: &ObjectEntry, view: &Frustum) -> Instance {
    let mut relative_from_model = object.transform;
    relative_from_model.w_axis -= view.eye.extend(0.0);
    let flags = Vec4::new(object.receives.into(), if *is_mirrored { -1.0 } else { 1.0 }, 0.0, 0.0);
    Instance { rows: Transform::from(relative_from_model).rows, tint: object.tint, flags }
}
