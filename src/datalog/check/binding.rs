//! Every variable must get its values from somewhere.

use crate::datalog::functions::Function;
use crate::datalog::rule::{Condition, Role, Rule, Test, Variable, bind_all};
use crate::diagnostic::{Diagnostic, Result};

pub fn check(rule: &Rule) -> Result<()> {
    check_scope(rule, &rule.body, &rule.head.arguments, rule.known())
}

fn check_scope(rule: &Rule, body: &[Condition], results: &[Variable], mut bound: Vec<bool>) -> Result<()> {
    bind_all(body, &rule.registers, &mut bound);
    let inputs = body.iter().flat_map(|condition| condition.test.inputs(&rule.registers));
    let unbound: Vec<Variable> = inputs.chain(results.iter().copied()).filter(|&variable| !bound[variable]).collect();
    // A variable that is only equated with something unbound is a consequence, not the cause.
    let is_defined = |variable| {
        let is_computed = |other: Variable| rule.registers[other].role == Role::Computed;
        body.iter().any(|condition| matches!(condition.test, Test::Compare(_, left, right) if left == variable && is_computed(right)))
    };
    let blame =
        |&&variable: &&Variable| (rule.registers[variable].role == Role::Computed, is_defined(variable), variable);
    if let Some(&variable) = unbound.iter().min_by_key(blame) {
        return Err(error_for(rule, body, variable));
    }
    body.iter().try_for_each(|condition| match &condition.test {
        Test::Aggregate(aggregate) if aggregate.body.iter().any(|inner| inner.test.applies(Function::Counter)) => {
            Err(rule.source.error("unsupported", condition.span, "an aggregate cannot use `autoinc()`"))
        }
        Test::Aggregate(aggregate) => check_scope(rule, &aggregate.body, aggregate.target.as_slice(), bound.clone()),
        _ => Ok(()),
    })
}

fn error_for(rule: &Rule, body: &[Condition], variable: Variable) -> Diagnostic {
    let register = &rule.registers[variable];
    let error = |message: String| Diagnostic::error("unbound-variable", message).at(&rule.source, register.span, "");
    let Some(name) = register.name() else {
        let error = error(format!("`{}` has no value here", rule.text(register.span)));
        return if register.role == Role::Wildcard {
            error.help("`_` can only be an argument of an atom in a body")
        } else {
            error
        };
    };
    let others =
        rule.registers.iter().filter_map(|other| other.name()).filter(|other| *other != name && other.len() > 2);
    let is_negated =
        |condition: &Condition| matches!(&condition.test, Test::Absent(atom) if atom.arguments.contains(&variable));
    error(format!("nothing binds the variable `{name}`")).suggest(name, others).help(if body.is_empty() {
        format!("a fact holds only constants; a text has quotes: `\"{name}\"`")
    } else if body.iter().any(is_negated) {
        format!("a negation binds nothing: write `_` for any value, or bind `{name}` in an atom without `!`")
    } else {
        format!("`{name}` must stand in an atom of the body, or be equated with something that is bound")
    })
}
