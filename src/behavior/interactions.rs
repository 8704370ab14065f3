//! The interactions of a candidate: its entries' bodies, unfolded into one graph of calls in order.
//!
//! Only calls that can lead to an event are followed. Conditions are not evaluated, and where the facts leave the
//! flow of control open, the graph has more paths than the program.

use rustc_hash::FxHashMap;

use super::Cut;
use super::messages::{Action, Frame, Message, Object, Origin, event_matches};
use super::program::{CallKind, Item};
use super::scope::Scope;
use crate::facts::Node;
use crate::facts::names::{member_name, parameters};
use crate::order::Ordered;
use crate::symbol::Symbol;

const MAX_FRAMES: usize = 4000;
/// How often a method is unfolded inside itself.
const MAX_RECURSION: usize = 2;

pub type Point = usize;

/// Entries are called one after the other from this point, in any order and any number of times.
pub const OUTSIDE: Point = 0;

pub struct Interactions {
    pub frames: Vec<Frame>,
    pub messages: Vec<Message>,
    pub points: usize,
    /// From a point to a point, perhaps with a message.
    pub edges: Vec<(Point, Point, Option<usize>)>,
    pub cut: Option<Cut>,
}

/// Where jumps lead from the block that is being unfolded.
#[derive(Clone, Copy)]
struct Exits {
    frame: usize,
    returned: Point,
    thrown: Point,
    /// The head of the innermost loop.
    again: Option<Point>,
    /// The end of the innermost `try` of this frame.
    caught: Option<Point>,
    repeated: bool,
}

struct Unfolding<'a> {
    scope: &'a Scope<'a>,
    bound: usize,
    graph: Interactions,
    /// For each frame, what its values stand for.
    objects: Vec<FxHashMap<Node, Object>>,
    object_count: u32,
    frame_count: usize,
}

impl Interactions {
    /// Calls nest up to `bound` deep below an entry.
    pub fn new(scope: &Scope<'_>, entries: &[Symbol], bound: usize) -> Self {
        let graph = Self { frames: Vec::new(), messages: Vec::new(), points: 1, edges: Vec::new(), cut: None };
        let mut unfolding = Unfolding { scope, bound, graph, objects: Vec::new(), object_count: 0, frame_count: 0 };
        for &method in entries {
            let this = unfolding.object(Origin::Own, Some(scope.program.declarer(method)), false);
            let given = |class| Some(unfolding.object(Origin::HeldBy(this.id), Symbol::existing(class), false));
            let arguments = parameters(method.as_str()).map(given).collect();
            let receiver = (!scope.program.statics.contains(&method)).then_some(this);
            let frame = Frame { method, receiver, arguments, parent: None, depth: 0, line: 0 };
            let exits =
                Exits { frame: 0, returned: OUTSIDE, thrown: OUTSIDE, again: None, caught: None, repeated: false };
            let end = unfolding.execute(frame, None, true, OUTSIDE, exits);
            unfolding.link(end, OUTSIDE);
        }
        unfolding.graph
    }
}

