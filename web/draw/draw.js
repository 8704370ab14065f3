// The editor of a Codechart: its picture, its text and its verdict.

import { showSource } from "../address.js";
import { codeEditor } from "../ask/editor.js";
import { Draft, fileBar } from "../documents.js";
import { debounced, fill, h, latestOnly } from "../dom.js";
import { ask, problemsOf } from "../server.js";
import { ready } from "../state.js";
import { button, heading, note, problemList, section } from "../widgets.js";
import { chartBoard } from "./board.js";
import { meaningOf, Session } from "./session.js";
import { startView } from "./start.js";
import { conclusion, detectionList, failing, verdictList } from "./verdict.js";

/** @type {ViewMaker} */
export async function drawView(route, signal) {
  if (!route.key) return startView(route, signal);
  const [draft, { relations }] = await Promise.all([Draft.open(route.key), ask("vocabulary", {}, signal)]);
  const [session, nextSignal] = [new Session(draft), latestOnly()];
  const [refusal, outcome] = [h("div", { role: "alert" }), h("div", { id: "verdict" })];
  const standing = h("div", { role: "status", class: "standing" });
  /** @type {{meaning: string, verdict: Verdict | null}} */
  let judged = { meaning: "", verdict: null };

  function draw() {
    if (judged.meaning !== meaningOf(session.drawing)) {
      judged = { meaning: meaningOf(session.drawing), verdict: null };
      nextSignal();
      fill(standing);
      fill(outcome, note("Verify holds the chart against the code. Detect finds values for its open variables."));
    }
    editor.setText(draft.text);
    [undo.disabled, redo.disabled] = [session.past.length === 0, session.future.length === 0];
    board.element.classList.toggle("behind", session.drawing.text !== draft.text);
    board.draw(failing(judged.verdict));
    file.draw();
  }

  /** @param {Promise<unknown>} work */
  async function attempt(work, isOfText = false) {
    const problems = await work.then(() => [], problemsOf);
    if (isOfText || problems.length === 0) editor.showProblems(problems, "chart");
    fill(refusal, !isOfText && problemList(problems.map((it) => ({ ...it, place: null }))));
    draw();
  }

  /** @param {boolean} detects @param {boolean} isAsked by the user, who is then shown the first witness */
  async function judge(detects, isAsked = true) {
    await attempt(session.redraw(), true);
    const [signal, { text }] = [nextSignal(), draft];
    const isOpen = session.drawing.variables.some((it) => it.value.length === 0);
    const use = (/** @type {Record<string, string[]>} */ values) => {
      const edits = Object.entries(values).map(([variable, names]) => ({ edit: "assign", variable, names }));
      attempt(session.edit(() => ({ edits }))).then(() => judge(false));
    };
    fill(
      outcome,
      note("Working… "),
      button("Stop", () => nextSignal() && fill(outcome, note("Stopped."))),
    );
    try {
      await ready("program");
      const detection = isOpen ? await ask("detect", { text }, signal) : null;
      const verdict = detection?.verdict ?? (await ask("verify", { text }, signal));
      judged.verdict = verdict;
      const remark =
        isOpen !== detects &&
        note(isOpen ? "Some variables are open, so values were looked for." : "No variable is open.");
      fill(outcome, remark, detection ? detectionList(detection, use) : verdictList(verdict));
      fill(standing, (!detection || !verdict.holds) && conclusion(verdict));
      draw();
      const breach = verdict.formulas.flatMap((it) => it.findings).find((it) => it.finding === "breach" && it.file);
      if (isAsked && detection) outcome.scrollIntoView({ block: "nearest" });
      if (isAsked && breach?.file && matchMedia("(min-width: 1100px)").matches)
        showSource(breach.file, breach.line ?? 0);
    } catch (error) {
      if (signal.aborted) return;
      fill(outcome);
      fill(standing, problemList(problemsOf(error)));
    }
  }

  const followText = () => attempt(session.redraw(), true);
  const followSoon = debounced(followText, 200);
  const editor = codeEditor({
    ...{ label: "The chart as text", text: draft.text, isChart: true },
    onInput(text) {
      session.type(text);
      followSoon();
    },
  });
  const [board, file] = [chartBoard(session, relations, attempt), fileBar(draft, followText)];
  const step = (/** @type {boolean} */ isBack) => attempt(session.step(isBack), true);
  const [undo, redo] = [
    button("Undo", () => step(true), { id: "undo" }),
    button("Redo", () => step(false), { id: "redo" }),
  ];
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    if (key === "enter") judge(false);
    else if ((key === "z" || key === "y") && !(event.target instanceof HTMLInputElement))
      step(key === "z" && !event.shiftKey);
    else return file.onKey(event);
    event.preventDefault();
  };
  const toolbar = [
    button("Verify", () => judge(false), { id: "verify", class: "primary" }),
    button("Detect", () => judge(true), { id: "detect" }),
    undo,
    redo,
    button("Tidy", () => attempt(session.edit(() => ({ edits: [{ edit: "place", layout: {} }] }))), { id: "tidy" }),
  ];
  await followText();
  return {
    title: draft.name,
    content: h(
      "div",
      { onkeydown },
      heading("Codechart", session.drawing.summary, file.controls),
      file.messages,
      h("div", "toolbar", toolbar, standing),
      refusal,
      board.element,
      h("div", "columns", section("Verdict", outcome), section("Text", editor.element)),
    ),
    isWide: true,
    update(changed) {
      if (changed.length === 0 && session.drawing.text !== draft.text) followText();
      file.follow();
      if (changed.includes("program") && judged.verdict) judge(false, false);
    },
  };
}
