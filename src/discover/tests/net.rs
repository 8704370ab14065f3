use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{direct, load, outline, run};
use crate::discover::Mapping;

/// Joins an `a` with a `b` of the same key, by way of a rule that makes tokens of each.
fn join(mode: &str, left: &str, right: &str) -> Mapping {
    load(&format!(
        r#"event a {{ k; v; }} event b {{ k; v; }}
        rule A {{ input {{ a $e; }} output {{ a $t; }} action {{? let $t := $e ?}} }}
        rule B {{ input {{ b $e; }} output {{ b $t; }} action {{? let $t := $e ?}} }}
        rule Join {{
            input {{ a $a; {mode} b $b; }} output {{ create_component $c; }}
            trigger {{? lower-case($a/@k) = $b/@k ?}}
            action {{? let $c := <create_component name="{{$a/@v}}{}" /> ?}}
        }}
        A.$t {left} Join.$a; B.$t {right} Join.$b;"#,
        if mode == "absent" { "" } else { "{$b/@v}" }
    ))
}

#[test]
fn arrows_and_modes_decide_which_tokens_stay() {
    let events = r#"<b k="x" v="0"/><a k="X" v="p"/><a k="x" v="q"/><a k="y" v="r"/><b k="x" v="1"/><b k="x" v="2"/>"#;
    for (mode, left, right, components, tokens) in [
        ("", "->", "->", "p0 q1", 2),
        ("", "<->", "->", "p0 p1 p2", 3),
        ("", "->", "<->", "p0 q0", 4),
        ("", "<->", "<->", "p0 p1 p2 q0 q1 q2", 6),
        ("transient", "->", "->", "p1 q2", 1),
        ("absent", "->", "<->", "r", 3),
    ] {
        let findings = run(&join(mode, left, right), events);
        assert_eq!(
            (&*outline(&findings.architecture).join(" "), findings.tokens),
            (components, tokens),
            "{mode} {left} {right}"
        );
    }
}

