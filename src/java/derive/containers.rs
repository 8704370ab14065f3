//! `ElementOf`, `AddsElement`, `RemovesElement` and `ViewOf` for the JDK's containers.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::families::Families;
use super::groups::{Groups, grouped};
use super::jdk_containers::{Effect, Operand, effects};
use crate::facts::hierarchy::reachable;
use crate::facts::rows::{
    AddsElement, Argument, CallSite, ElementOf, FileProblem, Lambda, LambdaParameter, LambdaResult, Receiver,
    ReceiverType, RemovesElement, ViewOf,
};
use crate::facts::{Facts, Node};
use crate::java::values::ValueBudget;
use crate::symbol::{Symbol, sym};

/// What single calls say.
#[derive(Default)]
struct Flow {
    /// A view through which the container can be changed.
    shows: Vec<(Node, Node)>,
    copies: Vec<(Node, Node)>,
    unwraps: Vec<(Node, Node)>,
    element_of: Vec<(Node, Node)>,
    adds: Vec<(Symbol, Node, Node)>,
    removes: Vec<(Symbol, Node)>,
}

/// A chain of views gives the square of its length in rows, so each file has a budget.
#[derive(Default)]
struct Budgets {
    /// Of the nodes that calls have made views or wrappers.
    files: FxHashMap<Node, Symbol>,
    spent: RefCell<FxHashMap<Symbol, ValueBudget>>,
}

impl Budgets {
    fn spend(&self, file: Symbol, rows: usize) -> bool {
        self.spent.borrow_mut().entry(file).or_default().spend(rows, 0)
    }

    /// What `groups` has for `key`, if that is within the budget of the file of `view`.
    fn afford<'g>(
        &self,
        view: Node,
        groups: &'g Groups<Node, Node>,
        key: Node,
    ) -> impl Iterator<Item = Node> + use<'g> {
        let nodes = groups.0.get(&key).filter(|nodes| self.spend(self.files[&view], nodes.len()));
        nodes.into_iter().flatten().copied()
    }

    /// For each node that `edges` start at, those that it reaches.
    fn closure<'e>(&self, edges: impl IntoIterator<Item = &'e (Node, Node)>) -> Groups<Node, Node> {
        let next: Groups<Node, Node> = edges.into_iter().copied().collect();
        let reached_from = |&start: &Node| {
            let step = |node| self.afford(start, &next, node);
            (start, reachable(step(start), step).collect())
        };
        Groups(next.0.keys().map(reached_from).collect())
    }

    fn report(self, facts: &mut Facts) {
        let used_up = self.spent.into_inner().into_iter().filter(|(_, budget)| budget.is_used_up());
        let mut files: Vec<Symbol> = used_up.map(|(file, _)| file).collect();
        files.sort_unstable_by_key(|file| file.as_str());
        for file in files {
            let message = Symbol::intern(&ValueBudget::message("its collections"));
            facts.add(FileProblem { file, line: 0, kind: sym!("syntax"), message });
        }
    }
}

/// The new rows. Their nodes are those of `facts`, and some after them.
pub fn derive(facts: &Facts, families: &Families) -> Facts {
    let (mut derived, mut budgets) = (Facts { node_count: facts.node_count, ..Facts::default() }, Budgets::default());
    let flow = direct_flow(facts, families, &mut derived, &mut budgets);
    let (shown, viewed) = (budgets.closure(&flow.shows), budgets.closure(flow.shows.iter().chain(&flow.copies)));
    viewed.pairs().for_each(|(value, container)| derived.add(ViewOf { value, container }));

    let written = facts.rows::<ElementOf>().map(|row| (row.value, row.container));
    let taken: Groups<Node, Node> = written.chain(flow.element_of.iter().copied()).collect();
    let mut unwrapped = Vec::new();
    for (value, wrapper) in budgets.closure(&flow.unwraps).pairs() {
        unwrapped.extend(budgets.afford(value, &taken, wrapper).map(|from| (value, from)));
    }
    let mut elements: FxHashSet<(Node, Node)> = flow.element_of.iter().chain(&unwrapped).copied().collect();
    for (value, view) in taken.pairs().chain(unwrapped) {
        elements.extend(budgets.afford(view, &viewed, view).map(|container| (value, container)));
    }
    elements.into_iter().for_each(|(value, container)| derived.add(ElementOf { value, container }));

    let written = facts.rows::<AddsElement>().map(|row| (row.method, row.container, row.value));
    let mut additions = flow.adds.clone();
    for (method, view, value) in written.chain(flow.adds) {
        additions.extend(budgets.afford(view, &shown, view).map(|container| (method, container, value)));
    }
    additions.sort_unstable_by_key(|&(_, container, value)| (container, value));
    additions.dedup();
    for (method, container, value) in additions {
        derived.add(AddsElement { method, container, value });
    }
    for (method, view) in flow.removes {
        let containers = budgets.afford(view, &shown, view).chain([view]);
        containers.for_each(|container| derived.add(RemovesElement { method, container }));
    }
    budgets.report(&mut derived);
    derived
}

