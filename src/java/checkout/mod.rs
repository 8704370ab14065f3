//! From the paths that a user names to the files to analyse, their modules and their libraries.
//! No build is run and nothing is downloaded, except by [`resolve_builds`].

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident, $text:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
    };
}

mod ant;
mod archives;
mod ask;
mod builds;
mod conventions;
mod dependencies;
mod filters;
mod git;
mod gradle;
mod layout;
mod libraries;
mod maven;
mod module;
mod properties;
mod repository;
mod resolved;
mod services;
mod versions;
mod walk;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::survey::{Filter, Survey, UnreadSource};
use super::{BuildModule, Inputs, Provenance, SourceFile, SourceSet};
use crate::classfile::{Archive, ClassPath, Jdk, read_file};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::symbol::Symbol;
pub use ask::{Request, resolve as resolve_builds};
use builds::ANY_RELEASE;
use conventions::canonical;
pub use conventions::{OUTPUT_FOLDERS, is_test_output, package_root};
use filters::Filters;
pub use git::git;
use layout::{Layout, Placement};
use libraries::Libraries;
pub use module::Module;
pub use resolved::{Answer, BuildTool};
use walk::{Found, Kind, Walk};

pub enum Place {
    File(PathBuf),
    Entry(Arc<Archive>, usize),
    BuiltIn(&'static str),
}

/// A source or class file.
pub struct Item {
    /// From its root, with `/`.
    pub file: Symbol,
    pub place: Place,
    pub module: usize,
    pub source_set: SourceSet,
    /// It serves only for resolution.
    pub is_library: bool,
    /// The path that the user gave.
    root: Symbol,
}

impl Item {
    pub fn path(&self) -> Option<&Path> {
        if let Place::File(path) = &self.place { Some(path) } else { None }
    }

    pub fn read(&self) -> Result<Vec<u8>, String> {
        match &self.place {
            Place::File(path) => read_file(path),
            Place::Entry(archive, entry) => archive.read(*entry),
            Place::BuiltIn(text) => Ok(text.as_bytes().to_vec()),
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::File(_) | Place::BuiltIn(_) => write!(f, "{}", self.file),
            Place::Entry(..) => write!(f, "{}!/{}", self.root, self.file),
        }
    }
}

pub struct Checkout {
    /// In the order in which they shadow each other.
    pub sources: Vec<Item>,
    pub classes: Vec<Item>,
    /// Each service of `META-INF/services` with a provider.
    pub providers: Vec<[Symbol; 2]>,
    pub modules: Vec<Module>,
    /// For each module, what `--encoding` or its build declares.
    pub encodings: Vec<Option<&'static files::Encoding>>,
    libraries: Libraries,
    pub provenance: Provenance,
    pub survey: Survey,
    pub unsaved: files::Unsaved,
}

impl Checkout {
    pub fn of(inputs: &Inputs) -> Result<Self> {
        let jdk = Jdk::find(inputs.jdk.as_deref())?;
        let release = jdk.as_ref().map_or(ANY_RELEASE, |jdk| jdk.release);
        let (filters, layout, libraries) = (Filters::of(inputs)?, Layout::new(release), Libraries::new(release));
        let mut gathering = Gathering { filters, layout, libraries, release, ..Gathering::default() };
        gathering.libraries.add_named(&inputs.classpath, &mut gathering.survey)?;
        inputs.paths.iter().try_for_each(|path| gathering.add(path))?;
        if jdk.is_none() {
            gathering.add_built_in_types();
        }
        let Gathering { mut layout, mut libraries, mut sources, classes, binaries, providers, mut survey, .. } =
            gathering;

        survey.missing_dependencies =
            dependencies::resolve(&mut layout.modules, &mut layout.builds.poms).into_iter().collect();
        survey.has_unresolved_build = layout.modules.iter().any(Module::is_unresolved);
        libraries.add_declared(&mut layout.modules, &mut survey);
        layout.problems.into_iter().for_each(|(file, cause)| survey.skip(file, cause));
        tell_apart(&mut sources);
        sources.sort_by_key(|item| (item.is_library, item.source_set, item.file.as_str()));
        let provenance = Provenance { binaries, jdk, ..Provenance::default() };
        let given = inputs.encoding.as_deref().map(files::encoding_named).transpose()?;
        let declared = |module: &Module| files::encoding_named(&module.encoding()?).ok();
        let encodings = layout.modules.iter().map(|module| given.or_else(|| declared(module))).collect();
        let (modules, unsaved) = (layout.modules, inputs.unsaved.clone());
        Ok(Self { sources, classes, providers, encodings, modules, libraries, provenance, survey, unsaved })
    }

