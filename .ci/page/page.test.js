// The search tree's page and picture, in a real browser. `run` in this folder starts it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const QUEENS = "programs/queens.pl";
const SHAPES = "tests/tree/shapes.pl";
const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "fourport-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // Chromium's sandbox does not start as root.
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Tests a query's tree, which must load nothing and raise no error.
 * @param {string} name @param {string} program @param {string} query
 * @param {(page: Page) => Promise<void>} check
 */
function onTree(name, program, query, check) {
  test(name, async () => {
    const file = join(folder, name);
    execFileSync(process.env.FOURPORT ?? "fourport", [program, "--query", query, "--tree", file], { cwd: root, stdio: ["ignore", "ignore", "pipe"] });
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true });
    /** @type {string[]} */
    const happened = [];
    page.on("pageerror", (error) => happened.push(error.message));
    page.on("request", (request) => happened.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    await check(page);
    assert.deepEqual(happened, [pathToFileURL(file).href]);
    await page.close();
  });
}

/** @param {Page} page */
const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
/** @param {Page} page @param {string} selector */
const texts = (page, selector) => page.locator(selector).allTextContents();
/** @param {Page} page */
const rootBox = async (page) => (await page.locator(".box").first().boundingBox()) ?? assert.fail("no root");

/** No text touches another, and no goal sticks out of its box. @param {Page} page */
async function assertTidy(page) {
  const clashes = await page.evaluate(() => [...document.querySelectorAll("text")].flatMap((text, index, all) => {
    const own = text.getBoundingClientRect();
    const box = text.matches(".first, .rest") && text.parentElement?.querySelector(".box")?.getBoundingClientRect();
    const touches = all.slice(0, index).some((other) => {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      return other.parentNode !== text.parentNode && left < own.right && own.left < right && top < own.bottom && own.top < bottom;
    });
    return touches || (box && (own.left < box.left || own.right > box.right)) ? [text.textContent] : [];
  }));
  assert.deepEqual(clashes, []);
}

onTree("permutation.html", QUEENS, "permutation([1,2,3],P)", async (page) => {
  await page.click("#fit");
  await drawn(page);
  await assertTidy(page);
  assert.equal(await page.locator(".success").count(), 6);

  const all = await page.locator(".node").count();
  await page.click('[data-step="1"] .first');
  assert.equal(await page.locator(".node").count(), 2);
  assert.deepEqual(await texts(page, ".inside"), [`▸ ${all - 2} nodes, 6 answers`]);
  await page.click('[data-step="1"] .first');
  assert.equal(await page.locator(".node").count(), all);

  const before = await rootBox(page);
  await page.mouse.move(20, 200);
  await page.mouse.down();
  await page.mouse.move(120, 250);
  await page.mouse.up();
  await drawn(page);
  const panned = await rootBox(page);
  assert.deepEqual([panned.x - before.x, panned.y - before.y].map(Math.round), [100, 50]);
  await page.mouse.move(panned.x, panned.y);
  await page.mouse.wheel(0, -200);
  await page.waitForFunction((width) => (document.querySelector(".box")?.getBoundingClientRect().width ?? 0) > width, panned.width * 1.2);
});

onTree("replay.html", QUEENS, "permutation([1,2,3],P)", async (page) => {
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await texts(page, ".current .first"), ["permutation([2, 3], L),"]);
  assert.deepEqual(await texts(page, ".lit"), ["    permutation(T,L),insert(H,L,P)."]);
  assert.equal(await page.locator(".node:not(.future)").count(), 2);
  await page.locator("#slider").fill("7");
  assert.deepEqual(await texts(page, ".current .first"), ["✓ P = [1, 2, 3]"]);
  assert.deepEqual(await texts(page, ".lit"), ["insert(X, [H | T], [X, H | T])."]);
  await page.keyboard.press("ArrowRight");
  assert.match((await texts(page, "#story"))[0], /^Backtrack to insert\(1, \[2, 3\], P\)/);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "replaying.png") });
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.inputValue("#slider"), "7");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".future").count(), 0);
});

onTree("queens.html", QUEENS, "permutation([1,2,3,4],P), safe(P)", async (page) => {
  await page.click("#fit");
  await drawn(page);
  assert.deepEqual(await texts(page, ".success .first"), ["✓ P = [3, 1, 4, 2]", "✓ P = [2, 4, 1, 3]"]);
  await assertTidy(page);
  const overview = await page.locator(".node").count();
  assert.ok(overview < 40);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(readFileSync(await download.path(), "utf8").match(/class="node /g)?.length, overview);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await texts(page, ".current .first"), ["permutation([2, 3, 4], L),"]);
  await page.click("#unfold");
  await page.click("#fit");
  await drawn(page);
  assert.equal(await page.locator(".folded").count(), 0);
});

for (const format of ["html", "svg"]) {
  onTree(`cuts.${format}`, SHAPES, "mark(Pupil, Mark), grade(Mark, Grade), Grade \\== fail", async (page) => {
    await assertTidy(page);
    for (const [kind, sign] of [["success", "✓"], ["failure", "✗"], ["cut", "✂"]]) {
      assert.ok((await texts(page, `.${kind} .first`))[0].startsWith(sign));
    }
  });

  onTree(`markup.${format}`, SHAPES, "markup(X), X \\== '</title><b>'", async (page) => {
    assert.equal(await page.locator("b, parsererror").count(), 0);
    assert.deepEqual(await texts(page, ".success .first"), [
      "✓ X = '</script><b>'", "✓ X = '<!--<script>'", "✓ X = 'a \"b\" &amp; \\\\n'",
    ]);
  });
}

onTree("large.html", SHAPES, "tree(16) ; true", async (page) => {
  assert.match((await texts(page, "#summary"))[0], /after the first 1000\d\d nodes is left out/);
  const started = performance.now();
  await page.click("#unfold");
  await page.click("#fit");
  await drawn(page);
  assert.equal(await page.locator(".outline").count(), 2);
  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, ".current .first"), ["… left out"]);
  for (let step = 0; step < 20; step++) await page.keyboard.press("ArrowLeft");
  assert.ok((await page.locator("#scene *").count()) < 10_000);
  // Far above what it takes, so that only drawing every node at every step would reach it.
  assert.ok(performance.now() - started < 20_000);
});

onTree("wide.html", SHAPES, "between(1, 50000, N)", async (page) => {
  await page.locator("#slider").fill("25000");
  assert.deepEqual(await texts(page, ".current .first"), ["✓ N = 25000"]);
  assert.ok((await page.locator(".node").count()) < 700);
  // A picture can only be taken once the page has been painted.
  assert.ok((await page.screenshot()).length > 0);
});
