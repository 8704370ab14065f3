// The charts of a report, with their verdicts.

import { address, link } from "../address.js";
import { chartCanvas } from "../draw/canvas.js";
import { conclusion, failing, verdictList } from "../draw/verdict.js";
import { ask } from "../server.js";
import { heading, list, note, problemList, section, tag, term } from "../widgets.js";

/** @type {ViewMaker} */
export async function chartView({ key }) {
  const charts = await ask("charts");
  const chart = charts.find((it) => it.name === key);
  if (!chart) {
    const row = (/** @type {(typeof charts)[0]} */ { name, verdict }) => [
      link(address("chart", name), name),
      verdict?.holds ? tag("holds", "good") : tag("fails", "bad"),
    ];
    const lead = ["A ", term("chart"), " states a design, and is verified against the code."];
    return {
      title: "Charts",
      content: [heading("Charts", lead), charts.length > 0 ? list(charts, row) : note("The project has none.")],
    };
  }
  const canvas = chartCanvas(null);
  canvas.draw(chart.drawing, failing(chart.verdict), []);
  const verdict = section("Verdict", chart.verdict && verdictList(chart.verdict), problemList(chart.problems));
  return {
    title: `Chart ${key}`,
    content: [heading(key, chart.drawing.summary), chart.verdict && conclusion(chart.verdict), canvas.element, verdict],
  };
}
