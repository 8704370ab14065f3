//! The jars and POMs that Maven and Gradle have already downloaded. Nothing is fetched.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::xml;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coordinates {
    pub group: String,
    pub artifact: String,
    /// Empty where the build file does not say it plainly.
    pub version: String,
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

    /// `ending` is `.pom`, `.jar` or the like of `-tests.jar`.
    pub fn file(&self, Coordinates { group, artifact, version }: &Coordinates, ending: &str) -> Option<PathBuf> {
        let is_plain = |part: &&str| !part.is_empty() && !part.contains(['/', '\\', ':']) && !part.contains("..");
        if ![group, artifact, version, ending].iter().all(is_plain) {
            return None;
        }
        let name = format!("{artifact}-{version}{ending}");
        let in_maven = self
            .maven
            .as_ref()
            .map(|root| root.join(group.split('.').collect::<PathBuf>()).join(artifact).join(version).join(&name));
        in_maven.filter(|path| path.is_file()).or_else(|| {
            let hashes = fs::read_dir(self.gradle.as_ref()?.join(group).join(artifact).join(version)).ok()?;
            hashes.flatten().map(|hash| hash.path().join(&name)).filter(|path| path.is_file()).min()
        })
    }
}

fn configured_in(home: &Path) -> Option<PathBuf> {
    let named = xml::read(&home.join(".m2").join("settings.xml"), |settings| xml::text_in(settings, "localRepository"));
    Some(named.ok().filter(|named| !named.is_empty())?.replace("${user.home}", home.to_str()?).into())
}
