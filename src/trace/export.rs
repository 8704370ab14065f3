//! A trace as records that say everything that its reader would, so that loading them gives the same events.

use std::io::{self, Write};

use super::encode::Encoder;
use super::format::{CHUNK_BYTES, MAGIC, Marks, VERSION};
use super::{Catalog, ClassId, Datum, Event, FieldId, Object, Reader, Record, RecordKind, Value, What, columns, grown};
use crate::diagnostic::Result;
use crate::symbol::{Symbol, sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    JsonLines,
    Csv,
    Binary,
}

type Sink<'s> = dyn FnMut(&Record) -> io::Result<()> + 's;

/// What the records so far have described.
#[derive(Default)]
struct Exporter {
    /// For each class: how many supertypes and fields, and whether a file.
    classes: Vec<(usize, usize, bool)>,
    /// By slot: the object's id and class, and whether its text.
    objects: Vec<Option<(u32, ClassId, bool)>>,
    /// For each thread: the receivers of its open calls.
    stacks: Vec<Vec<Option<Object>>>,
    notes: usize,
}

/// The outer error is the trace's, and the inner one that of `out`.
pub fn export(reader: &mut Reader, form: Form, out: &mut dyn Write) -> Result<io::Result<()>> {
    match form {
        Form::JsonLines => each_record(reader, &mut |record| {
            serde_json::to_writer(&mut *out, record)?;
            out.write_all(b"\n")
        }),
        Form::Csv => match writeln!(out, "{}", columns::HEADER.join(",")) {
            Ok(()) => each_record(reader, &mut |record| columns::write(out, record)),
            failure => Ok(failure),
        },
        Form::Binary => match out.write_all(MAGIC).and_then(|()| out.write_all(&[VERSION])) {
            Ok(()) => write_chunks(reader, out),
            failure => Ok(failure),
        },
    }
}

fn write_chunks(reader: &mut Reader, out: &mut dyn Write) -> Result<io::Result<()>> {
    let mut encoder = Encoder::default();
    let mut flush = |records: &mut Vec<u8>| {
        out.write_all(&(records.len() as u32).to_le_bytes())?;
        out.write_all(records).map(|()| records.clear())
    };
    let mut written = each_record(reader, &mut |record| {
        encoder.add(record).map_err(io::Error::other)?;
        if encoder.out.len() >= CHUNK_BYTES { flush(&mut encoder.out) } else { Ok(()) }
    })?;
    if !encoder.out.is_empty() {
        written = written.and_then(|()| flush(&mut encoder.out));
    }
    // An empty chunk ends a run.
    Ok(written.and_then(|()| if encoder.is_cut { Ok(()) } else { flush(&mut Vec::new()) }))
}

fn each_record(reader: &mut Reader, sink: &mut Sink) -> Result<io::Result<()>> {
    let mut exporter = Exporter::default();
    let mut written = sink(&Record { version: Some(VERSION.into()), ..Record::default() });
    while written.is_ok()
        && let Some(event) = reader.next_event()?
    {
        written = exporter.event(&event, sink);
    }
    let cut = Record { event: RecordKind::Cut, ..Record::default() };
    written = written.and_then(|()| exporter.notes(reader.catalog(), sink));
    Ok(written.and_then(|()| if reader.is_cut() { sink(&cut) } else { Ok(()) }))
}

fn datum(object: Option<Object>) -> Option<Datum> {
    object.map(|object| Datum::Object(object.id))
}

impl Exporter {
    fn notes(&mut self, catalog: &Catalog, sink: &mut Sink) -> io::Result<()> {
        let fresh = &catalog.notes[std::mem::replace(&mut self.notes, catalog.notes.len())..];
        fresh.iter().try_for_each(|note| {
            sink(&Record { event: RecordKind::Note, text: Some(note.clone()), ..Record::default() })
        })
    }

    /// Describes the class after its supertypes, as far as anything is new.
    fn class(&mut self, id: ClassId, catalog: &Catalog, sink: &mut Sink) -> io::Result<()> {
        // Each with the number of its supertypes that have had their turn.
        let mut path = Vec::from_iter(self.has_changed(id, catalog).then_some((id, 0)));
        while let Some((id, done)) = path.pop() {
            let Some(&parent) = catalog[id].supers.get(done) else {
                Self::describe(id, catalog, sink)?;
                continue;
            };
            path.push((id, done + 1));
            path.extend(self.has_changed(parent, catalog).then_some((parent, 0)));
        }
        Ok(())
    }

