//! The keys of a scene file that the benchmark scenes use.

use serde::Deserialize;

pub type Vector = [f32; 3];

#[derive(Deserialize)]
pub struct Scene {
    pub size: [u32; 2],
    pub background: Vector,
    pub ambient: Vector,
    pub camera: Camera,
    pub objects: Vec<Object>,
    pub lights: Vec<Light>,
}

#[derive(Deserialize)]
pub struct Camera {
    pub position: Vector,
    pub look_at: Vector,
    pub fov_y: f32,
    pub near: f32,
    pub far: f32,
    pub motion: Option<Vector>,
}

#[derive(Deserialize)]
pub struct Object {
    pub mesh: String,
    pub position: Vector,
    pub scale: Vector,
    pub rotation: Option<[f32; 4]>,
    pub color: Vector,
    pub shadow_mode: String,
    pub motion: Option<Vector>,
}

#[derive(Deserialize)]
pub struct Light {
    #[serde(flatten)]
    pub shape: Shape,
    pub color: Vector,
    pub shadow: Shadow,
    pub motion: Option<Vector>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Shape {
    Directional { direction: Vector },
    Spot { position: Vector, direction: Vector, range: f32, inner_angle: f32, outer_angle: f32 },
    Point { position: Vector, range: f32 },
}

#[derive(Deserialize)]
pub struct Shadow {
    pub size: usize,
    pub splits: Option<usize>,
    pub z_extend: Option<f32>,
}

impl Scene {
    /// Bevy has one size for all directional and spot maps, and one for all point maps: the largest asked for.
    pub fn map_size(&self, of_point_lights: bool) -> usize {
        let lights =
            self.lights.iter().filter(|light| matches!(light.shape, Shape::Point { .. }) == of_point_lights);
        lights.map(|light| light.shadow.size).max().unwrap_or(1)
    }
}
