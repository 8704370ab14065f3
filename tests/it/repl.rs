use crate::support::{Run, Scratch, command};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        rules_build_on_each_other_over_several_lines,
        a_mistake_leaves_the_session_as_it_was,
        long_answers_are_cut_and_export_whole,
        saved_rules_load_as_a_file,
        reload_sees_edits_to_java_and_rules,
        commands_of_the_command_line_use_what_is_loaded,
        an_unfinished_last_statement_is_an_error,
        a_runaway_rule_is_stopped_and_the_session_goes_on,
        a_script_may_end_its_lines_in_any_way,
        load_tells_a_checkout_from_a_folder_of_rules,
    ]
}

fn zoo() -> Scratch {
    let java = "package zoo; interface Animal {} class Cat implements Animal {} class Lion extends Cat {}";
    Scratch::with(&[("src/zoo/Animal.java", java)])
}

fn script(folder: &Scratch, input: &str) -> Run {
    Run::of(command().current_dir(folder.path("")).arg("src"), input)
}

fn a_script_may_end_its_lines_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        let input = [":format csv", "Inherit(c,", "\"Cat\")", ""].join(end);
        assert_eq!(script(&zoo(), &input).exits(0).stdout, "c\nzoo.Lion\n");
    }
}

fn load_tells_a_checkout_from_a_folder_of_rules() {
    let zoo = zoo();
    zoo.write("stray.dl", "not rules");
    zoo.write("house/checks/cats.dl", "kitten(c) :- Inherit(c, \"Cat\").");
    let run = Run::of(command().current_dir(zoo.path("")).arg("repl"), ":load . house\nkitten(c)");
    run.exits(0).complains("3 classes and 1 rule file").prints("zoo.Lion");
}

fn rules_build_on_each_other_over_several_lines() {
    let input =
        "// a comment\nleaf(c) :-\n  Class(c),\n  !Inherit(_, c).\n:format csv\nleaf(c),\n Inherit+(c, \"Animal\")\n";
    assert_eq!(script(&zoo(), input).exits(0).stdout, "c\nzoo.Lion\n");
}

fn a_mistake_leaves_the_session_as_it_was() {
    let input = "a(c) :- Class(c).\na(c) :- Clas(c).\n:nonsense\nwhy a(c)\n:forget b\n:list\na(\"Cat\")\n";
    let run = script(&zoo(), input).exits(2).complains("did you mean `Class`").complains("no command `:nonsense`");
    let run = run.complains("start with a colon: `:why`");
    assert_eq!(run.stdout.lines().map(str::trim).collect::<Vec<_>>(), ["a(c) :- Class(c).", "holds", "true"]);
}

fn long_answers_are_cut_and_export_whole() {
    let zoo = zoo();
    let run =
        script(&zoo, ":limit 1\nClass(c)\n:export last.csv\n:export 'all of.json' Inherit\n:export --out facts\n");
    assert!(!run.exits(0).prints("zoo.Animal\n(1 of 3 rows").stdout.contains("zoo.Cat"));
    assert_eq!(zoo.read("last.csv"), "c\nzoo.Animal\nzoo.Cat\nzoo.Lion\n");
    assert!(zoo.read("all of.json").contains(r#"{"class": "zoo.Lion", "super": "zoo.Cat"}"#));
    assert!(zoo.path("facts/manifest.json").exists());
}

fn saved_rules_load_as_a_file() {
    let zoo = zoo();
    script(&zoo, "gone(1).\nplain(c) :- Class(c), !composite(c, _, _, _).\n:forget gone\n:save mine.dl\n").exits(0);
    assert!(!zoo.read("mine.dl").contains("gone"));
    zoo.rolecall(["query", "plain(c)", "src", "--rules", "mine.dl"]).exits(0).prints("zoo.Lion");
}

fn reload_sees_edits_to_java_and_rules() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let zoo = zoo();
    zoo.write("mine.dl", "n(x) :- x = count : Class(_).");
    let mut prompt = command();
    prompt.current_dir(zoo.path("")).args(["repl", "--format", "csv"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut prompt = prompt.stderr(Stdio::null()).spawn().unwrap();
    let (mut input, mut output) = (prompt.stdin.take().unwrap(), BufReader::new(prompt.stdout.take().unwrap()).lines());
    // The last query always answers, so that a failure does not leave us waiting.
    let mut ask = |text: &str| {
        writeln!(input, "{text}\nend = 0").unwrap();
        output.by_ref().map(Result::unwrap).take_while(|line| line != "0").collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ask(":load src mine.dl\nn(x)"), "x 3 end");
    zoo.write("src/zoo/Dog.java", "package zoo; class Dog {}");
    zoo.write("mine.dl", "n(x) :- x = 10 * count : Class(_).");
    assert_eq!(ask(":reload\nn(x)"), "x 40 end");
    let (lines, before) = ("Location(\"Dog\", _, line)", "package zoo; class Dog {}");
    zoo.write("src/zoo/Dog.java", format!("{before} // A comment"));
    assert_eq!(ask(&format!(":reload\n{lines}")), "line 1 end");
    zoo.write("src/zoo/Dog.java", format!("// A comment\n{before}"));
    assert_eq!(ask(&format!(":reload\n{lines}")), "line 2 end");
    zoo.write("src/zoo/Dog.java", "package zoo; class Dog { class Pup {} }");
    assert_eq!(ask(":reload\nn(x)"), "x 50 end");
    std::fs::remove_file(zoo.path("src/zoo/Dog.java")).unwrap();
    assert_eq!(ask(":reload\nn(x)"), "x 30 end");
    drop(input);
    assert!(prompt.wait().unwrap().success());
}

fn commands_of_the_command_line_use_what_is_loaded() {
    let input =
        ":patterns composite\n:roles Catalog\n:why Inherit(\"Bundle\", \"Item\")\n:relations Forward\n:help doctor\n";
    let run = Run::of(command().arg("examples/shop/src"), input).exits(0);
    run.prints("Bundle").prints("singleton").prints("Bundle.java:7").prints("{caller} forwards to").prints("Usage:");
}

fn an_unfinished_last_statement_is_an_error() {
    script(&zoo(), "a(c) :- Class(c)").exits(2).complains("ends too early");
}

fn a_runaway_rule_is_stopped_and_the_session_goes_on() {
    let input = "up(0). up(n + 1) :- up(n).\nup(n)\nClass(c)\n";
    let zoo = zoo();
    let run = Run::of(command().current_dir(zoo.path("")).args(["src", "--timeout", "500ms"]), input);
    run.exits(2).complains("up(n + 1)").prints("zoo.Lion");
}
