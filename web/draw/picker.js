// Picks from the code what a variable stands for.

import { fill, h, latestOnly } from "../dom.js";
import { loadProgram } from "../model.js";
import { ask } from "../server.js";
import { button, field, note, select } from "../widgets.js";
import { memberOf, numeral, short } from "../words.js";

const CHOICES_SHOWN = 600;

/** @typedef {import("../model.js").Program} Program */

/** A name as it is stored, for one as a chart may write it. @param {Program} program @param {string} name */
const classNamed = (program, name) =>
  program.byName.get(name) ?? program.classes.find((it) => it.name.endsWith(`.${name}`));

/** The signatures of the classes that a variable is superimposed on, or else of all that are assigned. @param {Program} program @param {Drawing} drawing @param {string} name */
async function signaturesNear(program, { shapes, variables }, name) {
  const hosts = shapes.filter(({ names }) => names.length === 2 && names[0] === name).map(({ names }) => names[1]);
  const assigned = variables.filter((it) => it.sort === "class" && it.value.length > 0);
  const near = assigned.some((it) => hosts.includes(it.name))
    ? assigned.filter((it) => hosts.includes(it.name))
    : assigned;
  const classes = new Set(near.flatMap((it) => it.value.slice(0, 8)).map((it) => classNamed(program, it)));
  for (const it of classes) for (const above of it?.supertypes ?? []) classes.add(program.byName.get(above));
  const members = await Promise.all([...classes].map((it) => (it ? ask("members", { class: it.name }) : [])));
  return members.flat().map((it) => it.element);
}

/**
 * Null if the user gives up.
 * @param {Drawing} drawing @param {Variable} variable @returns {Promise<{names: string[], selection: string | null} | null>}
 */
export async function pick(drawing, variable) {
  const program = await loadProgram();
  const near = variable.sort === "class" ? [] : await signaturesNear(program, drawing, variable.name);
  const others = drawing.variables
    .filter((it) => it.sort === "class")
    .flatMap((it) => it.value.map((name) => classNamed(program, name)));
  const relatives = new Set(others.flatMap((it) => (it ? [...it.supertypes, ...it.subtypes] : [])));
  const chosen = new Set(variable.value);
  const filter = h("input", {
    id: "picker-filter",
    type: "search",
    autocomplete: "off",
    spellcheck: "false",
    autofocus: true,
  });
  const [choices, summary, nextSignal] = [
    h("div", { class: "choices", role: "group", "aria-label": "Choices" }),
    h("div", "chips"),
    latestOnly(),
  ];
  let [selection, packageName] = [variable.selection ?? "", others.find(Boolean)?.package ?? ""];

  /** @param {string} typed @param {AbortSignal} signal */
  async function candidates(typed, signal) {
    if (variable.sort === "class" || selection) {
      const named = program.classes.filter(
        (it) => (typed || !packageName || it.package === packageName) && !/\$\d/.test(it.name),
      );
      return named.sort((a, b) => Number(relatives.has(b.name)) - Number(relatives.has(a.name))).map((it) => it.name);
    }
    const far = typed ? await ask("membersNamed", { text: typed.split("(")[0] }, signal) : [];
    const methods = (/** @type {string[]} */ all) =>
      all
        .filter((it) => it.endsWith(")") && !it.includes("#<"))
        .map(variable.sort === "method" ? String : memberOf)
        .sort();
    return [...new Set([...methods(near), ...methods(far.map((it) => it.element))])];
  }

  const isMany = () => variable.dimension > 0 && !selection;
  const label = (/** @type {string} */ name) =>
    short(name.endsWith(")") && !name.includes("#") ? `#${name}` : name).replace(/^#/, "");

  function drawSummary() {
    fill(
      summary,
      [...chosen].map((name) => button(`${label(name)} ✕`, () => toggle(name), { "aria-label": `Remove ${name}` })),
    );
    for (const box of choices.querySelectorAll("input")) box.checked = chosen.has(box.value);
  }

  /** @param {string} name */
  function toggle(name) {
    if (!chosen.delete(name)) {
      if (!isMany()) chosen.clear();
      chosen.add(name);
    }
    drawSummary();
  }

  async function draw() {
    const [typed, signal] = [filter.value.trim().toLowerCase(), nextSignal()];
    const found = (await candidates(typed, signal).catch(() => [])).filter((it) => it.toLowerCase().includes(typed));
    if (signal.aborted) return;
    const rank = (/** @type {string} */ name) =>
      (label(name).toLowerCase().startsWith(typed) ? 0 : 1000) + label(name).length;
    if (typed) found.sort((left, right) => rank(left) - rank(right));
    const row = (/** @type {string} */ name) => {
      const box = h("input", {
        type: isMany() ? "checkbox" : "radio",
        name: "choice",
        value: name,
        onchange: () => toggle(name),
      });
      return h(
        "label",
        "check",
        box,
        h("span", "name", label(name)),
        h("span", "faint", program.byName.get(name)?.package),
      );
    };
    const rest =
      found.length > CHOICES_SHOWN && note(`and ${numeral(found.length - CHOICES_SHOWN)} more; narrow the list`);
    fill(
      choices,
      found.slice(0, CHOICES_SHOWN).map(row),
      rest,
      found.length === 0 && note("Nothing fits. Type a part of a name."),
    );
    drawSummary();
  }

  const ways = { "P(Class)": "subclasses", Hierarchy: "hierarchy", "P(Signature)": "signatures" }[variable.domain];
  const way =
    ways &&
    select(
      "picker-way",
      [
        ["", "Those that I pick"],
        [ways, `The ${ways} of a class`],
      ],
      selection,
      (value) => {
        selection = value;
        chosen.clear();
        draw();
      },
    );
  const packages = select(
    "picker-package",
    [["", "All"], ...program.packages.filter(Boolean)],
    packageName,
    (value) => {
      packageName = value;
      draw();
    },
  );
  filter.oninput = draw;
  filter.onkeydown = async (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (!filter.value) return dialog.close("assign");
    await draw();
    choices.querySelector("input")?.click();
    filter.value = "";
  };
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "picker-title" },
    h("h2", { id: "picker-title" }, `${variable.name} ∈ ${variable.domain}`),
    h(
      "div",
      "filters",
      field("Name", filter),
      variable.sort === "class" && field("Package", packages),
      way && field("It stands for", way),
    ),
    choices,
    summary,
    h(
      "div",
      "toolbar",
      button("Assign", () => dialog.close("assign"), { id: "assign", class: "primary" }),
      button("Cancel", () => dialog.close()),
      note("Enter picks the first name, and with no name assigns."),
    ),
  );
  await draw();
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed));
  dialog.remove();
  return dialog.returnValue === "assign" ? { names: [...chosen], selection: selection || null } : null;
}
