//! From one alternative of a clause to a flat body whose kinds are still open.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expand::{Leaf, has_open_record, is_partial};
use super::kinds::{KindMismatch, Slot, Unifier, describe};
use crate::datalog::ast::{self, Aggregator, Comparison, Literal, LiteralKind, Name, Term, TermKind};
use crate::datalog::catalog::Catalog;
use crate::datalog::functions::{self, Function, Kinds, Signature};
use crate::datalog::rule::{Atom, Computation, Condition, Id, Register, Role, Test, Variable};
use crate::datalog::types::{Type, Types};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::relation::Kind;
use crate::relation::record::NIL;
use crate::symbol::Symbol;

/// A plan has a step for each register and runs by recursion.
const REGISTER_LIMIT: usize = 2000;

/// The relation that each name means, and whether it is its closure. `match` and `contains` have none.
pub type Links = FxHashMap<(Symbol, bool), Id>;

pub fn link_of(atom: &ast::Atom) -> (Symbol, bool) {
    (Symbol::intern(&atom.relation.text), atom.is_closure)
}

/// What a clause is read against.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub catalog: &'a Catalog,
    pub source: &'a Arc<Source>,
    pub types: &'a Types,
    pub links: &'a Links,
    /// The columns that are being inferred.
    pub open: &'a FxHashMap<Id, Vec<Slot>>,
}

/// What is known of a register only until kinds and types are settled.
#[derive(Clone)]
pub struct RegisterHint {
    pub slot: Slot,
    pub number: Option<Number>,
    pub cast: Option<Type>,
}

/// A literal, whose bits depend on the kind that it turns out to have.
#[derive(Clone, Copy)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

/// An aggregate waits until it is known what the rest of its scope binds.
#[derive(Clone, Copy)]
pub struct Postponed<'a> {
    pub aggregator: Aggregator,
    pub target: Option<&'a Term>,
    pub body: &'a [Literal],
    pub result: Variable,
    pub span: Span,
    pub literal: Span,
}

pub type Names<'a> = Vec<(&'a str, Variable)>;

#[derive(Default)]
pub struct Scope<'a> {
    pub names: Names<'a>,
    pub body: Vec<Condition>,
    pub postponed: Vec<Postponed<'a>>,
}

pub struct Lowering<'a, 'u> {
    pub environment: Environment<'a>,
    pub unifier: &'u mut Unifier,
    pub registers: Vec<Register>,
    pub hints: Vec<RegisterHint>,
    /// The literal at hand.
    pub span: Span,
}

impl<'a, 'u> Lowering<'a, 'u> {
    pub fn new(environment: Environment<'a>, unifier: &'u mut Unifier, span: Span) -> Self {
        Self { environment, unifier, registers: Vec::new(), hints: Vec::new(), span }
    }

