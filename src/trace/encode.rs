//! Turns text records into binary ones, checking that they make sense.

use rustc_hash::FxHashMap;

use super::format::{Definition, Marks, Point, Role, VERSION, put, put_signed, put_text, tag};
use super::{Datum, Record, RecordKind};
use crate::facts::names::parameters;
use crate::symbol::{Symbol, sym};

/// Why a record was refused.
type Checked<T = ()> = Result<T, String>;

struct Open {
    method: Symbol,
    receiver: Option<Datum>,
    /// Whether a hidden frame stands below it, to give it another caller.
    is_wrapped: bool,
}

#[derive(Default)]
pub struct Encoder {
    pub out: Vec<u8>,
    pub is_cut: bool,
    points: FxHashMap<Point, u32>,
    classes: FxHashMap<Symbol, u64>,
    class_count: u64,
    /// The handle and class of each live object.
    objects: FxHashMap<u32, (u64, Symbol)>,
    /// A bit for each id that was collected.
    collected: FxHashMap<u32, u64>,
    free_handles: Vec<u64>,
    last_id: u32,
    threads: FxHashMap<Symbol, usize>,
    thread: usize,
    stacks: Vec<Vec<Open>>,
}

fn required<T>(part: Option<T>, key: &str) -> Checked<T> {
    part.ok_or_else(|| format!("this event needs `{key}`"))
}

fn object_id(datum: Option<Datum>, key: &str) -> Checked<Option<u32>> {
    match datum {
        None | Some(Datum::Null) => Ok(None),
        Some(Datum::Object(id)) => Ok(Some(id)),
        Some(other) => Err(format!("`{key}` must be an object such as @1, not {other}")),
    }
}

fn kind(datum: Datum) -> u8 {
    match datum {
        Datum::Null | Datum::Object(_) => b'L',
        Datum::Int(_) => b'J',
        Datum::Bool(_) => b'Z',
        Datum::Float(_) => b'D',
    }
}

fn kinds(values: &[Datum]) -> Symbol {
    match values {
        [] => sym!(""),
        _ => Symbol::intern(&values.iter().map(|&value| char::from(kind(value))).collect::<String>()),
    }
}

/// A spreadsheet may write `7` as `7.0`, which must still be the `int` that the method takes.
fn as_declared(args: &[Datum], method: Symbol) -> smallvec::SmallVec<[Datum; 4]> {
    let is_integral =
        |at| matches!(parameters(method.as_str()).nth(at), Some("byte" | "char" | "short" | "int" | "long"));
    let declared = |(at, &arg): (usize, &Datum)| match arg {
        Datum::Float(number) if number as i64 as f64 == number && is_integral(at) => Datum::Int(number as i64),
        _ => arg,
    };
    args.iter().enumerate().map(declared).collect()
}

fn class_of(member: Symbol, example: &str) -> Checked<Symbol> {
    let is_method = example.ends_with(')');
    match member.as_str().split_once('#') {
        Some((class, rest)) if rest.ends_with(')') == is_method => Ok(Symbol::intern(class)),
        _ => Err(format!("`{member}` is not a name such as `{example}`")),
    }
}

impl Encoder {
    pub fn add(&mut self, record: &Record) -> Checked {
        match record.event {
            RecordKind::Trace => match record.version {
                Some(version) if version != u32::from(VERSION) => {
                    return Err(format!("it is in version {version} of the format; this rolecall reads {VERSION}"));
                }
                _ => {}
            },
            RecordKind::Class => self.describe_class(record)?,
            RecordKind::Object => {
                let id = required(object_id(record.object, "object")?, "object")?;
                let usual = if record.text.is_some() { sym!("java.lang.String") } else { sym!("java.lang.Object") };
                let handle = self.handle(id, record.class, || Ok(usual))?;
                if let Some(text) = &record.text {
                    self.numbers(&[tag::TEXT, handle]);
                    put_text(&mut self.out, text);
                }
            }
            RecordKind::Call => self.call(record)?,
            RecordKind::Invoke => self.call(record).and_then(|()| self.end(record))?,
            RecordKind::Return | RecordKind::Throw => self.end(record)?,
            RecordKind::Write => self.write(record)?,
            RecordKind::Collect => {
                let id = required(object_id(record.object, "object")?, "object")?;
                if self.stacks.is_empty() {
                    self.switch(record);
                }
                let handle = self.handle(id, record.class, || Ok(sym!("java.lang.Object")))?;
                self.numbers(&[tag::COLLECT, 1, handle]);
                self.objects.remove(&id);
                *self.collected.entry(id / 64).or_default() |= 1 << (id % 64);
                self.free_handles.push(handle);
            }
            RecordKind::Note => {
                put(&mut self.out, tag::NOTE);
                put_text(&mut self.out, required(record.text.as_ref(), "text")?);
            }
            RecordKind::Cut => self.is_cut = true,
        }
        Ok(())
    }

