//! The architecture builder: applies the events that leave the net.

mod model;

use std::collections::BTreeMap;
use std::rc::Rc;

use model::{COMPONENTS, CONNECTORS, Model};

use super::architecture::{Architecture, Origin};
use super::language::{EventType, Mapping, Rule};
use super::value::{Arithmetic, Scalar, Value, slot};
use crate::diagnostic::Diagnostic;
use crate::named::named;

/// Sees each event that changes the architecture, with its attributes, as it happens.
pub type Watcher<'w> = &'w dyn Fn(&str, &[(&str, String)]);

named! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub enum Kind {
        Component = "component",
        Connector = "connector",
        Port = "port",
        Role = "role",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Create(Kind),
    Update(Kind),
    Remove(Kind),
    Attach,
    Detach,
}

impl Operation {
    pub fn named(name: &str) -> Option<Self> {
        let (verb, noun) = name.split_once('_').unwrap_or((name, ""));
        match (verb, Kind::named(noun)) {
            ("create", Some(kind)) => Some(Self::Create(kind)),
            ("update", Some(kind)) => Some(Self::Update(kind)),
            ("remove", Some(kind)) => Some(Self::Remove(kind)),
            _ if name == "attach" => Some(Self::Attach),
            _ => (name == "detach").then_some(Self::Detach),
        }
    }

    /// The attributes that it understands. Any other is a property of what it creates.
    fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::Create(Kind::Component) => &[Name, Type],
            Self::Create(Kind::Connector) => &[Name, Type, End1, End2, From, To],
            Self::Create(Kind::Port) => &[Name, Type, Component],
            Self::Create(Kind::Role) => &[Name, Type, Connector],
            Self::Update(_) | Self::Remove(_) => &[Name, Component, Connector, Property, Value, Add],
            Self::Attach | Self::Detach => &[Component, Port, Connector, Role],
        }
    }
}

named! {
    #[derive(Clone, Copy)]
    enum Field {
        Name = "name",
        Type = "type",
        Component = "component",
        Connector = "connector",
        Port = "port",
        Role = "role",
        Property = "property",
        Value = "value",
        Add = "add",
        End1 = "end1",
        End2 = "end2",
        From = "from",
        To = "to",
    }
}

/// Where an event type keeps what its operation needs.
struct Layout {
    operation: Operation,
    slots: [usize; Field::ALL.len()],
    properties: Vec<(Value, usize)>,
}

impl Layout {
    fn of(event: &EventType) -> Option<Self> {
        let (operation, mut slots) = (Operation::named(&event.name)?, [usize::MAX; Field::ALL.len()]);
        for &field in operation.fields() {
            slots[field as usize] = event.slot(field.name()).unwrap_or(usize::MAX);
        }
        let others = event.attributes.iter().enumerate().filter(|(slot, _)| !slots.contains(slot));
        let properties = others.map(|(slot, other)| (Value::text(&other.name), slot)).collect();
        Some(Self { operation, slots, properties })
    }
}

/// One of the ends that `create_connector` can name.
struct End {
    field: Field,
    port: Value,
    role: Value,
    direction: Value,
}

struct Event<'e> {
    layout: &'e Layout,
    values: &'e [Value],
    origins: &'e dyn Fn() -> Rc<[Origin]>,
}

/// Whether the architecture changed, or why the event could not be applied.
type Applied = Result<bool, String>;

pub struct Builder<'m> {
    mapping: &'m Mapping,
    layouts: Vec<Option<Layout>>,
    ends: [End; 4],
    direction: Value,
    model: Model,
    watcher: Option<Watcher<'m>>,
    /// The first event of each rule and type that could not be applied, and how many there were.
    refused: BTreeMap<(String, u32, usize), (Diagnostic, u64)>,
}

impl<'m> Builder<'m> {
    pub fn new(mapping: &'m Mapping, watcher: Option<Watcher<'m>>) -> Self {
        let end = |field: Field, port, direction: Option<&str>| End {
            field,
            port: Value::text(port),
            role: Value::text(field.name()),
            direction: direction.map(Value::text).unwrap_or_default(),
        };
        let ends = [
            end(Field::End1, "port", None),
            end(Field::End2, "port", None),
            end(Field::From, "output", Some("source")),
            end(Field::To, "input", Some("sink")),
        ];
        let layouts = mapping.events.iter().map(Layout::of).collect();
        Self {
            mapping,
            layouts,
            ends,
            direction: Value::text("direction"),
            model: Model::new(),
            watcher,
            refused: BTreeMap::new(),
        }
    }

    pub fn apply(&mut self, rule: &Rule, event_type: usize, values: &[Value], origins: &dyn Fn() -> Rc<[Origin]>) {
        let EventType { name, attributes, .. } = &self.mapping.events[event_type];
        let applied = self.layouts[event_type].as_ref().map_or(Ok(true), |layout| {
            let (event, model) = (Event { layout, values, origins }, &mut self.model);
            match layout.operation {
                Operation::Create(kind) => event.create(model, kind, &self.ends, &self.direction),
                Operation::Update(kind) => event.update(model, kind),
                Operation::Remove(kind) => event.element(model, kind).map(|id| model.remove(id)).map(|()| true),
                Operation::Attach => event.attach(model),
                Operation::Detach => event.detach(model),
            }
        });
        match (applied, self.watcher) {
            (Ok(true), Some(watcher)) => {
                let given = attributes.iter().zip(values).filter(|(_, value)| !value.is_absent());
                watcher(
                    name,
                    &given.map(|(attribute, value)| (&*attribute.name, value.to_string())).collect::<Vec<_>>(),
                );
            }
            (Ok(_), _) => {}
            (Err(cause), _) => {
                let warning = || {
                    let message = format!("a `{name}` of rule `{}` was not applied: {cause}", rule.name);
                    (Diagnostic::warning("not-applied", message).at(&rule.source, rule.span, ""), 0)
                };
                self.refused
                    .entry((rule.source.name.clone(), rule.span.start, event_type))
                    .or_insert_with(warning)
                    .1 += 1;
            }
        }
    }

