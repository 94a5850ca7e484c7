// Puts the extension together in target/vscode/, and packs it. `build` gives the arguments.

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/** The licences of the packages that these bundled files come from. @param {string[]} files */
function licences(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/[^/]+/.exec(file) ?? []));
  const texts = [...folders].toSorted().map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} has no licence`);
    return `${folder.replace(/.*node_modules\//, "")}\n\n${read(join(folder, licence))}`;
  });
  return texts.join(`\n${"-".repeat(72)}\n`);
}

const binary = resolve(process.argv[2] ?? "");
const target = process.argv[3] ?? `${process.platform}-${process.arch}`;
process.chdir(import.meta.dirname);
const version = /^version = "(.*)"/m.exec(read("../../Cargo.toml"))?.[1];
const folder = resolve("../../target/vscode/package");
const vsix = resolve(folder, `../fourport-${version}-${target}.vsix`);

rmSync(folder, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/extension.ts"],
  outdir: folder,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
const carried = join(folder, "bin", target.startsWith("win32") ? "fourport.exe" : "fourport");
cpSync(binary, carried, { dereference: true });
chmodSync(carried, 0o755);
for (const name of ["icons", "language", "README.md"]) {
  cpSync(name, join(folder, name), { recursive: true });
}
cpSync("../../LICENSE", join(folder, "LICENSE"));
writeFileSync(join(folder, "licences.txt"), licences(Object.keys(metafile.inputs)));
// The extension has the version of the command that it carries.
const manifest = { ...JSON.parse(read("package.json")), version, files: readdirSync(folder) };
writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));

const vsce = resolve("node_modules/@vscode/vsce/vsce");
const options = ["--no-dependencies", "--allow-missing-repository", "--target", target];
execFileSync(process.execPath, [vsce, "package", ...options, "--out", vsix], {
  cwd: folder,
  stdio: ["ignore", process.stderr, process.stderr],
});
console.log(vsix);
