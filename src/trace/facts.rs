//! A trace as the relations of the schema.

use super::{Call, Caller, Catalog, ClassId, Datum, Event, Object, Reader, Value, What};
use crate::diagnostic::{Diagnostic, Result};
use crate::relation::{self, Column, Kind, Table};
use crate::symbol::{Symbol, sym};

macro_rules! relations {
    ($($name:ident($($column:ident: $kind:ident),*))*) => {
        #[derive(Clone, Copy)]
        enum Relation { $($name),* }

        const COLUMNS: &[&[(&str, Kind)]] = &[$(&[$((stringify!($column), Kind::$kind)),*]),*];
        pub const RELATIONS: &[&str] = &[$(stringify!($name)),*];
    };
}

relations! {
    Event(event: Number, kind: Symbol, thread: Symbol)
    CallEvent(event: Number, method: Symbol, receiver: Number)
    NewEvent(event: Number, constructor: Symbol, object: Number)
    ReturnEvent(event: Number, call: Number, method: Symbol, receiver: Number)
    ThrowEvent(event: Number, call: Number, method: Symbol, receiver: Number, exception: Number)
    WriteEvent(event: Number, field: Symbol, target: Number)
    CollectEvent(event: Number, object: Number)
    CallEnd(call: Number, end: Number)
    LastEvent(event: Number)
    EventParent(event: Number, call: Number)
    EventCaller(event: Number, caller: Symbol, object: Number, file: Symbol, line: Number)
    ArgumentObject(call: Number, index: Number, object: Number)
    ArgumentValue(call: Number, index: Number, value: Symbol)
    EventObject(event: Number, object: Number)
    EventValue(event: Number, value: Symbol)
    ObjectClass(object: Number, class: Symbol)
    ObjectText(object: Number, text: Symbol)
    RuntimeSubtype(class: Symbol, super: Symbol)
    RuntimeField(class: Symbol, field: Symbol, type: Symbol)
    RuntimeMethod(method: Symbol, class: Symbol, name: Symbol, signature: Symbol)
}

#[derive(Default)]
pub struct Wanted {
    /// Names that are not those of trace relations are passed over.
    pub relations: Vec<String>,
    /// The most memory that the tables may take, in bytes.
    pub max_memory: Option<usize>,
}

struct Loader {
    /// The cells of each relation that is wanted.
    tables: Vec<Option<Vec<relation::Value>>>,
    /// For each thread, its open calls.
    open: Vec<Vec<u32>>,
    /// By slot: the object's id, the place of its class in `ObjectClass`, and whether its text is loaded.
    objects: Vec<(u32, usize, bool)>,
}

pub fn load(reader: &mut Reader, wanted: &Wanted) -> Result<Vec<(&'static str, Table)>> {
    let tables = RELATIONS.iter().map(|name| wanted.relations.iter().any(|it| it == name).then(Vec::new)).collect();
    let mut loader = Loader { tables, open: Vec::new(), objects: Vec::new() };
    while let Some(event) = reader.next_event()? {
        if event.index % (1 << 16) == 0 {
            loader.check_size(event.index, wanted.max_memory)?;
        }
        loader.event(&event);
    }
    let last = reader.events_read() as u32;
    loader.add(Relation::LastEvent, || [last]);
    for call in std::mem::take(&mut loader.open).concat() {
        loader.add(Relation::CallEnd, || [call, last + 1]);
    }
    loader.catalog(reader.catalog());
    let tables = RELATIONS.iter().zip(COLUMNS).zip(loader.tables).filter_map(|((&name, columns), cells)| {
        Some((name, Table::from_cells(columns.iter().map(|&(name, kind)| Column::new(name, kind)).collect(), cells?)))
    });
    Ok(tables.collect())
}

impl Loader {
    fn check_size(&self, events: u64, max_memory: Option<usize>) -> Result<()> {
        let bytes = self.tables.iter().flatten().map(|cells| size_of_val(&cells[..])).sum::<usize>();
        let cause = match max_memory {
            _ if events >= i32::MAX as u64 - (1 << 16) => "it has more events than a number holds".to_owned(),
            Some(limit) if bytes > limit => format!("its first {events} events fill the {} MiB allowed", limit >> 20),
            _ => return Ok(()),
        };
        let error = Diagnostic::error("trace-too-large", format!("cannot load the trace as facts: {cause}"));
        Err(error.help("record fewer classes, or use `trace check`, which streams"))
    }

    #[inline]
    fn add<const N: usize>(&mut self, relation: Relation, row: impl FnOnce() -> [relation::Value; N]) {
        if let Some(cells) = &mut self.tables[relation as usize] {
            debug_assert_eq!(N, COLUMNS[relation as usize].len());
            cells.extend(row());
        }
    }

    fn event(&mut self, event: &Event) {
        let (index, catalog) = (event.index as u32, event.catalog);
        let kind = || match event.what {
            What::Call(_) => sym!("call"),
            What::Return(..) => sym!("return"),
            _ => Symbol::intern(event.kind()),
        };
        self.add(Relation::Event, || [index, kind().id(), catalog[event.thread].name.id()]);
        match event.what {
            What::Call(call) => self.call(event, call),
            What::Return(call, value) => {
                let [call, method, receiver] = self.end(event, call);
                self.add(Relation::ReturnEvent, || [index, call, method, receiver]);
                self.value(index, value, catalog);
            }
            What::Throw(call, exception) => {
                let ([call, method, receiver], exception) = (self.end(event, call), self.object(exception, catalog));
                self.add(Relation::ThrowEvent, || [index, call, method, receiver, exception]);
            }
            What::Write(write) => {
                let target = self.object(write.target, catalog);
                self.add(Relation::WriteEvent, || [index, catalog[write.field].name.id(), target]);
                self.value(index, write.value, catalog);
            }
            What::Collect(object) => {
                let object = self.object(Some(object), catalog);
                self.add(Relation::CollectEvent, || [index, object]);
            }
        }
        let Caller { call, method, object, line } = event.caller();
        if call != 0 {
            self.add(Relation::EventParent, || [index, call as u32]);
        }
        if let Some(method) = method.map(|method| &catalog[method]) {
            let object = self.object(object, catalog);
            let file = || catalog[method.class].file.filter(|_| line != 0).unwrap_or(sym!(""));
            self.add(Relation::EventCaller, || [index, method.name.id(), object, file().id(), line]);
        }
    }

