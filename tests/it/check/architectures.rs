use super::{check, classes};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        a_layer_says_who_may_use_it,
        an_onion_points_inwards,
        patterns_select_by_annotation_and_supertype,
        slices_have_no_cycles_or_are_independent,
        modules_are_declared_in_the_configuration_or_by_annotations,
        modules_are_declared_by_module_info,
        a_diagram_draws_each_dependency,
        a_diagram_has_what_it_includes,
        a_mistake_in_a_table_names_its_line,
    ]
}

fn a_layer_says_who_may_use_it() {
    let config =
        "layer = [{ name = 'db', classes = ['a.db'], used-by = ['web'] }, { name = 'web', classes = ['a.web'] }]";
    let code = ["a.db: class Table {}", "a.web: class Page { a.db.Table t; }"];
    check(&classes(config, &code)).exits(0);
    let scratch = classes(config, &[code[0], code[1], "a.job: class Job { a.db.Table t; a.web.Page p; }"]);
    check(&scratch)
        .exits(1)
        .prints("1 violation,")
        .prints("Job#t is of type a.db.Table: a class in no layer may not use db");
    let alone = "layer = [{ name = 'db', classes = ['a.db'], used-by = [], check = 'hidden' }]";
    check(&classes(alone, &code)).exits(1).prints("FAIL  hidden");
}

fn an_onion_points_inwards() {
    let config = "[[onion]]\ndomain-models = ['a.model']\napplication = ['a.app']\nadapters = 'a.adapter.(*)..'";
    let code = [
        "a.model: class Order { a.app.Cart c; }",
        "a.app: class Cart { a.model.Order o; }",
        "a.adapter.web: class Page { a.app.Cart c; a.model.Order o; a.adapter.db.Table t; }",
        "a.adapter.db: class Table {}",
    ];
    check(&classes(config, &code))
        .exits(1)
        .prints("onion: 2 violations")
        .prints("the layer domain models may not use application")
        .prints("the layer web adapter may not use db adapter");
}

fn patterns_select_by_annotation_and_supertype() {
    let code = [
        "a: @interface Part { String value() default \"\"; }",
        "a: @Part(\"inner\") @interface Special {}",
        "a: @Part(\"outer\") class One { java.sql.Blob b; }",
        "a: @Special class Two extends One { class Inner { java.sql.Blob b; } }",
        "a: import org.springframework.stereotype.*; @Service class Three extends Thread { java.sql.Blob b; }",
    ];
    for (pattern, expected) in [
        ("@a.Part", "One#b Two$Inner#b"),
        ("@Part(inner)", "Two$Inner#b"),
        ("@Part(value = \"outer\")", "One#b"),
        ("a.One+", "One#b Two$Inner#b"),
        ("java.lang.Runnable+", "Three#b"),
        ("@org.springframework.stereotype.Component", "Three#b"),
    ] {
        let run =
            check(&classes(&format!("forbid = [{{ name = 'n', from = ['{pattern}'], to = ['java.sql'] }}]"), &code));
        let found: Vec<_> = run.stdout.split(' ').filter(|word| word.ends_with("#b")).collect();
        assert_eq!(found.join(" "), expected, "{pattern}\n{}{}", run.stdout, run.stderr);
    }
    let misspelt = "forbid = [{ name = 'n', from = ['@a.Specail'], to = ['java.lang.Runable+'] }]";
    check(&classes(misspelt, &code)).exits(1).prints("did you mean `@a.Special`?").prints("`java.lang.Runnable+`");
}

fn slices_have_no_cycles_or_are_independent() {
    let code = [
        "shop: class Main { shop.cart.Cart c; }",
        "shop.cart: class Cart { shop.pay.card.Visa v; shop.Main m; }",
        "shop.pay.card: class Visa {}",
        "shop.pay: class Bill { shop.cart.Cart c; shop.pay.card.Visa v; }",
    ];
    check(&classes("cycles = [{ slices = 'shop.(*)..' }]", &code)).exits(1).prints("a tangle of 2 slices: cart, pay");
    check(&classes("cycles = [{ slices = 'shop.(**)' }]", &code)).exits(0).prints("3 slices checked");
    let independent =
        |slices| check(&classes(&format!("independent = [{{ name = 'apart', slices = {slices} }}]"), &code));
    independent("'shop.(*)..'").exits(1).prints("apart: 2 violations").prints("the slice cart may not use pay");
    independent("{ main = ['shop'], cards = ['..card'] }").exits(0);
    independent("'shpo.(*)..'").exits(1).prints("did you mean `shop.(*)..`?");
    independent("'(*)..'").exits(1).prints("gives only the slice shop");
}

fn modules_are_declared_in_the_configuration_or_by_annotations() {
    let code = [
        "a: @interface Unit { String name(); String[] uses() default {}; String[] shows() default {}; }",
        "a.cart: class Cart { a.pay.Bill b; a.pay.inner.Ledger l; }",
        "a.pay: class Bill { a.cart.Cart c; }",
        "a.pay.inner: class Ledger {}",
    ];
    for keys in [
        "slices = 'a.(*)..'\nmay-use.cart = ['pay']\nexposes = ['a.*.*']",
        "slices = '@a.Unit'\nmay-use = 'uses'\nexposes = 'shows'",
    ] {
        let with = |keys: &str| {
            let scratch = classes(&format!("[[modules]]\nname = 'units'\n{keys}"), &code);
            scratch.write("a/cart/package-info.java", "@a.Unit(name = \"cart\", uses = \"pay\") package a.cart;");
            scratch.write("a/pay/package-info.java", "@a.Unit(name = \"pay\", shows = \"a.pay\") package a.pay;");
            check(&scratch).exits(1)
        };
        with(keys)
            .prints("units: 2 violations")
            .prints("a.pay.inner.Ledger: the module pay does not expose it")
            .prints("the module pay may not use cart");
        with(&keys.replace("['pay']", "['pya']").replace("'uses'", "'usse'")).prints("rolecall.toml:5: no module");
    }
}

