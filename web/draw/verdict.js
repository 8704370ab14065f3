// Which formulas of a chart hold, and the assignments that were detected.

import { placeLink } from "../address.js";
import { h } from "../dom.js";
import { button, list, note, tag, unfolding } from "../widgets.js";
import { count } from "../words.js";
import { valueText } from "./inspector.js";

/** @param {Verdict | null} verdict */
export const failing = (verdict) => new Set(verdict?.formulas.filter((it) => !it.holds).map((it) => it.number));

/** @param {Verdict} verdict */
export function conclusion(verdict) {
  const [failed, all] = [[...failing(verdict)].map((it) => `(${it})`), count(verdict.formulas.length, "formula")];
  const text = verdict.holds ? `It holds: ${all}.` : `It fails at ${failed.join(", ")}: ${failed.length} of ${all}.`;
  return h("div", { id: "conclusion", class: `problem ${verdict.holds ? "good" : "bad"}` }, text);
}

/** What fails comes first. @param {Verdict} verdict */
export function verdictList(verdict) {
  const finding = (/** @type {Finding} */ it) => [
    h("span", "", it.finding !== "witness" && tag(it.finding, it.finding === "breach" ? "bad" : ""), it.message),
    placeLink(it),
  ];
  const formulas = [...verdict.formulas].sort((left, right) => Number(left.holds) - Number(right.holds));
  return list(formulas, ({ number, formula, holds, findings }) => {
    const summary = h(
      "span",
      "",
      tag(holds ? "holds" : "fails", holds ? "good" : "bad"),
      h("code", "", `(${number}) ${formula}`),
    );
    return unfolding(`${number}`, summary, () => list(findings, finding, 10), !holds);
  });
}

/** @param {Detection} detection @param {(assignment: Record<string, string[]>) => unknown} use */
export function detectionList({ verdict, assignments, total, isComplete }, use) {
  if (!verdict.holds) return verdictList(verdict);
  const row = (/** @type {Record<string, string[]>} */ it) => [
    h(
      "div",
      "",
      Object.entries(it).map(([name, value]) =>
        h("div", "", h("span", "faint", `${name} = `), h("span", "name", valueText(value))),
      ),
    ),
    button("Use", () => use(it), { class: "use" }),
  ];
  const advice = (!isComplete || total > assignments.length) && " Assign a variable to narrow the search.";
  return [
    note(`${isComplete ? "" : "At least "}${count(total, "assignment")} found.`, advice),
    list(assignments, row, 10),
  ];
}
