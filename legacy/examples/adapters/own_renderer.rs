//! Both adapters in a plain wgpu renderer, without the host.

use glam::{Mat4, Vec3, vec3};
use inpass::{Bounds, PreShadowArrayRenderer, VertexStream, util};
use inpass_legacy::{Camera, LegacyShadowRenderer, PostPass, PostPassShadow, Target};
use wgpu::{BufferUsages, TextureFormat};

use super::offscreen::{Failure, Gpu};

/// A floor, and a triangle that floats above it.
const TRIANGLES: [[Vec3; 3]; 2] = [
    [vec3(-30.0, 0.0, 10.0), vec3(30.0, 0.0, 10.0), vec3(0.0, 0.0, -30.0)],
    [vec3(-2.0, 2.0, 2.0), vec3(2.0, 2.0, 2.0), vec3(0.0, 2.0, -2.0)],
];

pub fn draw(
    gpu @ Gpu { device, queue }: &Gpu,
    camera: &Camera,
    renderer: &mut impl LegacyShadowRenderer,
    post_pass: &mut impl PostPassShadow,
) -> Result<image::RgbaImage, Failure> {
    let size = (camera.get_width(), camera.get_height());
    let (color, depth) =
        (gpu.target(size, TextureFormat::Rgba8UnormSrgb), gpu.target(size, TextureFormat::Depth32Float));
    let vertices = util::filled_buffer(device, "triangles", &TRIANGLES, BufferUsages::VERTEX);

    let mut shadows = PreShadowArrayRenderer::new(device, Default::default())?;
    let bounds = Bounds::from_points(TRIANGLES.as_flattened().iter().copied());
    let mesh = shadows.add_mesh(VertexStream::positions(&vertices, 12), None, bounds)?;
    shadows.add_caster(mesh, Mat4::IDENTITY)?;
    let view =
        shadows.add_view(inpass::Camera::new(camera.get_view_matrix(), camera.reversed_projection()))?;
    // On later frames, give the new map to `set_light`.
    let light = shadows.add_light(renderer.shadow_map(camera).ok_or("the arena is out of view")?)?;
    shadows.prepare(device, queue)?;

    let mut encoder = device.create_command_encoder(&Default::default());
    shadows.render(&mut encoder);
    draw_scene(device, &mut encoder, camera, &vertices, [&color, &depth]);
    post_pass.darken(&mut PostPass {
        device,
        queue,
        encoder: &mut encoder,
        target: Target::new(&color),
        depth: &depth,
        receiver_mask: None,
        shadows: &shadows,
        view,
        light,
        parameters: renderer.base().parameters(renderer.get_light().get_type(), camera),
    })?;
    gpu.finish(encoder, &color)
}

fn draw_scene(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    camera: &Camera,
    vertices: &wgpu::Buffer,
    [color, depth]: [&wgpu::TextureView; 2],
) {
    let module = &device.create_shader_module(wgpu::include_wgsl!("own_renderer.wgsl"));
    let attributes = &wgpu::vertex_attr_array![0 => Float32x3];
    let buffers =
        &[Some(wgpu::VertexBufferLayout { array_stride: 12, step_mode: Default::default(), attributes })];
    let (entry_point, targets) = (None, &[Some(color.texture().format().into())]);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        vertex: wgpu::VertexState { module, entry_point, buffers, compilation_options: Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            targets,
            compilation_options: Default::default(),
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: depth.texture().format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        label: None,
        layout: None,
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let clip_from_world = camera.reversed_projection() * camera.get_view_matrix();
    let uniform = util::filled_buffer(device, "camera", &[clip_from_world], BufferUsages::UNIFORM);
    let group =
        util::bind_group(device, "camera", &pipeline.get_bind_group_layout(0), [uniform.as_entire_binding()]);

    let (color, depth) =
        ((color, wgpu::LoadOp::Clear(wgpu::Color::BLACK)), (depth, wgpu::LoadOp::Clear(0.0)));
    let mut pass = util::begin_pass(encoder, "scene", Some(color), Some(depth));
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.set_vertex_buffer(0, vertices.slice(..));
    pass.draw(0..6, 0..1);
}
