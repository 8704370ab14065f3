// A class: its roles, its place in the hierarchy, its members' callers and its dependencies.

import { address, elementLink, link, placeLink } from "../address.js";
import { h } from "../dom.js";
import { censusIfAny, loadProgram } from "../model.js";
import { ask, isReport } from "../server.js";
import { heading, list, note, section, table, tag, term, unfolding } from "../widgets.js";
import { count, decimal, groups, memberOf, short, spaced } from "../words.js";
import { trail } from "./structure.js";

/** @typedef {import("../model.js").Use} Use @typedef {import("../model.js").Part} Part */

/** @param {import("../model.js").Census} census @param {string} name */
function roles(census, name) {
  const all = [...groups(census.partsOf(new Set([name])), (part) => part.instance).values()];
  const played = (/** @type {Part[]} */ parts) =>
    [...groups(parts, (part) => part.role)].map(([role, own]) => {
      const members = own
        .filter((part) => part.player.element !== name)
        .map(({ player }) => short(`#${memberOf(player.element)}`).slice(1));
      const more = members.length > 3 ? ` and ${members.length - 3} more` : "";
      return h(
        "div",
        "",
        spaced(role),
        members.length > 0 && h("span", "faint", ` ${members.slice(0, 3).join(", ")}${more}`),
      );
    });
  const rows = (/** @type {Part[][]} */ some) =>
    table(["Pattern", "Instance", term("role", "Role"), "Confidence"], some, (parts) => {
      const { pattern, id, title, confidence } = parts[0].instance;
      return [census.titleOf(pattern), link(address("instance", id), title), played(parts), decimal(confidence)];
    });
  const [weak, strong] = [true, false].map((isWeak) => all.filter((parts) => parts[0].instance.isWeak === isWeak));
  return [
    strong.length > 0 ? rows(strong) : note("It plays no role in a pattern that was found."),
    weak.length > 0 && unfolding("weak", count(weak.length, "weak candidate"), () => rows(weak)),
  ];
}

/** @param {Answers["members"]} members @param {string} chosen */
function memberList(members, chosen) {
  const isChosen = (/** @type {Member} */ it) => memberOf(it.element) === chosen;
  return list(
    [...members.filter(isChosen), ...members.filter((it) => !isChosen(it))],
    (it) => {
      const name = h("span", "name", short(`#${memberOf(it.element)}`).slice(1));
      const uses = count(it.uses, it.element.endsWith(")") ? "call" : "use");
      const body = () => [
        note(
          "Declared at ",
          placeLink(it),
          it.uses > it.users.length && `. These are the first ${it.users.length} of its ${uses}.`,
        ),
        list(it.users, (user) => [elementLink(user.element), placeLink(user)], 20),
      ];
      return unfolding(it.element, [name, h("span", "faint", uses)], body, isChosen(it));
    },
    30,
  );
}

/** @param {string} title @param {Use[]} uses @param {"from" | "to"} end */
function useList(title, uses, end) {
  const order = (/** @type {Use} */ a, /** @type {Use} */ b) =>
    Number(a[end].isTest) - Number(b[end].isTest) || b.count - a.count;
  const row = (/** @type {Use} */ use) => [
    h("span", "", elementLink(use[end].name), " ", use[end].isTest && tag("test")),
    placeLink({ file: use.from.file, line: use.line }, h("span", "place", count(use.count, "use"))),
  ];
  return section(`${title} ${count(uses.length, "class")}`, list([...uses].sort(order), row, 15));
}

/** @type {ViewMaker} */
export async function classView({ key: name, options }, signal) {
  const [program, census] = await Promise.all([loadProgram(), censusIfAny()]);
  const it = program.byName.get(name);
  const members = it && !isReport ? await ask("members", { class: name }, signal) : [];
  const subtypes =
    it?.subtypes ?? program.classes.filter((one) => one.supertypes.includes(name)).map((one) => one.name);
  const above = new Set(it?.supertypes);
  for (const supertype of above) for (const next of program.byName.get(supertype)?.supertypes ?? []) above.add(next);
  const relative = (/** @type {string} */ other) => [
    elementLink(other),
    h("span", "faint", program.byName.get(other)?.kind ?? "library"),
  ];
  const lead = it
    ? [`${it.kind} ${name} `, it.isTest && tag("test code")]
    : `${name} is not part of the analysed code.`;
  return {
    title: short(name),
    content: [
      it && trail(program.modules.length > 1 ? it.module : "", it.package),
      heading(short(name), lead, it && placeLink(it, h("span", "button", "Source"))),
      section("Roles", census ? roles(census, name) : note("Patterns are still being looked for.")),
      h(
        "div",
        "columns",
        members.length > 0 && section("Members and their callers", memberList(members, options.member)),
        h(
          "div",
          "",
          above.size > 0 && section(count(above.size, "supertype"), list([...above], relative, 15)),
          subtypes.length > 0 && section(count(subtypes.length, "direct subtype"), list(subtypes, relative, 15)),
        ),
        it && [useList("Used by", it.users, "from"), useList("Uses", it.uses, "to")],
      ),
    ],
    watches: ["program", "patterns"],
  };
}
