// What is shown is current, whole and in view, on a small screen too, and the keys work.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  ask,
  close,
  focus,
  idle,
  inView,
  keys,
  openTab,
  phone,
  photograph,
  press,
  see,
  shown,
  texts,
  visit,
  write,
} from "./site.js";

after(close);

const last = (page, selector) => page.locator(selector).last();
const unit = (tests) => `:- begin_tests(unit).\n${tests}\n:- end_tests(unit).`;
const outcome = (page) => page.locator("#tests .status").getAttribute("data-outcome");
const CHATTY = "forall(between(1, 80, I), writeln(I))";

test("the newest answer, proof, report and question are in view after much output", () =>
  visit(async (page) => {
    await ask(page, `${CHATTY}, X = done.`);
    await inView(page.locator(".answer", { hasText: "X = done" }));
    await openTab(page, "Proof");
    await inView(page.locator(".proof .answer"));
    await openTab(page, "Why not");
    await ask(page, `${CHATTY}, 1 > 2.`);
    await inView(page.locator("#failure .report"));
    await openTab(page, "Answers");
    await ask(page, `${CHATTY}, read(X).`);
    await inView(page.locator(".reading"));
    assert.deepEqual(await texts(page, ".reading .note"), []);
    await page.keyboard.type("yes\n");
    await inView(page.locator(".reading .note", { hasText: "full stop" }));
    await page.keyboard.type(".\n");
    await inView(page.locator(".answer", { hasText: "X = yes" }));
  }));

test("the database outlasts Rename and a test that loops, and its reset is marked", () =>
  visit(async (page) => {
    await write(page, "Program", `:- dynamic(fact/1).\n${unit("test(loop) :- repeat, fail.")}`);
    await ask(page, "assertz(fact(z))");
    await see(page, ".answer", "true");
    page.once("dialog", (dialog) => dialog.accept("other.pl"));
    await press(page, "Rename");
    await openTab(page, "Tests");
    await page.waitForTimeout(1500);
    await press(page, "Run");
    await page.waitForTimeout(1000);
    await keys(page, "Escape");
    await see(page, "#tests .status", /^Stopped/);
    await openTab(page, "Answers");
    await ask(page, "fact(X)");
    await see(page, ".card:last-child .answer", "X = z");
    assert.deepEqual(await texts(page, ".reloaded"), []);
    await focus(page, "Program");
    await keys(page, "Enter", "ControlOrMeta+Enter");
    await see(page, ".card:last-child .answer", "false.");
    await inView(page.locator(".card:last-child .reloaded"));
  }));

test("a test that did not load is never green, and a failure outlasts any output", () =>
  visit(async (page) => {
    const flood = "forall(between(1, 9000, I), writeln(I))";
    await write(page, "Program", `${unit("test(a) :- true.\ntest(b) :- 1 2.")}\n:- ${flood}.`);
    await openTab(page, "Tests");
    await see(page, "#tests .status", /^1 passed, 1 error in the program$/);
    assert.equal(await outcome(page), "failed");
    await inView(page.locator("#tests .error"));
    await write(
      page,
      "Program",
      unit(`test(bad, X == 1) :- X = 2.\ntest(a) :- ${flood}.\ntest(b) :- ${flood}.`),
    );
    await press(page, "Run");
    await see(page, "#tests .status", /^2 passed, 1 failed$/);
    await inView(page.locator(".test.failed", { hasText: /bad.*1.*2/s }));
    await write(page, "Program", unit("test(many, forall(between(1, 1000, X))) :- X < 1000."));
    await press(page, "Run");
    await see(page, "#tests .status", /^999 passed, 1 failed$/);
    await inView(page.locator(".test.failed"));
  }));

test("Run without a query runs the directives each time", () =>
  visit(async (page) => {
    await write(page, "Program", ":- initialization(main).\nmain :- write(hello).");
    await write(page, "Query", "");
    for (const card of [1, 2]) {
      await press(page, "Run");
      await see(page, `.card:nth-child(${card}) .answer`, "true");
    }
    assert.deepEqual(await texts(page, ".output"), ["hello\n", "hello\n"]);
  }));

