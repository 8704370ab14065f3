use super::{LAYERS, LEAKY_CORE, SOUND_CORE, app, check, classes};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        the_configuration_excuses_dependencies,
        an_annotation_excuses_its_class_or_member,
        a_strict_run_fails_on_what_is_no_longer_needed,
        a_warning_is_reported_and_passes,
    ]
}

fn ignoring(check: &str, from: &str, to: &str) -> String {
    format!("[[ignore]]\ncheck = '{check}'\nfrom = ['{from}']\nto = ['{to}']\nreason = 'for now'\n")
}

fn the_configuration_excuses_dependencies() {
    for (name, table) in [("layers", LAYERS), ("cycles", "[[cycles]]\n")] {
        let config = format!("{table}{}", ignoring(name, "app.core", "..Page"));
        check(&app(&config, LEAKY_CORE)).exits(0).prints("1 excused").prints("ok    unused-excuses");
        check(&app(&config.replace("..Page", "..Core"), LEAKY_CORE)).exits(1).prints("excuses nothing");
    }
    // The use is there, and lies on no cycle.
    let needless = format!("[[cycles]]\n{}", ignoring("cycles", "app.web", "app.core"));
    check(&app(&needless, SOUND_CORE)).exits(0).prints("rolecall.toml:4: this `[[ignore]]` of cycles excuses nothing");
    let printing = format!("checks.standard-streams = 'error'\n{}", ignoring("standard-streams", "a.Main", "java.."));
    let code = ["a: class Main { { System.out.flush(); } }", "a: class Job { { System.out.flush(); } }"];
    check(&classes(&printing, &code)).exits(1).prints("1 violation,").prints("Job#");
}

fn an_annotation_excuses_its_class_or_member() {
    let config =
        "checks.standard-streams = 'error'\nforbid = [{ name = 'ban', from = ['a'], to = ['java.lang.System'] }]";
    let excuse =
        "@SuppressWarnings({\"rolecall:ban\", \"unchecked\", \"rolecall:standard-streams: it is the console\"})";
    for (code, violations) in [
        ("EXCUSE class A { void f() { USE; } class B { { USE; } } }", 0),
        ("class A { EXCUSE void f() { new Object() { { USE; } }; } }", 0),
        ("class A {\nEXCUSE Object o =\nUSE;\n}", 0),
        ("class A { EXCUSE void f() { USE; } void g() { USE; } }", 1),
        ("class A {\nEXCUSE Object o = USE;\nA() { USE; } }", 1),
    ] {
        let code = format!("a: {}", code.replace("EXCUSE", excuse).replace("USE", "String.valueOf(System.out)"));
        let run = check(&classes(config, &[&code])).exits(violations).prints("ok    unused-excuses: 2 excuses");
        assert_eq!(run.stdout.matches("1 violation,").count(), 2 * violations as usize, "{}", run.stdout);
    }
    check(&classes(config, &["a: @SuppressWarnings({\"rolecall:bann\", \"rolecall:ban\"}) class A {}"]))
        .exits(0)
        .prints("`rolecall:bann` on A excuses nothing; did you mean `ban`?")
        .prints("`rolecall:ban` on A excuses nothing; delete it");
}

fn a_strict_run_fails_on_what_is_no_longer_needed() {
    let scratch = app(&format!("{LAYERS}{}", ignoring("layers", "app.core", "app.web")), SOUND_CORE);
    scratch.rolecall(["check", "--update-baseline"]).exits(0).prints("passed: 3 checks; 1 warning");
    scratch.rolecall(["check", "--strict"]).exits(1).prints("FAIL  unused-excuses");

    let scratch = app(LAYERS, LEAKY_CORE);
    scratch.rolecall(["check", "--update-baseline", "--strict"]).exits(0);
    scratch.write("src/Core.java", SOUND_CORE);
    scratch.rolecall(["check", "--strict"]).exits(1).prints("layers is fixed for app.core.Core#run() → app.web.Page");
    scratch.rolecall(["check", "--prune-baseline", "--strict"]).exits(0);
}

fn a_warning_is_reported_and_passes() {
    for config in [
        &format!("{LAYERS}severity = 'warning'"),
        &format!("checks.layers = 'warning'{LAYERS}"),
        "[[cycles]]\nseverity = 'warning'",
    ] {
        let scratch = app(config, LEAKY_CORE);
        check(&scratch).exits(0).prints("warn  ").prints("src/Core.java:3: ");
        scratch.rolecall(["check", "--format", "sarif"]).exits(0).prints("\"level\": \"warning\"");
        assert!(!scratch.rolecall(["check", "--update-baseline"]).exits(0).stdout.contains("warn"));
    }
    check(&app("[[cycles]]\nseverity = 'warning'\nclasses = ['gone..']", LEAKY_CORE)).exits(1);
}
