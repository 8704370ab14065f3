//! Whether each formula holds, with its witnesses or with what breaks it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::FindingKind::{Breach, Exempt, Witness};
use super::assignment::has_fact;
use super::lower::{is_closed, lower};
use super::matching::Matching;
use super::relations::Relation;
use super::structure::{Extent, Structure, sorted};
use super::{Assignment, Chart, Claim, Predicate, Term, Value};
use crate::datalog::{Engine, FactView, Place};
use crate::diagnostic::Result;
use crate::facts::names::{class_of, member_of, short_name};
use crate::lexer::quote;
use crate::named::named;
use crate::order::Order;
use crate::symbol::Symbol;

#[derive(Clone, Debug)]
pub struct Verdict {
    pub chart: Chart,
    pub assignment: Assignment,
    /// One for each formula that has no open variable.
    pub judgements: Vec<Judgement>,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    /// Its place in [`Chart::formulas`].
    pub formula: usize,
    /// What breaks the formula comes first.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: FindingKind,
    pub sentence: String,
    /// The entities that it is about, the main one first.
    pub elements: Vec<Symbol>,
    pub place: Option<Place>,
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum FindingKind {
        Breach = "breach",
        Exempt = "exempt",
        Witness = "witness",
    }
}

impl Verdict {
    pub fn holds(&self) -> bool {
        self.judgements.iter().all(Judgement::holds)
    }

    pub fn exempt_methods(&self) -> usize {
        let exempt = self.judgements.iter().flat_map(|judgement| judgement.with(Exempt));
        sorted(exempt.filter_map(|finding| finding.elements.last().copied())).len()
    }
}

impl Judgement {
    pub fn holds(&self) -> bool {
        self.with(Breach).next().is_none()
    }

    pub fn with(&self, kind: FindingKind) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.kind == kind)
    }
}

pub fn verify(engine: &mut Engine, chart: &Chart, assignment: &Assignment) -> Result<Verdict> {
    let structure = Structure::of(engine, chart, assignment)?;
    Ok(judge(engine.facts(), chart, assignment, &structure))
}

/// The chart's module, with what the matchings leave unpaired in this program as facts.
pub fn lower_with_matchings(engine: &mut Engine, chart: &Chart, assignment: &Assignment) -> Result<String> {
    let is_matched = |claim| {
        matches!(claim, Claim::Relation { predicate: Predicate::Isomorphic, .. }) && is_closed(claim, assignment)
    };
    let mut module = lower(chart, assignment);
    if !chart.formulas.iter().any(|formula| is_matched(formula.claim)) {
        return Ok(module);
    }
    let structure = Structure::of(engine, chart, assignment)?;
    module += "\n// Matching is no query. Any unpaired_N below are for the code as it was when this was printed.\n";
    for (index, formula) in chart.formulas.iter().enumerate().filter(|(_, formula)| is_matched(formula.claim)) {
        let values: Vec<_> = formula.claim.terms().filter_map(|term| structure.interpret(term, assignment)).collect();
        let [left, right] = &values[..] else { continue };
        for (_, rivals) in Matching::new(left, right, &|from, to| structure.extents[index].allows(from, to)).unpaired()
        {
            module += &format!("unpaired_{}({}).\n", index + 1, quote(&rivals[0].text(str::to_owned)));
        }
    }
    Ok(module)
}

pub(super) fn judge(facts: FactView<'_>, chart: &Chart, assignment: &Assignment, structure: &Structure) -> Verdict {
    let closed = chart.formulas.iter().enumerate().filter(|(_, formula)| is_closed(formula.claim, assignment));
    let judgements = closed.map(|(index, formula)| {
        let extent = &structure.extents[index];
        let mut judge = Verifier { facts, chart, assignment, structure, extent, findings: Vec::new() };
        judge.claim(formula.claim);
        judge.findings.order_by_key(|finding| finding.kind);
        Judgement { formula: index, findings: judge.findings }
    });
    Verdict { chart: chart.clone(), assignment: assignment.clone(), judgements: judgements.collect() }
}

/// An entity of a term. `subclass` is the term's class, where that has the method only by inheritance.
#[derive(Clone, Copy)]
struct Element {
    entity: Symbol,
    subclass: Option<Symbol>,
}

