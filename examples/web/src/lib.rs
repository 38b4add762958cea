//! The demo scene on a canvas, through WebGPU where the browser has it and WebGL2 otherwise. `page/main.js` drives it.
#![cfg(target_arch = "wasm32")]

mod canvas;
#[cfg(feature = "ported")]
mod ported;

use glam::Vec3;
use inpass_migration::draw::{DrawOptions, PathKind, ScenePath, open_path};
use inpass_migration::scene::{Light, LightKind, Scene, Shadow};
use wasm_bindgen::prelude::*;

use self::canvas::Canvas;

/// A sun has no place, so the controls move a point this far out that it shines from.
const SUN_DISTANCE: f32 = 8.0;
const NEW_COLORS: [Vec3; 3] = [Vec3::new(0.2, 0.8, 0.4), Vec3::new(0.8, 0.2, 0.7), Vec3::new(0.2, 0.45, 1.1)];

/// By default the old classes let 30% of the light through.
fn whole_shadow() -> Shadow {
    Shadow { intensity: Some(1.0), ..Shadow::default() }
}

/// The scene, and what draws it.
#[wasm_bindgen]
pub struct Demo {
    canvas: Canvas,
    scene: Scene,
    options: DrawOptions,
    path: Box<dyn ScenePath>,
}

#[wasm_bindgen]
impl Demo {
    /// Opens a device on `element`. With `old_classes` it draws through the jMonkeyEngine API.
    pub async fn open(element: web_sys::HtmlCanvasElement, old_classes: bool) -> Result<Demo, JsError> {
        console_error_panic_hook::set_once();
        let canvas = Canvas::open(element).await?;
        let mut scene = Scene::demo();
        scene.size = canvas.target.size;
        scene.moving.lights = (0..scene.lights.len()).collect();
        let path = if old_classes { PathKind::LegacyPerLight } else { PathKind::Core };
        let options = DrawOptions { path, ..DrawOptions::default() };
        let path = open_path(&canvas.gpu, &scene, &options, canvas.target.format)?;
        Ok(Self { canvas, scene, options, path })
    }

    /// `WebGPU` or `WebGL2`.
    pub fn backend(&self) -> String {
        let is_gl = self.canvas.gpu.adapter.get_info().backend == wgpu::Backend::Gl;
        if is_gl { "WebGL2" } else { "WebGPU" }.into()
    }

    /// Each light's kind, in the order in which the other methods number them.
    pub fn lights(&self) -> Vec<String> {
        self.scene.lights.iter().map(|light| format!("{:?}", light.kind)).collect()
    }

    /// Adds a shadowed point light, or a spot light that looks down.
    pub fn add_light(&mut self, is_spot: bool) -> Result<(), JsError> {
        let index = self.scene.lights.len();
        let mut light = Light {
            color: NEW_COLORS[index % NEW_COLORS.len()],
            position: Vec3::new(0.0, if is_spot { 4.0 } else { 1.5 }, 4.0),
            range: 14.0,
            inner_angle: 0.6,
            outer_angle: 0.8,
            shadow: Some(whole_shadow()),
            ..Light::new(if is_spot { LightKind::Spot } else { LightKind::Point })
        };
        light.intensity = light.matching_intensity(self.scene.camera.look_at);
        self.scene.lights.push(light);
        self.scene.moving.lights.push(index);
        self.set_up_old_classes()
    }

    /// Where a light shines from.
    pub fn position(&mut self, light: usize) -> Result<Vec<f32>, JsError> {
        let light = self.light(light)?;
        let is_sun = light.kind == LightKind::Directional;
        Ok(if is_sun { -SUN_DISTANCE * light.direction } else { light.position }.to_array().into())
    }

    /// Moves a lamp, or turns a sun.
    pub fn set_position(&mut self, light: usize, x: f32, y: f32, z: f32) -> Result<(), JsError> {
        let (light, position) = (self.light(light)?, Vec3::new(x, y, z));
        match light.kind {
            LightKind::Directional => light.direction = (-position).normalize_or(Vec3::NEG_Y),
            LightKind::Spot | LightKind::Point => light.position = position,
        }
        Ok(())
    }

    /// Whether a light casts a shadow.
    pub fn has_shadow(&mut self, light: usize) -> Result<bool, JsError> {
        Ok(self.light(light)?.shadow.is_some())
    }

    /// Takes a light's shadow away, or gives it the one that it had at first.
    pub fn set_shadow(&mut self, light: usize, has_shadow: bool) -> Result<(), JsError> {
        let first = || Scene::demo().lights.get(light).and_then(|light| light.shadow.clone());
        self.light(light)?.shadow = has_shadow.then(|| first().unwrap_or_else(whole_shadow));
        self.set_up_old_classes()
    }

    /// Draws a frame, and says how many shadow slices that took.
    pub fn draw(&mut self) -> Result<String, JsError> {
        self.path.draw(&self.canvas.gpu, &self.scene, &self.canvas.target)?;
        self.canvas.present()?;
        let cost = self.path.statistics();
        Ok(format!("{} slices drawn, {} kept", cost.slices_drawn + cost.slices_patched, cost.slices_kept))
    }

    fn light(&mut self, index: usize) -> Result<&mut Light, JsError> {
        self.scene.lights.get_mut(index).ok_or_else(|| JsError::new(&format!("there is no light {index}")))
    }

    /// The old classes are given their lights once. The core takes each change as it comes.
    fn set_up_old_classes(&mut self) -> Result<(), JsError> {
        if self.options.path != PathKind::Core {
            self.path = open_path(&self.canvas.gpu, &self.scene, &self.options, self.canvas.target.format)?;
        }
        Ok(())
    }
}
