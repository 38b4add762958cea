//! The shadow meshes that objects cast with, and their LODs. Objects that cast alike share one.

use super::handles::MeshHandle;
use super::mesh::{Attribute, Topology};
use super::object::Object;
use super::renderer::ForwardRenderer;
use super::shader::CasterShape;
use super::storage::{LodState, Mesh, ShadowMesh, ShadowMeshKey};
use crate::error::Error;
use crate::handle::{CasterId, Handle, MeshId};
use crate::lod::builder::ClusterTreeBuilder;

/// Once casters have been drawn, a frame stops building LODs after this many triangles.
const LOD_TRIANGLES_PER_FRAME: usize = 1024;

impl ForwardRenderer {
    /// Finds or creates the shadow mesh that an object casts with.
    pub(super) fn get_shadow_mesh(&mut self, object: &Object) -> Result<Option<MeshId>, Error> {
        let Mesh { gpu, shadow_meshes, lods, .. } = &mut self.storage.meshes[object.casting_mesh()];
        let Some(positions) = gpu.stream(Attribute::Position).filter(|positions| positions.count > 0) else {
            return Ok(None);
        };
        let shader = &mut self.storage.materials[object.material].shader;
        let displacement = shader.displacement();
        let find = |key: &ShadowMeshKey| {
            let is_match =
                |mesh: &&ShadowMesh| mesh.key.as_ref() == Some(key) && mesh.displacement == displacement;
            shadow_meshes.iter().find(is_match).map(|mesh| mesh.id)
        };
        let (custom_key, bounds) = (ShadowMeshKey::Custom(object.material), gpu.bounds().grown(displacement));
        if gpu.topology() != Topology::Triangles || find(&custom_key).is_some() {
            return Ok(find(&custom_key));
        }
        let (id, key) = match shader.caster(&self.device, gpu)? {
            CasterShape::None => return Ok(None),
            CasterShape::Custom(caster) => (self.shadows.add_custom_mesh(caster, bounds)?, custom_key),
            CasterShape::Mesh(options) => match find(&ShadowMeshKey::Mesh(options.clone())) {
                Some(id) => return Ok(Some(id)),
                None => {
                    let id = self.shadows.add_mesh_with(
                        positions,
                        gpu.indices().cloned(),
                        bounds,
                        options.clone(),
                    )?;
                    (id, ShadowMeshKey::Mesh(options))
                }
            },
        };
        if shadow_meshes.push_mut(ShadowMesh { id, key: Some(key), displacement, caster_count: 0 }).is_solid()
        {
            match lods {
                LodState::Ready(lods) => self.shadows.set_lods(id, lods.clone())?,
                LodState::NotStarted { is_automatic: true, .. } => self.start_lods(object.casting_mesh()),
                LodState::NotStarted { .. } | LodState::Building(_) | LodState::Unavailable => {}
            }
        }
        Ok(Some(id))
    }

    pub(super) fn acquire_caster(
        &mut self,
        object: &Object,
        id: MeshId,
    ) -> Result<(MeshId, CasterId), Error> {
        let caster = self.shadows.add_caster(id, object.transform)?;
        let shadow_meshes = &mut self.storage.meshes[object.casting_mesh()].shadow_meshes;
        shadow_meshes.iter_mut().filter(|mesh| mesh.id == id).for_each(|mesh| mesh.caster_count += 1);
        Ok((id, caster))
    }

    pub(super) fn release_caster(
        &mut self,
        mesh: MeshHandle,
        caster: Option<(MeshId, CasterId)>,
    ) -> Result<(), Error> {
        let Some((id, caster)) = caster else { return Ok(()) };
        self.shadows.remove_caster(caster)?;
        let shadow_meshes = &mut self.storage.meshes[mesh].shadow_meshes;
        shadow_meshes.iter_mut().filter(|mesh| mesh.id == id).for_each(|mesh| mesh.caster_count -= 1);
        shadow_meshes
            .extract_if(.., |mesh| mesh.caster_count == 0)
            .try_for_each(|mesh| self.shadows.remove_mesh(mesh.id))
    }

    /// Builds the [clusters and LODs](crate::PreShadowArrayRenderer::simplify_mesh) of a rigid mesh's solid shadows now.
    ///
    /// Without this call they are built in the first frame that has shadows or, for a mesh that is added later, a
    /// little in each frame. A mesh that was replaced gets none.
    pub fn simplify_shadows(&mut self, mesh: MeshHandle) -> Result<(), Error> {
        mesh.find(&self.storage.meshes)?;
        self.start_lods(mesh);
        self.continue_lods(mesh, usize::MAX).map(drop)
    }

    fn start_lods(&mut self, handle: MeshHandle) {
        let lods = &mut self.storage.meshes[handle].lods;
        if let LodState::NotStarted { positions, indices, .. } = lods {
            *lods = LodState::Building(Box::new(ClusterTreeBuilder::new(positions, indices)));
            self.storage.lod_queue.insert(handle);
        }
    }

    /// Does one frame's part of building LODs.
    pub(super) fn build_lods(&mut self) -> Result<(), Error> {
        if self.shadows.lights.is_empty() {
            return Ok(());
        }
        let mut budget = if self.storage.has_drawn_casters { LOD_TRIANGLES_PER_FRAME } else { usize::MAX };
        self.storage.has_drawn_casters |= !self.shadows.meshes.is_empty();
        while let Some(&handle) = self.storage.lod_queue.first().filter(|_| budget > 0) {
            budget = self.continue_lods(handle, budget)?;
        }
        Ok(())
    }

    /// Builds clusters until about `budget` triangles are processed. Returns what is left of it.
    fn continue_lods(&mut self, handle: MeshHandle, mut budget: usize) -> Result<usize, Error> {
        self.storage.lod_queue.remove(&handle);
        let Some(mesh) = self.storage.meshes.get_mut(handle) else { return Ok(budget) };
        let LodState::Building(builder) = &mut mesh.lods else { return Ok(budget) };
        while !builder.is_finished() {
            if budget == 0 {
                self.storage.lod_queue.insert(handle);
                return Ok(0);
            }
            budget = budget.saturating_sub(builder.build_next_cluster());
        }
        if let LodState::Building(builder) = std::mem::replace(&mut mesh.lods, LodState::Unavailable) {
            let lods = self.shadows.lod_pool.add(&self.device, *builder)?;
            for shadow_mesh in mesh.shadow_meshes.iter().filter(|mesh| mesh.is_solid()) {
                self.shadows.set_lods(shadow_mesh.id, lods.clone())?;
            }
            mesh.lods = LodState::Ready(lods);
        }
        Ok(budget)
    }
}