/// The calls that do something with elements, in the order of their rows.
fn container_calls(facts: &Facts, families: &Families) -> Vec<(CallSite, Effect)> {
    let mut known = FxHashMap::<Symbol, (bool, Vec<Effect>)>::default();
    let (mut calls, mut clones) = (Vec::new(), FxHashMap::default());
    for call in facts.rows::<CallSite>() {
        let callee = call.callee.as_str();
        let describe = || (callee.ends_with("#clone()"), effects(callee, families));
        let (is_clone, effects) = known.entry(call.callee).or_insert_with(describe);
        calls.extend(effects.iter().map(|&effect| (call, effect)));
        if *is_clone {
            clones.insert(call.site, call);
        }
    }
    for ReceiverType { site, class } in facts.rows() {
        if let Some(&call) = clones.get(&site).filter(|_| class.as_str().ends_with("[]")) {
            calls.push((call, Effect::Copies(Operand::Result, Operand::Receiver)));
        }
    }
    calls
}

fn direct_flow(facts: &Facts, families: &Families, derived: &mut Facts, budgets: &mut Budgets) -> Flow {
    let calls = container_calls(facts, families);
    let sites: FxHashSet<Node> = calls.iter().map(|(call, _)| call.site).collect();
    let receivers = grouped(facts, |row: Receiver| sites.contains(&row.site).then_some((row.site, row.value)));
    let arguments =
        grouped(facts, |row: Argument| sites.contains(&row.site).then_some(((row.site, row.index), row.value)));
    let lambda_parameters = grouped(facts, |row: LambdaParameter| Some((row.lambda, row.value)));
    let lambda_results = grouped(facts, |row: LambdaResult| Some((row.lambda, row.value)));
    let lambdas: FxHashSet<Node> = facts.rows::<Lambda>().map(|row| row.value).collect();

    let mut flow = Flow::default();
    for (CallSite { caller, site, file, .. }, effect) in calls {
        let known = [flow.shows.len(), flow.copies.len(), flow.unwraps.len()];
        let values = |operand| -> SmallVec<[Node; 4]> {
            match operand {
                Operand::Receiver => receivers.of(site).collect(),
                Operand::Result => [site].into_iter().collect(),
                Operand::Argument(index) => arguments.of((site, index)).collect(),
            }
        };
        let pairs = |left: &[Node], right: Operand| -> Vec<(Node, Node)> {
            let right = values(right);
            let left = if budgets.spend(file, left.len() * right.len()) { left } else { &[] };
            left.iter().flat_map(|&left| right.iter().map(move |&right| (left, right))).collect()
        };
        let visitors =
            |index| arguments.of((site, index)).flat_map(|lambda| lambda_parameters.of(lambda)).collect::<Vec<_>>();
        let mut add = |elements: &[Node], target| {
            flow.adds.extend(pairs(elements, target).into_iter().map(|(value, container)| (caller, container, value)));
        };
        match effect {
            Effect::Takes => flow.element_of.extend(pairs(&[site], Operand::Receiver)),
            Effect::Visits(index) => flow.element_of.extend(pairs(&visitors(index), Operand::Receiver)),
            Effect::Unwraps => flow.unwraps.extend(pairs(&[site], Operand::Receiver)),
            Effect::UnwrapsInto => flow.unwraps.extend(pairs(&visitors(0), Operand::Receiver)),
            Effect::Shows(container) => flow.shows.extend(pairs(&[site], container)),
            Effect::Copies(copy, container) => flow.copies.extend(pairs(&values(copy), container)),
            Effect::Adds(target, index) => add(&values(Operand::Argument(index)), target),
            Effect::AddsAll(target, index) => {
                let element = derived.new_node();
                add(&[element], target);
                flow.element_of.extend(pairs(&[element], Operand::Argument(index)));
            }
            Effect::AddsResult(index) => {
                for lambda in arguments.of((site, index)).filter(|value| lambdas.contains(value)) {
                    // A method reference has no `LambdaResult`: its site is what it gives.
                    let results: Vec<Node> = lambda_results.of(lambda).collect();
                    add(if results.is_empty() { std::slice::from_ref(&lambda) } else { &results }, Operand::Receiver);
                }
            }
            Effect::Removes => flow.removes.extend(receivers.of(site).map(|container| (caller, container))),
            Effect::Gathers => {
                let elements = values(Operand::Argument(0));
                add(&elements, Operand::Result);
                if let [array] = elements[..] {
                    flow.shows.push((site, array));
                }
            }
        }
        for (edges, known) in [&flow.shows, &flow.copies, &flow.unwraps].into_iter().zip(known) {
            budgets.files.extend(edges[known..].iter().map(|&(view, _)| (view, file)));
        }
    }
    flow
}
