//! What a simple name means at the top level of a file (JLS 6.4.1 and 7.5).

use rustc_hash::FxHashSet;

use super::table::{Declarations, Table};
use super::ty::ClassId;
use crate::classfile::Module;
use crate::facts::hierarchy::reachable;
use crate::java::source::{Flags, ImportKind, Nesting, Outline, dotted};
use crate::symbol::{Symbol, sym};

impl<'a> Table<'a> {
    pub fn outline(&self, input: usize) -> &'a Outline {
        match self.inputs[input].declarations {
            Declarations::Source(outline) => outline,
            Declarations::Compiled(_) => unreachable!("names are looked up only in sources"),
        }
    }

    /// The simple names by which a source has asked for classes so far, and all parts of its imports.
    pub fn names_looked_up(&self, input: usize) -> FxHashSet<Symbol> {
        let imported = self.outline(input).imports.iter().flat_map(|import| &import.path);
        self.files[input].looked_up().iter().chain(imported).copied().collect()
    }

    pub(super) fn class_in_package(&self, input: usize, package: &str, name: Symbol) -> Option<ClassId> {
        match package {
            "" => self.find_class(Some(input), name.as_str()),
            _ => self.find_class(Some(input), &format!("{package}.{name}")),
        }
    }

    /// By convention, what follows the first part that is capitalised is nested in it.
    pub(super) fn missing_class(&self, input: usize, path: &str) -> ClassId {
        let mut is_nested = false;
        let mut name = String::new();
        for part in path.split('.') {
            name.extend((!name.is_empty()).then_some(if is_nested { '$' } else { '.' }));
            name += part;
            is_nested |= part.starts_with(char::is_uppercase);
        }
        self.class_named(Some(input), &name)
    }

    fn class_at(&self, input: usize, path: &[Symbol]) -> Option<ClassId> {
        let top_level = |at| Some((at, self.class_in_package(input, &dotted(&path[..at]), path[at])?));
        let (at, class) = (0..path.len()).rev().find_map(top_level)?;
        path[at + 1..].iter().try_fold(class, |class, &name| self.member_class(class, name))
    }

    fn imported(&self, input: usize, path: &[Symbol]) -> ClassId {
        self.class_at(input, path).unwrap_or_else(|| self.missing_class(input, &dotted(path)))
    }

    fn imports(&self, input: usize, kind: ImportKind) -> impl Iterator<Item = &'a [Symbol]> {
        self.outline(input).imports.iter().filter(move |import| import.kind == kind).map(|import| &*import.path)
    }

    pub(super) fn class_in_file(&self, input: usize, name: Symbol) -> Option<ClassId> {
        let package = self.outline(input).package;
        let named = |kind| self.imports(input, kind).filter(move |path| path.last() == Some(&name));
        let is_own =
            |&class: &ClassId| self.shape(class).simple_name == name && self.shape(class).nesting == Nesting::TopLevel;
        let is_visible = |&class: &ClassId| {
            let shape = self.shape(class);
            shape.flags.has(Flags::PUBLIC | Flags::PROTECTED)
                || (shape.package == package && !shape.flags.has(Flags::PRIVATE))
        };
        let in_package = |package: &str| self.class_in_package(input, package, name).filter(is_visible);
        let in_class = |path| self.member_class(self.class_at(input, path)?, name).filter(is_visible);
        let is_static = |&class: &ClassId| self.shape(class).flags.has(Flags::STATIC);
        let declared_in = |path| in_class(path).filter(|&class| self.shape(class).outer == self.class_at(input, path));
        // Old code may use a name that a later JDK has taken too, so the analysed code's own class comes first.
        let on_demand = || {
            let found = self
                .imports(input, ImportKind::OnDemand)
                .filter_map(|it| in_package(&dotted(it)).or_else(|| declared_in(it)));
            found.min_by_key(|&class| self.class(class).input.is_none_or(|input| self.inputs[input].is_library))
        };
        (self.classes_of(input).find(is_own))
            .or_else(|| named(ImportKind::Single).next().map(|path| self.imported(input, path)))
            .or_else(|| named(ImportKind::Static).find_map(|path| self.class_at(input, path)))
            .or_else(|| in_package(package.as_str()))
            .or_else(on_demand)
            .or_else(|| {
                self.imports(input, ImportKind::StaticOnDemand).find_map(|path| in_class(path).filter(is_static))
            })
            .or_else(|| in_package("java.lang"))
            .or_else(|| self.imports(input, ImportKind::OnDemand).find_map(in_class))
            .or_else(|| self.packages_of_modules(input).iter().find_map(|package| in_package(package.as_str())))
    }

    fn packages_of_modules(&self, input: usize) -> &[Symbol] {
        self.files[input].packages_of_modules.get_or_init(|| {
            let module = |name: Symbol| {
                let written = self.source_modules().find(|module| module.name == name).cloned();
                written.or_else(|| self.classpath.module(self.inputs[input].module, name)).unwrap_or_default()
            };
            let imported = self.imports(input, ImportKind::Module).map(|it| Symbol::intern(&dotted(it)));
            reachable(imported, |it| module(it).required_transitively())
                .flat_map(|it| module(it).public_packages())
                .collect()
        })
    }

    pub(super) fn source_modules(&self) -> impl Iterator<Item = &'a Module> {
        self.inputs.iter().filter_map(|input| match input.declarations {
            Declarations::Source(outline) => outline.module.as_ref(),
            Declarations::Compiled(_) => None,
        })
    }

    /// The classes from which a field or method `name` may be imported: by name, or on demand.
    pub fn static_imports(&self, input: usize, name: Symbol, is_on_demand: bool) -> impl Iterator<Item = ClassId> {
        let imports = self.files[input].static_imports.get_or_init(|| {
            let single = self.imports(input, ImportKind::Static).filter_map(<[Symbol]>::split_last);
            let single = single.map(|(&name, class)| (self.imported(input, class), Some(name)));
            single
                .chain(self.imports(input, ImportKind::StaticOnDemand).map(|it| (self.imported(input, it), None)))
                .collect()
        });
        imports.iter().filter(move |import| import.1 == (!is_on_demand).then_some(name)).map(|import| import.0)
    }

    /// A class that a simple name should mean and that is nowhere to be found. It is put in the file's package only
    /// if nothing else could have supplied it.
    pub(super) fn missing_simple_name(&self, input: usize, name: Symbol, may_be_inherited: bool) -> ClassId {
        let outline = self.outline(input);
        if let Some(path) = self.imports(input, ImportKind::Static).find(|path| path.last() == Some(&name)) {
            return self.imported(input, path);
        }
        let has_wildcards =
            outline.imports.iter().any(|it| !matches!(it.kind, ImportKind::Single | ImportKind::Static));
        if has_wildcards || may_be_inherited || !self.classpath.has_jdk() || outline.package == sym!("") {
            return self.class_named(Some(input), name.as_str());
        }
        self.class_named(Some(input), &format!("{}.{name}", outline.package))
    }
}
