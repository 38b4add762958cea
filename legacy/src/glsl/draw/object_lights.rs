//! The lights that reach each object, kept while neither it nor any light changes.

use inpass::Bounds;
use inpass::forward::ObjectHandle;
use slotmap::SecondaryMap;

use crate::host::frame_state::{FrameState, SceneLight};
use crate::{BoundingBox, LightType};

struct Entry {
    /// The object's world bounds and light scope, and `FrameState::lights_revision`.
    inputs: (Bounds, u32, u64),
    /// Indices of `FrameState::lights`.
    light_indices: Vec<usize>,
}

#[derive(Default)]
pub(super) struct ObjectLights(SecondaryMap<ObjectHandle, Entry>);

impl ObjectLights {
    /// The lights in view that reach an object: directional ones first, then the nearest.
    pub fn get<'a>(
        &mut self,
        frame: &'a FrameState,
        object: ObjectHandle,
        bounds: Bounds,
        scope: u32,
    ) -> Vec<&'a SceneLight> {
        let inputs = (bounds, scope, frame.lights_revision);
        if self.0.get(object).is_none_or(|entry| entry.inputs != inputs) {
            self.0.insert(object, Entry { inputs, light_indices: find_lights(&frame.lights, bounds, scope) });
        }
        let indices = self.0.get(object).into_iter().flat_map(|entry| &entry.light_indices);
        indices.map(|&index| &frame.lights[index]).filter(|light| light.is_in_view).collect()
    }
}

fn find_lights(lights: &[SceneLight], bounds: Bounds, scope: u32) -> Vec<usize> {
    let aabb = BoundingBox::from_min_max(bounds.min(), bounds.max());
    let get_distance = |SceneLight { values, .. }: &SceneLight| match values.kind {
        LightType::Directional => -1.0,
        _ => aabb.distance_to_edge(values.position),
    };
    let reaches_object = |light: &SceneLight| {
        (light.scopes.0..=light.scopes.1).contains(&scope)
            && (light.values.is_unlimited()
                || (get_distance(light) <= light.values.radius && light.values.volume().intersects(&aabb)))
    };
    let mut indices: Vec<_> = (0..lights.len()).filter(|&index| reaches_object(&lights[index])).collect();
    indices.sort_by(|&left, &right| get_distance(&lights[left]).total_cmp(&get_distance(&lights[right])));
    indices
}
