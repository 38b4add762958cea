//! Step 3 of the guide: the per-light look.

#[path = "old_api/mod.rs"]
mod old_api;

use old_api::screen::{Result, save};

pub(crate) fn draw() -> Result<image::RgbImage> {
    let (mut app, lighting) = old_api::start()?;
    old_api::switch_look(&mut app, &lighting);
    app.draw(0.0)
}

fn main() -> std::process::ExitCode {
    save(draw())
}
