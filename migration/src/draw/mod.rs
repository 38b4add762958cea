//! Draws a [`Scene`] with one of the APIs.

mod core_light;
mod core_path;
mod gpu;
mod legacy_light;
mod legacy_path;
mod options;
mod player;
mod target;
mod timestamps;

use glam::UVec2;

pub use core_light::core_light;
pub use core_path::core_camera;
pub use gpu::{Backend, Gpu, GpuOptions, Limits};
pub(crate) use options::name_of;
pub use options::{DrawOptions, PathKind, Show};
pub(crate) use player::quantile;
pub use player::{FrameTime, Player, render};
pub use target::Target;
pub(crate) use target::encode_png;
pub use timestamps::GpuTime;

use crate::scene::Scene;

/// An API that has been given a scene.
pub trait ScenePath {
    /// Takes in the camera and what [`Scene::moving`] lists, and submits a frame. It does not wait for the
    /// device. The target's size may change from frame to frame; its format does not.
    fn draw(&mut self, gpu: &Gpu, scene: &Scene, target: &Target) -> Result<(), DrawError>;

    /// Has each further frame write its timestamps to `query_set`, as [`inpass::forward::FrameTimestamps::from_query_set`]
    /// lays them out from index 0.
    fn set_timestamp_queries(&mut self, query_set: wgpu::QuerySet);

    /// What the last frame took.
    fn statistics(&self) -> Statistics;
}

/// Gives a scene to the path that `options` names, for targets of `format`.
pub fn open_path(
    gpu: &Gpu,
    scene: &Scene,
    options: &DrawOptions,
    format: wgpu::TextureFormat,
) -> Result<Box<dyn ScenePath>, DrawError> {
    if let samples @ (0 | 2..=3 | 5..) = options.samples(scene) {
        return Err(DrawError::Samples(samples));
    }
    for root in &options.assets {
        inpass_legacy::AssetManager::new().register_path(root)?;
    }
    Ok(match options.path {
        PathKind::Core | PathKind::Static => Box::new(core_path::CorePath::new(gpu, scene, options, format)?),
        PathKind::Legacy | PathKind::LegacyPerLight | PathKind::PostPass => {
            Box::new(legacy_path::LegacyPath::new(gpu, scene, options)?)
        }
    })
}

/// What a frame took, as `--report` prints it.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Statistics {
    /// Slices drawn whole.
    pub slices_drawn: usize,
    /// Slices of which only the changed part was drawn.
    pub slices_patched: usize,
    /// Slices kept from the frame before.
    pub slices_kept: usize,
    /// Slices left out, because they could shadow nothing in view.
    pub slices_skipped: usize,
    /// Caster instances drawn, over all slices.
    pub casters_drawn: usize,
    /// Their triangles, after simplification.
    pub triangles_drawn: u64,
    /// Draw calls recorded for the shadows.
    pub draw_calls: usize,
    /// Bytes written to the shadows' buffers and textures.
    pub bytes_uploaded: u64,
    /// Passes over the picture: one for the scene, and one for each darkening pass or filter.
    pub picture_passes: usize,
    /// The memory of the depth array and the static layers.
    pub shadow_bytes: u64,
    /// Lights that lost resolution to the memory budget, by their place in the scene's list.
    pub lights_reduced: Vec<usize>,
    /// Lights that lost their shadow to it.
    pub lights_unshadowed: Vec<usize>,
    /// Pipelines built by this frame and all before it, those of darkening passes apart.
    pub pipelines: usize,
    /// Buffers, textures and bind groups made by this frame, those of darkening passes apart.
    pub resources_created: usize,
}

impl Statistics {
    /// Takes in the report of a frame with one pass. `light_of` finds a shadow's light in the scene's list.
    fn record(&mut self, report: &inpass::FrameReport, light_of: impl Fn(inpass::LightId) -> Option<usize>) {
        let lights = |shadows: &[inpass::LightId]| shadows.iter().copied().filter_map(&light_of).collect();
        *self = Self {
            slices_drawn: report.slices_drawn,
            slices_patched: report.slices_patched,
            slices_kept: report.slices_kept,
            slices_skipped: report.slices_skipped,
            casters_drawn: report.casters_drawn,
            triangles_drawn: report.triangles_drawn,
            draw_calls: report.draw_calls,
            bytes_uploaded: report.bytes_uploaded,
            picture_passes: 1,
            shadow_bytes: report.bytes,
            lights_reduced: lights(&report.reduced_lights),
            lights_unshadowed: lights(&report.unshadowed_lights),
            pipelines: self.pipelines + report.pipelines_created,
            resources_created: report.resources_created,
        };
    }
}

/// Why a scene could not be drawn.
#[derive(Debug, thiserror::Error)]
pub enum DrawError {
    /// There is no driver for the API that was asked for.
    #[error(
        "no graphics adapter: {0}. Try another --backend, or install a driver: with no GPU, Debian's are \
         mesa-vulkan-drivers for Vulkan, and libegl1 with libgl1-mesa-dri for GL"
    )]
    NoAdapter(#[from] wgpu::RequestAdapterError),
    /// The adapter gave no device.
    #[error("can't open the device: {0}; try another --backend")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    /// The device failed, as when it runs out of memory.
    #[error("the device failed: {0}")]
    Device(String),
    /// The picture does not fit in a texture.
    #[error("the picture is {}×{}, and this device draws 1 to {largest} pixels a side; change `size` or --size", size.x, size.y)]
    PictureSize {
        /// What was asked for.
        size: UVec2,
        /// The device's limit.
        largest: u32,
    },
    /// The sample count is not one that every device has.
    #[error("--msaa is {0}; use 1 or 4")]
    Samples(u32),
    /// There is no light whose shadow could be shown.
    #[error("--show {0} needs a light that has a `shadow`")]
    NoShadowToShow(String),
    /// The library refused an item of the scene.
    #[error("{list}[{index}]: {source}")]
    Item {
        /// The scene's list, such as `lights`.
        list: &'static str,
        /// The place in it.
        index: usize,
        /// The library's reason.
        source: inpass::Error,
    },
    /// The library refused something else.
    #[error(transparent)]
    Core(#[from] inpass::Error),
    /// The old API refused something.
    #[error(transparent)]
    Host(#[from] inpass_legacy::HostError),
    /// The option belongs to the new API.
    #[error("{0} is not for the old classes; use it with --path core")]
    NotForOldClasses(&'static str),
    /// An asset root or a texture can't be used.
    #[error(transparent)]
    Asset(#[from] inpass_legacy::AssetError),
}

/// Makes the error about an item of one of the scene's lists.
fn refused(list: &'static str, index: usize) -> impl Fn(inpass::Error) -> DrawError {
    move |source| DrawError::Item { list, index, source }
}
