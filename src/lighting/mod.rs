//! How lights reach a shader: their colours and shapes, lists of them for each cluster of a view, and the two logics
//! that iterate over those lists. `forward` is built on it, and your own renderer may be too.

mod clusters;
pub mod light;
pub mod lists;
pub mod logic;
