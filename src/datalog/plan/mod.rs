//! Plans bind one variable at a time, each to the intersection of what the atoms that have it allow.
//!
//! So cyclic rules need no join of their own, and a plan is no more than an order of the variables.

pub mod compile;
mod estimate;
mod order;
mod problem;
mod ranged;

pub use self::problem::inverses;
use super::ast::{Aggregator, Comparison};
use super::rule::{Computation, Id, Rule, Variable};
use super::store::Statistics;
use crate::diagnostic::Span;
use crate::relation::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// A finished relation.
    Whole,
    /// What a growing relation has so far.
    Known,
    /// What it gained in the last round.
    Delta,
}

/// What the planner is told about a relation.
pub struct RelationSize<'a> {
    pub statistics: &'a Statistics,
    pub rows: f64,
    /// The rows of the last round, if it still grows.
    pub delta_rows: Option<f64>,
    /// The columns of the indexes that exist.
    pub orders: Vec<Vec<usize>>,
}

pub struct Request<'a> {
    pub rule: &'a Rule,
    /// The place in the body of the atom that reads only delta rows.
    pub delta: Option<usize>,
    /// The head's column that is stored as sets; none leaves the choice to the planner.
    pub set_column: Option<usize>,
    /// Computing these has failed, so it is to run only on rows that satisfy all that does not depend on it.
    pub faulty: &'a [Variable],
    /// The [`Plan::opening`]s of plans that turned out slow.
    pub avoided: &'a [Vec<Variable>],
    pub relation_size: &'a dyn Fn(Id) -> RelationSize<'a>,
}

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub inputs: Vec<Input>,
    /// A slot holds the set of values that an atom allows in one column, given its earlier ones.
    pub slots: usize,
    pub subqueries: usize,
    pub set_column: usize,
    /// In steps of the machine, roughly.
    pub cost: f64,
    /// The same for the indexes that do not exist yet.
    pub setup: f64,
    /// The first two variables that it binds, sorted.
    pub opening: Vec<Variable>,
}

/// A trie has a slot for each column, from `slot` on. A map of known rows has one, for the last column.
pub struct Input {
    pub predicate: Id,
    pub version: Version,
    pub columns: Vec<usize>,
    pub slot: usize,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Cursor {
    pub slot: usize,
    /// Whether the next slot is to be set to what lies below the value.
    pub descends: bool,
}

pub enum Step {
    Bind(Bind),
    /// Goes on if the slot has the variable's value.
    Seek(Cursor, Variable),
    /// Sets a slot from known rows, by a key.
    Lookup(usize, Vec<Variable>),
    Compare(Comparison, Kind, Variable, Variable),
    Copy {
        from: Variable,
        to: Variable,
    },
    Compute(Compute),
    Subquery(Box<Subquery>),
    Fail,
    /// Ends a subquery's steps.
    Gather(Aggregator, Option<Variable>),
    /// Ends the steps of [`Ranged::listing`], with its variable and the aggregate's target.
    List(Variable, Option<Variable>),
    /// Ends a rule's steps, with the head's key and the member of its set.
    Emit(Vec<Variable>, Variable),
}

pub struct Bind {
    pub variable: Variable,
    pub sources: Vec<Cursor>,
    /// The variable stands on the left of each.
    pub bounds: Vec<(Comparison, Variable)>,
    pub sweep: Sweep,
    /// Threads share out the values of this step.
    pub is_outermost: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    EachValue,
    /// The next step emits or counts the values, and takes them a word at a time.
    WholeWords,
    /// Stops at the first value that gets gathered.
    FromLeast,
    FromGreatest,
}

pub struct Compute {
    pub computation: Computation,
    /// Of the operands.
    pub kind: Kind,
    /// Else the result is checked.
    pub binds: bool,
    /// It solves another computation for an operand. Where it overflows, there is no solution.
    pub is_inverse: bool,
}

pub struct Subquery {
    pub number: usize,
    pub aggregator: Aggregator,
    pub steps: Vec<Step>,
    /// All that its outcome depends on.
    pub parameters: Vec<Variable>,
    pub outcome: Outcome,
    pub ranged: Option<Ranged>,
}

/// Another way to an aggregate over a range of one variable: list the body once without the range, and sort it.
pub struct Ranged {
    /// Computes the bounds from the parameters.
    pub prelude: Vec<Step>,
    pub listing: Vec<Step>,
    /// All that the listing depends on.
    pub group: Vec<Variable>,
    pub kind: Kind,
    pub target: Option<Kind>,
    /// The listed variable stands on the left of each.
    pub bounds: Vec<(Comparison, Variable)>,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Binds(Variable),
    Equals(Variable),
    MustHold(bool),
}

impl Plan {
    /// Its loops, from the outermost in.
    pub fn binds(&self) -> impl Iterator<Item = &Bind> {
        self.steps.iter().filter_map(|step| if let Step::Bind(bind) = step { Some(bind) } else { None })
    }
}
