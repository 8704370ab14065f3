// The program and its pattern instances, indexed for the views. Each is fetched once for each change.

import { ask } from "./server.js";
import { ready, state } from "./state.js";
import { classOf, groups } from "./words.js";

/**
 * @typedef {Place & {name: string, kind: string, package: string, module: string, isTest: boolean,
 *   supertypes: string[], subtypes: string[], uses: Use[], users: Use[]}} Class
 * @typedef {{from: Class, to: Class, count: number, line: number}} Use
 * @typedef {Member & {last: number, isTest: boolean}} Player
 * @typedef {InstanceOf<Player>} Instance
 * @typedef {{instance: Instance, role: string, player: Player}} Part
 * @typedef {ReturnType<typeof indexProgram>} Program
 * @typedef {ReturnType<typeof indexPatterns>} Census
 */

/** @param {ProgramData} data */
function indexProgram(data) {
  /** @type {Class[]} */
  const classes = data.classes.map(([name, kind, packageName, module, isTest, file, line, supertypes]) => ({
    ...{ name, kind, package: packageName, module, isTest, file, line, supertypes },
    ...{ subtypes: [], uses: [], users: [] },
  }));
  const byName = new Map(classes.map((it) => [it.name, it]));
  for (const it of classes) for (const supertype of it.supertypes) byName.get(supertype)?.subtypes.push(it.name);
  for (let at = 0; at < data.uses.length; at += 4) {
    const [from, to] = [classes[data.uses[at]], classes[data.uses[at + 1]]];
    const use = { from, to, count: data.uses[at + 2], line: data.uses[at + 3] };
    from.uses.push(use);
    to.users.push(use);
  }
  const distinct = (/** @type {(it: Class) => string} */ of) => [...new Set(classes.map(of))].sort();
  return { ...data, classes, byName, modules: distinct((it) => it.module), packages: distinct((it) => it.package) };
}

/** @param {PatternsData} data */
export function indexPatterns(data) {
  const players = data.players.map(([element, file, line, last, isTest]) => ({ element, file, line, last, isTest }));
  /** @type {Instance[]} */
  const instances = data.instances.map((it) => ({
    ...it,
    roles: it.roles.map((role) => ({ ...role, players: role.players.map((number) => players[number]) })),
  }));
  instances.sort((left, right) => right.confidence - left.confidence);
  for (const it of data.patterns) it.intent = it.intent.charAt(0).toUpperCase() + it.intent.slice(1);
  const titles = new Map(data.patterns.map((pattern) => [pattern.id, pattern.title]));
  const namesakes = groups(instances, (it) => `${it.pattern} ${it.title}`);
  return {
    ...data,
    instances,
    titleOf: (/** @type {string} */ id) => titles.get(id) ?? id,
    hasNamesake: (/** @type {Instance} */ it) => namesakes.get(`${it.pattern} ${it.title}`)?.length !== 1,
    /** The roles that some classes and their members play. @param {Set<string>} classes @returns {Part[]} */
    partsOf(classes) {
      const own = new Set(players.filter((player) => classes.has(classOf(player.element))));
      return instances.flatMap((instance) =>
        instance.roles.flatMap(({ name, players }) =>
          players.filter((player) => own.has(player)).map((player) => ({ instance, role: name, player })),
        ),
      );
    },
  };
}

/** @template T @param {Revision} name @param {() => Promise<T>} load */
function latest(name, load) {
  /** @type {{revision: number, value: Promise<T>} | null} */
  let known = null;
  return async () => {
    await ready(name);
    if (known?.revision !== state.revisions[name]) known = { revision: state.revisions[name], value: load() };
    known.value.catch(() => {
      known = null;
    });
    return known.value;
  };
}

export const loadProgram = latest("program", async () => indexProgram(await ask("program")));
export const loadCensus = latest("patterns", async () => indexPatterns(await ask("patterns")));
/** For a view that can do without it for now. */
export const censusIfAny = async () => (state.revisions.patterns > 0 ? loadCensus() : null);

/** The players that say where an instance is: its anchors, unless libraries have them all. @param {Instance} it */
export function homePlayers(it) {
  const anchors = it.roles.filter((role) => role.isAnchor).flatMap((role) => role.players);
  return anchors.some((player) => player.file) ? anchors : it.roles.flatMap((role) => role.players);
}