    pub fn finish(self) -> (Architecture, Vec<Diagnostic>) {
        let warnings = self.refused.into_values().map(|(warning, count)| match count {
            1 => warning,
            _ => warning.help(format!("this is the first of {count}")),
        });
        (self.model.finish(), warnings.collect())
    }
}

impl Event<'_> {
    fn get(&self, field: Field) -> &Value {
        slot(self.values, self.layout.slots[field as usize])
    }

    fn needed(&self, field: Field) -> Result<&Value, String> {
        Some(self.get(field))
            .filter(|value| !value.is_absent())
            .ok_or_else(|| format!("its `{}` is missing", field.name()))
    }

    fn existing(&self, model: &Model, owner: u32, field: Field) -> Result<u32, String> {
        let name = self.needed(field)?;
        model.find(owner, name).ok_or_else(|| format!("its `{}` is `{name}`, which does not exist", field.name()))
    }

    fn owner(&self, model: &Model, kind: Kind) -> Result<u32, String> {
        match kind {
            Kind::Component => Ok(COMPONENTS),
            Kind::Connector => Ok(CONNECTORS),
            Kind::Port => self.existing(model, COMPONENTS, Field::Component),
            Kind::Role => self.existing(model, CONNECTORS, Field::Connector),
        }
    }

    fn element(&self, model: &Model, kind: Kind) -> Result<u32, String> {
        self.existing(model, self.owner(model, kind)?, Field::Name)
    }

    fn ensure(&self, model: &mut Model, owner: u32, name: &Value) -> u32 {
        let (id, is_new) = model.find_or_add(owner, name);
        if is_new {
            model.node(id).add_origins((self.origins)());
        }
        id
    }

    /// Sets the type and the properties that the event gives.
    fn describe(&self, model: &mut Model, id: u32) -> bool {
        let (node, type_name) = (model.node(id), self.get(Field::Type));
        let mut changed = !type_name.is_absent() && node.type_name != *type_name;
        if changed {
            node.type_name = type_name.clone();
        }
        for (property, index) in &self.layout.properties {
            let value = slot(self.values, *index);
            changed |= !value.is_absent() && node.set(property, value);
        }
        changed
    }

    fn note(&self, model: &mut Model, id: u32, changed: bool) -> Applied {
        if changed {
            model.node(id).add_origins((self.origins)());
        }
        Ok(changed)
    }

    /// Creating what exists adds to it.
    fn create(&self, model: &mut Model, kind: Kind, ends: &[End; 4], direction: &Value) -> Applied {
        let mut components = [None; 4];
        for (component, end) in components.iter_mut().zip(ends).filter(|(_, end)| !self.get(end.field).is_absent()) {
            *component = Some(self.existing(model, COMPONENTS, end.field)?);
        }
        let (id, mut changed) = model.find_or_add(self.owner(model, kind)?, self.needed(Field::Name)?);
        changed |= self.describe(model, id);
        for (component, end) in components.into_iter().zip(ends) {
            if let Some(component) = component {
                let (port, role) = (self.ensure(model, component, &end.port), self.ensure(model, id, &end.role));
                changed |= model.attach(port, role)
                    | (!end.direction.is_absent() && model.node(role).set(direction, &end.direction));
            }
        }
        self.note(model, id, changed)
    }

    fn update(&self, model: &mut Model, kind: Kind) -> Applied {
        let (id, property) = (self.element(model, kind)?, self.needed(Field::Property)?);
        let node = model.node(id);
        if self.get(Field::Add).is_absent() {
            let changed = node.set(property, self.get(Field::Value));
            return self.note(model, id, changed);
        }
        let number = |value: &Value| match value {
            Value::Text(text) => Scalar::Number.read(text),
            other => other.as_number().map(|_| other.clone()),
        };
        let before = node.properties.iter().find(|(known, _)| known == property).map(|(_, value)| value);
        let is_first = before.is_none();
        let sum = before.map_or(Some(Value::Integer(0)), number).zip(number(self.get(Field::Add)));
        let sum = sum.and_then(|(before, step)| Arithmetic::Add.apply(&before, &step));
        let changed = node
            .set(property, &sum.ok_or_else(|| format!("`{}` cannot be added to `{property}`", self.get(Field::Add)))?);
        // A counter is traced to the event that began it.
        self.note(model, id, is_first).map(|_| changed)
    }

    fn attach(&self, model: &mut Model) -> Applied {
        let (component, connector) = (self.owner(model, Kind::Port)?, self.owner(model, Kind::Role)?);
        let (port, role) = (self.needed(Field::Port)?, self.needed(Field::Role)?);
        let (port, role) = (self.ensure(model, component, port), self.ensure(model, connector, role));
        let changed = model.attach(port, role) | self.describe(model, role);
        self.note(model, role, changed)
    }

    fn detach(&self, model: &mut Model) -> Applied {
        let port = self.existing(model, self.owner(model, Kind::Port)?, Field::Port)?;
        let role = self.existing(model, self.owner(model, Kind::Role)?, Field::Role)?;
        Ok(model.detach(port, role))
    }
}