impl Element {
    fn plain(entity: Symbol) -> Self {
        Self { entity, subclass: None }
    }
}

fn short(entity: Symbol) -> String {
    short_name(entity.as_str())
}

struct Verifier<'a> {
    facts: FactView<'a>,
    chart: &'a Chart,
    assignment: &'a Assignment,
    structure: &'a Structure,
    extent: &'a Extent,
    findings: Vec<Finding>,
}

impl Verifier<'_> {
    fn add(&mut self, kind: FindingKind, sentence: String, elements: Vec<Symbol>) {
        let location = elements.first().and_then(|main| self.facts.rows_with("Location", 0, main.id()).pop());
        let place = location.map(|row| Place::new(Symbol::from_id(row[1]), row[2] as i32));
        self.findings.push(Finding { kind, sentence, elements, place });
    }

    /// Adds a finding about an element. An inherited method is placed at the class that inherits it,
    /// which is where an override would go.
    fn report(
        &mut self,
        kind: FindingKind,
        Element { entity, subclass }: Element,
        predicate: &str,
        other: Option<Symbol>,
    ) {
        let subject = match subclass {
            Some(subclass) => format!("{} inherits {}, which", short(subclass), short(entity)),
            None => short(entity),
        };
        self.add(kind, format!("{subject} {predicate}"), subclass.into_iter().chain([entity]).chain(other).collect());
    }

    fn value(&self, variable: usize) -> &Value {
        self.assignment[variable].as_ref().expect("only closed formulas are judged")
    }

    /// The entities of a term, each once. A missing method is a breach.
    fn elements(&mut self, term: Term) -> Vec<Element> {
        let (signature, class) = match term {
            Term::Variable(variable) => {
                return self.value(variable).entities().into_iter().map(Element::plain).collect();
            }
            Term::Superimposed { signature, class } => (signature, class),
        };
        let (signatures, classes) = (self.value(signature).entities(), self.value(class).entities());
        let (mut elements, mut places) = (Vec::<Element>::new(), FxHashMap::default());
        for (&class, &signature) in classes.iter().cartesian_product(&signatures) {
            let Some(&method) = self.structure.methods.get(&(signature, class)) else {
                let sentence = format!("{} neither declares nor inherits {}", short(class), short(signature));
                self.add(Breach, sentence, vec![class, signature]);
                continue;
            };
            let element =
                Element { entity: method, subclass: (class_of(method.as_str()) != class.as_str()).then_some(class) };
            let place = *places.entry(method).or_insert(elements.len());
            match elements.get_mut(place) {
                None => elements.push(element),
                Some(known) if element.subclass.is_none() => *known = element,
                Some(_) => {}
            }
        }
        elements
    }

    fn claim(&mut self, claim: Claim) {
        match claim {
            Claim::Declaration(variable) => {
                let (value, domain) = (self.value(variable).clone(), self.chart.variables[variable].domain);
                if domain.is_hierarchy {
                    self.hierarchies(&value, domain.dimension);
                } else {
                    self.add(Witness, format!("{} ∈ {domain}", value.short_text()), value.entities());
                    self.findings.iter_mut().filter(|_| domain.dimension > 0).for_each(|set| set.place = None);
                }
            }
            Claim::Relation { relation, from, to: None, .. } => {
                for element in self.elements(from) {
                    let is_broken = self.extent.broken.contains(&element.entity);
                    let kind = if is_broken { Breach } else { Witness };
                    self.report(kind, element, relation.verb[usize::from(is_broken)], None);
                }
            }
            Claim::Relation { predicate, relation, from, to: Some(to), .. } => {
                self.binary(predicate, relation, from, to)
            }
        }
    }

    fn hierarchies(&mut self, value: &Value, dimension: usize) {
        if dimension > 1 {
            return value.elements().iter().for_each(|element| self.hierarchies(element, dimension - 1));
        }
        let (classes, pairs) = (value.entities(), &self.extent.pairs);
        let strays =
            |root: Symbol| classes.iter().filter(move |&&class| class != root && !pairs.contains_key(&(class, root)));
        let Some(root) = classes.iter().copied().min_by_key(|&root| strays(root).count()) else { return };
        if classes.len() == 1 {
            let problem = "alone is no hierarchy: it takes a root and a subclass";
            self.report(Breach, Element::plain(root), problem, None);
        } else if strays(root).next().is_none() {
            self.report(Witness, Element::plain(root), &format!("is the root of {}", value.short_text()), None);
        }
        for &stray in strays(root) {
            self.report(Breach, Element::plain(stray), &format!("does not inherit from {}", short(root)), None);
        }
    }

    fn binary(&mut self, predicate: Predicate, relation: &Relation, from: Term, to: Term) {
        let (sources, targets) = (self.elements(from), self.elements(to));
        for &source in sources.iter().filter(|source| self.extent.broken.contains(&source.entity)) {
            self.unrelated(relation, source, to, &targets);
        }
        let mut partners = FxHashMap::default();
        let values = [from, to].map(|term| self.structure.interpret(term, self.assignment));
        if let (Predicate::Isomorphic, [Some(left), Some(right)], true) = (predicate, &values, self.findings.is_empty())
        {
            self.match_up([left, right], [from, to], &mut partners);
        }
        for source in sources {
            let related = |target: &Symbol| self.extent.pairs.contains_key(&(source.entity, *target));
            let candidates = partners.get(&source.entity).copied().into_iter();
            match candidates.chain(targets.iter().map(|target| target.entity)).find(related) {
                Some(target) => self.related(relation, source, target),
                None if self.extent.exempt.contains(&source.entity) => {
                    self.report(Exempt, source, &format!("is abstract, so exempt from {}", relation.name), None);
                }
                None => {}
            }
        }
    }

    fn match_up(&mut self, values: [&Value; 2], terms: [Term; 2], partners: &mut FxHashMap<Symbol, Symbol>) {
        if let [Value::One(from), Value::One(to)] = values {
            partners.insert(*from, *to);
            return;
        }
        let extent = self.extent;
        let matching = Matching::new(values[0], values[1], &|from, to| extent.allows(from, to));
        for (side, rivals) in matching.unpaired() {
            let taken_by: Vec<String> = rivals[1..].iter().take(3).map(|rival| rival.short_text()).collect();
            let cause =
                if taken_by.is_empty() { String::new() } else { format!(": it competes with {}", taken_by.join(", ")) };
            let (own, other) = (rivals[0].short_text(), self.chart.term_text(terms[1 - side]));
            self.add(Breach, format!("{own} has no partner of its own in {other}{cause}"), rivals[0].entities());
        }
        matching.pairs().for_each(|(left, right)| self.match_up([left, right], terms, partners));
    }

    fn related(&mut self, relation: &Relation, source: Element, target: Symbol) {
        let through = self.extent.pairs[&(source.entity, target)];
        let subtype = if through == target { String::new() } else { format!(", by its subtype {}", short(through)) };
        self.report(Witness, source, &format!("{} {}{subtype}", relation.verb[0], short(target)), Some(target));
        let calls = if relation.needs_body { self.facts.rows_with("CallSite", 0, source.entity.id()) } else { vec![] };
        let first_call = calls.iter().filter(|call| call[1] == target.id()).min_by_key(|call| call[3]);
        if let (Some(call), Some(finding)) = (first_call, self.findings.last_mut()) {
            finding.place = Some(Place::new(Symbol::from_id(call[2]), call[3] as i32));
        }
    }

    fn unrelated(&mut self, relation: &Relation, source: Element, to: Term, targets: &[Element]) {
        let signature = |element: &Element| member_of(element.entity.as_str());
        let could_fit = |target: &&Element| relation.name != "Forward" || signature(target) == signature(&source);
        let object = match targets.iter().filter(could_fit).collect::<Vec<_>>()[..] {
            [only] => short(only.entity),
            _ if self.chart.domain(to).dimension == 0 => self.chart.term_text(to),
            _ => format!("any of {}", self.chart.term_text(to)),
        };
        let is_unseen = relation.needs_body && !has_fact(self.facts, "Method", source.entity);
        let remark = if is_unseen { ", as far as is known: it is a library's" } else { "" };
        self.report(Breach, source, &format!("{} {object}{remark}", relation.verb[1]), None);
    }
}
