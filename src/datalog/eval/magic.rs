//! Magic sets: copies of rules that derive only the rows whose given columns are asked for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::demand::{Context, passes_demand};
use super::{Evaluator, with_stack};
use crate::datalog::rule::{Atom, Condition, Id, Register, Role, Rule, Test, Variable, bind_all};
use crate::datalog::store::Relation;
use crate::diagnostic::Result;
use crate::symbol::sym;

/// Beyond this many copies, further relations are computed in full.
const COPY_LIMIT: usize = 256;

/// The time that demand has at first, and what it has more for each row that it may read.
const FIRST_TURN: (Duration, Duration) =
    (Duration::from_millis(if cfg!(test) { 500 } else { 20 }), Duration::from_nanos(200));

/// A relation as far as it is asked for.
#[derive(Clone, Copy)]
struct Part {
    answers: Id,
    /// The values of the given columns.
    demand: Id,
}

#[derive(Default)]
struct Program {
    copies: FxHashMap<(Id, Vec<usize>), Part>,
    waiting: Vec<(Id, Vec<usize>, Part)>,
    rules: Vec<Arc<Rule>>,
    /// A recursion derives the answers for every value that it asks for on its way.
    can_spread: bool,
}

fn pick(atom: &Atom, columns: &[usize]) -> Vec<Variable> {
    columns.iter().map(|&column| atom.arguments[column]).collect()
}

fn present(rule: &Rule, predicate: Id, arguments: Vec<Variable>) -> Condition {
    rule.condition(Test::Present(Atom { predicate, arguments }))
}

/// The rule, with a new variable for each given column of its head.
fn with_seed_variables(rule: &Rule, columns: &[usize]) -> (Rule, Vec<Variable>) {
    let mut rule = rule.clone();
    let first = rule.registers.len();
    for argument in pick(&rule.head, columns) {
        let asked = Register { role: Role::Named(sym!("asked")), value: None, ..rule.registers[argument].clone() };
        rule.registers.push(asked);
    }
    (rule, (first..first + columns.len()).collect())
}

/// Whether the rule is not recursive, or only changes the given columns and hands the others through.
fn only_moves(rule: &Rule, columns: &[usize]) -> bool {
    let recursive: Vec<_> = rule.positive_atoms().filter(|(_, atom)| atom.predicate == rule.head.predicate).collect();
    let [(place, atom)] = recursive[..] else { return recursive.is_empty() };
    let is_handed_through = |column: usize| {
        let variable = atom.arguments[column];
        columns.contains(&column) || (variable == rule.head.arguments[column] && rule.mentions(variable) == 2)
    };
    let (mut rest, mut bound) = (rule.body.clone(), rule.known());
    rest.remove(place);
    pick(&rule.head, columns).into_iter().for_each(|given| bound[given] = true);
    bind_all(&rest, &rule.registers, &mut bound);
    (0..atom.arguments.len()).all(is_handed_through)
        && pick(atom, columns).iter().all(|&variable| bound[variable])
        && rest.iter().all(|condition| match condition.test {
            Test::Compute(_) | Test::Aggregate(_) => false,
            _ => condition.test.inputs(&rule.registers).iter().all(|&input| bound[input]),
        })
}

