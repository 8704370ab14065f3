//! The composite objects that are alive, each on its path through its class's model.
//!
//! A transition starts where the object's last one ended, and calls count in the order in which they begin. So the
//! path is unbroken even where fields change between calls, or threads overlap.

use smallvec::SmallVec;

use super::builder::{Call, INITIAL, ModelBuilder};
use super::code::{self, Code, Codes};
use crate::symbol::Symbol;
use crate::trace::{Object, grown};

/// A composite's place, plus one.
type Handle = std::num::NonZeroU32;

/// A field of a composite that holds a monitored object, or once did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Holder {
    /// The composite's id.
    pub owner: u32,
    handle: Handle,
    field: u32,
}

#[derive(Default)]
struct Composite {
    id: u32,
    builder: u32,
    state: u32,
    /// The object itself and its related objects: an iterator can outlive its collection.
    users: u32,
    /// The call whose destination is not known yet, and the low half of the index of its event.
    pending: Option<(Call, u32)>,
    is_changed: bool,
    codes: Codes,
    /// The field and the id of each monitored object that it holds.
    parts: SmallVec<[(u32, u32); 2]>,
}

/// What an object is to the miner.
#[derive(Clone, Copy, Default)]
struct Slot {
    own: Option<Handle>,
    is_related: bool,
}

#[derive(Default)]
pub struct Objects {
    pub builders: Vec<ModelBuilder>,
    composites: Vec<Composite>,
    free: Vec<Handle>,
    slots: Vec<Slot>,
    /// By slot: the composites that handed the object out, and its related type.
    relations: Vec<SmallVec<[(Handle, Symbol); 2]>>,
}

/// An object that many hand out, such as the empty iterator, is followed for this many of them.
const RELATION_LIMIT: usize = 16;

fn place(handle: Handle) -> usize {
    handle.get() as usize - 1
}

impl Objects {
    #[inline]
    fn slot(&self, object: Object) -> Slot {
        self.slots.get(object.slot as usize).copied().unwrap_or_default()
    }

    /// Its fields are followed from now on, and its calls once it is [`Self::constructed`].
    pub fn construct(&mut self, object: Object, builder: u32) {
        self.forget(object);
        let handle = self.free.pop().unwrap_or_else(|| {
            self.composites.push(Composite::default());
            Handle::new(self.composites.len() as u32).expect("one was just added")
        });
        self.composites[place(handle)] =
            Composite { id: object.id, builder, state: INITIAL, users: 1, is_changed: true, ..Composite::default() };
        grown(&mut self.slots, object.slot as usize).own = Some(handle);
    }

    /// The object's outermost constructor has returned, and only now is its `class` certain.
    pub fn constructed(&mut self, object: Object, class: Symbol, signature: Symbol) {
        let Some(handle) = self.slot(object).own else { return };
        let composite = &mut self.composites[place(handle)];
        let builder = &mut self.builders[composite.builder as usize];
        if builder.class != class {
            return self.forget(object);
        }
        composite.pending = Some((Call { receiver: class, signature }, 0));
        composite.finish_transition(builder);
    }

    /// The draft of the object's class, if the object is being mined.
    #[inline]
    pub fn builder_of(&self, object: Object) -> Option<u32> {
        Some(self.composites[place(self.slot(object).own?)].builder)
    }

    /// A call from outside begins, on a composite or a related object or both.
    #[inline]
    pub fn begin(&mut self, object: Object, signature: Symbol, event: u64) {
        self.each_role(object, |composite, builder, related| {
            composite.finish_transition(builder);
            composite.pending = Some((Call { receiver: related.unwrap_or(builder.class), signature }, event as u32));
        });
    }

    /// That call ends. If it does not count, it leaves no transition.
    #[inline]
    pub fn end(&mut self, object: Object, event: u64, counts: bool) {
        self.each_role(object, |composite, builder, _| match composite.pending {
            Some((_, begun)) if begun == event as u32 && counts => composite.finish_transition(builder),
            Some((_, begun)) if begun == event as u32 => composite.pending = None,
            _ => {}
        });
    }

