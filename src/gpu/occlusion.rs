//! Receiver masks from a view's depth prepass, against which the GPU culls casters.

use std::sync::{Mutex, PoisonError};

use glam::{DMat4, Mat4, Vec2, Vec3, Vec4};
use wgpu::{BufferUsages, TextureFormat};

use super::compute::{CachedBindGroup, Dispatch, create_compute_pipeline};
use super::support;
use super::upload::{StreamBuffer, Uploader};
use crate::error::{Error, require};
use crate::geometry::bounds::Bounds;
use crate::geometry::camera::Frustum;
use crate::handle::ViewId;
use crate::plan::work::FrameWork;

/// The number of cells along each side of a mask.
const MASK_SIZE: u64 = 16;
/// The number of pixels along each side of a tile, which is bounded as a whole.
const TILE_SIZE: u32 = 16;
/// With more boxes of other receivers, they are merged.
const MAX_BOX_COUNT: usize = 480;

/// A view's depth buffer, drawn before the shadows. Where a slice is drawn anew in every frame, as a moving light's
/// is, the GPU then skips the casters whose shadows no pixel samples.
#[derive(Clone, Copy, Debug)]
pub struct DepthPrepass<'a> {
    /// The view, whose camera it was drawn with. The viewport is the whole texture.
    pub view: ViewId,
    /// A 2D depth texture with `TEXTURE_BINDING` usage, and no stencil aspect in this view of it. It may be multisampled.
    pub depth: &'a wgpu::TextureView,
    /// The world-space bounds of all else that samples the view's shadows, such as blended surfaces and fog.
    pub other_receivers: &'a [Bounds],
}

/// The fields of `PrepassView` in `shaders/mark_receivers.wgsl` before its boxes.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct PrepassView {
    relative_from_clip: Mat4,
    forward: Vec3,
    cleared_depth: f32,
    depth_step: f32,
    test_count: u32,
    box_count: u32,
    padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct GpuOcclusionTest {
    clip_from_relative: Mat4,
    light_position: Vec3,
    light_range: f32,
    view_depths: Vec2,
    /// The kernel radius in normalized device coordinates.
    margin: Vec2,
}

pub(super) fn get_mask_wgsl() -> String {
    format!("const MASK_SIZE = {MASK_SIZE}u;\n{}", include_str!("../../shaders/receiver_mask.wgsl"))
}

/// Created when a prepass is first passed, for depth textures with one sample and with several.
#[derive(Default)]
struct MarkingState {
    pipelines: [Option<wgpu::ComputePipeline>; 2],
    group: CachedBindGroup,
}

pub(super) struct ReceiverMasks {
    pub cells: StreamBuffer,
    tests: StreamBuffer,
    view: StreamBuffer,
    /// The view of this frame's tests, as it was when they were planned, and their number.
    tested_view: Option<(ViewId, Frustum, u32)>,
    marking: Mutex<MarkingState>,
}

impl ReceiverMasks {
    pub fn new(device: &wgpu::Device) -> Self {
        let create_buffer = || StreamBuffer::new(device, "inpass receiver masks", BufferUsages::STORAGE);
        Self {
            cells: create_buffer(),
            tests: create_buffer(),
            view: create_buffer(),
            tested_view: None,
            marking: Mutex::default(),
        }
    }

    /// Uploads the occlusion tests of `work`, which are all for `view`.
    pub fn upload(
        &mut self,
        uploader: &mut Uploader,
        work: &FrameWork,
        view: Option<(ViewId, &Frustum)>,
    ) -> Result<(), Error> {
        let eye = view.map(|(_, frustum)| frustum.eye).unwrap_or_default();
        let tests: Vec<_> = work
            .get_tested_draws()
            .map(|(draw, test)| {
                let slice = &work.slices[draw.slice_index];
                GpuOcclusionTest {
                    clip_from_relative: (slice.clip_from_world * DMat4::from_translation(eye.into()))
                        .as_mat4(),
                    light_position: Vec3::from(draw.projection.origin) - eye,
                    light_range: test.light_range.min(f32::MAX),
                    view_depths: Vec2::new(test.view_depths.start, test.view_depths.end)
                        .clamp(Vec2::MIN, Vec2::MAX),
                    margin: 2.0 * (test.kernel_radius + 1.0) / slice.rect.size.as_vec2(),
                }
            })
            .collect();
        self.tested_view =
            view.filter(|_| !tests.is_empty()).map(|(id, frustum)| (id, frustum.clone(), tests.len() as u32));
        self.tests.write(uploader, &tests)?;
        self.cells.reserve(uploader, get_cells_size(tests.len() as u32))?;
        self.view
            .reserve(uploader, (size_of::<PrepassView>() + MAX_BOX_COUNT * size_of::<[Vec4; 2]>()) as u64)
            .map(drop)
    }

