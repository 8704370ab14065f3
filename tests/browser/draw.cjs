// The editor of Codecharts. `AWT` may name the sources of `java.awt`, to take the place of the fixture.

const assert = require("node:assert/strict");
const { play } = require("./support.cjs");

const shape = (key) => `[data-key="${key}"]`;
const ASSIGNMENT = [
  ["java.awt.Container"],
  ["java.awt.Component"],
  ["java.awt.Button", "java.awt.Canvas"],
  ["getComponents()", "getComponent(int)"],
  ["addNotify()", "removeNotify()"],
];

async function openAwt(project, visitor) {
  project.copy(process.env.AWT ?? "tests/cases/charts/awt", "src");
  await visitor.open(await project.serve("src"), "#draw/");
}

/** The page and the command line must agree on the saved file. */
async function endCaseStudy(project, visitor, use) {
  const failures = async () => {
    await use("#save");
    await visitor.sees("saved", ".actions .good");
    const { formulas } = JSON.parse(project.rolecall("verify", "charts/chart.chart", "src", "--format", "json").stdout);
    assert.equal(formulas.length, 11);
    return formulas.filter((it) => !it.holds).map((it) => `(${it.number}) ${it.formula.split(",")[0]}`);
  };
  await use("#verify");
  await visitor.sees("It holds: 11 formulas.", "#conclusion");
  assert.deepEqual(await failures(), []);
  await use(shape("(11)"));
  await use("#reverse");
  await visitor.misses("", "#conclusion");
  await use("#verify");
  await visitor.sees("It fails at (11): 1 of 11 formulas.", "#conclusion");
  await visitor.sees("Forward", ".arrow.fails");
  await visitor.sees("addNotify", "#source .marked");
  assert.deepEqual(await failures(), ["(11) ISOMORPHIC(Forward"]);
}

