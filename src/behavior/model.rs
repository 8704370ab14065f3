//! The model that is checked: a graph whose paths are the slices that an instance of the behaviour can have.
//!
//! A node is a point of the interactions together with the objects that the parameters stand for so far. Objects
//! are told apart within one call of an entry; between two such calls they may be any.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Cut;
use super::interactions::{Interactions, OUTSIDE, Point};
use super::messages::{Binding, EventMatch, Object};

const MAX_NODES: usize = 50_000;
/// For a message with more uncertain matches than this, only one is tried at a time, and not each subset.
const MAX_UNCERTAIN: usize = 4;
/// A witness within one call of an entry says more, as its objects are known to be the same.
const ENTRY_COST: usize = 8;

pub type Events = SmallVec<[usize; 2]>;

/// To a point, perhaps with a message.
type Step = (Point, Option<usize>);

#[derive(Clone)]
pub struct Edge {
    pub to: usize,
    /// Sorted; none for a step that the slice does not show.
    pub events: Events,
    pub message: Option<usize>,
    /// About how many arrows it adds to a witness.
    pub cost: usize,
}

/// A path begins and ends at node 0. A node's edges are made when they are first asked for, as a search that finds a
/// short witness sees few of them.
pub struct Model<'i> {
    interactions: &'i Interactions,
    /// By point.
    leaving: Vec<SmallVec<[Step; 2]>>,
    nodes: Vec<(Point, Binding)>,
    ids: FxHashMap<(Point, Binding), usize>,
    /// By node: its place in `edges`.
    unfolded: Vec<Option<Range<usize>>>,
    edges: Vec<Edge>,
    pub cut: Option<Cut>,
}

impl<'i> Model<'i> {
    pub fn new(interactions: &'i Interactions) -> Self {
        let mut leaving = vec![SmallVec::new(); interactions.points];
        interactions.edges.iter().for_each(|&(from, to, message)| leaving[from].push((to, message)));
        let start = (OUTSIDE, Binding::default());
        let (nodes, ids) = (vec![start], FxHashMap::from_iter([(start, 0)]));
        Self { interactions, leaving, nodes, ids, unfolded: vec![None], edges: Vec::new(), cut: interactions.cut }
    }

    pub fn binding(&self, node: usize) -> Binding {
        self.nodes[node].1
    }

    pub fn edges(&mut self, node: usize) -> &[Edge] {
        let range = self.unfolded[node].clone().unwrap_or_else(|| self.unfold(node));
        &self.edges[range]
    }

    fn unfold(&mut self, from: usize) -> Range<usize> {
        let (Interactions { messages, frames, .. }, (point, binding)) = (self.interactions, self.nodes[from]);
        let first = self.edges.len();
        for (to, message) in self.leaving[point].clone() {
            let ways = match message {
                Some(message) => self.event_sets(&messages[message].event_matches, binding),
                None => smallvec![(Events::new(), binding)],
            };
            for (events, binding) in ways {
                let Some(to) = self.node(to, binding) else { continue };
                let shown = message.filter(|_| !events.is_empty()).map(|at| messages[at].frame);
                let arrows = shown.map_or(0, |frame| 1 + frames[frame].depth);
                // An entry is paid for at its start, so that no search tries a second before it must.
                self.edges.push(Edge { to, events, message, cost: arrows + if from == 0 { ENTRY_COST } else { 0 } });
            }
        }
        self.unfolded[from] = Some(first..self.edges.len());
        first..self.edges.len()
    }

    /// `None` if it would be one too many.
    fn node(&mut self, point: Point, binding: Binding) -> Option<usize> {
        if point == OUTSIDE {
            return Some(0);
        }
        match self.ids.entry((point, binding)) {
            Entry::Occupied(known) => Some(*known.get()),
            Entry::Vacant(_) if self.nodes.len() >= MAX_NODES => {
                self.cut.get_or_insert(Cut::Size);
                None
            }
            Entry::Vacant(new) => {
                self.nodes.push((point, binding));
                self.unfolded.push(None);
                Some(*new.insert(self.nodes.len() - 1))
            }
        }
    }

    /// Each set of events that a message can be at once, with the binding afterwards.
    fn event_sets(&mut self, event_matches: &[EventMatch], binding: Binding) -> SmallVec<[(Events, Binding); 2]> {
        let is_bound = |(named, known): (&Option<Object>, &Option<Object>)| {
            named.is_none_or(|named| known.is_some_and(|known| known.id == named.id && !known.repeated))
        };
        let possible = event_matches.iter().filter(|matched| extend(binding, matched).is_some());
        let (certain, uncertain): (Vec<&EventMatch>, Vec<&EventMatch>) =
            possible.partition(|matched| matched.is_certain && matched.objects.iter().zip(&binding).all(is_bound));
        let choices: Vec<SmallVec<[&EventMatch; 2]>> = if uncertain.len() > MAX_UNCERTAIN {
            self.cut.get_or_insert(Cut::Size);
            uncertain.iter().map(|&matched| smallvec![matched]).chain([SmallVec::new()]).collect()
        } else {
            subsets(&uncertain).collect()
        };
        let mut ways = SmallVec::new();
        for chosen in choices {
            let mut events: Events = certain.iter().chain(&chosen).map(|matched| matched.event).collect();
            events.sort_unstable();
            events.dedup();
            if let Some(way) = chosen.into_iter().try_fold(binding, extend).map(|binding| (events, binding))
                && !ways.contains(&way)
            {
                ways.push(way);
            }
        }
        ways
    }
}

/// The empty one first.
pub fn subsets<T: Copy>(items: &[T]) -> impl Iterator<Item = SmallVec<[T; 2]>> {
    let subset = |bits: usize| (0..items.len()).filter(|at| bits & (1 << at) != 0).map(|at| items[at]).collect();
    (0..1 << items.len()).map(subset)
}

/// `None` if the match's objects cannot be those of the instance.
fn extend(mut binding: Binding, matched: &EventMatch) -> Option<Binding> {
    for (at, object) in matched.objects.iter().enumerate().filter_map(|(at, object)| Some((at, (*object)?))) {
        let is_same = |known: &Option<Object>| known.is_some_and(|known| known.id == object.id && !known.repeated);
        if binding.iter().enumerate().any(|(other, known)| other != at && is_same(known)) {
            return None;
        }
        if !binding[at].get_or_insert(object).may_be(object) {
            return None;
        }
    }
    Some(binding)
}
