//! A chart as a Datalog module. An open variable ranges over everything of its sort.

use itertools::Itertools;

use super::relations::Relation;
use super::{Assignment, Chart, Claim, Predicate, Term};
use crate::facts::names::Sort;
use crate::lexer::quote;
use crate::symbol::Symbol;

const PRELUDE: &str = include_str!("../../rules/charts/superimposition.dl");

pub fn lower(chart: &Chart, assignment: &Assignment) -> String {
    let mut module = Module { chart, assignment, lines: vec![PRELUDE.into()] };
    (0..chart.variables.len()).for_each(|variable| module.variable(variable));
    let terms = chart.formulas.iter().flat_map(|formula| formula.claim.terms());
    terms.unique().for_each(|term| module.superimposition(term));
    chart.formulas.iter().enumerate().for_each(|(index, formula)| module.formula(index + 1, formula.claim));
    module.lines.join("\n") + "\n"
}

/// The relation that holds a term's entities.
pub(super) fn term_relation(chart: &Chart, term: Term) -> String {
    match term {
        Term::Variable(index) if chart.variables[index].is_constant => format!("constant_{index}"),
        Term::Variable(index) => format!("the_{}", chart.variables[index].name),
        Term::Superimposed { signature, class } => format!("methods_{signature}_{class}"),
    }
}

/// Whether every variable of a claim has a value, so that the module can say what breaks it.
pub(super) fn is_closed(claim: Claim, assignment: &Assignment) -> bool {
    claim.variables().all(|variable| assignment[variable].is_some())
}

struct Module<'a> {
    chart: &'a Chart,
    assignment: &'a Assignment,
    lines: Vec<String>,
}

