//! The body of a rule or an aggregate, as the search for an order sees it.

use std::borrow::Cow;

use super::{RelationSize, Request, Version};
use crate::datalog::functions::Function;
use crate::datalog::rule::{Atom, Computation, Condition, Id, Register, Test, Variable};
use crate::diagnostic::Span;
use crate::relation::Kind;

pub struct Problem<'a> {
    pub registers: &'a [Register],
    pub scans: Vec<Scan>,
    pub checks: Vec<Check<'a>>,
    /// For each variable, the scans and the checks that have it.
    pub mentions: Vec<(Vec<usize>, Vec<usize>)>,
    /// Each value of these matters. Of the others it only matters that there is one.
    pub needed: Vec<bool>,
    pub purpose: Purpose<'a>,
    pub is_careful: bool,
    pub avoided: &'a [Vec<Variable>],
    /// How much of an index's cost this run should bear: little, if the plan will run often.
    pub index_weight: f64,
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// The head's arguments, and the one that goes into sets if that is decided.
    Emit(&'a [Variable], Option<Variable>),
    /// A `min` or a `max`.
    Extreme(Variable),
    Total,
    Existence,
}

/// A positive atom.
pub struct Scan {
    pub predicate: Id,
    pub version: Version,
    pub span: Span,
    /// The columns that matter, with their variables.
    pub columns: Vec<(usize, Variable)>,
    /// In all; of the last round; and after the constants have picked theirs.
    pub all_rows: f64,
    pub delta_rows: f64,
    pub rows: f64,
    /// By column.
    pub distinct: Vec<f64>,
    pub packing: Option<(usize, f64)>,
    pub orders: Vec<Vec<usize>>,
}

/// Any other condition.
pub struct Check<'a> {
    pub test: Cow<'a, Test>,
    pub span: Span,
    pub inputs: Vec<Variable>,
    /// The inputs, and any result.
    pub variables: Vec<Variable>,
    pub can_fail: bool,
    /// It follows from another, and is only there to bind a variable.
    pub is_inverse: bool,
}

/// From `r = a + b` follow `a = r - b` and `b = r - a`.
pub fn inverses(test: &Test, registers: &[Register]) -> Vec<Test> {
    let Test::Compute(Computation { function, result, operands }) = test else { return Vec::new() };
    let solved = match (function, &operands[..]) {
        _ if !matches!(registers[*result].kind.base(), Kind::Number | Kind::Unsigned) => return Vec::new(),
        (Function::Add, &[a, b]) => [(a, Function::Subtract, [*result, b]), (b, Function::Subtract, [*result, a])],
        (Function::Subtract, &[a, b]) => [(a, Function::Add, [*result, b]), (b, Function::Subtract, [a, *result])],
        _ => return Vec::new(),
    };
    let unknown = solved.into_iter().filter(|(result, ..)| registers[*result].value.is_none());
    unknown
        .map(|(result, function, operands)| Test::Compute(Computation { function, result, operands: operands.into() }))
        .collect()
}

impl Scan {
    fn new(atom: &Atom, span: Span, relation_size: RelationSize<'_>, is_delta: bool, registers: &[Register]) -> Self {
        let RelationSize { statistics, rows: all_rows, delta_rows, orders } = relation_size;
        let (version, mut rows) = match delta_rows {
            Some(delta_rows) if is_delta => (Version::Delta, delta_rows),
            Some(_) => (Version::Known, all_rows),
            None => (Version::Whole, all_rows),
        };
        let mut distinct = statistics.distinct.clone();
        for (column, &argument) in atom.arguments.iter().enumerate() {
            if let Some(value) = registers[argument].value {
                rows *= statistics.share_of(column, value);
                distinct[column] = 1.0;
            }
        }
        let rows = rows.max(1.0);
        // New rows come in clusters, so their values repeat more than those of a random sample would.
        let clustered =
            |distinct: f64| if version == Version::Delta { (all_rows / distinct).sqrt().max(1.0) } else { 1.0 };
        distinct.iter_mut().for_each(|distinct| *distinct = distinct.min(rows / clustered(*distinct)).max(1.0));
        let (columns, delta_rows) = (atom.arguments.iter().copied().enumerate().collect(), delta_rows.unwrap_or(0.0));
        let (predicate, packing) = (atom.predicate, statistics.packing);
        Self { predicate, version, span, columns, all_rows, delta_rows, rows, distinct, packing, orders }
    }
}

impl<'a> Problem<'a> {
    pub fn new<'r: 'a>(request: &Request<'r>, body: &'a [Condition], purpose: Purpose<'a>, bound: &[bool]) -> Self {
        let (registers, is_rule) = (&request.rule.registers[..], matches!(purpose, Purpose::Emit(..)));
        let (mut scans, mut checks) = (Vec::new(), Vec::new());
        for (place, &Condition { ref test, span }) in body.iter().enumerate() {
            if let Test::Present(atom) = test {
                let is_delta = is_rule && request.delta == Some(place);
                scans.push(Scan::new(atom, span, (request.relation_size)(atom.predicate), is_delta, registers));
                continue;
            }
            let derived = inverses(test, registers).into_iter().map(Cow::Owned);
            checks.extend(std::iter::once(Cow::Borrowed(test)).chain(derived).map(|test| {
                let inputs = test.inputs(registers);
                let (variables, is_inverse) = (test.variables(registers), matches!(test, Cow::Owned(_)));
                let can_fail = !is_inverse && test.computes_any(request.faulty);
                Check { can_fail, test, span, inputs, variables, is_inverse }
            }));
        }
        let mut needed = vec![matches!(purpose, Purpose::Total); registers.len()];
        match purpose {
            Purpose::Emit(head, _) => head.iter().for_each(|&variable| needed[variable] = true),
            Purpose::Extreme(target) => needed[target] = true,
            Purpose::Total | Purpose::Existence => {}
        }
        let mut mentions = vec![(Vec::new(), Vec::new()); registers.len()];
        for (place, check) in checks.iter().enumerate() {
            check.variables.iter().for_each(|&variable| mentions[variable].1.push(place));
        }
        for (place, scan) in scans.iter().enumerate() {
            scan.columns.iter().for_each(|&(_, variable)| mentions[variable].0.push(place));
        }
        for (variable, (in_scans, in_checks)) in mentions.iter_mut().enumerate() {
            if in_scans.len() == 1 && in_checks.is_empty() && !needed[variable] && !bound[variable] {
                scans[in_scans.remove(0)].columns.retain(|column| column.1 != variable);
            }
            in_scans.dedup();
        }
        let index_weight = if is_rule && (request.delta.is_none() || !request.avoided.is_empty()) { 1.0 } else { 0.02 };
        let is_careful = !request.faulty.is_empty();
        let avoided = if is_rule { request.avoided } else { &[] };
        Self { registers, scans, checks, mentions, needed, purpose, is_careful, avoided, index_weight }
    }

    /// The variables that share an atom or a check with `variable`.
    pub fn neighbours(&self, variable: Variable) -> impl Iterator<Item = Variable> {
        let (scans, checks) = &self.mentions[variable];
        let in_scans = scans.iter().flat_map(|&scan| self.scans[scan].columns.iter().map(|column| column.1));
        in_scans.chain(checks.iter().flat_map(|&check| self.checks[check].variables.iter().copied()))
    }

    pub fn is_mentioned(&self, variable: Variable) -> bool {
        !(self.mentions[variable].0.is_empty() && self.mentions[variable].1.is_empty())
    }
}
