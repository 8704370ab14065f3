// A chart that is being edited. Its text is all of its state: the picture is made from it, and so is undone with it.

import { ask } from "../server.js";
import { layoutOf, separated } from "./geometry.js";

/** Typing without a longer pause is undone at once. */
const PAUSE = 1500;
/** After these, shapes stay where they are, though their sizes and arrows change. */
const PINNING = ["declare", "relate", "remove", "retract", "redeclare"];

/** What a chart says, apart from where its shapes are. @param {Drawing} drawing */
export const meaningOf = ({ formulas, variables }) => JSON.stringify([formulas, variables]);

export class Session {
  /** Of the last text that was well formed. @type {Drawing} */
  drawing = { text: "", summary: "", shapes: [], variables: [], formulas: [] };
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];
  #typedAt = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {import("../documents.js").Draft} draft */
  constructor(draft) {
    this.draft = draft;
  }

  /** Each job sees the text that the one before left. @template T @param {() => Promise<T>} job */
  inTurn(job) {
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => null);
    return result;
  }

  /** @param {string} text */
  #record(text) {
    if (text === this.draft.text) return;
    this.past.push(this.draft.text);
    this.future = [];
    this.draft.edit(text);
  }

  /** @param {string} text */
  type(text) {
    if (Date.now() - this.#typedAt < PAUSE) this.draft.edit(text);
    else this.#record(text);
    this.#typedAt = Date.now();
  }

  /** Fails for a text that is not well formed. */
  redraw() {
    return this.inTurn(async () => {
      this.drawing = await ask("draw", { text: this.draft.text, edits: [] });
    });
  }

  /** @param {boolean} isBack */
  step(isBack) {
    const [from, to] = isBack ? [this.past, this.future] : [this.future, this.past];
    this.inTurn(async () => {
      const text = from.pop();
      if (text === undefined) return;
      to.push(this.draft.text);
      this.draft.edit(text);
      this.#typedAt = 0;
    });
    return this.redraw();
  }

  /**
   * The edits are one step of undoing. If one is refused, none is made.
   * @param {(drawing: Drawing) => {edits: Record<string, unknown>[], places?: ReturnType<typeof layoutOf>}} plan
   */
  edit(plan) {
    return this.inTurn(async () => {
      const [{ edits, places }, { text }] = [plan(this.drawing), this.draft];
      const pins = places || edits.some(({ edit }) => PINNING.includes(`${edit}`));
      const layout = { ...layoutOf(this.drawing.shapes), ...places };
      let drawing = await ask("draw", { text, edits: pins ? [{ edit: "place", layout }, ...edits] : edits });
      const apart = edits.length > 0 && separated(drawing.shapes);
      if (apart) drawing = await ask("draw", { text: drawing.text, edits: [{ edit: "place", layout: apart }] });
      // What was typed meanwhile wins.
      if (text !== this.draft.text) return;
      [this.drawing, this.#typedAt] = [drawing, 0];
      this.#record(drawing.text);
    });
  }
}
