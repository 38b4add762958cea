//! Measuring which depths a view really shows (Lauritzen et al., "Sample Distribution Shadow Maps").

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::support::{self, FULLSCREEN_WGSL, UNFILTERED};
use crate::error::Error;
use crate::geometry::camera::Camera;

const LABEL: &str = "inpass depth range";
/// The GPU reduces blocks of this many pixels across, and the CPU the blocks.
const BLOCK: u32 = 32;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

/// Reads back the range of view depths in a depth buffer, without ever waiting for the GPU.
///
/// Each frame, pass [`latest`](Self::latest) to [`set_visible_depth`](crate::ShadowScene::set_visible_depth), and
/// call [`measure`](Self::measure) once the scene is drawn. Results lag by a frame or more.
pub struct DepthRangeReader {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    blocks: wgpu::TextureView,
    readback: wgpu::Buffer,
    /// The camera of the measurement under way, and whether its buffer could be mapped.
    pending: Option<(Camera, Arc<OnceLock<bool>>)>,
    latest: Option<(Range<f32>, Camera)>,
}

impl DepthRangeReader {
    /// A reader for one depth buffer, which needs `TEXTURE_BINDING` usage and may be multisampled.
    pub fn new(device: &wgpu::Device, depth_buffer: &wgpu::Texture) -> Result<Self, Error> {
        let multisampled = depth_buffer.sample_count() > 1;
        if !support::is_readable(device, depth_buffer.sample_count()) {
            let way_out = "GL cannot read one, so use one sample a pixel or leave depth fitting off";
            return Err(Error::Unsupported {
                feature: "depth fitting from a multisampled depth buffer",
                way_out,
            });
        }
        let block = format!("const BLOCK = {BLOCK};");
        let parts = [
            &block,
            support::texel_wgsl(multisampled),
            FULLSCREEN_WGSL,
            include_str!("../../shaders/depth_range.wgsl"),
        ];
        let module = support::wgsl_module(device, LABEL, &parts);
        let view_dimension = wgpu::TextureViewDimension::D2;
        let ty = wgpu::BindingType::Texture { sample_type: UNFILTERED, view_dimension, multisampled };
        let group_layout =
            support::group_layout(device, LABEL, &support::layout_entries(0, &[ty, support::NEAREST]));
        let group = support::checked(device, "the depth buffer to measure", || {
            let aspect = wgpu::TextureAspect::DepthOnly;
            let view =
                depth_buffer.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
            let nearest = device.create_sampler(&Default::default());
            let resources =
                [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&nearest)];
            support::bind_group(device, LABEL, &group_layout, resources)
        })?;

        let size = (depth_buffer.width().div_ceil(BLOCK), depth_buffer.height().div_ceil(BLOCK));
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let blocks = device.create_texture(&support::texture_descriptor(LABEL, size, FORMAT, usage));
        let layout = support::pipeline_layout(device, LABEL, [&group_layout]);
        Ok(Self {
            pipeline: support::fullscreen_pipeline(
                device,
                &layout,
                support::fragment(&module, "reduce", &[Some(FORMAT.into())]),
                None,
                1,
            ),
            group,
            readback: support::buffer(
                device,
                LABEL,
                (row_bytes(&blocks) * size.1).into(),
                wgpu::BufferUsages::MAP_READ,
            ),
            blocks: blocks.create_view(&Default::default()),
            pending: None,
            latest: None,
        })
    }

    /// Starts measuring what `camera` has drawn, unless the last measurement is still under way.
    pub fn measure(&mut self, encoder: &mut wgpu::CommandEncoder, camera: Camera) {
        self.collect();
        if self.pending.is_some() {
            return;
        }
        let mut pass = support::begin_pass(encoder, LABEL, Some((&self.blocks, Default::default())), None);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);

        let blocks = self.blocks.texture();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(blocks)), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        encoder.copy_texture_to_buffer(blocks.as_image_copy(), destination, blocks.size());
        let outcome = Arc::new(OnceLock::new());
        self.pending = Some((camera, outcome.clone()));
        encoder.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., move |result| {
            outcome.get_or_init(|| result.is_ok());
        });
    }

    /// The newest range that has arrived. `None` before the first, or if nothing was drawn.
    pub fn latest(&mut self) -> Option<Range<f32>> {
        self.collect();
        self.latest.clone().map(|(range, _)| range)
    }

    /// The camera that the last result of [`latest`](Self::latest) was measured with.
    pub fn latest_camera(&self) -> Option<Camera> {
        self.latest.as_ref().map(|&(_, camera)| camera)
    }

    fn collect(&mut self) {
        // The callback is gone once it has run, or once its encoder was dropped unsubmitted.
        let Some((camera, outcome)) = self.pending.take_if(|(_, outcome)| Arc::strong_count(outcome) == 1)
        else {
            return;
        };
        if outcome.get() != Some(&true) {
            return;
        }
        if let Ok(bytes) = self.readback.get_mapped_range(..) {
            let blocks = self.blocks.texture();
            let rows = bytes.chunks(row_bytes(blocks) as usize);
            let ranges = rows
                .flat_map(|row| row.chunks(8).take(blocks.width() as usize))
                .map(bytemuck::pod_read_unaligned);
            let (low, high) = ranges
                .fold((1.0_f32, 0.0_f32), |all, [low, high]: [f32; 2]| (all.0.min(low), all.1.max(high)));
            let (one_end, other_end) = (camera.view_depth(low), camera.view_depth(high));
            let range = one_end.min(other_end)..one_end.max(other_end);
            self.latest = (low <= high && (range.end - range.start).is_finite()).then_some((range, camera));
        }
        self.readback.unmap();
    }
}

fn row_bytes(blocks: &wgpu::Texture) -> u32 {
    (blocks.width() * 8).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
