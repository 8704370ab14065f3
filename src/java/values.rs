//! What values are used for, in source and compiled code alike, and a bound on following them.

use crate::facts::{Facts, Node, rows};
use crate::symbol::Symbol;

/// A row that lacks only its value. `V` stands for all the values that one place may have.
#[derive(Clone, Copy)]
pub enum Link<V> {
    Receiver(Node),
    Argument(Node, i32),
    Stored(Node),
    Operand(Node),
    ContainerOf(Node),
    /// The value is a container that gets these elements.
    Added(V),
    AddedTo(Node),
    Cast(Symbol),
    TypeTest(Symbol),
    NullTest,
    Returned,
    Thrown,
    LambdaResult(Node),
    Condition(Node),
    /// The value is the record of which this is the component in this field.
    Component(Node, Symbol),
    ImplicitCall {
        kind: Symbol,
        class: Symbol,
        file: Symbol,
        line: i32,
        site: Node,
    },
}

impl<V> Link<V> {
    /// A row with two values gives back the link that its other value needs.
    pub fn write(self, method: Symbol, value: Node, facts: &mut Facts) -> Option<(V, Self)> {
        match self {
            Self::Receiver(site) => facts.add(rows::Receiver { site, value }),
            Self::Argument(site, index) => facts.add(rows::Argument { site, index, value }),
            Self::Stored(site) => facts.add(rows::Stored { site, value }),
            Self::Operand(whole) => facts.add(rows::Computed { value: whole, operand: value }),
            Self::ContainerOf(element) => facts.add(rows::ElementOf { value: element, container: value }),
            Self::Added(elements) => return Some((elements, Self::AddedTo(value))),
            Self::AddedTo(container) => facts.add(rows::AddsElement { method, container, value }),
            Self::Cast(class) => facts.add(rows::Cast { value, class }),
            Self::TypeTest(class) => facts.add(rows::TypeTest { method, value, class }),
            Self::NullTest => facts.add(rows::NullTest { method, value }),
            Self::Returned => facts.add(rows::Returned { method, value }),
            Self::Thrown => facts.add(rows::Thrown { method, value }),
            Self::LambdaResult(lambda) => facts.add(rows::LambdaResult { lambda, value }),
            Self::Condition(block) => facts.add(rows::Condition { block, value }),
            Self::Component(part, field) => facts.add(rows::PatternComponent { value: part, record: value, field }),
            Self::ImplicitCall { kind, class, file, line, site } => {
                facts.add(rows::ImplicitCall { caller: method, kind, receiver: value, type_: class, file, line, site });
            }
        }
        None
    }
}

/// With n places that may each have any of n values, rows grow as the square of the code.
const ROW_LIMIT: usize = 4_000_000;
/// A step of a search costs no memory, and far less time than a row.
const STEPS_FOR_A_ROW: usize = 16;

/// For one file, or one compiled method.
#[derive(Default)]
pub struct ValueBudget {
    steps: usize,
}

impl ValueBudget {
    /// False from the moment that it is used up.
    pub fn spend(&mut self, rows: usize, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(rows.saturating_mul(STEPS_FOR_A_ROW)).saturating_add(steps);
        !self.is_used_up()
    }

    pub fn is_used_up(&self) -> bool {
        self.steps > ROW_LIMIT * STEPS_FOR_A_ROW
    }

    /// For the `FileProblem` that must follow.
    pub fn message(place: &str) -> String {
        let millions = ROW_LIMIT / 1_000_000;
        format!("some values in {place} were not followed, as they are over the limit of {millions} million rows")
    }
}
