// The lines of a player that matter to an instance.

import { h } from "../dom.js";
import { ask } from "../server.js";
import { note } from "../widgets.js";
import { codeOf, withGaps } from "./code.js";

/** `src/render/page/report.rs` keeps as many. */
const METHOD_LINES = 14;
const HEAD_LINES = 4;

/** @param {number} first @param {number} last */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/**
 * A short method is shown whole. Of a long one, the head and each line of `keyLines` with its neighbours.
 * @param {import("../model.js").Player} player @param {number[]} keyLines of the player's file
 */
export async function excerpt({ element, file, line, last }, keyLines) {
  const source = await ask("source", { file }).catch(() => null);
  if (!source) return note("Its source is not at hand.");
  const isMethod = element.endsWith(")");
  const headEnd = range(line, line + HEAD_LINES - 1).find((at) => /[{;]/.test(source.lines[at - 1] ?? ";")) ?? line;
  const keys = isMethod ? keyLines.filter((at) => at >= line && at <= last) : [];
  const start = isMethod && (last - line < METHOD_LINES || keys.length === 0);
  const opening = range(line, start ? Math.min(Math.max(line, last), line + METHOD_LINES - 1) : headEnd);
  const around = keys.flatMap((at) => range(Math.max(line, at - 1), Math.min(last, at + 1)));
  const shown = [...new Set([...opening, ...around])].sort((left, right) => left - right);
  const draw = codeOf(file, source, null);
  const isCut = isMethod && shown[shown.length - 1] < last;
  const lines = withGaps(shown, (at) => draw(at, keys.includes(at)));
  return h("div", "code excerpt", lines, isCut && h("div", "line gap", "⋮"));
}