#[test]
fn a_kept_token_serves_all_that_waited_and_equal_tokens_each_count() {
    let waiting = r#"<b k="x" v="1"/><b k="x" v="2"/><b k="x" v="1"/>"#;
    let findings = run(&join("", "<->", "->"), &format!(r#"{waiting}<a k="x" v="p"/>"#));
    assert_eq!((outline(&findings.architecture).join(" "), findings.tokens), ("p1 p2".into(), 1));
    let findings = run(&join("", "->", "->"), &format!(r#"{waiting}<a k="x" v="p"/><a k="x" v="q"/><a k="x" v="r"/>"#));
    assert_eq!((outline(&findings.architecture).join(" "), findings.tokens), ("p1 q1 r2".into(), 0));
}

#[test]
fn events_that_no_rule_can_use_are_not_kept() {
    let mapping = Mapping::load(&["client-server"]).unwrap();
    let server = r#"<init constructor_name="ServerSocket" instance_id="1"/>"#;
    let noise = |id| {
        format!(r#"<call method_name="InputStream.read" callee_id="{id}"/><call method_name="A.b" callee_id="1"/>"#)
    };
    let noisy = run(&mapping, &(server.to_owned() + &(2..500).map(noise).collect::<String>()));
    assert_eq!(noisy.tokens, run(&mapping, server).tokens);
}

#[test]
fn the_builder_creates_updates_and_removes() {
    let built = |events: &str| outline(&run(&direct(), events).architecture).join("; ");
    let mut events: String = (1..8).map(|name| format!(r#"<create_component name="{name}" type="T"/>"#)).collect();
    events += r#"<create_connector name="k" end1="1" end2="2"/><create_connector name="bus"/>"#;
    events.extend((1..8).map(|name| format!(r#"<attach component="{name}" port="p" connector="bus" role="r"/>"#)));
    events += r#"<update_component name="1" property="n" add="2"/><update_component name="1" property="n" add="0.5"/>
        <update_connector name="k" property="gone" value="x"/><update_connector name="k" property="gone"/>
        <remove_component name="2"/><remove_component name="7"/><remove_component name="4"/><remove_port component="5" name="p"/>
        <detach component="3" port="p" connector="bus" role="r"/><create_component name="4"/>
        <update_component name="7" property="late" value="x"/>"#;
    assert_eq!(built(&events), "1 T n=2.5; 3 T; 4; 5 T; 6 T; bus (1 6); k (1)");
    assert_eq!(
        built(&(events + r#"<remove_connector name="k"/><remove_role connector="bus" name="r"/>"#)),
        "1 T n=2.5; 3 T; 4; 5 T; 6 T; bus ()"
    );
}

/// One connection to the server `1` or `2`: each step reads or writes, and it may end by closing.
fn conversation(number: usize, steps: &[bool], closes: bool) -> Vec<String> {
    let (socket, server) = (10 * number + 10, 1 + number % 2);
    let call = |method: &str, callee, result| {
        format!(r#"<call method_name="{method}" callee_id="{callee}" return_id="{result}"/>"#)
    };
    let mut events = vec![call("ServerSocket.accept", server, socket)];
    for &reads in steps {
        let (stream, id, method) =
            if reads { ("InputStream", socket + 1, "read") } else { ("OutputStream", socket + 2, "write") };
        events.extend([call(&format!("Socket.get{stream}"), socket, id), call(&format!("{stream}.{method}"), id, 0)]);
    }
    events.extend(closes.then(|| call("Socket.close", socket, 0)));
    events
}

#[test]
fn any_interleaving_of_independent_conversations_gives_the_same_architecture() {
    let mapping = Mapping::load(&["client-server"]).unwrap();
    let servers = r#"<init constructor_name="ServerSocket" instance_id="1"/><init constructor_name="ServerSocket" instance_id="2"/>"#;
    let shapes = prop::collection::vec((prop::collection::vec(any::<bool>(), 0..4), any::<bool>()), 1..9);
    proptest!(Config { cases: 100, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() }, |(shapes in shapes, seed: u64)| {
        let conversations: Vec<_> = shapes.iter().enumerate().map(|(number, (steps, closes))| conversation(number, steps, *closes)).collect();
        let mut turns: Vec<usize> = conversations.iter().enumerate().flat_map(|(number, events)| vec![number; events.len()]).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut turns);
        let mut rests: Vec<_> = conversations.iter().map(|events| events.iter()).collect();
        let mixed: String = turns.into_iter().map(|turn| rests[turn].next().unwrap().as_str()).collect();

        let architecture = run(&mapping, &format!("{servers}{mixed}")).architecture;
        let in_turn = run(&mapping, &format!("{servers}{}", conversations.concat().concat())).architecture;
        prop_assert_eq!(outline(&architecture), outline(&in_turn));
        prop_assert_eq!(&architecture.attachments, &in_turn.attachments);
        prop_assert_eq!((architecture.components.len(), architecture.connectors.len()), (2 + shapes.len(), shapes.len()));
        for (client, (steps, _)) in architecture.components[2..].iter().zip(&shapes) {
            let activity = ["Read", "Write"].map(|property| client.property(property).is_some());
            prop_assert_eq!(activity, [steps.contains(&true), steps.contains(&false)]);
        }
    });
}

#[test]
fn tokens_leave_from_the_oldest_on_whichever_went_between() {
    let mapping = load(
        r#"event a { k; v; } event take { k; v; } event next { k; v; }
        rule A { input { a $e; } output { a $t; } action {? let $t := $e ?} }
        rule Take { input { transient take $e; a $a; } trigger {? $e/@v = $a/@v ?} }
        rule Next {
            input { transient next $e; a $a; } output { create_component $c; }
            trigger {? $e/@k = $a/@k ?} action {? let $c := <create_component name="{$e/@v}{$a/@v}" /> ?}
        }
        A.$t -> Take.$a; A.$t -> Next.$a;"#,
    );
    let mut rng = fastrand::Rng::with_seed(4);
    let (mut events, mut waiting, mut expected) = (String::new(), Vec::<(u8, char, u64)>::new(), Vec::new());
    for step in 1000..3000 {
        let (k, v, kind) = (rng.u8(..3), rng.char('a'..='f'), ["a", "a", "take", "next"][rng.usize(..4)]);
        events += &format!(r#"<{kind} k="{k}" v="{}"/>"#, if kind == "next" { step.to_string() } else { v.into() });
        match (kind, waiting.iter().position(|it| (kind == "take" || it.0 == k) && (kind == "next" || it.1 == v))) {
            ("a", Some(at)) => waiting[at].2 += 1,
            ("a", None) => waiting.push((k, v, 1)),
            (_, Some(at)) => {
                expected.extend((kind == "next").then(|| format!("{step}{}", waiting[at].1)));
                waiting[at].2 -= 1;
                waiting.retain(|token| token.2 > 0);
            }
            (_, None) => {}
        }
    }
    let findings = run(&mapping, &events);
    assert_eq!((outline(&findings.architecture), findings.tokens), (expected, waiting.iter().map(|it| it.2).sum()));
}
