// A project in a scratch folder, its server, and a page in a real browser. `tests/it/workbench.rs` names the programs.

const assert = require("node:assert/strict");
const { execFileSync, spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const puppeteer = require("puppeteer-core");

const ROOT = path.join(__dirname, "../..");
const PATIENCE = 90_000;
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-component-update"];

class Project {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "workbench-")));

  path(name) {
    return path.join(this.folder, name);
  }

  copy(from, to = ".") {
    fs.cpSync(path.resolve(ROOT, from), this.path(to), { recursive: true });
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  run(program, ...words) {
    return execFileSync(program, words, { cwd: this.folder, encoding: "utf8" });
  }

  rolecall(...words) {
    return spawnSync(process.env.ROLECALL, words, { cwd: this.folder, encoding: "utf8" });
  }

  /** Gives the address. */
  async serve(...words) {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] };
    const port = words.includes("--port") ? [] : ["--port", "0"];
    this.server = spawn(process.env.ROLECALL, ["serve", "--no-open", ...port, ...words], options);
    return (await once(readline.createInterface(this.server.stdout), "line"))[0];
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
  }
}

/** What a user can do to a page, and see on it. Each look waits for what it expects. */
class Visitor {
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error));
  }

  async open(address, hash = "") {
    this.address = address;
    await this.page.goto(address + hash);
  }

  go(hash) {
    return this.page.evaluate((hash) => {
      location.hash = hash;
    }, hash);
  }

  async until(wanted, look, ...values) {
    await this.page.waitForFunction(look, { polling: 30 }, ...values).catch(async (error) => {
      assert.fail(
        `${wanted}: ${error.message}\n${await this.page.$eval(".panes", (it) => it.textContent.slice(0, 3000))}`,
      );
    });
  }

  sees(text, selector = "body", isThere = true) {
    const look = (text, selector, isThere) =>
      [...document.querySelectorAll(selector)].some((it) => (it.value || it.textContent).includes(text)) === isThere;
    return this.until(`${isThere ? "no" : "still"} "${text}" in ${selector}`, look, text, selector, isThere);
  }

  misses(text, selector) {
    return this.sees(text, selector, false);
  }

  /** The middle of the first element that has the text, brought into sight. */
  async middle(selector, text = "") {
    await this.sees(text, selector);
    const find = (selector, text) => {
      const element = [...document.querySelectorAll(selector)].find((it) =>
        (it.value || it.textContent).includes(text),
      );
      element.scrollIntoView({ block: "nearest", inline: "nearest" });
      const { x, y, width, height } = element.getClientRects()[0];
      return [x + width / 2, y + height / 2];
    };
    return this.page.evaluate(find, selector, text);
  }

  async click(selector, text) {
    await this.page.mouse.click(...(await this.middle(selector, text)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 4 });
    await this.page.mouse.up();
  }

  async press(key, ...modifiers) {
    for (const modifier of modifiers) await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    for (const modifier of modifiers) await this.page.keyboard.up(modifier);
  }

  /** Presses Tab, or Shift+Tab, until the element has the focus. */
  async tabTo(selector) {
    await this.sees("", selector);
    const way = (selector) => {
      const [here, there] = [document.activeElement, document.querySelector(selector)];
      return here === there
        ? null
        : here.compareDocumentPosition(there) & Node.DOCUMENT_POSITION_PRECEDING
          ? ["Shift"]
          : [];
    };
    for (let presses = 0; presses < 200; presses += 1) {
      const modifiers = await this.page.evaluate(way, selector);
      if (!modifiers) return;
      await this.press("Tab", ...modifiers);
    }
    assert.fail(`the keyboard does not reach ${selector}`);
  }

  async retype(selector, text) {
    await this.click(selector);
    await this.press("a", "Control");
    await this.page.keyboard.sendCharacter(text);
  }

  value(selector) {
    return this.page.$eval(selector, (it) => it.value);
  }

  /** Nothing serious for axe, nothing wider than the window, and no text too small to read. */
  async isUsable(name) {
    await this.page.evaluate(fs.readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
    const faults = await this.page.evaluate(async () => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      const { violations } = await axe.run({ resultTypes: ["violations"] });
      const serious = violations.filter((it) => ["serious", "critical"].includes(it.impact));
      const frames = [document.documentElement, document.querySelector("main")];
      const small = [...document.querySelectorAll("svg text")].filter((it) => it.getBoundingClientRect().height < 9);
      return [
        ...serious.map((it) => `${it.id}: ${it.nodes[0].html} ${it.nodes[0].failureSummary}`),
        ...frames.filter((it) => it.scrollWidth > it.clientWidth).map((it) => `${it.tagName} overflows`),
        ...small.slice(0, 1).map((it) => `${it.textContent} is too small`),
      ];
    });
    assert.deepEqual(faults, [], name);
  }
}

function launch() {
  const executablePath = process.env.BROWSER;
  if (path.basename(executablePath).startsWith("firefox"))
    return puppeteer.launch({ browser: "firefox", executablePath });
  // Chromium does not start as root with its sandbox on.
  return puppeteer.launch({ executablePath, args: [...QUIET, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] });
}

/** Runs those of `scenes` that the command line names. */
async function play(scenes) {
  const browser = await launch();
  try {
    for (const name of process.argv.slice(2)) {
      const [project, visitor] = [new Project(), new Visitor(await browser.newPage())];
      try {
        await visitor.page.setViewport({ width: 1500, height: 1000 });
        await scenes[name](project, visitor);
        assert.deepEqual(visitor.errors, []);
      } finally {
        await project.stop();
        fs.rmSync(project.folder, { recursive: true });
      }
    }
  } finally {
    await browser.close();
  }
}

module.exports = { launch, play, Project, Visitor };
