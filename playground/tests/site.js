// Serves the built site from a sub-folder, as plainly as any file server might, and opens it in
// Chromium, or with TEST_BROWSER=firefox in Firefox. A page that raises an error or asks for
// anything outside that folder fails its test.

import assert from "node:assert/strict";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

/** How long anything is waited for, in milliseconds. It is long for the sake of a busy machine. */
const PATIENCE = Number(process.env.PATIENCE ?? 120_000);
const FOLDER = "/courses/logic/";
// There is none for .xz, as on an old server.
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Whether the engine's file is served, and how many of its bytes. A promise holds the request up. */
export const serving = { engine: true, bytes: Infinity };

const server = createServer(async ({ url }, response) => {
  const name = url === FOLDER ? "index.html" : basename(url);
  const isEngine = extname(name) === ".xz";
  const body =
    (!isEngine || (await serving.engine)) &&
    url.startsWith(FOLDER) &&
    (await readFile(join(import.meta.dirname, "../dist", name)).catch(() => false));
  response
    .writeHead(body ? 200 : 404, {
      "cache-control": "no-store",
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
    })
    .end(body ? body.subarray(0, isEngine ? serving.bytes : Infinity) : "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
export const address = `http://127.0.0.1:${server.address().port}${FOLDER}`;

export const browserName = process.env.TEST_BROWSER ?? "chromium";
const downloads = await mkdtemp(join(tmpdir(), "fourport-"));
const launchers = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM,
      // Chromium's sandbox does not start as root.
      chromiumSandbox: process.getuid?.() !== 0,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    }),
  // This channel is an ordinary Firefox, driven through WebDriver BiDi.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      downloadsPath: downloads,
      // Without this variable, a released Firefox ignores the setting of its settings server.
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      firefoxUserPrefs: {
        "app.normandy.enabled": false,
        "app.update.disabledForTesting": true,
        "browser.region.network.url": "",
        "browser.region.update.enabled": false,
        "browser.topsites.contile.enabled": false,
        "datareporting.healthreport.uploadEnabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "dom.push.connection.enabled": false,
        "extensions.systemAddon.update.enabled": false,
        "extensions.update.enabled": false,
        // The colour scheme cannot be set for one page, so Firefox is dark throughout.
        "layout.css.prefers-color-scheme.content-override": 0,
        "media.gmp-manager.updateEnabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "toolkit.telemetry.enabled": false,
      },
    }),
};
const browser = await launchers[browserName]();

export async function close() {
  await browser.close();
  server.close();
  await rm(downloads, { recursive: true, force: true });
}

/** Firefox can take a phone's size, but not its touch screen. */
export const phone = (width, height) => ({
  viewport: { width, height },
  ...(browserName === "chromium" && { isMobile: true, hasTouch: true }),
});

/** Runs `use` on a page of a new browser profile. */
export async function visit(use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on(
    "request",
    (request) =>
      request.url().startsWith(address) ||
      request.url().startsWith("blob:") ||
      faults.push(request.url()),
  );
  try {
    const page = await context.newPage();
    await page.goto(address);
    await see(page, "#problems", "No problems");
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    serving.engine = true;
    serving.bytes = Infinity;
    await context.close();
  }
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const openTab = (page, name) => page.getByRole("tab", { name }).click();
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const see = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();
export const idle = (page) => page.locator("#results:not(.busy)").waitFor();

/** Waits until `look` gives something, and gives that. */
export async function until(look, description) {
  for (const start = Date.now(); Date.now() < start + PATIENCE; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`it never happened that ${description}`);
}

export async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

export const focus = (page, label) =>
  page.getByRole("textbox", { name: label, exact: true }).focus();

/** Types over what the "Program" or the "Query" holds, key by key, with the text's own indentation. */
export async function write(page, label, text) {
  await focus(page, label);
  await keys(page, "ControlOrMeta+a", "Backspace");
  for (const [index, line] of text.split("\n").entries()) {
    if (index > 0) await keys(page, "Enter", "Shift+Home");
    await page.keyboard.type(line);
  }
}

/** The text of the "editor" or the "query", if it is short enough to be drawn whole. */
export const shown = async (page, id) =>
  (await page.locator(`#${id} .cm-placeholder`).count()) > 0
    ? ""
    : (await texts(page, `#${id} .cm-line`)).join("\n");

/** Waits until no edge of the window or of a scrolling box cuts the element off. */
export async function inView(locator) {
  const visiblePart = (element) =>
    new Promise((resolve) => {
      const observer = new IntersectionObserver(([{ intersectionRatio, boundingClientRect }]) => {
        observer.disconnect();
        resolve(boundingClientRect.height > 0 ? intersectionRatio : 0);
      });
      observer.observe(element);
    });
  await until(async () => (await locator.evaluate(visiblePart)) > 0.9, `${locator} is in view`);
}

export async function photograph(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${browserName}-${name}.png`) });
}

export async function ask(page, query) {
  await write(page, "Query", query);
  await page.keyboard.press("Enter");
}

/** Playwright gets no event for Firefox's download of a blob, so this watches the folder. */
async function arrival() {
  const [name, ...others] = await readdir(downloads);
  if (!name || name.endsWith(".part") || others.length > 0) return undefined;
  const bytes = await readFile(join(downloads, name));
  // Firefox holds the place of a file that is to come with an empty one.
  if (bytes.length === 0) return undefined;
  await rm(join(downloads, name));
  return { name, bytes };
}

/** The file that Save writes, of a program that is not empty. */
export async function savedFile(page) {
  if (browserName === "firefox") {
    await press(page, "Save");
    return until(arrival, "a file was saved");
  }
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** The whole program, which the editor draws only a part of. */
export async function saved(page) {
  const { name, bytes } = await savedFile(page);
  return { name, text: bytes.toString() };
}

/** The current line of the debugger's trace. */
export const stepLine = async (page) =>
  (await texts(page, ".trace [aria-current] > *")).filter(Boolean).join(" ");

/** Presses a button of the debugger, and gives the line that it comes to. */
export async function move(page, name) {
  await press(page, name);
  await idle(page);
  return stepLine(page);
}
