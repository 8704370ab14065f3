//! The steps that apply functions.

use std::sync::atomic::Ordering::Relaxed;

use super::guard::Halt;
use super::machine::{Machine, TICKS};
use crate::datalog::functions::{self, Function, narrow, widen};
use crate::datalog::plan::{Compute, Step};
use crate::datalog::rule::Computation;
use crate::datalog::types::Type;
use crate::diagnostic::{Diagnostic, Span};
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
        self.value_of(&compute.computation, compute.kind).is_some_and(|value| {
            if compute.binds {
                self.registers[result] = value;
            }
            self.registers[result] == value
        })
    }

    /// None after a fault, and for a pattern that is none.
    fn value_of(&mut self, computation: &Computation, kind: Kind) -> Option<Value> {
        let Computation { function, result, ref operands } = *computation;
        let operand = |place: usize| self.registers[operands[place]];
        let text = |place| Symbol::from_id(operand(place)).as_str();
        let span = self.rule.registers[result].span;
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
            Function::Match => self.matches(operand(0), text(1), span),
            Function::Substring => {
                let part = functions::substring(Symbol::from_id(operand(0)), operand(1) as i32, operand(2) as i32);
                if part.is_none() {
                    let warning =
                        Diagnostic::warning("substring", "`substr` starts outside its text, and gives an empty one");
                    self.guard.warn(warning.at(&self.rule.source, span, ""));
                }
                self.intern(part.unwrap_or_default())
            }
            Function::Convert(to) if to == kind => Some(operand(0)),
            Function::Convert(Kind::Symbol) => self.intern(&functions::to_text(kind, operand(0))),
            Function::Convert(to) if kind == Kind::Symbol => {
                let text = text(0);
                functions::parse_number(to, text)
                    .or_else(|| self.fault(span, format!("{} is no `{}`", quote(text), Type::name_of(to))))
            }
            Function::Convert(to) => Some(narrow(to, widen(kind, operand(0)))),
            _ => {
                let mut others = operands[1.min(operands.len() - 1)..].iter().map(|&other| self.registers[other]);
                let value = others.try_fold(operand(0), |left, right| function.calculate(kind, left, right));
                value.or_else(|| self.fault(span, "division by zero".into()))
            }
        }
    }

    #[cold]
    fn fault(&mut self, span: Span, message: String) -> Option<Value> {
        self.halt = Some(Halt::Fault(span, message));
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

    fn matches(&mut self, pattern: Value, text: &str, span: Span) -> Option<Value> {
        // Compiling takes long enough to ask the guard each time.
        if !self.patterns.contains_key(&pattern) && self.tick(TICKS as usize) {
            return None;
        }
        self.go_through(text)?;
        let regex = self.patterns.entry(pattern).or_insert_with(|| {
            let pattern = Symbol::from_id(pattern);
            let complain = |cause| {
                let message = format!("{} is no regular expression: {cause}", quote(pattern.as_str()));
                self.guard.warn(Diagnostic::warning("bad-regex", message).at(
                    &self.rule.source,
                    span,
                    "neither this nor its negation holds",
                ));
            };
            self.guard.pattern(pattern).map_err(complain).ok()
        });
        Some(regex.as_ref()?.is_match(text).into())
    }

    /// From the first operand up to the second, or down to it, and without it.
    pub fn range(&mut self, compute: &Compute, rest: &[Step]) -> bool {
        let (Computation { result, operands, .. }, kind) = (&compute.computation, compute.kind);
        let operand = |place: usize| operands.get(place).map(|&operand| widen(kind, self.registers[operand]));
        let (Some(from), Some(to)) = (operand(0), operand(1)) else { return false };
        let step = operand(2).unwrap_or(if from <= to { 1.0 } else { -1.0 });
        let is_inside =
            |number: f64| if step == 0.0 { number == from && from != to } else { (to - number) * step > 0.0 };
        if !compute.binds && kind != Kind::Float {
            let number = widen(kind, self.registers[*result]);
            let is_reached = number == from || ((number - from) * step > 0.0 && (number - from) % step == 0.0);
            return is_reached && is_inside(number) && self.run(rest);
        }
        let next = |&number: &f64| {
            Some(if kind == Kind::Float { f64::from((number + step) as f32) } else { number + step })
                .filter(|&next| next != number)
        };
        for number in std::iter::successors(Some(from), next).take_while(|&number| is_inside(number)) {
            if compute.binds {
                self.registers[*result] = narrow(kind, number);
            }
            if self.tick(1) || (widen(kind, self.registers[*result]) == number && self.run(rest)) {
                return true;
            }
        }
        false
    }
}
