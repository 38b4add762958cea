//! A primitive, as a triangle list.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use inpass::forward::{Attribute, MeshData, MorphTarget};

use super::document::{Document, known};
use super::material::UvSource;
use super::{GltfError, invalid, require};

/// `None` for points, lines, and primitives that are empty. Joints are read only if there is a skin.
pub(super) fn read(
    document: &Document,
    primitive: &Primitive,
    uv_sources: &[UvSource],
    joint_count: Option<usize>,
    place: &str,
) -> Result<Option<MeshData>, GltfError> {
    let accessor = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = accessor(Semantic::Positions) else { return Ok(None) };
    let positions: Vec<Vec3> = document.arrays(positions, place)?;
    let count = positions.len();
    let corners = match primitive.indices {
        Some(indices) => document.indices(indices, place)?,
        None => (0..count as u32).collect(),
    };
    if let Some(index) = corners.iter().find(|&&index| index as usize >= count) {
        return Err(invalid(place, format!("an index is {index}, and there are {count} vertices")));
    }
    let indices = triangles(known(primitive.mode, place, "mode")?, corners);
    if indices.is_empty() {
        return Ok(None);
    }

    let one_each = |length: usize| require(length == count, place, "its attributes differ in `count`");
    let vectors = |index: Option<_>| -> Result<Vec<Vec3>, GltfError> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let vectors = document.arrays(index, place)?;
        one_each(vectors.len()).map(|()| vectors)
    };
    // Three numbers are a colour with no alpha.
    let attribute = |semantic, widths: &[usize]| -> Result<Option<Vec<Vec4>>, GltfError> {
        let Some(index) = accessor(semantic) else { return Ok(None) };
        let elements = document.floats(index, widths, place)?;
        let widen = |e: &[f32]| Vec4::from_array(std::array::from_fn(|i| *e.get(i).unwrap_or(&Vec4::W[i])));
        let values: Vec<_> = elements.numbers.chunks(elements.width).map(widen).collect();
        one_each(values.len()).map(|()| Some(values))
    };

    let normals = vectors(accessor(Semantic::Normals))?;
    let mut mesh = MeshData { positions, normals, indices, ..MeshData::default() };
    mend_zero_normals(&mut mesh);
    for (set, source) in uv_sources.iter().enumerate() {
        let uvs =
            attribute(Semantic::TexCoords(source.set), &[2])?.unwrap_or_else(|| vec![Vec4::ZERO; count]);
        let transformed =
            |uv: Vec4| (source.transform.transform_point2(Vec2::new(uv.x, uv.y)), Vec2::ZERO).into();
        mesh.attributes.insert(Attribute::Uv(set as u8), uvs.into_iter().map(transformed).collect());
    }
    mesh.attributes.extend(attribute(Semantic::Colors(0), &[3, 4])?.map(|values| (Attribute::Color, values)));
    if !mesh.normals.is_empty() {
        mesh.attributes
            .extend(attribute(Semantic::Tangents, &[4])?.map(|values| (Attribute::Tangent, values)));
    }
    if let Some(joint_count) = joint_count {
        let mut sets = Vec::new();
        while let (Some(joints), Some(weights)) = (
            attribute(Semantic::Joints(sets.len() as u32), &[4])?,
            attribute(Semantic::Weights(sets.len() as u32), &[4])?,
        ) {
            sets.push((joints, weights));
        }
        if !sets.is_empty() {
            let (joints, weights): (Vec<Vec4>, _) =
                (0..count).map(|vertex| strongest_four(&sets, vertex)).unzip();
            let are_known =
                joints.iter().all(|j| j.min_element() >= 0.0 && j.max_element() < joint_count as f32);
            require(are_known, place, "a vertex names a joint that its skin lacks")?;
            mesh.attributes.extend([(Attribute::Joints, joints), (Attribute::Weights, weights)]);
        }
    }
    for target in primitive.targets.iter().flatten() {
        let mut positions = vectors(target.positions)?;
        document.reserve(12 * count as u64, place)?;
        positions.resize(count, Vec3::ZERO);
        let normals = vectors(target.normals.filter(|_| !mesh.normals.is_empty()))?;
        mesh.morph_targets.push(MorphTarget { positions, normals });
    }
    Ok(Some(mesh))
}

/// Some exporters write them, and they would be shaded black. Each becomes the mean of the faces around it.
fn mend_zero_normals(MeshData { positions, normals, indices, .. }: &mut MeshData) {
    if !normals.contains(&Vec3::ZERO) {
        return;
    }
    let mut sums = vec![Vec3::ZERO; normals.len()];
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        corners.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
    }
    for (normal, sum) in normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == Vec3::ZERO) {
        *normal = sum.normalize_or(Vec3::Y);
    }
}

fn triangles(mode: Mode, mut corners: Vec<u32>) -> Vec<u32> {
    match mode {
        Mode::Triangles => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
        // Every other triangle of a strip is turned back to the strip's winding.
        Mode::TriangleStrip => {
            corners.windows(3).enumerate().flat_map(|(i, c)| [c[0], c[1 + i % 2], c[2 - i % 2]]).collect()
        }
        Mode::TriangleFan => corners.windows(2).skip(1).flat_map(|c| [c[0], c[1], corners[0]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    }
}

/// A vertex's four heaviest joints, with weights that sum to 1.
fn strongest_four(sets: &[(Vec<Vec4>, Vec<Vec4>)], vertex: usize) -> (Vec4, Vec4) {
    let (mut joints, mut weights) = (Vec4::ZERO, Vec4::ZERO);
    for (set_joints, set_weights) in sets {
        for (joint, weight) in set_joints[vertex].to_array().into_iter().zip(set_weights[vertex].to_array()) {
            let lightest = weights.min_position();
            if weight > weights[lightest] {
                (joints[lightest], weights[lightest]) = (joint, weight);
            }
        }
    }
    let sum = weights.element_sum();
    (joints, if sum > 0.0 { weights / sum } else { Vec4::X })
}
