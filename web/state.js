// What the server is doing, and which of its results have changed.

import { ask, isReport, problemsOf } from "./server.js";

const INTERVAL = 200;

/** @type {State} */
export let state = {
  title: document.title.replace(/ · rolecall$/, ""),
  folder: "",
  revisions: { program: 0, patterns: 0, files: 0, trace: 0 },
  activity: null,
  problems: [],
  isStale: false,
  trace: null,
  mappings: [],
};

/** @type {Set<() => void>} */
const waiting = new Set();

/** Those that are no longer as they were. @param {State["revisions"]} earlier */
export const changedSince = (earlier) =>
  /** @type {Revision[]} */ (Object.keys(earlier)).filter((name) => earlier[name] !== state.revisions[name]);

/** Waits until there is a first result of this kind. @param {Revision} name @returns {Promise<void>} */
export async function ready(name) {
  while (state.revisions[name] === 0) await new Promise((wake) => waiting.add(() => wake(null)));
}

/** Settles after the first look. @param {(lost: Problem[]) => void} onLook */
export async function follow(onLook) {
  /** @type {Problem[]} */
  let lost = [];
  try {
    state = await ask("state");
  } catch (error) {
    lost = problemsOf(error);
  }
  for (const wake of waiting) wake();
  waiting.clear();
  if (!isReport) setTimeout(() => follow(onLook), document.hidden || lost.length > 0 ? 5 * INTERVAL : INTERVAL);
  onLook(lost);
}
