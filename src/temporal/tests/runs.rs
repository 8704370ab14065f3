//! Random runs, and event patterns with a plain statement of what each matches.

use fastrand::Rng;

/// A method's name, its receiver and its argument, or 0. Odd objects are of class `t.A`, which is a `t.I`.
pub type Frame = (char, u32, u32);

#[derive(Clone, Copy, PartialEq)]
pub enum Act {
    Call(Frame),
    /// With an object, or 0 for null.
    Return(Frame, u32),
    Throw(Frame),
    Write(u32, u32),
    Collect(u32),
}

pub struct Happening {
    pub act: Act,
    pub thread: u32,
    /// The calls around it, the outermost first.
    pub stack: Vec<Frame>,
}

/// The events, and the same as JSON Lines.
pub fn random_run(rng: &mut Rng) -> (Vec<Happening>, String) {
    let mut text = String::from("{\"event\":\"class\",\"class\":\"t.A\",\"supers\":[\"t.I\"]}\n");
    for id in 1..40 {
        text += &format!("{{\"event\":\"object\",\"object\":\"@{id}\",\"class\":\"t.{}\"}}\n", ["B", "A"][id % 2]);
    }
    let (mut live, mut fresh) = (Vec::from_iter(1..rng.u32(3..6)), 6);
    let mut stacks: [Vec<Frame>; 2] = Default::default();
    let mut run = Vec::new();
    for _ in 0..rng.usize(1..30) {
        let (thread, object) = (usize::from(rng.u8(..4) == 0), live[rng.usize(..live.len())]);
        let other = if rng.u8(..6) == 0 { 0 } else { live[rng.usize(..live.len())] };
        let value = if other == 0 { "null".to_owned() } else { format!("\"@{other}\"") };
        let is_idle = stacks.iter().flatten().all(|frame| frame.1 != object && frame.2 != object);
        let stack = &mut stacks[thread];
        let (act, record) = match (rng.u8(..12), stack.last().copied()) {
            (0..=3, Some(frame)) => (Act::Return(frame, other), format!("\"return\",\"value\":{value}")),
            (4, Some(frame)) => (Act::Throw(frame), "\"throw\"".to_owned()),
            (5, _) => (
                Act::Write(object, other),
                format!("\"write\",\"field\":\"t.I#f\",\"object\":\"@{object}\",\"value\":{value}"),
            ),
            (6, _) if is_idle => {
                live.iter_mut().filter(|id| **id == object).for_each(|id| *id = fresh);
                fresh += 1;
                (Act::Collect(object), format!("\"collect\",\"object\":\"@{object}\""))
            }
            _ => {
                let name = rng.choice(['a', 'b', 'c']).unwrap();
                let (declared, argument, args) = if name == 'b' { ("t.I", other, &*value) } else { ("", 0, "") };
                let record = format!(
                    "\"call\",\"method\":\"t.I#{name}({declared})\",\"object\":\"@{object}\",\"args\":[{args}]"
                );
                (Act::Call((name, object, argument)), record)
            }
        };
        if matches!(act, Act::Return(..) | Act::Throw(_)) {
            stack.pop();
        }
        run.push(Happening { act, thread: thread as u32, stack: stack.clone() });
        if let Act::Call(frame) = act {
            stack.push(frame);
        }
        text += &format!("{{\"thread\":\"t{thread}\",\"event\":{record}}}\n");
    }
    (run, text)
}

/// `$0` and `$1` in the text stand for parameters; the function gives each pair of objects for them.
pub type Template = (&'static str, fn(&Happening) -> Vec<[u32; 2]>);

macro_rules! when {
    ($act:pat $(if $guard:expr)? => $objects:expr, $happening:ident) => {
        |$happening| match $happening.act {
            $act $(if $guard)? => $objects.into_iter().collect(),
            _ => Vec::new(),
        }
    };
}

fn caller(happening: &Happening) -> u32 {
    happening.stack.last().map_or(0, |frame| frame.1)
}

pub const TEMPLATES: &[Template] = &[
    ("$0.a()", when!(Act::Call(('a', x, _)) => [[x, 0]], e)),
    ("$0.c(..)", when!(Act::Call(('c', x, _)) => [[x, 0]], e)),
    ("$0.*(..)", when!(Act::Call((_, x, _)) => [[x, 0]], e)),
    ("_.b($0)", when!(Act::Call(('b', _, x)) => [[x, 0]], e)),
    ("$0.b(null)", when!(Act::Call(('b', x, 0)) => [[x, 0]], e)),
    ("$0.b(I) returns _", when!(Act::Return(('b', x, _), _) => [[x, 0]], e)),
    ("$0.*() returns not null", when!(Act::Return(('a' | 'c', x, _), 1..) => [[x, 0]], e)),
    ("$0.*(..) throws _", when!(Act::Throw((_, x, _)) => [[x, 0]], e)),
    ("collected $0", when!(Act::Collect(x) => [[x, 0]], e)),
    ("t.A.a()", when!(Act::Call(('a', x, _)) if x % 2 == 1 => [[0, 0]], e)),
    ("$0.c() in \"t1\"", when!(Act::Call(('c', x, _)) if e.thread == 1 => [[x, 0]], e)),
    ("$0.*(..) not by $0", when!(Act::Call((_, x, _)) if caller(e) != x => [[x, 0]], e)),
    (
        "$0.a() not within _.b(..)",
        when!(Act::Call(('a', x, _)) if e.stack.iter().all(|frame| frame.0 != 'b') => [[x, 0]], e),
    ),
    ("$0.b(.., $1, ..)", when!(Act::Call(('b', x, y)) => [[x, y]], e)),
    ("$0.*(..) returns $1", when!(Act::Return((_, x, _), y) => [[x, y]], e)),
    ("$0.f := $1", when!(Act::Write(x, y) => [[x, y]], e)),
    ("$1.*(..) by $0", when!(Act::Call((_, y, _)) => [[caller(e), y]], e)),
    ("$1.*() within $0.*(..)", when!(Act::Call(('a' | 'c', y, _)) => e.stack.iter().map(|frame| [frame.1, y]), e)),
    (
        "_.*(..) returns _ within $0.*(..) directly within $1.*()",
        when!(Act::Return(..) => e.stack.windows(2).filter(|pair| pair[0].0 != 'b').map(|pair| [pair[1].1, pair[0].1]), e),
    ),
];
