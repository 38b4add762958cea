//! The smaller levels of an image that came without them.

use std::sync::LazyLock;

use super::{Image, TextureType};

/// Fine enough that the darkest sRGB bytes are twenty steps apart.
const STEPS: f32 = 65535.0;

static LINEAR: LazyLock<Encoding> = LazyLock::new(|| Encoding::new(|value| value));
static SRGB: LazyLock<Encoding> = LazyLock::new(|| {
    Encoding::new(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
});

/// Tables between a channel's bytes and its light, in whole steps.
struct Encoding {
    light_of_byte: [usize; 256],
    nearest_byte: Vec<u8>,
}

impl Encoding {
    fn new(decode: fn(f32) -> f32) -> Self {
        let light_of_byte: [usize; 256] =
            std::array::from_fn(|byte| (decode(byte as f32 / 255.0) * STEPS).round() as usize);
        let mut nearest_byte = Vec::new();
        for (byte, pair) in (0..u8::MAX).zip(light_of_byte.windows(2)) {
            nearest_byte.resize(pair[0].midpoint(pair[1]), byte);
        }
        nearest_byte.resize(light_of_byte[255] + 1, u8::MAX);
        Self { light_of_byte, nearest_byte }
    }
}

/// Every level of an 8-bit image, each texel the mean of those under it. sRGB colours are averaged as light.
pub(super) fn mipmaps(image: &Image, is_srgb: bool) -> Vec<Vec<u8>> {
    let colour: &Encoding = if is_srgb { &SRGB } else { &LINEAR };
    let encodings = [colour, colour, colour, &LINEAR];
    let is_volume = image.texture_type == TextureType::ThreeDimensional;

    let mut levels = image.levels.clone();
    let [mut width, mut height, mut depth] = image.size.map(|side| side as usize);
    while width > 1 || height > 1 || (is_volume && depth > 1) {
        let [step_x, step_y, step_z] =
            [width, height, if is_volume { depth } else { 1 }].map(|side| side.min(2));
        let offsets: Vec<usize> = (0..step_x * step_y * step_z)
            .map(|i| ((i / (step_x * step_y) * height + i / step_x % step_y) * width + i % step_x) * 4)
            .collect();
        let larger = &levels[levels.len() - 1];
        let mut smaller = Vec::with_capacity(larger.len() / offsets.len());
        for z in 0..depth / step_z {
            for y in 0..height / step_y {
                for x in 0..width / step_x {
                    let corner = ((z * step_z * height + y * step_y) * width + x * step_x) * 4;
                    for (channel, Encoding { light_of_byte, nearest_byte }) in encodings.iter().enumerate() {
                        let light = |at: &usize| light_of_byte[usize::from(larger[corner + at + channel])];
                        smaller.push(nearest_byte[offsets.iter().map(light).sum::<usize>() / offsets.len()]);
                    }
                }
            }
        }
        levels.push(smaller);
        (width, height, depth) = (width / step_x, height / step_y, depth / step_z);
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::{LINEAR, SRGB};

    #[test]
    fn a_flat_colour_is_the_same_on_every_level() {
        for encoding in [&LINEAR, &SRGB] {
            assert!(encoding.light_of_byte.iter().map(|&light| encoding.nearest_byte[light]).eq(0..=u8::MAX));
        }
    }
}
