// Storage, files and links in a real browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { address, ask, close, press, saved, see, texts, visit, write } from "./site.js";

after(close);

const own = (page) => texts(page, '#programs [label="Your programs"] option');
const linkTo = (content) => `${address}#v1=${gzipSync(content).toString("base64url")}`;
const open = (page, name, buffer) =>
  page.locator("#picker").setInputFiles({ name, mimeType: "text/plain", buffer });

test("work outlasts a reload, and neither an example nor a link writes over it", () =>
  visit(async (page) => {
    await write(page, "Program", "mine(ø).");
    await write(page, "Query", "mine(X)");
    await page.reload();
    await press(page, "Run");
    await see(page, ".answer", "X = ø");

    await page.locator("#programs").selectOption("example:queens.pl");
    await write(page, "Program", "second.");
    await page.goto(
      linkTo(JSON.stringify({ name: "queens.pl", text: "theirs.", query: "theirs" })),
    );
    await see(page, "#editor", "theirs.");
    assert.deepEqual(await own(page), ["queens-2.pl", "queens.pl"]);
    await write(page, "Program", "theirs, changed.");
    await page.waitForURL(address);
    await page.reload();
    await see(page, "#editor", "theirs, changed.");
    for (const [label, text] of [
      ["queens.pl", "mine(ø)."],
      ["queens-2.pl", "second."],
      ["queens-3.pl", "theirs, changed."],
    ]) {
      await page.locator("#programs").selectOption({ label });
      assert.deepEqual(await saved(page), { name: label, text });
    }

    page.once("dialog", (dialog) => dialog.accept("week 1.pl"));
    await press(page, "Rename");
    assert.deepEqual(await own(page), ["queens-2.pl", "queens.pl", "week 1.pl"]);
    page.once("dialog", (dialog) => dialog.accept());
    await press(page, "Delete");
    await page.reload();
    await see(page, "#editor", "second.");
    assert.deepEqual(await own(page), ["queens-2.pl", "queens.pl"]);
  }));

test("a link carries the program and the query to another browser, and runs nothing by itself", async () => {
  const text = "% 100% <b>#&+ 👪\n:- write(loaded).\nsay('\\n\"').\n";
  let link = "";
  await visit(async (page) => {
    await write(page, "Program", text);
    await write(page, "Query", "say(X).");
    await press(page, "Share");
    await page.locator("#sharing[open]").waitFor();
    link = await page.locator("#address").inputValue();
  });
  await visit(async (page) => {
    await page.goto("about:blank");
    await page.goto(link);
    await see(page, "#query", "say(X).");
    assert.equal((await saved(page)).text, text);
    assert.deepEqual(await texts(page, ".output"), []);
  });
});

test("a damaged link says so, and leaves the student's work open", () =>
  visit(async (page) => {
    await write(page, "Program", "mine.");
    const whole = linkTo(
      JSON.stringify({ name: "a.pl", text: "theirs(1). theirs(2).", query: "" }),
    );
    const flipped = `${whole.slice(0, -20)}${whole.at(-20) === "A" ? "B" : "A"}${whole.slice(-19)}`;
    const links = [
      ...[
        whole.slice(0, -4),
        flipped,
        `${address}#v1=`,
        `${address}#v`,
        `${address}#v1=%%`,
        linkTo("[1]"),
        linkTo("null"),
      ].map((link) => [link, "damaged"]),
      [linkTo(Buffer.alloc(50_000_000, " ")), "too large"],
      [whole.replace("#v1", "#v2"), "newer playground"],
    ];
    for (const [link, words] of links) {
      await page.goto(link);
      await see(page, "#notice", words);
      assert.deepEqual(await texts(page, "#editor .cm-line"), ["mine."]);
      await press(page, "Dismiss");
    }
  }));

// These two are written out, not made by the page: they must go on opening in every later release.
test("version 1 of links and of stored programs opens", () =>
  visit(async (page) => {
    await page.evaluate(() =>
      localStorage.setItem(
        "fourport.v1.program.17",
        '{"name":"kept.pl","text":"kept(1).","query":"kept(X)"}',
      ),
    );
    await page.goto(
      `${address}#v1=H4sIAAAAAAACA6tWykvMTVWyUipJTdQryFHSATIqSoD8lKLMvGwNoKimHlCwsDS1qBIuGqGpVAsA0-HF3jkAAAA`,
    );
    await see(page, "#name", "tea.pl");
    await press(page, "Run");
    await see(page, ".answer", "X = tea");
    await page.locator("#programs").selectOption({ label: "kept.pl" });
    await press(page, "Run");
    await see(page, ".answer", "X = 1");
  }));

test("files open as editors really save them", () =>
  visit(async (page) => {
    const text = "town('Bodø').\r\ntown(oslo).\r\n";
    const files = {
      "plain.pl": Buffer.from(text),
      "marked.pl": Buffer.from(`\ufeff${text}`),
      "wide.pl": Buffer.from(`\ufeff${text}`, "utf16le"),
      "old.pl": Buffer.from(text, "latin1"),
    };
    for (const [name, buffer] of Object.entries(files)) {
      await open(page, name, buffer);
      await see(page, "#name", name);
      assert.deepEqual(await saved(page), { name, text: "town('Bodø').\ntown(oslo).\n" });
    }
    await open(page, "huge.pl", Buffer.alloc(2_000_001, "%"));
    await see(page, "#notice", "huge.pl was not opened: it is over 2 MB");
  }));

test("two tabs on one program follow each other", () =>
  visit(async (page) => {
    await write(page, "Program", "first.");
    const other = await page.context().newPage();
    await other.goto(address);
    await see(other, "#editor", "first.");
    await write(other, "Program", "second.");
    await see(page, "#editor", "second.");
  }));

test("a full storage is reported, and the work stays on the page", () =>
  visit(async (page) => {
    await page.evaluate(() => {
      for (let size = 1 << 22, key = 0; size >= 1; key++) {
        try {
          localStorage.setItem(`other${key}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await write(page, "Program", "unstored(1).");
    await see(page, "#notice", "storage is full");
    await page.locator("#programs").selectOption("example:family.pl");
    await page.locator("#programs").selectOption({ label: "queens.pl" });
    await ask(page, "unstored(X)");
    await see(page, ".answer", "X = 1");
  }));
