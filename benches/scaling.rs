//! The CPU time of edits and frames at two sizes: `cargo bench --bench scaling`. A ratio near 10 is linear.

use std::error::Error;
use std::f32::consts::TAU;
use std::time::Instant;

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec4, vec3};
use inpass::forward::{AlphaMode, ForwardRenderer, MeshData, Object, PbrMaterial};
use inpass::*;
use wgpu::util::DeviceExt;

type Outcome<T> = Result<T, Box<dyn Error>>;
type Benchmark = fn(&Gpu, usize) -> Outcome<f64>;

const TRIANGLE: [Vec3; 3] = [Vec3::ZERO, Vec3::Z, Vec3::X];
const FRAME_COUNT: u32 = 20;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

fn measure_ms(operation: impl FnOnce() -> Outcome<()>) -> Outcome<f64> {
    let start = Instant::now();
    operation()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// The least time that `draw_frame` reports for any of several frames.
fn measure_frame_ms(draw_frame: impl FnMut(u32) -> Outcome<f64>) -> Outcome<f64> {
    (0..FRAME_COUNT).map(draw_frame).try_fold(f64::INFINITY, |least, time| Ok(least.min(time?)))
}

fn get_grid_transform(index: usize) -> Mat4 {
    Mat4::from_translation(vec3((index % 317) as f32, (index % 3) as f32, (index / 317) as f32))
}

fn create_camera(offset: f32) -> Camera {
    let view_from_world =
        view::look_at_mat4(vec3(160.0 + offset, 200.0, 300.0), vec3(160.0, 0.0, 0.0), Vec3::Y);
    Camera::new(view_from_world, directx::perspective(1.2, 16.0 / 9.0, 0.5, 1000.0))
}

fn create_sun(frame: u32) -> DirectionalLight {
    DirectionalLight::new(vec3(0.01 * frame as f32, -1.0, 0.3))
}

fn create_mesh(positions: Vec<Vec3>, indices: Vec<u32>) -> MeshData {
    MeshData { normals: vec![Vec3::Y; positions.len()], positions, indices, ..Default::default() }
}

fn create_forward(gpu: &Gpu) -> Outcome<ForwardRenderer> {
    Ok(ForwardRenderer::new(&gpu.device, &gpu.queue, Some(Settings::default()))?)
}

fn create_scene(caster_count: usize) -> Outcome<(ShadowScene<()>, MeshId)> {
    let mut scene = ShadowScene::new(ArrayLimits::from(&wgpu::Limits::default()));
    let mesh = scene.insert_mesh((), Bounds::new(Vec3::ZERO, Vec3::ONE))?;
    (0..caster_count).try_for_each(|index| scene.add_caster(mesh, get_grid_transform(index)).map(drop))?;
    Ok((scene, mesh))
}

fn remove_distinct_meshes(gpu: &Gpu, count: usize) -> Outcome<f64> {
    let (mut forward, data) = (create_forward(gpu)?, create_mesh(TRIANGLE.into(), vec![0, 1, 2]));
    let material = forward.add_material(PbrMaterial::default());
    let mut objects = Vec::new();
    for index in 0..count {
        let mesh = forward.add_mesh(&data)?;
        objects.push((forward.add_object(Object::new(mesh, material, get_grid_transform(index)))?, mesh));
    }
    measure_ms(|| {
        Ok(objects.into_iter().try_for_each(|(object, mesh)| {
            forward.remove_object(object).and_then(|_| forward.remove_mesh(mesh))
        })?)
    })
}

fn recolor_cutout_materials(gpu: &Gpu, count: usize) -> Outcome<f64> {
    let mut forward = create_forward(gpu)?;
    let mut data = create_mesh(TRIANGLE.into(), vec![0, 1, 2]);
    data.attributes.insert(forward::Attribute::Color, vec![Vec4::ONE; 3]);
    let mesh = forward.add_mesh(&data)?;
    let create_material = |red| PbrMaterial {
        base_color: Vec4::ONE.with_x(red),
        alpha_mode: AlphaMode::Mask(0.5),
        ..Default::default()
    };
    let materials: Vec<_> = (0..count).map(|_| forward.add_material(create_material(1.0))).collect();
    for (index, &material) in materials.iter().enumerate() {
        forward.add_object(Object::new(mesh, material, get_grid_transform(index)))?;
    }
    measure_ms(|| {
        Ok(materials
            .into_iter()
            .try_for_each(|material| forward.set_material(material, create_material(0.5)))?)
    })
}

fn draw_distinct_meshes(gpu: &Gpu, count: usize) -> Outcome<f64> {
    let buffer = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&TRIANGLE.repeat(count)),
        usage: wgpu::BufferUsages::VERTEX,
    });
    let indices = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&[0_u32, 1, 2]),
        usage: wgpu::BufferUsages::INDEX,
    });
    let mut shadows = PreShadowArrayRenderer::new(&gpu.device, Settings::default())?;
    for index in 0..count {
        let offset = (index * size_of_val(&TRIANGLE)) as u64;
        let positions = VertexStream::new(&buffer, offset, 12, wgpu::VertexFormat::Float32x3);
        let indices = Indices::new(&indices, wgpu::IndexFormat::Uint32, 3);
        let mesh = shadows.add_mesh(positions, indices, Bounds::new(Vec3::ZERO, Vec3::ONE))?;
        shadows.add_caster(mesh, get_grid_transform(index))?;
    }
    let light = shadows.add_light(create_sun(0))?;
    shadows.add_view(create_camera(0.0))?;
    measure_frame_ms(|frame| {
        shadows.set_light(light, create_sun(frame))?;
        let mut commands = None;
        let time = measure_ms(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            shadows.prepare(&gpu.device, &gpu.queue)?;
            shadows.render(&mut encoder);
            commands = Some(encoder.finish());
            Ok(())
        });
        gpu.queue.submit(commands);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        time
    })
}

