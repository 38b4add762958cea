//! The demo's meshes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};
use inpass::forward::MeshData;

/// A grid of `columns` by `rows` vertices, each a position and a normal. It faces the side from which columns
/// run rightwards and rows upwards.
fn grid(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> (Vec3, Vec3)) -> MeshData {
    let cells = |columns, rows| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
    let (positions, normals) = cells(columns, rows).map(|(column, row)| vertex(column, row)).unzip();
    let indices = cells(columns - 1, rows - 1)
        .flat_map(|(column, row)| {
            [0, 1, columns + 1, 0, columns + 1, columns].map(|i| row * columns + column + i)
        })
        .collect();
    MeshData { positions, normals, indices, ..MeshData::default() }
}

/// Turns a point of the XY plane about Y.
fn turned(point: Vec2, angle: f32) -> Vec3 {
    Vec3::new(point.x * angle.sin(), point.y, point.x * angle.cos())
}

/// Spins an outline, of points and normals from the bottom up, about Y.
fn lathe(outline: &[(Vec2, Vec2)]) -> MeshData {
    const SIDES: u32 = 48;
    grid(SIDES + 1, outline.len() as u32, |side, row| {
        let ((point, normal), angle) = (outline[row as usize], TAU * (side % SIDES) as f32 / SIDES as f32);
        (turned(point, angle), turned(normal, angle))
    })
}

fn arc(center: Vec2, radius: f32, from: f32, to: f32, steps: u32) -> Vec<(Vec2, Vec2)> {
    let normals = (0..=steps).map(|step| Vec2::from_angle(from + (to - from) * step as f32 / steps as f32));
    normals.map(|normal| (center + radius * normal, normal)).collect()
}

/// Of radius 1.
pub(super) fn sphere() -> MeshData {
    lathe(&arc(Vec2::ZERO, 1.0, -FRAC_PI_2, FRAC_PI_2, 24))
}

/// A ring of radius 1 about Y.
pub(super) fn torus(tube_radius: f32) -> MeshData {
    lathe(&arc(Vec2::X, tube_radius, -PI, PI, 16))
}

/// Of radius 1, from 0 to 1 on Y.
pub(super) fn cylinder() -> MeshData {
    let (down, out, up) = (Vec2::NEG_Y, Vec2::X, Vec2::Y);
    lathe(&[
        (Vec2::ZERO, down),
        (Vec2::X, down),
        (Vec2::X, out),
        (Vec2::ONE, out),
        (Vec2::ONE, up),
        (Vec2::Y, up),
    ])
}

fn add_quad(mesh: &mut MeshData, corners: [Vec3; 4]) {
    let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize();
    let first = mesh.positions.len() as u32;
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|i| first + i));
    mesh.positions.extend(corners);
    mesh.normals.extend([normal; 4]);
}

/// A slab from −½ to ½ on Z, whose top is level at `height` and whose underside follows `underside` along X.
fn slab(underside: &[Vec2], height: f32) -> MeshData {
    let mut mesh = MeshData::default();
    let top = |point: Vec2| point.with_y(height);
    let (first, last) = (underside[0], underside[underside.len() - 1]);
    let outline: Vec<_> = underside.iter().copied().chain([top(last), top(first), first]).collect();
    for &[a, b] in outline.array_windows() {
        add_quad(&mut mesh, [a.extend(0.5), a.extend(-0.5), b.extend(-0.5), b.extend(0.5)]);
    }
    for &[a, b] in underside.array_windows().filter(|[a, b]| b.x - a.x > 1e-5) {
        add_quad(&mut mesh, [a, b, top(b), top(a)].map(|point| point.extend(0.5)));
        add_quad(&mut mesh, [b, a, top(a), top(b)].map(|point| point.extend(-0.5)));
    }
    mesh
}

/// A unit cube that stands on the origin.
pub(super) fn block() -> MeshData {
    slab(&[Vec2::new(-0.5, 0.0), Vec2::new(0.5, 0.0)], 1.0)
}

/// One bay of an arcade, a unit thick: a wall with a round-headed opening.
pub(super) fn arch(size: Vec2, opening: Vec2) -> MeshData {
    let radius = 0.5 * opening.x;
    let head = arc(Vec2::new(0.0, opening.y - radius), radius, PI, 0.0, 32);
    let mut underside = vec![Vec2::new(-0.5 * size.x, 0.0), Vec2::new(-radius, 0.0)];
    underside.extend(head.into_iter().map(|(point, _)| point));
    underside.extend([Vec2::new(radius, 0.0), Vec2::new(0.5 * size.x, 0.0)]);
    slab(&underside, size.y)
}
