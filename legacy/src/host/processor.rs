//! The hooks into a viewport's frame.

use std::any::Any;

use super::{Camera, Frame, HostError, RenderManager, Spatial};
use crate::shadow::ShadowRequest;

/// Something that takes part in each frame of a [`ViewPort`](super::ViewPort). Processors run in the order in which
/// they were added, and the hooks in the order listed here.
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait SceneProcessor: Any {
    /// Called before its first frame, with the viewport's size in pixels.
    fn initialize(&mut self, manager: &RenderManager, width: u32, height: u32) -> Result<(), HostError> {
        Ok(())
    }

    /// Called before the first frame at a new size.
    fn reshape(&mut self, manager: &RenderManager, width: u32, height: u32) -> Result<(), HostError> {
        Ok(())
    }

    /// Starts a frame. `tpf` is the seconds since the last one.
    #[doc(alias = "preFrame")]
    fn pre_frame(&mut self, tpf: f32) {}

    /// Called before anything is drawn. The shadow classes ask for their maps here.
    #[doc(alias = "postQueue")]
    fn post_queue(&mut self, queue: &mut RenderQueue) -> Result<(), HostError> {
        Ok(())
    }

    /// Called after the Opaque, Sky, Transparent and Gui buckets, and before the Translucent one.
    #[doc(alias = "postFrame")]
    fn post_frame(&mut self, frame: &mut Frame) -> Result<(), HostError> {
        Ok(())
    }

    /// Called when it is removed, or its viewport is dropped.
    fn cleanup(&mut self) {}
}

/// What a frame is about to draw.
pub struct RenderQueue<'a> {
    camera: &'a Camera,
    scenes: &'a [Spatial],
    pub(super) shadows: Vec<ShadowRequest>,
    /// Of all the shadow classes, even those whose lights were culled. `None` if there is no class.
    pub(super) least_map_size: Option<u32>,
    /// Whether the hook that is running belongs to a filter.
    pub(super) is_in_filter: bool,
    /// The format of the picture that filters read, once one of them has a pass.
    pub(super) filter_format: Option<wgpu::TextureFormat>,
    /// Whether jME3 would have drawn the scene into a filter's buffer, where colours aren't clamped.
    pub(super) keeps_bright_colors: bool,
    pub(super) sample_count: u32,
    pub(super) tpf: f32,
}

impl<'a> RenderQueue<'a> {
    pub(super) fn new(camera: &'a Camera, scenes: &'a [Spatial], sample_count: u32, tpf: f32) -> Self {
        let shadows = Vec::new();
        Self {
            camera,
            scenes,
            shadows,
            least_map_size: None,
            is_in_filter: false,
            filter_format: None,
            keeps_bright_colors: false,
            sample_count,
            tpf,
        }
    }

    /// The viewport's camera.
    pub fn camera(&self) -> &'a Camera {
        self.camera
    }

    /// The viewport's scenes.
    pub fn scenes(&self) -> &'a [Spatial] {
        self.scenes
    }

    pub(crate) fn request_shadow(&mut self, map_size: u32, request: Option<ShadowRequest>) {
        self.least_map_size = Some(self.least_map_size.map_or(map_size, |least| least.min(map_size)));
        self.shadows.extend(request.map(|mut request| {
            request.parameters.is_filter = self.is_in_filter || request.fits_to_depth;
            request.follows_filter_pass = self.filter_format.is_some();
            request
        }));
    }
}

/// Removes the items that equal `wanted`, and returns them.
pub(super) fn take_equal<T, Wanted: PartialEq + Any>(
    items: &mut Vec<T>,
    wanted: &Wanted,
    as_any: impl Fn(&T) -> &dyn Any,
) -> Vec<T> {
    items.extract_if(.., |item| as_any(item).downcast_ref() == Some(wanted)).collect()
}
