//! Recognises the code that compilers write for a feature of the language, where the source has no
//! call, field, choice or statement.

use super::frames::Analysed;
use super::uses::Action;
use crate::classfile::{Bodies, Op, Reference};
use crate::symbol::{Symbol, sym};

const JAVA_5: u16 = 49;
const JAVA_9: u16 = 53;

/// What an instruction stands for in the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Itself,
    Nothing,
    /// Its last operand.
    Operand,
    /// Its operands, joined by operators.
    Computed,
    /// An element of its operand.
    Element,
    /// One of the variable arguments of a call, or the array that is made for them.
    VariableArgument,
}

pub struct Folding<'f> {
    pub body: &'f Analysed,
    pub folds: Vec<Fold>,
}

impl<'f> Folding<'f> {
    pub fn of(body: &'f Analysed, class: &Bodies) -> Self {
        let version = class.version;
        let mut folding = Self { body, folds: vec![Fold::Itself; body.code.ops.len()] };
        for (at, used) in body.uses.iter().enumerate().filter_map(|(at, used)| Some((at, used.as_deref()?))) {
            let Reference { owner, name, .. } = used.reference;
            match (&used.action, name.as_str()) {
                (Action::Hidden, "$assertionsDisabled") => folding.assertion(at),
                (Action::Hidden, name) if name.starts_with("class$") || name.starts_with("array$") => {
                    folding.old_class_literal(at)
                }
                (Action::Concatenation(..), _) => folding.converted_operands(at),
                (_, "desiredAssertionStatus") => folding.assertion_status(at),
                (_, "iterator") if version >= JAVA_5 => folding.for_each(at),
                (_, "toString") if is_builder(owner) => folding.concatenation(at, version),
                (_, "requireNonNull" | "getClass") => folding.null_check(at),
                (_, "hashCode") => folding.string_switch(at),
                (_, "ordinal") => folding.enum_switch(at),
                (_, "<init>") => folding.constructor(at, owner),
                _ => {}
            }
            if matches!(&used.action, Action::Call(callee) if callee.is_varargs) {
                folding.variable_arguments(at);
            }
        }
        folding.handlers(&class.pool);
        folding
    }

    pub fn drop(&mut self, range: std::ops::Range<usize>) {
        let end = range.end.min(self.folds.len());
        self.folds[range.start.min(end)..end].fill(Fold::Nothing);
    }

    fn is_new(&self, at: usize, class: Symbol) -> bool {
        self.body.reference(at).is_some_and(|it| it.owner == class && it.name == sym!("<init>"))
    }

    /// The test whether assertions are on stays as a choice, with the calls of the condition and the message in it.
    fn assertion(&mut self, at: usize) {
        let body = self.body;
        let fails = |&end: &usize| self.is_new(end, sym!("java.lang.AssertionError")) && body.op(end + 1) == Op::Throw;
        if let Op::If { .. } = body.op(at + 1) {
            let end = (at..self.folds.len()).find(fails).unwrap_or(at);
            (at + 2..end)
                .filter(|&test| matches!(body.op(test), Op::If { .. }))
                .for_each(|test| self.folds[test] = Fold::Nothing);
            self.drop(end..end + 2);
        }
    }

    fn assertion_status(&mut self, at: usize) {
        if self.body.names(at + 5, sym!("$assertionsDisabled")) {
            self.drop(at.saturating_sub(1)..at + 6);
        }
    }

    /// Before Java 5, `A.class` was looked up by name and kept in a field.
    fn old_class_literal(&mut self, at: usize) {
        if let Op::If { tests_null: true, .. } = self.body.op(at + 1) {
            self.drop(at + 1..at + 7);
        }
    }

