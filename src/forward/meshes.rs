//! Adding, replacing, posing and removing meshes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use glam::Mat4;

use super::gpu_mesh::GpuMesh;
use super::handles::MeshHandle;
use super::mesh::{MeshData, Topology};
use super::renderer::ForwardRenderer;
use super::skin::Skin;
use super::storage::{LodState, Mesh, require_unused};
use crate::error::{Error, require};
use crate::handle::Handle;

/// Meshes.
impl ForwardRenderer {
    /// Uploads a mesh.
    pub fn add_mesh(&mut self, data: &MeshData) -> Result<MeshHandle, Error> {
        let mesh = self.create_mesh(data, true)?;
        Ok(self.storage.meshes.insert(mesh))
    }

    fn create_mesh(&mut self, data: &MeshData, has_automatic_lods: bool) -> Result<Mesh, Error> {
        data.validate()?;
        let data = if data.normals.is_empty() { Cow::Owned(data.flat_shaded()) } else { Cow::Borrowed(data) };
        let lods = if self.has_shadows && !data.can_be_posed() && data.topology == Topology::Triangles {
            let indices = data.corners().map(|index| index as u32).collect();
            LodState::NotStarted {
                positions: data.positions.clone(),
                indices,
                is_automatic: has_automatic_lods,
            }
        } else {
            LodState::Unavailable
        };
        Ok(Mesh {
            gpu: GpuMesh::new(&mut self.mesh_pool, &data)?,
            skin: data.can_be_posed().then(|| Skin::new(data.into_owned())),
            skin_buffers: None,
            objects: BTreeSet::new(),
            shadow_meshes: Vec::new(),
            lods,
        })
    }

    /// Replaces a mesh, for all the objects that use it.
    pub fn set_mesh(&mut self, handle: MeshHandle, data: &MeshData) -> Result<(), Error> {
        handle.find(&self.storage.meshes)?;
        // It may be replaced in every frame, so it gets no LODs unless they are requested.
        let replacement = self.create_mesh(data, false)?;
        let mesh = &mut self.storage.meshes[handle];
        let previous = std::mem::replace(mesh, replacement);
        (mesh.objects, mesh.shadow_meshes) = (previous.objects, previous.shadow_meshes);
        mesh.shadow_meshes.iter_mut().for_each(|shadow_mesh| shadow_mesh.key = None);
        let objects = mesh.objects.clone();
        self.skinning.cancel(handle);
        self.refresh_objects(objects, true)
    }

    /// Morphs and skins a mesh, for all the objects that use it. Each joint matrix goes from the mesh's rest pose to
    /// its posed space. With no joints it is only morphed; missing weights are 0.
    pub fn set_pose(
        &mut self,
        handle: MeshHandle,
        joints: &[Mat4],
        morph_weights: &[f32],
    ) -> Result<(), Error> {
        let mesh = handle.find_mut(&mut self.storage.meshes)?;
        let Some(skin) = &mesh.skin else {
            let is_at_rest = joints.is_empty() && morph_weights.is_empty();
            return require(is_at_rest, "the posed mesh", "rigid", "one with joints or morph targets");
        };
        mesh.gpu.bounds = skin.compute_bounds(joints, morph_weights)?;
        self.skinning.set_pose((handle, &mesh.gpu), (skin, &mut mesh.skin_buffers), joints, morph_weights);
        for shadow_mesh in &mesh.shadow_meshes {
            self.shadows.update_mesh(shadow_mesh.id, mesh.gpu.bounds().grown(shadow_mesh.displacement))?;
        }
        let objects = mesh.objects.clone();
        self.refresh_objects(objects, false)
    }

    /// A mesh's buffers.
    pub fn mesh(&self, handle: MeshHandle) -> Result<&GpuMesh, Error> {
        Ok(&handle.find(&self.storage.meshes)?.gpu)
    }

    /// Removes a mesh that no object uses.
    pub fn remove_mesh(&mut self, handle: MeshHandle) -> Result<(), Error> {
        require_unused::<MeshHandle>(&handle.find(&self.storage.meshes)?.objects)?;
        self.skinning.cancel(handle);
        handle.take(&mut self.storage.meshes).map(drop)
    }
}
