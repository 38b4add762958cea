//! The renderer, with one view.

use std::sync::Mutex;

use inpass::forward::{Attachments, ForwardRenderer, View};
use inpass::glam::camera::rh::{proj::directx, view};
use inpass::glam::{Mat4, Vec2, Vec3};
use inpass::{Camera, Settings, ViewId};

use super::screen::{Result, Screen};

/// The seconds since the start and since the last frame: jME3's `g_Time` and `g_Tpf`.
pub static CLOCK: Mutex<Vec2> = Mutex::new(Vec2::ZERO);

pub struct Application {
    pub renderer: ForwardRenderer,
    pub screen: Screen,
    /// The camera and the ambient light.
    pub view: View,
    pub background: Vec3,
    view_id: ViewId,
    attachments: Attachments,
}

impl Application {
    /// It starts with jME3's own camera.
    pub fn new((width, height): (u32, u32), gamma_correction: bool) -> Result<Self> {
        let screen = Screen::new((width, height), gamma_correction)?;
        let mut renderer = ForwardRenderer::new(&screen.device, &screen.queue, Some(Settings::default()))?;
        let clip_from_view =
            directx::perspective(45_f32.to_radians(), width as f32 / height as f32, 1.0, 1000.0);
        let camera =
            Camera::new(Mat4::from_translation(-10.0 * Vec3::Z), clip_from_view).with_size(width, height);
        let view = View::new(camera, screen.view.texture().format());
        let attachments = Attachments::new(&screen.device, (width, height), view.target)?;
        Ok(Self {
            view_id: renderer.add_view(view)?,
            renderer,
            screen,
            view,
            background: Vec3::ZERO,
            attachments,
        })
    }

    pub fn look(&mut self, from: Vec3, at: Vec3) {
        self.view.camera.view_from_world = view::look_at_mat4(from, at, Vec3::Y);
    }

    /// Draws a frame, `tpf` seconds after the last.
    pub fn draw(&mut self, tpf: f32) -> Result<image::RgbImage> {
        let time = CLOCK.lock().unwrap().x + tpf;
        *CLOCK.lock().unwrap() = Vec2::new(time, tpf);
        self.renderer.set_view(self.view_id, self.view)?;
        self.renderer.prepare()?;
        let mut encoder = self.screen.device.create_command_encoder(&Default::default());
        let [r, g, b] = self.background.as_dvec3().to_array();
        let output = (&self.screen.view, &self.attachments);
        self.renderer.render(&mut encoder, self.view_id, output, wgpu::Color { r, g, b, a: 1.0 })?;
        self.screen.capture(encoder)
    }
}
