//! What a class learns of its fit: the cameras that it reports, and the wire frusta of `display_frustum`.

use glam::{DMat4, DVec4, Vec3};
use inpass::forward::{MeshData, Topology};
use inpass::{LightId, LightSource, PreShadowArrayRenderer, ViewId};

use super::base::LastFit;
use super::copies::slices_of;
use super::util::CORNERS;
use crate::{
    AbstractShadowRenderer, AssetManager, BuiltIn, Camera, Geometry, HostError, Material, Mesh, Node,
    ShadowMode,
};

/// Pink, red, green and blue. Further maps are white.
const COLORS: [[f32; 4]; 4] =
    [[1.0, 0.68, 0.68, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];

impl AbstractShadowRenderer {
    /// Remembers this frame's fit, and attaches its frusta to `debug_scene`.
    pub(crate) fn note_fit(
        &self,
        shadows: &PreShadowArrayRenderer,
        (view, light): (ViewId, LightId),
        view_camera: &Camera,
        debug_scene: Option<Node>,
    ) -> Result<(), HostError> {
        let slices = slices_of(shadows, view, light)?;
        let clip_from_world = slices.iter().flatten().next().map(|slice| slice.clip_from_world.as_mat4());
        self.0.last_fit.set(Some(LastFit { view_camera: *view_camera, clip_from_world }));
        let Some(scene) = debug_scene else { return Ok(()) };
        let (source, farthest) = (shadows.shadow_map(light)?.source(), view_camera.get_frustum_far());
        for (index, slice) in
            slices.into_iter().enumerate().filter_map(|(index, slice)| Some((index, slice?)))
        {
            let frustum = wire_frustum(slice.clip_from_world, source, farthest, index)?;
            scene.attach_child(&frustum)?;
        }
        Ok(())
    }
}

/// The edges of the volume that map `index` covers. A lamp's ends at its range, or at `farthest`.
fn wire_frustum(
    clip_from_world: DMat4,
    source: LightSource,
    farthest: f32,
    index: usize,
) -> Result<Geometry, HostError> {
    let world_from_clip = clip_from_world.inverse();
    let corners = |depth: f64| {
        CORNERS.map(|corner| {
            let point = world_from_clip * DVec4::new(corner.x.into(), corner.y.into(), depth, 1.0);
            (point.truncate() / point.w).as_vec3()
        })
    };
    let near = corners(1.0);
    let far = match source {
        LightSource::Directional { .. } => corners(0.0),
        LightSource::Spot { position, range } | LightSource::Cube { position, range } => {
            let near_distance = (near.iter().sum::<Vec3>() / 4.0).distance(position);
            near.map(|corner| position + (corner - position) * range.min(farthest) / near_distance)
        }
    };
    let indices = (0..4).flat_map(|i| [i, (i + 1) % 4, 4 + i, 4 + (i + 1) % 4, i, 4 + i]).collect();
    let lines = MeshData {
        positions: [near, far].concat(),
        indices,
        topology: Topology::Lines,
        ..Default::default()
    };

    let material = Material::new(&AssetManager::new(), BuiltIn::Unshaded.asset_name())?;
    material.set_color("Color", COLORS.get(index).copied().unwrap_or([1.0; 4]))?;
    let geometry = Geometry::new("WireFrustum", &Mesh::new(lines));
    geometry.set_material(&material);
    geometry.set_shadow_mode(ShadowMode::Off);
    Ok(geometry)
}
