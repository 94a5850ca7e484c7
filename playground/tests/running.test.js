// Asking, debugging and explaining in a real browser.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import {
  ask,
  close,
  move,
  openTab,
  press,
  saved,
  see,
  stepLine,
  texts,
  visit,
  write,
} from "./site.js";

after(close);

const FAMILY =
  "% Søren's family 👪\nparent(tom, bob).\nparent(bob, ann).\nparent(bob, joe).\ngrand(A, C) :-\n    parent(A, B),\n    parent(B, C).\n";
const lastCard = (page, selector) => texts(page, `.card:last-child ${selector}`);

test("it opens on the queens, and gives their answers one at a time or all", () =>
  visit(async (page) => {
    await press(page, "Run");
    await see(page, ".status", "1 answer so far");
    await press(page, "Next answer");
    await see(page, ".status", "2 answers so far");
    assert.deepEqual(await texts(page, ".answer code"), [
      "P = [5, 2, 6, 1, 7, 4, 8, 3]",
      "P = [6, 3, 5, 7, 1, 4, 2, 8]",
    ]);
    assert.match(
      await page.locator(".board svg").getAttribute("aria-label"),
      /^Queens at column 1 row 6, column 2 row 3,/,
    );
    await press(page, "All answers");
    await see(page, ".status", /^92 answers$/);

    await ask(page, "P = [1, 2, 4, 3, 5]");
    await page
      .locator(".card", { hasText: "[1, 2, 4, 3, 5]" })
      .getByRole("button", { name: "Board" })
      .click();
    assert.equal(await page.locator(".card:last-child .attacked").count(), 5);
  }));

test("every example is in the menu, has no problems, and runs its first sample", () =>
  visit(async (page) => {
    const names = readdirSync(new URL("../../programs", import.meta.url)).filter((name) =>
      name.endsWith(".pl"),
    );
    assert.ok(names.length > 1);
    for (const name of names) {
      await page.locator("#programs").selectOption(`example:${name}`);
      await see(page, "#problems", "No problems");
      await page.locator(".sample").first().click();
      await page.locator(".answer:not(.false), .reading").first().waitFor();
      assert.deepEqual(await texts(page, ".message"), [], name);
    }
  }));

test("a sample may be indented or have a comment, and takes in no prose", () =>
  visit(async (page) => {
    await write(
      page,
      "Program",
      "% ?- p(1). % Yes.\n% ?- p(2)\n% It has no full stop.\n  %% ?- p(X),\n  %% p(Y).\np(1).",
    );
    await see(page, "#samples", /p\(X\), p\(Y\)\./);
    assert.deepEqual(await page.locator("#samples option").allTextContents(), [
      "Samples",
      "p(1).",
      "p(X), p(Y).",
    ]);
  }));

