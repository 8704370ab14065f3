//! Random properties, and their meaning worked out directly. Nothing here is shared with the product.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use itertools::Itertools;

use super::runs::{Act, Happening, TEMPLATES};
use crate::temporal::Verdict;

/// An operator or a regular expression's sign, with its operands; `Event` has an index instead.
#[derive(Clone)]
pub enum Tree {
    Event(usize),
    Of(&'static str, Vec<Tree>),
}

const FUTURE: [&str; 9] = ["not", "next", "always", "eventually", "and", "or", "implies", "until", "unless"];
const PAST: [&str; 4] = ["previously", "once", "historically", "since"];

fn random_tree(rng: &mut Rng, operators: &[&'static str], events: usize, depth: usize) -> Tree {
    if depth == 0 || rng.u8(..8) == 0 {
        return Tree::Event(rng.usize(..events));
    }
    let operator = *rng.choice(operators).unwrap();
    let operands = match operator {
        "any" | "true" | "false" => vec![],
        "!" => vec![Tree::Event(rng.usize(..events))],
        "and" | "or" | "implies" | "until" | "unless" | "since" | "|" | "" => {
            (0..2).map(|_| random_tree(rng, operators, events, depth - 1)).collect()
        }
        _ => vec![random_tree(rng, operators, events, depth - 1)],
    };
    Tree::Of(operator, operands)
}

impl std::fmt::Display for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Event(event) => write!(f, "e{event}"),
            Self::Of(operator, operands) => match &operands[..] {
                [a] if "*+?".contains(operator) => write!(f, "({a}){operator}"),
                [a] => write!(f, "({operator} {a})"),
                [a, b] => write!(f, "({a} {operator} {b})"),
                _ => f.write_str(operator),
            },
        }
    }
}

/// The events that matched at each position.
type Slice = [BTreeSet<usize>];

impl Tree {
    /// 0 for false and 3 for true, whatever follows; 1 and 2 for false and true if nothing does.
    fn truth(&self, slice: &Slice, at: usize) -> u8 {
        let (operator, operands) = match self {
            Self::Event(event) => return 3 * u8::from(slice[at].contains(event)),
            Self::Of(operator, operands) => (*operator, operands),
        };
        let a = |at| operands[0].truth(slice, at);
        let b = |at| operands[1].truth(slice, at);
        let (later, earlier) = (at..slice.len(), 0..=at);
        match operator {
            "true" => 3,
            "false" => 0,
            "not" => 3 - a(at),
            "and" => a(at).min(b(at)),
            "or" => a(at).max(b(at)),
            "implies" => (3 - a(at)).max(b(at)),
            "next" if at + 1 == slice.len() => 1,
            "next" => a(at + 1),
            "always" => later.map(a).fold(2, u8::min),
            "eventually" => later.map(a).fold(1, u8::max),
            "until" => later.rev().fold(1, |rest, at| b(at).max(a(at).min(rest))),
            "unless" => later.rev().fold(2, |rest, at| b(at).max(a(at).min(rest))),
            "previously" => at.checked_sub(1).map_or(0, a),
            "once" => earlier.map(a).fold(0, u8::max),
            "historically" => earlier.map(a).fold(3, u8::min),
            _ => earlier.fold(0, |before, at| b(at).max(a(at).min(before))),
        }
    }

    /// Where a match that begins at one of `starts` can end. Past the slice's end, anything matches and stays there.
    fn ends(&self, slice: &Slice, starts: BTreeSet<usize>) -> BTreeSet<usize> {
        let one = |fits: &dyn Fn(&BTreeSet<usize>) -> bool| {
            let fitting = starts.iter().filter(|&&at| slice.get(at).is_none_or(fits));
            fitting.map(|&at| slice.len().min(at) + 1).collect()
        };
        match self {
            Self::Event(event) => one(&|events| events.contains(event)),
            Self::Of(operator, operands) => match (*operator, &operands[..]) {
                ("!", [Self::Event(event)]) => one(&|events| !events.contains(event)),
                ("", [a, b]) => b.ends(slice, a.ends(slice, starts)),
                ("|", [a, b]) => &a.ends(slice, starts.clone()) | &b.ends(slice, starts),
                ("?", [a]) => &a.ends(slice, starts.clone()) | &starts,
                (_, [a]) => {
                    let first = if *operator == "*" { starts } else { a.ends(slice, starts) };
                    (0..=slice.len()).fold(first, |ends, _| &a.ends(slice, ends.clone()) | &ends)
                }
                _ => one(&|_| true),
            },
        }
    }
}

