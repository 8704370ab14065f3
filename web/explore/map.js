// Boxes in rows, each above those that it uses. Pointing at one shows all of its arrows.

import { fill, h, svg } from "../dom.js";
import { term } from "../widgets.js";

/** More arrows than this hide more than they show. */
const ARROWS_AT_REST = 90;

/** @typedef {{label: string, detail: string, href: string, title: string}} Box */

/** @param {Element} from @param {Element} to @param {DOMRect} origin @param {string} tone */
function arrow(from, to, origin, tone) {
  const [a, b] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
  const [isDown, isUp] = [b.top >= a.bottom, b.bottom <= a.top];
  const nearest = (/** @type {DOMRect} */ own, /** @type {DOMRect} */ other) => {
    const [middle, room] = [own.left + own.width / 2, own.width / 2 - 14];
    return middle + Math.max(-room, Math.min(room, (other.left + other.width / 2 - middle) * 0.4)) - origin.left;
  };
  const [x1, x2] = [nearest(a, b), nearest(b, a)];
  // Between neighbours, an arrow to the right arches above them and one to the left below.
  const [leaves, arrives] = isDown ? [1, -1] : isUp ? [-1, 1] : x2 > x1 ? [-1, -1] : [1, 1];
  const y1 = (leaves > 0 ? a.bottom : a.top) - origin.top;
  const y2 = (arrives > 0 ? b.bottom : b.top) - origin.top;
  const pull = Math.max(20, Math.min(60, Math.abs(y2 - y1) / 2));
  const curve = `M${x1} ${y1}C${x1} ${y1 + leaves * pull} ${x2} ${y2 + arrives * pull} ${x2} ${y2 + arrives * 6}`;
  return svg(
    "g",
    tone,
    svg("path", { d: curve }),
    svg("path", { class: "tip", d: `M${x2} ${y2}l-4 ${arrives * 7}h8z` }),
  );
}

/** @param {Map<string, Box>} boxes @param {import("./levels.js").Graph} graph @param {ReturnType<typeof import("./levels.js").levels>} layout */
export function dependencyMap(boxes, graph, { rows, arrows }) {
  const overlay = svg("svg", { "aria-hidden": "true" });
  /** @type {Map<string | string[], HTMLElement>} */
  const elements = new Map();

  /** @param {string | null} focus */
  function draw(focus) {
    const origin = map.getBoundingClientRect();
    const between = (/** @type {string | string[]} */ from, /** @type {string | string[]} */ to, tone = "") =>
      arrow(elements.get(from) ?? map, elements.get(to) ?? map, origin, tone);
    const used = focus === null ? [] : [...(graph.get(focus) ?? [])];
    const users = [...graph].filter(([, targets]) => focus !== null && targets.has(focus)).map(([user]) => user);
    const near = new Set([focus, ...used, ...users]);
    for (const key of boxes.keys()) elements.get(key)?.classList.toggle("far", focus !== null && !near.has(key));
    map.classList.toggle("focused", focus !== null);
    if (focus === null) fill(overlay, arrows.length <= ARROWS_AT_REST && arrows.map(([from, to]) => between(from, to)));
    else
      fill(
        overlay,
        used.map((it) => between(focus, it, "out")),
        users.map((it) => between(it, focus, "in")),
      );
  }

  /** @param {string} key */
  function box(key) {
    const { label, detail, href, title } = /** @type {Box} */ (boxes.get(key));
    const [on, off] = [() => draw(key), () => draw(null)];
    const events = { onmouseenter: on, onfocus: on, onmouseleave: off, onblur: off };
    const element = h("a", { href, title, class: "box", ...events }, h("b", "", label), h("span", "", detail));
    elements.set(key, element);
    return element;
  }

  /** @param {string[]} members */
  function group(members) {
    const label = h("div", "label", term("cycle", `cycle of ${members.length}`));
    const element = members.length === 1 ? box(members[0]) : h("div", "tangle", label, members.map(box));
    elements.set(members, element);
    return element;
  }

  const map = h(
    "div",
    "map",
    overlay,
    rows.map((row) => h("div", "level", row.map(group))),
  );
  new ResizeObserver(() => draw(null)).observe(map);
  return map;
}
