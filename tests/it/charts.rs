use serde_json::{Value, json};

use crate::support::{Run, Scratch, project, rolecall};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        the_papers_assignment_holds_with_witnesses,
        reversing_forward_fails_exactly_that_formula,
        a_partial_decorator_fails_only_the_strict_formula,
        superimposition_follows_java,
        abstract_methods_are_exempt_and_subtypes_accepted,
        isomorphic_needs_a_partner_for_each,
        mistakes_name_their_place,
        the_printed_datalog_gives_the_same_verdict,
        open_variables_are_detected_with_maximal_sets,
        every_built_in_chart_finds_its_textbook_case,
        recovered_charts_hold,
        pictures_use_the_vocabulary_and_show_failures_in_red,
        a_chart_of_the_first_release_still_opens,
    ]
}

const WIDGETS: &str = "package ui;
abstract class Component {
    public void addNotify() {}
    public void removeNotify() {}
}
class Button extends Component { public void addNotify() {} }
class Canvas extends Component { public void addNotify() {} }
class Container extends Component {
    Component[] component = new Component[0];
    public Component[] getComponents() { return component; }
    public Component getComponent(int n) { return component[n]; }
    public void addNotify() { for (Component c : component) c.addNotify(); }
    public void removeNotify() { component[0].removeNotify(); }
}";

const TABLE_6: [&str; 6] = [
    "--assign",
    "composite=Container",
    "component=ui.Component",
    "Leaves={Button,Canvas}",
    "ComponentOps={addNotify(),removeNotify()}",
    "CompositeOps={getComponents(),getComponent(int)}",
];

fn widgets() -> Scratch {
    Scratch::with(&[("src/Widgets.java", WIDGETS)])
}

fn verify(java: &str, chart: &str) -> Run {
    Scratch::with(&[("src/A.java", java), ("a.chart", chart)]).rolecall(["verify", "a.chart", "src"])
}