impl Unfolding<'_> {
    fn point(&mut self) -> Point {
        self.graph.points += 1;
        self.graph.points - 1
    }

    fn link(&mut self, from: Point, to: Point) {
        if from != to {
            self.graph.edges.push((from, to, None));
        }
    }

    fn join(&mut self, ends: Vec<Point>, from: Point) -> Point {
        if let Some(&only) = ends.first().or(Some(&from)).filter(|&&first| ends.iter().all(|&end| end == first)) {
            return only;
        }
        let joined = self.point();
        ends.into_iter().for_each(|end| self.link(end, joined));
        joined
    }

    fn cut(&mut self, cut: Cut) {
        self.graph.cut.get_or_insert(cut);
    }

    fn object(&mut self, origin: Origin, class: Option<Symbol>, repeated: bool) -> Object {
        self.object_count += 1;
        Object { id: self.object_count, origin, class, repeated }
    }

    fn send(&mut self, frame: usize, action: Action, from: Point) -> Point {
        let event_matches = event_matches(self.scope, &self.graph.frames, frame, action);
        if event_matches.is_empty() {
            return from;
        }
        let to = self.point();
        self.graph.edges.push((from, to, Some(self.graph.messages.len())));
        self.graph.messages.push(Message { frame, action, event_matches });
        to
    }

    /// The object that `values` stand for in the frame of `exits`; `None` for null.
    fn evaluate(&mut self, values: &[Node], exits: Exits) -> Option<Object> {
        let (program, frame) = (self.scope.program, &self.graph.frames[exits.frame]);
        let is_null = |value: &Node| matches!(program.item(*value), Item::Null);
        let value = match values {
            [value] if is_null(value) => return None,
            &[value] => value,
            _ => return Some(self.object(Origin::Unknown, None, exits.repeated)),
        };
        let (origin, class) = match (program.item(value), frame.receiver) {
            (Item::This(class), Some(this)) if program.is_a(program.declarer(frame.method), class) => {
                return Some(this);
            }
            (Item::Parameter(index), _) if (index as usize) < frame.arguments.len() => {
                return frame.arguments[index as usize];
            }
            (Item::This(class), _) => (Origin::Unknown, Some(class)),
            (Item::Held, Some(this)) if program.is_own_state(value) => (Origin::HeldBy(this.id), None),
            (Item::Call { callee, kind: CallKind::New, .. }, _) => (Origin::Own, Some(program.declarer(callee))),
            _ => (Origin::Unknown, None),
        };
        let fresh = self.object(origin, class, exits.repeated);
        Some(*self.objects[exits.frame].entry(value).or_insert(fresh))
    }

    /// One call, from its beginning to its return. `site` is its value in the caller.
    fn execute(&mut self, frame: Frame, site: Option<Node>, with_body: bool, from: Point, outer: Exits) -> Point {
        let (method, depth, id) = (frame.method, frame.depth, self.graph.frames.len());
        let around = std::iter::successors(frame.parent, |&at| self.graph.frames[at].parent);
        let recursion = around.filter(|&at| self.graph.frames[at].method == method).count();
        let (message_count, edge_count) = (self.graph.messages.len(), self.graph.edges.len());
        self.graph.frames.push(frame);
        self.objects.push(FxHashMap::default());
        self.frame_count += 1;
        let mut at = self.send(id, Action::Call, from);
        let thrown = self.point();
        let mut may_throw = outer.caught.is_some().then_some(at);
        match (self.scope.distance(method).filter(|_| with_body), self.scope.program.bodies.of(method)) {
            (Some(distance), _) if depth + distance > self.bound || recursion >= MAX_RECURSION => self.cut(Cut::Depth),
            (Some(_), _) if self.frame_count > MAX_FRAMES => self.cut(Cut::Size),
            (Some(_), &[body, ..]) => {
                let returned = self.point();
                let exits = Exits { frame: id, returned, thrown, again: None, caught: None, repeated: outer.repeated };
                let end = self.sequence(body, at, exits);
                self.link(end, returned);
                (at, may_throw) = (returned, None);
            }
            _ if self.scope.may_hide_events(method) => self.cut(Cut::Unresolved(method)),
            _ => may_throw = Some(at),
        }
        if self.scope.is_event_member(method) {
            let exception = self.object(Origin::Unknown, None, outer.repeated);
            let gone = self.send(id, Action::Throw(exception), thrown);
            if let Some(from) = may_throw.filter(|_| gone != thrown) {
                self.link(from, thrown);
            }
            self.link(gone, outer.caught.unwrap_or(outer.thrown));
            let result = site.and_then(|site| self.evaluate(&[site], outer));
            let result = result.unwrap_or_else(|| self.object(Origin::Unknown, None, outer.repeated));
            at = self.send(id, Action::Return(result), at);
        } else {
            self.link(thrown, outer.caught.unwrap_or(outer.thrown));
        }
        if self.graph.messages.len() == message_count {
            self.graph.frames.truncate(id);
            self.graph.edges.truncate(edge_count);
            self.objects.truncate(id);
            return from;
        }
        at
    }

    fn sequence(&mut self, block: Node, from: Point, exits: Exits) -> Point {
        self.scope.program.children(block).into_iter().fold(from, |from, node| self.step(node, from, exits))
    }

    /// One site or block, after which an exception may end the `try` around it.
    fn step(&mut self, node: Node, from: Point, exits: Exits) -> Point {
        let to = stacker::maybe_grow(1 << 16, 1 << 20, || self.node(node, from, exits));
        if let Some(caught) = exits.caught.filter(|_| to != from) {
            self.link(to, caught);
        }
        to
    }

    /// `body` any number of times.
    fn repeat(&mut self, from: Point, body: impl FnOnce(&mut Self, Point) -> Point) -> Point {
        let (head, edge_count) = (self.point(), self.graph.edges.len());
        let end = body(self, head);
        if self.graph.edges.len() == edge_count {
            return from;
        }
        self.link(from, head);
        self.link(end, head);
        head
    }

    fn node(&mut self, node: Node, from: Point, exits: Exits) -> Point {
        let program = self.scope.program;
        match program.item(node) {
            Item::Call { callee, line, kind: CallKind::Reference } => self.repeat(from, |this, head| {
                this.call(node, callee, line as u32, CallKind::Reference, head, Exits { repeated: true, ..exits })
            }),
            Item::Call { callee, line, kind } => self.call(node, callee, line as u32, kind, from, exits),
            Item::Write { field, line } if self.scope.is_event_member(field) => {
                let holder =
                    self.evaluate(program.receivers.at(node), exits).filter(|_| !program.statics.contains(&field));
                let value = self.evaluate(program.stored.at(node), exits);
                self.send(exits.frame, Action::Write { field, holder, value, line: line as u32 }, from)
            }
            Item::UnresolvedCall => {
                self.cut(Cut::Unresolved(self.graph.frames[exits.frame].method));
                from
            }
            Item::Jump(kind) => self.jump(kind.as_str(), from, exits),
            Item::Block(kind) => self.block(node, kind.as_str(), from, exits),
            _ => from,
        }
    }

    fn jump(&mut self, kind: &str, from: Point, exits: Exits) -> Point {
        if kind != "return" && kind != "throw" {
            // Which loop, switch or label it leaves is not known.
            exits.again.into_iter().for_each(|head| self.link(from, head));
            return from;
        }
        self.link(from, if kind == "return" { exits.returned } else { exits.thrown });
        // A `finally` may still run.
        exits.caught.into_iter().for_each(|caught| self.link(from, caught));
        self.point()
    }

    fn block(&mut self, block: Node, kind: &str, from: Point, exits: Exits) -> Point {
        match kind {
            "choice" => {
                let program = self.scope.program;
                let (mut tested, mut ends) = (from, Vec::new());
                for child in program.children(block) {
                    match program.item(child) {
                        Item::Block(kind) if kind.as_str() == "branch" => {
                            ends.push(self.sequence(child, tested, exits))
                        }
                        _ => tested = self.node(child, tested, exits),
                    }
                }
                self.join(ends, tested)
            }
            "loop" => self.repeat(from, |this, head| {
                this.iteration(block, head, Exits { again: Some(head), repeated: true, ..exits })
            }),
            "lambda" => self.repeat(from, |this, head| {
                this.sequence(block, head, Exits { returned: head, again: None, caught: None, repeated: true, ..exits })
            }),
            "try" => {
                let caught = self.point();
                let end = self.sequence(block, from, Exits { caught: Some(caught), ..exits });
                self.link(from, caught);
                self.link(end, caught);
                caught
            }
            "catch" => {
                // What leaves by a jump may have a `finally` to go through.
                let end = self.point();
                let handled = self.sequence(block, from, Exits { caught: Some(end), ..exits });
                self.link(from, end);
                self.link(handled, end);
                end
            }
            "finally" => {
                let end = self.sequence(block, from, exits);
                self.link(end, exits.returned);
                end
            }
            _ => self.sequence(block, from, exits),
        }
    }

    /// One turn of a loop. Its test stands in it too, and it may be left after that.
    fn iteration(&mut self, block: Node, head: Point, exits: Exits) -> Point {
        let program = self.scope.program;
        let last_test = program.conditions.at(block).iter().max();
        program.children(block).into_iter().fold(head, |from, node| {
            let to = self.step(node, from, exits);
            if last_test.is_some_and(|&last| node <= last) && to != from {
                self.link(to, head);
            }
            to
        })
    }

    fn call(&mut self, site: Node, callee: Symbol, line: u32, kind: CallKind, from: Point, exits: Exits) -> Point {
        let (scope, program) = (self.scope, self.scope.program);
        let is_dispatched = matches!(kind, CallKind::Dispatched | CallKind::Reference);
        let overriders = if is_dispatched { scope.overriders(callee) } else { &[] };
        let is_anonymous = kind == CallKind::New && !program.enclosing.of(program.declarer(callee)).is_empty();
        let has_body = scope.distance(callee).is_some();
        if overriders.is_empty() && !has_body && !scope.is_event_member(callee) && !is_anonymous {
            if scope.may_hide_events(callee) {
                self.cut(Cut::Unresolved(callee));
            }
            return from;
        }
        let receiver = match kind {
            _ if program.statics.contains(&callee) => None,
            CallKind::New => self.evaluate(&[site], exits),
            CallKind::Exact => self.graph.frames[exits.frame].receiver,
            _ => self.evaluate(program.receivers.at(site), exits).or_else(|| self.evaluate(&[], exits)),
        };
        let receiver =
            receiver.map(|object| program.narrowed(object, program.receiver_types.at(site).first().copied()));
        let mut arguments = Vec::new();
        for (index, class) in parameters(callee.as_str()).enumerate() {
            let given = program.arguments.at(site).iter().filter(|(at, _)| *at as usize == index);
            let values: Vec<Node> = given.map(|(_, value)| *value).collect();
            arguments
                .push(self.evaluate(&values, exits).map(|object| program.narrowed(object, Symbol::existing(class))));
        }
        let depth = self.graph.frames[exits.frame].depth + 1;
        let frame = |method, arguments| {
            let receiver = receiver.map(|object| program.narrowed(object, Some(program.declarer(method))));
            Frame { method, receiver, arguments, parent: Some(exits.frame), depth, line }
        };
        let can_receive = |&&method: &&Symbol| {
            let (class, own) = (receiver.and_then(|object| object.class), program.declarer(method));
            class.is_none_or(|class| {
                class == program.declarer(callee) || program.is_a(own, class) || program.is_a(class, own)
            })
        };
        let mut targets: Vec<(Symbol, bool)> =
            overriders.iter().filter(can_receive).map(|&method| (method, true)).collect();
        targets.extend(has_body.then_some((callee, true)));
        if !has_body || (is_dispatched && program.overriders.of(callee).len() > overriders.len()) {
            targets.push((callee, false));
        }
        let ends = targets.into_iter().map(|(method, with_body)| {
            self.execute(frame(method, arguments.clone()), Some(site), with_body, from, exits)
        });
        let ends = ends.collect();
        let mut at = self.join(ends, from);
        // Whoever is handed an object of an anonymous class may call it back at once.
        let own = if is_anonymous { program.members.of(program.declarer(callee)) } else { &[] };
        let is_callback =
            |&method: &Symbol| scope.distance(method).is_some() && member_name(method.as_str()) != "<init>";
        for method in own.iter().copied().filter(is_callback).ordered_by_key(|method| method.as_str()) {
            let exits = Exits { repeated: true, ..exits };
            let arguments = parameters(method.as_str()).map(|_| self.evaluate(&[], exits)).collect();
            at = self.repeat(at, |this, head| this.execute(frame(method, arguments), None, true, head, exits));
        }
        at
    }
}
