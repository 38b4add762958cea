//! Adding, changing and removing objects, with the casters and receivers that represent them in the shadows.

use std::collections::BTreeSet;

use glam::Mat4;

use super::handles::ObjectHandle;
use super::object::{Object, ObjectEntry};
use super::renderer::ForwardRenderer;
use crate::error::Error;
use crate::geometry::obb::TransformedBounds;
use crate::handle::{CasterId, Handle};

/// Objects.
impl ForwardRenderer {
    /// Adds an object.
    pub fn add_object(&mut self, object: Object) -> Result<ObjectHandle, Error> {
        let bounds = TransformedBounds::new(
            &self.storage.get_bounds(object.mesh, object.material)?,
            object.transform,
        )?;
        let entry = ObjectEntry { object, is_mirrored: false, caster: None, receiver: None };
        let handle = self.storage.objects.insert(bounds.aabb, entry);
        self.update_object(handle, object, true).inspect_err(|_| _ = self.storage.objects.remove(handle))?;
        Ok(handle)
    }

    /// An object.
    pub fn object(&self, handle: ObjectHandle) -> Result<Object, Error> {
        Ok(self.storage.objects.get(handle)?.object)
    }

    /// Changes anything about an object. Its shadow is drawn again only if that changes too.
    pub fn set_object(&mut self, handle: ObjectHandle, object: Object) -> Result<(), Error> {
        let previous = &self.storage.objects.get(handle)?.object;
        if *previous == object {
            Ok(())
        } else {
            self.update_object(handle, object, previous.links() != object.links())
        }
    }

    /// Moves an object.
    pub fn set_transform(&mut self, handle: ObjectHandle, transform: Mat4) -> Result<(), Error> {
        let previous = &self.storage.objects.get(handle)?.object;
        if previous.transform == transform {
            Ok(())
        } else {
            self.update_object(handle, Object { transform, ..*previous }, false)
        }
    }

    /// The caster that represents an object in [`shadows`](Self::shadows), if it casts.
    pub fn caster(&self, handle: ObjectHandle) -> Result<Option<CasterId>, Error> {
        Ok(self.storage.objects.get(handle)?.caster.map(|(_, caster)| caster))
    }

    /// Removes an object.
    pub fn remove_object(&mut self, handle: ObjectHandle) -> Result<(), Error> {
        let entry = self.storage.objects.remove(handle)?;
        self.storage.set_membership(handle, &entry, false);
        entry.receiver.map_or(Ok(()), |receiver| self.shadows.remove_receiver(receiver))?;
        self.release_caster(entry.object.casting_mesh(), entry.caster)
    }

    pub(super) fn refresh_objects(
        &mut self,
        objects: BTreeSet<ObjectHandle>,
        must_relink: bool,
    ) -> Result<(), Error> {
        objects
            .into_iter()
            .try_for_each(|handle| self.update_object(handle, self.object(handle)?, must_relink))
    }

    /// Stores an object, and updates its caster and receiver. The steps that can fail come first.
    fn update_object(
        &mut self,
        handle: ObjectHandle,
        object: Object,
        must_relink: bool,
    ) -> Result<(), Error> {
        let bounds = TransformedBounds::new(
            &self.storage.get_bounds(object.mesh, object.material)?,
            object.transform,
        )?;
        let previous = self.storage.objects.get(handle)?;
        let has_moved = previous.object.transform != object.transform;
        let have_layers_changed = previous.object.shadow_layers != object.shadow_layers;
        let mut entry = ObjectEntry { object, is_mirrored: bounds.signed_scale < 0.0, ..*previous };
        if must_relink {
            self.relink_object(handle, *previous, &mut entry)?;
        }
        if let Some((_, caster)) = entry.caster {
            if must_relink || object.shadow_mesh.is_some() {
                self.shadows.set_transform(caster, object.transform)?;
            } else if has_moved {
                self.shadows.objects.casters.set_transform(caster, &bounds)?;
            }
            if must_relink || have_layers_changed {
                self.shadows.set_caster_layers(caster, object.shadow_layers)?;
            }
        }
        let receivers = &mut self.shadows.objects.receivers;
        entry.receiver = match (entry.receiver, object.receives && self.has_shadows) {
            (None, false) => None,
            (None, true) => Some(receivers.add_receiver(bounds.aabb)),
            (Some(receiver), true) => {
                receivers.set_receiver(receiver, bounds.aabb).map(|()| Some(receiver))?
            }
            (Some(receiver), false) => receivers.remove_receiver(receiver).map(|()| None)?,
        };
        self.storage.objects.update(handle, bounds.aabb, entry);
        Ok(())
    }

    /// Gives `entry` the caster and the memberships that its mesh and material call for.
    fn relink_object(
        &mut self,
        handle: ObjectHandle,
        previous: ObjectEntry,
        entry: &mut ObjectEntry,
    ) -> Result<(), Error> {
        let object = entry.object;
        object.casting_mesh().find(&self.storage.meshes)?;
        let shadow_mesh =
            if object.casts && self.has_shadows { self.get_shadow_mesh(&object)? } else { None };
        if shadow_mesh != previous.caster.map(|(mesh, _)| mesh) {
            entry.caster = shadow_mesh.map(|mesh| self.acquire_caster(&object, mesh)).transpose()?;
            self.release_caster(previous.object.casting_mesh(), previous.caster)?;
        }
        self.storage.set_membership(handle, &previous, false);
        self.storage.set_membership(handle, entry, true);
        Ok(())
    }
}
