//! A finite structure, and Definition 3 read off it by recursion, with no Datalog and no matching algorithm.

use fastrand::Rng;

use crate::codechart::{Assignment, Chart, Claim, Predicate, Term, Value};
use crate::datalog::Engine;
use crate::facts::RELATIONS;
use crate::facts::names::Sort;
use crate::relation::Table;
use crate::symbol::Symbol;

#[derive(Debug, Default)]
pub struct Model {
    facts: Vec<(&'static str, Vec<Symbol>)>,
}

impl Model {
    pub fn random(random: &mut Rng, classes: usize, signatures: usize) -> Self {
        let mut model = Self::default();
        let classes: Vec<_> = (0..classes).map(|number| Symbol::intern(&format!("C{number}"))).collect();
        let signatures: Vec<_> = (0..signatures).map(|number| Symbol::intern(&format!("s{number}()"))).collect();
        let (interfaces, density) = (random.usize(..3), random.u8(1..8));
        let mut add = |relation, row: &[Symbol], tenths: u8| {
            let is_added = random.u8(..10) < tenths;
            model.facts.extend(is_added.then(|| (relation, row.to_vec())));
            is_added
        };
        let mut methods = Vec::new();
        for (index, &class) in classes.iter().enumerate() {
            add("Class", &[class], 10);
            add("ClassKind", &[class, Symbol::intern(if index < interfaces { "interface" } else { "class" })], 10);
            add("Abstract", &[class], if index < interfaces { 10 } else { 3 });
            for &interface in &classes[..index.min(interfaces)] {
                add("Inherit", &[class, interface], 5);
            }
            classes[index.min(interfaces)..index].iter().rev().any(|&parent| add("Inherit", &[class, parent], 5));
            for (place, &signature) in signatures.iter().enumerate() {
                let method = Symbol::intern(&format!("{class}#{signature}"));
                if add("Method", &[method], if index + place == 0 { 10 } else { 6 }) {
                    add("Member", &[class, method], 10);
                    add("SignatureOf", &[signature, method], 10);
                    add("Inheritable", &[method], 9);
                    methods.push((method, signature, add("Abstract", &[method], 2)));
                }
            }
            for &other in &classes {
                add("Member", &[class, other], density / 2);
                add("Aggregate", &[class, other], density / 2);
            }
        }
        for &(method, signature, is_abstract) in &methods {
            let density = if is_abstract { 0 } else { density };
            for &(callee, theirs, _) in &methods {
                if add("Call", &[method, callee], density) && theirs == signature {
                    add("Forward", &[method, callee], 10);
                }
            }
            for &class in &classes {
                add("Create", &[method, class], density / 2);
                add("Produce", &[method, class], density / 2);
                add("Return", &[method, class], 2);
            }
        }
        model
    }

    pub fn engine(&self) -> Engine {
        let mut engine = Engine::new();
        engine.declare(&crate::facts::schema()).unwrap();
        for layout in RELATIONS {
            let cells = self.rows(layout.name).flatten().map(|entity| entity.id());
            engine.insert(layout.name, Table::from_cells(layout.columns(), cells.collect())).unwrap();
        }
        engine
    }

    fn rows(&self, relation: &str) -> impl Iterator<Item = &[Symbol]> {
        self.facts.iter().filter(move |fact| fact.0 == relation).map(|fact| &fact.1[..])
    }

    fn has(&self, relation: &str, row: &[Symbol]) -> bool {
        self.facts.iter().any(|fact| fact.1 == row && fact.0 == relation)
    }

    fn targets(&self, relation: &str, from: Symbol) -> Vec<Symbol> {
        self.rows(relation).filter(|row| row[0] == from).map(|row| row[1]).collect()
    }

    pub fn universe(&self, sort: Sort) -> Vec<Symbol> {
        let relation = if sort == Sort::Signature { "SignatureOf" } else { crate::codechart::chart::sort_name(sort) };
        Value::set_of(self.rows(relation).map(|row| row[0])).entities()
    }

    fn ancestors(&self, class: Symbol) -> Vec<Symbol> {
        self.targets("Inherit", class)
            .into_iter()
            .flat_map(|parent| [vec![parent], self.ancestors(parent)].concat())
            .collect()
    }

    pub fn root(&self, classes: &Value) -> Option<Symbol> {
        let classes = classes.entities();
        let is_root =
            |root: &Symbol| classes.iter().all(|class| class == root || self.ancestors(*class).contains(root));
        classes.iter().copied().find(is_root).filter(|_| classes.len() > 1)
    }

    fn method(&self, signature: Symbol, class: Symbol) -> Option<Symbol> {
        let declared =
            |class| self.targets("Member", class).into_iter().find(|&one| self.has("SignatureOf", &[signature, one]));
        declared(class).or_else(|| {
            let mut donors = self.ancestors(class);
            donors.retain(|&donor| declared(donor).is_some_and(|method| self.has("Inheritable", &[method])));
            let nearest =
                donors.iter().filter(|donor| !donors.iter().any(|&other| self.ancestors(other).contains(donor)));
            let is_interface = |class| self.has("ClassKind", &[class, Symbol::intern("interface")]);
            declared(*nearest.min_by_key(|donor| (is_interface(**donor), donor.as_str()))?)
        })
    }