    /// Records the clearing of the masks, after which they cull nothing until they are filled.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some((_, _, test_count)) = self.tested_view {
            encoder.clear_buffer(&self.cells.buffer, 0, Some(get_cells_size(test_count)));
        }
    }

    /// The dispatch that fills the masks from `prepass`, if this frame has tests for its view.
    pub fn create_dispatch(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        prepass: &DepthPrepass,
    ) -> Result<Option<Dispatch>, Error> {
        let texture = prepass.depth.texture();
        let mut marking = self.marking.lock().unwrap_or_else(PoisonError::into_inner);
        let MarkingState { pipelines, group } = &mut *marking;
        let is_multisampled = texture.sample_count() > 1;
        let pipeline = pipelines[usize::from(is_multisampled)]
            .get_or_insert_with(|| create_pipeline(device, is_multisampled));
        let Some((_, frustum, test_count)) = self.tested_view.as_ref().filter(|(id, ..)| *id == prepass.view)
        else {
            return Ok(None);
        };
        let buffers = [&self.view.buffer, &self.tests.buffer, &self.cells.buffer];
        let group = support::checked(device, "the depth prepass", || {
            group.get(device, pipeline, &buffers, Some(prepass.depth))
        })
        .inspect_err(|_| *group = CachedBindGroup::default())?;

        let boxes: Vec<_> = prepass
            .other_receivers
            .chunks(prepass.other_receivers.len().div_ceil(MAX_BOX_COUNT).max(1))
            .map(|chunk| Bounds::from_points(chunk.iter().flat_map(|bounds| [bounds.min(), bounds.max()])))
            .map(|bounds| [(bounds.center - frustum.eye).extend(0.0), bounds.half_extent.extend(0.0)])
            .collect();
        let view = PrepassView {
            relative_from_clip: frustum.get_clip_from_relative().inverse().as_mat4(),
            forward: frustum.depth_plane.truncate(),
            cleared_depth: if frustum.camera.is_reversed() { 0.0 } else { 1.0 },
            depth_step: match texture.format() {
                TextureFormat::Depth16Unorm => 1.0 / f32::from(u16::MAX),
                TextureFormat::Depth32Float | TextureFormat::Depth32FloatStencil8 => 0.0,
                _ => f32::EPSILON,
            },
            test_count: *test_count,
            box_count: boxes.len() as u32,
            padding: 0,
        };
        queue.write_buffer(
            &self.view.buffer,
            0,
            &[bytemuck::bytes_of(&view), bytemuck::cast_slice(&boxes)].concat(),
        );
        let tile_count = texture.width().div_ceil(TILE_SIZE) * texture.height().div_ceil(TILE_SIZE);
        Ok(Some(Dispatch {
            pipeline: pipeline.clone(),
            group,
            invocation_count: tile_count + view.box_count,
        }))
    }
}

impl DepthPrepass<'_> {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let format = self.depth.texture().format();
        require(format.has_depth_aspect(), "the depth prepass's format", format, "a depth format")?;
        self.other_receivers.iter().try_for_each(Bounds::validate)
    }
}

fn get_cells_size(test_count: u32) -> u64 {
    4 * (1 + u64::from(test_count) * MASK_SIZE * MASK_SIZE)
}

fn create_pipeline(device: &wgpu::Device, is_multisampled: bool) -> wgpu::ComputePipeline {
    let (texture_type, sample_count) = match is_multisampled {
        true => ("texture_depth_multisampled_2d", "textureNumSamples(depth_prepass)"),
        false => ("texture_depth_2d", "1u"),
    };
    let declarations = format!(
        "const TILE_SIZE = {TILE_SIZE}u;\nalias DepthTexture = {texture_type};\nfn get_sample_count() -> u32 {{ return {sample_count}; }}"
    );
    create_compute_pipeline(
        device,
        "mark_receivers",
        &[&declarations, &get_mask_wgsl(), include_str!("../../shaders/mark_receivers.wgsl")],
    )
}
