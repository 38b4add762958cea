//! The example draws shadows, and the README shows the lines that it took.

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/own_renderer.rs"]
mod own_renderer;

#[test]
fn the_example_has_shadows_on_its_floor() {
    let gpu = crate::gpu::gpu();
    let image = own_renderer::draw(&gpu.device, &gpu.queue).unwrap();
    // The floor is the only grey thing. In shadow it has 0.15 of its colour, which is 91 in sRGB.
    let floor = |level: u8| {
        image.pixels().filter(|pixel| pixel.0[..3].iter().all(|c| c.abs_diff(level) <= 1)).count()
    };
    image.save(concat!(env!("CARGO_TARGET_TMPDIR"), "/own_renderer.png")).unwrap();
    assert!(floor(91) > 5000 && floor(205) > 50_000, "{} dark, {} lit", floor(91), floor(205));
}

#[test]
fn the_readme_shows_every_line_that_the_example_took() {
    let lines = include_str!("../../examples/own_renderer.rs")
        .lines()
        .filter_map(|line| line.strip_suffix("// inpass"));
    let lines: Vec<_> = lines.map(str::trim).collect();
    assert!((10..=20).contains(&lines.len()));
    for line in lines {
        assert!(include_str!("../../README.md").contains(line), "{line}");
    }
}
