//! From an order of variables to steps, and to the indexes that they read.

use super::estimate::{Move, opening};
use super::problem::{Problem, Purpose};
use super::{Bind, Compute, Cursor, Input, Outcome, Plan, Ranged, Request, Step, Subquery, Sweep, Version, ranged};
use crate::datalog::ast::Aggregator;
use crate::datalog::rule::{Aggregate, Atom, Condition, Id, Role, Test, Variable};
use crate::diagnostic::Span;
use crate::relation::Kind;

pub fn plan(request: &Request<'_>) -> Plan {
    let (rule, bound) = (request.rule, request.rule.known());
    let head = &rule.head.arguments;
    let problem =
        Problem::new(request, &rule.body, Purpose::Emit(head, request.set_column.map(|column| head[column])), &bound);
    let best = problem.solve(bound.clone());
    let times = binding_times(&best.moves, bound.len());
    let innermost = || (0..head.len()).max_by_key(|&column| times[head[column]]).expect("a head has an argument");
    let (set_column, cost) = (request.set_column.unwrap_or_else(innermost), best.running_cost());
    let mut plan = Plan { set_column, cost, setup: best.setup, opening: opening(&best.moves), ..Plan::default() };
    let mut key = head.clone();
    let member = key.remove(set_column);
    let mut steps = Compiler::new(request, &problem, &mut plan, bound, &times).steps(&best.moves);
    if let Some(Step::Bind(last)) = steps.last_mut()
        && last.variable == member
        && !key.contains(&member)
    {
        last.sweep = Sweep::WholeWords;
    }
    if let Some(Step::Bind(first)) = steps.iter_mut().find(|step| matches!(step, Step::Bind(_))) {
        first.is_outermost = true;
    }
    steps.push(Step::Emit(key, member));
    Plan { steps, ..plan }
}

/// 0 for what is bound from the start.
fn binding_times(moves: &[Move], registers: usize) -> Vec<usize> {
    fn visit(moves: &[Move], times: &mut [usize], now: &mut usize) {
        for next in moves {
            *now += 1;
            match next {
                Move::Bind(variable) | Move::Apply(_, Some(variable)) => times[*variable] = *now,
                Move::Apply(_, None) => {}
                Move::Exists(moves, _) => visit(moves, times, now),
            }
        }
    }
    let mut times = vec![0; registers];
    visit(moves, &mut times, &mut 0);
    times
}

/// Puts columns in the order of their variables' times. Those bound from the start may follow any existing index.
fn arrange(
    mut columns: Vec<(usize, Variable)>,
    time: impl Fn(Variable) -> usize,
    orders: &[Vec<usize>],
) -> Vec<(usize, Variable)> {
    columns.sort_by_key(|&(column, variable)| (time(variable), column));
    let following = |order: &Vec<usize>| {
        let entry = |wanted: &usize| columns.iter().find(|column| column.0 == *wanted).copied();
        let entries: Vec<_> = order.get(..columns.len())?.iter().map(entry).collect::<Option<_>>()?;
        entries.is_sorted_by_key(|entry| time(entry.1)).then_some(entries)
    };
    orders.iter().find_map(following).unwrap_or(columns)
}

/// How far the steps so far have gone into an atom.
struct TriePosition {
    columns: Vec<(usize, Variable)>,
    depth: usize,
    /// The slot of the column at `depth`. Known rows have none until they are looked up.
    slot: Option<usize>,
}

struct Compiler<'c, 'a> {
    request: &'c Request<'a>,
    problem: &'c Problem<'c>,
    plan: &'c mut Plan,
    bound: Vec<bool>,
    positions: Vec<TriePosition>,
}

impl Plan {
    fn add_input(&mut self, predicate: Id, version: Version, columns: Vec<usize>, span: Span) -> usize {
        let slot = self.slots;
        self.slots += if version == Version::Known { 1 } else { columns.len() };
        self.inputs.push(Input { predicate, version, columns, slot, span });
        slot
    }

    fn subquery(
        &mut self,
        aggregator: Aggregator,
        target: Option<Variable>,
        mut steps: Vec<Step>,
        parameters: Vec<Variable>,
        outcome: Outcome,
    ) -> Subquery {
        steps.push(Step::Gather(aggregator, target));
        self.subqueries += 1;
        Subquery { number: self.subqueries - 1, aggregator, steps, parameters, outcome, ranged: None }
    }
}

impl<'c, 'a> Compiler<'c, 'a> {
    fn new(
        request: &'c Request<'a>,
        problem: &'c Problem<'c>,
        plan: &'c mut Plan,
        bound: Vec<bool>,
        times: &[usize],
    ) -> Self {
        let positions = problem.scans.iter().map(|scan| {
            let columns = arrange(scan.columns.clone(), |variable| times[variable], &scan.orders);
            let (order, version) = (columns.iter().map(|column| column.0).collect(), scan.version);
            let has_slot = version != Version::Known && !columns.is_empty();
            let slot = has_slot.then(|| plan.add_input(scan.predicate, version, order, scan.span));
            TriePosition { columns, depth: 0, slot }
        });
        let positions = positions.collect();
        Self { request, problem, plan, bound, positions }
    }

