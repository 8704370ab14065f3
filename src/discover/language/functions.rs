//! The signatures of the XQuery functions that mappings can call.

use regex::{Regex, RegexBuilder};

use super::parse;
use super::schema::Type;
use super::syntax::{Expression, Form, Name};
use super::typing::{BOOLEAN, Checker, NUMBER, STRING, Typed};
use crate::diagnostic::{Result, Span};
use crate::discover::expression::{Expr, Function};
use crate::discover::value::Value;
use crate::order::Ordered;

/// A function of values, with its parameters and its result. The third of `substring` may be left out.
type Signature = (&'static str, Function, &'static [Type], Type);

static ORDINARY: [Signature; 11] = [
    ("contains", Function::Contains, &[STRING, STRING], BOOLEAN),
    ("contains-token", Function::ContainsToken, &[STRING, STRING], BOOLEAN),
    ("starts-with", Function::StartsWith, &[STRING, STRING], BOOLEAN),
    ("ends-with", Function::EndsWith, &[STRING, STRING], BOOLEAN),
    ("substring", Function::Substring, &[STRING, NUMBER, NUMBER], STRING),
    ("substring-before", Function::SubstringBefore, &[STRING, STRING], STRING),
    ("substring-after", Function::SubstringAfter, &[STRING, STRING], STRING),
    ("string-length", Function::StringLength, &[STRING], NUMBER),
    ("upper-case", Function::UpperCase, &[STRING], STRING),
    ("lower-case", Function::LowerCase, &[STRING], STRING),
    ("normalize-space", Function::NormalizeSpace, &[STRING], STRING),
];
/// The functions with typing rules of their own.
const SPECIAL: [&str; 10] =
    ["concat", "empty", "exists", "false", "matches", "not", "number", "replace", "string", "true"];

impl Checker<'_> {
    pub fn call(&mut self, written: &Name, arguments: &[Expression], span: Span) -> Result<Typed> {
        let name = written.text.strip_prefix("fn:").unwrap_or(&written.text);
        let ordinary = ORDINARY.iter().find(|known| known.0 == name);
        let (least, most) = match (name, ordinary) {
            ("true" | "false", _) => (0, 0),
            ("concat", _) => (2, usize::MAX),
            ("matches" | "substring", _) => (2, 3),
            ("replace", _) => (3, 4),
            (_, Some((_, _, parameters, _))) => (parameters.len(), parameters.len()),
            _ if SPECIAL.contains(&name) => (1, 1),
            _ => {
                let names = ORDINARY.iter().map(|known| known.0).chain(SPECIAL).distinct();
                let message = format!("`{name}` is outside the part of XQuery that mappings can use");
                let error = self.error("unknown-function", written.span, message).suggest(name, names.iter().copied());
                return Err(error.help(format!("the functions are {}", names.join(", "))));
            }
        };
        if !(least..=most).contains(&arguments.len()) {
            let wanted = match most - least {
                0 => least.to_string(),
                1 => format!("{least} or {most}"),
                _ => format!("at least {least}"),
            };
            let message = format!("`{name}` takes {wanted} arguments, not {}", arguments.len());
            return Err(self.error("arity", span, message));
        }
        let (function, parameters, result): (_, &[Type], _) = match name {
            "true" | "false" => return Ok((Expr::Constant(Value::Boolean(name == "true")), BOOLEAN)),
            "not" => return Ok((Expr::Not(Box::new(self.condition(&arguments[0])?)), BOOLEAN)),
            "exists" | "empty" => {
                let exists = Expr::Exists(Box::new(self.check(&arguments[0])?.0));
                return Ok((if name == "exists" { exists } else { Expr::Not(Box::new(exists)) }, BOOLEAN));
            }
            "concat" | "string" => return self.concatenation(arguments, span),
            "number" => return Ok((Expr::Call(Function::Number, vec![self.scalar(&arguments[0])?.0], span), NUMBER)),
            "matches" => (Function::Matches(self.pattern(&arguments[1], arguments.get(2))?), &[STRING], BOOLEAN),
            "replace" => {
                let pattern = self.pattern(&arguments[1], arguments.get(3))?;
                (Function::Replace(pattern, replacement(&self.literal(&arguments[2])?)), &[STRING], STRING)
            }
            _ => ordinary.map(|it| (it.1.clone(), it.2, it.3)).expect("any other name was refused"),
        };
        let checked = arguments.iter().zip(parameters).map(|(argument, &wanted)| self.expect(argument, wanted));
        Ok((Expr::Call(function, checked.collect::<Result<_>>()?, span), result))
    }

    fn literal(&self, expression: &Expression) -> Result<String> {
        match expression.form {
            Form::Text => parse::quoted(self.source, expression.span),
            _ => Err(self.error("unsupported", expression.span, "this argument must be a text in quotes")),
        }
    }

    fn pattern(&self, pattern: &Expression, flags: Option<&Expression>) -> Result<Regex> {
        let mut builder = RegexBuilder::new(&self.literal(pattern)?);
        if let Some(flags) = flags {
            for flag in self.literal(flags)?.chars() {
                match flag {
                    'i' => builder.case_insensitive(true),
                    'm' => builder.multi_line(true),
                    's' => builder.dot_matches_new_line(true),
                    'x' => builder.ignore_whitespace(true),
                    _ => {
                        return Err(self.error(
                            "syntax",
                            flags.span,
                            format!("`{flag}` is none of the flags i, m, s and x"),
                        ));
                    }
                };
            }
        }
        builder.build().map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
            self.error("syntax", pattern.span, format!("this is no regular expression: {cause}"))
        })
    }
}

/// From XQuery's `$1` and `\$` to the `regex` crate's `${1}` and `$$`.
fn replacement(written: &str) -> String {
    let mut translated = String::new();
    let mut characters = written.chars().peekable();
    while let Some(character) = characters.next() {
        if let Some(group) = characters.next_if(|next| character == '$' && next.is_ascii_digit()) {
            translated += &format!("${{{group}}}");
            continue;
        }
        match characters.next_if(|_| character == '\\').unwrap_or(character) {
            '$' => translated += "$$",
            other => translated.push(other),
        }
    }
    translated
}
