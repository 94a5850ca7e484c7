// The engine as it is shipped, where addresses have 32 bits, and the size of the site.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { connect } from "./engine.js";

const LANGUAGE = join(import.meta.dirname, "../../tests/language");
const read = (name) => readFileSync(join(LANGUAGE, name), "utf8");
const files = (folder) =>
  readdirSync(join(LANGUAGE, folder))
    .filter((name) => name.endsWith(".pl"))
    .map((name) => join(folder, name));
/** A browser has no files, so a case that needs one can only get as far as this. */
const NO_FILES = /\n {4}got +error\(permission_error\(\w+,(?:file|source_sink|directory),/;
/** The case that one of these flags is true, which in a browser neither is. */
const NO_SYSTEM = /^coursework.pl: member\(_\d+,\[unix,windows\]\)/;

function mismatches(text, settings) {
  const { run, free } = connect();
  const { answers, output, of } = run(
    "answers",
    `${read("support/check.pl")}\n${text}`,
    `${settings}check_cases`,
    { most: 1 },
  );
  free();
  assert.deepEqual(
    of("message").filter(({ error }) => error),
    [],
  );
  assert.deepEqual(of("omission"), []);
  const found = output.match(/^\S.*\n {4}expected .*\n {4}got .*$/gm) ?? [];
  assert.equal(answers.length, found.length === 0 ? 1 : 0, output);
  return found;
}

const WAYS = {
  compiled: ["", [...files("."), ...files("large")]],
  "collecting at every safe point": ["set_prolog_flag(collect_always, true), ", files(".")],
  traced: ["set_prolog_flag(run_traced, true), ", files(".")],
};

for (const [way, [settings, names]] of Object.entries(WAYS)) {
  test(`the language tests, ${way}`, (context) => {
    assert.ok(names.length > 0);
    const found = names.flatMap((name) =>
      mismatches(read(name), settings).map((mismatch) => `${name}: ${mismatch}`),
    );
    assert.deepEqual(
      found.filter((mismatch) => !NO_FILES.test(mismatch) && !NO_SYSTEM.test(mismatch)),
      [],
    );
    context.diagnostic(`${found.length} cases need files or an operating system`);
  });
}

test("a wrong outcome is a mismatch", () => {
  assert.equal(mismatches("case(X = 1, X, [2]).", "").length, 1);
});

test("a number over 32 bits is not taken for its low bits", () => {
  const { run } = connect();
  const goals = [
    "arg(N, f(a), _)",
    "nth1(N, [a], _)",
    "sub_atom(abc, N, _, _, _)",
    "sub_atom(abc, 0, N, _, _)",
    "atom_length(a, N)",
    "length([a], N)",
    "functor(_, f, N)",
    "char_code(_, N)",
    "string_code(N, abc, _)",
    "T = f(a), setarg(N, T, b)",
    "_ is 1 << N",
    "1 =:= 2 >> N",
  ];
  for (const goal of goals)
    assert.deepEqual(run("answers", "", `N is 2 ** 32 + 1, ${goal}`).answers, [], goal);
});

test("deep terms and clauses fit the browser's stack", () => {
  const nest = (size, wrap, base) =>
    `numlist(1, ${size}, _L), foldl([X, A, ${wrap}]>>true, _L, ${base}, _T)`;
  const { run } = connect();
  assert.deepEqual(
    run(
      "answers",
      "",
      `${nest(100_000, "f(A)", "0")}, term_to_atom(_T, _A), term_to_atom(_U, _A), _T == _U`,
    ).answers,
    [""],
  );
  for (const size of [30, 100, 300, 3000]) {
    const clause = `sum(S) :- ${"(true -> ".repeat(size)}S is 0${" + 1".repeat(size)}${" ; fail)".repeat(size)}.`;
    assert.deepEqual(run("answers", clause, "sum(S)").answers, [`S = ${size}`]);
  }
});

test("sleep and the clock agree, and cost no time in the worker", () => {
  const { ask } = connect();
  const subject = {
    program: { name: "test.pl", text: "" },
    query: "get_time(_A), sleep(60), get_time(_B), _B - _A >= 59.9",
  };
  let [reply, slept] = [ask({ do: "start", task: "answers", subject }), 0];
  for (
    ;
    reply.waits === "time";
    reply = ask({ do: "resume", task: "answers", order: { do: "go" } })
  )
    slept += reply.sleep;
  assert.ok(reply.items.some(({ is }) => is === "answer"));
  assert.equal(Math.round((slept + reply.sleep) / 100), 600);
});

test("the site is at most 1.5 MB gzipped", (context) => {
  const dist = join(import.meta.dirname, "../dist");
  const size = readdirSync(dist).reduce(
    (sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length,
    0,
  );
  context.diagnostic(`${size} bytes`);
  assert.ok(size <= 1_500_000, `${size} bytes`);
});
