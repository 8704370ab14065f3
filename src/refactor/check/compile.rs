//! Compiling the modules that a change affects, in both versions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Checker;
use super::errors::{ErrorGroup, new_errors};
use super::variants::Variants;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::top_level;
use crate::facts::{Facts, rows};
use crate::progress::Progress;
use crate::symbol::{Symbol, sym};
use crate::testgen::{Build, Classes, CompileError, Javac, left_out};
use crate::versions::simple_name;
use crate::{files, java};

pub struct Compiled {
    pub facts: Facts,
    pub build: Build,
    pub classes: Classes,
    /// The modules that the change affects, those that it edits first.
    pub affected: Vec<usize>,
    /// What each module is known by in both versions.
    keys: Vec<PathBuf>,
}

impl Compiled {
    /// The module that is `module` of the `other` version.
    pub fn counterpart(&self, other: &Self, module: usize) -> Option<usize> {
        self.keys.iter().position(|key| *key == other.keys[module])
    }

    fn texts(&self, module: usize) -> Vec<(&str, &str)> {
        self.build.main[module].iter().map(|file| (&*file.name, &*file.text)).collect()
    }

    fn file_count(&self) -> usize {
        self.build.main.iter().map(Vec::len).sum()
    }

    /// The names of the sources that the `other` version has with the same text.
    fn files_kept_in(&self, other: &Self) -> FxHashSet<String> {
        let theirs: FxHashSet<_> = other.build.main.iter().flatten().map(|file| (&file.name, &file.text)).collect();
        let kept = self.build.main.iter().flatten().filter(|file| theirs.contains(&(&file.name, &file.text)));
        kept.map(|file| file.name.clone()).collect()
    }

    fn libraries(&self, module: usize) -> Vec<(&std::ffi::OsStr, u64)> {
        let jars = self.build.modules[module].class_path.iter().filter(|jar| jar.is_file());
        jars.filter_map(|jar| Some((jar.file_name()?, jar.metadata().ok()?.len()))).collect()
    }

    fn resources(&self, module: usize) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let folders = self.build.resources(module).into_iter().filter(|it| it.ends_with("resources"));
        let read = |folder: &Path, file: PathBuf| {
            (file.strip_prefix(folder).unwrap_or(&file).into(), std::fs::read(&file).ok())
        };
        folders.flat_map(|folder| files::below(&folder).into_iter().map(move |file| read(&folder, file))).collect()
    }

    /// Whether the module's code, resources or libraries are not those of the `other` version.
    fn is_edited(&self, other: &Self, module: usize) -> bool {
        !self.build.main[module].is_empty()
            && other.counterpart(self, module).is_none_or(|there| {
                self.texts(module) != other.texts(there)
                    || self.libraries(module) != other.libraries(there)
                    || self.resources(module) != other.resources(there)
            })
    }

    /// What other code can see of its classes, as pairs that start with a class or a member.
    fn declarations(&self) -> FxHashSet<(Symbol, Symbol)> {
        let facts = &self.facts;
        let modifiers = || facts.rows().map(|row: rows::Modifier| (row.entity, row.modifier));
        let private: FxHashSet<_> = modifiers().filter(|it| it.1 == sym!("private")).map(|it| it.0).collect();
        let all = modifiers()
            .chain(facts.rows().map(|row: rows::Inherit| (row.class, row.super_)))
            .chain(facts.rows().map(|row: rows::ReturnType| (row.method, row.class)))
            .chain(facts.rows().map(|row: rows::FieldType| (row.field, row.class)))
            .chain(facts.rows().map(|row: rows::Throws| (row.method, row.class)));
        all.filter(|(entity, _)| !private.contains(entity)).collect()
    }

    /// The modules besides `edited` that use one of the `redeclared` classes, or that test an edited one with no tests.
    fn dependents(&self, edited: &[usize], redeclared: &FxHashSet<&str>) -> Vec<usize> {
        let calls =
            self.facts.rows().filter(|row: &rows::CallSite| redeclared.contains(top_level(row.callee.as_str())));
        let callers: FxHashSet<&str> = calls.map(|row| row.file.as_str()).collect();
        let names: Vec<&str> = redeclared.iter().map(|class| simple_name(class)).collect();
        let is_dependent = |&module: &usize| {
            let mut needed = self.build.needed_by(&[module]);
            needed.retain(|it| edited.contains(it));
            let tests_it =
                !self.build.tests[module].is_empty() && needed.iter().any(|&it| self.build.tests[it].is_empty());
            let uses_it = || {
                self.build.main[module].iter().any(|file| {
                    let words = file.words();
                    callers.contains(&*file.name) || names.iter().any(|name| words.contains(name))
                })
            };
            !edited.contains(&module) && !needed.is_empty() && (tests_it || !names.is_empty() && uses_it())
        };
        (0..self.keys.len()).filter(is_dependent).collect()
    }
}

/// Each group of modules that does not compile, with its errors.
type Failures = Vec<(Vec<usize>, Vec<CompileError>)>;

