// The ways to begin a chart: from nothing, a built-in one, an instance or a package.

import { address, link } from "../address.js";
import { Draft } from "../documents.js";
import { h } from "../dom.js";
import { loadProgram } from "../model.js";
import { ask, problemsOf } from "../server.js";
import { button, field, heading, list, note, problemList, section, select, tag, term } from "../widgets.js";

/** @param {Content} label @param {() => Promise<[stem: string, text: string]>} make @param {import("../dom.js").Attributes} attributes */
function starter(label, make, attributes = {}) {
  const start = async () => {
    try {
      const [stem, text] = await make();
      const name = stem.replace(/[^\p{L}\p{N}_]+/gu, "-").toLowerCase();
      location.hash = address("draw", (await Draft.create(`charts/${name || "chart"}`, ".chart", text)).name);
    } catch (error) {
      element.after(h("div", { role: "alert" }, problemList(problemsOf(error))));
    }
  };
  const element = button(label, start, attributes);
  return element;
}

/** @param {import("../model.js").Instance} instance */
export const startFromInstance = ({ id, pattern, title }) =>
  starter("Draw as a chart", async () => [`${pattern}-${title.split(",")[0]}`, await ask("recoverInstance", { id })]);

/** @param {string | (() => string)} name */
export const startFromPackage = (name) =>
  starter("Recover a chart", async () => {
    const chosen = typeof name === "string" ? name : name();
    return [chosen.split(".").at(-1) ?? "", await ask("recoverPackage", { package: chosen })];
  });

/** @type {ViewMaker} */
export async function startView(_, signal) {
  const [{ charts }, documents, program] = await Promise.all([
    ask("vocabulary", {}, signal),
    ask("documents", {}, signal),
    loadProgram(),
  ]);
  const [saved, unsaved] = [documents.filter((it) => it.name.endsWith(".chart")), Draft.unsaved(".chart")];
  const names = [...new Set([...unsaved, ...saved.map((it) => it.name)])];
  const row = (/** @type {string} */ name) => [
    link(address("draw", name), name),
    h(
      "span",
      "",
      unsaved.includes(name) && tag("not saved", "doubtful"),
      saved.some((it) => it.name === name && it.isListed) && tag("in rolecall.toml", "good"),
    ),
  ];
  const packages = select("package", program.packages.filter(Boolean), "", () => {});
  const card = (/** @type {(typeof charts)[0]} */ { name, summary }) =>
    starter([h("b", "", name), h("span", "faint", summary.replace(/^[^:]*: /, ""))], async () => [
      name,
      await ask("builtInChart", { name }),
    ]);
  const empty = starter("New chart", async () => ["chart", ""], { id: "new-chart", class: "primary" });
  return {
    title: "Draw",
    content: [
      heading("Draw", ["A ", term("chart"), " states a design, and is verified against the code."], empty),
      h(
        "div",
        "columns",
        section("This project's charts", names.length > 0 ? list(names, row) : note("It has none yet.")),
        section(
          "From the code",
          h(
            "div",
            "filters",
            field("Package", packages),
            startFromPackage(() => packages.value),
          ),
          note("Or open ", link(address("pattern"), "an instance of a pattern"), ", and draw it as a chart."),
        ),
      ),
      section("From a built-in chart", h("div", "cards", charts.map(card))),
    ],
    watches: ["files"],
  };
}
