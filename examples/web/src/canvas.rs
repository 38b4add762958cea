//! A device that draws on a canvas.

use glam::UVec2;
use inpass_migration::draw::{Gpu, Limits, Target};
use wasm_bindgen::JsError;
use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};

pub struct Canvas {
    pub gpu: Gpu,
    /// Frames are drawn here and then copied over. Resolving samples straight into an sRGB view of the canvas would
    /// do, but on SwiftShader Chromium's WebGPU then leaves out the encoding.
    pub target: Target,
    blitter: wgpu::util::TextureBlitter,
    surface: wgpu::Surface<'static>,
    view_format: wgpu::TextureFormat,
}

impl Canvas {
    pub async fn open(element: web_sys::HtmlCanvasElement) -> Result<Self, JsError> {
        // Many browsers have `navigator.gpu` but no adapter behind it. This asks for one before it decides.
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(element.clone()))?;
        let gpu = Gpu::request(&instance, Some(&surface), Limits::Default).await?;
        let default = surface.get_default_config(&gpu.adapter, element.width(), element.height());
        let mut configuration = default.ok_or_else(|| JsError::new("the adapter can't draw on a canvas"))?;

        // WebGL2 has sRGB canvases but no views in another format, and WebGPU the reverse.
        let format = configuration.format.add_srgb_suffix();
        if surface.get_capabilities(&gpu.adapter).formats.contains(&format) {
            configuration.format = format;
        } else {
            configuration.view_formats.push(format);
        }
        surface.configure(&gpu.device, &configuration);

        let size = UVec2::new(element.width(), element.height());
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let descriptor = inpass::util::texture_descriptor("frame", size.into(), format, usage);
        let texture = gpu.device.create_texture(&descriptor);
        Ok(Self {
            target: Target { view: texture.create_view(&Default::default()), format: texture.format(), size },
            blitter: wgpu::util::TextureBlitter::new(&gpu.device, format),
            view_format: format,
            surface,
            gpu,
        })
    }

    /// Shows what has been drawn into the target.
    pub fn present(&self) -> Result<(), JsError> {
        let (Success(frame) | Suboptimal(frame)) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas was lost; reload the page"));
        };
        let descriptor = wgpu::TextureViewDescriptor { format: Some(self.view_format), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.blitter.copy(
            &self.gpu.device,
            &mut encoder,
            &self.target.view,
            &frame.texture.create_view(&descriptor),
        );
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(frame);
        Ok(self.gpu.take_error()?)
    }
}
