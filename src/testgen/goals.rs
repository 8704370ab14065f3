//! What a search aims at, and how far a run stayed from it: approach level plus normalised branch distance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::branches::{FlowGraph, ProbeKind};
use super::subject::Subject;
use crate::order::Order;
use crate::symbol::Symbol;

/// Methods are named as in the facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Method(Symbol),
    Line(Symbol, u32),
}

// Levels are in hundredths of a branch that the target depends on. The small steps reward a test that gets further
// before it throws.
const BRANCH: u32 = 100;
const CALL: u32 = 50;
const STEP: u32 = 1;
/// The distance of a run that came to no method from which the goal is reached.
const FAR: f64 = 100.0;
const CALL_DEPTH: usize = 4;
const CALLERS_LIMIT: usize = 200;

/// Places of which a test must reach one.
pub(super) struct Goal {
    /// The flows that hold the places, then those that call them, with the number of calls between.
    pub flows: Vec<(usize, usize)>,
    /// For each spot from which a place can be reached, the approach level.
    levels: FxHashMap<u32, u32>,
    /// The spots that are the goal itself.
    spots: Vec<u32>,
    /// Whether its branch, or the code that follows up to the next, is on an edited line.
    pub is_edited: bool,
}

impl Goal {
    /// None if no target is in the subject's code.
    pub fn of_targets(subject: &Subject, targets: &[Target]) -> Option<Self> {
        let mut places = Vec::new();
        for &target in targets {
            let (Target::Method(method) | Target::Line(method, _)) = target;
            for &index in subject.named.get(&method).into_iter().flatten() {
                let flow = &subject.flows[index];
                let is_wanted = |place: usize| match target {
                    Target::Method(_) => place == 0 && !flow.name.as_str().starts_with("lambda$"),
                    Target::Line(_, line) => flow.nodes[place].line == line,
                };
                places.extend(
                    flow.probes.iter().filter(|it| it.is_line() && is_wanted(it.place)).map(|it| (index, it.place)),
                );
            }
        }
        (!places.is_empty()).then(|| Self::of_places(subject, &places))
    }

    /// One for the entry of a method, one for each way out of its branches, and one for each of their boundaries.
    pub fn of_branches(subject: &Subject, method: Symbol, edited: &[u32]) -> Vec<Self> {
        let mut goals = Vec::new();
        for &index in subject.named.get(&method).into_iter().flatten() {
            let flow = &subject.flows[index];
            let entry = Self::of_places(subject, &[(index, 0)]);
            for probe in flow.probes.iter().filter(|probe| probe.is_branch() || !probe.is_line()) {
                // The ways into the method are the same for all, and only further off.
                let inside = levels(flow, &[(probe.place, 0)]);
                let Some(further) = inside[0] else { continue };
                let mut levels: FxHashMap<_, _> =
                    entry.levels.iter().map(|(&it, level)| (it, level + further)).collect();
                for other in &flow.probes {
                    match inside[other.place].filter(|_| other.kind != ProbeKind::Boundary) {
                        // Another way to the same place is not this one.
                        Some(level) => levels.insert(other.number, level.max(STEP)),
                        None => levels.remove(&other.number),
                    };
                }
                levels.insert(probe.number, 0);
                let is_edited = lines_around(flow, probe.place).any(|line| edited.contains(&line));
                goals.push(Self { flows: entry.flows.clone(), levels, spots: vec![probe.number], is_edited });
            }
        }
        goals
    }

