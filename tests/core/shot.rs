//! A picture with its camera, and ways to compare two.

use glam::Vec3;
use image::RgbaImage;
use inpass::Camera;

pub struct Shot {
    pub image: RgbaImage,
    pub camera: Camera,
}

impl Shot {
    /// The pixel that a point falls on.
    pub fn color(&self, world_position: Vec3) -> [u8; 3] {
        let clip_from_world = self.camera.clip_from_view.as_dmat4() * self.camera.view_from_world.as_dmat4();
        let clip = clip_from_world.project_point3(world_position.as_dvec3()).truncate();
        assert!(clip.abs().max_element() < 1.0, "{world_position} is out of the picture");
        let pixel = ((clip * glam::dvec2(0.5, -0.5) + 0.5) * self.camera.size.as_dvec2()).as_uvec2();
        let [red, green, blue, _] = self.image[(pixel.x, pixel.y)].0;
        [red, green, blue]
    }

    pub fn level(&self, world_position: Vec3) -> u8 {
        self.color(world_position)[0]
    }

    /// How many pixels are darker than `level`.
    pub fn count_below(&self, level: u8) -> usize {
        self.image.pixels().filter(|pixel| pixel[0] < level).count()
    }

    /// How many pixels differ by more than `levels` in some channel.
    pub fn differences(&self, other: &Shot, levels: u8) -> usize {
        let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
            a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > levels)
        };
        self.image.pixels().zip(other.image.pixels()).filter(differs).count()
    }

    /// How many pixels lie more than `levels` outside the range of the other's 3 × 3 pixels around them.
    pub fn outside_neighbourhood(&self, other: &Shot, levels: u8) -> usize {
        let is_outside = |&(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
            let around = (0..9).filter_map(|i| {
                other.image.get_pixel_checked((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1))
            });
            let (low, high) =
                around.fold((255, 0), |(low, high), near| (near[0].min(low), near[0].max(high)));
            pixel[0].saturating_add(levels) < low || pixel[0].saturating_sub(levels) > high
        };
        self.image.enumerate_pixels().filter(is_outside).count()
    }

    /// Asserts that at most `allowed` pixels differ by more than `levels`, and saves both pictures if not.
    #[track_caller]
    pub fn assert_like(&self, other: &Shot, levels: u8, allowed: usize) {
        let count = self.differences(other, levels);
        assert!(
            count <= allowed,
            "{count} pixels differ: see {} and {}",
            self.save("left"),
            other.save("right")
        );
    }

    /// Asserts equality but for rounding, which differs with a slice's place in the array.
    #[track_caller]
    pub fn assert_same(&self, other: &Shot) {
        self.assert_like(other, 3, 8);
    }

    pub fn save(&self, suffix: &str) -> String {
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        let path = format!("{}/{test}-{suffix}.png", env!("CARGO_TARGET_TMPDIR"));
        self.image.save(&path).unwrap();
        path
    }
}
