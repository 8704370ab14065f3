//! For each input of each rule, how a token that arrives there finds its partners.

use crate::discover::expression::Expr;
use crate::discover::language::syntax::Mode;
use crate::discover::language::{Mapping, Rule};
use crate::discover::value::Comparison;

/// What a place's tokens are looked up by: expressions over one token, as a rule's input `input`.
pub struct Key<'m> {
    pub input: usize,
    pub parts: Vec<&'m Expr>,
}

/// Binds one more input.
pub struct Step<'m> {
    pub input: usize,
    pub place: usize,
    pub index: usize,
    /// Gives the key to look up, from the inputs that are bound.
    pub probe: Vec<&'m Expr>,
    pub tests: Vec<&'m Expr>,
    pub must_be_absent: bool,
}

/// One input of one rule, as the arriving token sees it.
pub struct Entry<'m> {
    pub rule: &'m Rule,
    pub input: usize,
    /// The conditions that read no other input.
    pub filters: Vec<&'m Expr>,
    /// `None` if an arrival here cannot make the rule fire.
    pub steps: Option<Vec<Step<'m>>>,
    /// A later arrival at another input may want this token.
    pub waits: bool,
}

pub struct Plan<'m> {
    /// By place.
    pub entries: Vec<Vec<Entry<'m>>>,
    /// By place.
    pub keys: Vec<Vec<Key<'m>>>,
}

impl<'m> Plan<'m> {
    pub fn new(mapping: &'m Mapping) -> Self {
        let mut plan = Self { entries: Vec::new(), keys: mapping.places.iter().map(|_| Vec::new()).collect() };
        for place in &mapping.places {
            let entries =
                place.consumers.iter().map(|&(rule, input)| plan.entry(&mapping.rules[rule], input)).collect();
            plan.entries.push(entries);
        }
        plan
    }

    fn entry(&mut self, rule: &'m Rule, input: usize) -> Entry<'m> {
        let transient = rule.inputs.iter().position(|input| input.mode == Mode::Transient);
        let can_start =
            |input: usize| rule.inputs[input].mode != Mode::Absent && transient.is_none_or(|only| only == input);
        Entry {
            rule,
            input,
            filters: rule.conditions.iter().filter(|condition| condition.inputs() & !(1 << input) == 0).collect(),
            steps: can_start(input).then(|| self.steps(rule, input)),
            waits: (0..rule.inputs.len()).any(|other| other != input && can_start(other)),
        }
    }

    /// Takes next an input that an equality ties to the bound ones, if there is one; absent inputs come last.
    fn steps(&mut self, rule: &'m Rule, first: usize) -> Vec<Step<'m>> {
        let (mut bound, mut steps) = (1_u64 << first, Vec::new());
        let is_absent = |input: usize| rule.inputs[input].mode == Mode::Absent;
        loop {
            let is_tied = |input| equalities(rule, input, bound).any(|(_, known)| known.inputs() != 0);
            let open = (0..rule.inputs.len()).filter(|input| bound & (1 << input) == 0);
            let Some(input) = open.min_by_key(|&input| (is_absent(input), !is_tied(input))) else { return steps };
            let (parts, probe) = equalities(rule, input, bound).unzip();
            let place = rule.inputs[input].place;
            bound |= 1 << input;
            let is_decided = |inputs: u64| inputs & (1 << input) != 0 && inputs & !bound == 0;
            let tests = rule.conditions.iter().filter(|condition| is_decided(condition.inputs())).collect();
            let index = self.index(place, Key { input, parts });
            steps.push(Step { input, place, index, probe, tests, must_be_absent: is_absent(input) });
        }
    }

    fn index(&mut self, place: usize, key: Key<'m>) -> usize {
        let same = |(left, right): (&&Expr, &&Expr)| matches!((left, right), (Expr::Slot { slot: left, .. }, Expr::Slot { slot: right, .. }) if left == right);
        let keys = &mut self.keys[place];
        let shared = keys
            .iter()
            .position(|known| known.parts.len() == key.parts.len() && known.parts.iter().zip(&key.parts).all(same));
        shared.unwrap_or_else(|| {
            keys.push(key);
            keys.len() - 1
        })
    }
}

/// The conditions `own = known`, where `own` reads only `input` and `known` only the inputs in `bound`.
fn equalities(rule: &Rule, input: usize, bound: u64) -> impl Iterator<Item = (&Expr, &Expr)> {
    rule.conditions.iter().filter_map(move |condition| {
        let Expr::Compare(Comparison::Equal, _, sides) = condition else { return None };
        let both_ways = [(&sides[0], &sides[1]), (&sides[1], &sides[0])];
        both_ways.into_iter().find(|(own, known)| own.inputs() == 1 << input && known.inputs() & !bound == 0)
    })
}
