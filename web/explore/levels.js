// Orders the boxes of a dependency graph so that arrows point down.

/** @typedef {Map<string, Set<string>>} Graph what each node uses */

/** The sets of nodes that all reach each other, by Tarjan's method; each after those that it uses. @param {Graph} graph */
export function components(graph) {
  /** @type {Map<string, number>} */
  const low = new Map();
  const [stack, found] = [/** @type {string[]} */ ([]), /** @type {string[][]} */ ([])];
  const enter = (/** @type {string} */ node) => {
    low.set(node, stack.length);
    return { node, depth: stack.push(node) - 1, rest: [...(graph.get(node) ?? [])] };
  };
  for (const root of graph.keys()) {
    const path = low.has(root) ? [] : [enter(root)];
    while (path.length > 0) {
      const { node, depth, rest } = path[path.length - 1];
      const next = rest.at(-1);
      if (next === undefined) {
        path.pop();
        if (low.get(node) !== depth) continue;
        found.push(stack.splice(depth).sort());
        for (const member of found[found.length - 1]) low.set(member, Infinity);
      } else if (low.has(next)) {
        low.set(node, Math.min(low.get(node) ?? 0, low.get(next) ?? 0));
        rest.pop();
      } else {
        path.push(enter(next));
      }
    }
  }
  return found;
}

/**
 * The components in rows, with what uses nothing in the last. `arrows` are the uses that no chain of others implies.
 * @param {Graph} graph
 */
export function levels(graph) {
  const all = components(graph);
  const home = new Map(all.flatMap((members, at) => members.map((node) => [node, at])));
  const [heights, reach] = [/** @type {number[]} */ ([]), /** @type {bigint[]} */ ([])];
  /** @type {[from: string[], to: string[]][]} */
  const arrows = [];
  all.forEach((members, at) => {
    const used = new Set(members.flatMap((node) => [...(graph.get(node) ?? [])].map((it) => home.get(it) ?? at)));
    used.delete(at);
    const implied = [...used].reduce((bits, other) => bits | reach[other], 0n);
    heights[at] = [...used].reduce((most, other) => Math.max(most, heights[other] + 1), 0);
    reach[at] = [...used].reduce((bits, other) => bits | (1n << BigInt(other)), implied);
    for (const other of used) if (((implied >> BigInt(other)) & 1n) === 0n) arrows.push([members, all[other]]);
  });
  const top = heights.reduce((most, height) => Math.max(most, height), 0);
  const rows = Array.from({ length: top + 1 }, (_, row) => all.filter((_, at) => heights[at] === top - row));
  return { rows, arrows, isInCycle: (/** @type {string} */ a, /** @type {string} */ b) => home.get(a) === home.get(b) };
}
