// The prompt: a terminal whose process is the command itself, so that no shell reads the file's name.

import { basename, dirname } from "node:path";
import { type Terminal, type Uri, window } from "vscode";
import type { Command } from "./command";

/** A quoted atom with no `$` in it, since VS Code replaces `${...}` in a terminal's arguments. */
function atom(text: string): string {
  return `'${text.replaceAll(/[\\'"$\p{Cc}]/gu, (it) => `\\x${it.charCodeAt(0).toString(16)}\\`)}'`;
}

export class Prompts {
  private readonly byFile = new Map<string, Terminal>();

  constructor(private readonly command: Command) {}

  /** It takes the place of the file's earlier prompt, which has an older text loaded. */
  open(program: Uri): void {
    const path = program.fsPath;
    // Loaded by a goal, even a script gives a prompt: its `main` does not run.
    const load = `working_directory(_, ${atom(dirname(path))}), consult(${atom(path)})`;
    const terminal = window.createTerminal({
      name: `Fourport: ${basename(path)}`,
      shellPath: this.command.path,
      shellArgs: this.command.arguments("-g", load, "-t", "prolog"),
      // Or VS Code would run the program again by itself, the next time that it starts.
      isTransient: true,
    });
    this.byFile.get(path)?.dispose();
    this.byFile.set(path, terminal);
    terminal.show();
  }
}
