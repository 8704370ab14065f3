//! Which fields make states. A field does if the runs show that its value decides what may be called.
//!
//! Classes are judged from the bottom up: the value of a field that holds a mined object is that object's state.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bans::{Field, Meaning, Names};
use super::builder::{CLOSED, INITIAL, ModelBuilder};
use super::code::{self, Code};
use super::evidence::{Evidence, Name};
use super::model::{Abstract, Omission};
use super::specs::Specs;
use crate::order::{Ordered, groups};

/// Fewer objects show too little to rule a field out, so their fields are kept while the model stays small.
const FEW_OBJECTS: u64 = 10;
const FEW_STATES: usize = 8;
/// One in so many is an exception, and no habit.
pub const RARE: u64 = 10;

/// What a model allows besides the calls that were seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// No more than getters and setters, as in the paper.
    Seen,
    /// With few objects, what was never done at a value is the only sign that it must not be.
    Few,
    /// Each call against which there is no evidence.
    Many,
}

/// The values of one field.
#[derive(Clone)]
pub struct Column {
    /// By the builder's states, a place in `values`. That of the initial state means nothing.
    pub of_state: Vec<usize>,
    pub values: Vec<Abstract>,
}

impl Column {
    /// `values` are those of the states after the initial one.
    fn new(values: Vec<Abstract>) -> Self {
        let distinct: Vec<Abstract> = values.iter().distinct().into_iter().cloned().collect();
        let places = values.iter().map(|value| distinct.binary_search(value).unwrap_or(0));
        Self { of_state: [0].into_iter().chain(places).collect(), values: distinct }
    }

    /// With one value for all those that are not `apart`.
    pub fn merged(&self, apart: &[bool]) -> Self {
        let others: Vec<&Abstract> =
            self.values.iter().zip(apart).filter(|(_, apart)| !**apart).map(|it| it.0).collect();
        let joined = match others[..] {
            [only] => only.clone(),
            _ => Abstract::Several(others.into_iter().cloned().collect()),
        };
        let value = |&place: &usize| if apart[place] { self.values[place].clone() } else { joined.clone() };
        Self::new(self.of_state[1..].iter().map(value).collect())
    }

    /// With one value for the states that are `chosen`.
    fn joined_in(&self, chosen: &[bool]) -> Self {
        let states = || 1..self.of_state.len();
        let values = states().filter(|&state| chosen[state]).map(|state| self.of_state[state]).distinct();
        let value =
            |state: usize| if chosen[state] && values.len() > 1 { Abstract::Any } else { self.at(state).clone() };
        Self::new(states().map(value).collect())
    }

    pub fn at(&self, state: usize) -> &Abstract {
        &self.values[self.of_state[state]]
    }
}

/// A field's values, or why it makes no states.
pub type Kept = Result<Column, Omission>;

/// What is decided of a class's fields.
pub struct Judgement {
    pub names: Vec<String>,
    /// For each field. One that never varies is kept.
    pub columns: Vec<Kept>,
    /// By the builder's states, a phrase about the fields that make states. Equal phrases are one state.
    pub labels: Vec<String>,
    pub basis: Basis,
    /// By the builder's states, whether `close` has ended the object's work.
    pub closed: Vec<bool>,
    /// For fields, by value: the names of the calls that are not allowed there.
    bans: Vec<(Column, Vec<Names>)>,
}

impl Judgement {
    fn new(names: Vec<String>, columns: Vec<Kept>, states: usize, basis: Basis) -> Self {
        let varying = || {
            names
                .iter()
                .zip(&columns)
                .filter_map(|(name, it)| Some((name, it.as_ref().ok().filter(|it| it.values.len() > 1)?)))
        };
        let label = |state| match state {
            0 => "initial".to_owned(),
            _ if varying().next().is_none() => "alive".to_owned(),
            _ => varying()
                .filter(|it| *it.1.at(state) != Abstract::Any)
                .map(|(name, column)| phrase(name, column.at(state)))
                .join(", "),
        };
        Self {
            labels: (0..states).map(label).collect(),
            names,
            columns,
            basis,
            closed: vec![false; states],
            bans: Vec::new(),
        }
    }

    /// Whether a field speaks against the call in one of the builder's states.
    pub fn bans(&self, state: usize, name: Name) -> bool {
        self.bans.iter().any(|(column, by_value)| by_value[column.of_state[state]].contains(&name))
    }

