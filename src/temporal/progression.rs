//! What is left of a formula after each event.
//!
//! Negations are pushed down to the events, so what is left is a positive combination of promises
//! about the next position. A past operator keeps such a combination too, as its operand may look ahead.

use super::Verdict;
use super::ast::{Formula, Node, Signed};

const MAX_ALTERNATIVES: usize = 256;

/// A formula or an automaton has outgrown its limit.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

/// Alternatives, each a set of promises: signed `next` and `until` nodes. It is sorted, and no
/// alternative holds another, so equal functions are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Duty(Vec<Vec<Signed>>);

impl Duty {
    fn constant(value: bool) -> Self {
        Self(if value { vec![Vec::new()] } else { Vec::new() })
    }

    fn reduced(mut alternatives: Vec<Vec<Signed>>) -> Result<Self, TooLarge> {
        alternatives.sort_unstable_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        let mut kept: Vec<Vec<Signed>> = Vec::new();
        for alternative in alternatives {
            if !kept.iter().any(|weaker| weaker.iter().all(|promise| alternative.contains(promise))) {
                kept.push(alternative);
            }
            if kept.len() > MAX_ALTERNATIVES {
                return Err(TooLarge);
            }
        }
        Ok(Self(kept))
    }

    /// Both if `sign`, else either.
    fn and(&self, other: &Self, sign: bool) -> Result<Self, TooLarge> {
        if !sign {
            return Self::reduced([&self.0[..], &other.0].concat());
        }
        let union = |a: &[Signed], b: &[Signed]| {
            let mut both = [a, b].concat();
            both.sort_unstable();
            both.dedup();
            both
        };
        Self::reduced(self.0.iter().flat_map(|a| other.0.iter().map(move |b| union(a, b))).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Residue {
    /// `None` before the first event.
    whole: Option<Duty>,
    /// For each past operator, in order, what it carries over from the last position.
    memory: Vec<Duty>,
}

impl Residue {
    pub fn verdict(&self) -> Verdict {
        let Some(Duty(alternatives)) = &self.whole else { return Verdict::Pending };
        // A negated promise is kept by the end of the trace, and a plain one is not.
        if alternatives.iter().any(|promises| promises.iter().all(|&(_, sign)| !sign)) {
            Verdict::Holds
        } else if alternatives.is_empty() {
            Verdict::Violated
        } else {
            Verdict::Pending
        }
    }

    pub fn is_settled(&self) -> bool {
        self.whole.as_ref().is_some_and(|Duty(alternatives)| alternatives.iter().all(Vec::is_empty))
    }
}

pub struct Progression {
    formula: Formula,
    order: Vec<Signed>,
}

impl Progression {
    pub fn new(formula: &Formula) -> Self {
        Self { formula: formula.clone(), order: formula.signed_nodes() }
    }

    pub fn start(&self) -> Residue {
        let past = self
            .order
            .iter()
            .filter(|(at, _)| matches!(self.formula.nodes[*at], Node::Previously(_) | Node::Since(..)));
        Residue { whole: None, memory: past.map(|&(_, sign)| Duty::constant(!sign)).collect() }
    }

    pub fn step(&self, before: &Residue, events: &[usize]) -> Result<Residue, TooLarge> {
        let mut now = vec![[Duty::default(), Duty::default()]; self.formula.nodes.len()];
        let mut memory = Vec::new();
        for &(at, sign) in &self.order {
            let of = |operand: usize| &now[operand][usize::from(sign)];
            let promise = || Duty(vec![vec![(at, sign)]]);
            let duty = match self.formula.nodes[at] {
                Node::True => Duty::constant(sign),
                Node::Event(event) => Duty::constant(events.contains(&event) == sign),
                Node::Not(a) => now[a][usize::from(!sign)].clone(),
                Node::And(a, b) => of(a).and(of(b), sign)?,
                Node::Next(_) => promise(),
                Node::Until(a, b) => of(b).and(&of(a).and(&promise(), sign)?, !sign)?,
                Node::Previously(a) => {
                    let earlier = self.redeem(&before.memory[memory.len()], &now)?;
                    memory.push(of(a).clone());
                    earlier
                }
                Node::Since(a, b) => {
                    let earlier = self.redeem(&before.memory[memory.len()], &now)?;
                    let duty = of(b).and(&of(a).and(&earlier, sign)?, !sign)?;
                    memory.push(duty.clone());
                    duty
                }
            };
            now[at][usize::from(sign)] = duty;
        }
        let whole = match &before.whole {
            Some(duty) => self.redeem(duty, &now)?,
            None => now[self.formula.root][1].clone(),
        };
        let mut after = Residue { whole: Some(whole), memory };
        if after.is_settled() {
            after.memory.fill(Duty::default());
        }
        Ok(after)
    }

    /// Replaces each promise of the last position by what it comes to at this one.
    fn redeem(&self, duty: &Duty, now: &[[Duty; 2]]) -> Result<Duty, TooLarge> {
        duty.0.iter().try_fold(Duty::constant(false), |either, promises| {
            let all = promises.iter().try_fold(Duty::constant(true), |all, &(at, sign)| {
                let promised = if let Node::Next(operand) = self.formula.nodes[at] { operand } else { at };
                all.and(&now[promised][usize::from(sign)], true)
            })?;
            either.and(&all, false)
        })
    }
}
