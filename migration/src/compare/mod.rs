//! `inpass compare`: one page that shows what each step of a migration changes.

mod difference;

use base64::Engine;
use image::RgbaImage;
use serde::Serialize;

use crate::draw::{DrawError, DrawOptions, Gpu, PathKind, Player, Statistics, encode_png, name_of, quantile};
use crate::scene::Scene;
use crate::templates::{fill, template};

const WAYS: [(PathKind, &str); 3] = [
    (PathKind::PostPass, "The old way"),
    (PathKind::Legacy, "Legacy look"),
    (PathKind::LegacyPerLight, "Per-light look"),
];

/// What to compare.
pub struct Comparison {
    /// The scene.
    pub scene: Scene,
    /// What the page calls it.
    pub title: String,
    /// How to draw it. The path is ignored.
    pub options: DrawOptions,
    /// The frames to time on each path, after frame 0, which gives the picture.
    pub frames: u32,
    /// A screenshot from jMonkeyEngine, and its name. The scene is drawn at its size.
    pub reference: Option<(String, RgbaImage)>,
}

#[derive(Serialize)]
struct Way {
    title: &'static str,
    path: String,
    statistics: Statistics,
    mebibytes: f64,
    median_ms: f64,
}

/// Two pictures under a slider. The numbers are places in the page's list of pictures.
#[derive(Serialize)]
struct Pair {
    kind: &'static str,
    titles: [String; 2],
    pictures: [usize; 2],
    difference: usize,
    percent_changed: String,
}

impl Comparison {
    /// Draws and times the three paths, and gives a page of HTML that needs no other file.
    pub fn page(mut self, gpu: &Gpu) -> Result<String, DrawError> {
        if let Some((_, screenshot)) = &self.reference {
            self.scene.size = screenshot.dimensions().into();
        }
        let (mut players, mut pictures) = (Vec::new(), Vec::new());
        for (path, title) in WAYS {
            let mut player =
                Player::new(gpu, self.scene.clone(), &DrawOptions { path, ..self.options.clone() })?;
            player.step()?;
            pictures.push((title.to_owned(), player.picture()?));
            players.push((player, Vec::new()));
        }
        // The paths take turns, so that a machine whose speed drifts treats them alike.
        for _ in 0..self.frames {
            for (player, times) in &mut players {
                times.push(player.step()?.total_ms);
            }
        }
        let way = |((player, times), (path, title)): (&(Player, Vec<f64>), _)| {
            let statistics = player.statistics();
            let mebibytes = statistics.shadow_bytes as f64 / f64::from(1 << 20);
            Way {
                title,
                path: name_of(path),
                statistics,
                mebibytes,
                median_ms: quantile(times.iter().copied(), 0.5),
            }
        };
        let ways: Vec<_> = players.iter().zip(WAYS).map(way).collect();

        let mut compared = vec![("passes", [0, 1]), ("looks", [1, 2])];
        if let Some(reference) = self.reference {
            compared.insert(0, ("reference", [pictures.len(), 1]));
            pictures.push(reference);
        }
        let mut pairs = Vec::new();
        for (kind, [left, right]) in compared {
            let (picture, share) = difference::between(&pictures[left].1, &pictures[right].1);
            let (titles, percent_changed) =
                ([left, right].map(|side| pictures[side].0.clone()), format!("{:.2}", 100.0 * share));
            pairs.push(Pair {
                kind,
                titles,
                pictures: [left, right],
                difference: pictures.len(),
                percent_changed,
            });
            pictures.push((String::new(), picture));
        }
        let encoded: Vec<_> = pictures
            .iter()
            .map(|(_, picture)| base64::engine::general_purpose::STANDARD.encode(encode_png(picture)))
            .collect();
        let values = serde_json::json!({
            "title": self.title, "adapter": gpu.description(), "frames": self.frames, "size": self.scene.size.to_array(),
            "levels": difference::LEVELS, "ways": ways, "pairs": pairs, "pictures": encoded,
        });
        Ok(fill(template!("compare.html.jinja"), values))
    }
}
