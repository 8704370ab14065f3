//! Pattern instances: their structure, the static stage, and the verdicts of runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Service;
use crate::behavior::{self, Behaviors, Outcome, Witness};
use crate::confirm::{self, Attempt};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::facts::hierarchy::Hierarchy;
use crate::facts::names::Sort;
use crate::facts::rows;
use crate::patterns::{self, Family, Instance, Pattern, Places, Region};
use crate::progress::Progress;
use crate::symbol::{Symbol, sym};
use crate::temporal::Property;
use crate::trace::Reader;

const CHOICES_SHOWN: usize = 20;

/// Which instances are wanted, and which stages they go through.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Their ids; every pattern if there is none.
    pub patterns: Vec<String>,
    /// Only the instances in these packages, or below them.
    pub packages: Vec<String>,
    /// Only the instances in these modules of the build.
    pub modules: Vec<String>,
    /// Weak candidates too.
    pub all: bool,
    /// Leaves out the instances that need test code, and its players in the others.
    pub no_tests: bool,
    /// Only the instances in which this class plays.
    pub player: Option<Symbol>,
    /// How many calls deep the static stage looks. None skips it.
    pub depth: Option<usize>,
    /// A recorded run, which gives each instance a verdict.
    pub trace: Option<PathBuf>,
}

impl Search {
    /// What `patterns --all` finds.
    pub fn everything() -> Self {
        Self { all: true, depth: Some(behavior::DEFAULT_DEPTH), ..Self::default() }
    }

    /// The candidates that the rules of some patterns give.
    pub fn structure_of(patterns: Vec<String>) -> Self {
        Self { patterns, all: true, ..Self::default() }
    }
}

pub struct Found {
    /// Sorted by pattern and id.
    pub instances: Vec<Instance>,
    /// What the static stage found, by the ids of instances.
    pub outcomes: BTreeMap<String, Outcome>,
    /// How many weak candidates are left out.
    pub hidden: usize,
}

/// What has been found for the loaded facts.
#[derive(Default)]
pub(super) struct Findings {
    places: Option<Places>,
    by_pattern: FxHashMap<String, Candidates>,
}

struct Candidates {
    /// The revision of the pattern's rules, and its behaviour.
    made_from: (u64, Option<Arc<Source>>),
    instances: Vec<Instance>,
    /// By id and depth. The instance is kept too, as leaving out test code changes its players.
    outcomes: FxHashMap<(String, usize), (Instance, Outcome)>,
}

impl Service {
    /// The built-in patterns and the user's, sorted by id.
    pub fn patterns(&self) -> Result<Vec<Pattern>> {
        patterns::catalog(&self.engine)
    }

    /// The file that says how the pattern behaves, if it has one.
    pub fn behavior_of(&self, pattern: &Pattern, catalog: &[Pattern]) -> Result<Option<Arc<Source>>> {
        behavior::source_of(pattern, catalog, &self.setup.java.unsaved)
    }

    pub fn find(&mut self, search: &Search, progress: &dyn Progress) -> Result<Found> {
        let region = Region::of(self.facts(), &search.packages, &search.modules)?;
        let mut instances = self.candidates(&search.patterns, progress)?;
        instances.retain(|instance| region.holds(instance));
        if search.no_tests {
            instances.retain(|instance| !instance.is_test_code());
            instances.iter_mut().for_each(Instance::drop_test_players);
        }
        if let Some(class) = search.player {
            instances.retain(|instance| instance.cast().any(|(_, player)| player.class() == class.as_str()));
        }
        let (total, is_shown) = (instances.len(), |instance: &Instance| search.all || !instance.is_weak());
        instances.retain(is_shown);
        let outcomes = search.depth.map(|depth| self.check_models(&mut instances, depth, progress)).transpose()?;
        instances.retain(is_shown);
        // What a run refutes stays in sight, with its verdict.
        if let Some(trace) = &search.trace {
            self.validate_trace(&mut instances, trace, progress)?;
        }
        Ok(Found { hidden: total - instances.len(), instances, outcomes: outcomes.unwrap_or_default() })
    }

