//! Inference variables and their bounds (JLS 18), with a trail so that a candidate can be tried and taken back.

mod lattice;
mod subtyping;

use std::sync::Arc;

use smallvec::SmallVec;

use crate::java::source::deeper;
use crate::java::types::{Capture, Table, Type};

/// A type that inference makes larger than this is erased, so that a chain of calls cannot double it at each step.
const TYPE_SIZE_LIMIT: usize = 400;

pub type Variables = SmallVec<[u32; 4]>;

#[derive(Default)]
struct Variable {
    value: Option<Type>,
    lower: Vec<Type>,
    upper: Vec<Type>,
    is_being_solved: bool,
}

#[derive(Clone, Copy)]
enum Change {
    Value,
    Lower,
    Upper,
}

#[derive(Clone, Copy)]
pub struct Mark {
    variables: usize,
    trail: usize,
}

pub struct Solver<'t> {
    table: &'t Table<'t>,
    /// The file that is being resolved.
    input: usize,
    variables: Vec<Variable>,
    trail: Vec<(u32, Change)>,
    /// How deep the present question is nested, and how many steps it has taken.
    depth: usize,
    steps: usize,
    /// Set when something was accepted only because a class is missing or a type unknown.
    pub has_assumed: bool,
}

impl<'t> Solver<'t> {
    pub fn new(table: &'t Table<'t>, input: usize) -> Self {
        Self { table, input, variables: Vec::new(), trail: Vec::new(), depth: 0, steps: 0, has_assumed: false }
    }

    pub fn fresh(&mut self) -> Type {
        self.variables.push(Variable::default());
        Type::Inferred(self.variables.len() as u32 - 1)
    }

    pub fn mark(&self) -> Mark {
        Mark { variables: self.variables.len(), trail: self.trail.len() }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        for (variable, change) in self.trail.drain(mark.trail..).rev() {
            let variable = &mut self.variables[variable as usize];
            drop(match change {
                Change::Value => variable.value.take(),
                Change::Lower => variable.lower.pop(),
                Change::Upper => variable.upper.pop(),
            });
        }
        self.variables.truncate(mark.variables);
    }

    /// Asks a question and leaves no bound behind.
    pub fn probe<R>(&mut self, question: impl FnOnce(&mut Self) -> R) -> R {
        let mark = self.mark();
        let answer = question(self);
        self.roll_back(mark);
        answer
    }

    /// Follows variables that have a value, at the top of the type only.
    pub fn shallow(&self, ty: &Type) -> Type {
        let mut ty = ty;
        while let Type::Inferred(variable) = ty
            && let Some(value) = &self.variables[*variable as usize].value
        {
            ty = value;
        }
        ty.clone()
    }

    /// Puts in the values that are known.
    pub fn current(&self, ty: &Type) -> Type {
        self.updated(ty, &mut { TYPE_SIZE_LIMIT }).unwrap_or_else(|| ty.clone())
    }

    fn updated(&self, ty: &Type, budget: &mut usize) -> Option<Type> {
        ty.rewritten(&mut |part| match part {
            Type::Inferred(variable) => {
                let value = self.variables[*variable as usize].value.as_ref()?;
                let Some(left) = budget.checked_sub(1) else { return Some(Type::Unknown) };
                *budget = left;
                Some(self.updated(value, budget).unwrap_or_else(|| value.clone()))
            }
            Type::Capture(capture) => {
                let upper = self.updated(&capture.upper, budget);
                let lower = capture.lower.as_ref().and_then(|lower| self.updated(lower, budget));
                (upper.is_some() || lower.is_some()).then(|| {
                    let (upper, lower) = (upper.unwrap_or(capture.upper.clone()), lower.or(capture.lower.clone()));
                    Type::Capture(Arc::new(Capture { upper, lower }))
                })
            }
            _ => None,
        })
    }

    /// The variables in `ty` that have no value yet.
    pub fn open_variables(&self, ty: &Type) -> Variables {
        fn collect(ty: &Type, found: &mut Variables) {
            match ty {
                Type::Inferred(variable) if !found.contains(variable) => found.push(*variable),
                Type::Capture(capture) => {
                    capture.lower.iter().chain([&capture.upper]).for_each(|it| collect(it, found))
                }
                _ => ty.parts().iter().for_each(|part| collect(part, found)),
            }
        }
        let mut found = Variables::new();
        if !self.variables.is_empty() {
            collect(&self.current(ty), &mut found);
        }
        found
    }

    /// The open variables whose values would flow into those of `ty`, themselves included.
    pub fn sources(&self, ty: &Type) -> Variables {
        let mut found = self.open_variables(ty);
        for variable in found.clone() {
            found.extend(self.variables[variable as usize].lower.iter().flat_map(|lower| self.open_variables(lower)));
        }
        found
    }

    fn proper(&self, bounds: &[Type]) -> Vec<Type> {
        bounds.iter().filter(|bound| self.open_variables(bound).is_empty()).map(|bound| self.current(bound)).collect()
    }

