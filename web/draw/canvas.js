// The sheet that a chart is drawn on. It turns the mouse and the keyboard into the same few gestures.

import { fill, keepingFocus, svg } from "../dom.js";
import { frame } from "../figure.js";
import { hostOf, keyOf } from "./geometry.js";
import { chartElements } from "./shapes.js";

const MARGIN = 30;
const LEAST = { right: 760, bottom: 560 };
const NUDGE = 20;
/** A press that moves less than this is a click. */
const SLACK = 5;

/** @typedef {import("./geometry.js").Point} Point */
/**
 * @typedef {object} Gestures
 * @property {(key: string) => void} choose an empty key stands for the sheet
 * @property {(from: string, to: string) => boolean} join one shape was dropped on another; false if that means nothing
 * @property {(key: string) => boolean} isMovable
 * @property {(shapes: Shape[]) => void} move
 * @property {(key: string) => void} remove
 */

/** @param {Shape[]} shapes @param {string} host @param {Point} by */
const shifted = (shapes, host, [x, y]) =>
  shapes.map((it) => (hostOf(it) === host ? { ...it, x: it.x + x, y: it.y + y } : it));

/** @param {Gestures | null} gestures null for a chart that is only looked at */
export function chartCanvas(gestures) {
  const sheet = svg("svg", { class: "chart", viewBox: "0 0 1 1", role: "group", "aria-label": "Shapes and arrows" });
  const { element, port, resize } = frame(sheet, "The chart");
  /** @type {{drawing: Drawing, marks: import("./shapes.js").Marks} | null} */
  let shown = null;

  /** @param {Drawing} drawing @param {Set<number>} failing @param {string[]} chosen */
  function draw(drawing, failing, chosen) {
    shown = { drawing, marks: { failing, chosen, isLive: gestures !== null } };
    const { elements, bounds } = chartElements(drawing, shown.marks);
    // A sheet that is drawn on keeps its corner, so that nothing jumps.
    const [left, top] = [bounds.left, bounds.top].map((it) => (gestures ? Math.min(0, it - MARGIN) : it - MARGIN));
    const [right, bottom] = [
      Math.max(bounds.right + MARGIN, gestures ? LEAST.right : 0),
      Math.max(bounds.bottom + MARGIN, gestures ? LEAST.bottom : 0),
    ];
    sheet.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
    keepingFocus(() => fill(sheet, elements));
    resize();
  }

  /** @param {MouseEvent} event @returns {Point} */
  function pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(sheet.getScreenCTM()?.inverse());
    return [Math.round(x), Math.round(y)];
  }

  const keyAt = (/** @type {EventTarget | null} */ target) =>
    (target instanceof Element && target.closest("g[data-key]")?.getAttribute("data-key")) || "";
  const shapeAt = (/** @type {string} */ key) => shown?.drawing.shapes.find((it) => keyOf(it.names) === key);
  /** The topmost shape under the pointer. @param {MouseEvent} event @param {string} except */
  const dropTarget = (event, except = "") =>
    document
      .elementsFromPoint(event.clientX, event.clientY)
      .map(keyAt)
      .find((it) => it !== except && shapeAt(it));

  /** @param {PointerEvent} press @param {Gestures} on */
  function drag(press, on) {
    const [key, start, before, ending] = [keyAt(press.target), pointOf(press), shown, new AbortController()];
    const shape = shapeAt(key);
    if (!before) return;
    let shapes = before.drawing.shapes;
    const isClick = (/** @type {MouseEvent} */ it) =>
      Math.hypot(it.clientX - press.clientX, it.clientY - press.clientY) < SLACK;
    const restore = () => draw(before.drawing, before.marks.failing, before.marks.chosen);
    const band = svg("path", "band");
    const follow = (/** @type {PointerEvent} */ event) => {
      if (!shape || isClick(event)) return;
      const [x, y] = pointOf(event);
      if (!on.isMovable(key)) {
        band.setAttribute("d", `M${start}L${x} ${y}`);
        return sheet.append(band);
      }
      shapes = shifted(before.drawing.shapes, hostOf(shape), [x - start[0], y - start[1]]);
      fill(sheet, chartElements({ ...before.drawing, shapes }, before.marks).elements);
    };
    const release = (/** @type {PointerEvent} */ event) => {
      ending.abort();
      if (event.type === "pointercancel") return restore();
      if (isClick(event)) return on.choose(key);
      const target = dropTarget(event, key);
      if (!shape || (target && on.join(key, target)) || !on.isMovable(key)) restore();
      else on.move(shapes);
    };
    addEventListener("pointermove", follow, { signal: ending.signal });
    addEventListener("pointerup", release, { signal: ending.signal });
    addEventListener("pointercancel", release, { signal: ending.signal });
  }

  /** @param {KeyboardEvent} event @param {Gestures} on */
  function press(event, on) {
    /** @type {Record<string, Point>} */
    const steps = { ArrowLeft: [-NUDGE, 0], ArrowRight: [NUDGE, 0], ArrowUp: [0, -NUDGE], ArrowDown: [0, NUDGE] };
    const [key, step] = [keyAt(event.target), steps[event.key]];
    const shape = shapeAt(key);
    if (!key || !shown) return;
    if (event.key === "Enter" || event.key === " ") on.choose(key);
    else if (event.key === "Delete" || event.key === "Backspace") on.remove(key);
    else if (step && shape) on.move(shifted(shown.drawing.shapes, hostOf(shape), step));
    else return;
    event.preventDefault();
  }

  if (gestures) {
    element.classList.add("sheet");
    sheet.setAttribute("preserveAspectRatio", "xMinYMin");
    sheet.onpointerdown = (event) => event.button === 0 && drag(event, gestures);
    sheet.onkeydown = (event) => press(event, gestures);
  }
  /** Where the pointer is on the sheet, and on which shape; null if it is elsewhere. @param {MouseEvent} event */
  const dropPlace = (event) =>
    document.elementsFromPoint(event.clientX, event.clientY).includes(port)
      ? { point: pointOf(event), key: dropTarget(event) }
      : null;
  return { element, draw, dropPlace };
}
