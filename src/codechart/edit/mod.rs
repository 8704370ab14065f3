//! What can be done to the picture of a chart, as changes to its text. The picture has no state of its own.

mod splice;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use serde::Deserialize;

use self::splice::{Section, Splice};
use super::layout::{self, Layout};
use super::recover::assignment_text;
use super::syntax::{self, Statement, spell};
use super::{Chart, Claim, Predicate, Term, Value};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::symbol::Symbol;

/// A variable's name, or those of a signature and of the class that it is superimposed on.
type Shape = Vec<String>;

/// A formula goes by its number, which counts from 1.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "edit", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Edit {
    Declare {
        name: String,
        domain: String,
    },
    Redeclare {
        variable: String,
        domain: String,
    },
    Rename {
        variable: String,
        name: String,
    },
    /// With all that is said of it.
    Remove {
        shape: Shape,
    },
    Relate {
        relation: String,
        shapes: Vec<Shape>,
    },
    Restate {
        formula: usize,
        relation: String,
        is_closure: bool,
        is_isomorphic: bool,
        is_reversed: bool,
    },
    Retract {
        formula: usize,
    },
    /// With a `selection` such as `subclasses`, of the one name. With no names, the variable is open again.
    Assign {
        variable: String,
        names: Vec<String>,
        selection: Option<String>,
    },
    /// In the place of the layout that the chart has.
    Place {
        layout: Layout,
    },
}

/// The text after `edits`. Fails if the chart is not well formed before or after one of them.
pub fn edit(text: &str, edits: &[Edit]) -> Result<String> {
    let mut chart = Chart::parse_draft("the chart", Source::new("chart", text))?;
    for edit in edits {
        let statements = syntax::parse(&chart.source)?;
        let splice = Splice::new(&chart.source.text, &statements);
        let layout = layout::read(&chart.source.text);
        let mut editor = Editor { chart: &chart, statements: &statements, splice, layout };
        editor.apply(edit)?;
        let text = layout::write(&editor.splice.finish(), &editor.layout);
        chart = Chart::parse_draft("the chart", Source::new("chart", text))?;
    }
    Ok(chart.source.text.clone())
}

struct Editor<'a> {
    chart: &'a Chart,
    statements: &'a [Statement],
    splice: Splice<'a>,
    layout: Layout,
}

fn missing(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unknown-shape", format!("the chart has no {what}"))
}

/// A formula in the paper's notation. Sets decide its predicate.
fn formula_text(chart: &Chart, relation: &str, is_isomorphic: bool, terms: &[Term]) -> String {
    let written = terms.iter().map(|term| term.variables().map(|it| chart.spelling(it)).join(" ⊗ ")).join(", ");
    match terms {
        _ if terms.iter().all(|&term| chart.domain(term).dimension == 0) => format!("{relation}({written})"),
        [_] => format!("ALL({relation}, {written})"),
        _ if is_isomorphic => format!("ISOMORPHIC({relation}, {written})"),
        _ => format!("TOTAL({relation}, {written})"),
    }
}