    /// `iterator; store i; load i; hasNext; ifeq; load i; next`, where the source has no variable `i`.
    fn for_each(&mut self, at: usize) {
        let body = self.body;
        let Op::Store { slot, .. } = body.op(at + 1) else { return };
        // Eclipse's compiler jumps to a test that stands after the body.
        let (test, next) = body.op(at + 2).target().map_or((at + 3, at + 6), |test| (test + 1, at + 4));
        let takes_it = |other: usize| body.op(other - 1) == Op::Load { slot, size: 1 };
        if !(body.names(test, sym!("hasNext")) && body.names(next, sym!("next")) && takes_it(test) && takes_it(next)) {
            return;
        }
        let end = body.op(test + 1).target().unwrap_or(0).max(test + 1);
        let is_written = match &body.code.variables {
            Some(variables) => variables.iter().any(|variable| variable.slot == slot && variable.start == at + 2),
            None => (at + 3..end).any(|other| other != test && other != next && takes_it(other)),
        };
        let stored = (next + 1..next + 5).find(|&store| matches!(body.op(store), Op::Store { .. }));
        if let Some(stored) = stored.filter(|_| !is_written) {
            (self.folds[at], self.folds[next]) = (Fold::Operand, Fold::Element);
            [at + 1, test, stored].into_iter().for_each(|other| self.folds[other] = Fold::Nothing);
        }
    }

    /// `new StringBuilder().append(a).append(b).toString()` in one piece.
    fn concatenation(&mut self, at: usize, version: u16) {
        let (body, mut chain, mut last) = (self.body, vec![at], at);
        while let Some(earlier) = body.flow.source(last, 0).filter(|&earlier| earlier < last) {
            last = earlier;
            if !body.names(last, sym!("append")) {
                break;
            }
            chain.push(last);
        }
        let is_stored = |&link: &usize| {
            link != at && matches!(body.op(link + 1), Op::Store { .. } | Op::Pop { .. } | Op::Dup { .. })
        };
        let made = (last..at).find(|&call| body.names(call, sym!("<init>")) && body.flow.source(call, 0) == Some(last));
        if let (Op::New(_), Some(made)) = (body.op(last), made)
            && chain.len() + body.flow.operands(made).len() >= 4
            && !chain.iter().chain([&made]).any(is_stored)
        {
            // Eclipse's compiler starts with `String.valueOf(a)`, and goes on using builders after Java 8.
            let converts = |it: Reference| (it.owner, it.name) == (sym!("java.lang.String"), sym!("valueOf"));
            let converted = body.flow.source(made, 1).filter(|&first| body.reference(first).is_some_and(converts));
            if version < JAVA_9 || converted.is_some() {
                converted.into_iter().for_each(|first| self.folds[first] = Fold::Operand);
                chain.into_iter().chain([made]).for_each(|link| self.folds[link] = Fold::Computed);
            }
        }
    }

    /// Since Java 19, javac turns each operand of `+` into a string at once.
    fn converted_operands(&mut self, at: usize) {
        let body = self.body;
        for operand in (0..body.flow.operands(at).len()).filter_map(|index| body.flow.source(at, index)) {
            let converts = |it: Reference| {
                (it.name, it.descriptor) == (sym!("valueOf"), sym!("(Ljava/lang/Object;)Ljava/lang/String;"))
            };
            if body.reference(operand).is_some_and(converts) {
                self.folds[operand] = Fold::Operand;
            }
        }
    }

    /// `dup; requireNonNull; pop`, before `value::method` and `value.new Inner()`.
    fn null_check(&mut self, at: usize) {
        if at > 0
            && self.body.op(at - 1) == (Op::Dup { size: 1, skip: 0 })
            && self.body.op(at + 1) == (Op::Pop { size: 1 })
        {
            self.drop(at..at + 2);
        }
    }

