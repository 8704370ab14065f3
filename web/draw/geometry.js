// Where the shapes and arrows of a chart go.

/** @typedef {[x: number, y: number]} Point */

const BENDS = [0, 45, -45, 90, -90, 150, -150, 230, -230];
const SAMPLES = 48;
/** Room for an arrow and its label between two shapes. */
const CLEARANCE = 70;

/** @param {string[]} names */
export const keyOf = (names) => names.join(" ⊗ ");
/** The variable whose shape it is drawn on, or its own. @param {Shape} shape */
export const hostOf = ({ names }) => names[names.length - 1];

/** @param {Shape} shape @param {Point} point */
export function contains(shape, [pointX, pointY]) {
  const [x, y] = [(Math.abs(pointX - shape.x) * 2) / shape.width, ((pointY - shape.y) * 2) / shape.height];
  if (shape.form === "ellipse") return Math.hypot(x, y) <= 1;
  return shape.form === "box" ? x <= 1 && Math.abs(y) <= 1 : y <= 1 && x <= (y + 1) / 2;
}

/** The points of a curve from the edge of one shape to that of another. @param {Shape} from @param {Shape} to @param {number} bend */
function curve(from, to, bend) {
  const [x1, y1, x2, y2] = [from.x + from.textX, from.y + from.textY, to.x + to.textX, to.y + to.textY];
  const length = Math.hypot(x2 - x1, y2 - y1);
  const [acrossX, acrossY] = length > 0 ? [(y1 - y2) / length, (x2 - x1) / length] : [0, 1];
  // A loop leaves and comes back on either side of the middle.
  const spread = length > 0 ? 0 : 70;
  const [aX, aY] = [x1 + (x2 - x1) / 3 + acrossX * bend - spread, y1 + (y2 - y1) / 3 + acrossY * bend];
  const [bX, bY] = [x2 - (x2 - x1) / 3 + acrossX * bend + spread, y2 - (y2 - y1) / 3 + acrossY * bend];
  /** @param {number} t @returns {Point} */
  const at = (t) => {
    const [p, q, r, s] = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
    return [p * x1 + q * aX + r * bX + s * x2, p * y1 + q * aY + r * bY + s * y2];
  };
  const edge = (/** @type {Shape} */ shape, /** @type {number} */ start, /** @type {number} */ step) => {
    let t = start;
    while (t >= 0 && t <= 1 && contains(shape, at(t))) t += step;
    return t;
  };
  const [first, last] = [edge(from, 0, 0.004), edge(to, 1, -0.004)];
  return first < last
    ? Array.from({ length: SAMPLES + 1 }, (_, k) => at(first + ((last - first) * k) / SAMPLES))
    : null;
}

/**
 * For each pair, the least bent curve that keeps clear of other shapes and of earlier arrows.
 * @param {[Shape, Shape][]} pairs @param {Shape[]} shapes @returns {{points: Point[], middle: Point}[]}
 */
export function routes(pairs, shapes) {
  /** @type {Point[]} */
  const labels = [];
  return pairs.map(([from, to]) => {
    const reach = Math.max(from.height, to.height);
    const bends = hostOf(from) === hostOf(to) ? [1, -1, 1.6, -1.6].map((times) => times * (reach + 50)) : BENDS;
    const others = shapes.filter((it) => it !== from && it !== to);
    /** @type {Point[]} */
    let points = [
      [from.x, from.y],
      [to.x, to.y],
    ];
    let least = Infinity;
    for (const bend of bends) {
      const tried = curve(from, to, bend);
      if (!tried) continue;
      const [x, y] = tried[SAMPLES / 2];
      const isOwnHost = (/** @type {Shape} */ it) =>
        it.names.length === 1 && [from, to].some((end) => hostOf(end) === hostOf(it));
      const crossed = tried.filter((point) => others.some((it) => !isOwnHost(it) && contains(it, point))).length;
      const isCrowded = labels.some((it) => Math.abs(it[0] - x) < 74 && Math.abs(it[1] - y) < 26);
      const cost =
        4 * crossed + (isCrowded ? 60 : 0) + (shapes.some((it) => contains(it, [x, y])) ? 40 : 0) + Math.abs(bend) / 20;
      if (cost < least) [points, least] = [tried, cost];
      if (cost <= Math.abs(bend) / 20) break;
    }
    const middle = points[Math.floor(points.length / 2)];
    labels.push(middle);
    return { points, middle };
  });
}

/** The centres of the shapes that stand by themselves. @param {Shape[]} shapes @returns {Record<string, Point>} */
export const layoutOf = (shapes) =>
  Object.fromEntries(
    shapes.filter((it) => it.names.length === 1).map((it) => [hostOf(it), [Math.round(it.x), Math.round(it.y)]]),
  );

/** A layout in which shapes that have grown into each other stand apart again; null if none has. @param {Shape[]} shapes */
export function separated(shapes) {
  const hosts = shapes.filter((it) => it.names.length === 1).map((it) => ({ ...it }));
  let hasMoved = false;
  hosts.sort((left, right) => left.x + left.y - right.x - right.y);
  hosts.forEach((shape, at) => {
    const overlap = (/** @type {Shape} */ other) => [
      (shape.width + other.width) / 2 - Math.abs(shape.x - other.x),
      (shape.height + other.height) / 2 - Math.abs(shape.y - other.y),
    ];
    const struck = () => hosts.slice(0, at).find((other) => overlap(other).every((it) => it > -CLEARANCE / 3));
    for (let other = struck(); other; other = struck()) {
      if (overlap(other)[0] < overlap(other)[1] || Math.abs(shape.y - other.y) < 30)
        shape.x = other.x + (shape.width + other.width) / 2 + CLEARANCE;
      else shape.y = other.y + (shape.height + other.height) / 2 + CLEARANCE;
      hasMoved = true;
    }
  });
  return hasMoved ? layoutOf(hosts) : null;
}

/** The first place of a grid where no shape is near. @param {Shape[]} shapes @returns {Point} */
export function freePlace(shapes) {
  for (let at = 0; ; at += 1) {
    const [x, y] = [130 + (at % 3) * 240, 70 + Math.floor(at / 3) * 170];
    if (shapes.every((it) => Math.abs(it.x - x) > it.width / 2 + 90 || Math.abs(it.y - y) > it.height / 2 + 70))
      return [x, y];
  }
}
