//! Checked expressions, and their values.

use std::borrow::Cow;
use std::fmt::Write;
use std::rc::Rc;

use itertools::Itertools;
use regex::Regex;

use super::value::{Arithmetic, Comparison, Scalar, Value, slot};
use crate::diagnostic::Span;

/// A rule that feeds itself could otherwise double a text at each firing.
const TEXT_LIMIT: usize = 1 << 20;

#[derive(Clone)]
pub enum Expr {
    Constant(Value),
    /// An attribute of an input, or (at slot 0) an input that is no element.
    Slot {
        input: usize,
        slot: usize,
    },
    /// An input that is an element, whole.
    Input(usize),
    Local(usize),
    Attribute(Box<Expr>, usize),
    Any(Vec<Expr>),
    All(Vec<Expr>),
    Not(Box<Expr>),
    Exists(Box<Expr>),
    Compare(Comparison, Scalar, Box<[Expr; 2]>),
    Calculate(Arithmetic, Box<[Expr; 2]>, Span),
    If(Box<[Expr; 3]>),
    /// Sets locals, then gives the last expression.
    Let(Vec<(usize, Expr)>, Box<Expr>),
    Call(Function, Vec<Expr>, Span),
    /// By slot.
    Element(Vec<Expr>),
}

#[derive(Clone)]
pub enum Function {
    Concat,
    Contains,
    ContainsToken,
    StartsWith,
    EndsWith,
    Matches(Regex),
    Replace(Regex, String),
    Substring,
    SubstringBefore,
    SubstringAfter,
    StringLength,
    UpperCase,
    LowerCase,
    NormalizeSpace,
    /// XQuery gives NaN for what is no number. That compares with nothing, like the missing value that we give.
    Number,
    /// To an attribute's type. A missing value stays so.
    Cast(Scalar),
}

pub struct Fault {
    pub span: Span,
    pub message: String,
}

pub type Evaluated<T> = Result<T, Box<Fault>>;

fn fault(span: Span, message: String) -> Box<Fault> {
    Box::new(Fault { span, message })
}

/// The token that each input of a rule is bound to.
pub type Inputs<'a> = [&'a [Value]];

impl Expr {
    #[inline]
    pub fn value<'a>(&'a self, inputs: &Inputs<'a>, locals: &mut [Value]) -> Evaluated<Cow<'a, Value>> {
        match self {
            Self::Constant(value) => Ok(Cow::Borrowed(value)),
            Self::Slot { input, slot: index } => Ok(Cow::Borrowed(slot(inputs[*input], *index))),
            _ => self.compute(inputs, locals).map(Cow::Owned),
        }
    }

    #[inline]
    pub fn holds(&self, inputs: &Inputs, locals: &mut [Value]) -> Evaluated<bool> {
        match self {
            Self::Compare(how, scalar, sides) => {
                Ok(how.holds(*scalar, &*sides[0].value(inputs, locals)?, &*sides[1].value(inputs, locals)?))
            }
            _ => self.holds_otherwise(inputs, locals),
        }
    }

