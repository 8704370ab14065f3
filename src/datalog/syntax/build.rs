//! What the grammar's actions build.

use crate::datalog::ast::*;
use crate::datalog::functions::parse_integer;
use crate::diagnostic::Span;
use crate::lexer::{LexError, Token};

pub type Unescape = fn(&str) -> String;

pub enum Item {
    Use(Vec<Name>),
    Private(Vec<Name>),
    Type(Name, TypeDefinition),
    /// With the names before its own, which share its columns.
    Declare(Vec<Name>, Declaration),
    Open(ComponentType, Vec<ComponentType>),
    Close,
    Instance(Instance),
    Override(Name),
    IoDirective(Direction, Vec<Name>, Vec<(Name, String)>),
    Pragma(String, Option<String>),
    Closure(Closure),
    Pattern(Name, Vec<Role>),
    Confidence(Weight),
    Odds(Weight),
    Rival(Rival),
    Violation(Violation),
    Goal(Vec<Literal>, Span),
    Clause(Clause),
}

impl Item {
    pub fn fits_in_component(&self) -> bool {
        use Item::*;
        matches!(self, Type(..) | Declare(..) | IoDirective(..) | Instance(_) | Override(_) | Clause(_))
    }
}

impl Module {
    pub(super) fn add(&mut self, doc: Doc, item: Item) {
        match item {
            Item::Use(names) => self.uses.extend(names),
            Item::Private(names) => self.private.extend(names),
            Item::Type(name, definition) => self.types.push(TypeDeclaration { doc, name, definition }),
            Item::Declare(others, last) => {
                let last = Declaration { doc, ..last };
                self.declarations.extend(others.into_iter().map(|name| Declaration { name, ..last.clone() }));
                self.declarations.push(last);
            }
            Item::Open(..) | Item::Close => unreachable!("they say which module is added to"),
            Item::Instance(instance) => self.instances.push(instance),
            Item::Override(name) => self.overrides.push(name),
            Item::IoDirective(direction, names, parameters) => {
                let directive = |relation| IoDirective { direction, relation, parameters: parameters.clone() };
                self.io_directives.extend(names.into_iter().map(directive));
            }
            Item::Pragma(key, value) => self.pragmas.push((key, value)),
            Item::Closure(closure) => self.closures.push(closure),
            Item::Pattern(name, roles) => self.patterns.push(Pattern { doc, name, roles }),
            Item::Confidence(weight) => self.confidence = Some(weight),
            Item::Odds(weight) => self.odds = Some(weight),
            Item::Rival(rival) => self.rivals.push(rival),
            Item::Violation(violation) => self.violations.push(Violation { doc, ..violation }),
            Item::Goal(body, span) => self.goals.push(Goal { body, span }),
            Item::Clause(clause) => self.clauses.push(Clause { doc, ..clause }),
        }
    }
}

fn refuse<T>(span: Span, message: String) -> Result<T, LexError> {
    Err(LexError { span, message })
}

pub fn subset_of(primitive: &str, name: Name) -> Item {
    let base = Name { text: primitive.into(), span: name.span };
    Item::Type(name, TypeDefinition::Subset(base))
}

pub fn keyword(expected: &str, word: &Name) -> Result<(), LexError> {
    if word.text == expected { Ok(()) } else { refuse(word.span, format!("expected `{expected}`")) }
}

/// Takes off a final `?`, which the lexer counts among a word's characters.
fn without_mark(mut name: Name) -> (Name, bool) {
    let is_marked = name.text.ends_with('?');
    name.text.truncate(name.text.len() - usize::from(is_marked));
    name.span.end -= u32::from(is_marked);
    (name, is_marked)
}

pub fn role(first: Name, second: Option<Name>, is_set: bool, is_optional: bool) -> Result<Role, LexError> {
    let is_anchor = second.is_some();
    if is_anchor {
        keyword("anchor", &first)?;
    }
    let (name, is_marked) = without_mark(second.unwrap_or(first));
    Ok(Role { name, is_anchor, is_set, is_optional: is_optional || is_marked })
}

