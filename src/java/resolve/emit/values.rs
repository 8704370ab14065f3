//! Which values a local variable may hold at each place.

use smallvec::{SmallVec, smallvec};

use crate::facts::hierarchy::reachable;
use crate::facts::{Facts, Node};
use crate::java::source::LocalId;
use crate::java::values::ValueBudget;
use crate::symbol::Symbol;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Construct {
    Loop,
    Switch,
    SwitchExpression,
    Labelled(Symbol),
}

/// A statement that jumps can leave, with what they carry.
pub struct Exit {
    pub construct: Construct,
    pub broken: State,
    pub continued: State,
    pub yielded: Value,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    None,
    Node(Node),
    /// Any of several. A loop may add to them later, so they are read only at the end of the file.
    Merge(u32),
}

type Merge = SmallVec<[Value; 2]>;

pub type Link = crate::java::values::Link<Value>;

/// The values of the variables in scope that are ever assigned to.
#[derive(Clone, Default)]
pub struct State {
    slots: Vec<Value>,
    pub is_reachable: bool,
}

#[derive(Clone, Copy)]
enum Holder {
    Fixed(Value),
    Slot(usize),
}

#[derive(Default)]
pub struct Flow {
    pub state: State,
    locals: Vec<Holder>,
    slots_in_scope: usize,
    merges: Vec<Merge>,
    /// Each assignment so far, for the handlers of exceptions that may come between any two.
    assignments: Vec<(usize, Value)>,
    postponed: Vec<(u32, Link, Symbol)>,
    /// How many slots have been copied or looked through.
    steps: usize,
}

impl State {
    fn get(&self, slot: usize) -> Value {
        self.slots.get(slot).copied().unwrap_or_default()
    }

    fn set(&mut self, slot: usize, value: Value) {
        self.slots.resize(self.slots.len().max(slot + 1), Value::None);
        self.slots[slot] = value;
    }
}

impl Flow {
    pub fn new(locals: usize) -> Self {
        Self { locals: vec![Holder::Fixed(Value::None); locals], ..Self::default() }
    }

    /// What it has cost so far, in values. A slot takes far less memory than one.
    pub fn size(&self) -> usize {
        self.merges.len() + self.steps / 16
    }

    /// A copy of the present state.
    pub fn snapshot(&mut self) -> State {
        self.steps += self.state.slots.len();
        self.state.clone()
    }

    pub fn declare(&mut self, local: LocalId, is_reassigned: bool, value: Value) {
        self.locals[local.0 as usize] =
            if is_reassigned { Holder::Slot(self.slots_in_scope) } else { Holder::Fixed(value) };
        self.slots_in_scope += usize::from(is_reassigned);
        self.assign(local, value);
    }

    /// Gives a variable that is already in scope its first value.
    pub fn initialise(&mut self, local: LocalId, value: Value) {
        match &mut self.locals[local.0 as usize] {
            Holder::Fixed(fixed) => *fixed = value,
            Holder::Slot(_) => self.assign(local, value),
        }
    }

    pub fn assign(&mut self, local: LocalId, value: Value) {
        if let Holder::Slot(slot) = self.locals[local.0 as usize] {
            self.state.set(slot, value);
            self.assignments.push((slot, value));
        }
    }

    pub fn read(&self, local: LocalId) -> Value {
        match self.locals[local.0 as usize] {
            Holder::Fixed(value) => value,
            Holder::Slot(slot) => self.state.get(slot),
        }
    }

    pub fn open_scope(&self) -> usize {
        self.slots_in_scope
    }

    pub fn close_scope(&mut self, scope: usize) {
        self.slots_in_scope = scope;
        self.state.slots.truncate(scope);
    }

    pub fn either(&mut self, a: Value, b: Value) -> Value {
        match (a, b) {
            (Value::None, only) | (only, Value::None) => only,
            _ if a == b => a,
            _ => self.merge(smallvec![a, b]),
        }
    }

    fn merge(&mut self, values: Merge) -> Value {
        self.merges.push(values);
        Value::Merge(self.merges.len() as u32 - 1)
    }

    /// Makes `state` hold what the present state holds too, and ends the present path.
    pub fn leave_to(&mut self, state: &mut State) {
        let ours = self.snapshot();
        self.join(std::mem::take(state));
        *state = std::mem::replace(&mut self.state, State { is_reachable: false, ..ours });
    }

    /// Another path arrives here.
    pub fn join(&mut self, other: State) {
        if !self.state.is_reachable && other.is_reachable {
            self.state = other;
        } else if other.is_reachable {
            for (slot, &value) in other.slots.iter().enumerate().take(self.slots_in_scope) {
                let value = self.either(self.state.get(slot), value);
                self.state.set(slot, value);
            }
        }
    }

    /// Returns the state at the head of the loop, for [`Self::repeat`].
    pub fn enter_loop(&mut self) -> State {
        for slot in 0..self.slots_in_scope {
            let value = self.merge(smallvec![self.state.get(slot)]);
            self.state.set(slot, value);
        }
        self.state.clone()
    }

    /// The present path goes back to the head of its loop.
    pub fn repeat(&mut self, head: &State) {
        for (slot, &at_head) in head.slots.iter().enumerate().take(self.slots_in_scope) {
            if let (Value::Merge(merge), true) = (at_head, self.state.is_reachable) {
                self.merges[merge as usize].push(self.state.get(slot));
            }
        }
        self.state.is_reachable = false;
    }

    pub fn assignment_count(&self) -> usize {
        self.assignments.len()
    }

    /// `state`, after any of the assignments that followed the first `count`.
    pub fn after_any_since(&mut self, mut state: State, count: usize) -> State {
        self.steps += self.assignments.len() - count;
        for at in count..self.assignments.len() {
            let (slot, value) = self.assignments[at];
            if slot < self.slots_in_scope {
                let value = self.either(state.get(slot), value);
                state.set(slot, value);
            }
        }
        state
    }

    pub fn link(&mut self, value: Value, link: Link, method: Symbol, facts: &mut Facts) {
        match value {
            Value::None => {}
            Value::Merge(merge) => self.postponed.push((merge, link, method)),
            Value::Node(node) => {
                if let Some((other, link)) = link.write(method, node, facts) {
                    self.link(other, link, method, facts);
                }
            }
        }
    }

    /// Writes the rows of the values that were merged, and says whether all were within the budget.
    pub fn finish(&mut self, facts: &mut Facts) -> bool {
        let (mut known, mut budget) = (vec![None; self.merges.len()], ValueBudget::default());
        // Earlier merges come first, so that later ones find them known.
        while !self.postponed.is_empty() {
            for (merge, link, method) in std::mem::take(&mut self.postponed) {
                let nodes = known[merge as usize].take().unwrap_or_else(|| self.nodes(merge, &known, &mut budget));
                if !budget.spend(nodes.len(), 0) {
                    return false;
                }
                nodes.iter().for_each(|&node| self.link(node, link, method, facts));
                known[merge as usize] = Some(nodes);
            }
        }
        true
    }

    /// The nodes that a merge stands for.
    fn nodes(&self, start: u32, known: &[Option<Vec<Value>>], budget: &mut ValueBudget) -> Vec<Value> {
        let parts = |value| {
            let Value::Merge(merge) = value else { return [].iter().copied() };
            let parts = known[merge as usize].as_deref().unwrap_or(&self.merges[merge as usize]);
            if budget.spend(0, parts.len()) { parts } else { &[] }.iter().copied()
        };
        reachable([Value::Merge(start)], parts).filter(|value| matches!(value, Value::Node(_))).collect()
    }
}
