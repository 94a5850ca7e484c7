// The extension in real VS Code. `run` in this folder starts it.
// The tests share one window, in a folder that the first of them leaves trusted.

import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Editor, eventually, reads, says } from "./editor.js";
import { startSession, writeSettings } from "./session.js";

const root = join(import.meta.dirname, "../..");
const screenshots = join(root, "target/vscode/screenshots");
const QUEENS = readFileSync(join(root, "programs/queens.pl"), "utf8");

/** The trace of the first answer, as the course gives it. */
const PORTS = [
  "Call: (1) permutation([1, 2, 3], P)",
  "Call: (2) permutation([2, 3], L)",
  "Call: (3) permutation([3], L_2)",
  "Call: (4) permutation([], L_3)",
  "Exit: (4) permutation([], [])",
  "Call: (4) insert(3, [], L_2)",
  "Exit: (4) insert(3, [], [3])",
  "Exit: (3) permutation([3], [3])",
  "Call: (3) insert(2, [3], L)",
  "Exit: (3) insert(2, [3], [2, 3])",
  "Exit: (2) permutation([2, 3], [2, 3])",
  "Call: (2) insert(1, [2, 3], P)",
  "Exit: (2) insert(1, [2, 3], [1, 2, 3])",
  "Exit: (1) permutation([1, 2, 3], [1, 2, 3])",
];

/** A shell would read this name, and VS Code would replace a part of it. */
const ODD_NAME = "it's ${cwd} & blå.pl";
const ODD_TEXT = "${cwd} $(id) </script><script>document.body.remove()</script>";

const WITNESSES = ["first.pl", "second.pl", "third.pl", "fourth.pl"];

const FILES = {
  ...Object.fromEntries(WITNESSES.map((name) => [name, "a.\n"])),
  "queens.pl": QUEENS,
  [ODD_NAME]: `% ?- same("${ODD_TEXT}", X).\nsame(X, X).\n`,
  "script.pl": 'use strict;\nprint "hello\\n";\n',
  "chosen.pl": "a.\n",
  "legacy.pl": "b.\n",
  "blank.pl": "",
  "writing.pl": "% Greets <b>everyone</b>.\nsalutation :- write('😀'), salutation.\n",
  "asking.pl": "% ?- greet.\ngreet :- read(Name), format('hello ~w~n', [Name]).\n",
  "marking.pl": "% ?- true.\n:- open(mark, write, Stream), close(Stream).\np :- missing.\n",
  "doubles.pl": "double(X, Y) :- Y is X + 2.\n",
  "doubles.plt": [
    ":- begin_tests(doubles).",
    "test(two, Y == 4) :- double(2, Y).",
    "test('three, too', Y == 6) :- double(3, Y).",
    "test(each, forall(member(X, [1, 2]))) :- double(X, 4).",
    "test(later, blocked(unwritten)) :- fail.",
    "test(writes) :- open(written, write, Stream), close(Stream).",
    ":- end_tests(doubles).\n",
  ].join("\n"),
};

const home = mkdtempSync(join(tmpdir(), "fourport-"));
const folder = join(home, "my course");
mkdirSync(folder);
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
rmSync(screenshots, { recursive: true, force: true });

const { page, end } = await startSession(home, folder);
const editor = new Editor(page);
const { keyboard } = page;
after(async () => {
  await end();
  cpSync(join(home, "data/logs"), join(screenshots, "logs"), { recursive: true });
  rmSync(home, { recursive: true, maxRetries: 10 });
});

/** @param {string} name */
const photograph = (name) => page.screenshot({ path: join(screenshots, `${name}.png`) });

let isStuck = false;

/** A test that starts in an empty window, and leaves a picture. @param {string} name @param {() => Promise<void>} steps */
function scene(name, steps) {
  test(name, async () => {
    assert.ok(!isStuck, "an earlier test has left the window unusable");
    isStuck = true;
    await editor.closeBox();
    await editor.stop();
    if (await page.locator(".tab.dirty").count()) await editor.command("File: Save All Files");
    await editor.command("View: Close All Editors");
    await reads(page.locator(".tab"), []);
    isStuck = false;
    await steps().finally(() => photograph(name));
  });
}

