// What must hold before a program runs: the folder is trusted, and the disk has what the user sees.

import { commands, type Uri, window, workspace } from "vscode";

/** Saves every Prolog file, since a program may load any of them. Tells whether it may run. */
export async function isReadyToRun(): Promise<boolean> {
  if (!workspace.isTrusted) {
    const message =
      "A Prolog program can do all that you can, so it runs only in a trusted folder.";
    window
      .showWarningMessage(message, "Manage Workspace Trust")
      .then((pressed) => pressed && commands.executeCommand("workbench.trust.manage"));
    return false;
  }
  const changed = workspace.textDocuments.filter(
    (document) => document.languageId === "prolog" && document.isDirty && !document.isUntitled,
  );
  // VS Code itself says why a file could not be saved.
  await Promise.all(changed.map((document) => document.save()));
  return changed.every((document) => !document.isDirty);
}

/** This file, or else the active one, once it is ready to run. A new file is first given a name. */
export async function savedProgram(given: Uri | undefined): Promise<Uri | undefined> {
  const active = window.activeTextEditor?.document;
  const file = given ?? (active?.languageId === "prolog" ? active.uri : undefined);
  if (!file || !["file", "untitled"].includes(file.scheme)) {
    window.showErrorMessage("Open a Prolog file that is on a disk, and try again.");
    return undefined;
  }
  if (!(await isReadyToRun())) return undefined;
  return file.scheme === "untitled" ? workspace.save(file) : file;
}
