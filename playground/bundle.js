// Puts the site together in dist/, from src/, the engine in generated/ and the example programs.

import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

/**
 * A program whose comment shows it being loaded beside others gets their text after its own.
 * @param {string} name
 */
function example(name) {
  const own = read(`../programs/${name}`);
  const companions = (
    /^%\s+fourport (.*)$/m.exec(own)?.[1]?.match(/programs\/\w+\.pl/g) ?? []
  ).filter((path) => basename(path) !== name);
  const sentence = /^% ([^.:\n]*)/.exec(own)?.[1];
  return {
    name,
    title: sentence ? `${name}: ${sentence}` : name,
    text: [own, ...companions.map((path) => read(`../${path}`))].join("\n"),
  };
}

/**
 * Files are named by their contents, so that a browser's cache never mixes two builds.
 * @param {string} entry @param {Record<string, unknown>} constants
 */
async function bundle(entry, constants = {}) {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: "dist",
    entryNames: "[name]-[hash]",
    bundle: true,
    minify: true,
    format: "esm",
    metafile: true,
    define,
  });
  return basename(Object.keys(metafile.outputs).join());
}

/** The licences of Fourport and of the packages that are bundled with the page. */
function licences() {
  /** @type {Record<string, { dev?: boolean, license: string }>} */
  const packages = JSON.parse(read("package-lock.json")).packages;
  const folders = Object.keys(packages).filter((folder) => folder && !packages[folder]?.dev);
  const texts = folders.map((folder) => {
    // One package has its notice only in its script, and the bundler keeps that.
    const file = `${folder}/LICENSE`;
    const text = existsSync(file) ? read(file) : `${packages[folder]?.license}\n`;
    return `${folder.replace("node_modules/", "")}\n\n${text}`;
  });
  return [
    `Fourport\n\n${read("../LICENSE")}`,
    `Rust crates in the engine\n\n${read("generated/crates.txt")}`,
    ...texts,
  ].join(`\n${"-".repeat(72)}\n`);
}

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const wasm = readFileSync("generated/engine.wasm.xz");
const engine = `engine-${createHash("sha256").update(wasm).digest("hex").slice(0, 8)}.wasm.xz`;
const EXAMPLES = readdirSync("../programs")
  .filter((name) => name.endsWith(".pl"))
  .toSorted()
  .map(example);
const main = await bundle("src/main.ts", {
  EXAMPLES,
  FILES: { engine, worker: await bundle("src/worker.ts") },
});
writeFileSync(`dist/${engine}`, wasm);
writeFileSync(
  "dist/index.html",
  read("src/index.html")
    .replace("{main}", main)
    .replace("{style}", await bundle("src/style.css")),
);
writeFileSync("dist/licences.txt", licences());
copyFileSync("src/icon.svg", "dist/icon.svg");