    /// Whether a variable is bounded by a box class, and so must be solved before it meets a primitive type.
    fn has_box_bound(&self, variable: u32) -> bool {
        let Variable { lower, upper, .. } = &self.variables[variable as usize];
        lower.iter().chain(upper).any(|bound| self.unboxed(bound).is_some())
    }

    fn assign(&mut self, variable: u32, value: Type) -> bool {
        let value = self.bounded(value);
        if self.open_variables(&value).contains(&variable) {
            return false;
        }
        let Variable { lower, upper, value: slot, .. } = &mut self.variables[variable as usize];
        let (lower, upper) = (lower.clone(), upper.clone());
        *slot = Some(value.clone());
        self.trail.push((variable, Change::Value));
        let holds = lower.iter().fold(true, |holds, lower| self.is_subtype(lower, &value) & holds);
        upper.iter().fold(holds, |holds, upper| self.is_subtype(&value, upper) & holds)
    }

    fn add_lower(&mut self, variable: u32, bound: &Type) -> bool {
        let Variable { lower, upper, .. } = &mut self.variables[variable as usize];
        if lower.contains(bound) {
            return true;
        }
        lower.push(bound.clone());
        self.trail.push((variable, Change::Lower));
        upper.clone().iter().all(|upper| self.is_subtype(bound, upper))
    }

    fn add_upper(&mut self, variable: u32, bound: &Type) -> bool {
        let Variable { lower, upper, .. } = &mut self.variables[variable as usize];
        if upper.contains(bound) || bound.class() == Some(self.table.known.object) {
            return true;
        }
        let (lower, others) = (lower.clone(), upper.clone());
        upper.push(bound.clone());
        self.trail.push((variable, Change::Upper));
        lower.iter().all(|lower| self.is_subtype(lower, bound)) && others.iter().all(|other| self.agree(bound, other))
    }

    /// Two upper bounds of one variable must give a generic class that both extend the same arguments.
    fn agree(&mut self, a: &Type, b: &Type) -> bool {
        let table = self.table;
        let Some(class) = a.class().filter(|_| b.class().is_some()) else { return true };
        let generic = table.ancestry(class).types.iter().filter(|ancestor| !ancestor.1.arguments().is_empty());
        let mut shared =
            generic.filter_map(|ancestor| table.as_super(b, ancestor.0).zip(table.as_super(a, ancestor.0)));
        shared.all(|(a, b)| {
            a.arguments()
                .iter()
                .zip(b.arguments())
                .all(|(a, b)| a.is_wildcard() || b.is_wildcard() || self.is_same(a, b))
        })
    }

    /// Gives each open variable of `ty` a value (JLS 18.4).
    pub fn solve(&mut self, ty: &Type) -> Type {
        self.solve_within(ty);
        self.bounded(self.current(ty))
    }

    pub fn bounded(&self, ty: Type) -> Type {
        if ty.is_larger_than(TYPE_SIZE_LIMIT) { self.table.erasure(&ty) } else { ty }
    }

    fn solve_within(&mut self, ty: &Type) {
        for variable in self.open_variables(ty) {
            let Variable { value, is_being_solved, .. } = &mut self.variables[variable as usize];
            if value.is_none() && !std::mem::replace(is_being_solved, true) {
                deeper(|| self.solve_variable(variable));
                self.variables[variable as usize].is_being_solved = false;
                // It may have been made equal to a type with further variables.
                if self.shallow(&Type::Inferred(variable)) != Type::Inferred(variable) {
                    self.solve_within(&Type::Inferred(variable));
                }
            }
        }
    }

    fn solve_variable(&mut self, variable: u32) {
        let at = variable as usize;
        for lower in self.variables[at].lower.clone() {
            if !matches!(self.shallow(&lower), Type::Inferred(_)) {
                self.solve_within(&lower);
            }
        }
        if self.proper(&self.variables[at].lower).is_empty() {
            for upper in self.variables[at].upper.clone() {
                if !self.is_bare_variable(&upper) {
                    self.solve_within(&upper);
                }
            }
        }
        if self.variables[at].value.is_some() {
            return;
        }
        let lower = self.proper(&self.variables[at].lower);
        let value = if lower.is_empty() {
            let upper = self.variables[at].upper.iter().map(|bound| self.current(bound));
            let upper =
                upper.filter(|bound| !matches!(bound, Type::Inferred(_))).map(|bound| self.closed(&bound)).collect();
            self.greatest_lower_bound(upper)
        } else {
            self.least_upper_bound(lower)
        };
        self.assign(variable, value);
    }

    /// An open variable that only other variables flow into.
    fn is_bare_variable(&self, ty: &Type) -> bool {
        let Type::Inferred(variable) = self.shallow(ty) else { return false };
        self.variables[variable as usize].lower.iter().all(|lower| matches!(self.shallow(lower), Type::Inferred(_)))
    }

    /// With a wildcard for each variable that is still open, as in the bound `Comparable<T>` of `T`.
    fn closed(&self, ty: &Type) -> Type {
        let mut close = |part: &Type| (!self.open_variables(part).is_empty()).then_some(Type::Wildcard);
        ty.rewritten(&mut close)
            .map_or_else(|| ty.clone(), |ty| if ty.is_wildcard() { self.table.object() } else { ty })
    }
}
