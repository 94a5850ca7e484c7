// Running and debugging a query, both through `fourport --dap`.

import { resolve } from "node:path";
import {
  commands,
  debug,
  DebugAdapterExecutable,
  type DebugConfiguration,
  type DebugSession,
  Disposable,
  SourceBreakpoint,
  TabInputText,
  Uri,
  window,
  workspace,
  type WorkspaceFolder,
} from "vscode";
import type { Command } from "./command";
import type { Queries } from "./queries";
import { isReadyToRun, savedProgram } from "./saving";

const TYPE = "fourport";

/**
 * VS Code replaces `${...}` in every text of a configuration, and may run a command to do so. A
 * query or a path must stay as it is, so it passes through that step encoded.
 */
function launch(program: Uri, query?: string): DebugConfiguration {
  const literal = encodeURIComponent(JSON.stringify({ program: program.fsPath, query }));
  return { type: TYPE, request: "launch", name: "Fourport", literal };
}

function hasBreakpoints(): boolean {
  const isProlog = (file: Uri) => {
    const open = workspace.textDocuments.find(({ uri }) => `${uri}` === `${file}`);
    return open ? open.languageId === "prolog" : /\.(?:plt?|prolog)$/.test(file.path);
  };
  return debug.breakpoints.some(
    (it) => it.enabled && it instanceof SourceBreakpoint && isProlog(it.location.uri),
  );
}

/** The query is shown in a tab of its own. Left open, it would be in front when F5 is next pressed. */
function closeQueryTab(session: DebugSession): void {
  const isQuery = (uri: Uri) => uri.scheme === "debug" && uri.query.includes(session.id);
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof TabInputText && isQuery(input.uri)),
  );
}

export class Debugging {
  private readonly registrations: Disposable;
  /** The sessions that did not come from a `launch.json`. */
  private readonly casual = new Set<DebugSession>();

  constructor(
    private readonly command: Command,
    private readonly queries: Queries,
  ) {
    this.registrations = Disposable.from(
      debug.registerDebugAdapterDescriptorFactory(TYPE, {
        createDebugAdapterDescriptor: () => new DebugAdapterExecutable(command.path, ["--dap"]),
      }),
      debug.registerDebugConfigurationProvider(TYPE, {
        resolveDebugConfiguration: async (_, given) => {
          if (given.type) return given;
          // F5 with no `launch.json`.
          const program = await savedProgram(undefined);
          return program && { ...given, ...launch(program) };
        },
        resolveDebugConfigurationWithSubstitutedVariables: (folder, given) =>
          this.complete(folder, given),
      }),
      debug.onDidStartDebugSession((session) => {
        if (session.type === TYPE && session.configuration.literal) this.casual.add(session);
      }),
      debug.onDidTerminateDebugSession((session) => {
        this.casual.delete(session);
        if (session.type === TYPE) closeQueryTab(session);
      }),
    );
  }

  /** As at a prompt, a new query ends the one that waits at an answer. */
  async start(program: Uri, query: string, noDebug: boolean): Promise<void> {
    await Promise.all([...this.casual].map((session) => debug.stopDebugging(session)));
    await debug.startDebugging(workspace.getWorkspaceFolder(program), launch(program, query), {
      noDebug,
    });
  }

  async nextAnswer(): Promise<void> {
    await debug.activeDebugSession?.customRequest("nextAnswer");
  }

  dispose(): void {
    this.registrations.dispose();
  }

  /** Fills in what a configuration leaves out. Giving nothing calls the launch off. */
  private async complete(
    folder: WorkspaceFolder | undefined,
    given: DebugConfiguration,
  ): Promise<DebugConfiguration | undefined> {
    const all = { ...given, ...JSON.parse(decodeURIComponent(given.literal ?? "{}")) };
    if (typeof all.program !== "string") throw new Error("The configuration names no program.");
    if (!(await isReadyToRun())) return undefined;
    const base = folder?.uri.fsPath ?? "";
    const cwd = all.cwd && resolve(base, all.cwd);
    const program = resolve(cwd || base, all.program);
    const query: string | undefined = all.query ?? (await this.queries.ask(Uri.file(program)));
    if (!query) return undefined;
    // Or the query's tab would replace a program that is open only as a preview.
    await commands.executeCommand("workbench.action.keepEditor");
    const defaults = {
      iso: this.command.isIso,
      stopOnEntry: !all.noDebug && !hasBreakpoints(),
      // The answers appear in the console.
      internalConsoleOptions: "openOnSessionStart",
    };
    return { ...defaults, ...all, program, query, cwd };
  }
}
