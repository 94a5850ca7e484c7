// The grammar, run by the same two libraries as in VS Code.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const FILE = "language/grammar.json";
const registry = new Registry({
  onigLib: loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm")).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: async () => parseRawGrammar(readFileSync(FILE, "utf8"), FILE),
});

/** The stretches of the text that are in this scope. */
async function stretches(text: string, scope: string): Promise<string[]> {
  const grammar = await registry.loadGrammar("source.prolog");
  assert.ok(grammar);
  const found: string[] = [];
  let state = INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    let wasInside = false;
    for (const { scopes, startIndex, endIndex } of tokens) {
      const isInside = scopes.some((name) => name.startsWith(scope));
      if (isInside) found.push((wasInside ? found.pop() : "") + line.slice(startIndex, endIndex));
      wasInside = isInside;
    }
  }
  return found;
}

const CODES = [
  "0'a",
  "0'''",
  "0' ",
  "0'\"",
  "0'%",
  "0'\\'",
  "0'\\\\",
  "0'\\x41\\",
  "0'(",
  "0'ø",
  "0'😀",
];
const NUMBERS = ["1", "1.5e-3", "1_000", "0xFF", "0b10", "0o17", "16'ff", "1.0Inf"];
const QUOTED = [
  "''",
  "''''",
  "'it''s'",
  "'a\\'b'",
  "'\\\\'",
  "'\\x41\\'",
  "'\\101\\'",
  "'% /*'",
  '"it\'s"',
  '"a""b"',
  "`a`",
];

const CASES: [text: string, scope: string, expected: string[]][] = [
  [`p(${CODES.join(",")}).`, "constant.numeric", CODES],
  [`p(${CODES.join(",")}).`, "string", []],
  [`p(${NUMBERS.join(",")}).`, "constant.numeric", NUMBERS],
  [`p(${QUOTED.join(",")}).`, "string", QUOTED],
  ["p(x0, X1, a_2) :- Y = 3.", "constant.numeric", ["3"]],
  ["p('a\\\nb', c).", "string", ["'a\\", "b'"]],
  ["p. % it's\nq('x').", "string", ["'x'"]],
  ["a /* b\n'c */ d /**/ e", "comment", ["/* b", "'c */", "/**/"]],
  ["/* a /* b */ c */ d", "comment", ["/* a /* b */ c */"]],
  ["/* src/*/ d", "comment", ["/* src/*/"]],
  ["X = +/*, Y = '/*', Z = 1.% end", "comment", ["% end"]],
  ["#!/usr/bin/env fourport\nmain.", "comment", ["#!/usr/bin/env fourport"]],
  ["p(X, _, _y, Ære, aB, 'C').", "variable", ["X", "_", "_y", "Ære"]],
  ["blå(X) :-\n    q(X), r.\nmain.", "entity.name.function.definition", ["blå", "main"]],
  ["a :- \\+ b, ! ; c -> X =.. Y.", "keyword.control", [":-", "\\+", "!", ";", "->"]],
  ["a :- X is island mod 2, in(X).", "keyword.other", ["is", "mod"]],
  [":- dynamic p/1, table/2.", "keyword.control.declaration", ["dynamic"]],
  ["a(1.5) :- X =.. Y, D.k = 1.", "punctuation.terminator", ["."]],
];

for (const [text, scope, expected] of CASES) {
  test(`${scope} in ${JSON.stringify(text)}`, async () => {
    assert.deepEqual(await stretches(text, scope), expected);
  });
}
