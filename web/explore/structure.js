// A part of the program as its modules, packages or classes, with the dependencies between them.

import { address, elementLink, here, link, placeLink } from "../address.js";
import { h } from "../dom.js";
import { startFromPackage } from "../draw/start.js";
import { loadProgram } from "../model.js";
import { isReport } from "../server.js";
import { checkbox, heading, list, note, section, tag, unfolding } from "../widgets.js";
import { count, groups, isWithin, short } from "../words.js";
import { components, levels } from "./levels.js";
import { dependencyMap } from "./map.js";

/** @typedef {import("../model.js").Class} Class @typedef {import("../model.js").Use} Use */

/** The package that holds all of these. @param {string[]} packages */
function commonPackage(packages) {
  const words = (packages[0] ?? "").split(".");
  while (!packages.every((it) => isWithin(it, words.join(".")))) words.pop();
  return words.join(".");
}

/** @param {Class[]} classes @param {(it: Class) => string} keyOf */
function dependencies(classes, keyOf) {
  const keys = new Map(classes.map((it) => [it, keyOf(it)]));
  const crossing = classes.flatMap((it) => it.uses.filter(({ to }) => keys.has(to) && keys.get(to) !== keys.get(it)));
  const edges = [...groups(crossing, ({ from, to }) => `${keys.get(from)}\n${keys.get(to)}`).values()].map((uses) => ({
    ...{ from: keyOf(uses[0].from), to: keyOf(uses[0].to), uses },
    count: uses.reduce((sum, use) => sum + use.count, 0),
  }));
  const graph = new Map([...new Set(keys.values())].sort().map((key) => [key, /** @type {Set<string>} */ (new Set())]));
  for (const { from, to } of edges) graph.get(from)?.add(to);
  return { edges, graph };
}

/** @param {Use} use */
export const useRow = ({ from, to, count: uses, line }) => [
  h("span", "", elementLink(from.name), " → ", elementLink(to.name)),
  h("span", "faint", `${count(uses, "use")}, from `, placeLink({ file: from.file, line })),
];

/** How the classes of a scope fall into boxes. @param {Class[]} classes @param {Route} route */
function division(classes, { key, options }) {
  const packages = [...new Set(classes.map((it) => it.package))];
  const [kept, root] = [{ module: options.module ?? "", tests: options.tests ?? "" }, commonPackage(packages)];
  if (!key && !options.own && new Set(classes.map((it) => it.module)).size > 1) {
    const box = (/** @type {string} */ module) => ({
      label: module,
      href: address("structure", "", { ...kept, module }),
    });
    return { noun: "module", keyOf: (/** @type {Class} */ it) => it.module, box, root: "" };
  }
  if (packages.length === 1) {
    const box = (/** @type {string} */ name) => ({ label: short(name), href: address("class", name) });
    const outermost = new Map(classes.map((it) => [it.name, it.name.replace(/(?<=[^.$])\$[^@]*/, "")]));
    const keyOf = (/** @type {Class} */ { name }) =>
      [outermost.get(name) ?? name].find((it) => outermost.has(it)) ?? name;
    return { noun: "class", keyOf, box, root };
  }
  const branches = groups(packages, (it) => it.split(".", root ? root.split(".").length + 1 : 1).join("."));
  const homes = new Map([...branches.values()].flatMap((all) => all.map((it) => [it, commonPackage(all)])));
  const box = (/** @type {string} */ name) => ({
    label: name === root ? `(${root.split(".").at(-1) || "unnamed"} itself)` : name.slice(root ? root.length + 1 : 0),
    href: address("structure", name, { ...kept, own: name === root ? "1" : "" }),
  });
  return { noun: "package", keyOf: (/** @type {Class} */ it) => homes.get(it.package) ?? "", box, root };
}

/** The map and the lists of a scope. @param {import("../model.js").Program} program @param {Route} route */
export function structure(program, route) {
  const { key, options } = route;
  const isInside = (/** @type {Class} */ it) =>
    (!options.module || it.module === options.module) && (options.own ? it.package === key : isWithin(it.package, key));
  const all = program.classes.filter(isInside);
  const classes = options.tests || all.every((it) => it.isTest) ? all : all.filter((it) => !it.isTest);
  if (classes.length === 0) return { classes, map: note("The program has no class here."), lists: [] };
  const { noun, keyOf, box, root } = division(classes, route);
  const { edges, graph } = dependencies(classes, keyOf);
  const layout = levels(graph);
  const boxes = new Map(
    [...groups(classes, keyOf)].map(([name, members]) => {
      const detail = noun === "class" ? (program.byName.get(name)?.kind ?? "") : count(members.length, "class");
      return [name, { ...box(name), detail, title: name }];
    }),
  );
  const toggle = checkbox("tests", "With test code", Boolean(options.tests), (tests) => {
    location.hash = here({ tests: tests ? "1" : "" });
  });
  const map = section(
    [count(boxes.size, noun), root && h("span", "faint", ` of ${root}`)],
    h(
      "div",
      "spread",
      note("Each uses only what stands below it, or in its cycle. Point at one to see all of its arrows."),
      all.some((it) => it.isTest) && toggle,
    ),
    dependencyMap(boxes, graph, layout),
  );
  edges.sort((left, right) => right.count - left.count);
  const edgeRow = (/** @type {(typeof edges)[0]} */ { from, to, count: uses, uses: pairs }) => {
    const summary = [`${box(from).label} → ${box(to).label} `, layout.isInCycle(from, to) && tag("in a cycle", "bad")];
    return unfolding(`${from} ${to}`, [summary, h("span", "faint", count(uses, "use"))], () => list(pairs, useRow, 20));
  };
  const cycles =
    noun === "class" ? [] : components(dependencies(classes, (it) => it.package).graph).filter((it) => it.length > 1);
  cycles.sort((left, right) => right.length - left.length);
  const cycleRow = (/** @type {string[]} */ packages) => {
    const summary = `${count(packages.length, "package")} in ${commonPackage(packages) || "the program"}`;
    return unfolding(packages[0], summary, () =>
      list(packages, (it) => link(address("structure", it, { own: "1" }), it)),
    );
  };
  const lists = [
    edges.length > 0 && section(count(edges.length, "dependency", "dependencies"), list(edges, edgeRow, 12)),
    cycles.length > 0 && section(`${count(cycles.length, "cycle")} between packages`, list(cycles, cycleRow, 12)),
  ];
  return { classes, map, lists };
}

/** The way from the overview down to a package. @param {string} module @param {string} packageName */
export function trail(module, packageName) {
  const words = packageName.split(".").filter(Boolean);
  const steps = words.map((word, at) => [
    at > 0 && ".",
    link(address("structure", words.slice(0, at + 1).join("."), { module }), word),
  ]);
  const inModule = module && [" / ", link(address("structure", "", { module }), module)];
  return h(
    "nav",
    { class: "trail", "aria-label": "Place" },
    link(address("overview"), "Overview"),
    inModule,
    steps.length > 0 && " / ",
    steps,
  );
}

/** @type {ViewMaker} */
export async function structureView(route) {
  const { classes, map, lists } = structure(await loadProgram(), route);
  const { module = "" } = route.options;
  const title = route.key || module || "The unnamed package";
  const patterns = h(
    "a",
    { class: "button", href: address("pattern", "", { module, package: route.key }) },
    "Patterns here",
  );
  const canDraw = !isReport && classes.some((it) => it.package === route.key);
  const head = heading(title, count(classes.length, "class"), patterns, canDraw && startFromPackage(route.key));
  return { title, content: [trail(module, route.key), head, map, h("div", "columns", lists)], watches: ["program"] };
}
