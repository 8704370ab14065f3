//! Turns records into events, keeping a stack of open calls for each thread.

use super::format::{Damage, Input, Role, tag};
use super::stacks::{Frame, Stacks};
use super::tables::{Place, Tables};
use super::{Call, Caller, Event, MethodId, Object, ThreadId, Value, What, Write};

/// The event that was decoded last.
#[derive(Clone, Copy, Default)]
enum LastEvent {
    #[default]
    Call,
    Return(Value),
    Throw(Option<Object>),
    Write(Write),
    Collect(Object),
}

#[derive(Default)]
pub struct Decoder {
    pub input: Input,
    pub tables: Tables,
    pub count: u64,
    stacks: Stacks,
    latest: LastEvent,
    /// Objects that are collected and still to be reported, the first last.
    dead: Vec<Object>,
}

impl Decoder {
    /// Forgets the threads and objects of one JVM, before those of the next.
    pub fn start_run(&mut self) {
        self.dead = self.tables.start_run();
        self.dead.extend(self.stacks.clear());
    }

    #[inline]
    pub fn event(&self) -> Event<'_> {
        let top = || {
            let frame = self.stacks.current.frames.last().expect("a call's frame stays until the next event");
            (&frame.call, &self.stacks.current.args[frame.first_arg as usize..])
        };
        let (what, args) = match &self.latest {
            LastEvent::Call => (What::Call(top().0), top().1),
            LastEvent::Return(value) => (What::Return(top().0, *value), top().1),
            LastEvent::Throw(exception) => (What::Throw(top().0, *exception), top().1),
            LastEvent::Write(write) => (What::Write(write), &[][..]),
            LastEvent::Collect(object) => (What::Collect(*object), &[][..]),
        };
        let thread = self.stacks.thread.unwrap_or(ThreadId(0));
        Event {
            index: self.count,
            thread,
            what,
            args,
            catalog: &self.tables.catalog,
            frames: &self.stacks.current.frames,
        }
    }

    /// Decodes up to the next event. False if the input is spent first.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Damage> {
        match self.latest {
            LastEvent::Return(_) | LastEvent::Throw(_) => self.stacks.pop(),
            LastEvent::Collect(object) => self.tables.release(object),
            LastEvent::Call | LastEvent::Write(_) => {}
        }
        self.latest = LastEvent::Call;
        loop {
            if let Some(object) = self.dead.pop() {
                self.latest = LastEvent::Collect(object);
                break;
            }
            if self.input.is_at_end() {
                return Ok(false);
            }
            let head = self.input.number()?;
            let is_event = match head {
                tag::POINTS.. => self.point(head - tag::POINTS)?,
                tag::RETURN_VOID => self.end(LastEvent::Return(Value::Void))?,
                tag::RETURN_OBJECT..=tag::RETURN_FLOAT => {
                    let value = self.value(b"LJZD"[(head - tag::RETURN_OBJECT) as usize])?;
                    self.end(LastEvent::Return(value))?
                }
                tag::THROW => {
                    let exception = self.tables.reference(&mut self.input)?;
                    self.end(LastEvent::Throw(exception))?
                }
                tag::OBJECT => self.tables.add_object(&mut self.input).map(|()| false)?,
                _ => self.other(head).map(|()| false)?,
            };
            if is_event {
                break;
            }
        }
        self.count += 1;
        Ok(true)
    }

    #[inline(always)]
    fn value(&mut self, kind: u8) -> Result<Value, Damage> {
        Ok(match kind {
            b'L' => self.tables.reference(&mut self.input)?.map_or(Value::Null, Value::Object),
            b'J' => Value::Int(self.input.signed()?),
            b'Z' => Value::Bool(self.input.signed()? != 0),
            _ => Value::Float(f64::from_bits(self.input.signed()? as u64)),
        })
    }

    #[inline]
    fn end(&mut self, how: LastEvent) -> Result<bool, Damage> {
        if self.stacks.current.frames.last().ok_or(Damage::Bad("a call ends that never began"))?.hidden {
            self.stacks.pop();
            return Ok(false);
        }
        self.latest = how;
        Ok(true)
    }

    #[inline]
    fn point(&mut self, number: u64) -> Result<bool, Damage> {
        let place = *self.tables.place(number)?;
        if self.stacks.thread.is_none() {
            return Err(Damage::Bad("an event comes before any thread"));
        }
        let mut site = if matches!(place.role, Role::Entry | Role::Lambda) { self.input.number()? } else { 0 };
        let receiver = if place.has_receiver { self.tables.reference(&mut self.input)? } else { None };
        let mut caller = self.stacks.current.frames.last().map_or_else(Caller::default, |Frame { call, .. }| Caller {
            call: call.index,
            method: Some(call.method),
            object: call.receiver,
            line: 0,
        });
        if place.role == Role::Write {
            let value = self.value(place.kinds[0])?;
            place.locate(&mut caller);
            self.latest =
                LastEvent::Write(Write { field: super::FieldId(place.member), target: receiver, value, caller });
            return Ok(true);
        }
        let first_arg = self.stacks.current.args.len();
        self.arguments(place.kinds)?;
        let mut hidden = place.role == Role::Lambda;
        let mut depth = 0;
        let mut constructs = place.is_constructor;
        if let Some(parent) = self.stacks.current.frames.last_mut() {
            depth = parent.call.depth.wrapping_add(1);
            let same_receiver = receiver.is_some() && receiver == parent.call.receiver;
            let catalog = &self.tables.catalog;
            constructs = constructs && !(same_receiver && catalog[parent.call.method].is_constructor);
            if place.role == Role::Entry {
                hidden = same_receiver
                    && !parent.call.traced
                    && !place.is_constructor
                    && Some(catalog[parent.call.method].simple_name) == place.simple_name
                    && self.stacks.current.args[parent.first_arg as usize..first_arg]
                        == self.stacks.current.args[first_arg..];
                site = if site == 0 { parent.site.into() } else { site };
                parent.site = 0;
                if site != 0 {
                    let calling: &Place = self.tables.place(site - 1)?;
                    if place.is_initialiser || calling.simple_name.is_some_and(|name| Some(name) != place.simple_name) {
                        parent.site = site as u32;
                    }
                    if place.is_initialiser || parent.site == 0 {
                        calling.locate(&mut caller);
                    }
                }
            }
        } else if place.role == Role::Entry && site != 0 {
            self.tables.place(site - 1)?.locate(&mut caller);
        }
        if place.role == Role::Call {
            place.locate(&mut caller);
        }
        let (index, depth) = if hidden { (caller.call, depth.wrapping_sub(1)) } else { (self.count + 1, depth) };
        let traced = place.role != Role::Call;
        let call = Call { index, method: MethodId(place.member), receiver, caller, depth, traced, constructs };
        self.stacks.current.frames.push(Frame { call, first_arg: first_arg as u32, hidden, site: 0 });
        Ok(!hidden)
    }

    /// Objects are stored first, then primitives.
    #[inline]
    fn arguments(&mut self, kinds: &[u8]) -> Result<(), Damage> {
        let first = self.stacks.current.args.len();
        for &kind in kinds {
            let value = if kind == b'L' { self.value(b'L')? } else { Value::Void };
            self.stacks.current.args.push(value);
        }
        for (index, &kind) in kinds.iter().enumerate().filter(|(_, kind)| **kind != b'L') {
            self.stacks.current.args[first + index] = self.value(kind)?;
        }
        Ok(())
    }

    fn other(&mut self, head: u64) -> Result<(), Damage> {
        match head {
            tag::SWITCH => {
                let thread = self.tables.thread(self.input.number()?)?;
                self.stacks.switch(thread);
            }
            tag::THREAD => {
                let thread = self.tables.add_thread(&self.input.text()?);
                self.stacks.switch(thread);
            }
            tag::COLLECT => {
                let dead = (0..self.input.number()?).map(|_| self.tables.remove_object(&mut self.input));
                self.dead = self.stacks.collect(dead.collect::<Result<_, _>>()?);
                self.dead.reverse();
            }
            tag::RECLASS => {
                let object = self.tables.reclass(&mut self.input)?;
                let building =
                    self.stacks.current.frames.iter_mut().rev().take_while(|frame| frame.call.receiver == Some(object));
                building.for_each(|frame| frame.call.receiver = Some(object));
            }
            _ => self.tables.define(head, &mut self.input)?,
        }
        Ok(())
    }
}
