//! What the build files of a checkout declare: modules, and the folders that they compile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions::canonical;
use super::maven::{self, Poms};
use super::module::Module;
use super::repository::Repository;
use super::resolved::{Answer, Project};
use super::{ant, gradle};
use crate::java::SourceSet;

/// Which versions of a multi-release jar count when there is no JDK: the newest.
pub const ANY_RELEASE: u32 = u32::MAX;

pub const FILES: [&str; 6] =
    [maven::FILE, gradle::SCRIPTS[0], gradle::SCRIPTS[1], gradle::SETTINGS[0], gradle::SETTINGS[1], ant::FILE];

/// A folder that a build compiles.
#[derive(Clone)]
pub struct SourceRoot {
    pub module: PathBuf,
    pub set: SourceSet,
}

/// All paths are canonical.
#[derive(Default)]
pub struct Builds {
    pub poms: Poms,
    /// The build files that could not be read, with the causes, by their folders.
    pub problems: FxHashMap<PathBuf, (String, String)>,
    /// Each folder that was looked at, and the module that it is.
    modules: FxHashMap<PathBuf, Option<Module>>,
    roots: BTreeMap<PathBuf, SourceRoot>,
    /// The modules that a build names, each with its build if that is Gradle's.
    listed: BTreeMap<PathBuf, Option<Arc<gradle::Build>>>,
    resolved: FxHashMap<PathBuf, Arc<Project>>,
    build_logic: FxHashSet<PathBuf>,
}

impl Builds {
    /// `release` is the JDK's, on which Maven's profiles may depend.
    pub fn new(release: u32) -> Self {
        Self { poms: Poms::new(Repository::of_user(), release), ..Self::default() }
    }

    /// Reads the builds in and above `folder`, the outermost first, as it may name the others.
    pub fn read_down_to(&mut self, folder: &Path) {
        folder.ancestors().collect::<Vec<_>>().into_iter().rev().for_each(|folder| self.read(folder));
    }

    /// Reads the build in `folder`, if there is one, and the modules that it names.
    pub fn read(&mut self, folder: &Path) {
        let mut pending = vec![folder.to_owned()];
        while let Some(folder) = pending.pop() {
            if !self.modules.contains_key(&folder) {
                let module = self.describe(&folder, &mut pending);
                self.modules.insert(folder, module);
            }
        }
    }

    pub fn module_at(&mut self, folder: &Path) -> Option<&Module> {
        self.read(folder);
        self.modules[folder].as_ref()
    }

    pub fn root_at(&self, folder: &Path) -> Option<&SourceRoot> {
        self.roots.get(folder)
    }

    pub fn module_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.modules.values().flatten().map(|module| &module.folder)
    }

    /// The folder of the outermost POM that has `folder` among its modules, at any depth; else `folder`.
    pub fn outermost_around<'a>(&self, folder: &'a Path) -> &'a Path {
        let names = |outer: &Path, inner: &Path| {
            let pom = self.modules.get(outer).and_then(|module| module.as_ref()?.pom.as_ref());
            pom.is_some_and(|pom| pom.module_folders().any(|named| canonical(named).is_ok_and(|it| it == inner)))
        };
        folder.ancestors().fold(folder, |top, outer| if names(outer, top) { outer } else { top })
    }

    /// Whether a build names `folder` as one of its modules.
    pub fn lists(&self, folder: &Path) -> bool {
        self.listed.contains_key(folder)
    }

    /// Whether a build names a module or source folder in or below `folder`.
    pub fn reaches_below(&self, folder: &Path) -> bool {
        let from = || folder.to_owned()..;
        let next = [self.roots.range(from()).next().map(|it| it.0), self.listed.range(from()).next().map(|it| it.0)];
        next.into_iter().flatten().any(|named| named.starts_with(folder))
    }

    /// Whether `folder` holds code that runs in a build, and is no part of what that builds.
    pub fn is_build_logic(&self, folder: &Path) -> bool {
        self.build_logic.contains(folder) || folder.file_name().is_some_and(|name| name == ".mvn")
    }

    fn describe(&mut self, folder: &Path, pending: &mut Vec<PathBuf>) -> Option<Module> {
        let has = |names: &[&str]| names.iter().any(|name| folder.join(name).is_file());
        let mut members: Vec<(PathBuf, Option<Arc<gradle::Build>>)> = Vec::new();
        let mut gradle = self.listed.get(folder).cloned().flatten();
        if has(&gradle::SETTINGS) || gradle.is_none() && has(&gradle::SCRIPTS) {
            let build = Arc::new(gradle::Build::of(folder));
            if build.root == folder {
                members.extend(build.projects().map(|project| (project.clone(), Some(build.clone()))));
                members.extend(build.included().map(|included| (included.clone(), None)));
                self.build_logic.extend(build.logic());
            }
            gradle = Some(build);
        }
        let is_maven = has(&[maven::FILE]);
        if (is_maven || gradle.is_some()) && !self.resolved.contains_key(folder) {
            for project in Answer::stored_for(folder).into_iter().flat_map(|answer| answer.projects) {
                members.push((project.folder.clone(), None));
                self.resolved.insert(project.folder.clone(), Arc::new(project));
            }
        }

        let resolved = self.resolved.get(folder).cloned();
        let mut module = Module { folder: folder.to_owned(), resolved, ..Module::default() };
        let mut roots = Vec::new();
        if is_maven {
            module.build = "Maven";
            let path = folder.join(maven::FILE);
            match self.poms.at(&path) {
                Ok(pom) => {
                    members.extend(pom.module_folders().map(|member| (member.to_owned(), None)));
                    roots = pom.source_roots(folder);
                    (module.declared_encoding, module.pom) = (pom.encoding(), Some(pom));
                }
                Err(cause) => drop(self.problems.insert(folder.to_owned(), (path.display().to_string(), cause))),
            }
        } else if let Some(build) = gradle {
            (module.build, module.script) = ("Gradle", build.script_of(folder));
            (roots, module.declared_encoding) = (module.script.source_roots.clone(), module.script.encoding.clone());
        } else if let Some(project) = &module.resolved {
            module.build = project.tool.name();
        } else {
            let build = ant::Build::in_folder(folder)?;
            (module.build, module.declared_encoding, roots) = ("Ant", build.encoding, build.source_roots);
        }
        roots.extend(module.resolved.iter().flat_map(|project| project.source_roots()));
        roots.into_iter().for_each(|(root, set)| self.add_root(&root, SourceRoot { module: folder.to_owned(), set }));
        for (member, build) in members.into_iter().filter_map(|(member, build)| Some((canonical(&member).ok()?, build)))
        {
            let known = self.listed.entry(member.clone()).or_default();
            *known = known.take().or(build);
            pending.push(member);
        }
        Some(module)
    }

    /// Of several claims to a folder, the innermost module around it wins. What main code and tests share is main.
    fn add_root(&mut self, folder: &Path, root: SourceRoot) {
        // A build that compiles its whole folder says nothing of what in it is output.
        let Some(folder) = canonical(folder).ok().filter(|folder| !root.module.starts_with(folder)) else { return };
        let rank = |root: &SourceRoot| {
            (folder.starts_with(&root.module).then(|| root.module.iter().count()), root.set != SourceSet::Test)
        };
        if self.roots.get(&folder).is_none_or(|known| rank(&root) > rank(known)) {
            self.roots.insert(folder, root);
        }
    }
}
