//! A small stage: a floor, lights, and a camera above them.

use glam::{Mat4, Vec3, vec3};
use inpass::forward::{
    Attachments, ForwardRenderer, LightHandle, LightShadow, MaterialHandle, MeshHandle, Object, ObjectHandle,
    PbrMaterial, Show, View,
};
use inpass::{
    Camera, DirectionalLight, Filter, FrameReport, Light, LightShape, PlannedSlice, PointLight, Settings,
    SpotLight, ViewId,
};

use crate::gpu::{FORMAT, Gpu};
use crate::shapes::{self, at};
use crate::shot::Shot;

/// Where the test lights are, as seen from the origin.
pub const LIGHT_POSITION: Vec3 = vec3(-4.0, 8.0, 0.0);

pub const FILTERS: [Filter; 5] = [
    Filter::Bilinear,
    Filter::Pcf3,
    Filter::Pcf5,
    Filter::Pcf7,
    Filter::ContactHardening { light_size: 0.02 },
];

/// A texel's width and height: in world units, or about that at unit distance for a lamp.
pub fn texel_size(slice: &PlannedSlice) -> [f32; 2] {
    let size =
        |i: usize| 2.0 / (slice.clip_from_world.row(i).truncate().length() * f64::from(slice.rect.size[i]));
    [0, 1].map(|i| (size(i) * 1e6).round() as f32 / 1e6)
}

pub fn sun() -> DirectionalLight {
    DirectionalLight::new(-LIGHT_POSITION)
}

pub fn spot() -> SpotLight {
    SpotLight::new(LIGHT_POSITION, -LIGHT_POSITION, 30.0)
}

pub fn point() -> PointLight {
    PointLight::new(LIGHT_POSITION, 30.0)
}

pub fn each_light() -> [LightShape; 3] {
    [sun().into(), spot().into(), point().into()]
}

/// A light that gives the origin about half of `color`.
pub fn light(shape: impl Into<LightShape>, color: Vec3) -> Light {
    let shape = shape.into();
    Light::new(shape, color * if matches!(shape, LightShape::Directional(_)) { 1.6 } else { 130.0 })
}

/// Where a light throws a point's shadow on the floor.
pub fn shadow_on_floor(light: LightShape, point: Vec3) -> Vec3 {
    let ray = match light {
        LightShape::Directional(sun) => sun.direction,
        LightShape::Spot(SpotLight { position, .. }) | LightShape::Point(PointLight { position, .. }) => {
            point - position
        }
    };
    point - ray * point.y / ray.y
}

pub struct Studio<'a> {
    pub gpu: &'a Gpu,
    pub forward: ForwardRenderer,
    pub view: ViewId,
    pub white: MaterialHandle,
    pub plane: MeshHandle,
    pub cube: MeshHandle,
    pub sphere: MeshHandle,
    pub floor: ObjectHandle,
    pub report: FrameReport,
}

impl<'a> Studio<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self::with(gpu, Some(Settings::default()))
    }

    pub fn with(gpu: &'a Gpu, settings: Option<Settings>) -> Self {
        let mut forward = ForwardRenderer::new(&gpu.device, &gpu.queue, settings).unwrap();
        forward.set_pipeline_cache(gpu.pipelines.clone());
        let view =
            forward.add_view(View::new(shapes::camera(vec3(2.0, 10.0, 9.0), Vec3::ZERO), FORMAT)).unwrap();
        let white = forward.add_material(PbrMaterial::default());
        let [plane, cube, sphere] =
            [shapes::plane(), shapes::cube(), shapes::sphere()].map(|mesh| forward.add_mesh(&mesh).unwrap());
        let floor = forward.add_object(Object::new(plane, white, at(Vec3::ZERO, Vec3::splat(20.0)))).unwrap();
        Self { gpu, forward, view, white, plane, cube, sphere, floor, report: FrameReport::default() }
    }

    pub fn add(&mut self, mesh: MeshHandle, transform: Mat4) -> ObjectHandle {
        self.forward.add_object(Object::new(mesh, self.white, transform)).unwrap()
    }

    pub fn add_cube(&mut self, position: Vec3, half_size: Vec3) -> ObjectHandle {
        self.add(self.cube, at(position, half_size))
    }

    pub fn edit(&mut self, handle: ObjectHandle, edit: impl FnOnce(&mut Object)) {
        let mut object = self.forward.object(handle).unwrap();
        edit(&mut object);
        self.forward.set_object(handle, object).unwrap();
    }

    pub fn add_light(&mut self, shape: impl Into<LightShape>) -> LightHandle {
        self.forward.add_light(light(shape, Vec3::ONE), LightShadow::Own).unwrap()
    }

    pub fn set_light(&mut self, handle: LightHandle, shape: impl Into<LightShape>) {
        self.forward.set_light(handle, light(shape, Vec3::ONE), LightShadow::Own).unwrap();
    }

    /// Adds a light, and shows its visibility.
    pub fn show_light(&mut self, shape: impl Into<LightShape>) -> LightHandle {
        let light = self.add_light(shape);
        self.edit_view(|view| view.show = Show::Visibility(light));
        light
    }

    pub fn edit_view(&mut self, edit: impl FnOnce(&mut View)) {
        let mut view = self.forward.view(self.view).unwrap();
        edit(&mut view);
        self.forward.set_view(self.view, view).unwrap();
    }

    pub fn set_camera(&mut self, camera: Camera) {
        self.forward.set_camera(self.view, camera).unwrap();
    }

    pub fn widest_texel(&self) -> f32 {
        self.forward.shadows().plan().slices.iter().flat_map(texel_size).fold(0.0, f32::max)
    }

    pub fn shoot(&mut self) -> Shot {
        self.shoot_views(&[self.view]).remove(0)
    }

    /// Draws views in one submission, over a white background.
    pub fn shoot_views(&mut self, ids: &[ViewId]) -> Vec<Shot> {
        self.report = self.forward.prepare().unwrap();
        let mut targets = Vec::new();
        self.gpu.submit(|encoder| {
            for &id in ids {
                let view = self.forward.view(id).unwrap();
                let size = view.camera.size.into();
                let (target, attachments) =
                    (self.gpu.target(size), Attachments::new(&self.gpu.device, size, view.target).unwrap());
                self.forward.render(encoder, id, (&target, &attachments), wgpu::Color::WHITE).unwrap();
                targets.push((target, view.camera));
            }
        });
        targets.into_iter().map(|(target, camera)| Shot { image: self.gpu.read(&target), camera }).collect()
    }
}
