//! A camera and a sun for models that bring none.

use glam::Vec3;
use inpass::forward::Attribute;
use inpass_legacy::BoundingBox;

use super::{Camera, Filter, Lens, Light, LightKind, Mesh, Scene, Shadow};

/// A sphere around everything that is drawn, in world space.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub center: Vec3,
    pub radius: f32,
}

fn corners_of(bound: BoundingBox) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |i| {
        Vec3::select([i & 1 == 0, i & 2 == 0, i & 4 == 0].into(), bound.get_min(), bound.get_max())
    })
}

/// Where a mesh's joints and morph weights put its vertices.
fn posed_positions(mesh: &Mesh) -> impl Iterator<Item = Vec3> {
    let (data, attribute) = (&mesh.data, |name| mesh.data.attributes.get(&name));
    let skin = attribute(Attribute::Joints).zip(attribute(Attribute::Weights));
    data.positions.iter().enumerate().map(move |(vertex, &rest)| {
        let Some(pose) = &mesh.pose else { return rest };
        let morphs = data.morph_targets.iter().zip(&pose.morph_weights);
        let morphed = rest + morphs.map(|(target, weight)| target.positions[vertex] * weight).sum::<Vec3>();
        let Some((joints, weights)) = skin else { return morphed };
        (0..4)
            .map(|i| pose.joints[joints[vertex][i] as usize].transform_point3(morphed) * weights[vertex][i])
            .sum()
    })
}

impl Scene {
    pub(super) fn extent(&self) -> Extent {
        let boxes: Vec<_> =
            self.meshes.iter().map(|mesh| BoundingBox::from_points(posed_positions(mesh))).collect();
        let placed = self.objects.iter().flat_map(|object| {
            corners_of(boxes[object.mesh]).map(|corner| object.world_from_mesh.transform_point3(corner))
        });
        let BoundingBox { center, extent } = BoundingBox::from_points(placed);
        let radius = extent.length();
        Extent { center, radius: if radius.is_normal() { radius } else { 1.0 } }
    }
}

impl Extent {
    /// Shows all of it from the front (glTF's +Z), a little from above and from the right.
    pub fn camera(self) -> Camera {
        let fov_y = 35f32.to_radians();
        let distance = self.radius / (0.5 * fov_y).sin();
        Camera {
            position: self.center + distance * Vec3::new(0.45, 0.42, 0.8).normalize(),
            look_at: self.center,
            up: Vec3::Y,
            lens: Lens::Perspective { fov_y },
            near: 0.02 * self.radius,
            far: distance + 10.0 * self.radius,
        }
    }
}

/// The shadow of a model's light, since glTF can't describe one.
pub(super) fn model_shadow() -> Option<Shadow> {
    Some(Shadow { filter: Some(Filter::Pcf3), ..Shadow::default() })
}

/// A sun from above the camera's left shoulder, so that shadows fall where it sees them.
pub(super) fn sun(camera: &Camera) -> Light {
    let direction_in_view = Vec3::new(0.7, -0.45, -0.55).normalize();
    Light {
        color: Vec3::splat(0.9),
        direction: glam::Mat3::from_mat4(camera.view_from_world()).transpose() * direction_in_view,
        shadow: model_shadow(),
        ..Light::new(LightKind::Directional)
    }
}
