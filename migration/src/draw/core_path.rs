//! `--path core` and `--path static`: the new API, through `inpass::forward`.

use glam::UVec2;
use inpass::forward::{
    self, Attachments, ForwardRenderer, FrameTimestamps, LightHandle, MeshHandle, ObjectHandle, PbrMaterial,
    TargetFormat, View,
};
use inpass::{DepthRangeReader, Settings, ShadowStaticPassLightingLogic, SliceOverlay, ViewId};
use inpass_legacy::TextureCache;
use inpass_legacy::gltf::MappedTexture;

use super::core_light::core_light;
use super::{DrawError, DrawOptions, Gpu, PathKind, ScenePath, Show, Statistics, Target, refused};
use crate::scene::{LightKind, Material, Pose, Scene};

pub(super) struct CorePath {
    renderer: ForwardRenderer,
    options: DrawOptions,
    view: ViewId,
    /// These three are in the order of the scene's lists.
    meshes: Vec<MeshHandle>,
    objects: Vec<ObjectHandle>,
    lights: Vec<LightHandle>,
    sized: SizedParts,
    overlay: Option<SliceOverlay>,
    query_set: Option<wgpu::QuerySet>,
    statistics: Statistics,
}

/// What must be made again when the target's size changes.
struct SizedParts {
    size: UVec2,
    attachments: Attachments,
    depth_reader: Option<DepthRangeReader>,
}

impl SizedParts {
    fn new(gpu: &Gpu, size: UVec2, format: TargetFormat, options: &DrawOptions) -> Result<Self, DrawError> {
        let attachments = Attachments::new(&gpu.device, size.into(), format)?;
        let depth_reader = options.depth_fit.then(|| DepthRangeReader::new(&gpu.device, attachments.depth()));
        Ok(Self { size, attachments, depth_reader: depth_reader.transpose()? })
    }
}

impl CorePath {
    pub fn new(
        gpu: &Gpu,
        scene: &Scene,
        options: &DrawOptions,
        format: wgpu::TextureFormat,
    ) -> Result<Self, DrawError> {
        let settings =
            (!options.no_shadows).then_some(Settings { cache: !options.no_cache, ..Settings::default() });
        let mut renderer = ForwardRenderer::new(&gpu.device, &gpu.queue, settings)?;
        if options.path == PathKind::Static {
            renderer.set_logic(match &scene.lights[..] {
                [only] if only.kind == LightKind::Directional => ShadowStaticPassLightingLogic::sun_only(),
                _ => ShadowStaticPassLightingLogic::new(),
            });
        }
        let meshes = add_meshes(&mut renderer, scene)?;
        let objects = add_objects(&mut renderer, gpu, scene, &meshes)?;
        let mut lights = Vec::new();
        add_new_lights(&mut renderer, scene, options, &mut lights)?;

        let shown = || options.shown_light(scene).map(|index| lights[index]);
        let show = match options.show {
            Show::Color | Show::Slices => forward::Show::Shaded,
            Show::Visibility => forward::Show::Visibility(shown()?),
            Show::Cascades => forward::Show::Cascades(shown()?),
        };
        let target = TargetFormat { samples: options.samples(scene), ..format.into() };
        let view = renderer.add_view(View {
            ambient: scene.ambient,
            show,
            ..View::new(core_camera(scene, scene.size), target)
        })?;
        let overlay = (options.show == Show::Slices)
            .then(|| SliceOverlay::new(&gpu.device, renderer.shadows(), format));
        Ok(Self {
            overlay: overlay.transpose()?,
            sized: SizedParts::new(gpu, scene.size, target, options)?,
            renderer,
            options: options.clone(),
            view,
            meshes,
            objects,
            lights,
            query_set: None,
            statistics: Statistics::default(),
        })
    }

    fn follow(&mut self, scene: &Scene) -> Result<(), DrawError> {
        for &index in &scene.moving.meshes {
            set_pose(&mut self.renderer, self.meshes[index], &scene.meshes[index].pose)
                .map_err(refused("meshes", index))?;
        }
        for &index in &scene.moving.objects {
            let moved =
                self.renderer.set_transform(self.objects[index], scene.objects[index].world_from_mesh);
            moved.map_err(refused("objects", index))?;
        }
        add_new_lights(&mut self.renderer, scene, &self.options, &mut self.lights)?;
        for &index in &scene.moving.lights {
            let (light, shadow) = core_light(&scene.lights[index], self.options.filter);
            self.renderer.set_light(self.lights[index], light, shadow).map_err(refused("lights", index))?;
        }
        Ok(())
    }
}

