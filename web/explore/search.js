// One search over everything that has a view.

import { address, elementLink, link, placeLink } from "../address.js";
import { h } from "../dom.js";
import { censusIfAny, loadProgram } from "../model.js";
import { ask, isReport } from "../server.js";
import { heading, list, section } from "../widgets.js";
import { count, numeral, short } from "../words.js";

/** The server sends no more. */
const MEMBERS_FOUND = 200;

/** @type {ViewMaker} */
export async function searchView({ key }, signal) {
  const typed = key
    .trim()
    .toLowerCase()
    .replace(/\.java$/, "")
    .replaceAll("$", ".");
  if (!typed) return { title: "Search", content: heading("Search", "Type a part of any name.") };
  const [program, census] = await Promise.all([loadProgram(), censusIfAny()]);
  const [members, documents, relations] = isReport
    ? [[], [], []]
    : await Promise.all([
        ask("membersNamed", { text: key }, signal),
        ask("documents", {}, signal),
        ask("relations", {}, signal),
      ]);
  let total = 0;

  /**
   * Those whose short names start with the text come first, and of those the shortest.
   * @template T @param {string} title @param {T[]} items @param {(it: T) => string} nameOf @param {(it: T) => Content} row
   */
  function found(title, items, nameOf, row, isFiltered = false) {
    const fitting = items.filter((it) => isFiltered || nameOf(it).toLowerCase().replaceAll("$", ".").includes(typed));
    const ranked = fitting.map((it) => {
      const name = short(nameOf(it)).toLowerCase();
      return {
        it,
        rank: isFiltered ? 0 : (name.startsWith(typed) ? 0 : name.includes(typed) ? 500 : 1000) + name.length,
      };
    });
    ranked.sort((left, right) => left.rank - right.rank);
    total += ranked.length;
    return (
      ranked.length > 0 &&
      section(
        [title, h("span", "faint", ` ${numeral(ranked.length)}`)],
        list(ranked, ({ it }) => row(it), 10),
      )
    );
  }

  const faint = (/** @type {string} */ text) => h("span", "faint", text);
  const instances = census?.instances.filter((it) => !it.isWeak) ?? [];
  const sections = [
    found(
      "Classes",
      program.classes,
      (it) => it.name,
      (it) => [elementLink(it.name), faint(it.package)],
    ),
    found(
      "Patterns",
      census?.patterns ?? [],
      (it) => it.title,
      (it) => link(address("pattern", it.id), it.title),
    ),
    found(
      "Instances",
      instances,
      (it) => it.title,
      (it) => [link(address("instance", it.id), it.title), faint(census?.titleOf(it.pattern) ?? "")],
    ),
    found(
      members.length < MEMBERS_FOUND ? "Methods and fields" : "The first methods and fields",
      members,
      (it) => it.element,
      (it) => [elementLink(it.element), placeLink(it)],
      true,
    ),
    found(
      "Packages",
      program.packages,
      (it) => it,
      (it) => link(address("structure", it), it),
    ),
    found(
      "Modules",
      program.modules,
      (it) => it,
      (module) => link(address("structure", "", { module }), module),
    ),
    found(
      "Charts and rule files",
      documents,
      (it) => it.name,
      ({ name }) => link(address(name.endsWith(".dl") ? "ask" : "draw", name), name),
    ),
    found(
      "Relations",
      relations,
      (it) => it.name,
      ({ name, columns, meaning }) => {
        const goal = `${name}(${columns.join(", ")})`;
        return [
          link(address("ask", "", { q: goal, show: "table" }), h("code", "", goal)),
          faint(meaning.replace(/[{}]/g, "")),
        ];
      },
    ),
  ];
  return {
    title: `Search for ${key}`,
    content: [heading(`Search for “${key}”`, count(total, "result")), h("div", "columns", sections)],
    watches: ["program", "patterns"],
  };
}
