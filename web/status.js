// The server's progress, and what keeps it from being up to date.

import { fill, h } from "./dom.js";
import { ask } from "./server.js";
import { state } from "./state.js";
import { button, problemList, unfolding } from "./widgets.js";
import { count } from "./words.js";

export function statusBars() {
  const [stage, progress] = [h("span"), h("progress", { "aria-label": "Progress" })];
  // If the server is gone, the next look at its state says so.
  const tell = (/** @type {"stop" | "reload"} */ request) => () => ask(request).catch(() => null);
  const activity = h(
    "div",
    { id: "activity", role: "status", hidden: true },
    stage,
    progress,
    button("Stop", tell("stop")),
  );
  const notices = h("div", { id: "notices", role: "alert" });
  let noticed = "";

  /** @param {Problem[]} lost */
  function draw(lost) {
    activity.hidden = !state.activity || lost.length > 0;
    if (state.activity) {
      if (stage.textContent !== state.activity.stage) stage.textContent = state.activity.stage;
      if (state.activity.steps > 0) progress.value = state.activity.done / state.activity.steps;
      else progress.removeAttribute("value");
    }
    const [errors, warnings] = [true, false].map((kind) => state.problems.filter((it) => it.isError === kind));
    const news = JSON.stringify([lost, state.problems, state.isStale]);
    if (news === noticed) return;
    noticed = news;
    const stale = h(
      "div",
      "problem doubtful",
      "What is shown may be out of date. ",
      button("Read again", tell("reload")),
    );
    const folded = unfolding("warnings", `${count(warnings.length, "warning")} from reading`, () =>
      problemList(warnings),
    );
    fill(notices, problemList([...lost, ...errors]), state.isStale && stale, warnings.length > 0 && folded);
  }
  return { activity, notices, draw };
}
