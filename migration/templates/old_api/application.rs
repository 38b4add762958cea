//! What `SimpleApplication` gave the game.

use inpass::glam::{Vec3, vec3};
use inpass_legacy::{AssetManager, Camera, Node, RenderManager, Target, ViewPort};

use super::screen::{Result, Screen};

pub struct Application {
    pub asset_manager: AssetManager,
    pub render_manager: RenderManager,
    pub view_port: ViewPort,
    pub root_node: Node,
    screen: Screen,
}

impl Application {
    /// It starts with jME3's own camera.
    pub fn new((width, height): (u32, u32), gamma_correction: bool) -> Result<Self> {
        let screen = Screen::new((width, height), gamma_correction)?;
        let mut camera = Camera::new(width, height);
        camera.set_frustum_perspective(45.0, width as f32 / height as f32, 1.0, 1000.0);
        camera.set_location(vec3(0.0, 0.0, 10.0));
        camera.look_at(Vec3::ZERO, Vec3::Y);
        let (root_node, mut view_port) = (Node::new("Root Node"), ViewPort::new("Default", camera));
        view_port.attach_scene(&root_node);
        let render_manager = RenderManager::new(&screen.device, &screen.queue);
        Ok(Self { asset_manager: AssetManager::new(), render_manager, view_port, root_node, screen })
    }

    /// Draws a frame, `tpf` seconds after the last.
    pub fn draw(&mut self, tpf: f32) -> Result<image::RgbImage> {
        let mut encoder = self.screen.device.create_command_encoder(&Default::default());
        self.render_manager.render_view_port(
            &mut self.view_port,
            &mut encoder,
            Target::new(&self.screen.view),
            tpf,
        )?;
        self.screen.capture(encoder)
    }
}
