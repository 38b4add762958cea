//! `inpass view`.

use std::sync::Arc;
use std::time::Instant;

use clap::ValueEnum;
use glam::{UVec2, Vec2};
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::{CommandError, Subject, orbit};
use crate::draw::{DrawError, DrawOptions, Gpu, ScenePath, Show, Target, name_of, open_path};
use crate::scene::{Camera, Filter, Scene};

pub const KEYS: &str = "\
Drag or arrows: orbit   Right drag: pan   Wheel: zoom   R: the scene's camera
P: path   F: filter   S: slice overlay   C: cascade tint   V: visibility   N: shadows on or off
Space: pause   Esc: quit";

#[derive(Debug, clap::Args)]
pub struct View {
    #[command(flatten)]
    subject: Subject,
}

impl View {
    pub fn run(self) -> Result<(), CommandError> {
        let scene = self.subject.load()?;
        let event_loop = EventLoop::new().map_err(window_error)?;
        eprintln!("{KEYS}");
        let mut app = App { subject: self.subject, scene: Some(scene), viewer: None, outcome: Ok(()) };
        event_loop.run_app(&mut app).map_err(window_error)?;
        app.outcome
    }
}

fn window_error(error: impl ToString) -> CommandError {
    // winit puts the place in its own source before the reason.
    let text = error.to_string();
    let reason = text
        .strip_prefix("os error at")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&text[..], |parts| parts.1);
    CommandError::Window(reason.trim_end_matches('.').into())
}

/// Waits for the event loop to allow a window, and keeps the error that ends it.
struct App {
    subject: Subject,
    scene: Option<Scene>,
    viewer: Option<Viewer>,
    outcome: Result<(), CommandError>,
}

impl App {
    fn stop_on(&mut self, error: Option<CommandError>, event_loop: &ActiveEventLoop) {
        if let Some(error) = error {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(scene) = self.scene.take() {
            let opened =
                Viewer::new(event_loop, &self.subject, scene).map(|viewer| self.viewer = Some(viewer));
            self.stop_on(opened.err(), event_loop);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.viewer.as_mut().map(|viewer| viewer.handle(event, event_loop));
        self.stop_on(handled.and_then(Result::err), event_loop);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.viewer = None;
    }
}

struct Viewer {
    path: Box<dyn ScenePath>,
    surface: wgpu::Surface<'static>,
    /// `None` until the surface is configured, and when it must be again.
    configured: Option<(UVec2, wgpu::TextureFormat)>,
    format: wgpu::TextureFormat,
    gpu: Gpu,
    window: Arc<Window>,
    scene: Scene,
    options: DrawOptions,
    /// Takes over from the scene's camera once the user moves it.
    own_camera: Option<Camera>,
    pointer: Vec2,
    held: Option<MouseButton>,
    frame: f64,
    is_paused: bool,
    last_frame: Instant,
    frame_ms: Option<f64>,
}

/// Scene files' `motion` repeats every 63 frames, which is restless at 60 a second. Animations need that rate.
fn frames_per_second(scene: &Scene) -> f64 {
    if scene.is_model() { 60.0 } else { 20.0 }
}

fn next_of<T: ValueEnum + PartialEq + Copy>(current: Option<T>) -> Option<T> {
    let mut choices = T::value_variants().iter().copied();
    if current.is_some() {
        choices.find(|&choice| Some(choice) == current);
    }
    choices.next()
}

fn surface_format(
    surface: &wgpu::Surface,
    gpu: &Gpu,
    srgb: bool,
) -> Result<wgpu::TextureFormat, CommandError> {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
    let is_wanted = |format: &wgpu::TextureFormat| {
        matches!(format.remove_srgb_suffix(), Bgra8Unorm | Rgba8Unorm)
            && (*format != format.remove_srgb_suffix()) == srgb
    };
    let formats = surface.get_capabilities(&gpu.adapter).formats;
    formats.into_iter().find(is_wanted).ok_or_else(|| window_error("the display has no fitting 8-bit format"))
}

impl Viewer {
    fn new(event_loop: &ActiveEventLoop, subject: &Subject, scene: Scene) -> Result<Self, CommandError> {
        let size = winit::dpi::PhysicalSize::new(scene.size.x, scene.size.y);
        let attributes = Window::default_attributes().with_title("inpass").with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes).map_err(window_error)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(subject.gpu.instance_descriptor().with_display_handle(display));
        let surface = instance.create_surface(window.clone()).map_err(window_error)?;
        let gpu = pollster::block_on(Gpu::request(&instance, Some(&surface), subject.gpu.limits))?;
        let options = DrawOptions { slices_as_inset: true, ..subject.draw.clone() };
        let format = surface_format(&surface, &gpu, options.is_srgb(&scene))?;
        Ok(Self {
            path: open_path(&gpu, &scene, &options, format)?,
            surface,
            configured: None,
            format,
            gpu,
            window,
            scene,
            options,
            own_camera: None,
            pointer: Vec2::ZERO,
            held: None,
            frame: 0.0,
            is_paused: false,
            last_frame: Instant::now(),
            frame_ms: None,
        })
    }

    fn camera(&mut self) -> &mut Camera {
        self.own_camera.get_or_insert(self.scene.camera)
    }

    fn handle(&mut self, event: WindowEvent, event_loop: &ActiveEventLoop) -> Result<(), CommandError> {
        match event {
            WindowEvent::CloseRequested
            | WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key: Key::Named(NamedKey::Escape), .. },
                ..
            } => {
                event_loop.exit();
            }
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => self.window.request_redraw(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state == ElementState::Pressed =>
            {
                self.press(event.logical_key)?;
            }
            WindowEvent::MouseInput { state, button, .. } => self.held = state.is_pressed().then_some(button),
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Vec2::new(position.x as f32, position.y as f32);
                let drag =
                    (pointer - std::mem::replace(&mut self.pointer, pointer)) / self.scene.size.y as f32;
                match self.held {
                    Some(MouseButton::Left) => orbit::turn(self.camera(), drag),
                    Some(_) => orbit::slide(self.camera(), drag),
                    None => {}
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let steps = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                orbit::zoom(self.camera(), steps);
            }
            _ => {}
        }
        Ok(())
    }

