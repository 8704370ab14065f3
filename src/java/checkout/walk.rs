//! Listing the files below a folder, each with the reason to leave it out, if there is one.
//!
//! A name such as `build`, or a line of `.gitignore`, is only a reason while nothing better is known. It gives way
//! where Git tracks the file, where a build compiles it, and where the name is a part of the file's package.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashSet;

use super::builds::{self, Builds};
use super::conventions::{self, OUTPUT_FOLDERS, canonical, name_of};
use super::git;
use crate::java::survey::Filter;

const DEPTH_LIMIT: usize = 256;
const OTHER_PROJECT_MARKS: [&str; 3] = ["build.sbt", ".classpath", ".idea"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    Class,
    Archive,
    /// A list of the providers of the service that it is named after.
    Services,
    /// Source code for the JVM that we do not read, by the name of its language.
    Other(&'static str),
}

impl Kind {
    /// `name` may have folders before it.
    pub fn of(name: &str) -> Option<Self> {
        if name.rsplit_once('/').is_some_and(|(folder, file)| folder.ends_with("META-INF/services") && !file.is_empty())
        {
            return Some(Self::Services);
        }
        Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "java" => Self::Source,
            "class" => Self::Class,
            "jar" | "war" | "ear" | "zip" => Self::Archive,
            "kt" => Self::Other("Kotlin"),
            "scala" => Self::Other("Scala"),
            "groovy" => Self::Other("Groovy"),
            _ => return None,
        })
    }
}

/// What holds for a folder and all below it.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub ignored: bool,
    /// Any filter but `.gitignore`.
    pub filter: Option<Filter>,
    /// Sources that a build wrote and compiles.
    pub generated: bool,
    /// It is in a source folder of a build.
    pub compiled: bool,
    hidden: bool,
    /// How many folders it is below the last one that is plain.
    depth: usize,
}

impl Standing {
    /// Whether a file that is no source belongs to the project, and is no copy that a build made.
    pub fn is_resource(self) -> bool {
        !self.ignored && self.filter != Some(Filter::BuildOutput)
    }

    fn is_plain(self) -> bool {
        !self.ignored && !self.hidden && self.filter.is_none()
    }
}

pub struct Found {
    pub path: PathBuf,
    /// From the root, with `/`.
    pub relative: String,
    pub kind: Kind,
    pub standing: Standing,
}

pub struct Walk {
    /// Sorted by `relative`.
    pub files: Vec<Found>,
    /// Folders that could not be listed, with the causes.
    pub problems: Vec<(String, String)>,
}

struct Walker<'a> {
    walk: Walk,
    builds: &'a mut Builds,
    tracked: BTreeSet<PathBuf>,
    ignores: Vec<Gitignore>,
    links: VecDeque<Link>,
}

struct Link {
    path: PathBuf,
    relative: String,
    standing: Standing,
    ignores: Vec<Gitignore>,
}

impl Walk {
    /// `root` is canonical. The builds that are met on the way are read into `builds`.
    pub fn of(root: &Path, builds: &mut Builds) -> Self {
        let is_inside_repository = root.ancestors().position(git::is_repository).is_some_and(|top| top > 0);
        let mut walker = Walker {
            walk: Self { files: Vec::new(), problems: Vec::new() },
            builds,
            tracked: is_inside_repository.then(|| git::tracked_sources(root)).into_iter().flatten().collect(),
            ignores: git::ignores_above(root),
            links: VecDeque::new(),
        };
        let compiled = root.ancestors().any(|folder| walker.is_source_root(folder, 0));
        walker.folder(root, "", Standing { compiled, ..Standing::default() });
        walker.follow_links(root);
        walker.walk.files.sort_by(|left, right| left.relative.cmp(&right.relative));
        walker.walk
    }
}

