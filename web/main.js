// The frame of the page, and its views by name.

import { address, currentRoute, link } from "./address.js";
import { askView } from "./ask/ask.js";
import { h, svg } from "./dom.js";
import { drawView } from "./draw/draw.js";
import { classView } from "./explore/class.js";
import { instanceView } from "./explore/instance.js";
import { overviewView } from "./explore/overview.js";
import { patternView } from "./explore/patterns.js";
import { searchView } from "./explore/search.js";
import { structureView } from "./explore/structure.js";
import { termsView } from "./explore/terms.js";
import { changesView } from "./keep/changes.js";
import { chartView } from "./keep/charts.js";
import { checksView } from "./keep/checks.js";
import { architectureView, protocolView, runView } from "./keep/run.js";
import { navigate } from "./navigation.js";
import { isReport } from "./server.js";
import { sourcePane } from "./source/pane.js";
import { follow, state } from "./state.js";
import { statusBars } from "./status.js";

/** The views of each tab. The first is the tab's own. @returns {[string, Record<string, ViewMaker>][]} */
function tabs() {
  /** @type {([string, Record<string, ViewMaker>] | false)[]} */
  const all = [
    ["Overview", { overview: overviewView, structure: structureView, class: classView }],
    ["Patterns", { pattern: patternView, instance: instanceView }],
    isReport ? ["Charts", { chart: chartView }] : ["Ask", { ask: askView }],
    !isReport && ["Draw", { draw: drawView }],
    !isReport && ["Checks", { checks: checksView }],
    !isReport && ["Changes", { changes: changesView }],
    (!isReport || state.trace !== null) && [
      "Run",
      { run: runView, protocol: protocolView, architecture: architectureView },
    ],
    ["Terms", { terms: termsView }],
  ];
  return all.filter((tab) => tab !== false);
}

function searchBox() {
  const label = "Search everything";
  const box = h("input", {
    id: "search",
    type: "search",
    placeholder: `${label}  /`,
    "aria-label": label,
    autocomplete: "off",
  });
  box.oninput = () => {
    if (currentRoute().view === "search") location.replace(address("search", box.value));
    else location.hash = address("search", box.value);
  };
  box.onkeydown = ({ key }) => {
    const first = document.querySelector("main li a");
    if (key === "Enter" && first instanceof HTMLElement) first.click();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || (event.target instanceof Element && event.target.closest("input, textarea, select")))
      return;
    event.preventDefault();
    box.focus();
    box.select();
  });
  return box;
}

const [status, pane, search] = [statusBars(), sourcePane(), searchBox()];
const [menu, main] = [h("nav", { "aria-label": "Views" }), h("main", { tabindex: 0 })];
const mark = svg("svg", { viewBox: "0 0 32 32", "aria-hidden": "true" }, svg("path", { d: "M16 7 26 24H6Z" }));
const brand = h("a", { href: address("overview"), class: "brand" }, mark, h("span", "", state.title));
document.body.append(
  h("header", "", h("div", "top", brand, menu, search), status.notices, status.activity),
  h("div", "panes", main, pane.element),
);

let renew = () => {};
await follow((lost) => {
  status.draw(lost);
  renew();
  pane.renew();
});
const links = tabs().map(([title, views]) => ({ views, element: link(address(Object.keys(views)[0]), title) }));
menu.append(...links.map((it) => it.element));

function showPlace() {
  const route = currentRoute();
  for (const { views, element } of links) element.ariaCurrent = Object.hasOwn(views, route.view) ? "page" : null;
  if (document.activeElement !== search) search.value = route.view === "search" ? route.key : "";
}
addEventListener("hashchange", showPlace);
showPlace();
renew = navigate(main, Object.assign({ search: searchView }, ...links.map((it) => it.views)));
