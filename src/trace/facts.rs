//! A trace as the relations of the schema.

use std::ops::Range;
use std::sync::LazyLock;

use super::demand::Members;
use super::{Call, Caller, Catalog, ClassId, Datum, Event, Object, Reader, Value, What, grown};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::{LAYOUTS, Row, rows};
use crate::relation;
use crate::symbol::{Symbol, sym};

/// The places of the relations of a trace among those of the schema.
const PLACES: Range<usize> = rows::Event::INDEX..rows::RuntimeMethod::SECTION.end;
const OBJECT_CLASS: usize = rows::ObjectClass::INDEX - PLACES.start;

pub static RELATIONS: LazyLock<Vec<&str>> = LazyLock::new(|| LAYOUTS[PLACES].iter().map(|it| it.name).collect());

#[derive(Default)]
pub struct Wanted {
    /// Names that are not those of trace relations are passed over.
    pub relations: Vec<String>,
    pub members: Members,
    /// The most memory that the tables may take, in bytes.
    pub max_memory: Option<usize>,
}

/// A bit for each relation.
type Relations = u32;

struct Loader<'w> {
    wanted: &'w Wanted,
    /// Those that take rows for the event at hand.
    active: Relations,
    /// The same for each method and each field, once asked.
    by_member: [Vec<Option<Relations>>; 2],
    /// The cells of each relation that is wanted.
    tables: Vec<Option<Vec<relation::Value>>>,
    /// For each thread, its open calls and the relations that take them.
    open: Vec<Vec<(u32, Relations)>>,
    /// By slot: the object's id, the place of its class in `ObjectClass`, and whether its text is loaded.
    objects: Vec<(u32, usize, bool)>,
}

/// The cells of each relation that is wanted.
pub fn load(reader: &mut Reader, wanted: &Wanted) -> Result<Vec<(&'static str, Vec<relation::Value>)>> {
    let tables = RELATIONS.iter().map(|name| wanted.relations.iter().any(|it| it == name).then(Vec::new)).collect();
    let (by_member, open, objects) = Default::default();
    let mut loader = Loader { wanted, active: 0, by_member, tables, open, objects };
    let memberless = wanted.relations_for(None);
    while let Some(event) = reader.next_event()? {
        if event.index % (1 << 16) == 0 {
            loader.check_size(event.index)?;
        }
        loader.active = loader.relations_for(&event).unwrap_or(memberless);
        loader.event(&event);
    }
    let last = reader.events_read() as u32;
    for (call, relations) in std::mem::take(&mut loader.open).concat() {
        loader.active = relations;
        loader.add(|| rows::CallEnd { call, end: last + 1 });
    }
    loader.active = memberless;
    loader.add(|| rows::LastEvent { event: last });
    loader.catalog(reader.catalog());
    Ok(RELATIONS.iter().zip(loader.tables).filter_map(|(&name, cells)| Some((name, cells?))).collect())
}

impl Wanted {
    fn relations_for(&self, member: Option<Symbol>) -> Relations {
        let takes = |name: &str| self.members.get(name).is_none_or(|only| member.is_some_and(|it| only.contains(&it)));
        RELATIONS.iter().enumerate().map(|(bit, name)| Relations::from(takes(name)) << bit).sum()
    }
}

