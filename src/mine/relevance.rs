//! Which fields make states. A field does if the runs show that its value decides what may be called.
//!
//! Classes are judged from the bottom up: the value of a field that holds a mined object is that object's state.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{CLOSED, Call, INITIAL, ModelBuilder};
use super::code::{self, Code};
use super::model::{Abstract, Omission};
use super::naming;
use super::specs::Specs;
use crate::order::Ordered;

/// Fewer objects show too little to rule a field out, so their fields are kept while the model stays small.
const FEW_OBJECTS: u64 = 10;
const FEW_STATES: usize = 8;
/// One in so many is an exception, and no habit.
pub const RARE: u64 = 10;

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
    fn merged(&self, apart: &[bool]) -> Self {
        let others: Vec<&Abstract> =
            self.values.iter().zip(apart).filter(|(_, apart)| !**apart).map(|it| it.0).collect();
        let joined = match others[..] {
            [only] => only.clone(),
            _ => Abstract::Several(others.into_iter().cloned().collect()),
        };
        let value = |&place: &usize| if apart[place] { self.values[place].clone() } else { joined.clone() };
        Self::new(self.of_state[1..].iter().map(value).collect())
    }

    pub fn at(&self, state: usize) -> &Abstract {
        &self.values[self.of_state[state]]
    }
}

/// What is decided of a class's fields.
pub struct Judgement {
    pub names: Vec<String>,
    /// For each field. One that never varies is kept.
    pub columns: Vec<Result<Column, Omission>>,
    /// By the builder's states, a phrase about the fields that make states. Equal phrases are one state.
    pub labels: Vec<String>,
    pub has_few_objects: bool,
}

impl Judgement {
    fn new(names: Vec<String>, columns: Vec<Result<Column, Omission>>, states: usize, has_few_objects: bool) -> Self {
        let varying = || {
            names
                .iter()
                .zip(&columns)
                .filter_map(|(name, it)| Some((name, it.as_ref().ok().filter(|it| it.values.len() > 1)?)))
        };
        let label = |state| match state {
            0 => "initial".to_owned(),
            _ if varying().next().is_none() => "alive".to_owned(),
            _ => varying().map(|(name, column)| phrase(name, column.at(state))).join(", "),
        };
        Self { labels: (0..states).map(label).collect(), names, columns, has_few_objects }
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
            .map(|&it| (it, code::meaning(it, type_name, distinct.iter().copied(), monitored)))
            .collect();
        Column::new(codes.iter().map(|code| meanings[code].clone()).collect())
    }

    fn decide(&self, builder: &ModelBuilder) -> Judgement {
        let (names, states) = (builder.field_names(), builder.endings.len());
        let codes: Vec<Vec<Code>> = (0..names.len()).map(|field| builder.column(field)).collect();
        let columns: Vec<Column> =
            codes.iter().enumerate().map(|(field, codes)| self.column(builder, field, &codes[1..])).collect();
        if !builder.is_selective {
            return Judgement::new(names, columns.into_iter().map(Ok).collect(), states, true);
        }
        let evidence = Evidence::of(builder, &names);
        let with = |has_few_objects: bool| {
            let field = |at: usize| match builder.fields[at].omission {
                Some(omission) => Err(omission),
                None if at == 0 || columns[at].values.len() < 2 => Ok(columns[at].clone()),
                None => evidence.judge(&columns[at], &codes[at], has_few_objects, self),
            };
            let mut kept: Vec<_> = (0..names.len()).map(field).collect();
            let others = |state: usize| Vec::from_iter(kept[1..].iter().flatten().map(|column| column.of_state[state]));
            let count = |with_closed: bool| {
                (1..states)
                    .map(|state| (others(state), with_closed && codes[0][state] != 0))
                    .collect::<FxHashSet<_>>()
                    .len()
            };
            if count(true) == count(false) {
                kept[0] = Err(Omission::Implied);
            }
            Judgement::new(names.clone(), kept, states, has_few_objects)
        };
        let lenient = (evidence.objects < FEW_OBJECTS).then(|| with(true));
        lenient.filter(|judgement| judgement.state_count() <= FEW_STATES).unwrap_or_else(|| with(false))
    }
}

/// A call that leads from one of the builder's states to another, so many times.
struct Use {
    from: usize,
    to: usize,
    call: Call,
    count: u64,
    /// How many of them changed nothing.
    pure: u64,
    is_reading: bool,
    is_setting: bool,
}

struct Evidence<'b> {
    builder: &'b ModelBuilder,
    /// With the calls that are not public, and the constructors.
    uses: Vec<Use>,
    objects: u64,
}

impl<'b> Evidence<'b> {
    fn of(builder: &'b ModelBuilder, fields: &[String]) -> Self {
        let mut kinds = FxHashMap::default();
        let steps = builder.transitions.iter().chain(&builder.inner_calls).filter(|(step, _)| step.1 != INITIAL);
        let uses = steps.map(|(&(from, to, call), counts)| {
            let (is_own, signature) = (call.receiver == builder.class, call.signature.as_str());
            let kind = || (is_own && naming::reads(signature, fields), is_own && naming::sets(signature, fields));
            let (is_reading, is_setting) = *kinds.entry(call).or_insert_with(kind);
            Use {
                from: from as usize,
                to: to as usize,
                call,
                count: counts.all,
                pure: counts.pure,
                is_reading,
                is_setting,
            }
        });
        let uses: Vec<Use> = uses.collect();
        Self { builder, objects: uses.iter().filter(|it| it.from == 0).map(|it| it.count).sum(), uses }
    }