fn modules_are_declared_by_module_info() {
    let scratch = classes("modules = [{ name = 'jpms', slices = 'module-info' }]", &[]);
    for (file, text) in [
        ("web/module-info.java", "module web { requires core; }"),
        ("web/web/Page.java", "package web; public class Page { core.Core c; db.Table t; db.inner.Row r; }"),
        ("core/module-info.java", "module core { requires transitive db; exports core; }"),
        ("core/core/Core.java", "package core; public class Core { db.inner.Row r; web.Page p; }"),
        ("db/module-info.java", "module db { exports db; exports db.inner to core; }"),
        ("db/db/Table.java", "package db; public class Table {}"),
        ("db/db/inner/Row.java", "package db.inner; public class Row {}"),
    ] {
        scratch.write(file, text);
    }
    check(&scratch)
        .exits(1)
        .prints("jpms: 2 violations")
        .prints("Page#r is of type db.inner.Row: the module db does not expose it")
        .prints("the module core may not use web");
}

fn a_diagram_draws_each_dependency() {
    let code = [
        "a.web: class Page { a.db.Table t; a.job.Job j; }",
        "a.db: class Table {}",
        "a.job: class Job { a.db.Table t, u; }",
    ];
    let with = |keys: &str, lines: &str| {
        let scratch = classes(&format!("[[diagram]]\nname = 'design'\nfile = 'd.puml'\n{keys}"), &code);
        scratch.write("d.puml", format!("@startuml\n[Web] <<..web..>>\n[Store] <<a.db>> as db\n{lines}\n@enduml"));
        check(&scratch)
    };
    with("", "[Web] --> db").exits(0).prints("2 components checked");
    with("", "[Web] <-- db")
        .exits(1)
        .prints("Page#t is of type a.db.Table: the diagram has no arrow from Web to Store");
    with("to = ['a..']", "[Web] --> db")
        .exits(1)
        .prints("2 violations")
        .prints("a.job.Job: that is in no component")
        .prints("its class is in no component");
    with("", "[Web] --> db\n[Jobs] <<a.jbo..>>").exits(1).prints("d.puml:5: `a.jbo..` selects no class");
    with("", "[Web] --> db\n[JDBC] <<java.sql..>>").exits(0);
    with("", "[Web] <--> db").exits(1).prints("forbids nothing");
    with("", "[Web] --> [Stroe]").exits(2).complains("d.puml:4:11").complains("did you mean `Store`?");
}

fn a_diagram_has_what_it_includes() {
    let code = ["a.web: class Page { a.db.Table t; }", "a.db: class Table {}"];
    let with = |lines: &str, included: &str| {
        let scratch = classes("[[diagram]]\nname = 'design'\nfile = 'd.puml'", &code);
        scratch.write("d.puml", format!("[Web] <<..web..>>\r\n!include parts/db.puml \r\n{lines}"));
        scratch.write("parts/db.puml", format!("!include ../d.puml\n[Store] <<a.db>>\n{included}"));
        check(&scratch)
    };
    with("", "").exits(1).prints("the diagram has no arrow from Web to Store");
    with("!include <C4/C4>\n' !include gone.puml", "[Web] --> [Store]").exits(0).prints("2 components checked");
    with("!include gone.puml", "[Web] --> [Store]").exits(0).complains("no such file").complains("d.puml:3:10");
    with("[Jobs]", "").exits(2).complains("d.puml:3:1");
    with("", "[Jobs]").exits(2).complains("db.puml:3:1");
    with("!includesub parts/db.puml!ONE", "").exits(2).complains("only a whole file");
}

fn a_mistake_in_a_table_names_its_line() {
    for (config, complaint) in [
        ("cycles = [{ slices = 'a..' }]", "captures nothing"),
        ("cycles = [{ slices = 'a.(*..' }]", "is no pattern"),
        ("cycles = [{ slices = 'a.(*)', depth = 2 }]", "not both"),
        ("cycles = [{ severity = 'fatal' }]", "expected `error` or `warning`"),
        ("independent = [{ name = 'i', slices = { one = ['a/'] } }]", "is no pattern"),
        ("layer = [{ name = 'a', classes = ['a'], used-by = ['b'] }]", "no layer has this name"),
        ("onion = [{ adapters = 'a.(*)' }]", "an onion needs"),
        ("modules = [{ name = 'm', slices = 'a.(*)' }]", "forbids nothing"),
        ("modules = [{ name = 'm', slices = 'a.(*)', may-use = 'uses' }]", "names an element"),
        ("diagram = [{ name = 'd', file = 'gone.puml' }]", "does not exist"),
        ("ignore = [{ check = 'cycles', from = ['a'] }]", "missing field `reason`"),
        ("ignore = [{ check = 'cylces', from = ['a'], reason = 'r' }]\n[[cycles]]", "did you mean `cycles`?"),
        ("checks.standard-stream = 'error'", "did you mean `standard-streams`?"),
        ("checks.standard-streams = 'on'", "expected `error` or `warning`"),
        ("checks.standard-streams.limit = 3", "has no limit"),
        ("checks.long-methods.limit = 0.5", "is a whole number"),
    ] {
        check(&classes(config, &["a: class A {}"])).exits(2).complains(complaint).complains("rolecall.toml:2:");
    }
}
