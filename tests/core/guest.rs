//! The core alone, as a guest in someone else's renderer: their buffers, their casters, their light cameras.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, vec3};
use inpass::*;
use wgpu::{BufferUsages, IndexFormat, VertexFormat};

use crate::gpu::{Gpu, gpu};
use crate::probe::Probe;
use crate::shapes;

const SQUARE: [Vec3; 4] =
    [vec3(-0.5, 0.0, -0.5), vec3(0.5, 0.0, -0.5), vec3(-0.5, 0.0, 0.5), vec3(0.5, 0.0, 0.5)];
const LIFT: Mat4 =
    Mat4::from_cols(glam::Vec4::X, glam::Vec4::Y, glam::Vec4::Z, glam::vec4(0.0, 2.0, 0.0, 1.0));

/// A renderer with a sun overhead and no receivers listed, probed under the origin and two units along x.
struct Guest<'a> {
    gpu: &'a Gpu,
    shadows: PreShadowArrayRenderer,
    view: ViewId,
    light: LightId,
    probe: Probe<'a>,
}

impl<'a> Guest<'a> {
    fn new(gpu: &'a Gpu) -> Self {
        let mut shadows = PreShadowArrayRenderer::new(&gpu.device, Settings::default()).unwrap();
        let view = shadows.add_view(shapes::camera(vec3(0.0, 6.0, 6.0), Vec3::ZERO)).unwrap();
        let light = shadows.add_light(DirectionalLight::new(Vec3::NEG_Y)).unwrap();
        Self {
            gpu,
            shadows,
            view,
            light,
            probe: Probe::new(gpu, &[vec3(0.1, 0.0, 0.2), vec3(2.1, 0.0, 0.2)]),
        }
    }

    fn add_square(&mut self) -> (MeshId, CasterId) {
        let positions = VertexStream::positions(
            &self.gpu.buffer(&[0, 1, 2, 1, 3, 2].map(|i| SQUARE[i]), BufferUsages::VERTEX),
            12,
        );
        let mesh = self.shadows.add_mesh(positions, None, Bounds::from_points(SQUARE)).unwrap();
        (mesh, self.shadows.add_caster(mesh, LIFT).unwrap())
    }

    fn prepare(&mut self) -> FrameReport {
        self.shadows.prepare(&self.gpu.device, &self.gpu.queue).unwrap().clone()
    }

    fn frame(&mut self) -> Vec<u8> {
        self.prepare();
        self.probe.visibilities(&self.shadows, self.view, self.light)
    }
}

#[test]
fn meshes_cast_from_interleaved_buffers_with_any_indices() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    let interleaved =
        gpu.buffer(&SQUARE.map(|position| [Vec3::NAN, position, Vec3::NAN]), BufferUsages::VERTEX);
    let positions = VertexStream::new(&interleaved, 12, 36, VertexFormat::Float32x3);
    let short =
        Indices::new(&gpu.buffer(&[0_u16, 1, 2, 1, 3, 2], BufferUsages::INDEX), IndexFormat::Uint16, 6);
    let buffer = gpu.buffer(&[0_u32, 0, 0, 0, 1, 2, 1, 3, 2], BufferUsages::INDEX);
    for indices in [short, Indices { buffer, format: IndexFormat::Uint32, range: 3..9 }] {
        let mesh = guest.shadows.add_mesh(positions.clone(), indices, Bounds::from_points(SQUARE)).unwrap();
        let caster = guest.shadows.add_caster(mesh, LIFT).unwrap();
        assert_eq!(guest.frame(), [0, 255]);
        guest.shadows.remove_caster(caster).unwrap();
        assert_eq!(guest.frame(), [255, 255]);
    }
    guest.add_square();
    assert_eq!(guest.frame(), [0, 255]);
}

#[test]
fn with_no_receivers_listed_every_light_works_under_an_infinite_projection() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    guest.add_square();
    let projection = directx::perspective_infinite_reverse(0.8, 1.3, 0.1);
    guest
        .shadows
        .set_camera(guest.view, shapes::camera_with(vec3(0.0, 1.0, 6.0), Vec3::Y * 0.5, projection))
        .unwrap();
    assert_eq!(guest.frame(), [0, 255]);
    guest.shadows.set_light(guest.light, PointLight::new(Vec3::Y * 5.0, f32::INFINITY)).unwrap();
    assert_eq!(guest.frame(), [0, 255]);
    guest.shadows.set_light(guest.light, SpotLight::new(Vec3::Y * 5.0, Vec3::NEG_Y, f32::INFINITY)).unwrap();
    assert_eq!(guest.frame(), [0, 255]);
}

