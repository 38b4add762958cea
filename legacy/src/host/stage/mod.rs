//! A viewport's side of `forward`: it hands over the scene, and records the scene's passes.

mod depth_fit;
mod lights;
mod logic;
mod maps;
mod mirror;
mod passes;
mod resources;
mod scopes;

use std::collections::{BTreeMap, HashMap};

use glam::{Mat4, UVec2, Vec3, Vec4};
use inpass::ViewId;
use inpass::forward::{ForwardRenderer, LightHandle, Object, TargetFormat, View};

use self::depth_fit::DepthFit;
use self::maps::Shadow;
use self::mirror::{Contents, Mirror, Visit};
use self::resources::Resources;
use self::scopes::{Scope, Scopes};
use super::frame_state::SharedFrameState;
use super::materials::MaterialContext;
use super::target::{BufferLayout, Buffers, DEPTH_FORMAT, is_fixed_point};
use super::view_port::Appearance;
use super::{Camera, FrameStatistics, HostError, RenderManager, RenderQueue, Spatial, Target};
use crate::ShadowParameters;
use crate::shadow::ShadowRequest;

const SCENE_LAYER: u32 = 1;
const GUI_LAYER: u32 = 2;
/// Under jME3's slope offset a closed mesh's back face is often the nearer one at its rim. Below this size that shows.
const COARSE_MAP_SIZE: u32 = 512;
/// The texels of a smaller map span several pixels, and an edge that moved by part of one would no longer be jME3's.
const FINE_MAP_SIZE: u32 = 1024;
const LEAST_BUDGET: u64 = 4096;

pub(crate) struct Stage {
    pub forward: ForwardRenderer,
    pub view: ViewId,
    pub(super) buffers: Buffers,
    pub(super) shadows: Vec<Shadow>,
    pub statistics: FrameStatistics,
    gui_view: Option<ViewId>,
    resources: Resources,
    roots: Vec<Mirror>,
    contents: Contents,
    scopes: HashMap<usize, Scope>,
    lights: Vec<LightHandle>,
    logic: logic::Logic,
    depth_fit: Option<DepthFit>,
    /// The shader features that any frame has needed. They stay on, so that a light that comes and goes compiles once.
    features: BTreeMap<&'static str, bool>,
    has_filters: bool,
    /// Cleared only by a visit that ends without an error.
    must_visit_all: bool,
}

/// The buffers that the queued frame needs.
pub(super) fn layout_for(queue: &RenderQueue, output: Target) -> BufferLayout {
    let [_, _, width, height] = queue.camera().pixel_rectangle();
    let sample_count = queue.sample_count.max(output.sample_count());
    let is_whole = (width, height, sample_count) == (output.width(), output.height(), output.sample_count());
    BufferLayout {
        size: (width, height),
        format: queue.filter_format.unwrap_or(output.format),
        sample_count,
        is_offscreen: !is_whole
            || queue.filter_format.is_some()
            || queue.shadows.iter().any(ShadowRequest::reads_picture),
        has_mask: queue.shadows.iter().any(ShadowRequest::has_post_pass),
    }
}

fn view_of(camera: &Camera, layout: BufferLayout) -> View {
    let (size, layers) = (UVec2::from(layout.size), SCENE_LAYER);
    let camera = inpass::Camera {
        view_from_world: camera.get_view_matrix(),
        clip_from_view: camera.reversed_projection(),
        size,
        layers,
    };
    View::new(
        camera,
        TargetFormat { color: layout.format, depth: DEPTH_FORMAT, samples: layout.sample_count },
    )
}

/// One unit is a pixel, from the bottom left. Every z lands on the near plane.
fn gui_view_of(scene: View) -> View {
    let scale = (2.0 / scene.camera.size.as_vec2()).extend(1e-15);
    let clip_from_view = Mat4 { w_axis: Vec4::new(-1.0, -1.0, 1.0, 1.0), ..Mat4::from_scale(scale) };
    let camera =
        inpass::Camera { view_from_world: Mat4::IDENTITY, clip_from_view, layers: GUI_LAYER, ..scene.camera };
    View { camera, ambient: Vec3::ZERO, ..scene }
}