    pub fn state_count(&self) -> usize {
        self.labels.iter().collect::<FxHashSet<_>>().len()
    }
}

fn phrase(field: &str, value: &Abstract) -> String {
    let of_value = |value: &Abstract| match value {
        Abstract::Monitored(state) => format!("[{state}]"),
        other => other.name(),
    };
    match value {
        Abstract::True if field == CLOSED => format!("after {field}"),
        Abstract::False if field == CLOSED => format!("before {field}"),
        Abstract::True => field.to_owned(),
        Abstract::False => format!("not {field}"),
        Abstract::Constant(name) => format!("{field} = {name}"),
        Abstract::Several(values) => format!("{field} {}", values.iter().map(of_value).join(" or ")),
        other => format!("{field} {}", of_value(other)),
    }
}

/// Judges each class once, after its parts.
pub struct Judge<'j> {
    builders: &'j [ModelBuilder],
    specs: &'j Specs,
    pub judgements: FxHashMap<u32, Judgement>,
}

impl<'j> Judge<'j> {
    pub fn new(builders: &'j [ModelBuilder], specs: &'j Specs) -> Self {
        Self { builders, specs, judgements: FxHashMap::default() }
    }

    pub fn judge(&mut self, class: u32) -> &Judgement {
        let mut pending = vec![class];
        while let Some(&next) = pending.last() {
            match self.builders[next as usize].parts.iter().find(|part| !self.judgements.contains_key(part)) {
                _ if self.judgements.contains_key(&next) => _ = pending.pop(),
                Some(&part) => pending.push(part),
                None => _ = self.judgements.insert(next, self.decide(&self.builders[next as usize])),
            }
        }
        &self.judgements[&class]
    }

    fn column(&self, builder: &ModelBuilder, field: usize, codes: &[Code]) -> Column {
        let distinct = codes.iter().copied().distinct();
        let specs_here =
            distinct.iter().filter(|&&it| code::is_of_spec(it)).map(|&it| self.specs.state(it).spec).distinct();
        let monitored = |code| match code::part_of(code) {
            Some((part, state)) => {
                let (is_whole, label) =
                    (!self.builders[part as usize].has_overflowed(), &self.judgements[&part].labels[state as usize]);
                (is_whole && state != INITIAL && label != "alive").then(|| label.clone())
            }
            None => Some(match self.specs.state(code) {
                state if specs_here.len() > 1 => {
                    format!("{} of {}", state.name, self.specs.all[state.spec].property.name)
                }
                state => state.name.clone(),
            }),
        };
        let type_name = builder.fields[field].type_name.as_str();
        let meanings: FxHashMap<Code, Abstract> = distinct
            .iter()
            .map(|&it| (it, code::meaning(it, type_name, distinct.iter().copied(), &builder.constants, monitored)))
            .collect();
        Column::new(codes.iter().map(|code| meanings[code].clone()).collect())
    }

    fn decide(&self, builder: &ModelBuilder) -> Judgement {
        let (names, states) = (builder.field_names(), builder.endings.len());
        let codes: Vec<Vec<Code>> = (0..names.len()).map(|field| builder.column(field)).collect();
        let columns: Vec<Column> =
            codes.iter().enumerate().map(|(field, codes)| self.column(builder, field, &codes[1..])).collect();
        if !builder.is_selective {
            return Judgement::new(names, columns.into_iter().map(Ok).collect(), states, Basis::Seen);
        }
        let evidence = Evidence::of(builder, &names);
        let field = |at: usize| Field {
            evidence: &evidence,
            column: &columns[at],
            meanings: self.meanings(&columns[at], &codes[at]),
        };
        let varying = (1..names.len()).filter(|&at| columns[at].values.len() > 1 && !builder.refusals.is_empty());
        let costs = groups(varying.flat_map(|at| field(at).explanations()));
        let cheapest = costs.into_iter().filter_map(|(name, costs)| Some((name, costs.into_iter().min()?))).collect();
        let with = |basis: Basis| {
            let (mut kept, mut bans) = (Vec::new(), Vec::new());
            for (at, column) in columns.iter().enumerate() {
                kept.push(match builder.fields[at].omission {
                    Some(omission) => Err(omission),
                    None if at == 0 && !evidence.closed.contains(&true) => Err(Omission::Implied),
                    None if at == 0 || column.values.len() < 2 => Ok(column.clone()),
                    None => field(at).judge(basis, &cheapest).map(|(column, found)| {
                        bans.extend(found.map(|by_value| (column.clone(), by_value)));
                        column
                    }),
                });
            }
            simplify(&mut kept, &evidence.closed, basis);
            Judgement { bans, closed: evidence.closed.clone(), ..Judgement::new(names.clone(), kept, states, basis) }
        };
        let is_jdk = builder.class.as_str().starts_with("java.");
        let lenient = (evidence.objects < FEW_OBJECTS).then(|| with(if is_jdk { Basis::Seen } else { Basis::Few }));
        lenient.filter(|judgement| judgement.state_count() <= FEW_STATES).unwrap_or_else(|| with(Basis::Many))
    }

