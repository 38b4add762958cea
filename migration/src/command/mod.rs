//! The command line: its arguments, and a module for each verb.

mod bench;
mod check;
mod compare;
mod glsl;
mod orbit;
mod render;
mod view;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::draw::{DrawError, DrawOptions, Gpu, GpuOptions, PathKind, Player};
use crate::port::{Port, PortError};
use crate::scene::{Material, Scene, SceneError};

/// Shadows for wgpu: draws and times scenes, and carries jMonkeyEngine 3 projects over
#[derive(Debug, clap::Parser)]
#[command(name = "inpass", version)]
pub enum Command {
    /// Draw a scene to a PNG file
    Render(render::Render),
    /// Time a scene's frames, and print the figures as JSON
    Bench(bench::Bench),
    /// Print the shadow lookup as GLSL ES 1.00, for OpenGL ES 2.0
    Glsl(glsl::Glsl),
    /// Show a scene in a window
    #[command(after_help = view::KEYS)]
    View(view::View),
    /// Try a jME3 game's materials, and say which of them work
    Check(check::Check),
    /// Write a page that compares the old way of drawing shadows with the two in-pass looks
    Compare(compare::Compare),
    /// Write a Cargo project from a jME3 project's Java and assets
    Port(Port),
}

impl Command {
    /// Does what was asked.
    pub fn run(self) -> Result<ExitCode, CommandError> {
        // These two have the warnings in their reports.
        if !matches!(self, Self::Check(_) | Self::Port(_)) {
            print_warnings();
        }
        match self {
            Self::Render(render) => render.run()?,
            Self::Bench(bench) => bench.run()?,
            Self::Glsl(glsl) => glsl.run()?,
            Self::View(view) => view.run()?,
            Self::Check(check) => return check.run(),
            Self::Compare(compare) => compare.run()?,
            Self::Port(port) => print_line(port.run()?.text.trim_end())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn print_warnings() {
    let mut logger = env_logger::Builder::new();
    logger
        .parse_filters("inpass_legacy=warn")
        .format(|line, record| writeln!(line, "warning: {}", record.args()));
    // A program that calls this with a logger of its own keeps that one.
    logger.try_init().ok();
}

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// The scene could not be loaded.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The scene could not be drawn.
    #[error(transparent)]
    Draw(#[from] DrawError),
    /// An asset root could not be read.
    #[error(transparent)]
    Asset(#[from] inpass_legacy::AssetError),
    /// The project could not be ported.
    #[error(transparent)]
    Port(#[from] PortError),
    /// `--reference` is not a picture.
    #[error("can't read the screenshot {}: {source}", path.display())]
    Screenshot {
        /// The file.
        path: PathBuf,
        /// The decoder's reason.
        source: image::ImageError,
    },
    /// The lookup could not be exported.
    #[error(transparent)]
    Export(#[from] crate::es2::Untranslatable),
    /// A result could not be written.
    #[error("can't write {}: {source}", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A line of `--lockstep` input was not a count.
    #[error("standard input, line {line}: expected a number of frames, 1 or more, and found {found:?}")]
    Lockstep {
        /// Its number, from 1.
        line: usize,
        /// Its text.
        found: String,
    },
    /// There is no display, or the window failed.
    #[error("can't show a window: {0}; `inpass render` needs none")]
    Window(String),
}

/// A scene, and how to draw it.
#[derive(Debug, clap::Args)]
struct Subject {
    /// A scene file (.json), a glTF (.gltf, .glb) or an .obj [default: the built-in demo]
    scene: Option<PathBuf>,
    /// The picture's size, such as 1920x1080 [default: the scene's]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<glam::UVec2>,
    #[command(flatten)]
    draw: DrawOptions,
    #[command(flatten)]
    gpu: GpuOptions,
}

fn parse_size(text: &str) -> Result<glam::UVec2, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(Into::into).ok_or("give a width and a height above 0, such as 1920x1080")
}

impl Subject {
    fn load(&self) -> Result<Scene, SceneError> {
        let mut scene = load_scene(self.scene.as_deref())?;
        scene.size = self.size.unwrap_or(scene.size);
        let has_jme3_materials =
            scene.materials.iter().any(|material| matches!(material, Material::Asset(_)));
        if has_jme3_materials && matches!(self.draw.path, PathKind::Core | PathKind::Static) {
            eprintln!(
                "note: this path draws `color` in place of a .j3m; `--path legacy-per-light` draws the .j3m"
            );
        }
        Ok(scene)
    }

    fn player(&self) -> Result<(Gpu, Player), CommandError> {
        let scene = self.load()?;
        let gpu = Gpu::new(self.gpu)?;
        let player = Player::new(&gpu, scene, &self.draw)?;
        Ok((gpu, player))
    }
}

/// Loads a scene or the demo, and prints its notes.
fn load_scene(path: Option<&Path>) -> Result<Scene, SceneError> {
    let scene = path.map_or_else(|| Ok(Scene::demo()), Scene::load)?;
    for note in &scene.notes {
        eprintln!("note: {note}");
    }
    Ok(scene)
}

fn refuse_to_overwrite<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    output: &Path,
) -> Result<(), CommandError> {
    let mut inputs = inputs.into_iter().filter_map(|input| input.canonicalize().ok());
    if output.canonicalize().is_ok_and(|output| inputs.any(|input| input == output)) {
        let source = std::io::Error::other("it is an input; give --out another name");
        return Err(CommandError::Unwritable { path: output.into(), source });
    }
    Ok(())
}

/// Writes a file, and the folders that lead to it.
fn write_file(path: &Path, bytes: &[u8]) -> Result<(), CommandError> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| std::fs::write(path, bytes))
        .map_err(|source| CommandError::Unwritable { path: path.into(), source })
}

/// Unlike `println!`, this does not panic when the reader has gone.
fn print_line(line: impl std::fmt::Display) -> Result<(), CommandError> {
    writeln!(std::io::stdout(), "{line}")
        .map_err(|source| CommandError::Unwritable { path: "standard output".into(), source })
}