    fn numbers(&mut self, numbers: &[u64]) {
        numbers.iter().for_each(|&number| put(&mut self.out, number));
    }

    fn describe_class(&mut self, record: &Record) -> Checked {
        let class = required(record.class, "class")?;
        self.add_class(class, &record.supers);
        let field = |field: &Symbol| match field.as_str().split_once(':') {
            Some((name, type_name)) => Ok((Symbol::intern(name), Symbol::intern(type_name))),
            None => Err(format!("`{field}` is not a field such as `count:int`")),
        };
        let fields = record.fields.iter().map(field).collect::<Checked<_>>()?;
        Definition { class: Some(class), file: record.file, fields, ..Definition::default() }.write(&mut self.out);
        Ok(())
    }

    fn add_class(&mut self, class: Symbol, supers: &[Symbol]) -> u64 {
        put(&mut self.out, tag::CLASS);
        put_text(&mut self.out, class.as_str());
        put(&mut self.out, supers.len() as u64);
        supers.iter().for_each(|parent| put_text(&mut self.out, parent.as_str()));
        self.classes.insert(class, self.class_count);
        self.class_count += 1;
        self.class_count - 1
    }

    fn class(&mut self, class: Symbol) -> u64 {
        self.classes.get(&class).copied().unwrap_or_else(|| self.add_class(class, &[]))
    }

    fn handle(&mut self, id: u32, class: Option<Symbol>, usual: impl FnOnce() -> Checked<Symbol>) -> Checked<u64> {
        if let Some(&(handle, known)) = self.objects.get(&id) {
            if let Some(class) = class.filter(|&class| class != known) {
                let number = self.class(class);
                self.numbers(&[tag::RECLASS, number, handle]);
                self.objects.insert(id, (handle, class));
            }
            return Ok(handle);
        }
        if self.collected.get(&(id / 64)).is_some_and(|bits| bits >> (id % 64) & 1 != 0) {
            return Err(format!("@{id} is used after it was collected"));
        }
        let class = class.map_or_else(usual, Ok)?;
        let number = self.class(class);
        let handle = self.free_handles.pop().unwrap_or(self.objects.len() as u64 + 1);
        if std::mem::replace(&mut self.last_id, id) != id.wrapping_sub(1) {
            self.numbers(&[tag::NEXT_ID, id.into()]);
        }
        self.numbers(&[tag::OBJECT, handle, number]);
        self.objects.insert(id, (handle, class));
        Ok(handle)
    }

    fn reference(&mut self, datum: Datum) -> Checked<u64> {
        let Datum::Object(id) = datum else { return Ok(0) };
        self.handle(id, None, || Ok(sym!("java.lang.Object")))
    }

    /// Writes `head` and the values, after the objects among them that are new.
    fn event(&mut self, head: &[u64], values: &[Datum]) -> Checked {
        let objects = values.iter().filter(|&&value| kind(value) == b'L');
        let handles: smallvec::SmallVec<[u64; 4]> =
            objects.map(|&value| self.reference(value)).collect::<Checked<_>>()?;
        self.numbers(head);
        self.numbers(&handles);
        for value in values {
            match *value {
                Datum::Bool(truth) => put_signed(&mut self.out, truth.into()),
                Datum::Int(number) => put_signed(&mut self.out, number),
                Datum::Float(number) => put_signed(&mut self.out, number.to_bits() as i64),
                Datum::Null | Datum::Object(_) => {}
            }
        }
        Ok(())
    }

    fn switch(&mut self, record: &Record) {
        let name = record.thread.unwrap_or(sym!("main"));
        let thread = *self.threads.entry(name).or_insert(self.stacks.len());
        if thread == self.stacks.len() {
            self.stacks.push(Vec::new());
            put(&mut self.out, tag::THREAD);
            put_text(&mut self.out, name.as_str());
        } else if thread != self.thread {
            self.numbers(&[tag::SWITCH, thread as u64]);
        }
        self.thread = thread;
    }

    fn point(&mut self, point: Point, example: &str) -> Checked<u64> {
        if let Some(&number) = self.points.get(&point) {
            return Ok(number.into());
        }
        point.member.map(|member| class_of(member, example)).transpose()?;
        point.caller.map(|caller| class_of(caller, METHOD)).transpose()?;
        let first_point = self.points.len() as u32;
        Definition { first_point, points: vec![point.clone()], ..Definition::default() }.write(&mut self.out);
        self.points.insert(point, first_point);
        Ok(first_point.into())
    }

