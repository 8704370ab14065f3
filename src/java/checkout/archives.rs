//! Which parts of an archive are the project's own code, and which are its libraries.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::walk::Kind;
use super::{Gathering, Item, Place, is_class_to_analyse, xml};
use crate::classfile::Archive;
use crate::files::{self, has_extension};
use crate::java::SourceSet;
use crate::symbol::Symbol;

const DESCRIPTOR: &str = "META-INF/application.xml";
const MODULE_DESCRIPTORS: [&str; 2] = ["META-INF/ejb-jar.xml", "META-INF/application-client.xml"];
/// How the annotations that make a jar an EJB module end in a class file, under `javax` and `jakarta` alike.
const BEAN_ANNOTATIONS: [&str; 4] = ["/ejb/Stateless;", "/ejb/Stateful;", "/ejb/Singleton;", "/ejb/MessageDriven;"];

impl Gathering {
    /// Whether it holds any Java.
    pub(super) fn add_archive(&mut self, path: &Path, label: Symbol) -> Result<bool, String> {
        if !self.seen.insert(path.to_owned()) {
            return Ok(true);
        }
        let archive = Archive::open(path, self.release)?;
        self.binaries.push(path.to_owned());
        let mut nested = self.libraries.open_nested(&archive, &mut self.survey);
        let (mut modules, mut shared) = (Vec::new(), Vec::new());
        if archive.is_ear() {
            let ear = Ear::of(&archive, &nested)?;
            let is_missing = |module: &&PathBuf| !archive.has_location(module);
            for module in ear.modules.iter().filter(is_missing) {
                self.survey.skip(module.display().to_string(), format!("{DESCRIPTOR} lists it, but it is not there"));
            }
            shared.extend(nested.iter().map(Archive::location).filter(|location| ear.is_shared(location)));
            (modules, nested) = nested.into_iter().partition(|inner| ear.is_code(&inner.location()));
        }
        let bundled: Vec<PathBuf> = nested.iter().map(Archive::location).collect();
        self.libraries.add_bundled(nested);

        let (outer, mut has_java) = (archive.name.clone(), false);
        for part in [archive].into_iter().chain(modules) {
            let (location, is_whole) = (part.location(), part.name == outer);
            let label = Symbol::intern(&format!("{label}{}", &part.name[outer.len()..]));
            let inside = bundled.iter().filter(|library| library.starts_with(&location));
            let jars = inside.cloned().chain(part.class_path()).chain(shared.iter().cloned()).collect();
            let is_self_contained = !is_whole || !bundled.is_empty() || has_extension(&location, "war");
            if let Some(module) = self.add_code(part, label)? {
                self.layout.modules[module].jars = jars;
                self.libraries.self_contained.extend(is_self_contained.then_some(module));
                has_java = true;
            }
        }
        Ok(has_java)
    }

    /// The module that its classes and sources make, if it has any.
    fn add_code(&mut self, archive: Archive, label: Symbol) -> Result<Option<usize>, String> {
        let archive = Arc::new(archive);
        let classes = archive.own_classes().map(|(class, entry)| (format!("{}.class", class.replace('.', "/")), entry));
        let mut entries: Vec<(String, usize)> = classes.filter(|(name, _)| is_class_to_analyse(name)).collect();
        let is_source = |name: &str| Kind::of(name) == Some(Kind::Source) && !name.starts_with("__MACOSX/");
        entries.extend(
            archive.entries().filter(|(_, name)| is_source(name)).map(|(entry, name)| (name.into_owned(), entry)),
        );
        if entries.is_empty() {
            return Ok(None);
        }
        entries.sort();
        let services = || archive.entries().filter(|(_, name)| Kind::of(name) == Some(Kind::Services));
        archive.check_total(entries.iter().map(|&(_, entry)| entry).chain(services().map(|(entry, _)| entry)))?;
        services().for_each(|(entry, name)| self.add_providers(&name, archive.read(entry)));
        let module = self.layout.module(&archive.location(), "archive");
        for (name, entry) in &entries {
            if let Some((filter, glob)) = self.filters.excluding(name) {
                self.survey.leave_out(filter, glob, name);
                continue;
            }
            let source_set = self.filters.source_set(name).unwrap_or(SourceSet::Main);
            let place = Place::Entry(archive.clone(), *entry);
            let item = Item { file: Symbol::intern(name), place, module, source_set, is_library: false, root: label };
            if is_source(name) { &mut self.sources } else { &mut self.classes }.push(item);
        }
        Ok(Some(module))
    }
}

/// The parts of an enterprise archive, by chapter 8 of the Jakarta EE platform specification.
struct Ear {
    modules: Vec<PathBuf>,
    library_folder: Option<PathBuf>,
}

impl Ear {
    fn of(ear: &Archive, nested: &[Archive]) -> Result<Self, String> {
        let Some(descriptor) = ear.entry_at(DESCRIPTOR) else { return Ok(Self::without_descriptor(ear, nested)) };
        let at = |path: &str| ear.location().join(path.trim().trim_start_matches('/'));
        let text = ear.read(descriptor).and_then(|it| files::decode(&it, None).map_err(|error| error.to_string()));
        let application = text.and_then(|text| xml::parse(&text)).map_err(|cause| format!("{DESCRIPTOR}: {cause}"))?;
        let is_path = |node: &xml::Node| ["ejb", "java", "connector", "web-uri"].iter().any(|&name| node.name == name);
        let modules = application.descendants().filter(is_path).filter_map(|node| node.text()).map(at).collect();
        let folder = xml::child(&application, "library-directory").map_or(Some("lib"), |folder| folder.text());
        Ok(Self { modules, library_folder: folder.map(at) })
    }

    /// Each archive outside `lib` is a module, except for a plain jar that another's `Class-Path` names.
    fn without_descriptor(ear: &Archive, nested: &[Archive]) -> Self {
        let folder = ear.location().join("lib");
        let is_direct = |inner: &&Archive| inner.name[ear.name.len()..].matches("!/").count() == 1;
        let candidates = || nested.iter().filter(is_direct).filter(|inner| !inner.location().starts_with(&folder));
        let named: Vec<PathBuf> = candidates().flat_map(Archive::class_path).collect();
        let modules = candidates().filter(|inner| !named.contains(&inner.location()) || is_component(inner));
        Self { modules: modules.map(Archive::location).collect(), library_folder: Some(folder) }
    }

    /// A resource adapter has its code in jars.
    fn is_code(&self, location: &Path) -> bool {
        let holds = |module: &PathBuf| has_extension(module, "rar") && location.starts_with(module);
        self.modules.iter().any(|module| module == location || holds(module))
    }

    /// Whether all modules see it.
    fn is_shared(&self, location: &Path) -> bool {
        location.parent() == self.library_folder.as_deref() || self.is_code(location) && has_extension(location, "jar")
    }
}

/// Whether a jar holds enterprise beans or an application client.
fn is_component(jar: &Archive) -> bool {
    let is_bean =
        |class: Vec<u8>| BEAN_ANNOTATIONS.iter().any(|it| memchr::memmem::find(&class, it.as_bytes()).is_some());
    MODULE_DESCRIPTORS.iter().any(|path| jar.entry_at(path).is_some())
        || jar.check_total(jar.classes().map(|(_, entry)| entry)).is_ok()
            && jar.classes().any(|(_, entry)| jar.read(entry).is_ok_and(is_bean))
}
