//! `--path legacy`, `legacy-per-light` and `post-pass`: the old classes, on their host.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::UVec2;
use inpass::SliceOverlay;
use inpass::forward::Attribute;
use inpass_legacy::{
    AmbientLight, AssetManager, Bucket, Camera, FilterPostProcessor, Geometry, HostError, LightMode, Look,
    Material, MaterialError, Mesh, Node, RenderManager, ShadowMode, Transform, ViewPort,
};

use super::legacy_light::{LegacyLight, Processors};
use super::{DrawError, DrawOptions, Gpu, PathKind, ScenePath, Show, Statistics, Target};
use crate::scene::{self, Lens, Scene};

pub(super) struct LegacyPath {
    manager: RenderManager,
    view_port: ViewPort,
    options: DrawOptions,
    /// These two are in the order of the scene's lists.
    geometries: Vec<Geometry>,
    lights: Vec<LegacyLight>,
    /// The materials that hold a mesh's pose, with that mesh's place in the scene's list.
    posed: Vec<(usize, Material)>,
    overlay: Option<SliceOverlay>,
    /// The scene's time at the last frame.
    seconds: f64,
    statistics: Statistics,
}

impl LegacyPath {
    pub fn new(gpu: &Gpu, scene: &Scene, options: &DrawOptions) -> Result<Self, DrawError> {
        let new_only = [
            ("--show cascades", options.show == Show::Cascades),
            ("--filter", options.filter.is_some()),
            ("--depth-fit", options.depth_fit),
        ];
        if let Some((option, _)) = new_only.into_iter().find(|&(_, is_given)| is_given) {
            return Err(DrawError::NotForOldClasses(option));
        }
        let assets = AssetManager::new();
        options.asset_roots(scene).try_for_each(|root| assets.register_path(root))?;
        let mut manager = RenderManager::new(&gpu.device, &gpu.queue);
        if scene.light_mode == scene::LightMode::SinglePass {
            manager.set_preferred_light_mode(LightMode::SinglePass);
            manager.set_single_pass_light_batch_size(4);
        }
        let (root, mut view_port) = (Node::new("scene"), ViewPort::new("main", camera(scene, scene.size)));
        view_port.attach_scene(&root);
        view_port.set_background_color(options.background(scene).extend(1.0));
        view_port.set_samples(options.samples(scene));
        view_port.set_shadow_settings(inpass::Settings { cache: !options.no_cache, ..Default::default() });
        view_port.set_shows_only_shadows(options.show == Show::Visibility);
        if options.path == PathKind::LegacyPerLight && options.show != Show::Visibility {
            view_port.set_look(Look::PerLight);
        }
        let mut path = Self {
            manager,
            view_port,
            options: options.clone(),
            geometries: Vec::new(),
            lights: Vec::new(),
            posed: Vec::new(),
            overlay: None,
            seconds: 0.0,
            statistics: Statistics::default(),
        };
        path.add_geometries(&assets, &root, scene)?;
        path.add_lights(&assets, &root, scene)?;
        Ok(path)
    }