    fn press(&mut self, key: Key) -> Result<(), CommandError> {
        const STEP: f32 = 0.03;
        match key {
            Key::Named(NamedKey::Space) => self.is_paused = !self.is_paused,
            Key::Named(NamedKey::ArrowLeft) => orbit::turn(self.camera(), STEP * Vec2::X),
            Key::Named(NamedKey::ArrowRight) => orbit::turn(self.camera(), STEP * Vec2::NEG_X),
            Key::Named(NamedKey::ArrowUp) => orbit::turn(self.camera(), STEP * Vec2::Y),
            Key::Named(NamedKey::ArrowDown) => orbit::turn(self.camera(), STEP * Vec2::NEG_Y),
            Key::Character(letter) if letter.eq_ignore_ascii_case("r") => self.own_camera = None,
            Key::Character(letter) => self.switch(&letter.to_lowercase())?,
            _ => {}
        }
        Ok(())
    }

    /// Changes an option. A path that can't draw the scene so is reported and passed over.
    fn switch(&mut self, letter: &str) -> Result<(), CommandError> {
        let mut options = self.options.clone();
        loop {
            let toggled = |show| if self.options.show == show { Show::Color } else { show };
            match letter {
                "p" => options.path = next_of(Some(options.path)).unwrap_or_default(),
                "f" => options.filter = next_of::<Filter>(options.filter),
                "s" => options.show = toggled(Show::Slices),
                "c" => options.show = toggled(Show::Cascades),
                "v" => options.show = toggled(Show::Visibility),
                "n" => options.no_shadows = !options.no_shadows,
                _ => return Ok(()),
            }
            let format = surface_format(&self.surface, &self.gpu, options.is_srgb(&self.scene))?;
            match open_path(&self.gpu, &self.scene, &options, format) {
                Ok(path) => {
                    (self.path, self.format, self.options, self.frame_ms) = (path, format, options, None);
                    return Ok(());
                }
                Err(error) => eprintln!("{}: {error}", name_of(options.path)),
            }
            if options.path == self.options.path {
                return Ok(());
            }
        }
    }

    /// The window's next texture, or `None` if there is none to be had for now.
    fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, CommandError> {
        use wgpu::CurrentSurfaceTexture::*;
        if self.configured.replace((size, self.format)) != Some((size, self.format)) {
            let default = self.surface.get_default_config(&self.gpu.adapter, size.x, size.y);
            let default = default.ok_or_else(|| window_error("the adapter can't present to it"))?;
            let present_mode = wgpu::PresentMode::AutoVsync;
            let configuration = wgpu::SurfaceConfiguration { format: self.format, present_mode, ..default };
            self.surface.configure(&self.gpu.device, &configuration);
        }
        match self.surface.get_current_texture() {
            Success(texture) | Suboptimal(texture) => return Ok(Some(texture)),
            Occluded => return Ok(None),
            Timeout | Outdated => self.configured = None,
            Lost => return Err(window_error("its surface was lost")),
            Validation => self.gpu.wait()?,
        }
        self.window.request_redraw();
        Ok(None)
    }

    fn draw(&mut self) -> Result<(), CommandError> {
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size()));
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        if size.max_element() > largest {
            return Err(DrawError::PictureSize { size, largest }.into());
        }
        if size.min_element() == 0 {
            return Ok(());
        }
        let Some(texture) = self.acquire(size)? else { return Ok(()) };

        let start = Instant::now();
        let passed = start - std::mem::replace(&mut self.last_frame, start);
        if !self.is_paused {
            self.frame += passed.as_secs_f64() * frames_per_second(&self.scene);
        }
        self.scene.size = size;
        self.scene.go_to_frame(self.frame);
        self.scene.seconds = self.frame / frames_per_second(&self.scene);
        let scene_camera = self.scene.camera;
        self.scene.camera = self.own_camera.unwrap_or(scene_camera);
        let target =
            Target { view: texture.texture.create_view(&Default::default()), format: self.format, size };
        self.path.draw(&self.gpu, &self.scene, &target)?;
        self.scene.camera = scene_camera;
        self.gpu.wait()?;
        self.show_time(start.elapsed().as_secs_f64() * 1e3);

        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        self.window.request_redraw();
        Ok(())
    }

    fn show_time(&mut self, latest_ms: f64) {
        // Each frame weighs by its length, which averages over about half a second at any rate.
        let smoothed = self
            .frame_ms
            .map_or(latest_ms, |old| old + (latest_ms - old) * (latest_ms / 500.0).clamp(0.03, 1.0));
        self.frame_ms = Some(smoothed);
        let filter = match self.options.filter {
            _ if self.options.no_shadows => "no shadows".into(),
            Some(filter) => name_of(filter),
            None => "the scene's filters".into(),
        };
        let (path, slices) = (name_of(self.options.path), self.path.statistics().slices_drawn);
        self.window
            .set_title(&format!("inpass | {path} | {filter} | {slices} slices drawn | {smoothed:.1} ms"));
    }
}
