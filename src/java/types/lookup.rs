//! Which class a binary name means. That depends on who asks, since each module has its own class path.

use std::sync::atomic::Ordering;
use std::sync::{OnceLock, PoisonError};

use super::class::{Class, Origin};
use super::table::Table;
use super::ty::{ClassId, Type};
use crate::symbol::Symbol;

impl Table<'_> {
    /// The class with this binary name, as the input `from` sees it; with none, as any module does.
    pub(super) fn find_class(&self, from: Option<usize>, name: &str) -> Option<ClassId> {
        self.declared_class(from, name).or_else(|| {
            let class =
                self.external_class(name).or_else(|| self.classpath.contains(name).then(|| self.enter(name)))?;
            Some(self.version_for(from, class)).filter(|&class| !self.is_missing(class))
        })
    }

    /// The same, but a class that is nowhere to be found is entered as missing.
    pub(super) fn class_named(&self, from: Option<usize>, name: &str) -> ClassId {
        let class = self.declared_class(from, name).unwrap_or_else(|| self.version_for(from, self.enter(name)));
        if from.is_none() {
            self.note_named_outside(class);
        }
        class
    }

    /// The class that the class file of `user` means by a name. A library takes it from the view that it is in.
    pub(super) fn class_named_by(&self, user: ClassId, name: &str) -> ClassId {
        let Some(view) = usize::from(user.version).checked_sub(1) else {
            return self.class_named(self.class(user).input, name);
        };
        let declared = self.declared_class(None, name);
        let class = declared.unwrap_or_else(|| self.enter(name));
        self.note_named_outside(class);
        // A library that was taken in place of another module's sources stays among its own classes.
        let is_stand_in = self.class(ClassId::at(user.index)).input.is_some();
        declared.filter(|_| !is_stand_in).or_else(|| self.version_in(view, class)).unwrap_or(class)
    }

    /// A type that may come from another module's signature, with the version of its class that `input` compiles with.
    pub fn on_class_path_of(&self, input: usize, ty: &Type) -> Type {
        match ty {
            Type::Class(class, arguments) if class.version != 0 => {
                let view = self.classpath.view_of(self.inputs[input].module);
                Type::Class(self.version_in(view, *class).unwrap_or(*class), arguments.clone())
            }
            _ => ty.clone(),
        }
    }

    /// One class of this name for each library that some module takes it from; or else the only one.
    pub(super) fn versions_named(&self, name: &str) -> Vec<ClassId> {
        let Some(class) = self.find_class(None, name) else { return Vec::new() };
        let mut versions = vec![class];
        let views = (0..self.classpath.view_count()).filter(|_| class.version != 0);
        for version in views.filter_map(|view| self.version_in(view, class)) {
            if versions.iter().all(|&known| self.library_of(known) != self.library_of(version)) {
                versions.push(version);
            }
        }
        versions
    }

    /// Among the inputs: the asking file's own, its module's, a dependency's, or else the only one.
    fn declared_class(&self, from: Option<usize>, name: &str) -> Option<ClassId> {
        let candidates = self.declared.get(name)?;
        let Some(from) = from else { return Some(candidates[0]) };
        let input = |class: &ClassId| self.class(*class).input;
        let module = |class: &ClassId| input(class).map(|input| self.inputs[input].module);
        let own = self.inputs[from].module;
        let mut preferred = std::iter::once(own).chain(self.modules[own].dependencies.iter().copied());
        let found = (candidates.iter().find(|class| input(class) == Some(from)))
            .or_else(|| preferred.find_map(|wanted| candidates.iter().find(|class| module(class) == Some(wanted))));
        found.copied().or_else(|| {
            let (class, home) = (candidates[0], module(&candidates[0])?);
            // What the build declares comes before a module that it does not name.
            let is_replaced = self.modules[home].is_of_build && self.classpath.is_declared(own, name);
            let is_only = candidates.iter().all(|other| module(other) == Some(home));
            is_only.then(|| if is_replaced { self.version_for(Some(from), class) } else { class })
        })
    }

    fn external_class(&self, name: &str) -> Option<ClassId> {
        self.external.read().unwrap_or_else(PoisonError::into_inner).get(name).copied()
    }

    fn enter(&self, name: &str) -> ClassId {
        self.external_class(name).unwrap_or_else(|| {
            let is_in_jdk = self.classpath.is_in_jdk(name);
            let origin = if is_in_jdk { Origin::Library(None, OnceLock::new()) } else { Origin::Missing };
            let name = Symbol::intern(name);
            let mut external = self.external.write().unwrap_or_else(PoisonError::into_inner);
            *external.entry(name.as_str()).or_insert_with(|| self.add_class(name, origin, None))
        })
    }

    /// The version in a library of the module of `from`, or else `class` itself.
    fn version_for(&self, from: Option<usize>, class: ClassId) -> ClassId {
        let version = match from.map(|input| self.inputs[input].module) {
            Some(module) => self.version_in(self.classpath.view_of(module), class).filter(|&version| {
                self.library_of(version).is_some_and(|library| self.classpath.has_library(module, library))
            }),
            None => (0..self.classpath.view_count()).find_map(|view| self.version_in(view, class)),
        };
        version.unwrap_or(class)
    }

    fn version_in(&self, view: usize, ClassId { index, .. }: ClassId) -> Option<ClassId> {
        let Class { name, versions, .. } = self.class(ClassId::at(index));
        let versions = versions.get_or_init(|| (0..self.classpath.view_count()).map(|_| OnceLock::new()).collect());
        let version = versions[view].get_or_init(|| {
            let library = self.classpath.library_in(view, name.as_str())?;
            Some(Box::new(Class::new(*name, Origin::Library(Some(library), OnceLock::new()), None)))
        });
        version.as_ref().and(Some(ClassId { index, version: u16::try_from(view + 1).ok()? }))
    }

    fn library_of(&self, class: ClassId) -> Option<usize> {
        if let Origin::Library(library, _) = self.class(class).origin { library } else { None }
    }

    fn note_named_outside(&self, class: ClassId) {
        self.class(ClassId::at(class.index)).is_named_outside.store(true, Ordering::Relaxed);
    }
}
