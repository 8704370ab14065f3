//! Where an event happens: in which test, and inside which calls.

use std::sync::Arc;

use super::{Call, ClassId, Event, MethodId, Origin, What, grown};

/// A call that was open, and those around it. Events that are kept share these.
pub struct OpenCall {
    pub call: Call,
    outer: Option<Arc<OpenCall>>,
}

impl OpenCall {
    /// Itself, then the calls around it.
    pub fn outwards(&self) -> impl Iterator<Item = &Call> + Clone {
        std::iter::successors(Some(self), |inner| inner.outer.as_deref()).map(|open| &open.call)
    }
}

impl Drop for OpenCall {
    /// Without recursion, as the traced program's stack may be deeper than ours.
    fn drop(&mut self) {
        let mut outer = self.outer.take();
        while let Some(mut last_use) = outer.and_then(Arc::into_inner) {
            outer = last_use.outer.take();
        }
    }
}

/// One run of a test method.
#[derive(Clone, Copy)]
pub struct TestRun {
    /// That of the object, which may have inherited the method.
    pub class: ClassId,
    pub method: MethodId,
    pub has_passed: bool,
}

/// Must be shown every event. It copies a stack only when it is asked for one, and then only its new part.
#[derive(Default)]
pub struct Contexts {
    pub tests: Vec<TestRun>,
    /// The call, the thread and the place in `tests` of each that is under way.
    running: Vec<(u64, u32, u32)>,
    /// By thread and depth, the calls that were open when it was last asked.
    copied: Vec<Vec<Arc<OpenCall>>>,
}

impl Contexts {
    #[inline]
    pub fn observe(&mut self, event: &Event) {
        if let Some(call) = event.call()
            && event.catalog[call.method].is_test
        {
            self.observe_test(event, call);
        }
    }

    #[cold]
    fn observe_test(&mut self, event: &Event, call: &Call) {
        let method = &event.catalog[call.method];
        if let What::Call(_) = event.what {
            // A test that another calls is a part of that one.
            if !event.open_calls().rev().skip(1).any(|outer| event.catalog[outer.method].is_test) {
                self.running.push((call.index, event.thread.0, self.tests.len() as u32));
                let class = call.receiver.map_or(method.class, |receiver| receiver.class);
                self.tests.push(TestRun { class, method: call.method, has_passed: false });
            }
        } else if let Some(at) = self.running.iter().position(|running| running.0 == call.index) {
            let has_passed = matches!(event.what, What::Return(..)) != method.expects_exception;
            self.tests[self.running.remove(at).2 as usize].has_passed = has_passed;
        }
    }

    pub fn is_testing(&self) -> bool {
        !self.running.is_empty()
    }

    /// The test on the event's thread. A thread that runs none works for the only one that is under way.
    pub fn test(&self, event: &Event) -> Option<u32> {
        match self.running[..] {
            _ if matches!(event.what, What::Collect(_)) => None,
            [(.., only)] => Some(only),
            _ => self.running.iter().rfind(|running| running.1 == event.thread.0).map(|running| running.2),
        }
    }

    /// The innermost open call, which for a call or its end is that call itself.
    pub fn stack(&mut self, event: &Event) -> Option<Arc<OpenCall>> {
        if let What::Collect(_) = event.what {
            return None;
        }
        let copied = grown(&mut self.copied, event.thread.0 as usize);
        let is_new = |call: &&Call| copied.get(call.depth as usize).is_none_or(|known| known.call.index != call.index);
        let new: smallvec::SmallVec<[&Call; 8]> = event.open_calls().rev().take_while(is_new).collect();
        let depth = event.open_calls().next_back().map_or(0, |call| call.depth as usize + 1);
        copied.truncate(depth.saturating_sub(new.len()));
        for &call in new.into_iter().rev() {
            copied.push(Arc::new(OpenCall { call, outer: copied.last().cloned() }));
        }
        copied.last().cloned()
    }
}

/// The innermost of `calls`, which go outwards, that test code made.
pub fn made_by_test<'c>(mut calls: impl Iterator<Item = &'c Call>, catalog: &super::Catalog) -> Option<&'c Call> {
    calls.find(|call| call.caller.method.is_some_and(|caller| catalog.origin(caller) == Origin::Test))
}