    #[inline]
    fn each_role(&mut self, object: Object, mut act: impl FnMut(&mut Composite, &mut ModelBuilder, Option<Symbol>)) {
        let slot = self.slot(object);
        let mut act = |handle, related| {
            let composite = &mut self.composites[place(handle)];
            if composite.state != INITIAL {
                act(composite, &mut self.builders[composite.builder as usize], related);
            }
        };
        if let Some(handle) = slot.own {
            act(handle, None);
        }
        if slot.is_related {
            self.relations[object.slot as usize].iter().for_each(|&(handle, related)| act(handle, Some(related)));
        }
    }

    /// From now on, calls on `result` count for `owner`, which returned it from `method`.
    pub fn relate(&mut self, owner: Object, method: Symbol, result: Object, related: Symbol) {
        let Some(handle) = self.slot(owner).own.filter(|_| owner != result) else { return };
        let (composite, relations) =
            (&mut self.composites[place(handle)], grown(&mut self.relations, result.slot as usize));
        let builder = &mut self.builders[composite.builder as usize];
        if composite.state == INITIAL
            || builder.class == related
            || relations.iter().any(|relation| relation.0 == handle)
        {
            return;
        }
        builder.related_results.insert((method, related));
        composite.users += 1;
        relations.push((handle, related));
        grown(&mut self.slots, result.slot as usize).is_related = true;
        if relations.len() > RELATION_LIMIT {
            let (oldest, _) = relations.remove(0);
            self.release(oldest);
        }
    }

    /// The holder that `field` of `object`, which is being mined, would be.
    #[inline]
    pub fn holder(&self, object: Object, field: usize) -> Option<Holder> {
        Some(Holder { owner: object.id, handle: self.slot(object).own?, field: field as u32 })
    }

    /// `part` is the id of the new value, which matters if that is monitored.
    #[inline]
    pub fn write(&mut self, holder: Holder, code: Code, part: u32) {
        let composite = &mut self.composites[place(holder.handle)];
        if composite.codes.get(holder.field as usize).is_some_and(|&before| before >= code::FIRST_MONITORED) {
            composite.parts.retain(|held| held.0 != holder.field);
        }
        if code >= code::FIRST_MONITORED {
            composite.parts.push((holder.field, part));
        }
        composite.is_changed |= code::set(&mut composite.codes, holder.field as usize, code);
    }

    pub fn holds(&self, holder: Holder, part: u32) -> bool {
        let composite = &self.composites[place(holder.handle)];
        composite.id == holder.owner && composite.parts.contains(&(holder.field, part))
    }

    /// Shows the holder a new state of `part`, if it still holds that.
    pub fn show(&mut self, holder: Holder, part: u32, code: Code) -> bool {
        let holds = self.holds(holder, part);
        if holds {
            self.write(holder, code, part);
        }
        holds
    }

    pub fn class_of(&self, holder: Holder) -> Symbol {
        self.builders[self.composites[place(holder.handle)].builder as usize].class
    }

    /// The object is collected.
    #[inline]
    pub fn forget(&mut self, object: Object) {
        self.clear_slot(object.slot as usize);
    }

    #[inline]
    fn clear_slot(&mut self, index: usize) {
        let slot = self.slots.get_mut(index).map(std::mem::take).unwrap_or_default();
        if let Some(handle) = slot.own {
            self.release(handle);
        }
        while let Some((handle, _)) = slot.is_related.then(|| self.relations[index].pop()).flatten() {
            self.release(handle);
        }
    }

    fn release(&mut self, handle: Handle) {
        let composite = &mut self.composites[place(handle)];
        composite.users -= 1;
        if composite.users == 0 {
            let builder = &mut self.builders[composite.builder as usize];
            composite.finish_transition(builder);
            if composite.state != INITIAL {
                builder.end(composite.state);
            }
            composite.id = 0;
            self.free.push(handle);
        }
    }

    /// A trace ends, and with it each of its objects.
    pub fn end_all(&mut self) {
        (0..self.slots.len()).for_each(|index| self.clear_slot(index));
    }
}

impl Composite {
    /// Counts the pending call as a transition to the present state.
    #[inline]
    fn finish_transition(&mut self, builder: &mut ModelBuilder) {
        if let Some((call, _)) = self.pending.take() {
            let to = if std::mem::take(&mut self.is_changed) { builder.state(&self.codes) } else { self.state };
            builder.count(std::mem::replace(&mut self.state, to), call, to);
        }
    }
}
