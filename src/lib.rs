//! Shadows for any wgpu renderer. Every light's shadow maps go into one depth array, and your shader reads them
//! in the pass that shades.
//!
//! ```no_run
//! # use inpass::{glam::*, *};
//! # fn frame(device: wgpu::Device, queue: wgpu::Queue, vertices: wgpu::Buffer, indices: Indices, bounds: Bounds,
//! #     camera: Camera, mut encoder: wgpu::CommandEncoder, mut pass: wgpu::RenderPass) -> Result<(), Error> {
//! let mut shadows = PreShadowArrayRenderer::new(&device, Settings::default())?;
//! let sun = shadows.add_light(DirectionalLight::new(vec3(-1.0, -2.0, -1.0)))?;
//! let mesh = shadows.add_mesh(VertexStream::positions(&vertices, 24), indices, bounds)?;
//! let barrel = shadows.add_caster(mesh, Mat4::IDENTITY)?;
//! let view = shadows.add_view(camera)?;
//! let source = ShadowBindings::group(2).wgsl() + "/* your shader */";
//!
//! // Every frame:
//! shadows.set_transform(barrel, Mat4::from_rotation_y(0.1))?;
//! shadows.set_camera(view, camera)?;
//! shadows.prepare(&device, &queue)?;
//! shadows.render(&mut encoder);
//! pass.set_bind_group(2, shadows.bind_group(view)?, &[]);
//! # Ok(()) }
//! ```
//!
//! The shader passes [`LightId::index`] to the lookup:
//!
//! ```wgsl
//! color += light_color * inpass_visibility(shadow_index, world_position, world_normal);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Add shadows to your renderer | [`PreShadowArrayRenderer`], its [`ShadowScene`], and [`ShadowBindings`] |
//! | Draw casters in your own shader | [`CustomCaster`] |
//! | Place light cameras yourself | [`ShadowMap`] |
//! | Shade many lights | [`LightLists`] and a [`TechniqueDefLogic`] |
//! | Draw meshes without a renderer of your own | `forward`, a default feature |
//! | Use another graphics API | [`Planner`] |
//! | See why | [`FrameReport`], [`SliceOverlay`] and `inpass_cascade_tint` |

mod error;
mod fit;
#[cfg(feature = "forward")]
pub mod forward;
mod geometry;
mod gpu;
mod handle;
mod light;
mod lighting;
mod lod;
mod objects;
mod plan;
mod scene;
mod scratch;

/// Short forms of the wgpu calls that materials, casters and passes of your own need.
pub mod util {
    pub use crate::gpu::support::{
        FILTERED, FULLSCREEN_WGSL, NEAREST, UNFILTERED, attachment, begin_pass, bind_group, buffer, checked,
        filled_buffer, fragment, fullscreen_pipeline, group_layout, layout_entries, pipeline_layout,
        read_pixels, texel_wgsl, texture_descriptor, uniform_type, wgsl_module,
    };
}

pub use {glam, wgpu};

pub use self::error::Error;
pub use self::fit::punctual::LampFitter;
pub use self::fit::scene::FitScene;
pub use self::fit::shadow_map::ShadowMap;
pub use self::fit::slice::ShadowMapSlice;
pub use self::geometry::bounds::Bounds;
pub use self::geometry::camera::Camera;
pub use self::gpu::bindings::ShadowBindings;
pub use self::gpu::caster::{CASTER_WGSL, CasterBatch, CasterProgram, CustomCaster, Faces, VertexLayout};
pub use self::gpu::depth_range::DepthRangeReader;
pub use self::gpu::geometry::CasterMesh;
pub use self::gpu::mesh::{Cutout, Indices, MeshOptions, VertexStream};
pub use self::gpu::occlusion::DepthPrepass;
pub use self::gpu::overlay::SliceOverlay;
pub use self::gpu::renderer::{PreShadowArrayRenderer, RenderOptions};
pub use self::gpu::tier::DeviceTier;
pub use self::handle::{CasterId, LightId, MeshId, ReceiverId, ViewId};
pub use self::light::options::{Bias, Filter, ShadowOptions};
pub use self::light::source::LightSource;
pub use self::light::types::{DirectionalLight, PointLight, SpotLight};
pub use self::lighting::light::{Light, LightCounts, LightShape};
pub use self::lighting::lists::{LightLists, ListedLight};
pub use self::lighting::logic::{DynamicLightingLogic, ShadowStaticPassLightingLogic, TechniqueDefLogic};
pub use self::plan::frame::{
    ArrayShape, CasterInstance, FramePlan, FrameReport, LayerRect, PlannedSlice, SliceUpdate,
};
pub use self::plan::planner::Planner;
pub use self::plan::records::{LightRecord, SliceRecord};
pub use self::plan::settings::{DepthPrecision, Settings};
pub use self::scene::{ArrayLimits, ShadowScene};
