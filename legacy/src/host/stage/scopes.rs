//! Which lights belong to which part of a scene graph.

use std::collections::HashMap;

use glam::Vec3;

use crate::host::frame_state::SCOPE_COUNT;
use crate::host::{HostError, Light, LightType, Spatial};

/// A spatial that has lights.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Scope {
    /// Its place in depth-first order, from 1. Geometries that no light reaches have 0.
    pub number: u32,
    /// The sum of its own and its ancestors' ambient lights.
    pub ambient: Vec3,
}

#[derive(Default)]
pub(super) struct Scopes {
    pub of_spatial: HashMap<usize, Scope>,
    /// The enabled lights that aren't ambient, each with the first and last scope that it lights.
    pub lights: Vec<(Light, (u32, u32))>,
    count: u32,
}

impl Scopes {
    pub fn of(scenes: &[Spatial]) -> Result<Self, HostError> {
        let mut scopes = Self::default();
        for scene in scenes {
            let lights: Vec<_> =
                scene.self_and_ancestors().flat_map(|spatial| spatial.get_local_light_list()).collect();
            scopes.visit(scene, &lights, Vec3::ZERO);
        }
        if scopes.count >= SCOPE_COUNT {
            let (asked, limit) = (scopes.count.into(), u64::from(SCOPE_COUNT) - 1);
            return Err(inpass::Error::TooLarge {
                what: "the number of spatials that have lights",
                asked,
                limit,
            }
            .into());
        }
        Ok(scopes)
    }

    /// Whether every light reaches every geometry of `scenes`.
    pub fn is_one(&self, scenes: &[Spatial]) -> bool {
        self.lights.is_empty()
            || matches!(scenes, [scene] if self.of_spatial.contains_key(&scene.id()))
                && self.lights.iter().all(|&(_, (first, _))| first == 1)
    }

    fn visit(&mut self, spatial: &Spatial, lights: &[Light], mut ambient: Vec3) {
        let enabled = lights.iter().filter(|light| light.is_enabled());
        let (ambients, others): (Vec<_>, Vec<_>) =
            enabled.partition(|light| light.get_type() == LightType::Ambient);
        ambient += ambients.iter().map(|light| light.get_color().truncate()).sum::<Vec3>();
        if !lights.is_empty() {
            self.count += 1;
            self.of_spatial.insert(spatial.id(), Scope { number: self.count, ambient });
        }
        let (number, own) = (self.count, self.lights.len()..self.lights.len() + others.len());
        self.lights.extend(others.into_iter().map(|light| (light.clone(), (number, number))));
        if spatial.lights_in_subtree() > spatial.lights().len() {
            for child in spatial.children().iter().filter(|child| child.lights_in_subtree() > 0) {
                self.visit(child, &child.lights(), ambient);
            }
        }
        self.lights[own].iter_mut().for_each(|(_, scopes)| scopes.1 = self.count);
    }
}
