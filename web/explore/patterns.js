// The instances of one pattern or of all, with their filters.

import { address, amend, currentRoute, here, link } from "../address.js";
import { fill, h } from "../dom.js";
import { homePlayers, loadCensus, loadProgram } from "../model.js";
import { isReport } from "../server.js";
import { bar, field, heading, note, section, select, table, tag, term } from "../widgets.js";
import { classOf, count, decimal, groups, isWithin, numeral, quote, spaced } from "../words.js";

/** @typedef {import("../model.js").Instance} Instance @typedef {import("../model.js").Census} Census */
/** @typedef {import("../model.js").Program} Program */

/** A program of tests alone has no other code to show. @param {Instance} it @param {Program} program */
export const isMainCode = (it, program) => !it.isTest || program.classes.every((one) => one.isTest);

/** @param {Instance} it */
export function instanceTags(it) {
  const tone = { confirmed: "good", refuted: "bad", "not-exercised": "" }[it.dynamic];
  return [
    it.isWeak && tag(term("weak"), "doubtful"),
    it.isTest && tag(term("test code")),
    it.variants.map((variant) => tag(spaced(variant))),
    it.evidence === "model" && tag(term("behaviour", "behaviour in the code"), "good"),
    tone !== undefined && tag(term("run", `${spaced(it.dynamic)} by the run`), tone),
  ];
}

/** @param {Census} census @param {Instance[]} instances @param {boolean} namesPattern */
export const instanceTable = (census, instances, namesPattern) =>
  table(
    [...(namesPattern ? ["Pattern"] : []), "Instance", term("confidence", "Confidence"), "Notes"],
    instances,
    (it) => [
      ...(namesPattern ? [census.titleOf(it.pattern)] : []),
      [
        link(address("instance", it.id), it.title),
        census.hasNamesake(it) && h("div", "faint", it.id.split(":").slice(1).join(", ")),
      ],
      bar(it.confidence / 100, decimal(it.confidence)),
      instanceTags(it),
    ],
  );

/** Says what a list does not show. @param {Census} census @param {Instance[]} all @param {Instance[]} shown */
export function leftOut(census, all, shown, pattern = "") {
  const [isShown, { options }] = [new Set(shown), currentRoute()];
  const hidden = all.filter((it) => !isShown.has(it));
  const [weak, tests] = [
    hidden.filter((it) => it.isWeak).length,
    hidden.filter((it) => !it.isWeak && it.isTest).length,
  ];
  const showing = (/** @type {Record<string, string>} */ more) => address("pattern", pattern, { ...options, ...more });
  const names = (/** @type {(it: Pattern) => boolean} */ fits) =>
    census.patterns
      .filter((it) => fits(it) && (!pattern || it.id === pattern))
      .map((it) => it.title)
      .join(", ");
  const present = new Set(all.filter((it) => !it.isWeak).map((it) => it.pattern));
  const [absent, unsearched] = [names((it) => it.isSearched && !present.has(it.id)), names((it) => !it.isSearched)];
  return [
    weak > 0 && note("Hidden: ", link(showing({ confidence: "0", code: "all" }), count(weak, "weak candidate")), "."),
    tests > 0 && note("Hidden: ", link(showing({ code: "test" }), `${count(tests, "instance")} in test code`), "."),
    census.hidden > 0 && note(`This report leaves out ${count(census.hidden, "weak candidate")}.`),
    !census.hasTests && note("This report leaves out test code."),
    census.region.length > 0 && note(`Only ${census.region.join(", ")} was searched.`),
    absent && note(`Searched for, and not found: ${absent}.`),
    unsearched && note(`Not searched for: ${unsearched}.`),
  ];
}