impl Editor<'_> {
    fn variable(&self, name: &str) -> Result<usize> {
        self.chart.variables.iter().position(|it| it.name == name).ok_or_else(|| missing(format!("`{name}`")))
    }

    fn term(&self, shape: &[String]) -> Result<Term> {
        match shape {
            [variable] => self.variable(variable).map(Term::Variable),
            [signature, class] => {
                Ok(Term::Superimposed { signature: self.variable(signature)?, class: self.variable(class)? })
            }
            _ => Err(missing("such shape")),
        }
    }

    fn relation(&self, number: usize) -> Result<usize> {
        let is_relation = |&at: &usize| matches!(self.chart.formulas.get(at), Some(it) if it.claim.is_relation());
        number.checked_sub(1).filter(is_relation).ok_or_else(|| missing(format!("relation ({number})")))
    }

    /// The places of the formulas that are no declarations, and that say something of a term that `fits`.
    fn formulas_about(&self, fits: impl Fn(Term) -> bool) -> Vec<usize> {
        self.chart.formulas.iter().positions(|it| it.claim.is_relation() && it.claim.terms().any(&fits)).collect()
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        let chart = self.chart;
        match edit {
            Edit::Declare { name, domain } => self.splice.add(Section::Declarations, &format!("{name} ∈ {domain}")),
            Edit::Redeclare { variable, domain } => self.redeclare(self.variable(variable)?, domain)?,
            Edit::Rename { variable, name } => {
                if !syntax::is_variable_name(name) || name.is_empty() {
                    return Err(Diagnostic::error("syntax", "a variable's name is made of letters, digits and `_`"));
                }
                let uses = self.statements.iter().flat_map(Statement::variables);
                uses.filter(|it| it.text == *variable).for_each(|it| self.splice.replace(it.span, name));
                let place = self.layout.remove(variable);
                self.layout.extend(place.map(|place| (name.clone(), place)));
            }
            Edit::Remove { shape } => {
                let gone = self.term(shape)?;
                let goes = |term: Term| term == gone || term.variables().any(|part| Term::Variable(part) == gone);
                self.retract(&self.formulas_about(goes), goes);
                if let [name] = &shape[..] {
                    self.declare_anew(name, None);
                    self.assign(name, "");
                    self.layout.remove(name);
                }
            }
            Edit::Relate { relation, shapes } => {
                let terms = shapes.iter().map(|shape| self.term(shape)).collect::<Result<Vec<_>>>()?;
                // That a method is there goes without saying once more is said of it.
                for at in self.formulas_about(|term| terms.contains(&term)) {
                    if matches!(chart.formulas[at].claim, Claim::Relation { relation, .. } if relation.name == "Method")
                    {
                        self.splice.replace(chart.formulas[at].span, "");
                    }
                }
                self.splice.add(Section::Formulas, &formula_text(chart, relation, false, &terms));
            }
            &Edit::Restate { formula, ref relation, is_closure, is_isomorphic, is_reversed } => {
                let old = &chart.formulas[self.relation(formula)?];
                let mut terms = old.claim.terms().collect_vec();
                terms.rotate_left(is_reversed.into());
                let relation = format!("{relation}{}", if is_closure { "+" } else { "" });
                self.splice.replace(old.span, &formula_text(chart, &relation, is_isomorphic, &terms));
            }
            &Edit::Retract { formula } => self.retract(&[self.relation(formula)?], |_| false),
            Edit::Assign { variable, names, selection } => {
                let is_set = chart.variables[self.variable(variable)?].domain.dimension > 0;
                let text = match (selection, &names[..]) {
                    (_, []) => String::new(),
                    (Some(what), [class]) => format!("{variable} = {what} of {}", spell(class)),
                    (_, [one]) if !is_set => format!("{variable} = {}", spell(one)),
                    _ => assignment_text(variable, &Value::set_of(names.iter().map(|name| Symbol::intern(name)))),
                };
                self.assign(variable, text.trim_end());
            }
            Edit::Place { layout } => self.layout = layout.clone(),
        }
        Ok(())
    }

    /// Removes formulas. A superimposition that stood in them alone stays in the picture, unless it `goes` too.
    fn retract(&mut self, formulas: &[usize], goes: impl Fn(Term) -> bool) {
        let mut kept = Vec::new();
        for formula in formulas.iter().map(|&at| &self.chart.formulas[at]) {
            let is_bare = matches!(formula.claim, Claim::Relation { relation, .. } if relation.name == "Method");
            let is_left_alone = |&term: &Term| {
                matches!(term, Term::Superimposed { .. })
                    && !(is_bare || goes(term) || kept.contains(&term))
                    && self.formulas_about(|other| other == term).iter().all(|at| formulas.contains(at))
            };
            let alone = formula.claim.terms().unique().filter(is_left_alone).collect_vec();
            let mut lines = alone.iter().map(|&term| formula_text(self.chart, "Method", false, &[term]));
            self.splice.replace(formula.span, &lines.join("\n"));
            kept.extend(alone);
        }
    }

    /// Takes a variable out of its declaration, and declares it in `domain` if there is one.
    fn declare_anew(&mut self, name: &str, domain: Option<&str>) {
        for statement in self.statements {
            let Statement::Declaration { variables, span, .. } = statement else { continue };
            let Some(own) = self.variable(name).ok().filter(|_| variables.iter().any(|it| it.text == name)) else {
                continue;
            };
            let others = variables.iter().map(|it| &it.text).filter(|it| *it != name).join(", ");
            let rest = (!others.is_empty()).then(|| format!("{others} ∈ {}", self.chart.variables[own].domain));
            let lines = rest.into_iter().chain(domain.map(|domain| format!("{name} ∈ {domain}")));
            self.splice.replace(*span, &{ lines }.join("\n"));
        }
    }

    /// Its formulas take the predicates that now fit, and it loses its value.
    fn redeclare(&mut self, variable: usize, domain: &str) -> Result<()> {
        let mut changed = self.chart.clone();
        let declared = Chart::parse("the chart", Source::new("chart", format!("it ∈ {domain}")))?;
        changed.variables[variable].domain = declared.variables[0].domain;
        for at in self.formulas_about(|term| term.variables().contains(&variable)) {
            let old = &self.chart.formulas[at];
            let Claim::Relation { predicate, relation, is_closure, .. } = old.claim else { continue };
            let terms = old.claim.terms().collect_vec();
            let can_pair = terms.iter().map(|&term| changed.domain(term).dimension).all_equal();
            let relation = format!("{}{}", relation.name, if is_closure { "+" } else { "" });
            let text = formula_text(&changed, &relation, predicate == Predicate::Isomorphic && can_pair, &terms);
            self.splice.replace(old.span, &text);
        }
        let name = &self.chart.variables[variable].name;
        self.declare_anew(name, Some(domain));
        self.assign(name, "");
        Ok(())
    }

    fn assign(&mut self, name: &str, text: &str) {
        let is_own = |it: &&Statement| matches!(it, Statement::Assignment { variable, .. } if variable.text == name);
        match self.statements.iter().find(is_own) {
            Some(old) => self.splice.replace(old.span(), text),
            None if text.is_empty() => {}
            None => self.splice.add(Section::Assignments, text),
        }
    }
}
