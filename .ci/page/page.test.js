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
 * @param {{ words?: string[], device?: import("playwright-core").BrowserContextOptions }} [more]
 */
function onTree(name, program, query, check, { words = [], device = {} } = {}) {
  test(name, async () => {
    const file = join(folder, name);
    execFileSync(process.env.FOURPORT ?? "fourport", [program, "--query", query, "--tree", file, ...words], { cwd: root, stdio: ["ignore", "ignore", "pipe"] });
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true, ...device });
    /** @type {string[]} */
    const happened = [];
    page.on("pageerror", (error) => happened.push(error.message));
    page.on("request", (request) => happened.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await photograph(page, name);
    await check(page);
    assert.deepEqual(happened, [pathToFileURL(file).href]);
    await page.close();
  });
}

/** @param {Page} page @param {string} name */
async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** How many of these elements lie wholly within that one. @param {Page} page @param {string} selector @param {string} pane */
const inSight = (page, selector, pane) => page.locator(pane).evaluate((holder, wanted) => {
  const frame = holder.getBoundingClientRect();
  return [...holder.querySelectorAll(wanted)].map((found) => found.getBoundingClientRect())
    .filter((box) => box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1).length;
}, selector);

/** The text of the picture that the page saves. @param {Page} page */
async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return readFileSync(await download.path(), "utf8");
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
  await photograph(page, "replaying");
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
  assert.equal((await saved(page)).match(/class="node /g)?.length, overview);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await texts(page, ".current .first"), ["permutation([2, 3, 4], L),"]);
  await page.click("#unfold");
  await page.click("#fit");
  await drawn(page);
  assert.equal(await page.locator(".folded").count(), 0);
});

onTree("folds.html", QUEENS, "permutation([1,2,3],P)", async (page) => {
  await page.click('[data-step="2"] .first');
  assert.equal(await page.locator(".node").count(), 3);
  await page.locator("#slider").fill("7");
  assert.deepEqual(await texts(page, ".current .first"), ["✓ P = [1, 2, 3]"]);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".node").count(), 3);

  // The keys act on what is drawn of the current node's path.
  await page.keyboard.press("f");
  assert.equal(await page.locator(".folded").count(), 0);
  await page.keyboard.press("Home");
  const before = await rootBox(page);
  await page.keyboard.press("Shift+ArrowLeft");
  await drawn(page);
  assert.equal(Math.round((await rootBox(page)).x - before.x), 80);

  await page.click('[data-step="3"] .first');
  assert.deepEqual([await texts(page, "#counter"), await page.inputValue("#slider")], [["Step 4 of 19"], "3"]);
  assert.equal(await page.locator('[data-step="3"].current').count(), 1);
});

const FIVE_QUEENS = "permutation([1,2,3,4,5],P), safe(P)";

onTree("five.html", QUEENS, FIVE_QUEENS, async (page) => {
  assert.equal(await inSight(page, ".success .box", "#canvas"), 10);
  await assertTidy(page);
  const [overview, visited] = [await page.locator(".node").count(), new Set()];
  for (let answer = 0; answer < 10; answer++) {
    await (answer % 2 ? page.click("#answer") : page.keyboard.press("n"));
    assert.equal(await inSight(page, ".success.current .box", "#canvas"), 1);
    visited.add((await texts(page, ".current .first"))[0]);
  }
  assert.equal(visited.size, 10);
  await page.keyboard.press("Home");
  for (let step = 0; step < 40; step++) {
    await page.keyboard.press("ArrowRight");
    assert.equal(await inSight(page, ".current .box", "#canvas"), 1);
    assert.equal(await inSight(page, ".used, .lit", "#source"), await page.locator(".used, .lit").count());
  }
  await photograph(page, "five-replaying");
  await page.keyboard.press("Escape");
  await page.keyboard.press("0");
  await drawn(page);
  assert.equal(await page.locator(".node").count(), overview);
});

onTree("fruitless.html", QUEENS, "permutation([1,2,3,4,5,6],P), P = [] ; halt", async (page) => {
  assert.ok((await page.locator(".folded").count()) > 1);
  assert.equal(await inSight(page, ".box", "#canvas"), await page.locator(".box").count());
  await assertTidy(page);
});

