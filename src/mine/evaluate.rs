//! How much of the baseline's behaviour a sharper model rejects (section IV.D of the paper).

use std::collections::VecDeque;

use super::model::{Letter, Model};

const COVERAGE: u32 = 3;
const REPETITIONS: u32 = 10;
/// Random walks may never reach a transition or an end. After this many walks, or steps of one, shortest paths are taken.
const RANDOM_LIMIT: usize = 2_000;

pub struct Evaluation {
    pub baseline_states: usize,
    /// In all repetitions.
    pub walks: u64,
    /// The mean share of the walks that the sharper model rejects.
    pub rejected: f64,
}

/// The transitions of a shortest way from `start` to a state that `is_goal`.
fn shortest_way(model: &Model, start: usize, is_goal: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut entered_by, mut queue) = (vec![None; model.states.len()], VecDeque::from([start]));
    while let Some(state) = queue.pop_front() {
        if is_goal(state) {
            let back =
                std::iter::successors(entered_by[state], |&index: &usize| entered_by[model.transitions[index].from]);
            let mut way: Vec<usize> = back.collect();
            way.reverse();
            return way;
        }
        for index in model.leaving(state) {
            let to = model.transitions[index].to;
            if to != start && entered_by[to].is_none() {
                entered_by[to] = Some(index);
                queue.push_back(to);
            }
        }
    }
    Vec::new()
}

/// Goes on from the end of `walk` at random. In a final state, stopping is as likely as each transition.
fn complete(model: &Model, walk: &mut Vec<usize>, random: &mut fastrand::Rng) {
    let is_final = |state: usize| model.states[state].is_final;
    loop {
        let state = walk.last().map_or(0, |&index| model.transitions[index].to);
        let leaving = model.leaving(state);
        if walk.len() >= RANDOM_LIMIT || leaving.is_empty() {
            return walk.extend(shortest_way(model, state, is_final));
        }
        match random.u32(leaving.start as u32..leaving.end as u32 + u32::from(is_final(state))) as usize {
            stop if stop == leaving.end => return,
            index => walk.push(index),
        }
    }
}

/// Walks from the initial state to a final one, until each transition has been taken often enough.
pub fn walks(model: &Model, random: &mut fastrand::Rng, mut visit: impl FnMut(&mut dyn Iterator<Item = Letter>)) {
    let (mut taken, mut rare, mut count) = (vec![0; model.transitions.len()], 0, 0);
    loop {
        rare += taken[rare..].iter().take_while(|&&times| times >= COVERAGE).count();
        let Some(wanted) = model.transitions.get(rare) else { return };
        let mut walk = Vec::new();
        if count >= RANDOM_LIMIT {
            walk = shortest_way(model, 0, |state| state == wanted.from);
            walk.push(rare);
        }
        complete(model, &mut walk, random);
        walk.iter().for_each(|&index| taken[index] += 1);
        visit(&mut walk.iter().map(|&index| model.transitions[index].letter));
        count += 1;
    }
}

pub fn evaluate(baseline: &Model, sharper: &Model, seed: u64) -> Evaluation {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut evaluation = Evaluation { baseline_states: baseline.states.len(), walks: 0, rejected: 0.0 };
    for _ in 0..REPETITIONS {
        let (mut all, mut rejected) = (0_u32, 0_u32);
        walks(baseline, &mut random, |calls| {
            all += 1;
            rejected += u32::from(!sharper.accepts(calls));
        });
        evaluation.walks += u64::from(all);
        evaluation.rejected += f64::from(rejected) / f64::from(all.max(1) * REPETITIONS);
    }
    evaluation
}
