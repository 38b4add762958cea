//! The way in for subclasses of jME3's `AbstractShadowRenderer`.

use super::maps::{CameraMap, CameraShadowMap, source_of};
use super::{AbstractShadowRenderer, LegacyMap, ShadowRequest};
use crate::{Camera, Frame, Geometry, HostError, Light, RenderManager, RenderQueue, SceneProcessor, Spatial};

/// A shadow renderer with its own light cameras, casters and culling, as a subclass of jME3's
/// `AbstractShadowRenderer` has. Its maps go into the shared array and are read in-pass.
///
/// It is a [`SceneProcessor`], so a [`ViewPort`](crate::ViewPort) takes it as it is. In a renderer of your own,
/// give [`shadow_map`](Self::shadow_map) to the core on each frame.
pub trait LegacyShadowRenderer: 'static {
    /// The settings, with the number of maps: 1 to 4 for a directional light, 1 for a spot and 6 for a point.
    fn base(&self) -> &AbstractShadowRenderer;

    /// The light that it shadows.
    #[doc(alias = "getLight")]
    fn get_light(&self) -> &Light;

    /// Returns false to skip the light for this frame.
    #[doc(alias = "checkCulling", alias = "initFrustumCam")]
    fn check_culling(&mut self, _view_camera: &Camera) -> bool {
        true
    }

    /// Places the light cameras, once a frame.
    #[doc(alias = "updateShadowCams")]
    fn update_shadow_cams(&mut self, view_camera: &Camera);

    /// The geometries that cast into map `index`, out of those whose shadow mode lets them. `None` takes all that
    /// the map's camera sees. Only the host calls it: elsewhere use [`CameraShadowMap::set_casters`].
    #[doc(alias = "getOccludersToRender")]
    fn get_occluders_to_render(&mut self, _index: usize, _scenes: &[Spatial]) -> Option<Vec<Geometry>> {
        None
    }

    /// The camera of map `index`. A point light's look along −Y, +Y, −Z, +Z, −X and +X, in that order.
    #[doc(alias = "getShadowCam")]
    fn get_shadow_cam(&self, index: usize) -> &Camera;

    /// For a directional light with several maps, the view depth at which map `index` gives way to the next.
    #[doc(alias = "Splits")]
    fn get_split(&self, _index: usize) -> f32 {
        f32::INFINITY
    }

    /// Runs this frame's hooks, and returns the light for the core, or `None` if it was culled.
    fn shadow_map(&mut self, view_camera: &Camera) -> Option<CameraShadowMap> {
        run_hooks(self, view_camera, |_, _| {})
    }
}

/// `before_camera` runs for each map just before its camera is read, since choosing casters may also fit it.
fn run_hooks<T: LegacyShadowRenderer + ?Sized>(
    renderer: &mut T,
    view_camera: &Camera,
    mut before_camera: impl FnMut(&mut T, usize),
) -> Option<CameraShadowMap> {
    if !renderer.check_culling(view_camera) {
        return None;
    }
    renderer.update_shadow_cams(view_camera);
    let z_extend = renderer.base().settings().z_extend().unwrap_or(f32::INFINITY);
    let maps = (0..renderer.base().get_num_shadow_maps() as usize).map(|index| {
        before_camera(renderer, index);
        let view_depth_end = renderer.get_split(index).min(z_extend);
        CameraMap { camera: *renderer.get_shadow_cam(index), view_depth_end, casters: None }
    });
    let maps = maps.collect();
    let options = renderer.base().settings().options();
    Some(CameraShadowMap { source: source_of(&renderer.get_light().values()), options, maps })
}

impl<T: LegacyShadowRenderer> SceneProcessor for T {
    fn initialize(&mut self, _: &RenderManager, _: u32, _: u32) -> Result<(), HostError> {
        self.base().0.initialized.set(true);
        Ok(())
    }

    fn post_queue(&mut self, queue: &mut RenderQueue) -> Result<(), HostError> {
        let mut occluders = Vec::new();
        let choose =
            |renderer: &mut T, index| occluders.push(renderer.get_occluders_to_render(index, queue.scenes()));
        let request = run_hooks(self, queue.camera(), choose).map(|map| ShadowRequest {
            occluders,
            ..ShadowRequest::new(self.base(), self.get_light(), LegacyMap::Cameras(map), queue.camera())
        });
        queue.request_shadow(self.base().get_shadow_map_size(), request);
        Ok(())
    }

    fn post_frame(&mut self, frame: &mut Frame) -> Result<(), HostError> {
        frame.finish_shadow(self.base())
    }

    fn cleanup(&mut self) {
        self.base().0.initialized.set(false);
    }
}
