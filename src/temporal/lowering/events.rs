//! Event patterns as conditions on the trace facts.

use itertools::Itertools;

use super::Lowering;
use crate::lexer::quote;
use crate::temporal::ast::{
    Action, Arguments, Call, Context, Literal, Pattern, Phase, Setting, Term, below, level, mask_of,
};
use crate::temporal::names::{Name, NameKind};

/// The conditions of one rule, and a supply of variables for it.
#[derive(Default)]
struct Conditions {
    list: Vec<String>,
    variables: usize,
}

impl Conditions {
    fn fresh(&mut self, stem: &str) -> String {
        self.variables += 1;
        format!("{stem}{}", self.variables)
    }
}

/// The regular expression for a name, in which `*` is any number of `wild`.
fn expression(name: &Name, wild: &str) -> String {
    if name.kind == NameKind::Quoted {
        return regex::escape(&name.text);
    }
    let parts: Vec<String> = name.text.split('*').map(|part| regex::escape(part).replace("\\.", "[.$]")).collect();
    parts.join(&format!("{wild}*"))
}

fn class_expression(name: &Name, wild: &str) -> String {
    let package = if name.is_short() { format!("({wild}*[.$])?") } else { String::new() };
    package + &expression(name, wild)
}

fn matches(expression: &str, variable: &str) -> String {
    format!("match({}, {variable})", quote(expression))
}

