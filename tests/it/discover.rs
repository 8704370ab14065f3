use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Run, Scratch, Tool, command, project, rolecall};

const EVENTS: &str = "examples/chat/events.xml";

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        the_papers_events_give_a_server_and_two_clients,
        events_are_taken_as_they_come,
        acme_output_documents_another_run,
        the_first_documented_formats_still_open,
        style_constraints_and_the_prompt_see_the_facts,
        names_stay_text_in_every_format,
        a_live_chat_gives_a_client_and_a_connector_for_each_connection needs Jdk,
        the_built_in_mappings_read_one_recorded_run needs Jdk,
        no_password_is_kept_unless_strings_are_asked_for_and_none_is_shown needs Jdk,
    ]
}

fn parsed(run: Run, status: i32) -> Value {
    serde_json::from_str(&run.exits(status).stdout).unwrap()
}

fn of_type<'a>(architecture: &'a Value, list: &str, type_name: &str) -> Vec<&'a Value> {
    architecture[list].as_array().unwrap().iter().filter(|element| element["type"] == type_name).collect()
}

fn assert_chat(architecture: &Value, clients: usize) {
    let [server] = of_type(architecture, "components", "ServerT")[..] else { panic!("{architecture:#}") };
    let (found, connectors) =
        (of_type(architecture, "components", "ClientT"), of_type(architecture, "connectors", "CSConnectorT"));
    assert_eq!((found.len(), connectors.len()), (clients, clients), "{architecture:#}");
    for client in found {
        assert_eq!(client["properties"], json!({"Read": "true", "Write": "true"}));
        assert!(connectors.iter().any(|connector| connector["ends"] == json!([server["name"], client["name"]])));
    }
}

fn the_papers_events_give_a_server_and_two_clients() {
    assert_chat(&parsed(rolecall(["discover", "client-server", EVENTS, "--format", "json"]), 0), 2);
    rolecall(["discover", "client-sever", EVENTS]).exits(2).complains("did you mean `client-server`");
}

