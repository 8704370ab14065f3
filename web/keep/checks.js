// What `rolecall check` says of the project.

import { address, link, placeLink } from "../address.js";
import { h } from "../dom.js";
import { ask, Refusal } from "../server.js";
import { ready } from "../state.js";
import { heading, list, note, prose, tag, term, unfolding } from "../widgets.js";
import { count } from "../words.js";

/** @param {CheckRule} rule */
function ruleRow({ id, description, passes, summary, defined, violations }) {
  const warns = violations.some((it) => it.status === "warning");
  const standing = passes ? tag(warns ? "warns" : "passes", warns ? "doubtful" : "good") : tag("fails", "bad");
  const row = (/** @type {CheckRule["violations"][0]} */ it) => [
    h("span", "", it.status !== "new" && tag(it.status === "frozen" ? term("frozen") : it.status), prose(it.message)),
    placeLink(it),
  ];
  const ordered = [...violations].sort(
    (left, right) => Number(left.status === "frozen") - Number(right.status === "frozen"),
  );
  const body = () => [note(prose(description), " ", placeLink(defined)), list(ordered, row, 30)];
  return unfolding(id, [h("span", "", standing, h("b", "", id)), h("span", "faint", summary)], body, !passes);
}

/** @type {ViewMaker} */
export async function checksView(_, signal) {
  await ready("program");
  const report = await ask("check", {}, signal).catch((error) => {
    if (error instanceof Refusal && error.code === "no-config") return null;
    throw error;
  });
  const head = heading("Checks", prose("What `rolecall check` says of the charts and rules in `rolecall.toml`."));
  if (!report) {
    const advice = [
      prose("The project has no `rolecall.toml`. `rolecall init` proposes one, or "),
      link(address("draw"), "draw a chart"),
      " and add it.",
    ];
    return { title: "Checks", content: [head, note(advice)], watches: ["files"] };
  }
  const [failed, all] = [report.rules.filter((it) => !it.passes).length, count(report.rules.length, "check")];
  const rules = [...report.rules].sort((left, right) => Number(left.passes) - Number(right.passes));
  return {
    title: "Checks",
    content: [
      head,
      h(
        "div",
        { id: "conclusion", class: `problem ${report.passes ? "good" : "bad"}` },
        report.passes ? `Passed: ${all}.` : `Failed: ${failed} of ${all}.`,
      ),
      report.unread.map(({ language, files }) => note(`${count(files, `${language} file`)} not checked.`)),
      list(rules, ruleRow),
    ],
    watches: ["files"],
  };
}
