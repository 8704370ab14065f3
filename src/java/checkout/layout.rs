//! The module and the source set that a file's place gives it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::builds::Builds;
use super::conventions::{self, OUTPUT_FOLDERS, is_test_name, name_of, usual_root};
use super::gradle;
use super::module::Module;
use super::walk::{Found, Kind};
use crate::java::SourceSet;

#[derive(Default)]
pub struct Layout {
    pub modules: Vec<Module>,
    pub builds: Builds,
    /// Build files that could not be read, with the causes.
    pub problems: Vec<(String, String)>,
    by_folder: FxHashMap<PathBuf, usize>,
    places: FxHashMap<PathBuf, Placement>,
}

#[derive(Clone)]
pub struct Placement {
    /// The folder of the module.
    home: PathBuf,
    build: &'static str,
    pub source_set: SourceSet,
    /// Its folder is named as generated, for the program or for its tests.
    pub is_generated: bool,
}

impl Layout {
    pub fn new(release: u32) -> Self {
        Self { builds: Builds::new(release), ..Self::default() }
    }

    /// Where a file belongs that was reached from `root`.
    pub fn place(&mut self, file: &Found, root: &Path) -> Placement {
        let folder = file.path.parent().unwrap_or(root);
        if let Some(known) = self.places.get(folder) {
            return known.clone();
        }
        let (home, build) = self.home_of(folder, root);
        let in_module = |folder: &Path| folder.strip_prefix(&home).unwrap_or(Path::new("")).to_owned();
        let usual = conventions::source_set(&in_module(folder));
        let source_set = match self.declared_set(folder, &home) {
            _ if self.never_ships(&home, folder, root) => SourceSet::Test,
            Some(SourceSet::Test) => SourceSet::Test,
            _ if file.kind == Kind::Class && conventions::is_test_output(&in_module(folder)) => SourceSet::Test,
            _ if file.standing.generated && file.kind != Kind::Class => {
                let source_root = in_module(conventions::source_root_of(&file.path));
                let is_for_tests = source_root.iter().any(|name| is_test_name(&name.to_string_lossy()));
                if is_for_tests { SourceSet::Test } else { SourceSet::Generated }
            }
            Some(declared) if usual != SourceSet::Generated => declared,
            _ => usual,
        };
        let is_generated = conventions::is_generated(&in_module(folder));
        self.places.entry(folder.to_owned()).or_insert(Placement { home, build, source_set, is_generated }).clone()
    }

    pub fn module_of(&mut self, placement: &Placement) -> usize {
        self.module(&placement.home, placement.build)
    }

    pub fn module(&mut self, folder: &Path, build: &'static str) -> usize {
        if let Some(&known) = self.by_folder.get(folder) {
            return known;
        }
        let declared = matches!(build, "Maven" | "Gradle" | "Ant").then(|| self.builds.module_at(folder).cloned());
        let mut module =
            declared.flatten().unwrap_or_else(|| Module { folder: folder.to_owned(), build, ..Module::default() });
        // Settings may compute their projects, which then show only by their sources.
        if build == "Gradle" && self.builds.module_at(folder).is_none() {
            module.script = gradle::Build::of(folder).script_of(folder);
            module.declared_encoding = module.script.encoding.clone();
        }
        self.problems.extend(self.builds.problems.remove(folder));
        self.by_folder.insert(folder.to_owned(), self.modules.len());
        self.modules.push(module);
        self.modules.len() - 1
    }

    /// The set of the nearest source folder around `folder`, if a build declares that one.
    fn declared_set(&self, folder: &Path, home: &Path) -> Option<SourceSet> {
        for candidate in folder.ancestors().take_while(|candidate| *candidate != home) {
            match self.builds.root_at(candidate) {
                Some(root) if root.module == home => return Some(root.set),
                _ if usual_root(candidate).is_some() => break,
                _ => {}
            }
        }
        None
    }

    /// Build logic, and the sample projects of integration tests. Who names one as `root` means it as the program.
    fn never_ships(&self, home: &Path, folder: &Path, root: &Path) -> bool {
        let is_below_root = |folder: &&Path| *folder != root && folder.starts_with(root);
        let is_test_set = |set: &Path| {
            set.parent().is_some_and(|src| src.ends_with("src")) && matches!(&*name_of(set), "it" | "test")
        };
        folder.ancestors().take_while(is_below_root).any(|folder| self.builds.is_build_logic(folder))
            || !self.builds.lists(home) && home.ancestors().skip(1).take_while(is_below_root).any(is_test_set)
    }

    /// The folder of the module that `folder` is in, and what says so.
    fn home_of(&mut self, folder: &Path, root: &Path) -> (PathBuf, &'static str) {
        let (mut described, mut claimant) = (None, None);
        for candidate in folder.ancestors() {
            if let Some((module, set)) = usual_root(candidate)
                && (set == "main" || is_test_name(&set) || module.join("src").join("main").is_dir())
            {
                let guessed = if gradle::root_of(module).is_some() { "Gradle" } else { "folder" };
                return match self.builds.root_at(candidate).map(|root| root.module.clone()) {
                    Some(other) if self.builds.module_at(module).is_none() => self.with_build(other),
                    _ => (module.to_owned(), self.builds.module_at(module).map_or(guessed, |module| module.build)),
                };
            }
            claimant = claimant.or_else(|| self.builds.root_at(candidate).map(|root| root.module.clone()));
            // Above `root`, only the usual folders lead to a module.
            let first = folder.strip_prefix(candidate).ok().and_then(|below| below.iter().next()?.to_str());
            let is_usual = first.is_some_and(|name| name == "src" || OUTPUT_FOLDERS.contains(&name));
            let is_inside = candidate.starts_with(root);
            if (is_inside || is_usual) && self.builds.module_at(candidate).is_some() {
                return self.with_build(claimant.unwrap_or_else(|| candidate.to_owned()));
            }
            if is_inside && described.is_none() && candidate.join("module-info.java").is_file() {
                described = Some((candidate.to_owned(), "module-info"));
            }
        }
        claimant.map(|module| self.with_build(module)).or(described).unwrap_or_else(|| (root.to_owned(), "folder"))
    }

    fn with_build(&mut self, module: PathBuf) -> (PathBuf, &'static str) {
        let build = self.builds.module_at(&module).map_or("folder", |module| module.build);
        (module, build)
    }
}
