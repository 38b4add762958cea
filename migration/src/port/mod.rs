//! `inpass port`: a Cargo project from a jMonkeyEngine 3 project.
//!
//! 1. `project` finds the Java files and the asset roots.
//! 2. `java` follows the game's start-up, and gives its lights and shadows as a list of calls.
//! 3. `samples` loads each material, and sees whether it can be drawn.
//! 4. `old_api` or `new_api` writes Rust from those, into the files under `templates/`.
//! 5. `output` writes the files, once all have been made.
//!
//! Whatever a step can't carry over becomes a [`Finding`]. The project is only ever read.

mod api;
mod finding;
mod java;
mod new_api;
mod old_api;
mod output;
mod project;
mod rust;
mod samples;
mod set_up;

use std::path::{Path, PathBuf};

use serde_json::json;

pub use finding::{Finding, Place, Topic};

use crate::templates::{fill, template};

/// What to port, and how.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Port {
    /// The jME3 project's folder
    pub project: PathBuf,
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The API to port to
    #[arg(long, value_enum, default_value_t)]
    pub api: Api,
    /// The application's class, if the project has several
    #[arg(long, value_name = "CLASS")]
    pub main: Option<String>,
    /// A further folder or jar of assets, such as your jme3-core jar; can be repeated
    #[arg(long, value_name = "ROOT")]
    pub assets: Vec<PathBuf>,
    /// The checkout of inpass for Cargo.toml to depend on [default: the one that this command was built from]
    #[arg(long, value_name = "DIR")]
    pub inpass: Option<PathBuf>,
}

/// The APIs that a project can be ported to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Api {
    /// The old classes, with the GLSL as it is
    #[default]
    Legacy,
    /// The new API, with each material as WGSL
    Core,
}

/// What a port did, and what it left to the user.
#[derive(Clone, Debug)]
pub struct Report {
    /// What was not carried over, by topic and place.
    pub findings: Vec<Finding>,
    /// The text of `REPORT.txt`.
    pub text: String,
}

