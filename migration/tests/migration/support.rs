//! What several test modules share.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use image::RgbaImage;
use inpass_migration::draw::{self, DrawOptions, Gpu, GpuOptions, Limits};
use inpass_migration::scene::Scene;

/// The default device, or the one that `WGPU_BACKEND` picks; GL is held to WebGL2's limits.
/// With no adapter, tests fail and say what to install.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        let is_gl = wgpu::Backends::from_env() == Some(wgpu::Backends::GL);
        let limits = if is_gl { Limits::Webgl2 } else { Limits::Default };
        Gpu::new(GpuOptions { limits, backend: None }).unwrap_or_else(|error| panic!("{error}"))
    });
    &GPU
}

/// A file under `tests/scenes`, such as `legacy/fade.json`.
pub fn scene_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes").join(name)
}

/// The scene files in a folder of `tests/scenes`, by name.
pub fn scenes_in(folder: &str) -> Vec<PathBuf> {
    let files = scene_path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut scenes: Vec<_> = files.filter(|path| path.extension().is_some_and(|e| e == "json")).collect();
    scenes.sort();
    assert!(!scenes.is_empty(), "no scenes in {folder}");
    scenes
}

pub fn benchmark_scenes() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches/scenes")
}

pub fn load(path: &Path) -> Scene {
    Scene::load(path).unwrap_or_else(|error| panic!("{error}"))
}

pub fn render(scene: Scene, options: &DrawOptions, frame: u32) -> RgbaImage {
    draw::render(gpu(), scene, options, frame).unwrap_or_else(|error| panic!("{error}"))
}

/// A folder that goes when it is dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// `text`, with this folder's own path taken out.
    pub fn relative(&self, text: impl ToString) -> String {
        text.to_string().replace(&self.path("").display().to_string(), "")
    }

    /// The `inpass` command, to be run in this folder.
    pub fn inpass(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inpass"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    /// Runs `inpass`, which must succeed, and gives its standard output.
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.inpass(arguments).output().unwrap();
        assert!(status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Runs `inpass`, which must fail without a panic, and gives its standard error.
    pub fn fail(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.inpass(arguments).output().unwrap();
        let message = self.relative(String::from_utf8_lossy(&stderr));
        assert!(
            matches!(status.code(), Some(1 | 2)) && stdout.is_empty(),
            "{arguments:?}: {status}: {message}"
        );
        message
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }
}

/// Property tests draw the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
