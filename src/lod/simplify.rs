//! The LOD chain of one cluster, by edge collapse (Garland and Heckbert, "Surface Simplification Using Quadric Error
//! Metrics"). Errors are measured between the surfaces, because the quadric error is not a bound.

use glam::Vec3;
use optimesh::{simplifier, vcacheoptimizer};

use super::surface::Surface;
use super::triangle_list::TriangleList;
use crate::geometry::aabb::Aabb;

/// A LOD with fewer triangles saves less than its draw costs.
const MIN_TRIANGLE_COUNT: usize = 16;
/// The triangle count of each LOD, relative to the previous one.
const REDUCTION: f32 = 0.6;
/// A LOD is made from and measured against one with this many times its triangles, so that a chain takes linear time.
const SOURCE_RATIO: usize = 6;
/// The mean area of a shadow is proportional to the surface area (Cauchy). Limiting its relative change keeps many
/// small parts from vanishing, although each is within the error.
const AREA_TOLERANCE: f64 = 0.05;

/// Returns `original`, followed by LODs of increasing error.
pub(super) fn build_lod_chain(original: TriangleList) -> Vec<TriangleList> {
    let (aabb, area) = (original.compute_aabb(), original.compute_area());
    let (mut lods, mut surfaces) = (vec![original], Vec::new());
    loop {
        let previous = &lods[lods.len() - 1];
        let target_count = (previous.triangle_count() as f32 * REDUCTION) as usize;
        if target_count < MIN_TRIANGLE_COUNT {
            return lods;
        }
        let source_index =
            lods.iter().rposition(|lod| lod.triangle_count() >= SOURCE_RATIO * target_count).unwrap_or(0);
        let source = &lods[source_index];
        let mut lod = collapse_edges(source, target_count, &aabb);
        let has_stalled = lod.triangle_count() * 8 > previous.triangle_count() * 7;
        if has_stalled || (lod.compute_area() - area).abs() >= AREA_TOLERANCE * area {
            return lods;
        }
        if surfaces.is_empty() {
            surfaces.push(Surface::new(source));
        }
        let surface = Surface::new(&lod);
        let min_distance = (previous.error - source.error).max(aabb.half_extent().length() * 1e-5);
        let distance = surfaces[source_index].get_max_distance(get_samples(&lod), min_distance);
        lod.error = source.error + surface.get_max_distance(source.positions.iter().copied(), distance);
        surfaces.push(surface);
        lods.push(lod);
    }
}

/// Border edges are locked, so that no crack opens between clusters or between meshes that meet.
fn collapse_edges(source: &TriangleList, target_count: usize, aabb: &Aabb) -> TriangleList {
    let (mut positions, mut indices) = (source.positions.clone(), source.indices.clone());
    let (index_count, _) = simplifier::simplify_with_update(
        &mut indices,
        &mut simplifier::VertexDataMut {
            positions: bytemuck::cast_slice_mut(&mut positions),
            count: source.positions.len(),
            stride: size_of::<Vec3>(),
        },
        &mut simplifier::AttributesMut { data: &mut [], stride: 0, weights: &[], count: 0 },
        None,
        &simplifier::SimplifyTarget {
            target_index_count: 3 * target_count,
            target_error: 1.0,
            options: simplifier::SIMPLIFY_LOCK_BORDER,
        },
    );
    // Culling and dirty regions use the cluster's AABB.
    positions.iter_mut().for_each(|position| *position = position.clamp(aabb.min.into(), aabb.max.into()));
    indices.truncate(index_count);
    optimize_vertex_cache(&TriangleList { positions, indices, error: source.error })
}

pub(super) fn optimize_vertex_cache(list: &TriangleList) -> TriangleList {
    let mut indices = vec![0; list.indices.len()];
    vcacheoptimizer::optimize_vertex_cache(&mut indices, &list.indices, list.positions.len());
    let get_corners = |triangle: &[u32; 3]| triangle.map(|index| list.positions[index as usize]);
    TriangleList::from_triangles(indices.as_chunks().0.iter().map(get_corners), list.error)
}

/// The points at which a triangle deviates most from a curved surface: its corners, edge midpoints and centroid.
fn get_samples(list: &TriangleList) -> impl Iterator<Item = Vec3> {
    list.triangles()
        .flat_map(|[a, b, c]| [(a + b + c) / 3.0, a, a.midpoint(b), b, b.midpoint(c), c, c.midpoint(a)])
}
