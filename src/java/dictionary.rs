//! Tells a name that is misspelt from one that the code merely does not use.

mod members;
mod typos;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::{Provenance, Survey};
use crate::classfile::{Archive, ClassFile, Jdk, JdkClasses, Library, package_of};
use crate::diagnostic::nearest;
use crate::facts::names::{Names, Sort, may_mean, top_level, without_module};
use crate::facts::{Facts, rows};
use crate::symbol::{Symbol, grouped, sym};
pub use typos::is_slip;

#[derive(Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The project, the JDK or a library has it.
    Right,
    /// One of them shows that there is no such thing. With the names that may be meant.
    Wrong(Vec<String>),
    /// This class, which is not on the class path, or a member of it. The code may use it, and no fact would say so.
    Hidden(String),
    /// It may belong to a library that is not at hand.
    Unknown,
}

/// Every name of the project, the JDK and the class path. The last two are opened when first needed.
#[derive(Default)]
pub struct Dictionary {
    facts: Arc<Facts>,
    class_path: Vec<PathBuf>,
    jdk: Option<Jdk>,
    /// The names, without folder and ending, of the source files that were not read in full.
    unread: FxHashSet<String>,
    lacks_libraries: bool,
    classes: OnceLock<Classes>,
}

struct Classes {
    own: FxHashSet<String>,
    /// Those that the code names, and that are not on the class path.
    missing: FxHashSet<String>,
    /// What those may be that come by a `*` import, which facts have without a package.
    possible: FxHashSet<String>,
    /// Those of the JDK and the libraries.
    at_hand: FxHashSet<String>,
    libraries: Vec<Library>,
    jdk: Option<JdkClasses>,
}

impl Classes {
    fn find(&self, class: &str) -> Option<ClassFile> {
        let of_jdk = self.jdk.as_ref().and_then(|jdk| jdk.bytes(class)).map(|bytes| bytes.into_owned());
        ClassFile::parse(&of_jdk.or_else(|| self.libraries.iter().find_map(|it| it.read(class)?.1.ok()))?).ok()
    }

    fn named_by_the_code(&self) -> impl Iterator<Item = &str> {
        self.own.iter().chain(&self.missing).chain(&self.possible).map(String::as_str)
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        self.named_by_the_code().chain(self.at_hand.iter().map(String::as_str))
    }
}

impl Dictionary {
    pub fn new(facts: Arc<Facts>, survey: &Survey, provenance: &Provenance) -> Self {
        let files = survey.left_out.values().flatten().chain(survey.problems.iter().map(|problem| &problem.file));
        let stems = files.filter_map(|file| Some(Path::new(file).file_stem()?.to_str()?.to_owned()));
        Self {
            facts,
            class_path: provenance.classpath.clone(),
            jdk: provenance.jdk.clone(),
            unread: stems.collect(),
            lacks_libraries: !survey.missing_dependencies.is_empty(),
            classes: OnceLock::new(),
        }
    }

    /// What cannot be opened shows nothing; the extraction has reported it.
    fn classes(&self) -> &Classes {
        self.classes.get_or_init(|| {
            let jdk = self.jdk.as_ref().and_then(|jdk| jdk.classes().ok());
            let release = self.jdk.as_ref().map_or(u32::MAX, |jdk| jdk.release);
            let open = |path: &PathBuf| match path.is_dir() {
                true => Library::folder(path, usize::MAX),
                false => Archive::open(path, release).ok().map(Library::Archive),
            };
            let libraries: Vec<Library> = self.class_path.iter().filter_map(open).collect();
            let mut at_hand: FxHashSet<String> = jdk.iter().flat_map(JdkClasses::names).collect();
            at_hand.extend(libraries.iter().flat_map(Library::names).map(String::from));
            at_hand.extend(self.facts.rows::<rows::LibraryClass>().map(|row| row.class.to_string()));
            let missing = self.facts.rows::<rows::Unresolved>().filter(|row| row.kind == sym!("class"));
            let own: FxHashSet<String> =
                self.facts.rows::<rows::Class>().map(|row| without_module(row.class.as_str()).into()).collect();
            let mut absent = self.imported_on_demand();
            if !absent.is_empty() {
                let known: FxHashSet<&str> =
                    own.iter().chain(&at_hand).flat_map(|class| [&**class, package_of(class)]).collect();
                absent
                    .retain(|(package, _)| !known.contains(package.as_str()) && !package.as_str().starts_with("java."));
            }
            let possible = absent.iter().map(|(package, name)| format!("{package}.{name}")).collect();
            let missing = missing.map(|row| row.name.to_string()).collect();
            Classes { own, missing, possible, at_hand, libraries, jdk }
        })
    }

