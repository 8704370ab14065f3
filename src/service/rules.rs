//! The rule modules of a service: the embedded ones, and the user's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{Service, library_rows};
use crate::datalog::{self, Engine, Goal, Origin, RelationInfo, ast};
use crate::diagnostic::{Result, Source};
use crate::{embedded, files};

#[derive(Clone, Debug)]
pub struct RuleFile {
    pub module: String,
    pub path: PathBuf,
}

/// The embedded rule files, by the names of their modules.
fn library() -> impl Iterator<Item = (String, &'static str, &'static str)> {
    // The rules about refactorings are over other facts, and are loaded where those are.
    embedded::under("rules/").filter(|(path, _)| !path.starts_with("rules/refactoring/")).filter_map(|(path, text)| {
        let name = path.strip_prefix("rules/")?.strip_suffix(".dl")?;
        let name = if name.starts_with("patterns/") { name.rsplit('/').next()? } else { name };
        Some((name.replace('/', ".").replace('-', "_"), path, text))
    })
}

pub(super) fn built_in(module: &str) -> Option<Arc<Source>> {
    library().find(|(name, ..)| name == module).map(|(_, path, text)| Source::new(path, text))
}

pub(super) fn add_library(engine: &mut Engine) -> Result<()> {
    for (name, path, text) in library() {
        engine.add_module(&name, Source::new(path, text), Origin::Library)?;
        let exposed = ["java/", "temporal/", "patterns/", "architecture/", "questions/", "frameworks/", "results"];
        let is_in = |folder: &&str| path["rules/".len()..].starts_with(folder);
        // The inner workings of the flow library and of the frameworks' rules are free to change.
        if exposed.iter().any(is_in) && !["java/flow/", "frameworks/support/"].iter().any(is_in) {
            engine.expose(&name);
        }
    }
    Ok(())
}

impl Service {
    /// Loads rule files and folders of them, or loads them anew. If one has a mistake, nothing changes.
    pub fn add_rules(&mut self, paths: &[PathBuf]) -> Result<Vec<RuleFile>> {
        let mut added: Vec<RuleFile> = Vec::new();
        let mut sources = Vec::new();
        for path in paths.iter().map(|path| files::with_extension(path, "dl")).collect::<Result<Vec<_>>>()?.concat() {
            if !added.iter().any(|file| is_same_file(&file.path, &path)) {
                let read = |path: &Path| self.setup.java.unsaved.read_source(path);
                let source = datalog::Preprocessor::new(&read, &[]).run(read(&path)?)?;
                let has_pattern = !datalog::parse(&source)?.patterns.is_empty();
                let module = module_name(&path, has_pattern, &[&self.rule_files[..], &added].concat());
                sources.push((module.clone(), source));
                added.push(RuleFile { module, path });
            }
        }
        self.set_modules(sources).map_err(super::versions::hint_at_before)?;
        self.rule_files.retain(|old| added.iter().all(|new| new.module != old.module));
        self.rule_files.extend(added.iter().cloned());
        let new_paths: Vec<_> = paths.iter().filter(|path| !self.setup.rules.contains(path)).cloned().collect();
        self.setup.rules.extend(new_paths);
        Ok(added)
    }

    /// Reads the user's files and folders again, and drops the rules of files that are gone.
    pub(super) fn reload_rules(&mut self) -> Result<()> {
        let files = self.add_rules(&self.setup.rules.clone())?;
        for gone in self.rule_files.extract_if(.., |old| files.iter().all(|new| new.module != old.module)) {
            self.engine.remove_module(&gone.module);
            if let Some(source) = built_in(&gone.module) {
                self.engine.add_module(&gone.module, source, Origin::Library)?;
            }
        }
        library_rows::link(&mut self.engine)
    }

    pub fn rule_files(&self) -> &[RuleFile] {
        &self.rule_files
    }

    /// The names of all modules of rules, sorted.
    pub fn modules(&self) -> Vec<&str> {
        self.engine.modules().map(|(name, _)| name).sorted().collect()
    }

    pub fn module(&self, name: &str) -> Result<&ast::Module> {
        self.engine.module(name)
    }

    /// The `?-` goals of a module.
    pub fn goals(&mut self, module: &str) -> Result<Vec<Goal>> {
        self.engine.goals(module)
    }

    /// Every fact relation, then the relations of each module.
    pub fn relations(&mut self) -> Result<Vec<RelationInfo>> {
        self.engine.relations()
    }

    /// The relation that `name` means in `module`.
    pub fn relation(&mut self, module: &str, name: &str) -> Result<RelationInfo> {
        self.engine.describe(module, name)
    }

    /// Sets and checks modules of the user's, all or none.
    pub fn set_modules(&mut self, sources: Vec<(String, Arc<Source>)>) -> Result<()> {
        let before = sources.iter().map(|(name, _)| (name.clone(), self.saved_module(name))).collect();
        let engine = &mut self.engine;
        let result =
            (sources.iter().try_for_each(|(name, source)| engine.add_module(name, source.clone(), Origin::User)))
                .and_then(|()| library_rows::link(engine))
                .and_then(|()| sources.iter().try_for_each(|(name, _)| engine.check(name)));
        result.or_else(|error| self.restore_modules(before).and(Err(error)))
    }

    pub(super) fn saved_module(&self, name: &str) -> Saved {
        let (_, origin) = self.engine.modules().find(|(known, _)| *known == name)?;
        Some((self.engine.source(name)?.clone(), origin))
    }

    pub(super) fn restore_modules(&mut self, saved: Vec<(String, Saved)>) -> Result<()> {
        for (name, earlier) in saved {
            match earlier {
                Some((source, origin)) => self.engine.add_module(&name, source, origin)?,
                None => self.engine.remove_module(&name),
            }
        }
        library_rows::link(&mut self.engine)
    }
}

/// What a module was, if there was one of its name.
type Saved = Option<(Arc<Source>, Origin)>;

fn is_same_file(left: &Path, right: &Path) -> bool {
    left == right || left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
}

/// A file goes by its stem. Only a pattern may take the place of a built-in module, and no file that of another.
pub(super) fn module_name(path: &Path, has_pattern: bool, loaded: &[RuleFile]) -> String {
    if let Some(file) = loaded.iter().find(|file| is_same_file(&file.path, path)) {
        return file.module.clone();
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(|c: char| !c.is_alphanumeric(), "_");
    let is_free = |name: &String| {
        name != datalog::PROMPT
            && loaded.iter().all(|file| file.module != *name)
            && (has_pattern || library().all(|(built_in, ..)| built_in != *name))
    };
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(is_free).expect("numbers do not run out")
}
