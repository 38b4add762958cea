//! The integration tests of `inpass-legacy`.

mod adapters;
mod assets;
mod cascades;
mod classes;
mod faults;
mod files;
#[cfg(feature = "glsl")]
mod glsl;
mod host;
mod looks;
mod material_files;
mod set;
mod setters;
mod stock_materials;
mod utilities;

#[path = "../../examples/adapters/fixed_camera.rs"]
mod fixed_camera;
#[path = "../../examples/adapters/offscreen.rs"]
mod offscreen;
#[path = "../../examples/adapters/own_renderer.rs"]
mod own_renderer;
#[path = "../../examples/adapters/tint.rs"]
mod tint;
