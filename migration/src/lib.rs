//! The `inpass` command as a library: it loads scenes, draws and times them on each path, and ports
//! jMonkeyEngine 3 shadow set-ups.
#![cfg_attr(not(feature = "command"), allow(dead_code, unused_imports, reason = "the command uses these"))]

#[cfg(feature = "command")]
mod check;
#[cfg(feature = "command")]
pub mod command;
#[cfg(feature = "command")]
mod compare;
pub mod draw;
#[cfg(feature = "command")]
pub mod es2;
#[cfg(feature = "command")]
pub mod port;
pub mod scene;
#[cfg(feature = "command")]
mod templates;