fn plan_views(_: &Gpu, count: usize) -> Outcome<f64> {
    let (mut scene, _) = create_scene(100)?;
    let shadow = ShadowOptions { size: 64, ..Default::default() };
    scene.add_light(DirectionalLight { shadow, ..create_sun(0) })?;
    let views = (0..count).map(|_| scene.add_view(create_camera(0.0))).collect::<Result<Vec<_>, _>>()?;
    let mut planner = Planner::new(Settings::default())?;
    measure_frame_ms(|frame| {
        views.iter().try_for_each(|&view| scene.set_camera(view, create_camera(frame as f32)))?;
        measure_ms(|| Ok(_ = planner.plan(&mut scene)))
    })
}

/// A cylinder whose caps are fans, so that all its triangles are slivers.
fn simplify_cylinder(gpu: &Gpu, triangle_count: usize) -> Outcome<f64> {
    let side_count = triangle_count as u32 / 4;
    let rim = (0..side_count).map(|index| (index as f32 / side_count as f32 * TAU).sin_cos());
    let positions =
        rim.flat_map(|(sin, cos)| [vec3(sin, 0.0, cos), vec3(sin, 1.0, cos)]).chain([Vec3::ZERO, Vec3::Y]);
    let center = 2 * side_count;
    let indices = (0..center).step_by(2).flat_map(|start| {
        let end = (start + 2) % center;
        [start, end, start + 1, end, end + 1, start + 1, center, end, start, center + 1, start + 1, end + 1]
    });
    let mut forward = create_forward(gpu)?;
    let mesh = forward.add_mesh(&create_mesh(positions.collect(), indices.collect()))?;
    measure_ms(|| Ok(forward.simplify_shadows(mesh)?))
}

fn plan_with_outlier(_: &Gpu, distance: usize) -> Outcome<f64> {
    let (mut scene, mesh) = create_scene(100_000)?;
    scene.add_caster(mesh, Mat4::from_translation(Vec3::X * distance as f32))?;
    scene.add_view(create_camera(0.0))?;
    let create_light = |frame: u32| PointLight::new(vec3(150.0 + frame as f32, 8.0, 100.0), 30.0);
    let light = scene.add_light(create_light(0))?;
    let mut planner = Planner::new(Settings::default())?;
    measure_frame_ms(|frame| {
        scene.set_light(light, create_light(frame))?;
        measure_ms(|| Ok(_ = planner.plan(&mut scene)))
    })
}

fn main() -> Outcome<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let required_features = adapter.features() & DeviceTier::OPTIONAL_FEATURES;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    let gpu = Gpu { device, queue };
    let benchmarks: [(&str, Benchmark, [usize; 2]); _] = [
        ("Remove distinct meshes", remove_distinct_meshes, [1_000, 10_000]),
        ("Recolor cut-out materials", recolor_cutout_materials, [1_000, 10_000]),
        ("Draw distinct meshes from one buffer", draw_distinct_meshes, [1_000, 10_000]),
        ("Plan views", plan_views, [100, 1_000]),
        ("Build the LODs of a cylinder, by triangles", simplify_cylinder, [10_000, 100_000]),
        ("Plan 100,000 casters, by the distance of one", plan_with_outlier, [100, 1_000_000]),
    ];
    for (name, benchmark, [small, large]) in benchmarks {
        let (small_ms, large_ms) = (benchmark(&gpu, small)?, benchmark(&gpu, large)?);
        println!("| {name} | {small}: {small_ms:.2} | {large}: {large_ms:.2} | {:.1} |", large_ms / small_ms);
    }
    Ok(())
}