    /// Call it once, when the modules are final.
    pub fn class_path(&mut self) -> Result<ClassPath> {
        let jdk = self.provenance.jdk.as_ref().map(Jdk::classes).transpose()?;
        let (class_path, files, of_modules) = std::mem::take(&mut self.libraries).finish(&self.modules, jdk);
        let describe = |((module, name), class_path): ((&Module, _), _)| BuildModule {
            name,
            folder: module.folder.clone(),
            dependencies: match module.build {
                "Maven" | "Gradle" => module.dependencies.clone(),
                _ => (0..self.modules.len()).collect(),
            },
            class_path,
            processors: module.processors.clone(),
            test_engine: module.test_engine.clone(),
        };
        self.provenance.modules = self.modules.iter().zip(self.module_names()).zip(of_modules).map(describe).collect();
        self.provenance.classpath = files;
        Ok(class_path)
    }

    /// Adds a module that is split off the module `from`, and gives its place.
    pub fn add_module(&mut self, module: Module, from: usize) -> usize {
        self.encodings.push(self.encodings[from]);
        self.modules.push(module);
        self.modules.len() - 1
    }

    /// A name for each module, different from all others and safe after the `@` in a class's name.
    pub fn module_names(&self) -> Vec<Symbol> {
        let mut names: Vec<String> = self.modules.iter().map(Module::name).collect();
        for length in 1.. {
            let uses = names.iter().cloned().counts();
            if uses.len() == names.len() {
                break;
            }
            for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| uses[*name] > 1) {
                let parts: Vec<_> =
                    self.modules[index].folder.iter().skip(1).map(|part| part.to_string_lossy()).collect();
                *name = parts
                    .len()
                    .checked_sub(length)
                    .map_or_else(|| format!("{name}-{index}"), |start| parts[start..].join("/"));
            }
        }
        names.iter().map(|name| Symbol::intern(&name.replace(['#', '@', '(', ')', '[', ']', ','], "_"))).collect()
    }

    pub fn source_files(&self) -> Vec<SourceFile> {
        let on_disk = |item @ &Item { file, source_set, module, .. }: &Item| {
            let (encoding, unsaved) = (self.encodings[module], self.unsaved.clone());
            Some(SourceFile { file, path: item.path()?.to_owned(), source_set, module, encoding, unsaved })
        };
        let analysed = self.sources.iter().filter(|item| !item.is_library);
        analysed.filter_map(on_disk).sorted_by_key(|source| source.file.as_str()).collect()
    }
}

#[derive(Default)]
struct Gathering {
    filters: Filters,
    layout: Layout,
    libraries: Libraries,
    release: u32,
    sources: Vec<Item>,
    classes: Vec<Item>,
    /// The canonical paths of the files taken so far, since the given paths may overlap.
    seen: FxHashSet<PathBuf>,
    binaries: Vec<PathBuf>,
    providers: Vec<[Symbol; 2]>,
    survey: Survey,
}

