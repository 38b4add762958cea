//! For the browser test: a project that `inpass port --api core` wrote, with a canvas in place of its own screen.

use wasm_bindgen::prelude::*;

use crate::canvas::Canvas;

// `scripts/test-web` lists the project's modules there.
include!(env!("INPASS_PORTED_MODULES"));

mod screen {
    use std::cell::RefCell;

    pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    thread_local! {
        /// A browser opens devices asynchronously, so the project is handed one that is open already.
        pub static OPENED: RefCell<Option<Screen>> = const { RefCell::new(None) };
    }

    pub struct Screen {
        pub device: wgpu::Device,
        pub queue: wgpu::Queue,
        pub view: wgpu::TextureView,
    }

    impl Screen {
        pub fn new(_size: (u32, u32), _srgb: bool) -> Result<Self> {
            Ok(OPENED.take().ok_or("no device is open")?)
        }

        /// The test reads the canvas instead.
        pub fn capture(&self, frame: wgpu::CommandEncoder) -> Result<image::RgbImage> {
            self.queue.submit([frame.finish()]);
            Ok(image::RgbImage::default())
        }
    }
}

/// Draws the project's first frame on `element`.
#[wasm_bindgen]
pub async fn draw_ported(element: web_sys::HtmlCanvasElement) -> Result<(), JsError> {
    let canvas = Canvas::open(element).await?;
    let (device, queue) = (canvas.gpu.device.clone(), canvas.gpu.queue.clone());
    screen::OPENED.set(Some(screen::Screen { device, queue, view: canvas.target.view.clone() }));
    let draw = || {
        let mut app = application::Application::new(canvas.target.size.into(), true)?;
        lighting::set_up(&mut app)?;
        scene::build_scene(&mut app)?;
        app.draw(0.0)
    };
    draw().map_err(|error| JsError::new(&error.to_string()))?;
    canvas.present()
}
