// Where a query comes from: a lens above a `% ?-` comment, or a box to type in.

import { basename } from "node:path";
import { CodeLens, type Disposable, languages, type Range, type Uri, window } from "vscode";
import { type Runnable, SERVED, type Server } from "./server";

const LENSES = [
  { title: "Run", command: "fourport.run" },
  { title: "Debug", command: "fourport.debug" },
  { title: "Search tree", command: "fourport.tree" },
];

export class Queries {
  private readonly lenses: Disposable;
  /** What was last typed for each file. */
  private readonly typed = new Map<string, string>();

  constructor(private readonly server: Server) {
    this.lenses = languages.registerCodeLensProvider(SERVED, {
      onDidChangeCodeLenses: server.onDidRestart,
      provideCodeLenses: async ({ uri }) =>
        (await this.samples(uri)).flatMap(({ query, range }) =>
          LENSES.map((lens) => new CodeLens(range, { ...lens, arguments: [uri, query] })),
        ),
    });
  }

  /** Gives nothing if the user backs out. The box offers the last query, or the first sample. */
  async ask(program: Uri): Promise<string | undefined> {
    const offered = this.typed.get(program.fsPath) ?? (await this.samples(program))[0]?.query;
    const answer = await window.showInputBox({
      title: `A query for ${basename(program.fsPath)}`,
      placeHolder: "member(X, [a, b, c])",
      // The box has one line, and there a comment would swallow the lines after it.
      value: offered && /%.*\n/.test(offered) ? "" : offered?.replaceAll(/\s*\n\s*/g, " "),
      ignoreFocusOut: true,
    });
    const query = answer?.replace(/^\s*\?-/, "").trim();
    if (query) this.typed.set(program.fsPath, query);
    return query;
  }

  dispose(): void {
    this.lenses.dispose();
  }

  private async samples(file: Uri): Promise<{ query: string; range: Range }[]> {
    // Without a server there are no samples, but a query can still be typed and run.
    const found = await this.server.runnables(file).catch((): Runnable[] => []);
    return found.filter((runnable) => runnable.kind === "query");
  }
}
