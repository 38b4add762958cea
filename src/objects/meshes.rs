//! What planning knows of each mesh.

use std::ops::{Index, IndexMut};

use crate::geometry::bounds::Bounds;
use crate::handle::{MeshId, get_key_index};
use crate::lod::cluster_tree::ClusterTree;

#[derive(Default)]
pub(crate) struct MeshInfo {
    pub id: MeshId,
    pub bounds: Bounds,
    /// Meshes with equal keys are drawn with the same pipeline and buffers, so draws are sorted by it.
    pub state_key: u16,
    /// 0 if it is unknown.
    pub triangle_count: u32,
    /// If present, the mesh is drawn as the LODs of its clusters.
    pub clusters: Option<ClusterTree>,
}

/// By the index of each mesh's key, which is all that a caster stores.
#[derive(Default)]
pub(crate) struct MeshTable(Vec<MeshInfo>);

impl MeshTable {
    pub fn insert(&mut self, info: MeshInfo) {
        let index = get_key_index(info.id);
        self.0.resize_with(self.0.len().max(index + 1), MeshInfo::default);
        self.0[index] = info;
    }
}

impl Index<u32> for MeshTable {
    type Output = MeshInfo;

    fn index(&self, mesh_index: u32) -> &MeshInfo {
        &self.0[mesh_index as usize]
    }
}

impl Index<MeshId> for MeshTable {
    type Output = MeshInfo;

    fn index(&self, id: MeshId) -> &MeshInfo {
        &self.0[get_key_index(id)]
    }
}

impl IndexMut<MeshId> for MeshTable {
    fn index_mut(&mut self, id: MeshId) -> &mut MeshInfo {
        &mut self.0[get_key_index(id)]
    }
}
