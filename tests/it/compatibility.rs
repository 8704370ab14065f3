//! What was released stays. Each list under `tests/cases/released/` may grow, with `ROLECALL_BLESS=1`, and never shrinks.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::{Run, command, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![commands_and_flags, relations_and_columns, patterns_and_roles, json_shapes]
}

fn assert_kept(list: &str, now: BTreeSet<String>) {
    let path = project(&format!("tests/cases/released/{list}.txt"));
    let released: BTreeSet<String> = fs::read_to_string(&path).unwrap_or_default().lines().map(Into::into).collect();
    assert_eq!(released.difference(&now).collect::<Vec<_>>(), [""; 0], "these were released, and are gone");
    if std::env::var_os("ROLECALL_BLESS").is_some() {
        return fs::write(path, now.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
    }
    assert_eq!(
        now.difference(&released).collect::<Vec<_>>(),
        [""; 0],
        "these are new: ROLECALL_BLESS=1 cargo test compat"
    );
}

fn commands_and_flags() {
    let flag = regex::Regex::new(r"(?m)^ {2,6}(?:(-\w), )?(--[\w-]+)").unwrap();
    let (mut found, mut pending) = (BTreeSet::new(), vec![String::new()]);
    while let Some(words) = pending.pop() {
        let help = rolecall(words.split_whitespace().chain(["--help"])).exits(0).prints("Example").stdout;
        let own = if words.is_empty() { &help } else { help.split("Options of every command").next().unwrap() };
        let flags = flag.captures_iter(own).flat_map(|found| [found.get(1), found.get(2)]).flatten();
        // A command that prints no table takes `--format` without offering it.
        if !own.contains("--format") {
            rolecall(words.split_whitespace().chain(["--format", "csv", "--help"])).exits(0);
            found.insert(format!("rolecall{words} --format"));
        }
        found
            .extend(flags.map(|flag| format!("rolecall{words} {}", flag.as_str())).chain([format!("rolecall{words}")]));
        // The first page has a list of commands for each job.
        let is_list = |part: &&str| !["Usage", "Options", "Example"].iter().any(|other| part.starts_with(other));
        let lists =
            help.split("\n\n").filter(|it| if words.is_empty() { is_list(it) } else { it.starts_with("Commands:") });
        let listed = lists.flat_map(|list| list.lines().skip(1));
        let names = listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !matches!(*name, "" | "help"));
        pending.extend(names.map(|name| format!("{words} {name}")));
    }
    assert_kept("commands", found);
}

fn rows(run: Run) -> Vec<Value> {
    serde_json::from_str(&run.exits(0).stdout).unwrap()
}

fn relations_and_columns() {
    let listed = rows(Run::of(command().args(["repl", "--format", "json"]), ":relations"));
    let line = |row: &Value| {
        ["module", "relation", "columns"].map(|key| row[key].as_str().unwrap()).join(" ").trim_end().to_owned()
    };
    // The helper relations of a pattern's file, such as `composite.leaf`, are its own. Its roles are in `roles.txt`.
    let public = listed.iter().filter(|row| !row["relation"].as_str().unwrap().contains('.'));
    assert_kept("relations", public.map(line).collect());
}

fn patterns_and_roles() {
    let mut found = BTreeSet::new();
    for pattern in rows(rolecall(["rules", "list", "--format", "json"])) {
        let [name, roles] = ["pattern", "roles"].map(|key| pattern[key].as_str().unwrap());
        found.extend(roles.split(' ').map(|role| format!("{name} {role}")));
    }
    assert_kept("roles", found);
}

fn add_shape(path: String, value: &Value, found: &mut BTreeSet<String>) {
    // How deep `whynot` nests depends on the rules.
    let path =
        path.replace(".attempts[].conditions[].attempts[].conditions[].attempts", ".attempts[].conditions[].attempts");
    match value {
        // Their keys are the user's.
        _ if path.ends_with(".properties") || path.ends_with(".files") || path.ends_with(".assignment") => {
            _ = found.insert(path)
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| add_shape(format!("{path}.{key}"), value, found))
        }
        Value::Array(items) => items.iter().for_each(|item| add_shape(format!("{path}[]"), item, found)),
        Value::Null => {}
        Value::Bool(_) => _ = found.insert(path + " boolean"),
        Value::Number(_) => _ = found.insert(path + " number"),
        Value::String(_) => _ = found.insert(path + " text"),
    }
}

fn json_shapes() {
    let mut found = BTreeSet::new();
    for line in [
        "patterns examples/shop/src",
        "roles Bundle examples/shop/src",
        "why composite(c,_,_,_) examples/shop/src",
        "whynot composite(\"Catalog\",_,_,_) examples/shop/src",
        "behavior examples/shop/src",
        "verify examples/shop/charts/gateways.chart examples/shop/src",
        "check examples/shop",
        "trace check close tests/cases/temporal/late-write.jsonl",
        "discover client-server examples/chat/events.xml",
        "mine examples/protocol/buffered.jsonl",
        "refactor generate --refactoring pull-up-method --sample 1",
    ] {
        let run = rolecall(line.split(' ').chain(["--format", "json"]));
        let document = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{line}: {run:?}"));
        add_shape(format!("{} $", line.split(' ').next().unwrap()), &document, &mut found);
    }
    assert_kept("json", found);
}
