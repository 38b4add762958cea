//! The jMonkeyEngine 3 shadow API and its materials, on top of `inpass`.
//!
//! ```no_run
//! # use inpass::{glam::vec3, wgpu};
//! # use inpass_legacy::*;
//! # fn game(device: wgpu::Device, queue: wgpu::Queue, mut encoder: wgpu::CommandEncoder, window: wgpu::TextureView)
//! #     -> Result<(), HostError> {
//! let (assets, root_node, sun) = (AssetManager::new(), Node::new("root"), DirectionalLight::new());
//! sun.set_direction(vec3(-1.0, -2.0, -1.0));
//! root_node.add_light(&sun);
//! root_node.set_shadow_mode(ShadowMode::CastAndReceive);
//!
//! let shadows = DirectionalLightShadowRenderer::new(&assets, 2048, 3)?;
//! shadows.set_light(&sun);
//! let mut view_port = ViewPort::new("main", Camera::new(1280, 720));
//! view_port.attach_scene(&root_node);
//! view_port.add_processor(shadows);
//! let mut manager = RenderManager::new(&device, &queue);
//!
//! // Every frame:
//! manager.render_view_port(&mut view_port, &mut encoder, Target::new(&window), 1.0 / 60.0)?;
//! # Ok(()) }
//! ```
//!
//! Classes and methods have their Java names, the methods in snake case. [`AssetManager`] loads [`Material`]s, and
//! [`LegacyShadowRenderer`] and [`PostPassShadow`] take what was a subclass. Warnings go to the `log` crate.
#![cfg_attr(not(feature = "glsl"), allow(dead_code, unused_imports, reason = "GLSL materials use these"))]

mod assets;
#[cfg(feature = "glsl")]
mod glsl;
pub mod gltf;
mod host;
mod material;
mod shadow;

pub use assets::{
    AssetError, AssetManager, AssetName, AssetSource, ColorSpace, FolderSource, GpuTexture, Image,
    ImageFormat, JarSource, MagFilter, MemorySource, MinFilter, Texture, TextureCache, TextureKey,
    TextureType, WrapAxis, WrapMode,
};
#[cfg(feature = "glsl")]
pub use glsl::{
    ExportInput, InputRole, Numeric, PostShadowMaterial, Scalar, ShadowMethod, Shadowing, TextureSlot,
    TranslatedShader, TranslationOptions, Uniform, WgslExport,
};
pub use host::{
    AmbientLight, BoundingBox, Bucket, Camera, CullHint, DirectionalLight, Filter, FilterPostProcessor,
    Frame, FrameStatistics, FrustumIntersect, Geometry, HostError, Light, LightType, Mesh, NewLightId, Node,
    PointLight, RenderManager, RenderQueue, SceneProcessor, ShadowMode, Spatial, SpotLight, Target,
    Transform, ViewPort,
};
pub use material::{
    AdditionalRenderState, BlendEquation, BlendFunc, BlendMode, BuiltIn, Diagnostic, FaceCullMode, LightMode,
    LightProbe, Location, MatParam, Material, MaterialDef, MaterialError, ParamValue, RenderState,
    TechniqueDef, TestFunction, VarType,
};
pub use shadow::{
    AbstractShadowFilter, AbstractShadowRenderer, BasicShadowRenderer, CameraShadowMap, CompareMode,
    DarkeningPass, DirectionalLightShadowFilter, DirectionalLightShadowRenderer, EdgeFilteringMode,
    LegacyShadowRenderer, Look, PointLightShadowFilter, PointLightShadowRenderer, PostPass, PostPassShadow,
    PssmShadowFilter, PssmShadowRenderer, PssmShadowUtil, SdsmDirectionalLightShadowFilter,
    SdsmDirectionalLightShadowRenderer, ShadowMapCopies, ShadowMapCopy, ShadowParameters, ShadowUtil,
    SpotLightShadowFilter, SpotLightShadowRenderer,
};
