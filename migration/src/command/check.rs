//! `inpass check`.

use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use inpass_legacy::AssetManager;

use super::{CommandError, print_line};
use crate::check::{Status, Verdict, check, material_names};
use crate::draw::{Gpu, GpuOptions};

#[derive(Debug, clap::Args)]
pub struct Check {
    /// Asset folders or jars. The .j3md and .j3m files of the first are tried; the others only supply assets
    #[arg(value_name = "ROOT", required = true)]
    roots: Vec<PathBuf>,
    /// Print an array of {"material", "status", "message"}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gpu: GpuOptions,
}

impl Check {
    pub fn run(self) -> Result<ExitCode, CommandError> {
        let assets = AssetManager::new();
        self.roots.iter().try_for_each(|root| assets.register_path(root))?;
        let names = material_names(&self.roots[0])?;
        if names.is_empty() {
            eprintln!("note: {} holds no .j3md or .j3m file", self.roots[0].display());
        }

        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(names.len() as u64).with_style(style);
        let verdicts = check(&Gpu::new(self.gpu)?, &assets, &names, |name| {
            bar.set_message(name.to_string());
            bar.inc(1);
        })?;
        bar.finish_and_clear();

        if self.json {
            print_line(serde_json::json!(verdicts))?;
        } else {
            print_table(&verdicts)?;
        }
        Ok(if verdicts.iter().all(|verdict| verdict.status == Status::Ok) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn print_table(verdicts: &[Verdict]) -> Result<(), CommandError> {
    let word = |status: Status| format!("{status:?}").to_lowercase();
    for Verdict { material, status, message } in verdicts {
        print_line(format!("{:<12} {material}", word(*status)))?;
        message.lines().try_for_each(|line| print_line(format!("    {line}")))?;
    }
    let count = |status| {
        format!("{} {}", verdicts.iter().filter(|verdict| verdict.status == status).count(), word(status))
    };
    print_line([Status::Ok, Status::Unsupported, Status::Error].map(count).join(", "))
}