impl Lowering<'_> {
    pub(super) fn events(&mut self) {
        let property = self.property;
        for (at, parameter) in property.parameters.iter().enumerate() {
            for (relation, names) in [("wanted", &parameter.types), ("excepted", &parameter.except)] {
                for name in names {
                    let mut conditions = Conditions::default();
                    is_a(&mut conditions, "object", name);
                    self.rule(&self.atom(&format!("{relation}{at}"), 0, &["object"]), &conditions.list);
                }
            }
        }
        if property.from_outside {
            self.heading("The calls that are made inside another on the same object");
            let body = "CallEvent(call, _, object), object != 0, CallEvent(outer, _, object), during(call, outer)";
            self.rule(&self.atom("inner", 0, &["call"]), &[body.into()]);
        }
        let mut last_event = None;
        for (index, (event, pattern)) in property.patterns().enumerate() {
            if last_event.replace(event) != Some(event) {
                self.heading(&format!("Event {event}: {}", property.events[event].name));
            }
            self.pattern(index, pattern);
        }
    }

    fn pattern(&mut self, index: usize, pattern: &Pattern) {
        let conditions = &mut Conditions::default();
        // What `by` and `within` speak of. A call's end has the context of its beginning.
        let mut subject = "t".to_owned();
        match &pattern.action {
            Action::Call(call, phase) => {
                match phase {
                    Phase::Entry => {}
                    Phase::Return(term) => {
                        conditions.list.push("ReturnEvent(t, call, _, _)".into());
                        self.value(conditions, term, "Event", "t");
                    }
                    Phase::Throw(term) => {
                        conditions.list.push("ThrowEvent(t, call, _, _, thrown)".into());
                        self.object(conditions, term, "thrown");
                    }
                }
                if !matches!(phase, Phase::Entry) {
                    subject = "call".into();
                }
                self.call(conditions, call, &subject);
                if self.property.from_outside {
                    conditions.list.push(format!("!{}", self.atom("inner", 0, &[&subject])));
                }
            }
            Action::Write { holder, field, value } => {
                conditions.list.push("WriteEvent(t, field, holder)".into());
                conditions.list.push(matches(&format!(".*#{}", expression(field, ".")), "field"));
                self.holder(conditions, holder, "holder", "field");
                self.value(conditions, value, "Event", "t");
            }
            Action::Collected(term) => {
                conditions.list.push("CollectEvent(t, object)".into());
                self.object(conditions, term, "object");
            }
        }
        for (number, context) in pattern.context.iter().enumerate() {
            if context.negated {
                let mask = mask_of(context.terms());
                let unwanted = self.atom(&format!("context{index}_{number}"), mask, &[&subject]);
                let mut own = Conditions { list: conditions.list.clone(), variables: conditions.variables };
                self.context(&mut own, context, &subject);
                self.rule(&unwanted, &own.list);
                conditions.list.push(format!("!{unwanted}"));
            } else {
                subject = self.context(conditions, context, &subject);
            }
        }
        match &pattern.thread {
            &Term::Parameter(at) => conditions.list.push(format!("Event(t, _, {})", self.variable(at))),
            Term::Literal(Literal::Text(name)) => conditions.list.push(format!("Event(t, _, {})", quote(name))),
            _ => {}
        }
        for at in (0..level(pattern.mask)).filter(|at| pattern.mask & (1 << at) != 0) {
            let (parameter, variable) = (&self.property.parameters[at], self.variable(at));
            if !parameter.types.is_empty() {
                conditions.list.push(self.atom(&format!("wanted{at}"), 0, &[&variable]));
            }
            if !parameter.except.is_empty() {
                conditions.list.push(format!("!{}", self.atom(&format!("excepted{at}"), 0, &[&variable])));
            }
            conditions.list.extend(self.distinct(pattern.mask & below(at), at));
        }
        self.rule(&self.matched(index, pattern.mask), &conditions.list);
    }

    /// Returns what the next context speaks of.
    fn context(&self, conditions: &mut Conditions, context: &Context, subject: &str) -> String {
        match &context.setting {
            Setting::By(Term::Anything) => subject.to_owned(),
            Setting::By(term) => {
                let (method, object) = (conditions.fresh("caller"), conditions.fresh("object"));
                conditions.list.push(format!("EventCaller({subject}, {method}, {object}, _, _)"));
                self.holder(conditions, term, &object, &method);
                subject.to_owned()
            }
            Setting::Within { call, direct } => {
                let outer = conditions.fresh("outer");
                self.call(conditions, call, &outer);
                conditions.list.push(format!("{}({subject}, {outer})", if *direct { "EventParent" } else { "during" }));
                outer
            }
        }
    }

    fn call(&self, conditions: &mut Conditions, call: &Call, time: &str) {
        let [method, receiver, signature] = ["method", "receiver", "signature"].map(|stem| conditions.fresh(stem));
        let terms = call.arguments.placed(0).0;
        let declared =
            |term: &Term| if let Term::Type(name) = term { class_expression(name, "[^,]") } else { "[^,]+".into() };
        let declared = terms.iter().map(declared).join(",");
        let parameters = match call.arguments {
            Arguments::Exactly(_) => declared,
            Arguments::First(_) if !terms.is_empty() => declared + "(,.*)?",
            Arguments::First(_) => ".*".into(),
            Arguments::Some(_) => ".+".into(),
        };
        conditions.list.extend([
            format!("RuntimeMethod({method}, _, _, {signature})"),
            matches(&format!("{}\\({parameters}\\)", expression(&call.method, "[^(]")), &signature),
            format!("CallEvent({time}, {method}, {receiver})"),
        ]);
        self.holder(conditions, &call.receiver, &receiver, &method);
        for (at, term) in terms.iter().enumerate().filter(|(_, term)| !matches!(term, Term::Type(_))) {
            let place = if matches!(call.arguments, Arguments::Some(_)) { "_".into() } else { at.to_string() };
            self.value(conditions, term, "Argument", &format!("{time}, {place}"));
        }
    }

    /// An object, or where there is none the class of the static `member`.
    fn holder(&self, conditions: &mut Conditions, term: &Term, object: &str, member: &str) {
        let Term::Type(name) = term else { return self.object(conditions, term, object) };
        let start = conditions.list.len();
        is_a(conditions, object, name);
        let is_instance = conditions.list.split_off(start).join(", ");
        let is_static = matches(&format!("{}#.*", class_expression(name, "[^#]")), member);
        conditions.list.push(format!("({is_instance} ; {object} = 0, {is_static})"));
    }

    /// What the relation `{family}Object` or `{family}Value` has at `key`.
    fn value(&self, conditions: &mut Conditions, term: &Term, family: &str, key: &str) {
        match term {
            Term::Anything => {}
            Term::Literal(Literal::Boolean(truth)) => {
                conditions.list.push(format!("{family}Value({key}, \"{truth}\")"))
            }
            Term::Literal(Literal::Integer(number)) => {
                conditions.list.push(format!("{family}Value({key}, \"{number}\")"))
            }
            _ => {
                let object = conditions.fresh("object");
                conditions.list.push(format!("{family}Object({key}, {object})"));
                self.object(conditions, term, &object);
            }
        }
    }

    fn object(&self, conditions: &mut Conditions, term: &Term, object: &str) {
        match term {
            Term::Anything => {}
            &Term::Parameter(at) => conditions.list.push(format!("{} = {object}, {object} != 0", self.variable(at))),
            Term::Type(name) => is_a(conditions, object, name),
            Term::NotNull => conditions.list.push(format!("{object} != 0")),
            Term::Literal(Literal::Null) => conditions.list.push(format!("{object} = 0")),
            Term::Literal(Literal::Text(text)) => {
                conditions.list.push(format!("ObjectText({object}, {})", quote(text)))
            }
            Term::Literal(Literal::Boolean(_) | Literal::Integer(_)) => conditions.list.push(format!("{object} < 0")),
        }
    }
}

fn is_a(conditions: &mut Conditions, object: &str, name: &Name) {
    let (class, parent) = (conditions.fresh("class"), conditions.fresh("super"));
    conditions.list.push(format!("ObjectClass({object}, {class}), RuntimeSubtype({class}, {parent})"));
    conditions.list.push(matches(&class_expression(name, "."), &parent));
}
