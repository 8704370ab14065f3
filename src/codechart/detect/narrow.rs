//! Drops the candidates that take no part in some formula.

use std::rc::Rc;

use itertools::Itertools;

use crate::codechart::lower::is_closed;
use crate::codechart::structure::{Entities, Groups, Structure, group, grouped};
use crate::codechart::{Assignment, Chart, Claim, Term};
use crate::symbol::Symbol;

/// By slot: one for each variable, and then one for each variable's root, which only open hierarchies use.
pub type Candidates = Vec<Rc<Entities>>;

/// An entity in a slot.
pub type Choice = (usize, Symbol);

pub struct Problem<'a> {
    pub chart: &'a Chart,
    pub given: &'a Assignment,
    pub structure: &'a Structure,
    /// The open slots that take one entity.
    pub singles: Vec<usize>,
    /// The open slots that take many.
    pub sets: Vec<usize>,
    /// The formulas that have an open variable.
    pub formulas: Vec<usize>,
    /// For each formula, the partners of an entity of its first term, and of its second.
    partners: Vec<[Groups<Symbol>; 2]>,
    /// The signatures and classes that give a method when superimposed.
    sources: Groups<[Symbol; 2]>,
    /// The same pairs with their methods, by signature and by class.
    methods: [Groups<([Symbol; 2], Symbol)>; 2],
}

impl<'a> Problem<'a> {
    pub fn new(chart: &'a Chart, given: &'a Assignment, structure: &'a Structure) -> Self {
        let open = (0..given.len()).filter(|&variable| given[variable].is_none());
        let (mut singles, sets): (Vec<_>, Vec<_>) = open.partition(|&slot| chart.variables[slot].domain.dimension == 0);
        let hierarchies = sets.iter().filter(|&&slot| chart.variables[slot].domain.is_hierarchy);
        singles.extend(hierarchies.map(|slot| slot + given.len()));
        let partners = structure.extents.iter().map(|extent| {
            [grouped(extent.pairs.keys().copied()), grouped(extent.pairs.keys().map(|&(from, to)| (to, from)))]
        });
        let methods = || structure.methods.iter().map(|(&(signature, class), &method)| ([signature, class], method));
        Self {
            chart,
            given,
            structure,
            singles,
            sets,
            formulas: (0..chart.formulas.len())
                .filter(|&index| !is_closed(chart.formulas[index].claim, given))
                .collect(),
            partners: partners.collect(),
            sources: grouped(methods().map(|(parts, method)| (method, parts))),
            methods: [0, 1].map(|part| grouped(methods().map(|row| (row.0[part], row)))),
        }
    }

    pub fn candidates(&self) -> Candidates {
        let ranges: Candidates = self.structure.ranges.iter().cloned().map(Rc::new).collect();
        [&ranges[..], &ranges[..]].concat()
    }

    pub fn open_slots(&self) -> Vec<usize> {
        [&self.singles[..], &self.sets[..]].concat()
    }

    /// The slot of an open hierarchy's root.
    pub fn root(&self, variable: usize) -> Option<usize> {
        Some(variable + self.given.len()).filter(|slot| self.singles.contains(slot))
    }

    /// Narrows until nothing changes, the cheapest formula first. False if a slot runs empty.
    pub fn narrow(&self, candidates: &mut Candidates, changed: &[usize]) -> bool {
        let mentions = |formula: usize, slot: usize| {
            self.chart.formulas[formula].claim.variables().any(|variable| variable == slot % self.given.len())
        };
        let touched = |formula: &usize| changed.iter().any(|&slot| mentions(*formula, slot));
        let mut pending: Vec<usize> = self.formulas.iter().copied().filter(touched).collect();
        let cost = |formula: usize, candidates: &Candidates| {
            self.chart.formulas[formula].claim.terms().map(|term| self.plan(term, candidates).0).min()
        };
        while let Some(next) = (0..pending.len()).min_by_key(|&place| cost(pending[place], candidates)) {
            let Some(supports) = self.supports(pending.remove(next), candidates) else { return false };
            for (slot, mut kept) in supports {
                kept.retain(|entity| candidates[slot].contains(entity));
                if kept.is_empty() {
                    return false;
                }
                if kept.len() < candidates[slot].len() {
                    candidates[slot] = Rc::new(kept);
                    let again = |formula: &usize| mentions(*formula, slot) && !pending.contains(formula);
                    pending.extend(self.formulas.iter().copied().filter(again).collect::<Vec<_>>());
                }
            }
        }
        changed.iter().all(|&slot| !candidates[slot].is_empty())
    }

