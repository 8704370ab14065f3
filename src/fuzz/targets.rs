use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::{fuzz, project, samples};
use crate::datalog::Limits;
use crate::diagnostic::Result;
use crate::discover::{self, Documented, Events, Mapping};
use crate::facts::{RELATIONS, sheet};
use crate::progress::Quiet;
use crate::trace::{Reader, Summary};
use crate::workspace::{Setup, Workspace};
use crate::{check, classfile, codechart, files, java, mine, temporal};

/// Errors are rendered too, as their spans may be wrong.
fn accepts<T>(result: Result<T>) -> bool {
    result.map_err(|error| error.to_string()).is_ok()
}

fn inputs(path: &Path) -> java::Inputs {
    java::Inputs { paths: vec![path.to_owned()], use_cache: false, ..java::Inputs::default() }
}

fn shop() -> Workspace {
    let limits = Limits { timeout: Some(Duration::from_secs(2)), max_memory: Some(256 << 20) };
    Workspace::load(
        &Setup { java: inputs(&project("examples/shop/src")), rules: Vec::new(), limits },
        &Quiet::default(),
    )
    .unwrap()
}

#[test]
fn rules() {
    let mut shop = shop();
    fuzz("rules", "mine.dl", samples(&[".dl"]), |path| {
        let mut evaluate = || {
            shop.set_modules(vec![("mine".into(), files::read_source(path)?)])?;
            let heads: Vec<_> =
                shop.engine.module("mine")?.clauses.iter().map(|it| it.heads[0].relation.text.clone()).collect();
            heads.iter().try_for_each(|head| shop.engine.relation("mine", head).map(drop))?;
            shop.patterns()
        };
        accepts(evaluate())
    });
}

#[test]
fn charts() {
    let mut shop = shop();
    fuzz("charts", "mine.chart", samples(&[".chart"]), |path| {
        accepts(codechart::open(path).and_then(|chart| shop.detect(&chart, &Quiet::default())))
    });
}

#[test]
fn specifications() {
    fuzz("specifications", "mine.tl", samples(&[".tl"]), |path| {
        let automata =
            |it: temporal::Specification| it.properties.iter().filter(|it| accepts(temporal::Dfa::of(it))).count();
        accepts(temporal::load(path).map(automata))
            | accepts(files::read_source(path).and_then(|it| temporal::parse_behaviors(&it)))
    });
}

#[test]
fn mappings() {
    fuzz("mappings", "mine.step", samples(&[".step"]), |path| {
        let events = Events::open(&project("examples/chat/events.xml")).unwrap();
        accepts(
            Mapping::load(&[path.to_str().unwrap()])
                .and_then(|it| discover::discover(&it, events, None, &Quiet::default())),
        )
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
fn xml_events() {
    let mapping = Mapping::load(&["client-server"]).unwrap();
    fuzz("xml_events", "events.xml", samples(&["events.xml"]), |path| {
        accepts(Events::open(path).and_then(|events| discover::discover(&mapping, events, None, &Quiet::default())))
    });
}

#[test]
fn architectures() {
    fuzz("architectures", "mine.arch", samples(&[".arch", ".acme"]), |path| {
        accepts(files::read_source(path).and_then(Documented::parse))
    });
}

#[test]
fn configurations() {
    fuzz(
        "configurations",
        "rolecall.toml",
        [samples(&["rolecall.toml", "frozen.json"]), vec![check::TEMPLATE.into()]].concat(),
        |path| accepts(check::Config::read(path)) | accepts(check::Baseline::read(path)),
    );
}

fn reads_as_a_trace(path: &Path) -> bool {
    accepts(mine::mine([Reader::open(path)], &mine::Options::default(), &Quiet::default()))
        | accepts(Reader::open(path).and_then(|mut reader| Summary::of(&mut reader)))
}

#[test]
fn binary_traces() {
    fuzz("binary_traces", "trace", samples(&[".rct"]), reads_as_a_trace);
}

#[test]
fn text_traces() {
    fuzz("text_traces", "trace", samples(&["trace.csv", "trace.jsonl", "buffered.jsonl"]), reads_as_a_trace);
}

#[test]
fn fact_tables() {
    let columns = || RELATIONS.iter().find(|layout| layout.name == "CallSite").unwrap().columns();
    fuzz("fact_tables", "CallSite.csv", samples(&["CallSite.csv"]), |path| accepts(sheet::read_table(path, columns())));
}

#[test]
fn java_sources() {
    fuzz("java_sources", "Mine.java", samples(&[".java"]), |path| {
        accepts(java::extract(&inputs(path), &Quiet::default()))
    });
}

/// Those of the JDK where there is one, and always the least class that there can be.
fn class_files() -> Vec<Vec<u8>> {
    let least = b"\xca\xfe\xba\xbe\0\0\0\x34\0\x05\x01\0\x01A\x07\0\x01\x01\0\x10java/lang/Object\x07\0\x03\0\x21\0\x02\0\x04\0\0\0\0\0\0\0\0";
    let jdk = classfile::Jdk::find(None).ok().flatten().and_then(|jdk| jdk.classes().ok());
    let names = [
        "java.util.Optional",
        "java.util.StringJoiner",
        "java.time.DayOfWeek",
        "java.io.FilterOutputStream",
        "java.util.Comparator",
    ];
    names.iter().filter_map(|name| Some(jdk.as_ref()?.bytes(name)?.into_owned())).chain([least.to_vec()]).collect()
}

#[test]
fn classes() {
    fuzz("classes", "Mine.class", class_files(), |path| accepts(java::extract(&inputs(path), &Quiet::default())));
}

#[test]
fn archives() {
    let jar = |class: Vec<u8>| {
        let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, bytes) in
            [("META-INF/MANIFEST.MF", &b"Multi-Release: true\n"[..]), ("BOOT-INF/classes/A.class", &class)]
        {
            jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            jar.write_all(bytes).unwrap();
        }
        jar.finish().unwrap().into_inner()
    };
    fuzz("archives", "mine.jar", class_files().into_iter().map(jar).collect(), |path| {
        accepts(java::extract(&inputs(path), &Quiet::default()))
    });
}

#[test]
fn build_files() {
    let pom = "<project><groupId>g</groupId><artifactId>a</artifactId><version>1</version><properties><v>${project.version}</v>\
        </properties><modules><module>.</module></modules><build><sourceDirectory>.</sourceDirectory></build><dependencies>\
        <dependency><groupId>g</groupId><artifactId>b</artifactId><version>${v}</version></dependency></dependencies></project>";
    let gradle = "def v = '1'\ndependencies {\n implementation \"g:b:$v\"\n api project(':a')\n}\nsourceSets.main.java.srcDirs = ['.']\n";
    for (name, text) in [("pom.xml", pom), ("build.gradle", gradle)] {
        fuzz("build_files", name, vec![text.into()], |path| {
            std::fs::write(path.with_file_name("A.java"), "class A {}").unwrap();
            accepts(java::extract(&inputs(path.parent().unwrap()), &Quiet::default()))
        });
    }
}