play({
  async the_case_study_by_mouse(project, visitor) {
    await openAwt(project, visitor);
    await visitor.click("#new-chart");
    const name = (key) => visitor.middle(`${shape(key)} text`);
    const [left, top] = await visitor.middle(".sheet .port");
    const put = async (domain, place, key) => {
      await visitor.drag(await visitor.middle(`[data-domain="${domain}"]`), place);
      await visitor.sees(key, ".inspector h2");
    };
    await put("Class", [left - 250, top + 150], "class1");
    await put("Class", [left, top - 150], "class2");
    await put("P(Class)", [left + 280, top + 150], "Classes1");
    await put("P(Signature)", await name("class1"), "Signatures1 ⊗ class1");
    await put("P(Signature)", [left - 300, top - 200], "Signatures2");
    for (const [from, host] of [
      ["Signatures2", "class1"],
      ["Signatures2 ⊗ class1", "class2"],
      ["Signatures2 ⊗ class1", "Classes1"],
    ]) {
      await visitor.drag(await name(from), await name(host));
      await visitor.sees(`Signatures2 ⊗ ${host}`, ".inspector h2");
    }
    const arrows = [
      ["Aggregate", "class1", "class2"],
      ["Inherit", "class1", "class2"],
      ["Inherit", "Classes1", "class2"],
    ];
    for (const [relation, from, to] of [...arrows, ["Forward", "Signatures2 ⊗ class1", "Signatures2 ⊗ class2"]]) {
      await visitor.click(`[data-tool="${relation}"]`);
      await visitor.drag(await name(from), await name(to));
      await visitor.sees(`${from}, ${to})`, ".inspector code");
    }
    await visitor.click("#isomorphic");
    await visitor.sees("ISOMORPHIC", "#editor");
    for (const [at, variable] of ["class1", "class2", "Classes1", "Signatures1", "Signatures2"].entries()) {
      await visitor.click(`#assign-${variable}`);
      for (const value of ASSIGNMENT[at]) await visitor.click(`dialog input[value="${value}"]`);
      await visitor.click("#assign");
      await visitor.misses("", `#assign-${variable}.open`);
    }
    await endCaseStudy(project, visitor, (it) => visitor.click(it.startsWith("#") ? it : `${it} .plate`));
  },

  async the_case_study_by_keyboard(project, visitor) {
    await openAwt(project, visitor);
    const use = async (selector, key = "Enter") => {
      await visitor.tabTo(selector);
      await visitor.press(key);
    };
    await use("#new-chart");
    const variables = {
      composite: "Class",
      component: "Class",
      Leaves: "P(Class)",
      CompositeOps: "P(Signature)",
      ComponentOps: "P(Signature)",
    };
    for (const [name, domain] of Object.entries(variables)) {
      await use(`[data-domain="${domain}"]`);
      await visitor.until("the name has the focus", () => document.activeElement.id === "shape-name");
      await visitor.page.keyboard.type(`${name}\n`);
      await visitor.sees(name, ".inspector h2");
    }
    await visitor.tabTo(shape("component"));
    await visitor.press("ArrowDown");
    await visitor.sees("//@ component = 370, 90", "#editor");
    const steps = [
      ["Superimpose", "CompositeOps", "composite", "CompositeOps ⊗ composite"],
      ["Superimpose", "ComponentOps", "composite", "ComponentOps ⊗ composite"],
      ["Superimpose", "ComponentOps ⊗ composite", "component", "ComponentOps ⊗ component"],
      ["Superimpose", "ComponentOps ⊗ composite", "Leaves", "ComponentOps ⊗ Leaves"],
      ["Aggregate", "composite", "component", "Aggregate(composite, component)"],
      ["Inherit", "composite", "component", "Inherit(composite, component)"],
      ["Inherit", "Leaves", "component", "TOTAL(Inherit, Leaves, component)"],
      ["Forward", "ComponentOps ⊗ composite", "ComponentOps ⊗ component", "TOTAL(Forward"],
    ];
    for (const [tool, from, to, formula] of steps) {
      for (const target of [`[data-tool="${tool}"]`, shape(from), shape(to)]) await use(target);
      await visitor.sees(formula, "#editor");
    }
    await use("#isomorphic", "Space");
    await visitor.sees("ISOMORPHIC", "#editor");
    for (const [at, variable] of Object.keys(variables).entries()) {
      await use(`#assign-${variable}`);
      await visitor.sees(variable, "dialog[open] h2");
      for (const value of ASSIGNMENT[at]) {
        await visitor.page.keyboard.type(`${value}\n`);
        await visitor.sees("", `dialog [aria-label="Remove ${value}"]`);
      }
      await visitor.press("Enter");
      await visitor.misses("", `#assign-${variable}.open`);
    }
    await endCaseStudy(project, visitor, use);
    const formulas = (text) =>
      text
        .split("\n")
        .filter((it) => /^\w.*(∈|^[A-Z]\w+\()|^[A-Z]\w+\(/.test(it) && !it.includes("Forward"))
        .sort();
    assert.deepEqual(
      formulas(project.read("charts/chart.chart")),
      formulas(project.rolecall("chart", "show", "Composite").stdout),
    );
  },

  async text_and_picture_follow_each_other(project, visitor) {
    project.copy("examples/shop");
    const text = "//! Mine.\r\n\r\nitem in Class // the root\r\n";
    project.write("mine.chart", text);
    await visitor.open(await project.serve("."), "#draw/mine.chart");
    await visitor.retype("#editor", `${text.replaceAll("\r", "")}part in Clas\n`);
    await visitor.sees("Clas", ".mistake");
    await visitor.retype("#editor", `${text.replaceAll("\r", "")}part in Class\nAggregate(part, item) /* many */\n`);
    await visitor.click(`${shape("item")} text`);
    await visitor.sees("Aggregate", ".arrow");
    await visitor.click("#delete");
    await visitor.misses("Aggregate", "#editor");
    await visitor.click("#undo");
    await visitor.sees("Aggregate", ".arrow");
    await visitor.click("#redo");
    await visitor.misses("Aggregate", ".arrow");
    await visitor.click("#undo");
    const [x, y] = await visitor.middle(`${shape("item")} text`);
    await visitor.drag([x, y], [x + 300, y + 40]);
    await visitor.sees("//@ item", "#editor");

    await visitor.click("#add-to-config");
    await visitor.sees("without a value", "[role=alert]");
    await visitor.click("#detect");
    await visitor.sees("assignments found", "#verdict");
    await visitor.click("#verdict .use");
    await visitor.sees("It holds", "#conclusion");
    const config = project.read("rolecall.toml");
    await visitor.click("#add-to-config");
    await visitor.sees("rolecall.toml lists mine.chart");
    assert.equal(project.read("rolecall.toml"), config.replace('["charts"]', '["charts", "mine.chart"]'));
    assert.ok(project.read("mine.chart").startsWith(text));
    assert.match(project.read("mine.chart"), /\/\* many \*\/\r\n[\s\S]*\/\/@ item = \d+, \d+\r\n/);
    assert.match(project.rolecall("check").stdout, /ok {4}.*mine/);
    const place = () => visitor.page.$eval(`${shape("item")} .face`, (it) => it.outerHTML);
    const before = await place();
    await visitor.page.reload();
    await visitor.sees("item", ".shape");
    assert.equal(await place(), before);

    await visitor.click(`${shape("item")} text`);
    await visitor.retype("#shape-name", "thi");
    project.write("mine.chart", `${project.read("mine.chart")}// theirs\r\n`);
    await visitor.sees("// theirs", "#editor");
    await visitor.page.keyboard.type("ng\n");
    await visitor.sees("thing in Class", "#editor");
  },

  async a_chart_starts_from_a_built_in_one_an_instance_or_a_package(project, visitor) {
    project.copy("examples/shop");
    await visitor.open(await project.serve("."));
    const names = project
      .rolecall("chart", "list", "--format", "csv")
      .stdout.trim()
      .split("\n")
      .slice(1)
      .map((it) => it.split(",")[0]);
    assert.equal(names.length, 24);
    for (const [at, name] of names.entries()) {
      await visitor.go("#draw/");
      await visitor.click(`.cards button:nth-child(${at + 1}) b`, name);
      await visitor.sees("", ".sheet .shape");
      await visitor.click("#save");
      await visitor.sees("saved", ".actions .good");
      assert.equal(project.read(await visitor.value("#file-name")), project.rolecall("chart", "show", name).stdout);
    }
    for (const [hash, label] of [
      ["#instance/composite:shop.catalog.Bundle:shop.catalog.Item", "Draw as a chart"],
      ["#structure/shop.shipping", "Recover a chart"],
    ]) {
      await visitor.go(hash);
      await visitor.click("button", label);
      await visitor.click("#verify");
      await visitor.sees("It holds", "#conclusion");
    }
  },
});
