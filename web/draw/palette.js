// The vocabulary of a chart: shapes to put on the sheet, and tools that relate them.

import { h, svg } from "../dom.js";
import { button } from "../widgets.js";
import { outline } from "./shapes.js";

/** @typedef {{domain: string, label: string, form: Shape["form"], stem: string}} Kind */

/** @type {Kind[]} */
export const KINDS = [
  { domain: "Class", label: "Class", form: "box", stem: "class" },
  { domain: "P(Class)", label: "Set of classes", form: "box", stem: "Classes" },
  { domain: "Signature", label: "Signature", form: "ellipse", stem: "signature" },
  { domain: "P(Signature)", label: "Set of signatures", form: "ellipse", stem: "Signatures" },
  { domain: "Hierarchy", label: "Hierarchy", form: "triangle", stem: "Hierarchy" },
  { domain: "P(Hierarchy)", label: "Set of hierarchies", form: "triangle", stem: "Hierarchies" },
];

/** Superimposing says that the method is there. @type {Relation} */
export const SUPERIMPOSE = { name: "Superimpose", from: ["signature"], to: ["class"], verb: "is a method of" };

/** @param {Kind} kind */
function icon({ form, domain }) {
  const shape = { form, x: 14, y: 10, width: 24, height: 16 };
  const parts = [domain.startsWith("P(") && outline(shape, "shadow-1", 3), outline(shape, "face")];
  return svg("svg", { class: "chart icon", viewBox: "0 0 31 23", "aria-hidden": "true" }, parts);
}

/** A click puts the shape in a free place, and a drag where it ends. @param {Kind} kind @param {(kind: Kind, drop?: MouseEvent) => void} add */
function shapeButton(kind, add) {
  const element = button([icon(kind), kind.label], () => add(kind), { class: "stencil", "data-domain": kind.domain });
  element.onpointerdown = () => {
    const [ghost, ending] = [h("div", "ghost", icon(kind)), new AbortController()];
    const follow = (/** @type {PointerEvent} */ { clientX, clientY }) => {
      ghost.style.translate = `${clientX}px ${clientY}px`;
      document.body.append(ghost);
    };
    const release = (/** @type {PointerEvent} */ event) => {
      ending.abort();
      ghost.remove();
      const isAway = !document.elementsFromPoint(event.clientX, event.clientY).includes(element);
      if (event.type === "pointerup" && isAway) add(kind, event);
    };
    addEventListener("pointermove", follow, { signal: ending.signal });
    addEventListener("pointerup", release, { signal: ending.signal });
    addEventListener("pointercancel", release, { signal: ending.signal });
  };
  return element;
}

/** @param {Relation[]} relations @param {(kind: Kind, drop?: MouseEvent) => void} add @param {(tool: Relation) => void} pick */
export function palette(relations, add, pick) {
  const tools = [SUPERIMPOSE, ...relations].map((tool) => {
    const sign = tool === SUPERIMPOSE ? "⊗" : tool.to.length > 0 ? "→" : "▽";
    const label = [h("span", { class: "sign", "aria-hidden": "true" }, sign), tool.name];
    const title = `A ${tool.from.join(" or ")} ${tool.verb}${tool.to.length > 0 ? ` a ${tool.to.join(" or ")}` : ""}`;
    return {
      tool,
      element: button(label, () => pick(tool), { "data-tool": tool.name, "aria-pressed": "false", title }),
    };
  });
  const group = (/** @type {string} */ label, /** @type {Content} */ content) =>
    h("div", { role: "group", "aria-label": label }, content);
  return {
    element: h(
      "div",
      "palette",
      group(
        "Shapes",
        KINDS.map((it) => shapeButton(it, add)),
      ),
      group(
        "Relations",
        tools.map((it) => it.element),
      ),
    ),
    /** @param {Relation | null} chosen */
    show(chosen) {
      for (const { tool, element } of tools) element.ariaPressed = `${tool === chosen}`;
    },
  };
}
