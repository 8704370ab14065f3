//! A mined state machine.

use crate::symbol::Symbol;

/// What a field's value is abstracted to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Abstract {
    Null,
    NotNull,
    Zero,
    Positive,
    Negative,
    NotANumber,
    False,
    True,
    /// The state of the monitor of the object that the field holds.
    Monitored(String),
}

impl Abstract {
    pub fn name(&self) -> &str {
        match self {
            Self::Null => "null",
            Self::NotNull => "not null",
            Self::Zero => "= 0",
            Self::Positive => "> 0",
            Self::Negative => "< 0",
            Self::NotANumber => "NaN",
            Self::False => "false",
            Self::True => "true",
            Self::Monitored(state) => state,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// Names the fields in which the model's states differ. No two are the same.
    pub label: String,
    /// For each of the model's fields; none for the initial state, in which there is no object yet.
    pub values: Vec<Abstract>,
    /// How many objects ended here. A state in which any did is final.
    pub endings: u64,
}

/// A call on the object, or on one that it handed out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter {
    /// The related type, or `None` for the object itself.
    pub related: Option<&'static str>,
    pub signature: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    pub from: usize,
    pub letter: Letter,
    pub to: usize,
    pub count: u64,
}

/// State 0 is the initial one, and only constructors leave it. The machine may be nondeterministic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub class: &'static str,
    /// Simple names, with the class where two are the same.
    pub fields: Vec<String>,
    pub states: Vec<State>,
    /// Sorted.
    pub transitions: Vec<Transition>,
    /// The methods that returned a related object, and its related type.
    pub related_results: Vec<(&'static str, &'static str)>,
    /// The direct subclasses in the traces, which have protocols of their own.
    pub subclasses: Vec<&'static str>,
}

impl Model {
    pub fn objects(&self) -> u64 {
        self.states.iter().map(|state| state.endings).sum()
    }

    pub fn receiver(&self, letter: Letter) -> &'static str {
        letter.related.unwrap_or(self.class)
    }

    pub fn leaving(&self, state: usize) -> std::ops::Range<usize> {
        let before = |state| self.transitions.partition_point(|transition| transition.from < state);
        before(state)..before(state + 1)
    }

    /// Whether the calls can lead from the initial state to a final one.
    pub fn accepts(&self, calls: impl IntoIterator<Item = Letter>) -> bool {
        let mut current = vec![0];
        for letter in calls {
            let leaving = current.iter().flat_map(|&state| &self.transitions[self.leaving(state)]);
            current =
                leaving.filter(|transition| transition.letter == letter).map(|transition| transition.to).collect();
            current.sort_unstable();
            current.dedup();
        }
        current.iter().any(|&state| self.states[state].endings > 0)
    }
}

/// Objects of one class that broke their specification in the same way at the same place.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Violation {
    pub specification: String,
    pub class: Symbol,
    /// The monitor's state before the call.
    pub state: String,
    pub method: Symbol,
    pub caller: Option<Symbol>,
    pub line: u32,
    pub count: u64,
    /// The rest speaks of the first of them.
    pub trace: String,
    pub event: u64,
    pub object: u32,
    /// The class of the object that held it in a field.
    pub owner: Option<Symbol>,
}
