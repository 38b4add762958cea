//! A plain wgpu program, with its own buffers, pipeline and shader, that gains shadows without `forward`.
//!
//! `cargo run --example own_renderer` writes `own_renderer.png`. Each line that shadows took ends in `// inpass`.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Quat, Vec3, vec3};
use inpass::{
    Bounds, Camera, DirectionalLight, Indices, PreShadowArrayRenderer, Settings, ShadowBindings, VertexStream,
};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, IndexFormat, TextureFormat, TextureUsages, VertexStepMode};

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };
const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// Each box's centre, half size and colour.
const BOXES: [[Vec3; 3]; 4] = [
    [vec3(0.0, -0.1, 0.0), vec3(6.0, 0.1, 6.0), vec3(0.7, 0.7, 0.7)],
    [vec3(-2.0, 0.8, 0.0), vec3(0.8, 0.8, 0.8), vec3(0.8, 0.25, 0.15)],
    [vec3(1.0, 1.5, -1.5), vec3(0.3, 1.5, 0.3), vec3(0.15, 0.45, 0.8)],
    [vec3(1.0, 1.0, 1.8), vec3(1.0, 0.1, 0.6), vec3(0.8, 0.65, 0.2)],
];

type Failure = Box<dyn std::error::Error>;

fn main() -> Result<(), Failure> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    Ok(draw(&device, &queue)?.save("own_renderer.png")?)
}

/// Draws one frame.
pub fn draw(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<image::RgbaImage, Failure> {
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    let (cube_vertices, cube_indices) = cube();
    let vertices = buffer(bytemuck::cast_slice(&cube_vertices), BufferUsages::VERTEX);
    let indices = buffer(bytemuck::cast_slice(&cube_indices), BufferUsages::INDEX);
    let instances = buffer(bytemuck::cast_slice(&BOXES), BufferUsages::VERTEX);
    let transforms =
        BOXES.map(|[center, half_size, _]| Mat4::from_translation(center) * Mat4::from_scale(half_size));
    let sun_direction = vec3(0.7, -0.8, 0.3).normalize();
    let view_from_world = view::look_at_mat4(vec3(3.0, 6.0, 9.0), Vec3::ZERO, Vec3::Y);
    let projection = directx::perspective(0.7, SIZE.width as f32 / SIZE.height as f32, 0.1, 100.0);

    let mut shadows = PreShadowArrayRenderer::new(device, Settings::default())?; // inpass
    let sun = shadows.add_light(DirectionalLight::new(sun_direction))?; // inpass
    let view = shadows.add_view(Camera::new(view_from_world, projection))?; // inpass
    let positions = VertexStream::positions(&vertices, 24); // inpass
    let triangles = Indices::new(&indices, IndexFormat::Uint16, 36); // inpass
    let mesh = shadows.add_mesh(positions, triangles, Bounds::new(-Vec3::ONE, Vec3::ONE))?; // inpass
    transforms.iter().try_for_each(|&transform| shadows.add_caster(mesh, transform).map(drop))?; // inpass
    let source = ShadowBindings::group(1).wgsl() + include_str!("own_renderer.wgsl"); // inpass
    let shadow_layout = shadows.bind_group_layout(); // inpass
    let sun_shadow = sun.index(); // inpass

    let pipeline = pipeline(device, source, shadow_layout);
    let frame = [
        bytemuck::bytes_of(&(projection * view_from_world)),
        bytemuck::bytes_of(&-sun_direction),
        &sun_shadow.to_ne_bytes(),
    ]
    .concat();
    let frame = buffer(&frame, BufferUsages::UNIFORM);
    let frame_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: frame.as_entire_binding() }],
    });
    let color = target(device, COLOR, TextureUsages::COPY_SRC);
    let depth = target(device, DEPTH, TextureUsages::empty());

    // From here on it is the same every frame, after `set_camera` and `set_transform` for whatever moved.
    let mut encoder = device.create_command_encoder(&Default::default());
    shadows.prepare(device, queue)?; // inpass
    shadows.render(&mut encoder); // inpass
    let mut pass = begin_pass(&mut encoder, &color, &depth);
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &frame_group, &[]);
    pass.set_bind_group(1, shadows.bind_group(view)?, &[]); // inpass
    pass.set_vertex_buffer(0, vertices.slice(..));
    pass.set_vertex_buffer(1, instances.slice(..));
    pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
    pass.draw_indexed(0..36, 0, 0..BOXES.len() as u32);
    drop(pass);

    let pixels = buffer(
        &vec![0; (SIZE.width * SIZE.height * 4) as usize],
        BufferUsages::COPY_DST | BufferUsages::MAP_READ,
    );
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE.width * 4), ..Default::default() };
    encoder.copy_texture_to_buffer(
        color.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        SIZE,
    );
    encoder.map_buffer_on_submit(&pixels, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = pixels.get_mapped_range(..)?.to_vec();
    Ok(image::RgbaImage::from_vec(SIZE.width, SIZE.height, bytes).ok_or("the picture is too short")?)
}

/// Positions and normals, interleaved, and indices.
fn cube() -> (Vec<[Vec3; 2]>, Vec<u16>) {
    let face = |normal: Vec3| {
        let turn = Quat::from_rotation_arc(Vec3::Z, normal);
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| [turn * vec3(x, y, 1.0), normal])
    };
    let vertices = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(face).collect();
    (vertices, (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| face * 4 + corner)).collect())
}

fn pipeline(
    device: &wgpu::Device,
    source: String,
    second_group: &wgpu::BindGroupLayout,
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let ty = wgpu::BindingType::Buffer {
        ty: Default::default(),
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entries = &[wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    }];
    let first_group =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let bind_group_layouts = &[Some(&first_group), Some(second_group)];
    let layout = device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
    let per_vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3];
    let per_box = wgpu::vertex_attr_array![2 => Float32x3, 3 => Float32x3, 4 => Float32x3];
    let buffers = &[
        Some(wgpu::VertexBufferLayout {
            array_stride: 24,
            step_mode: VertexStepMode::Vertex,
            attributes: &per_vertex,
        }),
        Some(wgpu::VertexBufferLayout {
            array_stride: 36,
            step_mode: VertexStepMode::Instance,
            attributes: &per_box,
        }),
    ];
    let (entry_point, targets) = (None, &[Some(COLOR.into())]);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        layout: Some(&layout),
        vertex: wgpu::VertexState { module, entry_point, buffers, compilation_options: Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            targets,
            compilation_options: Default::default(),
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        label: None,
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn target(device: &wgpu::Device, format: TextureFormat, usage: TextureUsages) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        size: SIZE,
        dimension: wgpu::TextureDimension::D2,
        label: None,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let sky = wgpu::Color { r: 0.3, g: 0.45, b: 0.7, a: 1.0 };
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(sky), ..Default::default() };
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            ops,
            depth_slice: None,
            resolve_target: None,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