    /// A first switch on the hash code finds a number, which a second one switches on.
    fn string_switch(&mut self, at: usize) {
        let body = self.body;
        if at >= 4 && body.op(at - 3) == Op::Int(-1) && matches!(body.op(at + 1), Op::Switch(_)) {
            let second = body.code.targets(at + 1).next().unwrap_or(at);
            self.drop(at - 4..second);
            self.folds[at] = Fold::Operand;
        } else if let Some(tests) = body.string_tests(at + 1) {
            self.drop(at - 1..at);
            self.folds[at] = Fold::Operand;
            self.drop(at + 2..tests.last().map_or(at, |last| last + 2));
        }
    }

    /// `$SwitchMap[value.ordinal()]`, or the bare ordinal within the enum's own file.
    fn enum_switch(&mut self, at: usize) {
        let body = self.body;
        match (body.op(at + 1), body.op(at + 2)) {
            (Op::ArrayLoad { .. }, Op::Switch(_)) => {
                let table = body.flow.source(at + 1, 0).and_then(|table| body.uses[table].as_deref());
                if table.is_some_and(|table| matches!(table.action, Action::Hidden)) {
                    self.folds[at..at + 2].fill(Fold::Operand);
                }
            }
            (Op::Switch(_), _) => self.folds[at] = Fold::Operand,
            _ => {}
        }
    }

    /// An enum's call of `Enum`'s constructor, and the failure of a switch that has all its cases.
    fn constructor(&mut self, at: usize, class: Symbol) {
        let body = self.body;
        let is_default = || body.code.switches.iter().any(|targets| Some(targets[0]) == body.flow.source(at, 0));
        if class == sym!("java.lang.Enum") {
            self.folds[at] = Fold::Nothing;
        } else if class == sym!("java.lang.MatchException")
            || class == sym!("java.lang.IncompatibleClassChangeError") && is_default()
        {
            let start = body.flow.source(at, 0).unwrap_or(at);
            let is_handler = body.code.handlers.iter().any(|handler| handler.target + 1 == start);
            if is_handler || is_default() {
                self.drop(start - usize::from(is_handler)..at + 2);
            }
        }
    }

    /// An array that is made and filled right before the call, and not kept anywhere else.
    fn variable_arguments(&mut self, at: usize) {
        let body = self.body;
        let Some(array) = body.flow.operands(at).last().and_then(|&last| body.flow.producer(last)) else { return };
        let is_filled_in_place = match body.op(at.wrapping_sub(1)) {
            Op::ArrayStore { .. } => body.flow.source(at - 1, 0) == Some(array),
            _ => array + 1 == at && body.op(array.wrapping_sub(1)) == Op::Int(0),
        };
        if is_filled_in_place && matches!(body.op(array), Op::NewArray(_) | Op::NewPrimitiveArray(_)) {
            let stores = (array..at)
                .filter(|&it| matches!(body.op(it), Op::ArrayStore { .. }) && body.flow.source(it, 0) == Some(array));
            stores.chain([array]).for_each(|part| self.folds[part] = Fold::VariableArgument);
        }
    }
}

impl Analysed {
    /// Eclipse's compiler jumps from the tests of a switch on a hash code straight to the cases. These are the jumps.
    pub fn string_tests(&self, switch: usize) -> Option<Vec<usize>> {
        let (Op::Store { slot, .. }, Op::Switch(_)) = (self.op(switch.checked_sub(2)?), self.op(switch)) else {
            return None;
        };
        let is_test = |at: usize| {
            self.op(at) == Op::Load { slot, size: 1 }
                && self.names(at + 2, sym!("equals"))
                && matches!(self.op(at + 3), Op::If { .. })
        };
        let (mut tests, mut at) = (Vec::new(), switch + 1);
        while is_test(at) {
            tests.push(at + 3);
            at += if let Op::Goto(_) = self.op(at + 4) { 5 } else { 4 };
        }
        let is_whole = self.names(switch - 1, sym!("hashCode")) && tests.last().is_some_and(|&last| last + 2 == at);
        is_whole.then_some(tests)
    }
}

fn is_builder(class: Symbol) -> bool {
    class == sym!("java.lang.StringBuilder") || class == sym!("java.lang.StringBuffer")
}