    fn call(&mut self, event: &Event, call: &Call) {
        let (index, catalog) = (call.index as u32, event.catalog);
        let row = [index, catalog[call.method].name.id(), self.object(call.receiver, catalog)];
        self.add(Relation::CallEvent, || row);
        if call.constructs {
            self.add(Relation::NewEvent, || row);
        }
        self.open.resize(catalog.threads.len(), Vec::new());
        self.open[event.thread.0 as usize].push(index);
        for (place, &argument) in (0..).zip(event.args) {
            if let Value::Object(_) | Value::Null = argument {
                let object = self.object(argument.object(), catalog);
                self.add(Relation::ArgumentObject, || [index, place, object]);
            } else {
                self.add(Relation::ArgumentValue, || [index, place, spelled(argument)]);
            }
        }
    }

    fn end(&mut self, event: &Event, call: &Call) -> [u32; 3] {
        self.open[event.thread.0 as usize].pop();
        self.add(Relation::CallEnd, || [call.index as u32, event.index as u32]);
        [call.index as u32, event.catalog[call.method].name.id(), self.object(call.receiver, event.catalog)]
    }

    fn value(&mut self, index: u32, value: Value, catalog: &Catalog) {
        match value {
            Value::Void => {}
            Value::Object(_) | Value::Null => {
                let object = self.object(value.object(), catalog);
                self.add(Relation::EventObject, || [index, object]);
            }
            _ => self.add(Relation::EventValue, || [index, spelled(value)]),
        }
    }

    /// Describes the object if need be, and returns its id.
    fn object(&mut self, object: Option<Object>, catalog: &Catalog) -> u32 {
        let Some(object) = object else { return 0 };
        let slot = object.slot as usize;
        if slot >= self.objects.len() {
            self.objects.resize(slot + 1, (0, 0, false));
        }
        if self.objects[slot].0 != object.id {
            self.add(Relation::ObjectClass, || [object.id, 0]);
            let end = self.tables[Relation::ObjectClass as usize].as_ref().map_or(0, Vec::len);
            self.objects[slot] = (object.id, end.saturating_sub(1), false);
        }
        if let Some(cells) = &mut self.tables[Relation::ObjectClass as usize] {
            cells[self.objects[slot].1] = catalog[object.class].name.id();
        }
        if let Some(text) = catalog.text(object).filter(|_| !self.objects[slot].2) {
            self.objects[slot].2 = true;
            self.add(Relation::ObjectText, || [object.id, Symbol::intern(text).id()]);
        }
        object.id
    }

    fn catalog(&mut self, catalog: &Catalog) {
        for (id, class) in (0..).map(ClassId).zip(&catalog.classes) {
            for parent in catalog.ancestry(id) {
                self.add(Relation::RuntimeSubtype, || [class.name.id(), catalog[parent].name.id()]);
            }
            for field in class.fields.iter().map(|&field| &catalog[field]) {
                self.add(Relation::RuntimeField, || [class.name, field.name, field.type_name].map(Symbol::id));
            }
        }
        for method in catalog.methods.iter().filter(|method| !method.name.as_str().is_empty()) {
            let row = [method.name, catalog[method.class].name, method.simple_name, method.signature];
            self.add(Relation::RuntimeMethod, || row.map(Symbol::id));
        }
    }
}

fn spelled(primitive: Value) -> relation::Value {
    Symbol::intern(&Datum::of(primitive).map(|datum| datum.to_string()).unwrap_or_default()).id()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_relations_are_those_that_are_declared() {
        let source = crate::facts::schema();
        let [start, end] = ["// ## Events", "// ## Discovered"].map(|heading| source.text.find(heading).unwrap());
        let module = crate::datalog::parse(&source).unwrap();
        let declared = module
            .declarations
            .iter()
            .filter(|it| (start..end).contains(&it.name.span.range().start))
            .map(|it| (&*it.name.text, Vec::from_iter(it.columns.iter().map(|it| &*it.name.text))));
        let loaded =
            RELATIONS.iter().zip(COLUMNS).map(|(&name, columns)| (name, Vec::from_iter(columns.iter().map(|it| it.0))));
        assert_eq!(declared.collect::<Vec<_>>(), loaded.collect::<Vec<_>>());
    }

    #[test]
    fn only_what_is_wanted_is_loaded_and_an_open_call_ends_past_the_end() {
        let text = "event,method,object\ninvoke,A#f(),@1\ncall,A#g(),@2\ninvoke,A#f(),@3\n";
        let relations = ["CallEnd", "Class"].map(String::from).to_vec();
        let wanted = Wanted { relations, max_memory: None };
        let tables = load(&mut Reader::new("t", text.as_bytes()).unwrap(), &wanted).unwrap();
        let cells: Vec<_> = tables.into_iter().map(|(name, table)| (name, table.into_cells())).collect();
        assert_eq!(cells, [("CallEnd", vec![1, 2, 4, 5, 3, 6])]);
    }
}
