// Storage, files and links in a real browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  address,
  ask,
  close,
  focus,
  keys,
  press,
  saved,
  savedFile,
  see,
  shown,
  texts,
  visit,
  write,
} from "./site.js";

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
    };
    for (const [name, buffer] of Object.entries(files)) {
      await open(page, name, buffer);
      await see(page, "#name", name);
      assert.deepEqual(await saved(page), { name, text: "town('Bodø').\ntown(oslo).\n" });
    }
    await open(page, "huge.pl", Buffer.alloc(2_000_001, "%"));
    await see(page, "#notice", "huge.pl was not opened: it is over 2 MB");
  }));

test("a file that is not UTF-8 opens only in the encoding that the user names", () =>
  visit(async (page) => {
    for (const [name, text] of [
      ["atom.pl", "town('Bodø').\n"],
      ["comment.pl", "% Bodø\n"],
    ]) {
      page.once("dialog", (dialog) => dialog.dismiss());
      await open(page, name, Buffer.from(text, "latin1"));
      await see(page, "#notice", `${name} was not opened: line 1 is not valid UTF-8`);
      page.once("dialog", (dialog) => dialog.accept("windows-1252"));
      await open(page, name, Buffer.from(text, "latin1"));
      await see(page, "#name", name);
      assert.deepEqual(await saved(page), { name, text });
    }
  }));

test("a damaged file is refused with its line, and a real replacement character is kept", () =>
  visit(async (page) => {
    const suggestions = [];
    page.on("dialog", (dialog) => (suggestions.push(dialog.defaultValue()), dialog.accept("")));
    const withBadByte = (text) => Buffer.concat([Buffer.from(text), Buffer.from([0xe9, 0x0a])]);
    const refused = {
      "mixed.pl": [withBadByte("town('Bodø').\n% caf"), "UTF-8"],
      "marked.pl": [withBadByte("\ufefftown('Bodø').\n% caf"), "in the encoding"],
      "ascii.pl": [Buffer.from(":- encoding(ascii).\n% Bodø\n"), "in the encoding"],
      "wide.pl": [Buffer.from("\ufeffa.\nb('\ud800').\n", "utf16le"), "in the encoding"],
    };
    for (const [name, [buffer, cause]] of Object.entries(refused)) {
      await open(page, name, buffer);
      await see(page, "#notice", `${name} was not opened: line 2 is not valid ${cause}`);
    }
    assert.deepEqual(suggestions, [""]);
    assert.deepEqual(await own(page), []);
    for (const encoding of ["utf8", "utf16le"]) {
      await open(page, `${encoding}.pl`, Buffer.from("\ufeffsign('\ufffd').\r\n", encoding));
      await see(page, "#name", `${encoding}.pl`);
      assert.equal((await saved(page)).text, "sign('\ufffd').\n");
    }
  }));

test("a file that declares its encoding is saved so that it opens the same", () =>
  visit(async (page) => {
    const latin = ":- encoding(iso_latin_1).\nname('André').\n";
    await open(page, "latin.pl", Buffer.from(latin, "latin1"));
    await see(page, "#editor", "André");
    assert.deepEqual((await savedFile(page)).bytes, Buffer.from(latin, "latin1"));
    // Latin-1 has no Ł.
    await focus(page, "Program");
    await keys(page, "ControlOrMeta+End");
    await page.keyboard.type("name('Łucja').");
    await open(page, "again.pl", (await savedFile(page)).bytes);
    await see(page, "#name", "again.pl");
    assert.equal(await shown(page, "editor"), `${latin}name('Łucja').`);
  }));