onTree("phone.html", QUEENS, FIVE_QUEENS, async (page) => {
  assert.ok((await inSight(page, ".success .box", "#canvas")) > 0);
  assert.equal(await inSight(page, '[data-step="0"] .box', "#canvas"), 1);
  assert.ok(((await page.locator("#source").boundingBox())?.height ?? 0) > 70);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(20, 24, 31)");
  const width = async () => (await page.locator(".success .box").first().boundingBox())?.width ?? 0;
  const [before, fingers] = [await width(), await page.context().newCDPSession(page)];
  /** @param {number} apart */
  const touchPoints = (apart) => [{ x: 180 - apart, y: 250 }, { x: 180 + apart, y: 250 }];
  await fingers.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: touchPoints(80) });
  await fingers.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: touchPoints(40) });
  await fingers.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await drawn(page);
  assert.equal(Math.round(before / (await width())), 2);
  await page.locator("#slider").fill("12");
  assert.ok((await inSight(page, ".used", "#source")) > 0);
  await photograph(page, "phone-replaying");
}, { device: { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, colorScheme: "dark" } });

onTree("stopped.html", SHAPES, "mark(Pupil, Mark), grade(Mark, Grade)", async (page) => {
  assert.match((await texts(page, "#summary"))[0], /stopped here, with more to try/);
  assert.match(await saved(page), /stopped here, with more to try/);
}, { words: ["--answers", "1"], device: { colorScheme: "dark" } });

onTree("embedded.html", SHAPES, "child(C)", async (page) => {
  const lines = await page.evaluate((srcdoc) => new Promise((done) => {
    addEventListener("message", ({ data }) => done(data));
    const frame = Object.assign(document.createElement("iframe"), { name: "embedded", srcdoc, width: "700", height: "600" });
    frame.sandbox.add("allow-scripts");
    frame.style.cssText = "position: fixed; background: white";
    document.body.append(frame);
  }), readFileSync(join(folder, "embedded.html"), "utf8"));
  assert.deepEqual(lines, { fourport: "lines", goal: null, clause: null });
  const inner = page.frameLocator("iframe");
  await inner.locator("#forward").waitFor();
  const next = page.evaluate(() => new Promise((done) => addEventListener("message", ({ data }) => data.goal && done(data))));
  await inner.locator("#forward").click();
  assert.deepEqual(await next, { fourport: "lines", goal: 33, clause: [33, 33] });
  assert.equal(await inner.locator("#source").isVisible(), false);
  await photograph(page, "embedded-frame");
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

for (const [index, query] of [FIVE_QUEENS, "permutation([1,2,3],P), once(member(X,P))"].entries()) {
  onTree(`places-${index}.html`, QUEENS, query, async (page) => {
    const file = join(folder, "places.svg");
    execFileSync(process.env.FOURPORT ?? "fourport", [QUEENS, "--query", query, "--tree", file], { cwd: root, stdio: "ignore" });
    await page.click("#unfold");
    /** The corners of the boxes, level by level. @param {string} picture */
    const corners = (picture) => Array.from(picture.matchAll(/class="box" x="(.*?)" y="(.*?)"/g), (match) => match.slice(1).map(Number))
      .toSorted(([x, y], [otherX, otherY]) => y - otherY || x - otherX);
    const onPage = corners(await saved(page));
    const inPicture = corners(readFileSync(file, "utf8"));
    assert.ok(onPage.length > 20);
    assert.equal(onPage.length, inPicture.length);
    // The picture's numbers are rounded.
    const misplaced = onPage.filter((corner, box) => corner.some((at, axis) => Math.abs(at - inPicture[box][axis]) > 0.51));
    assert.deepEqual(misplaced, []);
  });
}

onTree("large.html", SHAPES, "tree(16) ; true", async (page) => {
  assert.match((await texts(page, "#summary"))[0], /after the first 1000\d\d nodes is left out/);
  assert.match(await saved(page), /is left out/);
  await page.click("#unfold");
  await page.click("#fit");
  await drawn(page);
  assert.equal(await page.locator(".outline").count(), 2);
  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, ".current .first"), ["… left out"]);
  for (let step = 0; step < 20; step++) {
    await page.keyboard.press("ArrowLeft");
    assert.ok((await page.locator("#scene *").count()) < 10_000);
  }
});

onTree("wide.html", SHAPES, "between(1, 50000, N)", async (page) => {
  await page.locator("#slider").fill("25000");
  assert.deepEqual(await texts(page, ".current .first"), ["✓ N = 25000"]);
  assert.ok((await page.locator(".node").count()) < 700);
  // A picture can only be taken once the page has been painted.
  assert.ok((await page.screenshot()).length > 0);
});
