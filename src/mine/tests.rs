use std::collections::BTreeMap;
use std::io::Cursor;

use serde_json::json;

use super::{Lapse, Letter, Mined, Model, Monitoring, Options, evaluate};
use crate::diagnostic::Result;
use crate::progress::Quiet;
use crate::trace::Reader;

const CLASSES: &str = r#"{"event":"class","class":"t.File","supers":["java.io.OutputStream"]}
{"event":"class","class":"t.Base","fields":["out:java.io.OutputStream"]}
{"event":"class","class":"t.Box","supers":["t.Base"],"fields":["n:int","on:boolean","x:double"]}
{"event":"class","class":"t.Cursor","supers":["java.util.Iterator"]}
"#;

/// A trace from words: `File1.close()` is a whole call, and one that ends in `{` lasts until its `}`, or its `!` if it
/// throws; `}Cursor3` returns that object. `Box2.n=5` writes, `-Box2` collects, and `&name` switches the thread.
fn trace(script: &str) -> Result<Reader> {
    let object = |word: &str| {
        word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap())
            .1
            .parse::<u32>()
            .map(|id| format!("@{id}"))
            .unwrap()
    };
    let class = |word: &str| format!("t.{}", word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let (mut text, mut thread) = (CLASSES.to_owned(), "main");
    for word in script.split_whitespace() {
        let mut record = match (word.split_at(1), word.split_once('.')) {
            (("&", name), _) => {
                thread = name;
                continue;
            }
            (("}", ""), _) => json!({"event": "return"}),
            (("}", result), _) => {
                text += &format!("{}\n", json!({"event": "object", "object": object(result), "class": class(result)}));
                json!({"event": "return", "value": object(result)})
            }
            (("!", ""), _) => json!({"event": "throw"}),
            (("!", exception), _) => json!({"event": "throw", "value": object(exception)}),
            (("-", dead), _) => json!({"event": "collect", "object": object(dead)}),
            (_, Some((target, member))) => match member.split_once('=') {
                Some(("out", part)) => {
                    json!({"event": "write", "field": "t.Base#out", "object": object(target), "value": object(part)})
                }
                Some((field, value)) => {
                    json!({"event": "write", "field": format!("t.Box#{field}"), "object": object(target), "value": value})
                }
                None => {
                    let event = if member.ends_with('{') { "call" } else { "invoke" };
                    let method = format!("{}#{}", class(target), member.trim_end_matches('{').replace("new", "<init>"));
                    json!({"event": event, "method": method, "object": object(target), "class": class(target)})
                }
            },
            _ => panic!("{word}"),
        };
        if record["event"] != "collect" {
            record["thread"] = thread.into();
        }
        text += &format!("{record}\n");
    }
    Reader::new("script", Cursor::new(text))
}

fn try_mine(scripts: &[&str], options: Options) -> Result<Mined> {
    let options = Options { classes: vec!["Box".into()], ..options };
    super::mine(scripts.iter().map(|script| trace(script)), &options, &Quiet::default())
}

fn mine(script: &str, options: Options) -> Mined {
    try_mine(&[script], options).unwrap_or_else(|error| panic!("{error}"))
}

/// Each transition as its call and the label of the state that it reaches.
fn steps(model: &Model) -> Vec<String> {
    let seen = model.transitions.iter().filter(|step| step.count > 0);
    seen.map(|step| format!("{} {}", step.letter.signature, model.states[step.to].label)).collect()
}

fn steps_of(script: &str, options: Options) -> Vec<String> {
    steps(&mine(script, options).models[0])
}

fn all_fields() -> Options {
    Options { all_fields: true, ..Options::default() }
}

const WRAPPED: &str = "File1.new() Box2.new(){ Box2.out=File1 }";
const CLOSE: &str = "Box2.close(){ File1.close() }";

#[test]
fn fields_show_as_their_sign_or_truth_and_only_outer_calls_count() {
    let script = "Box1.new() Box1.a(){ Box1.n=-3 Box1.b(){ Box1.on=true } File2.back(){ Box1.c() } } Box1.d(){ Box1.n=0 Box1.x=NaN }";
    assert_eq!(
        steps_of(script, all_fields()),
        ["<init>() n = 0, not on, x = 0", "a() n < 0, on, x = 0", "d() n = 0, on, x NaN"]
    );
    let only = Options { fields: vec!["Box#on".into()], ..all_fields() };
    assert_eq!(steps_of(script, only), ["<init>() not on", "a() on", "d() on"]);
    let without = Options { ignored_fields: vec!["on".into(), "t.Box.x".into()], ..all_fields() };
    assert_eq!(steps_of(script, without), ["<init>() n = 0", "a() n < 0", "d() n = 0"]);
    let misspelt = Options { ignored_fields: vec!["ou".into()], ..all_fields() };
    assert_eq!(try_mine(&[script], misspelt).err().unwrap().code(), "unknown-name");
}

