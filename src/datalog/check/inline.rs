//! Puts the clauses of `inline` relations in the place of their atoms.

use super::expand::{Size, multiply};
use crate::datalog::ast::{Aggregator, Comparison};
use crate::datalog::catalog::{Catalog, Inlining};
use crate::datalog::functions::Function;
use crate::datalog::rule::{
    Aggregate, Atom, Computation, Condition, Register, Role, Rule, Test, Variable, bind_all, each_atom,
};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::relation::Kind;

const REGISTER_LIMIT: usize = 4000;

struct Inliner<'a> {
    catalog: &'a Catalog,
    registers: Vec<Register>,
}

/// The rules that together mean what `rule` does. The clauses that are put in have been through this already.
pub fn expand(catalog: &Catalog, mut rule: Rule) -> Result<Vec<Rule>> {
    let mut inliner = Inliner { catalog, registers: Vec::new() };
    let mut has_inline = false;
    each_atom(&rule.body, &mut |atom, _, _| has_inline |= inliner.wants(atom));
    if !has_inline {
        return Ok(vec![rule]);
    }
    inliner.registers = std::mem::take(&mut rule.registers);
    let (mut bodies, mut size) = (vec![Vec::new()], Size::EMPTY);
    for mut condition in std::mem::take(&mut rule.body) {
        let span = condition.span;
        let choices: Vec<Vec<Condition>> = match &mut condition.test {
            Test::Present(atom) if inliner.wants(atom) => inliner.alternatives(atom, span),
            _ => vec![inliner.without_choice(condition)?],
        };
        match size.and(Size::of(&choices)) {
            Ok(larger) if inliner.registers.len() <= REGISTER_LIMIT => size = larger,
            _ => {
                let error = Diagnostic::error("too-large", "inlining makes this rule too large");
                return Err(error.at(&rule.source, span, "").help("take `inline` off a relation that it reads"));
            }
        }
        multiply(&mut bodies, &choices);
    }
    rule.registers = inliner.registers;
    Ok(bodies.into_iter().map(|body| Rule { body, ..rule.clone() }).collect())
}

