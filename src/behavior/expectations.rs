//! The calls by which a run shows a behaviour, as the lines that a saved test asserts; `jvm/saved/Calls.java` reads them.

use itertools::Itertools;

use super::replay::Match;
use super::{Behaviors, Evidence};
use crate::diagnostic::Result;
use crate::facts::names::is_jdk;
use crate::temporal::Property;
use crate::trace::{Call, Catalog, Event, Object, Reader, Value, What};

/// What a test must do, in this order, to show one property.
pub struct Expectation {
    pub claim: String,
    pub steps: Vec<String>,
}

struct Writer<'w> {
    property: &'w Property,
    matched: &'w Match,
    steps: Vec<String>,
}

impl Behaviors {
    /// For the behaviour and the sign that `evidence` has from the run that `reader` reads again.
    pub fn expectations(&self, candidate: usize, evidence: &Evidence, reader: &mut Reader) -> Result<Vec<Expectation>> {
        let shown = evidence.matches.iter().unique_by(|(place, _)| *place == 0);
        let writer =
            |(place, matched)| Some(Writer { property: self.property(candidate, place)?, matched, steps: Vec::new() });
        let mut writers: Vec<_> = shown.filter_map(|(place, matched)| writer((*place, matched))).collect();
        while let Some(event) = reader.next_event()? {
            writers.iter_mut().for_each(|writer| writer.write(&event));
        }
        let claim = |property: &Property| property.sentence.clone().unwrap_or_else(|| property.name.replace('_', " "));
        Ok(writers.into_iter().map(|it| Expectation { claim: claim(it.property), steps: it.steps }).collect())
    }
}

impl Writer<'_> {
    fn name_of(&self, object: Option<Object>) -> Option<&str> {
        let at = self.matched.objects.iter().position(|&id| id.is_some() && id == object.map(|object| object.id))?;
        Some(&self.property.parameters[at].name)
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Null => "null".into(),
            Value::Bool(truth) => truth.to_string(),
            _ => self.name_of(value.object()).unwrap_or("_").into(),
        }
    }

    fn call(&self, call: &Call, catalog: &Catalog) -> String {
        format!("{}.{}", self.name_of(call.receiver).unwrap_or("_"), catalog[call.method].simple_name)
    }

    fn write(&mut self, event: &Event<'_>) {
        let catalog = event.catalog;
        let Some(&(_, name)) = self.matched.steps.iter().find(|(index, _)| *index == event.index) else { return };
        // The JDK's own code is not watched.
        let is_watched = |call: &Call| {
            !is_jdk(catalog[catalog[call.method].class].name.as_str())
                || call.receiver.is_some_and(|it| catalog[it.class].name.as_str().contains("$$Lambda"))
        };
        let mut step = match event.what {
            What::Call(call) | What::Return(call, _) if is_watched(call) => {
                let given = event.args.iter().filter_map(|argument| self.name_of(argument.object())).join(", ");
                format!("{}({given})", self.call(call, catalog))
            }
            What::Write(write) => {
                let holder = self.name_of(write.target).unwrap_or("_");
                format!("{holder}.{} := {}", catalog[write.field].simple_name, self.value(write.value))
            }
            _ => return,
        };
        if let What::Return(_, result) = event.what {
            step = format!("{} returns {}", step.split('(').next().unwrap_or_default(), self.value(result));
        }
        let has_context = self.property.events[name].patterns.iter().any(|it| it.context.iter().any(|it| !it.negated));
        let own = event.call().and_then(|call| call.receiver);
        let is_named = |call: &&Call| self.name_of(call.receiver).is_some() && call.receiver != own;
        let mut outer = event.open_calls().rev().skip(event.call().is_some().into());
        if let Some(around) = outer.clone().find(is_named).or(outer.next()).filter(|_| has_context) {
            step = format!("{step} within {}", self.call(around, catalog));
        }
        self.steps.push(step);
    }
}
