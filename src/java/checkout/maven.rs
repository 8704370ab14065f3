//! What a POM says once its parents, properties and managed versions are filled in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::repository::{Coordinates, Dependency, Repository};
use super::walk::MAVEN_FILE;
use super::xml::{self, child, children, text_in};

/// Of parents and imported POMs, and of properties that name properties.
const DEPTH_LIMIT: usize = 32;
/// A property is not expanded if the text would grow longer than this.
const PROPERTY_LIMIT: usize = 1024;

/// A POM with what it inherits, and its `${properties}` still unexpanded, as a child may override them.
#[derive(Clone, Default)]
pub struct Pom {
    pub id: Coordinates,
    pub packaging: String,
    properties: FxHashMap<String, String>,
    dependencies: Vec<Dependency>,
    managed: Vec<Dependency>,
    /// `sourceDirectory` and `testSourceDirectory`.
    folders: [String; 2],
    /// The POMs of its `modules`.
    modules: Vec<PathBuf>,
}

impl Pom {
    pub fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..DEPTH_LIMIT {
            let Some((before, (name, after))) =
                text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            else {
                break;
            };
            match self.properties.get(name).filter(|value| text.len() + value.len() < PROPERTY_LIMIT) {
                Some(value) => text = format!("{before}{value}{after}"),
                None => break,
            }
        }
        text
    }

    fn expanded(&self, dependency: &Dependency) -> Dependency {
        let Coordinates { group, artifact, version } = &dependency.on;
        Dependency {
            on: Coordinates {
                group: self.expand(group),
                artifact: self.expand(artifact),
                version: self.expand(version),
            },
            classifier: self.expand(&dependency.classifier),
            path: dependency.path.as_ref().map(|path| self.expand(&path.to_string_lossy()).into()),
            ..dependency.clone()
        }
    }

    pub fn encoding(&self) -> Option<String> {
        self.properties.get("project.build.sourceEncoding").map(|label| self.expand(label))
    }

    /// Where it keeps its main and its test sources, if it says so.
    pub fn source_folders(&self, folder: &Path) -> [Option<PathBuf>; 2] {
        self.folders.each_ref().map(|named| (!named.is_empty()).then(|| folder.join(self.expand(named))))
    }
}

pub struct Poms {
    pub repository: Repository,
    /// By canonical path. An error stands here while a POM is being read, which ends a cycle.
    read: FxHashMap<PathBuf, Result<Arc<Pom>, String>>,
    /// The POMs of the checkout, which may be imported without ever having been installed.
    local: FxHashMap<Coordinates, Arc<Pom>>,
    managed: FxHashMap<Coordinates, Arc<Vec<Dependency>>>,
    depth: usize,
}

impl Poms {
    pub fn new(repository: Repository) -> Self {
        Self { repository, read: Default::default(), local: Default::default(), managed: Default::default(), depth: 0 }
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
            xml::read(&path, |project| Arc::new(self.parse(project, path.parent().unwrap_or(&path))))
        };
        self.depth -= 1;
        if let Ok(pom) = &pom
            && path.ends_with(MAVEN_FILE)
        {
            self.local.insert(pom.id.clone(), pom.clone());
        }
        self.read.insert(path, pom.clone());
        pom
    }

    /// Reads the POMs of the build in `folder`. Some have no sources to lead to them, as a BOM has not.
    pub fn read_build(&mut self, folder: &Path) {
        let (mut pending, mut seen) = (vec![folder.join(MAVEN_FILE)], FxHashSet::default());
        while let Some(path) = pending.pop() {
            if let Some(pom) = self.at(&path).ok().filter(|pom| seen.insert(Arc::as_ptr(pom))) {
                pending.extend(pom.modules.iter().rev().cloned());
            }
        }
    }

    pub fn of(&mut self, id: &Coordinates) -> Option<Arc<Pom>> {
        self.local.get(id).cloned().or_else(|| self.at(&self.repository.file(id, ".pom")?).ok())
    }

    fn parse(&mut self, project: Node, folder: &Path) -> Pom {
        let parent = child(project, "parent");
        let mut pom =
            parent.and_then(|parent| self.parent(parent, folder)).map_or_else(Pom::default, |parent| (*parent).clone());

        let (own, inherited) = (coordinates(project), parent.map(coordinates).unwrap_or_default());
        let or_inherited = |own: String, inherited: &String| if own.is_empty() { inherited.clone() } else { own };
        let (group, version) =
            (or_inherited(own.group, &inherited.group), or_inherited(own.version, &inherited.version));
        for prefix in ["project.", "pom.", ""] {
            for (name, value) in [("groupId", &group), ("artifactId", &own.artifact), ("version", &version)] {
                pom.properties.insert(format!("{prefix}{name}"), value.clone());
            }
            pom.properties.insert(format!("{prefix}basedir"), folder.to_string_lossy().into_owned());
        }
        pom.properties.insert("project.parent.version".to_owned(), inherited.version);
        pom.properties.insert("project.parent.groupId".to_owned(), inherited.group);

        let by_default = |profile: &Node| {
            child(*profile, "activation").is_some_and(|when| text_in(when, "activeByDefault") == "true")
        };
        for part in [project].into_iter().chain(children(project, "profiles").filter(by_default)) {
            let properties = children(part, "properties");
            pom.properties
                .extend(properties.map(|node| {
                    (node.tag_name().name().to_owned(), node.text().unwrap_or_default().trim().to_owned())
                }));
            // What a POM says itself comes before what it inherits.
            pom.dependencies.splice(..0, children(part, "dependencies").map(dependency));
            let managed =
                child(part, "dependencyManagement").into_iter().flat_map(|node| children(node, "dependencies"));
            pom.managed.splice(..0, managed.map(dependency));
        }
        for (slot, name) in pom.folders.iter_mut().zip(["sourceDirectory", "testSourceDirectory"]) {
            *slot = or_inherited(child(project, "build").map(|build| text_in(build, name)).unwrap_or_default(), slot);
        }
        pom.modules = children(project, "modules")
            .filter_map(|module| Some(pom_at(folder.join(module.text()?.trim()))))
            .collect();
        pom.packaging = text_in(project, "packaging");
        pom.id = Coordinates {
            group: pom.expand(&group),
            artifact: pom.expand(&own.artifact),
            version: pom.expand(&version),
        };
        pom
    }

    fn parent(&mut self, parent: Node, folder: &Path) -> Option<Arc<Pom>> {
        let id = coordinates(parent);
        let place =
            folder.join(child(parent, "relativePath").map_or("..".to_owned(), |_| text_in(parent, "relativePath")));
        let beside = self.at(&pom_at(place)).ok();
        beside.filter(|pom| pom.id.artifact == id.artifact).or_else(|| self.of(&id))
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
    if place.is_dir() { place.join(MAVEN_FILE) } else { place }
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
    Coordinates {
        group: text_in(node, "groupId"),
        artifact: text_in(node, "artifactId"),
        version: text_in(node, "version"),
    }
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
