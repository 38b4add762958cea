//! `inpass compare`.

use base64::Engine;
use image::RgbaImage;

use crate::score::against_jme3;
use crate::support::{Folder, scene_path};

fn pictures(page: &str) -> Vec<RgbaImage> {
    let encoded = page.split("data:image/png;base64,").skip(1).map(|rest| rest.split('"').next().unwrap());
    let decode =
        |text| image::load_from_memory(&base64::engine::general_purpose::STANDARD.decode(text).unwrap());
    encoded.map(|text| decode(text).unwrap().into_rgba8()).collect()
}

/// The page's numbers that are followed by `unit`.
fn figures(page: &str, unit: &str) -> Vec<f64> {
    let before = page.match_indices(unit).map(|(at, _)| page[..at].rsplit('>').next().unwrap());
    before.map(|number| number.parse().unwrap()).collect()
}

#[test]
fn the_page_holds_each_way_the_screenshot_and_their_differences() {
    let (folder, scene) = (Folder::new(), scene_path("legacy/three-renderers.json"));
    let screenshot = scene.with_extension("png");
    folder.succeed(&[
        "compare",
        scene.to_str().unwrap(),
        "--reference",
        screenshot.to_str().unwrap(),
        "--frames",
        "1",
    ]);
    let page = std::fs::read_to_string(folder.path("compare.html")).unwrap();
    assert!(!page.contains("src=") && !page.contains("href="), "the page needs another file");

    let pictures = pictures(&page);
    let scores: Vec<_> = pictures[..4].iter().map(|picture| against_jme3(&scene, picture)).collect();
    assert!(scores[0] <= 3.0 && scores[1] <= 3.0 && scores[2] > 30.0 && scores[3] == 0.0, "{scores:?}");
    assert_eq!((pictures.len(), page.matches("type=\"range\"").count()), (7, 3));
    let changed = figures(&page, "% of pixels");
    assert!(changed[0] < 2.0 && changed[1] < 2.0 && changed[2] > 5.0, "{changed:?}");

    assert!(page.contains("post-pass</code></td><td>5<") && page.contains("legacy</code></td><td>1<"));
    for unit in [" MiB<", " ms<"] {
        assert!(
            figures(&page, unit).len() == 3 && figures(&page, unit).iter().all(|&figure| figure > 0.0),
            "{unit}"
        );
    }
}

#[test]
#[cfg(unix)]
fn names_stay_text() {
    let folder = Folder::new();
    let (scene, screenshot) = ("<img onerror='x'>{{ frames }}.json", "\"><script>&.png");
    folder.write(scene, "{}");
    RgbaImage::new(8, 4).save(folder.path(screenshot)).unwrap();
    folder.succeed(&["compare", scene, "--reference", screenshot, "--frames", "1", "--out", "page.html"]);
    let page = std::fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(page.contains("<h1>&lt;img onerror=&#x27;x&#x27;&gt;{{ frames }}.json</h1>"));
    assert!(page.contains("&quot;&gt;&lt;script&gt;&amp;.png") && !page.contains("<img"));
    assert_eq!(page.matches("<script").count(), 1);
    assert!(pictures(&page).iter().all(|picture| picture.dimensions() == (8, 4)));
}

#[test]
fn a_bad_screenshot_is_named_and_an_input_is_not_overwritten() {
    let folder = Folder::new();
    folder.write("scene.json", "{}");
    folder.write("shot.png", "not a picture");
    assert!(
        folder
            .fail(&["compare", "scene.json", "--reference", "shot.png"])
            .contains("the screenshot shot.png")
    );
    assert!(folder.fail(&["compare", "scene.json", "--out", "scene.json"]).contains("it is an input"));
}
