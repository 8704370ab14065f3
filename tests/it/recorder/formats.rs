//! The forms of a trace, and its facts.

use libtest_mimic::Trial;

use crate::support::{Scratch, project, rolecall};

const SAMPLES: &str = "tests/cases/formats/v1";

pub fn trials() -> Vec<Trial> {
    trials![
        the_first_version_is_read_in_each_form,
        a_file_cut_anywhere_gives_its_whole_events,
        text_may_be_saved_in_any_usual_way,
        bad_text_is_refused_with_its_line,
        a_traces_facts_join_the_static_ones needs Jdk,
    ]
}

fn exported(scratch: &Scratch, trace: &str) -> String {
    scratch.rolecall(["trace", "export", trace]).exits(0).stdout
}

/// Each form gives the same events, down to what the log does not show.
pub fn assert_round_trips(scratch: &Scratch, trace: &str) {
    let events = |trace| {
        exported(scratch, trace)
            .lines()
            .filter(|line| !line.starts_with(r#"{"event":"class""#))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let original = events(trace);
    for copy in ["copy.jsonl", "copy.csv", "copy.rct"] {
        scratch.rolecall(["trace", "export", trace, "--out", copy]).exits(0);
        let copied = events(copy);
        assert_eq!(original.iter().zip(&copied).find(|(left, right)| left != right), None, "{copy}");
        assert_eq!(original.len(), copied.len(), "{copy}");
    }
}

fn sample(ending: &str) -> Vec<u8> {
    std::fs::read(project(&format!("{SAMPLES}/trace.{ending}"))).unwrap()
}

fn the_first_version_is_read_in_each_form() {
    let shown = |ending| rolecall(["trace", "show", &format!("{SAMPLES}/trace.{ending}")]).exits(0);
    let binary = shown("rct")
        .prints(r#"Tour.mix(-1, Tour@6, 1099511627776, true, "text", 0.5, 65, null, Tour@6)  (Tour.java:34)"#);
    assert_eq!(binary.stderr, "");
    assert_eq!(shown("jsonl").stdout, binary.stdout);
    assert_eq!(shown("csv").stdout, binary.stdout);
    rolecall(["trace", "show", &format!("{SAMPLES}/trace.rct"), "--thread", "mian"]).complains("did you mean `main`");

    let scratch = Scratch::with(&[]);
    scratch.write("run.rct", sample("rct"));
    assert_round_trips(&scratch, "run.rct");
    let mut later = sample("rct");
    later[7] = 2;
    scratch.write("later.rct", later);
    scratch.rolecall(["trace", "info", "later.rct"]).exits(2).complains("version 2 of the format");
}

fn a_file_cut_anywhere_gives_its_whole_events() {
    let scratch = Scratch::with(&[]);
    let whole = rolecall(["trace", "show", &format!("{SAMPLES}/trace.rct")]).stdout;
    let (binary, text) = (sample("rct"), sample("jsonl"));
    for part in [
        &binary[..3],
        &binary[..10],
        &binary[..binary.len() - 100],
        &binary[..binary.len() - 1],
        &text[..text.len() - 9],
    ] {
        scratch.write("cut", part);
        let shown = scratch.rolecall(["trace", "show", "cut"]).exits(0).complains("is cut short").stdout;
        assert!(whole.starts_with(&shown) && shown.is_empty() == (part.len() < 20), "{shown}");
    }
    assert!(exported(&scratch, "cut").ends_with("{\"event\":\"cut\"}\n"));
}

fn text_may_be_saved_in_any_usual_way() {
    let csv = "event,method,object,args,value\ninvoke,a.Ré#open(int),@7,-1,0.5\n";
    let json = "{\"event\":\"invoke\",\"method\":\"a.Ré#open(int)\",\"object\":\"@7\",\"args\":[-1],\"value\":0.5}\n\n";
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let scratch = Scratch::with(&[]);
    for saved in [
        csv.into(),
        json.into(),
        "event,method,object,args,value,line\ninvoke,a.Ré#open(int),@7,-1.0,0.5,0.0\n".into(),
        utf16(csv),
        utf16(json),
        format!("\u{feff}{}", json.replace('\n', "\r\n")).into(),
        json.replace('\n', "\r").into(),
        csv.chars().map(|letter| if letter == '\n' { b'\r' } else { letter as u8 }).collect(),
        "My run;;\r\nValue;EVENT;method;object;args;\r\n;;;;;\r\n0.5;Invoke; a.Ré#open(int);'@7;-1;\r\n".into(),
    ] {
        scratch.write("trace", &saved);
        let shown = scratch.rolecall(["trace", "show", "trace"]).exits(0).stdout;
        assert_eq!(
            shown,
            "     1  main  Ré@7.open(-1)\n     2  main    return 0.5\n",
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
}

fn bad_text_is_refused_with_its_line() {
    let scratch = Scratch::with(&[]);
    for (text, message) in [
        ("", "it is empty"),
        ("class A {}", "it is not a binary trace, JSON Lines, or CSV"),
        ("event,methd,object\n", "`methd` is not a column"),
        ("event,method\n\nreturn,\n", "line 3: no call is open"),
        ("event,method\ncall,open\n", "line 2: `open` is not a name such as"),
        ("event,method\ncall,A#f()\nreturn,A#g()\n", "line 3: `A#g()` ends, but the innermost open call"),
        ("event,method,object\ncall,A#f(),7\n", "line 2: `object` must be an object such as @1"),
        ("event,method,object\ncall,A#f()\n", "line 2: this row has 2 cells"),
        ("event,method,object\ncollect,,@1\ncall,A#f(),@1\n", "line 3: @1 is used after it was collected"),
        ("event,method,text\nnote,,\"a\ninvoke,A#f(),\n", "line 2: a quote in this row is never closed"),
        ("{\"event\":\"call\"}\n", "line 1: this event needs `method`"),
        ("{\"event\":\"call\",\"metod\":1}\n", "line 1: unknown field `metod`"),
        ("{\"event\":\"trace\",\"version\":2}\n", "version 2 of the format"),
        ("{\n\"event\":\"call\"}\n", "each must be on one line"),
    ] {
        scratch.write("trace", text);
        scratch.rolecall(["trace", "info", "trace"]).exits(2).complains(message);
    }
}

fn a_traces_facts_join_the_static_ones() {
    let trace = format!("{SAMPLES}/trace.rct");
    let ask =
        |goal| rolecall(["query", goal, "tests/cases/recorder/app", "--trace", &trace, "--format", "csv"]).exits(0);
    // Every call with a line is one that the source has, but for those that the compiler adds.
    let unknown = "CallEvent(e, callee, _), EventCaller(e, caller, _, file, line), line > 0, !CallSite(caller, callee, _, line, _), \
                   !Override(callee, _)";
    let unknown = ask(unknown).stdout;
    assert_eq!(
        unknown.lines().skip(1).filter(|row| !row.contains("java.lang.Enum#<init>")).collect::<Vec<_>>(),
        [""; 0]
    );
    ask(r#"WriteEvent(e, "Tour#total", _), EventValue(e, value), EventParent(e, c), CallEvent(c, m, o), ObjectClass(o, class)"#)
        .prints("8,7,7,app.Tour#values(),6,app.Tour");
    ask("ArgumentObject(call, index, o), ObjectText(o, text), CallEnd(call, end)").prints("10,4,9,text,11");
    rolecall(["query", "CallEvent(e, _, _)", "tests/cases/recorder/app"]).exits(2).complains("--trace");
}
