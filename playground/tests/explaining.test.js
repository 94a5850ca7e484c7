// The debugger's variables, proofs, trees and reports are true, in a real browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ask, close, idle, inView, keys, move, openTab, see, texts, visit, write } from "./site.js";

after(close);

/** Steps on until the trace's current line is this one. */
async function stepTo(page, line) {
  for (let steps = 0; steps < 40; steps++) if ((await move(page, "Step →")) === line) return;
  assert.fail(`the trace does not come to ${line}`);
}

test("the debugger shows the query's variables, and gives no two variables one name", () =>
  visit(async (page) => {
    const query = () => texts(page, ".of-query tr");
    await ask(page, "trace, permutation([1,2,3], P)");
    await see(page, ".trace", "Call");
    assert.deepEqual(await query(), ["Punbound"]);
    await stepTo(page, "Exit (3) permutation([3], [3])");
    const middle = await texts(page, ".variables tr");
    assert.deepEqual(middle, [
      "H= 2",
      "T= [3]",
      "P'unbound, the same as L",
      "L_2= [3]",
      "Punbound",
    ]);
    await inView(page.locator(".of-query tr"));
    await stepTo(page, "Exit (1) permutation([1, 2, 3], [1, 2, 3])");
    assert.deepEqual(await query(), ["P= [1, 2, 3]"]);
    assert.equal(await move(page, "Step →"), "Answer P = [1, 2, 3]");
    assert.deepEqual(await query(), ["P= [1, 2, 3]"]);

    await page.locator(".trace .exit", { hasText: "permutation([3], [3])" }).click();
    assert.deepEqual(await texts(page, ".variables tr"), middle);
    await keys(page, "Home");
    assert.deepEqual(await query(), ["Punbound"]);
  }));

test("an undone binding is gone from the stack, and variables are named as in the terminal", () =>
  visit(async (page) => {
    await ask(page, "trace, insert(a, [1], L)");
    await see(page, ".trace", "Call");
    await idle(page);
    assert.equal(await move(page, "Leap"), "Answer L = [a, 1]");
    await stepTo(page, "Undo (1) L = [a, 1]");
    assert.deepEqual(await texts(page, ".stack .goal"), ["insert(a, [1], L)"]);
    assert.deepEqual(await texts(page, ".of-query tr"), ["Lunbound"]);
    await stepTo(page, "Call (2) insert(a, [], T1)");
    assert.deepEqual(await texts(page, ".stack .goal"), [
      "insert(a, [], T1)",
      "insert(a, [1], [1|T1])",
    ]);
  }));

test("notrace in a program changes no proof, tree or report", () =>
  visit(async (page) => {
    await write(page, "Program", "nt(X) :- member(X,[1,2]), notrace, true.");
    await write(page, "Query", "nt(X)");
    await openTab(page, "Proof");
    await see(page, ".proof .answer", "X = 1");
    await keys(page, ";");
    await see(page, ".proof .answer", "X = 2");
    assert.deepEqual((await texts(page, ".proof .goal")).slice(0, 2), [
      "nt(2)",
      "member(2, [1, 2])",
    ]);
    await openTab(page, "Tree");
    await see(page.frameLocator("iframe"), "#summary", /, 2 answers\.$/);
    await write(page, "Query", "nt(X), X > 2");
    await openTab(page, "Why not");
    await see(page, ".report", /It got furthest at 1>2.* 2 dead ends/s);
  }));

test("Why not shows the cut that threw the answer away", () =>
  visit(async (page) => {
    await write(page, "Program", "c(X) :- member(X,[1,2]), !, X > 1.");
    await write(page, "Query", "c(X)");
    await openTab(page, "Why not");
    await see(page, ".report", "It got furthest at 1>1");
    const [report] = await texts(page, ".report pre");
    assert.match(report, /The cut in c\/1 .* threw away an answer.* X = 2/);
    assert.doesNotMatch(report, /dead ends/);
    const [source, caret] = report.trimEnd().split("\n").slice(-2);
    assert.equal(source[caret.indexOf("^")], "!");
    assert.equal((await texts(page, ".lit-goal")).join(""), "X > 1");
  }));

test("the debugger keeps unbound variables at an answer, and tells no answer from no further one", () =>
  visit(async (page) => {
    await ask(page, "trace, member(X, [1, 2]), X < 2, var(Y), _Hidden = 3");
    await see(page, ".trace", "Call");
    await idle(page);
    assert.equal(await move(page, "Leap"), "Answer X = 1");
    assert.deepEqual(await texts(page, ".of-query tr"), ["X= 1", "Yunbound"]);
    assert.equal(await move(page, "Leap"), "End No further answer.");
    await ask(page, "1 > 2");
    await see(page, ".trace", "1>2");
    await idle(page);
    assert.equal(await move(page, "Leap"), "End No answer.");
  }));