    fn has_changed(&mut self, id: ClassId, catalog: &Catalog) -> bool {
        let known = (catalog[id].supers.len(), catalog[id].fields.len(), catalog[id].file.is_some());
        std::mem::replace(grown(&mut self.classes, id.0 as usize), known) != known
    }

    fn describe(id: ClassId, catalog: &Catalog, sink: &mut Sink) -> io::Result<()> {
        let class = &catalog[id];
        let field = |&id: &FieldId| Symbol::intern(&format!("{}:{}", catalog[id].simple_name, catalog[id].type_name));
        sink(&Record {
            event: RecordKind::Class,
            class: Some(class.name),
            supers: class.supers.iter().map(|&parent| catalog[parent].name).collect(),
            fields: class.fields.iter().map(field).collect(),
            file: class.file,
            ..Record::default()
        })
    }

    fn object(&mut self, object: Object, catalog: &Catalog, sink: &mut Sink) -> io::Result<()> {
        let text = catalog.text(object);
        let known = Some((object.id, object.class, text.is_some()));
        if std::mem::replace(grown(&mut self.objects, object.slot as usize), known) == known {
            return Ok(());
        }
        self.class(object.class, catalog, sink)?;
        let (class, text) = (Some(catalog[object.class].name), text.map(str::to_owned));
        sink(&Record { event: RecordKind::Object, object: datum(Some(object)), class, text, ..Record::default() })
    }

    fn event(&mut self, event: &Event, sink: &mut Sink) -> io::Result<()> {
        let catalog = event.catalog;
        let mut record = Record { thread: Some(catalog[event.thread].name), ..Record::default() };
        let (subject, value) = match event.what {
            What::Call(call) => {
                let method = &catalog[call.method];
                self.class(method.class, catalog, sink)?;
                (record.event, record.method) = (RecordKind::Call, Some(method.name));
                record.args = event.args.iter().copied().filter_map(Datum::of).collect();
                record.flags.extend((!call.traced).then(|| sym!("untraced")));
                record.flags.extend((!method.is_public).then(|| sym!("non-public")));
                let origin = catalog[method.class].recorded_origin.filter(|_| call.traced);
                let marks = Marks {
                    origin,
                    is_test: method.is_test,
                    expects_exception: method.expects_exception,
                    is_hashed: false,
                };
                record.flags.extend(marks.flags().map(Symbol::intern));
                (call.receiver, Value::Void)
            }
            What::Return(call, value) => {
                (record.event, record.method) = (RecordKind::Return, Some(catalog[call.method].name));
                (call.receiver, value)
            }
            What::Throw(call, exception) => {
                (record.event, record.method) = (RecordKind::Throw, Some(catalog[call.method].name));
                (call.receiver, exception.map_or(Value::Void, Value::Object))
            }
            What::Write(write) => {
                let field = &catalog[write.field];
                (record.event, record.field, record.class) =
                    (RecordKind::Write, Some(field.name), Some(field.type_name));
                record.flags.extend(field.is_hashed.then(|| sym!("hashed")));
                (write.target, write.value)
            }
            What::Collect(object) => {
                (record.event, record.thread) = (RecordKind::Collect, None);
                (Some(object), Value::Void)
            }
        };
        (record.object, record.value) = (datum(subject), Datum::of(value));
        let mut mentioned = vec![subject, value.object()];
        if let What::Call(_) | What::Write(_) = event.what {
            let caller = event.caller();
            record.caller = caller.method.map(|method| catalog[method].name);
            record.line = Some(caller.line).filter(|&line| line != 0);
            caller.method.map_or(Ok(()), |method| self.class(catalog[method].class, catalog, sink))?;
            if caller.object != grown(&mut self.stacks, event.thread.0 as usize).last().copied().flatten() {
                record.from = Some(datum(caller.object).unwrap_or(Datum::Null));
                mentioned.push(caller.object);
            }
            mentioned.extend(event.args.iter().map(|arg| arg.object()));
        }
        match event.what {
            What::Call(call) => grown(&mut self.stacks, event.thread.0 as usize).push(call.receiver),
            What::Return(..) | What::Throw(..) => _ = grown(&mut self.stacks, event.thread.0 as usize).pop(),
            What::Write(_) | What::Collect(_) => {}
        }
        mentioned.into_iter().flatten().try_for_each(|object| self.object(object, catalog, sink))?;
        self.notes(catalog, sink)?;
        sink(&record)
    }
}