enum Claim {
    Formula(Tree),
    Never(Tree),
    Matches(Tree),
    /// State 0 is the initial one. Each transition is a source, an event and a target.
    Machine {
        transitions: Vec<[usize; 3]>,
        last: usize,
    },
}

impl Claim {
    fn verdict(&self, slice: &Slice) -> Verdict {
        let (holds, may_hold) = match self {
            Self::Formula(formula) => (formula.truth(slice, 0) >= 2, formula.truth(slice, 0) >= 1),
            Self::Never(regex) => {
                let is_found =
                    |start| regex.ends(slice, [start].into()).iter().any(|&end| start < end && end <= slice.len());
                (!(0..slice.len()).any(is_found), false)
            }
            Self::Matches(regex) => {
                let ends = regex.ends(slice, [0].into());
                (ends.contains(&slice.len()), ends.contains(&(slice.len() + 1)))
            }
            Self::Machine { transitions, last } => {
                let states = slice.iter().fold(BTreeSet::from([0]), |states, events| {
                    let taken =
                        transitions.iter().filter(|[from, event, _]| states.contains(from) && events.contains(event));
                    taken.map(|[_, _, to]| *to).collect()
                });
                (states.contains(last), !states.is_empty())
            }
        };
        match (holds, may_hold) {
            (true, _) => Verdict::Holds,
            (_, true) => Verdict::Pending,
            _ => Verdict::Violated,
        }
    }
}

pub struct RandomProperty {
    parameters: usize,
    owners: usize,
    /// Whether the first parameter takes only odd objects.
    is_typed: bool,
    from_outside: bool,
    /// Whether only the first event starts instances.
    has_start: bool,
    /// For each event, its patterns: a template, and the parameters for its `$0` and `$1`.
    events: Vec<Vec<(usize, [usize; 2])>>,
    claim: Claim,
}

impl RandomProperty {
    pub fn new(rng: &mut Rng) -> Self {
        let parameters = rng.choice([0, 1, 1, 2, 2, 2, 3, 3]).unwrap();
        let pattern = |rng: &mut Rng, arities: std::ops::RangeInclusive<usize>, names: [usize; 2]| {
            let arity =
                |template: usize| ["$0", "$1"].iter().filter(|name| TEMPLATES[template].0.contains(**name)).count();
            (
                rng.choice((0..TEMPLATES.len()).filter(|&at| arities.contains(&arity(at))).collect::<Vec<_>>())
                    .unwrap(),
                names,
            )
        };
        // The first events make sure that every parameter gets its object.
        let mut events = vec![vec![pattern(rng, parameters.min(1)..=parameters.min(2), [0, 1])]];
        for at in 1..parameters {
            let earlier = rng.usize(..at);
            events.push(vec![pattern(rng, 2..=2, [earlier, at])]);
        }
        for _ in 0..rng.usize(1..3) {
            let mut names: Vec<usize> = (0..parameters.max(2)).collect();
            rng.shuffle(&mut names[..parameters]);
            events.push((0..rng.usize(1..3)).map(|_| pattern(rng, 0..=parameters, [names[0], names[1]])).collect());
        }
        let regex = |rng: &mut Rng| random_tree(rng, &["", "", "", "|", "*", "+", "?", "any", "!"], events.len(), 3);
        let claim = match rng.u8(..6) {
            0 => Claim::Never(regex(rng)),
            1 => Claim::Matches(regex(rng)),
            2 => {
                let mut transitions = vec![[0, 0, 1], [1, rng.usize(..events.len()), 2]];
                transitions.extend((0..9).map(|_| [rng.usize(..3), rng.usize(..events.len()), rng.usize(..3)]));
                Claim::Machine { transitions, last: rng.usize(..3) }
            }
            _ => Claim::Formula(random_tree(
                rng,
                &[&FUTURE[..], &FUTURE, &PAST, &PAST, &["true", "false"]].concat(),
                events.len(),
                4,
            )),
        };
        let owners = if parameters > 1 && rng.u8(..4) == 0 { rng.usize(1..parameters) } else { parameters };
        let [is_typed, from_outside, has_start] = [(); 3].map(|()| rng.u8(..4) == 0);
        Self { parameters, owners, is_typed, from_outside, has_start: has_start && parameters > 0, events, claim }
    }