    fn add_geometries(&mut self, assets: &AssetManager, root: &Node, scene: &Scene) -> Result<(), HostError> {
        let meshes: Vec<_> = scene.meshes.iter().map(Mesh::from).collect();
        let mut materials = HashMap::new();
        for (index, object) in scene.objects.iter().enumerate() {
            let mesh = &scene.meshes[object.mesh];
            let posed_mesh = mesh.pose.as_ref().map(|_| object.mesh);
            let has_colors = mesh.data.attributes.contains_key(&Attribute::Color);
            let material = match materials.entry((
                object.material,
                object.color.to_array().map(f32::to_bits),
                has_colors,
                posed_mesh,
            )) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let material = entry.insert(material_of(assets, scene, object)?);
                    self.posed.extend(posed_mesh.map(|mesh| (mesh, material.clone())));
                    material
                }
            };
            let geometry = Geometry::new(&format!("objects[{index}]"), &meshes[object.mesh]);
            geometry.set_material(material);
            geometry.set_local_transform(Transform::from_transform_matrix(object.world_from_mesh));
            geometry.set_queue_bucket(if material.is_transparent() {
                Bucket::Transparent
            } else {
                Bucket::Inherit
            });
            geometry.set_shadow_mode(match (object.casts, object.receives) {
                (false, false) => ShadowMode::Off,
                (true, false) => ShadowMode::Cast,
                (false, true) => ShadowMode::Receive,
                (true, true) => ShadowMode::CastAndReceive,
            });
            root.attach_child(&geometry)?;
            self.geometries.push(geometry);
        }
        Ok(())
    }

    fn add_lights(&mut self, assets: &AssetManager, root: &Node, scene: &Scene) -> Result<(), DrawError> {
        let ambient = AmbientLight::new();
        ambient.set_color(scene.ambient.extend(1.0));
        root.add_light(&ambient);
        let only =
            (self.options.show == Show::Visibility).then(|| self.options.shown_light(scene)).transpose()?;
        let (filters, has_post_passes) =
            (FilterPostProcessor::new(assets), self.options.path == PathKind::PostPass);
        let mut processors =
            Processors { assets, view_port: &mut self.view_port, filters: &filters, has_post_passes };
        for (index, light) in scene.lights.iter().enumerate() {
            let mut hosted = LegacyLight::new(light)?;
            root.add_light(hosted.light());
            let is_shadowed = !self.options.no_shadows && only.is_none_or(|only| only == index);
            if let Some(shadow) = light.shadow.as_ref().filter(|_| is_shadowed) {
                let intensity = only.map_or(shadow.intensity, |_| Some(1.0));
                hosted.add_shadow(&scene::Shadow { intensity, ..shadow.clone() }, &mut processors)?;
            }
            self.lights.push(hosted);
        }
        self.view_port.add_processor(filters);
        Ok(())
    }

    fn follow(&mut self, scene: &Scene) -> Result<(), HostError> {
        for (mesh, material) in &self.posed {
            scene.meshes[*mesh].pose.as_ref().map_or(Ok(()), |pose| material.set_pose(pose))?;
        }
        for &index in &scene.moving.objects {
            self.geometries[index]
                .set_local_transform(Transform::from_transform_matrix(scene.objects[index].world_from_mesh));
        }
        scene.moving.lights.iter().for_each(|&index| self.lights[index].follow(&scene.lights[index]));
        Ok(())
    }
}

impl ScenePath for LegacyPath {
    fn draw(&mut self, gpu: &Gpu, scene: &Scene, target: &Target) -> Result<(), DrawError> {
        self.follow(scene)?;
        *self.view_port.get_camera_mut() = camera(scene, target.size);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let output = inpass_legacy::Target { view: &target.view, format: target.format };
        let tpf = (scene.seconds - std::mem::replace(&mut self.seconds, scene.seconds)).max(0.0) as f32;
        let frame = self.manager.render_view_port(&mut self.view_port, &mut encoder, output, tpf)?;
        let light_of = |map| {
            let light = self.view_port.light_of_shadow(map)?;
            self.lights.iter().position(|own| *own.light() == light)
        };
        self.statistics.record(&frame.shadows, light_of);
        self.statistics.picture_passes = frame.scene_passes + frame.post_passes;

        if let Some((shadows, view)) = self.view_port.shadows().filter(|_| self.options.show == Show::Slices)
        {
            let overlay = match &mut self.overlay {
                Some(overlay) => overlay,
                none => none.insert(SliceOverlay::new(&gpu.device, shadows, target.format)?),
            };
            overlay.draw(
                &gpu.queue,
                &mut target.begin_overlay(&mut encoder, self.options.slices_as_inset),
                shadows,
                view,
            )?;
        }
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn set_timestamp_queries(&mut self, query_set: wgpu::QuerySet) {
        self.view_port.set_timestamp_queries(Some((query_set, 0)));
    }

    fn statistics(&self) -> Statistics {
        self.statistics.clone()
    }
}

fn material_of(
    assets: &AssetManager,
    scene: &Scene,
    object: &scene::Object,
) -> Result<Material, MaterialError> {
    match &scene.materials[object.material] {
        scene::Material::Asset(name) => assets.load_material(name),
        scene::Material::Pbr(pbr) => {
            let mut tinted = pbr.clone();
            tinted.factors.base_color *= object.color.extend(1.0);
            Material::from_gltf(assets, &tinted, &scene.meshes[object.mesh])
        }
    }
}

fn camera(scene: &Scene, size: UVec2) -> Camera {
    let (scene::Camera { near, far, lens, .. }, aspect) = (scene.camera, size.x as f32 / size.y as f32);
    let mut camera = Camera::new(size.x, size.y);
    match lens {
        Lens::Perspective { fov_y } => camera.set_frustum_perspective(fov_y.to_degrees(), aspect, near, far),
        Lens::Orthographic { height } => {
            let (right, top) = (0.5 * height * aspect, 0.5 * height);
            camera.set_frustum(near, far, -right, right, top, -top);
        }
    }
    camera.set_location(scene.camera.position);
    camera.look_at_direction(scene.camera.direction(), scene.camera.usable_up());
    camera
}
