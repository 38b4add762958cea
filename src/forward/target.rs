//! What a view is drawn into.

use crate::error::{Error, require};
use crate::gpu::support::{attachment, checked};

/// The formats of the render pass that a view is drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetFormat {
    /// The colour target's.
    pub color: wgpu::TextureFormat,
    /// The depth buffer's. Default: `Depth32Float`.
    pub depth: wgpu::TextureFormat,
    /// Samples for each pixel. Default: 1. Every device has 4.
    pub samples: u32,
}

impl From<wgpu::TextureFormat> for TargetFormat {
    fn from(color: wgpu::TextureFormat) -> Self {
        Self { color, depth: wgpu::TextureFormat::Depth32Float, samples: 1 }
    }
}

/// The depth buffer, and the multisampled colour, that drawing into a texture takes.
pub struct Attachments {
    format: TargetFormat,
    pub(super) depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    /// Attachments for a target of this many pixels.
    pub fn new(device: &wgpu::Device, size: (u32, u32), format: TargetFormat) -> Result<Self, Error> {
        let attachment =
            |texture_format| attachment(device, "inpass attachment", size, texture_format, format.samples);
        checked(device, "the target's size or format", || Self {
            format,
            depth: attachment(format.depth),
            multisampled: (format.samples > 1).then(|| attachment(format.color)),
        })
    }

    /// wgpu would refuse the pass only when its encoder is finished.
    pub(super) fn require_match(
        &self,
        output: &wgpu::TextureView,
        format: TargetFormat,
    ) -> Result<(), Error> {
        require(self.format == format, "the attachments' format", self.format, "the view's target format")?;
        let (texture, size) = (output.texture(), self.depth().size());
        // A view doesn't tell its mip level, nor whether it adds sRGB.
        let is_level = |level: u32| {
            texture.size().mip_level_size(level, texture.dimension())
                == wgpu::Extent3d { depth_or_array_layers: texture.depth_or_array_layers(), ..size }
        };
        let expected = "that of the attachments: make new ones after a resize";
        require(
            (0..texture.mip_level_count()).any(is_level),
            "the output's size",
            (texture.width(), texture.height()),
            expected,
        )?;
        let is_same = texture.format().remove_srgb_suffix() == format.color.remove_srgb_suffix();
        require(is_same, "the output's format", texture.format(), "the view's colour format")
    }

    /// The depth buffer.
    pub fn depth(&self) -> &wgpu::Texture {
        self.depth.texture()
    }

    /// Begins a pass that clears to `background`, loads depth as `load` says, and ends up in `output`.
    pub(super) fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        (output, background): (&wgpu::TextureView, wgpu::Color),
        load: wgpu::LoadOp<f32>,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Store;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("inpass scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(output),
                depth_slice: None,
                resolve_target: self.multisampled.as_ref().map(|_| output),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(background), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load, store }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }
}
