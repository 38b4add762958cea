//! Planning a frame, with no GPU: fit, choose resolutions, allocate, find what is stale, and cull.

mod atlas;
mod budget;
mod cache;
mod dirty_region;
mod draws;
mod float_records;
pub mod frame;
mod layout;
mod maps;
mod parallel;
pub mod planner;
pub mod projection;
pub mod records;
mod resolution;
pub mod settings;
pub mod work;
