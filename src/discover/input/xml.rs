//! XML events, with or without a root element. Entities are never fetched or expanded.

use std::borrow::Cow;
use std::io::Read;

use quick_xml::escape::{EscapeError, resolve_xml_entity};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashMap;

use super::text::Lines;
use crate::diagnostic::{Diagnostic, Result};
use crate::discover::architecture::Origin;
use crate::discover::expression::{Expr, Function};
use crate::discover::language::EventType;
use crate::discover::net::{Net, Route};
use crate::discover::value::{Scalar, Value};
use crate::files;
use crate::order::Ordered;
use crate::symbol::Symbol;

const NESTING_LIMIT: usize = 200;
const ATTRIBUTE_LIMIT: usize = 1_000;
const NARROWED_LIMIT: usize = 1 << 14;

/// The elements of one name.
struct EventFeed<'p> {
    event: &'p EventType,
    name: Symbol,
    route: Route<'p>,
    /// The attributes that are required or are no strings, and so can be wrong.
    checked: Vec<usize>,
    /// The attributes that triggers match against fixed texts, such as a method's name.
    selectors: Vec<usize>,
    /// By the selectors' values.
    narrowed: FxHashMap<String, Route<'p>>,
    key: String,
    values: Vec<Value>,
}

/// What is wrong with the XML itself, or with running the mapping on it.
enum Problem {
    Malformed(String),
    Mapping(Diagnostic),
}

impl<E: Into<quick_xml::Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        use quick_xml::events::attributes::AttrError;
        Self::Malformed(match error.into() {
            quick_xml::Error::Escape(EscapeError::UnrecognizedEntity(_, name)) => unknown_entity(&name),
            quick_xml::Error::Escape(_) => "an `&` starts no valid entity".into(),
            quick_xml::Error::InvalidAttr(AttrError::Duplicated(..)) => "an attribute is given twice".into(),
            quick_xml::Error::InvalidAttr(_) => "an attribute is not of the form `name=\"value\"`".into(),
            quick_xml::Error::Io(error) => error.to_string(),
            other => other.to_string(),
        })
    }
}

fn malformed(cause: String) -> Result<(), Problem> {
    Err(Problem::Malformed(cause))
}

fn unknown_entity(name: &str) -> String {
    format!("`&{name};` is not one of XML's five entities, and no others are expanded")
}

fn is_name(name: &str) -> bool {
    let starts = |first: char| first.is_alphabetic() || first == '_' || first == ':';
    name.starts_with(starts)
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte > 127 || b"_:-.".contains(&byte))
}

fn selectors(route: &Route) -> Vec<usize> {
    let mut slots = Vec::new();
    for filter in route.filters() {
        filter.walk(&mut |part| match part {
            Expr::Call(Function::Number, ..) => {}
            Expr::Call(_, parts, _) => parts.iter().for_each(|part| part.reads(|_, slot| slots.extend(slot))),
            _ => {}
        });
    }
    slots.distinct()
}

/// Feeds the net, and gives the number of elements whose type the mapping reads.
pub fn feed(name: &str, input: impl Read, net: &mut Net) -> Result<u64> {
    let feeds = Route::all(net.mapping, net.plan).into_iter().map(|route| {
        let event = &net.mapping.events[route.event];
        let (name, values) = (Symbol::intern(&event.name), vec![Value::Absent; event.attributes.len()]);
        let can_be_wrong =
            |&slot: &usize| event.attributes[slot].is_required || event.attributes[slot].scalar != Scalar::String;
        let (checked, selectors) = ((0..values.len()).filter(can_be_wrong).collect(), selectors(&route));
        EventFeed { event, checked, name, selectors, route, narrowed: FxHashMap::default(), key: String::new(), values }
    });
    let mut stream = Stream { feeds: feeds.collect(), open: Vec::new(), line: 1, events: 0 };
    stream.read(Reader::from_reader(Lines::new(input)), net).map_err(|problem| match problem {
        Problem::Malformed(cause) => Diagnostic::error("xml", format!("{name}:{}: {cause}", stream.line)),
        Problem::Mapping(error) => error.help(format!("the event is at {name}:{}", stream.line)),
    })?;
    Ok(stream.events)
}

struct Stream<'p> {
    feeds: Vec<EventFeed<'p>>,
    /// The name and line of each element that has not ended.
    open: Vec<(String, u32)>,
    line: u32,
    events: u64,
}

