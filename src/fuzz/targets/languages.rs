//! The languages that users write.

use super::{LIMITS, accepts, shop};
use crate::datalog::souffle::Program;
use crate::diagnostic::Source;
use crate::discover::{self, Documented, Events, Mapping};
use crate::fuzz::fuzz;
use crate::fuzz::seeds::{project, samples, texts};
use crate::progress::Quiet;
use crate::render::{self, Format, Style};
use crate::service::Explanation;
use crate::trace::Reader;
use crate::{check, codechart, editing, files, temporal};

const SOUFFLE: &str = r#".type Id <: symbol
.type Either = Id | symbol
.pragma "legacy"
.decl e, p(a: number, b: number) btree
e(x, (x + 1) % 5) :- x = range(0, 5).
p(a, c), p(c, a) :- e(a, b), (p(b, c); b = c).
p(a, c) :- p(a, b), e(b, c). .plan 0: (2, 1)
.decl n(s: Either, u: unsigned, f: float) inline
n(cat("a", to_string(x bxor 3)), to_unsigned(x) bshl 2, to_float(x) / 2.5) :- p(x, _), !e(x, 9).
.decl sizes(a: number, b: number)
sizes(strlen(s), ord(substr(s, 0, 1))) :- n(s, _, _), e(_, _), match("a.*", s), contains("a", s).
.decl sums(c: number, m: float)
sums(count : { sizes(_, _) }, mean f : n(_, _, f)) :- 0 < max x : p(x, _), as(1, number) >= -2 ^ 3.
.output sums, sizes(IO=stdout, delimiter=",") .printsize p
"#;

#[test]
fn rules() {
    let mut shop = shop();
    fuzz("rules", "mine.dl", samples(&[".dl"]), move |path| {
        let mut evaluate = || {
            let module = shop.add_rules(&[path.to_owned()])?.remove(0).module;
            let heads: Vec<_> = shop.module(&module)?.clauses.iter().map(|it| it.heads[0].clone()).collect();
            for head in heads {
                let text = format!("{module}.{}({})", head.relation.text, vec!["_"; head.arguments.len()].join(", "));
                let goal = shop.goal(&Source::new("goal", text), &Quiet::default())?;
                shop.query(&goal, &Quiet::default())?;
            }
            shop.check(&check::Config::blank()?, &check::Baseline::default(), &Quiet::default()).ok();
            shop.patterns()
        };
        let is_accepted = accepts(evaluate());
        shop.pass_on_warnings(&Quiet::default());
        is_accepted
    });
}

#[test]
fn goals() {
    let mut shop = shop();
    let seeds = texts(&[
        r#"Inherit+(c, "Item"), !Abstract(c), n = count : Member(c, _), n * 2 > 1 - n"#,
        r#"composite("Bundle", component, operation, children); decorator("Voucher", component, operation)"#,
        r#"?- Call("Checkout.place(Order)", m), CallSite(_, m, f, l, _), match(".*a", f), l = max k : Location(_, f, k)."#,
        r#"Class(s), java.fields.holds_many(s, "Checkout#listeners", _), x = cat(s, to_string(1.5))"#,
        r#"singleton("Checkout", _), Class("a.B@m"), x = range(0, 9), y = substr("é", x, strlen("a") / x)"#,
    ]);
    fuzz("goals", "goal", seeds, move |path| {
        let mut explain = || {
            let source = files::read_source(path)?;
            shop.classify(&source)?;
            let goal = shop.goal(&source, &Quiet::default())?;
            shop.query(&goal, &Quiet::default())?;
            shop.explain(&goal, 2, &Quiet::default()).map(|explanation| match explanation {
                Explanation::Fails(it) => render::explain::refutation(&it, Format::Table, Style::PLAIN),
                Explanation::Holds(it, _) => render::explain::proofs(&goal, &it, false, Format::Table, Style::PLAIN),
            })
        };
        accepts(explain())
    });
}

#[test]
fn programs() {
    fuzz("programs", "mine.dl", [texts(&[SOUFFLE]), samples(&["paths.dl"])].concat(), |path| {
        accepts(files::read_source(path).and_then(|source| {
            let options =
                crate::datalog::souffle::Options { facts: Some(project("tests/cases/engine")), ..Default::default() };
            let mut program = Program::new(source, &options)?;
            program.engine.set_limits(LIMITS);
            program.evaluate()
        }))
    });
}

