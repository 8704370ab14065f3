// Names and numbers as people read them.

/** @param {string} element */
export const classOf = (element) => element.split("#")[0];
/** @param {string} name */
export const short = (name) => name.replace(/(^|[(,])(?:[^.#(,@]+\.)+/g, "$1").replace(/@[^#,)]*/g, "");
/** What follows the `#`. @param {string} element */
export const memberOf = (element) => element.slice(element.indexOf("#") + 1);
/** The word that stands for it in the source. @param {string} element */
export function simpleName(element) {
  const member = element.includes("#") ? memberOf(element).split("(")[0] : "<init>";
  return member === "<init>" ? (short(classOf(element)).split("$").at(-1) ?? "") : member;
}
/** @param {string} name */
export const spaced = (name) => name.replace(/[_-]/g, " ");
/** @param {number} hundredths */
export const decimal = (hundredths) => (hundredths / 100).toFixed(2);
/** @param {number} number */
export const numeral = (number) => number.toLocaleString("en");
/** @param {number} number @param {string} one @param {string} many */
export const count = (number, one, many = one.endsWith("s") ? `${one}es` : `${one}s`) =>
  `${numeral(number)} ${number === 1 ? one : many}`;
/** A text as a rule writes it. @param {string} text */
export const quote = (text) =>
  `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r").replaceAll("\t", "\\t")}"`;
/** @param {string} name @param {string} outer */
export const isWithin = (name, outer) => outer === "" || name === outer || name.startsWith(`${outer}.`);
/** @param {string} left @param {string} right */
export const byText = (left, right) => (left < right ? -1 : Number(left > right));

/** @template T, K @param {Iterable<T>} items @param {(item: T) => K} keyOf */
export function groups(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const found = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = found.get(key);
    if (group) group.push(item);
    else found.set(key, [item]);
  }
  return found;
}
