//! The thin host that the old classes attach to. It draws through the core's `forward`.

mod error;
mod filter;
mod frame;
pub(crate) mod frame_state;
mod manager;
pub(crate) mod mask;
pub(crate) mod materials;
mod model;
mod processor;
mod scene;
mod screen;
mod stage;
mod stock;
mod target;
mod view_port;

pub use error::HostError;
pub use filter::{Filter, FilterPostProcessor};
pub use frame::{Frame, FrameStatistics};
pub use manager::RenderManager;
pub use processor::{RenderQueue, SceneProcessor};
pub use scene::*;
pub(crate) use screen::{ScreenDraw, ScreenPass};
pub use target::Target;
pub use view_port::{NewLightId, ViewPort};
