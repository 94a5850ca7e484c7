// The Testing view. Its tree has files, their units and their tests, as the server finds them.

import {
  Disposable,
  type TestItem,
  TestRunProfileKind,
  tests,
  type TextDocument,
  type Uri,
  workspace,
} from "vscode";
import type { Command } from "./command";
import { runTests } from "./results";
import { isReadyToRun } from "./saving";
import type { Runnable, Server } from "./server";

/** How long typing must pause before a file's tests are looked for again, in milliseconds. */
const PAUSE = 300;
/** A closed file that is larger than this, in bytes, is taken to be data. */
const MOST_BYTES = 4 << 20;

/** The text of a file, if it may be Prolog. */
async function prologText(file: Uri): Promise<string> {
  const open = workspace.textDocuments.find(({ uri }) => `${uri}` === `${file}`);
  if (open) return open.languageId === "prolog" ? open.getText() : "";
  try {
    const { size } = await workspace.fs.stat(file);
    return size > MOST_BYTES ? "" : new TextDecoder().decode(await workspace.fs.readFile(file));
  } catch {
    // It has been deleted.
    return "";
  }
}

export class Tests {
  private readonly controller = tests.createTestController("fourport", "Fourport");
  private readonly listeners: Disposable;
  /** The files that have changed since their tests were found. */
  private readonly stale = new Map<string, Uri>();
  private timer: NodeJS.Timeout | undefined;
  private updating = Promise.resolve();

  constructor(
    command: Command,
    private readonly server: Server,
  ) {
    const { controller } = this;
    controller.resolveHandler = () => this.search();
    controller.refreshHandler = () => this.search();
    controller.createRunProfile("Run", TestRunProfileKind.Run, async (request, token) => {
      if (!(await isReadyToRun())) return;
      // Results are matched to tests by line, so the lines must be those of the saved text.
      await this.update();
      await runTests(command, controller, request, token);
    });

    const note = (file: Uri) => {
      this.stale.set(`${file}`, file);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.update(), PAUSE);
    };
    const noteDocument = ({ uri, languageId }: TextDocument) =>
      uri.scheme === "file" && languageId === "prolog" && note(uri);
    workspace.textDocuments.forEach(noteDocument);
    this.listeners = Disposable.from(
      workspace.onDidOpenTextDocument(noteDocument),
      workspace.onDidCloseTextDocument(noteDocument),
      workspace.onDidChangeTextDocument(({ document }) => noteDocument(document)),
      server.files.onDidCreate(note),
      server.files.onDidChange(note),
      server.files.onDidDelete(note),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.controller.dispose();
  }

  private async search(): Promise<void> {
    const files = await workspace.findFiles("**/*.{pl,plt,prolog}");
    this.controller.items.forEach(({ uri }) => uri && files.push(uri));
    for (const file of files) this.stale.set(`${file}`, file);
    await this.update();
  }

  /** Takes one file at a time, so that an older answer never replaces a newer one. */
  private update(): Promise<void> {
    const files = [...this.stale.values()];
    this.stale.clear();
    for (const file of files) this.updating = this.updating.then(() => this.find(file));
    return this.updating;
  }

  private async find(file: Uri): Promise<void> {
    const { controller } = this;
    // The server checks a file that it is asked about, and most files have no tests.
    const mayHaveTests = (await prologText(file)).includes("begin_tests");
    const found = mayHaveTests ? await this.server.runnables(file).catch((): Runnable[] => []) : [];
    const units = new Map<string, TestItem>();
    for (const test of found.filter((runnable) => runnable.kind === "test")) {
      const unit = units.get(test.unit) ?? controller.createTestItem(test.unit, test.unit, file);
      units.set(test.unit, unit);
      // Two tests may have one name.
      const isTaken = unit.children.get(test.name);
      const id = isTaken ? `${test.name} at ${test.range.start.line}` : test.name;
      const item = controller.createTestItem(id, test.name, file);
      item.range = test.range;
      unit.children.add(item);
    }
    if (units.size === 0) return controller.items.delete(`${file}`);
    const item =
      controller.items.get(`${file}`) ??
      controller.createTestItem(`${file}`, workspace.asRelativePath(file), file);
    item.children.replace([...units.values()]);
    controller.items.add(item);
  }
}
