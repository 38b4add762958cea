//! `inpass compare`.

use std::path::{Path, PathBuf};

use super::{CommandError, load_scene, print_line, refuse_to_overwrite, write_file};
use crate::compare::Comparison;
use crate::draw::{DrawOptions, Gpu, GpuOptions};

#[derive(Debug, clap::Args)]
pub struct Compare {
    /// A scene file (.json) or a glTF [default: the built-in demo]
    scene: Option<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "PAGE.html", default_value = "compare.html")]
    out: PathBuf,
    /// Your own jME3 screenshot of the scene, which is then drawn at that size
    #[arg(long, value_name = "SHOT.png")]
    reference: Option<PathBuf>,
    /// The frames to time on each path
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// A folder or jar of jME3 assets, searched before the scene's own; can be repeated
    #[arg(long, value_name = "ROOT")]
    assets: Vec<PathBuf>,
    #[command(flatten)]
    gpu: GpuOptions,
}

impl Compare {
    pub fn run(self) -> Result<(), CommandError> {
        refuse_to_overwrite(self.scene.iter().chain(&self.reference), &self.out)?;
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let screenshot = |path: PathBuf| match image::open(&path) {
            Ok(picture) => Ok((name(&path), picture.into_rgb8().into())),
            Err(source) => Err(CommandError::Screenshot { path, source }),
        };
        let reference: Option<(String, image::DynamicImage)> = self.reference.map(screenshot).transpose()?;
        let comparison = Comparison {
            scene: load_scene(self.scene.as_deref())?,
            title: self.scene.as_deref().map_or("The demo".into(), name),
            // GL has no post passes over several samples a pixel.
            options: DrawOptions { assets: self.assets, msaa: Some(1), ..DrawOptions::default() },
            frames: self.frames,
            // A screenshot's alpha is whatever the game left in its frame buffer.
            reference: reference.map(|(name, opaque)| (name, opaque.into_rgba8())),
        };
        write_file(&self.out, comparison.page(&Gpu::new(self.gpu)?)?.as_bytes())?;
        print_line(format_args!("Wrote {}", self.out.display()))
    }
}