impl Walker<'_> {
    /// Links come last, so that a file that is reached both ways goes by its real name.
    fn follow_links(&mut self, root: &Path) {
        let mut reached: FxHashSet<PathBuf> = [root.to_owned()].into_iter().collect();
        while let Some(Link { path, relative, standing, ignores }) = self.links.pop_front() {
            self.ignores = ignores;
            match canonical(&path) {
                Ok(target)
                    if target.ancestors().any(|folder| reached.contains(folder)) || root.starts_with(&target) => {}
                Ok(target) if target.is_dir() => {
                    self.folder(&target, &format!("{relative}/"), standing);
                    reached.insert(target);
                }
                // A dangling link is reported when it is read.
                target => {
                    let path = target.unwrap_or(path);
                    reached.insert(path.clone());
                    self.add_file(path, relative, standing);
                }
            }
        }
    }

    fn folder(&mut self, folder: &Path, prefix: &str, standing: Standing) {
        let entries = match fs::read_dir(folder) {
            Ok(_) if prefix.matches('/').count() > DEPTH_LIMIT => {
                Err(format!("folders are nested deeper than the limit of {DEPTH_LIMIT}"))
            }
            listing => listing.map_err(|error| error.to_string()),
        };
        let mut entries: Vec<_> = match entries {
            Ok(entries) => {
                entries.flatten().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry)).collect()
            }
            Err(cause) => return self.walk.problems.push((prefix.to_owned(), cause)),
        };
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        if standing.is_plain() && builds::FILES.into_iter().any(has) {
            self.builds.read(folder);
        }
        // A repository that is ignored, such as a clone in a scratch folder, is no part of the project.
        if standing.is_plain() && has(".git") {
            self.tracked.extend(git::tracked_sources(folder));
        }
        let depth = self.ignores.len();
        if has(".gitignore") || has(".git") {
            self.ignores.push(git::ignores_in(folder));
        }
        for (name, entry) in entries {
            let Ok(file_type) = entry.file_type() else { continue };
            let (path, relative) = (entry.path(), format!("{prefix}{name}"));
            let is_folder = file_type.is_dir() || file_type.is_symlink() && path.is_dir();
            // Hidden files include the `._A.java` that macOS leaves beside `A.java`.
            if !is_folder && (name.starts_with('.') || Kind::of(&relative).is_none()) {
                continue;
            }
            let standing = if is_folder { self.of_folder(&path, standing) } else { self.of_file(&path, standing) };
            if standing.hidden && !(is_folder && (self.tracks_below(&path) || self.builds.reaches_below(&path))) {
                continue;
            }
            if file_type.is_symlink() {
                self.links.push_back(Link { path, relative, standing, ignores: self.ignores.clone() });
            } else if is_folder {
                self.folder(&path, &format!("{relative}/"), standing);
            } else {
                self.add_file(path, relative, standing);
            }
        }
        self.ignores.truncate(depth);
    }

    fn add_file(&mut self, path: PathBuf, relative: String, standing: Standing) {
        self.walk.files.extend(Kind::of(&relative).map(|kind| Found { path, relative, kind, standing }));
    }

    fn tracks_below(&self, folder: &Path) -> bool {
        self.tracked.range(folder.to_owned()..).next().is_some_and(|file| file.starts_with(folder))
    }

    /// The usual `src/SET/java` counts where its module is plain.
    fn is_source_root(&self, folder: &Path, depth: usize) -> bool {
        self.builds.root_at(folder).is_some() || depth <= 3 && conventions::usual_root(folder).is_some()
    }

    fn of_folder(&self, folder: &Path, around: Standing) -> Standing {
        if self.builds.lists(folder) {
            return Standing::default();
        }
        let mut standing = by_name(folder, around);
        standing.ignored = standing.ignored || git::is_ignored(&self.ignores, folder, true);
        standing.depth = if standing.is_plain() && !standing.generated { 0 } else { around.depth + 1 };
        if self.builds.root_at(folder).is_some() {
            let is_written = standing.filter == Some(Filter::BuildOutput) && !self.tracks_below(folder);
            standing =
                Standing { filter: None, hidden: false, generated: standing.generated || is_written, ..standing };
        }
        standing.compiled = standing.compiled || self.is_source_root(folder, standing.depth);
        standing
    }

    fn of_file(&self, file: &Path, around: Standing) -> Standing {
        let standing = Standing { ignored: around.ignored || git::is_ignored(&self.ignores, file, false), ..around };
        let is_source = matches!(Kind::of(&name_of(file)), Some(Kind::Source | Kind::Other(_)));
        if standing.is_plain() || !is_source || standing.filter == Some(Filter::Resources) {
            return standing;
        }
        let is_in_package = || {
            let package_depth = file.iter().count() - 1 - conventions::source_root_of(file).iter().count();
            (1..=package_depth).contains(&standing.depth)
        };
        if self.tracked.contains(file) || !standing.generated && is_in_package() {
            return Standing { ignored: false, filter: None, hidden: false, ..standing };
        }
        standing
    }
}

/// The standing that its name gives `folder`, from that of the folder around it.
fn by_name(folder: &Path, around: Standing) -> Standing {
    let (name, parent) = (name_of(folder), folder.parent().unwrap_or(folder));
    let is_output = |name: &str| OUTPUT_FOLDERS.contains(&name);
    match around.filter {
        _ if name.starts_with('.') || name == "node_modules" => Standing { hidden: true, ..around },
        Some(Filter::BuildOutput) if is_output(&name_of(parent)) && name.starts_with("generated") => {
            Standing { filter: None, generated: true, ..around }
        }
        // Lombok's plug-in writes second copies of the project's own sources.
        None if around.generated && name == "delombok" => Standing { filter: Some(Filter::BuildOutput), ..around },
        None if conventions::is_resources(folder) => Standing { filter: Some(Filter::Resources), ..around },
        None if is_output(&name) && is_project(parent) && !is_project(folder) => {
            Standing { filter: Some(Filter::BuildOutput), ..around }
        }
        _ => around,
    }
}

fn is_project(folder: &Path) -> bool {
    builds::FILES.into_iter().chain(OTHER_PROJECT_MARKS).any(|name| folder.join(name).exists())
        || ["main", "test"].iter().any(|set| folder.join("src").join(set).is_dir())
}
