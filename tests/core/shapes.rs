//! Meshes, and cameras, for tests.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Quat, Vec3, vec3, vec4};
use inpass::Camera;
use inpass::forward::{Attribute, MeshData};

pub const SIZE: (u32, u32) = (256, 192);

/// From −1 to 1 in x and z, facing up.
pub fn plane() -> MeshData {
    let corners = [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
    MeshData {
        positions: corners.map(|(x, z)| vec3(x, 0.0, z)).into(),
        normals: vec![Vec3::Y; 4],
        indices: vec![0, 1, 2, 0, 2, 3],
        attributes: [(Attribute::Uv(0), corners.map(|(x, z)| vec4(x, z, 0.0, 1.0) * 0.5 + 0.5).into())]
            .into(),
        ..Default::default()
    }
}

/// From −1 to 1 on each axis.
pub fn cube() -> MeshData {
    let mut mesh = MeshData::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let (face, turn) = (plane(), Quat::from_rotation_arc(Vec3::Y, normal));
        mesh.indices.extend(face.indices.iter().map(|index| index + mesh.positions.len() as u32));
        mesh.positions.extend(face.positions.iter().map(|&corner| (turn * corner + normal).round()));
        mesh.normals.extend([normal; 4]);
    }
    mesh
}

/// Of radius 1, with smooth normals.
pub fn sphere() -> MeshData {
    sphere_of(16)
}

pub fn sphere_of(steps: u32) -> MeshData {
    let point = |index: u32| {
        let [down, around] = [index / steps, 2 * (index % steps)]
            .map(|step| step as f32 * std::f32::consts::PI / steps as f32);
        let radius = (down.sin() * 1e4).round() / 1e4;
        vec3(radius * around.cos(), down.cos(), radius * around.sin())
    };
    let positions: Vec<_> = (0..steps * (steps + 1)).map(point).collect();
    let quad = |a: u32| {
        let b = a - a % steps + (a + 1) % steps;
        [a, b, b + steps, a, b + steps, a + steps]
    };
    MeshData {
        normals: positions.clone(),
        positions,
        indices: (0..steps * steps).flat_map(quad).collect(),
        ..Default::default()
    }
}

/// A height field from -1 to 1 in x and z, with two triangles for each of `cell_count` squared cells.
pub fn terrain(cell_count: u32) -> MeshData {
    let row_length = cell_count + 1;
    let get_position = |index: u32| {
        let [x, z] = [index % row_length, index / row_length].map(|step| step as f32);
        vec3(
            2.0 * x / cell_count as f32 - 1.0,
            0.3 * (0.7 * x).sin() * (0.9 * z).cos(),
            2.0 * z / cell_count as f32 - 1.0,
        )
    };
    let get_indices = |cell: u32| {
        [0, row_length, 1, 1, row_length, row_length + 1].map(|offset| cell + cell / cell_count + offset)
    };
    MeshData {
        positions: (0..row_length * row_length).map(get_position).collect(),
        indices: (0..cell_count * cell_count).flat_map(get_indices).collect(),
        ..Default::default()
    }
}

pub fn at(position: Vec3, scale: Vec3) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, position)
}

pub fn perspective(far: f32) -> Mat4 {
    directx::perspective(0.8, SIZE.0 as f32 / SIZE.1 as f32, 0.25, far)
}

pub fn camera_with(eye: Vec3, target: Vec3, projection: Mat4) -> Camera {
    let up = if (target - eye).normalize().y.abs() > 0.999 { Vec3::NEG_Z } else { Vec3::Y };
    Camera::new(view::look_at_mat4(eye, target, up), projection).with_size(SIZE.0, SIZE.1)
}

pub fn camera(eye: Vec3, target: Vec3) -> Camera {
    camera_with(eye, target, perspective(100.0))
}
