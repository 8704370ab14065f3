// What a recorded run shows: confirmed instances, protocols and an architecture.

import { address, elementLink, link } from "../address.js";
import { h } from "../dom.js";
import { instanceTable } from "../explore/patterns.js";
import { figure } from "../figure.js";
import { censusIfAny } from "../model.js";
import { ask, problemsOf } from "../server.js";
import { ready, state } from "../state.js";
import { heading, list, listing, note, problemList, prose, section, term, unfolding } from "../widgets.js";
import { count, short } from "../words.js";

/** @param {string} view @param {string} key @param {string} title @param {Content} lead */
function head(view, key, title, lead) {
  const chip = (/** @type {string} */ target, /** @type {string} */ name, /** @type {string} */ label) =>
    h(
      "a",
      {
        href: address(target, name),
        "aria-current": target === view && (name === key || view === "protocol") && "page",
      },
      label,
    );
  const mappings = state.mappings.map((it) => chip("architecture", it, `Architecture: ${it}`));
  return [
    heading(title, lead),
    h(
      "nav",
      { class: "chips", "aria-label": "The run" },
      chip("run", "", "Behaviour"),
      chip("protocol", "", "Protocols"),
      mappings,
    ),
  ];
}

/** A trace that is being recorded may be empty or missing. @param {unknown} error */
const notYet = (error) => [
  problemList(problemsOf(error).map((it) => ({ ...it, isError: false }))),
  note("This view follows the trace as it is recorded."),
];

/** @type {ViewMaker} */
export async function runView() {
  if (state.trace === null) {
    const steps = "rolecall serve . --trace run.rct\nrolecall trace record --out run.rct -- mvn test";
    const advice = prose(
      "Start `serve` with a trace, and record it before or afterwards. The workbench itself runs no code.",
    );
    return { title: "Run", content: [heading("Run", advice), listing(steps)] };
  }
  const census = await censusIfAny();
  const judged = census?.instances.filter((it) => ["confirmed", "refuted"].includes(it.dynamic) && !it.isWeak) ?? [];
  const lead = [
    "The instances that the ",
    term("run"),
    " confirms or refutes. A confirmed one has a sequence diagram of its calls.",
  ];
  const rows = census && judged.length > 0 ? instanceTable(census, judged, true) : note("There is none so far.");
  return { title: "Run", content: [head("run", "", "Run", lead), rows], watches: ["patterns"] };
}

/** @type {ViewMaker} */
export async function protocolView({ key }, signal) {
  await ready("program");
  /** @param {Answers["protocols"]} protocols */
  function draw(protocols) {
    const one = protocols.find((it) => it.class === key);
    if (one)
      return section(
        elementLink(key),
        figure(one.picture, "State machine"),
        unfolding("text", "As a specification", () => listing(one.text)),
      );
    const row = (/** @type {Answers["protocols"][0]} */ it) => [
      link(address("protocol", it.class), short(it.class)),
      h("span", "faint", `${count(it.states, "state")}, from ${count(it.objects, "object")}`),
    ];
    return protocols.length > 0
      ? list(protocols, row)
      : note("The run shows no class for which the order of calls matters.");
  }
  const title = key ? `Protocol of ${short(key)}` : "Protocols";
  const lead = ["A ", term("protocol"), " says in which orders the objects of a class were called."];
  return {
    title,
    content: [head("protocol", key, title, lead), await ask("protocols", {}, signal).then(draw, notYet)],
    watches: ["patterns"],
  };
}

/** @type {ViewMaker} */
export async function architectureView({ key: mapping }, signal) {
  await ready("program");
  const draw = (/** @type {Answers["architecture"]} */ { events, components, connectors, picture, text }) => [
    h(
      "p",
      { id: "tally", role: "status" },
      `${count(components, "component")} and ${count(connectors, "connector")}, from ${count(events, "event")}`,
    ),
    components > 0 && [figure(picture, "The architecture"), unfolding("text", "As a table", () => listing(text))],
  ];
  const lead = ["What the ", term("mapping"), " makes of the run. It grows while the program is recorded."];
  const found = await ask("architecture", { mapping }, signal).then(draw, notYet);
  return {
    title: `Architecture: ${mapping}`,
    content: [head("architecture", mapping, "Architecture", lead), found],
    watches: ["trace"],
  };
}
