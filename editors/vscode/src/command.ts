// The `fourport` command: where it is, and the options that the settings give it.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import type { Readable } from "node:stream";
import { type ExtensionContext, type Uri, workspace } from "vscode";

/** A command that is running, with empty input. */
export interface Job {
  process: ChildProcessByStdio<null, Readable, Readable>;
  /** The status is null after a signal. `messages` is the end of its standard error. */
  ended: Promise<{ status: number | null; messages: string }>;
}

/** How much of standard error is kept, since a program can write there for ever. */
const MOST_CHARACTERS = 100_000;

export class Command {
  private readonly carried: string;

  constructor(context: ExtensionContext) {
    const name = process.platform === "win32" ? "fourport.exe" : "fourport";
    this.carried = context.asAbsolutePath(`bin/${name}`);
  }

  get path(): string {
    const chosen = workspace.getConfiguration("fourport").get("path", "");
    // Any other path could lead into the open folder, which may be a stranger's.
    if (chosen && !(isAbsolute(chosen) && existsSync(chosen))) {
      throw new Error(`The setting fourport.path is not the full path of a file: ${chosen}`);
    }
    return chosen || this.carried;
  }

  get isIso(): boolean {
    return workspace.getConfiguration("fourport").get("iso", false);
  }

  /** These words, after the options that the settings ask for. */
  arguments(...words: string[]): string[] {
    return this.isIso ? ["--iso", ...words] : words;
  }

  /** Runs the command on a program, in that program's folder. */
  start(program: Uri, ...options: string[]): Job {
    // Messages show the name as it is given, so it is short. It must not pass for an option.
    const name = basename(program.fsPath).replace(/^-/, "./-");
    const child = spawn(this.path, this.arguments(name, ...options), {
      cwd: dirname(program.fsPath),
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    let messages = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      messages = (messages + text).slice(-MOST_CHARACTERS);
    });
    const ended: Job["ended"] = new Promise((resolve) => {
      child.on("error", (error) => resolve({ status: null, messages: error.message }));
      child.on("close", (status) => resolve({ status, messages }));
    });
    return { process: child, ended };
  }
}
