//! Handles to what a renderer retains.

use crate::handle::{get_key_index, name_handles};

slotmap::new_key_type! {
    /// A mesh of a [`ForwardRenderer`](super::ForwardRenderer).
    pub struct MeshHandle;
    /// A material of a [`ForwardRenderer`](super::ForwardRenderer).
    pub struct MaterialHandle;
    /// An object of a [`ForwardRenderer`](super::ForwardRenderer).
    pub struct ObjectHandle;
    /// A light of a [`ForwardRenderer`](super::ForwardRenderer).
    pub struct LightHandle;
}

name_handles!(MeshHandle => "mesh", MaterialHandle => "material", ObjectHandle => "object", LightHandle => "light");

impl LightHandle {
    /// The light's `row` in shaders. It is stable for the light's life.
    pub fn row(self) -> u32 {
        get_key_index(self) as u32
    }
}
