//! Makes random tests, crosses them and mutates them. Every test that comes out is well typed.

mod objects;
mod seeds;
mod variations;

use std::sync::Arc;

use fastrand::Rng;

use super::catalog::Catalog;
use super::goals::Goal;
use super::literals;
use super::search::Hints;
use super::subject::Subject;
use super::test::{Action, Callable, Input, Statement, Test};
use crate::classfile::package_of;
use crate::facts::names::{is_jdk, is_primitive};
use crate::jvm::rewrite::op;
use crate::order::groups;
use crate::symbol::{Symbol, sym};

/// How deep the making of an argument may need other objects.
const NESTING: u32 = 4;
const LENGTH_LIMIT: usize = 60;

type Statements = Vec<Statement>;

pub struct Breeder<'s> {
    pub rng: Rng,
    catalog: Catalog<'s>,
    /// For each goal: the calls that lead to it, by how many calls lie between.
    approaches: Vec<Vec<Vec<Arc<Callable>>>>,
    /// The calls that write what the targets read.
    preparations: Vec<Arc<Callable>>,
    /// The classes whose objects are preferred.
    players: Vec<Symbol>,
    literals: Vec<Input>,
}

/// The package with the most of the targets' code, so that the most can be called.
fn test_package(subject: &Subject, goals: &[Goal]) -> Symbol {
    let flows = goals.iter().flat_map(|goal| &goal.flows).filter(|(_, depth)| *depth == 0);
    let packages = groups(flows.map(|&(flow, _)| (package_of(subject.flows[flow].class.as_str()), ())));
    Symbol::intern(packages.iter().max_by_key(|(_, flows)| flows.len()).map_or("", |(package, _)| package))
}

impl<'s> Breeder<'s> {
    pub fn new(subject: &'s Subject, goals: &[Goal], players: &[Symbol], hints: &Hints, seed: u64) -> Self {
        let mut catalog = Catalog::new(subject, test_package(subject, goals), hints.is_public);
        let mut ways_to = |flow: usize| {
            let flow = &subject.flows[flow];
            catalog.ways_to(flow.class, flow.name, flow.descriptor)
        };
        let (mut approaches, mut players, mut literals, mut writers) =
            (Vec::new(), players.to_vec(), Vec::new(), Vec::new());
        let flows_of =
            |methods: &[Symbol]| methods.iter().flat_map(|it| subject.named.get(it)).flatten().copied().collect();
        let callers = hints.callers.iter().map(|methods| flows_of(methods));
        let callers: Vec<Vec<_>> =
            callers.map(|flows: Vec<_>| flows.into_iter().flat_map(&mut ways_to).collect()).collect();
        for (index, goal) in goals.iter().enumerate() {
            if index > 0 && goal.flows == goals[index - 1].flows {
                approaches.push(approaches.last().cloned().unwrap_or_default());
                continue;
            }
            let layers = goal.flows.chunk_by(|left, right| left.1 == right.1);
            let mut layers: Vec<Vec<_>> =
                layers.map(|layer| layer.iter().flat_map(|it| ways_to(it.0)).collect()).collect();
            layers.retain(|layer| !layer.is_empty());
            layers.extend(callers.iter().filter(|layer| !layer.is_empty()).cloned());
            approaches.push(layers);
            for &(flow, depth) in goal.flows.iter().filter(|(_, depth)| *depth <= 1) {
                let flow = &subject.flows[flow];
                literals.extend(flow.literals.iter().cloned());
                players.extend((depth == 0).then_some(flow.class));
                let used = flow.nodes.iter().filter_map(|node| node.member);
                let reads = used.filter(|it| matches!(it.0, op::GETFIELD | op::GETSTATIC));
                for &(user, place) in reads.flat_map(|(_, field)| &subject.uses[&(field.name, field.descriptor)]) {
                    let is_write =
                        matches!(subject.flows[user].nodes[place].member, Some((op::PUTFIELD | op::PUTSTATIC, _)));
                    writers.extend((is_write && depth == 0 && !writers.contains(&user)).then_some(user));
                }
            }
        }
        let mut preparations: Vec<_> = writers.into_iter().flat_map(&mut ways_to).collect();
        for fields in hints.fields.iter().filter(|fields| !fields.is_empty()) {
            let mut focus = Vec::new();
            for (index, flow) in subject.flows.iter().enumerate() {
                let mut used = flow.nodes.iter().filter_map(|node| node.member);
                if used.any(|(opcode, field)| opcode == op::PUTFIELD && fields.contains(&field.name)) {
                    focus.extend(ways_to(index));
                }
            }
            let copies = preparations.len().div_ceil(focus.len().max(1)).max(1);
            preparations.extend(std::iter::repeat_n(focus, copies).flatten());
        }
        // Each source of literals is drawn from about as often as another.
        let sources = [&literals, &hints.literals, &hints.seeds.literals];
        let most = sources.iter().map(|source| source.len()).max().unwrap_or(0);
        let literals = sources.iter().flat_map(|source| source.iter().cycle().take(most)).cloned().collect();
        // An object of a class that a test cannot name comes from the methods that make one.
        let hidden: Vec<_> = players.iter().copied().filter(|&class| !catalog.is_visible(class)).collect();
        for (index, _) in
            subject.flows.iter().enumerate().filter(|(_, it)| it.name == sym!("<init>") && hidden.contains(&it.class))
        {
            for maker in subject.callers(index).map(|(maker, _)| &subject.flows[maker]) {
                preparations.extend(catalog.ways_to(maker.class, maker.name, maker.descriptor));
            }
        }
        let players = crate::symbol::sorted(players);
        Self { rng: Rng::with_seed(seed), catalog, approaches, preparations, players, literals }
    }

