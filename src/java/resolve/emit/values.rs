//! Which values a local variable may hold at each place.

use smallvec::{SmallVec, smallvec};

use crate::facts::{Facts, Node, rows};
use crate::java::budget::ValueBudget;
use crate::java::source::{LocalId, Loop, Switch};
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

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Value {
    #[default]
    None,
    Node(Node),
    /// Any of several. A loop may add to them later, so they are read only at the end of the file.
    Merge(u32),
}

type Merge = SmallVec<[Value; 2]>;

/// What a value is used for: a row that lacks only the value.
#[derive(Clone, Copy)]
pub enum Role {
    Receiver(Node),
    Argument(Node, i32),
    Stored(Node),
    Operand(Node),
    Container(Node),
    /// It is added to this container, in this method.
    Element(Value, Symbol),
    Filled(Node, Symbol),
    Cast(Symbol),
    TypeTest(Symbol, Symbol),
    NullTest(Symbol),
    Returned(Symbol),
    Thrown(Symbol),
    LambdaResult(Node),
    Condition(Node),
}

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
    postponed: Vec<(u32, Role)>,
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

    pub fn play(&mut self, value: Value, role: Role, facts: &mut Facts) {
        let value = match value {
            Value::None => return,
            Value::Merge(merge) => return self.postponed.push((merge, role)),
            Value::Node(node) => node,
        };
        match role {
            Role::Receiver(site) => facts.add(rows::Receiver { site, value }),
            Role::Argument(site, index) => facts.add(rows::Argument { site, index, value }),
            Role::Stored(site) => facts.add(rows::Stored { site, value }),
            Role::Operand(result) => facts.add(rows::Computed { value: result, operand: value }),
            Role::Container(element) => facts.add(rows::ElementOf { value: element, container: value }),
            Role::Element(container, method) => self.play(container, Role::Filled(value, method), facts),
            Role::Filled(element, method) => facts.add(rows::AddsElement { method, container: value, value: element }),
            Role::Cast(class) => facts.add(rows::Cast { value, class }),
            Role::TypeTest(method, class) => facts.add(rows::TypeTest { method, value, class }),
            Role::NullTest(method) => facts.add(rows::NullTest { method, value }),
            Role::Returned(method) => facts.add(rows::Returned { method, value }),
            Role::Thrown(method) => facts.add(rows::Thrown { method, value }),
            Role::LambdaResult(lambda) => facts.add(rows::LambdaResult { lambda, value }),
            Role::Condition(block) => facts.add(rows::Condition { block, value }),
        }
    }

    /// Writes the rows of the values that were merged, and says whether all were within the budget.
    pub fn finish(&mut self, facts: &mut Facts) -> bool {
        let mut leaves = Leaves {
            known: vec![None; self.merges.len()],
            merge_seen_for: vec![u32::MAX; self.merges.len()],
            node_seen_for: vec![u32::MAX; facts.node_count as usize],
            budget: ValueBudget::default(),
        };
        // Earlier merges come first, so that later ones find them known.
        while !self.postponed.is_empty() {
            for (merge, role) in std::mem::take(&mut self.postponed) {
                let nodes = leaves.known[merge as usize].take().unwrap_or_else(|| leaves.find(merge, &self.merges));
                if !leaves.budget.spend(nodes.len(), 0) {
                    return false;
                }
                nodes.iter().for_each(|&node| self.play(Value::Node(node), role, facts));
                leaves.known[merge as usize] = Some(nodes);
            }
        }
        true
    }
}

/// The search for the nodes that each merge stands for.
struct Leaves {
    known: Vec<Option<Vec<Node>>>,
    /// The merge whose search has last come by.
    merge_seen_for: Vec<u32>,
    node_seen_for: Vec<u32>,
    budget: ValueBudget,
}

impl Leaves {
    fn find(&mut self, start: u32, merges: &[Merge]) -> Vec<Node> {
        let (mut nodes, mut pending) = (Vec::new(), vec![Value::Merge(start)]);
        let is_new = |seen_for: &mut u32| std::mem::replace(seen_for, start) != start;
        while let Some(value) = pending.pop().filter(|_| self.budget.spend(0, 1)) {
            match value {
                Value::Node(node) if is_new(&mut self.node_seen_for[node.0 as usize]) => nodes.push(node),
                Value::Merge(merge) if is_new(&mut self.merge_seen_for[merge as usize]) => {
                    match &self.known[merge as usize] {
                        Some(found) => pending.extend(found.iter().copied().map(Value::Node)),
                        None => pending.extend(&merges[merge as usize]),
                    }
                }
                _ => {}
            }
        }
        nodes
    }
}
