// The address of a view is `#view/key?option=value`. The options `file` and `line` belong to the source pane.

import { h } from "./dom.js";
import { classOf, memberOf, short } from "./words.js";

/** @returns {Route} */
export function currentRoute() {
  const [, view = "", key = "", query = ""] = location.hash.match(/^#([^/?]*)\/?([^?]*)\??(.*)$/s) ?? [];
  const decoded = new URLSearchParams(`key=${key.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("key") ?? "";
  return { view: view || "overview", key: decoded, options: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {string} view @param {string} key @param {Record<string, string>} options */
export function address(view, key = "", options = {}) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value !== "")).toString();
  const readable = encodeURIComponent(key).replace(/%(3A|2F|24)/g, decodeURIComponent);
  return `#${view}/${readable}${query && `?${query}`}`;
}

/** This view with other options. @param {Record<string, string>} options */
export function here(options) {
  const route = currentRoute();
  return address(route.view, route.key, { ...route.options, ...options });
}

/** Changes the address of a view that draws the change itself. @param {string} target */
export function amend(target) {
  history.replaceState(history.state, "", target);
  dispatchEvent(new Event("amend"));
}

/** @param {string} target @param {Content[]} content */
export const link = (target, ...content) => h("a", { href: target }, content);

/** @param {string} element a class or a member */
export const elementAddress = (element) =>
  address("class", classOf(element), element.includes("#") ? { member: memberOf(element) } : {});

/** @param {string} element @param {Content} content */
export const elementLink = (element, content = short(element)) =>
  h("a", { href: elementAddress(element), title: element, class: "name" }, content);

/** Opens the source pane beside whatever is shown then. @param {string} file @param {number} line */
export function showSource(file, line) {
  location.hash = here({ file, line: `${line || ""}` });
}

/** @param {{file?: string | null, line?: number | null} | null} place @param {Content} [content] */
export function placeLink(place, content) {
  const [file, line] = [place?.file, place?.line ?? 0];
  if (!file) return content;
  const open = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showSource(file, line);
  };
  const href = address("overview", "", { file, line: `${line || ""}` });
  const label = content ?? `${file.split("/").at(-1)}${line ? `:${line}` : ""}`;
  return h("a", { href, onclick: open, title: file, class: content ? "" : "place" }, label);
}
