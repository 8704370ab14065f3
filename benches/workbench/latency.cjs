// How long the workbench takes once a project is loaded, as shares of the time of loading it with no cache.
// ROLECALL=binary BROWSER=chromium NODE_PATH=target/ci-tools/node_modules node benches/workbench/latency.cjs PROJECT

const fs = require("node:fs");
const path = require("node:path");
const { launch, Project, Visitor } = require("../../tests/browser/support.cjs");

const RUNS = 5;
const median = (times) => times.sort((left, right) => left - right)[Math.floor(times.length / 2)];

/** Milliseconds from a new address until its view has drawn `selector`. */
function open(hash, selector) {
  const [old, start] = [document.querySelector(selector), performance.now()];
  location.hash = hash;
  return new Promise((done) => {
    const isThere = () => ![null, old].includes(document.querySelector(selector));
    const look = () => (isThere() ? done(document.body.offsetHeight && performance.now() - start) : setTimeout(look));
    look();
  });
}

/** Milliseconds that each step of scrolling takes to lay out. */
async function scroll() {
  const [grid, times] = [document.querySelector(".grid"), []];
  for (let step = 1; step <= 200; step += 1) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    grid.scrollTop += step % 20 === 0 ? 150_000 : 120;
    grid.onscroll();
    times.push(grid.scrollHeight && performance.now() - start);
  }
  return times.sort((left, right) => left - right);
}

async function measure(project, visitor) {
  const started = performance.now();
  const address = await project.serve(".", "--no-cache");
  const ask = async (request, values) => {
    const init = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ request, ...values }),
    };
    return (await (await fetch(address.replace("/?", "/answer?"), init)).json()).answer;
  };
  const reach = async (name, revision, since) => {
    while ((await ask("state")).revisions[name] < revision) await new Promise((wake) => setTimeout(wake, 50));
    return performance.now() - since;
  };
  const [read, loading] = [await reach("program", 1, started), await reach("patterns", 1, started)];
  const report = (name, time) => console.log(`${name}\t${time.toFixed(0)} ms\t${(time / loading).toFixed(4)}`);
  report("reading the program", read);
  report("loading, with patterns", loading);

  const [{ classes }, { instances }] = [await ask("program"), await ask("patterns")];
  const some = (all) => Array.from({ length: RUNS }, (_, at) => all[Math.floor(((at + 0.5) * all.length) / RUNS)]);
  const [picked, key] = [some(classes.filter((it) => !it[4] && !it[0].includes("$"))), encodeURIComponent];
  await visitor.open(address, "#pattern/");
  await visitor.sees("", "table");
  const views = {
    overview: [picked.map((_, at) => `#overview/?run=${at}`), ".view"],
    module: [picked.map((it) => `#structure/?module=${key(it[3])}&run=${key(it[0])}`), ".view"],
    package: [picked.map((it) => `#structure/${it[2]}?run=${key(it[0])}`), ".view"],
    patterns: [picked.map((_, at) => `#pattern/?run=${at}`), ".view"],
    instance: [some(instances.filter((it) => !it.isWeak)).map((it) => `#instance/${key(it.id)}`), ".view"],
    class: [picked.map((it) => `#class/${key(it[0])}`), ".view"],
    search: [picked.map((it) => `#search/${key(it[0].split(".").at(-1).slice(0, 6))}?run=${key(it[0])}`), ".view"],
    query: [picked.map((it) => `#ask/?show=table&q=${key(`Declares("${it[0]}", member)`)}`), "#result > *"],
    source: [picked.map((it) => `#terms/?file=${key(it[5])}`), "#source .line"],
  };
  for (const [name, [hashes, selector]] of Object.entries(views)) {
    const times = [];
    for (const hash of hashes) times.push(await visitor.page.evaluate(open, hash, selector));
    report(name, median(times));
  }

  const file = project.path(project.run("find", ".", "-path", `*${picked.at(-1)[5]}`).split("\n")[0]);
  const edited = performance.now();
  fs.appendFileSync(file, "\nclass JustAdded {}\n");
  await visitor.sees("JustAdded", "#source .code");
  report("an edit, in the source pane", performance.now() - edited);
  report("an edit, in the patterns", await reach("patterns", 2, edited));

  await visitor.page.evaluate(open, `#ask/?show=table&q=${key("Call(caller, callee)")}`, ".grid");
  const [rows, steps] = [
    await visitor.page.$eval(".grid", (it) => it.ariaRowCount),
    await visitor.page.evaluate(scroll),
  ];
  console.log(
    `a step of scrolling ${rows} rows\tmedian ${steps[100].toFixed(1)} ms\tslowest ${steps[199].toFixed(1)} ms`,
  );
}

(async () => {
  const [browser, project] = [await launch(), new Project()];
  try {
    project.copy(path.resolve(process.argv[2]));
    const visitor = new Visitor(await browser.newPage());
    await visitor.page.setViewport({ width: 1500, height: 1000 });
    await measure(project, visitor);
  } finally {
    await Promise.all([project.stop(), browser.close()]);
    fs.rmSync(project.folder, { recursive: true });
  }
})();