/// Why there is no port. Nothing has been written, unless it is [`Unwritable`](Self::Unwritable).
#[derive(Debug, thiserror::Error)]
pub enum PortError {
    /// A file or folder could not be read.
    #[error("can't read {}: {source}", path.display())]
    Unreadable {
        /// Its path.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A file or folder could not be written.
    #[error("can't write {}: {source}", path.display())]
    Unwritable {
        /// Its path.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// The folder to write is in use.
    #[error("{} is not an empty folder; give --out a new one", .0.display())]
    Occupied(PathBuf),
    /// The folder to write is in the project.
    #[error("{} is inside the project, which is never written to; give --out a folder outside it", .0.display())]
    InsideProject(PathBuf),
    /// There is nothing to port.
    #[error("{} has no .java, .j3md or .j3m file; give the folder that holds the game's sources and assets", .0.display())]
    NotAProject(PathBuf),
    /// It is unclear which game is meant.
    #[error("the project has several applications; choose one with --main: {}", .0.join(", "))]
    SeveralApplications(Vec<String>),
    /// `--main` names no application, or more than one.
    #[error("--main {name} is not one of the project's applications: {}", known.join(", "))]
    NoSuchApplication {
        /// What was asked for.
        name: String,
        /// What there is.
        known: Vec<String>,
    },
    /// An asset root can't be used.
    #[error(transparent)]
    Asset(#[from] inpass_legacy::AssetError),
}

/// What the writers of both APIs work from, and add to.
struct Work {
    project: project::Project,
    set_up: set_up::SetUp,
    files: output::Files,
    findings: Vec<Finding>,
}

impl Work {
    fn report(&mut self, topic: Topic, place: &Place, text: impl AsRef<str>) {
        self.findings.push(Finding::new(topic, place.clone(), text));
    }
}

impl Port {
    /// Reads the project, and writes the new one.
    pub fn run(&self) -> Result<Report, PortError> {
        let root = canonical(&self.project)?;
        output::check_destination(&self.out, &root)?;
        let mut findings = Vec::new();
        let project = project::Project::read(root, &self.assets, &mut findings)?;
        let (set_up, java_findings) = java::read(&project.java, self.main.as_deref())?;
        findings.extend(java_findings);
        let mut work = Work { project, set_up, files: output::Files::default(), findings };
        work.check_set_up();
        let samples = samples::load(&mut work);
        match self.api {
            Api::Legacy => old_api::write(&mut work, &samples),
            Api::Core => new_api::write(&mut work, &samples),
        }
        work.files.add("Cargo.toml", self.manifest(&work)?);
        work.files.add("src/screen.rs", template!("project/screen.rs").1);
        work.files.add(".gitignore", "/target\n");

        work.findings.sort();
        work.findings.dedup();
        let text = self.report_text(&work);
        work.files.add("REPORT.txt", &text);
        work.files.write(&self.out)?;
        Ok(Report { findings: work.findings, text })
    }

    fn manifest(&self, work: &Work) -> Result<String, PortError> {
        let built_from = Path::new(env!("CARGO_MANIFEST_DIR"))
            .parent()
            .filter(|root| root.join("legacy/Cargo.toml").is_file());
        let checkout =
            self.inpass.as_deref().or(built_from).map(|root| canonical(&root.join("legacy"))).transpose()?;
        // A JSON string is a TOML string too.
        let source = |path: Option<&Path>| match path {
            Some(path) => format!("path = {}", json!(path.to_string_lossy())),
            None => format!("version = \"{}\"", env!("CARGO_PKG_VERSION")),
        };
        let folder = work.project.root.file_name().unwrap_or_default().to_string_lossy();
        let values = json!({
            "name": format!("{}-port", rust::Names::new(&[]).snake(&folder).trim_end_matches('_').replace('_', "-")),
            "inpass": source(checkout.as_deref().and_then(Path::parent)),
            "legacy": (self.api == Api::Legacy).then(|| source(checkout.as_deref())),
        });
        Ok(fill(template!("project/Cargo.toml.jinja"), values))
    }

    fn report_text(&self, work: &Work) -> String {
        let section = |findings: &[Finding]| {
            let lines: Vec<_> =
                findings.iter().map(|finding| format!("{}: {}", finding.place, finding.text)).collect();
            json!({"title": findings[0].topic.section(), "lines": lines})
        };
        let describe = |item: &set_up::Item| {
            let variable =
                if item.name == item.class.name { String::new() } else { finding::one_line(&item.name) };
            format!("{}: {} {variable}", item.place, item.class.name).trim_end().to_owned()
        };
        let items = &work.set_up.items;
        let in_force = (0..items.len()).filter(|&item| {
            items[item].class.role != api::Role::PostProcessor && work.set_up.is_active(item)
        });
        let values = json!({
            "application": work.set_up.application.as_deref().map(finding::one_line),
            "is_core": self.api == Api::Core,
            "in_force": in_force.map(|item| describe(&items[item])).collect::<Vec<_>>(),
            "sections": work.findings.chunk_by(|a, b| a.topic == b.topic).map(section).collect::<Vec<_>>(),
        });
        fill(template!("project/REPORT.txt.jinja"), values)
    }
}

impl Work {
    /// Holds back shadows that have nothing to cast them, as when their light comes from a model.
    fn check_set_up(&mut self) {
        for index in 0..self.set_up.steps.len() {
            let step = &self.set_up.steps[index];
            let Some(item) = step.action.attached() else { continue };
            let own = &self.set_up.items[item];
            if own.class.is_shadow()
                && step.only_if.is_none()
                && self.set_up.last(item, &["setLight", "setDirection"]).is_none()
            {
                let lack = if own.class.has_own_direction() { "direction" } else { "light" };
                self.report(
                    Topic::Computed,
                    &step.place.clone(),
                    format!("`{}` is not in force: its {lack} is not known", own.name),
                );
                self.set_up.steps[index].only_if = Some(format!("once it has a {lack}"));
            }
        }
    }
}

fn canonical(path: &Path) -> Result<PathBuf, PortError> {
    path.canonicalize().map_err(|source| PortError::Unreadable { path: path.into(), source })
}