impl Inliner<'_> {
    fn wants(&self, atom: &Atom) -> bool {
        !matches!(self.catalog[atom.predicate].inlining, Inlining::Never)
    }

    fn add(&mut self, role: Role, value: Option<u32>, span: Span) -> Variable {
        self.registers.push(Register::new(role, Kind::Number, value, span));
        self.registers.len() - 1
    }

    fn alternatives(&mut self, atom: &Atom, span: Span) -> Vec<Vec<Condition>> {
        for &argument in &atom.arguments {
            if self.registers[argument].role == Role::Wildcard {
                self.registers[argument].role = Role::Computed;
            }
        }
        self.catalog[atom.predicate].rules.iter().map(|rule| self.substitute(rule, atom, span)).collect()
    }

    fn substitute(&mut self, rule: &Rule, atom: &Atom, span: Span) -> Vec<Condition> {
        let place_in_head = |variable| rule.head.arguments.iter().position(|&formal| formal == variable);
        let mut places = Vec::new();
        for (variable, register) in rule.registers.iter().enumerate() {
            places.push(match place_in_head(variable).filter(|_| register.name().is_some()) {
                Some(place) => atom.arguments[place],
                None => {
                    let role = if register.name().is_some() { Role::Computed } else { register.role };
                    self.registers.push(Register { role, span, ..register.clone() });
                    self.registers.len() - 1
                }
            });
        }
        let pairs = rule.head.arguments.iter().map(|&formal| places[formal]).zip(atom.arguments.iter().copied());
        let equations = pairs.filter(|(formal, actual)| formal != actual);
        let equations = equations
            .map(|(formal, actual)| Condition { test: Test::Compare(Comparison::Equal, formal, actual), span });
        rename(&rule.body, &places, span).into_iter().chain(equations).collect()
    }

    /// Conditions that hold if the number of the atom's clauses that hold is zero, or if it is not.
    fn existence(&mut self, atom: &Atom, span: Span, is_wanted: bool) -> Vec<Condition> {
        let parameters = Test::Absent(atom.clone()).inputs(&self.registers);
        let (mut tests, zero) = (Vec::new(), self.add(Role::Constant, Some(0), span));
        let mut operands = vec![zero];
        for body in self.alternatives(atom, span) {
            let (result, parameters) = (self.add(Role::Computed, None, span), parameters.clone());
            let exists = Aggregate { aggregator: Aggregator::Any, result, target: None, parameters, body };
            tests.push(Test::Aggregate(exists));
            operands.push(result);
        }
        let result = self.add(Role::Constant, Some(u32::from(is_wanted)), span);
        tests.push(Test::Compute(Computation { function: Function::Max, result, operands }));
        tests.into_iter().map(|test| Condition { test, span }).collect()
    }

    fn without_choice(&mut self, mut condition: Condition) -> Result<Vec<Condition>> {
        match &mut condition.test {
            Test::Absent(atom) if self.wants(atom) => return Ok(self.existence(atom, condition.span, false)),
            Test::Aggregate(aggregate) => aggregate.body = self.inside(aggregate)?,
            _ => {}
        }
        Ok(vec![condition])
    }

    /// A clause's own variables would be counted too, so here an atom becomes a test if it can.
    fn inside(&mut self, aggregate: &Aggregate) -> Result<Vec<Condition>> {
        let is_inlined = |condition: &Condition| matches!(&condition.test, Test::Present(atom) if self.wants(atom));
        let (inlined, others): (Vec<Condition>, Vec<Condition>) = aggregate.body.iter().cloned().partition(is_inlined);
        let mut bound: Vec<bool> = self.registers.iter().map(|register| register.value.is_some()).collect();
        aggregate.parameters.iter().for_each(|&parameter| bound[parameter] = true);
        bind_all(&others, &self.registers, &mut bound);
        let mut body = Vec::new();
        for condition in others {
            body.extend(self.without_choice(condition)?);
        }
        for condition in inlined {
            let Test::Present(atom) = &condition.test else { continue };
            let predicate = &self.catalog[atom.predicate];
            let is_extreme = matches!(aggregate.aggregator, Aggregator::Min | Aggregator::Max);
            let adds_no_variable = |rule: &Rule| {
                let mut arguments = rule.positive_atoms().flat_map(|(_, atom)| &atom.arguments);
                arguments
                    .all(|argument| rule.head.arguments.contains(argument) || rule.registers[*argument].value.is_some())
            };
            match (&predicate.rules[..], &predicate.inlining) {
                ([only], _) if is_extreme || adds_no_variable(only) => {
                    body.extend(self.alternatives(atom, condition.span).concat())
                }
                _ if atom.arguments.iter().all(|&argument| bound[argument]) => {
                    body.extend(self.existence(atom, condition.span, true))
                }
                (_, Inlining::Always(error)) => return Err(error.clone()),
                _ => body.push(condition),
            }
        }
        Ok(body)
    }
}

fn rename(body: &[Condition], places: &[Variable], span: Span) -> Vec<Condition> {
    let all = |variables: &[Variable]| variables.iter().map(|&variable| places[variable]).collect();
    let atom = |atom: &Atom| Atom { predicate: atom.predicate, arguments: all(&atom.arguments) };
    let test = |test: &Test| match test {
        Test::Present(present) => Test::Present(atom(present)),
        Test::Absent(absent) => Test::Absent(atom(absent)),
        Test::Compare(comparison, left, right) => Test::Compare(*comparison, places[*left], places[*right]),
        Test::Compute(Computation { function, result, operands }) => {
            Test::Compute(Computation { function: *function, result: places[*result], operands: all(operands) })
        }
        Test::Aggregate(aggregate) => Test::Aggregate(Aggregate {
            aggregator: aggregate.aggregator,
            result: places[aggregate.result],
            target: aggregate.target.map(|target| places[target]),
            parameters: all(&aggregate.parameters),
            body: rename(&aggregate.body, places, span),
        }),
    };
    body.iter().map(|condition| Condition { test: test(&condition.test), span }).collect()
}
