// Draws the view that the address names. Whatever comes from the analysed code is set as text, never as markup.

/** @typedef {{element: string, place: [string, number] | null}} Player */
/**
 * @typedef {{id: string, pattern: string, title: string, confidence: number, base: number, weak: boolean,
 *   reasons: {weight: number, sentence: string}[], variants: string[], evidence: string, dynamic: string,
 *   roles: {name: string, players: number[]}[], diagram: string | null, sequence: string | null,
 *   run: string | null}} Instance
 */
/** @typedef {{id: string, title: string, intent: string, family: string}} Pattern */
/** @typedef {{section: string, title: string, holds: boolean | null, svg: string | null, text: string}} Exhibit */
/** @typedef {Node | string} Content */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @type {{title: string, version: string, classes: number, files: number, resolved: number, problems: number,
 *   doctor: string, patterns: Pattern[], instances: Instance[], players: Player[],
 *   excerpts: Record<string, string[]>, exhibits: Exhibit[]}}
 */
const data = JSON.parse(part("data").textContent ?? "");
const excerpts = new Map(Object.entries(data.excerpts));
const search = /** @type {HTMLInputElement} */ (part("search"));
const ROWS_AT_ONCE = 200;
const PLAYERS_AT_ONCE = 12;

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
function groups(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const found = new Map();
  for (const item of items) {
    const group = found.get(keyOf(item)) ?? [];
    group.push(item);
    found.set(keyOf(item), group);
  }
  return found;
}