test("problems appear in place as one types, and no directive runs", () =>
  visit(async (page) => {
    await write(
      page,
      "Program",
      "% 👪\n:- repeat, fail.\n:- op(700, xfx, likes).\nsam likes tea.\nok(X) :- membr(X, [1]).\nlone(Who).\nbad(1 2).\n",
    );
    await see(page, "#problems", "1 error, 2 warnings");
    assert.deepEqual(
      (await texts(page, ".cm-lintRange")).map((text) => text.replace(/\(.*/, "")),
      ["membr", "Who"],
    );
    assert.equal(
      await page.locator(".cm-line", { hasText: "bad(" }).locator(".cm-lintPoint-error").count(),
      1,
    );
    assert.match((await texts(page, ".remark"))[0], /membr\/2.*member\/2/s);
  }));

test("completion and help come from the engine's descriptions", () =>
  visit(async (page) => {
    await ask(page, "help(msort/2)");
    await see(page, ".answer", "true");
    const described = (await lastCard(page, ".output")).join("").replaceAll(/\s/g, "");
    await write(page, "Query", "mso");
    await page.keyboard.type("r");
    await see(page, ".cm-completionInfo", "msort(");
    assert.equal((await texts(page, ".cm-completionInfo")).join().replaceAll(/\s/g, ""), described);
    await page.waitForTimeout(100);
    await page.keyboard.press("Tab");
    await see(page, "#query .cm-line", /^msort$/);
    await page.keyboard.press("F1");
    assert.equal((await texts(page, "#found .entry"))[0].replaceAll(/\s/g, ""), described);

    await press(page, "Close");
    await write(page, "Query", "tru");
    await see(page, ".cm-tooltip-autocomplete", "true");
    await page.keyboard.type("e");
    await page.locator(".cm-tooltip-autocomplete").waitFor({ state: "detached" });
  }));

test("read/1 asks on the page, in a query and in a directive", () =>
  visit(async (page) => {
    const type = async (line) => (
      await page.locator(".reading input").pressSequentially(line),
      page.keyboard.press("Enter")
    );
    await write(
      page,
      "Program",
      ":- initialization(main).\nmain :- write('Name? '), read(N), assertz(name(N)), halt.",
    );
    await ask(page, "name(N), read(X), read(Y)");
    await type("ann.");
    await type("f(1,");
    await type("2).");
    await press(page, "End of input");
    await see(page, ".answer", "N = ann,\nX = f(1, 2),\nY = end_of_file");
    assert.match((await texts(page, ".output")).join(""), /^Name\? ann\.\n/);
  }));

test("what a query asserts lasts until Clear, and explaining changes nothing", () =>
  visit(async (page) => {
    await write(page, "Program", ":- dynamic(coin/1).\ncoin(1).");
    await ask(page, "retract(coin(X))");
    await see(page, ".answer", "X = 1");
    await openTab(page, "Proof");
    await see(page, ".proof", "retract(coin(1))");
    await openTab(page, "Answers");
    await ask(page, "coin(X)");
    await see(page, ".card:last-child .answer", "false.");
    await press(page, "Clear");
    await press(page, "Run");
    await see(page, ".answer", "X = 1");
  }));

test("Stop ends whatever runs, and the page stays alive and keeps its text", () =>
  visit(async (page) => {
    const program =
      "loop :- loop.\nchatter :- repeat, write(blah), nl, fail.\ngrow(N) :- M is N + 1, grow(M), N > 0.\nhoard :- repeat, numlist(1, 999, L), assertz(junk(L)), fail.\n";
    await write(page, "Program", program);
    const endless = [
      "loop",
      "chatter",
      "repeat, write(x), fail",
      "repeat, print_message(warning, format(oh, [])), fail",
      "X is 7 ** (7 ** 9), print(X)",
      "sleep(1000)",
      "read(X)",
      "setup_call_cleanup(true, loop, loop)",
    ];
    for (const query of endless) {
      await ask(page, query);
      await page.waitForTimeout(600);
      await page.locator("#results.busy").waitFor();
      await page.keyboard.press("Escape");
      assert.equal(await page.locator("#results.busy").count(), 0, query);
      assert.equal((await lastCard(page, ".transcript > :last-child"))[0], "Stopped.", query);
      assert.ok((await lastCard(page, ".transcript")).join().length < 300_000, query);
      await ask(page, "X is 6 * 7");
      await see(page, ".card:last-child .answer", "X = 42");
    }
    for (const query of ["grow(1)", "hoard"]) {
      await ask(page, query);
      await see(page, ".card:last-child .error", /memory/);
      await ask(page, "numlist(1, 100000, _L), length(_L, N)");
      await see(page, ".card:last-child .answer", "N = 100000");
    }
    assert.equal((await saved(page)).text, program);
  }));

test("the debugger goes forwards and backwards, with the line, the variables and the stack", () =>
  visit(async (page) => {
    await write(page, "Program", FAMILY);
    await ask(page, "trace, grand(tom, Who)");
    await see(page, ".trace", "Call");
    await page.getByLabel("Detail").uncheck();
    assert.equal(await stepLine(page), "Call (1) grand(tom, Who)");
    assert.equal(await move(page, "Step →"), "Call (2) parent(tom, B)");
    assert.equal(await move(page, "Step →"), "Exit (2) parent(tom, bob)");
    assert.equal(await move(page, "Step →"), "Call (2) parent(bob, Who)");
    assert.equal((await texts(page, ".lit-goal")).join(""), "parent(B, C)");
    assert.deepEqual(await texts(page, ".variables tr"), [
      "A= tom",
      "Cunbound, the same as Who",
      "B= bob",
      "Whounbound",
    ]);
    assert.deepEqual(await texts(page, ".stack .goal"), ["parent(bob, Who)", "grand(tom, Who)"]);
    await move(page, "← Back");
    assert.equal(await move(page, "← Back"), "Call (2) parent(tom, B)");
    assert.equal((await texts(page, ".lit-goal")).join(""), "parent(A, B)");
    assert.deepEqual(await texts(page, ".variables tr"), [
      "A= tom",
      "Cunbound, the same as Who",
      "Bunbound",
      "Whounbound",
    ]);
    assert.equal(await move(page, "Up"), "Exit (1) grand(tom, ann)");
    assert.deepEqual(await texts(page, ".of-query tr"), ["Who= ann"]);
    await move(page, "⇤ Start");
    assert.equal(await move(page, "Skip"), "Exit (1) grand(tom, ann)");
    await move(page, "⇤ Start");
    await page.locator(".cm-lineNumbers .cm-gutterElement", { hasText: /^7$/ }).click();
    await page.keyboard.press("l");
    await see(page, ".trace [aria-current]", /^Call.*parent\(bob, Who\)/);
    assert.equal(await move(page, "Leap"), "Answer Who = ann");
    assert.equal(await move(page, "Leap"), "Answer Who = joe");
    assert.equal(await move(page, "Leap"), "End The query is over.");
  }));

test("the debugger gets past long goals, and shows output and questions only when it reaches them", () =>
  visit(async (page) => {
    await write(
      page,
      "Program",
      ":- spy(last_one/0).\ncount(0) :- !.\ncount(N) :- M is N - 1, count(M).\nlast_one.\nmain(X) :- count(5000), last_one, write(hello), read(X).\n",
    );
    await ask(page, "trace, count(3000000), main(X)");
    await see(page, ".trace", "Call");
    assert.equal(await move(page, "Skip"), "Exit (1) count(3000000)");
    assert.equal(await move(page, "Leap"), "Call (2) last_one");
    await move(page, "Leap");
    assert.equal(await move(page, "Step →"), "Call (2) write(hello)");
    assert.doesNotMatch((await texts(page, ".said")).join(), /hello/);
    await move(page, "Step →");
    assert.match((await texts(page, ".said")).join(), /hello/);
    await press(page, "Leap");
    await page.locator(".reading input").pressSequentially("tea.");
    await page.keyboard.press("Enter");
    await see(page, ".trace [aria-current]", "X = tea");
  }));

test("a proof, why not and the tree are each one click from a query", () =>
  visit(async (page) => {
    await write(page, "Program", FAMILY);
    await ask(page, "grand(tom, Who)");
    await press(page, "Proof");
    await see(page, ".proof", "Who = ann");
    assert.deepEqual(await texts(page, ".proof .goal"), [
      "grand(tom, ann)",
      "parent(tom, bob)",
      "parent(bob, ann)",
    ]);
    await press(page, "parent(bob, ann)");
    assert.deepEqual(await texts(page, ".lit-line"), ["parent(bob, ann)."]);
    await press(page, "Next answer");
    await see(page, ".proof", "parent(bob, joe)");

    await openTab(page, "Tree");
    const tree = page.frameLocator("iframe");
    await tree.locator("text", { hasText: "Who = joe" }).first().waitFor();
    assert.equal(await tree.locator(".success").count(), 2);
    await tree.getByRole("button", { name: "Next step" }).click({ clickCount: 2 });
    await see(page, ".lit-line", /parent|grand/);

    await write(page, "Query", "grand(bob, Who)");
    await openTab(page, "Why not");
    await see(page, ".report", "It got furthest at parent(ann, Who)");
    assert.equal((await texts(page, ".lit-goal")).join(""), "parent(B, C)");

    await write(page, "Query", "member(X, [1, 2]), notrace, !, X > 1");
    await press(page, "Run");
    await see(page, ".report", /The cut in the query threw away an answer.*with X = 2/);

    await write(page, "Query", "repeat, fail");
    await openTab(page, "Tree");
    await tree
      .getByText(/left out/)
      .first()
      .waitFor();
  }));

test("tests run, and show their results", () =>
  visit(async (page) => {
    const tests =
      "test(two, X == 4) :- double(2, X).\ntest(three, X == 7) :- double(3, X).\ntest(later, blocked(unwritten)) :- fail.";
    await write(
      page,
      "Program",
      `double(X, Y) :- Y is 2 * X.\n:- begin_tests(double).\n${tests}\n:- end_tests(double).`,
    );
    await openTab(page, "Tests");
    await see(page, "#tests .status", /^1 passed, 1 failed, 1 skipped$/);
    assert.match((await texts(page, ".failed pre")).join(), /7.*6/s);
    await page.locator(".failed button").click();
    assert.deepEqual(await texts(page, ".lit-line"), ["test(three, X == 7) :- double(3, X)."]);
  }));

test("a hundred thousand lines of output, and endless answers, are cut short with a word", () =>
  visit(async (page) => {
    await ask(page, "forall(between(1, 100000, N), writeln(N))");
    await see(page, ".answer", "true");
    assert.match(
      (await lastCard(page, ".transcript")).join(),
      /^Some of a very long output is left out.*\n99999\n100000\n1true$/s,
    );
    await ask(page, "between(1, inf, N)");
    await see(page, ".status", "1 answer so far");
    await press(page, "All answers");
    await see(page, ".status", "1,001 answers so far");
  }));

test("programs, answers and output stay text in every tab", () =>
  visit(async (page) => {
    const markup = "</script><img src=x onerror=alert(1)><b id=made>";
    await write(page, "Program", `say('${markup}') :- write('${markup}').\n`);
    await ask(page, "say(X)");
    await see(page, ".answer", markup);
    assert.deepEqual(await texts(page, ".output"), [`${markup}\n`]);
    await openTab(page, "Debugger");
    await see(page, ".trace", "Call");
    assert.equal(await move(page, "Leap"), `Answer X = '${markup}'`);
    await openTab(page, "Proof");
    await see(page, ".proof", markup);
    await openTab(page, "Tree");
    await page.frameLocator("iframe").locator("text", { hasText: "<img" }).first().waitFor();
    for (const frame of page.frames())
      assert.equal(await frame.locator("#made, img[src=x]").count(), 0);
  }));

test("the keyboard alone reaches answers and the debugger", () =>
  visit(async (page) => {
    const tabTo = async (name, key = "Tab") => {
      for (let presses = 0; presses < 30; presses++) {
        await page.keyboard.press(key);
        if (
          await page.evaluate(
            (it) => (document.activeElement.ariaLabel ?? document.activeElement.textContent) === it,
            name,
          )
        )
          return;
      }
      assert.fail(`${key} does not reach ${name}`);
    };
    await page.keyboard.press("Enter");
    await see(page, ".status", "1 answer so far");
    await page.keyboard.press(";");
    await see(page, ".status", "2 answers so far");
    await tabTo("Program", "Shift+Tab");
    await tabTo("Answers");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Enter");
    await see(page, ".trace", "Call");
    await page.keyboard.press("s");
    await see(page, ".trace [aria-current]", "solution([5, 2, 6, 1, 7, 4, 8, 3])");
  }));
