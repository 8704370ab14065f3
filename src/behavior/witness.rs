//! A path that shows a behaviour, as the lifelines and arrows of a sequence diagram.

use super::interactions::Interactions;
use super::messages::{Action, Object};
use super::model::{Edge, Model};
use super::scope::Scope;
use crate::symbol::Symbol;
use crate::trace::EventKind;

#[derive(Clone, Debug, Default)]
pub struct Witness {
    /// One with no class stands for whoever calls from outside.
    pub lifelines: Vec<Lifeline>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lifeline {
    /// The behaviour's parameter. Objects that stand for none share a lifeline with their class.
    pub name: Option<String>,
    pub class: Option<Symbol>,
}

#[derive(Clone, Debug)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub kind: EventKind,
    /// A method, or the field that is written.
    pub member: Symbol,
    /// How many calls are under way.
    pub depth: usize,
    /// Where the call or the write is made, if that is known.
    pub place: Option<(Symbol, u32)>,
    /// The behaviour's events that it is; none for a call that only leads to them.
    pub events: Vec<String>,
}

struct Drawing<'a> {
    scope: &'a Scope<'a>,
    interactions: &'a Interactions,
    /// The ids of the objects that stand for parameters somewhere on the path.
    named: Vec<(u32, usize)>,
    witness: Witness,
}

impl Witness {
    /// With only the lifeline of the outside.
    pub(super) fn empty() -> Self {
        Self { lifelines: vec![Lifeline::default()], arrows: Vec::new() }
    }

    /// The place of `lifeline`, which is added if it is new.
    pub(super) fn lifeline(&mut self, lifeline: Lifeline) -> usize {
        let is_same =
            |known: &Lifeline| known.name == lifeline.name && (known.name.is_some() || known.class == lifeline.class);
        self.lifelines.iter().position(is_same).unwrap_or_else(|| {
            self.lifelines.push(lifeline);
            self.lifelines.len() - 1
        })
    }

    pub fn new(scope: &Scope<'_>, interactions: &Interactions, model: &Model<'_>, path: &[Edge]) -> Self {
        let mut named = Vec::new();
        for (edge, message) in path.iter().filter_map(|edge| Some((edge, &interactions.messages[edge.message?]))) {
            let taken = message.event_matches.iter().filter(|matched| edge.events.contains(&matched.event));
            let bindings = [model.binding(edge.to)].into_iter().chain(taken.map(|matched| matched.objects));
            named.extend(
                bindings
                    .flat_map(|objects| objects.into_iter().enumerate())
                    .filter_map(|(at, object)| Some((object?.id, at))),
            );
        }
        let mut drawing = Drawing { scope, interactions, named, witness: Self::empty() };
        let mut open: Vec<usize> = Vec::new();
        for edge in path {
            if let Some(message) = edge.message.filter(|_| !edge.events.is_empty()).map(|at| &interactions.messages[at])
            {
                let mut around: Vec<usize> =
                    std::iter::successors(Some(message.frame), |&at| interactions.frames[at].parent).collect();
                around.reverse();
                let is_call = matches!(message.action, Action::Call);
                let shared = open.iter().zip(&around).take_while(|(a, b)| a == b).count();
                let still_open = shared.min(around.len() - usize::from(is_call));
                around[still_open..].iter().for_each(|&frame| drawing.draw(frame, Action::Call));
                open = around;
                if !is_call {
                    drawing.draw(message.frame, message.action);
                }
                if matches!(message.action, Action::Return(_) | Action::Throw(_)) {
                    open.pop();
                }
                if let Some(arrow) = drawing.witness.arrows.last_mut() {
                    arrow.events = edge.events.iter().map(|&event| scope.property.events[event].name.clone()).collect();
                }
            }
            if edge.to == 0 {
                open.clear();
            }
        }
        drawing.witness
    }
}

impl Drawing<'_> {
    fn lifeline(&mut self, object: Option<Object>, member: Symbol) -> usize {
        let parameter = self.named.iter().find(|(id, _)| object.is_some_and(|object| object.id == *id));
        let name = parameter.map(|&(_, at)| self.scope.property.parameters[at].name.clone());
        let class = object.and_then(|object| object.class).unwrap_or_else(|| self.scope.program.declarer(member));
        self.witness.lifeline(Lifeline { name, class: Some(class) })
    }

    fn lifeline_of(&mut self, frame: Option<usize>) -> usize {
        frame.map(|at| &self.interactions.frames[at]).map_or(0, |frame| self.lifeline(frame.receiver, frame.method))
    }

    fn draw(&mut self, at: usize, action: Action) {
        let frame = &self.interactions.frames[at];
        let (caller, callee) = (self.lifeline_of(frame.parent), self.lifeline_of(Some(at)));
        let (kind, from, to) = match action {
            Action::Call => (EventKind::Call, caller, callee),
            Action::Return(_) => (EventKind::Return, callee, caller),
            Action::Throw(_) => (EventKind::Throw, callee, caller),
            Action::Write { field, holder, .. } => (EventKind::Write, callee, self.lifeline(holder, field)),
        };
        let (member, depth, maker, line) = match action {
            Action::Write { field, line, .. } => (field, frame.depth + 1, Some(at), line),
            _ => (frame.method, frame.depth, frame.parent, frame.line),
        };
        let program = self.scope.program;
        let file = maker.and_then(|at| program.files.of(program.declarer(self.interactions.frames[at].method)).first());
        let place = file.filter(|_| line > 0).map(|&file| (file, line));
        self.witness.arrows.push(Arrow { from, to, kind, member, depth, place, events: Vec::new() });
    }
}
