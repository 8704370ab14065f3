//! Finds the aggregates that go over a range which the rest of their rule sets, as `count : { n(b), b < a }` does.

use crate::datalog::ast::{Aggregator, Comparison};
use crate::datalog::functions::Function;
use crate::datalog::rule::{Aggregate, Condition, Register, Test, Variable};

/// The body of such an aggregate, taken apart.
pub struct Parts {
    /// What is computed from the parameters alone.
    pub prelude: Vec<Condition>,
    pub variable: Variable,
    pub bounds: Vec<(Comparison, Variable)>,
    pub rest: Vec<Condition>,
    /// The parameters and results of the prelude that `rest` or the target have.
    pub group: Vec<Variable>,
    /// What is bound after the prelude.
    pub given: Vec<bool>,
}

pub fn parts(aggregate: &Aggregate, registers: &[Register], bound: &[bool]) -> Option<Parts> {
    let (mut given, mut prelude, mut rest) = (bound.to_vec(), Vec::new(), Vec::new());
    let (mut variable, mut bounds) = (None, Vec::new());
    for condition in &aggregate.body {
        match condition.test {
            Test::Compute(ref computation)
                if computation.function != Function::Range
                    && !given[computation.result]
                    && computation.operands.iter().all(|&operand| given[operand]) =>
            {
                given[computation.result] = true;
                prelude.push(condition.clone());
            }
            Test::Compare(comparison, left, right) if comparison.is_order() && given[left] != given[right] => {
                let (own, bound) =
                    if given[right] { (left, (comparison, right)) } else { (right, (comparison.mirrored(), left)) };
                if registers[bound.1].value.is_none() && *variable.get_or_insert(own) == own {
                    bounds.push(bound);
                } else {
                    rest.push(condition.clone());
                }
            }
            _ => rest.push(condition.clone()),
        }
    }
    let mentioned = rest.iter().flat_map(|condition| condition.test.variables(registers)).chain(aggregate.target);
    let group: Vec<Variable> = mentioned.filter(|&other| given[other] && registers[other].value.is_none()).collect();
    let pays = aggregate.aggregator != Aggregator::Any && bounds.iter().any(|bound| !group.contains(&bound.1));
    Some(Parts { prelude, variable: variable.filter(|_| pays)?, bounds, rest, group, given })
}
