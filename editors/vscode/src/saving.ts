// What must hold before a program runs: the folder is trusted, and the disk has what the user sees.

import { commands, type TextDocument, type Uri, window, workspace } from "vscode";

/** How long to wait for a save that VS Code has begun by itself, in milliseconds. */
const PATIENCE = 10_000;

/** VS Code saves too when a test run starts, and refuses a second save while it prepares the first. */
function save(document: TextDocument): Promise<boolean> {
  return new Promise((resolve) => {
    const listener = workspace.onDidSaveTextDocument((saved) => saved === document && end(true));
    const end = (isSaved: boolean) => {
      listener.dispose();
      resolve(isSaved);
    };
    document.save().then(
      (isSaved) => (isSaved ? end(true) : setTimeout(() => end(!document.isDirty), PATIENCE)),
      () => end(false),
    );
  });
}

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
  const results = await Promise.all(changed.map(save));
  if (results.every(Boolean)) return true;
  window.showErrorMessage("Nothing was run, since a Prolog file could not be saved.");
  return false;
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
