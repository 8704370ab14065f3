//! The class path of each module: `--classpath`, then what its build declares, then the archives in the tree.

use std::cmp::Reverse;
use std::env;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Module;
use super::conventions::canonical;
use crate::classfile::{Archive, ClassPath, JdkClasses, Library, ModulePath, jars_in};
use crate::diagnostic::{Diagnostic, Result};
use crate::java::survey::Survey;

/// The most files in a folder that only a manifest names. It may name any, such as `/`.
const LINKED_FOLDER_LIMIT: usize = 200_000;

/// Libraries are known by their locations: paths, in which an archive may stand as a folder.
#[derive(Default)]
pub struct Libraries {
    release: u32,
    opened: Vec<Opened>,
    /// The place in `opened` of each location that was tried.
    places: FxHashMap<PathBuf, Option<usize>>,
    named: Vec<PathBuf>,
    in_tree: Vec<PathBuf>,
    /// Inside the archives that are analysed.
    bundled: Vec<PathBuf>,
    /// The modules that come with their libraries, and so see none that another archive bundles.
    pub self_contained: FxHashSet<usize>,
}

struct Opened {
    library: Library,
    location: PathBuf,
    is_nested: bool,
    /// What follows it on a class path: the jars inside it, and what its manifest names.
    links: Vec<PathBuf>,
}

/// Whether an archive in the tree is a library, and not the project's own product or a build tool.
pub fn is_library(path: &str, is_outside_output: bool) -> bool {
    let mut names = path.rsplit('/');
    let (name, folder) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    (name.ends_with(".jar") || name.ends_with(".war") || folder == "lib")
        && name != "gradle-wrapper.jar"
        && (is_outside_output || matches!(folder, "dependency" | "lib"))
}

impl Libraries {
    pub fn new(release: u32) -> Self {
        Self { release, ..Self::default() }
    }

    /// The entries of `--classpath`, each of which must be there.
    pub fn add_named(&mut self, entries: &[PathBuf], survey: &mut Survey) -> Result<()> {
        let split =
            |entry: &PathBuf| if entry.exists() { vec![entry.clone()] } else { env::split_paths(entry).collect() };
        for entry in entries.iter().flat_map(split).filter(|entry| !entry.as_os_str().is_empty()) {
            let unreadable = |cause: String| Diagnostic::io("read the class path entry", &entry, cause);
            let is_wildcard = entry.ends_with("*") || entry.ends_with("*.jar");
            let named = if is_wildcard { entry.with_file_name(".") } else { entry.clone() };
            let path = canonical(&named).map_err(|error| Diagnostic::io("read the class path entry", &entry, error))?;
            if !is_wildcard {
                if !self.places.contains_key(&path) {
                    let library = self.read(&path, usize::MAX).map_err(unreadable)?;
                    self.keep(path.clone(), library, survey);
                }
                self.named.push(path.clone());
            }
            let jars = jars_in(&path);
            self.open(&jars, survey);
            self.named.extend(jars);
        }
        Ok(())
    }

    /// Archives in an analysed folder.
    pub fn add_found(&mut self, paths: Vec<PathBuf>, survey: &mut Survey) {
        self.open(&paths, survey);
        self.in_tree.extend(paths);
    }

    pub fn add_bundled(&mut self, archives: Vec<Archive>) {
        self.bundled.extend(archives.iter().map(Archive::location));
        archives.into_iter().for_each(|archive| self.keep_nested(archive));
    }

    /// Opens each module's `jars`, and what any manifest names. A jar that is itself a module becomes a dependency.
    pub fn add_declared(&mut self, modules: &mut [Module], survey: &mut Survey) {
        let at: FxHashMap<PathBuf, usize> = modules.iter().map(|module| module.folder.clone()).zip(0..).collect();
        for (index, module) in modules.iter_mut().enumerate() {
            let analysed = module.jars.extract_if(.., |jar| at.contains_key(jar));
            module.dependencies.extend(analysed.map(|jar| at[&jar]).filter(|&other| other != index));
        }
        let mut wanted: Vec<PathBuf> = modules.iter().flat_map(|module| module.jars.iter().cloned()).collect();
        let mut followed = 0;
        loop {
            wanted.extend(self.opened[followed..].iter().flat_map(|opened| opened.links.iter().cloned()));
            followed = self.opened.len();
            // The JVM passes over what a manifest names and is not there.
            wanted.retain(|path| !self.places.contains_key(path) && path.exists());
            if wanted.is_empty() {
                return;
            }
            self.open(&wanted, survey);
        }
    }

    fn read(&self, path: &Path, folder_limit: usize) -> Result<Library, String> {
        if !path.is_dir() {
            return Archive::open(path, self.release).map(Library::Archive);
        }
        Library::folder(path, folder_limit).ok_or(format!("it has more files than the limit of {folder_limit}"))
    }

