//! Executing plans on a wgpu device.

mod array;
pub mod bindings;
pub mod caster;
mod commands;
pub mod compute;
mod depth_pass;
pub mod depth_range;
pub mod geometry;
mod instances;
pub mod lods;
pub mod mesh;
pub mod occlusion;
pub mod overlay;
mod packing;
mod pipelines;
pub mod pool;
pub mod renderer;
mod submission;
pub mod support;
pub mod tier;
pub mod upload;
