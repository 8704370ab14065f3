// A picture in a frame that scrolls and zooms.

import { elementAddress } from "./address.js";
import { h, svg } from "./dom.js";
import { button, note } from "./widgets.js";

/** Unasked, a picture is fitted to its frame only so far that its text can be read. Past that, it scrolls. */
const LEAST_FIT = 0.8;
const STEP = 1.25;

/** The first corner of a wide graph is often empty, so its highest box is brought into sight. @param {Element} port */
function showTop(port) {
  const boxes = [...port.querySelectorAll("[data-entity]")].map((it) => it.getBoundingClientRect());
  const [[top], sight] = [boxes.sort((a, b) => a.top - b.top || a.left - b.left), port.getBoundingClientRect()];
  if (top && top.right > sight.right) port.scrollBy(top.left + top.width / 2 - sight.left - sight.width / 2, 0);
}

/** @param {SVGSVGElement} picture @param {string} label */
export function frame(picture, label) {
  const port = h("div", { class: "port", tabindex: 0, role: "group", "aria-label": `${label}; + and - zoom` }, picture);
  /** @type {number | null} */
  let chosen = null;
  const scale = () => chosen ?? Math.max(LEAST_FIT, Math.min(1, port.clientWidth / picture.viewBox.baseVal.width));
  const resize = () => {
    const { width, height } = picture.viewBox.baseVal;
    picture.style.width = `${Math.floor(width * scale())}px`;
    picture.style.height = `${Math.floor(height * scale())}px`;
  };
  const whole = () => {
    const { width, height } = picture.viewBox.baseVal;
    const room = Number.parseFloat(getComputedStyle(port).maxHeight) || port.clientHeight;
    return Math.min(1, port.clientWidth / width, room / height);
  };
  const zoom = (/** @type {number | null} */ factor) => {
    chosen = factor ? Math.max(Math.min(0.2, whole()), Math.min(4, scale() * factor)) : whole();
    resize();
  };
  /** @type {Record<string, number | null>} */
  const keys = { "+": STEP, "=": STEP, "-": 1 / STEP, 0: null };
  port.addEventListener("keydown", (event) => {
    if (Object.hasOwn(keys, event.key) && !event.ctrlKey && !event.metaKey) zoom(keys[event.key]);
  });
  const controls = h(
    "div",
    "zoom",
    button("−", () => zoom(1 / STEP), { "aria-label": "Zoom out" }),
    button("Fit", () => zoom(null)),
    button("+", () => zoom(STEP), { "aria-label": "Zoom in" }),
  );
  const element = h("figure", "", port, controls);
  let isNew = true;
  const layOut = () => {
    resize();
    if (isNew) showTop(port);
    isNew &&= port.clientWidth === 0;
  };
  new ResizeObserver(() => requestAnimationFrame(layOut)).observe(element);
  return { element, port, resize };
}

/** @param {Picture} picture drawn by rolecall, with its texts escaped @param {string} label */
export function figure({ svg: text, excuse }, label) {
  if (!text) return note(excuse);
  const drawn = document.adoptNode(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
  if (!(drawn instanceof SVGSVGElement)) return note("The picture cannot be read.");
  drawn.setAttribute("role", "group");
  drawn.classList.add("drawn");
  for (const box of drawn.querySelectorAll("[data-entity]:not([data-entity=''])")) {
    const element = box.getAttribute("data-entity") ?? "";
    box.append(svg("a", { href: elementAddress(element) }, [...box.childNodes]));
  }
  return frame(drawn, label).element;
}
