// Starts code-server with the extension installed, in a home of its own, and opens it in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** How long any one thing may take, in milliseconds. Only a failure waits this long. */
export const PATIENCE = Number(process.env.PATIENCE ?? 120_000);

/** Nothing that would come up by itself or use the network, and a terminal whose text can be read. */
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.localEchoEnabled": "off",
  "window.commandCenter": true,
  "workbench.editor.enablePreview": false,
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/**
 * Replaces the settings of the machine that the extension runs on, or those of the user.
 * @param {string} home @param {Record<string, unknown>} settings
 */
export function writeSettings(home, settings, owner = "Machine") {
  mkdirSync(join(home, "data", owner), { recursive: true });
  writeFileSync(join(home, "data", owner, "settings.json"), JSON.stringify(settings));
}

/** @param {string} home @param {string} folder The one to open. */
export async function startSession(home, folder) {
  const { CODE_SERVER = "code-server", VSIX = "", CHROMIUM, PATH } = process.env;
  const password = randomUUID();
  // With an empty gallery it asks no marketplace for anything.
  const env = { PATH, HOME: home, LANG: "C.UTF-8", PASSWORD: password, EXTENSIONS_GALLERY: "{}" };
  const places = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "added")];
  writeSettings(home, SETTINGS, "User");
  writeSettings(home, {});
  execFileSync(CODE_SERVER, [...places, "--install-extension", VSIX], { env });

  const options = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  // In a group of its own, so that all the processes that it starts can be ended with it.
  const server = spawn(CODE_SERVER, [...places, ...options], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const endServer = () => server.pid && process.kill(-server.pid, "SIGKILL");
  process.once("exit", endServer);
  let errors = "";
  server.stderr.on("data", (text) => (errors += text));
  let address;
  for await (const line of createInterface(server.stdout)) {
    address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) break;
  }
  if (!address) throw new Error(`code-server did not start: ${errors}`);
  server.stdout.resume();

  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    // Chromium's sandbox does not start as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const context = await browser.newContext({
    viewport: { width: 1500, height: 950 },
    reducedMotion: "reduce",
  });
  context.setDefaultTimeout(PATIENCE);
  await context.request.post(`${address}login`, { form: { password } });
  const page = await context.newPage();
  await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);

  async function end() {
    await browser.close();
    process.off("exit", endServer);
    endServer();
    await once(server, "exit");
  }
  return { page, end };
}