impl Checker {
    /// Both versions, or the compile errors that the change brought.
    pub(super) fn compile(
        &mut self,
        folders: [&Path; 2],
        variants: &mut Variants,
        scratch: &Path,
        progress: &dyn Progress,
    ) -> Result<Result<[Compiled; 2], Vec<ErrorGroup>>> {
        progress.stage("reading", 0);
        let (mut old, mut new) = (self.read(folders[0], variants)?, self.read(folders[1], variants)?);
        let edited = [(&old, &new), (&new, &old)]
            .map(|(one, other)| Vec::from_iter((0..one.keys.len()).filter(|&module| one.is_edited(other, module))));
        let declarations = [old.declarations(), new.declarations()];
        let redeclared =
            declarations[0].symmetric_difference(&declarations[1]).map(|it| top_level(it.0.as_str())).collect();
        for (version, edited) in [&mut old, &mut new].into_iter().zip(&edited) {
            version.affected = [edited.clone(), version.dependents(edited, &redeclared)].concat();
        }
        // A class that moves leaves one module and enters another.
        let elsewhere = |one: &Compiled, other: &Compiled| {
            let theirs = other.affected.iter().filter_map(|&module| one.counterpart(other, module));
            let all: Vec<_> = one.affected.iter().copied().chain(theirs).unique().collect();
            let groups = one.build.groups(&Vec::from_iter(0..one.keys.len()));
            let first = groups.into_iter().find(|group| !one.build.files(group).is_empty());
            if all.is_empty() { first.unwrap_or_default() } else { all }
        };
        (old.affected, new.affected) = (elsewhere(&old, &new), elsewhere(&new, &old));

        progress.stage("compiling", 0);
        // A change that edits no source may be in the very library that is missing.
        let kept = Some(old.files_kept_in(&new)).filter(|kept| kept.len() < old.file_count().max(new.file_count()));
        let kept = kept.unwrap_or_default();
        let old_failures = self.compile_modules(&mut old, None, &kept, &scratch.join("before"))?;
        let kept = if old_failures.is_empty() { FxHashSet::default() } else { kept };
        let new_failures = self.compile_modules(&mut new, Some((&old, &edited[1])), &kept, &scratch.join("after"))?;
        let errors = |failures: &Failures| Vec::from_iter(failures.iter().flat_map(|it| it.1.iter().cloned()));
        let groups = new_errors(&errors(&old_failures), &errors(&new_failures));
        if !groups.is_empty() {
            return Ok(Err(groups));
        }
        for (modules, errors) in &old_failures {
            let is_mended = |version: &Compiled, module| version.classes.folders.contains_key(&module);
            if is_mended(&old, modules[0]) && new.counterpart(&old, modules[0]).is_none_or(|it| is_mended(&new, it)) {
                left_out(errors, "code").into_iter().for_each(|warning| progress.warn(warning));
                continue;
            }
            let CompileError { file, line, message, .. } = &errors[0];
            let is_needed = edited[0].is_empty() || modules.iter().any(|module| edited[0].contains(module));
            let name = old.build.modules[modules[0]].name;
            let problem = match is_needed {
                true => Diagnostic::error("no-test", "no test can run, as the earlier version does not compile"),
                false => Diagnostic::warning("does-not-compile", format!("{name} does not compile, and is left out")),
            };
            let problem = problem.help(format!("{file}:{line}: {message}"));
            let problem = problem.help("fetch its libraries with `rolecall resolve`, or give them with `--classpath`");
            if is_needed {
                return Err(problem);
            }
            progress.warn(problem);
        }
        Ok(Ok([old, new]))
    }

    fn read(&self, folder: &Path, variants: &mut Variants) -> Result<Compiled> {
        // What does not resolve is for javac to say.
        let java::Extraction { facts, provenance, survey, .. } = variants.extract(folder, &self.inputs)?;
        if let Some(problem) = survey.problems.iter().find(|problem| problem.line == 0) {
            return Err(Diagnostic::io("read", &folder.join(&problem.file), &problem.message));
        }
        let build = Build::of(&facts, &provenance)?;
        if build.main.iter().all(Vec::is_empty) {
            return Err(Diagnostic::error(
                "no-java",
                format!("{} has no Java sources besides tests", folder.display()),
            ));
        }
        let top = folder.canonicalize().unwrap_or_default();
        let key = |it: &java::BuildModule| it.folder.strip_prefix(&top).unwrap_or(Path::new(it.name.as_str())).into();
        let keys = build.modules.iter().map(key).collect();
        Ok(Compiled { facts, build, classes: Classes::default(), affected: Vec::new(), keys })
    }

    /// What the edited modules cannot touch is taken from the `earlier` version. What does not compile is taken out,
    /// if all of it is in the `kept` files.
    fn compile_modules(
        &mut self,
        version: &mut Compiled,
        earlier: Option<(&Compiled, &[usize])>,
        kept: &FxHashSet<String>,
        out: &Path,
    ) -> Result<Failures> {
        let mut failures = Failures::new();
        for group in version.build.groups(&version.affected) {
            let is_untouched = |edited: &[usize]| !version.build.needed_by(&group).iter().any(|it| edited.contains(it));
            let earlier = earlier.filter(|(_, edited)| is_untouched(edited));
            let mut folder = out.join(group[0].to_string());
            if let Some(same) =
                earlier.and_then(|(old, _)| old.classes.folders.get(&old.counterpart(version, group[0])?))
            {
                folder.clone_from(same);
            } else {
                let (files, options) = (version.build.files(&group), self.compiler_options);
                let compile = |javac: Javac| self.compiler.compile(&files, Javac { options, ..javac });
                let errors = version.build.with_javac(&group, &version.classes, &folder, compile)?;
                if !errors.is_empty() {
                    let are_kept = |errors: &[CompileError]| errors.iter().all(|error| kept.contains(&error.file));
                    let mend = |javac: Javac| self.compiler.compile_leniently(files, Javac { options, ..javac });
                    let is_mended = are_kept(&errors)
                        && are_kept(&version.build.with_javac(&group, &version.classes, &folder, mend)?);
                    failures.push((group.clone(), errors));
                    if !is_mended {
                        continue;
                    }
                }
            }
            version.classes.folders.extend(group.into_iter().map(|module| (module, folder.clone())));
        }
        Ok(failures)
    }
}
