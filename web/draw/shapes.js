// A chart in the notation of LePUS3, as elements of SVG.

import { svg } from "../dom.js";
import { keyOf, routes } from "./geometry.js";

const SHADOW = 4;

/** @typedef {{failing: Set<number>, chosen: string[], isLive: boolean}} Marks */

/** @param {Pick<Shape, "form" | "x" | "y" | "width" | "height">} shape @param {string} name of its class @param {number} shift */
export function outline({ form, x, y, width, height }, name, shift = 0) {
  const [cx, cy, rx, ry] = [x + shift, y + shift, width / 2, height / 2];
  if (form === "ellipse") return svg("ellipse", { class: name, cx, cy, rx, ry });
  if (form === "box") return svg("rect", { class: name, x: cx - rx, y: cy - ry, width, height });
  return svg("polygon", { class: name, points: `${cx},${cy - ry} ${cx + rx},${cy + ry} ${cx - rx},${cy + ry}` });
}

/** The sizes are those by which the server measured it. @param {Shape} shape */
function texts({ caption, label, details, x, y, textX, textY }) {
  const lines = [caption, label, details].flatMap((text, at) =>
    text
      .split("\n")
      .filter(Boolean)
      .map((line) => ({ line, size: at === 1 ? 14 : 11 })),
  );
  let top = y + textY - lines.reduce((sum, { size }) => sum + size * 1.3, 0) / 2;
  return lines.map(({ line, size }) => {
    top += size * 1.3;
    return svg("text", { x: x + textX, y: top - size * 0.3, class: size < 14 && "small" }, line);
  });
}

/** @param {string} kind @param {string} key @param {string} label @param {boolean} fails @param {Marks} marks @param {Content[]} content */
function item(kind, key, label, fails, { chosen, isLive }, ...content) {
  const live = {
    id: `item-${encodeURIComponent(key)}`,
    tabindex: 0,
    role: "button",
    "aria-pressed": `${chosen.includes(key)}`,
  };
  const words = fails ? `${label}, fails` : label;
  const named = isLive ? { ...live, "aria-description": words } : { role: "img", "aria-label": words };
  return svg("g", { class: `${kind} ${fails ? "fails" : ""}`, "data-key": key, ...named }, content);
}

/** @param {import("./geometry.js").Point[]} points @param {number} back how far from the end its tip is */
function head(points, back) {
  const [[fromX, fromY], [x, y]] = [points[Math.max(0, points.length - 4)], points[points.length - 1]];
  const turn = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return svg("path", {
    class: "head",
    d: `M${-back} 0l-11 -4.5v9z`,
    transform: `translate(${x} ${y}) rotate(${turn})`,
  });
}

/** An arrow goes by its formula's number. @param {Drawing} drawing @param {Marks} marks */
export function chartElements({ shapes, formulas }, marks) {
  const byKey = new Map(shapes.map((shape) => [keyOf(shape.names), shape]));
  const failed = formulas
    .filter((it) => it.shapes.length === 1 && marks.failing.has(it.number))
    .map((it) => keyOf(it.shapes[0]));
  const drawShape = (/** @type {Shape} */ shape) => {
    const key = keyOf(shape.names);
    const shadows = [2, 1]
      .filter((depth) => depth <= shape.shadows)
      .map((depth) => outline(shape, `shadow-${depth}`, depth * SHADOW));
    const kind = shape.isConstant ? "shape constant" : "shape";
    return item(
      kind,
      key,
      `${key}, a ${shape.sort}`,
      failed.includes(key),
      marks,
      shadows,
      outline(shape, "face"),
      texts(shape),
    );
  };
  const arrows = formulas.filter((it) => it.shapes.length === 2);
  const ends = arrows.map((it) => /** @type {[Shape, Shape]} */ (it.shapes.map((names) => byKey.get(keyOf(names)))));
  const routed = routes(ends, shapes);
  const drawArrow = (/** @type {Formula} */ it, /** @type {number} */ at) => {
    const {
      points,
      middle: [x, y],
    } = routed[at];
    const [d, label] = [
      `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`,
      `${it.relation}${it.isClosure ? "+" : ""}`,
    ];
    const width = label.length * 7 + 14;
    const plate = svg("rect", { class: "plate", x: x - width / 2, y: y - 10, width, height: 20, rx: 10 });
    const line = [
      svg("path", { class: "reach", d }),
      svg("path", { class: "shaft", d }),
      head(points, 0),
      it.isIsomorphic && head(points, 10),
    ];
    const name = svg("text", { x, y: y + 4, class: "small" }, label);
    return item("arrow", `(${it.number})`, it.text, marks.failing.has(it.number), marks, line, plate, name);
  };
  const corners = [
    ...shapes.flatMap((it) => [
      [it.x - it.width / 2, it.y - it.height / 2],
      [it.x + it.width / 2, it.y + it.height / 2],
    ]),
    ...routed.flatMap(({ middle: [x, y] }) => [
      [x - 45, y - 10],
      [x + 45, y + 10],
    ]),
  ];
  const bound = (/** @type {(...all: number[]) => number} */ pick, /** @type {number} */ axis) =>
    pick(...corners.map((it) => it[axis]));
  const bounds = {
    left: bound(Math.min, 0),
    top: bound(Math.min, 1),
    right: bound(Math.max, 0),
    bottom: bound(Math.max, 1),
  };
  return { elements: [shapes.map(drawShape), arrows.map(drawArrow)], bounds };
}
