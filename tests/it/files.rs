//! Texts read right in any encoding, and no output costs a user a file.

use std::fs;

use crate::support::{Run, Scratch, command};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        undeclared_western_texts_read_right,
        an_unreadable_encoding_is_refused,
        the_report_shows_source_in_its_declared_encoding,
        no_output_replaces_a_source_build_or_rule_file,
        no_output_replaces_a_write_protected_file,
        a_recording_replaces_no_protected_file needs Jdk,
        a_baseline_replaces_no_protected_file,
        no_output_replaces_the_trace_that_it_is_made_from,
        an_export_replaces_only_an_export,
        an_interrupted_export_does_not_load_and_is_cleared_up,
        save_keeps_the_rules_of_another_day,
        a_mined_model_is_replaced_until_it_is_edited,
        no_part_of_a_cell_starts_a_formula,
    ]
}

fn prompt(scratch: &Scratch, input: &str) -> Run {
    Run::of(command().current_dir(scratch.path("")).arg("src"), input)
}

fn undeclared_western_texts_read_right() {
    let scratch = Scratch::with(&[]);
    let texts =
        ["é", "Größe", "Ångström", "señor", "ação", "naïve", "£5", "5 €", "“so”", "© 1999", "µs", "Þórður", "più"];
    for (number, text) in texts.iter().enumerate() {
        let source = format!("@Deprecated(since = \"{text}\") class A{number:02} {{}}");
        scratch.write(&format!("src/A{number}.java"), encoding_rs::WINDOWS_1252.encode(&source).0);
    }
    scratch.write("FIND.DL", b"?- AnnotationValue(c, _, _, text), text != \"\xe9\".");
    let rows: String =
        texts.iter().enumerate().skip(1).map(|(number, text)| format!("A{number:02},{text}\n")).collect();
    assert_eq!(scratch.rolecall(["query", "FIND.DL", "src", "--format", "csv"]).stdout, format!("c,text\n{rows}"));
}

fn an_unreadable_encoding_is_refused() {
    let scratch = Scratch::with(&[("src/A.java", "class A {}")]);
    scratch.write("mixed.dl", [b"// na\xefve\n".as_slice(), "?- SimpleName(c, \"Ключ\").".as_bytes()].concat());
    scratch.rolecall(["query", "mixed.dl", "src"]).exits(2).complains("mixed.dl: it mixes UTF-8").complains("// na");
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    scratch.write("wide.dl", wide("?- Class(c)."));
    scratch.rolecall(["query", "wide.dl", "src"]).exits(2).complains("UTF-16 with no byte order mark");
    scratch.write("wide/B.java", wide("class B {}"));
    scratch.rolecall(["query", "Class(c)", "wide"]).exits(2).complains("UTF-16 with no byte order mark");
    scratch.rolecall(["query", "Class(c)", "wide", "--encoding", "UTF-16LE"]).exits(0).prints("B");
}

fn the_report_shows_source_in_its_declared_encoding() {
    let pom = "<project><artifactId>a</artifactId>\
        <properties><project.build.sourceEncoding>ISO-8859-7</project.build.sourceEncoding></properties></project>";
    let scratch = Scratch::with(&[("pom.xml", pom)]);
    let source = b"public class One { // \xe1\n private static final One IT = new One(); private One() {}
        public static One get() { return IT; } public void work() {} }";
    scratch.write("src/main/java/One.java", source);
    scratch.rolecall(["report", ".", "--out", "report.html"]).exits(0);
    assert!(scratch.read("report.html").contains("// α"));
}

fn no_output_replaces_a_source_build_or_rule_file() {
    let files =
        [("src/A.java", "class A {}"), ("pom.xml", "<project/>"), ("own.DL", "// mine"), ("gradlew", "#!/bin/sh")];
    let scratch = Scratch::with(&files);
    for (path, text) in files {
        scratch.rolecall(["report", "src", "--out", path]).exits(2).complains("will not replace");
        scratch.rolecall(["chart", "draw", "Composite", "--out", path]).exits(2).complains("will not replace");
        prompt(&scratch, &format!(":export {path} Class\n")).exits(2).complains("will not replace");
        assert_eq!(scratch.read(path), text);
    }
    scratch.write("report.html", "an earlier report");
    scratch.rolecall(["report", "src", "--out", "report.html"]).exits(0);
}

fn write_protect(path: &std::path::Path) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

fn no_output_replaces_a_write_protected_file() {
    let scratch = Scratch::with(&[("src/A.java", "class A {}"), ("kept.html", "kept")]);
    scratch.rolecall(["export", "src", "--out", "facts"]).exits(0);
    for path in ["kept.html", "facts/Class.csv"].map(|path| scratch.path(path)) {
        write_protect(&path);
    }
    scratch.rolecall(["report", "src", "--out", "kept.html"]).exits(2).complains("write-protected");
    scratch.rolecall(["export", "src", "--out", "facts"]).exits(2).complains("Class.csv: it is write-protected");
    assert_eq!(scratch.read("kept.html"), "kept");
}

fn a_recording_replaces_no_protected_file() {
    let files = [("A.java", "class A {}"), ("build.gradle", "// mine"), ("own.tl", "// mine"), ("kept.rct", "kept")];
    let scratch = Scratch::with(&files);
    write_protect(&scratch.path("kept.rct"));
    for (path, text) in files {
        for command in [["trace", "record"], ["discover", "jdbc"]] {
            let arguments = command.into_iter().chain(["--out", path, "--", "java", "-version"]);
            scratch.rolecall(arguments).exits(2).complains("will not replace");
        }
        scratch.rolecall(["trace", "options", "--out", path]).exits(2).complains("will not replace");
        assert_eq!(scratch.read(path), text);
    }
}

