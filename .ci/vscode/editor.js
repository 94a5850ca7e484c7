// What a user does in VS Code, and what can be seen there. Each step waits for what it needs.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { PATIENCE } from "./session.js";

/** @typedef {import("playwright-core").Locator} Locator */

/** Repeats a check until it passes. @param {() => unknown} check */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}

/** VS Code draws spaces as no-break spaces. @param {Locator} locator */
async function texts(locator) {
  return (await locator.allTextContents()).map((text) => text.replaceAll("\u00a0", " ").trim());
}

/** Waits until the elements have just these texts. @param {Locator} locator @param {string[]} expected */
export const reads = (locator, expected) =>
  eventually(async () => assert.deepEqual(await texts(locator), expected));

/** Waits until the elements' texts have this among them. @param {Locator} locator @param {string} part */
export const says = (locator, part) =>
  eventually(async () => {
    const whole = (await texts(locator)).join("\n");
    assert.ok(whole.includes(part), `no ${JSON.stringify(part)} in:\n${whole}`);
  });

/** @param {string} text */
const exactly = (text) => new RegExp(`^${text.replaceAll(/[$.{}]/g, "\\$&")}$`);

export class Editor {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.keyboard = page.keyboard;
    this.box = page.locator(".quick-input-widget input[type=text]");
    this.text = page.locator(".editor-group-container.active .editor-instance .monaco-editor");
    this.tab = page.locator(".editor-group-container.active .tab.active");
    this.language = page.locator('[id="status.editor.mode"]');
    this.problems = page.locator('[id="status.problems"]');
    this.notices = page.locator(".notifications-toasts .notification-list-item-message");
    this.toolbar = page.locator(".debug-toolbar");
    this.console = page.locator(".repl .monaco-list-row");
    this.terminal = page.locator(".terminal-wrapper.active .xterm-rows > div");
    this.frames = page.locator(".debug-call-stack .stack-frame .label");
    this.variables = page.locator(".debug-variables .expression");
  }

  /**
   * Types in the box that finds files, commands after `>` and lines after `:`, and takes an entry.
   * @param {string} typed @param {RegExp} label
   */
  async find(typed, label) {
    const labels = this.page.locator(".quick-input-list .monaco-list-row .label-name");
    // The box closes if anything takes the focus meanwhile, and its list is made when it opens.
    await eventually(async () => {
      await this.closeBox();
      await this.page.locator(".command-center-quick-pick").click();
      await this.box.fill(typed, { timeout: 5000 });
      await labels.filter({ hasText: label }).first().click({ timeout: 10_000 });
    });
  }

  async closeBox() {
    if (await this.box.isVisible()) await this.keyboard.press("Escape");
  }

  /** @param {string} title */
  command(title) {
    return this.find(`>${title}`, exactly(title));
  }

  /** Opens a file, and waits until it has this language. @param {string} name */
  async open(name, language = "Prolog") {
    await this.find(name, exactly(name));
    await reads(this.tab.locator(".label-name"), [name]);
    await reads(this.language, [language]);
  }

  /** @param {number} line @param {number} column */
  async goTo(line, column) {
    await this.find(`:${line}:${column}`, new RegExp(`line ${line}\\b`));
    await says(this.page.locator('[id="status.editor.selection"]'), `Ln ${line}, Col ${column}`);
  }

  /** Answers the box that asks for a query. @param {string} query */
  async answer(query) {
    await says(this.page.locator(".quick-input-title"), "A query for");
    await this.box.fill(query);
    await this.keyboard.press("Enter");
  }

  /** Opens a prompt, and types a query there. @param {string} query */
  async prompt(query) {
    await this.command("Fourport: Open a Prompt with This File");
    // An earlier prompt has more than this on it.
    await eventually(async () => {
      assert.match((await texts(this.terminal)).join(""), /^Fourport [^?]*\?-$/);
    });
    await this.page.locator(".terminal-wrapper.active").click();
    await this.keyboard.type(`${query}\n`);
  }

  /** Clicks a lens above one of the sample queries. @param {string} title */
  async lens(title, sample = 0) {
    // A lens that VS Code remembers from before is no link, and does nothing.
    const links = this.text.locator(".codelens-decoration").nth(sample).locator("a[id]");
    await links.getByText(title, { exact: true }).click();
  }

  /** Clicks a button of the debugger's toolbar. @param {string} label */
  async press(label) {
    await this.toolbar.locator(`.action-label[aria-label^="${label}"]:not(.disabled)`).click();
  }

  /** Waits until the debugger stands at this port or outcome. @param {string} title */
  isAt(title) {
    return reads(this.frames.first(), [title]);
  }

  /** Ends the debugger's session, if there is one. It may be ending by itself. */
  async stop() {
    const button = this.toolbar.locator('.action-label[aria-label^="Stop"]');
    await eventually(async () => {
      if (await button.isVisible()) await button.click({ timeout: 5000 });
      await this.toolbar.waitFor({ state: "hidden", timeout: 5000 });
    });
  }
}
