//! The handlers and the repeated code behind `finally`, `synchronized` and `try` with resources.

use std::mem::discriminant;

use super::artefacts::Folding;
use super::frames::Analysed;
use crate::classfile::{Handler, Op, Pool, Reference};
use crate::symbol::sym;

impl Analysed {
    /// The `throw` with which a handler passes on what it caught and stored.
    pub fn rethrow(&self, handler: usize) -> Option<usize> {
        let Op::Store { slot, .. } = self.op(handler) else { return None };
        (handler + 2..self.code.ops.len())
            .find(|&at| self.op(at) == Op::Throw && self.op(at - 1) == Op::Load { slot, size: 1 })
    }

    pub fn is_unlocking(&self, handler: usize) -> bool {
        self.op(handler + 2) == Op::Unlock || self.op(handler + 1) == Op::Unlock
    }

    /// If a resource is closed from `start` on, where that ends: `[if (r != null)] r.close()`.
    pub fn closing(&self, start: usize) -> Option<usize> {
        let at = if matches!(self.op(start + 1), Op::If { tests_null: true, .. }) { start + 2 } else { start };
        (matches!(self.op(at), Op::Load { .. }) && self.names(at + 1, sym!("close"))).then_some(at + 2)
    }

    /// The same, with the handler that suppresses a second exception.
    fn guarded_closing(&self, start: usize) -> Option<usize> {
        let end = self.closing(start)? + 5;
        self.names(end - 1, sym!("addSuppressed")).then_some(end)
    }

    /// Eclipse's compiler has a handler keep the first exception, or add a later one to it. If this is one: the
    /// slot of the first exception, and where that code ends.
    pub fn suppressing(&self, handler: usize) -> Option<(u16, usize)> {
        let (Op::Store { .. }, Op::Load { slot, .. }, Op::If { tests_null: true, .. }) =
            (self.op(handler), self.op(handler + 1), self.op(handler + 2))
        else {
            return None;
        };
        (self.op(handler + 4) == Op::Store { slot, size: 1 } && self.names(handler + 11, sym!("addSuppressed")))
            .then_some((slot, handler + 12))
    }

    /// Where such a handler goes on to close a resource and throw. The innermost resource's has nothing to suppress.
    fn eclipse_ending(&self, handler: usize) -> Option<usize> {
        self.suppressing(handler).map(|(_, end)| end).or_else(|| {
            let next = self.closing(handler + 1)? + 2;
            let later =
                self.code.handlers.iter().find(|it| (it.start..it.end).contains(&handler) && it.target >= next)?;
            let (slot, _) = self.suppressing(later.target)?;
            (self.op(handler) == Op::Store { slot, size: 1 }).then_some(handler + 1)
        })
    }

    fn repeats(&self, original: usize, copy: usize, length: usize) -> bool {
        let is_alike = |offset| match (self.op(original + offset), self.op(copy + offset)) {
            (one @ (Op::Invoke(..) | Op::Field { .. }), other) => one == other,
            (one, other) => discriminant(&one) == discriminant(&other),
        };
        (0..length).all(is_alike)
    }
}

impl Folding<'_> {
    pub fn handlers(&mut self, pool: &Pool) {
        let body = self.body;
        let mut handlers: Vec<&Handler> =
            body.code.handlers.iter().filter(|handler| handler.start < handler.target).collect();
        handlers.sort_by_key(|handler| handler.target);
        for ranges in handlers.chunk_by(|one, other| one.target == other.target) {
            let (Handler { target, class, .. }, ends) = (*ranges[0], ranges.iter().map(|range| range.end));
            if body.is_unlocking(target) {
                self.drop(target..body.rethrow(target).unwrap_or(target + 2) + 1);
            } else if let Some(start) = body.eclipse_ending(target).filter(|_| class == 0) {
                let end = body.closing(start);
                self.drop(target..end.map_or(start, |end| end - 1));
                self.drop(end.unwrap_or(start)..end.unwrap_or(start) + 2);
                ends.filter(|_| end.is_some()).for_each(|start| self.drop(start..body.closing(start).unwrap_or(start)));
            } else if let Some(end) =
                body.guarded_closing(target + 1).filter(|_| pool.class(class) == Ok(sym!("java.lang.Throwable")))
            {
                // As with a `finally`, the call in the handler stands for all copies.
                self.drop(target..end - 6);
                self.drop(end - 5..end + 2);
                ends.for_each(|start| self.drop(start..body.closing(start).unwrap_or(start)));
            } else if class == 0 {
                self.finally(target, ranges);
            } else {
                self.old_resource(ranges[0]);
            }
        }
    }

    /// Keeps the copy in the handler, and drops those on the other ways out of the `try`.
    fn finally(&mut self, handler: usize, ranges: &[&Handler]) {
        let body = self.body;
        let Some(rethrow) = body.rethrow(handler) else { return };
        let length = rethrow - handler - 2;
        // Eclipse's compiler jumps out of the `try` to a copy after the handler.
        let mut covered = ranges.iter().flat_map(|range| range.start..=range.end);
        let last = covered.any(|at| body.op(at) == Op::Goto(rethrow as u32 + 1)).then_some(rethrow + 1);
        let before = ranges.iter().map(|range| range.end).filter(|&copy| copy + length <= handler);
        for copy in before.chain(last).filter(|&copy| body.repeats(handler + 1, copy, length)) {
            self.drop(copy..copy + length);
        }
        self.drop(handler..handler + 1);
        self.drop(rethrow - 1..rethrow + 1);
    }

    /// Java 7 and 8 keep the first exception in a variable, and close in a `finally`.
    fn old_resource(&mut self, handler: &Handler) {
        let (body, at) = (self.body, handler.target);
        let is_closing = |it: Reference| matches!(it.name.as_str(), "close" | "addSuppressed" | "$closeResource");
        if let [Op::Store { .. }, Op::Load { .. }, Op::Store { .. }, Op::Load { .. }, Op::Throw] =
            [0, 1, 2, 3, 4].map(|next| body.op(at + next))
            && let Some(end) = body.rethrow(at + 5)
            && (at..end).any(|call| body.names(call, sym!("addSuppressed")) || body.names(call, sym!("$closeResource")))
            && (at..end).filter_map(|call| body.reference(call)).all(is_closing)
        {
            let closing = (at..end).rfind(|&call| body.names(call, sym!("close"))).unwrap_or(end + 1);
            self.drop(at..closing);
            self.drop(closing + 1..end + 1);
        }
    }
}
