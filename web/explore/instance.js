// One instance of a pattern: its diagram, its players and its evidence.

import { address, elementLink, link, placeLink } from "../address.js";
import { h } from "../dom.js";
import { startFromInstance } from "../draw/start.js";
import { figure } from "../figure.js";
import { loadCensus } from "../model.js";
import { ask, isReport, Refusal } from "../server.js";
import { excerpt } from "../source/excerpt.js";
import { heading, list, note, section, tag, term, unfolding } from "../widgets.js";
import { count, decimal, quote, short, spaced } from "../words.js";
import { instanceTags } from "./patterns.js";

/** @typedef {import("../model.js").Instance} Instance @typedef {import("../model.js").Player} Player */

/** @param {Instance} instance @param {Record<string, number[]>} keyLines */
export function cast(instance, keyLines) {
  /** @param {Player} player @param {boolean} isFirst */
  function row(player, isFirst) {
    const { element, file, line, last } = player;
    const keys = Object.hasOwn(keyLines, file) ? keyLines[file] : [];
    const where = file ? placeLink(player) : h("span", "faint", "library");
    if (!file || !element.endsWith(")") || last <= line) return [elementLink(element), where];
    // The first body of a role is worth reading unasked.
    const isOpen = isFirst && keys.some((at) => at >= line && at <= last);
    const body = () => excerpt(player, keys).then((lines) => [lines, h("div", "spread", elementLink(element), where)]);
    return unfolding(element, h("span", "name", short(element)), body, isOpen);
  }
  const roles = instance.roles.map(({ name, players }) => {
    const tests = instance.isTest ? [] : players.filter((it) => it.isTest);
    const main = players.filter((it) => instance.isTest || !it.isTest);
    const folded = unfolding(name, `${count(tests.length, "player")} in test code`, () =>
      list(tests, (it) => row(it, false)),
    );
    return [
      h("dt", "", spaced(name)),
      h(
        "dd",
        "",
        list(main, (it) => row(it, it === main[0]), 8),
        tests.length > 0 && folded,
      ),
    ];
  });
  return h("dl", "cast", roles);
}

/** @param {Instance} instance */
function evidence(instance) {
  const terms = [{ weight: instance.base, sentence: "it has the pattern's structure" }, ...instance.reasons];
  const weight = (/** @type {number} */ points) =>
    h("code", points < 0 ? "weight bad" : "weight good", (points < 0 ? "" : "+") + decimal(points));
  const sum = instance.isLogOdds ? ["The sum, read as ", term("log-odds"), ", gives"] : "The sum is";
  return [
    list(terms, (it) => h("span", "term-row", weight(it.weight), it.sentence)),
    note(sum, " a ", term("confidence"), ` of ${decimal(instance.confidence)}.`),
  ];
}

/** @type {ViewMaker} */
export async function instanceView({ key: id }, signal) {
  const census = await loadCensus();
  const instance = census.instances.find((it) => it.id === id);
  const pattern = census.patterns.find((it) => it.id === instance?.pattern);
  if (!instance || !pattern) throw Refusal.of("unknown-instance", "The program has no such instance now.");
  const { diagram, sequence, run, keyLines } = await ask("instance", { id }, signal);
  const anchor = (/** @type {string} */ name) =>
    instance.roles.find((it) => it.isAnchor && it.name === name)?.players[0];
  const goal = `${pattern.relation}(${pattern.columns.map((it) => (anchor(it) ? quote(anchor(it)?.element ?? "") : it)).join(", ")})`;
  const why = h("a", { class: "button", href: address("ask", "", { q: goal, show: "why" }) }, "Why?");
  const trail = [link(address("pattern"), "Patterns"), " / ", link(address("pattern", pattern.id), pattern.title)];
  const title = `${pattern.title}: ${instance.title}`;
  return {
    title,
    content: [
      h("nav", { class: "trail", "aria-label": "Place" }, trail),
      heading(title, pattern.intent, !isReport && [why, startFromInstance(instance)]),
      h(
        "div",
        "",
        tag(term("confidence", `confidence ${decimal(instance.confidence)}`), "strong"),
        instanceTags(instance),
      ),
      figure(diagram, "Class diagram"),
      h("div", "columns uneven", section("Roles", cast(instance, keyLines)), section("Evidence", evidence(instance))),
      run && section("Behaviour in the recorded run", figure(run, "Sequence diagram of the run")),
      sequence && section("Behaviour in the code", figure(sequence, "Sequence diagram of the code")),
    ],
    watches: ["patterns"],
  };
}
