//! Patterns, and where their variables are in scope (JLS 6.3.1, 14.30).

use super::Checker;
use crate::java::source::{Expr, ExprId, Flags, Pattern, TypeRef, Unary};
use crate::java::types::Type;

impl<'t> Checker<'t> {
    /// Gives the pattern's variables their types, without bringing them into scope.
    pub(super) fn pattern(&mut self, pattern: &Pattern, matched: &Type) {
        let table = self.table;
        let mut ty = match &self.bodies[pattern.variable].ty {
            TypeRef::Inferred => matched.clone(),
            written => self.resolve(written),
        };
        if !pattern.components.is_empty() && table.is_raw(&ty) {
            ty = self.inferred_record(&ty, matched).unwrap_or(ty);
        }
        let fields = ty.class().map_or(&[][..], |record| {
            self.consulted.note(record);
            &table.members(record).fields
        });
        let (view, mut fields) =
            (self.solver.capture(&ty), fields.iter().filter(|field| !field.flags.has(Flags::STATIC)));
        for component in &pattern.components {
            let field = fields.next();
            let mut named = field.iter().flat_map(|field| table.members(field.owner).methods_named(field.name));
            if let Some(accessor) = named.find(|method| method.parameters.is_empty()) {
                self.found.accessors.insert(component.variable, accessor);
            }
            self.pattern(component, &field.map_or(Type::Unknown, |field| self.field_type(&view, field)));
        }
        self.found[pattern.variable].ty = ty;
    }

    /// JLS 18.5.5.
    fn inferred_record(&mut self, raw: &Type, matched: &Type) -> Option<Type> {
        let matched = self.solver.views(matched).into_iter().next()?;
        let record = self.with_fresh_arguments(raw.class()?);
        let seen = self.table.as_super(&record, matched.class()?)?;
        for (open, known) in seen.arguments().iter().zip(matched.arguments()) {
            self.solver.is_same(open, known);
        }
        Some(self.solver.solve(&record))
    }

    pub(super) fn reveal_pattern(&mut self, pattern: &Pattern) {
        self.reveal(pattern.variable);
        pattern.components.iter().for_each(|component| self.reveal_pattern(component));
    }

    /// Brings into scope the variables that `condition` binds when it has the value `outcome`.
    pub(super) fn reveal_bindings(&mut self, condition: ExprId, outcome: bool) {
        let mut pending = if self.has_bindings { vec![(condition, outcome)] } else { Vec::new() };
        while let Some((id, outcome)) = pending.pop() {
            match self.bodies[id] {
                Expr::InstanceOf { ref pattern, .. } if outcome => self.reveal_pattern(pattern),
                Expr::Unary { operator: Unary::Not, operand } => pending.push((operand, !outcome)),
                Expr::Logical { is_and, left, right, .. } if is_and == outcome => {
                    pending.extend([(left, outcome), (right, outcome)])
                }
                _ => {}
            }
        }
    }

    pub(super) fn assuming<R>(&mut self, condition: ExprId, outcome: bool, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.scoped(|this| {
            this.reveal_bindings(condition, outcome);
            inside(this)
        })
    }
}
