//! A small scene in the host, and pictures of it.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{Vec3, Vec4, vec3};
use inpass::forward::Attribute;
use inpass_legacy::*;

pub use crate::offscreen::Gpu;

pub const WHITE: u8 = 255;
/// White under a shadow of the default intensity.
pub const SHADOWED: u8 = 77;

/// Tests take turns, because a GL context belongs to one thread at a time. A validation error panics.
pub fn gpu() -> MutexGuard<'static, Gpu> {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Gpu::new().unwrap().into());
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A white, unlit floor at y = 0 that receives, seen from above and in front. Its target is linear, so in the legacy
/// look a pixel of the floor is the shadows' factor.
pub struct Set {
    pub assets: AssetManager,
    pub root: Node,
    pub floor: Geometry,
    pub view_port: ViewPort,
    pub manager: RenderManager,
    pub format: wgpu::TextureFormat,
    pub statistics: FrameStatistics,
    pub gpu: MutexGuard<'static, Gpu>,
}

impl Set {
    pub fn new() -> Self {
        let (gpu, root) = (gpu(), Node::new("root"));
        let mut camera = Camera::new(192, 144);
        camera.set_frustum_perspective(45.0, 4.0 / 3.0, 0.5, 100.0);
        let mut set = Self {
            assets: AssetManager::new(),
            floor: Geometry::new("floor", &Mesh::cuboid(200.0, 0.0, 200.0)),
            view_port: ViewPort::new("main", camera),
            manager: RenderManager::new(&gpu.device, &gpu.queue),
            format: wgpu::TextureFormat::Rgba8Unorm,
            statistics: FrameStatistics::default(),
            root,
            gpu,
        };
        set.floor.set_material(&set.unshaded(Vec3::ONE));
        set.floor.set_shadow_mode(ShadowMode::Receive);
        set.root.attach_child(&set.floor).unwrap();
        set.view_port.attach_scene(&set.root);
        set.look(vec3(0.0, 9.0, 11.0), Vec3::ZERO);
        set
    }

    pub fn is_gl(&self) -> bool {
        self.gpu.device.adapter_info().backend == wgpu::Backend::Gl
    }

    pub fn look(&mut self, from: Vec3, at: Vec3) {
        self.view_port.get_camera_mut().set_location(from);
        self.view_port.get_camera_mut().look_at(at, Vec3::Y);
    }

    pub fn unshaded(&self, color: Vec3) -> Material {
        let material = Material::new(&self.assets, BuiltIn::Unshaded.asset_name()).unwrap();
        material.set_color("Color", color.extend(1.0)).unwrap();
        material
    }

    pub fn lighting(&self) -> Material {
        Material::new(&self.assets, BuiltIn::Lighting.asset_name()).unwrap()
    }

    /// Adds a white geometry that casts and receives.
    pub fn add(&self, mesh: &Mesh, position: Vec3) -> Geometry {
        let geometry = Geometry::new("thing", mesh);
        geometry.set_material(&self.unshaded(Vec3::ONE));
        geometry.set_local_translation(position);
        geometry.set_shadow_mode(ShadowMode::CastAndReceive);
        self.root.attach_child(&geometry).unwrap();
        geometry
    }

    /// Adds a thin slab that casts but is not drawn, so that the floor beneath it can be seen.
    pub fn add_caster(&self, center: Vec3, half_width: f32, half_depth: f32) -> Geometry {
        let slab = self.add(&Mesh::cuboid(half_width, 0.01, half_depth), center);
        slab.get_material()
            .unwrap()
            .get_additional_render_state()
            .set_face_cull_mode(FaceCullMode::FrontAndBack);
        slab.set_shadow_mode(ShadowMode::Cast);
        slab
    }

    pub fn add_ambient(&self, level: f32) -> AmbientLight {
        let light = AmbientLight::new();
        light.set_color(Vec3::splat(level).extend(1.0));
        self.root.add_light(&light);
        light
    }

    pub fn add_sun(&self, direction: Vec3) -> DirectionalLight {
        let light = DirectionalLight::new();
        light.set_direction(direction);
        self.root.add_light(&light);
        light
    }

    /// It shines straight down.
    pub fn add_spot(&self, position: Vec3) -> SpotLight {
        let light = SpotLight::new();
        light.set_position(position);
        light.set_spot_inner_angle(0.8).unwrap();
        light.set_spot_outer_angle(0.9).unwrap();
        self.root.add_light(&light);
        light
    }

    pub fn add_point(&self, position: Vec3) -> PointLight {
        let light = PointLight::new();
        light.set_position(position);
        self.root.add_light(&light);
        light
    }