    /// By value, what its part's own protocol says of it.
    fn meanings(&self, column: &Column, codes: &[Code]) -> Vec<Meaning> {
        let mut meanings = vec![Meaning::Plain; column.values.len()];
        let is_monitored = |state: &usize| matches!(column.at(*state), Abstract::Monitored(_));
        for (state, code) in (1..codes.len()).filter(is_monitored).map(|state| (state, codes[state])) {
            meanings[column.of_state[state]] = match code::part_of(code) {
                Some((part, at)) if self.judgements[&part].closed[at as usize] => Meaning::ClosedPart,
                Some(_) => Meaning::Part,
                None => {
                    let state = self.specs.state(code);
                    match &self.specs.all[state.spec] {
                        spec if !spec.is_built_in => Meaning::Specified,
                        spec if code == spec.start => Meaning::Plain,
                        spec if spec.property.parameters.len() == 1 => Meaning::Closed,
                        _ => Meaning::Iterated { is_changed: state.name == "after update" },
                    }
                }
            };
        }
        meanings
    }
}

/// Makes one state of those after `close`, and leaves out the fields that tell no further states apart.
fn simplify(columns: &mut [Kept], closed: &[bool], basis: Basis) {
    if basis != Basis::Seen {
        columns.iter_mut().flatten().for_each(|column| *column = column.joined_in(closed));
    }
    let count = |columns: &[Kept]| {
        let values = |state: usize| Vec::from_iter(columns.iter().flatten().map(|column| column.of_state[state]));
        (1..closed.len()).map(values).collect::<FxHashSet<_>>().len()
    };
    let (all, fields) = (count(columns), columns.len());
    let mut drop_if_implied = |at: usize, may_go: &dyn Fn(&[Kept]) -> bool| {
        if may_go(columns) {
            let column = std::mem::replace(&mut columns[at], Err(Omission::Implied));
            if count(columns) < all {
                columns[at] = column;
            }
        }
    };
    // A field that has no one value after `close` cannot stand for it.
    let is_vague = |column: &Column| column.values.contains(&Abstract::Any);
    let others = (1..fields).rev().filter(|_| basis != Basis::Seen);
    others.clone().for_each(|at| drop_if_implied(at, &|columns| columns[at].as_ref().is_ok_and(is_vague)));
    drop_if_implied(0, &|columns| !columns.iter().flatten().any(is_vague));
    others.for_each(|at| drop_if_implied(at, &|columns| columns[at].as_ref().is_ok_and(|it| it.values.len() > 1)));
}

/// Stops following the fields of a crowded class, and of its parts, that have shown no effect. So the states that are
/// kept stay few, however many fields there are. A monitor's effect may show late, so it is given up last.
pub fn thin_out(builders: &mut [ModelBuilder], specs: &Specs, class: u32) {
    let mut judge = Judge::new(builders, specs);
    judge.judge(class);
    for (class, judgement) in judge.judgements {
        let builder = &mut builders[class as usize];
        let is_desperate = builder.endings.len() > code::MOST_PART_STATES / 8;
        for (field, column) in judgement.columns.iter().enumerate().skip(1) {
            let is_monitored = || builder.column(field).iter().any(|&code| code >= code::FIRST_MONITORED);
            if let Err(omission) = column
                && (is_desperate || !is_monitored())
            {
                builder.fields[field].omission = Some(*omission);
            }
        }
    }
}
