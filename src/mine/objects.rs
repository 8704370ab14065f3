//! The composite objects that are alive, each on its path through its class's model.
//!
//! A transition starts where the object's last one ended, and calls count in the order in which they begin. So the
//! path is unbroken even where fields change between calls, or threads overlap.

use smallvec::SmallVec;

use super::builder::{Call, INITIAL, Manner, ModelBuilder};
use super::code::{self, Code, Codes};
use super::model::Lapse;
use crate::facts::hierarchy::reachable;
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
    /// Where its last transition ended.
    state: u32,
    /// The state of `codes`, unless it `is_changed`.
    current: u32,
    /// The object itself and its related objects: an iterator can outlive its collection.
    users: u32,
    /// The call whose destination is not known yet, and the low half of the index of its event.
    pending: Option<(Call, u32)>,
    /// Whether a test made that call.
    is_by_test: bool,
    is_changed: bool,
    codes: Codes,
    /// The field and the id of each monitored object that it holds.
    parts: SmallVec<[(u32, u32); 2]>,
    /// The same for each mined object, with its handle.
    mined_parts: SmallVec<[(u32, u32, Handle); 1]>,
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
    /// The builders that have become crowded.
    pub crowded: Vec<u32>,
    composites: Vec<Composite>,
    free: Vec<Handle>,
    slots: Vec<Slot>,
    /// By slot: the composites that handed the object out, and its related type.
    relations: Vec<SmallVec<[(Handle, Symbol); 2]>>,
}

/// An object that many hand out, such as the empty iterator, is followed for this many of them.
const RELATION_LIMIT: usize = 16;

/// A whole sees its parts, and theirs, down to this depth.
const PART_DEPTH: u32 = 4;

