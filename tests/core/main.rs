//! The core's tests, in one binary so that it is linked once.

mod bias;
mod cache;
mod cameras;
mod casters;
mod example;
mod filters;
mod guest;
mod lifetimes;
mod lights;
mod memory;
mod planning;
mod properties;
mod shot;
mod simplified;
mod tiers;

mod gpu;
mod heap;
mod probe;
mod random;
mod shapes;
mod studio;
