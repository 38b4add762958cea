//! Where two pictures differ.

use image::RgbaImage;

/// A pixel counts as changed when a channel moves by more than this.
pub(super) const LEVELS: u8 = 6;

const GAIN: i32 = 4;

/// A picture that is orange where `right` is brighter and blue where it is darker, over a faint copy of `left`;
/// and the share of the pixels that changed.
pub(super) fn between(left: &RgbaImage, right: &RgbaImage) -> (RgbaImage, f64) {
    let mut changed = 0;
    let picture = RgbaImage::from_fn(left.width(), left.height(), |x, y| {
        let (before, after) = (left[(x, y)], right[(x, y)]);
        let steps = [0, 1, 2].map(|channel| i32::from(after[channel]) - i32::from(before[channel]));
        let largest = steps.into_iter().max_by_key(|step| step.abs()).unwrap_or(0);
        changed += usize::from(largest.abs() > LEVELS.into());
        let (faint, strength) = (i32::from(before[1]) / 6, (GAIN * largest.abs()).min(255));
        let hue = if largest > 0 { [255, 160, 40] } else { [60, 150, 255] };
        let [r, g, b] = hue.map(|full| (faint + (full - faint) * strength / 255) as u8);
        [r, g, b, u8::MAX].into()
    });
    (picture, changed as f64 / left.pixels().len() as f64)
}