    /// Opens a hidden frame if the record says that it comes from another object than the open call's.
    fn wrap(&mut self, record: &Record) -> Checked<bool> {
        let open = self.stacks[self.thread].last();
        let Some(from) = record.from.filter(|&from| from != open.and_then(|open| open.receiver).unwrap_or(Datum::Null))
        else {
            return Ok(false);
        };
        object_id(Some(from), "from")?;
        let member = Some(required(record.caller.or(open.map(|open| open.method)), "caller")?);
        let point = self.point(Point { role: Role::Lambda, member, has_receiver: true, ..site(record) }, METHOD)?;
        self.event(&[tag::POINTS + point, 0], &[from]).map(|()| true)
    }

    fn receiver(
        &mut self,
        record: &Record,
        class: Option<Symbol>,
        member: Symbol,
        example: &str,
    ) -> Checked<Option<u64>> {
        object_id(record.object, "object")?.map(|id| self.handle(id, class, || class_of(member, example))).transpose()
    }

    fn call(&mut self, record: &Record) -> Checked {
        let method = required(record.method, "method")?;
        self.switch(record);
        let is_wrapped = self.wrap(record)?;
        let receiver = self.receiver(record, record.class, method, METHOD)?;
        let args = as_declared(&record.args, method);
        let called = Point {
            member: Some(method),
            is_public: !record.flags.contains(&sym!("non-public")),
            has_receiver: receiver.is_some(),
            kinds: kinds(&args),
            marks: marks(record)?,
            ..site(record)
        };
        let mut head = smallvec::SmallVec::<[u64; 4]>::new();
        if record.flags.contains(&sym!("untraced")) {
            head.push(tag::POINTS + self.point(called, METHOD)?);
        } else {
            head.push(tag::POINTS + self.point(Point { role: Role::Entry, caller: None, line: 0, ..called }, METHOD)?);
            head.push(1 + self.point(site(record), METHOD)?);
        }
        head.extend(receiver);
        self.stacks[self.thread].push(Open { method, receiver: record.object, is_wrapped });
        self.event(&head, &args)
    }

    fn end(&mut self, record: &Record) -> Checked {
        self.switch(record);
        let open = self.stacks[self.thread].pop().ok_or("no call is open on this thread")?;
        if let Some(method) = record.method.filter(|&method| method != open.method) {
            return Err(format!("`{method}` ends, but the innermost open call on this thread is `{}`", open.method));
        }
        match (record.event, record.value) {
            (RecordKind::Throw, exception) => {
                object_id(exception, "value")?;
                self.event(&[tag::THROW], &[exception.unwrap_or(Datum::Null)])?;
            }
            (_, None) => put(&mut self.out, tag::RETURN_VOID),
            (_, Some(value)) => {
                let offset = b"LJZD".iter().position(|&letter| letter == kind(value)).unwrap_or(0);
                self.event(&[tag::RETURN_OBJECT + offset as u64], &[value])?;
            }
        }
        if open.is_wrapped {
            put(&mut self.out, tag::RETURN_VOID);
        }
        Ok(())
    }

    fn write(&mut self, record: &Record) -> Checked {
        let (field, value) = (required(record.field, "field")?, required(record.value, "value")?);
        self.switch(record);
        let is_wrapped = self.wrap(record)?;
        let target = self.receiver(record, None, field, FIELD)?;
        let field_type = record.class.or(Some(match kind(value) {
            b'L' => sym!("java.lang.Object"),
            b'J' => sym!("long"),
            b'Z' => sym!("boolean"),
            _ => sym!("double"),
        }));
        let (role, member, has_receiver, kinds) = (Role::Write, Some(field), target.is_some(), kinds(&[value]));
        let point = self.point(
            Point { role, member, has_receiver, kinds, field_type, marks: marks(record)?, ..site(record) },
            FIELD,
        )?;
        self.event(&[tag::POINTS + point, target.unwrap_or(0)][..1 + usize::from(has_receiver)], &[value])?;
        if is_wrapped {
            put(&mut self.out, tag::RETURN_VOID);
        }
        Ok(())
    }
}

const METHOD: &str = "a.B#add(int)";
const FIELD: &str = "a.B#count";

fn marks(record: &Record) -> Checked<Marks> {
    let is_known = |flag: Symbol| {
        matches!(flag.as_str(), "untraced" | "non-public") || Marks::of_flags(&[flag]) != Marks::default()
    };
    match record.flags.iter().find(|&&flag| !is_known(flag)) {
        Some(flag) => Err(format!(
            "`{flag}` is not a flag: they are `untraced`, `non-public`, `test`, `expects-exception`, `hashed`, `main-code`, `test-code`, `library` and `jdk`"
        )),
        None => Ok(Marks::of_flags(&record.flags)),
    }
}

fn site(record: &Record) -> Point {
    Point {
        role: Role::Call,
        member: None,
        is_public: true,
        has_receiver: false,
        kinds: sym!(""),
        field_type: None,
        caller: record.caller,
        line: record.line.unwrap_or(0),
        marks: Marks::default(),
    }
}
