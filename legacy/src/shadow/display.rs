//! A light's slices on the screen.

use super::PostPass;
use super::copies::{SOURCE, slices_of, uniform_of};
use crate::HostError;
use crate::host::{ScreenDraw, ScreenPass};

/// What `display_debug` shows.
pub(crate) struct MapDisplay(ScreenPass);

impl MapDisplay {
    const SIDE: u32 = 128;

    pub fn new() -> Self {
        Self(ScreenPass::new("show_slice", SOURCE, None))
    }

    /// Draws the maps that fit the target whole, where jME3 put them.
    pub fn draw(&mut self, pass: &mut PostPass) -> Result<(), HostError> {
        let (width, height) = (pass.target.width(), pass.target.height());
        let Some(top) = height.checked_sub(height / 20 + Self::SIDE) else { return Ok(()) };
        let lefts = (214..).step_by(192).take_while(|left| left + Self::SIDE <= width);
        for (slot, (slice, left)) in
            slices_of(pass.shadows, pass.view, pass.light)?.into_iter().zip(lefts).enumerate()
        {
            let draw = ScreenDraw {
                slot,
                uniform: &uniform_of(slice, 1.0),
                shadows: Some((pass.shadows, pass.view)),
                rectangle: Some([left, top, Self::SIDE, Self::SIDE]),
                ..ScreenDraw::onto(pass.target)
            };
            self.0.draw(pass.device, pass.queue, pass.encoder, &draw)?;
        }
        Ok(())
    }
}
