//! From statements to a well-formed chart: names, sorts and dimensions.

use std::sync::Arc;

use itertools::Itertools;

use super::chart::{Chart, Claim, Domain, Formula, GivenValue, Predicate, Term, Variable, sort_name};
use super::relations::{RELATIONS, Relation};
use super::syntax::{self, Argument, DomainName, Expression, Name, Statement};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::facts::names::Sort;
use crate::order::Order;

const STATEMENT_LIMIT: usize = 5000;
pub const DOMAINS: [&str; 4] = ["Class", "Signature", "Method", "Hierarchy"];
const SELECTIONS: [&str; 3] = ["subclasses", "hierarchy", "signatures"];

impl Chart {
    pub fn parse(name: &str, source: Arc<Source>) -> Result<Self> {
        let chart = Self::parse_draft(name, source)?;
        if chart.formulas.is_empty() {
            return Err(Diagnostic::error("empty-chart", format!("{} has no formula", chart.source.name)));
        }
        Ok(chart)
    }

    /// One that is being drawn, and may be empty.
    pub fn parse_draft(name: &str, source: Arc<Source>) -> Result<Self> {
        let statements = syntax::parse(&source)?;
        let size = |statement: &Statement| match statement {
            Statement::Declaration { variables, .. } => variables.len(),
            _ => 1,
        };
        if statements.iter().map(size).sum::<usize>() > STATEMENT_LIMIT {
            let message = format!("{} is over the limit of {STATEMENT_LIMIT} formulas and assignments", source.name);
            return Err(Diagnostic::error("chart-too-large", message));
        }
        let mut chart =
            Self { name: name.into(), source, variables: vec![], formulas: vec![], assignment_spans: vec![] };
        let declared: Vec<_> = statements.iter().filter_map(|statement| chart.declare(statement).err()).collect();
        Diagnostic::all(declared)?;
        let errors: Vec<_> = statements.into_iter().filter_map(|statement| chart.state(statement).err()).collect();
        Diagnostic::all(errors)?;
        chart.formulas.order_by_key(|formula| formula.span.start);
        Ok(chart)
    }

    /// Takes assignments such as `Leaves={Button,Canvas}`, which replace those of the text.
    pub fn assign(&mut self, assignments: &[String]) -> Result<()> {
        let source = Source::new("--assign", assignments.join("\n"));
        let form = "an assignment is `variable=Name` or `'Variable={Name,Name}'`, and PATHs go before `--assign`";
        for statement in syntax::parse(&source).map_err(|error| error.help(form))? {
            let Statement::Assignment { variable, value } = statement else {
                return Err(Diagnostic::error("syntax", format!("`{}` is no assignment", source.text)).help(form));
            };
            self.give(&source, &variable, value)?;
        }
        Ok(())
    }

    fn error(&self, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(code, span, message)
    }

    fn declared(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().take_while(|variable| !variable.is_constant).map(|variable| &*variable.name)
    }

    fn variable(&self, source: &Arc<Source>, name: &Name) -> Result<usize> {
        self.declared().position(|known| known == name.text).ok_or_else(|| {
            source
                .error("unknown-variable", name.span, format!("{} declares no variable `{}`", self.name, name.text))
                .suggest(&name.text, self.declared())
        })
    }

    fn declare(&mut self, statement: &Statement) -> Result<()> {
        let Statement::Declaration { variables, domain, .. } = statement else { return Ok(()) };
        let domain = self.read_domain(domain)?;
        for Name { text, span } in variables {
            if !syntax::is_variable_name(text) {
                return Err(self.error("syntax", *span, "a variable's name is made of letters, digits and `_`"));
            }
            if self.declared().any(|known| known == text) {
                return Err(self.error("declared-twice", *span, format!("`{text}` is declared twice")));
            }
            self.formulas.push(Formula { claim: Claim::Declaration(self.variables.len()), span: *span });
            self.variables.push(Variable { name: text.clone(), domain, is_constant: false, given: None });
        }
        Ok(())
    }

    fn read_domain(&self, DomainName { powers, base }: &DomainName) -> Result<Domain> {
        if let Some(other) = powers.iter().find(|power| !matches!(&*power.text, "P" | "𝒫")) {
            return Err(self.error("unknown-domain", other.span, "a set is declared with `P`, as in `P(Class)`"));
        }
        let innermost = match &*base.text {
            "Class" => Domain::new(Sort::Class, 0),
            "Signature" => Domain::new(Sort::Signature, 0),
            "Method" => Domain::new(Sort::Method, 0),
            "Hierarchy" => Domain::HIERARCHY,
            other => {
                let error = self.error("unknown-domain", base.span, format!("there is no domain `{other}`"));
                return Err(error.help(format!("the domains are {}, and `P(...)` of each", DOMAINS.join(", "))));
            }
        };
        Ok(Domain { dimension: innermost.dimension + powers.len(), ..innermost })
    }