    fn calls(&self) -> impl Iterator<Item = &Use> + Clone {
        self.uses.iter().filter(|it| it.from != 0)
    }

    fn judge(&self, column: &Column, codes: &[Code], has_few_objects: bool, judge: &Judge) -> Result<Column, Omission> {
        let changes = self.calls().filter(|it| column.of_state[it.from] != column.of_state[it.to]);
        let is_monitored = column.values.iter().any(|value| matches!(value, Abstract::Monitored(_)));
        let is_mined = is_monitored && codes.iter().any(|&code| code::part_of(code).is_some());
        let refusing = self.refusing_values(column);
        if changes.clone().next().is_none() {
            return Err(Omission::Setting);
        } else if refusing.contains(&true) {
            // It makes states, whoever changes it.
        } else if is_mined
            && changes.clone().map(|it| 2 * it.pure).sum::<u64>() > changes.clone().map(|it| it.count).sum()
        {
            return Err(Omission::Shared);
        } else if changes.clone().all(|it| it.is_setting) {
            return Err(Omission::Setting);
        } else if !is_monitored && changes.clone().all(|it| it.is_reading || it.is_setting) {
            return Err(Omission::Getter);
        }
        if has_few_objects {
            return Ok(column.clone());
        }
        let mut apart: Vec<bool> =
            refusing.iter().zip(self.idle_values(column)).map(|(refuses, is_idle)| *refuses || is_idle).collect();
        // A part that is closed does no more work for the whole.
        let (specs, mut closed) = (judge.specs, FxHashMap::default());
        for (state, (part, part_state)) in
            codes.iter().enumerate().filter_map(|(state, &code)| Some((state, code::part_of(code)?)))
        {
            let is_closed = closed.entry(part).or_insert_with(|| judge.builders[part as usize].closed_states())
                [part_state as usize];
            apart[column.of_state[state]] |= is_closed && matches!(column.at(state), Abstract::Monitored(_));
        }
        // A specification says by itself which states matter. One about iterators does if the object hands those out.
        let hands_out =
            changes.clone().any(|it| self.builder.related_results.iter().any(|result| result.0 == it.call.signature));
        for (state, &code) in codes.iter().enumerate().filter(|(_, code)| code::is_of_spec(**code)) {
            let spec = &specs.all[specs.state(code).spec];
            let matters = hands_out || spec.property.parameters.len() == 1 || !spec.is_built_in;
            apart[column.of_state[state]] = matters && code != spec.start;
        }
        Some(column.merged(&apart)).filter(|merged| merged.values.len() > 1).ok_or(Omission::NoEffect)
    }

    /// The values at which a method only throws, if that explains most of its throwing, and it works at another.
    fn refusing_values(&self, column: &Column) -> Vec<bool> {
        let mut refused: FxHashMap<Call, Vec<u64>> = FxHashMap::default();
        for (&(state, call), count) in &self.builder.refusals {
            refused.entry(call).or_insert_with(|| vec![0; column.values.len()])[column.of_state[state as usize]] +=
                count;
        }
        let returning = self.calls().filter(|it| refused.contains_key(&it.call));
        let returning: FxHashSet<(Call, usize)> = returning.map(|it| (it.call, column.of_state[it.from])).collect();
        let refuses = |value: usize| {
            refused.iter().any(|(&call, counts)| {
                let works_at = |value| returning.contains(&(call, value));
                !works_at(value) && (0..counts.len()).any(works_at) && 2 * counts[value] > counts.iter().sum()
            })
        };
        (0..column.values.len()).map(refuses).collect()
    }

    /// The values at which objects do no work: many come there, and none calls what they keep calling elsewhere.
    /// That is chance for a number, which mostly counts the work.
    fn idle_values(&self, column: &Column) -> Vec<bool> {
        let is_work = |it: &&Use| !it.is_reading && !it.is_setting && !naming::closes(it.call.signature.as_str());
        let stays = |it: &&Use| column.of_state[it.from] == column.of_state[it.to];
        let is_idle = |value: usize| {
            let is_here = |it: &&Use| column.of_state[it.from] == value;
            let entering =
                self.uses.iter().filter(|it| column.of_state[it.to] == value && (it.from == 0 || !is_here(it)));
            let visits: u64 = entering.map(|it| it.count).sum();
            let elsewhere = self.calls().filter(is_work).filter(stays).filter(|it| !is_here(it));
            let workers: FxHashSet<Call> = elsewhere.clone().map(|it| it.call).collect();
            let work_here =
                self.calls().filter(is_work).filter(is_here).filter(|it| stays(it) || workers.contains(&it.call));
            let (here, elsewhere) =
                (work_here.map(|it| it.count).sum::<u64>(), elsewhere.map(|it| it.count).sum::<u64>());
            here == 0 && visits.min(elsewhere) >= (self.objects / RARE).max(3)
        };
        let is_number = column.values.iter().any(Abstract::is_number);
        (0..column.values.len()).map(|value| !is_number && is_idle(value)).collect()
    }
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
