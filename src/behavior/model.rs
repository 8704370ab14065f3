//! The model that is checked: a graph whose paths are the slices that an instance of the behaviour can have.
//!
//! A node is a point of the interactions together with the objects that the parameters stand for so far. Objects
//! are told apart within one call of an entry; between two such calls they may be any.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Cut;
use super::interactions::{Interactions, OUTSIDE, Point};
use super::messages::{Binding, Object, Reading};

const MAX_NODES: usize = 50_000;
/// A message with more doubtful readings than this is taken for one of them at a time.
const MAX_DOUBTS: usize = 4;
/// A witness within one call of an entry says more, as its objects are known to be the same.
const ENTRY_COST: usize = 8;

pub type Events = SmallVec<[usize; 2]>;

pub struct Edge {
    pub to: usize,
    /// Sorted; none for a step that the slice does not show.
    pub events: Events,
    pub message: Option<usize>,
    /// About how many arrows it adds to a witness.
    pub cost: usize,
}

/// A path begins and ends at node 0.
pub struct Model {
    pub edges: Vec<Vec<Edge>>,
    pub bindings: Vec<Binding>,
    pub cut: Option<Cut>,
}

impl Model {
    pub fn new(interactions: &Interactions) -> Self {
        let mut leaving = vec![Vec::new(); interactions.points];
        interactions.edges.iter().for_each(|&(from, to, message)| leaving[from].push((to, message)));
        let mut nodes: Vec<(Point, Binding)> = vec![(OUTSIDE, Binding::default())];
        let mut ids = FxHashMap::from_iter([(nodes[0], 0)]);
        let mut model = Self { edges: Vec::new(), bindings: Vec::new(), cut: interactions.cut };
        while let Some(&(point, binding)) = nodes.get(model.edges.len()) {
            let mut edges = Vec::new();
            for &(to, message) in &leaving[point] {
                let ways = match message {
                    Some(message) => model.ways_to_read(&interactions.messages[message].readings, binding),
                    None => smallvec![(Events::new(), binding)],
                };
                for (events, binding) in ways {
                    let node = (to, if to == OUTSIDE { Binding::default() } else { binding });
                    if nodes.len() >= MAX_NODES && !ids.contains_key(&node) {
                        model.cut.get_or_insert(Cut::Size);
                        continue;
                    }
                    let to = *ids.entry(node).or_insert_with(|| {
                        nodes.push(node);
                        nodes.len() - 1
                    });
                    let shown = message.filter(|_| !events.is_empty()).map(|at| interactions.messages[at].frame);
                    let arrows = shown.map_or(0, |frame| 1 + interactions.frames[frame].depth);
                    edges.push(Edge { to, events, message, cost: arrows + if to == 0 { ENTRY_COST } else { 0 } });
                }
            }
            model.edges.push(edges);
            model.bindings.push(binding);
        }
        model
    }

    /// Each set of events that a message can be at once, with the binding afterwards.
    fn ways_to_read(&mut self, readings: &[Reading], binding: Binding) -> SmallVec<[(Events, Binding); 2]> {
        let is_bound = |(named, known): (&Option<Object>, &Option<Object>)| {
            named.is_none_or(|named| known.is_some_and(|known| known.id == named.id && !known.repeated))
        };
        let possible = readings.iter().filter(|reading| extend(binding, reading).is_some());
        let (sure, doubtful): (Vec<&Reading>, Vec<&Reading>) =
            possible.partition(|reading| reading.is_sure && reading.objects.iter().zip(&binding).all(is_bound));
        let choices: Vec<SmallVec<[&Reading; 2]>> = if doubtful.len() > MAX_DOUBTS {
            self.cut.get_or_insert(Cut::Size);
            doubtful.iter().map(|&reading| smallvec![reading]).chain([SmallVec::new()]).collect()
        } else {
            subsets(&doubtful).collect()
        };
        let mut ways = SmallVec::new();
        for chosen in choices {
            let mut events: Events = sure.iter().chain(&chosen).map(|reading| reading.event).collect();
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

/// `None` if the reading's objects cannot be those of the instance.
fn extend(mut binding: Binding, reading: &Reading) -> Option<Binding> {
    for (at, object) in reading.objects.iter().enumerate().filter_map(|(at, object)| Some((at, (*object)?))) {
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
