//! Meshes to start with.

use std::f32::consts::{PI, TAU};

use inpass::forward::{Attribute, MeshData};
use inpass::glam::{Vec2, Vec3, vec2};

/// A box that reaches `extent` to each side of the origin, as jME3's `Box` does.
pub fn cuboid(extent: Vec3) -> MeshData {
    let mut mesh = MeshData::default();
    let sides = [(Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y), (Vec3::Y, Vec3::NEG_Z)];
    for (out, up) in sides.into_iter().flat_map(|(out, up)| [(out, up), (-out, up)]) {
        let right = up.cross(out);
        add_sheet(&mut mesh, 1, |uv| {
            [(out + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0)) * extent, out, right]
        });
    }
    mesh
}

/// A ball with its poles on z, as jME3's `Sphere` has.
pub fn sphere(radius: f32) -> MeshData {
    let mut mesh = MeshData::default();
    add_sheet(&mut mesh, 48, |uv| {
        let around = Vec2::from_angle(TAU * (uv.x % 1.0));
        let out = (around * (PI * (0.5 - (uv.y - 0.5).abs())).sin()).extend(-(PI * uv.y).cos());
        [out * radius, out, around.perp().extend(0.0)]
    });
    mesh
}

/// Adds `cells` × `cells` quads. `at` gives the position, normal and tangent at some texture coordinates.
fn add_sheet(mesh: &mut MeshData, cells: u32, at: impl Fn(Vec2) -> [Vec3; 3]) {
    let (first, side) = (mesh.positions.len() as u32, cells + 1);
    for index in 0..side * side {
        let uv = vec2((index % side) as f32, (index / side) as f32) / cells as f32;
        let [position, normal, tangent] = at(uv);
        mesh.positions.push(position);
        mesh.normals.push(normal);
        for (attribute, value) in [(Attribute::Uv(0), uv.extend(0.0)), (Attribute::Tangent, tangent)] {
            mesh.attributes.entry(attribute).or_default().push(value.extend(1.0));
        }
        if uv.max_element() < 1.0 {
            mesh.indices.extend([0, 1, side + 1, 0, side + 1, side].map(|corner| first + index + corner));
        }
    }
}