/** @param {string} expected */
const hasProblems = (expected) =>
  eventually(async () =>
    assert.match(
      (await editor.problems.getAttribute("aria-label")) ?? "",
      new RegExp(`^${expected}`),
    ),
  );

/** The page in the tree's panel, which VS Code puts in a frame within a frame. */
const treePage = () => page.frameLocator("iframe.webview").frameLocator("#active-frame");

scene("a folder that is not trusted is checked, and nothing runs", async () => {
  await editor.open("marking.pl");
  await hasProblems("Warnings: 1");
  await editor.lens("Search tree");
  await says(editor.notices, "only in a trusted folder");
  await photograph("not trusted");
  await page.getByRole("button", { name: "Manage Workspace Trust" }).click();
  assert.ok(!existsSync(join(folder, "mark")));
  await page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await says(page.locator(".workspace-trust-title"), "You trust this folder");
  await page.locator('.monaco-modal-editor-block .action-label[aria-label^="Close"]').click();
  await editor.open("marking.pl");
  await editor.lens("Run");
  await says(editor.console, "true.");
  assert.ok(existsSync(join(folder, "mark")));
  await editor.toolbar.waitFor({ state: "hidden" });
});

scene("a quick fix mends a misspelt name", async () => {
  await editor.open("queens.pl");
  await hasProblems("No Problems");
  await editor.goTo(33, 9);
  await keyboard.press("Delete");
  await says(editor.text.locator(".view-line"), "noatack(Queen, Others, 1)");
  await hasProblems("Warnings: 1");
  const fix = page.locator(".action-widget .monaco-list-row", { hasText: "noattack" });
  await eventually(async () => {
    await keyboard.press("Control+.");
    await fix.waitFor({ timeout: 10_000 });
  });
  await photograph("quick fix");
  await keyboard.press("Enter");
  await says(editor.text.locator(".view-line"), "noattack(Queen, Others, 1)");
  await hasProblems("No Problems");
  await keyboard.press("Control+s");
  await reads(page.locator(".tab.dirty"), []);
  assert.equal(readFileSync(join(folder, "queens.pl"), "utf8"), QUEENS);
});

scene("a clause is indented, completed, described and renamed", async () => {
  await editor.open("writing.pl");
  await editor.goTo(3, 1);
  await keyboard.type("main :-\nsalu");
  await eventually(async () => {
    await keyboard.press("Control+Space");
    await page
      .locator(".suggest-widget .focused", { hasText: "salutation" })
      .waitFor({ timeout: 10_000 });
  });
  await keyboard.press("Tab");
  await says(editor.text.locator(".view-line"), "main :-\nsalutation");
  await keyboard.type(".\nlast.");
  await editor.goTo(4, 7);
  await editor.command("Show or Focus Hover");
  await says(editor.text.locator(".monaco-hover"), "Greets <b>everyone</b>.");
  await photograph("hover");
  await keyboard.press("Escape");
  await keyboard.press("F2");
  await page.locator(".rename-input").fill("greet");
  await keyboard.press("Enter");
  await says(editor.text.locator(".view-line"), "greet.");
  await keyboard.press("Control+s");
  const expected =
    "% Greets <b>everyone</b>.\ngreet :- write('😀'), greet.\nmain :-\n    greet.\nlast.";
  await eventually(() => assert.equal(readFileSync(join(folder, "writing.pl"), "utf8"), expected));
});

scene("the debugger steps back through the 14 ports of the first answer", async () => {
  await editor.open("queens.pl");
  await editor.goTo(14, 1);
  await keyboard.press("F9");
  await page.locator(".glyph-margin-widgets .codicon-debug-breakpoint").waitFor();
  await keyboard.press("F5");
  await editor.answer("permutation([1,2,3], P)");
  await editor.isAt("Take: (4) clause 1 of insert/3 (queens.pl:14), binding L_2 = [3]");
  await photograph("breakpoint");

  await editor.press("Continue");
  await editor.isAt("Answer: P = [1, 2, 3]");
  await says(editor.console, "P = [1, 2, 3] ;");
  await says(editor.variables, "P =[1, 2, 3]");
  await photograph("first answer");
  for (const port of PORTS.toReversed()) {
    await editor.press("Step Back");
    await editor.isAt(port);
    if (port !== "Call: (3) insert(2, [3], L)") continue;
    await says(editor.variables, "H =2");
    await photograph("stepping back");
  }

  await editor.press("Next Answer");
  await editor.isAt("Answer: P = [1, 2, 3]");
  await editor.press("Next Answer");
  await editor.isAt("Answer: P = [2, 1, 3]");
  await editor.command("Remove All Breakpoints");
});