#[test]
fn charts() {
    let mut shop = shop();
    fuzz("charts", "mine.chart", samples(&[".chart"]), move |path| {
        accepts(codechart::open(path, &Default::default()).and_then(|chart| {
            match chart.open_variables().is_empty() {
                true => shop.verify(&chart).map(|it| render::chart::verdict(&it, true, Format::Table, Style::PLAIN)),
                false => (shop.detect(&chart, &Quiet::default()))
                    .map(|it| render::chart::detection(&it, true, Format::Table, Style::PLAIN)),
            }
        }))
    });
}

#[test]
fn specifications() {
    fuzz("specifications", "mine.tl", samples(&[".tl"]), |path| {
        let use_fully = |it: temporal::Specification| {
            it.properties.iter().for_each(|property| _ = accepts(temporal::Dfa::of(property)));
            temporal::lower(&it);
            let mut trace = Reader::open(&project("tests/cases/formats/v1/trace.rct")).unwrap();
            let report =
                temporal::check(&it.into(), &mut trace, &temporal::Listing { all: true, ..Default::default() });
            accepts(report.map(|report| render::temporal::report(&report, Format::Table, Style::PLAIN)))
        };
        accepts(temporal::load(path).map(use_fully))
            | accepts(files::read_source(path).and_then(|it| temporal::parse_behaviors(&it)))
    });
}

#[test]
fn mappings() {
    fuzz("mappings", "mine.step", samples(&[".step"]), |path| {
        let run = |mapping: Mapping| {
            ["examples/chat/events.xml", "tests/cases/formats/v1/trace.rct"].map(|events| {
                accepts(discover::discover(&mapping, Events::open(&project(events)).unwrap(), None, &Quiet::default()))
            })
        };
        accepts(Mapping::load(&[path.to_str().unwrap()]).map(run))
    });
}

#[test]
fn event_schemas() {
    fuzz("event_schemas", "mine.xsd", samples(&[".xsd"]), |path| {
        Mapping::load(&[path.to_str().unwrap()])
            .is_err_and(|error| !error.to_string().is_empty() && error.code() == "no-rules")
    });
}

#[test]
fn architectures() {
    let (mapping, events) = (Mapping::load(&["client-server"]), Events::open(&project("examples/chat/events.xml")));
    let found = discover::discover(&mapping.unwrap(), events.unwrap(), None, &Quiet::default()).unwrap();
    fuzz("architectures", "mine.arch", samples(&[".arch", ".acme"]), move |path| {
        let documented = files::read_source(path).and_then(Documented::parse);
        accepts(documented.map(|documented| discover::compare(&found.architecture, &documented)))
    });
}

#[test]
fn configurations() {
    let mut shop = shop();
    let manual = include_str!("../../../docs/architectures.md").split("```toml").skip(1);
    let tables =
        manual.map(|block| format!("version = 1{}", block.split("```").next().unwrap_or_default())).collect::<Vec<_>>();
    let seeds = texts(&tables.iter().map(String::as_str).collect::<Vec<_>>());
    fuzz("configurations", "rolecall.toml", [samples(&["rolecall.toml"]), seeds].concat(), move |path| {
        let check = |config| shop.check(&config, &check::Baseline::default(), &Quiet::default());
        accepts(check::Config::read(path, &Default::default()).map(check).map(accepts))
    });
}

/// What an editor asks of a text in any state, read as each of our languages.
#[test]
fn editing() {
    let glossary = shop().glossary().unwrap();
    fuzz("editing", "text", samples(&[".dl", ".chart", ".tl", ".step"]), move |path| {
        let Ok(source) = files::read_source(path) else { return false };
        let is_formatted = |kind| {
            let mut spans = editing::mentions(kind, &source).into_iter().map(|it| it.span.range());
            assert!(spans.all(|span| source.text.get(span).is_some()));
            glossary.complete(kind, &source.text, source.text.floor_char_boundary(source.text.len() / 2), &[]);
            let Ok(once) = editing::format(kind, &source) else { return false };
            assert_eq!(editing::format(kind, &Source::new("text", &*once)).unwrap(), once);
            true
        };
        editing::FileKind::ALL.map(is_formatted).contains(&true)
    });
}
