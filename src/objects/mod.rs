//! The retained objects that fitting and planning query: meshes, casters, receivers and views.

pub mod casters;
pub mod changes;
pub mod meshes;
pub mod receivers;
pub mod tracked_set;
pub mod view;

use self::casters::Casters;
use self::meshes::MeshTable;
use self::receivers::Receivers;

#[derive(Default)]
pub(crate) struct SceneObjects {
    pub meshes: MeshTable,
    pub casters: Casters,
    pub receivers: Receivers,
}

impl SceneObjects {
    /// Makes the edits since the last frame visible to queries.
    pub fn begin_frame(&mut self) {
        self.casters.begin_frame();
        self.receivers.begin_frame();
    }
}
