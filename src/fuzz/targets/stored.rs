//! Data that a program wrote, and that someone may have cut or edited since.

use std::io;
use std::path::Path;

use super::accepts;
use crate::datalog::souffle::Program;
use crate::diagnostic::Source;
use crate::discover::{self, Events, Mapping};
use crate::facts::{RELATIONS, sheet, stored};
use crate::fuzz::fuzz;
use crate::fuzz::seeds::{project, samples, texts};
use crate::progress::Quiet;
use crate::trace::{self, Reader, Summary};
use crate::{check, mine, render, temporal};

#[test]
fn xml_events() {
    let mapping = Mapping::load(&["client-server"]).unwrap();
    fuzz("xml_events", "events.xml", samples(&["events.xml"]), move |path| {
        accepts(Events::open(path).and_then(|events| discover::discover(&mapping, events, None, &Quiet::default())))
    });
}

#[test]
fn baselines() {
    fuzz("baselines", "frozen.json", samples(&["frozen.json"]), |path| accepts(check::Baseline::read(path)));
}

/// Every command that reads a trace.
fn trace_readers() -> impl Fn(&Path) -> bool {
    let specification = temporal::Checks::load(&project("tests/cases/formats/v1/specification.tl"), false).unwrap();
    let built_in = temporal::Checks::load("all".as_ref(), false).unwrap();
    let mapping = Mapping::load(&["client-server", "publish-subscribe"]).unwrap();
    let relations = trace::facts::RELATIONS.iter().map(ToString::to_string).collect();
    let wanted = trace::facts::Wanted { relations, ..Default::default() };
    move |path| {
        if !accepts(Reader::open(path).and_then(|mut reader| Summary::of(&mut reader))) {
            return false;
        }
        let open = || Reader::open(path).unwrap();
        let mined = mine::mine([Ok(open())], &mine::Options::default(), &Quiet::default());
        accepts(mined.map(|mined| render::mine::specification(&mined.models)));
        for checks in [&specification, &built_in] {
            accepts(temporal::check(checks, &mut open(), &temporal::Listing { all: true, ..Default::default() }));
        }
        accepts(discover::discover(&mapping, Events::Trace(Box::new(open())), None, &Quiet::default()));
        accepts(trace::facts::load(&mut open(), &wanted));
        accepts(trace::export(&mut open(), trace::Form::Binary, &mut io::sink()))
    }
}

#[test]
fn binary_traces() {
    fuzz("binary_traces", "trace", samples(&[".rct"]), trace_readers());
}

#[test]
fn text_traces() {
    let seeds = samples(&["trace.csv", "trace.jsonl", "buffered.jsonl", "late-write.jsonl"]);
    fuzz("text_traces", "trace", seeds, trace_readers());
}

#[test]
fn fact_tables() {
    let columns = || RELATIONS.iter().find(|layout| layout.name == "CallSite").unwrap().columns();
    let read = move |path: &Path| accepts(sheet::read_table(path, columns()));
    fuzz("fact_tables", "CallSite.csv", samples(&["CallSite.csv"]), read);
}

#[test]
fn manifests() {
    fuzz("manifests", "manifest.json", samples(&["manifest.json"]), |path| {
        accepts(stored::read(path.parent().unwrap(), &Quiet::default()))
    });
}

#[test]
fn souffle_tables() {
    let seeds = texts(&["a\t-1\t2\t0.5\nb c\t0x10\t0b1\t1e3\n", "s,n,u,f\r\n\"a,\"\"b\",1,2,3\r\n"]);
    fuzz("souffle_tables", "r.facts", seeds, |path| {
        let read = |options: &&str| {
            let text = format!(".decl r(s: symbol, n: number, u: unsigned, f: float) .input r({options}) .output r");
            let options =
                crate::datalog::souffle::Options { facts: path.parent().map(Into::into), ..Default::default() };
            accepts(Program::new(Source::new("r.dl", text), &options).unwrap().evaluate())
        };
        ["IO=file", "rfc4180=true, headers=true", "delimiter=\", \", columns=\"1:0:3:2\""]
            .iter()
            .filter(|it| read(it))
            .count()
            > 0
    });
}