pub fn violation(name: Name, columns: Vec<Name>, over: Option<(Name, Name, bool)>) -> Result<Item, LexError> {
    let mut violation = Violation { doc: Doc::default(), name, columns, over: None, may_be_empty: false };
    if let Some((word, relation, may_be_empty)) = over {
        keyword("over", &word)?;
        let (relation, is_marked) = without_mark(relation);
        violation.over = Some(relation);
        violation.may_be_empty = may_be_empty || is_marked;
    }
    Ok(Item::Violation(violation))
}

pub fn weight(sign: f64, digits: &str, span: Span) -> Result<Weight, LexError> {
    match digits.parse::<f64>() {
        Ok(value) => Ok(Weight { value: sign * value, span }),
        Err(_) => refuse(span, format!("`{digits}` is not a decimal number")),
    }
}

pub fn conjunction(mut choices: Vec<Vec<Literal>>, span: Span) -> Vec<Literal> {
    if choices.len() == 1 { choices.remove(0) } else { vec![Literal { kind: LiteralKind::Any(choices), span }] }
}

pub fn atom(relation: Name, is_closure: bool, arguments: Vec<Term>, end: usize) -> Atom {
    Atom { span: Span::new(relation.span.start as usize, end), relation, is_closure, arguments }
}

pub fn subsumption(lesser: Atom, greater: Atom, conditions: Vec<Literal>) -> Result<Clause, LexError> {
    if lesser.relation.text != greater.relation.text || greater.is_closure {
        return refuse(greater.relation.span, format!("only a row of `{}` can subsume another", lesser.relation.text));
    }
    let atoms = [lesser.clone(), greater].map(|atom| Literal { span: atom.span, kind: LiteralKind::Atom(atom) });
    let body = atoms.into_iter().chain(conditions).collect();
    Ok(Clause { heads: vec![lesser], body, is_subsumption: true, ..Clause::default() })
}

pub fn binary(operator: Token<'_>, left: Term, right: Term) -> Term {
    let span = Span { start: left.span.start, end: right.span.end };
    Term { kind: TermKind::Call(operator.to_string(), vec![left, right]), span }
}

pub fn unary(start: usize, operator: Token<'_>, operand: Term) -> Term {
    let span = Span::new(start, operand.span.end as usize);
    let kind = match (operator, &operand.kind) {
        (Token::Fixed("-"), TermKind::Integer(value)) => TermKind::Integer(-value),
        (Token::Fixed("-"), TermKind::Float(value)) => TermKind::Float(-value),
        _ => TermKind::Call(operator.to_string(), vec![operand]),
    };
    Term { kind, span }
}

pub fn integer(digits: &Name) -> Result<i128, LexError> {
    let message = || format!("`{}` is no number, or is too large", digits.text);
    let value = parse_integer(digits.text.strip_suffix('u').unwrap_or(&digits.text));
    value.filter(|&value| u64::try_from(value).is_ok()).map_or_else(|| refuse(digits.span, message()), Ok)
}

pub fn whole_number(digits: &Name) -> Result<TermKind, LexError> {
    let value = integer(digits)?;
    Ok(if digits.text.ends_with('u') { TermKind::Unsigned(value) } else { TermKind::Integer(value) })
}

pub fn float(digits: &Name) -> Result<TermKind, LexError> {
    match digits.text.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(TermKind::Float(value)),
        _ => refuse(digits.span, format!("`{}` is too large for a float", digits.text)),
    }
}

pub fn aggregator(word: &str) -> Option<Aggregator> {
    Some(match word {
        "count" => Aggregator::Count,
        "sum" => Aggregator::Sum,
        "min" => Aggregator::Min,
        "max" => Aggregator::Max,
        "mean" => Aggregator::Mean,
        _ => return None,
    })
}

pub fn aggregate(name: &Name, target: Option<Term>, body: Vec<Literal>) -> Result<TermKind, LexError> {
    match (aggregator(&name.text), target) {
        (Some(Aggregator::Count), None) => Ok(TermKind::Aggregate(Aggregator::Count, None, body)),
        (Some(Aggregator::Count), Some(target)) => {
            refuse(target.span, "`count` takes no value: write `count : { ... }`".into())
        }
        (Some(aggregator), Some(target)) => Ok(TermKind::Aggregate(aggregator, Some(Box::new(target)), body)),
        _ => refuse(name.span, format!("`{0}` needs a value: write `{0} x : {{ ... }}`", name.text)),
    }
}