impl Loader<'_> {
    /// `None` for an event of no method or field.
    #[inline]
    fn relations_for(&mut self, event: &Event) -> Option<Relations> {
        let (table, id, name) = match event.what {
            What::Write(write) => (1, write.field.0, event.catalog[write.field].name),
            _ => event.call().map(|call| (0, call.method.0, event.catalog[call.method].name))?,
        };
        Some(
            *grown(&mut self.by_member[table], id as usize)
                .get_or_insert_with(|| self.wanted.relations_for(Some(name))),
        )
    }

    fn check_size(&self, events: u64) -> Result<()> {
        let bytes = self.tables.iter().flatten().map(|cells| size_of_val(&cells[..])).sum::<usize>();
        let cause = match self.wanted.max_memory {
            _ if events >= i32::MAX as u64 - (1 << 16) => "it has more events than a number holds".to_owned(),
            Some(limit) if bytes > limit => format!("its first {events} events fill the {} MiB allowed", limit >> 20),
            _ => return Ok(()),
        };
        let error = Diagnostic::error("trace-too-large", format!("cannot load the trace as facts: {cause}"));
        Err(error.help("name the method or field in the goal, record fewer classes, or use `trace check`"))
    }

    #[inline]
    fn add<R: Row>(&mut self, row: impl FnOnce() -> R) {
        let place = R::INDEX - PLACES.start;
        if let Some(cells) = self.tables[place].as_mut().filter(|_| self.active >> place & 1 != 0) {
            row().write(cells);
        }
    }

    fn event(&mut self, next: &Event) {
        let (event, catalog) = (next.index as u32, next.catalog);
        let kind = || match next.what {
            What::Call(_) => sym!("call"),
            What::Return(..) => sym!("return"),
            _ => Symbol::intern(next.kind().name()),
        };
        self.add(|| rows::Event { event, kind: kind(), thread: catalog[next.thread].name });
        match next.what {
            What::Call(call) => self.call(next, call),
            What::Return(call, value) => {
                let (call, method, receiver) = self.end(next, call);
                self.add(|| rows::ReturnEvent { event, call, method, receiver });
                self.value(event, value, catalog);
            }
            What::Throw(call, exception) => {
                let ((call, method, receiver), exception) = (self.end(next, call), self.object(exception, catalog));
                self.add(|| rows::ThrowEvent { event, call, method, receiver, exception });
            }
            What::Write(write) => {
                let target = self.object(write.target, catalog);
                self.add(|| rows::WriteEvent { event, field: catalog[write.field].name, target });
                self.value(event, write.value, catalog);
            }
            What::Collect(object) => {
                let object = self.object(Some(object), catalog);
                self.add(|| rows::CollectEvent { event, object });
            }
        }
        let Caller { call, method, object, line } = next.caller();
        if call != 0 {
            self.add(|| rows::EventParent { event, call: call as u32 });
        }
        if let Some(method) = method.map(|method| &catalog[method]) {
            let object = self.object(object, catalog);
            let file = || catalog[method.class].file.filter(|_| line != 0).unwrap_or_default();
            self.add(|| rows::EventCaller { event, caller: method.name, object, file: file(), line: line as i32 });
        }
    }

    fn call(&mut self, next: &Event, call: &Call) {
        let (event, catalog) = (call.index as u32, next.catalog);
        let (method, receiver) = (catalog[call.method].name, self.object(call.receiver, catalog));
        self.add(|| rows::CallEvent { event, method, receiver });
        if call.constructs {
            self.add(|| rows::NewEvent { event, constructor: method, object: receiver });
        }
        grown(&mut self.open, next.thread.0 as usize).push((event, self.active));
        for (index, &argument) in (0..).zip(next.args) {
            if let Value::Object(_) | Value::Null = argument {
                let object = self.object(argument.object(), catalog);
                self.add(|| rows::ArgumentObject { call: event, index, object });
            } else {
                self.add(|| rows::ArgumentValue { call: event, index, value: spelled(argument) });
            }
        }
    }

    fn end(&mut self, event: &Event, call: &Call) -> (u32, Symbol, u32) {
        self.open[event.thread.0 as usize].pop();
        self.add(|| rows::CallEnd { call: call.index as u32, end: event.index as u32 });
        (call.index as u32, event.catalog[call.method].name, self.object(call.receiver, event.catalog))
    }

    fn value(&mut self, event: u32, value: Value, catalog: &Catalog) {
        match value {
            Value::Void => {}
            Value::Object(_) | Value::Null => {
                let object = self.object(value.object(), catalog);
                self.add(|| rows::EventObject { event, object });
            }
            _ => self.add(|| rows::EventValue { event, value: spelled(value) }),
        }
    }

    /// Describes the object if need be, and returns its id.
    fn object(&mut self, object: Option<Object>, catalog: &Catalog) -> u32 {
        let Some(object) = object else { return 0 };
        let slot = object.slot as usize;
        if grown(&mut self.objects, slot).0 != object.id {
            self.add(|| rows::ObjectClass { object: object.id, class: catalog[object.class].name });
            let end = self.tables[OBJECT_CLASS].as_ref().map_or(0, Vec::len);
            self.objects[slot] = (object.id, end.saturating_sub(1), false);
        }
        if let Some(cells) = &mut self.tables[OBJECT_CLASS] {
            cells[self.objects[slot].1] = catalog[object.class].name.id();
        }
        if let Some(text) = catalog.text(object).filter(|_| !self.objects[slot].2) {
            self.objects[slot].2 = true;
            self.add(|| rows::ObjectText { object: object.id, text: Symbol::intern(text) });
        }
        object.id
    }

    fn catalog(&mut self, catalog: &Catalog) {
        for (id, class) in (0..).map(ClassId).zip(&catalog.classes) {
            for parent in catalog.ancestry(id) {
                self.add(|| rows::RuntimeSubtype { class: class.name, super_: catalog[parent].name });
            }
            for field in class.fields.iter().map(|&field| &catalog[field]) {
                self.add(|| rows::RuntimeField { class: class.name, field: field.name, type_: field.type_name });
            }
        }
        for method in catalog.methods.iter().filter(|method| !method.name.as_str().is_empty()) {
            let (class, name) = (catalog[method.class].name, method.simple_name);
            self.add(|| rows::RuntimeMethod { method: method.name, class, name, signature: method.signature });
        }
    }
}

