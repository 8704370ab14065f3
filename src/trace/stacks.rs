//! The open calls of each thread, and the objects that their ends will mention.

use rustc_hash::FxHashMap;

use super::{Call, Object, ThreadId, Value};
use crate::order::Order;

pub struct Frame {
    /// For a hidden frame, `index` and `depth` are those that its callees need.
    pub call: Call,
    pub first_arg: u32,
    /// A lambda's body, or the traced method behind a call that has been reported already.
    pub hidden: bool,
    /// A call site whose callee is still to come, after a class's loading or initialiser.
    pub site: u32,
}

#[derive(Default)]
pub struct Stack {
    pub frames: Vec<Frame>,
    pub args: Vec<Value>,
    /// How many frames, from the bottom, have their objects among the [`Pins`].
    pinned: usize,
}

impl Stack {
    /// The objects of the frames from `first` up.
    fn objects_from(&self, first: usize) -> impl Iterator<Item = Object> {
        let frames = &self.frames[first..];
        let args = frames.first().map_or(&[][..], |frame| &self.args[frame.first_arg as usize..]);
        frames.iter().filter_map(|frame| frame.call.receiver).chain(args.iter().filter_map(|arg| arg.object()))
    }
}

/// By id: how often open calls have an object, and the object itself once it is collected.
type Pins = FxHashMap<u32, (u32, Option<Object>)>;

/// A frame's objects are looked at only when a collection finds it open, and then once.
#[derive(Default)]
pub struct Stacks {
    pub thread: Option<ThreadId>,
    /// That of `thread`.
    pub current: Stack,
    /// By thread; the flag says that it is among `unpinned`.
    parked: Vec<(Stack, bool)>,
    /// The parked stacks that may have frames which are not pinned.
    unpinned: Vec<ThreadId>,
    pins: Pins,
    /// Collected objects that the last of their calls has let go.
    released: Vec<Object>,
}

impl Stacks {
    #[inline]
    pub fn pop(&mut self) {
        let Some(top) = self.current.frames.len().checked_sub(1) else { return };
        if top < self.current.pinned {
            self.unpin(top);
        }
        self.current.args.truncate(self.current.frames[top].first_arg as usize);
        self.current.frames.truncate(top);
    }

    #[cold]
    fn unpin(&mut self, top: usize) {
        for object in self.current.objects_from(top) {
            let Some((count, collected)) = self.pins.get_mut(&object.id) else { continue };
            *count -= 1;
            if *count == 0 {
                self.released.extend(*collected);
                self.pins.remove(&object.id);
            }
        }
        self.current.pinned = top;
    }

    pub fn switch(&mut self, thread: ThreadId) {
        // A program may have millions of threads that have ended, so an empty stack is not kept.
        let stack = std::mem::take(&mut self.current);
        if let Some(former) = self.thread.replace(thread).filter(|_| !stack.frames.is_empty()) {
            let parked = super::grown(&mut self.parked, former.0 as usize);
            parked.0 = stack;
            if !std::mem::replace(&mut parked.1, true) {
                self.unpinned.push(former);
            }
        }
        if let Some((stack, _)) = self.parked.get_mut(thread.0 as usize) {
            self.current = std::mem::take(stack);
        }
    }

    /// Gives those of `dead`, and of earlier ones, that no open call has.
    pub fn collect(&mut self, mut dead: Vec<Object>) -> Vec<Object> {
        let mut pin = |stack: &mut Stack| {
            stack.objects_from(stack.pinned).for_each(|object| self.pins.entry(object.id).or_default().0 += 1);
            stack.pinned = stack.frames.len();
        };
        pin(&mut self.current);
        for thread in self.unpinned.drain(..) {
            let (stack, is_listed) = &mut self.parked[thread.0 as usize];
            *is_listed = false;
            pin(stack);
        }
        dead.retain(|&object| self.pins.get_mut(&object.id).map(|pin| pin.1 = Some(object)).is_none());
        dead.splice(0..0, self.released.drain(..));
        dead
    }

    /// A run is over. Gives the collected objects that were held back.
    pub fn clear(&mut self) -> Vec<Object> {
        let mut held = std::mem::take(&mut self.released);
        held.extend(std::mem::take(&mut self.pins).into_values().filter_map(|(_, collected)| collected));
        held.order_by_key(|object| object.id);
        self.current = Stack::default();
        self.parked.clear();
        self.unpinned.clear();
        held
    }
}