    /// For libraries that the user did not name, so that a bad one is only skipped.
    fn open(&mut self, paths: &[PathBuf], survey: &mut Survey) {
        // A link to a folder gives a jar any number of paths, which may lead to each other.
        let unseen = paths.iter().filter(|path| !self.places.contains_key(*path));
        let real: Vec<_> = unseen.map(|path| (path, canonical(path).unwrap_or_else(|_| path.clone()))).collect();
        let mut seen = FxHashSet::default();
        let new = real.iter().map(|(_, real)| real).filter(|&it| !self.places.contains_key(it) && seen.insert(it));
        let read: Vec<_> =
            Vec::from_iter(new).into_par_iter().map(|it| (it, self.read(it, LINKED_FOLDER_LIMIT))).collect();
        for (path, library) in read {
            match library {
                Ok(library) => self.keep(path.clone(), library, survey),
                Err(cause) => survey.skip(path.display().to_string(), cause),
            }
        }
        for (path, real) in real {
            let place = *self.places.entry(real).or_default();
            self.places.insert(path.clone(), place);
        }
    }

    fn keep(&mut self, location: PathBuf, library: Library, survey: &mut Survey) {
        let mut links = Vec::new();
        if let Library::Archive(archive) = &library {
            let nested = self.open_nested(archive, survey);
            links.extend(nested.iter().map(Archive::location).chain(archive.class_path()));
            nested.into_iter().for_each(|archive| self.keep_nested(archive));
        }
        self.enter(Opened { library, location, is_nested: false, links });
    }

    fn keep_nested(&mut self, archive: Archive) {
        let (location, links) = (archive.location(), archive.class_path());
        self.enter(Opened { library: Library::Archive(archive), location, is_nested: true, links });
    }

    fn enter(&mut self, opened: Opened) {
        self.places.insert(opened.location.clone(), Some(self.opened.len()));
        self.opened.push(opened);
    }

    pub fn open_nested(&self, archive: &Archive, survey: &mut Survey) -> Vec<Archive> {
        let nested = archive.nested(self.release).into_iter();
        nested.filter_map(|nested| nested.map_err(|(name, cause)| survey.skip(name, cause)).ok()).collect()
    }

    /// The libraries at `locations`, each followed by its links, without repeats.
    fn with_links<'p>(&'p self, locations: impl DoubleEndedIterator<Item = &'p PathBuf>) -> Vec<usize> {
        let (mut pending, mut seen, mut path) = (Vec::from_iter(locations.rev()), FxHashSet::default(), Vec::new());
        while let Some(location) = pending.pop() {
            if let Some(place) = self.places.get(location).copied().flatten().filter(|&place| seen.insert(place)) {
                path.push(place);
                pending.extend(self.opened[place].links.iter().rev());
            }
        }
        path
    }

    /// `owners` has, for each archive in the tree, the nearest module around it.
    fn path_of(&self, index: usize, modules: &[Module], owners: &[Option<usize>]) -> ModulePath {
        let module = &modules[index];
        let is_foreign =
            |owner: usize| !module.folder.starts_with(&modules[owner].folder) && !module.dependencies.contains(&owner);
        let owned = self.in_tree.iter().zip(owners).map(|(jar, owner)| (jar, owner.is_some_and(is_foreign)));
        // A POM names all that it uses, while a script may reach anywhere.
        let mut in_tree: Vec<_> = owned.filter(|&(_, is_foreign)| !is_foreign || module.pom.is_none()).collect();
        let nearness = |jar: &Path| jar.iter().zip(&module.folder).take_while(|(one, other)| one == other).count();
        in_tree.sort_by_cached_key(|&(jar, is_foreign)| (is_foreign, Reverse(nearness(jar))));
        let bundled = if self.self_contained.contains(&index) { &[][..] } else { &self.bundled };
        let all = self.named.iter().chain(&module.jars).chain(in_tree.into_iter().map(|(jar, _)| jar)).chain(bundled);
        let declared = if module.is_of_build() { self.with_links(module.jars.iter()) } else { Vec::new() };
        ModulePath { libraries: self.with_links(all), declared }
    }

    /// Also gives the files and folders on any module's class path, in order, and those on each.
    pub fn finish(self, modules: &[Module], jdk: Option<JdkClasses>) -> (ClassPath, Vec<PathBuf>, Vec<Vec<PathBuf>>) {
        let at: FxHashMap<&Path, usize> = modules.iter().map(|module| &*module.folder).zip(0..).collect();
        let owner = |jar: &PathBuf| jar.ancestors().skip(1).find_map(|folder| at.get(folder).copied());
        let owners: Vec<_> = self.in_tree.iter().map(owner).collect();
        let paths: Vec<_> =
            (0..modules.len()).into_par_iter().map(|module| self.path_of(module, modules, &owners)).collect();
        let declared = modules.iter().flat_map(|module| &module.jars);
        let used = self.with_links(self.named.iter().chain(declared).chain(&self.in_tree));
        let files_at = |places: &[usize]| {
            let files = places.iter().map(|&place| &self.opened[place]).filter(|it| !it.is_nested);
            files.map(|opened| opened.location.clone()).collect()
        };
        let (files, of_modules) = (files_at(&used), paths.iter().map(|path| files_at(&path.libraries)).collect());
        (ClassPath::new(self.opened.into_iter().map(|opened| opened.library).collect(), paths, jdk), files, of_modules)
    }
}