fn parsed(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

fn failed_formulas(run: &Run) -> Vec<u64> {
    let report = parsed(run);
    let failed = report["formulas"].as_array().unwrap().iter().filter(|formula| formula["holds"] == false);
    failed.map(|formula| formula["number"].as_u64().unwrap()).collect()
}

fn reversed_composite() -> String {
    let forward = "ComponentOps ⊗ composite, ComponentOps ⊗ component";
    rolecall(["chart", "show", "Composite"])
        .stdout
        .replace(forward, "ComponentOps * component, ComponentOps * composite")
}

fn the_papers_assignment_holds_with_witnesses() {
    widgets()
        .rolecall([&["verify", "Composite", "src"], &TABLE_6[..]].concat())
        .exits(0)
        .prints("(8) holds  TOTAL(Inherit, Leaves, component)")
        .prints("Button inherits Component#removeNotify(), which is a method")
        .prints("Container#addNotify() forwards to Component#addNotify()  Widgets.java:12")
        .prints("Composite holds: 11 formulas");
}

fn reversing_forward_fails_exactly_that_formula() {
    let scratch = widgets();
    scratch.write("reversed.chart", reversed_composite());
    let command = [&["verify", "reversed.chart", "src"], &TABLE_6[..]].concat();
    assert_eq!(failed_formulas(&scratch.rolecall([&command[..], &["--format", "json"]].concat()).exits(1)), [11]);
    scratch
        .rolecall(command)
        .exits(1)
        .prints("Component#addNotify() does not forward to Container#addNotify()  Widgets.java:3");
}

fn a_partial_decorator_fails_only_the_strict_formula() {
    let java = "abstract class In { abstract int read(); void mark() {} }
        class Filter extends In { In in; int read() { return in.read(); } void mark() { in.mark(); } }
        class Counting extends Filter { int read() { return super.read(); } }
        class Buffered extends Filter { void mark() {} }";
    let scratch = Scratch::with(&[("src/In.java", java)]);
    let roles =
        ["decorator=Filter", "component=In", "ConcreteDecorators=subclasses of Filter", "Operations=signatures of In"];
    let run = |chart, more| scratch.rolecall([&["verify", chart, "src", "--assign"], &roles[..], more].concat());
    let strict =
        run("Decorator", &["--format", "json"]).exits(1).prints("Buffered#mark() does not forward to In#mark()");
    assert_eq!(failed_formulas(&strict), [9]);
    run("PartialDecorator", &["Forwarded=read()"]).exits(0);
}

fn superimposition_follows_java() {
    let java = "interface I { default void m() {} } interface J extends I { default void m() {} }
        class Base { public void m() {} private void hidden() {} }
        class Both extends Base implements J {} class Only implements I, J {}
        interface Sink<T> { void put(T value); }
        class Pipe implements Sink<String> { Sink<String> next; public void put(String value) { next.put(value); } }";
    verify(java, "ALL(Method, m() * {Both, Only})  Forward(put(Object) * \"Pipe\", put(Object) * \"Sink\")")
        .exits(0)
        .prints("Both inherits Base#m()")
        .prints("Only inherits J#m()")
        .prints("Pipe#put(String) forwards to Sink#put(Object)");
    verify(java, "Method(hidden() * \"Both\")")
        .exits(1)
        .prints("Both neither declares nor inherits hidden()  A.java:3");
}

const FACTORIES: &str = "interface Product {} class Nut implements Product {} class Bolt implements Product {}
    abstract class Maker { abstract Product make(); }
    class Nuts extends Maker { Product make() { return new Nut(); } }
    class MoreNuts extends Maker { Product make() { return new Nut(); } }";

fn abstract_methods_are_exempt_and_subtypes_accepted() {
    verify(FACTORIES, "TOTAL(Produce, make() * hierarchy of Maker, \"Product\")")
        .exits(0)
        .prints("Maker#make() is abstract, so exempt from Produce")
        .prints("Nuts#make() produces Product, by its subtype Nut")
        .prints("1 abstract method exempt");
    verify(FACTORIES, "Return(make() * \"Maker\", \"Nut\")").exits(1);
}

fn isomorphic_needs_a_partner_for_each() {
    verify(FACTORIES, "TOTAL(Produce, make() * {Nuts, MoreNuts}, {Nut, Bolt})").exits(0);
    verify(FACTORIES, "ISOMORPHIC(Produce, make() * {Nuts, MoreNuts}, {Nut, Bolt})")
        .exits(1)
        .prints("it competes with MoreNuts#make()")
        .prints("Bolt has no partner of its own");
    verify(FACTORIES, "H in Hierarchy  H = {Product, Nut, Nuts}").exits(1).prints("Nuts does not inherit from Product");
}

fn mistakes_name_their_place() {
    for (chart, complaint) in [
        ("c in Class\nc = Buton", "did you mean `ui.Button`?"),
        ("c in Class\nAbstract(d)", "declares no variable `d`"),
        ("c in Class\nInherits(c, c)", "did you mean `Inherit`?"),
        ("c in Class\nCall(c, c)", "`c` is a Class, and a Method belongs here"),
        ("C in P(Class)\nAbstract(C)", "ALL(Abstract, ...)"),
        ("C in P(Class)\nC = {}", "sets are not empty"),
        ("C in P(Class)\nC = subclasses of Button", "ui.Button has no subclasses"),
        ("c in Class\nc = {Button, Canvas}", "this is a set, and a Class belongs here"),
        ("c in Class  C in P(Class)\nISOMORPHIC(Inherit, c, C)", "cannot be paired off"),
        ("c in Class\nALL(Inherit, c)", "`Inherit` is binary"),
        ("c in Class\nc in Signature", "declared twice"),
        ("c in Class\nc = Button c = Canvas", "assigned twice"),
        ("\nC in P(P(Class))", "`C` must be assigned"),
        ("c in Class\nAbstract(c", "ends too early"),
    ] {
        verify(WIDGETS, chart).exits(2).complains(complaint).complains("a.chart:2:");
    }
    verify(WIDGETS, "// nothing").exits(2).complains("has no formula");
    let scratch = widgets();
    scratch.rolecall(["verify", "Compsite", "src"]).exits(2).complains("did you mean `Composite`?");
    scratch.rolecall(["verify", "composite", "src", "--assign", "Leafs=Button"]).exits(2).complains("`Leaves`");
    scratch.rolecall(["verify", "Composite", "src", "--assign", "Button"]).exits(2).complains("`variable=Name`");
}

fn the_printed_datalog_gives_the_same_verdict() {
    let scratch = widgets();
    scratch.write("reversed.chart", reversed_composite());
    let datalog = scratch.rolecall([&["verify", "reversed.chart", "src", "--datalog"], &TABLE_6[..]].concat()).exits(0);
    scratch.write("chart.dl", datalog.stdout);
    let failed = scratch.rolecall(["query", "fails(n)", "src", "--rules", "chart.dl", "--format", "csv"]).exits(0);
    assert_eq!(failed.stdout.lines().collect::<Vec<_>>(), ["n", "11"]);
}

fn open_variables_are_detected_with_maximal_sets() {
    let scratch = widgets();
    let found = parsed(&scratch.rolecall(["verify", "Composite", "src", "--format", "json"]).exits(0));
    let expected = json!([{
        "composite": "ui.Container",
        "component": "ui.Component",
        "Leaves": ["ui.Button", "ui.Canvas"],
        "CompositeOps": ["addNotify()", "getComponent(int)", "getComponents()", "removeNotify()"],
        "ComponentOps": ["addNotify()", "removeNotify()"],
    }]);
    assert_eq!(found["assignments"], expected);
    scratch.rolecall(["verify", "Composite", "src", "--assign", "composite=Button"]).exits(1).prints("0 assignments");
    scratch.rolecall(["chart", "detect", "Visitor", "src"]).exits(0).prints("0 assignments");
    scratch.rolecall(["chart", "pin", "Visitor", "src", "--out", "no.chart"]).exits(1);
    assert!(!scratch.path("no.chart").exists());
}

fn every_built_in_chart_finds_its_textbook_case() {
    let cases = [
        ("AbstractFactory", "AbstractProducts", "Button Menu"),
        ("Adapter", "adaptee", "Battery"),
        ("Bridge", "Implementors", "Device Printer"),
        ("Builder", "product", "Page"),
        ("ChainOfResponsibility", "ConcreteHandlers", "DialogHelp"),
        ("Command", "invoker", "Shortcut"),
        ("Composite", "Leaves", "Circle"),
        ("Decorator", "ConcreteDecorators", "Doubling"),
        ("Facade", "Subsystem", "Parser Scanner"),
        ("FactoryMethod", "Products", "Document Letter Sheet"),
        ("Flyweight", "flyweight", "Font"),
        ("Interpreter", "Nonterminals", "Negation"),
        ("Iterator", "Iterators", "AlbumCursor Cursor"),
        ("Mediator", "concreteMediator", "Form"),
        ("Memento", "caretaker", "History"),
        ("Observer", "subject", "Clock"),
        ("PartialDecorator", "decorator", "Filter"),
        ("Prototype", "Prototypes", "Glyph Note"),
        ("Proxy", "realSubject", "Bitmap"),
        ("Singleton", "singleton", "Registry"),
        ("State", "States", "Idle Phase"),
        ("Strategy", "ConcreteStrategies", "Greedy"),
        ("TemplateMethod", "abstractClass", "Report"),
        ("Visitor", "ConcreteElements", "Fork Leaf"),
    ];
    assert_eq!(parsed(&rolecall(["chart", "list", "--format", "json"])).as_array().unwrap().len(), cases.len());
    for (chart, variable, players) in cases {
        let found =
            parsed(&rolecall(["verify", chart, "tests/cases/charts/Textbook.java", "--format", "json"]).exits(0));
        let names =
            |value: &Value| value.to_string().replace("book.", "").replace(['"', '[', ']'], "").replace(',', " ");
        let values: Vec<_> = found["assignments"].as_array().unwrap().iter().map(|one| names(&one[variable])).collect();
        assert!(values.iter().any(|value| value == players), "{chart}: {values:?}");
        roxmltree::Document::parse(&rolecall(["chart", "draw", chart]).exits(0).stdout).unwrap();
    }
}

fn recovered_charts_hold() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("examples/shop/src"), "src");
    for (command, subject, formula) in [
        ("pin", "Composite", "composite = shop.catalog.Bundle"),
        ("pin", "composite:Bundle", "Aggregate(composite, component)"),
        ("pin", "observer:Checkout", "Call(notify ⊗ subject, update ⊗ observer)"),
        ("recover", "shop.shipping", "ISOMORPHIC(Produce, createShipment ⊗ WarehouseHierarchy, ShipmentHierarchy)"),
    ] {
        let text = scratch.rolecall(["chart", command, subject, "src"]).exits(0).prints(formula).stdout;
        scratch.write("a.chart", text);
        scratch.rolecall(["verify", "a.chart", "src"]).exits(0).prints("a holds");
    }
    scratch.rolecall(["chart", "pin", "Composite", "src", "--out", "a.chart"]).exits(2).complains("--force");
    scratch.rolecall(["chart", "pin", "Strategy", "src"]).exits(2).complains("only one assignment");
    scratch.rolecall(["chart", "pin", "composite:Order", "src"]).exits(2).complains("composite:shop.catalog.Bundle");
    scratch.rolecall(["chart", "recover", "shipping", "src"]).exits(2).complains("did you mean `shop.shipping`?");
}

fn pictures_use_the_vocabulary_and_show_failures_in_red() {
    let red_texts = |svg: &str| -> Vec<String> {
        let document = roxmltree::Document::parse(svg).unwrap();
        let red = document.descendants().filter(|node| node.attribute("fill") == Some("#d11a2a"));
        red.filter_map(|node| node.text().map(String::from)).collect()
    };
    let scratch = widgets();
    scratch.write("reversed.chart", reversed_composite());
    let draw = |chart| scratch.rolecall([&["chart", "draw", chart, "src"], &TABLE_6[..]].concat()).exits(0).stdout;
    assert_eq!(red_texts(&draw("reversed.chart")), ["Forward"]);
    assert_eq!(red_texts(&draw("Composite")), [""; 0]);
    rolecall(["chart", "draw", "FactoryMethod", "--format", "dot"])
        .prints("[label=\"Creators\", shape=triangle]")
        .prints("[label=\"factoryMethod\", shape=ellipse]")
        .prints("arrowhead=normalnormal");
}

fn a_chart_of_the_first_release_still_opens() {
    rolecall(["verify", "tests/cases/formats/v1/check/design.chart", "tests/cases/formats/v1/check"]).exits(0);
}
