//! An earlier version beside the loaded one: how it is read, and the relations about both.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::vocabulary::{EARLIER_NODE, NODE};
use super::{Service, Setup};
use crate::datalog::{self, Engine, Origin};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::facts::{self, RELATIONS, rows};
use crate::progress::Progress;
use crate::versions::revision::{self, Snapshot};
use crate::versions::{Difference, Version, simple_name};

const OF_MATCHING: [&str; 4] = ["Became", "Rebound", "BodyChanged", "Differs"];
const OF_DESIGN: [&str; 2] = ["DesignChange", "BreakingChange"];
/// The results that are there for both versions, as the facts and the rules with such names are.
const RESULTS: [&str; 3] = ["Candidate", "Confidence", "Evidence"];
const NO_EARLIER: &str = "name the earlier version with `--before`, as a folder or a Git revision";

pub(super) struct Earlier {
    pub service: Service,
    /// The files of revisions are there for as long as these are.
    _snapshots: [Option<Snapshot>; 2],
}

/// `BeforeCall` or the like.
pub(super) struct Versioned {
    name: String,
    is_before: bool,
    /// The goal that asks one version for its rows.
    goal: String,
}

/// Of the earlier version, only what it could not read is news.
struct EarlierProgress<'a>(&'a dyn Progress);

impl Progress for EarlierProgress<'_> {
    fn stage(&self, name: &str, steps: usize) {
        self.0.stage(name, steps);
    }

    fn step(&self) {
        self.0.step();
    }

    fn warn(&self, warning: Diagnostic) {
        if ["java-syntax", "file-skipped", "file-problems", "edited-table"].contains(&warning.code()) {
            self.0.warn(warning.help("this is in the earlier version"));
        }
    }
}

pub(super) fn of_earlier(progress: &dyn Progress) -> impl Progress {
    EarlierProgress(progress)
}

/// Says what `BeforeCall` needs.
pub(super) fn hint_at_before(error: Diagnostic) -> Diagnostic {
    let is_versioned = |it: &Diagnostic| {
        it.code() == "unknown-relation" && ["`Before", "`After"].iter().any(|start| it.message().contains(start))
    };
    if error.each().into_iter().any(is_versioned) {
        error.help(format!("for two versions, {NO_EARLIER}"))
    } else {
        error
    }
}

/// Declares `BeforeCall`, `AfterCall` and the rest.
pub(super) fn declare(engine: &mut Engine) -> Result<Vec<Versioned>> {
    let schema = datalog::parse(&facts::schema())?;
    let is_of_program = |name: &str| RESULTS.contains(&name) || RELATIONS.iter().any(|layout| layout.name == name);
    let facts = schema.declarations.iter().filter(|it| is_of_program(&it.name.text));
    let mut relations = facts.map(|it| ("facts", it)).collect_vec();
    for (module, _) in engine.modules().filter(|&(_, origin)| origin == Origin::Library) {
        let declarations = engine.module(module)?.declarations.iter();
        relations.extend(declarations.filter(|it| it.name.text.starts_with(char::is_uppercase)).map(|it| (module, it)));
    }
    let (mut text, mut versioned) = (format!(".type {EARLIER_NODE} <: number\n"), Vec::new());
    for ((module, relation), prefix) in relations.into_iter().cartesian_product(["Before", "After"]) {
        let (name, is_before) = (format!("{prefix}{}", relation.name.text), prefix == "Before");
        let column = |it: &datalog::ast::Attribute| {
            let type_name = if is_before && it.type_name.text == NODE { EARLIER_NODE } else { &it.type_name.text };
            format!("{}: {type_name}", it.name.text)
        };
        let sentence = relation.doc.sentence().unwrap_or_default();
        let columns = relation.columns.iter().map(column).join(", ");
        _ = writeln!(text, "/// {}, {sentence}\n.decl {name}({columns})", prefix.to_lowercase());
        let variables = (0..relation.columns.len()).map(|at| format!("c{at}")).join(", ");
        versioned.push(Versioned { name, is_before, goal: format!("{module}.{}({variables})", relation.name.text) });
    }
    engine.declare(&Source::new("versions", text)).map(|()| versioned)
}

impl Service {
    /// The main code of two versions, each a folder or a Git revision of the current folder. They take the
    /// place of the paths of `setup`.
    pub fn load_versions(setup: &Setup, before: &Path, after: &Path, progress: &dyn Progress) -> Result<Self> {
        let mut setup = setup.clone();
        setup.java.skips_tests = true;
        let (old, old_snapshot) = revision::compared_with(before, after, &setup.java)?;
        let (new, new_snapshot) = revision::compared_with(after, before, &setup.java)?;
        // Both go by one name in the cache, so each finds there the files that it shares with the other.
        setup.java.cached_as =
            Some(vec![[after, before].into_iter().find(|it| it.exists()).unwrap_or(Path::new(".")).into()]);
        let load = |name: &Path, folder: &PathBuf, progress: &dyn Progress| {
            let java = crate::java::Inputs { paths: vec![folder.clone()], ..setup.java.clone() };
            Self::load_as(&Setup { java, ..setup.clone() }, true, progress).map_err(|error| lacks_java(error, name))
        };
        let mut earlier = load(before, &old, &of_earlier(progress))?;
        let mut later = load(after, &new, progress)?;
        earlier.borrow_libraries(&later)?;
        later.borrow_libraries(&earlier)?;
        later.set_earlier(Earlier { service: earlier, _snapshots: [old_snapshot, new_snapshot] });
        Ok(later)
    }

