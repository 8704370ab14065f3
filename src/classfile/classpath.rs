//! Classes that are looked up by name, and decoded only then.

use std::borrow::Cow;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{Xxh3DefaultBuilder, xxh3_64, xxh3_64_with_seed};

use super::archive::{Archive, FILE_LIMIT_MIB};
use super::jdk::JdkClasses;
use super::model::{ClassFile, Module, package_of};
use super::views::{self, Ranks};
use crate::symbol::Symbol;

const MODULE_INFO: &str = "module-info";

pub enum Library {
    Archive(Archive),
    /// Class files by binary name.
    Folder(FxHashMap<Box<str>, PathBuf>),
}

impl Library {
    /// The class files below `root`, named by their paths. None if there are more than `limit` files to look at.
    pub fn folder(root: &Path, limit: usize) -> Option<Self> {
        let mut walk = ignore::WalkBuilder::new(root).standard_filters(false).follow_links(true).build().flatten();
        let named = walk.by_ref().take(limit).filter_map(|entry| {
            let parts: Option<Vec<&str>> =
                entry.path().strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
            Some((parts?.join(".").strip_suffix(".class")?.into(), entry.into_path()))
        });
        let files = named.collect();
        walk.next().is_none().then_some(Self::Folder(files))
    }

    pub fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Archive(archive) => Box::new(archive.classes().map(|(name, _)| name)),
            Self::Folder(files) => Box::new(files.keys().map(|name| &**name)),
        }
    }

    fn contains(&self, class: &str) -> bool {
        match self {
            Self::Archive(archive) => archive.entry_of(class).is_some(),
            Self::Folder(files) => files.contains_key(class),
        }
    }

    /// Where a class is, and its bytes.
    pub fn read(&self, class: &str) -> Option<(String, Result<Vec<u8>, String>)> {
        Some(match self {
            Self::Archive(archive) => {
                let entry = archive.entry_of(class)?;
                (format!("{}!/{}.class", archive.name, class.replace('.', "/")), archive.read(entry))
            }
            Self::Folder(files) => files.get(class).map(|path| (path.display().to_string(), read_file(path)))?,
        })
    }
}

/// Reads a class or source file that is within the limit on size.
pub fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    match fs::metadata(path).map_err(|error| error.to_string())? {
        metadata if !metadata.is_file() => Err("it is not a regular file".to_owned()),
        metadata if metadata.len() > FILE_LIMIT_MIB << 20 => {
            Err(format!("it is over the limit of {FILE_LIMIT_MIB} MiB"))
        }
        _ => fs::read(path).map_err(|error| error.to_string()),
    }
}

/// The class path of one module.
#[derive(Default, Hash)]
pub struct ModulePath {
    /// Places among all libraries, in the order in which they shadow each other.
    pub libraries: Vec<usize>,
    /// Those of them that the module's build declares.
    pub declared: Vec<usize>,
}

/// The JDK, all libraries, and which of them each module has.
#[derive(Default)]
pub struct ClassPath {
    libraries: Vec<Library>,
    /// The libraries that have classes in each package.
    packages: FxHashMap<Box<str>, Vec<usize>>,
    /// The packages of libraries in which the JDK's classes win (JLS 7.4.3).
    of_jdk: FxHashSet<Box<str>>,
    views: Vec<Ranks>,
    /// With its view, and with its lists sorted.
    modules: Vec<(usize, ModulePath)>,
    /// A hash of the modules' class paths as they were given.
    order: u64,
    jdk: Option<JdkClasses>,
    damaged: Mutex<Vec<(String, String)>>,
}

impl ClassPath {
    pub fn new(libraries: Vec<Library>, mut modules: Vec<ModulePath>, jdk: Option<JdkClasses>) -> Self {
        let mut packages = FxHashMap::<Box<str>, Vec<usize>>::default();
        for (index, library) in libraries.iter().enumerate() {
            let classes = library.names().filter(|&name| name != MODULE_INFO);
            for package in classes.map(package_of).collect::<FxHashSet<_>>() {
                packages.entry(package.into()).or_default().push(index);
            }
        }
        let of_jdk = packages.keys().filter(|it| jdk.as_ref().is_some_and(|jdk| jdk.exports(it))).cloned().collect();
        let mut rivals = vec![FxHashSet::default(); libraries.len()];
        for sharing in packages.values().filter(|sharing| sharing.len() > 1).collect::<FxHashSet<_>>() {
            sharing.iter().for_each(|&library| rivals[library].extend(sharing));
        }
        let (views, places) = views::group(modules.iter().map(|module| &module.libraries[..]), &rivals);
        let order = Xxh3DefaultBuilder.hash_one(&modules);
        for module in &mut modules {
            module.libraries.sort_unstable();
            module.declared.sort_unstable();
        }
        let modules = places.into_iter().zip(modules).collect();
        Self { libraries, packages, of_jdk, views, modules, order, jdk, damaged: Mutex::default() }
    }

