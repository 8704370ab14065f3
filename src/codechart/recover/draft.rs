//! A chart in the making: given variables and terms, it finds the formulas worth stating.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::assignment_text;
use crate::codechart::chart::Domain;
use crate::codechart::matching::is_isomorphic;
use crate::codechart::relations::Relation;
use crate::codechart::structure::{Entities, Extent, Structure, group, grouped, sorted};
use crate::codechart::{Assignment, Chart, Claim, Predicate, Term, Value, Variable};
use crate::datalog::Engine;
use crate::diagnostic::{Result, Source};
use crate::facts::names::Sort;
use crate::order::Ordered;
use crate::symbol::Symbol;

/// Asks for each relation over all the draft's entities. One that implies another comes before it.
const PROBE: &str = "C in P(Class)  S in P(Signature)
    TOTAL(Inherit, C, C)  TOTAL(Aggregate, C, C)  TOTAL(Member, C, C)
    TOTAL(Forward, S * C, S * C)  TOTAL(Call, S * C, S * C)
    TOTAL(Produce, S * C, C)  TOTAL(Create, S * C, C)
    ALL(Abstract, C)  ALL(Abstract, S * C)";

fn implies(stronger: &Relation, weaker: &Relation) -> bool {
    stronger == weaker || matches!((stronger.name, weaker.name), ("Forward", "Call") | ("Produce", "Create"))
}

#[derive(Default)]
pub struct Draft {
    variables: Vec<Variable>,
    assignment: Assignment,
}

/// A term that is defined.
struct DefinedTerm {
    term: Term,
    domain: Domain,
    value: Value,
    entities: Entities,
}

impl Draft {
    /// A variable named after `words`: in camel case, and with a capital if it is a set.
    pub fn variable(&mut self, words: &str, domain: Domain, value: Value) -> usize {
        let is_same = |known: &Option<Value>| domain.sort == Sort::Signature && known.as_ref() == Some(&value);
        if let Some(same) = self.assignment.iter().position(is_same) {
            return same;
        }
        let words = words.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = String::new();
        for (first, rest) in words.filter_map(|word| word.split_at_checked(word.chars().next()?.len_utf8())) {
            let is_small = stem.is_empty() && domain.dimension == 0;
            stem += &if is_small { first.to_lowercase() } else { first.to_uppercase() };
            stem += rest;
        }
        if !stem.starts_with(char::is_alphabetic) || matches!(&*stem, "in" | "of") {
            stem.insert(0, '_');
        }
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}{number}")));
        let name = names.find(|name| self.variables.iter().all(|known| known.name != *name)).unwrap_or_default();
        self.variables.push(Variable { name, domain, is_constant: false, given: None });
        self.assignment.push(Some(value));
        self.variables.len() - 1
    }

    /// A variable for the players of a role, if it has any.
    pub fn role(&mut self, role: &str, sort: Sort, players: impl Iterator<Item = Symbol>) -> Option<usize> {
        let plural = match role {
            "leaf" => "leaves".into(),
            _ if sort == Sort::Signature && !role.contains("operation") => format!("{role}_ops"),
            _ if role.ends_with('s') => format!("{role}es"),
            _ => role.strip_suffix('y').map_or_else(|| format!("{role}s"), |stem| format!("{stem}ies")),
        };
        match sorted(players)[..] {
            [] => None,
            [only] => Some(self.variable(role, Domain::new(sort, 0), Value::One(only))),
            ref many => Some(self.variable(&plural, Domain::new(sort, 1), Value::set_of(many.iter().copied()))),
        }
    }

    /// The chart's text. Formulas lead from `sources` to `targets`, and each target's methods are in one at least.
    pub fn write(self, engine: &mut Engine, title: &str, sources: &[Term], targets: &[Term]) -> Result<String> {
        let probe = Chart::parse("probe", Source::new("probe", PROBE))?;
        let all = [Sort::Class, Sort::Signature].map(|sort| {
            let values =
                self.variables.iter().zip(&self.assignment).filter(|(variable, _)| variable.domain.sort == sort);
            Some(Value::set_of(values.flat_map(|(_, value)| value).flat_map(Value::entities)))
        });
        let structure = Structure::of(engine, &probe, &all.into())?;
        let chart = Chart { variables: self.variables, ..probe.clone() };
        let known = |terms: &[Term]| -> Vec<DefinedTerm> {
            let defined = terms.iter().filter_map(|&term| Some((term, structure.interpret(term, &self.assignment)?)));
            let known = |(term, value): (Term, Value)| DefinedTerm {
                term,
                domain: chart.domain(term),
                entities: value.entities().into_iter().collect(),
                value,
            };
            defined.map(known).collect()
        };
        // A formula over more sources, or fewer targets, is stronger. Those come first, and make the others redundant.
        let sources = known(sources).ordered_by_key(|source| std::cmp::Reverse(source.entities.len()));
        let targets = known(targets).ordered_by_key(|target| target.entities.len());

        let mut finder = FormulaFinder { sources: &sources, targets: &targets, stated: Vec::new(), claims: Vec::new() };
        for (formula, extent) in probe.formulas.iter().zip(&structure.extents) {
            match formula.claim {
                Claim::Relation { relation, to: Some(_), .. } => finder.binary(relation, extent),
                Claim::Relation { relation, .. } => finder.unary(relation, |entity| extent.members.contains(entity)),
                Claim::Declaration(_) => {}
            }
        }
        finder.defined();
        let text = text(&chart, &self.assignment, title, &finder.claims, &targets);
        Chart::parse("recovered", Source::new("the recovered chart", &text)).map(|_| text)
    }
}

