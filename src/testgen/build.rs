//! Compiling a program module by module, each with its own libraries and annotation processors.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::compile::{CompileError, Javac};
use super::jvm::Jvm;
use super::project::{Suite, mockito};
use super::sources::{JavaFile, resource_folders};
use crate::classfile::Archive;
use crate::diagnostic::Result;
use crate::facts::hierarchy::reachable;
use crate::facts::{Facts, rows};
use crate::files;
use crate::java::{BuildModule, Provenance, SourceSet};
use crate::order::Ordered;
use crate::symbol::Symbol;

const PROCESSORS: &str = "META-INF/services/javax.annotation.processing.Processor";

/// Modules are known by their places in `modules`.
pub struct Build {
    pub modules: Vec<BuildModule>,
    /// For each module, its sources besides tests.
    pub main: Vec<Vec<JavaFile>>,
    pub tests: Vec<Vec<JavaFile>>,
    /// For each module, itself and all that it needs.
    needs: Vec<Vec<usize>>,
    /// The classes that were given in place of sources.
    binaries: Vec<PathBuf>,
}

/// What has been compiled of a build.
#[derive(Default)]
pub struct Classes {
    /// Each module's folder of classes. Those that need each other share one.
    pub folders: FxHashMap<usize, PathBuf>,
}

impl Classes {
    pub fn of(&self, modules: &[usize]) -> Vec<PathBuf> {
        modules.iter().filter_map(|module| self.folders.get(module)).unique().cloned().collect()
    }
}

impl Build {
    pub fn of(facts: &Facts, provenance: &Provenance) -> Result<Self> {
        let modules = provenance.modules.clone();
        let (mut main, mut tests) = (vec![Vec::new(); modules.len()], vec![Vec::new(); modules.len()]);
        for source in &provenance.sources {
            let files = if source.source_set == SourceSet::Test { &mut tests } else { &mut main };
            files[source.module].extend(JavaFile::read_all([source].into_iter())?);
        }
        // A script may name a dependency in a way that only its tool can read.
        let module_of = |file: Symbol| Some(provenance.source(file.as_str())?.module);
        let homes: FxHashMap<_, _> = facts.rows().map(|row: rows::Location| (row.entity, row.file)).collect();
        let uses = facts.rows().filter_map(|row: rows::TypeUse| Some((row.file, *homes.get(&row.class)?))).unique();
        let mut used = vec![Vec::new(); modules.len()];
        uses.filter_map(|(file, home)| module_of(file).zip(module_of(home))).for_each(|(by, it)| used[by].push(it));
        let next = |module: usize| modules[module].dependencies.iter().chain(&used[module]).copied();
        let needs = (0..modules.len()).map(|module| reachable([module], next).collect()).collect();
        Ok(Self { modules, main, tests, needs, binaries: provenance.binaries.clone() })
    }

    /// Reads the tests of those `modules` of which only the main sources were analysed, from their usual place.
    pub fn add_unread_tests(&mut self, modules: &[usize]) -> Result<()> {
        for &module in modules {
            let folder = &self.modules[module].folder;
            let paths =
                files::below(&folder.join("src/test/java")).into_iter().filter(|it| files::has_extension(it, "java"));
            let read = |path: PathBuf| {
                let name = path.strip_prefix(folder).unwrap_or(&path).display().to_string();
                Ok(JavaFile { name, text: files::read_text(&path, None)?, path })
            };
            if self.tests[module].is_empty() {
                self.tests[module] =
                    paths.filter(|it| !it.ends_with("module-info.java")).map(read).collect::<Result<_>>()?;
            }
        }
        Ok(())
    }

    /// The `modules` themselves first.
    pub fn needed_by(&self, modules: &[usize]) -> Vec<usize> {
        modules.iter().chain(modules.iter().flat_map(|&module| &self.needs[module])).copied().unique().collect()
    }