    pub fn text(&self) -> String {
        let parameter = |at| {
            format!(
                "{}x{at}{}",
                ["", "any "][usize::from(at >= self.owners)],
                ["", ": I"][usize::from(at == 0 && self.is_typed)]
            )
        };
        let parameters: Vec<String> = (0..self.parameters).map(parameter).collect();
        let mut text = format!(
            "property p({}) {} {{\n",
            parameters.join(", "),
            ["", "from outside"][usize::from(self.from_outside)]
        );
        for (at, patterns) in self.events.iter().enumerate() {
            let fill = |&(template, [a, b]): &(usize, [usize; 2])| {
                TEMPLATES[template].0.replace("$0", &format!("x{a}")).replace("$1", &format!("x{b}"))
            };
            let starting = ["", "starting "][usize::from(at == 0 && self.has_start)];
            text += &format!("{starting}event e{at} = {};\n", patterns.iter().map(fill).join(" | "));
        }
        text + &match &self.claim {
            Claim::Formula(formula) => format!("assert {formula}; }}"),
            Claim::Never(regex) => format!("never {regex}; }}"),
            Claim::Matches(regex) => format!("matches {regex}; }}"),
            Claim::Machine { transitions, last } => {
                let lines: Vec<String> =
                    transitions.iter().map(|[from, event, to]| format!("s{from} -> s{to}: e{event};")).collect();
                format!("machine {{ initial s0; final s{last}; {} }} }}", lines.join(" "))
            }
        }
    }

    /// Each event that `happening` is, with the objects for the parameters that it names.
    fn matches(&self, happening: &Happening) -> Vec<(usize, BTreeMap<usize, u32>)> {
        if let Act::Call(call) | Act::Return(call, _) | Act::Throw(call) = happening.act
            && self.from_outside
            && happening.stack.iter().any(|frame| frame.1 == call.1)
        {
            return Vec::new();
        }
        let mut found = Vec::new();
        for (event, &(template, names)) in
            self.events.iter().enumerate().flat_map(|(at, all)| all.iter().map(move |one| (at, one)))
        {
            let (text, objects) = TEMPLATES[template];
            for objects in objects(happening) {
                let named = (0..2).filter(|at| text.contains(&format!("${at}")));
                let binding: BTreeMap<usize, u32> = named.map(|at| (names[at], objects[at])).collect();
                let is_mistyped = self.is_typed && binding.get(&0).is_some_and(|object| object % 2 == 0);
                if !is_mistyped
                    && binding.values().all(|&object| object != 0)
                    && (binding.len() < 2 || objects[0] != objects[1])
                {
                    found.push((event, binding));
                }
            }
        }
        found
    }

    pub fn verdicts(&self, run: &[Happening]) -> BTreeMap<Vec<u32>, Verdict> {
        let matches: Vec<_> = run.iter().map(|happening| self.matches(happening)).collect();
        let timed = || {
            matches
                .iter()
                .enumerate()
                .flat_map(|(time, all)| all.iter().map(move |(event, binding)| (time, *event, binding)))
        };
        let agrees = |binding: &BTreeMap<usize, u32>, tuple: &[u32]| {
            binding.iter().all(|(&at, object)| tuple.get(at).is_none_or(|own| own == object))
        };
        let mut births = BTreeMap::from([(Vec::new(), 0)]);
        for next in 0..self.parameters {
            for (tuple, birth) in births.clone().into_iter().filter(|(tuple, _)| tuple.len() == next) {
                for (time, event, binding) in
                    timed().filter(|(time, _, binding)| *time >= birth && agrees(binding, &tuple))
                {
                    let is_tied =
                        if next == 0 { event == 0 || !self.has_start } else { binding.keys().any(|&at| at < next) };
                    if let Some(object) = binding.get(&next).filter(|object| is_tied && !tuple.contains(object)) {
                        births.entry([&tuple[..], &[*object]].concat()).or_insert(time);
                    }
                }
            }
        }
        let mut slices: BTreeMap<Vec<u32>, BTreeMap<usize, BTreeSet<usize>>> = BTreeMap::new();
        for tuple in births.keys().filter(|tuple| tuple.len() >= self.owners) {
            for (time, event, binding) in timed().filter(|(_, _, binding)| agrees(binding, tuple)) {
                let needed = binding.keys().max().map_or(0, |last| last + 1);
                if tuple.get(..needed).is_some_and(|met| births[met] <= time) {
                    slices.entry(tuple[..self.owners].to_vec()).or_default().entry(time).or_default().insert(event);
                }
            }
        }
        slices
            .into_iter()
            .map(|(tuple, slice)| (tuple, self.claim.verdict(&Vec::from_iter(slice.into_values()))))
            .collect()
    }
}
