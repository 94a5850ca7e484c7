// The language server. It starts when a Prolog file needs it, and again when a setting changes.
// It runs no program, so it also serves a folder that is not trusted.

import {
  Disposable,
  EventEmitter,
  type Range,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from "vscode";
import { LanguageClient, type Range as SentRange } from "vscode-languageclient/node";
import type { Command } from "./command";

export type Runnable<Place = Range> =
  | { kind: "query"; query: string; range: Place }
  | { kind: "test"; unit: string; name: string; range: Place };

/** The documents that the server is told of. */
export const SERVED = ["file", "untitled"].map((scheme) => ({ language: "prolog", scheme }));

export class Server {
  private readonly restarts = new EventEmitter<void>();
  readonly onDidRestart = this.restarts.event;
  readonly files = workspace.createFileSystemWatcher("**/*.{pl,plt,prolog}");
  private readonly log = window.createOutputChannel("Fourport Server", { log: true });
  private readonly listeners: Disposable;
  /** It gives nothing if the server could not start. */
  private client: Promise<LanguageClient | undefined> | undefined;

  constructor(private readonly command: Command) {
    const serve = (document: TextDocument) => document.languageId === "prolog" && this.started();
    workspace.textDocuments.forEach(serve);
    this.listeners = Disposable.from(
      workspace.onDidOpenTextDocument(serve),
      workspace.onDidChangeConfiguration((change) => {
        if (!this.client || !change.affectsConfiguration("fourport")) return;
        this.client = this.stop().then(() => this.start());
        this.restarts.fire();
      }),
    );
  }

  /** The sample queries and the tests in a file, which need not be open. */
  async runnables(file: Uri): Promise<Runnable[]> {
    const client = await this.started();
    if (!client) return [];
    const textDocument = { uri: client.code2ProtocolConverter.asUri(file) };
    const found = await client.sendRequest<Runnable<SentRange>[] | null>("fourport/runnables", {
      textDocument,
    });
    const { asRange } = client.protocol2CodeConverter;
    return (found ?? []).map((sent) => Object.assign({}, sent, { range: asRange(sent.range) }));
  }

  async dispose(): Promise<void> {
    this.listeners.dispose();
    await this.stop();
    Disposable.from(this.files, this.log, this.restarts).dispose();
  }

  private started(): Promise<LanguageClient | undefined> {
    return (this.client ??= this.start());
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      // Naming a transport would add `--stdio`, which the command does not take.
      const executable = { command: this.command.path, args: this.command.arguments("--lsp") };
      const client = new LanguageClient("fourport", "Fourport", executable, {
        documentSelector: SERVED,
        outputChannel: this.log,
        // Any message makes the server look whether the closed files of a program have changed.
        synchronize: { fileEvents: this.files },
      });
      await client.start();
      return client;
    } catch (error) {
      window.showErrorMessage(
        `Fourport cannot start. ${error instanceof Error ? error.message : error}`,
      );
      return undefined;
    }
  }

  private async stop(): Promise<void> {
    const client = await this.client;
    // The client ends a server that does not stop in time, and then reports that as an error.
    await client?.dispose().catch((error) => this.log.warn(`${error}`));
  }
}