impl Stage {
    pub(super) fn new(
        manager: &RenderManager,
        camera: &Camera,
        layout: BufferLayout,
    ) -> Result<Self, HostError> {
        let (device, queue) = (manager.device().clone(), manager.queue().clone());
        let mut forward = ForwardRenderer::new(&device, &queue, Some(Default::default()))?;
        forward.set_pipeline_cache(manager.pipelines.clone());
        Ok(Self {
            view: forward.add_view(view_of(camera, layout))?,
            forward,
            buffers: Buffers::new(&device, layout)?,
            shadows: Vec::new(),
            statistics: FrameStatistics::default(),
            gui_view: None,
            resources: Resources::new(MaterialContext {
                #[cfg(feature = "glsl")]
                glsl: crate::glsl::draw::GlslContext::new(&device, &queue),
                device,
                queue,
                frame: SharedFrameState::default(),
                textures: Default::default(),
                stock: Default::default(),
            }),
            roots: Vec::new(),
            contents: Contents::default(),
            scopes: HashMap::new(),
            lights: Vec::new(),
            logic: Default::default(),
            depth_fit: None,
            features: BTreeMap::new(),
            has_filters: false,
            must_visit_all: false,
        })
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.resources.context.device
    }

    /// Hands the queued frame to `forward`, and has it planned.
    pub(super) fn prepare(
        &mut self,
        manager: &RenderManager,
        queue: RenderQueue,
        appearance: &Appearance,
        output: Target,
    ) -> Result<(), HostError> {
        let (camera, scenes, layout) = (queue.camera(), queue.scenes(), layout_for(&queue, output));
        if self.buffers.layout != layout {
            self.buffers = Buffers::new(self.device(), layout)?;
        }
        let mut settings = appearance.shadow_settings;
        if let Some(size) = queue.least_map_size {
            settings.mesh_error_texels *= size.min(FINE_MAP_SIZE) as f32 / FINE_MAP_SIZE as f32;
        }
        if queue.least_map_size.is_none() && appearance.new_lights.is_empty() {
            // The core keeps its array for lights to come, unless its budget says otherwise.
            settings.memory_budget = LEAST_BUDGET;
        }
        if self.forward.shadows().settings() != settings {
            self.forward.shadows_mut().set_settings(settings)?;
        }
        self.describe_frame(manager, &queue, appearance, output);
        #[cfg(feature = "glsl")]
        self.resources.context.begin_glsl_frame(&appearance.light_probes, appearance.is_preloading)?;
        let scopes = Scopes::of(scenes)?;
        self.update_scenes(
            scenes,
            &scopes,
            queue.shadows.iter().any(|request| request.parameters.is_filter),
        )?;
        if appearance.is_preloading {
            self.uncull_for_one_frame()?;
        }
        let clamps = is_fixed_point(layout.format) && !queue.keeps_bright_colors;
        maps::update(&mut self.shadows, queue.shadows, &mut self.forward, &self.roots)?;
        self.update_views(view_of(camera, layout))?;
        self.update_lights(&scopes, scenes, appearance, clamps)?;
        self.statistics = FrameStatistics { shadows: self.forward.prepare()?, ..Default::default() };
        self.publish_fits(camera, scenes)
    }

    #[cfg(feature = "glsl")]
    pub(super) fn glsl(&self) -> crate::glsl::draw::GlslContext {
        self.resources.context.glsl.clone()
    }

    fn uncull_for_one_frame(&mut self) -> Result<(), inpass::Error> {
        self.must_visit_all = true;
        let mut handles = Vec::new();
        self.roots.iter().for_each(|root| root.each_object(&mut |_, handle| handles.push(handle)));
        handles.into_iter().try_for_each(|handle| {
            self.forward.set_object(handle, Object { never_cull: true, ..self.forward.object(handle)? })
        })
    }

    fn describe_frame(
        &mut self,
        manager: &RenderManager,
        queue: &RenderQueue,
        appearance: &Appearance,
        output: Target,
    ) {
        let shared = self.resources.context.frame.clone();
        let mut frame = shared.write();
        let is_gamma_corrected = output.is_gamma_corrected();
        let settings = (
            manager.get_preferred_light_mode(),
            manager.get_single_pass_light_batch_size(),
            is_gamma_corrected,
        );
        if (frame.light_mode, frame.batch_size, frame.is_gamma_corrected) != settings {
            (frame.light_mode, frame.batch_size, frame.is_gamma_corrected) = settings;
            self.resources.outdate_materials();
        }
        (frame.look, frame.camera) = (appearance.look, *queue.camera());
        (frame.time, frame.tpf) = (appearance.time as f32, queue.tpf);
        let casts_back_faces = queue.least_map_size.is_some_and(|size| size < COARSE_MAP_SIZE);
        if std::mem::replace(&mut frame.casts_back_faces, casts_back_faces) != casts_back_faces {
            self.resources.outdate_materials();
        }
        frame.needs_receiver_mask = self.buffers.layout.has_mask;
    }