    /// What a formula leaves of its open slots; nothing if it cannot hold.
    fn supports(&self, formula: usize, candidates: &Candidates) -> Option<Vec<(usize, Entities)>> {
        let mut reached = [Entities::default(), Entities::default()];
        let terms: Vec<Term> = match self.chart.formulas[formula].claim {
            Claim::Declaration(variable) => return self.hierarchy(formula, variable, candidates),
            Claim::Relation { from, to: None, .. } => {
                reached[0] = self.entities(from, candidates);
                reached[0].retain(|entity| self.structure.extents[formula].members.contains(entity));
                vec![from]
            }
            Claim::Relation { from, to: Some(to), .. } => {
                let terms = vec![from, to];
                let near = usize::from(self.plan(to, candidates).0 < self.plan(from, candidates).0);
                for entity in self.entities(terms[near], candidates) {
                    for &partner in group(&self.partners[formula][near], entity) {
                        let is_far_end = || self.origins(terms[1 - near], partner, candidates).next().is_some();
                        if reached[1 - near].contains(&partner) || is_far_end() {
                            reached[near].insert(entity);
                            reached[1 - near].insert(partner);
                        }
                    }
                }
                terms
            }
        };
        let mut supports = Vec::new();
        for (&term, reached) in terms.iter().zip(&reached) {
            for (part, variable) in term.variables().enumerate().filter(|&(_, variable)| self.given[variable].is_none())
            {
                let origins = reached.iter().flat_map(|&entity| self.origins(term, entity, candidates));
                let mut kept: Entities = origins.map(|parts| parts[part]).collect();
                // A hierarchy needs only some class that takes part, anywhere below its root.
                if let Some(above) = self.root(variable).and_then(|_| self.ancestors(variable)) {
                    kept.extend(kept.clone().into_iter().flat_map(|class| group(above, class)));
                }
                supports.push((self.root(variable).unwrap_or(variable), kept));
            }
        }
        (!reached[0].is_empty()).then_some(supports)
    }

    pub fn reaches(&self, formula: usize, entity: Symbol, targets: &Entities) -> bool {
        group(&self.partners[formula][0], entity).iter().any(|partner| targets.contains(partner))
    }

    fn ancestors(&self, hierarchy: usize) -> Option<&Groups<Symbol>> {
        let declaration =
            self.chart.formulas.iter().position(|formula| formula.claim == Claim::Declaration(hierarchy))?;
        Some(&self.partners[declaration][0])
    }

    fn hierarchy(&self, formula: usize, variable: usize, candidates: &Candidates) -> Option<Vec<(usize, Entities)>> {
        let Some(slot) = self.root(variable) else { return Some(Vec::new()) };
        let (members, below) = (&candidates[variable], |root| group(&self.partners[formula][1], root));
        let is_root =
            |root: &Symbol| members.contains(root) && below(*root).iter().any(|class| members.contains(class));
        let roots: Entities = candidates[slot].iter().copied().filter(is_root).collect();
        let only = roots.iter().next().filter(|_| roots.len() == 1);
        let family = only.map(|&root| (variable, below(root).iter().copied().chain([root]).collect()));
        Some(family.into_iter().chain([(slot, roots)]).collect())
    }

    /// About how long it takes to list a term's entities, and by which of its parts; by neither means by all pairs.
    fn plan(&self, term: Term, candidates: &Candidates) -> (usize, Option<usize>) {
        let Term::Superimposed { signature, class } = term else {
            return (term.variables().map(|variable| candidates[variable].len()).sum(), None);
        };
        let sizes = [candidates[signature].len(), candidates[class].len()];
        let by =
            |part: usize| (sizes[part] * self.structure.methods.len() / self.methods[part].len().max(1), Some(part));
        (sizes[0] * sizes[1], None).min(by(0)).min(by(1))
    }

    pub fn entities(&self, term: Term, candidates: &Candidates) -> Entities {
        let parts = match term {
            Term::Variable(variable) => return Entities::clone(&candidates[variable]),
            Term::Superimposed { signature, class } => [&candidates[signature], &candidates[class]],
        };
        match self.plan(term, candidates).1 {
            Some(part) => {
                let rows = parts[part].iter().flat_map(|&key| group(&self.methods[part], key));
                rows.filter(|row| parts[1 - part].contains(&row.0[1 - part])).map(|row| row.1).collect()
            }
            None => {
                let pairs = parts[0].iter().copied().cartesian_product(parts[1].iter().copied());
                pairs.filter_map(|pair| self.structure.methods.get(&pair).copied()).collect()
            }
        }
    }

    /// The candidates, in the order of the term's variables, that make `entity` one of the term's.
    pub fn origins(&self, term: Term, entity: Symbol, candidates: &Candidates) -> impl Iterator<Item = [Symbol; 2]> {
        let (itself, sources) = match term {
            Term::Variable(_) => (Some([entity; 2]), &[][..]),
            Term::Superimposed { .. } => (None, group(&self.sources, entity)),
        };
        let fits =
            move |parts: &[Symbol; 2]| term.variables().zip(parts).all(|(slot, part)| candidates[slot].contains(part));
        itself.into_iter().chain(sources.iter().copied()).filter(fits)
    }
}
