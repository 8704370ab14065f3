// Lines of a source file, where names are links and roles are marked.

import { address, elementAddress, placeLink } from "../address.js";
import { h } from "../dom.js";
import { classOf, groups, simpleName, spaced } from "../words.js";
import { piecesByLine } from "./highlight.js";

const MARKS_ON_A_LINE = 3;

/** @param {string} file @param {SourceData} source @param {import("../model.js").Census | null} census */
export function codeOf(file, source, census) {
  const lines = piecesByLine(source.lines, file.endsWith(".java"));
  const [mentions, declarations] = [source.mentions, source.declarations].map((all) => groups(all, ([line]) => line));
  const classes = groups(
    Object.keys(source.targets).filter((it) => !it.includes("#")),
    simpleName,
  );
  const parts = census?.partsOf(new Set(source.declarations.map(([, element]) => classOf(element)))) ?? [];
  const roles = groups(
    parts.filter((part) => !part.instance.isWeak),
    (part) => part.player.element,
  );

  /** @param {import("./highlight.js").Piece} piece @param {number} line */
  function draw({ text, kind }, line) {
    if (!["word", "call", "type"].includes(kind)) return kind ? h("span", kind, text) : text;
    const named = (/** @type {typeof mentions} */ all) => all.get(line)?.find(([, it]) => simpleName(it) === text)?.[1];
    const [declared, sameName] = [named(declarations), classes.get(text)];
    if (declared) return h("a", { href: elementAddress(declared), class: `${kind} declared`, title: declared }, text);
    const target = named(mentions) ?? (sameName?.length === 1 ? sameName[0] : undefined);
    if (!target) return kind === "word" ? text : h("span", kind, text);
    const [home, homeLine] = source.targets[target];
    return placeLink({ file: home, line: homeLine }, h("span", { class: kind, title: target }, text));
  }

  /** @param {number} line */
  function marks(line) {
    const own = declarations.get(line)?.flatMap(([, element]) => roles.get(element) ?? []) ?? [];
    const kinds = [...groups(own, (part) => `${census?.titleOf(part.instance.pattern)}: ${spaced(part.role)}`)];
    const mark = (/** @type {string} */ href, /** @type {string} */ label) => h("a", { href, class: "role" }, label);
    const shown = kinds
      .slice(0, MARKS_ON_A_LINE)
      .map(([label, [first, second]]) =>
        mark(second ? elementAddress(first.player.element) : address("instance", first.instance.id), label),
      );
    const more = kinds.length - shown.length;
    return [shown, more > 0 && mark(elementAddress(own[0].player.element), `and ${more} more`)];
  }

  /** @param {number} line from 1 @param {boolean} isMarked */
  return (line, isMarked) =>
    h(
      "div",
      { class: isMarked ? "line marked" : "line", "data-line": line },
      h(
        "code",
        "",
        lines[line - 1]?.map((piece) => draw(piece, line)),
      ),
      marks(line),
    );
}

/** With a mark wherever lines are left out. @param {number[]} numbers @param {(line: number) => Node} draw */
export const withGaps = (numbers, draw) =>
  numbers.map((line, at) => [at > 0 && numbers[at - 1] !== line - 1 && h("div", "line gap", "⋮"), draw(line)]);
