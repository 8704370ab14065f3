//! Listing the files below a folder, each with the reason to leave it out, if there is one.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;

use crate::java::survey::Filter;

const DEPTH_LIMIT: usize = 256;
pub const MAVEN_FILE: &str = "pom.xml";
pub const GRADLE_FILES: [&str; 2] = ["build.gradle", "build.gradle.kts"];
pub const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const OTHER_BUILD_FILES: [&str; 4] = ["build.xml", "build.sbt", ".classpath", ".idea"];
const OUTPUT_FOLDERS: [&str; 4] = ["target", "build", "out", "bin"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    Class,
    Archive,
    /// Source code for the JVM that we do not read, by the name of its language.
    Other(&'static str),
}

impl Kind {
    pub fn of(name: &str) -> Option<Self> {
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
}

pub struct Found {
    pub path: PathBuf,
    /// From the root, with `/`.
    pub relative: String,
    pub kind: Kind,
    pub standing: Standing,
}

#[derive(Default)]
pub struct Walk {
    /// Sorted by `relative`.
    pub files: Vec<Found>,
    /// Folders that could not be listed, with the causes.
    pub problems: Vec<(String, String)>,
    ignores: Vec<Gitignore>,
    links: Vec<Link>,
}

struct Link {
    path: PathBuf,
    relative: String,
    standing: Standing,
    ignores: Vec<Gitignore>,
}

impl Walk {
    /// `root` is canonical.
    pub fn of(root: &Path) -> Self {
        let mut walk = Self { ignores: ignores_above(root), ..Self::default() };
        walk.folder(root, "", Standing::default());
        // Links come last, so that a file that is reached both ways goes by its real name.
        let mut reached: FxHashSet<PathBuf> = [root.to_owned()].into_iter().collect();
        let mut next = 0;
        while let Some(link) = walk.links.get_mut(next) {
            next += 1;
            let (relative, standing) = (std::mem::take(&mut link.relative), link.standing);
            walk.ignores = std::mem::take(&mut link.ignores);
            let path = link.path.clone();
            match super::canonical(&path) {
                Ok(target)
                    if target.ancestors().any(|folder| reached.contains(folder)) || root.starts_with(&target) => {}
                Ok(target) if target.is_dir() => {
                    walk.folder(&target, &format!("{relative}/"), standing);
                    reached.insert(target);
                }
                // A dangling link is reported when it is read.
                target => {
                    let path = target.unwrap_or(path);
                    reached.insert(path.clone());
                    walk.files.extend(Kind::of(&relative).map(|kind| Found { path, relative, kind, standing }));
                }
            }
        }
        walk.files.sort_by(|left, right| left.relative.cmp(&right.relative));
        walk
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
            Err(cause) => return self.problems.push((prefix.to_owned(), cause)),
        };
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        let depth = self.ignores.len();
        if entries.iter().any(|(name, _)| name == ".gitignore" || name == ".git") {
            self.ignores.push(ignores_in(folder));
        }
        for (name, entry) in entries {
            let Ok(file_type) = entry.file_type() else { continue };
            let kind = Kind::of(&name);
            // Hidden files include the `._A.java` that macOS leaves beside `A.java`.
            if name.starts_with('.') || name == "node_modules" || file_type.is_file() && kind.is_none() {
                continue;
            }
            let (path, relative) = (entry.path(), format!("{prefix}{name}"));
            let is_folder = file_type.is_dir() || file_type.is_symlink() && path.is_dir();
            let mut standing = if is_folder { below(standing, &path, &relative) } else { standing };
            standing.ignored = standing.ignored || is_ignored(&self.ignores, &path, is_folder);
            if file_type.is_symlink() {
                self.links.push(Link { path, relative, standing, ignores: self.ignores.clone() });
            } else if is_folder {
                self.folder(&path, &format!("{relative}/"), standing);
            } else {
                self.files.extend(kind.map(|kind| Found { path, relative, kind, standing }));
            }
        }
        self.ignores.truncate(depth);
    }
}

/// The standing of `folder`, from that of the folder around it.
fn below(around: Standing, folder: &Path, relative: &str) -> Standing {
    let mut names = relative.rsplit('/');
    let (name, parent) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    match around.filter {
        Some(Filter::BuildOutput) if OUTPUT_FOLDERS.contains(&parent) && name.starts_with("generated") => {
            Standing { filter: None, generated: true, ..around }
        }
        // Lombok's plug-in writes second copies of the project's own sources.
        None if around.generated && name == "delombok" => Standing { filter: Some(Filter::BuildOutput), ..around },
        None if name == "resources" && names.next() == Some("src") && matches!(parent, "main" | "test") => {
            Standing { filter: Some(Filter::Resources), ..around }
        }
        None if OUTPUT_FOLDERS.contains(&name) && folder.parent().is_some_and(is_project) && !is_project(folder) => {
            Standing { filter: Some(Filter::BuildOutput), ..around }
        }
        _ => around,
    }
}

fn is_project(folder: &Path) -> bool {
    let mut marks = [MAVEN_FILE].into_iter().chain(GRADLE_FILES).chain(GRADLE_SETTINGS).chain(OTHER_BUILD_FILES);
    marks.any(|name| folder.join(name).exists()) || folder.join("src").join("main").is_dir()
}

fn is_ignored(ignores: &[Gitignore], path: &Path, is_folder: bool) -> bool {
    let mut verdicts = ignores.iter().rev().map(|ignore| ignore.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

fn ignores_in(folder: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for file in [folder.join(".git").join("info").join("exclude"), folder.join(".gitignore")] {
        for line in super::text_of(&file).unwrap_or_default().lines() {
            // Git passes over a pattern that it cannot read, too.
            builder.add_line(None, line).ok();
        }
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The rules between `root` and the top of its repository. Who names an ignored folder wants it read.
fn ignores_above(root: &Path) -> Vec<Gitignore> {
    let Some(top) = root.ancestors().position(|folder| folder.join(".git").exists()) else { return Vec::new() };
    let folders: Vec<&Path> = root.ancestors().take(top + 1).collect();
    let mut ignores = Vec::new();
    for pair in folders.windows(2).rev() {
        ignores.push(ignores_in(pair[1]));
        if is_ignored(&ignores, pair[0], true) {
            return Vec::new();
        }
    }
    ignores
}