    pub fn can_call(&self) -> bool {
        self.approaches.iter().any(|layers| !layers.is_empty())
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// A container must not come to hold itself, as the JDK's `equals`, `hashCode` and `toString` assume.
    fn finish(&mut self, mut statements: Statements) -> Test {
        statements.truncate(LENGTH_LIMIT);
        for at in 0..statements.len() {
            let callable = statements[at].callable.clone();
            let fills = is_jdk(callable.class.as_str()) && matches!(callable.name.as_str(), "add" | "put");
            for (place, wanted) in callable.input_types().enumerate().skip(1).filter(|_| fills) {
                let Input::Variable(item) = statements[at].inputs[place] else { continue };
                let is_older = matches!(statements[at].inputs[0], Input::Variable(container) if item <= container);
                let class = statements[item].callable.result;
                let may_hold =
                    [sym!("java.lang.Iterable"), sym!("java.util.Map")].map(|it| self.catalog.is_subtype(class, it));
                let is_new = statements[item].callable.action == Action::New && !is_older;
                if wanted == sym!("java.lang.Object") && (class == wanted || may_hold.contains(&true)) && !is_new {
                    statements[at].inputs[place] = literals::text(&mut self.rng, &self.literals);
                }
            }
        }
        Test { package: self.catalog.package, statements }
    }

    /// Aims at each of the `open` goals, of which a long list is sampled, with other calls between.
    pub fn random(&mut self, open: &[usize]) -> Test {
        let mut statements = Vec::new();
        for &goal in open {
            if self.rng.usize(..open.len()) < 5 {
                while let Some(preparation) = self.rng.choice(&self.preparations).filter(|_| self.rng.bool()).cloned() {
                    self.call(&mut statements, preparation, None, 0);
                }
                self.approach(&mut statements, goal);
                while self.chance(40) {
                    self.any_call(&mut statements, open);
                }
            }
        }
        self.finish(statements)
    }

    /// The start of one test, and the end of another from the same relative place.
    pub fn cross(&mut self, first: &Test, second: &Test) -> Test {
        let share = self.rng.f64();
        let cut = |test: &Test| (share * test.statements.len() as f64).round() as usize;
        let mut statements = first.statements[..cut(first)].to_vec();
        self.append_remapped(&mut statements, &second.statements[cut(second)..], vec![None; cut(second)]);
        self.finish(statements)
    }

    pub fn mutate(&mut self, test: &Test, open: &[usize]) -> Test {
        let old = &test.statements;
        let choice = if old.is_empty() { 99 } else { self.rng.u8(..100) };
        if let Some(mutated) = (choice < 30).then(|| self.mutate_literal(test)).flatten() {
            return mutated;
        }
        if let Some(compared) = (choice < 40).then(|| self.with_twin(test, open)).flatten() {
            return compared;
        }
        let at = self.rng.usize(..old.len() + usize::from(choice >= 62));
        let mut statements = old[..at].to_vec();
        let mut places: Vec<_> = (0..at).map(Some).collect();
        match choice {
            ..42 => {
                let mut statement = old[at].clone();
                if let Some(place) = self.rng.choice(0..statement.inputs.len()) {
                    let wanted = statement.callable.input_types().nth(place).unwrap_or(statement.callable.class);
                    let is_receiver = place == 0 && statement.callable.receiver.is_some();
                    statement.inputs[place] = self.value(&mut statements, wanted, 0, is_receiver);
                }
                places.push(Some(statements.len()));
                statements.push(statement);
            }
            42..52 => places.push(None),
            52..62 => {
                // Another object, perhaps of another class, takes this one's place wherever it is used.
                let uses = old.iter().flat_map(|it| it.inputs.iter().zip(it.callable.input_types()));
                let wanted: Vec<_> =
                    uses.filter(|(input, _)| **input == Input::Variable(at)).map(|used| used.1).collect();
                let made = self.rng.choice(wanted).and_then(|wanted| self.make(&mut statements, wanted, 0));
                places.push(made);
            }
            62..72 if at > 0 => {
                let again = statements[self.rng.usize(..at)].clone();
                statements.push(again);
            }
            72..84 if at < old.len() => {
                // A step in a builder's chain, or a setter before an object's use.
                if let Some(used) = self.rng.choice(old[at].variables().collect::<Vec<_>>()) {
                    let set = self.configure(&mut statements, used, 1);
                    places[used] = Some(set);
                }
            }
            _ => self.any_call(&mut statements, open),
        }
        let rest = &old[places.len()..];
        self.append_remapped(&mut statements, rest, places);
        self.finish(statements)
    }

    pub fn mutate_literal(&mut self, test: &Test) -> Option<Test> {
        let mut test = test.clone();
        let is_literal = |input: &&mut Input| matches!(input, Input::Integer(..) | Input::Float(..) | Input::Text(_));
        let inputs: Vec<_> = test.statements.iter_mut().flat_map(|it| &mut it.inputs).filter(is_literal).collect();
        let input = self.rng.choice(inputs)?;
        *input = literals::mutated(&mut self.rng, input, &self.literals)?;
        Some(test)
    }

    /// Appends `more`, whose variables so far are now at `places`. One that is gone or no longer fits is replaced.
    fn append_remapped(&mut self, statements: &mut Statements, more: &[Statement], mut places: Vec<Option<usize>>) {
        for statement in more {
            let mut statement = statement.clone();
            for (place, wanted) in statement.callable.clone().input_types().enumerate() {
                let Input::Variable(old) = statement.inputs[place] else { continue };
                let fits = |&new: &usize| self.catalog.is_subtype(statements[new].callable.result, wanted);
                statement.inputs[place] = match places[old].filter(fits) {
                    Some(new) => Input::Variable(new),
                    None => self.value(statements, wanted, 1, true),
                };
                if let Input::Variable(new) = statement.inputs[place] {
                    places[old].get_or_insert(new);
                }
            }
            places.push(Some(statements.len()));
            statements.push(statement);
        }
    }

    fn approach(&mut self, statements: &mut Statements, goal: usize) {
        let mut depth = 0;
        while depth + 1 < self.approaches[goal].len() && self.chance(35) {
            depth += 1;
        }
        if let Some(callable) = self.approaches[goal].get(depth).and_then(|layer| self.rng.choice(layer)).cloned() {
            self.call(statements, callable, None, 0);
        }
    }

    fn any_call(&mut self, statements: &mut Statements, open: &[usize]) {
        let choice = self.rng.u8(..100);
        let receiver = self.rng.choice(0..statements.len()).filter(|_| choice >= 55);
        let methods = receiver.map(|receiver| self.catalog.methods_of(statements[receiver].callable.result));
        if let Some(method) = methods.and_then(|methods| self.rng.choice(methods.iter()).cloned()) {
            self.call(statements, method, receiver, 0);
        } else if let Some(preparation) = self.rng.choice(&self.preparations).filter(|_| choice >= 35).cloned() {
            self.call(statements, preparation, None, 0);
        } else if let Some(&goal) = self.rng.choice(open) {
            self.approach(statements, goal);
        }
    }

    fn call(
        &mut self,
        statements: &mut Statements,
        callable: Arc<Callable>,
        receiver: Option<usize>,
        depth: u32,
    ) -> usize {
        let mut inputs: Vec<Input> = receiver.map(Input::Variable).into_iter().collect();
        for (place, wanted) in callable.input_types().enumerate().skip(inputs.len()) {
            let elements = place.checked_sub(callable.receiver.iter().len());
            let elements = elements.map(|place| self.catalog.type_arguments(&callable, place)).unwrap_or_default();
            let twice =
                inputs.iter().find(|it| matches!(it, Input::Variable(at) if self.fits(statements, *at, wanted)));
            let known = twice.cloned().filter(|_| self.chance(15));
            let known = known.or_else(|| self.container(statements, wanted, &elements, depth).map(Input::Variable));
            inputs.push(
                known.unwrap_or_else(|| {
                    self.value(statements, wanted, depth, place == 0 && callable.receiver.is_some())
                }),
            );
        }
        statements.push(Statement { callable, inputs });
        statements.len() - 1
    }

    fn fits(&mut self, statements: &Statements, variable: usize, wanted: Symbol) -> bool {
        self.catalog.is_subtype(statements[variable].callable.result, wanted)
    }

    fn value(&mut self, statements: &mut Statements, wanted: Symbol, depth: u32, is_needed: bool) -> Input {
        if let Some(letter) = literals::letter_of(wanted) {
            return literals::number(&mut self.rng, letter, &self.literals);
        }
        let takes = |this: &mut Self, given| this.catalog.is_subtype(given, wanted) && this.chance(20);
        if !is_needed && self.chance(3) {
            return Input::Null;
        } else if wanted == sym!("java.lang.String") || takes(self, sym!("java.lang.String")) {
            return literals::text(&mut self.rng, &self.literals);
        } else if wanted == sym!("java.lang.Number") || takes(self, sym!("java.lang.Integer")) {
            return literals::number(&mut self.rng, b'I', &self.literals);
        } else if wanted == sym!("java.lang.Class") {
            let class = self.rng.choice(&self.players).copied().filter(|&class| self.catalog.is_visible(class));
            return Input::Class(class.unwrap_or(sym!("java.lang.String")));
        }
        let fits = |at: &usize| {
            !is_primitive(wanted.as_str()) && self.catalog.is_subtype(statements[*at].callable.result, wanted)
        };
        let existing: Vec<usize> = (0..statements.len()).filter(fits).collect();
        let existing = self.rng.choice(existing);
        let is_reused = existing.is_some() && (depth >= NESTING || self.chance(if is_needed { 85 } else { 65 }));
        let made = if is_reused || depth >= NESTING { None } else { self.make(statements, wanted, depth + 1) };
        made.or(existing).map_or(Input::Null, Input::Variable)
    }

    fn make(&mut self, statements: &mut Statements, wanted: Symbol, depth: u32) -> Option<usize> {
        let compound = |action, parameters| Callable::compound(action, wanted, parameters);
        let is_text = matches!(wanted.as_str(), "byte[]" | "char[]") && self.rng.bool();
        if let Some(element) = wanted.as_str().strip_suffix("[]").filter(|_| !is_text) {
            let items = vec![Symbol::intern(element); self.rng.usize(..4)];
            return Some(self.call(statements, compound(Action::Array, items), None, depth));
        }
        if let Some(built) = self.chance(35).then(|| self.build(statements, wanted, depth)).flatten() {
            return Some(built);
        }
        let mut fitting = self.players.clone();
        fitting.retain(|&player| self.catalog.is_subtype(player, wanted));
        let narrowed =
            self.rng.choice(fitting).filter(|_| self.chance(70)).map(|player| self.catalog.producers(player));
        let narrowed = narrowed
            .filter(|producers| !producers.direct.is_empty() || self.rng.bool() && !producers.indirect.is_empty());
        let producers = narrowed.unwrap_or_else(|| self.catalog.producers(wanted));
        let stub_chance =
            if producers.direct.is_empty() { 70 + 30 * u8::from(producers.indirect.is_empty()) } else { 10 };
        // A stub in a pattern's role shows nothing about the program, so it is used only if no real object can be made.
        let has_real_player = self.players.contains(&wanted) && !self.catalog.producers(wanted).direct.is_empty();
        if self.catalog.can_stub(wanted) && !has_real_player && self.chance(stub_chance) {
            let mut answers = self.catalog.results_of(wanted);
            answers.retain(|&answer| answer != sym!("java.lang.Object") && depth < NESTING - 1 && self.rng.u8(..5) < 3);
            answers.truncate(4);
            return Some(self.call(statements, compound(Action::Stub, answers), None, depth + 1));
        }
        let is_indirect = producers.direct.is_empty() || !producers.indirect.is_empty() && self.chance(10);
        let choices = if is_indirect { &producers.indirect } else { &producers.direct };
        // The better of two draws, since fewer arguments mean fewer ways to fail.
        let drawn = [self.rng.choice(choices)?, self.rng.choice(choices)?];
        let producer = drawn.into_iter().min_by_key(|producer| producer.parameters.len())?;
        Some(self.call(statements, producer.clone(), None, depth))
    }
}
