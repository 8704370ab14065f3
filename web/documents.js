// A chart or rule file that is being edited. Unsaved text is kept in the browser, so it outlives the page and the server.
// Each tab also keeps its own, which another tab with the same file cannot overwrite.

import { address, amend, currentRoute } from "./address.js";
import { fill, h } from "./dom.js";
import { ask, problemsOf } from "./server.js";
import { state } from "./state.js";
import { button, problemList, tag } from "./widgets.js";

/** @type {Map<string, Draft>} */
const open = new Map();
const stores = [sessionStorage, localStorage];
const storageKey = (/** @type {string} */ name) => `${state.folder}\n${name}`;

addEventListener("beforeunload", (event) => {
  if ([...open.values()].some((it) => it.isOnlyHere)) event.preventDefault();
});

export class Draft {
  /** What the file held when it was last read or saved. @type {Answers["read"]} */
  saved = null;
  hasConflict = false;
  /** The browser had no room for its unsaved text. */
  isOnlyHere = false;

  /** @param {string} name @param {string} text */
  constructor(name, text) {
    this.name = name;
    this.text = text;
    open.set(name, this);
  }

  /** @param {string} name */
  static async open(name) {
    const known = open.get(name);
    const kept = JSON.parse(stores.map((it) => it.getItem(storageKey(name))).find(Boolean) ?? "null");
    const draft = known ?? new Draft(name, kept?.text ?? "");
    if (!known && kept) draft.saved = kept.saved;
    await draft.follow().catch((error) => {
      if (known || kept) return;
      open.delete(name);
      throw error;
    });
    return draft;
  }

  /** One that is not saved yet, under a name that is free. @param {string} stem @param {string} ending @param {string} text */
  static async create(stem, ending, text) {
    const taken = new Set([...(await ask("documents")).map((it) => it.name), ...Draft.unsaved(ending)]);
    let name = `${stem}${ending}`;
    for (let number = 2; taken.has(name); number += 1) name = `${stem}-${number}${ending}`;
    const draft = new Draft(name, "");
    draft.edit(text);
    return draft;
  }

  /** The names of those with unsaved text. @param {string} ending */
  static unsaved(ending) {
    const keys = [...new Set(stores.flatMap(Object.keys))];
    const own = keys.filter((key) => key.startsWith(storageKey("")) && key.endsWith(ending));
    return own.map((key) => key.slice(storageKey("").length)).sort();
  }

  get isChanged() {
    return this.text !== (this.saved?.text ?? "");
  }

  /** @param {string} text */
  edit(text) {
    this.text = text;
    this.isOnlyHere = false;
    try {
      for (const store of stores) {
        if (this.isChanged) store.setItem(storageKey(this.name), JSON.stringify({ text, saved: this.saved }));
        else store.removeItem(storageKey(this.name));
      }
    } catch {
      this.isOnlyHere = true;
    }
  }

  /** Takes over a change made outside, unless that would cost unsaved text. */
  async follow(discardsOwn = false) {
    const [saved, file] = [this.saved, await ask("read", { name: this.name })];
    if (saved !== this.saved) return;
    const isSame = file?.version === this.saved?.version;
    this.hasConflict = !isSame && file !== null && this.isChanged && file.text !== this.text && !discardsOwn;
    if (this.hasConflict) return this.edit(this.text);
    if (isSame && !discardsOwn) return;
    this.saved = file;
    this.edit(file?.text ?? (discardsOwn ? "" : this.text));
  }

  /** @param {string} name */
  async save(name) {
    const { text } = this;
    const version = await ask("save", { name, text, base: name === this.name ? this.saved?.version : null });
    for (const store of stores) store.removeItem(storageKey(this.name));
    open.delete(this.name);
    [this.name, this.saved, this.hasConflict] = [name, { text, version }, false];
    open.set(name, this);
    this.edit(this.text);
  }
}

/**
 * The file's name, its buttons, and what stands in the way of saving it.
 * @param {Draft} draft @param {() => unknown} onText called when the text was replaced
 */
export function fileBar(draft, onText) {
  const name = h("input", { id: "file-name", "aria-label": "File name", value: draft.name, spellcheck: "false" });
  const [standing, messages] = [h("span", { role: "status" }), h("div", { role: "alert" })];

  /** @param {Content} message */
  function draw(message = null) {
    fill(standing, draft.isChanged || !draft.saved ? tag("not saved", "doubtful") : tag("saved", "good"));
    const advice = `${draft.name} was changed outside. Save yours under another name, or `;
    const conflict = h(
      "div",
      "problem doubtful",
      advice,
      button("Discard mine", () => follow(true)),
    );
    fill(messages, message, draft.hasConflict && conflict);
  }

  async function follow(discardsOwn = false) {
    const [text, hadConflict] = [draft.text, draft.hasConflict];
    await draft.follow(discardsOwn).catch(() => null);
    if (draft.text !== text) onText();
    if (draft.text !== text || draft.hasConflict !== hadConflict) draw();
  }

  /** @param {boolean} lists whether rolecall.toml is to name the file */
  async function save(lists) {
    const ending = draft.name.slice(draft.name.lastIndexOf("."));
    if (!name.value.trim().endsWith(ending)) return draw(h("div", "problem", `The name must end in ${ending}.`));
    try {
      await draft.save(name.value.trim());
      amend(address(currentRoute().view, draft.name, currentRoute().options));
      if (lists) await ask("addToConfig", { name: draft.name });
      draw(lists && h("div", "problem good", `rolecall.toml lists ${draft.name}, so it is checked from now on.`));
    } catch (error) {
      await follow();
      draw(problemList(problemsOf(error)));
    }
  }

  draw();
  const buttons = [
    button("Save", () => save(false), { id: "save" }),
    button("Add to rolecall.toml", () => save(true), { id: "add-to-config" }),
    button("Discard", () => confirm("Discard the unsaved changes?") && follow(true), { id: "discard" }),
  ];
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save(false);
  };
  return { controls: [name, standing, buttons], messages, draw, follow, onKey };
}