impl ScenePath for CorePath {
    fn draw(&mut self, gpu: &Gpu, scene: &Scene, target: &Target) -> Result<(), DrawError> {
        if self.sized.size != target.size {
            self.sized =
                SizedParts::new(gpu, target.size, self.renderer.view(self.view)?.target, &self.options)?;
        }
        self.follow(scene)?;
        let Self { renderer, sized, view, lights, .. } = self;
        let camera = core_camera(scene, target.size);
        renderer.set_camera(*view, camera)?;
        if let Some(reader) = &mut sized.depth_reader {
            renderer.shadows_mut().set_visible_depth(*view, reader.latest())?;
        }
        let report = renderer.prepare()?;
        let light_of = |shadow| {
            lights.iter().position(|&light| renderer.shadow_of(light).is_ok_and(|own| own == Some(shadow)))
        };
        self.statistics.record(&report, light_of);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let [r, g, b] = self.options.background(scene).as_dvec3().to_array();
        let timestamps =
            self.query_set.as_ref().map(|query_set| FrameTimestamps::from_query_set(query_set, 0));
        renderer.render_with(
            &mut encoder,
            *view,
            (&target.view, &sized.attachments),
            wgpu::Color { r, g, b, a: 1.0 },
            &timestamps.unwrap_or_default(),
        )?;
        if let Some(reader) = &mut sized.depth_reader {
            reader.measure(&mut encoder, camera);
        }
        if let Some(overlay) = &self.overlay {
            let mut pass = target.begin_overlay(&mut encoder, self.options.slices_as_inset);
            overlay.draw(&gpu.queue, &mut pass, renderer.shadows(), *view)?;
        }
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn set_timestamp_queries(&mut self, query_set: wgpu::QuerySet) {
        self.query_set = Some(query_set);
    }

    fn statistics(&self) -> Statistics {
        self.statistics.clone()
    }
}

/// A scene's camera as the core paths use it, for a target of `size`.
pub fn core_camera(scene: &Scene, size: UVec2) -> inpass::Camera {
    let clip_from_view = scene.camera.clip_from_view(size.x as f32 / size.y as f32);
    inpass::Camera::new(scene.camera.view_from_world(), clip_from_view).with_size(size.x, size.y)
}

fn set_pose(
    renderer: &mut ForwardRenderer,
    mesh: MeshHandle,
    pose: &Option<Pose>,
) -> Result<(), inpass::Error> {
    pose.as_ref().map_or(Ok(()), |pose| renderer.set_pose(mesh, &pose.joints, &pose.morph_weights))
}

/// Adds the lights at the end of the scene's list that have no handle yet.
fn add_new_lights(
    renderer: &mut ForwardRenderer,
    scene: &Scene,
    options: &DrawOptions,
    handles: &mut Vec<LightHandle>,
) -> Result<(), DrawError> {
    for (index, light) in scene.lights.iter().enumerate().skip(handles.len()) {
        let (light, shadow) = core_light(light, options.filter);
        handles.push(renderer.add_light(light, shadow).map_err(refused("lights", index))?);
    }
    Ok(())
}

fn add_meshes(renderer: &mut ForwardRenderer, scene: &Scene) -> Result<Vec<MeshHandle>, DrawError> {
    let mut handles = Vec::new();
    for (index, mesh) in scene.meshes.iter().enumerate() {
        let handle = renderer.add_mesh(&mesh.data).map_err(refused("meshes", index))?;
        set_pose(renderer, handle, &mesh.pose).map_err(refused("meshes", index))?;
        handles.push(handle);
    }
    Ok(handles)
}

fn add_objects(
    renderer: &mut ForwardRenderer,
    gpu: &Gpu,
    scene: &Scene,
    meshes: &[MeshHandle],
) -> Result<Vec<ObjectHandle>, DrawError> {
    let mut textures = TextureCache::default();
    let mut materials = Vec::new();
    for material in &scene.materials {
        materials.push(renderer.add_material(upload(gpu, &mut textures, material, scene.srgb)?));
    }
    let add = |(index, object): (usize, &crate::scene::Object)| {
        let placed =
            forward::Object::new(meshes[object.mesh], materials[object.material], object.world_from_mesh);
        let (tint, casts, receives) = (object.color.extend(1.0), object.casts, object.receives);
        renderer
            .add_object(forward::Object { tint, casts, receives, ..placed })
            .map_err(refused("objects", index))
    };
    scene.objects.iter().enumerate().map(add).collect()
}

fn upload(
    gpu: &Gpu,
    textures: &mut TextureCache,
    material: &Material,
    srgb: bool,
) -> Result<PbrMaterial, DrawError> {
    let Material::Pbr(pbr) = material else { return Ok(PbrMaterial::default()) };
    let mut texture = |mapped: &Option<MappedTexture>| -> Result<_, DrawError> {
        let Some(MappedTexture { texture, uv_set }) = mapped else { return Ok(None) };
        let uploaded = textures.get(&gpu.device, &gpu.queue, texture, srgb)?;
        Ok(Some(forward::Texture { view: uploaded.view, sampler: uploaded.sampler, uv_set: *uv_set }))
    };
    Ok(PbrMaterial {
        base_color_texture: texture(&pbr.base_color_texture)?,
        metallic_roughness_texture: texture(&pbr.metallic_roughness_texture)?,
        normal_texture: texture(&pbr.normal_texture)?,
        occlusion_texture: texture(&pbr.occlusion_texture)?,
        emissive_texture: texture(&pbr.emissive_texture)?,
        ..pbr.factors.clone()
    })
}