    fn of_places(subject: &Subject, places: &[(usize, usize)]) -> Self {
        let mut goal = Self { flows: Vec::new(), levels: FxHashMap::default(), spots: Vec::new(), is_edited: false };
        let mut sources: Vec<_> = places.iter().map(|&(flow, place)| (flow, place, 0)).collect();
        for depth in 0..=CALL_DEPTH {
            sources.order_by(Ord::cmp);
            let mut callers = Vec::new();
            for group in sources.chunk_by(|left, right| left.0 == right.0) {
                let index = group[0].0;
                if goal.flows.iter().any(|known| known.0 == index) || depth > 0 && goal.flows.len() >= CALLERS_LIMIT {
                    continue;
                }
                let flow = &subject.flows[index];
                let levels = levels(flow, &group.iter().map(|source| (source.1, source.2)).collect::<Vec<_>>());
                let probes = flow.probes.iter().filter(|probe| probe.kind != ProbeKind::Boundary);
                goal.levels.extend(probes.filter_map(|probe| Some((probe.number, levels[probe.place]?))));
                goal.flows.push((index, depth));
                callers.extend(levels[0].into_iter().flat_map(|entry| {
                    subject.callers(index).map(move |(caller, place)| (caller, place, entry + CALL))
                }));
            }
            sources = callers;
        }
        goal.spots = goal.levels.iter().filter(|(_, level)| **level == 0).map(|(&spot, _)| spot).collect();
        goal
    }

    pub fn is_reached(&self, near: &FxHashMap<u32, f64>) -> bool {
        self.spots.iter().any(|spot| near.get(spot) == Some(&0.0))
    }

    /// 0 if the run reached it. `near` has the spots that the run came near, and how near.
    pub fn distance(&self, near: &FxHashMap<u32, f64>) -> f64 {
        let through = |level: u32, apart: f64| {
            // The logarithm keeps large distances apart where x / (x + 1) would round them to 1.
            let apart = apart.ln_1p();
            f64::from(level) / f64::from(BRANCH) + apart / (apart + 1.0)
        };
        if self.levels.len() < near.len() {
            self.levels.iter().filter_map(|(probe, &level)| Some(through(level, *near.get(probe)?))).fold(FAR, f64::min)
        } else {
            near.iter().filter_map(|(probe, &apart)| Some(through(*self.levels.get(probe)?, apart))).fold(FAR, f64::min)
        }
    }
}

/// Those of the branches that lead to `place`, and of the straight code from there.
fn lines_around(flow: &FlowGraph, place: usize) -> impl Iterator<Item = u32> {
    let branches = flow.nodes.iter().filter(move |node| node.next.len() > 1 && node.next.contains(&place));
    let following = |&at: &usize| (flow.nodes[at].next[..] == [at + 1]).then_some(at + 1);
    branches.chain(std::iter::successors(Some(place), following).map(|at| &flow.nodes[at])).map(|node| node.line)
}

/// For each instruction, the least level of a way to one of the `sources`, which have levels of their own.
fn levels(flow: &FlowGraph, sources: &[(usize, u32)]) -> Vec<Option<u32>> {
    // A branch counts if one of its ways leads to no source without going round a loop.
    let mut leads = vec![false; flow.nodes.len()];
    sources.iter().for_each(|&(place, _)| leads[place] = true);
    for (place, node) in flow.nodes.iter().enumerate().rev() {
        leads[place] |= node.next.iter().any(|&next| next > place && leads[next]);
    }
    let mut steps = vec![0; flow.nodes.len()];
    flow.probes.iter().filter(|probe| probe.is_line()).for_each(|probe| steps[probe.place] = STEP);
    let mut earlier = vec![Vec::new(); flow.nodes.len()];
    for (place, node) in flow.nodes.iter().enumerate() {
        let counts = node.next.len() > 1 && node.next.iter().any(|&next| next <= place || !leads[next]);
        node.next.iter().for_each(|&next| earlier[next].push((place, if counts { BRANCH } else { 0 } + steps[next])));
    }
    flow.handlers.iter().for_each(|&(covered, handler)| earlier[handler].push((covered, BRANCH)));

    let mut levels = vec![None; flow.nodes.len()];
    let mut nearest: BinaryHeap<_> = sources.iter().map(|&(place, level)| Reverse((level, place))).collect();
    while let Some(Reverse((level, place))) = nearest.pop() {
        if levels[place].is_none() {
            levels[place] = Some(level);
            nearest.extend(earlier[place].iter().map(|&(before, cost)| Reverse((level + cost, before))));
        }
    }
    levels
}