scene("lenses run and debug a sample query", async () => {
  await editor.open("queens.pl");
  await editor.lens("Run");
  await says(editor.console, "P = [5, 2, 6, 1, 7, 4, 8, 3] ;");
  await editor.press("Next Answer");
  await says(editor.console, "P = [6, 3, 5, 7, 1, 4, 2, 8] ;");
  await photograph("run");
  await editor.lens("Run", 2);
  await says(editor.console, "P = [1, 2, 3] ;");
  await says(editor.console, "Exit: (1) permutation([1, 2, 3], [1, 2, 3])");
  await editor.lens("Debug");
  await editor.isAt("Call: (1) solution(P)");
  await editor.press("Step Into");
  await editor.isAt("Call: (2) permutation([1, 2, 3, 4, 5, 6, 7, 8], P)");
  await editor.press("Restart");
  await editor.isAt("Call: (1) solution(P)");
  await reads(editor.tab.locator(".label-name"), ["query"]);
  await reads(editor.language, ["Prolog"]);
  await editor.stop();
  await reads(page.locator(".tab .label-name"), ["queens.pl"]);
});

scene("a program reads what is typed in the console", async () => {
  await editor.open("asking.pl");
  await editor.lens("Run");
  await says(editor.console, "The program waits for input");
  await page.locator(".repl-input-wrapper").click();
  await keyboard.insertText("ann.");
  await keyboard.press("Enter");
  await says(editor.console, "hello ann");
  await editor.toolbar.waitFor({ state: "hidden" });
});

scene("the prompt has the file loaded, with what was not saved", async () => {
  await editor.open("queens.pl");
  await editor.goTo(12, 1);
  await keyboard.insertText("fresh(yes).");
  await editor.prompt("fresh(A), insert(a, [], L).");
  await says(editor.terminal, "A = yes,\nL = [a].");
});

scene("the panel has the search tree, and replays it", async () => {
  await editor.open("queens.pl");
  await editor.command("Fourport: Draw a Query's Search Tree");
  await editor.answer("permutation([1,2,3], P)");
  await says(treePage().locator("#summary"), "19 nodes, 6 answers");
  await treePage().locator("#answer").click();
  await says(treePage().locator("#story"), "P = [1, 2, 3]");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    treePage().locator("#save").click(),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /^<svg/);
  const ranStrayScript = await treePage()
    .locator("body")
    .evaluate((body) => {
      body.append(
        Object.assign(document.createElement("script"), { text: "document.body.id = 'ran'" }),
      );
      return body.id === "ran";
    });
  assert.equal(ranStrayScript, false);
});

scene("a query with a syntax error draws no tree, and says why", async () => {
  await editor.open("queens.pl");
  await editor.command("Fourport: Draw a Query's Search Tree");
  await editor.answer("insert(a b)");
  await says(page.locator(".output-view .view-line"), "insert(a b)");
  assert.equal(await page.locator(".tab").count(), 1);
});

scene("names and queries stay text", async () => {
  await editor.open(ODD_NAME);
  await editor.lens("Run");
  await says(editor.console, `X = "${ODD_TEXT}".`);
  await editor.toolbar.waitFor({ state: "hidden" });
  await editor.prompt("same(loaded, X).");
  await says(editor.terminal, "X = loaded.");
  await editor.lens("Search tree");
  await says(treePage().locator("#query"), ODD_TEXT);
});

/** A row of the Testing view. @param {string} label */
const row = (label) => page.locator(`.test-explorer .monaco-list-row[aria-label^="${label}"]`);