#[test]
fn a_subcomponent_that_another_calls_falls_back_to_not_null() {
    assert_eq!(
        steps_of(&format!("{WRAPPED} {CLOSE}"), all_fields()),
        ["<init>() out [start]", "close() out [after closed]"]
    );
    for stranger in ["File1.flush()", "Box3.touch(){ File1.flush() }"] {
        assert_eq!(
            steps_of(&format!("{WRAPPED} {stranger} {CLOSE}"), all_fields()),
            ["<init>() out [start]", "close() out not null"]
        );
    }
}

#[test]
fn a_dropped_monitor_has_its_reason_and_a_helper_acts_for_the_owner() {
    let lapses = |calls: &str| {
        let model = mine(&format!("{WRAPPED} {calls}"), Options::default()).models.remove(0);
        Vec::from_iter(model.dropped.into_iter().map(|dropped| (dropped.field, dropped.lapse)))
    };
    assert_eq!(lapses("Box2.put(){ Cursor3.help(){ File1.write() } }"), []);
    let shared = lapses("Cursor3.help(){ File1.write() }");
    assert!(
        matches!(&shared[..], [(field, Lapse::Shared { caller: Some(caller), .. })] if field == "out" && caller.as_str() == "t.Cursor#help()")
    );
    let violated = Lapse::Violated { specification: "close".into() };
    assert_eq!(lapses(&format!("{CLOSE} Box2.put(){{ File1.write() }}")), [("out".into(), violated)]);
    assert_eq!(
        lapses("Box3.new(){ Box3.out=Box2 }"),
        [("out".into(), Lapse::Cyclic { class: crate::symbol::Symbol::intern("t.Box") })]
    );
}

#[test]
fn among_many_objects_only_a_field_that_decides_calls_makes_states() {
    let labels = |life: &str| {
        let script: String =
            (1..30).map(|id| format!("Box{id}.new() {} ", life.replace("Box", &format!("Box{id}")))).collect();
        let model = mine(&script, Options { without_throws: true, ..Options::default() }).models.remove(0);
        model.states.into_iter().skip(1).map(|state| state.label).collect::<Vec<_>>()
    };
    assert_eq!(
        labels("Box.start(){ Box.on=true } Box.work(){ Box.n=1 } Box.work() Box.stop(){ Box.on=false }"),
        ["not on", "on"]
    );
    assert_eq!(labels("Box.work() Box.flip(){ Box.on=true } Box.work()"), ["alive"]);
    assert_eq!(labels("Box.setOn(int){ Box.on=true } Box.work() Box.getN(){ Box.n=1 } Box.rest()"), ["alive"]);
    assert_eq!(labels("Box.pop(){ !Cursor99 Box.push(){ Box.n=1 } Box.pop(){ Box.n=0 }"), ["n = 0", "n > 0"]);
}

#[test]
fn among_many_objects_only_evidence_forbids_a_call() {
    let start = "Box.start(){ Box.on=true }";
    let lives = [
        format!("{start} Box.work() Box.work(){{ Box.n=1 }} Box.stop(){{ Box.on=false }}"),
        format!("Box.rare(){{ !Cursor99 {start} Box.rare() Box.stop(){{ Box.on=false }} Box.rare(){{ !Cursor99"),
        "Box.tidy(){ Box.n=1 Box.on=true }".into(),
    ];
    let life = |id: usize| format!("Box.new() {} ", lives[usize::from(id == 1) + 2 * usize::from(id == 2)]);
    let script: String = (1..40).map(|id| life(id).replace("Box", &format!("Box{id}"))).collect();
    let model = mine(&script, Options { without_throws: true, ..Options::default() }).models.remove(0);
    let forbidden = |state| Vec::from_iter(model.forbidden(state).into_iter().map(|letter| letter.signature));
    assert_eq!((forbidden(1), forbidden(2)), (vec!["rare()", "stop()", "work()"], vec![]));
}

