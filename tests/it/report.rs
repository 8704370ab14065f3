use std::process::Command;

use crate::support::{Run, Scratch, Tool, project};
use crate::temporal::record;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![the_page_needs_nothing_else, a_browser_shows_each_view_and_text_stays_text needs Chromium, a_run_adds_its_diagrams needs Jdk & Chromium]
}

const MARKUP: &str = "</script><img src=x onerror=document.title=1>";

fn report(flags: &[&str]) -> Scratch {
    let java =
        format!("public class Only {{ private Only() {{}} public static final Only IT = new Only(); // {MARKUP}\n}}");
    let folder = Scratch::with(&[("shop/src/Only.java", &java)]);
    folder.copy(&project("examples/shop"), "shop");
    folder.rolecall([&["report", "shop/src", "--all", "--out", "report.html"], flags].concat()).exits(0);
    folder
}

fn the_page_needs_nothing_else() {
    let page = report(&["--no-source"]).read("report.html");
    assert!(page.contains("<title>shop") && page.contains("default-src 'none'") && page.contains("Bundle"));
    assert!(!page.contains(" src=") && !page.contains("<link") && !page.contains("part.price()"));
}

/// The page after its script has run, without the data.
fn view(folder: &Scratch, address: &str) -> String {
    let mut chromium = Command::new(Tool::Chromium.path());
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    // Chromium does not start as root with its sandbox on. SAFETY: the call takes nothing and cannot fail.
    #[cfg(unix)]
    chromium.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    let page =
        Run::of(chromium.arg(format!("file://{}#{address}", folder.path("report.html").display())), "").exits(0).stdout;
    page[..page.find("<script id=\"data\"").unwrap()].to_owned()
}

fn a_browser_shows_each_view_and_text_stays_text() {
    let folder = report(&["--title", MARKUP]);
    let escaped = "&lt;/script&gt;&lt;img src=x";
    for (address, texts) in [
        ("", &["of calls resolved", "Quality of the facts", escaped][..]),
        (
            "instance/composite%3Ashop.catalog.Bundle%3Ashop.catalog.Item",
            &["<svg", ">leaf</text>", "Evidence", "Bundle.java:7", "part.accept(visitor)"],
        ),
        ("search/checko", &["1 class with a role", "Observer: subject"]),
        ("class/Only", &["Singleton", "new Only(); // &lt;/script&gt;"]),
        ("exhibit/0", &["<svg", "holds"]),
    ] {
        let page = view(&folder, address);
        assert!(texts.iter().all(|text| page.contains(text)) && !page.contains("<img"), "{address}:\n{page}");
    }
}

const GATEWAYS: &str = r#"rule Gateway {
    input { init $e; }
    output { create_component $create; }
    trigger {? contains($e/@constructor_name, "Gateway") ?}
    action {? let $create := <create_component name=$e/@instance_id type="GatewayT" />; ?}
}"#;

fn a_run_adds_its_diagrams() {
    let folder = Scratch::with(&[("gateways.step", GATEWAYS)]);
    let sources = project("examples/shop/src");
    record(&folder, &["-sourcepath".into(), sources.clone(), sources.join("shop/Main.java")], &[], &["shop.Main"]);
    let on_the_run =
        |words: &[&str]| folder.rolecall([words, &[sources.to_str().unwrap(), "--trace", "run.trace"]].concat());
    let shown = on_the_run(&["behavior", "--pattern", "observer"]).exits(0).complains("1 candidate: the run shows 1");
    shown
        .prints("[Main] --> [subject: Checkout] addListener(OrderListener)")
        .prints("updates   shop/order/Checkout.java:31");
    on_the_run(&["report", "--mapping", "gateways.step", "--out", "report.html"]).exits(0);
    let page = view(&folder, "instance/observer%3Ashop.order.Checkout%3Ashop.order.OrderListener");
    let run = &page[page.find("Behaviour in the recorded run").unwrap()..page.find("Behaviour in the code").unwrap()];
    assert!(page.contains(">confirmed<") && run.contains("subject: Checkout") && run.contains("«updates»"), "{page}");
    let last = page.matches("href=\"#exhibit/").count() - 1;
    assert!(
        page.contains("<h3>Protocols</h3>") && view(&folder, &format!("exhibit/{last}")).contains(">GatewayT</text>")
    );
}
