//! The core with its defaults, against ray-traced answers. `--nocapture` prints the tables of `docs/quality.md`.

use std::path::Path;

use clap::ValueEnum;
use glam::Vec2;
use image::RgbaImage;
use inpass::forward::{
    self, Attachments, Batch, Draw, ForwardRenderer, Frame, LightingShader, Object, Program,
    ProgramDescriptor, ProgramSource, View,
};
use inpass_migration::draw::{DrawOptions, Show, Target, core_camera, core_light};
use inpass_migration::scene::{Filter, Scene};

use crate::rays::has_edge_within;
use crate::score::{UNSCORED, against_truth, reference};
use crate::support::{gpu, load, render, scene_path, scenes_in};

fn name(scene: &Path) -> &str {
    scene.file_stem().unwrap().to_str().unwrap()
}

/// The better peer's score, or 1 where both fail the scene.
fn score_to_beat(scene: &Path) -> f64 {
    let table = std::fs::read_to_string(scene_path("quality/peers.tsv")).unwrap();
    let row = table.lines().find_map(|row| row.strip_prefix(name(scene))?.strip_prefix('\t')).unwrap();
    let best = row.split('\t').map(|score| score.parse().unwrap()).fold(f64::MAX, f64::min);
    if best > 50.0 { 1.0 } else { best }
}

#[test]
fn no_scene_is_worse_than_the_better_peer_and_on_average_half_as_wrong() {
    let options = DrawOptions { show: Show::Visibility, ..Default::default() };
    let ratio = |scene: &Path| {
        let score = against_truth(scene, &render(load(scene), &options, 0));
        println!("{}: {score:.2}, ratio {:.2}", name(scene), score / score_to_beat(scene));
        score / score_to_beat(scene)
    };
    let ratios: Vec<_> = scenes_in("quality").iter().map(|scene| ratio(scene)).collect();
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("geometric mean: {mean:.3}");
    assert!(ratios.iter().all(|&ratio| ratio <= 1.0) && mean <= 0.5, "{ratios:.2?}, mean {mean:.3}");
}

struct ReachShader(Program);

impl LightingShader for ReachShader {
    fn draw(&mut self, frame: &mut Frame<'_>, batch: &Batch<'_>) -> Result<(), inpass::Error> {
        frame.draw(batch, Draw::new(&self.0))
    }
}

/// The picture of `quality.wgsl`, for each filter.
fn visibility_and_reach(scene: &Scene) -> Result<Vec<RgbaImage>, Box<dyn std::error::Error>> {
    let gpu = gpu();
    let mut renderer = ForwardRenderer::new(&gpu.device, &gpu.queue, Some(Default::default()))?;
    let source = ProgramSource::Unlit(include_str!("quality.wgsl").into());
    let material = renderer.add_material(ReachShader(Program::new(ProgramDescriptor::new("reach", source))));
    let meshes =
        scene.meshes.iter().map(|mesh| renderer.add_mesh(&mesh.data)).collect::<Result<Vec<_>, _>>()?;
    for object in &scene.objects {
        let placed = Object::new(meshes[object.mesh], material, object.world_from_mesh);
        renderer.add_object(Object { casts: object.casts, ..placed })?;
    }
    let target = Target::offscreen(gpu, scene.size, false)?;
    let attachments = Attachments::new(&gpu.device, scene.size.into(), target.format.into())?;
    let (light, shadow) = core_light(&scene.lights[0], None);
    let handle = renderer.add_light(light, shadow)?;
    let show = forward::Show::Visibility(handle);
    let view =
        renderer.add_view(View { show, ..View::new(core_camera(scene, scene.size), target.format) })?;

    let draw = |&filter: &Filter| {
        renderer.set_light(handle, core_light(&scene.lights[0], Some(filter)).0, shadow)?;
        renderer.prepare()?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.render(&mut encoder, view, (&target.view, &attachments), wgpu::Color::RED)?;
        gpu.queue.submit([encoder.finish()]);
        Ok(target.read(gpu)?)
    };
    Filter::value_variants().iter().map(draw).collect()
}

/// Of the scored pixels that are further from an edge than the filter reaches, the percentage that lie within 4
/// levels of the truth. An edge is any change in the truth; one may also hide in unscored pixels, or just
/// outside the picture. Rays find those that hide behind objects.
fn clean_percentage(scene: &Scene, truth: &RgbaImage, picture: &RgbaImage) -> f64 {
    let (width, height) = (truth.width() as usize, truth.height() as usize);
    // A summed-area table of the levels' kinds tells at once whether a rectangle is all of one kind.
    let kind = |level: u8| [0, UNSCORED, 255].map(|each| u32::from(level == each));
    let mut sums = vec![vec![[0; 3]; width + 1]; height + 1];
    for (x, y, pixel) in truth.enumerate_pixels().map(|(x, y, pixel)| (x as usize, y as usize, pixel)) {
        sums[y + 1][x + 1] =
            [0, 1, 2].map(|i| kind(pixel[0])[i] + sums[y][x + 1][i] + sums[y + 1][x][i] - sums[y][x][i]);
    }
    let (mut far_from_edges, mut clean) = (0, 0);
    for ((x, y, expected), ours) in truth.enumerate_pixels().zip(picture.pixels()) {
        // The truth places an edge only to the nearest pixel.
        let around = |at: u32, reach: u8, size: usize| {
            (
                (at as usize).saturating_sub(usize::from(reach) + 1),
                (at as usize + usize::from(reach) + 2).min(size),
            )
        };
        let ((left, right), (top, bottom)) = (around(x, ours[1], width), around(y, ours[2], height));
        let count = |i: usize| {
            sums[bottom][right][i] + sums[top][left][i] - sums[top][right][i] - sums[bottom][left][i]
        };
        let is_within = left > 0 && top > 0 && right < width && bottom < height;
        if expected[0] != UNSCORED && is_within && (0..3).filter(|&i| count(i) > 0).count() == 1 {
            let is_clean = ours[0].abs_diff(expected[0]) <= 4;
            let reach = Vec2::new(ours[1].into(), ours[2].into());
            far_from_edges +=
                usize::from(is_clean || !has_edge_within(scene, Vec2::new(x as f32, y as f32), reach));
            clean += u32::from(is_clean);
        }
    }
    assert!(far_from_edges > width * height / 100, "too little is left to judge");
    100.0 * f64::from(clean) / far_from_edges as f64
}

#[test]
fn away_from_edges_every_filter_is_fully_lit_or_fully_dark() {
    let mut worst = f64::MAX;
    for scene in scenes_in("quality") {
        let truth = reference(&scene, "truth.png");
        let loaded = load(&scene);
        let pictures = visibility_and_reach(&loaded).unwrap();
        let clean: Vec<_> =
            pictures.iter().map(|picture| clean_percentage(&loaded, &truth, picture)).collect();
        println!("{}: {clean:.3?}", name(&scene));
        worst = clean.into_iter().fold(worst, f64::min);
    }
    assert!(worst >= 99.9, "{worst}");
}
