//! The meshes, materials and objects that a renderer retains.

use std::collections::BTreeSet;

use glam::Vec3;
use slotmap::SlotMap;

use super::gpu_mesh::GpuMesh;
use super::handles::{MaterialHandle, MeshHandle, ObjectHandle};
use super::object::{ObjectEntry, Objects};
use super::shader::LightingShader;
use super::skin::Skin;
use super::skinning::SkinBuffers;
use crate::error::{Error, require_non_negative};
use crate::geometry::bounds::Bounds;
use crate::gpu::lods::MeshLods;
use crate::gpu::mesh::MeshOptions;
use crate::handle::{Handle, MeshId};
use crate::lod::builder::ClusterTreeBuilder;

pub(super) struct Mesh {
    pub gpu: GpuMesh,
    /// If it can be posed.
    pub skin: Option<Skin>,
    pub skin_buffers: Option<SkinBuffers>,
    pub objects: BTreeSet<ObjectHandle>,
    pub shadow_meshes: Vec<ShadowMesh>,
    pub lods: LodState,
}

/// The progress of a mesh's shadow LODs.
pub(super) enum LodState {
    /// It can be posed, or has no triangles.
    Unavailable,
    /// No solid caster has used it yet, or it was replaced. `is_automatic` is false in that case.
    NotStarted {
        positions: Vec<Vec3>,
        indices: Vec<u32>,
        is_automatic: bool,
    },
    Building(Box<ClusterTreeBuilder>),
    Ready(MeshLods),
}

/// One way in which a mesh casts, as a mesh of the shadow renderer.
pub(super) struct ShadowMesh {
    pub id: MeshId,
    /// `None` once no new caster may use it.
    pub key: Option<ShadowMeshKey>,
    pub displacement: f32,
    pub caster_count: usize,
}

#[derive(PartialEq)]
pub(super) enum ShadowMeshKey {
    Mesh(MeshOptions),
    Custom(MaterialHandle),
}

impl ShadowMesh {
    pub fn is_solid(&self) -> bool {
        matches!(self.key, Some(ShadowMeshKey::Mesh(MeshOptions { cutout: None, .. })))
    }
}

pub(super) struct Material {
    pub shader: Box<dyn LightingShader>,
    pub objects: BTreeSet<ObjectHandle>,
    /// `shader.is_blended()`, as of the last frame.
    pub is_blended: bool,
}

#[derive(Default)]
pub(super) struct Storage {
    pub meshes: SlotMap<MeshHandle, Mesh>,
    pub materials: SlotMap<MaterialHandle, Material>,
    pub objects: Objects,
    /// The materials that may have changed since the last frame.
    pub changed_materials: BTreeSet<MaterialHandle>,
    /// The meshes whose LODs are being built.
    pub lod_queue: BTreeSet<MeshHandle>,
    /// Whether any frame so far has had a caster.
    pub has_drawn_casters: bool,
}

impl Storage {
    /// The model-space bounds of a mesh under a material.
    #[inline]
    pub fn get_bounds(&self, mesh: MeshHandle, material: MaterialHandle) -> Result<Bounds, Error> {
        let displacement = material.find(&self.materials)?.shader.displacement();
        require_non_negative("a material's displacement", displacement)?;
        Ok(mesh.find(&self.meshes)?.gpu.bounds().grown(displacement))
    }

    /// Adds an object to the users of its meshes and material, or removes it.
    pub fn set_membership(
        &mut self,
        handle: ObjectHandle,
        ObjectEntry { object, .. }: &ObjectEntry,
        is_member: bool,
    ) {
        let update = |objects: &mut BTreeSet<_>| {
            if is_member { objects.insert(handle) } else { objects.remove(&handle) }
        };
        update(&mut self.meshes[object.mesh].objects);
        update(&mut self.meshes[object.casting_mesh()].objects);
        update(&mut self.materials[object.material].objects);
    }
}

pub(super) fn require_unused<H: Handle>(objects: &BTreeSet<ObjectHandle>) -> Result<(), Error> {
    if objects.is_empty() { Ok(()) } else { Err(Error::InUse { kind: H::KIND, users: objects.len() }) }
}
