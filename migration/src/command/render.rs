//! `inpass render`.

use std::path::PathBuf;

use super::{CommandError, Subject, print_line, refuse_to_overwrite, write_file};
use crate::draw::encode_png;

#[derive(Debug, clap::Args)]
pub struct Render {
    /// The PNG file to write
    #[arg(long, value_name = "X.png")]
    out: PathBuf,
    /// Draw frames 0 to N, and save the last
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
    /// Print the last frame's report as JSON
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    subject: Subject,
}

impl Render {
    pub fn run(self) -> Result<(), CommandError> {
        refuse_to_overwrite(&self.subject.scene, &self.out)?;
        let (_, mut player) = self.subject.player()?;
        for _ in 0..=self.frame {
            player.step()?;
        }
        write_file(&self.out, &encode_png(&player.picture()?))?;
        if self.report {
            print_line(serde_json::json!(player.statistics()))?;
        }
        Ok(())
    }
}
