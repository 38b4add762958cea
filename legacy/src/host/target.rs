//! What a viewport draws into: the user's target, and its own buffers where it needs them.

use inpass::util;

use super::{HostError, ScreenDraw, ScreenPass};

/// The format of a viewport's depth buffer. Depth is reversed: 1 is nearest, and 0 is empty.
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A texture to draw into.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// A view of the whole texture.
    pub view: &'a wgpu::TextureView,
    /// The view's format. With an sRGB or a float format, materials are gamma-corrected.
    pub format: wgpu::TextureFormat,
}

impl<'a> Target<'a> {
    /// A target whose view has its texture's format.
    pub fn new(view: &'a wgpu::TextureView) -> Self {
        Self { view, format: view.texture().format() }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.view.texture().width()
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.view.texture().height()
    }

    /// Samples a pixel.
    pub fn sample_count(&self) -> u32 {
        self.view.texture().sample_count()
    }

    pub(crate) fn is_gamma_corrected(&self) -> bool {
        self.format.has_srgb_suffix() || !is_fixed_point(self.format)
    }
}

/// Whether a format clamps colours to 1.
pub(super) fn is_fixed_point(format: wgpu::TextureFormat) -> bool {
    use wgpu::TextureFormat::*;
    !matches!(format, R16Float | Rg16Float | Rgba16Float | R32Float | Rg32Float | Rgba32Float | Rg11b10Ufloat)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BufferLayout {
    pub size: (u32, u32),
    pub format: wgpu::TextureFormat,
    pub sample_count: u32,
    /// Whether the scene is drawn into a buffer of the viewport's, and copied to the target at the end.
    pub is_offscreen: bool,
    pub has_mask: bool,
}

pub(super) struct Buffers {
    pub layout: BufferLayout,
    pub depth: wgpu::TextureView,
    pub mask: Option<wgpu::TextureView>,
    /// The second has one sample: it is the first's resolve target, or they take turns.
    colors: Option<[wgpu::TextureView; 2]>,
    current: usize,
    /// Copies over the target, and blends over it.
    presenters: [ScreenPass; 2],
}

impl Buffers {
    pub fn new(device: &wgpu::Device, layout: BufferLayout) -> Result<Self, HostError> {
        let BufferLayout { size, format, sample_count, .. } = layout;
        let texture =
            |label, format, sample_count| util::attachment(device, label, size, format, sample_count);
        let source = &[include_str!("../../shaders/present.wgsl")];
        let blends = [None, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)];
        Ok(util::checked(device, "the viewport's format or sample count", || Self {
            layout,
            depth: texture("viewport depth", DEPTH_FORMAT, sample_count),
            mask: layout.has_mask.then(|| texture("receiver mask", format, sample_count)),
            colors: layout
                .is_offscreen
                .then(|| [sample_count, 1].map(|count| texture("viewport colour", format, count))),
            current: 0,
            presenters: blends.map(|blend| ScreenPass::new("present", source, blend)),
        })?)
    }

    /// Where the next pass draws.
    pub fn target<'a>(&'a self, output: Target<'a>) -> Target<'a> {
        self.colors.as_ref().map_or(output, |colors| Target::new(&colors[self.current]))
    }

    /// The picture so far as a texture, which [`Self::target`] no longer is. `None` unless it is offscreen.
    pub fn take_picture(&mut self, encoder: &mut wgpu::CommandEncoder) -> Option<wgpu::TextureView> {
        let colors = self.colors.as_ref()?;
        if self.layout.sample_count == 1 {
            self.current = 1 - self.current;
            return Some(colors[1 - self.current].clone());
        }
        let resolve = wgpu::RenderPassColorAttachment {
            view: &colors[0],
            depth_slice: None,
            resolve_target: Some(&colors[1]),
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(resolve)],
            ..Default::default()
        });
        Some(colors[1].clone())
    }

    /// Ends a frame: puts an offscreen picture into a rectangle of `output`, over or in place of what is there.
    pub fn present(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        encoder: &mut wgpu::CommandEncoder,
        (output, rectangle): (Target, [u32; 4]),
        blends: bool,
    ) -> Result<(), HostError> {
        let Some(picture) = self.take_picture(encoder) else { return Ok(()) };
        // The same buffer for each step of every frame lets the passes keep their bind groups.
        self.current = 0;
        let draw =
            ScreenDraw { textures: &[&picture], rectangle: Some(rectangle), ..ScreenDraw::onto(output) };
        self.presenters[usize::from(blends)].draw(device, queue, encoder, &draw)
    }
}
