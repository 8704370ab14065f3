//! A mined state machine.

use crate::named::named;
use crate::order::Ordered;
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
    /// Of an enum.
    Constant(&'static str),
    /// The state of the monitor of the object that the field holds.
    Monitored(String),
    /// Values that make no difference.
    Several(Vec<Abstract>),
    /// After `close`, it no longer matters.
    Any,
}

impl Abstract {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Zero | Self::Positive | Self::Negative | Self::NotANumber)
    }

    pub fn name(&self) -> String {
        String::from(match self {
            Self::Null => "null",
            Self::NotNull => "not null",
            Self::Zero => "= 0",
            Self::Positive => "> 0",
            Self::Negative => "< 0",
            Self::NotANumber => "NaN",
            Self::False => "false",
            Self::True => "true",
            Self::Any => "any",
            Self::Constant(name) => name,
            Self::Monitored(state) => state,
            Self::Several(values) => return values.iter().map(Self::name).collect::<Vec<_>>().join(" or "),
        })
    }
}

named! {
    /// Why a field whose values differ makes no states.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Omission {
        Setting = "only constructors and setters change it",
        Getter = "only getters change it",
        Shared = "others change it, between the calls",
        NoEffect = "no call was seen to depend on it",
        Implied = "the other fields imply it",
    }
}

/// Why a field that holds a part shows only "not null".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lapse {
    /// Another than its owner called the part.
    Shared {
        method: Symbol,
        caller: Option<Symbol>,
        line: u32,
    },
    Violated {
        specification: String,
    },
    UsedBeforeStored,
    NotSeenConstructed,
    /// The part's class holds the owner's in its turn.
    Cyclic {
        class: Symbol,
    },
}

impl Lapse {
    pub(super) fn kind(&self) -> u8 {
        match self {
            Self::Shared { .. } => 0,
            Self::Violated { .. } => 1,
            Self::UsedBeforeStored => 2,
            Self::NotSeenConstructed => 3,
            Self::Cyclic { .. } => 4,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DroppedMonitor {
    pub field: String,
    /// The first of its kind.
    pub lapse: Lapse,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// Names the fields in which the model's states differ. No two are the same.
    pub label: String,
    /// For each of the model's fields; none for the initial state, in which there is no object yet.
    pub values: Vec<Abstract>,
    /// How many objects ended here.
    pub endings: u64,
    pub is_final: bool,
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
    /// Every state but the initial one has a loop for each of these.
    pub getters: Vec<Letter>,
    /// It allows the calls against which there is no evidence, with a count of 0.
    pub is_generalised: bool,
    pub omitted: Vec<(String, Omission)>,
    pub dropped: Vec<DroppedMonitor>,
    /// The methods that returned a related object, and its related type.
    pub related_results: Vec<(&'static str, &'static str)>,
    /// The direct subclasses in the traces, which have protocols of their own.
    pub subclasses: Vec<&'static str>,
}

impl Model {
    pub fn objects(&self) -> u64 {
        self.states.iter().map(|state| state.endings).sum()
    }

    /// Whether the order of calls matters.
    pub fn has_protocol(&self) -> bool {
        (1..self.states.len()).any(|state| !self.forbidden(state).is_empty())
    }

    /// The calls that other states allow, and this one does not.
    pub fn forbidden(&self, state: usize) -> Vec<Letter> {
        let here = &self.transitions[self.leaving(state)];
        let letters = self.transitions[self.leaving(0).end..].iter().map(|step| step.letter);
        letters.filter(|letter| here.binary_search_by_key(letter, |step| step.letter).is_err()).distinct()
    }

    /// Whether it is one of a getter's loops, which say nothing.
    pub fn is_idle(&self, step: &Transition) -> bool {
        step.from == step.to && self.getters.contains(&step.letter)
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
        current.iter().any(|&state| self.states[state].is_final)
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