scene("the Testing view runs one test, or all", async () => {
  await editor.command("Testing: Focus on Test Explorer View");
  await row("doubles.plt").locator(".monaco-tl-twistie").click();
  await row("doubles (").locator(".monaco-tl-twistie").click();
  await editor.open("doubles.plt");
  await editor.goTo(3, 1);
  await editor.command("Test: Run Test at Cursor");
  await row("three, too (Failed)").waitFor();
  assert.ok(!existsSync(join(folder, "written")));
  await photograph("one test");

  await editor.command("Test: Run All Tests");
  for (const label of ["two (Passed)", "each (Failed)", "later (Skipped)", "writes (Passed)"]) {
    await row(label).waitFor();
  }
  await photograph("all tests");

  await editor.open("doubles.pl");
  await editor.goTo(1, 24);
  await keyboard.press("Delete");
  await keyboard.insertText("*");
  await editor.command("Test: Run All Tests");
  await row("three, too (Passed)").waitFor();
});

scene("a test is marked when it ends, and a cancelled one has not passed", async () => {
  const lines = [
    ":- begin_tests(endless).",
    "test(left) :- fail.  test(right) :- true.",
    "test(plain, timeout(900)) :- repeat, fail.",
    "test(cases, [forall(member(X, [1, 2])), timeout(900)]) :- repeat, X = 1, !.",
    ":- end_tests(endless).\n",
  ];
  writeFileSync(join(folder, "endless.plt"), lines.join("\n"));
  await editor.command("Testing: Focus on Test Explorer View");
  await row("endless.plt").locator(".monaco-tl-twistie").click();
  await row("endless (").locator(".monaco-tl-twistie").click();
  await editor.open("endless.plt");
  await editor.command("Test: Run Tests in Current File");
  await row("left (Failed)").waitFor();
  await row("right (Passed)").waitFor();
  await editor.command("Test: Cancel Test Run");
  await row("plain (Skipped)").waitFor();

  await editor.goTo(4, 1);
  await editor.command("Test: Run Test at Cursor");
  await says(page.locator(".test-output-peek-message-container .xterm-rows"), "cases for [1]");
  await editor.command("Test: Cancel Test Run");
  await row("cases (Skipped)").waitFor();
});

scene("a Perl script stays Perl, and the user's choice holds", async () => {
  const witnesses = [...WITNESSES];
  /** Once a later file has become Prolog, this one has been judged too. @param {string} name */
  async function staysPerl(name) {
    await editor.open(name, "Perl");
    await editor.open(witnesses.pop() ?? "");
    await editor.open(name, "Perl");
  }
  await staysPerl("script.pl");

  await editor.open("blank.pl");
  await editor.goTo(1, 1);
  await keyboard.insertText("use strict;");
  await keyboard.press("Control+s");
  await reads(editor.language, ["Perl"]);

  await editor.open("chosen.pl");
  await editor.language.click();
  await editor.box.fill("Perl");
  await page.locator(".quick-input-list .label-name").getByText("Perl", { exact: true }).click();
  await reads(editor.language, ["Perl"]);
  await staysPerl("chosen.pl");
  await page.reload();
  await staysPerl("chosen.pl");

  await editor.open("queens.pl");
  await editor.open("legacy.pl");
  writeSettings(home, { "files.associations": { "leg*.pl": "perl" } });
  await reads(editor.language, ["Perl"]);
  await staysPerl("legacy.pl");
  await editor.open("queens.pl");
});

scene("the settings choose the dialect and the command", async () => {
  await editor.open(ODD_NAME);
  await editor.goTo(3, 1);
  await keyboard.insertText("big(1_000).");
  await hasProblems("No Problems");
  writeSettings(home, { "fourport.iso": true });
  await hasProblems("Errors: 1");
  writeSettings(home, { "fourport.path": "fourport" });
  await says(editor.notices, "fourport.path is not the full path of a file");
  const wrapper = join(home, "strict fourport");
  writeFileSync(wrapper, `#!/bin/sh\nexec "$HOME"/added/fourport*/bin/fourport --iso "$@"\n`, {
    mode: 0o755,
  });
  await hasProblems("No Problems");
  writeSettings(home, { "fourport.path": wrapper });
  await hasProblems("Errors: 1");
});
