//! Adding, changing and removing materials.

use std::collections::BTreeSet;

use super::handles::MaterialHandle;
use super::pbr::reuse_resources;
use super::renderer::ForwardRenderer;
use super::shader::LightingShader;
use super::storage::{Material, ShadowMeshKey, require_unused};
use crate::error::Error;
use crate::handle::Handle;

/// Materials.
impl ForwardRenderer {
    /// Adds a material, such as a [`PbrMaterial`](super::PbrMaterial).
    pub fn add_material(&mut self, shader: impl Into<Box<dyn LightingShader>>) -> MaterialHandle {
        let shader = shader.into();
        self.storage.materials.insert(Material {
            is_blended: shader.is_blended(),
            shader,
            objects: BTreeSet::new(),
        })
    }

    /// Replaces a material, for all the objects that use it.
    pub fn set_material(
        &mut self,
        handle: MaterialHandle,
        shader: impl Into<Box<dyn LightingShader>>,
    ) -> Result<(), Error> {
        let material = handle.find_mut(&mut self.storage.materials)?;
        let mut shader = shader.into();
        // The built-in material keeps its bind group, which is costly to replace.
        reuse_resources(shader.as_mut(), material.shader.as_mut());
        material.shader = shader;
        self.storage.changed_materials.insert(handle);
        Ok(())
    }

    /// A material of your own, to change: cast it to `&mut dyn Any` to get its type back. A
    /// [`PbrMaterial`](super::PbrMaterial) is changed with [`set_material`](Self::set_material).
    pub fn material_mut(&mut self, handle: MaterialHandle) -> Result<&mut dyn LightingShader, Error> {
        let material = handle.find_mut(&mut self.storage.materials)?;
        self.storage.changed_materials.insert(handle);
        Ok(material.shader.as_mut())
    }

    /// Removes a material that no object uses.
    pub fn remove_material(&mut self, handle: MaterialHandle) -> Result<(), Error> {
        require_unused::<MaterialHandle>(&handle.find(&self.storage.materials)?.objects)?;
        self.storage.changed_materials.remove(&handle);
        handle.take(&mut self.storage.materials).map(drop)
    }

    /// Asks changed materials again how they cast.
    pub(super) fn refresh_materials(&mut self) -> Result<(), Error> {
        while let Some(&handle) = self.storage.changed_materials.first() {
            let material = &mut self.storage.materials[handle];
            material.is_blended = material.shader.is_blended();
            let objects = material.objects.clone();
            for &object in &objects {
                let mesh = self.storage.objects.get(object)?.object.casting_mesh();
                for shadow_mesh in &mut self.storage.meshes[mesh].shadow_meshes {
                    shadow_mesh.key.take_if(|key| *key == ShadowMeshKey::Custom(handle));
                }
            }
            self.refresh_objects(objects, true)?;
            self.storage.changed_materials.remove(&handle);
        }
        Ok(())
    }
}