    fn state(&mut self, statement: Statement) -> Result<()> {
        match statement {
            Statement::Declaration { .. } => {}
            Statement::Assignment { variable, value } => {
                self.assignment_spans.push(Span { end: value.span().end, ..variable.span });
                self.give(&self.source.clone(), &variable, value)?;
            }
            Statement::Formula { head, is_closure, arguments, span } => {
                let claim = self.read_claim(&head, is_closure, &arguments, span)?;
                self.formulas.push(Formula { claim, span });
            }
        }
        Ok(())
    }

    fn give(&mut self, source: &Arc<Source>, name: &Name, expression: Expression) -> Result<()> {
        let variables = format!("its variables are {}", self.declared().join(", "));
        let index = self.variable(source, name).map_err(|error| error.help(variables))?;
        let variable = &mut self.variables[index];
        if variable.given.as_ref().is_some_and(|given| Arc::ptr_eq(&given.source, source)) {
            let error = Diagnostic::error("assigned-twice", format!("`{}` is assigned twice", name.text));
            return Err(error.at(source, name.span, "").help("write a set as `{a,b}`, in quotes on a command line"));
        }
        // One name will do for a set of one.
        let expression = match expression {
            Expression::Word(_) | Expression::Constant(_) if variable.domain.dimension == 1 => {
                Expression::Set(vec![expression.clone()], expression.span())
            }
            _ => expression,
        };
        fit(source, &expression, variable.domain)?;
        variable.given = Some(GivenValue { source: source.clone(), expression });
        Ok(())
    }

    fn read_claim(&mut self, head: &Name, is_closure: bool, arguments: &[Argument], span: Span) -> Result<Claim> {
        let named = Predicate::NAMED.iter().find(|named| named.0 == head.text && !is_closure);
        let (predicate, name, is_closure, arguments) = match (named, arguments) {
            (None, _) => (Predicate::Ground, head, is_closure, arguments),
            (Some(named), [Argument::Plain(Expression::Word(name)), rest @ ..]) => (named.1, name, false, rest),
            (Some(named), [Argument::Closure(name), rest @ ..]) => (named.1, name, true, rest),
            _ => return Err(self.error("syntax", span, format!("`{}` takes a relation first", head.text))),
        };
        let relation = Relation::named(&name.text).ok_or_else(|| {
            let relations = || RELATIONS.iter().map(|relation| relation.name);
            self.error("unknown-relation", name.span, format!("charts have no relation `{}`", name.text))
                .suggest(&name.text, relations().chain(Predicate::NAMED.map(|named| named.0)))
                .help(format!("the relations are {}", relations().join(", ")))
        })?;
        let is_unary = relation.to.is_empty();
        let fits_predicate = predicate == Predicate::Ground || is_unary == (predicate == Predicate::All);
        if !fits_predicate || arguments.len() != if is_unary { 1 } else { 2 } || (is_closure && is_unary) {
            let forms =
                if is_unary { "`R(t)` or `ALL(R, t)`" } else { "`R(s, t)`, `TOTAL(R, s, t)` or `ISOMORPHIC(R, s, t)`" };
            let (name, kind) = (relation.name, if is_unary { "unary" } else { "binary" });
            let forms = forms.replace("R(", &format!("{name}(")).replace("R,", &format!("{name},"));
            return Err(self.error("wrong-arity", span, format!("`{name}` is {kind}")).help(format!("write {forms}")));
        }
        let mut terms = Vec::new();
        for (argument, sorts) in arguments.iter().zip([relation.from, relation.to]) {
            let term = self.read_term(argument)?;
            self.expect_sort(term, sorts, argument.span())?;
            if predicate == Predicate::Ground && self.domain(term).dimension > 0 {
                let error =
                    self.error("wrong-dimension", argument.span(), format!("`{}` is a set", self.term_text(term)));
                let predicate = if is_unary { "ALL" } else { "TOTAL" };
                return Err(error.help(format!("say it of each element with `{predicate}({}, ...)`", relation.name)));
            }
            terms.push(term);
        }
        if let (Predicate::Isomorphic, &[from, to]) = (predicate, &terms[..])
            && self.domain(from).dimension != self.domain(to).dimension
        {
            let message = format!("a {} cannot be paired off with a {}", self.domain(from), self.domain(to));
            return Err(self.error("wrong-dimension", span, message).help("`TOTAL` takes terms of any dimensions"));
        }
        Ok(Claim::Relation { predicate, relation, is_closure, from: terms[0], to: terms.get(1).copied() })
    }

    fn expect_sort(&self, term: Term, sorts: &[Sort], span: Span) -> Result<()> {
        let domain = self.domain(term);
        if sorts.contains(&domain.sort) {
            return Ok(());
        }
        let wanted = sorts.iter().copied().map(sort_name).join(" or ");
        let message = format!("`{}` is a {domain}, and a {wanted} belongs here", self.term_text(term));
        let error = self.error("wrong-sort", span, message);
        Err(if sorts.contains(&Sort::Method) { error.help("a method is written `signature ⊗ class`") } else { error })
    }

