// The chosen shape or arrow, and the values of all variables.

import { h } from "../dom.js";
import { button, checkbox, field, note, section, select, term } from "../widgets.js";
import { short } from "../words.js";
import { keyOf } from "./geometry.js";
import { KINDS } from "./palette.js";

/** @typedef {{edit: (edit: Record<string, unknown>) => unknown, remove: (key: string) => unknown, assign: (variable: Variable) => unknown}} Actions */

/** @param {Shape} shape @param {Drawing} drawing @param {Actions} actions */
function shapeForm({ names }, drawing, { edit, remove }) {
  const variable = drawing.variables.find((it) => it.name === names[0] && !it.isConstant);
  const name = h("input", { id: "shape-name", value: names[0], spellcheck: "false" });
  name.onchange = () => edit({ edit: "rename", variable: names[0], name: name.value.trim() });
  const domains = variable && [...new Set([...KINDS.map((it) => it.domain), "Method", variable.domain])];
  const marks = drawing.formulas.filter(
    (it) => it.shapes.length === 1 && keyOf(it.shapes[0]) === keyOf(names) && it.relation && it.relation !== "Method",
  );
  return [
    variable && field("Name", name),
    variable &&
      domains &&
      field(
        "Kind",
        select("shape-kind", domains, variable.domain, (domain) =>
          edit({ edit: "redeclare", variable: names[0], domain }),
        ),
      ),
    h(
      "div",
      "toolbar",
      marks.map((it) => button(`Remove ▽ ${it.relation}`, () => remove(`(${it.number})`))),
      button(names.length > 1 ? `Take off ${names[1]}` : "Delete", () => remove(keyOf(names)), { id: "delete" }),
      names.length > 1 && button(`Delete ${names[0]}`, () => remove(names[0])),
    ),
  ];
}

/** @param {Formula} formula @param {Relation[]} relations @param {Actions} actions */
function arrowForm({ number, relation, isClosure, isIsomorphic, dimensions, text }, relations, { edit, remove }) {
  const restate = (/** @type {Record<string, unknown>} */ change) =>
    edit({ edit: "restate", formula: number, relation, isClosure, isIsomorphic, isReversed: false, ...change });
  const names = relations.filter((it) => it.to.length > 0).map((it) => it.name);
  const canPair = dimensions[0] > 0 && dimensions[0] === dimensions[1];
  return [
    h("p", "", h("code", "", text)),
    field(
      "Relation",
      select("arrow-relation", names, relation ?? "", (name) => restate({ relation: name })),
    ),
    canPair && checkbox("isomorphic", "One to one", isIsomorphic, (is) => restate({ isIsomorphic: is })),
    checkbox("closure", "In any number of steps", isClosure, (is) => restate({ isClosure: is })),
    h(
      "div",
      "toolbar",
      button("Reverse", () => restate({ isReversed: true }), { id: "reverse" }),
      button("Delete", () => remove(`(${number})`), { id: "delete" }),
    ),
  ];
}

/** @param {string[]} names */
export function valueText(names) {
  const shown = names
    .slice(0, 3)
    .map((it) => short(it.endsWith(")") && !it.includes("#") ? `#${it}` : it).replace(/^#/, ""));
  return shown.join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}

/** @param {Drawing} drawing @param {string} chosen @param {Relation[]} relations @param {Actions} actions */
export function inspector(drawing, chosen, relations, actions) {
  const shape = drawing.shapes.find((it) => keyOf(it.names) === chosen);
  const formula = drawing.formulas.find((it) => `(${it.number})` === chosen && it.shapes.length === 2);
  const row = (/** @type {Variable} */ it) => {
    const value = it.value.length > 0 ? `${it.selection ? `${it.selection} of ` : ""}${valueText(it.value)}` : "Pick…";
    const attributes = {
      id: `assign-${it.name}`,
      class: it.value.length > 0 ? "value" : "value open",
      disabled: it.dimension > 1,
    };
    return button([h("span", "name", it.name), h("span", "", value)], () => actions.assign(it), attributes);
  };
  const variables = drawing.variables.filter((it) => !it.isConstant);
  return [
    shape && section(chosen, shapeForm(shape, drawing, actions)),
    formula && section(`Formula ${chosen}`, arrowForm(formula, relations, actions)),
    section(
      term("assignment", "Assignment"),
      variables.map(row),
      variables.length === 0 && note("Put a shape on the sheet to begin."),
    ),
  ];
}
