// Exploring, asking, keeping true, and following changes.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const { play } = require("./support.cjs");

const OBSERVER = "#instance/observer:shop.order.Checkout:shop.order.OrderListener";
const MARKUP = "</script><img src=x onerror=document.title=1>";
const singleton = (name) => `class ${name} { private ${name}() {} public static final ${name} IT = new ${name}(); }`;
const GATEWAYS = `rule Gateway {
    input { init $e; }
    output { create_component $create; }
    trigger {? contains($e/@constructor_name, "Gateway") ?}
    action {? let $create := <create_component name=$e/@instance_id type="GatewayT" />; ?}
}`;

async function openShop(project, visitor, hash, ...words) {
  project.copy("examples/shop");
  await visitor.open(await project.serve(".", ...words), hash);
}

function commit(project) {
  project.run("git", "init", "-q");
  project.run("git", "add", ".");
  project.run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "first");
}

play({
  async explore(project, visitor) {
    project.write("src/shop/catalog/Loop.java", "package shop.catalog; public class Loop { shop.order.Order order; }");
    await openShop(project, visitor, "");
    await visitor.sees("cycle of 2", ".tangle");
    await visitor.click("summary", "catalog → order");
    await visitor.sees("Loop → Order", "details[open]");
    await visitor.click(".box", "order");
    await visitor.click(".box", "Checkout");
    await visitor.sees("subject", "table");
    await visitor.click("summary", "place(Order)");
    await visitor.sees("Main#main(String[])", "details[open]");
    await visitor.click("a", "Source");
    await visitor.sees("Observer: subject", "#source .marked");
    await visitor.click("#source a", "orderPlaced");
    await visitor.sees("void orderPlaced", "#source .marked");
    await visitor.click("#source .role", "Observer: update");
    await visitor.sees("listener.orderPlaced(order)", ".excerpt .marked");
    await visitor.click("figure a", "Journal");
    await visitor.sees("2 supertypes");
    assert.match(await visitor.page.title(), /^Journal · /);

    await visitor.go("#pattern/");
    await visitor.sees("Composite", "table");
    await visitor.page.select("#package", "shop.payment");
    await visitor.misses("Composite", "table");
    await visitor.sees("Decorator", "table");
    await visitor.page.reload();
    assert.equal(await visitor.sees("Decorator", "table").then(() => visitor.value("#package")), "shop.payment");
    await visitor.press("/");
    await visitor.page.keyboard.type("orderpl");
    await visitor.sees("OrderListener#orderPlaced(Order)", "main li");
    await visitor.press("a", "Control");
    await visitor.page.keyboard.type("inherit");
    await visitor.sees("Inherit(class, super)", "main li");
  },

  async ask(project, visitor) {
    await openShop(project, visitor, "#ask/");
    await visitor.retype("#editor", 'Inhert(c, "Item")');
    await visitor.sees("Inhert", ".mistake");
    await visitor.sees("did you mean Inherit", "#mistakes");
    await visitor.retype("#editor", "I");
    await visitor.page.keyboard.type("nher");
    await visitor.sees("Inherit (class, super)", "#offers [aria-selected=true]");
    await visitor.page.keyboard.type('\n(c, "Ite');
    await visitor.sees("shop.catalog.Item ", "#offers [aria-selected=true]");
    await visitor.page.keyboard.type('\n")');
    await visitor.press("Enter", "Control");
    await visitor.sees("3 rows");
    await visitor.click("#sort-c");
    await visitor.click("#sort-c", "▲");
    await visitor.sees("Product", '[aria-rowindex="2"]');
    await visitor.click('[aria-rowindex="4"] button');
    await visitor.click(".tree a", "Bundle.java:");
    await visitor.sees("class Bundle", "#source .marked");
    await visitor.page.evaluate(() => history.go(-2));
    await visitor.sees("3 rows");
    await visitor.retype("#editor", "Class(c)");
    await visitor.sees("The text has changed since this answer");

    await visitor.go("#ask/?q=Inherit(a, b)&show=graph");
    await visitor.sees("GiftCard", "figure a");
    await visitor.go("#pattern/singleton");
    await visitor.retype("#expected", "Checkout");
    await visitor.press("Enter");
    await visitor.sees("fails", ".tree .tag.bad");
    await visitor.go(OBSERVER);
    await visitor.click("a", "Why?");
    await visitor.click("#every-step");
    await visitor.click('.twist[aria-expanded="false"]');
    await visitor.sees("Checkout.java:", ".tree ul ul");

    await visitor.go("#ask/?q=n = range(0, 100000)&show=table");
    await visitor.sees("100,000 rows");
    await visitor.page.$eval(".grid", (it) => it.scrollTo(0, it.scrollHeight));
    await visitor.sees("99999", '[aria-rowindex="100001"]');
    assert.ok((await visitor.page.$$("[role=row]")).length < 100);
    await visitor.page.evaluate(() => {
      URL.createObjectURL = (blob) =>
        blob.text().then((text) => document.body.setAttribute("data-csv", text.slice(0, 6)));
      HTMLAnchorElement.prototype.click = () => {};
    });
    await visitor.click("button", "Export CSV");
    await visitor.until("the CSV", () => document.body.dataset.csv === "n\n0\n1\n");

    await visitor.retype("#editor", "a = range(0, 2000000000), b = range(0, 2000000000), a * b = 7, a + b = 1");
    await visitor.click("#run");
    await visitor.sees("evaluating", "#activity:not([hidden])");
    await visitor.click("#stop-query:enabled");
    await visitor.sees("Stopped", "#result");
    await visitor.click("#new-pattern");
    await visitor.sees("0 instances of Marker");
    await visitor.retype("#editor", (await visitor.value("#editor")).replace("!Declares(marker, _), ", ""));
    await visitor.sees("PaymentGateway", "#result summary");
    await visitor.click("#save");
    await visitor.sees("saved", ".actions .good");
    assert.match(
      project.rolecall("patterns", "src", "--rules", "rules/marker.dl", "--pattern", "marker").stdout,
      /PaymentGateway/,
    );
    await visitor.go("#pattern/marker");
    await visitor.sees("PaymentGateway", "table");
  },

  async keep_true(project, visitor) {
    project.copy("examples/shop");
    commit(project);
    project.write("gateways.step", GATEWAYS);
    await openShop(project, visitor, "#checks/", "--trace", "run.rct", "--mapping", "gateways.step");
    await visitor.sees("Passed", "#conclusion");
    project.write("src/shop/catalog/Stored.java", "package shop.catalog;\npublic class Stored { java.io.File file; }");
    await visitor.sees("Failed: 1 of", "#conclusion");
    await visitor.click("a", "Stored.java:2");
    await visitor.sees("java.io.File", "#source .marked");
    await visitor.go("#changes/");
    await visitor.click("#compare");
    await visitor.sees("Stored", "main li");
    await visitor.go("#changes/no-such-revision");
    await visitor.sees("no such revision", ".problem");

    // It makes a gateway for each line that it reads, and runs the shop at the end.
    const slow = `public class Slow { static class Gateway {} public static void main(String[] words) throws Exception {
      while (System.in.read() > 0) new Gateway(); shop.Main.main(words); } }`;
    project.write("Slow.java", slow);
    project.run(`${process.env.JAVA_HOME}/bin/javac`, "-d", "classes", "-sourcepath", "src", "Slow.java");
    await visitor.go("#architecture/gateways.step");
    await visitor.sees("follows the trace");
    const words = [
      "trace",
      "record",
      "--out",
      "run.rct",
      "--",
      `${process.env.JAVA_HOME}/bin/java`,
      "-cp",
      "classes",
      "Slow",
    ];
    const recording = spawn(process.env.ROLECALL, words, { cwd: project.folder, stdio: ["pipe", "ignore", "ignore"] });
    try {
      for (const tally of ["1 component and", "2 components and"]) {
        recording.stdin.write("\n");
        await visitor.sees(tally, "#tally");
      }
    } finally {
      recording.stdin.end();
      await once(recording, "exit");
    }
    await visitor.go("#run/");
    await visitor.click("td a", "Checkout, OrderListener");
    await visitor.sees("«updates»", '[aria-label^="Sequence diagram of the run"]');
    const lifelines = await visitor.page.$eval('[aria-label^="Sequence diagram of the run"]', (it) => it.textContent);
    assert.ok(!lifelines.includes("outside"), lifelines);
    await visitor.go("#protocol/");
    await visitor.sees("states, from", "main li");
    await visitor.click("main li a");
    await visitor.sees("As a specification");
  },

  async live(project, visitor) {
    await openShop(project, visitor, "#pattern/singleton?file=shop/order/Order.java");
    await visitor.sees("record Order", "#source");
    project.write("src/shop/order/Order.java", `${project.read("src/shop/order/Order.java")}${singleton("Only")}\n`);
    await visitor.sees("Singleton: singleton", "#source .role");
    await visitor.sees("Only", "table");
    await visitor.retype("#expected", "shop.Or");
    project.write("src/fresh/deep/Other.java", singleton("Other"));
    await visitor.sees("Other", "table");
    await visitor.page.keyboard.type("der");
    assert.equal(await visitor.value("#expected"), "shop.Order");

    await visitor.go(OBSERVER);
    await visitor.click("summary", "addListener");
    await visitor.sees("void addListener", ".excerpt");
    await visitor.middle("h2", "Behaviour in the code");
    const place = () => visitor.page.$eval("main", (it) => [it.scrollTop, it.querySelectorAll("details[open]").length]);
    const before = await place();
    assert.ok(before[0] > 0);
    await visitor.go("#terms/");
    await visitor.sees("The words of this page");
    await visitor.page.goBack();
    await visitor.sees("Evidence");
    assert.deepEqual(await place(), before);

    await visitor.go("#draw/charts/gateways.chart");
    await visitor.sees("wrapper", ".shape");
    project.write("charts/gateways.chart", "theirs in Class\n");
    await visitor.sees("theirs", ".shape");
    await visitor.retype("#editor", "mine in Class\n");
    await visitor.sees("mine", ".shape");
    project.write("charts/gateways.chart", "newer in Class\n");
    await visitor.sees("was changed outside. Save yours");
    // Another tab that saves the file drops the text that all tabs share.
    await visitor.page.evaluate(() => localStorage.clear());
    await visitor.page.reload();
    await visitor.sees("mine", ".shape");
    await visitor.click("#save");
    await visitor.sees("so nothing was written");
    assert.equal(project.read("charts/gateways.chart"), "newer in Class\n");

    await project.stop();
    await visitor.sees("The server does not answer", "#notices");
    await visitor.retype("#editor", "mine, kept in Class\n");
    project.write("rolecall.toml", "version = 1\nsources = 3\n");
    await visitor.open(
      await project.serve("src", "--port", new URL(visitor.address).port),
      "#draw/charts/gateways.chart",
    );
    await visitor.sees("kept", ".shape");
    await visitor.sees("rolecall.toml:2", "#notices");
    await visitor.retype("#file-name", "charts/mine.chart");
    await visitor.press("s", "Control");
    await visitor.sees("saved", ".actions .good");
    assert.equal(project.read("charts/mine.chart"), "mine, kept in Class\n");
  },

  async names_and_source_stay_text(project, visitor) {
    const odd = "<img src=x onerror=alert(1)>";
    project.write(`src/${odd}.java`, `class Odd { String text = "${MARKUP}"; } ${singleton("Only")} // ${MARKUP}`);
    project.write(`${odd}.chart`, `//! ${MARKUP}\nc in Class\nInherit(c, "${MARKUP}")`);
    await visitor.open(await project.serve("src"));
    const views = [
      [`#instance/singleton:Only?file=${odd}.java`, MARKUP],
      ["#ask/?q=LiteralValue(value, text)&show=table", MARKUP],
      ["#ask/?q=LiteralValue(value, text)&show=graph", MARKUP],
      [`#draw/${odd}.chart`, MARKUP],
      [`#search/${encodeURIComponent(MARKUP)}`, MARKUP],
      ["#overview/?file=/etc/passwd", "none of the source files"],
    ];
    for (const [hash, text] of views) {
      await visitor.go(hash);
      await visitor.sees(text, ".panes");
      await visitor.misses("", "img");
    }
    assert.deepEqual(fs.readdirSync(project.folder).sort(), [`${odd}.chart`, "src"]);
  },

  async every_view_is_usable_narrow_and_wide_light_and_dark(project, visitor) {
    project.copy("examples/shop");
    commit(project);
    project.write("src/shop/catalog/Loop.java", "package shop.catalog; public class Loop { shop.order.Order order; }");
    await visitor.open(await project.serve("."));
    const views = [
      ["#overview/", "Intent"],
      ["#structure/shop.order", "Patterns here"],
      ["#pattern/", "Composite"],
      [`${OBSERVER}?file=shop/order/Checkout.java&line=25`, "Observer: subject"],
      ["#class/shop.order.Checkout", "Used by"],
      ["#search/order", "Methods and fields"],
      ["#ask/?q=Call(a, b)&show=table", "Export CSV"],
      ['#ask/?q=singleton("Checkout", _)&show=why', "It does not hold"],
      ["#draw/", "From a built-in chart"],
      ["#draw/charts/gateways.chart", "Assignment"],
      ["#checks/", "Failed"],
      ["#changes/HEAD", "Cycles"],
      ["#run/", "runs no code"],
      ["#terms/role", "A part in a pattern"],
    ];
    for (const [hash, text] of views) {
      await visitor.go(hash);
      await visitor.sees(text, ".panes");
      for (const [width, value] of [
        [400, "dark"],
        [2500, "light"],
      ]) {
        await visitor.page.setViewport({ width, height: 900 });
        await visitor.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
        await visitor.isUsable(`${hash} at ${width}`);
      }
    }
  },

  async the_report_has_the_same_views(project, visitor) {
    project.copy("examples/shop");
    const filler = "        work();\n".repeat(30);
    const checkout = project.read("src/shop/order/Checkout.java").replace("        for (", `${filler}        for (`);
    project.write("src/shop/order/Checkout.java", checkout.replace(/}\s*$/, "void work() {} }"));
    project.write("src/test/java/Fixture.java", singleton("Fixture"));
    const patterns = ["--pattern", "observer,singleton,builder,strategy", "--source-set", "test=**/Fixture.java"];
    assert.equal(project.rolecall("report", "src", "--out", "report.html", "--title", MARKUP, ...patterns).status, 0);
    await visitor.page.setViewport({ width: 1280, height: 900 });
    await visitor.open(`file://${project.path("report.html")}`);
    for (const text of [
      MARKUP,
      "Searched for, and not found: Builder.",
      "Not searched for: Abstract Factory",
      "1 instance in test code",
    ]) {
      await visitor.sees(text, "main");
    }
    await visitor.sees("weak candidate", "main");
    await visitor.click("a", "1 instance in test code");
    await visitor.sees("Fixture", "table");
    await visitor.go(OBSERVER);
    await visitor.sees("listener.orderPlaced(order)", ".excerpt .marked");
    await visitor.isUsable("an instance");
    await visitor.tabTo(".port");
    const width = () => visitor.page.$eval(".port svg", (it) => it.clientWidth);
    const before = await width();
    await visitor.press("+");
    assert.ok((await width()) > before);
    await visitor.click("figure a", "Journal");
    await visitor.sees("concrete observer", "table");
    await visitor.go("#chart/gateways");
    await visitor.sees("It holds", "#conclusion");
    await visitor.isUsable("a chart");
    await visitor.misses("", "img");
  },
});