impl<'p> Stream<'p> {
    fn read(&mut self, mut reader: Reader<Lines<impl Read>>, net: &mut Net<'p>) -> Result<(), Problem> {
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            self.line = reader.get_mut().mark();
            match reader.read_event_into(&mut buffer)? {
                Event::Decl(declaration) => {
                    if let Some(label) = declaration.encoding() {
                        let unknown = |error: Diagnostic| Problem::Malformed(error.message().into());
                        reader.get_mut().text.declare(files::encoding_named(&label?).map_err(unknown)?)?;
                    }
                }
                Event::Empty(element) => self.element(&element, net)?,
                Event::Start(_) if self.open.len() == NESTING_LIMIT => {
                    return malformed(format!(
                        "elements nest deeper than the limit of {NESTING_LIMIT}; is a `/>` missing?"
                    ));
                }
                Event::Start(element) => {
                    self.open.push((element.name().0.to_owned(), self.line));
                    self.element(&element, net)?;
                }
                Event::End(end) => match self.open.pop() {
                    Some((name, _)) if name == end.name().0 => {}
                    Some((name, line)) => {
                        return malformed(format!(
                            "`</{}>` stands where `<{name}>` of line {line} must end",
                            end.name().0
                        ));
                    }
                    None => return malformed(format!("`</{}>` ends no element", end.name().0)),
                },
                Event::Text(text) if self.open.is_empty() && !text.trim().is_empty() => {
                    self.line += text[..text.len() - text.trim_start().len()].matches('\n').count() as u32;
                    return malformed("there is text outside any element".into());
                }
                Event::GeneralRef(entity)
                    if entity.resolve_char_ref()?.is_none() && resolve_xml_entity(&entity).is_none() =>
                {
                    return malformed(unknown_entity(&entity));
                }
                Event::Eof => {
                    let Some((name, line)) = self.open.pop() else { return Ok(()) };
                    self.line = line;
                    return malformed(format!("`<{name}>` is never closed"));
                }
                _ => {}
            }
        }
    }

    fn element(&mut self, element: &BytesStart, net: &mut Net<'p>) -> Result<(), Problem> {
        if !is_name(element.name().0) {
            return malformed(format!("`{}` is no name for an element", element.name().0));
        }
        let mut attributes = smallvec::SmallVec::<[(&str, Cow<str>); 8]>::new();
        for attribute in element.attributes() {
            let attribute = attribute?;
            if !is_name(attribute.key.0) || attribute.value.contains('<') {
                return malformed(format!("the attribute `{}` is malformed; is a quote missing?", attribute.key.0));
            } else if attributes.len() == ATTRIBUTE_LIMIT {
                return malformed(format!("an element has more attributes than the limit of {ATTRIBUTE_LIMIT}"));
            }
            attributes.push((attribute.key.0, attribute.normalized_value(XmlVersion::Implicit1_0)?));
        }
        let name = element.local_name().into_inner();
        let event = self.events + 1;
        for event_feed in self.feeds.iter_mut().filter(|event_feed| event_feed.event.name == name) {
            self.events = event;
            event_feed.feed(&attributes, Origin { event, line: self.line, what: event_feed.name }, net)?;
        }
        Ok(())
    }
}

impl<'p> EventFeed<'p> {
    fn feed(&mut self, attributes: &[(&str, Cow<str>)], origin: Origin, net: &mut Net<'p>) -> Result<(), Problem> {
        let event = self.event;
        let text = |slot: usize| {
            attributes.iter().find(|(name, _)| *name == event.attributes[slot].name).map(|(_, text)| &**text)
        };
        let value = |slot: usize| {
            let (attribute, Some(text)) = (&event.attributes[slot], text(slot)) else { return Ok(Value::Absent) };
            let wrong = || {
                Problem::Malformed(format!("`{}` is `{text}`, which is no {}", attribute.name, attribute.scalar.name()))
            };
            attribute.scalar.read(text).ok_or_else(wrong)
        };
        for (slot, attribute) in self.checked.iter().map(|&slot| (slot, &event.attributes[slot])) {
            if attribute.is_required && text(slot).is_none() {
                return Err(Problem::Malformed(format!("`<{}>` needs the attribute `{}`", event.name, attribute.name)));
            } else if attribute.scalar != Scalar::String {
                value(slot)?;
            }
        }
        let fill = |values: &mut [Value], slots: &[usize]| {
            slots.iter().try_for_each(|&slot| value(slot).map(|value| values[slot] = value))
        };

        self.key.clear();
        for &slot in &self.selectors {
            // XML has no way to write these two characters.
            self.key.extend([text(slot).unwrap_or("\u{1}"), "\0"]);
        }
        if !self.narrowed.contains_key(&self.key) {
            if self.narrowed.len() == NARROWED_LIMIT {
                self.narrowed.clear();
            }
            fill(&mut self.values, &self.selectors)?;
            let route =
                self.route.narrow(net.mapping, net.plan, &self.selectors, &self.values).map_err(Problem::Mapping)?;
            self.values.fill(Value::Absent);
            self.narrowed.insert(self.key.clone(), route);
        }
        let route = &self.narrowed[&self.key];
        fill(&mut self.values, &route.slots)?;
        net.feed(route, &self.values, origin).map_err(Problem::Mapping)?;
        route.slots.iter().for_each(|&slot| self.values[slot] = Value::Absent);
        Ok(())
    }
}