impl Gathering {
    fn add(&mut self, given: &Path) -> Result<()> {
        let path = canonical(given).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Diagnostic::error("no-such-path", format!("{} does not exist", given.display())),
            _ => Diagnostic::io("read", given, error),
        })?;
        let label =
            Symbol::intern(given.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").trim_end_matches('/'));
        let name = given.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let has_java = match Kind::of(&name) {
            _ if path.is_dir() => self.add_folder(&path, label),
            Some(Kind::Archive) => {
                self.add_archive(&path, label).map_err(|cause| Diagnostic::io("read", given, cause))?
            }
            Some(kind @ (Kind::Source | Kind::Class)) => {
                let folder = path.parent().unwrap_or(&path).to_owned();
                let label = label.as_str().strip_suffix(&name).unwrap_or_default().trim_end_matches('/');
                self.layout.builds.read_down_to(&folder);
                self.add_file(
                    Found { path, relative: name, kind, standing: Default::default() },
                    &folder,
                    Symbol::intern(label),
                );
                true
            }
            _ => false,
        };
        if has_java {
            return Ok(());
        }
        let error = Diagnostic::error("no-java", format!("found no Java in {}", given.display()));
        Err(error.help("give source folders, or .java, .class, .jar, .war or .zip files; the archives inside a folder are only libraries"))
    }

    fn add_built_in_types(&mut self) {
        let module = self.layout.module(Path::new("built-in"), "built-in");
        self.sources.extend(super::builtin::STUBS.iter().map(|&(name, text)| Item {
            file: Symbol::intern(name),
            place: Place::BuiltIn(text),
            module,
            source_set: SourceSet::Main,
            is_library: true,
            root: Symbol::intern(""),
        }));
    }

    fn add_folder(&mut self, root: &Path, label: Symbol) -> bool {
        self.layout.builds.read_down_to(root);
        let walk = Walk::of(root, &mut self.layout.builds);
        walk.problems.into_iter().for_each(|(folder, cause)| self.survey.skip(format!("{label}/{folder}"), cause));
        let has = |kind| walk.files.iter().any(|found| found.kind == kind);
        let wanted = if has(Kind::Source) { Kind::Source } else { Kind::Class };
        let has_java = has(wanted);
        if wanted == Kind::Class {
            self.binaries.push(root.to_owned());
        }
        let mut archives = Vec::new();
        for found in walk.files {
            let is_plain = found.standing.filter.is_none();
            match found.kind {
                Kind::Archive if libraries::is_library(&found.relative, is_plain) => archives.push(found.path),
                Kind::Other(language) if is_plain => self.add_unread(found, language, root),
                Kind::Services if wanted == Kind::Class || found.standing.is_resource() => {
                    self.add_providers(&found.relative, read_file(&found.path));
                }
                kind if kind == wanted => self.add_file(found, root, label),
                _ => {}
            }
        }
        self.libraries.add_found(archives, &mut self.survey);
        has_java
    }

    fn add_providers(&mut self, path: &str, bytes: Result<Vec<u8>, String>) {
        match bytes {
            _ if matches!(self.filters.excluding(path), Some((Filter::Exclude, _))) => {}
            Ok(bytes) => self.providers.extend(services::providers(path, &bytes)),
            Err(cause) => self.survey.skip(path.to_owned(), cause),
        }
    }

    /// Its place and its source set, which `--source-set` may override.
    fn place(&mut self, found: &Found, root: &Path) -> Placement {
        let mut placement = self.layout.place(found, root);
        placement.source_set = self.filters.source_set(&found.relative).unwrap_or(placement.source_set);
        placement
    }

    fn add_unread(&mut self, found: Found, language: &'static str, root: &Path) {
        let is_wanted = !found.standing.ignored || found.standing.compiled && !found.standing.generated;
        if is_wanted && self.filters.excluding(&found.relative).is_none() && self.seen.insert(found.path.clone()) {
            let source_set = self.place(&found, root).source_set;
            self.survey.leave_out(Filter::Language(language), "", &found.relative);
            self.survey.unread_sources.push(UnreadSource { language, source_set });
        }
    }

    fn add_file(&mut self, found: Found, root: &Path, label: Symbol) {
        let (is_source, standing) = (found.kind == Kind::Source, found.standing);
        if !is_source && !is_class_to_analyse(&found.relative) {
            return;
        }
        // Class files are ignored build output nearly always, and here they are all that there is.
        let is_unwanted = standing.ignored && !standing.generated && !standing.compiled;
        let by_place = standing.filter.or(is_unwanted.then_some(Filter::Gitignore));
        if let Some((filter, glob)) =
            by_place.filter(|_| is_source).map(|filter| (filter, "")).or(self.filters.excluding(&found.relative))
        {
            return self.survey.leave_out(filter, glob, &found.relative);
        }
        if !self.seen.insert(found.path.clone()) {
            return;
        }
        let placement = self.place(&found, root);
        if self.filters.skips_tests && placement.source_set == SourceSet::Test {
            return;
        }
        let (module, source_set) = (self.layout.module_of(&placement), placement.source_set);
        let Found { path, relative, .. } = found;
        let is_library = is_source && standing.ignored && (standing.generated || placement.is_generated);
        if is_library {
            self.survey.leave_out(Filter::IgnoredGenerated, "", &relative);
        }
        let (file, place) = (Symbol::intern(&relative), Place::File(path));
        let item = Item { file, place, module, source_set, is_library, root: label };
        if is_source { &mut self.sources } else { &mut self.classes }.push(item);
    }
}

fn is_class_to_analyse(path: &str) -> bool {
    !path.contains("META-INF/versions/")
}

/// Files that have the same path from different roots get their roots in front.
fn tell_apart(sources: &mut [Item]) {
    let uses = sources.iter().map(|item| item.file).counts();
    for item in sources.iter_mut().filter(|item| uses[&item.file] > 1 && !item.root.as_str().is_empty()) {
        item.file = Symbol::intern(&format!("{}/{}", item.root, item.file));
    }
}
