//! From what the build files declare to jars on disk and to other modules of the checkout.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use super::gradle::ProjectName;
use super::maven::{Poms, manage};
use super::repository::{Coordinates, Dependency};
use super::resolved::Project;
use crate::facts::hierarchy::reachable;

/// What the POM of a library or the build of a module says.
#[derive(Default)]
struct Needs {
    jar: Option<PathBuf>,
    dependencies: Vec<Dependency>,
}

/// What one module is compiled against.
#[derive(Default)]
struct Paths {
    modules: Vec<usize>,
    jars: Vec<PathBuf>,
    is_complete: bool,
    processors: Vec<PathBuf>,
    test_engine: Vec<PathBuf>,
}

/// The modules, by the folders that their builds write to.
type Outputs<'a> = FxHashMap<&'a Path, usize>;

struct Resolver<'a> {
    modules: &'a [Module],
    poms: &'a mut Poms,
    /// For each module: what it declares.
    declared: Vec<Vec<Dependency>>,
    /// By coordinates and classifier. None if it is not in the local caches.
    libraries: FxHashMap<(Coordinates, String), Option<Rc<Needs>>>,
    missing: BTreeSet<String>,
}

/// Fills in each module's `dependencies` and `jars`. Returns what is declared and is not in the local caches.
pub fn resolve(modules: &mut [Module], poms: &mut Poms) -> BTreeSet<String> {
    let mut direct = vec![Vec::new(); modules.len()];
    let mut declared = vec![Vec::new(); modules.len()];
    let (mut rules, mut projects) = (Vec::new(), Vec::new());
    for (index, module) in modules.iter().enumerate() {
        let platforms = module.script.platforms.iter().filter_map(|id| poms.of(id)).collect::<Vec<_>>();
        let managed: Vec<Dependency> =
            module.pom.iter().chain(&platforms).flat_map(|pom| poms.managed(pom).to_vec()).collect();
        let written =
            module.pom.iter().flat_map(|pom| poms.dependencies(pom)).chain(module.script.dependencies.iter().cloned());
        for mut dependency in written {
            manage(&mut dependency, &managed);
            direct[index].extend(modules.iter().position(|other| other.is(&dependency.on)));
            declared[index].push(dependency);
        }
        let named = |name: &ProjectName| {
            let fits = modules.iter().enumerate().rev().filter_map(|(at, other)| Some((at, name.fit(&other.folder)?)));
            fits.max_by_key(|&(_, fit)| fit).map(|(at, _)| at)
        };
        projects.push(Vec::from_iter(module.script.projects.iter().filter_map(named)));
        direct[index].extend(&projects[index]);
        rules.push(managed);
    }
    let mut resolver = Resolver { modules, poms, declared, libraries: Default::default(), missing: BTreeSet::new() };
    let outputs: Outputs =
        modules.iter().zip(0..).filter_map(|(it, at)| Some((&*it.resolved.as_ref()?.output, at))).collect();
    let mut paths = Vec::new();
    for (at, module) in modules.iter().enumerate() {
        let mut path =
            module.resolved.as_ref().map_or_else(Paths::default, |project| resolver.as_told(project, &outputs));
        if !path.is_complete {
            path.jars.extend(resolver.jars(at, &required(at, &projects), &rules[at]));
            path.modules.extend(required(at, &direct));
        }
        let mut processors: Vec<_> = module.pom.iter().flat_map(|pom| pom.processors()).collect();
        processors.extend_from_slice(&module.script.processors);
        processors.iter_mut().for_each(|processor| manage(processor, &rules[at]));
        path.processors = resolver.tools(processors);
        path.test_engine = resolver.tools(jupiter_engine(&path.jars).into_iter().collect());
        paths.push(path);
    }
    let missing = resolver.missing;
    for (module, path) in modules.iter_mut().zip(paths) {
        module.dependencies = path.modules;
        module.jars.extend(path.jars);
        (module.processors, module.test_engine) = (path.processors, path.test_engine);
    }
    missing
}