test("two tabs on one program share its text, keep their queries, and know of its deletion", () =>
  visit(async (page) => {
    const stored = () =>
      page.evaluate(() =>
        Object.entries(localStorage).flatMap(([key, value]) =>
          key.includes(".program.") ? [JSON.parse(value)] : [],
        ),
      );
    await write(page, "Program", "first.");
    await write(page, "Query", "first");
    const other = await page.context().newPage();
    await other.goto(address);
    await see(other, "#editor", "first.");
    await ask(other, "X = 2");
    await see(other, ".answer", "X = 2");
    await page.bringToFront();
    await write(page, "Program", "second.");
    await see(other, "#editor", "second.");
    await see(other, "#stale", "earlier program");
    assert.equal(await shown(other, "query"), "X = 2");
    assert.deepEqual(await stored(), [{ name: "queens.pl", text: "second.", query: "X = 2" }]);
    await page.reload();
    await see(page, "#query", "first");

    page.once("dialog", (dialog) => dialog.accept());
    await press(page, "Delete");
    await see(other, "#notice", "queens.pl was deleted in another tab");
    assert.deepEqual(await own(other), []);
    await write(page, "Program", "third.");
    await other.locator('#programs [label="Your programs"]').waitFor({ state: "attached" });
    await other.bringToFront();
    await write(other, "Query", "second");
    assert.equal((await stored()).length, 1);
    await write(other, "Program", "fourth.");
    assert.deepEqual(await own(other), ["queens-2.pl", "queens.pl"]);
  }));

test("a link opens with punctuation after it, and keeps the query that is written for it", () =>
  visit(async (page) => {
    for (const [index, tail] of [".", ")", "%20", ").%20Then", ""].entries()) {
      const work = { name: `week${index}.pl`, text: "theirs(1).", query: "theirs(X)" };
      await page.goto(linkTo(JSON.stringify(work)) + tail);
      await see(page, "#name", work.name);
      assert.equal(await shown(page, "query"), work.query);
      await write(page, "Query", "theirs(2)");
    }
    await page.reload();
    await see(page, "#name", "week4.pl");
    assert.equal(await shown(page, "query"), "theirs(2)");
  }));

test("Rename asks again about a name that is taken, and a name gets its extension", () =>
  visit(async (page) => {
    await write(page, "Program", "first.");
    await press(page, "New");
    await write(page, "Program", "second.");
    const replies = ["queens", "week 3"];
    const questions = [];
    page.on(
      "dialog",
      (dialog) => (questions.push(dialog.message()), dialog.accept(replies.shift())),
    );
    await press(page, "Rename");
    await see(page, "#name", "week 3.pl");
    assert.match(questions[1], /called queens\.pl already/);
    assert.equal((await saved(page)).name, "week 3.pl");
  }));

test("the page asks for lasting storage, and says that work is only in this browser", () =>
  visit(async (page) => {
    await page.evaluate(
      () => void (navigator.storage.persist = async () => !(window.asked = true)),
    );
    await write(page, "Program", "mine.");
    await see(page, "#notice", "kept only in this browser");
    await see(page, "#origin", "only in this browser");
    assert.equal(await page.evaluate(() => window.asked), true);
  }));

test("an old browser is told what it lacks", () =>
  visit(async (page) => {
    assert.equal(await page.locator("#unfit").isVisible(), false);
    await page.addInitScript(() => {
      delete String.prototype.toWellFormed;
      CSS.supports = (condition) => !condition.includes("light-dark");
    });
    await page.reload();
    await see(page, "#unfit", "needs: String.toWellFormed, CSS light-dark().");
  }));

// The first release's page wrote this storage and these links, from the programs listed with them.
const released = JSON.parse(readFileSync(new URL("released.json", import.meta.url), "utf8"));

test("what the first release stored and shared opens whole", () =>
  visit(async (page) => {
    const expect = async ({ name, text, query }) => {
      await see(page, "#name", name);
      assert.equal(text ? (await saved(page)).text : await shown(page, "editor"), text);
      assert.equal(await shown(page, "query"), query);
    };
    await page.evaluate((storage) => {
      sessionStorage.clear();
      Object.assign(localStorage, storage);
    }, released.storage);
    await page.reload();
    await expect(released.programs.at(-1));
    assert.equal((await own(page)).length, released.programs.length);
    for (const program of released.programs) {
      await page.locator("#programs").selectOption({ label: program.name });
      await expect(program);
    }
    for (const program of released.programs) {
      await page.goto(address + program.link);
      await see(page, "#origin", "from a link");
      await expect(program);
    }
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
