// The small parts that many views have.

import { address } from "./address.js";
import { fill, h } from "./dom.js";
import { numeral } from "./words.js";

/** @param {Content} label @param {() => unknown} onclick @param {import("./dom.js").Attributes} attributes */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/** @param {Content} label @param {string} tone */
export const tag = (label, tone = "") => h("span", `tag ${tone}`, label);

/** A word that leads to its explanation. @param {string} word @param {string} label */
export const term = (word, label = word) => h("a", { href: address("terms", word), class: "term" }, label);

/** Backticks mark code. @param {string} text */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", "", part) : part));

/** @param {Content} title @param {Content} lead @param {Content[]} actions */
export const heading = (title, lead, ...actions) =>
  h(
    "div",
    "heading",
    h("div", "", h("h1", { tabindex: -1 }, title), lead && h("p", "lead", lead)),
    h("div", "actions", actions),
  );

/** @param {Content} title @param {Content[]} content */
export const section = (title, ...content) => h("section", "", h("h2", "", title), content);

/** @param {Content[]} content */
export const note = (...content) => h("p", "note", content);

/** @param {string} text */
export const listing = (text) => h("pre", { class: "listing", tabindex: 0 }, text);

/** @param {number} share from 0 to 1 @param {string} label */
export const bar = (share, label) =>
  h("span", "meter", h("span", "bar", h("span", { style: `width: ${100 * share}%` })), label);

/** @param {Problem[]} problems */
export const problemList = (problems) =>
  problems.map(({ message, remarks, isError, place }) =>
    h(
      "div",
      `problem ${isError ? "bad" : "doubtful"}`,
      place && h("span", "faint", `${place.file.split("/").at(-1)}:${place.start[0] + 1} `),
      prose(message),
      remarks.map((remark) => h("div", "remark", prose(remark))),
    ),
  );

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", "field", h("span", "", label), control);

/**
 * @param {string} id @param {(string | string[])[]} choices a value, or a value and its label
 * @param {string} chosen @param {(value: string) => unknown} onChoice
 */
export function select(id, choices, chosen, onChoice) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  const options = pairs.map(([value, label]) => new Option(label, value, false, value === chosen));
  const control = h("select", { id }, options);
  control.onchange = () => onChoice(control.value);
  return control;
}

/** @param {string} id @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} onChange */
export function checkbox(id, label, checked, onChange) {
  const control = h("input", { id, type: "checkbox", checked });
  control.onchange = () => onChange(control.checked);
  return h("label", "check", control, label);
}

/**
 * Its content is made when it is first opened. `key` keeps it open when the view is drawn anew.
 * @param {string} key @param {Content} summary @param {() => Content | Promise<Content>} content
 */
export function unfolding(key, summary, content, isOpen = false) {
  const body = h("div", "unfolded");
  const details = h(
    "details",
    { "data-key": key, "data-opened": isOpen, open: isOpen },
    h("summary", "", summary),
    body,
  );
  let isMade = false;
  const make = () => {
    if (!details.open || isMade) return;
    isMade = true;
    const made = content();
    if (made instanceof Promise) made.then((content) => fill(body, content));
    else fill(body, made);
  };
  details.ontoggle = make;
  make();
  return details;
}

/**
 * Fills `list` a step at a time, and returns the button that adds the next step.
 * @template T @param {HTMLElement} list @param {T[]} items @param {number} step @param {(item: T) => Node} draw
 */
export function paged(list, items, step, draw) {
  let shown = 0;
  const add = () => {
    list.append(...items.slice(shown, shown + step).map(draw));
    shown += step;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${numeral(items.length - shown)} left)`;
  };
  const more = button("", add, { class: "more" });
  add();
  return more;
}

/** @template T @param {T[]} items @param {(item: T) => Content} draw */
export function list(items, draw, step = 100) {
  const rows = h("ul", "rows");
  return h(
    "div",
    "",
    rows,
    paged(rows, items, step, (item) => h("li", "", draw(item))),
  );
}

/** @template T @param {Content[]} headers @param {T[]} items @param {(item: T) => Content[]} cells */
export function table(headers, items, cells) {
  const body = h("tbody");
  const head = h(
    "thead",
    "",
    h(
      "tr",
      "",
      headers.map((header) => h("th", "", header)),
    ),
  );
  const more = paged(body, items, 100, (item) =>
    h(
      "tr",
      "",
      cells(item).map((cell) => h("td", "", cell)),
    ),
  );
  return h("div", "", h("table", "", head, body), more);
}
