//! The genetic algorithm: tournament selection, crossover and mutation over tests.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::breeder::Breeder;
use super::goals::{Goal, Target};
use super::jvm::{Jvm, Mode, Outcome};
use super::seeds::Seeds;
use super::subject::Subject;
use super::test::{Input, Test};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::symbol::Symbol;

const POPULATION: usize = 40;
const TOURNAMENT: usize = 5;
/// That the best of a tournament wins; else the next has the same chance.
const WINNING_CHANCE: f64 = 0.8;
const CROSSOVER_CHANCE: f64 = 0.25;
const NEWCOMER_CHANCE: f64 = 0.1;
/// The population starts again after this many tests that are no better than its best.
const STAGNATION_LIMIT: usize = 1500;
/// The search gives up when its tests have ended this many JVMs.
const CRASH_LIMIT: usize = 2;
/// Longer tests lose ties.
const PREFERRED_LENGTH: usize = 20;

/// That a test is a small change to one of the archive, in a search for coverage.
const ARCHIVE_CHANCE: f64 = 0.7;

/// In a search for coverage, three in four of these first tests are seeds, and then one in four.
const EARLY_TESTS: usize = 400;

/// What is known of where to look, besides the code of the goals.
#[derive(Default)]
pub struct Hints {
    pub seeds: Seeds,
    /// Those that matter most.
    pub literals: Vec<Input>,
    /// The names of fields that matter, in lists of which each matters as much as all before it.
    pub fields: Vec<Vec<Symbol>>,
    /// For a method, the lines that matter most.
    pub lines: FxHashMap<Symbol, Vec<u32>>,
    /// Methods that lead to the goals, by how many calls lie between.
    pub callers: Vec<Vec<Symbol>>,
    /// Tests may use only what a client of the program can.
    pub is_public: bool,
}

/// A search stops at whichever comes first. One that stops by the count repeats exactly with its seed.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub time: Duration,
    pub tests: usize,
}

pub struct Search<'s> {
    pub subject: &'s Subject,
    /// Classes whose objects are preferred, besides those of the targets.
    pub players: Vec<Symbol>,
    pub hints: &'s Hints,
    pub seed: u64,
    pub budget: Budget,
    /// Makes every test anew, with no selection: the baseline that the search is measured against.
    pub is_random: bool,
}

/// A test that has been run.
pub struct Trial<'t> {
    pub test: &'t Test,
    /// How many goals it reached.
    pub reached: usize,
    /// Whether it reached all that any test has, or that are still open.
    pub is_complete: bool,
    /// Whether it was the first to reach a goal.
    pub is_first: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub tests: usize,
    /// How many goals there are in the subject's code, and how many some test reached.
    pub goals: usize,
    pub reached: usize,
    pub crashes: usize,
}

impl Effort {
    pub fn has_given_up(&self) -> bool {
        self.crashes >= CRASH_LIMIT
    }

    /// The goals stay those of the first search that had any.
    pub fn add(&mut self, later: Self) {
        let first = if self.goals == 0 { later } else { *self };
        *self = Self { tests: self.tests + later.tests, crashes: self.crashes + later.crashes, ..first };
    }
}

struct Individual {
    test: Test,
    distances: Vec<f64>,
    /// What breaks ties: the statements that threw, and excess length.
    penalty: usize,
}

impl Individual {
    fn fitness(&self, open: &[usize]) -> (f64, usize) {
        (open.iter().map(|&goal| self.distances[goal]).sum(), self.penalty)
    }
}

/// Says whether the search is over.
pub type Judge<'j> = dyn FnMut(&mut Jvm, &Trial) -> Result<bool> + 'j;