#[test]
fn a_whole_sees_a_part_that_it_closes_and_not_one_that_others_close() {
    let labels = |life: &str| {
        let one = |id: u32| {
            format!("Gate.new() Box.new(){{ Box.out=Gate }} {life} ")
                .replace("Gate", &format!("Gate1{id}"))
                .replace("Box", &format!("Box{id}"))
        };
        let model = mine(&(10..30).map(one).collect::<String>(), Options::default()).models.remove(0);
        model.states.into_iter().skip(1).map(|state| state.label).collect::<Vec<_>>()
    };
    assert_eq!(labels("Box.work() Box.stop(){ Gate.close() }"), ["out [before close()]", "out [after close()]"]);
    assert_eq!(labels("Box.work() Gate.close() Box.rest()"), ["alive"]);
}

#[test]
fn a_class_with_very_many_idle_fields_keeps_its_protocol() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut script = String::new();
    for id in 1..400 {
        script += &format!("Box{id}.new() Box{id}.start(){{ Box{id}.on=true }} ");
        for _ in 0..8 {
            let writes: String = (0..9).map(|field| format!("Box{id}.f{field}={} ", random.i8(-1..2))).collect();
            script += &format!("Box{id}.work(){{ {writes} }} ");
        }
    }
    assert_eq!(steps_of(&script, Options::default()), ["<init>() not on", "start() on", "work() on"]);
}

#[test]
fn a_violation_is_listed_and_ends_the_monitoring() {
    let mined = mine(&format!("{WRAPPED} {CLOSE} Box2.put(){{ File1.write() }} {CLOSE}"), all_fields());
    assert_eq!(steps(&mined.models[0])[2..], ["put() out not null", "close() out not null"]);
    let [violation] = &mined.violations[..] else { panic!("{:?}", mined.violations) };
    assert_eq!(
        (&*violation.specification, violation.method.as_str(), violation.object),
        ("close", "t.File#write()", 1)
    );
    assert_eq!(violation.owner.unwrap().as_str(), "t.Box");
}

#[test]
fn the_fast_way_passes_over_objects_that_were_used_before_they_were_stored() {
    let fresh = || Options { monitoring: Monitoring::Fresh, ..Options::default() };
    let used = format!("File1.new() File1.flush() Box2.new(){{ Box2.out=File1 }} {CLOSE}");
    assert_eq!(steps_of(&used, Options::default())[1], "close() out [after closed]");
    assert_eq!(steps_of(&used, fresh())[1], "close() after close()");
    assert_eq!(steps_of(&format!("{WRAPPED} {CLOSE}"), fresh())[1], "close() out [after closed]");
}

#[test]
fn a_replaced_subcomponent_no_longer_shows() {
    let script =
        format!("{WRAPPED} Box2.swap(){{ File3.new() Box2.out=File3 File1.close() }} Box2.close(){{ File3.close() }}");
    assert_eq!(
        steps_of(&script, Options::default()),
        ["<init>() out [start]", "close() out [after closed]", "swap() out [start]"]
    );
}

#[test]
fn an_iterator_joins_the_alphabet_even_once_its_owner_is_collected() {
    let script = "Box1.new() Box1.all(){ }Cursor2 -Box1 Cursor2.next() -Cursor2 Cursor3.next()";
    let model = &mine(script, Options::default()).models[0];
    let next = model.transitions.last().unwrap();
    assert_eq!((model.receiver(next.letter), next.letter.signature, next.count), ("java.util.Iterator", "next()", 1));
    assert_eq!(steps_of(script, Options { without_related: true, ..Options::default() }).len(), 2);
}

#[test]
fn traces_merge_and_calls_that_throw_can_be_left_out() {
    let scripts = ["Box1.new() Box1.a(){ Box1.n=1 }", "Box7.new() Box7.b(){ ! Box7.a(){ Box7.n=2 }"];
    let model = &try_mine(&scripts, all_fields()).unwrap().models[0];
    assert_eq!(model.transitions.iter().map(|step| step.count).collect::<Vec<_>>(), [2, 2, 1]);
    assert_eq!(model, &try_mine(&[scripts[1], scripts[0]], all_fields()).unwrap().models[0]);
    assert_eq!(steps_of(scripts[1], Options { without_throws: true, ..all_fields() }), ["<init>() n = 0", "a() n > 0"]);
}