    fn steps(&mut self, moves: &[Move]) -> Vec<Step> {
        if self.problem.scans.iter().any(|scan| scan.all_rows == 0.0) {
            return vec![Step::Fail];
        }
        let mut steps = Vec::new();
        (0..self.positions.len()).for_each(|scan| self.descend(scan, &mut steps));
        self.add_moves(moves, &mut steps);
        steps
    }

    fn add_moves(&mut self, moves: &[Move], steps: &mut Vec<Step>) {
        let mut last_bind = None;
        for next in moves {
            let newly_bound = match *next {
                Move::Bind(variable) => {
                    let bind = self.bind(variable, steps);
                    last_bind = Some(steps.len());
                    steps.push(Step::Bind(bind));
                    Some(variable)
                }
                Move::Apply(check, binds) => {
                    let step = self.check(check, binds);
                    let open = last_bind
                        .and_then(|place| if let Step::Bind(bind) = &mut steps[place] { Some(bind) } else { None });
                    if !open.zip(step.as_ref()).is_some_and(|(bind, step)| bind.absorb(step)) {
                        steps.extend(step);
                    }
                    last_bind = last_bind.filter(|_| binds.is_none());
                    binds
                }
                Move::Exists(ref moves, ref parameters) => {
                    let mut inner = Vec::new();
                    self.add_moves(moves, &mut inner);
                    let outcome = Outcome::MustHold(true);
                    let exists = self.plan.subquery(Aggregator::Any, None, inner, parameters.to_vec(), outcome);
                    steps.push(Step::Subquery(exists.into()));
                    None
                }
            };
            if let Some(variable) = newly_bound {
                self.bound[variable] = true;
                self.problem.mentions[variable].0.iter().for_each(|&scan| self.descend(scan, steps));
            }
        }
    }

    /// Takes the slot of a scan's next column, looking it up if need be, and moves on to the column after.
    fn enter(&mut self, scan: usize, steps: &mut Vec<Step>) -> Cursor {
        let slot = self.open(scan, steps);
        let position = &mut self.positions[scan];
        position.depth += 1;
        let descends = position.depth < position.columns.len() && self.problem.scans[scan].version != Version::Known;
        position.slot = descends.then_some(slot + 1);
        Cursor { slot, descends }
    }

    fn open(&mut self, scan: usize, steps: &mut Vec<Step>) -> usize {
        let (position, scan) = (&mut self.positions[scan], &self.problem.scans[scan]);
        *position.slot.get_or_insert_with(|| {
            let mut key = position.columns[..position.depth].to_vec();
            key.sort_unstable();
            let columns = key.iter().chain([&position.columns[position.depth]]).map(|column| column.0).collect();
            let slot = self.plan.add_input(scan.predicate, scan.version, columns, scan.span);
            steps.push(Step::Lookup(slot, key.into_iter().map(|column| column.1).collect()));
            slot
        })
    }

    /// Goes past the columns whose variables are bound.
    fn descend(&mut self, scan: usize, steps: &mut Vec<Step>) {
        while let Some(&(_, variable)) = self.positions[scan].columns.get(self.positions[scan].depth) {
            let position = &mut self.positions[scan];
            if !self.bound[variable] {
                if position.depth > 0 {
                    self.open(scan, steps);
                }
                return;
            }
            if position.slot.is_none() && position.depth + 1 < position.columns.len() {
                // The lookup that follows has this column in its key.
                position.depth += 1;
            } else {
                let cursor = self.enter(scan, steps);
                steps.push(Step::Seek(cursor, variable));
            }
        }
    }

    fn bind(&mut self, variable: Variable, steps: &mut Vec<Step>) -> Bind {
        let scans = &self.problem.mentions[variable].0;
        // The first column of known rows would need a map of its own, which the lookup after it can spare us.
        let is_at_hand =
            |scan: &usize| self.positions[*scan].slot.is_some() || self.positions[*scan].columns.len() == 1;
        let mut chosen: Vec<usize> = scans.iter().copied().filter(is_at_hand).collect();
        if chosen.is_empty() {
            chosen.push(scans[0]);
        }
        let sources = chosen.into_iter().map(|scan| self.enter(scan, steps)).collect();
        Bind { variable, sources, bounds: Vec::new(), sweep: Sweep::EachValue, is_outermost: false }
    }