impl Resolver<'_> {
    /// What its tool said. It is not complete if a part is not there, or for Android, which has no Java source sets.
    fn as_told(&mut self, project: &Project, outputs: &Outputs) -> Paths {
        let is_complete = project.missing.is_empty() && project.source_roots().next().is_some();
        let mut paths = Paths { is_complete, ..Paths::default() };
        self.missing.extend(project.missing.iter().map(|missing| missing.library.clone()));
        for entry in &project.class_path {
            match entry.ancestors().find_map(|folder| outputs.get(folder)) {
                Some(&module) => paths.modules.push(module),
                None if entry.exists() => paths.jars.push(entry.clone()),
                None => paths.is_complete = false,
            }
        }
        paths
    }

    /// As in Maven, the nearest version of a library wins. `projects` are the Gradle projects that the module uses.
    fn jars(&mut self, module: usize, projects: &[usize], managed: &[Dependency]) -> Vec<PathBuf> {
        let declared = [module].into_iter().chain(projects.iter().copied()).flat_map(|it| &self.declared[it]);
        self.closure(declared.map(|dependency| (dependency.clone(), true)).collect(), managed)
    }

    /// The analysis does not need these, so one that is missing is not reported.
    fn tools(&mut self, tools: Vec<Dependency>) -> Vec<PathBuf> {
        self.closure(tools.into_iter().map(|tool| (tool, false)).collect(), &[])
    }

    /// Each dependency comes with whether to report it if it is missing.
    fn closure(&mut self, mut pending: VecDeque<(Dependency, bool)>, managed: &[Dependency]) -> Vec<PathBuf> {
        let versions: FxHashMap<_, _> = managed.iter().rev().map(|rule| (rule.library(), &rule.on.version)).collect();
        let (mut taken, mut jars) = (FxHashSet::default(), Vec::new());
        while let Some((dependency, is_declared)) = pending.pop_front() {
            if taken.contains(&dependency.library()) {
                continue;
            }
            let Some(needs) = self.needs(&dependency) else {
                self.missing.extend(is_declared.then(|| dependency.on.to_string()));
                continue;
            };
            taken.insert(dependency.library());
            jars.extend(needs.jar.clone());
            for mut next in needs.dependencies.iter().filter(|next| is_passed_on(next, &dependency)).cloned() {
                if let Some(version) = versions.get(&next.library()) {
                    next.on.version.clone_from(version);
                }
                next.exclusions.extend_from_slice(&dependency.exclusions);
                pending.push_back((next, false));
            }
        }
        jars
    }

    fn needs(&mut self, dependency: &Dependency) -> Option<Rc<Needs>> {
        if let Some(jar) = dependency.path.clone().filter(|path| path.is_file()) {
            return Some(Rc::new(Needs { jar: Some(jar), ..Needs::default() }));
        }
        let find = |(id, classifier): &(Coordinates, String)| {
            if let Some(sibling) = self.modules.iter().position(|module| module.is(id)) {
                return Some(Rc::new(Needs { jar: None, dependencies: self.declared[sibling].clone() }));
            }
            let id = &self.poms.relocated(id.clone());
            let ending = if classifier.is_empty() { ".jar".to_owned() } else { format!("-{classifier}.jar") };
            let (jar, pom) = (self.poms.repository.file(id, &ending), self.poms.of(id));
            let is_there = jar.is_some() || pom.as_ref().is_some_and(|pom| pom.packaging == "pom");
            let dependencies = pom.iter().flat_map(|pom| self.poms.dependencies(pom)).collect();
            is_there.then(|| Rc::new(Needs { jar, dependencies }))
        };
        self.libraries.entry((dependency.on.clone(), dependency.classifier.clone())).or_insert_with_key(find).clone()
    }
}

/// The engine that belongs to the JUnit 5 API among `jars`.
fn jupiter_engine(jars: &[PathBuf]) -> Option<Dependency> {
    let version = jars.iter().find_map(|jar| jar.file_stem()?.to_str()?.strip_prefix("junit-jupiter-api-"))?;
    let on = Coordinates::of(["org.junit.jupiter", "junit-jupiter-engine", version].map(String::from));
    Some(Dependency { on, ..Dependency::default() })
}

fn is_passed_on(dependency: &Dependency, by: &Dependency) -> bool {
    let fits = |pattern: &str, name: &str| pattern == "*" || pattern == name;
    matches!(dependency.scope.as_str(), "" | "compile" | "runtime")
        && !dependency.is_optional
        && !by
            .exclusions
            .iter()
            .any(|(group, artifact)| fits(group, &dependency.on.group) && fits(artifact, &dependency.on.artifact))
}

/// The nearest first.
fn required(start: usize, direct: &[Vec<usize>]) -> Vec<usize> {
    reachable([start], |module| direct[module].iter().copied()).skip(1).collect()
}
