//! A class's model: what its objects did, seen through the fields that make states.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::ModelBuilder;
use super::generalise::{Edges, generalise, letter};
use super::model::{DroppedMonitor, Model, Omission, State, Transition};
use super::naming;
use super::relevance::{Basis, Column, Judgement};
use crate::diagnostic::Diagnostic;
use crate::facts::hierarchy::reachable;
use crate::order::{Order, Ordered};

/// States are numbered by a breadth-first search in the order of names, so the order of events does not show.
pub fn model(builder: &ModelBuilder, judgement: &Judgement) -> Model {
    let mut first_with = FxHashMap::default();
    let merged: Vec<usize> = judgement
        .labels
        .iter()
        .enumerate()
        .map(|(at, label)| *first_with.entry((at == 0, label)).or_insert(at))
        .collect();
    let (mut edges, mut endings) = (Edges::new(), vec![0; merged.len()]);
    for (&(from, to, call), &counts) in &builder.transitions {
        edges.entry((merged[from as usize], letter(builder, call), merged[to as usize])).or_default().join(counts);
    }
    merged.iter().zip(&builder.endings).for_each(|(&state, count)| endings[state] += count);
    let getters = if builder.is_selective { generalise(builder, judgement, &merged, &mut edges) } else { Vec::new() };

    // Whether an object must be closed depends on what it was given, and `resource-leak` knows that.
    let closing = edges.keys().filter(|edge| judgement.basis == Basis::Many && naming::closes(edge.1.signature));
    let can_close: FxHashSet<usize> = closing.map(|edge| edge.0).collect();

    let kept = || {
        judgement.names.iter().zip(&judgement.columns).filter_map(|(name, column)| Some((name, column.as_ref().ok()?)))
    };
    let values =
        |state: usize| Vec::from_iter(kept().filter(|_| state != 0).map(|(_, column)| column.at(state).clone()));
    let mut transitions: Vec<Transition> = edges
        .into_iter()
        .map(|((from, letter, to), counts)| Transition { from, letter, to, count: counts.all })
        .collect();
    transitions.order_by_key(|transition| (transition.from, transition.letter, values(transition.to)));
    let successors = |state| {
        let leaving = &transitions[transitions.partition_point(|transition| transition.from < state)..];
        leaving.iter().take_while(move |transition| transition.from == state).map(|transition| transition.to)
    };
    let order: Vec<usize> = reachable([0], successors).collect();
    let numbers: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
    let renumbered =
        |it: Transition| Some(Transition { from: *numbers.get(&it.from)?, to: *numbers.get(&it.to)?, ..it });
    let transitions = transitions.into_iter().filter_map(renumbered).distinct();

    let state = |&state: &usize| State {
        label: judgement.labels[state].clone(),
        values: values(state),
        endings: endings[state],
        is_final: endings[state] > 0 || can_close.contains(&state),
    };
    let omitted = judgement
        .names
        .iter()
        .zip(&judgement.columns)
        .filter_map(|(name, column)| Some((name.clone(), *column.as_ref().err()?)));
    let dropped = builder.lapses.iter().map(|(&(field, _), (lapse, count))| DroppedMonitor {
        field: judgement.names[field as usize].clone(),
        lapse: lapse.clone(),
        count: *count,
    });
    Model {
        class: builder.class.as_str(),
        fields: kept().map(|(name, _)| name.clone()).collect(),
        states: order.iter().map(state).collect(),
        transitions,
        getters,
        is_generalised: judgement.basis != Basis::Seen,
        omitted: omitted.filter(|(_, omission)| *omission != Omission::Implied).collect(),
        dropped: dropped.collect(),
        related_results: builder
            .related_results
            .iter()
            .map(|(method, related)| (method.as_str(), related.as_str()))
            .distinct(),
        subclasses: builder.subclasses.iter().copied().collect(),
    }
}

/// Names the fields whose leaving out merges the most states, one after the other.
pub fn too_many_states(builder: &ModelBuilder, judgement: &Judgement, limit: usize) -> Diagnostic {
    let columns = judgement.names.iter().zip(&judgement.columns).skip(builder.is_selective.into());
    let mut varying: Vec<(&String, &Column)> =
        columns.filter_map(|(name, it)| Some((name, it.as_ref().ok().filter(|it| it.values.len() > 1)?))).collect();
    let left = |varying: &[(&String, &Column)], without: Option<usize>| {
        let others = || varying.iter().enumerate().filter(move |(at, _)| Some(*at) != without);
        let values = |state: usize| Vec::from_iter(others().map(|(_, field)| field.1.of_state[state]));
        1 + (1..judgement.labels.len()).map(values).collect::<FxHashSet<_>>().len()
    };
    let (mut causes, mut flags) = (Vec::new(), Vec::new());
    while causes.len() < 8 && left(&varying, None) > limit.div_ceil(4).max(2) {
        let Some(best) = (0..varying.len()).min_by_key(|&at| left(&varying, Some(at))) else { break };
        let name = varying.remove(best).0;
        causes.push(format!(
            "{} `{name}` ({})",
            if causes.is_empty() { "without" } else { "then" },
            left(&varying, None)
        ));
        flags.push(format!("--ignore-field {name}"));
    }
    let error = Diagnostic::error(
        "too-many-states",
        format!("the model of {} outgrows the limit of {limit} states", builder.class),
    );
    if causes.is_empty() {
        return error.help("raise --max-states");
    }
    error
        .help(format!("these fields cause it; so many states are left {}", causes.join(", ")))
        .help(format!("try {}, or raise --max-states", flags.join(" ")))
}
