// The text is the student's: typing, undoing and help in a real browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { close, focus, keys, press, see, serving, shown, texts, visit, write } from "./site.js";

after(close);

/** Park and Miller's generator, as a function that picks one of some choices. */
function picker(seed) {
  let state = seed * 7919;
  return (choices) => choices[(state = (state * 48_271) % 2_147_483_647) % choices.length];
}

const PAUSE = "pause";
const CHARACTERS = [..."qzX1.,()['% "];
const MOVES = ["End", "End", "End", "Home", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const EDITS = ["Enter", "Enter", "Backspace", "Backspace", "Delete", "Shift+ArrowLeft"];

function randomKeys(seed) {
  const pick = picker(seed);
  const bursts = Array.from({ length: 8 }, () => [
    PAUSE,
    ...Array.from({ length: 4 }, () => [
      pick(MOVES),
      pick(CHARACTERS),
      pick([...CHARACTERS, ...EDITS]),
    ]),
  ]);
  return bursts.flat(2);
}

/** The text before each pause and at the end. */
async function typeKeys(page, script, pause) {
  const versions = [];
  await write(page, "Program", "a(1)\nb(X).\nc(3) d.\ne :- f(Y)\ng(");
  await keys(page, "ArrowUp", "ArrowUp");
  for (const key of [...script, PAUSE]) {
    // An open list of completions would take the arrows, and when it opens depends on timing.
    if (key === "ArrowUp" || key === "ArrowDown") await keys(page, "Escape");
    if (key !== PAUSE) {
      await keys(page, key);
    } else {
      await pause();
      versions.push(await shown(page, "editor"));
    }
  }
  return versions;
}

test("random typing gives the same text with messages as without", () =>
  visit(async (page) => {
    const seeds = Array.from({ length: Number(process.env.SEEDS ?? 5) }, (_, index) => index + 1);
    const withMessages = [];
    for (const seed of seeds) {
      const pause = async () => {
        await page.waitForTimeout(600);
        await page.locator(".remark").first().waitFor();
      };
      withMessages.push(await typeKeys(page, randomKeys(seed), pause));
    }
    // Without its engine the page cannot check the text.
    serving.engine = false;
    await page.reload();
    await see(page, "#problems", "Not checked");
    for (const [index, seed] of seeds.entries()) {
      const pause = async () => assert.equal(await page.locator(".remark").count(), 0);
      const without = await typeKeys(page, randomKeys(seed), pause);
      assert.deepEqual(withMessages[index], without, `seed ${seed}`);
    }
  }));

test("typing the full stop that a message asks for keeps the next line", () =>
  visit(async (page) => {
    await write(page, "Program", "a(1)\nb(2).\nc(3).");
    await see(page, ".remark", "missing full stop");
    await keys(page, "ControlOrMeta+Home", "End");
    await page.keyboard.type(". % first");
    await see(page, "#problems", "No problems");
    assert.equal(await shown(page, "editor"), "a(1). % first\nb(2).\nc(3).");
  }));

test("keys give their own text, and only a clause that must go on is indented", () =>
  visit(async (page) => {
    const cases = [
      ["a :- write('('), X = 0'[, write(\"{\")."],
      ["a(1)\nb(2).\n"],
      ["a :-\nb,\nc.\nd.", "a :-\n    b,\n    c.\nd."],
      ["a :-\nwrite('b,\\\nc').", "a :-\n    write('b,\\\nc')."],
      ["% a :-\nb."],
    ];
    for (const [typed, expected = typed] of cases) {
      await write(page, "Program", "");
      await page.keyboard.type(typed);
      assert.equal(await shown(page, "editor"), expected);
    }
    await write(page, "Query", "write('(').");
    assert.equal(await shown(page, "query"), "write('(').");
  }));

test("a missing full stop before an indented clause is called that, and hides no misspelt call", () =>
  visit(async (page) => {
    await write(page, "Program", "parent(tom, liz)\n    ok(X) :- membr(X, [1]).");
    await see(page, "#problems", "1 error, 1 warning");
    assert.match((await texts(page, ".remark")).join(), /missing full stop.*membr/s);
  }));

test("a text whose check never ends does not keep the next text from being checked", () =>
  visit(async (page) => {
    await write(page, "Program", "term_expansion(a, b) :- X is 7 ** (7 ** 10), atom_length(X, _).");
    await page.keyboard.type("\na.");
    // The check starts after a pause in the typing.
    await page.waitForTimeout(1000);
    await write(page, "Program", "lone(Who).");
    await see(page, ".remark", "Who");
  }));

test("each program and its query keep their own history", () =>
  visit(async (page) => {
    await press(page, "New");
    await write(page, "Program", "mine(1).");
    await write(page, "Query", "mine(X)");
    await focus(page, "Program");
    await keys(page, "ControlOrMeta+a", "Backspace");
    await page.locator("#programs").selectOption("example:family.pl");
    const sample = await shown(page, "query");
    await focus(page, "Query");
    await keys(page, "ControlOrMeta+z");
    assert.equal(await shown(page, "query"), sample);
    await page.locator("#programs").selectOption({ label: "program.pl" });
    await focus(page, "Program");
    await keys(page, "ControlOrMeta+z");
    await page.reload();
    await see(page, "#editor", "mine(1).");
    assert.equal(await shown(page, "query"), "mine(X)");
  }));

test("Help finds a predicate once the engine has loaded, however late", () =>
  visit(async (page) => {
    let release;
    serving.engine = new Promise((resolve) => (release = resolve));
    await page.reload();
    await press(page, "Help");
    await page.keyboard.type("append");
    await see(page, "#found", "still loading");
    release(false);
    await see(page, "#found", "could not be loaded");
    serving.engine = true;
    serving.bytes = 100_000;
    await press(page, "Close");
    await press(page, "Help");
    await page.keyboard.type("append");
    await see(page, "#found", "did not arrive whole");
    serving.bytes = Infinity;
    await press(page, "Close");
    await press(page, "Help");
    for (const typed of ["findall(", "findall/3", "findall(X, G, L)."]) {
      await keys(page, "ControlOrMeta+a");
      await page.keyboard.type(typed);
      await see(page, "#found .entry:first-child", /^findall\(/);
    }
  }));

test("F1 on the program's own predicate shows no built-in", () =>
  visit(async (page) => {
    await write(page, "Program", "parent(a, b).");
    await keys(page, "Home", "F1");
    await page.locator("#guide").waitFor();
    assert.deepEqual(await texts(page, "#found .entry"), []);
  }));
