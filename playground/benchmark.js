// Times the built engine beside SWI-Prolog's browser build, under Node, on benches/programs/.
// It needs `playground/build`, and `npm install --no-save swipl-wasm` in this folder.
//
// Each run is a process of its own, which loads a program and then times `main` by the processor's
// clock. The systems take turns, and each keeps its best of ROUNDS runs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const FOLDER = join(import.meta.dirname, "../benches/programs");

/**
 * Each loads a program, and gives a function that runs `main` and returns what that printed.
 * @type {Record<string, (text: string) => Promise<() => string>>}
 */
const SYSTEMS = {
  async fourport(text) {
    const { run } = (await import(join(import.meta.dirname, "tests/engine.js"))).connect();
    run("answers", text, "true");
    return () => run("answers", text, "main", { most: 1 }).output;
  },
  async swipl(text) {
    let printed = "";
    const start = createRequire(import.meta.url)("swipl-wasm");
    const swipl = await start({
      arguments: ["-q", "-O"],
      print: (/** @type {string} */ line) => (printed += `${line}\n`),
    });
    swipl.FS.writeFile("/program.pl", text);
    swipl.prolog.query("consult('/program.pl')").once();
    return () => (swipl.prolog.query("main").once(), printed);
  },
};

/** @param {string} system @param {string} name */
async function seconds(system, name) {
  const text = readFileSync(join(FOLDER, name), "utf8");
  const main = await SYSTEMS[system]?.(text);
  const before = process.cpuUsage();
  const printed = main?.();
  const { user, system: kernel } = process.cpuUsage(before);
  assert.equal(printed?.trim(), /^% expect: (.*)$/m.exec(text)?.[1]);
  return (user + kernel) / 1e6;
}

const [system, program] = process.argv.slice(2);
if (system && program) {
  console.log(await seconds(system, program));
} else {
  console.log("| Program | Fourport | swipl-wasm -O | Ratio |\n|---|--:|--:|--:|");
  const ratios = readdirSync(FOLDER)
    .filter((name) => name.endsWith(".pl"))
    .map((name) => {
      const time = (/** @type {string} */ which) =>
        Number(execFileSync(process.execPath, [import.meta.filename, which, name]));
      const rounds = Array.from({ length: ROUNDS }, () => ({
        ours: time("fourport"),
        theirs: time("swipl"),
      }));
      const [ours, theirs] = [
        Math.min(...rounds.map((it) => it.ours)),
        Math.min(...rounds.map((it) => it.theirs)),
      ];
      console.log(
        `| ${name} | ${ours.toFixed(2)} s | ${theirs.toFixed(2)} s | ${(theirs / ours).toFixed(1)} |`,
      );
      return theirs / ours;
    });
  console.log(
    `| Geometric mean | | | ${(ratios.reduce((left, right) => left * right) ** (1 / ratios.length)).toFixed(1)} |`,
  );
}