struct Shifted {
    program: CasterProgram,
    group: wgpu::BindGroup,
}

impl CustomCaster for Shifted {
    fn program(&self) -> CasterProgram {
        self.program.clone()
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, batch: &CasterBatch) {
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..6, batch.instances.clone());
    }
}

fn shifted(gpu: &Gpu, shift: &wgpu::Buffer, entry_point: &str) -> Box<Shifted> {
    let layout =
        util::group_layout(&gpu.device, "shift", &util::layout_entries(0, &[util::uniform_type(false)]));
    let group = util::bind_group(&gpu.device, "shift", &layout, [shift.as_entire_binding()]);
    let module = util::wgsl_module(&gpu.device, "shift", &[CASTER_WGSL, include_str!("guest.wgsl")]);
    let vertex = (module, entry_point.to_owned());
    let program = CasterProgram {
        vertex,
        fragment: None,
        bind_groups: vec![layout],
        vertex_buffers: vec![],
        faces: Faces::Both,
    };
    Box::new(Shifted { program, group })
}

#[test]
fn a_caster_that_displaces_itself_is_drawn_again_without_being_told() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    let shift = gpu.buffer(&[0.0_f32; 4], BufferUsages::UNIFORM | BufferUsages::COPY_DST);
    let bounds = Bounds::from_points(SQUARE).grown(2.0);
    let faulty = guest.shadows.add_custom_mesh(shifted(&gpu, &shift, "misspelt"), bounds);
    assert!(matches!(faulty, Err(Error::Refused { message, .. }) if message.contains("misspelt")));

    let mesh = guest.shadows.add_custom_mesh(shifted(&gpu, &shift, "square"), bounds).unwrap();
    guest.shadows.add_caster(mesh, LIFT).unwrap();
    let refusal = guest.shadows.simplify_mesh(mesh, &SQUARE, &[0, 1, 2]).unwrap_err();
    assert!(refusal.to_string().contains("solid"), "{refusal}");
    assert_eq!(guest.frame(), [0, 255]);
    gpu.queue.write_buffer(&shift, 0, bytemuck::bytes_of(&2.0_f32));
    assert_eq!(guest.frame(), [255, 0]);
}

struct OwnCamera {
    source: LightSource,
    projection: Mat4,
}

impl ShadowMap for OwnCamera {
    fn source(&self) -> LightSource {
        self.source
    }

    fn options(&self) -> ShadowOptions {
        ShadowOptions { size: 100, ..Default::default() }
    }

    fn slice_count(&self) -> usize {
        1
    }

    fn fit(&self, scene: &FitScene) -> Vec<ShadowMapSlice> {
        vec![ShadowMapSlice::from_camera(
            scene,
            view::look_at_mat4(Vec3::Y * 5.0, Vec3::ZERO, Vec3::Z),
            self.projection,
        )]
    }
}

#[test]
fn a_shadow_map_can_bring_its_own_camera() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    guest.add_square();
    let spot = LightSource::Spot { position: Vec3::Y * 5.0, range: 10.0 };
    let sun = LightSource::Directional { direction: Vec3::NEG_Y };
    for (source, projection, expected) in [
        (spot, directx::perspective(1.2, 1.0, 0.5, 10.0), [0, 255]),
        (sun, directx::orthographic(-3.0, 3.0, -3.0, 3.0, 0.0, 10.0), [0, 255]),
        (sun, Mat4::NAN, [255, 255]),
    ] {
        guest.shadows.set_light(guest.light, OwnCamera { source, projection }).unwrap();
        assert_eq!(guest.frame(), expected);
    }
}

#[test]
fn a_frame_that_was_prepared_but_never_rendered_loses_nothing() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    let (_, caster) = guest.add_square();
    assert_eq!(guest.frame(), [0, 255]);
    guest.shadows.set_transform(caster, Mat4::from_translation(Vec3::X * 2.0) * LIFT).unwrap();
    guest.prepare();
    assert_eq!(guest.frame(), [255, 0]);
}

