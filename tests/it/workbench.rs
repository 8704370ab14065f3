//! The workbench and the report: their server here, and their page in the browsers that `tests/browser` drives.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::support::Tool::{Chromium, Firefox, Git, Jdk, Puppeteer};
use crate::support::{Run, Scratch, Tool, command, project, trial};

const SCENES: [(&str, &str, &[Tool]); 13] = [
    ("workbench", "explore", &[Chromium]),
    ("workbench", "ask", &[Chromium]),
    ("workbench", "keep_true", &[Chromium, Git, Jdk]),
    ("workbench", "live", &[Chromium]),
    ("workbench", "names_and_source_stay_text", &[Chromium]),
    ("workbench", "every_view_is_usable_narrow_and_wide_light_and_dark", &[Chromium, Git]),
    ("workbench", "the_report_has_the_same_views", &[Chromium]),
    ("draw", "the_case_study_by_mouse", &[Chromium]),
    ("draw", "the_case_study_by_keyboard", &[Chromium]),
    ("draw", "text_and_picture_follow_each_other", &[Chromium]),
    ("draw", "a_chart_starts_from_a_built_in_one_an_instance_or_a_package", &[Chromium]),
    ("workbench", "explore", &[Firefox]),
    ("draw", "the_case_study_by_mouse", &[Firefox]),
];

pub fn trials() -> Vec<Trial> {
    let scenes = SCENES.map(|(file, scene, tools)| {
        let name = format!("workbench::{:?}::{scene}", tools[0]).to_lowercase();
        trial(&name, &[tools, &[Puppeteer]].concat(), move || play(file, scene, tools[0]))
    });
    let own = trials![
        only_its_own_page_with_the_token_is_answered,
        only_analysed_files_are_served_and_only_documents_written,
        what_cannot_be_served_is_an_error,
        a_report_needs_nothing_else,
        a_run_is_drawn_in_its_own_order needs Jdk,
    ];
    own.into_iter().chain(scenes).collect()
}

fn play(file: &str, scene: &str, browser: Tool) {
    let mut node = Command::new("node");
    node.arg(project(&format!("tests/browser/{file}.cjs"))).arg(scene).env("BROWSER", browser.path());
    node.env("ROLECALL", command().get_program()).envs(command().get_envs().map(|(name, it)| (name, it.unwrap())));
    node.env("NODE_PATH", Puppeteer.path()).envs(Jdk.find().map(|home| ("JAVA_HOME", home)));
    Run::of(&mut node, "").exits(0);
}

struct Server {
    child: Child,
    host: String,
    query: String,
}