impl Module<'_> {
    fn heading(&mut self, text: &str) {
        self.lines.push(format!("\n// {}", text.replace(char::is_control, " ")));
    }

    fn variable(&mut self, index: usize) {
        self.heading(&self.chart.text(Claim::Declaration(index)));
        let name = term_relation(self.chart, Term::Variable(index));
        self.lines.push(format!(".decl {name}(entity: symbol)"));
        match (&self.assignment[index], self.chart.variables[index].domain.sort) {
            (Some(value), _) => {
                self.lines.extend(value.entities().iter().map(|entity| format!("{name}({}).", quote(entity.as_str()))));
            }
            (None, Sort::Signature) => self.lines.push(format!("{name}(x) :- SignatureOf(x, m), !is_initialiser(m).")),
            (None, Sort::Method) => self.lines.push(format!("{name}(x) :- Method(x).")),
            (None, _) => self.lines.push(format!("{name}(x) :- Class(x).")),
        }
    }

    fn superimposition(&mut self, term: Term) {
        let Term::Superimposed { signature, class } = term else { return };
        self.heading(&self.chart.term_text(term));
        let name = term_relation(self.chart, term);
        let [signatures, classes] = [signature, class].map(|part| term_relation(self.chart, Term::Variable(part)));
        self.lines.push(format!("chart_signature(s) :- {signatures}(s).\nchart_class(c) :- {classes}(c)."));
        self.lines.push(format!("{name}(m) :- superimposed(s, c, m), {signatures}(s), {classes}(c)."));
        if term.variables().all(|part| self.assignment[part].is_some()) {
            self.lines
                .push(format!("undefined_{name}(s, c) :- {signatures}(s), {classes}(c), !superimposed(s, c, _)."));
        }
    }

    /// Writes `holds_N` for what is in the relation, `exempt_N`, and `broken_N` for the rest of the first term.
    fn formula(&mut self, number: usize, claim: Claim) {
        let terms: Vec<String> = claim.terms().map(|term| term_relation(self.chart, term)).collect();
        let from = &terms[0];
        let Claim::Relation { predicate, relation, is_closure, .. } = claim else {
            return claim.variables().for_each(|variable| self.hierarchy(number, variable));
        };
        self.heading(&format!("({number}) {}", self.chart.text(claim)));
        let mut broken = match terms.get(1) {
            Some(to) => {
                self.pairs(number, relation, is_closure, from, to);
                format!("!holds_{number}(x, _, _)")
            }
            None => {
                let conditions: String = relation.bodies.iter().map(|body| format!(", {body}")).collect();
                self.lines.push(format!("holds_{number}(x) :- {from}(x){conditions}."));
                format!("!holds_{number}(x)")
            }
        };
        if relation.needs_body {
            self.lines.push(format!("exempt_{number}(x) :- {from}(x), is_abstract(x)."));
            broken += &format!(", !exempt_{number}(x)");
        }
        if is_closed(claim, self.assignment) {
            self.lines
                .push(format!("broken_{number}(x) :- {from}(x), {broken}.\nfails({number}) :- broken_{number}(_)."));
            for (_, name) in claim.terms().zip(&terms).filter(|(term, _)| matches!(term, Term::Superimposed { .. })) {
                self.lines.push(format!("fails({number}) :- undefined_{name}(_, _)."));
            }
        }
        if predicate == Predicate::Isomorphic && is_closed(claim, self.assignment) {
            self.lines.push(format!(
                "/// a largest matching of formula {number} leaves {{element}} without a partner\n\
                 .decl unpaired_{number}(element: symbol)\nfails({number}) :- unpaired_{number}(_)."
            ));
        }
    }

    /// `family_N` numbers the hierarchies of a variable, which may be a set of them.
    fn hierarchy(&mut self, number: usize, variable: usize) {
        let domain = self.chart.variables[variable].domain;
        if !domain.is_hierarchy {
            return;
        }
        let declaration = self.chart.text(Claim::Declaration(variable));
        self.heading(&format!("({number}) {declaration}: one class must be above all others"));
        let classes = term_relation(self.chart, Term::Variable(variable));
        self.lines.push(format!("holds_{number}(x, y, y) :- {classes}(x), Inherit+(x, y), {classes}(y)."));
        let Some(value) = &self.assignment[variable] else { return };
        let mut families = vec![value];
        (1..domain.dimension).for_each(|_| families = families.iter().flat_map(|set| set.elements()).collect());
        for (place, family) in (1..).zip(families) {
            let fact = |class: Symbol| format!("family_{number}({place}, {}).", quote(class.as_str()));
            self.lines.extend(family.entities().into_iter().map(fact));
        }
        self.lines.push(format!(
            "/// hierarchy {{k}} of formula {number} has a root\n\
             rooted_{number}(k) :- family_{number}(k, root), size = count : family_{number}(k, _), size > 1,\n    \
             size - 1 = count : {{ family_{number}(k, x), holds_{number}(x, root, _), x != root }}.\n\
             fails({number}) :- family_{number}(k, _), !rooted_{number}(k)."
        ));
    }

    /// The third column of `holds_N` is the subtype that stands in for the second, else the second again.
    fn pairs(&mut self, number: usize, relation: &Relation, is_closure: bool, from: &str, to: &str) {
        let (holds, step, visited, path) =
            ["holds", "step", "visited", "path"].map(|name| format!("{name}_{number}")).into();
        let (head, start, end) = match is_closure {
            true => (&step, &*visited, String::new()),
            false => (&holds, from, format!(", {to}(y)")),
        };
        self.lines.push(format!(".decl {head}(from: symbol, to: symbol, through: symbol)"));
        self.lines.extend(relation.bodies.iter().map(|body| format!("{head}(x, y, y) :- {start}(x), {body}{end}.")));
        if relation.accepts_subtype {
            self.lines.push(format!("{head}(x, y, z) :- {start}(x), {}(x, z), Inherit+(z, y){end}.", relation.name));
        }
        if is_closure {
            self.lines.push(format!(
                "{visited}(x) :- {from}(x).\n{visited}(y) :- {step}(_, y, _).\n\
                 {path}(x, y) :- {from}(x), {step}(x, y, _).\n{path}(x, z) :- {path}(x, y), {step}(y, z, _).\n\
                 {holds}(x, y, y) :- {path}(x, y), {to}(y)."
            ));
        }
    }
}
