//! What the numbers in one run's records stand for.

use super::format::{Damage, Definition, Input, Marks, Point, Role, tag};
use super::{Caller, Catalog, ClassId, MethodId, Object, ThreadId};
use crate::symbol::Symbol;

/// A [`Point`] with its names looked up.
#[derive(Clone, Copy)]
pub struct Place {
    pub role: Role,
    /// A method's or a field's id.
    pub member: u32,
    pub simple_name: Option<Symbol>,
    pub has_receiver: bool,
    pub is_constructor: bool,
    pub is_initialiser: bool,
    pub kinds: &'static [u8],
    caller: Option<MethodId>,
    line: u32,
}

impl Place {
    #[inline]
    pub fn locate(&self, caller: &mut Caller) {
        caller.method = self.caller.or(caller.method);
        caller.line = self.line;
    }
}

const NO_OBJECT: Object = Object { id: 0, class: ClassId(0), slot: 0 };

#[derive(Default)]
pub struct Tables {
    pub catalog: Catalog,
    /// For each point's number, 1 more than its index in `places`; 0 if it is not defined.
    points: Vec<u32>,
    places: Vec<Place>,
    classes: Vec<ClassId>,
    first_thread: usize,
    /// By handle, less 1.
    objects: Vec<Object>,
    last_id: u32,
    slots: u32,
    free_slots: Vec<u32>,
}

impl Tables {
    pub fn most_alive(&self) -> u32 {
        self.slots
    }

    /// Returns the objects of the run before.
    pub fn start_run(&mut self) -> Vec<Object> {
        self.points.clear();
        self.places.clear();
        self.classes.clear();
        self.first_thread = self.catalog.threads.len();
        self.objects.drain(..).rev().filter(|object| object.id != 0).collect()
    }

    #[inline]
    pub fn place(&self, number: u64) -> Result<&Place, Damage> {
        let index = self.points.get(number as usize).map_or(0, |&index| index as usize);
        self.places.get(index.wrapping_sub(1)).ok_or(Damage::Bad("an event is at a point that is not defined"))
    }

    #[inline(always)]
    pub fn reference(&self, input: &mut Input) -> Result<Option<Object>, Damage> {
        let Some(handle) = (input.number()? as usize).checked_sub(1) else { return Ok(None) };
        match self.objects.get(handle) {
            Some(object) if object.id != 0 => Ok(Some(*object)),
            _ => Err(Damage::Bad("an object is used that does not exist")),
        }
    }

    #[inline]
    fn class(&self, input: &mut Input) -> Result<ClassId, Damage> {
        self.classes.get(input.number()? as usize).copied().ok_or(Damage::Bad("a class is used that is not defined"))
    }