    fn update_scenes(
        &mut self,
        scenes: &[Spatial],
        scopes: &Scopes,
        has_filters: bool,
    ) -> Result<(), HostError> {
        // A material that is at fault may be on its way out, so its error waits for the visit.
        let visits_all = std::mem::replace(&mut self.must_visit_all, true)
            | self.resources.update_materials(&mut self.forward).unwrap_or(true)
            | (has_filters && !self.has_filters)
            | (self.scopes != scopes.of_spatial);
        self.has_filters |= has_filters;
        self.scopes.clone_from(&scopes.of_spatial);
        let Self { forward, resources, contents, has_filters, .. } = self;
        Visit { forward, resources, scopes, contents, has_filters: *has_filters, visits_all }
            .scenes(&mut self.roots, scenes)?;
        self.must_visit_all = visits_all && self.resources.update_materials(&mut self.forward)?;
        self.resources.update_meshes(&mut self.forward)
    }

    fn update_lights(
        &mut self,
        scopes: &Scopes,
        scenes: &[Spatial],
        appearance: &Appearance,
        clamps: bool,
    ) -> Result<(), HostError> {
        let listed = lights::list(scopes, &self.shadows, appearance.new_lights.values(), appearance.look);
        let camera = self.forward.view(self.view)?.camera;
        let lights = lights::update(&mut self.lights, &listed, &mut self.forward, &camera)?;

        self.logic.follow(&listed, appearance.is_preloading, &mut self.forward);

        let in_pass = || listed.iter().filter_map(|light| light.shadow);
        let of_lights = [
            ("LEGACY_OLD_SHADOWS", in_pass().next().is_some()),
            ("LEGACY_NEW_SHADOWS", listed.iter().any(lights::Listed::is_new)),
            ("LEGACY_WALKS_SUNS", appearance.is_preloading || !listed.iter().all(lights::Listed::is_lamp)),
            ("LEGACY_WALKS_LAMPS", appearance.is_preloading || listed.iter().any(lights::Listed::is_lamp)),
            ("LEGACY_SCOPES", !scopes.is_one(scenes)),
        ];
        let all_off = ShadowParameters::default().features().map(|(name, _)| (name, false));
        let of_shadows = in_pass().flat_map(|(shadow, _)| shadow.request.parameters.features());
        for (name, is_needed) in of_lights.into_iter().chain(all_off).chain(of_shadows) {
            *self.features.entry(name).or_default() |= is_needed;
        }
        self.features
            .extend([("LEGACY_CLAMPS", clamps), ("LEGACY_SHOWS_FACTOR", appearance.shows_only_shadows)]);

        let mut frame = self.resources.context.frame.write();
        frame.constants = self.features.iter().map(|(&name, &is_on)| (name, is_on.into())).collect();
        if !self.features["LEGACY_NEW_SHADOWS"] {
            // The old classes have kernels of their own, so no program needs a pipeline for the core's.
            frame.constants.push(("INPASS_SOFT_FILTERS", 0));
        }
        frame.has_darkening = in_pass().any(|(_, darkens_all)| darkens_all);
        frame.set_lights(lights);
        frame.listed_light_count = listed.len();
        Ok(())
    }

    fn update_views(&mut self, view: View) -> Result<(), HostError> {
        self.forward.set_view(self.view, view)?;
        match self.gui_view {
            Some(id) => self.forward.set_view(id, gui_view_of(view))?,
            None if self.contents.has_gui => self.gui_view = Some(self.forward.add_view(gui_view_of(view))?),
            None => {}
        }
        let (previous, mut range) = (self.depth_fit.take(), None);
        if let Some(shadow) = self.shadows.iter().find(|shadow| shadow.request.fits_to_depth) {
            let fit = self.depth_fit.insert(DepthFit::new(
                previous,
                &self.resources.context.device,
                &self.buffers.depth,
            )?);
            range = fit.range(&shadow.request.renderer, view.camera.view_from_world);
        }
        Ok(self.forward.shadows_mut().set_visible_depth(self.view, range)?)
    }

    /// Tells the classes what they were fitted to, where they have a use for it.
    fn publish_fits(&self, camera: &Camera, scenes: &[Spatial]) -> Result<(), HostError> {
        for Shadow { request, map, .. } in &self.shadows {
            let displays_frustum = request.renderer.0.displays_frustum.take();
            if displays_frustum || request.has_private_light {
                let scene = scenes.first().and_then(Spatial::as_node).filter(|_| displays_frustum);
                request.renderer.note_fit(self.forward.shadows(), (self.view, *map), camera, scene)?;
            }
        }
        Ok(())
    }
}
