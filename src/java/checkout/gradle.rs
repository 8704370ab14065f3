//! What Gradle scripts say plainly. A script is a program, so what it computes is not seen.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::repository::{Coordinates, Dependency};
use super::text_of;
use super::walk::{GRADLE_FILES, GRADLE_SETTINGS};

/// A variable whose text is longer than this is not expanded.
const VALUE_LIMIT: usize = 128;

macro_rules! pattern {
    ($name:ident, $text:expr) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("the pattern is valid"));
    };
}

pattern!(COMMENT, r#"("[^"\n]*"|'[^'\n]*')|//[^\n]*|/\*(?s:.*?)\*/"#);
pattern!(ASSIGNMENT, r#"([A-Za-z_][0-9A-Za-z_]*)(?:"\]|'\])?[ \t]*[=:][ \t]*["']([^"'\n]*)["']"#);
pattern!(
    VARIABLE,
    r"\$\{(?:[A-Za-z]+\.)*([0-9A-Za-z_]+)\}|\$(?:(?:rootProject|project|ext|versions)\.)*([0-9A-Za-z_]+)"
);
pattern!(
    DECLARATION,
    r"(?m)(?:^|[{;])[ \t]*(?:[a-z][A-Za-z]*(?:Implementation|Api|Compile|CompileOnly)|implementation|api|compile|compileOnly|mavenBom)((?:[ \t]|\([ \t\n]*)(?:[^\n;,]|,[ \t\n]*)*)"
);
pattern!(COORDINATES, r#"["']([^"': ]+):([^"': ]+)(?::([^"':@ ]+))?(?::([^"':@ ]+))?(?:@[a-z]+)?["']"#);
pattern!(PROJECT, r#"project\([ \t]*(?:path[ \t]*[=:][ \t]*)?["']([^"']+)["']|projects\.([0-9A-Za-z_.]+)"#);
pattern!(CATALOGUE_ENTRY, r"libs\.([0-9A-Za-z_.]+)");
pattern!(SPRING_BOOT, r#"["']org\.springframework\.boot["']\)?[ \t]+version[ \t(]+["']([^"']+)["']"#);
pattern!(ENCODING, r#"encoding[ \t]*=[ \t]*["']([^"']+)["']"#);
pattern!(TEST_FOLDERS, r#"test["')]*[ \t\n]*[.{][ \t\n]*java[ \t\n]*[.{][ \t\n]*(?:setSrcDirs|srcDirs?)([^\n}]*)"#);
pattern!(QUOTED, r#"["']([^"']+)["']"#);

#[derive(Default)]
pub struct Script {
    pub dependencies: Vec<Dependency>,
    /// The POMs that give versions to the dependencies that have none.
    pub platforms: Vec<Coordinates>,
    /// The last parts of the paths of the projects that it depends on, as [`simplified`] gives them.
    pub projects: Vec<String>,
    pub test_folders: Vec<PathBuf>,
    pub encoding: Option<String>,
}

/// Gradle lets `my-core` be written `myCore` and `my.core`.
pub fn simplified(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The top of the build that `folder` belongs to.
pub fn root_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| GRADLE_SETTINGS.iter().any(|name| folder.join(name).is_file()))
}

fn script_in(folder: &Path) -> String {
    let text = GRADLE_FILES.iter().find_map(|name| text_of(&folder.join(name))).unwrap_or_default();
    COMMENT.replace_all(&text, "$1").into_owned()
}

impl Script {
    pub fn of(folder: &Path) -> Self {
        let root = root_of(folder).unwrap_or(folder);
        let (own, shared) = (script_in(folder), if root == folder { String::new() } else { script_in(root) });
        let mut variables = FxHashMap::default();
        for (place, script) in [(root, &shared), (folder, &own)] {
            let properties = text_of(&place.join("gradle.properties")).unwrap_or_default();
            let pairs = properties.lines().filter_map(|line| line.split_once('='));
            variables.extend(pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())));
            variables.extend(assignments(script));
        }
        let expand = |text: &str| {
            let value = |found: &Captures| {
                let name = found.get(1).or(found.get(2)).map_or("", |name| name.as_str());
                variables
                    .get(name)
                    .filter(|value| value.len() <= VALUE_LIMIT)
                    .cloned()
                    .unwrap_or_else(|| found[0].to_owned())
            };
            VARIABLE.replace_all(text, value).into_owned()
        };

        let catalogue = Catalogue::of(root);
        let mut script = Self::default();
        let applies_to_all = shared.contains("subprojects") || shared.contains("allprojects");
        for declaration in DECLARATION.captures_iter(&own) {
            script.declare(&expand(&declaration[0]), &catalogue);
        }
        let own_projects = script.projects.len();
        for declaration in DECLARATION.captures_iter(&shared).filter(|_| applies_to_all) {
            script.declare(&expand(&declaration[0]), &catalogue);
        }
        script.projects.truncate(own_projects);

        let first = |pattern: &Regex| [&own, &shared].iter().find_map(|text| Some(expand(&pattern.captures(text)?[1])));
        let boot =
            first(&SPRING_BOOT).map(|version| format!("'org.springframework.boot:spring-boot-dependencies:{version}'"));
        script.platforms.extend(boot.iter().flat_map(|text| quoted_dependencies(text)).map(|dependency| dependency.on));
        script.encoding = first(&ENCODING);
        let folders = first(&TEST_FOLDERS).unwrap_or_default();
        script.test_folders = QUOTED.captures_iter(&folders).map(|name| folder.join(&name[1])).collect();
        script
    }

    fn declare(&mut self, declaration: &str, catalogue: &Catalogue) {
        for project in PROJECT.captures_iter(declaration) {
            let path = project.get(1).or(project.get(2)).map_or("", |path| path.as_str());
            let separator = if project.get(1).is_some() { ':' } else { '.' };
            self.projects.push(simplified(path.rsplit(separator).next().unwrap_or(path)));
        }
        let declaration = PROJECT.replace_all(declaration, "");
        let mut named: Vec<Dependency> = quoted_dependencies(&declaration).collect();
        let mut parts: FxHashMap<String, String> = assignments(&declaration).collect();
        if let (Some(group), Some(artifact)) = (parts.remove("group"), parts.remove("name")) {
            let on = Coordinates { group, artifact, version: parts.remove("version").unwrap_or_default() };
            named.push(Dependency { on, ..Dependency::default() });
        }
        let entries = CATALOGUE_ENTRY.captures_iter(&declaration).flat_map(|entry| catalogue.entry(&entry[1]));
        named.extend(entries.map(|on| Dependency { on, ..Dependency::default() }));
        if ["platform(", "Platform(", "mavenBom"].iter().any(|word| declaration.contains(word)) {
            self.platforms.extend(named.into_iter().map(|dependency| dependency.on));
        } else {
            self.dependencies.extend(named);
        }
    }
}

fn assignments(text: &str) -> impl Iterator<Item = (String, String)> {
    ASSIGNMENT.captures_iter(text).map(|found| (found[1].to_owned(), found[2].to_owned()))
}

fn quoted_dependencies(text: &str) -> impl Iterator<Item = Dependency> {
    COORDINATES.captures_iter(text).map(|found| {
        let part = |index| found.get(index).map_or("", |part| part.as_str()).to_owned();
        let on = Coordinates { group: part(1), artifact: part(2), version: part(3) };
        Dependency { on, classifier: part(4), ..Dependency::default() }
    })
}

/// `gradle/libs.versions.toml`.
struct Catalogue(toml::Table);

impl Catalogue {
    fn of(root: &Path) -> Self {
        let text = text_of(&root.join("gradle").join("libs.versions.toml")).unwrap_or_default();
        Self(text.parse().unwrap_or_default())
    }

    fn get(&self, section: &str, name: &str) -> Option<&toml::Value> {
        let name = simplified(name);
        self.0.get(section)?.as_table()?.iter().find(|(key, _)| simplified(key) == name).map(|(_, value)| value)
    }

    fn entry(&self, name: &str) -> Vec<Coordinates> {
        match name.strip_prefix("bundles.").and_then(|bundle| self.get("bundles", bundle)?.as_array()) {
            Some(bundle) => bundle.iter().filter_map(|name| self.library(name.as_str()?)).collect(),
            None => self.library(name).into_iter().collect(),
        }
    }

    fn library(&self, name: &str) -> Option<Coordinates> {
        let library = self.get("libraries", name)?;
        let text = |key: &str| library.get(key)?.as_str();
        let module = library.as_str().or(text("module")).map(str::to_owned);
        let module = module.or_else(|| Some(format!("{}:{}", text("group")?, text("name")?)))?;
        let mut parts = module.split(':').map(str::to_owned);
        let (group, artifact) = (parts.next()?, parts.next()?);
        let referred = || self.get("versions", library.get("version")?.get("ref")?.as_str()?)?.as_str();
        let version = parts.next().or_else(|| text("version").or_else(referred).map(str::to_owned));
        Some(Coordinates { group, artifact, version: version.unwrap_or_default() })
    }
}