test("results of an earlier program or database say so, or are renewed", () =>
  visit(async (page) => {
    await write(page, "Program", ":- dynamic(fact/1).");
    await write(page, "Query", "fact(z)");
    await openTab(page, "Tree");
    await see(page.frameLocator("iframe"), "#summary", "0 answers");
    await openTab(page, "Proof");
    await see(page, ".proof", "has no answer");
    await openTab(page, "Answers");
    await ask(page, "assertz(fact(z)), between(1, 3, N)");
    await see(page, "#answers .status", "1 answer so far");
    await write(page, "Query", "fact(z)");
    await openTab(page, "Proof");
    await see(page, ".proof .goal", "fact(z)");
    await openTab(page, "Tree");
    await see(page.frameLocator("iframe"), "#summary", "1 answer");

    await openTab(page, "Answers");
    await ask(page, "between(1, 3, N)");
    await see(page, "#answers .status", "1 answer so far");
    assert.equal(await page.locator("#stale").isVisible(), false);
    await write(page, "Program", "other.");
    await press(page, "All answers");
    await see(page, "#answers .status", /^3 answers$/);
    await inView(page.locator("#stale", { hasText: "earlier program" }));
  }));

test("a search that was stopped, broken off or left never looks finished", () =>
  visit(async (page) => {
    await ask(page, "repeat, writeln(blah), fail");
    await see(page, ".output", "blah");
    await press(page, "Stop");
    await see(page, ".status", /^Stopped$/);
    await page.waitForTimeout(300);
    await inView(last(page, ".ending"));
    await ask(page, "member(X, [1, 2]) ; repeat, fail.");
    await keys(page, "a");
    await see(page, ".answer", "X = 2");
    await keys(page, "Escape");
    await see(page, ".status", /^Stopped after 2 answers$/);
    await ask(page, "between(1, 3, X)");
    await see(page, ".status", "1 answer so far");
    await ask(page, "member(X, [1, a]), Y is X + 1.");
    await keys(page, ";");
    await see(page, ".status", /^Cut short after 1 answer$/);
    assert.deepEqual(await texts(page, ".ending"), [
      "Stopped.",
      "Stopped.",
      "There may be more answers.",
    ]);
    await openTab(page, "Proof");
    await see(page, ".proof", "Y = 2");
    await keys(page, ";");
    await see(page, "#proofs .status", "Cut short");
  }));

test("the keys that Help and the legend name work from where the user is", () =>
  visit(async (page) => {
    await ask(page, "member(X, [1, 2]).");
    await see(page, ".status", "1 answer so far");
    await keys(page, ";");
    await see(page, ".status", /^2 answers$/);
    await keys(page, ";");
    assert.equal(await shown(page, "query"), "member(X, [1, 2]).");
    await keys(page, "Backspace");
    await page.keyboard.type("; a");
    assert.equal(await shown(page, "query"), "member(X, [1, 2]); a");

    await write(page, "Query", "permutation([1], P).");
    await openTab(page, "Debugger");
    for (const run of [() => press(page, "Run"), () => ask(page, "permutation([1], P).")]) {
      await run();
      await idle(page);
      await keys(page, "ArrowRight");
      await see(page, ".trace li:nth-child(2)[aria-current]", "");
    }

    await openTab(page, "Tree");
    const tree = page.frameLocator("iframe");
    await see(tree, "#counter", "Step 1 ");
    await keys(page, "ArrowRight");
    await see(tree, "#counter", "Step 2 ");
    await see(page, ".lit-line", "permutation([H|T], P):-");
    await keys(page, "ArrowRight");
    await see(page, ".lit-line", "permutation([ ],[ ]).");
    await keys(page, "n");
    await see(tree, "#story", "P = [1]");
    await see(page, ".lit-line", "insert(X, [ ], [X]).");
    await openTab(page, "Answers");
    assert.deepEqual(await texts(page, ".lit-line"), []);
    await openTab(page, "Tree");
    assert.deepEqual(await texts(page, ".lit-line"), ["insert(X, [ ], [X])."]);
    await tree.getByRole("button", { name: "Fit" }).click();
    await keys(page, "F1");
    await page.locator("#manual[open]").waitFor();
  }));

