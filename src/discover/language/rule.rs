//! Checks one rule: its trigger is a boolean, and its action gives each output a value of that output's type.

use std::sync::Arc;

use super::load::File;
use super::schema::{EventType, Type};
use super::syntax::{self, Declaration, Direction, Mode, RulePart};
use super::typing::{BOOLEAN, Checker};
use crate::diagnostic::{Result, Source, Span};
use crate::discover::expression::Expr;

/// Sets of inputs are bit masks.
const INPUT_LIMIT: usize = 64;

/// A transition of the net.
pub struct Rule {
    pub name: String,
    pub source: Arc<Source>,
    pub span: Span,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    /// The trigger holds if all of these do.
    pub conditions: Vec<Expr>,
    /// Sets these locals, in order.
    pub action: Vec<(usize, Expr)>,
    pub locals: usize,
}

pub struct Input {
    pub place: usize,
    pub mode: Mode,
    /// Bound by `<->`.
    pub keeps: bool,
}

pub struct Output {
    pub place: usize,
    pub local: usize,
}

pub fn declarations(rule: &syntax::Rule) -> impl Iterator<Item = &Declaration> {
    rule.parts.iter().flat_map(|part| if let RulePart::Variables(all) = part { &all[..] } else { &[] })
}

/// Until the rule is wired, its places are its variables, numbered from `first_variable` in their order.
pub fn check(file: &File, events: &mut [EventType], rule: &syntax::Rule, first_variable: usize) -> Result<Rule> {
    let source = &file.source;
    let mut checker = Checker { source, scope: &file.scope, events, variables: Vec::new(), locals: 0, depth: 0 };
    let (mut inputs, mut declared_outputs) = (Vec::new(), Vec::new());
    for (declaration, place) in declarations(rule).zip(first_variable..) {
        let kind = file.scope.resolve(source, &declaration.kind)?;
        if declaration.direction == Direction::Output {
            declared_outputs.push((&declaration.variable, kind, place));
            continue;
        }
        let input = inputs.len();
        let expr = if matches!(kind, Type::Event(_)) { Expr::Input(input) } else { Expr::Slot { input, slot: 0 } };
        checker.variables.push((declaration.variable.text.clone(), (expr, kind)));
        inputs.push(Input { place, mode: declaration.mode, keeps: false });
    }
    let problem = |message: &str| source.error("rule", rule.name.span, message);
    let count = |mode| inputs.iter().filter(|input| input.mode == mode).count();
    if inputs.len() > INPUT_LIMIT {
        return Err(problem(&format!("this rule has more inputs than the limit of {INPUT_LIMIT}")));
    } else if count(Mode::Absent) == inputs.len() {
        return Err(problem("this rule has no input to fire on"));
    } else if count(Mode::Transient) > 1 {
        return Err(problem("this rule can never fire, as two transient inputs never arrive at once"));
    }

    let conditions = trigger(&mut checker, rule, &inputs)?;
    let mut modes = inputs.iter().map(|input| input.mode);
    checker.variables.retain(|_| modes.next() != Some(Mode::Absent));

    let (mut action, mut assigned) = (Vec::new(), vec![None; declared_outputs.len()]);
    for (name, value) in
        rule.parts.iter().flat_map(|part| if let RulePart::Action(lets) = part { &lets[..] } else { &[] })
    {
        let output = declared_outputs.iter().position(|(output, ..)| output.text == name.text);
        let (value, kind) = match output.map(|index| declared_outputs[index].1) {
            Some(kind) => (checker.expect(value, kind)?, kind),
            None => checker.check(value)?,
        };
        let local = checker.bind(name, kind);
        action.push((local, value));
        if let Some(index) = output {
            assigned[index] = Some(local);
        }
    }
    let mut outputs = Vec::new();
    for ((name, _, place), local) in declared_outputs.into_iter().zip(assigned) {
        let unset = || checker.error("unassigned-output", name.span, format!("the action never sets `{}`", name.text));
        outputs.push(Output { place, local: local.ok_or_else(unset)? });
    }
    let (name, span) = (rule.name.text.clone(), rule.name.span);
    Ok(Rule { name, source: source.clone(), span, inputs, outputs, conditions, action, locals: checker.locals })
}

fn trigger(checker: &mut Checker, rule: &syntax::Rule, inputs: &[Input]) -> Result<Vec<Expr>> {
    let mut triggers = rule.parts.iter().filter_map(|part| match part {
        RulePart::Trigger(span, test) => Some((*span, test)),
        _ => None,
    });
    let mut conditions = Vec::new();
    let Some((span, test)) = triggers.next() else { return Ok(conditions) };
    if let Some((second, _)) = triggers.next() {
        return Err(checker.error("duplicate", second, "a rule has one trigger").help("join the two with `and`"));
    }
    split(checker.expect(test, BOOLEAN)?, &mut conditions);
    let absent = inputs.iter().enumerate().filter(|(_, input)| input.mode == Mode::Absent);
    let absent: u64 = absent.map(|(index, _)| 1 << index).sum();
    if conditions.iter().any(|condition| (condition.inputs() & absent).count_ones() > 1) {
        return Err(checker.error(
            "rule",
            span,
            "each part of a trigger, between `and`s, can name only one absent input",
        ));
    }
    Ok(conditions)
}

fn split(test: Expr, conditions: &mut Vec<Expr>) {
    match test {
        Expr::All(parts) => parts.into_iter().for_each(|part| split(part, conditions)),
        other => conditions.push(other),
    }
}
