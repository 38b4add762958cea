//! jME3's material files, and the materials made from them.

mod definition;
mod error;
mod instance;
mod literal;
mod load;
mod parameter;
mod probe;
mod read_definition;
mod read_render_state;
mod render_state;
mod statement;
mod technique;

pub use definition::{BuiltIn, MatParam, MaterialDef};
pub use error::{Diagnostic, Location, MaterialError};
pub use instance::{AdditionalRenderState, Material};
pub use parameter::{ParamValue, VarType};
pub use probe::LightProbe;
pub use render_state::{BlendEquation, BlendFunc, BlendMode, FaceCullMode, RenderState, TestFunction};
#[cfg(feature = "glsl")]
pub(crate) use technique::Language;
pub use technique::{LightMode, TechniqueDef};
