//! The types of expressions (JLS 15).

use super::super::attribution::Target;
use super::Checker;
use super::model::Operand;
use crate::java::source::{Binary, Constant, Expr, ExprId, NewArray, Primitive, Unary, deeper};
use crate::java::types::{Type, constants};

impl<'t> Checker<'t> {
    pub(super) fn operand(&mut self, id: ExprId) -> Operand<'t> {
        self.operand_for(id, &Type::Unknown)
    }

    pub(super) fn check_all(&mut self, expressions: impl IntoIterator<Item = ExprId>) {
        for id in expressions {
            self.expression(id);
        }
    }

    /// `declared` gives a bare array initialiser its type.
    pub(super) fn operand_for(&mut self, id: ExprId, declared: &Type) -> Operand<'t> {
        deeper(|| match &self.bodies[id] {
            Expr::Call(call) => self.call(id, call),
            Expr::New(new) => self.instantiation(id, new),
            Expr::Lambda(lambda) => self.lambda(id, lambda),
            Expr::Reference(call) => self.reference(id, call),
            Expr::NewArray(array) => self.new_array(id, array, declared).into(),
            &Expr::Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise),
            Expr::Switch(switch) => {
                let outer = std::mem::take(&mut self.yields);
                self.switch(switch);
                let branches = std::mem::replace(&mut self.yields, outer);
                Operand::Branches(branches.into_iter().flat_map(branches_of).collect())
            }
            _ => self.plain(id).into(),
        })
    }

    /// An expression whose type never depends on its context.
    fn plain(&mut self, id: ExprId) -> Type {
        let table = self.table;
        match self.bodies[id] {
            Expr::Null => Type::Null,
            Expr::Boolean(_) => Type::BOOLEAN,
            Expr::Text { .. } => Type::plain(table.known.string),
            Expr::Number { ty, .. } => Type::Primitive(ty),
            Expr::Name { .. } | Expr::Select { .. } => self.variable(id),
            Expr::This { qualifier } => self.this(id, qualifier).unwrap_or(Type::Unknown),
            Expr::Super { qualifier } => self.superclass(id, qualifier).unwrap_or(Type::Unknown),
            Expr::ClassLiteral(ref written) => {
                let ty = self.resolve(written);
                self.found[id] = Target::Type(ty.clone());
                Type::Class(table.known.class, Some([self.solver.boxed(ty)].into()))
            }
            Expr::ConstructorCall(ref call) => {
                self.constructor_call(id, call);
                Type::VOID
            }
            Expr::Index { array, index } => {
                let array = self.expression(array);
                self.expression(index);
                self.array_element(&array).unwrap_or(Type::Unknown)
            }
            Expr::Unary { operator, operand } => {
                let ty = self.expression(operand);
                if operator == Unary::Not { Type::BOOLEAN } else { self.promoted(&ty, &Type::INT) }
            }
            Expr::Binary { operator, left, right } => {
                let types = [left, right].map(|side| self.expression(side));
                let result = self.binary(operator, &types[0], &types[1]);
                [left, right].into_iter().zip(types).for_each(|(side, ty)| self.note_conversion(side, ty, &result));
                result
            }
            Expr::Logical { is_and, .. } => {
                self.logical_chain(id, is_and);
                Type::BOOLEAN
            }
            Expr::Assign { target, value } => {
                let ty = self.assignee(target);
                self.assigned(value, &ty);
                ty
            }
            Expr::Update { target, operand } => {
                let operand = operand.map(|operand| (operand, self.expression(operand)));
                let result = self.assignee(target);
                operand.into_iter().for_each(|(operand, ty)| self.note_conversion(operand, ty, &result));
                result
            }
            Expr::Cast { ref ty, operand } => {
                let ty = self.resolve(ty);
                match self.operand(operand) {
                    value @ Operand::Value(..) => drop(self.settle(value)),
                    other => self.assign(&other, &ty),
                }
                self.found[id] = Target::Type(ty.clone());
                ty
            }
            Expr::InstanceOf { operand, ref pattern } => {
                let ty = self.expression(operand);
                self.pattern(pattern, &ty);
                Type::BOOLEAN
            }
            Expr::Broken(ref parts) => {
                self.check_all(parts.0.iter().copied());
                Type::Unknown
            }
            _ => Type::Unknown,
        }
    }

    /// `a && b && c` as one, so that each operand's variables come into scope once.
    fn logical_chain(&mut self, mut first: ExprId, is_and: bool) {
        let mut rest = Vec::new();
        while let Expr::Logical { is_and: same, left, right, .. } = self.bodies[first]
            && same == is_and
        {
            rest.push(right);
            first = left;
        }
        self.scoped(|this| {
            for operand in [first].into_iter().chain(rest.into_iter().rev()) {
                this.expression(operand);
                this.reveal_bindings(operand, is_and);
            }
        });
    }

    /// Notes an object that is made a string, if `result` is that of a concatenation.
    fn note_conversion(&mut self, operand: ExprId, ty: Type, result: &Type) {
        let is_text = |ty: &Type| ty.class() == Some(self.table.known.string);
        if is_text(result) && !is_text(&ty) && !matches!(ty, Type::Primitive(_) | Type::Null) {
            self.found.implicit_receivers.insert(operand, ty);
        }
    }

    fn assignee(&mut self, id: ExprId) -> Type {
        let ty = self.expression(id);
        if let Target::Local(local) = self.found[id] {
            self.found[local].is_reassigned = true;
        }
        ty
    }

    pub(super) fn array_element(&mut self, ty: &Type) -> Option<Type> {
        self.solver
            .views(ty)
            .iter()
            .find_map(|view| if let Type::Array(element) = view { Some((**element).clone()) } else { None })
    }

    fn promoted(&self, left: &Type, right: &Type) -> Type {
        match (self.solver.unboxed(left), self.solver.unboxed(right)) {
            (Some(Primitive::Boolean), _) | (_, Some(Primitive::Boolean)) => Type::BOOLEAN,
            (Some(left), Some(right)) => Type::Primitive(left.promoted_with(right)),
            _ => Type::Unknown,
        }
    }

    fn binary(&self, operator: Binary, left: &Type, right: &Type) -> Type {
        let is_text = |ty: &Type| *ty != Type::Unknown && self.solver.unboxed(ty).is_none_or(|ty| !ty.is_numeric());
        match operator {
            _ if operator.compares() => Type::BOOLEAN,
            _ if operator.shifts() => self.promoted(left, &Type::INT),
            Binary::Add if is_text(left) || is_text(right) => Type::plain(self.table.known.string),
            _ => self.promoted(left, right),
        }
    }

    fn new_array(&mut self, id: ExprId, array: &NewArray, declared: &Type) -> Type {
        let ty = Some(self.resolve(&array.ty)).filter(|ty| *ty != Type::Unknown).unwrap_or_else(|| declared.clone());
        self.check_all(array.lengths.iter().copied());
        let element = self.array_element(&ty).unwrap_or(Type::Unknown);
        array.items.iter().for_each(|&item| self.assigned(item, &element));
        self.found[id] = Target::Type(ty.clone());
        ty
    }

    /// JLS 15.25.
    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Operand<'t> {
        self.expression(condition);
        let first = self.assuming(condition, true, |this| this.operand(then));
        let second = self.assuming(condition, false, |this| this.operand(otherwise));
        let unboxed = |operand: &Operand| match operand {
            Operand::Value(ty, _) if !matches!(ty, Type::Inferred(_)) => self.solver.unboxed(ty),
            _ => None,
        };
        let Some((a, b)) = unboxed(&first).zip(unboxed(&second)).filter(|(a, b)| a.is_numeric() == b.is_numeric())
        else {
            // A chain of conditionals leans to the right, so that side is the one that is not copied.
            let mut branches = branches_of(second);
            branches.extend(branches_of(first));
            return Operand::Branches(branches);
        };
        let (first, second) = (self.settle(first), self.settle(second));
        let holds = |ty: Primitive, id| {
            self.int_constant(id).is_some_and(|value| match ty {
                Primitive::Byte => i8::try_from(value).is_ok(),
                Primitive::Short => i16::try_from(value).is_ok(),
                _ => ty == Primitive::Char && u16::try_from(value).is_ok(),
            })
        };
        Operand::from(match (a.min(b), a.max(b)) {
            _ if first == second => first,
            _ if a == b || (b == Primitive::Int && holds(a, otherwise)) => Type::Primitive(a),
            _ if a == Primitive::Int && holds(b, then) => Type::Primitive(b),
            (Primitive::Byte, Primitive::Short) => Type::Primitive(Primitive::Short),
            _ => Type::Primitive(a.promoted_with(b)),
        })
    }

    pub(super) fn int_constant(&self, id: ExprId) -> Option<i32> {
        if let Constant::Integral(_, value) = self.constant(id)? { value.try_into().ok() } else { None }
    }

    /// The value of an integral or boolean constant expression that has been checked.
    pub(super) fn constant(&self, id: ExprId) -> Option<Constant> {
        let part = |part| deeper(|| self.constant(part));
        match (&self.bodies[id], &self.found[id]) {
            (&Expr::Number { ty: ty @ (Primitive::Int | Primitive::Char), value, .. }, _) => {
                Some(Constant::Integral(ty, value))
            }
            (&Expr::Boolean(value), _) => Some(Constant::Boolean(value)),
            (&Expr::Conditional { condition, then, otherwise }, _) => {
                let [condition, then, otherwise] = [part(condition)?, part(then)?, part(otherwise)?];
                Some(if condition == Constant::Boolean(true) { then } else { otherwise })
            }
            (&Expr::Unary { operator, operand }, _) => constants::unary(operator, part(operand)?),
            (&Expr::Binary { operator, left, right }, _) => constants::binary(operator, part(left)?, part(right)?),
            (&Expr::Logical { is_and, left, right, .. }, _) => {
                constants::binary(if is_and { Binary::And } else { Binary::Or }, part(left)?, part(right)?)
            }
            (&Expr::Select { target, .. }, _) if !matches!(self.found[target], Target::Type(_)) => None,
            (&Expr::Cast { operand, .. }, Target::Type(ty)) => constants::convert(part(operand)?, ty.primitive()?),
            (_, &Target::Local(local)) => self.found[local].constant.as_deref().cloned(),
            (_, Target::Field { field, .. }) => self.table.constant(field).cloned(),
            _ => None,
        }
    }
}

fn branches_of(operand: Operand) -> Vec<Operand> {
    if let Operand::Branches(branches) = operand { branches } else { vec![operand] }
}