fn spelled(primitive: Value) -> Symbol {
    Symbol::intern(&Datum::of(primitive).map(|datum| datum.to_string()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::datalog::Engine;
    use crate::diagnostic::Source;
    use crate::relation::Table;
    use crate::trace::demand;

    /// The answers to `goal` and the rows that were loaded for it, if only what it is about is.
    fn ask(goal: &str, is_lazy: bool) -> (Table, usize) {
        let text = "event,method,field,object,args,value
            call,A#f(A),,@1,@2,
            invoke,A#g(int),,@2,5,true
            write,,A#n,@1,,7
            invoke,A#g(int),,@1,6,false
            return,,,,,
            collect,,,@2,,
            call,A#f(A),,@1,null,
            call,A#h(),,@1,,";
        let mut engine = Engine::new();
        engine.declare(&crate::facts::schema()).unwrap();
        let goal = engine.goal(&Source::new("goal", goal)).unwrap();
        let members = if is_lazy { demand::members(&engine.conjunctions(&goal).unwrap()) } else { Members::default() };
        let wanted = Wanted { relations: engine.needs(&goal).unwrap(), members, max_memory: None };
        let tables = load(&mut Reader::new("t", text.as_bytes()).unwrap(), &wanted).unwrap();
        let width = |name| engine.fact_info(name).unwrap().columns.len();
        let rows = tables.iter().map(|(name, cells)| cells.len() / width(name)).sum();
        tables.into_iter().for_each(|(name, cells)| engine.insert_cells(name, cells).unwrap());
        (engine.query(&goal).unwrap().sorted(), rows)
    }

    #[test]
    fn a_goal_that_names_its_members_loads_only_their_events() {
        for (goal, answers, rows) in [
            (r#"CallEvent(e, "A#g(int)", o)"#, 2, 2),
            (r#"m = "A#g(int)", CallEvent(e, m, _), ArgumentValue(e, 0, v), Event(e, _, t)"#, 2, 8),
            (r#"CallEvent(e, "A#f(A)", _), CallEnd(e, end)"#, 2, 4),
            (r#"CallEvent(e, "A#f(A)", _), !ReturnEvent(_, e, _, _)"#, 1, 3),
            (r#"WriteEvent(e, "A#n", o), EventValue(e, v), ObjectClass(o, c)"#, 1, 4),
            (r#"CallEvent(e, "A#f(A)", _), n = count : { ArgumentObject(e, _, _) }"#, 2, 4),
            // Here the other events matter too.
            (r#"CallEvent(e, "A#f(A)", _), EventParent(inner, e), CallEvent(inner, m, _)"#, 3, 11),
            (r#"Event(e, "call", _), !CallEvent(e, "A#g(int)", _)"#, 3, 12),
            (r#"CallEvent(e, "A#h()", _), n = count : { CallEvent(_, _, 1) }"#, 1, 5),
        ] {
            let (lazy, loaded) = ask(goal, true);
            assert_eq!((lazy.len(), loaded), (answers, rows), "{goal}");
            assert_eq!(lazy, ask(goal, false).0, "{goal}");
        }
    }

    #[test]
    fn only_what_is_wanted_is_loaded_and_an_open_call_ends_past_the_end() {
        let text = "event,method,object\ninvoke,A#f(),@1\ncall,A#g(),@2\ninvoke,A#f(),@3\n";
        let relations = ["CallEnd", "Class"].map(String::from).to_vec();
        let wanted = Wanted { relations, ..Wanted::default() };
        let tables = load(&mut Reader::new("t", text.as_bytes()).unwrap(), &wanted).unwrap();
        assert_eq!(tables, [("CallEnd", vec![1, 2, 4, 5, 3, 6])]);
    }
}