/** Asks why a class does not play a role. @param {Pattern} pattern */
function expectation({ relation, columns, title }) {
  const name = h("input", { id: "expected", required: true, placeholder: "Class", spellcheck: "false" });
  const role = select(
    "expected-role",
    columns.map((it) => [it, spaced(it)]),
    columns[0],
    () => {},
  );
  const ask = (/** @type {Event} */ event) => {
    event.preventDefault();
    const goal = `${relation}(${columns.map((it) => (it === role.value ? quote(name.value.trim()) : "_")).join(", ")})`;
    location.hash = address("ask", "", { q: goal, show: "why" });
  };
  const form = h(
    "form",
    { class: "filters", onsubmit: ask },
    field("This", name),
    field("as the", role),
    h("button", "", "Why not?"),
  );
  return section(`Did you expect another ${title}?`, form);
}

/** @type {ViewMaker} */
export async function patternView({ key }) {
  const [program, census] = await Promise.all([loadProgram(), loadCensus()]);
  const pattern = census.patterns.find((it) => it.id === key);
  const [chips, results] = [h("nav", { class: "chips", "aria-label": "Patterns" }), h("div")];

  function draw() {
    const { options } = currentRoute();
    const { module = "", package: packageName = "", confidence = "50", code = "main" } = options;
    const isHere = (/** @type {import("../model.js").Player} */ player) => {
      const home = program.byName.get(classOf(player.element));
      return home && (!module || home.module === module) && isWithin(home.package, packageName);
    };
    const inside = census.instances.filter((it) => !(module || packageName) || homePlayers(it).some(isHere));
    const fits = (/** @type {Instance} */ it) =>
      code === "main" ? isMainCode(it, program) : code === "all" || it.isTest;
    const passing = inside.filter((it) => it.confidence >= Number(confidence) && fits(it));
    const byPattern = groups(passing, (it) => it.pattern);
    const chip = (/** @type {string} */ id, /** @type {string} */ title, /** @type {number} */ size) =>
      h(
        "a",
        { href: address("pattern", id, options), "aria-current": id === key && "page" },
        title,
        h("span", "", numeral(size)),
      );
    const offered = census.patterns.filter(
      (it) => it.isSearched && (byPattern.has(it.id) || it.id === key || !isReport),
    );
    fill(
      chips,
      chip("", "All", passing.length),
      offered.map((it) => chip(it.id, it.title, byPattern.get(it.id)?.length ?? 0)),
    );
    const [all, shown] = [inside, passing].map((some) => some.filter((it) => !key || it.pattern === key));
    const rows = shown.length > 0 && instanceTable(census, shown, !key);
    fill(results, section(count(shown.length, "instance"), rows, leftOut(census, all, shown, key)));
  }

  /** @param {string} label @param {string} name @param {(string | string[])[]} choices the usual one first */
  const filter = (label, name, choices) =>
    field(
      label,
      select(name, choices, currentRoute().options[name] ?? "", (value) => {
        amend(here({ [name]: value }));
        draw();
      }),
    );
  const prefixes = program.packages.flatMap((it) =>
    it.split(".").map((_, at, words) => words.slice(0, at + 1).join(".")),
  );
  const filters = [
    program.modules.length > 1 && filter("Module", "module", [["", "All"], ...program.modules]),
    filter("Package", "package", [["", "All"], ...new Set(prefixes.filter(Boolean))]),
    filter("Confidence", "confidence", [
      ["", "0.50 or more"],
      ["70", "0.70 or more"],
      ["90", "0.90 or more"],
      ["0", "Any, weak ones too"],
    ]),
    filter("Code", "code", [
      ["", "Main"],
      ["test", "Test"],
      ["all", "Main and test"],
    ]),
  ];
  draw();
  const title = pattern?.title ?? (key ? `No pattern ${key}` : "Patterns");
  const lead = pattern?.intent ?? [
    "Each ",
    term("instance"),
    " is one place where classes play a pattern's ",
    term("role", "roles"),
    ".",
  ];
  return {
    title,
    content: [
      heading(title, lead),
      h("div", "filters", filters),
      chips,
      results,
      pattern && !isReport && expectation(pattern),
    ],
    watches: ["patterns"],
  };
}