    /// Modules share a view if they agree on which library each class comes from.
    pub fn view_count(&self) -> usize {
        self.views.len()
    }

    pub fn view_of(&self, module: usize) -> usize {
        self.modules[module].0
    }

    /// The library from which the modules of a view take a class, if they have that library.
    pub fn library_in(&self, view: usize, class: &str) -> Option<usize> {
        let package = package_of(class);
        let ranked = self.packages.get(package)?.iter().filter_map(|&it| Some((self.views[view].of(it)?, it)));
        let (_, library) = ranked.filter(|&(_, library)| self.libraries[library].contains(class)).min()?;
        (!(self.of_jdk.contains(package) && self.is_in_jdk(class))).then_some(library)
    }

    pub fn has_library(&self, module: usize, library: usize) -> bool {
        self.modules[module].1.libraries.binary_search(&library).is_ok()
    }

    /// Whether the module takes a class from a library that its build declares.
    pub fn is_declared(&self, module: usize, class: &str) -> bool {
        let (view, ModulePath { declared, .. }) = &self.modules[module];
        !declared.is_empty() && self.library_in(*view, class).is_some_and(|it| declared.binary_search(&it).is_ok())
    }

    pub fn is_in_jdk(&self, class: &str) -> bool {
        self.jdk.as_ref().is_some_and(|jdk| jdk.read(class).is_some())
    }

    /// Whether the JDK or any library has it.
    pub fn contains(&self, class: &str) -> bool {
        let mut candidates = self.packages.get(package_of(class)).into_iter().flatten();
        candidates.any(|&library| self.libraries[library].contains(class)) || self.is_in_jdk(class)
    }

    /// Decodes the class with this binary name from a library, or else from the JDK; each call does so anew.
    pub fn find(&self, library: Option<usize>, class: &str) -> Option<ClassFile> {
        let (place, bytes) = match library {
            Some(library) => {
                self.libraries[library].read(class).map(|(place, bytes)| (place, bytes.map(Cow::Owned)))?
            }
            None => (class.to_owned(), self.jdk.as_ref()?.read(class)?),
        };
        match bytes.and_then(|bytes| ClassFile::parse(&bytes).map_err(|error| error.to_string())) {
            Ok(found) => (found.name.as_str() == class).then_some(found),
            Err(cause) => {
                self.damaged.lock().unwrap_or_else(PoisonError::into_inner).push((place, cause));
                None
            }
        }
    }

    pub fn has_jdk(&self) -> bool {
        self.jdk.is_some()
    }

    /// A Java module of the JDK, or of a library of the build's module `from`.
    pub fn module(&self, from: usize, name: Symbol) -> Option<Module> {
        let libraries = self.modules[from].1.libraries.iter();
        let described = libraries.filter_map(|&library| self.libraries[library].read(MODULE_INFO)?.1.ok());
        let mut modules = described.filter_map(|bytes| ClassFile::parse(&bytes).ok()?.module);
        self.jdk.as_ref().and_then(|jdk| jdk.module(name.as_str())).or_else(|| modules.find(|it| it.name == name))
    }

    /// Changes whenever a class of a library does, or the class path of a module.
    pub fn fingerprint(&self) -> Vec<u64> {
        let of_file =
            |name: &str, path: &Path| xxh3_64_with_seed(&read_file(path).unwrap_or_default(), xxh3_64(name.as_bytes()));
        let of_library = |library: &Library| match library {
            Library::Archive(archive) => xxh3_64(archive.directory()),
            Library::Folder(files) => {
                files.par_iter().map(|(name, path)| of_file(name, path)).reduce(|| 0, u64::wrapping_add)
            }
        };
        self.libraries.par_iter().map(of_library).chain([self.order]).collect()
    }

    /// The places of the classes that were asked for and could not be read, with the causes; sorted.
    pub fn damaged(&self) -> Vec<(String, String)> {
        let mut damaged = self.damaged.lock().unwrap_or_else(PoisonError::into_inner).clone();
        damaged.sort();
        damaged.dedup();
        damaged
    }
}
