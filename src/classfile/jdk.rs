//! Finding a JDK and reading its classes: `lib/modules`, or `rt.jar` up to Java 8.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{env, fs};

use memmap2::Mmap;
use rustc_hash::FxHashMap;

use super::archive::{Archive, jars_in, map};
use super::image::{DAMAGED, Image};
use super::model::{ClassFile, Module, package_of};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    pub home: PathBuf,
    /// Such as 8, 17 or 25.
    pub release: u32,
    /// Such as `17.0.15`.
    pub version: String,
}

impl Jdk {
    /// `chosen` (`--jdk`), else `JAVA_HOME`, else `java` on `PATH`. Only a wrong `chosen` is an error.
    pub fn find(chosen: Option<&Path>) -> Result<Option<Self>> {
        if let Some(home) = chosen {
            let error = || {
                Diagnostic::error(
                    "not-a-jdk",
                    format!("{} is not a JDK: it has no lib/modules and no rt.jar", home.display()),
                )
                .help("give --jdk the folder that holds `bin` and `lib`")
            };
            return Self::at(home).map(Some).ok_or_else(error);
        }
        let named = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).and_then(|home| Self::at(home.as_ref()));
        Ok(named.or_else(|| {
            env::split_paths(&env::var_os("PATH")?).find_map(|folder| {
                let java = fs::canonicalize(folder.join(executable("java"))).ok()?;
                Self::at(java.parent()?.parent()?)
            })
        }))
    }

    fn at(folder: &Path) -> Option<Self> {
        // Java 8 keeps `java` in a JRE inside the JDK, and macOS keeps the home inside a bundle.
        let around_jre = folder.parent().filter(|_| folder.ends_with("jre")).map(Path::to_owned);
        let homes = around_jre.into_iter().chain([folder.to_owned(), folder.join("Contents").join("Home")]);
        let (home, classes) = homes.into_iter().find_map(|home| class_store(&home).map(|store| (home, store)))?;
        let described = fs::read_to_string(home.join("release")).unwrap_or_default();
        let version =
            described.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=")).map(|text| text.trim_matches('"'));
        let version = version.unwrap_or(if classes.ends_with("rt.jar") { "1.8" } else { "9" }).to_owned();
        let release = version.trim_start_matches("1.").split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        Some(Self { home, release, version })
    }

    /// The path of `java`, `javac` or the like, which a JRE may lack.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(executable(name))
    }

    /// The file that holds its classes.
    pub fn class_store(&self) -> PathBuf {
        class_store(&self.home).unwrap_or_else(|| self.home.join("lib").join("modules"))
    }

    /// Cheap to call again.
    pub fn classes(&self) -> Result<JdkClasses> {
        static LAST: Mutex<Option<(PathBuf, Option<Identity>, JdkClasses)>> = Mutex::new(None);
        let path = self.class_store();
        let (identity, mut last) = (identity_of(&path), LAST.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((.., classes)) = last.as_ref().filter(|last| last.0 == path && last.1 == identity) {
            return Ok(classes.clone());
        }
        let classes = JdkClasses::open(&path, self.release)
            .map_err(|cause| Diagnostic::io("read the JDK's classes in", &path, cause))?;
        *last = Some((path, identity, classes.clone()));
        Ok(classes)
    }
}

/// Tells whether a file that is too large to hash on every run is still the same: its size and its date.
pub type Identity = (u64, SystemTime);

pub fn identity_of(path: &Path) -> Option<Identity> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

fn class_store(home: &Path) -> Option<PathBuf> {
    let places = [
        home.join("lib").join("modules"),
        home.join("jre").join("lib").join("rt.jar"),
        home.join("lib").join("rt.jar"),
    ];
    places.into_iter().find(|path| path.is_file())
}

#[derive(Clone)]
pub struct JdkClasses {
    /// The module of each package; empty before Java 9.
    modules: Arc<FxHashMap<Box<str>, Box<str>>>,
    store: Arc<Store>,
}

enum Store {
    Image(Mmap),
    Jars(Vec<Archive>),
}

impl JdkClasses {
    fn open(path: &Path, release: u32) -> Result<Self, String> {
        let (modules, store) = if path.ends_with("rt.jar") {
            let mut jars = vec![Archive::open(path, release)?];
            let others = ["jsse.jar", "jce.jar", "charsets.jar", "jfr.jar"].map(|name| path.with_file_name(name));
            let others = others.into_iter().chain(jars_in(&path.with_file_name("ext")));
            jars.extend(others.flat_map(|jar| Archive::open(&jar, release)));
            let packages =
                jars.iter().flat_map(Archive::classes).map(|(class, _)| (package_of(class).into(), "".into()));
            (packages.collect(), Store::Jars(jars))
        } else {
            let bytes = map(path)?;
            (Image::of(&bytes).ok_or(DAMAGED)?.modules_by_package()?, Store::Image(bytes))
        };
        Ok(Self { modules: Arc::new(modules), store: Arc::new(store) })
    }

    /// The class file of a binary name, or why it cannot be read.
    pub fn read(&self, class: &str) -> Option<Result<Cow<'_, [u8]>, String>> {
        let module = self.module_of(package_of(class))?;
        match &*self.store {
            Store::Image(bytes) => Image::of(bytes)?.class(module, class),
            Store::Jars(jars) => jars.iter().find_map(|jar| Some(jar.read(jar.entry_of(class)?).map(Cow::Owned))),
        }
    }

    pub fn bytes(&self, class: &str) -> Option<Cow<'_, [u8]>> {
        self.read(class)?.ok()
    }

    /// Whether all code sees the package. Before Java 9, it sees every one.
    pub fn exports(&self, package: &str) -> bool {
        let has_it = |module: Module| module.public_packages().any(|exported| exported.as_str() == package);
        self.module_of(package).is_some_and(|module| self.module(module).is_none_or(has_it))
    }

    pub fn module(&self, name: &str) -> Option<Module> {
        let Store::Image(bytes) = &*self.store else { return None };
        ClassFile::parse(&Image::of(bytes)?.class(name, "module-info")?.ok()?).ok()?.module
    }

    pub fn module_of(&self, package: &str) -> Option<&str> {
        self.modules.get(package).map(|module| &**module)
    }

    /// The binary names of all its classes, in no order.
    pub fn names(&self) -> Vec<String> {
        match &*self.store {
            Store::Image(bytes) => Image::of(bytes).iter().flat_map(Image::names).collect(),
            Store::Jars(jars) => jars.iter().flat_map(Archive::classes).map(|(class, _)| class.to_owned()).collect(),
        }
    }
}
