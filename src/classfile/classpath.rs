//! Classes that are looked up by name, and decoded only then.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::archive::{Archive, FILE_LIMIT_MIB};
use super::jdk::JdkClasses;
use super::model::{ClassFile, Module, package_of};
use crate::symbol::Symbol;

pub enum Library {
    Archive(Archive),
    /// Class files by binary name.
    Folder(FxHashMap<Box<str>, PathBuf>),
}

impl Library {
    /// The class files below `root`, named by their paths.
    pub fn folder(root: &Path) -> Self {
        let walk = ignore::WalkBuilder::new(root).standard_filters(false).follow_links(true).build();
        let named = walk.flatten().filter_map(|entry| {
            let parts: Option<Vec<&str>> =
                entry.path().strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
            Some((parts?.join(".").strip_suffix(".class")?.into(), entry.into_path()))
        });
        Self::Folder(named.collect())
    }

    fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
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
    fn read(&self, class: &str) -> Option<(String, Result<Vec<u8>, String>)> {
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

/// Libraries in the order in which they shadow each other, and the JDK behind them.
#[derive(Default)]
pub struct ClassPath {
    libraries: Vec<Library>,
    /// The libraries that have classes in each package.
    packages: FxHashMap<Box<str>, Vec<usize>>,
    jdk: Option<JdkClasses>,
    damaged: Mutex<Vec<(String, String)>>,
}

impl ClassPath {
    pub fn new(libraries: Vec<Library>, jdk: Option<JdkClasses>) -> Self {
        let mut packages = FxHashMap::<Box<str>, Vec<usize>>::default();
        for (index, library) in libraries.iter().enumerate() {
            for package in library.names().map(package_of).collect::<FxHashSet<_>>() {
                packages.entry(package.into()).or_default().push(index);
            }
        }
        Self { libraries, packages, jdk, damaged: Mutex::default() }
    }

    fn library_of(&self, class: &str) -> Option<&Library> {
        let candidates = self.packages.get(package_of(class))?;
        candidates.iter().map(|&index| &self.libraries[index]).find(|library| library.contains(class))
    }

    /// Decodes the class with this binary name; each call does so anew.
    pub fn find(&self, class: &str) -> Option<ClassFile> {
        let (place, bytes) = match self.library_of(class) {
            Some(library) => library.read(class).map(|(place, bytes)| (place, bytes.map(Cow::Owned)))?,
            None => (class.to_owned(), Ok(self.jdk.as_ref()?.bytes(class)?)),
        };
        match bytes.and_then(|bytes| ClassFile::parse(&bytes).map_err(|error| error.to_string())) {
            Ok(found) => (found.name.as_str() == class).then_some(found),
            Err(cause) => {
                self.damaged.lock().unwrap_or_else(PoisonError::into_inner).push((place, cause));
                None
            }
        }
    }

    pub fn contains(&self, class: &str) -> bool {
        self.library_of(class).is_some() || self.jdk.as_ref().is_some_and(|jdk| jdk.bytes(class).is_some())
    }

    pub fn has_jdk(&self) -> bool {
        self.jdk.is_some()
    }

    /// What `import module` imports: the exports of `module` and of what it requires transitively.
    pub fn exported_packages(&self, module: &str) -> Vec<Symbol> {
        let (mut modules, mut packages) = (vec![Symbol::intern(module)], Vec::new());
        let mut next = 0;
        while let Some(&name) = modules.get(next) {
            next += 1;
            let Some(module) = self.module(name) else { continue };
            packages.extend(module.exports);
            for required in module.requires_transitively {
                if !modules.contains(&required) {
                    modules.push(required);
                }
            }
        }
        packages
    }

    fn module(&self, name: Symbol) -> Option<Module> {
        if let Some(bytes) = self.jdk.as_ref().and_then(|jdk| jdk.module_bytes(name.as_str())) {
            return Module::parse(&bytes).ok();
        }
        let described = self.libraries.iter().filter_map(|library| library.read("module-info")?.1.ok());
        described.filter_map(|bytes| Module::parse(&bytes).ok()).find(|module| module.name == name)
    }

    /// Changes whenever a class of a library does.
    pub fn fingerprint(&self) -> Vec<u64> {
        let of_file =
            |name: &str, path: &Path| xxh3_64_with_seed(&read_file(path).unwrap_or_default(), xxh3_64(name.as_bytes()));
        let of_library = |library: &Library| match library {
            Library::Archive(archive) => xxh3_64(archive.directory()),
            Library::Folder(files) => {
                files.par_iter().map(|(name, path)| of_file(name, path)).reduce(|| 0, u64::wrapping_add)
            }
        };
        self.libraries.par_iter().map(of_library).collect()
    }

    /// The places of the classes that were asked for and could not be read, with the causes; sorted.
    pub fn damaged(&self) -> Vec<(String, String)> {
        let mut damaged = self.damaged.lock().unwrap_or_else(PoisonError::into_inner).clone();
        damaged.sort();
        damaged.dedup();
        damaged
    }
}