/** @param {string} element */
const classOf = (element) => element.split("#")[0];
/** @param {string} name */
const short = (name) => name.replace(/(^|[(,])(?:[^.#(,@]+\.)+/g, "$1");
/** @param {number} hundredths */
const decimal = (hundredths) => (hundredths / 100).toFixed(2);
/** @param {number} number @param {string} one @param {string} many */
const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

data.instances.sort((left, right) => right.confidence - left.confidence);
const byPattern = groups(data.instances, (instance) => instance.pattern);
const found = data.patterns.filter((pattern) => byPattern.has(pattern.id));
const byClass = groups([...data.players.keys()], (number) => classOf(data.players[number].element));

/** The roles that these classes and their members play. @param {string[]} names */
function partsOf(names) {
  const numbers = new Set(names.flatMap((name) => byClass.get(name) ?? []));
  return data.instances.flatMap((instance) =>
    instance.roles.flatMap(({ name, players }) =>
      players.filter((number) => numbers.has(number)).map((number) => ({ instance, role: name, player: data.players[number] })),
    ),
  );
}

/** @param {string} tag the element's name, then its classes, joined by dots @param {Content[]} contents */
function make(tag, ...contents) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length > 0) element.className = classes.join(" ");
  element.append(...contents);
  return element;
}

/** @param {string} view @param {string} key @param {Content[]} contents */
function link(view, key, ...contents) {
  const anchor = make("a", ...contents);
  anchor.setAttribute("href", `#${view}/${encodeURIComponent(key)}`);
  return anchor;
}

/** @param {string} svg drawn by rolecall, with its texts escaped */
function figure(svg) {
  const frame = make("figure", new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  frame.onclick = () => frame.classList.toggle("zoomed");
  return frame;
}

/** @param {number} share from 0 to 1 @param {string} label */
function bar(share, label) {
  const fill = make("span");
  fill.style.width = `${100 * share}%`;
  return make("span.nowrap", make("span.bar", fill), label);
}

/**
 * Fills `list` a step at a time, and returns the button that adds the next step.
 * @template T @param {HTMLElement} list @param {T[]} items @param {number} step @param {(item: T) => Node} draw
 */
function paged(list, items, step, draw) {
  const more = make("button");
  let shown = 0;
  const add = () => {
    list.append(...items.slice(shown, shown + step).map(draw));
    shown += step;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${items.length - shown} left)`;
  };
  more.onclick = add;
  add();
  return more;
}

/** @template T @param {string} tag @param {string[]} headers @param {T[]} items @param {(item: T) => Content[]} cells */
function table(tag, headers, items, cells) {
  const list = make(tag, make("tr", ...headers.map((header) => make("th", header))));
  const row = (/** @type {T} */ item) => make("tr", ...cells(item).map((cell) => make("td", cell)));
  return make("div", list, paged(list, items, ROWS_AT_ONCE, row));
}

/** @param {Instance} instance */
function tags(instance) {
  const verdict = { confirmed: "span.tag.good", refuted: "span.tag.bad", "not-exercised": "span.tag" }[instance.dynamic];
  return make(
    "span",
    instance.weak ? make("span.tag.bad", "weak") : "",
    ...instance.variants.map((variant) => make("span.tag", variant.replaceAll("_", " "))),
    instance.evidence === "structure" ? "" : make("span.tag.good", `passed the ${instance.evidence} check`),
    verdict ? make(verdict, instance.dynamic.replace("-", " ")) : "",
  );
}

/** @param {Player} player */
function source({ element, place }) {
  const where = make("span.faint", place ? place.filter(Boolean).join(":") : "library");
  const head = [link("class", classOf(element), make("code", short(element))), where];
  const lines = excerpts.get(element);
  if (!place || !lines) return make("div.player", ...head);
  const numbered = lines.flatMap((line, index) => [make("span.faint", `${place[1] + index}`), `${line}\n`]);
  return make("details.player", make("summary", ...head), make("pre", ...numbered));
}

/** @param {string} id */
const titleOf = (id) => data.patterns.find((pattern) => pattern.id === id)?.title || id;
/** @param {Exhibit} exhibit */
const verdictOf = ({ holds }) => (holds === null ? "" : make(holds ? "span.good" : "span.bad", holds ? "holds" : "fails"));
/** @param {string} id */
const instancesOf = (id) => byPattern.get(id) ?? [];
const byTitle = groups(data.instances, ({ pattern, title }) => `${pattern} ${title}`);
/** The full names, where the short ones are another instance's too. @param {Instance} instance */
const namesake = ({ id, pattern, title }) =>
  byTitle.get(`${pattern} ${title}`)?.length === 1 ? "" : make("div.faint", id.split(":").slice(1).join(", "));

function overview() {
  const most = Math.max(...found.map((pattern) => instancesOf(pattern.id).length));
  const absent = data.patterns.filter((pattern) => !byPattern.has(pattern.id)).map((pattern) => titleOf(pattern.id));
  const checked = data.exhibits.filter((exhibit) => exhibit.holds !== null);
  const figures = [
    [data.classes.toLocaleString("en"), "classes"],
    [data.instances.length.toLocaleString("en"), "pattern instances"],
    [`${Math.floor(data.resolved * 1000) / 10}%`, "of calls resolved"],
    [`${data.problems}`, "problems in reading files"],
    ...(checked.length > 0 ? [[`${checked.filter((it) => it.holds).length} of ${checked.length}`, "charts hold"]] : []),
  ];
  return [
    make("h1", data.title),
    make("p", `Which class plays which role, as rolecall ${data.version} reads it.`),
    make("div.figures", ...figures.map(([figure, label]) => make("div", make("b", figure), label))),
    make("h2", "Patterns"),
    table("table", ["Pattern", "Instances", "Intent"], found, ({ id, intent }) => [
      make("span.nowrap", link("pattern", id, titleOf(id))),
      bar(instancesOf(id).length / most, `${instancesOf(id).length}`),
      make("span.faint", intent),
    ]),
    absent.length > 0 ? make("p.faint", make("br"), `Not found: ${absent.join(", ")}.`) : "",
    make("h2", "Quality of the facts"),
    make("pre", data.doctor),
  ];
}

/** @type {Record<string, (key: string) => Content[] | undefined>} */
const views = {
  pattern: (id) =>
    byPattern.has(id)
      ? [
          make("h1", titleOf(id)),
          make("p", data.patterns.find((pattern) => pattern.id === id)?.intent ?? ""),
          table("table", [count(instancesOf(id).length, "instance"), "Confidence", ""], instancesOf(id), (instance) => [
            make("div", link("instance", instance.id, instance.title), namesake(instance)),
            bar(instance.confidence / 100, decimal(instance.confidence)),
            tags(instance),
          ]),
        ]
      : undefined,

  instance(id) {
    const instance = data.instances.find((it) => it.id === id);
    if (!instance) return undefined;
    const terms = [{ weight: instance.base, sentence: "it has the structure" }, ...instance.reasons];
    return [
      make("h1", link("pattern", instance.pattern, titleOf(instance.pattern)), `: ${instance.title}`),
      make("div", make("span.tag", make("b", `confidence ${decimal(instance.confidence)}`)), tags(instance)),
      instance.diagram ? figure(instance.diagram) : "",
      make("h2", "Evidence"),
      table("table.evidence", [], terms, ({ weight, sentence }) => [
        make(weight < 0 ? "code.bad" : "code.good", (weight < 0 ? "" : "+") + decimal(weight)),
        sentence,
      ]),
      make("h2", "Roles"),
      table("table.roles", [], instance.roles, ({ name, players: numbers }) => {
        const players = numbers.map((number) => data.players[number]);
        const list = make("div");
        const more = paged(list, players, PLAYERS_AT_ONCE, source);
        // The first body of a role is worth reading unasked.
        if ((excerpts.get(players[0].element)?.length ?? 0) > 2) list.firstElementChild?.setAttribute("open", "");
        return [name.replaceAll("_", " "), make("div", list, more)];
      }),
      ...(instance.run ? [make("h2", "Behaviour in the recorded run"), figure(instance.run)] : []),
      ...(instance.sequence ? [make("h2", "Behaviour in the code"), figure(instance.sequence)] : []),
    ];
  },

  class: (name) =>
    byClass.has(name)
      ? [
          make("h1", short(name)),
          make("p", name),
          table("table", ["Pattern", "Instance", "Role", "Played by"], partsOf([name]), (played) => [
            titleOf(played.instance.pattern),
            link("instance", played.instance.id, played.instance.title),
            played.role.replaceAll("_", " "),
            source(played.player),
          ]),
        ]
      : undefined,

  search(text) {
    const typed = text.trim().toLowerCase().replaceAll("$", ".");
    const rank = (/** @type {string} */ name) => (short(name).toLowerCase().startsWith(typed) ? short(name).length : 999);
    const names = [...byClass.keys()].filter((name) => name.toLowerCase().replaceAll("$", ".").includes(typed));
    names.sort((left, right) => rank(left) - rank(right) || left.localeCompare(right));
    const parts = groups(partsOf(names), (played) => played.player.element);
    if (search.value !== text) search.value = text;
    return [
      make("h1", `${count(names.length, "class", "classes")} with a role`),
      make("p", `whose name holds “${text}”`),
      table("table", ["Class", "Roles"], names, (name) => {
        const own = parts.get(name) ?? [];
        const roles = new Set(own.map((it) => `${titleOf(it.instance.pattern)}: ${it.role.replaceAll("_", " ")}`));
        return [
          make("div", link("class", name, short(name)), make("div.faint", name)),
          make("div", ...[...roles].map((role) => make("span.tag", role))),
        ];
      }),
    ];
  },

  exhibit(index) {
    const exhibit = data.exhibits[Number(index)];
    if (!exhibit) return undefined;
    const picture = exhibit.svg ? figure(exhibit.svg) : "";
    return [make("h1", exhibit.title), make("p", verdictOf(exhibit)), picture, make("pre", exhibit.text)];
  },
};

function drawMenu() {
  const entries = [
    ...[...found].sort((left, right) => left.family.localeCompare(right.family)).map(({ id, family }) => ({
      heading: family,
      link: link("pattern", id, titleOf(id), make("span.faint", `${instancesOf(id).length}`)),
    })),
    ...data.exhibits.map((exhibit, index) => ({
      heading: exhibit.section,
      link: link("exhibit", `${index}`, exhibit.title, make("span.nowrap", verdictOf(exhibit))),
    })),
  ];
  part("menu").append(link("overview", "", "Overview"));
  for (const [heading, group] of groups(entries, (entry) => entry.heading)) {
    part("menu").append(make("h3", heading), ...group.map((entry) => entry.link));
  }
}

function drawView() {
  const [, name, encoded] = location.hash.match(/^#(\w+)\/(.*)$/) ?? ["", "overview", ""];
  const key = new URLSearchParams(`key=${encoded}`).get("key") ?? "";
  const contents = Object.hasOwn(views, name) ? views[name](key) : overview();
  part("view").replaceChildren(...(contents ?? [make("h1", "Not in this report"), make("p", key)]));
  const current = name === "instance" ? `#pattern/${key.split(":")[0]}` : `#${name}/${encoded}`;
  for (const entry of part("menu").querySelectorAll("a")) entry.ariaCurrent = entry.hash === current ? "page" : null;
  scrollTo(0, 0);
}

search.oninput = () => {
  const address = search.value === "" ? "#" : `#search/${encodeURIComponent(search.value)}`;
  if (location.hash.startsWith("#search/")) location.replace(address);
  else location.hash = address;
};
addEventListener("hashchange", drawView);
drawMenu();
drawView();
