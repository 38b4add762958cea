//! Clusters and levels of detail (LODs) of a mesh, for slices that see only part of it or cannot resolve its detail.

pub mod builder;
pub mod cluster_tree;
mod simplify;
mod surface;
pub mod triangle_list;
