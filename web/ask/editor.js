// A text area over a coloured copy of its text, with completion and with errors in place.

import { fill, h, latestOnly } from "../dom.js";
import { ask } from "../server.js";
import { pieces } from "../source/highlight.js";
import { problemList } from "../widgets.js";

const OFFERS_SHOWN = 40;

/** @param {string} text @param {[number, number]} position */
function offsetOf(text, [line, column]) {
  return text.split("\n", line).reduce((sum, before) => sum + before.length + 1, 0) + column;
}

/** @param {{label: string, text: string, isChart: boolean, onInput: (text: string) => unknown}} settings */
export function codeEditor({ label, text, isChart, onInput }) {
  const behaviour = {
    spellcheck: "false",
    autocapitalize: "off",
    "aria-autocomplete": "list",
    "aria-controls": "offers",
  };
  const area = h("textarea", { id: "editor", "aria-label": label, "aria-describedby": "mistakes", ...behaviour }, text);
  const [copy, caret] = [h("pre", { "aria-hidden": "true" }), h("span")];
  const popup = h("ul", { id: "offers", role: "listbox", "aria-label": "Completions", hidden: true });
  const mistakes = h("div", { id: "mistakes", role: "status" });
  const nextSignal = latestOnly();
  /** @type {{start: number, end: number, tone: string}[]} */
  let marks = [];
  /** @type {Answers["complete"]} */
  let completion = { typed: "", offers: [] };
  let chosen = 0;

  function colour() {
    let end = 0;
    const cursor = area.selectionStart - completion.typed.length;
    const draw = (/** @type {import("../source/highlight.js").Piece} */ { text, kind }) => {
      const start = end;
      end += text.length;
      const mark = marks.find((it) => it.start < end && it.end > start);
      const piece = kind || mark ? h("span", `${kind} ${mark ? `mistake ${mark.tone}` : ""}`, text) : text;
      return [start <= cursor && cursor < end && caret, piece];
    };
    fill(copy, pieces(`${area.value}\n`, false).map(draw));
  }

  /** @param {Answers["complete"]} found */
  function offer(found, choice = 0) {
    [completion, chosen] = [{ ...found, offers: found.offers.slice(0, OFFERS_SHOWN) }, choice];
    const option = (/** @type {Offer} */ { text, detail, meaning }, /** @type {number} */ at) => {
      const onmousedown = (/** @type {Event} */ event) => {
        event.preventDefault();
        accept(at);
      };
      const attributes = { id: `offer-${at}`, role: "option", "aria-selected": `${at === chosen}`, onmousedown };
      return h(
        "li",
        attributes,
        h("code", "", text, h("span", "faint", ` ${detail}`)),
        h("span", "faint", meaning.replace(/[{}]/g, "")),
      );
    };
    fill(popup, completion.offers.map(option)).hidden = completion.offers.length === 0;
    if (popup.hidden) return area.removeAttribute("aria-activedescendant");
    area.setAttribute("aria-activedescendant", `offer-${chosen}`);
    colour();
    popup.style.top = `${caret.offsetTop + 22}px`;
    popup.style.left = `${Math.max(0, Math.min(caret.offsetLeft, copy.clientWidth - popup.offsetWidth))}px`;
    popup.children[chosen].scrollIntoView({ block: "nearest" });
  }

  function close() {
    nextSignal();
    offer({ typed: "", offers: [] });
  }

  async function complete() {
    const [before, after] = [area.value.slice(0, area.selectionStart), area.value.slice(area.selectionStart)];
    const found = await ask("complete", { isChart, before, after }, nextSignal()).catch(() => null);
    // Who has typed a whole name wants the Enter key to start a line.
    if (found) offer(found.offers[0]?.text === found.typed ? { typed: "", offers: [] } : found);
  }

  /** @param {number} at */
  function accept(at) {
    area.setRangeText(
      completion.offers[at].text,
      area.selectionStart - completion.typed.length,
      area.selectionStart,
      "end",
    );
    area.dispatchEvent(new Event("input"));
  }

  area.oninput = (event) => {
    marks = [];
    close();
    colour();
    onInput(area.value);
    if (event instanceof InputEvent && /^[\p{L}_#]$/u.test(event.data ?? "")) complete();
  };
  area.onblur = close;
  area.onclick = close;
  area.onkeydown = (event) => {
    const { length } = completion.offers;
    const step = { ArrowDown: 1, ArrowUp: length - 1 }[event.key];
    if (event.ctrlKey && event.key === " ") complete();
    else if (length === 0 || event.ctrlKey || event.metaKey || /^Arrow(Left|Right)$/.test(event.key)) return close();
    else if (step !== undefined) offer(completion, (chosen + step) % length);
    else if (event.key === "Enter" || event.key === "Tab") accept(chosen);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  };
  colour();

  return {
    element: h("div", "", h("div", "editor", copy, area, popup), mistakes),
    /** @param {string} text */
    setText(text) {
      if (text === area.value) return;
      [area.value, marks] = [text, []];
      colour();
    },
    /** @param {Problem[]} problems @param {string} name how their places end if they are in this text */
    showProblems(problems, name) {
      marks = problems.flatMap(({ place, isError }) => {
        if (!place?.file.endsWith(name)) return [];
        const start = Math.min(offsetOf(area.value, place.start), area.value.trimEnd().length - 1);
        return [{ start, end: Math.max(start + 1, offsetOf(area.value, place.end)), tone: isError ? "" : "mild" }];
      });
      colour();
      fill(mistakes, problemList(problems));
    },
  };
}
