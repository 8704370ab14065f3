//! The steps that apply functions.

use std::sync::atomic::Ordering::Relaxed;

use regex::Regex;

use super::guard::Halt;
use super::machine::{Machine, TICKS};
use crate::datalog::functions::{self, Function};
use crate::datalog::plan::{Compute, Step};
use crate::datalog::rule::{Computation, Register, Variable};
use crate::datalog::types::Type;
use crate::diagnostic::Diagnostic;
use crate::lexer::quote;
use crate::relation::{Kind, Value};
use crate::symbol::Symbol;

/// What the interner keeps for a text besides its bytes.
const SYMBOL_OVERHEAD: usize = 48;
/// So many bytes of text are about as much work as one value.
const BYTES_FOR_A_TICK: usize = 16;

impl Machine<'_, '_> {
    pub fn compute(&mut self, compute: &Compute) -> bool {
        let result = compute.computation.result;
        self.value_of(compute).is_some_and(|value| {
            if compute.binds {
                self.registers[result] = value;
            }
            self.registers[result] == value
        })
    }

    /// None after a fault, for a pattern that is none, and for a group that matches nothing.
    fn value_of(&mut self, compute: &Compute) -> Option<Value> {
        let Compute { computation: Computation { function, result, ref operands }, kind, is_inverse, .. } = *compute;
        let follows_souffle = self.rule.follows_souffle;
        let operand = |place: usize| self.registers[operands[place]];
        let text = |place| Symbol::from_id(operand(place)).as_str();
        let whole = |place: usize| self.rule.registers[operands[place]].kind.whole(operand(place));
        let Register { span, kind: to, .. } = self.rule.registers[result];
        match function {
            Function::Cat | Function::Add if kind == Kind::Symbol => {
                let length: usize = (0..operands.len()).map(|place| text(place).len()).sum();
                if length > 1 << 16 {
                    self.guard.check(2 * length).map_err(|halt| self.halt = Some(halt)).ok()?;
                }
                let joined: String =
                    operands.iter().map(|&operand| Symbol::from_id(self.registers[operand]).as_str()).collect();
                self.intern(&joined)
            }
            Function::Length => Some(text(0).len() as Value),
            Function::Contains => {
                let (part, whole) = (text(0), text(1));
                self.go_through(whole).map(|whole| whole.contains(part).into())
            }
            Function::Match => {
                let (pattern, text) = (operand(0), text(1));
                self.with_regex(pattern, text, result, |regex| regex.is_match(text).into())
            }
            Function::MatchGroup => {
                let (pattern, text, group) = (operand(0), text(1), operand(2));
                let captured = |regex: &Regex| {
                    let has_group = (group as usize) < regex.captures_len();
                    has_group.then(|| Some(regex.captures(text)?.get(group as usize)?.as_str()))
                };
                match self.with_regex(pattern, text, result, captured)? {
                    Some(part) => self.intern(part?),
                    None => self.fault(result, format!("the pattern has no group {}", group as i32)),
                }
            }
            Function::Substring => {
                let part = functions::substring(Symbol::from_id(operand(0)), whole(1), whole(2));
                if part.is_none() {
                    let warning =
                        Diagnostic::warning("substring", "`substr` starts outside its text, and gives an empty one");
                    self.guard.warn(warning.at(&self.rule.source, span, ""));
                }
                self.intern(part.unwrap_or_default())
            }
            Function::Pack(shape) => {
                let (record, is_new) = shape.pack((0..operands.len()).map(operand));
                if is_new {
                    self.guard.kept.fetch_add(SYMBOL_OVERHEAD + size_of::<Value>() * operands.len(), Relaxed);
                }
                Some(record)
            }
            Function::Field(shape, place) => shape.unpack(operand(0)).map(|fields| *fields.get(place).unwrap_or(&0)),
            Function::Convert(_) if to == kind => Some(operand(0)),
            Function::Convert(Kind::Symbol) => self.intern(&functions::to_text(kind, operand(0))),
            Function::Convert(_) if kind == Kind::Symbol => {
                let text = text(0);
                functions::parse_number(to, text)
                    .filter(|&value| follows_souffle || to.real(value).is_finite())
                    .or_else(|| self.fault(result, format!("{} is no `{}`", quote(text), Type::name_of(to))))
            }
            Function::Convert(_) if follows_souffle && !kind.is_float() => Some(to.of_whole(whole(0))),
            Function::Convert(_) => self.narrow(result, kind.real(operand(0))),
            _ => {
                let mut value = operand(0);
                for &other in &operands[1.min(operands.len() - 1)..] {
                    let (left, right) = (value, self.registers[other]);
                    match function.calculate(kind, left, right) {
                        Some(next) if follows_souffle || function.is_exact(kind, left, right, next) => value = next,
                        _ if is_inverse => return None,
                        _ => return self.fault(result, functions::error_for(function, kind, left, right)),
                    }
                }
                Some(value)
            }
        }
    }