test("advice speaks of the page", () =>
  visit(async (page) => {
    await write(page, "Program", "grow(L) :- numlist(1, 100000000, L).");
    for (const [query, words] of [
      ["foo(1).", "write clauses in the program"],
      ["a :- b.", "write clauses in the program"],
      ["grow(_).", "a smaller problem"],
      ["quit.", "unknown procedure"],
      ["help.", "why_not"],
    ]) {
      await ask(page, query);
      await see(page, ".card:last-child .transcript", words);
    }
    assert.doesNotMatch(
      (await texts(page, ".transcript")).join(),
      /\[\w+\]\.|raise the|Ctrl-D|make\./,
    );
  }));

test("a leap says what it leaves out, and the tree of a left recursion names it", () =>
  visit(async (page) => {
    await write(
      page,
      "Program",
      "up(X, Y) :- up(X, Z), step(Z, Y).\nup(X, Y) :- step(X, Y).\nstep(a, b).\ncount(0).\ncount(N) :- N > 0, M is N - 1, count(M).",
    );
    await ask(page, "trace, count(40)");
    await idle(page);
    await keys(page, "l");
    await see(page, ".trace li:first-child", /leaves out \d+ earlier steps/);
    await write(page, "Query", "up(a, Who)");
    await openTab(page, "Tree");
    await inView(page.locator("#tree .note", { hasText: /up\/2 loops through .*left recursion/ }));
    await see(
      page.frameLocator("iframe"),
      "#summary",
      /^\d\d nodes, 0 answers. The search was stopped/,
    );
    await ask(page, "count(200)");
    await see(page.frameLocator("iframe"), "#summary", /, 1 answer\.$/);
  }));

test("a board is offered for a placement of queens, and is in view beside its answer", () =>
  visit(
    async (page) => {
      await press(page, "Run");
      await see(page, ".status", "1 answer so far");
      await press(page, "All answers");
      await see(page, ".status", /^92 answers$/);
      await page.getByRole("button", { name: "Board" }).nth(4).click();
      await inView(page.locator(".board", { hasText: "Answer 5" }));
      await inView(page.locator(".drawn"));
      await photograph(page, "board");
      await ask(page, "X = [a, b, c, d]");
      await see(page, ".card:last-child .answer", "X = ");
      assert.equal(await page.locator(".card:last-child .answer button").count(), 0);
    },
    phone(390, 750),
  ));

const SCREENS = {
  desktop: { viewport: { width: 1366, height: 768 } },
  upright: phone(390, 750),
  narrow: phone(320, 568),
  sideways: phone(667, 320),
  wide: phone(844, 340),
};

for (const [screen, options] of Object.entries(SCREENS)) {
  test(`every tab can be used on this screen: ${screen}`, () =>
    visit(async (page) => {
      const look = async (name, ...locators) => {
        await idle(page);
        for (const locator of locators) await inView(locator);
        for (const control of await page
          .locator(":is(#top, #asking, #tabs, .view .bar) button:visible")
          .all())
          await inView(control);
        assert.ok(
          await page.evaluate(
            (width) => document.documentElement.scrollWidth <= width,
            options.viewport.width,
          ),
        );
        for (const theme of process.env.SCREENSHOTS ? ["light", "dark"] : []) {
          await page.emulateMedia({ colorScheme: theme });
          await photograph(page, `${screen}-${name}-${theme}`);
        }
      };
      await press(page, "Run");
      await look("answers", page.locator(".answer"), page.locator(".board"));
      await write(page, "Query", "permutation([1, 2, 3], P).");
      await openTab(page, "Debugger");
      await idle(page);
      for (let step = 0; step < 12; step++) await press(page, "Step →");
      await look(
        "debugger",
        page.locator(".trace [aria-current]"),
        page.locator(".lit-line").first(),
        page.locator(".variables tr").first(),
        page.locator(".stack li").first(),
      );
      await openTab(page, "Proof");
      await look("proof", page.locator(".proof .goal").first());
      await openTab(page, "Tree");
      const tree = page.frameLocator("iframe");
      await look(
        "tree",
        tree.locator('[data-step="0"] .box'),
        tree.locator("#whole"),
        tree.locator("#save"),
      );
      assert.ok((await tree.locator("#canvas").boundingBox()).height > 150);
      await write(page, "Query", "safe([1, 2]).");
      await openTab(page, "Why not");
      await look("why-not", page.locator("#failure .report p"));
      await page.locator("#programs").selectOption("example:expert.pl");
      await ask(page, "diagnose.");
      for (let question = 0; question < 2; question++) {
        await inView(page.locator(".reading"));
        await page.keyboard.type("no.\n");
      }
      await inView(page.locator(".reading"));
      await photograph(page, `${screen}-question`);
      await press(page, "New");
      await write(page, "Program", unit("test(good) :- true.\ntest(bad, X == 1) :- X = 2."));
      await openTab(page, "Tests");
      await look(
        "tests",
        page.locator(".test.failed button"),
        page.locator("#delete"),
        page.locator("#problems"),
      );
    }, options));
}

