// The editor of goals and rules. A goal lives in the address, and a rule file in the project.

import { address, amend, currentRoute, here, link } from "../address.js";
import { Draft, fileBar } from "../documents.js";
import { debounced, fill, h, keepingFocus, latestOnly } from "../dom.js";
import { ask, problemsOf } from "../server.js";
import { ready } from "../state.js";
import { button, field, heading, select, term } from "../widgets.js";
import { codeEditor } from "./editor.js";
import { resultPanel } from "./results.js";

const EXAMPLES = [
  ["Who inherits from whom", "Inherit(class, super), Class(super)"],
  ["Classes with many subtypes", "Class(class), subtypes = count : Inherit+(_, class), subtypes > 2"],
  ["Every role", "Plays(element, role, pattern, instance)"],
];

const NEW_PATTERN = `//! Marker: an interface with no methods, which only labels classes.

.pattern marker(anchor marker, marked*)

/// {marker} declares nothing, and labels {marked}
marker(marker, marked) :- ClassKind(marker, "interface"), !Declares(marker, _), Inherit(marked, marker).
`;

/** @param {string} stem @param {string} text */
async function startFile(stem, text) {
  location.hash = address("ask", (await Draft.create(`rules/${stem}`, ".dl", text)).name);
}

/** The ways to begin. @param {(error: unknown) => void} onError */
async function starters(onError) {
  const saved = (await ask("documents")).map((it) => it.name).filter((name) => name.endsWith(".dl"));
  const files = [...new Set([...saved, ...Draft.unsaved(".dl")])];
  return h(
    "div",
    "chips",
    EXAMPLES.map(([label, q]) => link(address("ask", "", { q, show: "table" }), label)),
    button("New pattern", () => startFile("marker", NEW_PATTERN).catch(onError), { id: "new-pattern" }),
    files.slice(0, 30).map((name) => link(address("ask", name), h("code", "", name))),
  );
}

/** @type {ViewMaker} */
export async function askView({ key, options }) {
  const draft = key ? await Draft.open(key) : null;
  let text = draft?.text ?? options.q ?? sessionStorage.getItem("goal") ?? "";
  /** @type {Outline | null} */
  let outline = null;
  /** @type {import("./results.js").Asker} */
  const asker = (want, signal) =>
    ask("ask", { text, name: draft?.name, goal: Number(currentRoute().options.goal ?? 0), want }, signal);
  const [results, choice, nextSignal] = [resultPanel(asker), h("span"), latestOnly()];
  const complain = (/** @type {unknown} */ error) => editor.showProblems(problemsOf(error), draft?.name ?? "query");

  /** A check that takes the place of another runs the goal for it. */
  let isWanted = false;

  /** Checks the text. A pattern is run as it is edited, and a goal when it is `wanted`. */
  async function check(wanted = false) {
    const signal = nextSignal();
    isWanted ||= wanted;
    try {
      await ready("program");
      outline = text.trim() ? await asker({ kind: "outline" }, signal) : null;
    } catch (error) {
      if (signal.aborted) return;
      if (isWanted) results.clear();
      isWanted = false;
      return complain(error);
    }
    editor.showProblems(outline?.warnings ?? [], draft?.name ?? "query");
    if (!outline || !element.isConnected) return;
    const { show, goal = "0" } = currentRoute().options;
    const goals = outline.goals.map((written, at) => [`${at}`, written.slice(0, 60)]);
    const choose = (/** @type {string} */ goal) => results.show({ goal, of: "", show: "table" });
    keepingFocus(() => fill(choice, goals.length > 1 && field("Goal", select("goal", goals, goal, choose))));
    results.offer(outline);
    const isOfPattern = outline.pattern && (!show || show === "instances" || goals.length === 0);
    const kind = isOfPattern ? "instances" : show && show !== "instances" ? show : "table";
    if (isWanted || isOfPattern)
      results.show({ show: kind, goal: Number(goal) < goals.length && goal !== "0" ? goal : "" });
    isWanted = false;
  }

  const checkSoon = debounced(() => {
    if (!element.isConnected) return;
    amend(here({ q: draft ? "" : text, of: "" }));
    check();
  }, 250);
  const editor = codeEditor({
    ...{ label: "Goal or rules", text, isChart: false },
    onInput(typed) {
      text = typed;
      if (draft) draft.edit(text);
      else sessionStorage.setItem("goal", text);
      file?.draw();
      results.outdate();
      checkSoon();
    },
  });
  const takeText = () => {
    text = draft?.text ?? text;
    editor.setText(text);
    check();
  };
  const file = draft && fileBar(draft, takeText);
  const run = () => {
    amend(here({ q: draft ? "" : text }));
    check(true);
  };
  const asFile = () => (outline?.isBareGoal ? `?- ${outline.goals[0]}.\n` : text);
  const keep = button("Make a file of it", () => startFile(outline?.pattern ?? "query", asFile()).catch(complain));
  const onkeydown = (/** @type {KeyboardEvent} */ event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) ? run() : file?.onKey(event);
  const lead = ["Write a ", term("goal"), ", or rules. Ctrl+Space completes a name, and Ctrl+Enter runs."];
  const runButton = button("Run", run, { id: "run", class: "primary" });
  const element = h(
    "div",
    { onkeydown },
    heading(draft ? "Rule file" : "Ask", lead, file?.controls),
    file ? file.messages : await starters(complain),
    editor.element,
    h("div", "toolbar", runButton, results.stop, choice, !draft && keep),
    results.element,
  );
  check(Boolean(options.show));
  return {
    title: draft?.name ?? (options.q ? `Ask: ${options.q.slice(0, 60)}` : "Ask"),
    content: element,
    isWide: true,
    update(changed) {
      if (draft && draft.text !== text) takeText();
      file?.follow();
      if (changed.includes("program")) check(Boolean(currentRoute().options.show));
    },
  };
}