    pub fn shadow_sun(
        &mut self,
        light: &DirectionalLight,
        size: u32,
        splits: u32,
    ) -> DirectionalLightShadowRenderer {
        let renderer = DirectionalLightShadowRenderer::new(&self.assets, size, splits).unwrap();
        renderer.set_light(light);
        self.view_port.add_processor(renderer.clone());
        renderer
    }

    pub fn shadow_spot(&mut self, light: &SpotLight, size: u32) -> SpotLightShadowRenderer {
        let renderer = SpotLightShadowRenderer::new(&self.assets, size);
        renderer.set_light(light);
        self.view_port.add_processor(renderer.clone());
        renderer
    }

    pub fn shadow_point(&mut self, light: &PointLight, size: u32) -> PointLightShadowRenderer {
        let renderer = PointLightShadowRenderer::new(&self.assets, size);
        renderer.set_light(light);
        self.view_port.add_processor(renderer.clone());
        renderer
    }

    /// Adds a processor of its own with `filter` in it.
    pub fn add_filter(&mut self, filter: impl Filter) -> FilterPostProcessor {
        let processor = FilterPostProcessor::new(&self.assets);
        processor.add_filter(filter);
        self.view_port.add_processor(processor.clone());
        processor
    }

    pub fn try_draw(&mut self) -> Result<Picture, HostError> {
        let camera = *self.view_port.get_camera();
        let target = self.gpu.target((camera.get_width(), camera.get_height()), self.format);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.statistics =
            self.manager.render_view_port(&mut self.view_port, &mut encoder, Target::new(&target), 0.02)?;
        Ok(Picture { image: self.gpu.finish(encoder, &target).unwrap(), camera })
    }

    pub fn draw(&mut self) -> Picture {
        self.try_draw().unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn slices(&self) -> &[inpass::PlannedSlice] {
        &self.view_port.shadows().unwrap().0.plan().slices
    }
}

pub struct Picture {
    pub image: image::RgbaImage,
    pub camera: Camera,
}

impl Picture {
    /// The colour of the pixel that shows a point in the world.
    pub fn at(&self, point: Vec3) -> [u8; 3] {
        let screen = self.camera.get_screen_coordinates(point);
        assert!(screen.min_element() >= 0.0, "{point} is out of view");
        let [r, g, b, _] = self.image[(screen.x as u32, self.image.height() - 1 - screen.y as u32)].0;
        [r, g, b]
    }

    /// The green of a point on the floor.
    pub fn floor(&self, x: f32, z: f32) -> u8 {
        self.at(vec3(x, 0.0, z))[1]
    }

    /// The pixels whose green is in `levels`.
    pub fn count(&self, levels: impl std::ops::RangeBounds<u8>) -> usize {
        self.image.pixels().filter(|pixel| levels.contains(&pixel[1])).count()
    }

    /// The pixels of a white floor that are partly in a shadow of the default intensity.
    pub fn penumbra(&self) -> usize {
        self.count(SHADOWED + 3..WHITE - 2)
    }

    /// The pixels at which a channel differs by more than `levels`.
    pub fn differences(&self, other: &Self, levels: u8) -> usize {
        let pairs = self.image.pixels().zip(other.image.pixels());
        pairs.filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > levels)).count()
    }
}

#[track_caller]
pub fn assert_level(found: u8, expected: u8) {
    assert_color([found; 3], [expected; 3]);
}

#[track_caller]
pub fn assert_color(found: [u8; 3], expected: [u8; 3]) {
    assert!(
        (0..3).all(|channel| found[channel].abs_diff(expected[channel]) <= 3),
        "{found:?} is not {expected:?}"
    );
}

/// A texture of one row, sampled without filtering.
pub fn texture(texels: &[[u8; 4]]) -> Texture {
    let size = [texels.len() as u32, 1, 1];
    let image = Image::new(
        TextureType::TwoDimensional,
        size,
        ImageFormat::Rgba8,
        ColorSpace::Linear,
        texels.concat(),
    );
    let mut texture = Texture::new(image.unwrap());
    texture.set_min_filter(MinFilter::NearestNoMipMaps);
    texture.set_mag_filter(MagFilter::Nearest);
    texture
}

/// Makes every vertex follow one bone.
pub fn bind_to_bone(geometry: &Geometry, bone: u8) {
    geometry.get_mesh().update(|data| {
        let values = [(Attribute::Joints, Vec4::X * f32::from(bone)), (Attribute::Weights, Vec4::X)];
        data.attributes
            .extend(values.map(|(attribute, value)| (attribute, vec![value; data.positions.len()])));
    });
}
