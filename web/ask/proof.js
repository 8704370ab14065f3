// Why a goal holds, or why not, as a tree that unfolds.

import { placeLink } from "../address.js";
import { fill, h } from "../dom.js";
import { checkbox, note, prose, tag } from "../widgets.js";
import { count } from "../words.js";

/** @param {Claim} claim @param {Clause | null} clause */
function sentence({ sentence, text, negated, place }, clause = null) {
  const words = sentence ? prose(`${negated ? "not: " : ""}${sentence}`) : h("code", "", text);
  return [
    h("span", { title: text }, words),
    " ",
    placeLink(place),
    " ",
    clause && placeLink(clause, h("span", "place", "rule")),
  ];
}

/** Its children are made when it is first opened. @param {Content} label @param {(() => Content) | null} children */
function branch(label, children, isOpen = false) {
  if (!children) return h("li", "", h("div", "step", label));
  const below = h("ul");
  const toggle = h("button", { type: "button", class: "twist", "aria-label": "Its reasons" });
  const show = (/** @type {boolean} */ isShown) => {
    if (isShown && !below.firstChild) fill(below, children());
    [below.hidden, toggle.ariaExpanded] = [!isShown, `${isShown}`];
  };
  toggle.onclick = () => show(Boolean(below.hidden));
  show(isOpen);
  return h("li", "", h("div", "step", toggle, label), below);
}

/** @param {Step[]} steps @returns {(id: number, depth: number) => Content} unfolds `depth` levels */
function stepsOf(steps) {
  const byId = new Map(steps.map((step) => [step.id, step]));
  /** @param {number} id @param {number} depth @returns {Content} */
  function draw(id, depth) {
    const { claim, clause, premises } = /** @type {Step} */ (byId.get(id));
    return branch(
      sentence(claim, clause),
      premises.length > 0 ? () => premises.map((it) => draw(it, depth - 1)) : null,
      depth > 0,
    );
  }
  return draw;
}

/** @param {NonNullable<Explanation["refutation"]>} refutation */
function refutationTree({ attempts, steps }) {
  const step = stepsOf(steps);
  /** @param {Attempt} attempt @param {number} depth @returns {Content} */
  const conditions = (attempt, depth) =>
    attempt.conditions.map(({ claim, verdict, near = [], attempts = [], contradicted_by: proof }) => {
      const below = () => [
        near.map((it) => branch([tag("near", "doubtful"), sentence(it)], null)),
        attempts.map((it, rank) => clause(it, rank === 0 ? depth - 1 : 0)),
        proof !== undefined && step(proof, 1),
      ];
      const hasMore = near.length + attempts.length > 0 || proof !== undefined;
      return branch(
        [tag(verdict, { holds: "good", fails: "bad" }[verdict]), sentence(claim)],
        hasMore ? below : null,
        depth > 0,
      );
    });
  /** @param {Attempt} attempt @param {number} depth */
  const clause = (attempt, depth) => {
    const name = attempt.clause?.variant ? `The way “${attempt.clause.variant}”` : "One way";
    const label = [
      `${name}: ${attempt.held} of ${count(attempt.conditions.length, "condition")} met `,
      placeLink(attempt.clause),
    ];
    return branch(label, () => conditions(attempt, depth), depth > 0);
  };
  return h(
    "ul",
    "tree",
    attempts.map((it) => conditions(it, 4)),
  );
}

/** @param {Explanation} explanation */
export function proofTree({ brief, full, refutation }) {
  if (refutation) return [note("It does not hold. The way that comes nearest is open."), refutationTree(refutation)];
  if (!brief || !full) return [];
  const tree = h("ul", "tree");
  const draw = (/** @type {boolean} */ isFull) => {
    const { steps, answers } = isFull ? full : brief;
    const step = stepsOf(steps);
    fill(
      tree,
      answers.map((answer, at) => answer.steps.map((id) => step(id, at > 0 ? 0 : isFull ? 1 : 9))),
    );
  };
  draw(false);
  const scope = full.total > full.answers.length ? ` These are the first of its ${count(full.total, "answer")}.` : "";
  return [h("div", "spread", note(`It holds.${scope}`), checkbox("every-step", "Every step", false, draw)), tree];
}