    /// Each missing class that has no package, with each package that its file imports with `*`.
    fn imported_on_demand(&self) -> FxHashSet<(Symbol, Symbol)> {
        let imports = self.facts.rows::<rows::Import>().filter(|row| row.kind == sym!("on-demand"));
        let packages = grouped(imports.map(|row| (row.file, row.name)));
        let missing = self.facts.rows::<rows::Unresolved>().filter(|row| row.kind == sym!("class"));
        let unplaced = missing.filter(|row| !row.name.as_str().contains('.'));
        unplaced.flat_map(|row| packages.get(&row.file).into_iter().flatten().map(move |&it| (it, row.name))).collect()
    }

    /// The classes that `*` imports of missing libraries may have brought in.
    pub fn possible_classes(&self) -> impl Iterator<Item = Symbol> {
        let possible = (!self.imported_on_demand().is_empty()).then(|| &self.classes().possible);
        possible.into_iter().flatten().map(|class| Symbol::intern(class))
    }

    /// Judges a name as a user typed it. `names` are those in the facts.
    pub fn spelling(&self, names: &Names, typed: &str, sort: Sort) -> Spelling {
        if !names.matches(typed, sort).is_empty() {
            return Spelling::Right;
        }
        let path = typed.split('(').next().unwrap_or_default();
        let owner = path.split_once('#').or_else(|| path.rsplit_once('.')).map(|(class, _)| class);
        let may_be_class = matches!(sort, Sort::Class | Sort::Entity) && !typed.contains(['#', '(']);
        match owner {
            _ if sort == Sort::Signature => Spelling::Unknown,
            Some(owner) if !may_be_class => self.member_spelling(names, typed, owner),
            Some(owner) if sort == Sort::Entity && !self.has_class(typed) && self.has_class(owner) => {
                self.member_spelling(names, typed, owner)
            }
            _ if self.classes().possible.contains(typed) => Spelling::Hidden(typed.into()),
            _ if may_be_class => self.class_spelling(typed.trim_end_matches("[]")),
            _ => Spelling::Unknown,
        }
    }

    fn has_class(&self, typed: &str) -> bool {
        self.classes().all().any(may_mean(typed))
    }

    /// Whether any class that is known, used or not, passes the test.
    pub fn any_class(&self, test: impl FnMut(&str) -> bool) -> bool {
        self.classes().all().any(test)
    }

    /// Only the JDK may have packages below `java`.
    pub fn is_reserved(&self, name: &str) -> bool {
        self.jdk.is_some() && name.starts_with("java.")
    }

    pub fn class_spelling(&self, typed: &str) -> Spelling {
        if self.has_class(typed) {
            return Spelling::Right;
        }
        let classes = self.classes();
        let words = typed.split_inclusive('.').take_while(|word| word.ends_with('.'));
        let start = words.take_while(|word| !word.starts_with(char::is_uppercase)).map(str::len).sum();
        let (package, name) = (typed[..start].trim_end_matches('.'), &typed[start..]);
        if self.unread.contains(top_level(name).split('.').next().unwrap_or_default()) {
            return Spelling::Unknown;
        }
        let holds = |classes: &FxHashSet<String>| classes.iter().any(|class| package_of(class) == package);
        // Libraries can share a package, so one of them does not speak for those that are missing.
        let is_package_known = !package.is_empty()
            && (self.is_reserved(typed)
                || holds(&classes.own)
                || classes.jdk.as_ref().is_some_and(|jdk| jdk.module_of(package).is_some())
                || !self.lacks_libraries && holds(&classes.at_hand) && !holds(&classes.missing));
        let mut near = self.corrections(typed, |corrected| Some(may_mean(corrected)));
        if near.is_empty() && is_package_known {
            let neighbours = classes.all().filter_map(|class| class.strip_prefix(&typed[..start]));
            near.extend(nearest(name, neighbours).into_iter().map(|name| format!("{package}.{name}")));
        }
        if near.is_empty() && is_package_known {
            let is_namesake = may_mean(name);
            near.extend(classes.all().filter(|class| is_namesake(class)).map(String::from));
            near.sort_unstable();
            near.truncate(typos::SUGGESTIONS);
        }
        if is_package_known || !near.is_empty() { Spelling::Wrong(near) } else { Spelling::Unknown }
    }
}
