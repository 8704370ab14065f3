// The source pane, which stands beside any view.

import { currentRoute, here } from "../address.js";
import { fill, h, latestOnly } from "../dom.js";
import { censusIfAny } from "../model.js";
import { ask, isReport, problemsOf } from "../server.js";
import { changedSince, ready, state } from "../state.js";
import { button, note, problemList } from "../widgets.js";
import { codeOf, withGaps } from "./code.js";

export function sourcePane() {
  const close = () => {
    location.hash = here({ file: "", line: "" });
  };
  const [title, remark] = [h("h2"), h("div")];
  const body = h("div", { class: "code", tabindex: 0, role: "group", "aria-label": "Source text" });
  const head = h("div", "head", title, button("Close", close, { "aria-label": "Close the source" }));
  const element = h("aside", { id: "source", "aria-label": "Source", hidden: true }, head, remark, body);
  element.onkeydown = ({ key }) => key === "Escape" && close();
  const nextSignal = latestOnly();
  let [shown, revisions] = ["", state.revisions];

  async function draw() {
    const { file = "", line } = currentRoute().options;
    const [isSamePlace, signal] = [shown === `${file}:${line}`, nextSignal()];
    [shown, revisions, element.hidden] = [`${file}:${line}`, state.revisions, !file];
    if (!file) return;
    const slash = file.lastIndexOf("/") + 1;
    fill(title, file.slice(slash), h("span", "faint", file.slice(0, slash)));
    try {
      await ready("program");
      const [source, census] = await Promise.all([ask("source", { file }, signal), censusIfAny()]);
      signal.throwIfAborted();
      const lineOf = codeOf(file, source, census);
      const numbers = source.lines.flatMap((text, at) => (text === null ? [] : [at + 1]));
      const top = body.scrollTop;
      fill(
        body,
        withGaps(numbers, (at) => lineOf(at, `${at}` === line)),
      );
      const news = source.isNewer && note("This file has changed. Its roles and links will follow.");
      fill(remark, news, isReport && note("A report holds only the lines that it quotes."));
      const marked = body.querySelector(".marked");
      body.scrollTop = isSamePlace ? top : marked instanceof HTMLElement ? marked.offsetTop - body.clientHeight / 3 : 0;
    } catch (error) {
      if (signal.aborted) return;
      fill(body);
      fill(remark, problemList(problemsOf(error)));
    }
  }

  addEventListener("hashchange", draw);
  draw();
  return { element, renew: () => changedSince(revisions).some((name) => name !== "trace") && draw() };
}