    fn read_term(&mut self, argument: &Argument) -> Result<Term> {
        match argument {
            Argument::Plain(expression) => Ok(Term::Variable(self.read_operand(expression, None)?)),
            Argument::Closure(name) => Err(self.error("syntax", name.span, "only a relation has a closure")),
            Argument::Superimposed(signature, class) => {
                let mut operand = |expression: &Expression, sort| {
                    let variable = self.read_operand(expression, Some(sort))?;
                    self.expect_sort(Term::Variable(variable), &[sort], expression.span()).map(|()| variable)
                };
                Ok(Term::Superimposed {
                    signature: operand(signature, Sort::Signature)?,
                    class: operand(class, Sort::Class)?,
                })
            }
        }
    }

    fn read_operand(&mut self, expression: &Expression, sort: Option<Sort>) -> Result<usize> {
        match expression {
            Expression::Word(word) if syntax::is_variable_name(&word.text) => {
                let help = format!("a constant stands in quotes, or has its package: \"{}\"", word.text);
                return self.variable(&self.source, word).map_err(|error| error.help(help));
            }
            Expression::Set(elements, _) => {
                let is_variable = |element: &&Expression| matches!(element, Expression::Word(word) if self.declared().any(|known| known == word.text));
                if let Some(variable) = elements.iter().find(is_variable) {
                    return Err(self.error("syntax", variable.span(), "a set lists constants, and this is a variable"));
                }
            }
            _ => {}
        }
        let inferred = inferred_domain(expression);
        let domain = Domain { sort: sort.unwrap_or(inferred.sort), ..inferred };
        fit(&self.source, expression, domain)?;
        let name = constant_name(expression);
        let same = |known: &Variable| known.is_constant && known.name == name && known.domain == domain;
        Ok(self.variables.iter().position(same).unwrap_or_else(|| {
            let given = Some(GivenValue { source: self.source.clone(), expression: expression.clone() });
            self.variables.push(Variable { name, domain, is_constant: true, given });
            self.variables.len() - 1
        }))
    }
}

fn constant_name(expression: &Expression) -> String {
    match expression {
        Expression::Word(name) | Expression::Constant(name) => name.text.clone(),
        Expression::Set(elements, _) => {
            format!("{{{}}}", elements.iter().map(constant_name).join(", "))
        }
        Expression::Selection { what, class } => format!("{} of {}", what.text, class.text),
    }
}

/// The domain that a constant shows by its form.
fn inferred_domain(expression: &Expression) -> Domain {
    match expression {
        Expression::Word(name) | Expression::Constant(name) => match name.text.split_once('(') {
            Some((path, _)) if !path.contains(['.', '#']) => Domain::new(Sort::Signature, 0),
            None if !name.text.contains('#') => Domain::new(Sort::Class, 0),
            _ => Domain::new(Sort::Method, 0),
        },
        Expression::Set(elements, _) => {
            let element = elements.first().map_or(Domain::new(Sort::Class, 0), inferred_domain);
            Domain { dimension: element.dimension + 1, ..element }
        }
        Expression::Selection { what, .. } => match &*what.text {
            "hierarchy" => Domain::HIERARCHY,
            "signatures" => Domain::new(Sort::Signature, 1),
            _ => Domain::new(Sort::Class, 1),
        },
    }
}

/// Checks that a value has the shape of its domain.
fn fit(source: &Arc<Source>, expression: &Expression, domain: Domain) -> Result<()> {
    let error = |code, message: String| source.error(code, expression.span(), message);
    let misfit = |found: &str| error("wrong-dimension", format!("this is {found}, and a {domain} belongs here"));
    match expression {
        Expression::Word(_) | Expression::Constant(_) if domain.dimension > 0 => Err(misfit("one name")),
        Expression::Word(_) | Expression::Constant(_) => Ok(()),
        Expression::Set(..) if domain.dimension == 0 => Err(misfit("a set")),
        Expression::Set(elements, _) if elements.is_empty() => {
            Err(error("empty-set", "a chart's sets are not empty".into()))
        }
        Expression::Set(elements, _) => {
            let is_hierarchy = domain.is_hierarchy && domain.dimension > 1;
            let inner = Domain { dimension: domain.dimension - 1, is_hierarchy, ..domain };
            elements.iter().try_for_each(|element| fit(source, element, inner))
        }
        Expression::Selection { what, .. } if !SELECTIONS.contains(&&*what.text) => {
            let error = error("syntax", format!("there is no `{} of`", what.text));
            Err(error.help(format!("write `{} of`", SELECTIONS.join(" of`, `"))))
        }
        Expression::Selection { .. } => match inferred_domain(expression) {
            found if (found.sort, found.dimension) == (domain.sort, domain.dimension) => Ok(()),
            found => Err(misfit(&format!("a {found}"))),
        },
    }
}
