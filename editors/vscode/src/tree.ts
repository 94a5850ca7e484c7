// The search tree in a panel: the very page that `--tree` writes.

import { randomUUID } from "node:crypto";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ProgressLocation, type Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { Command, Job } from "./command";

const TITLE = "Search tree";
/** The command's status after an error, as opposed to a query that only has no answer. */
const ERROR = 2;

/** Lets the page run its own script and load nothing. A program's text in it never has a bare `<`. */
function confined(page: string): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'`;
  const head = `<head><meta http-equiv="Content-Security-Policy" content="${policy}"><style>body { padding: 0 }</style>`;
  return page.replace("<meta", `${head}<meta`).replace("<script>", `<script nonce="${nonce}">`);
}

export class TreePanel {
  private readonly messages = window.createOutputChannel("Fourport Search Tree");
  private panel: WebviewPanel | undefined;
  private search: Job | undefined;

  constructor(private readonly command: Command) {}

  async draw(program: Uri, query: string): Promise<void> {
    const folder = await mkdtemp(join(tmpdir(), "fourport-"));
    try {
      const file = join(folder, "tree.html");
      this.search?.process.kill("SIGKILL");
      const search = this.command.start(program, `--query=${query}`, "--tree", file);
      this.search = search;
      search.process.stdout.resume();
      const progress = {
        location: ProgressLocation.Notification,
        title: "Searching…",
        cancellable: true,
      };
      const { status, messages } = await window.withProgress(progress, (_, token) => {
        // After Ctrl-C the command still writes the tree so far.
        token.onCancellationRequested(() => search.process.kill("SIGINT"));
        return search.ended;
      });
      const page = await readFile(file, "utf8").catch(() => "");
      if (this.search !== search) return;
      this.messages.replace(messages);
      if (status === ERROR || !(page || search.process.killed)) this.messages.show(true);
      if (page) this.show(page);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  dispose(): void {
    this.search?.process.kill("SIGKILL");
    this.panel?.dispose();
    this.messages.dispose();
  }

  private show(page: string): void {
    if (!this.panel) {
      // The page holds the folds and the step of the replay, so it is kept while it is hidden.
      const options = {
        enableScripts: true,
        localResourceRoots: [],
        retainContextWhenHidden: true,
      };
      this.panel = window.createWebviewPanel("fourport.tree", TITLE, ViewColumn.Beside, options);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.webview.html = confined(page);
    this.panel.reveal();
  }
}
