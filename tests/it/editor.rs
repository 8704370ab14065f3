//! The language server, as headless Neovim drives it from `tests/editor`, and `fmt`.

use std::process::Command;

use libtest_mimic::Trial;

use crate::support::{Run, Scratch, Tool, command, project, trial};

const SCENES: [&str; 7] =
    ["rules", "a_rename_reaches_other_files", "chart", "specification", "mapping", "java", "nothing_ends_the_server"];

pub fn trials() -> Vec<Trial> {
    let scenes = SCENES.map(|scene| trial(&format!("editor::{scene}"), &[Tool::Neovim], move || play(scene)));
    let own = trials![fmt_rewrites_only_what_it_can_read, the_server_ends_with_its_editor];
    scenes.into_iter().chain(own).collect()
}

fn play(scene: &str) {
    let (folder, mut neovim) = (Scratch::with(&[]), Command::new(Tool::Neovim.path()));
    folder.copy(&project("examples/shop"), "my shöp");
    neovim.args(["--clean", "-n", "-l"]).arg(project("tests/editor/scenes.lua")).arg(scene);
    neovim.current_dir(folder.path("my shöp")).env("ROLECALL", command().get_program());
    neovim.env("ROLECALL_CACHE", folder.path("cache")).env("XDG_STATE_HOME", folder.path("state"));
    neovim.env("MANUAL", project("docs/editors.md")).env("MAPPING", project("rules/architecture/jdbc.step"));
    Run::of(&mut neovim, "").exits(0);
}

fn fmt_rewrites_only_what_it_can_read() {
    let folder = Scratch::with(&[("a.dl", "a(1).b(x):-a(x). // é\r\n"), ("in/b.chart", "c ∈ Class\n"), ("c.txt", "")]);
    assert_eq!(folder.rolecall(["fmt", "--check"]).exits(1).complains("1 of 2 files").stdout, "./a.dl\n");
    assert!(folder.read("a.dl").contains("):-"));
    folder.write("broken.tl", "property  {");
    folder.rolecall(["fmt", "."]).exits(2).complains("broken.tl:1");
    assert_eq!([folder.read("a.dl"), folder.read("broken.tl")], ["a(1). b(x) :- a(x). // é\r\n", "property  {"]);
    folder.rolecall(["fmt", "--check", "a.dl", "in"]).exits(0);
    folder.rolecall(["fmt", "c.txt"]).exits(2).complains("is no .dl");
    folder.rolecall(["fmt", "missing"]).exits(2).complains("cannot read missing");
}

fn the_server_ends_with_its_editor() {
    let framed = |rest: &str| {
        let body = format!(r#"{{"jsonrpc": "2.0", {rest}}}"#);
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    };
    let start = framed(r#""id": 1, "method": "initialize", "params": {"capabilities": {}}"#)
        + &framed(r#""method": "initialized", "params": {}"#);
    let end = framed(r#""id": 2, "method": "shutdown""#) + &framed(r#""method": "exit""#);
    let serve = |input: &str| Run::of(command().arg("lsp"), input);
    serve(&(start.clone() + &end)).exits(0).prints(r#""renameProvider":true"#).prints(r#""id":2,"result":null"#);
    serve(&start).exits(1);
    serve("hello\n").exits(2).complains("error[protocol]");
}
