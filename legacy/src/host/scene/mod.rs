//! The scene graph: plain data, with nothing on the GPU.

mod bounds;
mod camera;
mod geometry;
mod light;
mod mesh;
mod node;
mod spatial;
mod transform;

pub use bounds::BoundingBox;
pub use camera::{Camera, FrustumIntersect};
pub use geometry::Geometry;
pub(crate) use light::LightValues;
pub use light::{AmbientLight, DirectionalLight, Light, LightType, PointLight, SpotLight};
pub use mesh::Mesh;
pub(crate) use mesh::WeakMesh;
pub use node::Node;
pub use spatial::{Bucket, CullHint, ShadowMode, Spatial};
pub(crate) use spatial::{Edits, Inherited};
pub use transform::Transform;
