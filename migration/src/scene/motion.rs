//! Takes a scene to a frame. A frame depends on its number alone, never on the frames before it.

use glam::Vec3;

use super::{LightKind, Scene};

/// The parts of a scene that change from frame to frame, by index. A path updates these and the camera.
#[derive(Clone, Debug, Default)]
pub struct Moving {
    /// Objects whose `world_from_mesh` changes.
    pub objects: Vec<usize>,
    /// Lights whose `position` or `direction` changes.
    pub lights: Vec<usize>,
    /// Meshes whose `pose` changes.
    pub meshes: Vec<usize>,
}

/// An item of one of the scene's lists.
#[derive(Clone, Copy, Debug)]
pub(super) enum Item {
    Camera,
    Object(usize),
    Light(usize),
}

/// A scene file's `motion`.
#[derive(Clone, Debug)]
pub(super) struct Sway {
    item: Item,
    rest: Vec3,
    amplitude: Vec3,
}

impl Scene {
    /// Makes `item` swing about `rest`, which is a direction for a sun and otherwise a position.
    pub(super) fn add_sway(&mut self, item: Item, rest: Vec3, amplitude: Vec3) {
        if amplitude == Vec3::ZERO {
            return;
        }
        match item {
            Item::Camera => {}
            Item::Object(index) => self.moving.objects.push(index),
            Item::Light(index) => self.moving.lights.push(index),
        }
        self.sways.push(Sway { item, rest, amplitude });
    }

    /// Moves everything to where it is at `frame`. Animations run at 60 frames a second.
    pub fn go_to_frame(&mut self, frame: f64) {
        self.seconds = frame / 60.0;
        if self.rigging.as_ref().is_some_and(|rigging| rigging.rig.is_animated()) {
            self.follow_rig(self.seconds);
        }
        for sway in &self.sways {
            let at = |index: usize| sway.rest + sway.amplitude * (0.1 * frame + index as f64).sin() as f32;
            match sway.item {
                Item::Camera => self.camera.position = at(0),
                Item::Object(index) => self.objects[index].world_from_mesh.w_axis = at(index).extend(1.0),
                Item::Light(index) => {
                    let light = &mut self.lights[index];
                    match light.kind {
                        LightKind::Directional => light.direction = at(index).normalize_or(Vec3::NEG_Y),
                        LightKind::Spot | LightKind::Point => light.position = at(index),
                    }
                }
            }
        }
    }
}
