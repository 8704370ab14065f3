// Making elements. Whatever comes from the analysed code is set as text, never as markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/** @param {Content} content @returns {(Node | string)[]} */
function flat(content) {
  return Array.isArray(content) ? content.flatMap(flat) : content ? [content] : [];
}

/** @template {Element} E @param {E} element @param {Content[]} content */
export function fill(element, ...content) {
  const fragment = document.createDocumentFragment();
  for (const part of flat(content)) fragment.append(part);
  element.replaceChildren(fragment);
  return element;
}

/** @template {Element} E @param {E} element @param {Attributes | string} attributes a text is the class */
function configure(element, attributes) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "style") element.setAttribute(name, `${value}`);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, `${value}`);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name @param {Attributes | string} attributes @param {Content[]} content
 */
export function h(name, attributes = "", ...content) {
  return fill(configure(document.createElement(name), attributes), content);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} name @param {Attributes | string} attributes @param {Content[]} content
 */
export function svg(name, attributes = "", ...content) {
  return fill(configure(document.createElementNS("http://www.w3.org/2000/svg", name), attributes), content);
}

/** Runs `job` once the calls have paused. @param {() => unknown} job @param {number} milliseconds */
export function debounced(job, milliseconds) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(job, milliseconds);
  };
}

/** Gives signals of which each ends the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** Runs `redraw`, and gives the focus and the caret back to the element of the same id. @param {() => void} redraw */
export function keepingFocus(redraw) {
  const old = document.activeElement;
  redraw();
  const heir = old?.id && document.getElementById(old.id);
  if (!heir || heir === document.activeElement) return;
  heir.focus({ preventScroll: true });
  if (old instanceof HTMLInputElement && heir instanceof HTMLInputElement && heir.type === "text")
    heir.setSelectionRange(old.selectionStart, old.selectionEnd);
}
