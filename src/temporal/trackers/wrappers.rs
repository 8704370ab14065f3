//! The part of `close` that its text cannot say: the JDK's wrappers close what they wrap, and need it open.

use super::{BuiltIn, ByObject, Log, Memo, Tracker, enters_jdk, starts_with_any};
use crate::temporal::Verdict;
use crate::temporal::step::Step;
use crate::trace::{Call, Event, Object, Origin, What};

pub const WRAPPERS: BuiltIn = BuiltIn {
    name: "close",
    sentence: "",
    parameters: &[],
    events: &["closed", "read", "write"],
    can_be_provoked: true,
    start: || Box::<Wrappers>::default(),
};

const STREAMS: [&str; 5] =
    ["java.io.InputStream", "java.io.OutputStream", "java.io.Reader", "java.io.Writer", "java.util.Scanner"];
/// Closing these has no effect, or they do not close the stream that they are given.
const EXEMPT: [&str; 8] = [
    "java.io.ByteArrayInputStream",
    "java.io.ByteArrayOutputStream",
    "java.io.CharArrayWriter",
    "java.io.StringWriter",
    "java.io.PipedInputStream",
    "java.io.PipedOutputStream",
    "java.io.PipedReader",
    "java.io.PipedWriter",
];
const MOST_LAYERS: usize = 8;

#[derive(Clone, Copy)]
enum Meaning {
    Wraps,
    Closes,
    /// With its place among the events.
    Uses(u32),
    Other,
}

fn meaning(name: &str) -> Meaning {
    match name {
        "<init>" => Meaning::Wraps,
        "close" => Meaning::Closes,
        _ if starts_with_any(name, &["read", "skip", "transferTo", "next", "hasNext"]) => Meaning::Uses(1),
        _ if starts_with_any(name, &["write", "print", "append", "format", "newLine"]) => Meaning::Uses(2),
        _ => Meaning::Other,
    }
}

#[derive(Default)]
struct Layer {
    inner: Option<Object>,
    /// The `close` of itself, or of a wrapper.
    closed: Option<Box<Step>>,
    /// The text of `close` speaks for it, or it has been reported.
    is_settled: bool,
}

#[derive(Default)]
struct Wrappers {
    meanings: Memo<Meaning>,
    are_plain: Memo<bool>,
    layers: ByObject<Layer>,
}

impl Wrappers {
    /// Whether it is one of the JDK's streams. What others do in `close` is seen, or cannot be guessed.
    fn is_plain(&mut self, event: &Event, object: Object) -> bool {
        let (catalog, class) = (event.catalog, object.class);
        self.are_plain.get(class.0, || {
            catalog[class].origin == Origin::Jdk
                && catalog.is_among(class, &STREAMS)
                && !catalog.is_among(class, &EXEMPT)
        })
    }

    /// The stream, and those inside it.
    fn inwards(&self, stream: Object) -> impl Iterator<Item = Object> {
        std::iter::successors(Some(stream), |&outer| self.layers.get(outer)?.inner).take(MOST_LAYERS)
    }

    fn used(&mut self, event: &Event, stream: Object, name: u32, log: &mut Log) {
        if self.layers.get(stream).is_none_or(|layer| layer.is_settled) {
            return;
        }
        let closed = self.inwards(stream).find_map(|layer| self.layers.get(layer)?.closed.as_deref().cloned());
        if let Some(closed) = closed {
            self.layers.entry(stream).is_settled = true;
            let steps = vec![closed, log.step(event, name)];
            log.fail(Verdict::Violated, &[stream], steps, 1);
        }
    }

    fn returned(&mut self, event: &Event, call: &Call, stream: Object, meaning: Meaning, log: &mut Log) {
        match (meaning, event.args.first().and_then(|first| first.object())) {
            (Meaning::Wraps, Some(inner)) if call.constructs && self.is_plain(event, inner) => {
                self.layers.entry(stream).inner = Some(inner)
            }
            (Meaning::Closes, _) => {
                self.layers.entry(stream).is_settled = true;
                // The slot of an inner stream is its own for as long as the wrapper lives.
                for layer in Vec::from_iter(self.inwards(stream)) {
                    self.layers.entry(layer).closed.get_or_insert_with(|| Box::new(log.step(event, 0)));
                }
                self.layers.entry(stream).inner = None;
            }
            _ => {}
        }
    }
}

impl Tracker for Wrappers {
    fn step(&mut self, event: &Event, log: &mut Log) {
        if let What::Collect(object) = event.what {
            return self.layers.known(object).into_iter().for_each(|layer| *layer = Layer::default());
        }
        let Some((call, stream)) = event.call().and_then(|call| Some((call, call.receiver?))) else { return };
        let meaning = self.meanings.get(call.method.0, || meaning(super::name_of(event.catalog, call)));
        match (event.what, meaning) {
            (_, Meaning::Other) => {}
            _ if !self.is_plain(event, stream) => {}
            (What::Return(..), Meaning::Closes) => self.returned(event, call, stream, meaning, log),
            _ if !enters_jdk(event, call) => {}
            (What::Call(_), Meaning::Uses(name)) => self.used(event, stream, name, log),
            (What::Return(..), _) => self.returned(event, call, stream, meaning, log),
            _ => {}
        }
    }
}
