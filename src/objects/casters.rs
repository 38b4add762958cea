//! The casters of a scene.

use glam::Mat4;

use super::meshes::MeshTable;
use super::tracked_set::TrackedSet;
use crate::error::Error;
use crate::geometry::obb::{Obb, Transform, TransformedBounds};
use crate::handle::CasterId;

/// `Caster` of `shaders/instances.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Caster {
    pub transform: Transform,
    /// See `TransformedBounds::signed_scale`.
    pub signed_scale: f32,
    pub mesh_index: u32,
    pub layers: u32,
    padding: u32,
}

impl Caster {
    pub fn new(
        mesh_index: u32,
        &TransformedBounds { transform, signed_scale, .. }: &TransformedBounds,
    ) -> Self {
        Self { transform, signed_scale, mesh_index, layers: u32::MAX, padding: 0 }
    }

    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    pub fn get_obb(&self, meshes: &MeshTable) -> Obb {
        Obb::new(&meshes[self.mesh_index].bounds, &Mat4::from(self.transform), self.signed_scale.abs())
    }
}

pub(crate) type Casters = TrackedSet<CasterId, Caster>;

impl Casters {
    #[inline]
    pub fn set_transform(&mut self, id: CasterId, bounds: &TransformedBounds) -> Result<(), Error> {
        let TransformedBounds { transform, aabb, signed_scale } = *bounds;
        self.move_to(id, aabb, |caster| Caster { transform, signed_scale, ..caster })
    }
}
