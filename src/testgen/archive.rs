//! The tests that are worth varying in a search for coverage, kept by goal so that a rare goal gets as many turns as a
//! common one.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::goals::Goal;
use super::jvm::Run;
use super::test::Test;

/// The most tests that are kept for a goal which has been reached, and for one that has not.
const REACHING: usize = 200;
const NEAREST: usize = 8;
/// That the goal to work on is an edited one.
const EDITED_CHANCE: f64 = 0.75;

struct Shelf {
    /// Of all its tests from the goal.
    distance: f64,
    tests: Vec<std::rc::Rc<Test>>,
    /// How often one of them was drawn since the goal came nearer.
    draws: usize,
}

pub struct Archive<'g> {
    goals: &'g [Goal],
    shelves: Vec<Shelf>,
    /// The sets of goals that single tests have reached.
    paths: FxHashSet<Vec<bool>>,
    /// What the tests that reached a goal have reached anywhere.
    probes: FxHashSet<u32>,
}

impl<'g> Archive<'g> {
    pub fn new(goals: &'g [Goal]) -> Self {
        let shelves = goals.iter().map(|_| Shelf { distance: f64::MAX, tests: Vec::new(), draws: 0 }).collect();
        Self { goals, shelves, paths: FxHashSet::default(), probes: FxHashSet::default() }
    }

    /// `path` says which goals the run reached, and `distances` how far it stayed from those that no test has.
    pub fn add(&mut self, test: &Test, run: &Run, path: &[bool], distances: &[f64], is_seed: bool, rng: &mut Rng) {
        if !path.contains(&true) {
            return;
        }
        let known = self.probes.len();
        self.probes.extend(run.probes());
        let is_new = self.paths.insert(path.to_vec()) || self.probes.len() > known || is_seed;
        let mut shared = None;
        for ((shelf, &is_reached), &distance) in self.shelves.iter_mut().zip(path).zip(distances) {
            let distance = if is_reached { 0.0 } else { distance };
            if !is_reached && shelf.distance == 0.0 || distance > shelf.distance {
                continue;
            } else if distance < shelf.distance {
                *shelf = Shelf { distance, tests: Vec::new(), draws: 0 };
            } else if !is_new {
                continue;
            }
            if shelf.tests.len() >= if is_reached { REACHING } else { NEAREST } {
                shelf.tests.swap_remove(rng.usize(..shelf.tests.len()));
            }
            shelf.tests.push(shared.get_or_insert_with(|| std::rc::Rc::new(test.clone())).clone());
        }
    }

    /// Of two goals the one that has had fewer turns, and of two of its tests the shorter.
    pub fn draw(&mut self, rng: &mut Rng) -> Option<&Test> {
        let mut filled: Vec<usize> = (0..self.goals.len()).filter(|&it| !self.shelves[it].tests.is_empty()).collect();
        if rng.f64() < EDITED_CHANCE && filled.iter().any(|&it| self.goals[it].is_edited) {
            filled.retain(|&it| self.goals[it].is_edited);
        }
        let goals = [*rng.choice(&filled)?, *rng.choice(&filled)?];
        let goal = goals.into_iter().min_by_key(|&it| self.shelves[it].draws)?;
        let shelf = &mut self.shelves[goal];
        shelf.draws += 1;
        let tests = [rng.choice(&shelf.tests)?, rng.choice(&shelf.tests)?];
        tests.into_iter().min_by_key(|test| test.statements.len()).map(|test| &**test)
    }
}