#[test]
fn either_precision_can_be_forced() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    guest.add_square();
    use wgpu::TextureFormat::{Depth16Unorm, Depth32Float};
    for (depth_precision, format) in
        [(DepthPrecision::Bits32, Depth32Float), (DepthPrecision::Bits16, Depth16Unorm)]
    {
        guest.shadows.set_settings(Settings { depth_precision, ..Default::default() }).unwrap();
        assert_eq!(guest.frame(), [0, 255]);
        assert_eq!(guest.shadows.array().texture().format(), format);
    }
}

#[test]
fn anything_can_be_removed_between_prepare_and_render() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    let (mesh, caster) = guest.add_square();
    guest.prepare();
    guest.shadows.remove_caster(caster).unwrap();
    guest.shadows.remove_mesh(mesh).unwrap();
    guest.shadows.remove_light(guest.light).unwrap();
    guest.probe.read(&guest.shadows, guest.view, guest.light);
    assert_eq!(guest.frame(), [255, 255], "a removed light's index shadows nothing");
    guest.prepare();
    guest.shadows.remove_view(guest.view).unwrap();
    gpu.submit(|encoder| guest.shadows.render(encoder));
    assert_eq!(guest.shadows.bind_group(guest.view), Err(Error::StaleHandle { kind: "view" }));
}

#[test]
fn bad_input_is_named_and_leaves_the_renderer_usable() {
    let gpu = gpu();
    let mut guest = Guest::new(&gpu);
    let (mesh, caster) = guest.add_square();
    let (gone_mesh, gone) = guest.add_square();
    let (shadows, light, view) = (&mut guest.shadows, guest.light, guest.view);
    shadows.remove_caster(gone).unwrap();
    shadows.remove_mesh(gone_mesh).unwrap();
    let sun = DirectionalLight::new(Vec3::NEG_Y);
    let sized = |size| DirectionalLight { shadow: ShadowOptions { size, ..Default::default() }, ..sun };
    let (vertices, bounds) = (gpu.buffer(&SQUARE, BufferUsages::VERTEX), Bounds::from_points(SQUARE));
    let positions = VertexStream::positions(&vertices, 12);
    let unprepared = shadows.add_view(shapes::camera(Vec3::ONE, Vec3::ZERO)).unwrap();
    let errors = [
        shadows.set_light(light, DirectionalLight::new(Vec3::ZERO)),
        shadows.set_light(light, DirectionalLight { splits: 5, ..sun }),
        shadows.set_light(light, DirectionalLight { distance: Some(-1.0), ..sun }),
        shadows.set_light(light, sized(0)),
        shadows.set_light(light, sized(1 << 20)),
        shadows.set_light(light, PointLight::new(Vec3::NAN, 1.0)),
        shadows.set_light(light, PointLight::new(Vec3::ZERO, 0.0)),
        shadows.set_transform(caster, Mat4::NAN),
        shadows.set_transform(gone, LIFT),
        shadows.add_caster(gone_mesh, LIFT).map(drop),
        shadows.remove_mesh(mesh),
        shadows.set_camera(view, Camera::new(Mat4::IDENTITY, Mat4::ZERO)),
        shadows.set_camera(view, Camera::new(Mat4::from_scale(Vec3::splat(2.0)), Mat4::IDENTITY)),
        shadows.set_visible_depth(view, Some(2.0..f32::NAN)),
        shadows.bind_group(unprepared).map(drop),
        shadows.add_mesh(positions.clone(), None, Bounds::new(Vec3::ONE, Vec3::ZERO)).map(drop),
        shadows.add_mesh(VertexStream { count: 5, ..positions.clone() }, None, bounds).map(drop),
        shadows.add_mesh(VertexStream::positions(&vertices, 6), None, bounds).map(drop),
        shadows.add_mesh(positions, Indices::new(&vertices, IndexFormat::Uint16, 3), bounds).map(drop),
        shadows.set_settings(Settings { memory_budget: 0, ..Default::default() }),
        shadows.set_settings(Settings { mesh_error_texels: 2.0, ..Default::default() }),
        shadows.simplify_mesh(mesh, &SQUARE, &[0, 1, 4]),
    ];
    insta::assert_snapshot!(errors.map(|error| error.unwrap_err().to_string()).join("\n"));
    assert_eq!(guest.frame(), [0, 255]);
}
