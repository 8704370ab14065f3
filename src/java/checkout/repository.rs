//! The jars and POMs that Maven and Gradle have already downloaded. Nothing is fetched.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::{versions, xml};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coordinates {
    pub group: String,
    pub artifact: String,
    /// Empty where the build file does not say it plainly.
    pub version: String,
}

impl Coordinates {
    pub fn of([group, artifact, version]: [String; 3]) -> Self {
        Self { group, artifact, version }
    }

    pub fn parts(&self) -> [&String; 3] {
        [&self.group, &self.artifact, &self.version]
    }

    /// Takes the parts that are empty from `other`.
    pub fn or(&self, other: &Self) -> Self {
        Self::of([0, 1, 2].map(|at| if self.parts()[at].is_empty() { other } else { self }.parts()[at].clone()))
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.group, self.artifact)?;
        if self.version.is_empty() { Ok(()) } else { write!(f, ":{}", self.version) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Dependency {
    pub on: Coordinates,
    pub classifier: String,
    pub scope: String,
    pub is_optional: bool,
    /// Groups and artifacts, either of which may be `*`.
    pub exclusions: Vec<(String, String)>,
    /// The jar of a dependency that is not in a repository.
    pub path: Option<PathBuf>,
}

impl Dependency {
    /// What all versions of it have in common.
    pub fn library(&self) -> [String; 3] {
        [&self.on.group, &self.on.artifact, &self.classifier].map(String::clone)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (&self.on.group, &self.on.artifact, &self.classifier)
            == (&other.on.group, &other.on.artifact, &other.classifier)
    }
}

#[derive(Default)]
pub struct Repository {
    maven: Option<PathBuf>,
    gradle: Option<PathBuf>,
}

impl Repository {
    pub fn of_user() -> Self {
        let home = env::home_dir();
        let gradle =
            env::var_os("GRADLE_USER_HOME").map(PathBuf::from).or_else(|| Some(home.as_ref()?.join(".gradle")));
        Self {
            maven: home.map(|home| configured_in(&home).unwrap_or_else(|| home.join(".m2").join("repository"))),
            gradle: gradle.map(|gradle| gradle.join("caches").join("modules-2").join("files-2.1")),
        }
    }

    /// `ending` is `.pom`, `.jar` or the like of `-tests.jar`. Of a range, the newest version that is here counts.
    pub fn file(&self, id: &Coordinates, ending: &str) -> Option<PathBuf> {
        let is_plain = |part: &&str| !part.is_empty() && !part.contains(['/', '\\', ':']) && !part.contains("..");
        if ![&id.group, &id.artifact, &id.version, ending].iter().all(is_plain) {
            return None;
        }
        if !versions::is_range(&id.version) {
            return self.file_of(id, &id.version, ending);
        }
        let listings = self.folders_of(id).into_iter().flatten().filter_map(|folder| fs::read_dir(folder).ok());
        let known = listings.flatten().flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        // Maven fetches the POM of every version in a range, and the jar of the one that it picks.
        let rank = |version: &str| [".jar", ending].map(|ending| self.file_of(id, version, ending).is_some());
        let newest = known.filter(|version| versions::is_in(version, &id.version)).max_by(|left, right| {
            rank(left).cmp(&rank(right)).then_with(|| versions::compare(left, right)).then_with(|| left.cmp(right))
        });
        self.file_of(id, &newest?, ending)
    }

    /// Where Maven and Gradle keep the versions of a library.
    fn folders_of(&self, Coordinates { group, artifact, .. }: &Coordinates) -> [Option<PathBuf>; 2] {
        [
            self.maven.as_ref().map(|root| root.join(group.split('.').collect::<PathBuf>()).join(artifact)),
            self.gradle.as_ref().map(|root| root.join(group).join(artifact)),
        ]
    }

    fn file_of(&self, id: &Coordinates, version: &str, ending: &str) -> Option<PathBuf> {
        let ([maven, gradle], name) = (self.folders_of(id), format!("{}-{version}{ending}", id.artifact));
        maven.map(|folder| folder.join(version).join(&name)).filter(|path| path.is_file()).or_else(|| {
            // Gradle keeps each download of a snapshot under its checksum, and builds with the last.
            let paths = fs::read_dir(gradle?.join(version)).ok()?.flatten().map(|checksum| checksum.path().join(&name));
            paths.filter_map(|path| Some((path.metadata().ok()?.modified().ok(), path))).max().map(|(_, path)| path)
        })
    }
}

fn configured_in(home: &Path) -> Option<PathBuf> {
    let settings = xml::read(&home.join(".m2").join("settings.xml")).ok()?;
    Some(xml::child(&settings, "localRepository")?.text()?.replace("${user.home}", home.to_str()?).into())
}