impl Evaluator<'_> {
    /// A temporary relation with at least those rows of `id` whose `columns` are in `seeds`.
    pub(super) fn specialise(&mut self, id: Id, columns: Vec<usize>, seeds: Id) -> Result<Id> {
        // What a whole relation reads is there afterwards, and needs no copy.
        let catalog = self.catalog;
        for whole in catalog.with_reads([id]).into_iter().filter(|&read| catalog[read].is_whole).sorted() {
            if self.is_equivalence(whole) { self.ensure_classes(whole) } else { self.ensure(whole).map(drop) }?;
            self.recursion_below.clear();
        }
        let mut program = Program::default();
        let copy = self.copy(&mut program, id, columns.clone());
        let (rule, asked) = with_seed_variables(&self.catalog[id].rules[0], &columns);
        let start =
            rule.derive(Atom { predicate: copy.demand, arguments: asked.clone() }, vec![present(&rule, seeds, asked)]);
        program.rules.push(Arc::new(self.as_demand(start, id)));
        while let Some((id, columns, copy)) = program.waiting.pop() {
            let predicate = &self.catalog[id];
            let has_exit =
                predicate.rules.iter().any(|rule| rule.positive_atoms().all(|(_, atom)| atom.predicate != id));
            if predicate.cycle.len() == 1 && has_exit && predicate.rules.iter().all(|rule| only_moves(rule, &columns)) {
                self.factor(&mut program, id, &columns, copy);
                continue;
            }
            program.can_spread |= !predicate.cycle.is_empty();
            for rule in &predicate.rules {
                let head = Atom { predicate: copy.answers, ..rule.head.clone() };
                let demand = present(rule, copy.demand, pick(&rule.head, &columns));
                self.restrict(&mut program, rule.derive(head, rule.body.clone()), demand);
            }
        }
        // What the copies still read, they read in full; asking for a part of it could lead back here.
        let demand_only = std::mem::take(&mut self.demand_only);
        let is_part = with_stack(|| self.solve_part_or_whole(id, &program));
        self.demand_only = demand_only;
        Ok(if is_part? { copy.answers } else { id })
    }

    /// Demand can spread to most of a relation, in many copies, and then costs far more than the whole. Which is the
    /// quicker cannot be foreseen, so they take turns, each with twice the time of the one before. False if the whole won.
    fn solve_part_or_whole(&mut self, id: Id, program: &Program) -> Result<bool> {
        if program.can_spread {
            let heads = program.rules.iter().map(|rule| rule.head.predicate).collect();
            program.rules.iter().try_for_each(|rule| self.ensure_reads(rule, &heads))?;
            let atoms = program.rules.iter().flat_map(|rule| rule.positive_atoms());
            let read = atoms.map(|(_, atom)| atom.predicate).unique().filter_map(|id| self.store.relations.get(&id));
            let mut time = FIRST_TURN.0 + FIRST_TURN.1.mul_f64(read.map(Relation::size).sum::<usize>() as f64);
            loop {
                if self.within(time, |evaluator| evaluator.solve(program.rules.clone(), false))? {
                    return Ok(true);
                }
                match self.within(2 * time, |evaluator| evaluator.ensure(id).map(drop)) {
                    Ok(true) => return Ok(false),
                    Ok(false) => time *= 4,
                    // Only the part may be possible.
                    Err(error) if matches!(error.code(), "evaluation" | "memory") => break,
                    Err(error) => return Err(error),
                }
            }
        }
        self.solve(program.rules.clone(), false).map(|()| true)
    }

    /// Whether the job ended in time.
    fn within(&mut self, time: Duration, job: impl FnOnce(&mut Self) -> Result<()>) -> Result<bool> {
        let (outer, own) = (self.guard.deadline, Instant::now() + time);
        self.guard.deadline = Some(outer.map_or(own, |outer| outer.min(own)));
        let outcome = job(self);
        self.guard.deadline = outer;
        match outcome {
            Err(error) if error.code() == "deadline" && outer.is_none_or(|outer| own < outer) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    fn as_demand(&self, rule: Rule, id: Id) -> Rule {
        Rule { label: format!("demand for {}", self.catalog[id].info.name).into(), ..rule }
    }

    fn copy(&mut self, program: &mut Program, id: Id, columns: Vec<usize>) -> Part {
        *program.copies.entry((id, columns.clone())).or_insert_with(|| {
            let copy = Part { answers: self.temporary(), demand: self.temporary() };
            program.waiting.push((id, columns, copy));
            copy
        })
    }

    /// Magic sets would derive the answers for each value on the way. This keeps only which values each seed leads to.
    fn factor(&mut self, program: &mut Program, id: Id, columns: &[usize], copy: Part) {
        let reached = self.temporary();
        let rules = &self.catalog[id].rules;
        for (number, rule) in rules.iter().enumerate() {
            let (mut rule, asked) = with_seed_variables(rule, columns);
            let from_seed = |variables: Vec<Variable>| [&asked[..], &variables].concat();
            if number == 0 {
                let head = Atom { predicate: reached, arguments: from_seed(asked.clone()) };
                program.rules.push(Arc::new(
                    self.as_demand(rule.derive(head, vec![present(&rule, copy.demand, asked.clone())]), id),
                ));
            }
            let demand = present(&rule, reached, from_seed(pick(&rule.head, columns)));
            let recursive = rule
                .positive_atoms()
                .find(|(_, atom)| atom.predicate == id)
                .map(|(place, atom)| (place, pick(atom, columns)));
            if let Some((place, next)) = recursive {
                rule.body.remove(place);
                rule.head = Atom { predicate: reached, arguments: from_seed(next) };
                rule = self.as_demand(rule, id);
            } else {
                rule.head.predicate = copy.answers;
                columns.iter().zip(&asked).for_each(|(&column, &variable)| rule.head.arguments[column] = variable);
            }
            self.restrict(program, rule, demand);
        }
    }

    /// Adds the rule under `demand`, and rules that pass the demand on to its atoms.
    fn restrict(&mut self, program: &mut Program, mut rule: Rule, demand: Condition) {
        let given = demand.test.outputs().to_vec();
        let mut lazy: Vec<(usize, Atom)> = rule.positive_atoms().map(|(place, atom)| (place, atom.clone())).collect();
        lazy.retain(|(_, atom)| self.leads_to_recursion(atom.predicate));
        let is_context = |&(place, condition): &(usize, &Condition)| {
            passes_demand(&rule, condition) && lazy.iter().all(|lazy| lazy.0 != place)
        };
        let mut context: Vec<Condition> =
            rule.body.iter().enumerate().filter(is_context).map(|(_, condition)| condition.clone()).collect();
        while program.copies.len() < COPY_LIMIT {
            let Context { mut conditions, mut bound } = Context::of(&rule, &context, &given);
            conditions.push(demand.clone());
            bind_all(&conditions, &rule.registers, &mut bound);
            let columns = |atom: &Atom| {
                let limit = if self.catalog.is_closure(atom.predicate) { 1 } else { usize::MAX };
                let columns = 0..self.catalog[atom.predicate].types.len();
                columns.filter(|&column| bound[atom.arguments[column]]).take(limit).collect::<Vec<_>>()
            };
            let choices =
                lazy.iter().map(|(_, atom)| columns(atom)).enumerate().rev().filter(|(_, columns)| !columns.is_empty());
            let Some((next, columns)) = choices.max_by_key(|(_, columns)| columns.len()) else { break };
            let (place, atom) = lazy.remove(next);
            let copy = self.copy(program, atom.predicate, columns.clone());
            let passing = rule.derive(Atom { predicate: copy.demand, arguments: pick(&atom, &columns) }, conditions);
            program.rules.push(Arc::new(self.as_demand(passing, atom.predicate)));
            rule.body[place].test = Test::Present(Atom { predicate: copy.answers, ..atom });
            context.push(rule.body[place].clone());
        }
        rule.body.push(demand);
        program.rules.push(Arc::new(rule));
    }
}