test("the theme is kept, and Find's matches can be read in both", () =>
  visit(
    async (page) => {
      const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      // The ratio of WCAG 2, of the innermost text in a match to the match's background.
      const contrast = (match) => {
        const luminance = (colour) => {
          const [red, green, blue] = colour
            .match(/[\d.]+/g)
            .map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
          return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
        };
        const ratio =
          luminance(getComputedStyle(match.querySelector("*") ?? match).color) /
          luminance(getComputedStyle(match).backgroundColor);
        return Math.max(ratio, 1 / ratio);
      };
      for (const background of ["rgb(21, 26, 35)", "rgb(255, 255, 255)"]) {
        assert.equal(await paper(), background);
        await focus(page, "Program");
        await keys(page, "ControlOrMeta+f");
        await page.keyboard.type("queens\n");
        for (const match of [
          ".cm-searchMatch-selected",
          ".cm-searchMatch:not(.cm-searchMatch-selected)",
        ])
          assert.ok((await page.locator(match).first().evaluate(contrast)) >= 4.5);
        await press(page, "Theme");
        await page.reload();
        await see(page, "#name", "queens.pl");
      }
    },
    { colorScheme: "dark" },
  ));

test("one ; too many does not go into a query without a full stop", () =>
  visit(async (page) => {
    await ask(page, "between(1, 2, X)");
    await keys(page, ";");
    await see(page, ".status", /^2 answers$/);
    await keys(page, ";");
    assert.equal(await shown(page, "query"), "between(1, 2, X)");
    await page.keyboard.type(" ; X = 3");
    assert.equal(await shown(page, "query"), "between(1, 2, X) ; X = 3");
  }));

/** The character that is drawn straight above the first caret of a report. */
function pointedAt(report) {
  const walker = document.createTreeWalker(report, NodeFilter.SHOW_TEXT);
  const characters = [];
  while (walker.nextNode()) {
    for (const [index, text] of walker.currentNode.data.split("").entries()) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      characters.push({ text, box: range.getBoundingClientRect() });
    }
  }
  const caret = characters.find(({ text }) => text === "^").box;
  const isAbove = ({ x, y }) =>
    Math.abs(x - caret.x) < 2 && y < caret.y && caret.y - y < 2 * caret.height;
  return characters.find(({ box }) => isAbove(box))?.text;
}

test("on a narrow screen a caret stays under what it points at, and in view", () =>
  visit(
    async (page) => {
      const program =
        "big(X) :- member(X, [1, 2, 3, 4, 5, 6]), !, X > 1.\nbad(X) :- member(X, [a, b, c, d, e, f]), Y is X, Y > 0.";
      await write(page, "Program", program);
      await ask(page, "bad(X)");
      assert.equal(await page.locator(".message pre").evaluate(pointedAt), "Y");
      await inView(page.locator(".message .caret"));
      await write(page, "Query", "big(X)");
      await openTab(page, "Why not");
      assert.equal(await page.locator(".report pre").evaluate(pointedAt), "!");
      await inView(page.locator(".report .caret"));
      await photograph(page, "caret");
    },
    phone(320, 740),
  ));
