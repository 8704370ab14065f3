// What has changed in the design since a Git revision.

import { address, link, placeLink } from "../address.js";
import { h } from "../dom.js";
import { ask, problemsOf } from "../server.js";
import { ready } from "../state.js";
import { field, heading, list, note, problemList, prose, section, tag } from "../widgets.js";

/** @param {{direction: string, entry: Change}} change */
function changeRow({ direction, entry }) {
  const tone = { added: "good", removed: "bad" }[direction] ?? "doubtful";
  const target = entry.instance
    ? address("instance", entry.instance)
    : entry.from && !entry.file && address("structure", entry.from);
  const text = target && direction !== "removed" ? link(target, prose(entry.text)) : prose(entry.text);
  const notes = entry.notes.map((it) => h("div", "remark", prose(it.text), " ", placeLink(it)));
  return [
    h("div", "", tag(direction, tone), text, " ", entry.breaking && tag("breaking", "bad"), notes),
    placeLink(entry),
  ];
}

/** @param {Answers["diff"]} diff */
const comparison = ({ sections, remarks }) => [
  sections.map(({ title, tally, changes }) =>
    section([title, h("span", "faint", ` ${tally}`)], list(changes, changeRow, 25)),
  ),
  sections.length === 0 && note("The design did not change."),
  remarks.map((remark) => note(prose(remark))),
];

/** @type {ViewMaker} */
export async function changesView({ key: revision }, signal) {
  const input = h("input", { id: "revision", value: revision || "HEAD", required: true, spellcheck: "false" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = address("changes", input.value.trim());
  };
  await ready("program");
  const result =
    revision && (await ask("diff", { revision }, signal).then(comparison, (error) => problemList(problemsOf(error))));
  const title = revision ? `Changes since ${revision}` : "Changes";
  return {
    title,
    content: [
      heading(
        title,
        "What the working tree does to the patterns, dependencies, cycles and public API of the main code.",
      ),
      h(
        "form",
        { class: "filters", onsubmit },
        field("Git revision", input),
        h("button", { id: "compare", class: "primary" }, "Compare"),
      ),
      result,
    ],
    watches: revision ? ["program"] : [],
  };
}