    /// Lets rules ask about `version` too: a folder, or the loaded paths at a Git revision.
    pub fn load_earlier(&mut self, version: &Path, progress: &dyn Progress) -> Result<()> {
        let mut setup = Setup { before: None, ..self.setup.clone() };
        let (paths, snapshot) = revision::earlier(version, &setup.java)?;
        setup.java.cached_as = Some(std::mem::replace(&mut setup.java.paths, paths));
        let service = Self::load_as(&setup, true, &of_earlier(progress));
        let mut service = service.map_err(|error| lacks_java(error, version))?;
        service.borrow_libraries(self)?;
        if self.versioned.is_empty() {
            self.versioned = declare(&mut self.engine)?;
        }
        self.set_earlier(Earlier { service, _snapshots: [snapshot, None] });
        Ok(())
    }

    fn set_earlier(&mut self, earlier: Earlier) {
        self.set_vocabulary(self.vocabulary.with_earlier(earlier.service.vocabulary.facts.clone()));
        self.earlier = Some(Box::new(earlier));
    }

    pub(super) fn earlier_version(&self) -> Option<&Self> {
        self.earlier.as_ref().map(|earlier| &earlier.service)
    }

    /// A library that only one version finds, as after a new version number in a build file, must not look like a
    /// change to the code.
    fn borrow_libraries(&mut self, other: &Self) -> Result<()> {
        let jars = other.provenance.classpath.iter().filter(|jar| !self.provenance.classpath.contains(jar));
        let jars = jars.cloned().collect_vec();
        let known = other.facts().rows().map(|row: rows::LibraryClass| simple_name(row.class.as_str()));
        let known: FxHashSet<&str> = known.collect();
        let is_known =
            |row: rows::Unresolved| row.kind.as_str() == "class" && known.contains(simple_name(row.name.as_str()));
        if jars.is_empty() || self.fingerprint.is_none() || !self.facts().rows().any(is_known) {
            return Ok(());
        }
        let mut inputs = self.setup.java.clone();
        inputs.classpath.extend(jars);
        self.load_program(inputs, &crate::progress::Quiet::default())
    }

    pub(super) fn version(&self) -> Version {
        Version::new(self.vocabulary.facts.clone(), None)
    }

    /// Runs `job` on this version and the earlier one.
    pub(super) fn with_earlier<T>(&mut self, job: impl FnOnce(&mut Self, &mut Self) -> Result<T>) -> Result<T> {
        let missing = || Diagnostic::error("missing-facts", "only one version is loaded").help(NO_EARLIER);
        let mut earlier = self.earlier.take().ok_or_else(missing)?;
        let result = earlier.service.add_rules(&self.setup.rules).and_then(|_| job(self, &mut earlier.service));
        self.earlier = Some(earlier);
        result
    }

    /// Computes those of the `needed` relations that speak of two versions.
    pub(super) fn supply_versions(&mut self, needed: &[String], progress: &dyn Progress) -> Result<()> {
        let wanted = self.versioned.iter().filter(|it| needed.contains(&it.name));
        for (name, is_before, goal) in wanted.map(|it| (it.name.clone(), it.is_before, it.goal.clone())).collect_vec() {
            let rows = match is_before {
                true => self.with_earlier(|_, earlier| earlier.rows_of(&goal, &of_earlier(progress)))?,
                false => self.rows_of(&goal, progress)?,
            };
            self.engine.insert_cells(&name, rows.into_cells())?;
        }
        let needs = |names: &[&str]| needed.iter().any(|name| names.contains(&name.as_str()));
        if needs(&OF_MATCHING) {
            let (before, after) = self.with_earlier(|later, earlier| Ok((earlier.version(), later.version())))?;
            Difference::between(&before, &after).supply(&mut self.engine, &before.facts, &after.facts)?;
        }
        if needs(&OF_DESIGN) {
            self.supply_design_changes(progress)?;
        }
        Ok(())
    }

    /// The answers to a goal that no relation of the user's can shadow, in no order.
    pub(super) fn rows_of(&mut self, goal: &str, progress: &dyn Progress) -> Result<crate::relation::Table> {
        let goal = self.engine.goal_in("results", &Source::new("versions", goal))?;
        self.answer(&goal, progress)
    }
}

/// The folder that a revision was copied to means nothing to the user.
fn lacks_java(error: Diagnostic, version: &Path) -> Diagnostic {
    if error.code() != "no-java" {
        return error;
    }
    Diagnostic::error("no-java", format!("{} has no Java to compare", version.display()))
        .help("`diff` leaves test code out; `--source-set 'main=**'` counts it as main code")
}
