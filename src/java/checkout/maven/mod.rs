//! What a POM says once its parents, properties and managed versions are filled in.

mod profiles;
mod sources;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::properties::Properties;
use super::repository::{Coordinates, Dependency, Repository};
use super::xml::{self, Node, child, children, text_in};
use crate::java::SourceSet;
use profiles::Options;
use sources::Sources;

pub const FILE: &str = "pom.xml";
/// Of parents, imported POMs and relocations.
const DEPTH_LIMIT: usize = 32;
const ID_ELEMENTS: [&str; 3] = ["groupId", "artifactId", "version"];
const OUTPUT: &str = "project.build.directory";

/// A POM with what it inherits, and its `${properties}` still unexpanded, as a child may override them.
#[derive(Clone, Default)]
pub struct Pom {
    pub id: Coordinates,
    pub packaging: String,
    properties: Properties,
    dependencies: Vec<Dependency>,
    managed: Vec<Dependency>,
    sources: Sources,
    processors: Vec<Dependency>,
    /// The POMs of its `modules`, in any profile.
    modules: Vec<PathBuf>,
    /// Where it has moved to; a part that stays is empty.
    relocation: Option<Coordinates>,
}

impl Pom {
    fn expand(&self, text: &str) -> String {
        self.properties.expand(text)
    }

    fn expanded_id(&self, id: &Coordinates) -> Coordinates {
        Coordinates::of(id.parts().map(|part| self.expand(part)))
    }

    fn expanded(&self, dependency: &Dependency) -> Dependency {
        Dependency {
            on: self.expanded_id(&dependency.on),
            classifier: self.expand(&dependency.classifier),
            path: dependency.path.as_ref().map(|path| self.expand(&path.to_string_lossy()).into()),
            ..dependency.clone()
        }
    }

    pub fn encoding(&self) -> Option<String> {
        let labels =
            self.sources.encoding.as_deref().into_iter().chain(["${encoding}", "${project.build.sourceEncoding}"]);
        labels.map(|label| self.expand(label)).find(|label| !label.contains("${"))
    }

    pub fn processors(&self) -> impl Iterator<Item = Dependency> {
        self.processors.iter().map(|processor| self.expanded(processor))
    }

    pub fn module_folders(&self) -> impl Iterator<Item = &Path> {
        self.modules.iter().filter_map(|pom| pom.parent())
    }

    /// The source folders that it names, if it is in `folder`.
    pub fn source_roots(&self, folder: &Path) -> Vec<(PathBuf, SourceSet)> {
        self.sources.folders().map(|(named, set)| (folder.join(self.expand(named)), set)).collect()
    }
}

#[derive(Default)]
pub struct Poms {
    pub repository: Repository,
    /// By canonical path. An error stands here while a POM is being read, which ends a cycle.
    read: FxHashMap<PathBuf, Result<Arc<Pom>, String>>,
    /// The POMs of the checkout, which may be imported without ever having been installed.
    local: FxHashMap<Coordinates, Arc<Pom>>,
    managed: FxHashMap<Coordinates, Arc<Vec<Dependency>>>,
    /// The JDK's.
    release: u32,
    depth: usize,
}

impl Poms {
    pub fn new(repository: Repository, release: u32) -> Self {
        Self { repository, release, ..Self::default() }
    }

    pub fn at(&mut self, path: &Path) -> Result<Arc<Pom>, String> {
        let path = path.canonicalize().map_err(|error| error.to_string())?;
        if let Some(known) = self.read.get(&path) {
            return known.clone();
        }
        self.read.insert(path.clone(), Err("it is its own parent".to_owned()));
        self.depth += 1;
        let pom = if self.depth > DEPTH_LIMIT {
            Err(format!("it has more than {DEPTH_LIMIT} parents"))
        } else {
            xml::read(&path).map(|project| Arc::new(self.parse(&project, &path)))
        };
        self.depth -= 1;
        if let Ok(pom) = &pom
            && path.ends_with(FILE)
        {
            self.local.insert(pom.id.clone(), pom.clone());
        }
        self.read.insert(path, pom.clone());
        pom
    }

    /// Where `id` is now, if its POM says that it has moved.
    pub fn relocated(&mut self, mut id: Coordinates) -> Coordinates {
        for _ in 0..DEPTH_LIMIT {
            let Some(pom) = self.of(&id) else { break };
            let Some(moved) = &pom.relocation else { break };
            id = pom.expanded_id(moved).or(&id);
        }
        id
    }

    pub fn of(&mut self, id: &Coordinates) -> Option<Arc<Pom>> {
        self.local.get(id).cloned().or_else(|| self.at(&self.repository.file(id, ".pom")?).ok())
    }

