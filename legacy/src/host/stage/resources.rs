//! The meshes and materials that a viewport has put into `forward`.

use std::any::Any;
use std::collections::BTreeSet;

use inpass::forward::{ForwardRenderer, MaterialHandle, MeshData, MeshHandle, Topology};
use rustc_hash::FxHashMap;

use crate::host::materials::{HostedShader, MaterialContext};
use crate::host::{HostError, Mesh, WeakMesh};
use crate::{Material, ParamValue};

#[derive(Clone, PartialEq, Eq, Hash)]
struct MeshKey {
    mesh: usize,
    is_wireframe: bool,
    /// The material that holds its pose.
    posed_by: Option<Material>,
}

struct MeshEntry {
    mesh: WeakMesh,
    handle: MeshHandle,
    revision: u64,
    pose_revision: Option<u64>,
}

#[derive(Clone, Copy)]
struct MaterialEntry {
    handle: MaterialHandle,
    revision: Option<u64>,
    form: MeshForm,
}

/// What a material does to the meshes that it is drawn on.
#[derive(Clone, Copy, PartialEq)]
struct MeshForm {
    is_wireframe: bool,
    is_posed: bool,
}

impl MeshForm {
    fn of(hosted: &HostedShader, material: &Material) -> Self {
        let has_pose =
            ["BoneMatrices", "MorphWeights"].into_iter().any(|name| material.get_param(name).is_some());
        Self {
            is_wireframe: hosted.shader.render_state().is_wireframe(),
            is_posed: has_pose && hosted.shader.wants_posed_mesh(),
        }
    }
}

/// A geometry's mesh and material in `forward`.
pub(super) struct Handles {
    pub mesh: MeshHandle,
    /// A wireframe casts as a solid.
    pub shadow_mesh: Option<MeshHandle>,
    pub material: MaterialHandle,
}

pub(super) struct Resources {
    pub context: MaterialContext,
    meshes: FxHashMap<MeshKey, MeshEntry>,
    materials: FxHashMap<Material, MaterialEntry>,
}

impl Resources {
    pub fn new(context: MaterialContext) -> Self {
        Self { context, meshes: FxHashMap::default(), materials: FxHashMap::default() }
    }

    pub fn handles(
        &mut self,
        forward: &mut ForwardRenderer,
        mesh: &Mesh,
        material: &Material,
    ) -> Result<Handles, HostError> {
        let entry = match self.materials.get(material) {
            Some(entry) => *entry,
            None => {
                let revision = Some(material.revision());
                let hosted = HostedShader::new(material, &mut self.context)?;
                let entry = MaterialEntry {
                    form: MeshForm::of(&hosted, material),
                    handle: forward.add_material(hosted),
                    revision,
                };
                *self.materials.entry(material.clone()).or_insert(entry)
            }
        };
        let solid = MeshKey {
            mesh: mesh.id(),
            is_wireframe: false,
            posed_by: entry.form.is_posed.then(|| material.clone()),
        };
        let wire = entry.form.is_wireframe.then(|| MeshKey { is_wireframe: true, ..solid.clone() });
        let wire = wire.map(|key| self.mesh(forward, mesh, key)).transpose()?;
        let solid = self.mesh(forward, mesh, solid)?;
        Ok(Handles {
            mesh: wire.unwrap_or(solid),
            shadow_mesh: wire.and(Some(solid)),
            material: entry.handle,
        })
    }

    fn mesh(
        &mut self,
        forward: &mut ForwardRenderer,
        mesh: &Mesh,
        key: MeshKey,
    ) -> Result<MeshHandle, HostError> {
        if let Some(entry) = self.meshes.get(&key) {
            return Ok(entry.handle);
        }
        let handle = with_data(mesh, &key, |data| forward.add_mesh(data))?;
        self.meshes.insert(
            key,
            MeshEntry { mesh: mesh.downgrade(), handle, revision: mesh.revision(), pose_revision: None },
        );
        Ok(handle)
    }

    /// Has every material read again, as if it had changed.
    pub fn outdate_materials(&mut self) {
        self.materials.values_mut().for_each(|entry| entry.revision = None);
    }

    /// Passes on changes to materials. Returns whether any now needs another form of its meshes.
    pub fn update_materials(&mut self, forward: &mut ForwardRenderer) -> Result<bool, HostError> {
        self.materials.retain(|_, entry| forward.remove_material(entry.handle).is_err());
        let mut needs_other_meshes = false;
        for (material, entry) in &mut self.materials {
            let revision = Some(material.revision());
            if entry.revision == revision {
                continue;
            }
            if let Some(hosted) =
                (forward.material_mut(entry.handle)? as &mut dyn Any).downcast_mut::<HostedShader>()
            {
                hosted.shader.update(material, &mut self.context)?;
                let form = MeshForm::of(hosted, material);
                needs_other_meshes |= form != entry.form;
                (entry.revision, entry.form) = (revision, form);
            }
        }
        self.context.textures.trim();
        Ok(needs_other_meshes)
    }

    /// Passes on changes to meshes and poses, and frees the meshes that are gone.
    pub fn update_meshes(&mut self, forward: &mut ForwardRenderer) -> Result<(), HostError> {
        // A plain mesh stays on the GPU while it lives, so that hiding and showing a geometry uploads nothing.
        self.meshes.retain(|key, entry| {
            let is_plain = key.posed_by.is_none() && !key.is_wireframe;
            let is_current = entry.mesh.upgrade().is_some_and(|mesh| mesh.revision() == entry.revision);
            (is_plain && is_current) || forward.remove_mesh(entry.handle).is_err()
        });
        for (key, entry) in &mut self.meshes {
            let Some(mesh) = entry.mesh.upgrade() else { continue };
            if entry.revision != mesh.revision() {
                with_data(&mesh, key, |data| forward.set_mesh(entry.handle, data))?;
                (entry.revision, entry.pose_revision) = (mesh.revision(), None);
            }
            if let Some(material) =
                key.posed_by.as_ref().filter(|material| entry.pose_revision != Some(material.revision()))
            {
                pose(forward, entry.handle, &mesh.data(), material)?;
                entry.pose_revision = Some(material.revision());
            }
        }
        Ok(())
    }
}

fn pose(
    forward: &mut ForwardRenderer,
    handle: MeshHandle,
    data: &MeshData,
    material: &Material,
) -> Result<(), inpass::Error> {
    let (bones, weights) = (material.get_param("BoneMatrices"), material.get_param("MorphWeights"));
    let joints = match &bones {
        Some(ParamValue::Matrix4Array(joints))
            if data.attributes.contains_key(&inpass::forward::Attribute::Joints) =>
        {
            &joints[..]
        }
        _ => &[],
    };
    let weights = if let Some(ParamValue::FloatArray(weights)) = &weights { &weights[..] } else { &[] };
    forward.set_pose(handle, joints, &weights[..weights.len().min(data.morph_targets.len())])
}

fn with_data<T>(mesh: &Mesh, key: &MeshKey, use_data: impl FnOnce(&MeshData) -> T) -> T {
    let data = mesh.data();
    if !key.is_wireframe || data.topology != Topology::Triangles {
        return use_data(&data);
    }
    let corners = if data.indices.is_empty() {
        (0..data.positions.len() as u32).collect()
    } else {
        data.indices.clone()
    };
    let edges = corners.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: BTreeSet<_> = edges.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    use_data(&MeshData {
        indices: edges.into_iter().flatten().collect(),
        topology: Topology::Lines,
        ..data.clone()
    })
}
