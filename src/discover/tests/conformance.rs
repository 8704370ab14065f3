use super::{direct, run};
use crate::diagnostic::Source;
use crate::discover::{Documented, compare};

/// After the paper's simulator: two buses, a back door, and files that the wrong component reads.
const RUN: &str = r#"
    <create_component name="sim.Gui"/><create_component name="sim.Controller"/><create_component name="sim.Logger"/>
    <create_component name="sim.tasks.Video" type="TaskT"/><create_component name="sim.tasks.Mail" type="TaskT"/>
    <create_component name="17" type="FileT"/><create_component name="18" type="FileT"/>
    <create_connector name="commands" type="CallT" from="sim.Gui" to="sim.Controller"/>
    <create_connector name="peers" type="CallT" from="sim.tasks.Video" to="sim.tasks.Mail"/>
    <create_connector name="door" type="CallT" from="sim.Controller" to="sim.tasks.Mail"/>
    <create_connector name="f17" type="ReadT" from="17" to="sim.Controller"/>
    <create_connector name="f18" type="ReadT" from="18" to="sim.Controller"/>
    <create_connector name="bus" type="BusT"/><create_connector name="spare" type="BusT"/>
    <attach component="sim.Controller" port="p" connector="bus" role="a"/>
    <attach component="sim.tasks.Video" port="p" connector="bus" role="b"/>
    <attach component="sim.Logger" port="p" connector="bus" role="c"/>"#;

const SHORT: &str = r#"
    component Gui component Controller component Logger component User
    component Tasks : TaskT matches "sim.tasks.*"
    component Files : FileT
    connector Commands : CallT from Gui to Controller
    connector Scripts : ReadT from Files to Gui
    connector Bus : BusT between Controller, Tasks"#;

const ACME: &str = r#"import $AS_GLOBAL_PATH/families/Sim.acme;
    Family Sim = { Component Type TaskT = { Port p; rule few = invariant size(self.PORTS) <= 2; } }
    System Simulator : Sim = new Sim extended with {
        Components { Gui; Controller = { Ports { a; b }; }; Logger }
        Component User = { Property note : string = "a person" << vis = { 1, 2 }; >>; }
        Component Tasks : Sim.TaskT = new TaskT extended with { Property matches = { "sim.tasks.*", "other" }; };
        Component Files = new FileT;
        Connector Commands : CallT = { Role caller = { Property direction = "source"; }; Role callee = { Property direction = "sink" } }
        Connector Scripts : ReadT = { Roles { file = { Property direction = "source" }; reader = { Property direction = "sink" } } };
        Connector Bus : BusT;
        Attachment Gui.p to Commands.caller; Attachment Commands.callee to Controller.a;
        Attachments { Files.p to Scripts.file; Gui.q to Scripts.reader; Controller.b to Bus.a; Tasks.p to Bus.b; }
    }"#;

fn departures(documented: &str) -> Vec<String> {
    let architecture = run(&direct(), RUN).architecture;
    let documented = Documented::parse(Source::new("doc", documented)).unwrap_or_else(|error| panic!("{error}"));
    let found = compare(&architecture, &documented);
    found
        .iter()
        .map(|one| format!("{} {}: {}", one.kind.name(), one.names(&architecture).join(" "), one.message))
        .collect()
}

#[test]
fn the_four_kinds_are_told_apart_in_both_forms() {
    let expected = [
        "isolated spare: BusT connector is attached to nothing",
        "additional door: CallT connector from Controller to Tasks is not documented",
        "additional bus: connector Bus also runs with Logger",
        "misplaced f17 f18: ReadT connector from Files to Controller, where Scripts runs from Files to Gui",
        "missing User: component User was not seen",
    ];
    assert_eq!(departures(SHORT), expected);
    assert_eq!(departures(ACME), expected);
}

#[test]
fn a_true_description_conforms_and_a_reversed_arrow_does_not() {
    let mended = SHORT.replace("component User", "optional component User").replace("to Gui", "to Controller")
        + ", Logger connector Door from Controller to Tasks ignore spare";
    assert_eq!(departures(&mended), [""; 0]);
    let reversed = departures(&mended.replace("from Gui to Controller", "from Controller to Gui"));
    assert_eq!(
        reversed,
        ["misplaced commands: CallT connector from Gui to Controller, where Commands runs from Controller to Gui"]
    );
    let wider = departures(&mended.replace(", Logger", ", Logger, Gui"));
    assert_eq!(wider, ["missing Bus: connector Bus was not seen to run with Gui"]);
}

#[test]
fn a_faulty_description_is_refused() {
    for (text, code) in [
        ("// nothing", "empty"),
        ("component A component A", "duplicate"),
        ("component A connector K from A to B", "unknown-component"),
        ("System s = { Component a; Compnent b; }", "syntax"),
        ("System s = { Component a; Attachment a.p to k.r; }", "syntax"),
        ("System s = { Component a = {", "syntax"),
    ] {
        assert_eq!(Documented::parse(Source::new("doc", text)).err().unwrap().code(), code, "{text}");
    }
}

#[test]
fn a_name_that_looks_like_a_number_is_not_taken_by_its_type() {
    let found = |name: &str| {
        let architecture = run(&direct(), &format!(r#"<create_component name="{name}" type="DbT"/>"#)).architecture;
        compare(&architecture, &Documented::parse(Source::new("doc", "component db1 : DbT")).unwrap()).len()
    };
    assert_eq!(["db1", "17", "1b6d3586", "db2"].map(found), [0, 0, 0, 2]);
}

#[test]
fn an_open_annotation_hides_nothing() {
    let error = Documented::parse(Source::new("doc", "System s = { Component a; << x; Component b; }")).err().unwrap();
    assert_eq!(error.message(), "this `<<` is never closed");
}
