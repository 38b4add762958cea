//! Wavefront OBJ. All of a file's groups become one mesh; its `.mtl` is not read.

use std::path::Path;

use glam::{Mat4, Vec3, Vec4};
use inpass::forward::{Attribute, MeshData};

use super::error::Place;
use super::{Object, Pbr, Scene, SceneError, framing, read_text};

pub(super) fn load(path: &Path) -> Result<MeshData, SceneError> {
    let text = geometry_only(&read_text(path)?);
    let mut lines = CountedLines { rest: text.as_bytes(), started: 0 };
    let options =
        tobj::LoadOptions { single_index: true, triangulate: false, ignore_points: true, ignore_lines: true };
    let models = match tobj::load_obj_buf(&mut lines, &options, |_| Ok(Default::default())) {
        Ok((models, _)) => models,
        Err(error) => return Err(describe(path, error, lines.started)),
    };

    let mut mesh = MeshData::default();
    let mut uvs = Vec::new();
    for part in models.iter().map(|model| &model.mesh) {
        append(&mut mesh, &mut uvs, part);
    }
    let place = Place::new(path, "faces");
    place.require(!mesh.indices.is_empty(), "there are none; a mesh needs `f` lines")?;
    let numbers_are_finite = mesh.positions.iter().chain(&mesh.normals).all(|v| v.is_finite());
    place.require(numbers_are_finite, "a vertex is infinite or not a number; mend its `v` or `vn` line")?;
    if models.iter().any(|model| !model.mesh.texcoords.is_empty()) {
        mesh.attributes.insert(Attribute::Uv(0), uvs);
    }
    Ok(mesh)
}

/// The mesh alone, framed and under a sun.
pub(super) fn load_alone(path: &Path) -> Result<Scene, SceneError> {
    let color = Vec3::splat(0.8);
    let object =
        Object { mesh: 0, material: 0, world_from_mesh: Mat4::IDENTITY, color, casts: true, receives: true };
    let mut scene = Scene {
        meshes: vec![load(path)?.into()],
        materials: vec![Pbr::default().into()],
        objects: vec![object],
        ..Scene::default()
    };
    scene.camera = scene.extent().camera();
    scene.lights.push(framing::sun(&scene.camera));
    Ok(scene)
}

/// Adds a group. One that lacks normals on any face is shaded flat, so its triangles share no vertices.
fn append(mesh: &mut MeshData, uvs: &mut Vec<Vec4>, part: &tobj::Mesh) {
    let count = part.positions.len() / 3;
    let position = |index: u32| Vec3::from_slice(&part.positions[3 * index as usize..]);
    let uv = |index: u32| match part.texcoords.as_chunks().0 {
        all if all.len() == count => glam::Vec2::from(all[index as usize]).extend(0.0).extend(0.0),
        _ => Vec4::ZERO,
    };
    let mut triangles = Vec::new();
    let (mut rest, mut arities) = (&part.indices[..], part.face_arities.iter());
    while let Some(corners) = rest.split_off(..arities.next().map_or(3, |&arity| arity as usize)) {
        let outline: Vec<_> = corners.iter().map(|&corner| position(corner)).collect();
        triangles.extend(triangulate(&outline).into_iter().map(|corner| corners[corner]));
    }
    let first = mesh.positions.len() as u32;
    if part.normals.len() == part.positions.len() {
        mesh.positions.extend((0..count as u32).map(position));
        mesh.normals.extend(part.normals.chunks(3).map(Vec3::from_slice));
        uvs.extend((0..count as u32).map(uv));
        mesh.indices.extend(triangles.iter().map(|index| first + index));
        return;
    }
    for triangle in triangles.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(position);
        mesh.positions.extend([a, b, c]);
        mesh.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
        uvs.extend(triangle.map(uv));
    }
    mesh.indices.extend(first..mesh.positions.len() as u32);
}

/// Cuts a polygon into triangles that keep its winding: a fan where that lies within it, and ears otherwise.
fn triangulate(outline: &[Vec3]) -> Vec<usize> {
    let fan: Vec<_> = (2..outline.len()).flat_map(|corner| [0, corner - 1, corner]).collect();
    let facing = |t: &[usize]| (outline[t[1]] - outline[t[0]]).cross(outline[t[2]] - outline[t[0]]);
    let Some(normal) = fan.chunks(3).map(facing).sum::<Vec3>().try_normalize() else { return fan };
    if fan.chunks(3).all(|triangle| facing(triangle).dot(normal) >= 0.0) {
        return fan;
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = outline.iter().map(|&point| [across, up].map(|axis| f64::from(axis.dot(point - outline[0]))));
    let mut ears = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    ears.chunks_mut(3).filter(|ear| facing(ear).dot(normal) < 0.0).for_each(<[usize]>::reverse);
    ears
}

/// Blanks all that is not geometry, since `tobj` refuses a file over comments, materials or vertex colours that
/// would not be used. Continued lines are joined, and every line keeps its number.
fn geometry_only(text: &str) -> String {
    let (mut kept, mut statement) = (String::with_capacity(text.len()), Vec::new());
    for line in text
        .replace("\r\n", "\n")
        .split_terminator(['\n', '\r'])
        .map(|line| line.split('#').next().unwrap_or_default().trim_end())
    {
        statement.extend(line.trim_end_matches('\\').split_whitespace());
        if !line.ends_with('\\') {
            statement.truncate(match statement.first() {
                Some(&"v") => 4,
                Some(&("vn" | "vt" | "f" | "o" | "g")) => usize::MAX,
                _ => 0,
            });
            kept.extend(statement.drain(..).flat_map(|word| [word, " "]));
        }
        kept.push('\n');
    }
    kept
}

fn describe(path: &Path, error: tobj::LoadError, line: usize) -> SceneError {
    use tobj::LoadError::*;
    let at_line = Place::new(path, format!("line {line}"));
    match error {
        PositionParseError | NormalParseError => at_line.invalid("needs three numbers, such as `v 0 1.5 -2`"),
        TexcoordParseError => at_line.invalid("needs two numbers, such as `vt 0 0.5`"),
        FaceParseError => at_line.invalid("needs corners such as `f 1 2 3` or `f 1/1/1 2/2/2 3/3/3`"),
        // These come when a group ends, not at the face.
        FaceVertexOutOfBounds | FaceTexCoordOutOfBounds | FaceNormalOutOfBounds => {
            Place::new(path, format!("at or before line {line}"))
                .invalid("a face names a `v`, `vt` or `vn` line that does not exist; they count from 1")
        }
        other => at_line.invalid(format!("{other}; export the mesh again")),
    }
}

/// Counts the lines that the parser has asked for, since its errors name none.
struct CountedLines<'a> {
    rest: &'a [u8],
    started: usize,
}

impl std::io::Read for CountedLines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.rest.read(buffer)
    }
}

impl std::io::BufRead for CountedLines<'_> {
    fn fill_buf(&mut self) -> std::io::Result<&[u8]> {
        Ok(self.rest)
    }

    fn consume(&mut self, amount: usize) {
        self.started += usize::from(amount > 0);
        self.rest.consume(amount);
    }
}
