//! The types of triggers and actions.

use std::sync::Arc;

use super::load::Scope;
use super::parse;
use super::schema::{Attribute, EventType, Type};
use super::syntax::{DEPTH_LIMIT, Expression, Form, Name};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::discover::expression::{Expr, Function};
use crate::discover::value::{Arithmetic, Comparison, Scalar, Value};

pub const STRING: Type = Type::Scalar(Scalar::String);
pub const NUMBER: Type = Type::Scalar(Scalar::Number);
pub const BOOLEAN: Type = Type::Scalar(Scalar::Boolean);

pub type Typed = (Expr, Type);

/// Checks the expressions of one rule.
pub struct Checker<'a> {
    pub source: &'a Arc<Source>,
    pub scope: &'a Scope,
    pub events: &'a mut [EventType],
    /// The innermost last.
    pub variables: Vec<(String, Typed)>,
    pub locals: usize,
    pub depth: usize,
}

impl Checker<'_> {
    pub fn error(&self, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(code, span, message)
    }

    pub fn mismatch(&self, span: Span, wanted: Type, found: Type) -> Diagnostic {
        let message = format!("expected `{}`, but this is `{}`", wanted.name(self.events), found.name(self.events));
        let error = self.error("type-mismatch", span, message);
        match (wanted, found) {
            (STRING | NUMBER, Type::Scalar(_)) => error.help(format!("`{}(..)` converts it", wanted.name(self.events))),
            _ => error,
        }
    }

    pub fn expect(&mut self, expression: &Expression, wanted: Type) -> Result<Expr> {
        match self.check(expression)? {
            (expr, found) if found == wanted || found == Type::Empty => Ok(expr),
            (_, found) => Err(self.mismatch(expression.span, wanted, found)),
        }
    }

    pub fn scalar(&mut self, expression: &Expression) -> Result<Typed> {
        match self.check(expression)? {
            (_, Type::Event(index)) => {
                let message = format!("this is a whole `{}` event, where a value is needed", self.events[index].name);
                Err(self.error("type-mismatch", expression.span, message).help("name an attribute: `$event/@name`"))
            }
            typed => Ok(typed),
        }
    }

    /// An operand of `and`, `or`, `not` or `if`. As in XQuery, a path there asks whether the attribute exists.
    pub fn condition(&mut self, expression: &Expression) -> Result<Expr> {
        match (self.check(expression)?, &expression.form) {
            ((_, BOOLEAN), Form::Attribute(..)) => {
                let error =
                    self.error("type-mismatch", expression.span, "a path is true whenever its attribute exists");
                Err(error.help("compare it with `true()`, or use `exists(..)`"))
            }
            ((expr, _), Form::Attribute(..)) => Ok(Expr::Exists(Box::new(expr))),
            ((expr, BOOLEAN), _) => Ok(expr),
            ((_, found), _) => Err(self.mismatch(expression.span, BOOLEAN, found)),
        }
    }

    /// Brings `name` into scope, and gives the local that holds it.
    pub fn bind(&mut self, name: &Name, kind: Type) -> usize {
        self.variables.push((name.text.clone(), (Expr::Local(self.locals), kind)));
        self.locals += 1;
        self.locals - 1
    }

    pub fn check(&mut self, expression: &Expression) -> Result<Typed> {
        if self.depth > DEPTH_LIMIT {
            return Err(self.error(
                "syntax",
                expression.span,
                format!("holes nest deeper than the limit of {DEPTH_LIMIT}"),
            ));
        }
        self.depth += 1;
        let typed = self.check_form(&expression.form, expression.span);
        self.depth -= 1;
        typed
    }

    fn check_form(&mut self, form: &Form, span: Span) -> Result<Typed> {
        Ok(match form {
            Form::Variable(name) => self.variable(name)?,
            Form::Text => (Expr::Constant(Value::text(&parse::quoted(self.source, span)?)), STRING),
            Form::Template => self.template(span)?,
            Form::Number => {
                let number = Scalar::Number.read(&self.source.text[span.range()]);
                (Expr::Constant(number.ok_or_else(|| self.error("syntax", span, "this is no number"))?), NUMBER)
            }
            Form::Sequence(items) if items.is_empty() => (Expr::Constant(Value::Absent), Type::Empty),
            Form::Sequence(_) => {
                return Err(self.error("unsupported", span, "a sequence can only be the right side of a comparison"));
            }
            Form::Attribute(element, name) => {
                let (expr, kind) = self.check(element)?;
                let Type::Event(event) = kind else {
                    let message = format!("a `{}` has no attributes", kind.name(self.events));
                    return Err(self.error("type-mismatch", element.span, message));
                };
                let (slot, scalar) = self.attribute(event, name)?;
                match expr {
                    Expr::Input(input) => (Expr::Slot { input, slot }, Type::Scalar(scalar)),
                    other => (Expr::Attribute(Box::new(other), slot), Type::Scalar(scalar)),
                }
            }
            Form::Call(name, arguments) => self.call(name, arguments, span)?,
            Form::Any(parts) | Form::All(parts) => {
                let parts = parts.iter().map(|part| self.condition(part)).collect::<Result<_>>()?;
                (if matches!(form, Form::Any(_)) { Expr::Any(parts) } else { Expr::All(parts) }, BOOLEAN)
            }
            Form::Join(parts) => self.concatenation(parts, span)?,
            Form::Compare(how, sides) => (self.comparison(*how, &sides[0], &sides[1])?, BOOLEAN),
            Form::Calculate(how, sides) => {
                let sides = [self.expect(&sides[0], NUMBER)?, self.expect(&sides[1], NUMBER)?];
                (Expr::Calculate(*how, Box::new(sides), span), NUMBER)
            }
            Form::Negate(operand) => {
                let sides = [Expr::Constant(Value::Integer(0)), self.expect(operand, NUMBER)?];
                (Expr::Calculate(Arithmetic::Subtract, Box::new(sides), span), NUMBER)
            }
            Form::If(parts) => {
                let (test, (yes, kind)) = (self.condition(&parts[0])?, self.check(&parts[1])?);
                let (no, kind) =
                    if kind == Type::Empty { self.check(&parts[2])? } else { (self.expect(&parts[2], kind)?, kind) };
                (Expr::If(Box::new([test, yes, no])), kind)
            }
            Form::Let(bindings, body) => {
                let (outer, mut locals) = (self.variables.len(), Vec::new());
                for (name, value) in bindings {
                    let (value, kind) = self.check(value)?;
                    locals.push((self.bind(name, kind), value));
                }
                let (body, kind) = self.check(body)?;
                self.variables.truncate(outer);
                (Expr::Let(locals, Box::new(body)), kind)
            }
            Form::Element { name, closing: Some(closing), .. } if closing.text != name.text => {
                return Err(self.error("syntax", closing.span, format!("expected `</{}>`", name.text)));
            }
            Form::Element { name, attributes, .. } => self.element(name, attributes)?,
        })
    }

    fn variable(&self, name: &Name) -> Result<Typed> {
        let found = self.variables.iter().rev().find(|(known, _)| *known == name.text);
        found.map(|(_, typed)| typed.clone()).ok_or_else(|| {
            let message = format!("`{}` is no input that can be read here, and no `let` has set it", name.text);
            let known = self.variables.iter().map(|(known, _)| known.as_str());
            self.error("unknown-variable", name.span, message).suggest(&name.text, known)
        })
    }

    fn attribute(&mut self, event: usize, name: &Name) -> Result<(usize, Scalar)> {
        let event = &mut self.events[event];
        if event.is_open && event.slot(&name.text).is_none() {
            event.attributes.push(Attribute { name: name.text.clone(), scalar: Scalar::String, is_required: false });
        }
        event.slot(&name.text).map(|slot| (slot, event.attributes[slot].scalar)).ok_or_else(|| {
            self.source
                .error("unknown-attribute", name.span, format!("`{}` has no attribute `{}`", event.name, name.text))
                .suggest(&name.text, event.attributes.iter().map(|attribute| attribute.name.as_str()))
        })
    }

    pub fn concatenation(&mut self, parts: &[Expression], span: Span) -> Result<Typed> {
        let parts = parts.iter().map(|part| Ok(self.scalar(part)?.0)).collect::<Result<_>>()?;
        Ok((Expr::Call(Function::Concat, parts, span), STRING))
    }

    fn comparison(&mut self, how: Comparison, left: &Expression, right: &Expression) -> Result<Expr> {
        let (left, kind) = self.scalar(left)?;
        let scalar = if let Type::Scalar(scalar) = kind { scalar } else { Scalar::String };
        let mut against =
            |left: Expr, right| Ok(Expr::Compare(how, scalar, Box::new([left, self.expect(right, kind)?])));
        let Form::Sequence(choices) = &right.form else { return against(left, right) };
        // A local, so that the left side is not copied for each choice.
        let local = self.locals;
        self.locals += 1;
        let mut tests = Vec::new();
        for choice in choices {
            tests.push(Expr::Compare(how, scalar, Box::new([Expr::Local(local), self.expect(choice, kind)?])));
        }
        Ok(Expr::Let(vec![(local, left)], Box::new(Expr::Any(tests))))
    }

    fn element(&mut self, name: &Name, attributes: &[(Name, Expression)]) -> Result<Typed> {
        let Type::Event(event) = self.scope.resolve(self.source, name)? else {
            return Err(self.error("type-mismatch", name.span, format!("`{}` is no event type", name.text)));
        };
        let mut slots: Vec<Option<Expr>> = Vec::new();
        for (name, value) in attributes {
            let (slot, scalar) = self.attribute(event, name)?;
            let value = match self.scalar(value)? {
                (expr, kind) if kind == Type::Scalar(scalar) || kind == Type::Empty => expr,
                (Expr::Constant(constant), kind) => {
                    let converted = scalar.read(&constant.as_text()).map(Expr::Constant);
                    converted.ok_or_else(|| self.mismatch(value.span, Type::Scalar(scalar), kind))?
                }
                (expr, kind) if kind == STRING || scalar == Scalar::String => {
                    Expr::Call(Function::Cast(scalar), vec![expr], value.span)
                }
                (_, kind) => return Err(self.mismatch(value.span, Type::Scalar(scalar), kind)),
            };
            slots.resize(slots.len().max(slot + 1), None);
            if slots[slot].replace(value).is_some() {
                return Err(self.error("duplicate", name.span, format!("`{}` is given twice", name.text)));
            }
        }
        for (slot, attribute) in self.events[event].attributes.iter().enumerate() {
            if attribute.is_required && slots.get(slot).is_none_or(Option::is_none) {
                let message = format!("`{}` needs the attribute `{}`", name.text, attribute.name);
                return Err(self.error("missing-attribute", name.span, message));
            }
        }
        let slots = slots.into_iter().map(|value| value.unwrap_or(Expr::Constant(Value::Absent)));
        Ok((Expr::Element(slots.collect()), Type::Event(event)))
    }

    /// An attribute's value in quotes. One that is a single hole keeps that hole's type.
    fn template(&mut self, span: Span) -> Result<Typed> {
        let source = self.source;
        let quote = &source.text[span.range()][..1];
        let (mut at, end) = (span.start as usize + 1, span.end as usize - 1);
        let mut parts = Vec::new();
        while at < end {
            let rest = &source.text[at..end];
            let text = |text: &str| (Expr::Constant(Value::text(text)), STRING);
            let (part, length) = match rest.find(['{', '}']).unwrap_or(rest.len()) {
                0 if rest.starts_with("{{") || rest.starts_with("}}") => (text(&rest[..1]), 2),
                0 => {
                    let length = parse::hole_length(rest).filter(|_| rest.starts_with('{')).ok_or_else(|| {
                        self.error("syntax", Span::new(at, at + 1), "this brace has no partner")
                            .help("double it to mean a brace")
                    })?;
                    (self.scalar(&parse::hole(source, Span::new(at + 1, at + length - 1))?)?, length)
                }
                length => (text(&parse::literal(source, Span::new(at, at + length), quote)?), length),
            };
            parts.push(part);
            at += length;
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        Ok((Expr::Call(Function::Concat, parts.into_iter().map(|(expr, _)| expr).collect(), span), STRING))
    }
}
