//! The demo, with its sun, lantern and spotlight, in an OpenGL ES 2.0 context. wgpu draws none of it.
//!
//! `cargo run -p inpass-migration --example es2` writes `es2.png`. `shadows.rs` is the part to carry over into a
//! renderer of your own. It needs Mesa's EGL, which gives a context with no window.

mod context;
mod gl;
mod renderer;
mod shadows;

use inpass_migration::scene::Scene;

pub(crate) use self::context::Context;
pub(crate) use self::renderer::Renderer;

type Failure = Box<dyn std::error::Error>;

fn main() -> Result<(), Failure> {
    let (context, scene) = (Context::new()?, Scene::demo());
    Renderer::new(&context.gl, &scene)?.draw(&scene)?.save("es2.png")?;
    println!("Wrote es2.png with {}", context.version());
    Ok(())
}
