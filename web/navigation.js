// Shows the view that the address names. Each entry of the history keeps its view, so Back returns to the same place.

import { address, currentRoute } from "./address.js";
import { fill, h, keepingFocus, latestOnly } from "./dom.js";
import { problemsOf } from "./server.js";
import { changedSince, state } from "./state.js";
import { heading, problemList } from "./widgets.js";

const VIEWS_KEPT = 20;
const PATIENCE = 150;

/** @typedef {{at: string, view: View, element: HTMLElement, revisions: State["revisions"], scrolls: Scroll[]}} Visit */
/** @typedef {[element: Element, left: number, top: number]} Scroll */

/** The address without the source pane's part. */
function viewAddress() {
  const { view, key, options } = currentRoute();
  return address(view, key, { ...options, file: "", line: "" });
}

/** What a user fills in and then sends. @param {Element} view */
function fieldsOf(view) {
  return [...view.querySelectorAll("input"), ...view.querySelectorAll("select")].filter((it) => it.form);
}

/** @param {HTMLElement} main @param {Record<string, ViewMaker>} makers @returns {() => void} looks for changes */
export function navigate(main, makers) {
  /** @type {Map<number, Visit>} */
  const visits = new Map();
  const nextSignal = latestOnly();
  /** @type {Visit | null} */
  let shown = null;
  let [entry, isBusy] = [0, false];
  /** A view that is replaced between press and release would lose the click. @type {Promise<unknown> | null} */
  let press = null;
  main.onpointerdown = () => {
    press = new Promise((released) => {
      for (const end of ["pointerup", "pointercancel"])
        addEventListener(end, () => setTimeout(released), { once: true });
    });
  };

  /** @param {AbortSignal} signal @returns {Promise<Visit | null>} */
  async function make(signal) {
    const [route, at, revisions] = [currentRoute(), viewAddress(), state.revisions];
    const unknown = async () => ({ title: "No such view", content: heading("No such view", route.view) });
    isBusy = true;
    /** @type {View} */
    const view = await (Object.hasOwn(makers, route.view) ? makers[route.view] : unknown)(route, signal).catch(
      (error) => ({
        title: route.key || route.view,
        content: [heading("This cannot be shown", route.key), problemList(problemsOf(error))],
        watches: ["program", "patterns", "files", "trace"],
      }),
    );
    if (signal.aborted) return null;
    isBusy = false;
    return { at, view, element: h("div", view.isWide ? "view wide" : "view", view.content), revisions, scrolls: [] };
  }

  /** @param {Visit} visit */
  function show(visit) {
    shown = visit;
    visits.set(entry, visit);
    for (const old of [...visits.keys()].slice(0, -VIEWS_KEPT)) visits.delete(old);
    fill(main, visit.element);
    for (const [element, left, top] of visit.scrolls) element.scrollTo(left, top);
    document.title = `${visit.view.title} · ${state.title}`;
  }

  async function go() {
    if (shown?.at === viewAddress()) return history.replaceState(entry, "");
    const scrolled = [main, ...main.querySelectorAll("[tabindex]")];
    if (shown) shown.scrolls = scrolled.map((it) => [it, it.scrollLeft, it.scrollTop]);
    entry = history.state ?? Math.random();
    history.replaceState(entry, "");
    const [signal, known] = [nextSignal(), visits.get(entry)];
    [shown, isBusy] = [null, false];
    if (known?.at === viewAddress()) {
      show(known);
      return known.view.update?.([]);
    }
    const timer = setTimeout(() => signal.aborted || fill(main, h("h1", "waiting", "Working…")), PATIENCE);
    const visit = await make(signal);
    clearTimeout(timer);
    if (!visit) return;
    const isTyping = document.activeElement?.id === "search";
    show(visit);
    main.scrollTo(0, 0);
    if (!isTyping) main.querySelector("h1")?.focus({ preventScroll: true });
  }

  async function renew() {
    const changed = shown && !isBusy ? changedSince(shown.revisions) : [];
    if (!shown || changed.length === 0) return;
    shown.revisions = state.revisions;
    if (shown.view.update) return shown.view.update(changed);
    const visit = shown.view.watches?.some((name) => changed.includes(name)) && (await make(nextSignal()));
    await press;
    if (!visit || visit.at !== shown?.at) return;
    // Only what the user opened or closed stays so. A check that has begun to fail opens by itself.
    const toggled = [...main.querySelectorAll("details")].filter((it) => it.open !== it.hasAttribute("data-opened"));
    const open = new Map(toggled.map((it) => [it.dataset.key, it.open]));
    for (const it of visit.element.querySelectorAll("details")) it.open = open.get(it.dataset.key) ?? it.open;
    const unsent = new Map(fieldsOf(main).map((it) => [it.id, it.value]));
    for (const it of fieldsOf(visit.element)) it.value = unsent.get(it.id) ?? it.value;
    visit.scrolls = [[main, main.scrollLeft, main.scrollTop]];
    keepingFocus(() => show(visit));
  }

  addEventListener("hashchange", go);
  addEventListener("amend", () => {
    if (shown) shown.at = viewAddress();
  });
  go();
  return renew;
}