fn events_are_taken_as_they_come() {
    let mut discover = command();
    discover
        .args(["discover", "client-server", "-", "--watch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = discover.spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), r#"<init constructor_name="ServerSocket" instance_id="7"/>"#).unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line.trim_end(), r#"<create_component name="7" type="ServerT"/>"#);
    assert!(child.wait().unwrap().success());
}

fn acme_output_documents_another_run() {
    let events = std::fs::read_to_string(project(EVENTS)).unwrap();
    let acme = rolecall(["discover", "client-server", EVENTS, "--format", "acme"]).exits(0).stdout;
    let idle = format!("{events}<init constructor_name='ServerSocket' instance_id='99'/>");
    let scratch =
        Scratch::with(&[("chat.acme", &acme), ("other.xml", &events.replace("=\"1", "=\"7")), ("idle.xml", &idle)]);
    scratch
        .rolecall(["discover", "client-server", "other.xml", "--documented", "chat.acme"])
        .exits(0)
        .prints("no discrepancy");
    let found = parsed(
        scratch.rolecall(["discover", "client-server", "idle.xml", "--documented", "chat.acme", "--format", "json"]),
        1,
    );
    assert_eq!(
        (&found["discrepancies"][0]["kind"], &found["discrepancies"][0]["elements"]),
        (&json!("isolated"), &json!(["99"]))
    );
}

fn the_first_documented_formats_still_open() {
    for documented in ["chat.acme", "chat.arch"] {
        rolecall([
            "discover",
            "client-server",
            EVENTS,
            "--documented",
            &format!("tests/cases/formats/v1/{documented}"),
        ])
        .exits(0);
    }
}

fn style_constraints_and_the_prompt_see_the_facts() {
    rolecall(["discover", "client-server", EVENTS, "--rules", "examples/chat/style.dl"])
        .exits(1)
        .prints("crowded: the server 10 has 2 clients");
    let session = format!(
        ":discover client-server {EVENTS}\n?- ElementOrigin(\"connector\", \"12-10\", _, event, _, line), event > 1, sum = 4000 + line.\n"
    );
    Run::of(command().arg("repl"), &session).exits(0).prints("4004");
}

fn names_stay_text_in_every_format() {
    let name = "=&lt;/text&gt;&quot;;}\\";
    let events = format!(
        "<init constructor_name='ServerSocket' instance_id='{name}'/><call method_name='ServerSocket.accept' callee_id='{name}' return_id='b'/>"
    );
    let scratch = Scratch::with(&[("events.xml", &events)]);
    let print =
        |format| scratch.rolecall(["discover", "client-server", "events.xml", "--format", format]).exits(0).stdout;
    let svg = print("svg");
    assert!(roxmltree::Document::parse(&svg).unwrap().descendants().any(|node| node.text() == Some("=</text>\";}\\")));
    assert!(print("csv").contains("component,\"'=</text>\"\";}\\\",ServerT"));
    scratch.write("own.acme", print("acme"));
    scratch.rolecall(["discover", "client-server", "events.xml", "--documented", "own.acme"]).exits(0);
}

fn compiled(source: &str) -> Scratch {
    let (scratch, mut javac) = (Scratch::with(&[]), Command::new(Tool::Jdk.path().join("bin").join("javac")));
    Run::of(javac.arg("-d").arg(scratch.path("classes")).arg(project(source)), "").exits(0);
    scratch
}

fn a_live_chat_gives_a_client_and_a_connector_for_each_connection() {
    let scratch = compiled("examples/chat/Chat.java");
    let live = parsed(
        scratch.rolecall([
            "discover",
            "client-server",
            "--format",
            "json",
            "--out",
            "chat.rct",
            "--",
            "java",
            "-cp",
            "classes",
            "Chat",
        ]),
        0,
    );
    assert_chat(&live, 3);
    assert_eq!(parsed(scratch.rolecall(["discover", "client-server", "chat.rct", "--format", "json"]), 0), live);
    if cfg!(unix) {
        let mut twice = command();
        twice.current_dir(scratch.path("")).args(["discover", "client-server", "--format", "json", "--", "sh", "-c"]);
        twice.arg(r#""$0" -cp classes Chat && "$0" -cp classes Chat"#).arg(Tool::Jdk.path().join("bin/java"));
        assert_eq!(of_type(&parsed(Run::of(&mut twice, ""), 0), "components", "ClientT").len(), 6);
    }
}

fn the_built_in_mappings_read_one_recorded_run() {
    let scratch = compiled("tests/cases/discover/Styles.java");
    let jdbc = parsed(
        scratch.rolecall([
            "discover", "jdbc", "--format", "json", "--out", "run.rct", "--", "java", "-cp", "classes", "Styles",
        ]),
        0,
    );
    let discover = |mapping| parsed(scratch.rolecall(["discover", mapping, "run.rct", "--format", "json"]), 0);
    let connectors = |architecture: &Value| {
        let class = |end: &Value| end.as_str().unwrap().split('@').next().unwrap().replace("Styles$", "");
        let outline = |connector: &Value| {
            let ends: Vec<_> = connector["ends"].as_array().unwrap().iter().map(class).collect();
            format!("{}({})", connector["type"].as_str().unwrap(), ends.join(" "))
        };
        architecture["connectors"].as_array().unwrap().iter().map(outline).collect::<Vec<_>>()
    };
    assert_eq!(connectors(&jdbc), ["DatabaseReadT(Accounts database)", "DatabaseWriteT(Page database)"]);
    assert_eq!(connectors(&discover("pipe-and-filter")), ["PipeT(Source Upper)", "PipeT(Upper Sink)"]);
    assert_eq!(connectors(&discover("publish-subscribe")), ["EventBusT(Sensor Display)", "EventBusT()"]);
    let channels = discover("client-server");
    let activity: Vec<_> =
        of_type(&channels, "components", "ClientT").iter().map(|client| &client["properties"]).collect();
    assert_eq!(activity, [&json!({"Read": "true"}), &json!({"Write": "true"})]);
    assert_eq!(of_type(&channels, "components", "ServerT").len(), 1);
}

/// URLs with a password, in the forms that drivers document, and the names of their databases.
const URLS: [(&str, &str); 16] = [
    ("postgresql://a:5432,b:5432/shop?user=app&password=x@s3cret", "postgresql://a:5432,b:5432/shop"),
    ("mysql://app:s3cret;/@s3cret@db:3306/shop", "mysql://db:3306/shop"),
    ("mysql://(password=s3cret,host=db,port=3306)/shop", "mysql://(host=db)"),
    ("mysql://address=(host=other)(password=s3cret)/shop", "mysql://(host=other)"),
    ("mariadb:sequential://[::1]:3306/shop?password=s3cret", "mariadb:sequential://[::1]:3306/shop"),
    (r"sqlserver://db\main;password={a;@s3cret}", r"sqlserver://db\main"),
    ("db2://db:50000/SHOP:password=s3cret;", "db2://db:50000/SHOP"),
    ("informix-sqli://db:1533:password=s3cret", "informix-sqli://db:1533"),
    ("teradata://db/PASSWORD=s3cret,USER=app", "teradata://db"),
    ("oracle:thin:app/s3cret@db:1521:orcl", "oracle:thin:@db:1521:orcl"),
    (r#"oracle:thin:app/"a@s3cret;b="@//db:1521/shop?x=s3cret"#, "oracle:thin:@//db:1521/shop"),
    ("oracle:oci:app/s3cret", "oracle:oci:"),
    (
        "oracle:thin:a/s3cret@(DESCRIPTION=(ADDRESS=(HOST=db)(PORT=1))(CONNECT_DATA=(SID=shop)))",
        "oracle:thin:@(HOST=db)(SID=shop)",
    ),
    ("h2:mem:shop;PASSWORD=s3cret", "h2:mem:shop"),
    ("derby:/data/my shop;bootPassword=s3cret", "derby:/data/my shop"),
    ("sqlite::memory:", "sqlite::memory:"),
];

fn no_password_is_kept_unless_strings_are_asked_for_and_none_is_shown() {
    let scratch = compiled("tests/cases/discover/Connect.java");
    let mut expected = URLS.map(|(_, name)| format!("jdbc:{name}"));
    expected.sort();
    for asked in ["", "--strings Connect#getConnection"] {
        let start = format!("discover jdbc --format json --out run.rct {asked} -- java -cp classes Connect");
        let urls = URLS.map(|(url, _)| format!("jdbc:{url}"));
        let found = parsed(scratch.rolecall(start.split_whitespace().chain(urls.iter().map(String::as_str))), 0);
        let databases = of_type(&found, "components", "DatabaseT");
        let mut names: Vec<_> = databases.iter().map(|database| database["name"].as_str().unwrap()).collect();
        names.sort_unstable();
        assert_eq!(names, expected);
        assert_eq!(of_type(&found, "connectors", "DatabaseWriteT").len(), URLS.len());
        let trace = std::fs::read(scratch.path("run.rct")).unwrap();
        assert_eq!(String::from_utf8_lossy(&trace).contains("s3cret"), !asked.is_empty());
    }
}
