// Serves the built site from a sub-folder, as plainly as any file server might, and opens it in
// Chromium. A page that raises an error or asks for anything outside that folder fails its test.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { chromium } from "playwright-core";

const FOLDER = "/courses/logic/";
// There is none for .wasm, as on an old server.
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const server = createServer(async ({ url }, response) => {
  const name = url === FOLDER ? "index.html" : basename(url);
  const body =
    url.startsWith(FOLDER) &&
    (await readFile(join(import.meta.dirname, "../dist", name)).catch(() => false));
  response
    .writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
    })
    .end(body || "");
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
export const address = `http://127.0.0.1:${server.address().port}${FOLDER}`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // Chromium's sandbox does not start as root.
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});

export async function close() {
  await browser.close();
  server.close();
}

export const PHONE = { viewport: { width: 390, height: 750 }, isMobile: true, hasTouch: true };

/** Runs `use` on a page of a new browser profile. */
export async function visit(use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  context.setDefaultTimeout(120_000);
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
    await context.close();
  }
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const openTab = (page, name) => page.getByRole("tab", { name }).click();
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const see = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();
export const idle = (page) => page.locator("#results:not(.busy)").waitFor();

/** Replaces what the "Program" or the "Query" holds, as pasting would. */
export async function write(page, label, text) {
  await page.getByRole("textbox", { name: label, exact: true }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function ask(page, query) {
  await write(page, "Query", query);
  await page.keyboard.press("Enter");
}

/** The whole program, which the editor draws only a part of. */
export async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  return {
    name: download.suggestedFilename(),
    text: await readFile(await download.path(), "utf8"),
  };
}
