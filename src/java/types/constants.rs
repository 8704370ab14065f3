//! The values of constant expressions (JLS 15.29).

use std::fmt;

use super::class::Field;
use super::hierarchy::Consulted;
use super::scope::{Qualifier, Scope};
use super::table::Table;
use super::ty::Type;
use crate::java::source::{Binary, Constant, ConstantExpr, NamedType, Primitive, Unary, deeper};

/// The longest text that a class file can hold.
const TEXT_LIMIT: usize = 65_535;

impl Table<'_> {
    /// The value of a constant variable.
    pub fn constant<'t>(&'t self, field: &'t Field) -> Option<&'t Constant> {
        self.constant_within(field, &mut Vec::new())
    }

    fn constant_within<'t>(&'t self, field: &'t Field, open: &mut Vec<&'t Field>) -> Option<&'t Constant> {
        if let Some(known) = field.constant.get() {
            return known.as_ref();
        }
        let initialiser =
            field.initialiser.as_ref().filter(|_| open.iter().all(|&other| !std::ptr::eq(other, field)))?;
        open.push(field);
        let value = deeper(|| self.scope_of(field.owner).evaluate_within(initialiser, &Consulted::default(), open));
        open.pop();
        let value = value.and_then(|value| match field.ty {
            Type::Primitive(ty) => convert(value, ty),
            Type::Class(class, _) if class == self.known.string => Some(value),
            _ => None,
        });
        field.constant.get_or_init(|| value).as_ref()
    }
}

impl<'s> Scope<'s> {
    /// An annotation's value has the type of its element, which is `ty` if that is primitive.
    pub(super) fn evaluate(
        &self,
        expression: &ConstantExpr,
        ty: Option<Primitive>,
        consulted: &Consulted,
    ) -> Option<Constant> {
        let value = self.evaluate_within(expression, consulted, &mut Vec::new())?;
        ty.and_then(|ty| convert(value.clone(), ty)).or(Some(value))
    }

    pub(super) fn field_named(&self, named: &NamedType, consulted: &Consulted) -> Option<&'s Field> {
        let (table, name) = (self.table, named.name);
        match named.qualifier.as_ref().map(|qualifier| self.qualifier(qualifier)) {
            Some(Qualifier::Type(owner)) => table.field(owner.class()?, name, consulted),
            Some(Qualifier::Package(_)) => None,
            None => (table.enclosing(self.class).find_map(|class| table.field(class, name, consulted)))
                .or_else(|| self.imported_field(name, consulted)),
        }
    }

    fn evaluate_within(
        &self,
        expression: &ConstantExpr,
        consulted: &Consulted,
        open: &mut Vec<&'s Field>,
    ) -> Option<Constant> {
        let mut evaluate = |part| self.evaluate_within(part, consulted, open);
        match expression {
            ConstantExpr::Value(value) => Some(value.clone()),
            ConstantExpr::Unary(operator, operand) => unary(*operator, evaluate(operand)?),
            ConstantExpr::Cast(ty, operand) => convert(evaluate(operand)?, *ty),
            ConstantExpr::Chain(first, rest) => rest
                .iter()
                .try_fold(evaluate(first)?, |left, (operator, right)| binary(*operator, left, evaluate(right)?)),
            ConstantExpr::Conditional(parts) => {
                let [condition, then, otherwise] = [evaluate(&parts[0])?, evaluate(&parts[1])?, evaluate(&parts[2])?];
                Some(if condition == Constant::Boolean(true) { then } else { otherwise })
            }
            ConstantExpr::Name(named) => self.table.constant_within(self.field_named(named, consulted)?, open).cloned(),
        }
    }
}

pub fn convert(value: Constant, ty: Primitive) -> Option<Constant> {
    let (whole, real) = match value {
        Constant::Integral(_, value) => (value, value as f64),
        Constant::Floating(_, value) => {
            (if ty == Primitive::Long { value as i64 } else { i64::from(value as i32) }, value)
        }
        Constant::Boolean(_) if ty == Primitive::Boolean => return Some(value),
        _ => return None,
    };
    Some(match ty {
        Primitive::Byte => Constant::Integral(ty, (whole as i8).into()),
        Primitive::Short => Constant::Integral(ty, (whole as i16).into()),
        Primitive::Char => Constant::Integral(ty, (whole as u16).into()),
        Primitive::Int => Constant::Integral(ty, (whole as i32).into()),
        Primitive::Long => Constant::Integral(ty, whole),
        Primitive::Float => Constant::Floating(ty, (real as f32).into()),
        Primitive::Double => Constant::Floating(ty, real),
        Primitive::Boolean | Primitive::Void => return None,
    })
}