struct FormulaFinder<'a> {
    sources: &'a [DefinedTerm],
    targets: &'a [DefinedTerm],
    stated: Vec<(&'static Relation, &'a DefinedTerm, &'a DefinedTerm)>,
    claims: Vec<Claim>,
}

impl<'a> FormulaFinder<'a> {
    fn unary(&mut self, relation: &'static Relation, holds: impl Fn(&Symbol) -> bool) {
        for target in self.targets.iter().filter(|target| target.entities.iter().all(&holds)) {
            let predicate = if target.domain.dimension == 0 { Predicate::Ground } else { Predicate::All };
            self.claims.push(Claim::Relation { predicate, relation, is_closure: false, from: target.term, to: None });
        }
    }

    /// Says `ALL(Method, term)` of the terms with methods that no other formula mentions.
    fn defined(&mut self) {
        let mentioned: FxHashSet<Term> = self.claims.iter().flat_map(|claim| claim.terms()).collect();
        let mentioned = self.sources.iter().filter(|source| mentioned.contains(&source.term));
        let mut covered: Entities = mentioned.flat_map(|source| &source.entities).copied().collect();
        let relation = Relation::named("Method").expect("it is in the table");
        for target in self.targets.iter().filter(|target| target.domain.sort == Sort::Method) {
            if !target.entities.is_subset(&covered) {
                covered.extend(&target.entities);
                let (predicate, from) = (Predicate::All, target.term);
                self.claims.push(Claim::Relation { predicate, relation, is_closure: false, from, to: None });
            }
        }
    }

    fn binary(&mut self, relation: &'static Relation, extent: &Extent) {
        let direct = grouped(extent.pairs.iter().filter(|(pair, through)| pair.1 == **through).map(|(pair, _)| *pair));
        let places = self.targets.iter().enumerate();
        let holders = grouped(places.flat_map(|(place, target)| target.entities.iter().map(move |&one| (one, place))));
        let reached = |&entity: &Symbol| -> FxHashSet<usize> {
            group(&direct, entity).iter().flat_map(|&partner| group(&holders, partner)).copied().collect()
        };
        for source in self.sources {
            let bound = source.entities.iter().filter(|entity| !extent.exempt.contains(entity));
            let common = bound.map(reached).reduce(|all, each| &all & &each).unwrap_or_default().distinct();
            common.into_iter().for_each(|place| self.state(relation, extent, source, &self.targets[place]));
        }
    }

    fn state(&mut self, relation: &'static Relation, extent: &Extent, from: &'a DefinedTerm, to: &'a DefinedTerm) {
        let follows_from = |&(stronger, wider, narrower): &(&Relation, &DefinedTerm, &DefinedTerm)| {
            implies(stronger, relation)
                && from.entities.is_subset(&wider.entities)
                && narrower.entities.is_subset(&to.entities)
        };
        let is_declared = relation.name == "Inherit" && from.entities.is_subset(&to.entities);
        if is_declared || self.stated.iter().any(follows_from) {
            return;
        }
        let predicate = match (from.domain.dimension, to.domain.dimension) {
            (0, 0) => Predicate::Ground,
            _ if is_isomorphic(&from.value, &to.value, &|from, to| extent.allows(from, to)) => Predicate::Isomorphic,
            _ => Predicate::Total,
        };
        self.stated.push((relation, from, to));
        self.claims.push(Claim::Relation {
            predicate,
            relation,
            is_closure: false,
            from: from.term,
            to: Some(to.term),
        });
    }
}

fn text(chart: &Chart, assignment: &Assignment, title: &str, claims: &[Claim], targets: &[DefinedTerm]) -> String {
    let mentioned = claims.iter().flat_map(|claim| claim.variables());
    let used = mentioned.chain(targets.iter().flat_map(|target| target.term.variables())).distinct();
    let used = used.ordered_by_key(|&variable| chart.variables[variable].domain.sort != Sort::Class);
    let lines =
        |claims: &mut dyn Iterator<Item = Claim>| claims.map(|claim| chart.text(claim) + "\n").collect::<String>();
    let assigned =
        |&variable: &usize| Some(assignment_text(&chart.variables[variable].name, assignment[variable].as_ref()?));
    let parts = [
        format!("//! {}\n", title.replace(char::is_control, " ")),
        lines(&mut used.iter().copied().map(Claim::Declaration)),
        lines(&mut claims.iter().copied()),
        used.iter().filter_map(assigned).collect(),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).join("\n")
}