    pub fn error(&self, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.environment.source, span, "")
    }

    pub fn register(&mut self, role: Role, allowed: Kinds, span: Span) -> Variable {
        self.registers.push(Register::new(role, Kind::Number, None, span));
        self.hints.push(RegisterHint { slot: self.unifier.fresh(allowed), number: None, cast: None });
        self.registers.len() - 1
    }

    fn constant(&mut self, kind: Kind, value: u32, span: Span) -> Variable {
        let constant = self.register(Role::Constant, Kinds::only(kind), span);
        self.registers[constant].value = Some(value);
        constant
    }

    fn mismatch(&self, variable: Variable, span: Span, KindMismatch(is, wanted): KindMismatch) -> Diagnostic {
        let (source, first) = (self.environment.source, self.registers[variable].span);
        let text = &source.text[span.range()];
        let error =
            self.error("type", span, format!("`{text}` is {}, but {} is needed here", describe(is), describe(wanted)));
        let error = if first == span { error } else { error.at(source, first, "first mentioned here") };
        match self.registers[variable].role {
            Role::Constant if wanted == Kinds::only(Kind::Symbol) => {
                error.help(format!("a text has quotes: `\"{text}\"`"))
            }
            Role::Constant => error,
            _ => error.help("`to_string`, `to_number`, `to_unsigned` and `to_float` convert"),
        }
    }

    pub fn restrict(&mut self, variable: Variable, span: Span, wanted: Kinds) -> Result<()> {
        self.unifier
            .restrict(self.hints[variable].slot, wanted)
            .map_err(|mismatch| self.mismatch(variable, span, mismatch))
    }

    fn restrict_to(&mut self, variable: Variable, span: Span, wanted: &Type) -> Result<()> {
        let outcome = self.unifier.restrict_to(self.hints[variable].slot, wanted);
        outcome.map_err(|mismatch| self.mismatch(variable, span, mismatch))
    }

    pub fn unify(&mut self, variable: Variable, span: Span, other: Slot) -> Result<()> {
        self.unifier.unify(self.hints[variable].slot, other).map_err(|mismatch| self.mismatch(variable, span, mismatch))
    }

    pub fn push(&self, scope: &mut Scope<'a>, test: Test) {
        scope.body.push(Condition { test, span: self.span });
    }

    pub fn leaf(&mut self, scope: &mut Scope<'a>, leaf: Leaf<'a>) -> Result<()> {
        let Leaf { literal, is_negated, span } = leaf;
        self.span = span;
        if is_negated && (!self.environment.catalog.is_strict && is_partial(leaf) || has_open_record(leaf)) {
            let (body, result) = (std::slice::from_ref(literal), self.constant(Kind::Number, 0, span));
            let aggregator = Aggregator::Any;
            scope.postponed.push(Postponed { aggregator, target: None, body, result, span, literal: span });
            return Ok(());
        }
        let test = match &literal.kind {
            LiteralKind::Atom(atom) => match self.environment.links.get(&link_of(atom)) {
                Some(&id) if is_negated => Test::Absent(self.atom(scope, atom, id)?),
                Some(&id) => Test::Present(self.atom(scope, atom, id)?),
                None => self.text_test(scope, atom, is_negated)?,
            },
            LiteralKind::Compare(comparison, left_term, right_term) => {
                let (left, right) = (self.term(scope, left_term)?, self.term(scope, right_term)?);
                self.unify(right, right_term.span, self.hints[left].slot)?;
                Test::Compare(if is_negated { comparison.negated() } else { *comparison }, left, right)
            }
            LiteralKind::Truth(truth) => {
                let zero = self.constant(Kind::Number, 0, span);
                Test::Compare(if *truth == is_negated { Comparison::NotEqual } else { Comparison::Equal }, zero, zero)
            }
            LiteralKind::Not(_) | LiteralKind::Any(_) => unreachable!("a leaf is neither"),
        };
        self.push(scope, test);
        Ok(())
    }

    pub fn atom(&mut self, scope: &mut Scope<'a>, atom: &'a ast::Atom, id: Id) -> Result<Atom> {
        let predicate = &self.environment.catalog[id];
        let (given, wanted) = (atom.arguments.len(), predicate.types.len());
        if given != wanted {
            let (name, plural) = (&predicate.info.name, if wanted == 1 { "" } else { "s" });
            let mut error =
                self.error("arity", atom.span, format!("`{name}` has {wanted} column{plural}, not {given}"));
            if let Some((source, span)) = predicate.place.as_ref().filter(|place| place.0 == *self.environment.source) {
                error = error.at(source, *span, "its columns are set here");
            }
            let wildcard = if given < wanted { "; `_` stands for any value" } else { "" };
            return Err(error.help(format!("it is `{}`{wildcard}", predicate.signature())));
        }
        let mut arguments = Vec::new();
        for (place, (term, column)) in atom.arguments.iter().zip(&predicate.info.columns).enumerate() {
            let argument = self.term(scope, term)?;
            let fits = match self.environment.open.get(&id) {
                Some(slots) => self.unify(argument, term.span, slots[place]),
                None => self.restrict_to(argument, term.span, predicate.types[place].as_ref().expect("it is checked")),
            };
            fits.map_err(|error| {
                error.help(format!("this is the column `{}` of `{}`", column.name, predicate.signature()))
            })?;
            arguments.push(argument);
        }
        if arguments.is_empty() {
            arguments.push(self.constant(Kind::Number, 0, atom.span));
        }
        Ok(Atom { predicate: id, arguments })
    }

    fn text_test(&mut self, scope: &mut Scope<'a>, atom: &'a ast::Atom, is_negated: bool) -> Result<Test> {
        let name = &atom.relation.text;
        let function = functions::named_condition(name).filter(|_| atom.arguments.len() == 2 && !atom.is_closure);
        let function = function.ok_or_else(|| {
            let first = if name == "match" { "pattern" } else { "part" };
            self.error("arity", atom.span, format!("`{name}` takes two texts"))
                .help(format!("it is `{name}({first}, text)`"))
        })?;
        let result = self.constant(Kind::Number, u32::from(!is_negated), atom.span);
        self.computation(scope, function, result, &atom.arguments)
    }

    fn computation(
        &mut self,
        scope: &mut Scope<'a>,
        function: Function,
        result: Variable,
        terms: &'a [Term],
    ) -> Result<Test> {
        let mut operands = Vec::new();
        for (place, term) in terms.iter().enumerate() {
            let operand = self.term(scope, term)?;
            match function.signature() {
                Signature::Uniform(_) => self.unify(operand, term.span, self.hints[result].slot)?,
                Signature::Fixed(kinds, _) => self.restrict(operand, term.span, kinds[place.min(kinds.len() - 1)])?,
            }
            operands.push(operand);
        }
        Ok(Test::Compute(Computation { function, result, operands }))
    }

    fn call(&mut self, scope: &mut Scope<'a>, name: &str, terms: &'a [Term], span: Span) -> Result<Variable> {
        let Some((_, function)) = functions::named(name).find(|(counts, _)| counts.contains(&terms.len())) else {
            return Err(match functions::named(name).next() {
                Some((counts, _)) => {
                    let count = match counts.into_inner() {
                        (least, most) if least == most => least.to_string(),
                        (least, most) if least + 1 == most => format!("{least} or {most}"),
                        (least, _) => format!("{least} or more"),
                    };
                    let message = format!("the number of arguments of `{name}` is {count}, not {}", terms.len());
                    self.error("arity", span, message)
                }
                None => self
                    .error("unknown-function", span, format!("there is no function `{name}`"))
                    .suggest(name, functions::names()),
            });
        };
        let kinds = match function.signature() {
            Signature::Uniform(kinds) => kinds,
            Signature::Fixed(_, kind) => Kinds::only(kind),
        };
        let result = self.register(Role::Computed, kinds, span);
        if function == Function::Cast {
            let TermKind::Variable(text) = &terms[1].kind else {
                return Err(self.error("type", terms[1].span, "the second argument of `as` is the name of a type"));
            };
            let cast = self
                .environment
                .types
                .get(self.environment.source, &Name { text: text.clone(), span: terms[1].span })?;
            self.restrict_to(result, span, &cast)?;
            self.hints[result].cast = Some(cast);
        }
        let test =
            self.computation(scope, function, result, if function == Function::Cast { &terms[..1] } else { terms })?;
        self.push(scope, test);
        Ok(result)
    }

    fn number(&mut self, number: Number, allowed: Kinds, span: Span) -> Result<Variable> {
        let (text, types) = (&self.environment.source.text[span.range()], self.environment.types);
        let [signed, unsigned, float] = [Kind::Number, Kind::Unsigned, Kind::Float].map(|kind| types.settled(kind));
        let fitting = match number {
            Number::Real(value) => [false, false, functions::fits(float, value)],
            Number::Whole(value) => {
                let [is_signed, is_unsigned] = [signed, unsigned].map(|kind| kind.checked(value).is_some());
                let is_bit_pattern = is_unsigned && text.contains(['x', 'b', '.']);
                [is_signed || is_bit_pattern, is_unsigned, is_signed || is_unsigned]
            }
        };
        let kinds =
            Kinds::NUMERIC.members().zip(fitting).filter(|(_, fits)| *fits).map(|(kind, _)| Kinds::only(kind).0);
        let kinds = Kinds(kinds.sum::<u8>() & allowed.0);
        if kinds.0 == 0 {
            let bits = if types.is_wide { 64 } else { 32 };
            let error = self.error("syntax", span, format!("`{text}` is not a number of {bits} bits"));
            let can_widen = self.environment.catalog.is_strict && !types.is_wide;
            return Err(if can_widen { error.help("`--word-size 64` allows larger ones") } else { error });
        }
        let constant = self.register(Role::Constant, kinds, span);
        (self.registers[constant].value, self.hints[constant].number) = (Some(0), Some(number));
        Ok(constant)
    }

    /// Its fields get their kinds later, from the type of the place where it stands.
    fn record(
        &mut self,
        scope: &mut Scope<'a>,
        branch: Option<&Name>,
        fields: &'a [Term],
        span: Span,
    ) -> Result<Variable> {
        let result = self.register(Role::Computed, Kinds::only(Kind::Record), span);
        if let Some(name) = branch {
            let own = self.environment.types.with_branch(self.environment.source, name)?;
            self.restrict_to(result, span, own)?;
            self.hints[result].cast = Some(own.clone());
        }
        let operands = fields.iter().map(|field| self.term(scope, field)).collect::<Result<_>>()?;
        let function = Function::Record(Symbol::intern(branch.map_or("", |name| &name.text)));
        self.push(scope, Test::Compute(Computation { function, result, operands }));
        Ok(result)
    }

    pub fn term(&mut self, scope: &mut Scope<'a>, term: &'a Term) -> Result<Variable> {
        let span = term.span;
        if self.registers.len() > REGISTER_LIMIT {
            let message = format!("this rule has more than the limit of {REGISTER_LIMIT} variables and constants");
            return Err(self.error("too-large", span, message).help("split it into several"));
        }
        Ok(match &term.kind {
            TermKind::Variable(name) => match scope.names.iter().find(|known| known.0 == name) {
                Some(&(_, variable)) => variable,
                None => {
                    let variable = self.register(Role::Named(Symbol::intern(name)), Kinds::ANY, span);
                    scope.names.push((name, variable));
                    variable
                }
            },
            TermKind::Wildcard => self.register(Role::Wildcard, Kinds::ANY, span),
            TermKind::Text(text) => self.constant(Kind::Symbol, Symbol::intern(text).id(), span),
            TermKind::Integer(value) => self.number(Number::Whole(*value), Kinds::NUMERIC, span)?,
            TermKind::Unsigned(value) => self.number(Number::Whole(*value), Kinds::only(Kind::Unsigned), span)?,
            TermKind::Float(value) => self.number(Number::Real(*value), Kinds::only(Kind::Float), span)?,
            TermKind::Nil => self.constant(Kind::Record, NIL, span),
            TermKind::Record(branch, fields) => self.record(scope, branch.as_ref(), fields, span)?,
            TermKind::Call(name, terms) => self.call(scope, name, terms, span)?,
            TermKind::Aggregate(aggregator, target, body) => {
                let result = self.register(Role::Computed, Kinds::ANY, span);
                let (aggregator, target, literal) = (*aggregator, target.as_deref(), self.span);
                scope.postponed.push(Postponed { aggregator, target, body, result, span, literal });
                result
            }
        })
    }
}
