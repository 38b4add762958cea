use std::any::Any;

use glam::Vec4;
use inpass::forward::FrameTimestamps;
use inpass::{PreShadowArrayRenderer, ViewId};
use slotmap::SlotMap;

use super::processor::take_equal;
use super::stage::{Stage, layout_for};
use super::{
    Camera, Frame, FrameStatistics, HostError, RenderManager, RenderQueue, SceneProcessor, Spatial, Target,
};
use crate::{LightProbe, Look};

slotmap::new_key_type! {
    /// A light of the new API in a [`ViewPort`].
    pub struct NewLightId;
}

/// What decides a viewport's picture, besides its scenes, camera and processors.
#[derive(Default)]
pub(super) struct Appearance {
    pub look: Look,
    pub shows_only_shadows: bool,
    pub shadow_settings: inpass::Settings,
    pub new_lights: SlotMap<NewLightId, inpass::Light>,
    pub time: f64,
    pub light_probes: Vec<LightProbe>,
    pub is_preloading: bool,
}

struct Attached {
    processor: Box<dyn SceneProcessor>,
    /// The size that it was last told, once it has been initialised.
    size: Option<(u32, u32)>,
}

impl Drop for Attached {
    fn drop(&mut self) {
        self.processor.cleanup();
    }
}

/// A camera, the scenes that it sees, and the processors that take part in drawing them.
///
/// All of its shadows, old and new, share one depth array.
pub struct ViewPort {
    name: String,
    camera: Camera,
    scenes: Vec<Spatial>,
    processors: Vec<Attached>,
    background: Vec4,
    clears_color: bool,
    timestamp_queries: Option<(wgpu::QuerySet, u32)>,
    enabled: bool,
    sample_count: u32,
    appearance: Appearance,
    stage: Option<Stage>,
}

impl ViewPort {
    /// A viewport with no scenes, which clears to transparent black.
    #[doc(alias = "createMainView")]
    pub fn new(name: &str, camera: Camera) -> Self {
        Self {
            name: name.to_owned(),
            camera,
            scenes: Vec::new(),
            processors: Vec::new(),
            background: Vec4::ZERO,
            clears_color: true,
            enabled: true,
            timestamp_queries: None,
            sample_count: 1,
            appearance: Appearance::default(),
            stage: None,
        }
    }

    /// The name given to the constructor.
    #[doc(alias = "getName")]
    pub fn get_name(&self) -> &str {
        &self.name
    }

    /// Its camera.
    #[doc(alias = "getCamera")]
    pub fn get_camera(&self) -> &Camera {
        &self.camera
    }

    /// Its camera, to move.
    pub fn get_camera_mut(&mut self) -> &mut Camera {
        &mut self.camera
    }

    /// Adds a scene. Several viewports may show the same one.
    #[doc(alias = "attachScene")]
    pub fn attach_scene(&mut self, scene: &Spatial) {
        if !self.scenes.contains(scene) {
            self.scenes.push(scene.clone());
        }
    }

    /// Removes a scene.
    #[doc(alias = "detachScene")]
    pub fn detach_scene(&mut self, scene: &Spatial) {
        self.scenes.retain(|own| own != scene);
    }

    /// Its scenes.
    #[doc(alias = "getScenes")]
    pub fn get_scenes(&self) -> &[Spatial] {
        &self.scenes
    }

    /// Adds a processor after the others. Give it a clone of a shadow class, and keep one to change its settings.
    #[doc(alias = "addProcessor")]
    pub fn add_processor(&mut self, processor: impl SceneProcessor) {
        self.processors.push(Attached { processor: Box::new(processor), size: None });
    }

    /// Removes the processors that equal `processor`. Their maps are freed on the next frame.
    #[doc(alias = "removeProcessor")]
    pub fn remove_processor(&mut self, processor: &(impl SceneProcessor + PartialEq)) {
        take_equal(&mut self.processors, processor, |attached| attached.processor.as_ref());
    }

    /// Removes every processor.
    #[doc(alias = "clearProcessors")]
    pub fn clear_processors(&mut self) {
        self.processors.clear();
    }

    /// The first processor of type `P`.
    #[doc(alias = "getProcessors")]
    pub fn get_processor<P: SceneProcessor>(&mut self) -> Option<&mut P> {
        self.processors
            .iter_mut()
            .find_map(|attached| (attached.processor.as_mut() as &mut dyn Any).downcast_mut())
    }

    /// Sets the linear colour that it clears to.
    #[doc(alias = "setBackgroundColor")]
    pub fn set_background_color(&mut self, rgba: impl Into<Vec4>) {
        self.background = rgba.into();
    }

    /// With false, it draws over what the target holds. Its depth buffer is its own, and is always cleared.
    #[doc(alias = "setClearColor", alias = "setClearFlags")]
    pub fn set_clear_color(&mut self, clears: bool) {
        self.clears_color = clears;
    }

    /// Whether it is drawn. Default: true.
    #[doc(alias = "isEnabled")]
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// See [`Self::is_enabled`].
    #[doc(alias = "setEnabled")]
    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    /// Sets the samples a pixel: 1, the default, or 4. They are resolved into the target.
    #[doc(alias = "setSamples")]
    pub fn set_samples(&mut self, count: u32) {
        self.sample_count = count;
    }