    fn holds_otherwise(&self, inputs: &Inputs, locals: &mut [Value]) -> Evaluated<bool> {
        match self {
            Self::Any(parts) | Self::All(parts) => {
                let decisive = matches!(self, Self::Any(_));
                for part in parts {
                    if part.holds(inputs, locals)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Self::Not(part) => Ok(!part.holds(inputs, locals)?),
            Self::Exists(part) => Ok(!part.value(inputs, locals)?.is_absent()),
            _ => Ok(matches!(*self.value(inputs, locals)?, Value::Boolean(true))),
        }
    }

    /// Sets a local. An element takes the room of the one that is there, if nothing else has that.
    #[inline]
    pub fn assign(&self, local: usize, inputs: &Inputs, locals: &mut [Value]) -> Evaluated<()> {
        let mut before = std::mem::take(&mut locals[local]);
        if let (Self::Element(attributes), Value::Element(room)) = (self, &mut before)
            && let Some(room) = Rc::get_mut(room).filter(|room| room.len() == attributes.len())
        {
            for (attribute, place) in attributes.iter().zip(room) {
                *place = attribute.value(inputs, locals)?.into_owned();
            }
            locals[local] = before;
        } else {
            locals[local] = self.compute(inputs, locals)?;
        }
        Ok(())
    }

    pub fn compute(&self, inputs: &Inputs, locals: &mut [Value]) -> Evaluated<Value> {
        Ok(match self {
            Self::Constant(_) | Self::Slot { .. } => self.value(inputs, locals)?.into_owned(),
            Self::Input(input) => Value::Element(inputs[*input].into()),
            Self::Local(index) => locals[*index].clone(),
            Self::Attribute(element, index) => slot(element.value(inputs, locals)?.slots(), *index).clone(),
            Self::Any(_) | Self::All(_) | Self::Not(_) | Self::Exists(_) | Self::Compare(..) => {
                Value::Boolean(self.holds(inputs, locals)?)
            }
            Self::Calculate(how, sides, span) => {
                let (left, right) = (sides[0].value(inputs, locals)?, sides[1].value(inputs, locals)?);
                let failure = || fault(*span, format!("overflow or division by zero, with {left} and {right}"));
                how.apply(&left, &right).ok_or_else(failure)?
            }
            Self::If(parts) => parts[if parts[0].holds(inputs, locals)? { 1 } else { 2 }].compute(inputs, locals)?,
            Self::Let(bindings, body) => {
                for (index, value) in bindings {
                    locals[*index] = value.compute(inputs, locals)?;
                }
                body.compute(inputs, locals)?
            }
            Self::Call(function, arguments, span) => {
                let mut values = smallvec::SmallVec::<[_; 4]>::new();
                for argument in arguments {
                    values.push(argument.value(inputs, locals)?);
                }
                function.apply(&values).map_err(|message| fault(*span, message))?
            }
            Self::Element(attributes) => {
                // Collecting into a `Result` would build the element twice.
                let mut failure = Ok(());
                let value = |attribute: &Self| {
                    let value = attribute.value(inputs, locals).map_err(|fault| failure = Err(fault));
                    value.map(Cow::into_owned).unwrap_or_default()
                };
                let element = attributes.iter().map(value).collect();
                failure.map(|()| Value::Element(element))?
            }
        })
    }

    /// Calls `visit` on this expression and all within it.
    pub fn walk(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        let parts: &[Self] = match self {
            Self::Constant(_) | Self::Slot { .. } | Self::Input(_) | Self::Local(_) => &[],
            Self::Attribute(part, _) | Self::Not(part) | Self::Exists(part) => std::slice::from_ref(part),
            Self::Any(parts) | Self::All(parts) | Self::Call(_, parts, _) | Self::Element(parts) => parts,
            Self::Compare(_, _, parts) | Self::Calculate(_, parts, _) => &parts[..],
            Self::If(parts) => &parts[..],
            Self::Let(bindings, body) => {
                bindings.iter().for_each(|(_, value)| value.walk(visit));
                std::slice::from_ref(body)
            }
        };
        parts.iter().for_each(|part| part.walk(visit));
    }

    /// Calls `visit` with each input and slot that is read; the slot is `None` where the whole input is.
    pub fn reads(&self, mut visit: impl FnMut(usize, Option<usize>)) {
        self.walk(&mut |part| match *part {
            Self::Slot { input, slot } => visit(input, Some(slot)),
            Self::Input(input) => visit(input, None),
            _ => {}
        });
    }

    /// A bit for each input that is read.
    pub fn inputs(&self) -> u64 {
        let mut inputs = 0;
        self.reads(|input, _| inputs |= 1 << input);
        inputs
    }
}

/// `None` as soon as the result may outgrow the limit.
fn replace(pattern: &Regex, text: &str, replacement: &str) -> Option<String> {
    let (mut replaced, mut copied, groups) = (String::new(), 0, replacement.matches("${").count());
    for found in pattern.captures_iter(text) {
        let whole = found.get_match();
        if replaced.len() > TEXT_LIMIT || groups * whole.len() > 16 * TEXT_LIMIT {
            return None;
        }
        replaced += &text[copied..whole.start()];
        found.expand(replacement, &mut replaced);
        copied = whole.end();
    }
    Some(replaced + &text[copied..])
}

impl Function {
    fn apply(&self, arguments: &[Cow<Value>]) -> Result<Value, String> {
        let text = |index: usize| arguments[index].as_text();
        let too_long = || format!("this text is longer than the limit of {TEXT_LIMIT} bytes");
        let bounded = |text: &str| if text.len() > TEXT_LIMIT { Err(too_long()) } else { Ok(Value::text(text)) };
        Ok(match self {
            Self::Concat => {
                let mut joined = String::with_capacity(64);
                for argument in arguments {
                    match &**argument {
                        Value::Text(text) => joined += text,
                        other => write!(joined, "{other}").map_err(|error| error.to_string())?,
                    }
                    if joined.len() > TEXT_LIMIT {
                        return Err(too_long());
                    }
                }
                Value::text(&joined)
            }
            Self::Contains => Value::Boolean(text(0).contains(&*text(1))),
            Self::ContainsToken => {
                Value::Boolean(text(0).split_ascii_whitespace().any(|token| token == text(1).trim()))
            }
            Self::StartsWith => Value::Boolean(text(0).starts_with(&*text(1))),
            Self::EndsWith => Value::Boolean(text(0).ends_with(&*text(1))),
            Self::Matches(pattern) => Value::Boolean(pattern.is_match(&text(0))),
            Self::Replace(pattern, replacement) => {
                bounded(&replace(pattern, &text(0), replacement).ok_or_else(too_long)?)?
            }
            Self::Substring => {
                let rounded = |argument: &Value| argument.as_number().map_or(f64::NAN, |number| (number + 0.5).floor());
                let start = rounded(&arguments[1]);
                let end = arguments.get(2).map_or(f64::INFINITY, |length| start + rounded(length));
                let whole = text(0);
                let kept = whole.chars().zip(1..).filter(|&(_, position)| (start..end).contains(&f64::from(position)));
                Value::text(&kept.map(|(character, _)| character).collect::<String>())
            }
            Self::SubstringBefore => Value::text(text(0).split_once(&*text(1)).map_or("", |(before, _)| before)),
            Self::SubstringAfter => Value::text(text(0).split_once(&*text(1)).map_or("", |(_, after)| after)),
            Self::StringLength => Value::Integer(text(0).chars().count() as i64),
            Self::UpperCase => bounded(&text(0).to_uppercase())?,
            Self::LowerCase => bounded(&text(0).to_lowercase())?,
            Self::NormalizeSpace => Value::text(&text(0).split_ascii_whitespace().join(" ")),
            Self::Number => match *arguments[0] {
                Value::Boolean(value) => Value::Integer(value.into()),
                _ => Scalar::Number.read(&text(0)).unwrap_or_default(),
            },
            Self::Cast(_) if arguments[0].is_absent() => Value::Absent,
            Self::Cast(scalar) => {
                scalar.read(&text(0)).ok_or_else(|| format!("`{}` is no {}", text(0), scalar.name()))?
            }
        })
    }
}
