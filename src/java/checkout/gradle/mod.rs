//! What Gradle scripts say plainly. A script is a program, so what it computes is not seen; `resolve` asks Gradle.

mod catalogue;
mod settings;
mod text;

use std::path::{Path, PathBuf};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::conventions::{declared_set, name_of};
use super::repository::{Coordinates, Dependency};
use crate::java::SourceSet;
use catalogue::Catalogue;
pub use settings::SETTINGS;
use settings::Settings;
use text::{Variables, simplified};

pub const SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const SPRING_BOOT_PLUGIN: &str = "org.springframework.boot";

pattern!(
    DECLARATION,
    r#"(?m)(?:^|[{;])[ \t]*(?:(?:dependencies\.)?add[ (]+)?["']?(?:[a-z]\w*(?:Implementation|Api|Compile|CompileOnly)|implementation|api|compile|compileOnly|providedRuntime|mavenBom)["']?((?:[ \t]|[(,][ \t\n]*)(?:[^\n;,]|,[ \t\n]*)*)"#
);
pattern!(PROCESSOR, r"(?m)\b(?:annotationProcessor|testAnnotationProcessor)[ (][^\n;]*");
pattern!(COORDINATES, r#"["']([^"': ]+):([^"': ]+)(?::((?:, |[^"':@ !])+)!*)?(?::([^"':@ ]+))?(?:@[a-z]+)?["']"#);
pattern!(PROJECT, r#"project\([ \t]*(?:path[ \t]*[=:][ \t]*)?["']([^"']+)["']|projects\.([0-9A-Za-z_.]+)"#);
pattern!(CATALOGUE_ENTRY, r"libs\.([0-9A-Za-z_.]+)");
pattern!(SPRING_BOOT, r#"["']org\.springframework\.boot["']\)?[ \t]+version[ \t(]+["']([^"']+)["']"#);
pattern!(
    ENCODING,
    r#"(?:\bencoding[ \t]*=?|setEncoding\(|["']-encoding["'][ \t]*(?:,|<<))[ \t]*(["'][^"'\n]+["']|[\w.]+)"#
);
pattern!(SOURCE_FOLDERS, r#"([^\n{};]*?)\b(?:setSrcDirs|srcDirs?)\b((?:[(\[,]\s*|"[^"\n]*"|[^\n};])*)"#);
pattern!(SOURCE_SETS, r"\b(?:sourceSets|suites)\b");
pattern!(OTHER_FILES, r"\b(?:resources|res|assets|aidl|jni|jniLibs|proto|antlr|avro)\b");
pattern!(SUITE, r#"(\w+)(?:\(|["'], *| by registering\()JvmTestSuite|<JvmTestSuite>\(["'](\w+)"#);
pattern!(APPLIED, r#"\bapply[ (]+from *[:=] *(?:(?:rootProject\.)?file\()?["'](?:\$\{?[\w.]+\}?/)?([^"'\n]+)"#);
pattern!(PLUGIN_PLUGIN, "java-gradle-plugin|groovy-gradle-plugin|kotlin-dsl");

#[derive(Clone, Default)]
pub struct Script {
    pub dependencies: Vec<Dependency>,
    /// The POMs that give versions to the dependencies that have none.
    pub platforms: Vec<Coordinates>,
    pub processors: Vec<Dependency>,
    pub projects: Vec<ProjectName>,
    pub source_roots: Vec<(PathBuf, SourceSet)>,
    pub encoding: Option<String>,
}

/// A project that another depends on.
#[derive(Clone)]
pub enum ProjectName {
    Folder(PathBuf),
    /// Its path, where the settings do not say plainly where it is.
    Path(Vec<String>),
}

impl ProjectName {
    /// How surely the project in `folder` is meant, the greater the surer; none if it is not.
    pub fn fit(&self, folder: &Path) -> Option<usize> {
        match self {
            Self::Folder(own) => (own == folder).then_some(0),
            Self::Path(path) => {
                let pairs = path.iter().rev().zip(folder.ancestors());
                Some(pairs.take_while(|(part, folder)| **part == simplified(&name_of(folder))).count())
                    .filter(|&it| it > 0)
            }
        }
    }
}

/// The top of the build that `folder` belongs to.
pub fn root_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| SETTINGS.iter().any(|name| folder.join(name).is_file()))
}

/// Some builds name each script after its folder.
fn script_in(folder: &Path) -> String {
    let name = name_of(folder);
    text::read(folder, &[SCRIPTS[0], SCRIPTS[1], &format!("{name}.gradle"), &format!("{name}.gradle.kts")])
}

/// What all projects of a build share.
pub struct Build {
    pub root: PathBuf,
    settings: Settings,
    catalogue: Catalogue,
    variables: Variables,
    /// The root's script and those that it applies, less `sections`.
    shared: String,
    /// The `project(':a') { ... }` blocks of the root's script, by the folders of their projects.
    sections: FxHashMap<PathBuf, String>,
}

impl Build {
    /// The build that `folder` belongs to.
    pub fn of(folder: &Path) -> Self {
        let root = root_of(folder).unwrap_or(folder);
        let (settings, script) = (Settings::of(root), script_in(root));
        let (mut shared, mut sections, mut end) = (String::new(), FxHashMap::<PathBuf, String>::default(), 0);
        for block in text::blocks(&script).into_iter().filter(|block| block.header.starts_with("project(")) {
            let project =
                text::quoted(block.header).next().and_then(|it| settings.projects.get(&settings::key(it, ':')));
            if let Some(project) = project.filter(|_| block.range.start >= end) {
                shared += &script[end..block.range.start];
                end = block.range.end;
                *sections.entry(project.clone()).or_default() += &script[block.range].replacen(block.header, "\n", 1);
            }
        }
        shared += &script[end..];
        let applied = APPLIED.captures_iter(&script).map(|found| text::read(root, &[&found[1]]));
        let shared = applied.chain([shared]).collect::<Vec<_>>().join("\n");
        let mut variables = Variables::default();
        variables.add(root, &shared);
        variables.set_path("rootDir", root);
        Self { root: root.to_owned(), catalogue: Catalogue::of(root), settings, variables, shared, sections }
    }

    pub fn projects(&self) -> impl Iterator<Item = &PathBuf> {
        self.settings.projects.values()
    }

    pub fn included(&self) -> impl Iterator<Item = &PathBuf> {
        self.settings.included.iter().map(|(folder, _)| folder)
    }

    /// The folders of the builds that make its plug-ins.
    pub fn logic(&self) -> impl Iterator<Item = PathBuf> {
        let makes_plugins = |folder: &Path| PLUGIN_PLUGIN.is_match(&script_in(folder));
        let included =
            self.settings.included.iter().filter(move |(it, is_for_plugins)| *is_for_plugins || makes_plugins(it));
        included.map(|(folder, _)| folder.clone()).chain([self.root.join("buildSrc")])
    }

    pub fn script_of(&self, folder: &Path) -> Script {
        let is_root = folder == self.root;
        let own = if is_root { self.shared.clone() } else { script_in(folder) };
        let own = own + "\n" + self.sections.get(folder).map_or("", String::as_str);
        let applies_to_all = !is_root && (self.shared.contains("subprojects") || self.shared.contains("allprojects"));
        let shared = if applies_to_all { self.shared.as_str() } else { "" };
        let mut variables = self.variables.clone();
        variables.add(folder, &own);
        variables.set_path("projectDir", folder);
        variables.set_path("buildDir", &folder.join("build"));

        let mut script = Script::default();
        let declare_all = |text: &str, script: &mut Script| {
            DECLARATION
                .find_iter(&text::unrolled(text))
                .for_each(|it| self.declare(&variables.expand(it.as_str()), script));
        };
        declare_all(&own, &mut script);
        let own_projects = script.projects.len();
        declare_all(shared, &mut script);
        script.projects.truncate(own_projects);
        let mut tools = Script::default();
        for found in [&own, shared].into_iter().flat_map(|text| PROCESSOR.find_iter(text)) {
            self.declare(&variables.expand(found.as_str()), &mut tools);
        }
        script.processors = tools.dependencies;

        let first =
            |pattern: &Regex| [&own, &self.shared].into_iter().find_map(|it| Some(pattern.captures(it)?[1].to_owned()));
        let boot = first(&SPRING_BOOT).or_else(|| self.catalogue.plugin_version(SPRING_BOOT_PLUGIN).map(str::to_owned));
        script.platforms.extend(boot.map(|version| Coordinates {
            group: SPRING_BOOT_PLUGIN.to_owned(),
            artifact: "spring-boot-dependencies".to_owned(),
            version: variables.expand(&version),
        }));
        script.encoding = first(&ENCODING).and_then(|value| variables.text_of(&value));
        script.source_roots = [&own, shared].into_iter().flat_map(|it| source_roots(it, folder, &variables)).collect();
        script
    }

    fn declare(&self, declaration: &str, script: &mut Script) {
        for project in PROJECT.captures_iter(declaration) {
            let path =
                project.get(1).map_or_else(|| settings::key(&project[2], '.'), |it| settings::key(it.as_str(), ':'));
            let folder = self.settings.projects.get(&path).cloned();
            script.projects.push(folder.map_or(ProjectName::Path(path), ProjectName::Folder));
        }
        let declaration = PROJECT.replace_all(declaration, "");
        let mut named: Vec<Dependency> = quoted_dependencies(&declaration).collect();
        let mut parts: FxHashMap<String, String> = text::assignments(&declaration).collect();
        if let (Some(group), Some(artifact)) = (parts.remove("group"), parts.remove("name")) {
            let on = Coordinates { group, artifact, version: parts.remove("version").unwrap_or_default() };
            named.push(Dependency {
                on,
                classifier: parts.remove("classifier").unwrap_or_default(),
                ..Dependency::default()
            });
        }
        let entries = CATALOGUE_ENTRY.captures_iter(&declaration);
        let entries = entries.flat_map(|entry| self.catalogue.entry(entry[1].trim_end_matches(".get")));
        named.extend(entries.map(|on| Dependency { on, ..Dependency::default() }));
        if ["platform(", "Platform(", "mavenBom"].iter().any(|word| declaration.contains(word)) {
            script.platforms.extend(named.into_iter().map(|dependency| dependency.on));
        } else {
            script.dependencies.extend(named);
        }
    }
}

fn quoted_dependencies(text: &str) -> impl Iterator<Item = Dependency> {
    COORDINATES.captures_iter(text).map(|found| {
        let part = |index| found.get(index).map_or("", |part| part.as_str()).to_owned();
        let on = Coordinates { group: part(1), artifact: part(2), version: part(3) };
        Dependency { on, classifier: part(4), ..Dependency::default() }
    })
}

/// The folders that `srcDir` and its like name, and those of test suites.
fn source_roots(script: &str, folder: &Path, variables: &Variables) -> Vec<(PathBuf, SourceSet)> {
    let suites = SUITE.captures_iter(script).filter_map(|suite| suite.get(1).or(suite.get(2)));
    let mut roots: Vec<_> =
        suites.map(|it| (folder.join("src").join(it.as_str()).join("java"), SourceSet::Test)).collect();
    let (mut blocks, mut around) = (text::blocks(script).into_iter().peekable(), Vec::<text::Block>::new());
    for found in SOURCE_FOLDERS.captures_iter(script) {
        let place = found.get_match().start();
        around.extend(std::iter::from_fn(|| blocks.next_if(|block| block.range.start <= place)));
        around.retain(|block| block.range.end > place);
        // Blocks and dots nest alike: `sourceSets { test { java.srcDir` reads as `sourceSets test java.`.
        let headers = around.iter().map(|block| block.header).chain([&found[1]]);
        let context = headers.skip_while(|header| !SOURCE_SETS.is_match(header)).collect::<Vec<_>>().join(" ");
        if context.is_empty() || OTHER_FILES.is_match(&context) {
            continue;
        }
        // `it` is a closure's parameter, and every suite holds tests.
        let words = context.split(|letter: char| !letter.is_alphanumeric()).filter(|&word| word != "it");
        let names: Vec<&str> = words.map(|word| if word == "suites" { "test" } else { word }).collect();
        let base = if found[2].contains("buildDirectory") { folder.join("build") } else { folder.to_owned() };
        for root in text::quoted(&variables.expand(&found[2])).map(|named| base.join(named)) {
            roots.push((root.clone(), declared_set(&names, &root, folder)));
        }
    }
    roots
}