    #[inline]
    pub fn add_object(&mut self, input: &mut Input) -> Result<(), Damage> {
        let handle = (input.number()? as usize).wrapping_sub(1);
        let class = self.class(input)?;
        if handle == self.objects.len() {
            self.objects.push(NO_OBJECT);
        }
        let entry = self.objects.get_mut(handle).filter(|entry| entry.id == 0);
        let entry = entry.ok_or(Damage::Bad("a new object has a handle that is not free"))?;
        self.last_id = self.last_id.checked_add(1).ok_or(Damage::Bad("it has more than 4,294,967,295 objects"))?;
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots += 1;
            self.slots - 1
        });
        *entry = Object { id: self.last_id, class, slot };
        Ok(())
    }

    fn entry(&mut self, input: &mut Input) -> Result<&mut Object, Damage> {
        let entry = self.objects.get_mut((input.number()? as usize).wrapping_sub(1));
        entry.filter(|entry| entry.id != 0).ok_or(Damage::Bad("an object is used that does not exist"))
    }

    pub fn remove_object(&mut self, input: &mut Input) -> Result<Object, Damage> {
        Ok(std::mem::replace(self.entry(input)?, NO_OBJECT))
    }

    pub fn release(&mut self, object: Object) {
        self.free_slots.push(object.slot);
        if !self.catalog.texts.is_empty() {
            self.catalog.texts.remove(&object.id);
        }
    }

    pub fn reclass(&mut self, input: &mut Input) -> Result<Object, Damage> {
        let class = self.class(input)?;
        let entry = self.entry(input)?;
        entry.class = class;
        Ok(*entry)
    }

    pub fn add_thread(&mut self, name: &str) -> ThreadId {
        self.catalog.add_thread(Symbol::intern(name))
    }

    pub fn thread(&self, number: u64) -> Result<ThreadId, Damage> {
        let index = self.first_thread.saturating_add(number as usize);
        let known = index < self.catalog.threads.len();
        known.then_some(ThreadId(index as u32)).ok_or(Damage::Bad("a thread is used that is not defined"))
    }

    /// Reads a record that only says what later ones mean.
    pub fn define(&mut self, head: u64, input: &mut Input) -> Result<(), Damage> {
        match head {
            tag::TEXT => {
                let id = self.entry(input)?.id;
                self.catalog.texts.insert(id, input.text()?.into());
            }
            tag::NEXT_ID => {
                let id = u32::try_from(input.number()?).ok().and_then(|id| id.checked_sub(1));
                self.last_id = id.ok_or(Damage::Bad("an object's id is out of range"))?;
            }
            tag::CLASS => {
                let class = self.catalog.class(Symbol::intern(&input.text()?));
                for _ in 0..input.number()? {
                    let parent = self.catalog.class(Symbol::intern(&input.text()?));
                    add_once(&mut self.catalog.classes[class.0 as usize].supers, parent);
                }
                self.classes.push(class);
            }
            tag::DEFINE => self.add_definition(Definition::read(input)?)?,
            tag::NOTE => self.catalog.notes.push(input.text()?),
            _ => return Err(Damage::Bad("a record is of no known kind")),
        }
        Ok(())
    }

    fn add_definition(&mut self, definition: Definition) -> Result<(), Damage> {
        if let Some(name) = definition.class {
            let class = self.catalog.class(name).0 as usize;
            self.catalog.classes[class].file = definition.file.or(self.catalog.classes[class].file);
            for (field, type_name) in definition.fields {
                let field = self.catalog.field(Symbol::intern(&format!("{name}#{field}")), type_name);
                add_once(&mut self.catalog.classes[class].fields, field);
            }
        }
        let first = definition.first_point as usize;
        self.points.resize(self.points.len().max(first + definition.points.len()), 0);
        for (offset, point) in definition.points.iter().enumerate() {
            let place = self.look_up(point).ok_or(Damage::Bad("a point is not well formed"))?;
            self.places.push(place);
            self.points[first + offset] = self.places.len() as u32;
        }
        Ok(())
    }

    fn look_up(&mut self, point: &Point) -> Option<Place> {
        let kinds = point.kinds.as_str().as_bytes();
        let caller = point.caller.map(|caller| self.catalog.method(caller));
        caller.into_iter().for_each(|caller| self.catalog.note_code(caller, Marks::default()));
        let (member, simple_name) = if point.role == Role::Write {
            kinds.first()?;
            let id = self.catalog.field(point.member?, point.field_type?).0;
            self.catalog.fields[id as usize].is_hashed |= point.marks.is_hashed;
            (id, None)
        } else if let Some(name) = point.member {
            let id = self.catalog.method(name).0;
            if point.role == Role::Entry {
                self.catalog.note_code(MethodId(id), point.marks);
            }
            let method = &mut self.catalog.methods[id as usize];
            method.is_public &= point.is_public;
            method.is_static |= point.role == Role::Entry && !point.has_receiver;
            (id, Some(method.simple_name))
        } else {
            (caller.unwrap_or_else(|| self.catalog.method(Symbol::intern(""))).0, None)
        };
        let is = |name| point.role != Role::Lambda && simple_name.is_some_and(|simple| simple.as_str() == name);
        Some(Place {
            role: point.role,
            member,
            simple_name,
            has_receiver: point.has_receiver,
            is_constructor: is("<init>"),
            is_initialiser: is("<clinit>"),
            kinds,
            caller,
            line: point.line,
        })
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
