//! Objects, and the BVH that stores them.

use std::collections::BTreeSet;

use glam::{Mat4, Vec4};
use slotmap::SlotMap;

use super::handles::{MaterialHandle, MeshHandle, ObjectHandle};
use crate::error::Error;
use crate::geometry::aabb::Aabb;
use crate::geometry::bvh::Bvh;
use crate::handle::{CasterId, Handle, MeshId, ReceiverId};

/// A mesh with a material, placed in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    /// What it looks like.
    pub mesh: MeshHandle,
    /// What it is made of.
    pub material: MaterialHandle,
    /// From the mesh's space to the world. It may mirror, shear and scale unevenly.
    pub transform: Mat4,
    /// Given to the shader for each instance. The built-in material multiplies its base colour by the RGB.
    /// Default: white.
    pub tint: Vec4,
    /// Whether it casts shadows. Default: true.
    pub casts: bool,
    /// Whether shadows land on it. Default: true.
    pub receives: bool,
    /// A simpler mesh to cast with. It should lie within the visible one, or it will shadow it. Default: none.
    pub shadow_mesh: Option<MeshHandle>,
    /// It is drawn in the views that share a bit with this mask. Default: all bits.
    pub layers: u32,
    /// It casts for the lights that share a bit with this mask. Default: all bits.
    pub shadow_layers: u32,
    /// Buckets are drawn in rising order. Default: 0.
    pub bucket: u8,
    /// Whether it is sorted as if its material were blended. Default: false.
    pub back_to_front: bool,
    /// Whether it is drawn even when its bounds are out of view, as a sky is. Default: false.
    pub never_cull: bool,
}

impl Object {
    /// An object that casts and receives.
    pub fn new(mesh: MeshHandle, material: MaterialHandle, transform: Mat4) -> Self {
        Self {
            mesh,
            material,
            transform,
            tint: Vec4::ONE,
            casts: true,
            receives: true,
            shadow_mesh: None,
            layers: u32::MAX,
            shadow_layers: u32::MAX,
            bucket: 0,
            back_to_front: false,
            never_cull: false,
        }
    }

    pub(super) fn casting_mesh(&self) -> MeshHandle {
        self.shadow_mesh.unwrap_or(self.mesh)
    }

    /// The fields that determine its shadow mesh.
    pub(super) fn links(&self) -> impl PartialEq + use<> {
        (self.mesh, self.material, self.shadow_mesh, self.casts)
    }
}

#[derive(Clone, Copy)]
pub(super) struct ObjectEntry {
    pub object: Object,
    pub is_mirrored: bool,
    pub caster: Option<(MeshId, CasterId)>,
    pub receiver: Option<ReceiverId>,
}

#[derive(Default)]
pub(super) struct Objects {
    handles: SlotMap<ObjectHandle, ()>,
    pub tree: Bvh<ObjectHandle, ObjectEntry>,
    /// The objects whose `never_cull` is set.
    pub never_culled: BTreeSet<ObjectHandle>,
}

impl Objects {
    pub fn insert(&mut self, aabb: Aabb, entry: ObjectEntry) -> ObjectHandle {
        let handle = self.handles.insert(());
        self.tree.insert(handle, aabb, entry);
        self.never_culled.extend(entry.object.never_cull.then_some(handle));
        handle
    }

    #[inline]
    pub fn get(&self, handle: ObjectHandle) -> Result<&ObjectEntry, Error> {
        handle.find(&self.handles)?;
        Ok(&self.tree.values()[self.tree.get_slot(handle)])
    }

    /// Requires a valid handle.
    #[inline]
    pub fn update(&mut self, handle: ObjectHandle, aabb: Aabb, entry: ObjectEntry) {
        let slot = self.tree.get_slot(handle);
        match (self.tree.values()[slot].object.never_cull, entry.object.never_cull) {
            (false, true) => _ = self.never_culled.insert(handle),
            (true, false) => _ = self.never_culled.remove(&handle),
            _ => {}
        }
        self.tree.prefetch_following(handle);
        self.tree.update(slot, aabb, entry);
    }

    pub fn remove(&mut self, handle: ObjectHandle) -> Result<ObjectEntry, Error> {
        handle.take(&mut self.handles)?;
        self.never_culled.remove(&handle);
        Ok(self.tree.remove(handle).1)
    }
}