/// How a call from outside ends.
#[derive(Clone, Copy)]
pub struct Ending {
    /// Otherwise it leaves no transition.
    pub counts: bool,
    pub is_refusal: bool,
    /// A refusal cannot have been about the arguments.
    pub is_sure: bool,
    pub is_pure: bool,
}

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
        if self.builders[composite.builder as usize].class != class {
            return self.forget(object);
        }
        composite.pending = Some((Call { receiver: class, signature }, 0));
        self.finish_transition(handle, false);
    }

    /// Whether calls on it count for any model.
    #[inline]
    pub fn is_followed(&self, object: Object) -> bool {
        let slot = self.slot(object);
        slot.own.is_some() || slot.is_related
    }

    /// The draft of the object's class, if the object is being mined.
    #[inline]
    pub fn builder_of(&self, object: Object) -> Option<u32> {
        Some(self.composites[place(self.slot(object).own?)].builder)
    }

    /// A call from outside begins, on a composite or a related object or both.
    #[inline]
    pub fn begin(&mut self, object: Object, signature: Symbol, event: u64, is_by_test: bool) {
        self.each_role(object, |objects, handle, receiver| {
            objects.finish_transition(handle, false);
            let composite = &mut objects.composites[place(handle)];
            (composite.pending, composite.is_by_test) =
                (Some((Call { receiver, signature }, event as u32)), is_by_test);
        });
    }

    #[inline]
    pub fn end(&mut self, object: Object, event: u64, ending: Ending) {
        self.each_role(object, |objects, handle, _| {
            let composite = &mut objects.composites[place(handle)];
            let Some((call, _)) = composite.pending.filter(|pending| pending.1 == event as u32) else { return };
            if ending.is_refusal {
                objects.builders[composite.builder as usize].note_refusal(composite.state, call, ending.is_sure);
            }
            composite.pending.take_if(|_| !ending.counts);
            objects.finish_transition(handle, ending.is_pure);
        });
    }

    /// A call from outside that is not public ends.
    #[inline]
    pub fn end_inner(&mut self, object: Object, signature: Symbol, ending: Ending) {
        let Some(handle) = self.slot(object).own else { return };
        let Composite { builder, current: before, state, .. } = self.composites[place(handle)];
        if state != INITIAL && self.builders[builder as usize].is_selective {
            let (after, builder) = (self.refresh(handle, 0), &mut self.builders[builder as usize]);
            let call = Call { receiver: builder.class, signature };
            if ending.is_refusal {
                builder.note_refusal(before, call, ending.is_sure);
            } else {
                builder.inner_calls.entry((before, after, call)).or_default().add(Manner::default());
            }
        }
    }

    /// The object calls its own `close`.
    pub fn closes_itself(&mut self, object: Object) {
        let Some(composite) = self.slot(object).own.map(|handle| &self.composites[place(handle)]) else { return };
        if let Some((call, _)) = composite.pending {
            *self.builders[composite.builder as usize].closings.entry(call).or_default() += 1;
        }
    }

    /// The object has been closed, or opened again.
    pub fn set_closed(&mut self, object: Object, is_closed: bool) {
        let Some(composite) = self.slot(object).own.map(|handle| &mut self.composites[place(handle)]) else { return };
        if self.builders[composite.builder as usize].is_selective {
            composite.is_changed |= code::set(&mut composite.codes, 0, if is_closed { code::TRUE } else { 0 });
        }
    }

    /// `act` is given each composite that a call on the object counts for, and the receiver's name in its alphabet.
    #[inline]
    fn each_role(&mut self, object: Object, mut act: impl FnMut(&mut Self, Handle, Symbol)) {
        let slot = self.slot(object);
        let mut act = |objects: &mut Self, handle, related: Option<Symbol>| {
            let Composite { state, builder, .. } = objects.composites[place(handle)];
            if state != INITIAL {
                act(objects, handle, related.unwrap_or(objects.builders[builder as usize].class));
            }
        };
        if let Some(handle) = slot.own {
            act(self, handle, None);
        }
        for at in 0..if slot.is_related { self.relations[object.slot as usize].len() } else { 0 } {
            let (handle, related) = self.relations[object.slot as usize][at];
            act(self, handle, Some(related));
        }
    }

    /// The composite's present state, with those of its mined parts.
    #[inline]
    fn refresh(&mut self, handle: Handle, depth: u32) -> u32 {
        if depth < PART_DEPTH && !self.composites[place(handle)].mined_parts.is_empty() {
            self.look_at_parts(handle, depth);
        }
        let composite = &mut self.composites[place(handle)];
        if std::mem::take(&mut composite.is_changed) {
            let builder = &mut self.builders[composite.builder as usize];
            composite.current = builder.state(&mut composite.codes);
            self.crowded.extend(builder.has_become_crowded().then_some(composite.builder));
        }
        composite.current
    }

    fn look_at_parts(&mut self, handle: Handle, depth: u32) {
        for at in 0..self.composites[place(handle)].mined_parts.len() {
            let (field, id, part) = self.composites[place(handle)].mined_parts[at];
            let &Composite { id: found, builder, .. } = &self.composites[place(part)];
            if found == id {
                let code = code::of_part(builder, self.refresh(part, depth + 1));
                let whole = &mut self.composites[place(handle)];
                whole.is_changed |= code::set(&mut whole.codes, field as usize, code);
            }
        }
    }

    /// Counts the pending call as a transition to the present state.
    #[inline]
    fn finish_transition(&mut self, handle: Handle, is_pure: bool) {
        if let Some((call, _)) = self.composites[place(handle)].pending.take() {
            let (to, composite) = (self.refresh(handle, 0), &mut self.composites[place(handle)]);
            let (from, manner) =
                (std::mem::replace(&mut composite.state, to), Manner { is_by_test: composite.is_by_test, is_pure });
            self.builders[composite.builder as usize].transitions.entry((from, to, call)).or_default().add(manner);
        }
    }

    /// If `part` is being mined, `holder` sees its state from now on. Its class must not hold that of the holder.
    #[inline]
    pub fn watch(&mut self, holder: Holder, part: Object) {
        let Some(handle) = self.slot(part).own.filter(|&it| self.composites[place(it)].state != INITIAL) else {
            return;
        };
        let [whole, class] = [holder.handle, handle].map(|it| self.composites[place(it)].builder);
        if !self.builders[whole as usize].parts.contains(&class) {
            let lapse = Lapse::Cyclic { class: self.builders[class as usize].class };
            let is_known = self.builders[whole as usize].lapses.contains_key(&(holder.field, lapse.kind()));
            if is_known
                || reachable([class], |it| self.builders[it as usize].parts.iter().copied()).any(|it| it == whole)
            {
                return self.note_lapse(holder, &lapse);
            }
            self.builders[whole as usize].parts.push(class);
        }
        self.composites[place(holder.handle)].mined_parts.push((holder.field, part.id, handle));
    }

    pub fn note_lapse(&mut self, holder: Holder, lapse: &Lapse) {
        self.builders[self.composites[place(holder.handle)].builder as usize].note_lapse(holder.field, lapse);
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

    /// The holder that `field` of `object`, which is being mined, would be, if the field is still followed.
    #[inline]
    pub fn holder(&self, object: Object, field: usize) -> Option<Holder> {
        let handle = self.slot(object).own?;
        let is_followed =
            self.builders[self.composites[place(handle)].builder as usize].fields[field].omission.is_none();
        is_followed.then_some(Holder { owner: object.id, handle, field: field as u32 })
    }

    /// `part` is the id of the new value, which matters if that is monitored.
    #[inline]
    pub fn write(&mut self, holder: Holder, code: Code, part: u32) {
        let composite = &mut self.composites[place(holder.handle)];
        if composite.codes.get(holder.field as usize).is_some_and(|&before| before >= code::FIRST_MONITORED) {
            composite.parts.retain(|held| held.0 != holder.field);
        }
        if !composite.mined_parts.is_empty() {
            composite.mined_parts.retain(|held| held.0 != holder.field);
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

    /// Tells the holder that `part` is no longer monitored, if it still holds that.
    pub fn drop_monitor(&mut self, holder: Holder, part: u32, lapse: &Lapse) -> bool {
        let holds = self.show(holder, part, code::NOT_NULL);
        if holds {
            self.note_lapse(holder, lapse);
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
            self.finish_transition(handle, false);
            let composite = &mut self.composites[place(handle)];
            if composite.state != INITIAL {
                self.builders[composite.builder as usize].endings[composite.state as usize] += 1;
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
