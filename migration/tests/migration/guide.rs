//! The guide: each step's picture, and its code against the programs'.
#![expect(clippy::duplicate_mod, reason = "each step is a whole program")]

use std::path::{Path, PathBuf};

use image::{DynamicImage, RgbImage, RgbaImage};
use inpass_migration::port::Topic;

use crate::score::differing_pixels;
use crate::support::Folder;

#[path = "../../guide/step2.rs"]
#[expect(dead_code, reason = "`main` only saves what `draw` gives")]
mod step2;
#[path = "../../guide/step3.rs"]
#[expect(dead_code, reason = "as above")]
mod step3;
#[path = "../../guide/step4.rs"]
#[expect(dead_code, reason = "as above")]
mod step4;
#[path = "../../guide/step5.rs"]
#[expect(dead_code, reason = "as above")]
mod step5;

const GUIDE: &str = include_str!("../../GUIDE.md");

/// Of the 230,400 pixels. The smallest shadow in the pictures has over a thousand.
const MOST_DIFFERING: usize = 250;

pub fn in_guide(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("guide").join(name)
}

#[track_caller]
pub fn assert_is_picture(drawn: &RgbaImage, name: &str) {
    let differing =
        differing_pixels(&image::open(in_guide("images").join(name)).unwrap().into_rgba8(), drawn);
    assert!(differing <= MOST_DIFFERING, "{differing} pixels differ from {name}");
}

fn opaque(picture: Result<RgbImage, Box<dyn std::error::Error>>) -> RgbaImage {
    DynamicImage::from(picture.unwrap()).into_rgba8()
}

#[test]
fn step_1_prints_what_the_guide_shows() {
    let output = Folder::new().succeed(&["check", in_guide("game/assets").to_str().unwrap()]);
    assert!(output.contains("Toon.j3md") && GUIDE.contains(&output), "{output}");
}

#[test]
fn step_2_draws_what_jmonkeyengine_draws() {
    let picture = opaque(step2::draw());
    assert_is_picture(&picture, "step2.png");
    assert_is_picture(&picture, "jme3.png");
}

#[test]
fn step_3_draws_its_picture() {
    assert_is_picture(&opaque(step3::draw()), "step3.png");
}

#[test]
fn step_4_draws_its_picture() {
    assert_is_picture(&opaque(step4::draw()), "step4.png");
}

#[test]
fn step_5_draws_its_picture_without_the_old_api() {
    assert_is_picture(&opaque(step5::draw()), "step5.png");
    let sources = in_guide("new_api").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for source in sources.chain([in_guide("step5.rs")]) {
        assert!(!std::fs::read_to_string(&source).unwrap().contains("legacy"), "{}", source.display());
    }
}

/// A block of code follows a link to its file, and is a run of that file's lines.
#[test]
fn every_block_of_code_is_in_the_file_that_it_links_to() {
    let trimmed = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let parts: Vec<_> = GUIDE.split("```").collect();
    let mut checked = 0;
    for [prose, block] in parts.as_chunks().0 {
        let (language, code) = block.split_once('\n').unwrap();
        if matches!(language.trim(), "rust" | "java" | "wgsl" | "glsl") {
            let link = prose.rsplit_once("](").and_then(|(_, rest)| rest.split_once(')')).expect(code).0;
            let file = std::fs::read_to_string(in_guide("..").join(link)).unwrap();
            assert!(trimmed(&file).contains(&trimmed(code)), "{link} does not have:\n{code}");
            checked += 1;
        }
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
fn every_link_leads_somewhere_and_every_topic_of_the_report_has_its_section() {
    for link in GUIDE.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        assert!(in_guide("..").join(link).exists(), "{link}");
    }
    use Topic::*;
    for topic in [Computed, Later, Subclass, Material, Difference, Model, Scene] {
        assert!(GUIDE.lines().any(|line| line == format!("### {}", topic.section())), "{topic:?}");
    }
}
