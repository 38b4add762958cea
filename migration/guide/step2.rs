//! Step 2 of the guide: the game on the old classes.

#[path = "old_api/mod.rs"]
mod old_api;

use old_api::screen::{Result, save};

pub(crate) fn draw() -> Result<image::RgbImage> {
    let (mut app, _) = old_api::start()?;
    app.draw(0.0)
}

fn main() -> std::process::ExitCode {
    save(draw())
}