impl Search<'_> {
    /// Looks for single tests that reach one target of each list, and shows `judge` every test that it runs.
    pub fn reach_together(&self, jvm: &mut Jvm, targets: &[Vec<Target>], judge: &mut Judge) -> Result<Effort> {
        let goals: Vec<Goal> = targets.iter().filter_map(|targets| Goal::of_targets(self.subject, targets)).collect();
        self.evolve(jvm, &goals, false, Instant::now(), judge)
    }

    /// Looks for tests that between them enter each method and take each way out of its branches, and goes on to
    /// vary those that take new paths. It starts from the static state that earlier tests left.
    pub fn cover(&self, jvm: &mut Jvm, methods: &[Symbol], judge: &mut Judge) -> Result<Effort> {
        let start = Instant::now();
        let lines = |method| self.hints.lines.get(&method).map_or(&[][..], Vec::as_slice);
        let goals: Vec<Goal> = methods.iter().flat_map(|&it| Goal::of_branches(self.subject, it, lines(it))).collect();
        self.evolve(jvm, &goals, true, start, judge)
    }

    fn evolve(
        &self,
        jvm: &mut Jvm,
        goals: &[Goal],
        retires_goals: bool,
        start: Instant,
        judge: &mut Judge,
    ) -> Result<Effort> {
        let mut breeder = Breeder::new(self.subject, goals, &self.players, self.hints, self.seed);
        let mut seeds = self.hints.seeds.sequences.iter();
        let mut archive = Archive::new(goals);
        let mut effort = Effort { goals: goals.len(), ..Effort::default() };
        if !breeder.can_call() && seeds.len() == 0 {
            return Ok(effort);
        }
        if retires_goals { jvm.open_once(self.subject) } else { jvm.open(self.subject) }?;
        let all: Vec<usize> = (0..goals.len()).collect();
        let (mut open, mut ever_reached) = (all.clone(), vec![false; goals.len()]);
        // Sorted, the fittest first.
        let mut population: Vec<Individual> = Vec::new();
        let (mut stale, mut is_climbing) = (0, 0u8);
        while effort.tests < self.budget.tests && start.elapsed() < self.budget.time && !effort.has_given_up() {
            let aims = if open.is_empty() { &all } else { &open };
            // Hill climbing: after a smaller branch distance, the best test's literals are mutated further.
            let mutated =
                population.first().filter(|_| is_climbing > 0).and_then(|best| breeder.mutate_literal(&best.test));
            is_climbing = is_climbing.saturating_sub(1);
            let was_mutated = mutated.is_some();
            // Seeds take turns with the rest, as there may be more than there is time for.
            let is_early = !retires_goals || effort.tests < EARLY_TESTS;
            let is_turn = !was_mutated && (effort.tests % 4 != 3) == is_early;
            let seed = is_turn.then(|| seeds.find_map(|it| breeder.adopt(it))).flatten();
            let is_seed = seed.is_some();
            let test = mutated.or(seed).unwrap_or_else(|| match archive.draw(&mut breeder.rng) {
                Some(parent) if breeder.rng.f64() < ARCHIVE_CHANCE => breeder.vary(parent, aims),
                _ => breed(&mut breeder, &population, aims),
            });
            effort.tests += 1;
            let Some(run) = jvm.run(self.subject, &test, Mode::SEARCH)? else {
                effort.crashes += 1;
                continue;
            };
            let path: Vec<bool> = goals.iter().map(|goal| goal.is_reached(&run.near)).collect();
            let mut distances = vec![0.0; goals.len()];
            open.iter().for_each(|&goal| distances[goal] = goals[goal].distance(&run.near));
            let reached = path.iter().filter(|&&is_reached| is_reached).count();
            ever_reached.iter_mut().zip(&path).for_each(|(ever, is_reached)| *ever |= is_reached);
            if retires_goals {
                archive.add(&test, &run, &path, &distances, is_seed, &mut breeder.rng);
            }
            let before = std::mem::replace(&mut effort.reached, ever_reached.iter().filter(|&&ever| ever).count());
            let is_first = before < effort.reached;
            let is_complete = if retires_goals { effort.reached == goals.len() } else { reached == goals.len() };
            if judge(jvm, &Trial { test: &test, reached, is_complete, is_first })? {
                break;
            }
            if retires_goals && is_first {
                open.retain(|&goal| !ever_reached[goal]);
                population.order_by(|left, right| left.fitness(&open).0.total_cmp(&right.fitness(&open).0));
            }
            if self.is_random {
                continue;
            }
            let failures = run.outcomes.iter().filter(|outcome| !matches!(outcome, Outcome::Returned(_))).count();
            let child = Individual {
                penalty: failures + test.statements.len().saturating_sub(PREFERRED_LENGTH) / 8,
                test,
                distances,
            };
            let fitness = child.fitness(&open);
            let gain = population.first().map_or(1.0, |best| best.fitness(&open).0 - fitness.0);
            stale = if gain > 0.0 { 0 } else { stale + 1 };
            if gain > 0.0 && population.len() >= POPULATION && (was_mutated || gain < 0.5) {
                is_climbing = 60;
            }
            // It goes before its equals, so that the population drifts across plateaus.
            let place = population.partition_point(|other| other.fitness(&open) < fitness);
            population.insert(place, child);
            population.truncate(if stale >= STAGNATION_LIMIT { 0 } else { POPULATION });
        }
        Ok(effort)
    }
}

fn breed(breeder: &mut Breeder, population: &[Individual], aims: &[usize]) -> Test {
    if population.len() < POPULATION || breeder.rng.f64() < NEWCOMER_CHANCE {
        return breeder.random(aims);
    }
    let select = |breeder: &mut Breeder| {
        let mut drawn = [0; TOURNAMENT].map(|_| breeder.rng.usize(..population.len()));
        drawn.sort_unstable();
        &population[drawn.into_iter().find(|_| breeder.rng.f64() < WINNING_CHANCE).unwrap_or(drawn[0])].test
    };
    let mut child = select(breeder).clone();
    if breeder.rng.f64() < CROSSOVER_CHANCE {
        let other = select(breeder);
        child = breeder.cross(&child, other);
    }
    loop {
        child = breeder.mutate(&child, aims);
        if breeder.rng.f64() < 0.6 {
            return child;
        }
    }
}
