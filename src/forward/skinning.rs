//! Writing poses into meshes' vertex buffers: with a compute shader where the device has one.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3, Vec4};
use wgpu::BufferUsages;

use super::gpu_mesh::GpuMesh;
use super::handles::MeshHandle;
use super::mesh::Attribute;
use super::skin::{Skin, get_influences};
use crate::gpu::compute::{CachedBindGroup, Dispatch, create_compute_pipeline};
use crate::gpu::support::{buffer, filled_buffer};
use crate::gpu::tier::DeviceTier;

const LABEL: &str = "inpass skinning";

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct RestVertex {
    position: Vec4,
    normal: Vec4,
    joints: [u32; 4],
    weights: Vec4,
}

/// One mesh's inputs of `shaders/forward/skinning.wgsl`.
pub(super) struct SkinBuffers {
    rest_vertices: wgpu::Buffer,
    morph_deltas: wgpu::Buffer,
    pose: wgpu::Buffer,
    group: CachedBindGroup,
}

impl SkinBuffers {
    fn new(device: &wgpu::Device, Skin { rest, .. }: &Skin) -> Self {
        let create_vertex = |(index, position): (usize, &Vec3)| {
            let (joints, weights) = get_influences(rest, index);
            RestVertex {
                position: position.extend(0.0),
                normal: rest.normals[index].extend(0.0),
                joints,
                weights,
            }
        };
        let vertices: Vec<_> = rest.positions.iter().enumerate().map(create_vertex).collect();
        let get_delta =
            |deltas: &[Vec3], index: usize| deltas.get(index).copied().unwrap_or_default().extend(0.0);
        let deltas = rest.morph_targets.iter().flat_map(|target| {
            (0..vertices.len())
                .map(|index| [get_delta(&target.positions, index), get_delta(&target.normals, index)])
        });
        // A binding cannot be empty.
        let deltas: Vec<_> = deltas.chain([[Vec4::ZERO; 2]]).collect();
        Self {
            rest_vertices: filled_buffer(device, LABEL, &vertices, BufferUsages::STORAGE),
            morph_deltas: filled_buffer(device, LABEL, &deltas, BufferUsages::STORAGE),
            pose: buffer(device, LABEL, 0, BufferUsages::STORAGE),
            group: CachedBindGroup::default(),
        }
    }
}

pub(super) struct Skinning {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The maximum size of a storage binding, or 0 if the device has no compute shaders.
    max_binding_size: u64,
    pipeline: Option<wgpu::ComputePipeline>,
    /// The dispatches for the next frame, and those of the last one.
    pending: BTreeMap<MeshHandle, Dispatch>,
    in_flight: BTreeMap<MeshHandle, Dispatch>,
}

impl Skinning {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let has_compute = DeviceTier::from_device(device) == DeviceTier::Compute;
        Self {
            device: device.clone(),
            queue: queue.clone(),
            max_binding_size: if has_compute { device.limits().max_storage_buffer_binding_size } else { 0 },
            pipeline: None,
            pending: BTreeMap::new(),
            in_flight: BTreeMap::new(),
        }
    }

    /// Requires a pose that `Skin::compute_bounds` accepted.
    pub fn set_pose(
        &mut self,
        (handle, mesh): (MeshHandle, &GpuMesh),
        (skin, buffers): (&Skin, &mut Option<SkinBuffers>),
        joints: &[Mat4],
        morph_weights: &[f32],
    ) {
        let [Some(positions), Some(normals)] =
            [Attribute::Position, Attribute::Normal].map(|name| mesh.stream(name))
        else {
            return;
        };
        let input_size = u64::from(positions.count)
            * (size_of::<RestVertex>() + size_of::<[Vec4; 2]>() * skin.rest.morph_targets.len()) as u64;
        if positions.count == 0
            || input_size.max(positions.buffer.size()).max(2 * size_of_val(joints) as u64)
                > self.max_binding_size
        {
            for (stream, values) in
                [positions, normals].iter().zip(skin.compute_vertices(joints, morph_weights))
            {
                self.queue.write_buffer(&stream.buffer, stream.offset, bytemuck::cast_slice(&values));
            }
            return self.cancel(handle);
        }
        let morphs = (0..).zip(morph_weights).filter(|&(_, &weight)| weight != 0.0);
        let header = [mesh.vertices.range.start, joints.len() as u32, morphs.clone().count() as u32, 0];
        let mut pose = vec![bytemuck::cast(header)];
        pose.extend(joints.iter().flat_map(|joint| [joint.x_axis, joint.y_axis, joint.z_axis, joint.w_axis]));
        pose.extend(
            morphs.map(|(index, &weight)| Vec4::new(index as f32, weight, 0.0, 0.0)).chain([Vec4::ZERO]),
        );

        let buffers = buffers.get_or_insert_with(|| SkinBuffers::new(&self.device, skin));
        let pose_size = size_of_val(&pose[..]) as u64;
        if buffers.pose.size() < pose_size {
            buffers.pose = buffer(&self.device, LABEL, pose_size.next_power_of_two(), BufferUsages::STORAGE);
        }
        self.queue.write_buffer(&buffers.pose, 0, bytemuck::cast_slice(&pose));
        let create_pipeline = || {
            create_compute_pipeline(
                &self.device,
                "deform_vertices",
                &[include_str!("../../shaders/forward/skinning.wgsl")],
            )
        };
        let pipeline = self.pipeline.get_or_insert_with(create_pipeline).clone();
        let bindings = [
            &buffers.rest_vertices,
            &buffers.morph_deltas,
            &buffers.pose,
            &positions.buffer,
            &normals.buffer,
        ];
        let group = buffers.group.get(&self.device, &pipeline, &bindings, None);
        self.pending.insert(handle, Dispatch { pipeline, group, invocation_count: positions.count });
    }

    /// Drops the dispatches of a mesh whose vertices are replaced or freed.
    pub fn cancel(&mut self, handle: MeshHandle) {
        self.pending.remove(&handle);
        self.in_flight.remove(&handle);
    }

    /// The dispatches of a new frame. They include the previous frame's if that was not submitted.
    pub fn begin_frame(&mut self, was_previous_frame_submitted: bool) -> Vec<Dispatch> {
        if was_previous_frame_submitted {
            self.in_flight.clear();
        }
        self.in_flight.append(&mut self.pending);
        self.in_flight.values().cloned().collect()
    }
}