    /// None if it always holds.
    fn check(&mut self, place: usize, binds: Option<Variable>) -> Option<Step> {
        let (check, registers) = (&self.problem.checks[place], self.problem.registers);
        Some(match (&*check.test, binds) {
            (&Test::Compare(_, left, right), Some(to)) => {
                Step::Copy { from: if to == left { right } else { left }, to }
            }
            (&Test::Compare(comparison, left, right), None) => {
                Step::Compare(comparison, registers[left].kind, left, right)
            }
            (Test::Compute(computation), _) => {
                let kind = registers[computation.operands[0]].kind;
                let (computation, is_inverse) = (computation.clone(), check.is_inverse);
                Step::Compute(Compute { computation, kind, binds: binds.is_some(), is_inverse })
            }
            (Test::Absent(atom), _) => self.absence(atom, check.span)?,
            (Test::Aggregate(aggregate), _) => self.aggregate(aggregate, binds.is_some()),
            (Test::Present(_), _) => unreachable!("it is a scan"),
        })
    }

    fn absence(&mut self, atom: &Atom, span: Span) -> Option<Step> {
        let relation_size = (self.request.relation_size)(atom.predicate);
        if relation_size.rows == 0.0 {
            return None;
        }
        let is_given = |column: &(usize, Variable)| self.problem.registers[column.1].role != Role::Wildcard;
        let given = atom.arguments.iter().copied().enumerate().filter(is_given);
        let (columns, variables): (Vec<usize>, Vec<Variable>) =
            arrange(given.collect(), |_| 0, &relation_size.orders).into_iter().unzip();
        if columns.is_empty() {
            return Some(Step::Fail);
        }
        let slot = self.plan.add_input(atom.predicate, Version::Whole, columns, span);
        let seek = |(depth, &variable)| {
            Step::Seek(Cursor { slot: slot + depth, descends: depth + 1 < variables.len() }, variable)
        };
        let steps = variables.iter().enumerate().map(seek).collect();
        Some(Step::Subquery(
            self.plan.subquery(Aggregator::Any, None, steps, variables, Outcome::MustHold(false)).into(),
        ))
    }

    fn aggregate(&mut self, aggregate: &Aggregate, binds: bool) -> Step {
        let Aggregate { aggregator, result, target, ref parameters, ref body } = *aggregate;
        let purpose = match (aggregator, target) {
            (Aggregator::Min | Aggregator::Max, Some(target)) => Purpose::Extreme(target),
            (Aggregator::Any, _) => Purpose::Existence,
            _ => Purpose::Total,
        };
        let mut steps = self.inner_steps(body, purpose, self.bound.clone());
        let is_final = matches!(steps.last(), Some(Step::Bind(_)));
        if let Some(Step::Bind(last)) = steps.iter_mut().rfind(|step| matches!(step, Step::Bind(_))) {
            let is_ordered = target == Some(last.variable) && is_integer(self.problem.registers[last.variable].kind);
            last.sweep = match aggregator {
                Aggregator::Count if is_final => Sweep::WholeWords,
                Aggregator::Min if is_ordered => Sweep::FromLeast,
                Aggregator::Max if is_ordered => Sweep::FromGreatest,
                _ => Sweep::EachValue,
            };
        }
        let outcome = if binds { Outcome::Binds(result) } else { Outcome::Equals(result) };
        let subquery = self.plan.subquery(aggregator, target, steps, parameters.clone(), outcome);
        Step::Subquery(Subquery { ranged: self.ranged(aggregate), ..subquery }.into())
    }

    fn inner_steps(&mut self, body: &[Condition], purpose: Purpose<'_>, bound: Vec<bool>) -> Vec<Step> {
        let problem = Problem::new(self.request, body, purpose, &bound);
        let moves = problem.solve(bound.clone()).moves;
        let times = binding_times(&moves, bound.len());
        Compiler::new(self.request, &problem, self.plan, bound, &times).steps(&moves)
    }

    /// None in a careful plan, as a listing computes with rows that are outside the range.
    fn ranged(&mut self, aggregate: &Aggregate) -> Option<Ranged> {
        let parts =
            ranged::parts(aggregate, self.problem.registers, &self.bound).filter(|_| !self.problem.is_careful)?;
        let mut prelude = self.inner_steps(&parts.prelude, Purpose::Total, self.bound.clone());
        prelude.push(Step::Gather(Aggregator::Any, None));
        let mut listing = self.inner_steps(&parts.rest, Purpose::Total, parts.given);
        listing.push(Step::List(parts.variable, aggregate.target));
        let kind = self.problem.registers[parts.variable].kind;
        let target = aggregate.target.map(|target| self.problem.registers[target].kind);
        Some(Ranged { prelude, listing, group: parts.group, kind, target, bounds: parts.bounds })
    }
}

fn is_integer(kind: Kind) -> bool {
    matches!(kind, Kind::Number | Kind::Unsigned)
}

impl Bind {
    /// Takes over a comparison with an earlier variable, if the order of a set can answer it.
    fn absorb(&mut self, step: &Step) -> bool {
        let &Step::Compare(comparison, kind, left, right) = step else { return false };
        let fits = comparison.is_order() && is_integer(kind) && (left == self.variable) != (right == self.variable);
        if fits {
            self.bounds.push(if left == self.variable { (comparison, right) } else { (comparison.mirrored(), left) });
        }
        fits
    }
}