    fn superimpose(&self, signature: &Value, class: &Value) -> Option<Value> {
        let parts: Vec<(&Value, &Value)> = match (signature, class) {
            (Value::One(signature), Value::One(class)) => return self.method(*signature, *class).map(Value::One),
            (Value::One(_), Value::Set(classes)) => classes.iter().map(|class| (signature, class)).collect(),
            (Value::Set(signatures), _) => signatures.iter().map(|signature| (signature, class)).collect(),
        };
        parts
            .into_iter()
            .map(|(signature, class)| self.superimpose(signature, class))
            .collect::<Option<Vec<_>>>()
            .map(Value::set)
    }

    fn interpret(&self, term: Term, assignment: &Assignment) -> Option<Value> {
        let values: Vec<&Value> = term.variables().map(|variable| assignment[variable].as_ref().unwrap()).collect();
        if let [signature, class] = values[..] { self.superimpose(signature, class) } else { Some(values[0].clone()) }
    }

    /// All that `from` is in the relation with.
    fn related(&self, relation: &str, is_closure: bool, from: Symbol) -> Vec<Symbol> {
        let step = |from| {
            let direct = self.targets(relation, from);
            let goes_up = ["Inherit", "Aggregate", "Member", "Create", "Return", "Produce"].contains(&relation);
            let above = direct.iter().filter(|_| goes_up).flat_map(|&class| self.ancestors(class));
            above.chain(direct.iter().copied()).collect::<Vec<_>>()
        };
        let (mut reached, mut pending) = (Vec::new(), step(from));
        while let Some(next) = pending.pop() {
            if !reached.contains(&next) {
                reached.push(next);
                pending.extend(if is_closure { step(next) } else { Vec::new() });
            }
        }
        reached
    }

    pub fn satisfies(&self, chart: &Chart, claim: Claim, assignment: &Assignment) -> bool {
        let Some(values) = claim.terms().map(|term| self.interpret(term, assignment)).collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        let (predicate, relation, is_closure) = match claim {
            Claim::Relation { predicate, relation, is_closure, .. } => (predicate, relation.name, is_closure),
            Claim::Declaration(variable) => {
                let domain = chart.variables[variable].domain;
                let sets = if domain.dimension == 2 { values[0].elements() } else { &values };
                return !domain.is_hierarchy || sets.iter().all(|set| self.root(set).is_some());
            }
        };
        let is_exempt =
            |method| ["Call", "Forward", "Create", "Produce"].contains(&relation) && self.has("Abstract", &[method]);
        let holds = |from, to| is_exempt(from) || self.related(relation, is_closure, from).contains(&to);
        match (predicate, &values[..]) {
            (Predicate::Isomorphic, [from, to]) => isomorphic(from, to, &holds),
            (_, [from, to]) => total(from, to, &holds),
            _ => values[0].entities().iter().all(|&entity| self.has(relation, &[entity])),
        }
    }

    /// The classes and signatures behind the pairs that truly are in a claim's relation, by side.
    pub fn parts_in_pairs(&self, claim: Claim, assignment: &Assignment) -> Vec<(usize, Symbol)> {
        let Claim::Relation { relation, is_closure, from, to: Some(to), .. } = claim else { return Vec::new() };
        let elements = |term: Term| -> Vec<(Symbol, Vec<Symbol>)> {
            let values: Vec<_> =
                term.variables().map(|variable| assignment[variable].as_ref().unwrap().entities()).collect();
            let [signatures, classes] = &values[..] else {
                return values[0].iter().map(|&one| (one, vec![one])).collect();
            };
            let pairs = signatures.iter().flat_map(|&signature| classes.iter().map(move |&class| (signature, class)));
            pairs
                .filter_map(|(signature, class)| Some((self.method(signature, class)?, vec![signature, class])))
                .collect()
        };
        let mut parts = Vec::new();
        for (source, ours) in elements(from) {
            let related = self.related(relation.name, is_closure, source);
            for (_, theirs) in elements(to).into_iter().filter(|(target, _)| related.contains(target)) {
                parts.extend(ours.iter().map(|&part| (0, part)).chain(theirs.into_iter().map(|part| (1, part))));
            }
        }
        parts
    }
}

type Holds<'a> = &'a dyn Fn(Symbol, Symbol) -> bool;

fn total(from: &Value, to: &Value, holds: Holds<'_>) -> bool {
    matches!((from, to), (Value::One(from), Value::One(to)) if holds(*from, *to))
        || matches!(from, Value::Set(elements) if elements.iter().all(|element| total(element, to, holds)))
        || matches!(to, Value::Set(elements) if elements.iter().any(|element| total(from, element, holds)))
}

fn isomorphic(from: &Value, to: &Value, holds: Holds<'_>) -> bool {
    let without =
        |set: &Value, element: &Value| Value::set(set.elements().iter().filter(|other| *other != element).cloned());
    match (from, to) {
        (Value::One(from), Value::One(to)) => holds(*from, *to),
        (Value::Set(lefts), Value::Set(rights)) if lefts.is_empty() && rights.is_empty() => true,
        _ => from.elements().iter().any(|x| {
            to.elements()
                .iter()
                .any(|y| isomorphic(x, y, holds) && isomorphic(&without(from, x), &without(to, y), holds))
        }),
    }
}
