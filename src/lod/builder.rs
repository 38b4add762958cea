//! Builds a [`ClusterTree`] one cluster at a time, so that the work can be spread over frames.
//!
//! Leaves are spatial partitions of the mesh. A parent merges a coarse LOD of each child, which unlocks the borders
//! between them, and simplifies further. Every cluster has a bounded size, so the time is linear in the mesh's.

use glam::Vec3;

use super::cluster_tree::{Cluster, ClusterTree, Lod};
use super::simplify::{build_lod_chain, optimize_vertex_cache};
use super::triangle_list::TriangleList;
use crate::geometry::spatial_sort::sort_spatially;

const MAX_LEAF_TRIANGLE_COUNT: usize = 1024;
const FAN_OUT: usize = 4;
/// No LOD has more triangles, so 16-bit indices suffice.
const MAX_LOD_TRIANGLE_COUNT: usize = FAN_OUT * MAX_LEAF_TRIANGLE_COUNT;

pub(crate) struct ClusterTreeBuilder {
    /// The triangles that are not yet in a leaf. The next leaf's are last.
    remaining_triangles: Vec<[Vec3; 3]>,
    leaf_size: usize,
    /// The first cluster without a parent, and the end of its level of the tree.
    next_child: usize,
    level_end: usize,
    /// For each cluster, the LOD that its parent is made from.
    parent_sources: Vec<Option<usize>>,
    pub tree: ClusterTree,
    /// The geometry of each of `tree.lods`.
    pub lod_geometry: Vec<TriangleList>,
}

impl ClusterTreeBuilder {
    /// `indices` must be in range, and `positions` finite.
    pub fn new(positions: &[Vec3], indices: &[u32]) -> Self {
        let triangles = indices.as_chunks::<3>().0;
        let get_corners = |index: u32| triangles[index as usize].map(|vertex| positions[vertex as usize]);
        let leaf_count = triangles.len().div_ceil(MAX_LEAF_TRIANGLE_COUNT).next_power_of_two();
        let leaf_size = triangles.len().div_ceil(leaf_count).max(1);
        let mut order: Vec<_> =
            (0..triangles.len() as u32).map(|index| (get_corners(index).iter().sum(), index)).collect();
        sort_spatially(&mut order, leaf_size);
        Self {
            remaining_triangles: order.iter().rev().map(|&(_, index)| get_corners(index)).collect(),
            leaf_size,
            next_child: 0,
            level_end: triangles.len().div_ceil(leaf_size),
            parent_sources: Vec::new(),
            tree: ClusterTree::default(),
            lod_geometry: Vec::new(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.remaining_triangles.is_empty() && self.next_child + 1 >= self.tree.clusters.len()
    }

    /// Builds one cluster, and returns the number of triangles that it processed. Requires `!is_finished()`.
    pub fn build_next_cluster(&mut self) -> usize {
        if !self.remaining_triangles.is_empty() {
            let triangles = self
                .remaining_triangles
                .drain(self.remaining_triangles.len().saturating_sub(self.leaf_size)..);
            let list = optimize_vertex_cache(&TriangleList::from_triangles(triangles, 0.0));
            self.push_cluster(Cluster { aabb: list.compute_aabb(), lods: 0..0, children: 0..0 }, Some(list));
            return self.leaf_size;
        }
        if self.next_child == self.level_end {
            self.level_end = self.tree.clusters.len();
        }
        let children = self.next_child..(self.next_child + FAN_OUT).min(self.level_end);
        self.next_child = children.end;
        let get_source = |index: &Option<usize>| Some(&self.lod_geometry[(*index)?]);
        let sources: Option<Vec<_>> = self.parent_sources[children.clone()].iter().map(get_source).collect();
        let count_triangles =
            |sources: &[&TriangleList]| sources.iter().map(|list| list.triangle_count()).sum::<usize>();
        let merged =
            sources.filter(|sources| count_triangles(sources) <= MAX_LOD_TRIANGLE_COUNT).map(|sources| {
                let error = sources.iter().map(|list| list.error).fold(0.0, f32::max);
                TriangleList::from_triangles(sources.iter().flat_map(|list| list.triangles()), error)
            });
        let triangle_count = merged.as_ref().map_or(0, TriangleList::triangle_count);
        let aabb = self.tree.clusters[children.clone()].iter().map(|child| child.aabb).collect();
        self.push_cluster(Cluster { aabb, lods: 0..0, children }, merged);
        triangle_count
    }

    fn push_cluster(&mut self, cluster: Cluster, finest_lod: Option<TriangleList>) {
        let chain = finest_lod.map(build_lod_chain).unwrap_or_default();
        let first_lod = self.tree.lods.len();
        let is_parent_source =
            |lod: &TriangleList| lod.triangle_count() * FAN_OUT <= chain[0].triangle_count();
        let parent_source = chain.iter().position(is_parent_source).or(chain.len().checked_sub(1));
        self.parent_sources.push(parent_source.map(|index| first_lod + index));
        let cluster_index = self.tree.clusters.len() as u32;
        self.tree.lods.extend(chain.iter().map(|lod| Lod {
            error: lod.error,
            triangle_count: lod.triangle_count() as u32,
            cluster_index,
        }));
        self.lod_geometry.extend(chain);
        self.tree.clusters.push(Cluster { lods: first_lod..self.tree.lods.len(), ..cluster });
    }
}
