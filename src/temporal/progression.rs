//! LTL formula progression: after each event, the formula is rewritten to what must hold of the remaining events.
//!
//! Negations are pushed down to the events, so the rewritten formula is a positive combination of obligations for the
//! next position. A past operator keeps such a combination too, as its operand may contain future operators.

use super::Verdict;
use super::ast::{Formula, Node, Signed};

const MAX_ALTERNATIVES: usize = 256;

/// A formula or an automaton has outgrown its limit.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

/// A disjunction of conjunctions of signed `next` and `until` nodes. It is sorted, and no conjunction contains another,
/// so equivalent obligations are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Obligation(Vec<Vec<Signed>>);

impl Obligation {
    fn constant(value: bool) -> Self {
        Self(if value { vec![Vec::new()] } else { Vec::new() })
    }

    fn reduced(mut alternatives: Vec<Vec<Signed>>) -> Result<Self, TooLarge> {
        alternatives.sort_unstable_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        let mut kept: Vec<Vec<Signed>> = Vec::new();
        for alternative in alternatives {
            if !kept.iter().any(|weaker| weaker.iter().all(|deferred| alternative.contains(deferred))) {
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
pub struct Residual {
    /// `None` before the first event.
    whole: Option<Obligation>,
    /// For each past operator, in order, what it carries over from the last position.
    memory: Vec<Obligation>,
}

impl Residual {
    pub fn verdict(&self) -> Verdict {
        let Some(Obligation(alternatives)) = &self.whole else { return Verdict::Pending };
        // At the end of the trace a negated `next` or `until` is true, and a plain one is false.
        if alternatives.iter().any(|nodes| nodes.iter().all(|&(_, sign)| !sign)) {
            Verdict::Holds
        } else if alternatives.is_empty() {
            Verdict::Violated
        } else {
            Verdict::Pending
        }
    }

    pub fn is_settled(&self) -> bool {
        self.whole.as_ref().is_some_and(|Obligation(alternatives)| alternatives.iter().all(Vec::is_empty))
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

    pub fn start(&self) -> Residual {
        let past = self
            .order
            .iter()
            .filter(|(at, _)| matches!(self.formula.nodes[*at], Node::Previously(_) | Node::Since(..)));
        Residual { whole: None, memory: past.map(|&(_, sign)| Obligation::constant(!sign)).collect() }
    }

    pub fn step(&self, before: &Residual, events: &[usize]) -> Result<Residual, TooLarge> {
        let mut now = vec![[Obligation::default(), Obligation::default()]; self.formula.nodes.len()];
        let mut memory = Vec::new();
        for &(at, sign) in &self.order {
            let of = |operand: usize| &now[operand][usize::from(sign)];
            let deferred = || Obligation(vec![vec![(at, sign)]]);
            let obligation = match self.formula.nodes[at] {
                Node::True => Obligation::constant(sign),
                Node::Event(event) => Obligation::constant(events.contains(&event) == sign),
                Node::Not(a) => now[a][usize::from(!sign)].clone(),
                Node::And(a, b) => of(a).and(of(b), sign)?,
                Node::Next(_) => deferred(),
                Node::Until(a, b) => of(b).and(&of(a).and(&deferred(), sign)?, !sign)?,
                Node::Previously(a) => {
                    let earlier = self.progress(&before.memory[memory.len()], &now)?;
                    memory.push(of(a).clone());
                    earlier
                }
                Node::Since(a, b) => {
                    let earlier = self.progress(&before.memory[memory.len()], &now)?;
                    let obligation = of(b).and(&of(a).and(&earlier, sign)?, !sign)?;
                    memory.push(obligation.clone());
                    obligation
                }
            };
            now[at][usize::from(sign)] = obligation;
        }
        let whole = match &before.whole {
            Some(obligation) => self.progress(obligation, &now)?,
            None => now[self.formula.root][1].clone(),
        };
        let mut after = Residual { whole: Some(whole), memory };
        if after.is_settled() {
            after.memory.fill(Obligation::default());
        }
        Ok(after)
    }

    /// One step of progression: replaces each node that the last position left open by its obligation at this one.
    fn progress(&self, obligation: &Obligation, now: &[[Obligation; 2]]) -> Result<Obligation, TooLarge> {
        obligation.0.iter().try_fold(Obligation::constant(false), |either, nodes| {
            let all = nodes.iter().try_fold(Obligation::constant(true), |all, &(at, sign)| {
                let operand_or_self = if let Node::Next(operand) = self.formula.nodes[at] { operand } else { at };
                all.and(&now[operand_or_self][usize::from(sign)], true)
            })?;
            either.and(&all, false)
        })
    }
}
