// The first view: the program in figures, its structure and its patterns.

import { address, link } from "../address.js";
import { h } from "../dom.js";
import { censusIfAny, loadProgram } from "../model.js";
import { state } from "../state.js";
import { bar, heading, listing, note, section, table, unfolding } from "../widgets.js";
import { count, groups, numeral } from "../words.js";
import { isMainCode, leftOut } from "./patterns.js";
import { structure } from "./structure.js";

/** @param {import("../model.js").Census} census @param {import("../model.js").Instance[]} shown */
function patternTable(census, shown) {
  const byPattern = groups(shown, (it) => it.pattern);
  const size = (/** @type {Pattern} */ { id }) => byPattern.get(id)?.length ?? 0;
  const found = census.patterns.filter(size).sort((left, right) => size(right) - size(left));
  const row = (/** @type {Pattern} */ it) => [
    link(address("pattern", it.id), it.title),
    bar(size(it) / size(found[0]), numeral(size(it))),
    h("span", "faint", it.intent),
  ];
  return [
    found.length > 0 && table(["Pattern", "Instances", "Intent"], found, row),
    leftOut(census, census.instances, shown),
  ];
}

/** @type {ViewMaker} */
export async function overviewView(route) {
  const [program, census] = await Promise.all([loadProgram(), censusIfAny()]);
  const { classes, map, lists } = structure(program, { ...route, key: "" });
  const shown = census?.instances.filter((it) => !it.isWeak && isMainCode(it, program));
  const figure = (/** @type {string} */ text, /** @type {string} */ href) =>
    link(href, h("b", "", text.split(" ")[0]), text.slice(text.indexOf(" ")));
  const figures = [
    figure(count(classes.length, "class"), address("structure", "", route.options)),
    figure(count(new Set(classes.map((it) => it.package)).size, "package"), address("structure", "", route.options)),
    figure(shown ? count(shown.length, "pattern instance") : "… pattern instances", address("pattern")),
    figure(`${Math.floor(program.resolved * 1000) / 10}% of calls resolved`, address("terms", "resolved")),
  ];
  const quality = `${count(program.files, "file")} read, with ${count(program.problems, "problem")}`;
  return {
    title: "Overview",
    content: [
      heading(state.title, `Which class plays which role, as rolecall ${program.version} reads it.`),
      h("div", "figures", figures),
      map,
      h("div", "columns", lists),
      section("Patterns", census && shown ? patternTable(census, shown) : note("They are still being looked for.")),
      section(
        "Quality of the facts",
        unfolding("doctor", quality, () => listing(program.doctor)),
      ),
    ],
    watches: ["program", "patterns"],
  };
}