    /// What `modules` need, in an order in which it can be compiled. Modules that need each other are one group.
    pub fn groups(&self, modules: &[usize]) -> Vec<Vec<usize>> {
        let group = |module: usize| {
            self.needs[module].iter().copied().filter(|&other| self.needs[other].contains(&module)).distinct()
        };
        let groups = self.needed_by(modules).into_iter().map(group).unique();
        groups.ordered_by_key(|group| (self.needs[group[0]].len(), group[0]))
    }

    pub fn files(&self, modules: &[usize]) -> Vec<JavaFile> {
        modules.iter().flat_map(|&module| &self.main[module]).cloned().collect()
    }

    fn libraries(&self, modules: &[usize]) -> Vec<PathBuf> {
        self.needed_by(modules).into_iter().flat_map(|it| &self.modules[it].class_path).unique().cloned().collect()
    }

    /// The folders of a module's resources, besides those of its tests.
    pub fn resources(&self, module: usize) -> Vec<PathBuf> {
        resource_folders(&self.main[module])
    }

    /// What the classes of `modules` need beside them to run.
    pub fn runtime_path(&self, modules: &[usize]) -> Vec<PathBuf> {
        let resources = self.needed_by(modules).into_iter().flat_map(|module| self.resources(module));
        resources.chain(self.libraries(modules)).unique().collect()
    }

    /// Gives `compile` what the sources of `modules` are compiled with.
    pub fn with_javac<T>(
        &self,
        modules: &[usize],
        classes: &Classes,
        out: &Path,
        compile: impl FnOnce(Javac) -> T,
    ) -> T {
        let libraries = self.libraries(modules);
        let has_processor = |jar: &PathBuf| Archive::open(jar, 0).is_ok_and(|jar| jar.entry_at(PROCESSORS).is_some());
        let named: Vec<_> = modules.iter().flat_map(|&module| &self.modules[module].processors).cloned().collect();
        let siblings = self.needed_by(modules).into_iter().filter(|module| !modules.contains(module));
        let resources = siblings.flat_map(|module| self.resources(module));
        let own: Vec<_> = resources.filter(|folder| folder.join(PROCESSORS).is_file()).collect();
        let processes = !named.is_empty() || !own.is_empty() || libraries.iter().any(has_processor);
        let class_path = [classes.of(&self.needed_by(modules)), self.binaries.clone(), libraries].concat();
        let processor_path = match processes {
            true if named.is_empty() || !own.is_empty() => [&named[..], &own, &class_path].concat(),
            _ => named,
        };
        compile(Javac { class_path: &class_path, processor_path: &processor_path, options: &[], out })
    }

    /// Compiles the test files at the places `wanted` of a module's, and the others that they name, as far as they
    /// compile. Returns the errors too.
    pub fn compile_tests(
        &self,
        compiler: &mut Jvm,
        (module, wanted): (usize, &[usize]),
        classes: &Classes,
        out: &Path,
    ) -> Result<(Suite, Vec<CompileError>)> {
        let needed = self.needed_by(&[module]);
        // Its own come first, so that `wanted` are places in this too.
        let all: Vec<&JavaFile> = needed.iter().flat_map(|&module| &self.tests[module]).collect();
        let by_name = (0..all.len()).rev().map(|at| (all[at].stem(), at)).into_group_map();
        let named = |at: usize| {
            let places = all[at].words().into_iter().filter_map(|word| by_name.get(word)).flatten().copied();
            places.collect::<FxHashSet<_>>().into_iter().distinct()
        };
        let chosen = reachable(wanted.iter().copied(), named).distinct();
        let files: Vec<_> = chosen.into_iter().map(|at| all[at]).unique_by(|file| file.class()).cloned().collect();
        let path = [resource_folders(&files), self.runtime_path(&[module]), self.modules[module].test_engine.clone()];
        let errors = self.with_javac(&[module], classes, out, |javac| compiler.compile_leniently(files, javac))?;
        mockito::configure(&self.libraries(&[module]), out)?;
        let wanted = wanted.iter().map(|&at| all[at].class()).collect();
        let folder = self.modules[module].folder.clone();
        Ok((Suite { folder, classes: out.to_owned(), path: path.concat(), wanted }, errors))
    }
}
