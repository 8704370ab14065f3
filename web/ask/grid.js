// An answer as a table that draws only the rows in sight.

import { address, elementLink, link, placeLink } from "../address.js";
import { fill, h } from "../dom.js";
import { button } from "../widgets.js";
import { quote, short } from "../words.js";

/** As in the style sheet. */
const ROW_HEIGHT = 30;
const SPARE_ROWS = 12;
const NAME_TYPES = ["ClassName", "MethodName", "FieldName", "Entity"];

/** @param {Column} column @param {number} row */
const textAt = (column, row) => column.texts[column.cells[row]];

/** Whatever a cell names, it leads to. @param {Column[]} columns @param {Column} column @param {number} row */
function cell(columns, column, row) {
  const text = textAt(column, row);
  if (NAME_TYPES.includes(column.type) && text) {
    const prefix = text.match(/^(?:[^.#(,@]+\.)+/)?.[0] ?? "";
    return elementLink(text, [h("span", "prefix", prefix), short(text)]);
  }
  const [, file, line] = text.match(/^(\S+\.java)(?::(\d+) |$)/) ?? [];
  const next = columns[columns.indexOf(column) + 1];
  if (file) return placeLink({ file, line: Number(line ?? (next?.isNumber ? textAt(next, row) : 0)) }, text);
  if (column.name === "instance" && text.includes(":")) return link(address("instance", text), text);
  return text;
}

/** The conditions that choose one row. @param {Column[]} columns @param {number} row */
const conditionsOf = (columns, row) =>
  columns.map((it) => `${it.name} = ${it.numbers[it.cells[row]] ?? quote(textAt(it, row))}`).join(", ");

/**
 * @param {Rows} rows @param {string} sort such as `n:desc`
 * @param {(sort: string) => unknown} onSort @param {(conditions: string) => unknown} onWhy
 */
export function grid({ columns, length }, sort, onSort, onWhy) {
  const width = (/** @type {Column} */ { name, texts }) => {
    const longest = texts.slice(0, 2000).reduce((most, text) => Math.max(most, text.length), name.length + 2);
    return `minmax(${Math.min(longest, 36) + 4}ch, ${Math.min(longest, 90)}fr)`;
  };
  const header = (/** @type {Column} */ { name, isNumber }) => {
    const order = sort === name ? "ascending" : sort === `${name}:desc` ? "descending" : null;
    const label = [name, order && (order === "ascending" ? " ▲" : " ▼")];
    const control = button(label, () => onSort(sort === name ? `${name}:desc` : name), { id: `sort-${name}` });
    return h("div", { role: "columnheader", "aria-sort": order, class: isNumber && "number-cell" }, control);
  };
  const drawRow = (/** @type {number} */ row) =>
    h(
      "div",
      { role: "row", "aria-rowindex": row + 2, style: `top: ${row * ROW_HEIGHT}px` },
      h(
        "div",
        { role: "cell" },
        button("why", () => onWhy(conditionsOf(columns, row))),
      ),
      columns.map((it) => h("div", { role: "cell", class: it.isNumber && "number-cell" }, cell(columns, it, row))),
    );
  const head = h(
    "div",
    { role: "row", class: "head" },
    h("div", { role: "columnheader" }, "Proof"),
    columns.map(header),
  );
  const body = h("div", { role: "rowgroup", style: `height: ${length * ROW_HEIGHT}px` });
  const attributes = { class: "grid", role: "table", tabindex: 0, "aria-label": "Answer", "aria-rowcount": length + 1 };
  const element = h(
    "div",
    { ...attributes, style: `--columns: 8ch ${columns.map(width).join(" ")}` },
    h("div", { role: "rowgroup" }, head),
    body,
  );
  let [first, end] = [0, 0];

  // Rows that stay in sight stay in the page, with their focus.
  function draw() {
    const top = Math.max(0, Math.floor(element.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const foot = Math.min(length, top + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    if (top >= end || foot <= first) {
      fill(body);
      [first, end] = [top, top];
    }
    for (; first < top; first += 1) body.firstChild?.remove();
    for (; end > foot; end -= 1) body.lastChild?.remove();
    for (; first > top; first -= 1) body.prepend(drawRow(first - 1));
    for (; end < foot; end += 1) body.append(drawRow(end));
  }
  element.onscroll = draw;
  draw();
  return element;
}