impl Server {
    fn start(folder: &Scratch) -> Self {
        let mut serve = command();
        serve.current_dir(folder.path("")).args(["serve", "project/src", "--port", "0", "--no-open"]);
        let (mut child, mut address) = (serve.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let (host, query) = address.trim_end().strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { child, host: host.into(), query: query.into() }
    }

    /// The status and the body.
    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let fixed = format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{start} HTTP/1.1\r\n{headers}\r\n{fixed}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// The code of the refusal; none for an answer.
    fn refusal(&self, request: Value) -> Option<String> {
        let (start, host) = (format!("POST /answer{}", self.query), format!("Host: {}", self.host));
        let reply: Value = serde_json::from_str(&self.send(&start, &host, &request.to_string()).1).unwrap();
        reply["problems"][0]["code"].as_str().map(str::to_owned)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn small_project() -> Scratch {
    Scratch::with(&[("project/src/A.java", "class A {}"), ("project/notes.txt", "mine"), ("other/b.dl", "b(1).")])
}

fn only_its_own_page_with_the_token_is_answered() {
    let folder = small_project();
    let (server, second) = (Server::start(&folder), Server::start(&folder));
    let (Server { host, query, .. }, port) = (&server, server.host.strip_prefix("127.0.0.1:").unwrap());
    assert_ne!(*query, second.query);
    let ours = format!("Host: {host}");
    for (start, headers, status) in [
        (format!("GET /{query}"), ours.clone(), 200),
        (format!("GET /{query}"), format!("Host: localhost:{port}"), 200),
        (format!("POST /answer{query}"), format!("{ours}\r\nOrigin: http://{host}"), 200),
        ("GET /".into(), ours.clone(), 403),
        ("GET /?token=".into(), ours.clone(), 403),
        ("POST /answer".into(), ours.clone(), 403),
        (format!("GET /{}", second.query), ours.clone(), 403),
        (format!("GET /{query}"), format!("Host: example.invalid:{port}"), 403),
        (format!("POST /answer{query}"), format!("{ours}\r\nOrigin: http://{}", second.host), 403),
        (format!("POST /answer{query}"), format!("{ours}\r\nOrigin: null"), 403),
        (format!("GET /src/A.java{query}"), ours.clone(), 404),
    ] {
        let body = if status == 200 && start.starts_with("POST") { r#"{"request": "state"}"# } else { "" };
        assert_eq!(server.send(&start, &headers, body).0, status, "{start}\n{headers}");
    }
}

fn only_analysed_files_are_served_and_only_documents_written() {
    let folder = small_project();
    #[cfg(unix)]
    for (target, link) in [("other", "project/linked"), ("project/notes.txt", "project/notes.dl")] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    let server = Server::start(&folder);
    // A question waits until the program is read.
    assert_eq!(server.refusal(json!({"request": "verify", "text": "c in Class\nc = A"})), None);
    assert_eq!(server.refusal(json!({"request": "source", "file": "A.java"})), None);
    let outside = folder.path("other/b.dl").display().to_string();
    for name in ["notes.txt", "notes.dl", "../other/b.dl", "linked/b.dl", &outside, ".git/b.dl", "src/A.java"] {
        assert_eq!(server.refusal(json!({"request": "source", "file": name})).unwrap(), "no-source");
        for request in ["read", "save", "addToConfig"] {
            let refusal = server.refusal(json!({"request": request, "name": name, "text": "x"}));
            assert_eq!(refusal.unwrap(), "not-a-document", "{request} {name}");
        }
    }
    let include = json!({
        "request": "ask", "name": "a.dl", "text": "#include \"notes.txt\"", "goal": 0, "want": {"kind": "outline"},
    });
    assert_eq!(server.refusal(include).unwrap(), "not-a-document");
    assert_eq!(server.refusal(json!({"request": "diff", "revision": "other"})).unwrap(), "no-version");
    let save = json!({"request": "save", "name": "charts/a.chart", "text": "c in Class\nc = A\n"});
    assert_eq!([server.refusal(save.clone()), server.refusal(save)], [None, Some("conflict".into())]);
    assert_eq!(server.refusal(json!({"request": "addToConfig", "name": "charts/a.chart"})), None);
    folder.rolecall(["check", "project"]).exits(0).prints("passed");
    assert_eq!([folder.read("project/notes.txt"), folder.read("other/b.dl")], ["mine", "b(1)."]);
}

fn what_cannot_be_served_is_an_error() {
    let folder = small_project();
    let server = Server::start(&folder);
    let serve = |path, port| folder.rolecall(["serve", path, "--no-open", "--port", port]).exits(2);
    assert_eq!(serve("missing", "0").complains("cannot read missing").stdout, "");
    serve("other", "0").complains("error[no-java]");
    serve("project", server.host.split_once(':').unwrap().1).complains("cannot listen on port");
}

fn a_report_needs_nothing_else() {
    let (folder, sources) = (Scratch::with(&[]), project("examples/shop/src"));
    let report = |flags: &[&str]| {
        folder.rolecall([&["report", sources.to_str().unwrap(), "--out", "report.html"], flags].concat()).exits(0);
        folder.read("report.html")
    };
    let page = report(&["--no-source"]);
    assert!(page.contains("<title>shop") && page.contains("connect-src 'none'") && page.contains("Bundle"));
    assert!(!page.contains(" src=") && !page.contains("part.price()") && report(&[]).contains("part.price()"));
}

fn a_run_is_drawn_in_its_own_order() {
    let java = "interface Page {} class Plain implements Page {} class Rich implements Page {}
        abstract class Editor { abstract Page createPage(); Page open() { return createPage(); } }
        class PlainEditor extends Editor { Page createPage() { return new Plain(); } }
        class RichEditor extends Editor { Page createPage() { return new Rich(); } }
        class Main { public static void main(String[] words) { new PlainEditor().open(); } }";
    let folder = Scratch::with(&[("src/Main.java", java)]);
    crate::temporal::record(&folder, &[folder.path("src/Main.java")], &[], &["Main"]);
    let words = "behavior src --pattern factory-method --all --trace run.trace --format json".split(' ');
    let shown: Value = serde_json::from_str(&folder.rolecall(words).exits(0).stdout).unwrap();
    let witness = &shown["instances"][0]["witness"];
    let step = |it: &Value| format!("{} {} {}", it["depth"], it["kind"], it["member"]).replace('"', "");
    let steps: Vec<_> = witness["arrows"].as_array().unwrap().iter().map(step).collect();
    assert_eq!(steps.first().unwrap(), "0 call PlainEditor#createPage()", "{steps:?}");
    assert!(steps[1].starts_with("1 ") && steps[1].ends_with("Plain#<init>()"), "{steps:?}");
    assert!(witness["lifelines"].as_array().unwrap().iter().all(|it| !it["class"].is_null()), "{witness}");
}
