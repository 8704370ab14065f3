use super::{load, load_with, outline, run, try_run};

const SCHEMA: &str = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema">
  <complexType name="timed"><attribute name="ms" type="size" use="required"/></complexType>
  <simpleType name="size"><restriction base="int"/></simpleType>
  <element name="call"><complexType><complexContent><extension base="timed">
    <attribute name="name" type="string"/><attribute name="failed" type="boolean"/>
  </extension></complexContent></complexType></element>
</schema>"#;

fn value_of(expression: &str) -> String {
    let mapping = load(&format!(
        "event e {{ a; b; n: number; }} rule R {{ input {{ e $e; }} output {{ create_component $c; }}
         action {{? let $c := <create_component name='c' v={{{expression}}} /> ?}} }}"
    ));
    let findings = run(&mapping, r#"<e a="java.net.Socket" n="010"/>"#);
    findings.architecture.components[0].property("v").unwrap_or("()").to_owned()
}

#[test]
fn expressions_mean_what_they_do_in_xquery() {
    for (expression, value) in [
        (r#"substring-after($e/@a, "net.") || '-' || $e/@n"#, "Socket-10"),
        (r#"substring("12345", 1.5, 2.6)"#, "234"),
        (r#"upper-case(substring-before($e/@a, "."))"#, "JAVA"),
        (r#"replace($e/@a, "(\w+)\.(N)et", "$2x\$$1", "i")"#, "nx$java.Socket"),
        (r#"normalize-space("  a   b ")"#, "a b"),
        (r#"concat("say ""a"" &amp; ", 'it''s')"#, r#"say "a" & it's"#),
        ("1 + 2 * 3 - -4", "11"),
        ("7 div 2", "3.5"),
        ("(7 idiv 2) * 10 + 7 mod 2", "31"),
        (r#""10" < "9""#, "true"),
        ("$e/@n lt 9", "false"),
        (r#""010" = "10""#, "false"),
        (r#"$e/@b = "x" or $e/@b != "x""#, "false"),
        (r#"$e/@n = (1, 10) and fn:not($e/@b) and string-length($e/@b) = 0"#, "true"),
        ("$e/@b", "()"),
        ("number($e/@a) >= 0", "false"),
        (r#"let $x := 2, $y := $x + 1 return if ($y > $x) then "up" (: so it is :) else ()"#, "up"),
        (r#"(<e a="{{{concat($e/@n, "}")}|{1}"/>)/@a"#, "{10}|1"),
    ] {
        assert_eq!(value_of(expression), value, "{expression}");
    }
}

#[test]
fn every_spelling_of_the_paper_is_accepted() {
    let text = r#"import <sys_event.xsd>
        input { call; } output { create_component; }
        composition Outer {
            composition Inner {
                output { string $name; }
                rule Slow {
                    input { $e : call; } output { $name : string; }
                    trigger = {$$e/@ms > 9 and $e/@failed = false()$}
                    action {$let $name := $e/@name;$}
                }
                Slow.$name->$name;
            }
            Inner.$name -> Show.$name;
        }
        rule Show {
            input { string $name; } output { create_component $c; }
            action = {? let $c := <create_component name=concat($name,"!") type={$name} action={$name}></create_component>; ?}
        }"#;
    let mapping = load_with(text, &[("sys_event.xsd", SCHEMA)]).unwrap_or_else(|error| panic!("{error}"));
    let events = r#"<call name="a" ms="10" failed="0"/><call name="b" ms="9" failed="0"/><call name="c" ms="11" failed="true"/>"#;
    assert_eq!(outline(&run(&mapping, events).architecture), ["a! a action=a"]);
    for (events, complaint) in [
        ("\n<call ms='soon'/>", "events:2: `ms` is `soon`, which is no number"),
        ("<call/>", "needs the attribute `ms`"),
    ] {
        assert!(try_run(&mapping, events).err().unwrap().message().contains(complaint), "{events}");
    }
}

#[test]
fn mistakes_are_located() {
    let rule = |body: &str| format!("rule R {{ input {{ call $e; }} {body} }}");
    let pair = |binding: &str| {
        format!(
            "rule A {{ input {{ call $e; }} output {{ string $s; }} action {{? let $s := 'a' ?}} }} rule B {{ input {{ number $n; }} }} {binding}"
        )
    };
    for (text, code, place) in [
        (rule("trigger {? $e/@method_name ?}"), "type-mismatch", "$e/@method_name"),
        (rule("trigger {? $e/@callee_id = 10 ?}"), "type-mismatch", "10"),
        (rule("trigger {? contains($e, 'a') ?}"), "type-mismatch", "$e,"),
        (rule("trigger {? $e/@metod_name = 'a' ?}"), "unknown-attribute", "metod_name"),
        (rule("trigger {? $x = 'a' ?}"), "unknown-variable", "$x"),
        (rule("trigger {? doc('a') ?}"), "unknown-function", "doc"),
        (rule("trigger {? contains('a') ?}"), "arity", "contains"),
        (rule("trigger {? matches('a', '(') ?}"), "syntax", "'('"),
        (rule("trigger {? some $x in $e satisfies $x ?}"), "syntax", "some"),
        (rule("trigger {? $e/child ?}"), "syntax", "/child"),
        (rule("trigger { true() }"), "syntax", "trigger"),
        (rule("output { string $s; }"), "unassigned-output", "$s"),
        (
            rule("output { create_component $c; } action {? let $c := <remove_component name='a'/> ?}"),
            "type-mismatch",
            "<remove",
        ),
        (rule("output { attach $a; } action {? let $a := <attach port='a'/> ?}"), "missing-attribute", "attach port"),
        (rule("action {? let $c := <create_client name='a'/> ?}"), "unknown-type", "create_client"),
        (rule("action {? let $c := <create_component name='a{$y}'/> ?}"), "unknown-variable", "$y"),
        (rule("output { string $e; }"), "duplicate", "$e; } }"),
        (format!("input {{ init; }} {}", rule("")), "undeclared-event", "call"),
        (pair("A.$s -> B.$n;"), "type-mismatch", "$n;\0"),
        (pair("B.$n -> A.$s;"), "binding", "$n ->"),
        (pair("A.$s -> C.$n;"), "unknown-rule", "C."),
        (pair(""), "unbound-input", "$n"),
    ] {
        let error = load_with(&text, &[]).err().unwrap_or_else(|| panic!("accepted: {text}"));
        let column = 1 + format!("{text}\0").find(place).unwrap();
        assert!(
            error.code() == code && error.to_string().contains(&format!("main.step:1:{column}\n")),
            "{text}\n{error}"
        );
    }
}

#[test]
fn what_would_not_end_is_refused() {
    let refusal = |text: &str, files: &[(&str, &str)]| load_with(text, files).err().unwrap().to_string();
    assert!(refusal("import \"a.step\"", &[("a.step", "import \"main.step\"")]).contains("imports itself"));
    let sum = format!("rule R {{ input {{ call $e; }} trigger {{? 0 = {}1 ?}} }}", "1 + ".repeat(500));
    assert!(refusal(&sum, &[]).contains("nests deeper"));
    let circular = r#"<schema><complexType name="t"><complexContent><extension base="t"/></complexContent></complexType><element name="e" type="t"/></schema>"#;
    assert!(refusal("import <a.xsd>", &[("a.xsd", circular)]).contains("circular"));
    assert!(
        refusal("import <a.xsd>", &[("a.xsd", "<!DOCTYPE schema [<!ENTITY a 'b'>]><schema/>")]).contains("entities")
    );

    let echo = |next: &str| {
        let mapping = load(&format!(
            "rule Start {{ input {{ call $e; }} output {{ string $s; }} action {{? let $s := 'a' ?}} }}
             rule Echo {{ input {{ string $s; }} output {{ string $t; }} action {{? let $t := {next} ?}} }}
             Start.$s -> Echo.$s; Echo.$t -> Echo.$s;"
        ));
        try_run(&mapping, "<call/>").err().unwrap().to_string()
    };
    assert!(echo("$s").contains("without end"));
    assert!(echo("concat($s, 'a long way round')").contains("without end"));
    let blown_up = format!("replace($s, '.', '{}')", "a".repeat(100_000));
    assert!(echo(&blown_up).contains("longer than the limit"));
    assert!(echo("concat($s, $s)").contains("longer than the limit"));
}