fn a_baseline_replaces_no_protected_file() {
    let files = [("A.java", "class A {}"), ("kept.json", r#"{"version": 1, "violations": []}"#)];
    let scratch = Scratch::with(&files);
    write_protect(&scratch.path("kept.json"));
    for ((path, text), cause) in files.into_iter().zip(["is no baseline", "write-protected"]) {
        let forbid = "[[forbid]]\nname = 'sql'\nfrom = ['A']\nto = ['java.sql..']";
        scratch.write("rolecall.toml", format!("version = 1\nbaseline = '{path}'\n{forbid}"));
        scratch.rolecall(["check", "--update-baseline"]).exits(2).complains(cause);
        assert_eq!(scratch.read(path), text);
    }
}

fn no_output_replaces_the_trace_that_it_is_made_from() {
    let trace = r#"{"event":"invoke","method":"A#run()","object":"@1"}"#;
    let scratch = Scratch::with(&[("src/A.java", "class A {}"), ("run.jsonl", trace)]);
    for _ in 0..2 {
        scratch.rolecall(["trace", "export", "run.jsonl", "--out", "runs/1.rct"]).exits(0);
    }
    for command in [
        "trace export run.jsonl --out ./run.jsonl",
        "trace export runs --out runs/1.rct",
        "report src --trace run.jsonl --out run.jsonl",
        "mine run.jsonl --save run.jsonl",
    ] {
        scratch.rolecall(command.split(' ')).exits(2).complains("this command reads it");
    }
    scratch.rolecall(["report", "src", "--out", "runs/1.rct"]).exits(2).complains("it is a recorded trace");
    assert_eq!(scratch.read("run.jsonl"), trace);
}

fn an_export_replaces_only_an_export() {
    let scratch = Scratch::with(&[("src/A.java", "class A {}"), ("school/Class.csv", "1b"), ("facts/notes.csv", "x")]);
    scratch.rolecall(["export", "src", "--out", "school"]).exits(2).complains("no export wrote its Class.csv");
    scratch.write("school/manifest.json", "{\"version\": 1}");
    scratch.rolecall(["export", "src", "--out", "school"]).exits(2).complains("no export wrote its manifest.json");
    assert_eq!(scratch.read("school/Class.csv"), "1b");
    for _ in 0..2 {
        scratch.rolecall(["export", "src", "--out", "facts"]).exits(0);
    }
    assert_eq!(scratch.read("facts/notes.csv"), "x");
}

fn an_interrupted_export_does_not_load_and_is_cleared_up() {
    let scratch = Scratch::with(&[("src/A.java", "class A {}"), ("facts/.rolecall-notes", "mine")]);
    scratch.rolecall(["export", "src", "--out", "facts"]).exits(0);
    scratch
        .write("facts/manifest.json", scratch.read("facts/manifest.json").replacen('{', "{\"unfinished\": true,", 1));
    scratch.write("facts/.rolecall-draft-a1b2c3", "class\n");
    scratch.rolecall(["query", "Class(c)", "facts"]).exits(2).complains("interrupted");
    scratch.rolecall(["export", "src", "--out", "facts"]).exits(0);
    scratch.rolecall(["query", "Class(c)", "facts"]).exits(0).prints("A");
    assert!(!scratch.path("facts/.rolecall-draft-a1b2c3").exists());
    assert_eq!(scratch.read("facts/.rolecall-notes"), "mine");
}

fn save_keeps_the_rules_of_another_day() {
    let scratch = Scratch::with(&[("src/A.java", "class A {}")]);
    prompt(&scratch, "one(c) :- Class(c).\n:save own.dl\ntwo(c) :- one(c).\n:save own.dl\n").exits(0);
    prompt(&scratch, "three(c) :- Class(c).\n:save own.dl\n").exits(2).complains("would be lost");
    assert_eq!(scratch.read("own.dl"), "one(c) :- Class(c).\ntwo(c) :- one(c).\n");
}

fn a_mined_model_is_replaced_until_it_is_edited() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&crate::support::project("examples/protocol/buffered.jsonl"), "run.jsonl");
    let mine = || scratch.rolecall(["mine", "run.jsonl", "--save", "models.tl"]);
    mine().exits(0);
    mine().exits(0);
    let edited = format!("// checked\n{}", scratch.read("models.tl"));
    scratch.write("models.tl", &edited);
    mine().exits(2).complains("it is a rule file");
    assert_eq!(scratch.read("models.tl"), edited);
}

fn no_part_of_a_cell_starts_a_formula() {
    let scratch = Scratch::with(&[("src/A.java", r#"@Deprecated(since = "a;=1;\t@b\n+c") class A {}"#)]);
    let ask =
        |path, format| scratch.rolecall(["query", "AnnotationValue(c, _, _, v)", path, "--format", format]).stdout;
    assert!(ask("src", "csv").split([';', '\t', '\n']).all(|cell| !cell.starts_with(['=', '@', '+'])));
    scratch.rolecall(["export", "src", "--out", "facts"]).exits(0);
    assert!(ask("facts", "json").contains(r#""a;=1;\t@b\n+c""#));
}
