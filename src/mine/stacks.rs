//! The receivers of each thread's open calls, which tell the calls from outside an object from its own.

use crate::symbol::sym;
use crate::trace::{Call, Catalog, ThreadId, grown};

#[derive(Clone, Copy)]
struct Frame {
    /// 0 for a static method.
    receiver: u32,
    is_outside: bool,
    /// Objects up to this id are older than the call.
    newest: u32,
    /// The lowest id of an object that was changed in it.
    oldest_changed: u32,
}

#[derive(Default)]
pub struct Stacks {
    threads: Vec<Vec<Frame>>,
    /// By slot, the threads that are inside the object. Mostly none, and then no stack is searched.
    thread_counts: Vec<u32>,
    newest: u32,
}

/// Whether the method is part of a protocol: a public one, but none of `Object`'s own, such as `getClass`.
#[inline]
pub fn is_protocol(catalog: &Catalog, call: &Call) -> bool {
    let method = &catalog[call.method];
    method.is_public
        && !method.is_constructor
        && (call.traced || catalog[method.class].name != sym!("java.lang.Object"))
}

impl Stacks {
    /// Whether no other call on the receiver is under way in the thread.
    #[inline]
    pub fn enter(&mut self, thread: ThreadId, call: &Call) -> bool {
        let frames = grown(&mut self.threads, thread.0 as usize);
        let mut frame = Frame { receiver: 0, is_outside: false, newest: self.newest, oldest_changed: u32::MAX };
        if let Some(receiver) = call.receiver {
            let thread_counts = grown(&mut self.thread_counts, receiver.slot as usize);
            let is_outside = *thread_counts == 0 || !frames.iter().rev().any(|frame| frame.receiver == receiver.id);
            *thread_counts += u32::from(is_outside);
            self.newest = self.newest.max(receiver.id);
            frame = Frame { receiver: receiver.id, is_outside, newest: self.newest, ..frame };
        }
        frames.push(frame);
        frame.is_outside
    }

    #[inline]
    pub fn note_change(&mut self, thread: ThreadId, object: u32) {
        if let Some(frame) = grown(&mut self.threads, thread.0 as usize).last_mut() {
            frame.oldest_changed = frame.oldest_changed.min(object);
        }
    }

    /// What [`Self::enter`] said of the call that ends, and whether it changed only objects that it made.
    #[inline]
    pub fn leave(&mut self, thread: ThreadId, call: &Call) -> (bool, bool) {
        let Some(Frame { is_outside, newest, oldest_changed, .. }) = grown(&mut self.threads, thread.0 as usize).pop()
        else {
            return (false, false);
        };
        self.note_change(thread, oldest_changed);
        if let (true, Some(receiver)) = (is_outside, call.receiver) {
            let thread_counts = grown(&mut self.thread_counts, receiver.slot as usize);
            *thread_counts = thread_counts.saturating_sub(1);
        }
        (is_outside, oldest_changed > newest)
    }

    /// Whether the call that has just begun is made by `owner`, or by a helper while a call on that is under way.
    pub fn acts_for(&self, thread: ThreadId, call: &Call, owner: u32) -> bool {
        call.caller.object.is_some_and(|caller| caller.id == owner)
            || self.threads[thread.0 as usize].iter().rev().any(|frame| frame.receiver == owner)
    }
}