    /// A number as a value of `result`, or a fault if it is none.
    pub fn narrow(&mut self, result: Variable, number: f64) -> Option<Value> {
        let kind = self.rule.registers[result].kind;
        if self.rule.follows_souffle || functions::fits(kind, number) {
            return Some(kind.of_real(number));
        }
        self.fault(result, format!("{number} {}", functions::out_of_range(kind)))
    }

    #[cold]
    fn fault<T>(&mut self, result: Variable, message: String) -> Option<T> {
        self.halt.get_or_insert(Halt::Fault(result, message));
        None
    }

    /// Counts the work of reading a text. None if the run must stop.
    fn go_through<'t>(&mut self, text: &'t str) -> Option<&'t str> {
        (!self.tick(text.len() / BYTES_FOR_A_TICK)).then_some(text)
    }

    fn intern(&mut self, text: &str) -> Option<Value> {
        let symbol = Symbol::existing(self.go_through(text)?).unwrap_or_else(|| {
            self.guard.kept.fetch_add(text.len() + SYMBOL_OVERHEAD, Relaxed);
            Symbol::intern(text)
        });
        Some(symbol.id())
    }

    fn with_regex<T>(
        &mut self,
        pattern: Value,
        text: &str,
        result: Variable,
        job: impl FnOnce(&Regex) -> T,
    ) -> Option<T> {
        // Compiling takes long enough to ask the guard each time.
        if !self.patterns.contains_key(&pattern) && self.tick(TICKS as usize) {
            return None;
        }
        self.go_through(text)?;
        let pattern = Symbol::from_id(pattern);
        let cause = match self.patterns.entry(pattern.id()).or_insert_with(|| self.guard.pattern(pattern)) {
            Ok(regex) => return Some(job(regex)),
            Err(cause) => cause,
        };
        let message = format!("{} is no regular expression: {cause}", quote(pattern.as_str()));
        if !self.rule.follows_souffle {
            return self.fault(result, message);
        }
        let (warning, span) = (Diagnostic::warning("bad-regex", message), self.rule.registers[result].span);
        self.guard.warn(warning.at(&self.rule.source, span, "neither this nor its negation holds"));
        None
    }

    /// From the first operand up to the second, or down to it, and without it.
    pub fn range(&mut self, compute: &Compute, rest: &[Step]) -> bool {
        let (Computation { result, operands, .. }, kind) = (&compute.computation, compute.kind);
        if kind.is_float() {
            return self.range_of_floats(compute, rest);
        }
        let operand = |place: usize| operands.get(place).map(|&operand| kind.whole(self.registers[operand]));
        let (Some(from), Some(to)) = (operand(0), operand(1)) else { return false };
        let step = operand(2).unwrap_or(if from <= to { 1 } else { -1 });
        let is_inside =
            |number: i128| if step == 0 { number == from && from != to } else { (to - number) * step.signum() > 0 };
        if !compute.binds {
            let number = kind.whole(self.registers[*result]);
            let is_reached = number == from || ((number - from) * step.signum() > 0 && (number - from) % step == 0);
            return is_reached && is_inside(number) && self.run(rest);
        }
        let numbers = std::iter::successors(Some(from), |number| Some(number + step).filter(|_| step != 0));
        numbers.take_while(|&number| is_inside(number)).any(|number| {
            self.registers[*result] = kind.of_whole(number);
            self.tick(1) || self.run(rest)
        })
    }

    fn range_of_floats(&mut self, compute: &Compute, rest: &[Step]) -> bool {
        let (Computation { result, operands, .. }, kind) = (&compute.computation, compute.kind);
        let operand = |place: usize| operands.get(place).map(|&operand| kind.real(self.registers[operand]));
        let (Some(from), Some(to)) = (operand(0), operand(1)) else { return false };
        let step = operand(2).unwrap_or(if from <= to { 1.0 } else { -1.0 });
        let is_inside = |number: f64| if step == 0.0 { from != to } else { (to - number) * step > 0.0 };
        let next = |&number: &f64| Some(kind.real(kind.of_real(number + step))).filter(|&next| next != number);
        std::iter::successors(Some(from), next).take_while(|&number| is_inside(number)).any(|number| {
            if compute.binds {
                self.registers[*result] = kind.of_real(number);
            }
            self.tick(1) || (kind.real(self.registers[*result]) == number && self.run(rest))
        })
    }
}
