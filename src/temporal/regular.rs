//! Regular expressions as state machines, by Glushkov's construction.

use super::ast::{Guard, Machine, Part, Regex, Transition};

/// Where the matches of a part begin and end. A position is a `Part::One`, and also a state.
#[derive(Clone)]
struct Ends {
    first: Vec<(Guard, usize)>,
    last: Vec<usize>,
    may_be_empty: bool,
}

/// State 0 is the initial one, and from every state a final one can be reached.
pub fn machine_of(regex: &Regex) -> Machine {
    let mut machine = Machine { states: vec!["0".into()], initial: vec![0], ..Machine::default() };
    let mut linked = rustc_hash::FxHashSet::default();
    let mut link = |sources: &[usize], targets: &[(Guard, usize)]| {
        for &from in sources {
            let fresh = targets.iter().filter(|(_, to)| linked.insert((from, *to)));
            machine.transitions.extend(fresh.map(|&(guard, to)| Transition { from, guard, to }));
        }
    };
    let mut ends: Vec<Ends> = Vec::new();
    for &part in regex {
        let next = match part {
            Part::One(guard) => {
                let state = machine.states.len();
                machine.states.push(state.to_string());
                Ends { first: vec![(guard, state)], last: vec![state], may_be_empty: false }
            }
            Part::Then(a, b) => {
                let (a, b) = (&ends[a], &ends[b]);
                link(&a.last, &b.first);
                Ends {
                    first: [&a.first[..], if a.may_be_empty { &b.first } else { &[] }].concat(),
                    last: [&b.last[..], if b.may_be_empty { &a.last } else { &[] }].concat(),
                    may_be_empty: a.may_be_empty && b.may_be_empty,
                }
            }
            Part::Either(a, b) => Ends {
                first: [&ends[a].first[..], &ends[b].first].concat(),
                last: [&ends[a].last[..], &ends[b].last].concat(),
                may_be_empty: ends[a].may_be_empty || ends[b].may_be_empty,
            },
            Part::Repeated(a) => {
                link(&ends[a].last, &ends[a].first);
                ends[a].clone()
            }
            Part::Optional(a) => Ends { may_be_empty: true, ..ends[a].clone() },
        };
        ends.push(next);
    }
    if let Some(whole) = ends.pop() {
        link(&[0], &whole.first);
        machine.finals = whole.last.into_iter().chain(whole.may_be_empty.then_some(0)).collect();
    }
    machine
}

/// A machine that is in a final state whenever a match of one event or more has just ended.
pub fn searcher_of(regex: &Regex) -> Machine {
    let mut machine = machine_of(regex);
    machine.finals.retain(|&state| state != 0);
    machine.transitions.push(Transition { from: 0, guard: Guard::Any, to: 0 });
    machine
}
