//! Finds a jMonkeyEngine project's sources and assets.

use std::path::{Path, PathBuf};

use inpass_legacy::AssetManager;
use walkdir::{DirEntry, WalkDir};

use super::java::SourceFile;
use super::{Finding, Place, PortError, Topic, canonical};

/// The largest hand-written Java files have about a tenth of this.
const MAX_JAVA_BYTES: u64 = 16 << 20;

pub(super) struct Project {
    pub root: PathBuf,
    pub java: Vec<SourceFile>,
    /// The project's own assets, in the order that they are searched.
    pub assets: Vec<Asset>,
    /// Jars, and the roots that the user added.
    pub further_roots: Vec<PathBuf>,
    pub manager: AssetManager,
}

pub(super) struct Asset {
    /// Its path from its asset root, with forward slashes.
    pub name: String,
    pub path: PathBuf,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

impl Asset {
    pub fn is(&self, extensions: &[&str]) -> bool {
        has_extension(&self.path, extensions)
    }
}

fn slashed(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// Hidden folders, build output and tests are no part of the game. Under `src`, `build` can be a package.
fn is_passed_over(entry: &DirEntry, root: &Path) -> bool {
    let (name, path) = (entry.file_name().to_string_lossy(), format!("/{}", slashed(entry.path(), root)));
    let is_output = matches!(&*name, "build" | "target" | "bin" | "dist" | "out")
        && !path.contains("/src/")
        && !path.contains("/assets/");
    entry.depth() > 0
        && entry.file_type().is_dir()
        && (name.starts_with('.')
            || is_output
            || path.ends_with("/src/test") && entry.path().join("java").is_dir())
}

/// The root that a material file's references start from: by the usual layouts, or else by the usual folders.
fn asset_root<'a>(file: &'a Path, root: &Path) -> &'a Path {
    let folders = || file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let named =
        |names: &[&str]| folders().filter(|folder| names.iter().any(|name| folder.ends_with(name))).last();
    let holder = || {
        named(&["MatDefs", "Materials", "Shaders"])
            .and_then(Path::parent)
            .filter(|holder| holder.starts_with(root))
    };
    named(&["resources"]).or(named(&["assets"])).or_else(holder).or(file.parent()).unwrap_or(file)
}

impl Project {
    /// `root` must be canonical.
    pub fn read(
        root: PathBuf,
        added_roots: &[PathBuf],
        findings: &mut Vec<Finding>,
    ) -> Result<Self, PortError> {
        let place = |path: &Path| Place { file: slashed(path, &root), line: None };
        let mut files = Vec::new();
        for entry in WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_passed_over(entry, &root))
        {
            let entry = entry.map_err(|error| PortError::Unreadable {
                path: error.path().unwrap_or(&root).into(),
                source: error.into(),
            })?;
            if entry.file_type().is_file() {
                files.push(entry.into_path());
            } else if entry.path_is_symlink() {
                findings.push(Finding::new(
                    Topic::Scene,
                    place(entry.path()),
                    "is a link, which was not followed",
                ));
            }
        }
        let with =
            |extensions: &'static [&str]| files.iter().filter(move |path| has_extension(path, extensions));
        if with(&["java", "j3md", "j3m"]).next().is_none() {
            return Err(PortError::NotAProject(root));
        }
        findings.extend(
            with(&["j3o"])
                .map(|path| Finding::new(Topic::Model, place(path), "can't be read; export it as glTF")),
        );
        let unread = "is not Java, so any lights and shadows in it were not read";
        findings.extend(
            with(&["kt", "groovy", "scala"]).map(|path| Finding::new(Topic::Later, place(path), unread)),
        );

        let mut java = Vec::new();
        for path in with(&["java"]) {
            let unreadable = |source| PortError::Unreadable { path: path.clone(), source };
            if path.metadata().map_err(unreadable)?.len() > MAX_JAVA_BYTES {
                findings.push(Finding::new(Topic::Later, place(path), "is over 16 MiB, and was not read"));
            } else {
                java.push(SourceFile::parse(
                    java.len(),
                    place(path).file,
                    &std::fs::read(path).map_err(unreadable)?,
                ));
            }
        }

        let is_in_usual_root = |path: &&PathBuf| {
            ["resources", "assets"].iter().any(|name| asset_root(path, &root).ends_with(name))
        };
        let mut roots: Vec<_> = with(&["j3md", "j3m"])
            .chain(files.iter().filter(is_in_usual_root))
            .map(|path| asset_root(path, &root))
            .collect();
        roots.sort();
        roots.dedup();
        let mut assets = Vec::new();
        for path in &files {
            let innermost = roots.iter().rev().find(|own| path.starts_with(own));
            assets.extend(innermost.map(|own| Asset { name: slashed(path, own), path: path.clone() }));
        }

        let is_engine_jar = |path: &&PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            ["jme3-core", "jme3-terrain", "jme3-effects"].iter().any(|start| name.starts_with(start))
                && !name.contains("sources")
                && !name.contains("javadoc")
        };
        let mut further_roots =
            added_roots.iter().map(|own| canonical(own)).collect::<Result<Vec<_>, _>>()?;
        let manager = AssetManager::new();
        roots
            .iter()
            .copied()
            .chain(further_roots.iter().map(PathBuf::as_path))
            .try_for_each(|own| manager.register_path(own))?;
        for jar in with(&["jar"]).filter(is_engine_jar) {
            match manager.register_path(jar) {
                Ok(()) => further_roots.push(jar.clone()),
                Err(error) => findings.push(Finding::new(Topic::Material, place(jar), error.to_string())),
            }
        }
        Ok(Self { root, java, assets, further_roots, manager })
    }

    /// Where an asset is, as a path in the project if it is the project's.
    pub fn place_of(&self, asset_name: &str, line: Option<usize>) -> Place {
        let own = self.assets.iter().find(|asset| asset.name == asset_name);
        Place { file: own.map_or(asset_name.into(), |asset| slashed(&asset.path, &self.root)), line }
    }
}