    fn parse(&mut self, project: Node, path: &Path) -> Pom {
        let folder = path.parent().unwrap_or(path);
        let options = if path.ends_with(FILE) { Options::above(folder) } else { Options::default() };
        let parent = child(project, "parent");
        let mut pom =
            parent.and_then(|parent| self.parent(parent, folder)).map_or_else(Pom::default, |parent| (*parent).clone());

        // Since Maven 4, a parent's coordinates may be left to its POM.
        let inherited = parent.map(coordinates).unwrap_or_default().or(&pom.id);
        let id = coordinates(project).or(&Coordinates { artifact: String::new(), ..inherited.clone() });
        for prefix in ["project.", "pom.", ""] {
            for (name, value) in ID_ELEMENTS.into_iter().zip(id.parts()) {
                pom.properties.0.insert(format!("{prefix}{name}"), value.clone());
            }
            pom.properties.0.insert(format!("{prefix}basedir"), folder.to_string_lossy().into_owned());
        }
        pom.properties.0.insert("project.parent.version".to_owned(), inherited.version);
        pom.properties.0.insert("project.parent.groupId".to_owned(), inherited.group);
        let output = child(project, "build").and_then(|build| child(build, "directory")?.text());
        let output = output.or(pom.properties.0.get(OUTPUT).map(String::as_str)).unwrap_or("target").to_owned();
        pom.properties.0.insert(OUTPUT.to_owned(), output);

        for part in [project].into_iter().chain(options.active_profiles(project, folder, self.release)) {
            let properties = children(part, "properties");
            pom.properties
                .0
                .extend(properties.map(|node| (node.name.to_owned(), node.text().unwrap_or_default().to_owned())));
            // What a POM says itself comes before what it inherits.
            pom.dependencies.splice(..0, children(part, "dependencies").map(dependency));
            let managed =
                child(part, "dependencyManagement").into_iter().flat_map(|node| children(node, "dependencies"));
            pom.managed.splice(..0, managed.map(dependency));
        }
        pom.properties.0.extend(options.properties.0);
        pom.sources.extend(project);
        let processors = project.descendants().flat_map(|node| children(node, "annotationProcessorPaths"));
        pom.processors.splice(..0, processors.map(dependency));
        let parts = [project].into_iter().chain(children(project, "profiles"));
        let modules = parts.flat_map(|part| children(part, "modules").chain(children(part, "subprojects")));
        pom.modules = modules.filter_map(|module| Some(pom_at(folder.join(module.text()?)))).collect();
        pom.relocation =
            child(project, "distributionManagement").and_then(|it| child(it, "relocation")).map(coordinates);
        pom.packaging = text_in(project, "packaging");
        pom.id = pom.expanded_id(&id);
        pom
    }

    fn parent(&mut self, parent: Node, folder: &Path) -> Option<Arc<Pom>> {
        let id = coordinates(parent);
        let place =
            folder.join(child(parent, "relativePath").map_or("..".to_owned(), |_| text_in(parent, "relativePath")));
        let beside = self.at(&pom_at(place)).ok();
        beside.filter(|pom| id.artifact.is_empty() || pom.id.artifact == id.artifact).or_else(|| self.of(&id))
    }

    /// Its managed dependencies and those that it imports, the ones that count first.
    pub fn managed(&mut self, pom: &Pom) -> Arc<Vec<Dependency>> {
        if let Some(known) = self.managed.get(&pom.id) {
            return known.clone();
        }
        self.managed.insert(pom.id.clone(), Arc::default());
        let own = pom.managed.iter().map(|dependency| pom.expanded(dependency));
        let (imports, mut managed): (Vec<_>, Vec<_>) = own.partition(|dependency| dependency.scope == "import");
        // Several imports may lead to one POM.
        let mut ruled: FxHashSet<_> = managed.iter().map(Dependency::library).collect();
        self.depth += 1;
        for import in imports {
            if let Some(imported) = self.of(&import.on).filter(|_| self.depth <= DEPTH_LIMIT) {
                managed.extend(self.managed(&imported).iter().filter(|rule| ruled.insert(rule.library())).cloned());
            }
        }
        self.depth -= 1;
        self.managed.entry(pom.id.clone()).insert_entry(Arc::new(managed)).get().clone()
    }

    pub fn dependencies(&mut self, pom: &Pom) -> Vec<Dependency> {
        let managed = self.managed(pom);
        let mut dependencies: Vec<Dependency> =
            pom.dependencies.iter().map(|dependency| pom.expanded(dependency)).collect();
        dependencies.iter_mut().for_each(|dependency| manage(dependency, &managed));
        dependencies
    }
}

/// A POM may be named by its folder.
fn pom_at(place: PathBuf) -> PathBuf {
    if place.is_dir() { place.join(FILE) } else { place }
}

/// Fills in what a dependency leaves to `managed`.
pub fn manage(dependency: &mut Dependency, managed: &[Dependency]) {
    let Some(rule) = managed.iter().find(|rule| rule.is_like(dependency)) else { return };
    for (own, ruled) in [(&mut dependency.on.version, &rule.on.version), (&mut dependency.scope, &rule.scope)] {
        if own.is_empty() {
            own.clone_from(ruled);
        }
    }
    dependency.exclusions.extend_from_slice(&rule.exclusions);
}

fn coordinates(node: Node) -> Coordinates {
    Coordinates::of(ID_ELEMENTS.map(|name| text_in(node, name)))
}

fn dependency(node: Node) -> Dependency {
    let packaging = text_in(node, "type");
    Dependency {
        on: coordinates(node),
        classifier: if packaging == "test-jar" { "tests".to_owned() } else { text_in(node, "classifier") },
        scope: text_in(node, "scope"),
        is_optional: text_in(node, "optional") == "true",
        exclusions: children(node, "exclusions").map(coordinates).map(|id| (id.group, id.artifact)).collect(),
        path: child(node, "systemPath").map(|_| text_in(node, "systemPath").into()),
    }
}
