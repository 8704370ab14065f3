//! The grammar's actions: names are resolved and checked as they are read.

use std::mem::take;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::ast::*;
use super::names::{Name, NameKind};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::facts::names::is_primitive;

pub type Spanned<T> = (T, Span);

const MAX_OPERATORS: usize = 1000;
const MAX_CONTEXTS: usize = 4;
const MAX_ERRORS: usize = 20;

pub struct Builder {
    source: Arc<Source>,
    errors: Vec<Diagnostic>,
    names: FxHashMap<String, Span>,
    draft: Draft,
}

/// The property that is being read.
#[derive(Default)]
struct Draft {
    purpose: Purpose,
    name: Spanned<String>,
    parameters: Vec<Parameter>,
    /// The parameters that are used as objects.
    objects: Mask,
    events: Vec<Event>,
    event_indices: FxHashMap<String, usize>,
    nodes: Vec<Node>,
    parts: Vec<Part>,
    machine: Machine,
    states: FxHashMap<String, Spanned<usize>>,
}

impl Builder {
    pub fn new(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), errors: Vec::new(), names: FxHashMap::default(), draft: Draft::default() }
    }

    pub fn into_errors(self) -> Vec<Diagnostic> {
        self.errors
    }

    fn report(&mut self, error: Diagnostic, span: Span) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error.at(&self.source, span, ""));
        }
    }

    fn fail(&mut self, code: &'static str, message: impl Into<String>, span: Span) {
        self.report(Diagnostic::error(code, message), span);
    }

    pub fn begin(&mut self, purpose: Purpose, (name, span): Spanned<&str>) {
        if self.names.insert(name.to_owned(), span).is_some() {
            self.fail("duplicate-name", format!("`{name}` is stated twice"), span);
        }
        self.draft = Draft { purpose, name: (name.to_owned(), span), ..Draft::default() };
    }

    pub fn finish(&mut self, start: usize, variants: Vec<String>, from_outside: bool, body: Body) -> Property {
        let Draft { purpose, name: (name, span), parameters, objects, events, .. } = take(&mut self.draft);
        let before = self.source.text[..start].trim_end().lines().rev();
        let mut lines: Vec<&str> = before.map_while(|line| Some(line.trim().strip_prefix("///")?.trim())).collect();
        lines.reverse();
        let sentence = (!lines.is_empty()).then(|| lines.join(" "));
        let property = Property { purpose, name, span, sentence, parameters, variants, events, from_outside, body };
        if self.errors.is_empty() {
            self.check(&property, objects);
        }
        property
    }

    fn check(&mut self, property: &Property, objects: Mask) {
        if property.events.is_empty() {
            self.fail("no-events", format!("`{}` names no event", property.name), property.span);
        }
        if !property.variants.is_empty() && matches!(property.purpose, Purpose::Property | Purpose::Trigger) {
            self.fail("misplaced", "only a `behavior` can be `for` variants of a pattern", property.span);
        }
        for (at, Parameter { name, span, is_thread, types, except, .. }) in property.parameters.iter().enumerate() {
            if *is_thread && (objects & (1 << at) != 0 || !types.is_empty() || !except.is_empty()) {
                self.fail("misplaced", format!("`{name}` is a thread, so it is no object and has no class"), *span);
            }
            if !property.patterns().any(|(event, pattern)| property.binds(event, pattern.mask, at)) {
                let error = match at {
                    0 => Diagnostic::error("unbound-parameter", format!("no event starts an instance for `{name}`")),
                    _ => Diagnostic::error(
                        "unbound-parameter",
                        format!("no event ties `{name}` to an earlier parameter"),
                    )
                    .help("objects join an instance in the order of the parameters, by an event that names both"),
                };
                self.report(error, *span);
            }
        }
        let looks_back = |node: &Node| matches!(node, Node::Previously(_) | Node::Since(..));
        if property.purpose != Purpose::Property
            && !matches!(&property.body, Body::Formula(formula) if !formula.nodes.iter().any(looks_back))
        {
            self.fail("misplaced", "a pattern's behaviour is an `assert` with future operators only", property.span);
        }
    }

    pub fn parameter(&mut self, (name, span): Spanned<&str>, is_any: bool, types: Vec<Name>, except: Vec<Name>) {
        let earlier = &self.draft.parameters;
        if earlier.len() == MAX_PARAMETERS {
            return self.fail("limit", format!("a property has at most {MAX_PARAMETERS} parameters"), span);
        } else if name == "_" || earlier.iter().any(|parameter| parameter.name == name) {
            self.fail("duplicate-name", format!("the name `{name}` is taken"), span);
        } else if earlier.last().map_or(is_any, |last| last.is_any && !is_any) {
            self.fail("misplaced", "parameters marked `any` come last, after one that is not", span);
        }
        let (name, is_swappable, is_thread) = (name.to_owned(), false, false);
        self.draft.parameters.push(Parameter { name, span, is_any, is_swappable, is_thread, types, except });
    }

    /// For the last parameter.
    pub fn make_swappable(&mut self, span: Span) {
        if self.draft.purpose != Purpose::Sign {
            self.fail("misplaced", "`+` marks a parameter of an `and behavior` or an `or behavior`", span);
        }
        self.draft.parameters.last_mut().into_iter().for_each(|parameter| parameter.is_swappable = true);
    }

    pub fn type_name(&mut self, (written, span): Spanned<&str>) -> Name {
        let name = Name::read(written, span);
        if name.kind == NameKind::Role && self.draft.purpose == Purpose::Property {
            self.fail("misplaced", "roles have a meaning only in a pattern's `behavior`", span);
        }
        name
    }

    pub fn term(&mut self, (written, span): Spanned<&str>) -> Term {
        if let Some(at) = self.draft.parameters.iter().position(|parameter| parameter.name == written) {
            return Term::Parameter(at);
        } else if written == "_" {
            return Term::Anything;
        }
        let is_type = written.contains(['.', '@', '`', '[']) || written.starts_with(char::is_uppercase);
        if !is_type && !is_primitive(written) {
            let error = Diagnostic::error("unknown-parameter", format!("`{written}` is not a parameter"))
                .suggest(written, self.draft.parameters.iter().map(|parameter| parameter.name.as_str()))
                .help("write `_` for any value, and a class in backticks if its name starts in lower case");
            self.report(error, span);
        }
        Term::Type(self.type_name((written, span)))
    }

    pub fn integer(&mut self, is_negative: bool, (digits, span): Spanned<&str>) -> Term {
        let number = format!("{}{digits}", if is_negative { "-" } else { "" }).parse().unwrap_or_else(|_| {
            self.fail("syntax", format!("`{digits}` is not a decimal number of 64 bits"), span);
            0
        });
        Term::Literal(Literal::Integer(number))
    }

    /// Splits `holder.member` at its last dot outside backticks.
    pub fn member(&mut self, (written, span): Spanned<&str>) -> (Term, Name) {
        let quoted_from = written.strip_suffix('`').and_then(|rest| rest.rfind('`'));
        let dot = written[..quoted_from.unwrap_or(written.len())].rfind('.');
        let Some(dot) = dot.filter(|_| !written.ends_with(']')) else {
            self.fail("syntax", "expected an object or a class, a dot, and a member, such as `s.close`", span);
            return (Term::Anything, Name::anything());
        };
        let middle = span.start as usize + dot;
        let holder = self.term((&written[..dot], Span::new(span.start as usize, middle)));
        let member = if &written[dot + 1..] == "new" { "<init>" } else { &written[dot + 1..] };
        (holder, self.type_name((member, Span::new(middle + 1, span.end as usize))))
    }

    /// In `arguments`, `None` is `..`.
    pub fn call(&mut self, method: Spanned<&str>, arguments: Option<Spanned<Vec<Option<Term>>>>) -> Call {
        let (receiver, method) = self.member(method);
        let (written, span) = arguments.unwrap_or_default();
        let terms: Vec<Term> = written.iter().flatten().cloned().collect();
        let arguments = match (written.len() - terms.len(), written.as_slice()) {
            (0, _) => Arguments::Exactly(terms),
            (1, [.., None]) => Arguments::First(terms),
            (2, [None, Some(term), None]) if !matches!(term, Term::Type(_) | Term::Anything) => {
                Arguments::Some(term.clone())
            }
            _ => {
                self.fail(
                    "syntax",
                    "`..` stands last, as in `(a, ..)`, or around one value, as in `(.., a, ..)`",
                    span,
                );
                Arguments::Exactly(terms)
            }
        };
        Call { receiver, method, arguments }
    }

    pub fn pattern(&mut self, action: Action, context: Vec<Context>, thread: Option<Term>, span: Span) -> Pattern {
        let thread = thread.unwrap_or(Term::Anything);
        match thread {
            Term::Parameter(at) => self.draft.parameters[at].is_thread = true,
            Term::Anything | Term::Literal(Literal::Text(_)) => {}
            _ => self.fail("syntax", "a thread is a parameter, or its name in quotes", span),
        }
        let mut mask = mask_of(action.terms());
        for context in &context {
            let named = mask_of(context.terms());
            if context.negated && named & !mask != 0 {
                let name = &self.draft.parameters[level(named & !mask) - 1].name;
                let message = format!("the event must name `{name}` before it does so after `not`");
                self.fail("unbound-parameter", message, span);
            }
            mask |= named;
        }
        self.draft.objects |= mask;
        mask |= thread.mask();
        if context.len() > MAX_CONTEXTS {
            self.fail("limit", format!("an event has at most {MAX_CONTEXTS} of `by` and `within`"), span);
        }
        let has_place = !context.is_empty() || !matches!(thread, Term::Anything);
        if has_place && matches!(action, Action::Collected(_)) {
            self.fail("syntax", "an object is collected in no thread and by no caller", span);
        }
        Pattern { action, context, thread, mask }
    }

    pub fn declare(&mut self, (name, span): Spanned<&str>, is_starting: bool, patterns: Vec<Pattern>) {
        if self.draft.event_indices.insert(name.to_owned(), self.draft.events.len()).is_some() {
            self.fail("duplicate-name", format!("the event `{name}` is declared twice"), span);
        }
        if is_starting && patterns.iter().any(|pattern| pattern.mask & 1 == 0) {
            self.fail("unbound-parameter", "a starting event must name the first parameter", span);
        }
        self.draft.events.push(Event { name: name.to_owned(), is_starting, patterns });
    }

    pub fn named(&mut self, (name, span): Spanned<&str>) -> usize {
        let index = self.draft.event_indices.get(name).copied();
        if index.is_none() && self.errors.len() < MAX_ERRORS {
            let known = self.draft.events.iter().map(|event| event.name.as_str());
            let error =
                Diagnostic::error("unknown-event", format!("no event `{name}` is declared")).suggest(name, known);
            self.report(error, span);
        }
        index.unwrap_or_default()
    }

    pub fn inline(&mut self, (pattern, span): Spanned<Pattern>) -> usize {
        let name = self.source.text[span.range()].split_whitespace().join(" ");
        let Draft { events, event_indices, .. } = &mut self.draft;
        *event_indices.entry(name.clone()).or_insert_with(|| {
            events.push(Event { name, is_starting: false, patterns: vec![pattern] });
            events.len() - 1
        })
    }

    pub fn node(&mut self, node: Node) -> usize {
        let nodes = &mut self.draft.nodes;
        nodes.iter().take(MAX_OPERATORS).position(|&known| known == node).unwrap_or_else(|| {
            nodes.push(node);
            nodes.len() - 1
        })
    }

    pub fn not(&mut self, operand: usize) -> usize {
        match self.draft.nodes[operand] {
            Node::Not(negated) => negated,
            _ => self.node(Node::Not(operand)),
        }
    }

    fn neither(&mut self, a: usize, b: usize) -> usize {
        let both = Node::And(self.not(a), self.not(b));
        self.node(both)
    }

    pub fn or(&mut self, a: usize, b: usize) -> usize {
        let neither = self.neither(a, b);
        self.not(neither)
    }

    pub fn unless(&mut self, a: usize, b: usize) -> usize {
        let breaks = Node::Until(self.not(b), self.neither(a, b));
        let breaks = self.node(breaks);
        self.not(breaks)
    }

    /// `eventually` or `once`, by `direction`.
    pub fn sometime(&mut self, direction: fn(usize, usize) -> Node, operand: usize) -> usize {
        let truth = self.node(Node::True);
        self.node(direction(truth, operand))
    }

    /// `always` or `historically`, by `direction`.
    pub fn throughout(&mut self, direction: fn(usize, usize) -> Node, operand: usize) -> usize {
        let opposite = self.not(operand);
        let fails = self.sometime(direction, opposite);
        self.not(fails)
    }

    pub fn formula(&mut self, root: usize) -> Formula {
        self.limit_size(self.draft.nodes.len());
        Formula { nodes: take(&mut self.draft.nodes), root }
    }

    pub fn part(&mut self, part: Part) -> usize {
        self.draft.parts.push(part);
        self.draft.parts.len() - 1
    }

    pub fn regex(&mut self) -> Regex {
        self.limit_size(self.draft.parts.len());
        take(&mut self.draft.parts)
    }

    fn limit_size(&mut self, size: usize) {
        if size > MAX_OPERATORS {
            self.fail("limit", format!("this has more than the limit of {MAX_OPERATORS} operators"), self.draft.name.1);
        }
    }

    pub fn state(&mut self, name: String, span: Span) -> usize {
        let Draft { states, machine, .. } = &mut self.draft;
        let known = states.entry(name.clone()).or_insert_with(|| {
            machine.states.push(name);
            (machine.states.len() - 1, span)
        });
        known.0
    }

    pub fn machine_so_far(&mut self) -> &mut Machine {
        &mut self.draft.machine
    }

    pub fn machine(&mut self, keyword: Span) -> Machine {
        let mut machine = take(&mut self.draft.machine);
        if machine.initial.is_empty() || machine.transitions.is_empty() {
            self.fail("empty-machine", "a machine needs an `initial` state and a transition", keyword);
            return machine;
        }
        let mut is_entered = vec![false; machine.states.len()];
        machine.transitions.iter().filter(|step| step.from != step.to).for_each(|step| is_entered[step.to] = true);
        machine.initial.iter().for_each(|&state| is_entered[state] = true);
        for (name, _) in machine.states.iter().zip(is_entered).filter(|(_, is_entered)| !is_entered).take(MAX_ERRORS) {
            let error = Diagnostic::error("unreachable-state", format!("nothing leads to the state `{name}`"))
                .suggest(name, machine.states.iter().map(String::as_str).filter(|other| other != name));
            self.report(error, self.draft.states[name].1);
        }
        if machine.finals.is_empty() {
            machine.finals = (0..machine.states.len()).collect();
        }
        machine
    }
}