#[test]
fn an_object_counts_once_it_is_built() {
    let model = &mine("Box1.new(){ ! Box2.new(){ &other Box2.early() &main } Box2.a()", Options::default()).models[0];
    assert_eq!((steps(model), model.objects()), (vec!["<init>() alive".into(), "a() alive".into()], 1));
}

#[test]
fn a_model_that_outgrows_the_limit_names_its_cause() {
    let script: String = [-1, 0, 1]
        .iter()
        .flat_map(|n| [true, false].map(|on| format!("Box1.a(){{ Box1.n={n} Box1.on={on} }} ")))
        .collect();
    let error =
        try_mine(&[&format!("Box1.new() {script}")], Options { max_states: Some(6), ..all_fields() }).err().unwrap();
    assert!(error.to_string().contains("without `n` (3)"), "{error}");
    assert!(try_mine(&[&format!("Box1.new() {script}")], Options { max_states: Some(7), ..all_fields() }).is_ok());
}

/// Threads that overlap on a few objects, whose fields also change between calls. Gives each object's calls too.
fn random_run(random: &mut fastrand::Rng) -> (String, BTreeMap<u32, Vec<&'static str>>) {
    let mut script: String =
        (1..4).map(|id| format!("File1{id}.new() Box{id}.new(){{ Box{id}.out=File1{id} }} ")).collect();
    let mut calls: BTreeMap<u32, Vec<&str>> = (1..4).map(|id| (id, vec!["<init>()"])).collect();
    let mut stacks: [Vec<u32>; 3] = Default::default();
    for _ in 0..random.usize(..80) {
        let (thread, id) = (random.usize(..3), random.u32(1..4));
        script += &format!(" &t{thread} ");
        script += &match random.u8(..8) {
            0..3 => {
                let method = ["a()", "b()", "c()"][random.usize(..3)];
                calls.entry(id).or_default().extend((!stacks[thread].contains(&id)).then_some(method));
                stacks[thread].push(id);
                format!("Box{id}.{method}{{")
            }
            3..6 if stacks[thread].pop().is_some() => "}".into(),
            6 => format!("File1{id}.{}()", ["close", "write"][random.usize(..2)]),
            _ => format!("Box{id}.n={}", random.i8(-1..2)),
        };
    }
    (script, calls)
}

#[test]
fn every_model_accepts_each_sequence_that_it_was_mined_from() {
    let mut random = fastrand::Rng::with_seed(10);
    for round in 0..90 {
        let (script, calls) = random_run(&mut random);
        let monitoring = [Monitoring::All, Monitoring::Fresh, Monitoring::Off][round % 3];
        let model = &mine(&script, Options { monitoring, ..Options::default() }).models[0];
        for sequence in calls.values() {
            assert!(model.accepts(sequence.iter().map(|&signature| Letter { related: None, signature })), "{script}");
        }
        let counted: u64 = model.transitions.iter().map(|step| step.count).sum();
        assert_eq!(counted as usize, calls.values().map(Vec::len).sum::<usize>(), "{script}");
    }
}

#[test]
fn walks_cover_each_transition_three_times_and_a_seed_fixes_the_result() {
    let script = format!("{WRAPPED} Box2.put(){{ Box2.n=1 }} Box2.put() Box2.close(){{ Box2.n=0 File1.close() }}");
    let baseline = &mine(&script, Options { monitoring: Monitoring::Off, ..Options::default() }).models[0];
    let mut taken: BTreeMap<(&str, &str), u32> = BTreeMap::new();
    evaluate::walks(baseline, &mut fastrand::Rng::with_seed(1), |walk| {
        let walk: Vec<Letter> = walk.collect();
        assert!(baseline.accepts(walk.iter().copied()));
        walk.windows(2).for_each(|pair| *taken.entry((pair[0].signature, pair[1].signature)).or_default() += 1);
    });
    assert!(taken[&("put()", "put()")] >= 3 && taken[&("put()", "close()")] >= 3, "{taken:?}");
    let rejected = |seed, without_built_in| {
        mine(&script, Options { evaluate: Some(seed), without_built_in, all_fields: true, ..Options::default() })
            .evaluations[0]
            .rejected
    };
    assert!(rejected(1, false) > 0.3 && rejected(1, false) < 1.0 && rejected(1, false) == rejected(1, false));
    assert_ne!(rejected(1, false), rejected(2, false));
    assert_eq!(rejected(1, true), 0.0);
}