    pub fn families<'a>(&self, instances: &'a [Instance]) -> Vec<Family<'a>> {
        patterns::families(instances, &Hierarchy::of(self.facts()))
    }

    pub fn has_only_tests(&self) -> bool {
        self.facts().rows::<rows::InModule>().map(|row| row.source_set).dedup().eq([sym!("test")])
    }

    fn candidates(&mut self, ids: &[String], progress: &dyn Progress) -> Result<Vec<Instance>> {
        let catalog = self.patterns()?;
        let ids = ids.iter().map(|typed| Ok(&patterns::lookup(&catalog, typed)?.id)).collect::<Result<Vec<_>>>()?;
        let chosen: Vec<_> = catalog.iter().filter(|pattern| ids.is_empty() || ids.contains(&&pattern.id)).collect();
        progress.stage("finding patterns", chosen.len());
        let mut instances = Vec::new();
        for pattern in chosen {
            let rivals: Vec<_> =
                catalog.iter().filter(|it| pattern.rivals.iter().any(|rival| rival.pattern == it.id)).collect();
            rivals.iter().chain([&pattern]).try_for_each(|needed| self.renew_candidates(needed, &catalog, progress))?;
            let alone = |pattern: &Pattern| &self.findings.by_pattern[&pattern.id].instances[..];
            let mut found = alone(pattern).to_vec();
            for rival in rivals {
                patterns::yield_to_rivals(&mut found, (pattern, alone(pattern)), (rival, alone(rival)));
            }
            instances.extend(found);
            progress.step();
        }
        self.pass_on_warnings(progress);
        Ok(instances)
    }

    fn renew_candidates(&mut self, pattern: &Pattern, catalog: &[Pattern], progress: &dyn Progress) -> Result<()> {
        let made_from = (self.engine.revision(&pattern.module)?, self.behavior_of(pattern, catalog)?);
        if self.findings.by_pattern.get(&pattern.id).is_none_or(|known| known.made_from != made_from) {
            self.refuse_results_in(pattern)?;
            let places = self.findings.places.get_or_insert_with(|| Places::of(&self.vocabulary.facts));
            let instances = patterns::instances(&mut self.engine, pattern, places, progress)?;
            let found = Candidates { made_from, instances, outcomes: FxHashMap::default() };
            self.findings.by_pattern.insert(pattern.id.clone(), found);
        }
        Ok(())
    }

    fn behaviors(&self, instances: &[Instance]) -> Result<Behaviors> {
        Behaviors::new(self.facts(), &self.patterns()?, instances, &self.setup.java.unsaved)
    }

    /// The static stage. An instance that it rejects becomes weak.
    fn check_models(
        &mut self,
        instances: &mut [Instance],
        depth: usize,
        progress: &dyn Progress,
    ) -> Result<BTreeMap<String, Outcome>> {
        progress.stage("checking behaviour", 0);
        let known = |findings: &Findings, instance: &Instance| {
            let (checked, outcome) =
                findings.by_pattern[&instance.pattern].outcomes.get(&(instance.id.clone(), depth))?;
            (checked == instance).then(|| outcome.clone())
        };
        let new: Vec<Instance> = instances.iter().filter(|it| known(&self.findings, it).is_none()).cloned().collect();
        for (outcome, instance) in self.behaviors(&new)?.check_all(depth)?.into_iter().zip(new) {
            let candidates = self.findings.by_pattern.get_mut(&instance.pattern).expect("the instance came from there");
            candidates.outcomes.insert((instance.id.clone(), depth), (instance, outcome));
        }
        let record = |instance: &mut Instance| {
            let outcome = known(&self.findings, instance)?;
            behavior::record_outcome(instance, &outcome);
            Some((instance.id.clone(), outcome))
        };
        Ok(instances.iter_mut().filter_map(record).collect())
    }

    fn validate_trace(&mut self, instances: &mut [Instance], trace: &Path, progress: &dyn Progress) -> Result<()> {
        let mut reader = Reader::open(trace)?;
        progress.stage("validating the trace", 0);
        let verdicts = self.behaviors(instances)?.validate(&mut reader)?;
        reader.warnings().into_iter().for_each(|warning| progress.warn(warning));
        instances.iter_mut().zip(verdicts).for_each(|(instance, verdict)| behavior::record(instance, verdict));
        self.set_run_verdicts(instances)
    }

    /// Gives each instance the verdict of generated tests, and returns how the search for them went.
    pub fn confirm(
        &mut self,
        instances: &mut [Instance],
        settings: &confirm::Settings,
        progress: &dyn Progress,
    ) -> Result<Vec<Attempt>> {
        let program = confirm::Program { facts: self.facts(), provenance: &self.provenance, inputs: &self.setup.java };
        let attempts = program.confirm(instances, self.behaviors(instances)?, settings, progress)?;
        self.set_run_verdicts(instances).map(|()| attempts)
    }

    /// The instances that have a behaviour, by their places, each with that and the search for it in the code.
    /// With a trace, those that it confirms, with the stretch of the run that does.
    pub fn sequences(
        &self,
        instances: &[Instance],
        depth: usize,
        trace: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Vec<(usize, Property, Outcome)>> {
        progress.stage(if trace.is_some() { "replaying the trace" } else { "checking behaviour" }, 0);
        let behaviors = self.behaviors(instances)?;
        let outcomes: Vec<_> = match trace {
            None => behaviors.check_all(depth)?.into_iter().enumerate().collect(),
            Some(trace) => {
                let shown = |(at, witness): (usize, Witness)| (at, Outcome::Shown(witness));
                behaviors.replay(&mut Reader::open(trace)?, &mut Reader::open(trace)?)?.into_iter().map(shown).collect()
            }
        };
        Ok(outcomes
            .into_iter()
            .filter_map(|(at, outcome)| Some((at, behaviors.behavior(at)?.clone(), outcome)))
            .collect())
    }

    /// For each instance that has a behaviour, the model and the formula for SPIN.
    pub fn promela(&self, instances: &[Instance], depth: usize) -> Result<Vec<Option<String>>> {
        let behaviors = self.behaviors(instances)?;
        (0..instances.len()).map(|at| behaviors.promela(at, depth)).collect()
    }

    /// The one instance that `typed` names: a pattern, and after each `:` one of its anchor classes.
    pub(super) fn named_instance(&mut self, typed: &str, progress: &dyn Progress) -> Result<Instance> {
        let (pattern, anchors) = typed.split_once(':').unwrap_or((typed, ""));
        let anchors = anchors.split(':').filter(|anchor| !anchor.is_empty());
        let anchors = anchors.map(|anchor| self.names().resolve(anchor, Sort::Class)).collect::<Result<Vec<_>>>()?;
        let all = self.candidates(&[pattern.into()], progress)?;
        let has_anchors = |one: &&Instance| anchors.iter().all(|&class| one.anchors().any(|own| own.element == class));
        let is_exact = |one: &&Instance| one.anchors().map(|own| own.element).eq(anchors.iter().copied());
        let fitting: Vec<&Instance> = all.iter().filter(has_anchors).collect();
        let (code, problem, choices) = match (all.iter().find(is_exact), &fitting[..]) {
            (Some(only), _) | (None, &[only]) => return Ok(only.clone()),
            (None, []) => ("unknown-instance", "names no instance", all.iter().collect()),
            (None, _) => ("ambiguous-name", "names more than one instance", fitting),
        };
        let error = Diagnostic::error(code, format!("`{typed}` {problem}"));
        let list: String = choices.iter().take(CHOICES_SHOWN).map(|choice| format!("\n{}", choice.id)).collect();
        Err(if list.is_empty() { error } else { error.help(format!("write one of:{list}")) })
    }
}