    /// What the old classes' shadows take away. Default: [`Look::Legacy`].
    pub fn get_look(&self) -> Look {
        self.appearance.look
    }

    /// See [`Self::get_look`].
    pub fn set_look(&mut self, look: Look) {
        self.appearance.look = look;
    }

    /// With true, every surface is white before the legacy look darkens it.
    pub fn set_shows_only_shadows(&mut self, only_shadows: bool) {
        self.appearance.shows_only_shadows = only_shadows;
    }

    /// Sets the core's choices for this viewport's depth array, such as its memory budget.
    pub fn set_shadow_settings(&mut self, settings: inpass::Settings) {
        self.appearance.shadow_settings = settings;
    }

    /// Adds a light of the new API, in place of an old light and its shadow class.
    ///
    /// Its shadow has the core's fit, filters and bias, and removes only its own light, in either look. It lights
    /// all the scenes. Materials treat its colour and range as they do an old light's. Its `extras` are
    /// ignored, and of its shadow's `layers` only 0 has a meaning: nothing casts.
    pub fn add_light(&mut self, light: inpass::Light) -> NewLightId {
        self.appearance.new_lights.insert(light)
    }

    /// A light that was added with [`Self::add_light`], to change.
    pub fn get_light_mut(&mut self, id: NewLightId) -> Option<&mut inpass::Light> {
        self.appearance.new_lights.get_mut(id)
    }

    /// Undoes [`Self::add_light`].
    pub fn remove_light(&mut self, id: NewLightId) -> Option<inpass::Light> {
        self.appearance.new_lights.remove(id)
    }

    /// Sets the probes that `SinglePassAndImageBased` techniques get. They take the first three.
    pub fn set_light_probes(&mut self, probes: Vec<LightProbe>) {
        self.appearance.light_probes = probes;
    }

    /// Has each frame write timestamps from this index of a query set on, as [`FrameTimestamps::from_query_set`] lays
    /// them out. Default: none.
    pub fn set_timestamp_queries(&mut self, queries: Option<(wgpu::QuerySet, u32)>) {
        self.timestamp_queries = queries;
    }

    pub(super) fn set_preloading(&mut self, is_preloading: bool) {
        self.appearance.is_preloading = is_preloading;
    }

    /// The core's renderer as the last frame left it, and this viewport's view in it.
    pub fn shadows(&self) -> Option<(&PreShadowArrayRenderer, ViewId)> {
        self.stage.as_ref().map(|stage| (stage.forward.shadows(), stage.view))
    }

    /// The light behind an old class's map, which is how the core's report names it.
    pub fn light_of_shadow(&self, map: inpass::LightId) -> Option<super::Light> {
        let shadow = self.stage.as_ref()?.shadows.iter().find(|shadow| shadow.map == map)?;
        Some(shadow.request.light.clone())
    }

    pub(super) fn render(
        &mut self,
        manager: &RenderManager,
        encoder: &mut wgpu::CommandEncoder,
        output: Target,
        tpf: f32,
    ) -> Result<FrameStatistics, HostError> {
        if (self.camera.get_width(), self.camera.get_height()) != (output.width(), output.height()) {
            self.camera.resize(output.width(), output.height(), true);
        }
        if self.stage.take_if(|stage| stage.device() != manager.device()).is_some() {
            self.processors.iter_mut().for_each(|attached| attached.size = None);
        }
        let rectangle @ [_, _, width, height] = self.camera.pixel_rectangle();
        self.appearance.time += f64::from(tpf);
        for Attached { processor, size } in &mut self.processors {
            match *size {
                None => processor.initialize(manager, width, height)?,
                Some(size) if size != (width, height) => processor.reshape(manager, width, height)?,
                Some(_) => {}
            }
            *size = Some((width, height));
            processor.pre_frame(tpf);
        }
        let mut queue = RenderQueue::new(&self.camera, &self.scenes, self.sample_count, tpf);
        self.processors.iter_mut().try_for_each(|attached| attached.processor.post_queue(&mut queue))?;

        let layout = layout_for(&queue, output);
        let stage = match &mut self.stage {
            Some(stage) => stage,
            none => none.insert(Stage::new(manager, &self.camera, layout)?),
        };
        let prepared = stage.prepare(manager, queue, &self.appearance, output);
        #[cfg(feature = "glsl")]
        let prepared = prepared.map_err(|error| stage.glsl().explain(error));
        prepared?;
        let [r, g, b, a] = self.background.to_array().map(f64::from);
        let background = match (self.clears_color, layout.is_offscreen) {
            (true, _) => wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            (false, true) => wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
            (false, false) => wgpu::LoadOp::Load,
        };
        let timestamps =
            self.timestamp_queries.as_ref().map(|(set, index)| FrameTimestamps::from_query_set(set, *index));
        stage.draw_scene(encoder, output, background, timestamps.unwrap_or_default())?;
        let (device, queue) = (manager.device(), manager.queue());
        let mut frame = Frame { device, queue, encoder, camera: &self.camera, stage, output };
        let processed =
            self.processors.iter_mut().try_for_each(|attached| attached.processor.post_frame(&mut frame));
        stage.draw_translucent(encoder, output)?;
        stage.buffers.present((device, queue), encoder, (output, rectangle), !self.clears_color)?;
        processed.map(|()| stage.statistics.clone())
    }
}
