// What is shown of a goal or a pattern: a table, a graph, a proof or instances.

import { amend, currentRoute, here } from "../address.js";
import { fill, h, keepingFocus, latestOnly } from "../dom.js";
import { cast } from "../explore/instance.js";
import { figure } from "../figure.js";
import { indexPatterns } from "../model.js";
import { problemsOf } from "../server.js";
import { bar, button, list, note, problemList, unfolding } from "../widgets.js";
import { count, decimal, numeral } from "../words.js";
import { grid } from "./grid.js";
import { proofTree } from "./proof.js";

/** @typedef {(want: Record<string, unknown>, signal?: AbortSignal) => Promise<Answers["ask"]>} Asker */

/** @param {PatternsData} data */
function instanceList(data) {
  const { instances } = indexPatterns(data);
  const row = (/** @type {import("../model.js").Instance} */ it) =>
    unfolding(
      it.id,
      [it.title, bar(it.confidence / 100, decimal(it.confidence))],
      () => cast(it, {}),
      instances.length === 1,
    );
  return [note(`${count(instances.length, "instance")} of ${data.patterns[0].title}`), list(instances, row)];
}

/** @param {string} text */
function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  h("a", { href, download: "answer.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The address says what is shown. @param {Asker} asker */
export function resultPanel(asker) {
  const [tabs, body] = [h("div", "tabs"), h("div", { id: "result" })];
  const [outdated, nextSignal] = [h("div", { role: "status" }), latestOnly()];
  const stop = button("Stop", () => finish(nextSignal(), note("Stopped.")), { id: "stop-query", disabled: true });
  /** @type {string[][]} */
  let kinds = [];

  /** @param {AbortSignal} signal @param {Content} content */
  function finish(signal, content) {
    if (signal.aborted) return;
    [stop.disabled, body.ariaBusy] = [true, "false"];
    keepingFocus(() => fill(body, content));
    fill(outdated);
  }

  /** @param {Rows} rows @param {string} sort */
  function tableOf(rows, sort) {
    if (rows.columns.length === 0) return note(rows.total > 0 ? "It holds." : "It does not hold.");
    if (rows.total === 0)
      return note(
        "No rows. ",
        button("Why not?", () => show({ show: "why", of: "" })),
      );
    const cut = rows.length < rows.total ? `The first ${numeral(rows.length)} of ` : "";
    const onError = (/** @type {unknown} */ error) => body.prepend(...problemList(problemsOf(error)));
    const exported = button("Export CSV", () => asker({ kind: "csv", sort }).then(({ csv }) => download(csv), onError));
    return [
      h("div", "spread", note(cut + count(rows.total, "row")), exported),
      grid(
        rows,
        sort,
        (key) => show({ sort: key }),
        (of) => location.assign(here({ show: "why", of })),
      ),
    ];
  }

  function drawTabs() {
    const tab = (/** @type {string[]} */ [kind, label]) =>
      button(label, () => show({ show: kind, of: "" }), {
        id: `show-${kind}`,
        "aria-pressed": `${kind === currentRoute().options.show}`,
      });
    keepingFocus(() => fill(tabs, kinds.map(tab)));
  }

  /** @param {Record<string, string>} changes to the address */
  async function show(changes = {}) {
    amend(here(changes));
    const [{ show: kind, sort = "", of: conditions = "" }, signal] = [currentRoute().options, nextSignal()];
    drawTabs();
    [stop.disabled, body.ariaBusy] = [false, "true"];
    try {
      const answer = await asker({ kind, sort, conditions }, signal);
      if (kind === "table") finish(signal, tableOf(answer, sort));
      else if (kind === "graph") finish(signal, figure(answer, "The answer as a graph"));
      else finish(signal, kind === "why" ? proofTree(answer) : instanceList(answer));
    } catch (error) {
      finish(signal, problemList(problemsOf(error)));
    }
  }

  /** @param {Outline} outline */
  function offer({ goals, pattern }) {
    const ofGoal = [
      ["table", "Table"],
      ["graph", "Graph"],
      ["why", "Why, or why not"],
    ];
    kinds = [...(pattern ? [["instances", "Instances"]] : []), ...(goals.length > 0 ? ofGoal : [])];
    drawTabs();
  }

  const outdate = () => fill(outdated, body.hasChildNodes() && note("The text has changed since this answer."));
  const clear = () => finish(nextSignal(), null);
  const element = h("section", { "aria-label": "Result" }, tabs, outdated, body);
  return { element, stop, show, offer, outdate, clear };
}
