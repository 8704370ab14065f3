// The palette, the sheet and the inspector, and what their gestures mean for a chart.

import { fill, h, keepingFocus } from "../dom.js";
import { chartCanvas } from "./canvas.js";
import { freePlace, keyOf, layoutOf } from "./geometry.js";
import { inspector } from "./inspector.js";
import { palette, SUPERIMPOSE } from "./palette.js";
import { pick } from "./picker.js";
import { meaningOf } from "./session.js";

/** @param {Relation | null} tool @param {Shape | undefined} first */
function nextStep(tool, first) {
  if (!tool) return "Drag a shape onto the sheet, and a signature onto a class. Pick a relation, then its two ends.";
  if (first) return `${keyOf(first.names)} ${tool.verb} … choose a ${tool.to.join(" or ")}. Escape gives up.`;
  return `${tool.name}: choose the ${tool.from.join(" or ")} that ${tool.verb}${tool.to.length > 0 ? " another" : ""}.`;
}

/**
 * @param {import("./session.js").Session} session @param {Relation[]} relations
 * @param {(work: Promise<unknown>) => Promise<void>} attempt draws the outcome of a change, or why it was refused
 */
export function chartBoard(session, relations, attempt) {
  const [side, hint] = [h("div", "inspector"), h("p", { class: "note hint", role: "status" })];
  /** @type {Relation | null} */
  let tool = null;
  /** With a tool in hand, the shape that was chosen is where the relation starts. */
  let chosen = "";
  let inspected = "";
  /** @type {Set<number>} */
  let failing = new Set();
  const shapeAt = (/** @type {string} */ key) => session.drawing.shapes.find((it) => keyOf(it.names) === key);
  const edit = (/** @type {Record<string, unknown>} */ one) => attempt(session.edit(() => ({ edits: [one] })));

  /** @param {Relation} relation @param {Shape[]} shapes */
  function relate(relation, shapes) {
    const names = shapes.map((it) => it.names);
    const method = [names[0][0], names[1]?.at(-1) ?? ""];
    const key = relation === SUPERIMPOSE ? keyOf(method) : keyOf(names[0]);
    tool = null;
    if (relation === SUPERIMPOSE && shapeAt(key)) return draw();
    const stated =
      relation === SUPERIMPOSE ? { relation: "Method", shapes: [method] } : { relation: relation.name, shapes: names };
    const work = session
      .edit(() => ({ edits: [{ edit: "relate", ...stated }] }))
      .then(() => {
        chosen =
          stated.shapes.length === 2 ? `(${session.drawing.formulas.findLast((it) => it.relation)?.number})` : key;
      });
    attempt(work);
  }

  /** @param {string} key */
  function remove(key) {
    chosen = "";
    const shape = shapeAt(key)?.names;
    edit(shape ? { edit: "remove", shape } : { edit: "retract", formula: Number(key.slice(1, -1)) });
    canvas.element.querySelector("div")?.focus();
  }

  const canvas = chartCanvas({
    remove,
    choose(key) {
      const [first, shape] = [shapeAt(chosen), shapeAt(key)];
      if (tool && shape && (first || tool.to.length === 0))
        return relate(tool, first && tool.to.length > 0 ? [first, shape] : [shape]);
      if (!shape) tool = null;
      chosen = key;
      draw();
    },
    join(from, to) {
      const [first, second] = [shapeAt(from), shapeAt(to)];
      const superimposes =
        first?.form === "ellipse" && second && (second.form !== "ellipse" || second.names.length > 1);
      const relation = tool?.to.length ? tool : superimposes && SUPERIMPOSE;
      if (relation && first && second) relate(relation, [first, second]);
      return Boolean(relation);
    },
    isMovable: (key) => !tool && shapeAt(key)?.names.length === 1,
    move(shapes) {
      session.drawing = { ...session.drawing, shapes };
      draw();
      attempt(session.edit(() => ({ edits: [], places: layoutOf(shapes) })));
    },
  });

  /** @param {import("./palette.js").Kind} kind @param {MouseEvent} [drop] */
  function add({ domain, stem, form }, drop) {
    const place = drop && canvas.dropPlace(drop);
    if (place === null) return;
    const host = form === "ellipse" && shapeAt(place?.key ?? "");
    const plan = (/** @type {Drawing} */ { variables, shapes }) => {
      let number = 1;
      while (variables.some((it) => it.name === `${stem}${number}`)) number += 1;
      const name = `${stem}${number}`;
      const method =
        host && (host.form !== "ellipse" || host.names.length > 1) ? [name, host.names.at(-1) ?? ""] : null;
      [chosen, tool] = [keyOf(method ?? [name]), null];
      const superimposed = method ? [{ edit: "relate", relation: "Method", shapes: [method] }] : [];
      return {
        edits: [{ edit: "declare", name, domain }, ...superimposed],
        places: { [name]: place?.point ?? freePlace(shapes) },
      };
    };
    attempt(session.edit(plan)).then(() => {
      const name = document.getElementById("shape-name");
      if (name instanceof HTMLInputElement) name.select();
      name?.focus({ preventScroll: true });
    });
  }

  const tools = palette(relations, add, (picked) => {
    [tool, chosen] = [tool === picked ? null : picked, ""];
    draw();
  });

  /** @type {import("./inspector.js").Actions} */
  const actions = {
    remove,
    edit(one) {
      const renamed = shapeAt(chosen)?.names.map((it) =>
        one.edit === "rename" && it === one.variable ? `${one.name}` : it,
      );
      const work = session
        .edit(() => ({ edits: [one] }))
        .then(() => {
          if (renamed && !shapeAt(chosen)) chosen = keyOf(renamed);
        });
      attempt(work);
    },
    assign: (variable) => attempt(assign(variable)),
  };

  /** What is offered depends on the values before, which may still be on their way. @param {Variable} variable */
  async function assign(variable) {
    const value = await pick(await session.inTurn(async () => session.drawing), variable);
    if (value) await session.edit(() => ({ edits: [{ edit: "assign", variable: variable.name, ...value }] }));
  }

  function draw(failed = failing) {
    failing = failed;
    tools.show(tool);
    canvas.draw(session.drawing, failing, [chosen]);
    hint.textContent = nextStep(tool, shapeAt(chosen));
    // A new form would cut short the name that is being typed.
    const subject = chosen + meaningOf(session.drawing);
    if (subject === inspected && document.activeElement?.id === "shape-name") return;
    inspected = subject;
    keepingFocus(() => fill(side, inspector(session.drawing, chosen, relations, actions)));
  }

  const element = h("div", "board", tools.element, h("div", "", canvas.element, hint), side);
  element.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    [tool, chosen] = [null, ""];
    draw();
  };
  return { element, draw };
}