pub fn unary(operator: Unary, operand: Constant) -> Option<Constant> {
    let int = |value| Constant::Integral(Primitive::Int, value);
    match operator {
        Unary::Not => binary(Binary::Xor, operand, Constant::Boolean(true)),
        Unary::Plus => binary(Binary::Multiply, operand, int(1)),
        Unary::Minus => binary(Binary::Multiply, operand, int(-1)),
        Unary::Complement => binary(Binary::Xor, operand, int(-1)),
    }
}

fn compare<T: PartialOrd>(operator: Binary, left: T, right: T) -> Option<Constant> {
    Some(Constant::Boolean(match operator {
        Binary::Equal => left == right,
        Binary::NotEqual => left != right,
        Binary::Less => left < right,
        Binary::LessOrEqual => left <= right,
        Binary::Greater => left > right,
        Binary::GreaterOrEqual => left >= right,
        _ => return None,
    }))
}

pub fn binary(operator: Binary, left: Constant, right: Constant) -> Option<Constant> {
    use Constant::{Boolean, Floating, Integral, Text};
    match (operator, &left, &right) {
        (Binary::Add, Text(_), _) | (Binary::Add, _, Text(_)) => {
            Some(format!("{left}{right}")).filter(|text| text.len() <= TEXT_LIMIT).map(|text| Text(text.into()))
        }
        (_, Text(left), Text(right)) => compare(operator, left, right),
        (Binary::And, Boolean(left), Boolean(right)) => Some(Boolean(left & right)),
        (Binary::Or, Boolean(left), Boolean(right)) => Some(Boolean(left | right)),
        (Binary::Xor, Boolean(left), Boolean(right)) => Some(Boolean(left ^ right)),
        (_, Boolean(left), Boolean(right)) => compare(operator, left, right),
        (_, &Integral(ty, left), &Integral(other, right)) => {
            integral(operator, ty.promoted_with(if operator.shifts() { ty } else { other }), left, right)
        }
        (_, &(Integral(ty, _) | Floating(ty, _)), &(Integral(other, _) | Floating(other, _))) => {
            let ty = ty.promoted_with(other);
            let (Floating(_, left), Floating(_, right)) = (convert(left, ty)?, convert(right, ty)?) else {
                return None;
            };
            let value = match operator {
                Binary::Add => left + right,
                Binary::Subtract => left - right,
                Binary::Multiply => left * right,
                Binary::Divide => left / right,
                Binary::Remainder => left % right,
                _ => return compare(operator, left, right),
            };
            convert(Floating(ty, value), ty)
        }
        _ => None,
    }
}

fn integral(operator: Binary, ty: Primitive, left: i64, right: i64) -> Option<Constant> {
    let is_long = ty == Primitive::Long;
    let distance = right & if is_long { 63 } else { 31 };
    let value = match operator {
        Binary::Add => left.wrapping_add(right),
        Binary::Subtract => left.wrapping_sub(right),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::Divide if right != 0 => left.wrapping_div(right),
        Binary::Remainder if right != 0 => left.wrapping_rem(right),
        Binary::ShiftLeft => left << distance,
        Binary::ShiftRight => left >> distance,
        Binary::ShiftRightUnsigned => ((if is_long { left as u64 } else { u64::from(left as u32) }) >> distance) as i64,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        _ => return compare(operator, left, right),
    };
    convert(Constant::Integral(ty, value), ty)
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Boolean(value) => value.fmt(f),
            Self::Integral(Primitive::Char, value) => {
                char::from_u32(value as u32).unwrap_or(char::REPLACEMENT_CHARACTER).fmt(f)
            }
            Self::Integral(_, value) => value.fmt(f),
            Self::Floating(Primitive::Float, value) => write!(f, "{:?}", value as f32),
            Self::Floating(_, value) => write!(f, "{value:?}"),
            Self::Text(ref text) => text.fmt(f),
        }
    }
}
