//! Scores a picture against a scene's reference: the wrong pixels, as a percentage of the shadowed ones.

use std::path::Path;

use image::{GrayImage, RgbImage, RgbaImage, buffer::ConvertBuffer};

use crate::support::{scene_path, scenes_in};

/// How far a channel may lie outside the range of the other picture's 3×3 neighbourhood.
const LEVELS: u8 = 6;

/// In a `.truth.png`, a pixel that is not scored.
pub const UNSCORED: u8 = 128;

/// The picture beside `scene` that has `extension`.
pub fn reference(scene: &Path, extension: &str) -> RgbaImage {
    let path = scene.with_extension(extension);
    image::open(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgba8()
}

/// Scores `--show visibility` against the ray-traced answer of a `quality` scene.
pub fn against_truth(scene: &Path, visibility: &RgbaImage) -> f64 {
    let truth: GrayImage = reference(scene, "truth.png").convert();
    let visibility: GrayImage = visibility.convert();
    assert_eq!(truth.dimensions(), visibility.dimensions());
    let pairs = truth.iter().zip(visibility.iter());
    let wrong = pairs.filter(|&(&truth, &ours)| truth != UNSCORED && (ours >= 128) != (truth == 255)).count();
    100.0 * wrong as f64 / truth.iter().filter(|&&level| level == 0).count() as f64
}

/// Scores a picture against jMonkeyEngine's own of a `legacy` scene.
pub fn against_jme3(scene: &Path, picture: &RgbaImage) -> f64 {
    let (shadowed, plain) = (reference(scene, "png"), reference(scene, "plain.png"));
    let pairs = shadowed.pixels().zip(plain.pixels());
    let in_shadow = pairs.filter(|(a, b)| (0..3).any(|c| a[c].abs_diff(b[c]) > LEVELS)).count();
    100.0 * differing_pixels(&shadowed, picture) as f64 / in_shadow as f64
}

/// Counts the pixels at which either picture lies outside the other's 3×3 neighbourhood.
pub fn differing_pixels(a: &RgbaImage, b: &RgbaImage) -> usize {
    assert_eq!(a.dimensions(), b.dimensions());
    let (a, b): (RgbImage, RgbImage) = (a.convert(), b.convert());
    let unequal = a.enumerate_pixels().zip(b.pixels()).filter(|((_, _, first), second)| first != second);
    unequal.filter(|&((x, y, _), _)| lies_outside(&a, &b, x, y) || lies_outside(&b, &a, x, y)).count()
}

fn lies_outside(picture: &RgbImage, other: &RgbImage, x: u32, y: u32) -> bool {
    let around = |at: u32, size: u32| at.saturating_sub(1)..=(at + 1).min(size - 1);
    (0..3).any(|channel| {
        let level = picture[(x, y)][channel];
        let near = || {
            around(y, other.height())
                .flat_map(|y| around(x, other.width()).map(move |x| other[(x, y)][channel]))
        };
        near().all(|n| level < n.saturating_sub(LEVELS)) || near().all(|n| level > n.saturating_add(LEVELS))
    })
}

#[test]
fn references_score_zero_and_pictures_without_shadows_do_not() {
    let scene = &scenes_in("legacy")[0];
    assert_eq!(against_jme3(scene, &reference(scene, "png")), 0.0);
    let unshadowed = against_jme3(scene, &reference(scene, "plain.png"));
    assert!((unshadowed - 99.96).abs() < 0.01, "{unshadowed}");

    let scene = scene_path("quality/sun-yard.json");
    let truth = reference(&scene, "truth.png");
    assert_eq!(against_truth(&scene, &truth), 0.0);
    let all_lit = RgbaImage::from_pixel(truth.width(), truth.height(), [255; 4].into());
    assert_eq!(against_truth(&scene, &all_lit), 100.0);
}
