//! Bounding volumes, cameras and spatial queries.

pub mod aabb;
pub mod bounds;
pub mod bvh;
pub mod camera;
pub mod convex;
pub mod hull;
pub mod obb;
pub mod spatial_sort;
