//! Whether a statement can complete normally, now that constants are known (JLS 14.22).

use super::Checker;
use crate::java::source::{Completion, Constant, Expr, ExprId, Lambda, LambdaBody, Local, Stmt, StmtId, deeper};

impl Checker<'_> {
    /// For a statement that has been checked.
    pub(super) fn completes(&mut self, statement: StmtId) -> bool {
        self.completion(statement, None) == Completion::Possible
    }

    /// Whether a lambda has the shape for a method that returns a value (JLS 15.27.2).
    pub(super) fn fits_value(&mut self, lambda: &Lambda, is_checked: bool) -> bool {
        match lambda.body {
            LambdaBody::Block(block) if lambda.fits_value && lambda.fits_void => {
                let locals = &self.bodies.locals[lambda.locals.start as usize..lambda.locals.end as usize];
                self.completion(block, (!is_checked).then_some(locals)) == Completion::Never
            }
            _ => lambda.fits_value,
        }
    }

    pub(super) fn is_always_true(&self, condition: ExprId) -> bool {
        self.constant(condition) == Some(Constant::Boolean(true))
    }

    /// `unchecked` are the variables of the lambda around the statement, if its body must still wait for its target.
    fn completion(&mut self, id: StmtId, unchecked: Option<&[Local]>) -> Completion {
        let (bodies, lowered) = (self.bodies, self.bodies.completion(id));
        if let Some(known) = (lowered != Completion::UnlessEndless).then_some(&lowered).or(self.completions.get(&id)) {
            return *known;
        }
        let completion = match &bodies[id] {
            Stmt::Loop(repeated) if repeated.condition.is_some_and(|it| self.is_endless(it, unchecked)) => {
                Completion::Never
            }
            Stmt::Loop(_) => Completion::Possible,
            statement => deeper(|| statement.completion(|part| self.completion(part, unchecked))),
        };
        self.completions.insert(id, completion);
        completion
    }

    fn is_endless(&mut self, condition: ExprId, unchecked: Option<&[Local]>) -> bool {
        if let Some(locals) = unchecked {
            if !self.is_made_of_outer_names(condition, locals) {
                return false;
            }
            self.expression(condition);
        }
        self.is_always_true(condition)
    }

    /// Such an expression means the same outside its lambda, so it can be checked ahead of it.
    fn is_made_of_outer_names(&self, id: ExprId, locals: &[Local]) -> bool {
        let part = |part| deeper(|| self.is_made_of_outer_names(part, locals));
        match self.bodies[id] {
            Expr::Boolean(_) | Expr::Number { .. } => true,
            Expr::Name { name, .. } => locals.iter().all(|local| local.name != name),
            Expr::Select { target: operand, .. } | Expr::Unary { operand, .. } => part(operand),
            Expr::Binary { left, right, .. } | Expr::Logical { left, right, .. } => part(left) && part(right),
            _ => false,
        }
    }
}
