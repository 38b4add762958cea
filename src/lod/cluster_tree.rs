//! The hierarchy of a mesh's clusters, and LOD selection in it.

use std::ops::Range;

use crate::geometry::aabb::Aabb;

/// One triangle list that can be drawn for a cluster.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lod {
    /// The Hausdorff distance from the original surface, in model units.
    pub error: f32,
    pub triangle_count: u32,
    pub cluster_index: u32,
}

/// A part of a mesh. All its LODs have the same border, so adjacent clusters meet at any LODs.
#[derive(Clone, Debug)]
pub(crate) struct Cluster {
    /// In model space.
    pub aabb: Aabb,
    /// Indices of `ClusterTree::lods`, by increasing error. A leaf's first LOD is exact. Others may have none.
    pub lods: Range<usize>,
    /// Indices of `ClusterTree::clusters`.
    pub children: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ClusterTree {
    /// Children precede their parents, and the root is last.
    pub clusters: Vec<Cluster>,
    pub lods: Vec<Lod>,
}

impl ClusterTree {
    /// Visits the index of each LOD to draw, with its error as a fraction of the tolerance. `get_tolerance` gives the
    /// error that is allowed in a cluster's AABB, or `None` to cull it. The root's is `root_tolerance`.
    #[inline]
    pub fn select_lods(
        &self,
        root_tolerance: f32,
        get_tolerance: &impl Fn(&Aabb) -> Option<f32>,
        visit: &mut impl FnMut(usize, f32),
    ) {
        if let Some(root) = self.clusters.last()
            && !self.select_own_lod(root, root_tolerance, visit)
        {
            self.select_child_lods(root, get_tolerance, visit);
        }
    }

    /// Returns false if no LOD of `cluster` is within `tolerance`.
    #[inline]
    fn select_own_lod(&self, cluster: &Cluster, tolerance: f32, visit: &mut impl FnMut(usize, f32)) -> bool {
        let lods = &self.lods[cluster.lods.clone()];
        let tolerance = tolerance.max(f32::MIN_POSITIVE);
        let Some(index) = lods.iter().filter(|lod| lod.error < tolerance).count().checked_sub(1) else {
            return false;
        };
        visit(cluster.lods.start + index, lods[index].error / tolerance);
        true
    }

    fn select_child_lods(
        &self,
        parent: &Cluster,
        get_tolerance: &impl Fn(&Aabb) -> Option<f32>,
        visit: &mut impl FnMut(usize, f32),
    ) {
        for cluster in &self.clusters[parent.children.clone()] {
            if let Some(tolerance) = get_tolerance(&cluster.aabb)
                && !self.select_own_lod(cluster, tolerance, visit)
            {
                self.select_child_lods(cluster, get_tolerance, visit);
            }
        }
    }
}
